//! Bevy's own effects land where they do in a native render, and are as strong.

use bevy::{
    anti_alias::{fxaa::Fxaa, smaa::Smaa, taa::TemporalAntiAliasing},
    camera::{Hdr, RenderTarget, visibility::RenderLayers},
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::Tonemapping,
    },
    light::{CascadeShadowConfigBuilder, FogVolume, Skybox, VolumetricFog, VolumetricLight},
    pbr::{DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion, ScreenSpaceReflections},
    picking::{
        hover::HoverMap,
        pointer::{Location, PointerId, PointerLocation},
    },
    post_process::{
        bloom::Bloom,
        dof::{DepthOfField, DepthOfFieldMode},
        motion_blur::MotionBlur,
    },
    prelude::*,
    render::occlusion_culling::OcclusionCulling,
};
use bevy_subtexel::Method;
use subtexel_frames::Picture;

use crate::{
    landmarks::Field,
    stage::{SETTLING_FRAMES, SIZE, Stage, keep, performance},
    textures,
};

/// Three cameras on one path: native, `full` and `spatial`.
struct Studio {
    stage: Stage,
    cameras: [Entity; 3],
    sun: Entity,
    /// How far the cameras move sideways in a frame.
    speed: f32,
}

impl Studio {
    /// Aliasing alone would move an edge by up to half a render pixel, so the cameras that do not
    /// run `full` need `anti_aliasing`.
    fn new(anti_aliasing: impl Bundle + Clone) -> Self {
        let mut stage = Stage::new(default(), |_| {});
        let sun = stage.add_boxes();
        let cameras = [
            stage.camera((Hdr, Tonemapping::Reinhard, anti_aliasing.clone())),
            stage.camera((performance(Method::Full), Tonemapping::Reinhard)),
            stage.camera((
                performance(Method::Spatial),
                Hdr,
                Tonemapping::Reinhard,
                anti_aliasing,
            )),
        ];
        Self {
            stage,
            cameras,
            sun,
            speed: 0.01,
        }
    }

    fn equip(&mut self, effect: impl Bundle + Clone) {
        for camera in self.cameras {
            self.stage.entity(camera).insert(effect.clone());
        }
    }

    /// The cameras' pictures at the end of their path.
    fn film(&mut self) -> [Picture; 3] {
        self.stage.warm_up();
        self.stage.rewind();
        for frames_left in (0..SETTLING_FRAMES).rev() {
            for camera in self.cameras {
                let x = 1.5 - self.speed * frames_left as f32;
                self.stage.get::<Transform>(camera).translation.x = x;
            }
            self.stage.run(1);
        }
        self.cameras.map(|camera| self.stage.picture(camera))
    }

    /// Compares what `turn_on` does to each upscaled picture with what it does to the native one.
    fn check(&mut self, name: &str, turn_on: impl FnOnce(&mut Self)) {
        let without = self.film();
        turn_on(self);
        let with = self.film();
        keep(name, &with.each_ref());
        let [native, full, spatial] = [0, 1, 2].map(|i| Field::change(&without[i], &with[i]));
        assert!(native.strength() > 0.005, "{name} does too little to judge");
        for (method, upscaled) in [("full", full), ("spatial", spatial)] {
            let landmarks = native.landmarks_in(&upscaled);
            let offsets = landmarks.iter().map(|landmark| landmark.offset.length());
            let worst = offsets.max_by(f32::total_cmp).unwrap();
            let strength = upscaled.strength() / native.strength();
            println!(
                "{name}, {method}: {} landmarks within {worst:.2} px, strength {strength:.2}",
                landmarks.len()
            );
            assert!(
                landmarks.len() >= 2 && worst <= 1.0,
                "{name}, {method}: {landmarks:?}"
            );
            assert!(
                (0.75..1.25).contains(&strength),
                "{name}, {method}: {strength}"
            );
        }
    }

    fn add_glowing_dots(&mut self) {
        for place in [
            vec3(-2.0, 1.8, 0.0),
            vec3(0.0, 0.3, 2.0),
            vec3(2.2, 1.6, 0.0),
        ] {
            let glow = StandardMaterial {
                emissive: LinearRgba::rgb(20.0, 14.0, 6.0),
                ..default()
            };
            self.stage.add(Sphere::new(0.2), glow, place);
        }
    }
}

fn taa() -> impl Bundle + Clone {
    (Msaa::Off, TemporalAntiAliasing::default())
}

