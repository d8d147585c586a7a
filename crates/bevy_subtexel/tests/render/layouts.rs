//! Cameras that share a target, draw to part of one, or show through.

use bevy::{
    camera::{Hdr, RenderTarget, Viewport, visibility::RenderLayers},
    image::ToExtents,
    post_process::{bloom::Bloom, dof::DepthOfField},
    prelude::*,
};
use bevy_subtexel::{Method, QualityMode, Subtexel, SubtexelStatus};

use crate::{
    stage::{SIZE, Stage, performance},
    warnings,
};

const METHODS: [Method; 2] = [Method::Full, Method::Spatial];

fn part(order: isize, physical_position: UVec2, physical_size: UVec2) -> Camera {
    Camera {
        order,
        viewport: Some(Viewport {
            physical_position,
            physical_size,
            ..default()
        }),
        ..default()
    }
}

fn overlay() -> Camera {
    Camera {
        order: 9,
        clear_color: ClearColorConfig::None,
        ..default()
    }
}

/// Black and white stripes, one pixel wide.
fn add_stripes(stage: &mut Stage, camera: Entity) {
    for x in 0..16 {
        let node = Node {
            position_type: PositionType::Absolute,
            left: px(8 + x),
            top: px(4),
            width: px(1),
            height: px(12),
            ..default()
        };
        let color = BackgroundColor([Color::BLACK, Color::WHITE][x % 2]);
        stage.spawn((node, color, UiTargetCamera(camera)));
    }
}

/// Makes a layout twice, upscales the cameras that `make` returns in one, and compares the two.
fn check<const N: usize>(
    stage: &mut Stage,
    settings: [Subtexel; N],
    make: impl Fn(&mut Stage, &Handle<Image>) -> [Entity; N],
) -> [Entity; 2] {
    let [native, upscaled] = [(); 2].map(|()| {
        let screen = stage.screen();
        make(stage, &screen)
    });
    for (camera, settings) in upscaled.into_iter().zip(settings) {
        stage.entity(camera).insert(settings);
    }
    stage.settle();
    assert_eq!(warnings::take(), [""; 0]);
    stage.assert_alike(upscaled[0], native[0]);
    let world = stage.app.world_mut();
    for mut camera in world.query::<&mut Camera>().iter_mut(world) {
        camera.is_active = false;
    }
    [upscaled[0], native[0]]
}

#[track_caller]
fn assert_same_stripes(stage: &Stage, cameras: [Entity; 2]) {
    let [row, expected] = cameras.map(|camera| {
        let picture = stage.picture(camera);
        (8..24).map(|x| picture.pixel(x, 10)[0]).collect::<Vec<_>>()
    });
    for (x, (value, expected)) in row.iter().zip(expected).enumerate() {
        assert!((value - expected).abs() < 0.05, "{row:?}");
        assert!((value - (x % 2) as f32).abs() < 0.3, "{row:?}");
    }
}

#[test]
fn ui_stays_sharp() {
    let mut stage = Stage::with_boxes();
    for method in METHODS {
        let cameras = check(&mut stage, [performance(method)], |stage, screen| {
            let camera = stage.camera_on(screen, ());
            add_stripes(stage, camera);
            [camera]
        });
        assert_same_stripes(&stage, cameras);

        let cameras = check(&mut stage, [performance(method)], |stage, screen| {
            let ui = stage.spawn((Camera2d, overlay(), RenderTarget::from(screen.clone())));
            add_stripes(stage, ui);
            [stage.camera_on(screen, ())]
        });
        assert_same_stripes(&stage, cameras);
    }
}

fn split_screen(stage: &mut Stage, screen: &Handle<Image>) -> [Entity; 3] {
    let left = stage.camera_on(screen, part(0, uvec2(0, 0), uvec2(61, SIZE.y)));
    let top = stage.camera_on(screen, part(1, uvec2(61, 0), uvec2(67, 49)));
    let bottom = stage.camera_on(screen, part(2, uvec2(61, 49), uvec2(67, 47)));
    stage.get::<Transform>(top).rotate_y(0.2);
    stage.get::<Transform>(bottom).rotate_y(-0.2);
    [left, top, bottom]
}

