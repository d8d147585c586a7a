//! A harbour square on a fair evening, full of what upscalers find hard.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine2, Mat4, Vec2, Vec3, vec2, vec3};

use crate::dice::Dice;
use crate::paint::surfaces::{self, Masonry};
use crate::paint::{graphics, noise};
use crate::props::buildings::House;
use crate::props::{effects, machines, place, plants, street};
use crate::shapes::{Shapes, heading};
use crate::sky::Weather;
use crate::{Camera, Lamp, Material, Part, Scene, Sun};

/// The water begins west of here.
const QUAY_X: f32 = -7.0;
/// The fronts of the houses.
const TERRACE_X: f32 = 8.0;
const FOUNTAIN: Vec3 = vec3(1.5, 0.0, -1.5);
const SUN_BEARING: f32 = -2.0;
const LAMPLIGHT: Vec3 = vec3(1.0, 0.6, 0.25);

/// The scene, with its camera `head_start` seconds along its walk.
pub(super) fn build(head_start: f32) -> Scene {
    let dice = &mut Dice::new("showcase", 1);
    let mut scene = Scene::new(Weather::Evening.sky(), move |time| {
        camera(time + head_start)
    });
    scene.sun = Box::new(|_| Sun {
        direction: (heading(SUN_BEARING) + Vec3::Y * 0.5).normalize(),
        color: vec3(3.3, 2.1, 1.05),
    });
    scene.atmosphere.sky_rotation = SUN_BEARING;
    scene.atmosphere.fog = 0.0012;
    scene.exposure = 0.8;
    (scene.focus, scene.radius) = (FOUNTAIN.with_y(1.5), 20.0);
    add_quay(&mut scene, dice);
    add_headland(&mut scene, dice);
    add_houses(&mut scene, dice);
    add_fountain(&mut scene, dice);
    add_greenery(&mut scene, dice);
    add_furniture(&mut scene, dice);
    add_fair(&mut scene, dice);
    scene
}

fn camera(time: f32) -> Camera {
    let wave = |rate: f32| (time * rate).sin();
    let position = vec3(
        -1.8 + 2.6 * wave(0.31),
        1.9 + 0.35 * wave(0.23),
        8.5 - 2.2 * wave(0.17),
    );
    let target = vec3(0.8 + 5.0 * wave(0.21), 2.9 - 0.8 * wave(0.13), -8.0);
    Camera::looking_at(position, target, 0.92)
}

fn masonry(blocks: [u32; 2], color: Vec3, joint_shade: f32, dice: &mut Dice) -> Material {
    let masonry = Masonry {
        blocks,
        stagger: 0.5,
        colors: [color, color * 0.72],
        joint_color: Vec3::splat(joint_shade),
        joint: 1.3,
    };
    masonry.paint(dice.seed())
}

fn add_quay(scene: &mut Scene, dice: &mut Dice) {
    let stones = [vec3(0.6, 0.55, 0.46), vec3(0.33, 0.35, 0.36)];
    let paving = Material {
        roughness: 0.45,
        ..surfaces::cobbles(22, stones, dice.seed()).tiled(5.0)
    };
    let ground = Part::new(Shapes::new().floor(100.0).finish(), paving);
    scene.add(place(Vec3::X * (QUAY_X + 50.0), 0.0), [ground]);

    let (mut bars, mut kerb) = (Shapes::new(), Shapes::new());
    kerb.cuboid(vec3(QUAY_X, -0.4, 0.0), vec3(0.6, 1.2, 100.0));
    for span in -12..6 {
        let from = vec3(QUAY_X, 0.2, span as f32 * 2.5);
        street::railing(&mut bars, [from, from + Vec3::Z * 2.5], 1.05, 0.14, 0.011);
    }
    let granite = masonry([4, 8], Vec3::splat(0.62), 0.3, dice).tiled(3.0);
    let parts = [
        Part::new(kerb.finish(), granite),
        Part::new(bars.finish(), street::iron()),
    ];
    scene.add(Mat4::IDENTITY, parts);

    let ripples = Material {
        normal_map: surfaces::mottle([Vec3::ONE; 2], 0.8, dice.seed()).normal_map,
        normal_scale: 1.2,
        reactive: 0.3,
        ..Material::metal(vec3(0.04, 0.16, 0.26), 0.3)
    };
    let water = Part::new(Shapes::new().floor(900.0).finish(), ripples);
    scene.objects.push(Box::new(move |time| {
        let mut water = water.clone().moved(place(Vec3::NEG_Y, 0.0));
        let drift = vec2(0.004, 0.006) * time;
        water.material.uv_transform =
            Affine2::from_scale_angle_translation(Vec2::splat(0.012), 0.0, drift);
        vec![water]
    }));
}