#[test]
fn skybox_lights_and_shadows() {
    let mut studio = Studio::new(Msaa::Sample4);
    studio.check("shadows", |studio| {
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: 12.0,
            ..default()
        };
        studio.stage.entity(studio.sun).insert(cascades.build());
        studio
            .stage
            .get::<DirectionalLight>(studio.sun)
            .shadow_maps_enabled = true;
    });
    // Each light reaches only a few clusters, so a pixel that looks in the wrong one stays dark.
    studio.check("clustered lights", |studio| {
        for (x, z) in [
            (-2.6, -1.5),
            (-0.8, 2.2),
            (0.0, 0.4),
            (2.0, 2.3),
            (2.4, -1.4),
        ] {
            let light = PointLight {
                intensity: 30_000.0,
                range: 0.7,
                ..default()
            };
            studio.stage.spawn((light, Transform::from_xyz(x, 0.3, z)));
        }
    });
    studio.check("skybox", |studio| {
        let checks = |direction: Vec3| {
            let cell = (direction * 9.0).floor().element_sum();
            LinearRgba::gray(0.1 + 0.8 * cell.rem_euclid(2.0))
        };
        let image = studio
            .stage
            .app
            .world_mut()
            .add_asset(textures::cube_map(checks));
        studio.equip(Skybox {
            image: Some(image),
            brightness: 1000.0,
            ..default()
        });
    });
}

#[test]
fn ambient_occlusion() {
    let mut studio = Studio::new(taa());
    studio.stage.entity(studio.sun).despawn();
    studio.stage.app.insert_resource(GlobalAmbientLight {
        brightness: 1500.0,
        ..default()
    });
    studio.check("SSAO", |studio| {
        studio.equip(ScreenSpaceAmbientOcclusion::default())
    });
}

#[test]
fn reflections() {
    let mut studio = Studio::new(taa());
    studio
        .stage
        .app
        .insert_resource(DefaultOpaqueRendererMethod::deferred());
    for camera in studio.cameras {
        studio
            .stage
            .entity(camera)
            .insert((DepthPrepass, DeferredPrepass));
    }
    let mirror = StandardMaterial {
        perceptual_roughness: 0.0,
        metallic: 1.0,
        ..default()
    };
    studio
        .stage
        .add(Cuboid::new(7.0, 0.02, 6.0), mirror, Vec3::ZERO);
    studio.check("SSR", |studio| {
        studio.equip(ScreenSpaceReflections {
            min_perceptual_roughness: 0.0..0.0,
            max_perceptual_roughness: 0.15..0.18,
            linear_steps: 32,
            ..default()
        });
    });
}

#[test]
fn fog() {
    let mut studio = Studio::new(taa());
    studio.check("distance fog", |studio| {
        studio.equip(DistanceFog {
            falloff: FogFalloff::Exponential { density: 0.08 },
            ..default()
        });
    });
    studio
        .stage
        .get::<DirectionalLight>(studio.sun)
        .shadow_maps_enabled = true;
    studio.check("volumetric fog", |studio| {
        let volume = FogVolume {
            density_factor: 1.0,
            ..default()
        };
        let place = Transform::from_xyz(0.0, 1.2, 1.0).with_scale(Vec3::splat(1.5));
        studio.stage.spawn((volume, place));
        studio.stage.entity(studio.sun).insert(VolumetricLight);
        studio.equip(VolumetricFog {
            step_count: 16,
            ..default()
        });
    });
}

#[test]
fn bloom_and_depth_of_field() {
    let mut studio = Studio::new(taa());
    studio.add_glowing_dots();
    studio.check("bloom", |studio| {
        studio.equip(Bloom {
            max_mip_dimension: 64,
            ..Bloom::NATURAL
        });
    });
    // This reads the depth buffer after the upscale too.
    studio.equip((DepthPrepass, OcclusionCulling));
    for (name, mode) in [
        ("Gaussian depth of field", DepthOfFieldMode::Gaussian),
        ("bokeh", DepthOfFieldMode::Bokeh),
    ] {
        for camera in studio.cameras {
            studio.stage.entity(camera).remove::<DepthOfField>();
        }
        studio.check(name, |studio| {
            studio.equip(DepthOfField {
                mode,
                focal_distance: 4.0,
                aperture_f_stops: 0.01,
                max_circle_of_confusion_diameter: 16.0,
                ..default()
            });
        });
    }
}

#[test]
fn motion_blur() {
    let mut studio = Studio::new(Msaa::Sample4);
    studio.speed = 0.3;
    studio.check("motion blur", |studio| {
        studio.equip(MotionBlur {
            shutter_angle: 3.0,
            samples: 8,
        });
    });
}

#[test]
fn glass() {
    let mut studio = Studio::new(taa());
    studio.check("transmission", |studio| {
        let glass = StandardMaterial {
            specular_transmission: 1.0,
            thickness: 1.0,
            perceptual_roughness: 0.0,
            ..default()
        };
        studio
            .stage
            .add(Sphere::new(0.9), glass, vec3(0.8, 1.3, 2.0));
    });
    // Bevy panics on this with MSAA, before the plugin has a say.
    studio.equip((OrderIndependentTransparencySettings::default(), Msaa::Off));
    studio.check("order-independent transparency", |studio| {
        let tint = Color::srgba(1.0, 1.0, 0.2, 0.6);
        studio
            .stage
            .add(Rectangle::new(1.5, 1.5), tint, vec3(-1.2, 1.3, 1.5));
    });
}

