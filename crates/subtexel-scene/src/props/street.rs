//! Street furniture, much of it thinner than a pixel.

use glam::{Vec3, vec3};

use crate::dice::Dice;
use crate::paint::graphics;
use crate::shapes::{Shapes, heading};
use crate::{AlphaMode, Material, Part};

/// Where the light of a [`lamp_post`] is.
pub(crate) const LANTERN: Vec3 = vec3(0.0, 3.1, 0.0);

pub(crate) fn iron() -> Material {
    Material::plain(Vec3::splat(0.02), 0.35)
}

/// Upright bars `spacing` apart between two rails.
pub(crate) fn railing(
    shapes: &mut Shapes,
    ends: [Vec3; 2],
    height: f32,
    spacing: f32,
    radius: f32,
) {
    let [from, to] = ends;
    let gaps = (from.distance(to) / spacing).ceil() as u32;
    for bar in 0..=gaps {
        let foot = from.lerp(to, bar as f32 / gaps as f32);
        let post = if bar % gaps == 0 { 2.2 } else { 1.0 };
        shapes.rod(foot, foot + Vec3::Y * height, radius * post);
    }
    for level in [0.12, 0.88] {
        let lift = Vec3::Y * height * level;
        shapes.rod(from + lift, to + lift, radius * 1.3);
    }
}

/// A chain-link fence along x.
pub(crate) fn chain_link(dice: &mut Dice, length: f32, height: f32) -> [Part; 2] {
    let (across, up) = (Vec3::X * length, Vec3::Y * height);
    let mut frame = Shapes::new();
    railing(
        &mut frame,
        [-across / 2.0, across / 2.0],
        height,
        1.6,
        0.018,
    );
    let steel = Material::metal(Vec3::splat(dice.range(0.3, 0.9)), 0.4);
    let net = Material {
        color: steel.color,
        ..Material::cutout(graphics::net(dice.range(1.5, 4.0))).tiled(dice.range(0.1, 0.3))
    };
    [
        Part::new(frame.finish(), steel),
        Part::new(Shapes::new().panel(up / 2.0, across, up).finish(), net),
    ]
}

/// The path of a wire that hangs by `sag` in its middle.
pub(crate) fn hanging(from: Vec3, to: Vec3, sag: f32) -> impl Fn(f32) -> Vec3 + Copy {
    move |t| from.lerp(to, t) - Vec3::Y * sag * 4.0 * t * (1.0 - t)
}

/// A wire with small bulbs of radiance `glow`.
pub(crate) fn string_lights(path: impl Fn(f32) -> Vec3 + Copy, glow: Vec3) -> [Part; 2] {
    let count = (path(0.0).distance(path(1.0)) / 0.55) as u32;
    let mut bulbs = Shapes::new();
    for bulb in 1..count {
        bulbs.ball(path(bulb as f32 / count as f32) - Vec3::Y * 0.05, 0.034);
    }
    [
        Part::new(Shapes::new().curve(24, 0.008, path).finish(), iron()),
        Part::new(bulbs.finish(), Material::glowing(glow)),
    ]
}

/// A wire with coloured pennants.
pub(crate) fn bunting(dice: &mut Dice, path: impl Fn(f32) -> Vec3 + Copy) -> Part {
    let count = (path(0.0).distance(path(1.0)) / 0.4) as u32;
    let mut shapes = Shapes::new();
    shapes.color(Vec3::splat(0.6)).curve(24, 0.006, path);
    for pennant in 0..count {
        let [left, right] = [0.15, 0.85].map(|t| path((pennant as f32 + t) / count as f32));
        let tip = left.midpoint(right) + vec3(dice.spread(0.06), -0.34, dice.spread(0.06));
        (shapes.color(dice.hue(0.95) * 0.5)).spike(left.midpoint(right), right - left, tip);
    }
    let cloth = Material {
        double_sided: true,
        translucent: true,
        ..Material::default()
    };
    Part::new(shapes.finish(), cloth)
}

pub(crate) fn lamp_post(glow: Vec3) -> [Part; 2] {
    let mut post = Shapes::new();
    let shaft = [
        (0.15, 0.0),
        (0.13, 0.25),
        (0.07, 0.4),
        (0.06, 1.0),
        (0.035, 1.1),
        (0.03, 2.85),
    ];
    post.lathe(Vec3::ZERO, &shaft, 10);
    post.lathe(LANTERN, &[(0.03, -0.3), (0.12, -0.2), (0.0, -0.2)], 6);
    post.lathe(
        LANTERN,
        &[(0.0, 0.2), (0.25, 0.2), (0.04, 0.38), (0.0, 0.55)],
        6,
    );
    for bar in 0..6 {
        let outward = heading(bar as f32 * std::f32::consts::FRAC_PI_3);
        let foot = LANTERN + outward * 0.12 - Vec3::Y * 0.2;
        post.rod(foot, LANTERN + outward * 0.2 + Vec3::Y * 0.2, 0.009);
    }
    let bulb = Shapes::new().ball(LANTERN, 0.085).finish();
    [
        Part::new(post.finish(), iron()),
        Part::new(bulb, Material::glowing(glow)),
    ]
}

