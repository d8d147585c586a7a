//! Small scenes that each provoke one failure. Most are flat: a camera 4 m from a wall at z = 0
//! sees 4 m of its height.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, vec3};

use crate::dice::Dice;
use crate::paint::{graphics, surfaces};
use crate::props::{effects, machines, place, plants, street};
use crate::shapes::{Shapes, heading};
use crate::{Camera, Material, Part, Scene, Sky, Sun};

const EYE: Vec3 = vec3(0.0, 2.0, 4.0);

/// An empty stage whose camera slides sideways at up to `speed` metres a second.
fn stage(speed: f32, ambient: f32) -> Scene {
    let mut scene = Scene::new(Sky::uniform(Vec3::splat(ambient)), move |time| Camera {
        position: EYE + Vec3::X * (time * speed).sin(),
        rotation: Default::default(),
        fov_y: 2.0 * 0.5_f32.atan(),
    });
    scene.sun = Box::new(|_| Sun {
        direction: vec3(0.4, 0.6, 0.7).normalize(),
        color: Vec3::splat(1.5),
    });
    scene.focus = EYE.with_z(0.0);
    scene
}

fn walled(speed: f32, material: Material) -> Scene {
    let mut scene = stage(speed, 0.5);
    let mut wall = Shapes::new();
    wall.panel(scene.focus, Vec3::X * 16.0, Vec3::Y * 8.0);
    scene.add(Mat4::IDENTITY, [Part::new(wall.finish(), material)]);
    scene
}

fn stones() -> Material {
    surfaces::cobbles(20, [vec3(0.7, 0.6, 0.5), vec3(0.4, 0.45, 0.5)], 1).tiled(4.0)
}

/// A still star of spokes and small text. Wrong jitter makes them blur or tremble.
pub(super) fn jitter_check(dice: &mut Dice) -> Scene {
    const SPOKES: u32 = 48;
    let mut scene = walled(0.0, Material::glowing(Vec3::splat(0.8)));
    let (hub, mut star) = (vec3(-1.7, 2.0, 0.01), Shapes::new());
    for spoke in 0..SPOKES {
        let outward = Vec2::from_angle(spoke as f32 / SPOKES as f32 * TAU).extend(0.0) * 1.6;
        let width = Vec3::Z.cross(outward) * TAU / (2 * SPOKES) as f32;
        star.spike(hub + outward, width, hub);
    }
    let page = Shapes::new()
        .card(hub.with_x(1.7), Vec3::X * 3.2, Vec3::Y * 3.2)
        .finish();
    let parts = [
        Part::new(star.finish(), Material::glowing(Vec3::splat(0.01))),
        Part::new(
            page,
            Material::glowing(Vec3::ONE).textured(graphics::poster(dice)),
        ),
    ];
    scene.add(Mat4::IDENTITY, parts);
    scene
}

/// A fine pattern, at the mode's mip bias on the left and at the material's own on the right.
pub(super) fn circuit(dice: &mut Dice) -> Scene {
    let mut scene = stage(0.15, 0.5);
    let board = Material::default()
        .textured(graphics::circuit(dice))
        .tiled(2.5);
    for (x, mip_bias) in [(-4.0, None), (4.0, Some(-1.0))] {
        let mut half = Shapes::new();
        half.panel(vec3(x, 3.0, -2.0), Vec3::X * 8.0, vec3(0.0, 7.0, -9.0));
        let material = Material {
            mip_bias,
            ..board.clone()
        };
        scene.add(Mat4::IDENTITY, [Part::new(half.finish(), material)]);
    }
    scene
}

/// Wires thinner than a pixel, at rest and turning.
pub(super) fn thin_lines(dice: &mut Dice) -> Scene {
    let mut scene = walled(0.3, stones());
    let wire = Material::glowing(Vec3::splat(2.0));
    for (x, speed) in [(-1.4, 0.0), (1.4, 0.25)] {
        let hub = Mat4::from_translation(vec3(x, 2.3, 1.0));
        let wheel = machines::wheel(1.1, 22, 0.003, wire.clone());
        scene.add_moving([wheel], move |time| {
            hub * Mat4::from_rotation_z(time * speed)
        });
    }
    scene.add(
        place(Vec3::Z * 0.5, 0.0),
        street::chain_link(dice, 8.0, 1.2),
    );
    scene
}