/// Hills across the bay.
fn add_headland(scene: &mut Scene, dice: &mut Dice) {
    let mut hills = Shapes::new();
    hills.sheet([160, 6], |at| {
        let outward = heading(-1.6 - 2.2 * at.x);
        let ridge = (noise(at * vec2(1.5, 0.1)) - 0.2) * 95.0 * (at.x * PI).sin();
        let position = outward * (420.0 - 130.0 * at.y) + Vec3::Y * (ridge * (1.0 - at.y) - 2.0);
        (
            position,
            Vec3::Y - outward * 0.4,
            vec2(position.x, position.z),
        )
    });
    let woods = [vec3(0.1, 0.2, 0.16), vec3(0.22, 0.27, 0.17)];
    let woods = surfaces::mottle(woods, 0.6, dice.seed()).tiled(200.0);
    scene.add(Mat4::IDENTITY, [Part::new(hills.finish(), woods)]);
}

fn add_houses(scene: &mut Scene, dice: &mut Dice) {
    const WIDTH: f32 = 5.4;
    let plaster = |color: Vec3| surfaces::mottle([color, color * 0.88], 0.1, 1);
    let walls = [
        masonry([10, 30], vec3(0.68, 0.33, 0.24), 0.68, dice),
        plaster(vec3(0.9, 0.72, 0.4)),
        masonry([2, 16], vec3(0.3, 0.52, 0.62), 0.15, dice),
        plaster(vec3(0.88, 0.84, 0.76)),
        masonry([10, 30], vec3(0.5, 0.3, 0.26), 0.55, dice),
    ];
    let roof = masonry([14, 14], vec3(0.62, 0.3, 0.2), 0.12, dice).tiled(3.0);
    let terrace = (0..6).map(|i| place(vec3(TERRACE_X, 0.0, 11.0 - i as f32 * WIDTH), -FRAC_PI_2));
    let far_end = [place(vec3(5.3, 0.0, -18.7), 0.0)];
    let distant = (0..4).map(|i| place(vec3(-3.5 + i as f32 * WIDTH, 0.0, -40.0), 0.0));
    let behind =
        (0..3).map(|i| place(vec3(5.3 - i as f32 * WIDTH * 0.9, 0.0, 16.0 + i as f32), PI));
    for (index, at) in terrace
        .chain(far_end)
        .chain(behind)
        .chain(distant)
        .enumerate()
    {
        let house = House {
            width: WIDTH,
            storeys: [3, 2, 3, 3, 2, 3, 2][index % 7],
            wall: walls[(index + 3) % walls.len()].clone().tiled(2.6),
            roof: roof.clone(),
            glow: 1.6,
        };
        scene.add(at, house.build(dice));
    }
}