/// A board on two legs that shows `face` on both sides.
pub(crate) fn board(face: Material, [width, height]: [f32; 2], clearance: f32) -> [Part; 2] {
    let center = Vec3::Y * (clearance + height / 2.0);
    let (mut legs, mut faces) = (Shapes::new(), Shapes::new());
    for side in [-1.0, 1.0] {
        let foot = Vec3::X * side * (width / 2.0 + 0.02);
        legs.rod(foot, foot + Vec3::Y * (clearance + height + 0.05), 0.025);
        if side > 0.0 || !face.double_sided {
            faces.card(center, Vec3::X * side * width, Vec3::Y * height);
        }
    }
    [
        Part::new(legs.finish(), iron()),
        Part::new(faces.finish(), face),
    ]
}

pub(crate) fn tinted_glass(dice: &mut Dice) -> Material {
    Material {
        color: dice.hue(0.6).extend(dice.range(0.15, 0.55)),
        roughness: 0.15,
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        ..Material::default()
    }
}

/// A lattice mast.
pub(crate) fn pylon(height: f32, radius: f32, material: Material) -> Part {
    let levels = (height / 0.7) as u32;
    let joint = |level: u32, corner: u32| {
        let rise = level as f32 / levels as f32;
        let outward = heading(corner as f32 * std::f32::consts::FRAC_PI_2);
        outward * (0.7 - 0.55 * rise) + Vec3::Y * height * rise
    };
    let mut shapes = Shapes::new();
    for corner in 0..4 {
        shapes.rod(joint(0, corner), joint(levels, corner), radius * 2.0);
        for level in 0..levels {
            shapes.rod(joint(level, corner), joint(level + 1, corner + 1), radius);
            shapes.rod(joint(level, corner + 1), joint(level + 1, corner), radius);
        }
    }
    Part::new(shapes.finish(), material)
}

/// A slatted bench, 1.7 m long.
pub(crate) fn bench(wood: Material) -> [Part; 2] {
    let (mut slats, mut frame) = (Shapes::new(), Shapes::new());
    for slat in 0..5 {
        let step = slat as f32 * 0.09;
        slats.cuboid(vec3(0.0, 0.45, 0.2 - step), vec3(1.7, 0.03, 0.065));
        let back = vec3(0.0, 0.55 + step, -0.22 - step * 0.2);
        slats.cuboid(back, vec3(1.7, 0.06, 0.025));
    }
    for x in [-0.75, 0.75] {
        frame.rod(vec3(x, 0.0, -0.2), vec3(x, 0.95, -0.33), 0.022);
        frame.rod(vec3(x, 0.0, 0.22), vec3(x, 0.65, 0.2), 0.022);
        frame.rod(vec3(x, 0.65, 0.22), vec3(x, 0.65, -0.28), 0.02);
    }
    [
        Part::new(slats.finish(), wood),
        Part::new(frame.finish(), iron()),
    ]
}

/// A barrel with bright hoops, 0.9 m tall.
pub(crate) fn barrel(staves: Material) -> [Part; 2] {
    let body = [
        (0.27, 0.0),
        (0.34, 0.3),
        (0.34, 0.6),
        (0.27, 0.9),
        (0.0, 0.88),
    ];
    let mut hoops = Shapes::new();
    for (radius, height) in [(0.3, 0.08), (0.346, 0.3), (0.346, 0.56), (0.3, 0.79)] {
        hoops.lathe(Vec3::ZERO, &[(radius, height), (radius, height + 0.04)], 14);
    }
    [
        Part::new(Shapes::new().lathe(Vec3::ZERO, &body, 14).finish(), staves),
        Part::new(hoops.finish(), Material::metal(Vec3::splat(0.6), 0.3)),
    ]
}

/// Polished balls on stalks, for small highlights.
pub(crate) fn baubles(dice: &mut Dice) -> Part {
    let mut shapes = Shapes::new();
    for _ in 0..dice.count(5, 14) {
        let foot = heading(dice.angle()) * dice.range(0.0, 0.55);
        let top = foot + Vec3::Y * dice.range(0.1, 1.5);
        shapes.color(dice.hue(0.5)).rod(foot, top, 0.007);
        shapes.ball(top, dice.log_range(0.03, 0.2));
    }
    let polish = Material::metal(Vec3::ONE, dice.range(0.12, 0.35));
    Part::new(shapes.finish(), polish)
}
