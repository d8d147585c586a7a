//! Houses.

use glam::{Vec3, vec2, vec3};

use super::street::railing;
use crate::dice::Dice;
use crate::shapes::Shapes;
use crate::{Material, Part};

const STOREY: f32 = 2.7;
const DEPTH: f32 = 6.0;

/// A house whose front lies in the plane z = 0.
pub(crate) struct House {
    pub width: f32,
    pub storeys: u32,
    pub wall: Material,
    pub roof: Material,
    /// The radiance of lit windows; at 0 none are lit.
    pub glow: f32,
}

/// The meshes of a house, by material.
struct Fabric {
    walls: Shapes,
    tiles: Shapes,
    trim: Shapes,
    glass: Shapes,
    lit: Shapes,
}

impl House {
    pub fn build(self, dice: &mut Dice) -> Vec<Part> {
        let mut fabric = Fabric {
            walls: Shapes::new(),
            tiles: Shapes::new(),
            trim: Shapes::new(),
            glass: Shapes::new(),
            lit: Shapes::new(),
        };
        let height = self.storeys as f32 * STOREY + 0.4;
        let size = vec3(self.width, height, DEPTH);
        (fabric.walls).cuboid(size * vec3(0.0, 0.5, -0.5), size);
        self.add_roof(&mut fabric, height, dice);
        self.add_front(&mut fabric, dice);
        let trim = Material {
            double_sided: true,
            ..Material::plain(Vec3::ONE, 0.55)
        };
        let glass = Material::metal(vec3(0.12, 0.15, 0.18), 0.12);
        vec![
            Part::new(fabric.walls.finish(), self.wall),
            Part::new(fabric.tiles.finish(), self.roof),
            Part::new(fabric.trim.finish(), trim),
            Part::new(fabric.glass.finish(), glass),
            Part::new(
                fabric.lit.finish(),
                Material::glowing(Vec3::splat(self.glow)),
            ),
        ]
    }

    fn add_roof(&self, fabric: &mut Fabric, height: f32, dice: &mut Dice) {
        let middle = vec3(0.0, height, -DEPTH / 2.0);
        let ridge = middle + Vec3::Y * dice.range(2.2, 3.4);
        let (x, z) = (Vec3::X * self.width, Vec3::Z * DEPTH);
        let (across, along) = if dice.chance(0.5) { (x, z) } else { (-z, x) };
        for side in [1.0, -1.0] {
            let (across, along) = (across * side, along * side);
            (fabric.walls).spike(middle + along / 2.0, across, ridge + along / 2.0);
            let eave = ridge.lerp(middle + across / 2.0, 1.06);
            (fabric.tiles).panel(eave.midpoint(ridge), -along * 1.06, ridge - eave);
            for end in [along * 0.52, along * -0.52] {
                (fabric.trim.color(Vec3::splat(0.7))).rod(eave + end, ridge + end, 0.07);
            }
        }
        let chimney = ridge + vec3(dice.spread(1.2), -0.4, -0.6);
        fabric.walls.cuboid(chimney, vec3(0.6, 2.4, 0.6));
        let mast = chimney + Vec3::Y * 3.0;
        fabric
            .trim
            .color(Vec3::splat(0.05))
            .rod(chimney, mast, 0.015);
        for rung in 0..4 {
            let at = mast - Vec3::Y * (0.1 + 0.2 * rung as f32);
            let arm = Vec3::X * (0.25 + 0.1 * rung as f32);
            fabric.trim.rod(at - arm, at + arm, 0.01);
        }
    }

    fn add_front(&self, fabric: &mut Fabric, dice: &mut Dice) {
        let (stone, paint) = (Vec3::splat(dice.range(0.55, 0.8)), dice.paint());
        let shutters = dice.chance(0.6);
        let columns = (self.width / 1.75).max(1.0) as u32;
        let pitch = self.width / columns as f32;
        for storey in 0..self.storeys {
            let level = storey as f32 * STOREY;
            let ledge = vec3(0.0, level + STOREY + 0.2, 0.04);
            (fabric.trim.color(stone)).cuboid(ledge, vec3(self.width, 0.12, 0.14));
            for column in 0..columns {
                let x = (column as f32 + 0.5) * pitch - self.width / 2.0;
                let center = vec3(x, level + 1.6, 0.02);
                let pane = match dice.chance(0.45) && self.glow > 0.0 {
                    true => (fabric.lit).color(vec3(1.0, 0.55, 0.2) * dice.range(0.3, 1.0)),
                    false => &mut fabric.glass,
                };
                pane.card(center, Vec3::X * 0.8, Vec3::Y * 1.4);
                window_frame(fabric.trim.color(stone), center);
                if shutters {
                    louvres(&mut fabric.trim, center, paint);
                }
            }
            if storey > 0 && dice.chance(0.35) {
                let (floor, reach) = (vec3(0.0, level + 0.4, 0.7), Vec3::X * self.width * 0.4);
                let slab = vec3(self.width * 0.8, 0.1, 0.7);
                fabric.trim.color(stone).cuboid(floor.with_z(0.35), slab);
                let iron = fabric.trim.color(Vec3::splat(0.02));
                railing(iron, [floor - reach, floor + reach], 0.95, 0.13, 0.012);
            }
        }
        if dice.chance(0.6) {
            awning(&mut fabric.trim, self.width * 0.85, dice.hue(0.95) * 0.45);
        }
    }
}

fn window_frame(trim: &mut Shapes, center: Vec3) {
    let (front, size) = (center + Vec3::Z * 0.02, vec2(0.8, 1.4));
    for (x, width) in [(-0.5, 0.08), (0.0, 0.035), (0.5, 0.08)] {
        trim.card(
            front + Vec3::X * x * size.x,
            Vec3::X * width,
            Vec3::Y * size.y,
        );
    }
    for y in [-0.17, 0.17] {
        trim.card(
            front + Vec3::Y * y * size.y,
            Vec3::X * size.x,
            Vec3::Y * 0.03,
        );
    }
    for y in [-0.5, 0.5] {
        trim.cuboid(front + Vec3::Y * y * size.y, vec3(1.0, 0.1, 0.16));
    }
}

fn louvres(trim: &mut Shapes, window: Vec3, paint: Vec3) {
    for side in [-0.63, 0.63] {
        let center = window + Vec3::X * side;
        (trim.color(paint * 0.3)).card(center, Vec3::X * 0.36, Vec3::Y * 1.36);
        for slat in -4..=4 {
            let at = center + vec3(0.0, slat as f32 * 0.15, 0.03);
            (trim.color(paint)).card(at, Vec3::X * 0.36, vec3(0.0, 0.1, -0.04));
        }
    }
}

fn awning(trim: &mut Shapes, width: f32, color: Vec3) {
    let stripes = (width / 0.16) as u32;
    let stripe = Vec3::X * width / stripes as f32;
    for index in 0..stripes {
        let along = stripe * (index as f32 + 0.5 - stripes as f32 / 2.0);
        let hem = along + vec3(0.0, 2.2, 1.1);
        let slope = vec3(0.0, 0.6, -1.1);
        trim.color([color, Vec3::splat(0.8)][index as usize % 2]);
        trim.card(hem + slope / 2.0, stripe, slope);
        trim.spike(hem, -stripe, hem - Vec3::Y * 0.18);
    }
}
