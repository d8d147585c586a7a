//! Textures with a rectangle somewhere inside, and NaN all round it.

use proptest::prelude::*;

use super::*;

const LAYERS: u32 = 2;
const MIP_LEVELS: u32 = 2;
const MARGIN: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub origin: [u32; 2],
    pub layer: u32,
    pub mip_level: u32,
}

/// A texture of NaN, with room for a rectangle at a place.
pub struct Atlas {
    texture: wgpu::Texture,
    pub place: Place,
}

impl Atlas {
    pub fn new(like: &wgpu::Texture, place: Place) -> Self {
        let size = [like.width(), like.height()];
        let [width, height] = [0, 1]
            .map(|i| (place.origin[i] + size[i] + MARGIN).next_power_of_two() << place.mip_level);
        let texture = gpu().device.create_texture(&wgpu::TextureDescriptor {
            label: Some("atlas"),
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: LAYERS,
            },
            mip_level_count: MIP_LEVELS,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: like.format(),
            usage: like.usage() | Usages::COPY_DST,
            view_formats: &[],
        });
        let row_bytes = width * like.format().block_copy_size(None).unwrap();
        let nans = vec![0xff; (row_bytes * height * LAYERS) as usize];
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: Some(height),
        };
        for mip_level in 0..MIP_LEVELS {
            let level = wgpu::TexelCopyTextureInfo {
                mip_level,
                ..texture.as_image_copy()
            };
            let extent = texture
                .size()
                .mip_level_size(mip_level, texture.dimension());
            gpu().queue.write_texture(level, &nans, layout, extent);
        }
        Self { texture, place }
    }

    pub fn holding(content: &wgpu::Texture, place: Place) -> Self {
        Self::new(content, place).also_holding(content, place)
    }

    pub fn also_holding(self, content: &wgpu::Texture, place: Place) -> Self {
        copy(content.as_image_copy(), self.at(place), content.size());
        self
    }

    fn at(
        &self,
        Place {
            origin: [x, y],
            layer: z,
            mip_level,
        }: Place,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x, y, z },
            ..self.texture.as_image_copy()
        }
    }

    pub fn image(&self) -> Image<'_> {
        Image {
            layer: self.place.layer,
            mip_level: self.place.mip_level,
            ..Image::at(&self.texture, self.place.origin)
        }
    }

    pub fn read(&self, place: Place, size: [u32; 2]) -> Picture {
        let texture = gpu().output_texture(size, self.texture.format());
        copy(self.at(place), texture.as_image_copy(), texture.size());
        read_any(&texture)
    }

    /// How many texels, in all layers and levels, are no longer NaN.
    pub fn written_texels(&self) -> usize {
        let count = |[layer, mip_level]: [u32; 2]| {
            let size = [self.texture.width(), self.texture.height()].map(|side| side >> mip_level);
            let picture = self.read(
                Place {
                    origin: [0, 0],
                    layer,
                    mip_level,
                },
                size,
            );
            picture
                .pixels
                .iter()
                .filter(|pixel| !pixel[0].is_nan())
                .count()
        };
        texels([LAYERS, MIP_LEVELS]).map(count).sum()
    }
}

fn copy(
    from: wgpu::TexelCopyTextureInfo<'_>,
    to: wgpu::TexelCopyTextureInfo<'_>,
    size: wgpu::Extent3d,
) {
    let mut encoder = gpu().encoder();
    encoder.copy_texture_to_texture(from, to, size);
    gpu().queue.submit([encoder.finish()]);
}

pub fn places() -> impl Strategy<Value = Place> {
    ([0..30u32, 0..12u32], 0..LAYERS, 0..MIP_LEVELS).prop_map(|(origin, layer, mip_level)| Place {
        origin,
        layer,
        mip_level,
    })
}
