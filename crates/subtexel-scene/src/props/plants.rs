//! Trees, bushes and grass.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4, vec3};

use crate::dice::Dice;
use crate::shapes::{Shapes, heading};
use crate::{Material, Part, Texture};

/// Leans a plant to and fro in a wind of `strength`, about 0.02 for a breeze.
pub(crate) fn sway(placement: Mat4, strength: f32) -> impl Fn(f32) -> Mat4 {
    let phase = placement.w_axis.x + 2.0 * placement.w_axis.z;
    move |time| {
        let lean = |rate: f32| strength * (time * rate + phase).sin();
        let up = Vec4::new(lean(1.7) + 0.4 * lean(4.3), 1.0, lean(2.3), 0.0);
        placement * Mat4::from_cols(Vec4::X, up, Vec4::Z, Vec4::W)
    }
}

/// A ball of leaf cards, lit as a ball.
pub(crate) fn crown(dice: &mut Dice, center: Vec3, radius: f32, leaves: Arc<Texture>) -> Part {
    let mut cards = Shapes::new();
    let size = 0.45 + radius * 0.5;
    for _ in 0..(22.0 + radius * 75.0) as u32 {
        let (outward, depth) = (dice.direction(), dice.range(0.15, 0.75));
        let root = center + outward * radius * depth;
        let up = (outward + dice.direction() * 0.8).normalize();
        let right = up.cross(dice.direction()).normalize_or(Vec3::X);
        cards.color(Vec3::splat(0.4 + 0.8 * depth));
        cards.sheet([1, 1], |at| {
            let position = root + (right * (at.x - 0.5) + up * (0.8 - at.y)) * size;
            (position, (position - center) / radius + Vec3::Y * 0.5, at)
        });
    }
    let material = Material {
        translucent: true,
        ..Material::cutout(leaves)
    };
    Part::new(cards.finish(), material)
}

/// A broadleaf tree whose crown reaches about 0.4 of its `height` from the trunk.
pub(crate) fn tree(
    dice: &mut Dice,
    height: f32,
    leaves: Arc<Texture>,
    bark: Material,
) -> [Part; 2] {
    let mut wood = Shapes::new();
    let (fork, girth) = (Vec3::Y * height * 0.42, height * 0.028);
    let center = Vec3::Y * height * 0.68;
    wood.cone(Vec3::ZERO, fork, [girth, girth * 0.7], 9);
    for _ in 0..7 {
        let elbow = fork.lerp(center + dice.direction() * height * 0.25, 0.7);
        wood.cone(fork * 0.95, elbow, [girth * 0.5, girth * 0.22], 5);
        for _ in 0..3 {
            let tip = elbow + (dice.direction() + Vec3::Y * 0.4) * height * 0.2;
            wood.cone(elbow, tip, [girth * 0.2, girth * 0.05], 3);
        }
    }
    [
        Part::new(wood.finish(), bark),
        crown(dice, center, height * 0.32, leaves),
    ]
}

/// A patch of single blades, with a few flowers.
pub(crate) fn grass(dice: &mut Dice, radius: f32, height: f32, green: Vec3) -> Part {
    let mut blades = Shapes::new();
    let petals = dice.hue(0.8) * 0.9;
    for _ in 0..(radius * radius * 450.0).min(700.0) as u32 {
        let root = heading(dice.angle()) * radius * dice.range(0.0, 1.0).sqrt();
        let lean = vec3(dice.spread(0.4), 1.0, dice.spread(0.4));
        let tip = root + lean * height * dice.range(0.4, 1.0);
        blades.color(green * dice.range(0.5, 1.5));
        blades.spike(root, heading(dice.angle()) * dice.range(0.012, 0.03), tip);
        if dice.chance(0.06) {
            blades.color(petals).ball(tip, 0.022);
        }
    }
    let material = Material {
        double_sided: true,
        translucent: true,
        ..Material::default()
    };
    Part::new(blades.finish(), material)
}
