//! What validation must know about one of the caller's textures.

use super::{Format, Usages};

/// A texture of any graphics API. Two are equal when they are the same texture.
pub trait Texture: PartialEq {
    /// Its description.
    fn info(&self) -> TextureInfo;
}

/// A plain description of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureInfo {
    /// The size of the first mip level.
    pub size: [u32; 2],
    /// The number of array layers.
    pub layers: u32,
    /// The number of mip levels.
    pub mip_levels: u32,
    /// Samples per texel.
    pub samples: u32,
    /// Whether it is 2D, or an array of 2D layers.
    pub is_2d: bool,
    /// The format that it is viewed in.
    pub format: Format,
    /// What it may be used for. An sRGB output with `STORAGE_BINDING` is stored to through a view
    /// of its plain twin, as [`Access::Store`](super::Access::Store) names it.
    pub usage: Usages,
}

impl TextureInfo {
    /// A 2D texture with one layer, level and sample.
    pub fn new(size: [u32; 2], format: Format, usage: Usages) -> Self {
        Self {
            size,
            layers: 1,
            mip_levels: 1,
            samples: 1,
            is_2d: true,
            format,
            usage,
        }
    }
}

impl Texture for wgpu::Texture {
    fn info(&self) -> TextureInfo {
        let mut usage = self.usage();
        // A view in the plain format would have had to be asked for when the texture was made.
        if self.format().is_srgb() {
            usage.remove(Usages::STORAGE_BINDING);
        }
        TextureInfo {
            size: [self.width(), self.height()],
            layers: self.depth_or_array_layers(),
            mip_levels: self.mip_level_count(),
            samples: self.sample_count(),
            is_2d: self.dimension() == wgpu::TextureDimension::D2,
            format: self.format(),
            usage,
        }
    }
}
