//! Anti-aliased drawing.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2};
use image::RgbaImage;

use super::{font, texel};
use crate::{Content, Texture};

/// A picture being drawn, in texels. Strokes wrap about its edges, so it tiles.
pub(super) struct Canvas {
    size: [u32; 2],
    pixels: Vec<Vec4>,
}

impl Canvas {
    pub fn new(size: [u32; 2], background: Vec4) -> Self {
        let pixels = vec![background; (size[0] * size[1]) as usize];
        Self { size, pixels }
    }

    /// A line with round ends, whose radius goes from `radii[0]` to `radii[1]`.
    pub fn taper(&mut self, from: Vec2, to: Vec2, radii: [f32; 2], color: Vec3) {
        let reach = radii[0].max(radii[1]) + 1.0;
        let low = (from.min(to) - reach).as_ivec2();
        let high = (from.max(to) + reach).as_ivec2();
        let [width, height] = self.size.map(|side| side as i32);
        let along = to - from;
        let projection = along / along.length_squared().max(1e-6);
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let offset = vec2(x as f32, y as f32) + 0.5 - from;
                let t = offset.dot(projection).clamp(0.0, 1.0);
                let radius = radii[0] + (radii[1] - radii[0]) * t;
                let coverage = radius + 0.5 - offset.distance(along * t);
                if coverage > 0.0 {
                    let index = y.rem_euclid(height) * width + x.rem_euclid(width);
                    let pixel = &mut self.pixels[index as usize];
                    *pixel = pixel.lerp(color.extend(1.0), coverage.min(1.0));
                }
            }
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Vec3) {
        self.taper(from, to, [radius; 2], color);
    }

    pub fn dot(&mut self, center: Vec2, radius: f32, color: Vec3) {
        self.line(center, center, radius, color);
    }

    /// A border `inset` from the edges.
    pub fn border(&mut self, inset: f32, radius: f32, color: Vec3) {
        let [right, bottom] = self.size.map(|side| side as f32 - inset);
        let corners = [
            (inset, inset),
            (right, inset),
            (right, bottom),
            (inset, bottom),
        ];
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            self.line(from.into(), to.into(), radius, color);
        }
    }

    /// One line of text about `center`, `height` tall or as tall as fits in `width`.
    pub fn text(&mut self, text: &str, center: Vec2, [width, height]: [f32; 2], color: Vec3) {
        let extent = vec2(text.len() as f32 * font::ADVANCE - 2.0, font::HEIGHT);
        let scale = (height / extent.y).min(width / extent.x);
        for (index, character) in text.chars().enumerate() {
            let corner = vec2(index as f32 * font::ADVANCE, 0.0) - extent / 2.0;
            for segment in font::segments(character) {
                let [from, to] = segment.map(|point| center + (corner + point) * scale);
                self.line(from, to, scale * 0.48, color);
            }
        }
    }

    pub fn finish(self, content: Content) -> Arc<Texture> {
        let [width, height] = self.size;
        let pixel = |x, y| texel(self.pixels[(y * width + x) as usize]);
        Texture::new(RgbaImage::from_fn(width, height, pixel), content)
    }
}
