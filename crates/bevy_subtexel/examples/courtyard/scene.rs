//! A courtyard at dusk, with thin railings, fine textures and many lamps. The tests use it too.

use std::f32::consts::TAU;

use bevy::{
    camera::{Hdr, ShadowLodOrigin},
    light::{CascadeShadowConfigBuilder, NotShadowCaster, Skybox},
    math::Affine2,
    prelude::*,
};

use crate::textures;

/// The seconds that everything's place follows from.
#[derive(Resource, Default)]
pub struct Clock(pub f32);

/// An entity's place at a time.
#[derive(Component)]
struct Path(Box<dyn Fn(f32) -> Transform + Send + Sync>);

#[derive(Resource)]
struct Sky(Handle<Image>);

/// Fills the app's world. The cost of shading grows with the number of `lamps`.
pub fn add(app: &mut App, lamps: u32) {
    app.init_resource::<Clock>()
        .add_systems(Update, follow_paths);
    let world = app.world_mut();
    let sky = world.add_asset(textures::cube_map(dusk));
    world.insert_resource(Sky(sky));
    add_buildings(world);
    add_sculpture(world);
    add_lights(world, lamps);
}

/// A camera that circles the courtyard.
pub fn camera(world: &World) -> impl Bundle + use<> {
    let orbit = |time: f32| {
        let place = Quat::from_rotation_y(0.5 + 0.15 * time) * Vec3::new(0.0, 2.3, 7.5);
        Transform::from_translation(place).looking_at(Vec3::Y * 1.4, Vec3::Y)
    };
    let skybox = Skybox {
        image: Some(world.resource::<Sky>().0.clone()),
        brightness: 900.0,
        ..default()
    };
    (
        Camera3d::default(),
        Hdr,
        skybox,
        ShadowLodOrigin,
        Path(Box::new(orbit)),
    )
}

fn follow_paths(clock: Res<Clock>, mut movers: Query<(&Path, &mut Transform)>) {
    for (path, mut transform) in &mut movers {
        *transform = path.0(clock.0);
    }
}

fn dusk(direction: Vec3) -> LinearRgba {
    let (horizon, zenith) = (
        LinearRgba::rgb(0.9, 0.45, 0.25),
        LinearRgba::rgb(0.04, 0.1, 0.35),
    );
    let bands = ops::sin(40.0 * direction.y + 3.0 * ops::sin(5.0 * direction.x + direction.z));
    horizon.mix(&zenith, (3.0 * direction.y + 0.06 * bands).clamp(0.0, 1.0))
}

/// `count` places evenly around the centre, each facing it.
fn ring(count: u32, radius: f32, height: f32) -> impl Iterator<Item = Transform> {
    (0..count).map(move |i| {
        let rotation = Quat::from_rotation_y(TAU * i as f32 / count as f32);
        Transform::from_translation(rotation * Vec3::new(0.0, height, radius))
            .with_rotation(rotation)
    })
}

fn spawn_all(
    world: &mut World,
    mesh: impl Into<Mesh>,
    material: &StandardMaterial,
    places: impl IntoIterator<Item = impl Bundle>,
) {
    let mesh = Mesh3d(world.add_asset(mesh));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(material.clone()));
    for place in places {
        world.spawn((mesh.clone(), material.clone(), place));
    }
}

fn add_buildings(world: &mut World) {
    let mut masonry = |color, blocks, repeats, perceptual_roughness| StandardMaterial {
        base_color_texture: Some(world.add_asset(textures::masonry(color, blocks))),
        uv_transform: Affine2::from_scale(repeats),
        perceptual_roughness,
        ..default()
    };
    let paving = masonry(
        Color::srgb(0.7, 0.68, 0.66),
        uvec2(4, 4),
        vec2(30.0, 30.0),
        0.45,
    );
    let brick = masonry(
        Color::srgb(0.8, 0.5, 0.38),
        uvec2(4, 8),
        vec2(1.0, 3.0),
        0.8,
    );
    let stone = StandardMaterial::from(Color::srgb(0.75, 0.7, 0.62));
    let iron = StandardMaterial::from(Color::srgb(0.12, 0.13, 0.15));
    let at_height = |height| Transform::from_xyz(0.0, height, 0.0);

    let ground = Plane3d::new(Vec3::Y, Vec2::splat(30.0));
    spawn_all(world, ground, &paving, [at_height(0.0)]);
    spawn_all(
        world,
        Cuboid::new(1.0, 3.6, 1.0),
        &brick,
        ring(20, 10.0, 1.8),
    );
    spawn_all(
        world,
        Cuboid::new(3.35, 0.4, 1.3),
        &stone,
        ring(20, 10.0, 3.8),
    );
    spawn_all(world, Cylinder::new(1.0, 0.4), &stone, [at_height(0.2)]);
    spawn_all(
        world,
        Cuboid::new(0.025, 0.9, 0.025),
        &iron,
        ring(90, 2.6, 0.45),
    );
    let rail = Torus::new(2.57, 2.63).mesh().major_resolution(90);
    spawn_all(world, rail.minor_resolution(6), &iron, [at_height(0.9)]);
}

fn add_sculpture(world: &mut World) {
    let place = Transform::from_xyz(0.0, 1.8, 0.0);
    let brass = StandardMaterial {
        base_color: Color::srgb(0.95, 0.7, 0.3),
        metallic: 0.6,
        perceptual_roughness: 0.4,
        ..default()
    };
    let hoops = (0..4).map(|hoop| {
        let hoop = hoop as f32;
        Path(Box::new(move |time| {
            let angle = hoop + 0.2 * (hoop + 1.0) * time;
            let rotation = Quat::from_euler(EulerRot::YXZ, 0.9 * hoop + 0.3 * time, angle, 0.4);
            (place.with_rotation(rotation)).with_scale(Vec3::splat(1.0 - 0.15 * hoop))
        }))
    });
    let hoop = Torus::new(1.2, 1.3).mesh().major_resolution(64);
    spawn_all(world, hoop.minor_resolution(10), &brass, hoops);
    let globe = StandardMaterial::from(Color::srgb(0.1, 0.45, 0.6));
    spawn_all(world, Sphere::new(0.45), &globe, [place]);
}

fn add_lights(world: &mut World, lamps: u32) {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    const LUMENS_OF_ALL_LAMPS: f32 = 1_200_000.0;
    world.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.8, 0.6),
            illuminance: 2000.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: 22.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-6.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    for lamp in 0..lamps {
        let color = Color::hsl((lamp * 47 % 360) as f32, 0.8, 0.65);
        let radius = 2.0 + 7.0 * (lamp as f32 / lamps as f32).sqrt();
        let drift = move |time: f32| {
            let rotation = Quat::from_rotation_y(GOLDEN_ANGLE * lamp as f32 - 0.05 * time);
            let height = 3.0 + 0.5 * ops::sin(0.4 * time + lamp as f32);
            Transform::from_translation(rotation * Vec3::new(radius, height, 0.0))
        };
        let light = PointLight {
            color,
            intensity: LUMENS_OF_ALL_LAMPS / lamps as f32,
            range: 8.0,
            ..default()
        };
        let glow = StandardMaterial {
            base_color: Color::BLACK,
            emissive: color.to_linear() * 6.0,
            ..default()
        };
        let bulb = Sphere::new(0.04).mesh().uv(10, 6);
        let parts = (light, NotShadowCaster, Path(Box::new(drift)));
        spawn_all(world, bulb, &glow, [parts]);
    }
}