#[test]
fn gizmos() {
    // Lines have one width for all cameras, so each camera here needs lines of its own.
    let mut studio = Studio::new(Msaa::Sample4);
    studio.check("gizmos", |studio| {
        let mut lines = GizmoAsset::new();
        lines.cube(
            Transform::from_xyz(0.0, 1.2, 0.5).with_scale(vec3(3.0, 1.5, 1.5)),
            Color::WHITE,
        );
        let handle = studio.stage.app.world_mut().add_asset(lines);
        for (camera, layer) in studio.cameras.into_iter().zip(1..) {
            let own = RenderLayers::layer(layer);
            studio.stage.entity(camera).insert(own.clone().with(0));
            let gizmo = Gizmo {
                handle: handle.clone(),
                ..default()
            };
            studio.stage.spawn((gizmo, own));
        }
    });
}

#[test]
fn immediate_gizmos_keep_their_width() {
    let mut stage = Stage::new(default(), |app| {
        app.insert_resource(ClearColor(Color::BLACK))
            .add_systems(Update, |mut gizmos: Gizmos| {
                gizmos.line(vec3(-1.0, 0.0, 0.0), vec3(1.5, 2.0, 0.0), Color::WHITE);
            });
    });
    let camera = stage.camera(());
    let light = |stage: &mut Stage| {
        stage.settle();
        stage
            .picture(camera)
            .pixels
            .iter()
            .map(|pixel| pixel[1])
            .sum::<f32>()
    };
    let native = light(&mut stage);
    stage.entity(camera).insert(performance(Method::Full));
    let ratio = light(&mut stage) / native;
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
    let store = stage.app.world().resource::<GizmoConfigStore>();
    let width = store.config::<DefaultGizmoConfigGroup>().0.line.width;
    assert_eq!(width, GizmoLineConfig::default().width);
}

#[test]
fn anti_aliasing_serves_spatial_and_gives_way_to_the_others() {
    let mut stage = Stage::with_boxes();
    let [plain, with_all] = [(); 2].map(|()| stage.camera(performance(Method::Full)));
    let all = (
        TemporalAntiAliasing::default(),
        Fxaa::default(),
        Smaa::default(),
    );
    stage.entity(with_all).insert(all);
    let aliased = stage.camera((performance(Method::Spatial), Msaa::Off));
    let smoothed = [
        stage.camera(performance(Method::Spatial)),
        stage.camera((performance(Method::Spatial), Msaa::Off, Fxaa::default())),
        stage.camera((performance(Method::Spatial), taa())),
    ];
    let native = stage.camera(());
    stage.settle();
    assert_eq!(stage.picture(with_all).pixels, stage.picture(plain).pixels);
    for camera in smoothed {
        stage.assert_alike(camera, native);
        assert!(stage.picture(camera).pixels != stage.picture(aliased).pixels);
    }
}

#[test]
fn picking_hits_what_the_picture_shows() {
    let mut stage = Stage::new(default(), |app| {
        app.add_plugins(MeshPickingPlugin)
            .insert_resource(ClearColor(Color::BLACK));
    });
    let white = StandardMaterial {
        unlit: true,
        ..default()
    };
    let cube = stage.add(Cuboid::from_length(1.0), white, vec3(1.5, 0.5, 1.0));
    let camera = stage.camera(performance(Method::Full));
    stage.settle();
    let picture = stage.picture(camera);
    let is_lit = |&(x, y): &(u32, u32)| picture.pixel(x, y)[0] > 0.5;
    let row = SIZE.y * 5 / 8;
    let lit: Vec<_> = (0..SIZE.x).map(|x| (x, row)).filter(is_lit).collect();
    let (left, right) = (lit[0].0 as f32, lit[lit.len() - 1].0 as f32 + 1.0);

    // Bevy picks nothing without a primary window, whatever the camera draws to.
    stage.spawn((Window::default(), bevy::window::PrimaryWindow));
    let id = PointerId::Touch(0);
    let pointer = stage.spawn(id);
    let target = stage.get::<RenderTarget>(camera).normalize(None).unwrap();
    for (x, hits) in [
        (left - 1.0, false),
        (left + 1.0, true),
        (right - 1.0, true),
        (right + 1.0, false),
    ] {
        let location = Location {
            target: target.clone(),
            position: vec2(x, row as f32 + 0.5),
        };
        stage.entity(pointer).insert(PointerLocation::new(location));
        stage.run(2);
        let hovered = &stage.app.world().resource::<HoverMap>()[&id];
        assert_eq!(hovered.contains_key(&cube), hits, "at x = {x}");
    }
}
