//! Tiling building materials with normal maps.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use image::RgbaImage;

use super::{graphics, noise, texel};
use crate::dice::{Dice, hash_cell};
use crate::{Content, Material, Texture};

const SIDE: u32 = 512;

/// Rows of blocks: bricks, tiles, shingles or planks, by their proportions.
pub(crate) struct Masonry {
    /// Blocks across and down the texture.
    pub blocks: [u32; 2],
    /// How far odd rows are shifted, in blocks.
    pub stagger: f32,
    /// Each block's colour lies between these.
    pub colors: [Vec3; 2],
    pub joint_color: Vec3,
    /// Half a joint's width, in texels.
    pub joint: f32,
}

impl Masonry {
    pub fn paint(&self, seed: u32) -> Material {
        let blocks = vec2(self.blocks[0] as f32, self.blocks[1] as f32);
        // Long blocks get a grain along their length.
        let grain = vec2(1.0, (blocks.y / blocks.x / 2.0).ceil().min(6.0));
        surface(|at| {
            let row = (at.y * blocks.y) as i32;
            let place = at * blocks + Vec2::X * self.stagger * (row % 2) as f32;
            let column = place.x as i32;
            let inside = place - vec2(column as f32, row as f32);
            let edge = (inside.min(1.0 - inside) / blocks * SIDE as f32).min_element();
            let own = hash_cell(column % self.blocks[0] as i32, row, seed);
            let wear = noise((at * grain * 2.0 + own * 7.0).fract());
            let block = self.colors[0].lerp(self.colors[1], own) * (0.55 + 0.9 * wear);
            let raised = (edge - self.joint + 0.5).clamp(0.0, 1.0);
            let color = self.joint_color.lerp(block, raised) * (0.75 + 0.5 * noise(at));
            (color, (edge / (self.joint + 2.0)).min(1.0) * 0.3 + wear)
        })
    }
}

/// Rounded stones, `count` to a side, from the cells about scattered points.
pub(crate) fn cobbles(count: i32, colors: [Vec3; 2], seed: u32) -> Material {
    let centers: Vec<Vec2> = (0..count * count)
        .map(|index| vec2(hash_cell(index, 0, seed), hash_cell(index, 1, seed)) * 0.7 + 0.15)
        .collect();
    surface(|at| {
        let place = at * count as f32 + 1.0;
        let (mut nearest, mut second, mut owner) = (f32::MAX, f32::MAX, 0);
        for neighbour in 0..9 {
            let x = place.x as i32 + neighbour % 3 - 1;
            let y = place.y as i32 + neighbour / 3 - 1;
            let index = y % count * count + x % count;
            let distance = place.distance(vec2(x as f32, y as f32) + centers[index as usize]);
            second = second.min(distance.max(nearest));
            if distance < nearest {
                (nearest, owner) = (distance, index);
            }
        }
        let (edge, wear) = (second - nearest, noise(at * 3.0));
        let stone = colors[0].lerp(colors[1], hash_cell(owner, 2, seed)) * (0.6 + 0.8 * wear);
        let dome = 1.0 - (1.0 - edge * 2.5).max(0.0).powi(2);
        (stone * (0.35 + edge * 7.0).min(1.0), 0.6 * (dome + wear))
    })
}

/// Patches of two colours under a fine `speckle`: earth, plaster, asphalt or lawn.
pub(crate) fn mottle(colors: [Vec3; 2], speckle: f32, seed: u32) -> Material {
    let offset = vec2(hash_cell(0, 0, seed), hash_cell(1, 0, seed));
    surface(|at| {
        let patch = (noise(at + offset) * 4.0 - 1.5).clamp(0.0, 1.0);
        let grit = noise(at * 4.0 - offset) + noise(at * 11.0) - 1.0;
        let color = colors[0].lerp(colors[1], patch) * (1.0 + speckle * 3.0 * grit);
        (color, grit * speckle * 1.5)
    })
}

/// Crossed bands: corrugation, cloth or a chequer.
fn weave(bands: Vec2, sharpness: f32, colors: [Vec3; 2]) -> Material {
    surface(|at| {
        let phase = at * bands * TAU;
        let wave = phase.x.cos() * phase.y.cos();
        let color = colors[0].lerp(colors[1], (0.5 + wave * sharpness).clamp(0.0, 1.0));
        (color * (0.7 + 0.6 * noise(at * 2.0)), wave * 0.25)
    })
}

/// Any of the materials here, with any parameters.
pub(crate) fn random(dice: &mut Dice) -> Material {
    let saturation = dice.range(0.05, 0.6);
    let base = dice.hue(saturation) * dice.range(0.35, 0.9);
    let colors = [
        base,
        base.lerp(dice.hue(saturation), 0.3) * dice.range(0.45, 0.9),
    ];
    match dice.count(0, 9) {
        0..=3 => Masonry {
            blocks: *dice.pick(&[[6, 16], [8, 24], [8, 8], [16, 16], [2, 16], [12, 18]]),
            stagger: *dice.pick(&[0.0, 0.5, 0.5, 0.3]),
            colors,
            joint_color: Vec3::splat(dice.range(0.1, 0.8)),
            joint: dice.range(0.6, 2.2),
        }
        .paint(dice.seed()),
        4 | 5 => cobbles(dice.count(8, 30) as i32, colors, dice.seed()),
        6 | 7 => mottle(colors, dice.range(0.2, 0.8), dice.seed()),
        8 => {
            let bands = dice.count(6, 40) as f32;
            let across = bands * dice.count(0, 1) as f32;
            weave(vec2(bands, across), dice.log_range(0.4, 6.0), colors)
        }
        _ => Material::default().textured(graphics::circuit(dice)),
    }
}

/// `point` gives the colour and height at each place in the unit square.
fn surface(point: impl Fn(Vec2) -> (Vec3, f32)) -> Material {
    let mut heights = Vec::new();
    let image = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let (color, height) = point((vec2(x as f32, y as f32) + 0.5) / SIDE as f32);
        heights.push(height);
        texel(color.extend(1.0))
    });
    Material {
        normal_map: Some(Texture::from_heights(&heights, SIDE, 5.0)),
        ..Material::default().textured(Texture::new(image, Content::Color))
    }
}