fn add_fountain(scene: &mut Scene, dice: &mut Dice) {
    let marble = Material {
        roughness: 0.35,
        ..masonry([16, 16], vec3(0.85, 0.82, 0.76), 0.45, dice).tiled(3.0)
    };
    let basin = [
        (2.0, 0.0),
        (2.0, 0.45),
        (2.08, 0.47),
        (2.08, 0.57),
        (1.75, 0.57),
        (1.75, 0.3),
    ];
    let stem = [
        (0.4, 0.3),
        (0.2, 0.6),
        (0.14, 1.1),
        (0.75, 1.4),
        (0.8, 1.48),
        (0.0, 1.45),
    ];
    let mut stone = Shapes::new();
    stone
        .lathe(Vec3::ZERO, &basin, 40)
        .lathe(Vec3::ZERO, &stem, 24);
    let pool = Shapes::new()
        .lathe(Vec3::ZERO, &[(1.75, 0.45), (0.0, 0.45)], 24)
        .finish();
    let parts = [
        Part::new(stone.finish(), marble),
        Part::new(pool, Material::metal(vec3(0.08, 0.3, 0.36), 0.15)),
    ];
    scene.add(place(FOUNTAIN, 0.0), parts);

    let mut globe = Shapes::new();
    globe.ball(Vec3::ZERO, 0.2);
    for _ in 0..5 {
        let (first, second) = dice.direction().any_orthonormal_pair();
        globe.curve(32, 0.016, |t| {
            (first * (t * TAU).cos() + second * (t * TAU).sin()) * 0.55
        });
    }
    let gold = Part::new(globe.finish(), Material::metal(vec3(1.0, 0.72, 0.3), 0.25));
    scene.add_moving([gold], |time| place(FOUNTAIN.with_y(2.03), time * 0.6));
    for jet in 0..3 {
        let nozzle = FOUNTAIN.with_y(0.9) + heading(jet as f32 * TAU / 3.0 + 1.0) * 1.0;
        scene.emitters.push(effects::spray(nozzle, 1.3));
    }
}

fn add_greenery(scene: &mut Scene, dice: &mut Dice) {
    let greens = [vec3(0.36, 0.52, 0.16), vec3(0.85, 0.45, 0.14)];
    let leaves = greens.map(|green| graphics::leaves(dice, green));
    let bark = surfaces::mottle([vec3(0.4, 0.3, 0.22), vec3(0.25, 0.2, 0.15)], 0.7, 2).tiled(1.2);
    let trees = [
        (-5.8, -6.5, 4.6),
        (4.6, -8.5, 6.5),
        (2.4, -14.5, 6.0),
        (-5.5, 12.5, 5.0),
    ];
    for (index, (x, z, height)) in trees.into_iter().enumerate() {
        let at = place(vec3(x, 0.0, z), 0.0);
        let tree = plants::tree(dice, height, leaves[index % 2].clone(), bark.clone());
        scene.add_moving(tree, plants::sway(at, 0.008));
    }
    let clay = Material::plain(vec3(0.45, 0.16, 0.08), 0.7);
    let pot = [
        (0.38, 0.0),
        (0.55, 0.42),
        (0.6, 0.42),
        (0.6, 0.5),
        (0.5, 0.5),
        (0.0, 0.42),
    ];
    let pot = Part::new(Shapes::new().lathe(Vec3::ZERO, &pot, 20).finish(), clay);
    for (index, (x, z)) in [(-3.9, 3.6), (6.6, 2.6), (2.3, 4.2), (6.8, -3.0)]
        .into_iter()
        .enumerate()
    {
        scene.add(place(vec3(x, 0.0, z), 0.0), [pot.clone()]);
        let plant = match index % 2 {
            0 => plants::grass(dice, 0.55, 0.7, vec3(0.16, 0.3, 0.05)),
            _ => plants::crown(dice, Vec3::Y * 0.5, 0.55, leaves[0].clone()),
        };
        scene.add_moving([plant], plants::sway(place(vec3(x, 0.42, z), 0.0), 0.04));
    }
}