#[test]
fn split_screens() {
    let mut stage = Stage::with_boxes();
    let settings = [
        Subtexel::new(Method::Lite, QualityMode::Balanced),
        performance(Method::Full),
        Subtexel::new(Method::Spatial, QualityMode::Quality),
    ];
    let cameras = check(&mut stage, settings.clone(), |stage, screen| {
        let ui = stage.spawn((Camera2d, overlay(), RenderTarget::from(screen.clone())));
        add_stripes(stage, ui);
        split_screen(stage, screen)
    });
    assert_same_stripes(&stage, cameras);

    // Beside a camera that is not upscaled.
    check(&mut stage, [performance(Method::Full)], |stage, screen| {
        [split_screen(stage, screen)[1]]
    });

    check(&mut stage, settings, |stage, screen| {
        let cameras = split_screen(stage, screen);
        let bloom = Bloom {
            max_mip_dimension: 32,
            ..Bloom::NATURAL
        };
        for camera in cameras {
            stage.entity(camera).insert((Hdr, Msaa::Off, bloom.clone()));
        }
        stage.entity(cameras[1]).insert(DepthOfField {
            aperture_f_stops: 0.02,
            ..default()
        });
        cameras
    });
}

#[test]
fn one_scene_over_another() {
    let mut stage = Stage::with_boxes();
    let held = stage.add(
        Sphere::new(0.9),
        Color::srgb(1.0, 0.8, 0.1),
        vec3(0.5, 0.2, 1.0),
    );
    stage.entity(held).insert(RenderLayers::layer(1));
    let light = DirectionalLight {
        illuminance: 2000.0,
        ..default()
    };
    stage.spawn((light, RenderLayers::layer(1)));
    // With MSAA, Bevy keeps the earlier picture even under a camera that has a clear colour.
    let clearing = Camera {
        order: 1,
        ..default()
    };
    for (method, front) in [
        (Method::Full, overlay()),
        (Method::Full, clearing),
        (Method::Spatial, overlay()),
    ] {
        check(
            &mut stage,
            [performance(method), performance(method)],
            |stage, screen| {
                let front = stage.camera_on(screen, (front.clone(), RenderLayers::layer(1)));
                [stage.camera_on(screen, ()), front]
            },
        );
    }
}

#[test]
fn a_clear_background_stays_clear() {
    let mut stage = Stage::with_boxes();
    stage.app.insert_resource(ClearColor(Color::NONE));
    for method in METHODS {
        let cameras = check(&mut stage, [performance(method)], |stage, screen| {
            [stage.camera_on(screen, ())]
        });
        let [picture, native] = cameras.map(|camera| stage.picture(camera));
        let alpha = |x, y| picture.pixel(x, y)[3];
        assert_eq!([alpha(2, 2), alpha(SIZE.x / 2, SIZE.y / 2)], [0.0, 1.0]);
        let pairs = picture.pixels.iter().zip(&native.pixels);
        let error: f32 = pairs.map(|(a, b)| (a[3] - b[3]).abs()).sum();
        assert!(
            error < 0.01 * SIZE.element_product() as f32,
            "{method}: {error}"
        );
    }
}

#[test]
fn a_rendered_texture_shows_in_another_scene() {
    let mut stage = Stage::with_boxes();
    let next_layer = std::cell::Cell::new(1);
    let settings = [performance(Method::Full), performance(Method::Lite)];
    check(&mut stage, settings, |stage, screen| {
        let texture = stage.screen();
        let source = stage.camera_on(
            &texture,
            Camera {
                order: -1,
                ..default()
            },
        );
        let monitor = StandardMaterial {
            unlit: true,
            ..StandardMaterial::from(texture)
        };
        let monitor = stage.add(Rectangle::new(4.0, 3.0), monitor, Vec3::Y * 0.5);
        let layer = RenderLayers::layer(next_layer.replace(2));
        stage.entity(monitor).insert(layer.clone());
        [stage.camera_on(screen, layer), source]
    });
}

#[test]
fn resizing() {
    let mut stage = Stage::with_boxes();
    let native = stage.camera(());
    let upscaled = METHODS.map(|method| stage.camera(performance(method)));
    let resize = |stage: &mut Stage, size: UVec2| {
        for camera in upscaled.into_iter().chain([native]) {
            let target = stage.get::<RenderTarget>(camera).as_image().unwrap().id();
            let mut images = stage.app.world_mut().resource_mut::<Assets<Image>>();
            let mut image = images.get_mut(target).unwrap();
            image.resize(size.to_extents());
        }
    };
    stage.warm_up();
    for size in [uvec2(151, 67), uvec2(1, 1), uvec2(3, 40), uvec2(90, 131)] {
        resize(&mut stage, size);
        stage.run(3);
        for (camera, method) in upscaled.into_iter().zip(METHODS) {
            let expected = SubtexelStatus::Upscaling {
                method,
                render_size: (size / 2).max(UVec2::ONE),
                output_size: size,
            };
            assert_eq!(*stage.get::<SubtexelStatus>(camera), expected);
        }
    }
    stage.settle();
    for camera in upscaled {
        stage.assert_alike(camera, native);
    }
    assert_eq!(warnings::take(), [""; 0]);
}
