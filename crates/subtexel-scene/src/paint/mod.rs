//! Textures made in code. Their colours are sRGB values from 0 to 1.

mod canvas;
mod font;
pub(crate) mod graphics;
pub(crate) mod surfaces;

use std::sync::LazyLock;

use glam::Vec2;

use crate::dice::hash_cell;

const NOISE_SIDE: usize = 512;
const NOISE_OCTAVES: u32 = 7;
const NOISE_FALLOFF: f32 = 0.62;

static NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut table = vec![0.5; NOISE_SIDE * NOISE_SIDE];
    for octave in 0..NOISE_OCTAVES {
        let cells = 4 << octave;
        let lattice: Vec<f32> = (0..cells * cells)
            .map(|index| hash_cell(index as i32, 0, octave) - 0.5)
            .collect();
        let amplitude = 0.42 * NOISE_FALLOFF.powi(octave as i32);
        for (index, value) in table.iter_mut().enumerate() {
            let at = Vec2::new((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32);
            *value += amplitude * interpolate(&lattice, cells, at / NOISE_SIDE as f32);
        }
    }
    table
});

/// Fractal noise about 0.5, mostly within 0.25 of it, that repeats every unit.
pub(crate) fn noise(at: Vec2) -> f32 {
    interpolate(&NOISE, NOISE_SIDE, at)
}

/// Reads a square, tiling table whose side is a power of two.
fn interpolate(table: &[f32], side: usize, at: Vec2) -> f32 {
    // The offset makes truncation round down, which is far quicker than `floor`.
    let at = (at + 16.0) * side as f32;
    let (x, y) = (at.x as usize, at.y as usize);
    let ease = |t: f32| t * t * (3.0 - 2.0 * t);
    let (across, down) = (ease(at.x - x as f32), ease(at.y - y as f32));
    let row = |y: usize| {
        let start = (y & (side - 1)) * side;
        let left = table[start + (x & (side - 1))];
        left + (table[start + ((x + 1) & (side - 1))] - left) * across
    };
    let top = row(y);
    top + (row(y + 1) - top) * down
}

fn texel(color: glam::Vec4) -> image::Rgba<u8> {
    let code = color * 255.0 + 0.5;
    [code.x as u8, code.y as u8, code.z as u8, code.w as u8].into()
}