/// Tiny bright reflections and lights in the dark.
pub(super) fn highlights(dice: &mut Dice) -> Scene {
    let (mut scene, mut lights) = (stage(0.1, 0.01), Shapes::new());
    for column in -3..=3 {
        scene.add(
            place(vec3(column as f32, 0.3, 0.0), 0.0),
            [street::baubles(dice)],
        );
    }
    for _ in 0..120 {
        let at = vec3(dice.spread(4.5), dice.range(2.2, 4.0), 0.0);
        lights
            .color(dice.hue(0.5))
            .ball(at, dice.log_range(0.003, 0.015));
    }
    let glow = Material::glowing(Vec3::splat(100.0));
    scene.add(Mat4::IDENTITY, [Part::new(lights.finish(), glow)]);
    scene
}

/// A block that uncovers a wall of its own colours, and a fast thin bar.
pub(super) fn disocclusion(_: &mut Dice) -> Scene {
    let stones = stones();
    let mut scene = walled(0.0, stones.clone());
    let block = Shapes::new()
        .cuboid(vec3(0.0, 2.0, 1.2), Vec3::ONE)
        .finish();
    let bar = Shapes::new()
        .rod(Vec3::Z, vec3(0.0, 4.0, 1.0), 0.012)
        .finish();
    let red = Material::plain(vec3(0.9, 0.05, 0.02), 0.6);
    for (part, rate) in [(Part::new(block, stones), 1.0), (Part::new(bar, red), 3.0)] {
        scene.add_moving([part], move |time| {
            place(Vec3::X * 2.2 * (time * rate).sin(), 0.0)
        });
    }
    scene
}

/// Sparks, smoke and spray, none with motion vectors.
pub(super) fn particles(_: &mut Dice) -> Scene {
    let mut scene = walled(0.2, stones());
    effects::add_brazier(&mut scene, vec3(-1.0, 0.6, 1.5));
    scene
        .emitters
        .push(effects::spray(vec3(1.0, 2.0, 1.5), 2.0));
    scene
}

/// Screens that scroll with zero motion.
pub(super) fn scrolling(dice: &mut Dice) -> Scene {
    let mut scene = walled(0.0, stones());
    for (x, velocity) in [(-1.5, Vec2::Y * 0.1), (1.5, Vec2::X * 0.6)] {
        let face = Material::glowing(Vec3::splat(1.5)).textured(graphics::screen(dice));
        effects::add_screen(
            &mut scene,
            place(vec3(x, 0.0, 0.3), 0.0),
            face,
            [2.6; 2],
            velocity,
        );
    }
    scene
}

/// Shadows that sweep over a still wall.
pub(super) fn shadows(_: &mut Dice) -> Scene {
    let mut scene = walled(0.0, stones());
    let wheel = machines::wheel(1.3, 12, 0.03, street::iron());
    scene.add(place(vec3(0.0, 2.3, 0.9), 0.0), [wheel]);
    scene.sun = Box::new(|time| Sun {
        direction: (heading((time * 0.8).sin()) + Vec3::Y * 0.4).normalize(),
        color: Vec3::splat(3.0),
    });
    scene
}

/// Alpha-tested leaves and blades of grass in the wind.
pub(super) fn foliage(dice: &mut Dice) -> Scene {
    let mut scene = stage(0.3, 0.9);
    let leaves = graphics::leaves(dice, vec3(0.35, 0.55, 0.18));
    let bark = Material::plain(vec3(0.1, 0.06, 0.04), 0.9);
    for column in -3..=3 {
        let at = place(vec3(column as f32 * 1.5, -0.5, dice.range(-2.0, 0.0)), 0.0);
        let tree = plants::tree(dice, 4.5, leaves.clone(), bark.clone());
        scene.add_moving(tree, plants::sway(at, 0.015));
        let grass = plants::grass(dice, 1.1, 1.0, vec3(0.15, 0.3, 0.05));
        scene.add_moving(
            [grass],
            plants::sway(place(Vec3::X * column as f32, 0.0), 0.06),
        );
    }
    scene
}
