//! Textures that are only descriptions, for what the library decides without a GPU.

use subtexel::backend::{Capabilities, Texture, TextureInfo, Timeline};

use super::*;

#[derive(Debug, PartialEq)]
pub struct Described {
    pub role: Role,
    pub info: TextureInfo,
}

impl Texture for Described {
    fn info(&self) -> TextureInfo {
        self.info
    }
}

/// One texture for each role, in its recommended format and with its fastest usage.
pub struct Descriptions(pub [Described; Role::ALL.len()]);

impl Descriptions {
    pub fn new(size: [u32; 2]) -> Self {
        Self(Role::ALL.map(|role| {
            let usage = role.usages().iter().copied().collect();
            let info = TextureInfo::new(size, role.formats()[0], usage);
            Described { role, info }
        }))
    }

    pub fn image(&self, role: Role) -> Image<'_, Described> {
        Image::from(&self.0[role as usize])
    }

    /// A temporal frame at the config's largest sizes.
    pub fn frame(&self, config: &Config) -> Frame<'_, Described> {
        Frame {
            depth: Some(self.image(Role::Depth)),
            motion: Some(self.image(Role::Motion)),
            render_size: config.max_render_size,
            output_size: config.max_output_size,
            ..Frame::of(self.image(Role::Color), self.image(Role::Output))
        }
    }
}

pub fn webgpu_defaults() -> Capabilities {
    Capabilities::from_limits(&wgpu::Limits::default())
}

pub fn timeline(config: &Config) -> Timeline {
    Timeline::new(&webgpu_defaults(), config).unwrap()
}
