//! Where the magnifier is and what it shows.

use glam::{UVec2, Vec2, vec2};

use crate::settings::Settings;

/// The side of a tile, as a share of the window's shorter side.
const TILE_SHARE: f32 = 0.4;

/// The magnifier, in output pixels: a square tile, or in split view one for each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    /// Its top left corner.
    pub corner: Vec2,
    /// Zero when the magnifier is off.
    pub size: Vec2,
    /// The top left corner of the part that each tile magnifies.
    pub source: Vec2,
}

impl Lens {
    /// Over the magnified spot, as far as the edges of the window allow.
    pub fn new(settings: &Settings, output_size: [u32; 2]) -> Self {
        if !settings.magnifier {
            return Self::default();
        }
        let window = UVec2::from(output_size).as_vec2();
        let magnification = settings.magnification as f32;
        let source_side = (window.min_element() * TILE_SHARE / magnification).ceil();
        let tiles = if settings.split { 2.0 } else { 1.0 };
        let size = vec2(tiles, 1.0) * source_side * magnification;
        let around_spot = |size: Vec2| {
            let corner = (settings.spot * window - size / 2.0).round();
            corner.min(window - size).max(Vec2::ZERO)
        };
        Self {
            corner: around_spot(size),
            size,
            source: around_spot(Vec2::splat(source_side)),
        }
    }
}
