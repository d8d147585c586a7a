//! Things that turn and fly.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, vec3};

use crate::dice::Dice;
use crate::shapes::{Shapes, heading};
use crate::{Material, Part, Scene};

/// The point `turns` of the way round a circle in the xy plane.
fn on_circle(radius: f32, turns: f32) -> Vec3 {
    (Vec2::from_angle(turns * TAU) * radius).extend(0.0)
}

/// A spoked wheel about the z axis.
pub(crate) fn wheel(radius: f32, spokes: u32, thickness: f32, material: Material) -> Part {
    let mut shapes = Shapes::new();
    shapes.curve(2 * spokes, thickness * 2.5, |t| on_circle(radius, t));
    shapes.curve(spokes, thickness, |t| on_circle(radius * 0.7, t));
    shapes.ball(Vec3::ZERO, radius * 0.06);
    for spoke in 0..spokes {
        let rim = on_circle(radius, spoke as f32 / spokes as f32);
        shapes.rod(Vec3::ZERO, rim, thickness);
    }
    Part::new(shapes.finish(), material)
}

/// Two splayed legs that meet at `hub`.
pub(crate) fn trestle(hub: Vec3, radius: f32, material: Material) -> Part {
    let mut legs = Shapes::new();
    for side in [-0.4, 0.4] {
        legs.rod(vec3(hub.y * side, 0.0, hub.z), hub, radius);
    }
    Part::new(legs.finish(), material)
}

/// A lit fairground wheel turning at `speed` radians a second.
pub(crate) fn add_ferris_wheel(
    scene: &mut Scene,
    dice: &mut Dice,
    at: Mat4,
    radius: f32,
    speed: f32,
) {
    const CABINS: u32 = 14;
    let hub = Vec3::Y * (radius + 2.0);
    let white = Material::plain(Vec3::splat(0.8), 0.4);
    let mut bulbs = Shapes::new();
    for spoke in 0..2 * CABINS {
        bulbs.color([vec3(1.0, 0.55, 0.2), vec3(1.0, 0.2, 0.35)][spoke as usize % 2]);
        for step in [4, 6, 7, 8] {
            let turns = spoke as f32 / (2 * CABINS) as f32;
            bulbs.ball(
                on_circle(radius * step as f32 / 8.0, turns).with_z(0.7),
                0.06,
            );
        }
    }
    let glow = Material::glowing(Vec3::splat(9.0));
    let mut turning = vec![Part::new(bulbs.finish(), glow)];
    for side in [Vec3::Z * 0.6, Vec3::Z * -0.6] {
        scene.add(at, [trestle(hub + side * 1.5, 0.16, white.clone())]);
        let rim = wheel(radius, 2 * CABINS, 0.035, white.clone());
        turning.push(rim.moved(Mat4::from_translation(side)));
    }
    let axle = at * Mat4::from_translation(hub);
    scene.add_moving(turning, move |time| {
        axle * Mat4::from_rotation_z(time * speed)
    });
    for index in 0..CABINS {
        let mut cabin = Shapes::new();
        cabin.lathe(Vec3::ZERO, &[(0.0, -0.4), (0.6, -0.4), (0.0, 0.0)], 8);
        cabin.lathe(Vec3::ZERO, &[(0.0, -1.5), (0.45, -1.45), (0.58, -0.95)], 8);
        for bar in 0..4 {
            let outward = heading(bar as f32 * TAU / 4.0) * 0.52;
            cabin.rod(outward.with_y(-1.0), outward.with_y(-0.4), 0.02);
        }
        let paint = Material::plain(dice.hue(0.9) * 0.75, 0.35);
        scene.add_moving([Part::new(cabin.finish(), paint)], move |time| {
            let turns = index as f32 / CABINS as f32 + time * speed / TAU;
            axle * Mat4::from_translation(on_circle(radius, turns))
        });
    }
}

/// A quadcopter, 0.9 m across, that follows `path`.
pub(crate) fn add_drone(
    scene: &mut Scene,
    paint: Vec3,
    path: impl Fn(f32) -> Mat4 + Copy + Send + Sync + 'static,
) {
    let (mut body, mut beacons) = (Shapes::new(), Shapes::new());
    body.cuboid(Vec3::ZERO, vec3(0.18, 0.08, 0.3));
    let rotor = Shapes::new()
        .cuboid(Vec3::ZERO, vec3(0.32, 0.006, 0.03))
        .finish();
    for arm in 0..4 {
        let tip = heading((arm as f32 + 0.5) * TAU / 4.0) * 0.34;
        body.rod(Vec3::ZERO, tip, 0.014);
        body.curve(12, 0.007, |t| tip + heading(t * TAU) * 0.18);
        beacons
            .color([Vec3::X, Vec3::Y][arm / 2])
            .ball(tip.with_y(-0.03), 0.02);
        let blade = Part::new(rotor.clone(), super::street::iron());
        scene.add_moving([blade], move |time| {
            path(time) * super::place(tip.with_y(0.03), time * 21.0 + arm as f32)
        });
    }
    let parts = [
        Part::new(body.finish(), Material::plain(paint, 0.3)),
        Part::new(beacons.finish(), Material::glowing(Vec3::splat(25.0))),
    ];
    scene.add_moving(parts, path);
}