fn add_furniture(scene: &mut Scene, dice: &mut Dice) {
    let wood = masonry([1, 12], vec3(0.62, 0.42, 0.25), 0.25, dice).tiled(1.5);
    for (x, z, yaw) in [(-5.6, -0.5, FRAC_PI_2), (5.6, 0.2, -1.3)] {
        scene.add(place(vec3(x, 0.0, z), yaw), street::bench(wood.clone()));
    }
    for (x, z) in [(7.2, 4.6), (6.6, 5.1), (7.1, -5.2)] {
        scene.add(place(vec3(x, 0.0, z), x), street::barrel(wood.clone()));
    }
    for (x, z) in [(-6.2, 1.8), (-6.2, -4.0), (4.6, 2.6)] {
        let foot = vec3(x, 0.0, z);
        scene.add(place(foot, 0.0), street::lamp_post(LAMPLIGHT * 30.0));
        scene.lamps.push(Box::new(move |_| Lamp {
            position: foot + street::LANTERN,
            color: LAMPLIGHT * 3.5,
        }));
    }
    effects::add_brazier(scene, vec3(-2.4, 0.0, 1.4));

    let name = graphics::lettering("SUBTEXEL", vec3(0.45, 1.0, 0.95), vec3(0.03, 0.06, 0.12));
    let neon = Material::glowing(Vec3::splat(3.0)).textured(name);
    scene.add(
        place(vec3(-1.4, 0.0, -9.0), 0.1),
        street::board(neon, [4.8, 1.2], 2.2),
    );
    let timetable = Material::glowing(Vec3::splat(1.8)).textured(graphics::screen(dice));
    let at = place(vec3(5.6, 0.0, -3.2), -0.7);
    effects::add_screen(scene, at, timetable, [1.7, 1.7], Vec2::Y * 0.12);
    let notice = Material::default().textured(graphics::poster(dice));
    scene.add(
        place(vec3(3.9, 0.0, 3.2), -0.8),
        street::board(notice, [0.9, 0.9], 0.35),
    );
    let windbreak = street::board(street::tinted_glass(dice), [2.0, 1.4], 0.1);
    scene.add(place(vec3(6.6, 0.0, 6.4), 0.0), windbreak);
    scene.add(
        place(vec3(-4.6, 0.0, -12.0), 0.0),
        street::chain_link(dice, 4.6, 2.2),
    );
}

fn add_fair(scene: &mut Scene, dice: &mut Dice) {
    machines::add_ferris_wheel(scene, dice, place(vec3(-1.5, 0.0, -25.0), 0.1), 8.0, 0.09);
    for (index, z) in [1.8, -4.0].into_iter().enumerate() {
        let post = vec3(-6.2, 3.6, z);
        let lights = street::hanging(post, vec3(TERRACE_X, 5.6, z + 1.0), 0.5);
        scene.add(
            Mat4::IDENTITY,
            street::string_lights(lights, LAMPLIGHT * 22.0),
        );
        let pennants = street::hanging(
            post,
            vec3(TERRACE_X, 8.0, z - 2.0 - 2.0 * index as f32),
            0.45,
        );
        scene.add(Mat4::IDENTITY, [street::bunting(dice, pennants)]);
    }
    for (z, color) in [(-1.5, vec3(0.7, 0.05, 0.04)), (-9.0, vec3(0.9, 0.6, 0.05))] {
        let at = place(vec3(QUAY_X + 0.3, 0.0, z), 2.6);
        effects::add_flag(scene, at, 6.0, Material::plain(color, 0.8));
    }
    let mast = street::pylon(14.0, 0.02, Material::plain(vec3(0.5, 0.08, 0.05), 0.5));
    scene.add(place(vec3(-17.0, -1.0, -28.0), 0.4), [mast]);
    machines::add_drone(scene, vec3(0.9, 0.9, 0.85), |time| {
        let bearing = time * 0.9 - 0.9;
        let height = 3.1 + 0.3 * (time * 1.3).sin();
        place(FOUNTAIN.with_y(height) + heading(bearing) * 3.4, bearing)
            * Mat4::from_rotation_z(-0.3)
    });
}
