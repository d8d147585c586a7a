//! The scene's textures, made on the spot.

use bevy::{
    asset::RenderAssetUsages,
    color::ColorToPacked,
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::*,
};

const SIDE: u32 = 128;
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// Staggered blocks of slightly different shades, with dark joints. It repeats, and has mip levels.
pub fn masonry(color: Color, blocks: UVec2) -> Image {
    let block_size = SIDE / blocks;
    let texel = |x: u32, y: u32| {
        let row = y / block_size.y;
        let x = (x + row % 2 * block_size.x / 2) % SIDE;
        let is_joint = x % block_size.x < 2 || y % block_size.y < 2;
        let shade = 0.65 + 0.05 * ((x / block_size.x * 5 + row * 3) % 8) as f32;
        (color.to_linear() * if is_joint { 0.2 } else { shade }).with_alpha(1.0)
    };
    let mut level: Vec<_> = (0..SIDE * SIDE)
        .map(|i| texel(i % SIDE, i / SIDE))
        .collect();
    let mut data = encode(&level);
    for side in (0..SIDE.ilog2()).rev().map(|power| 1_usize << power) {
        let mean = |i: usize| {
            let corner = i / side * 4 * side + i % side * 2;
            let [a, b, c, d] = [0, 1, 2 * side, 2 * side + 1].map(|step| level[corner + step]);
            (a + b + c + d) / 4.0
        };
        level = (0..side * side).map(mean).collect();
        data.extend(encode(&level));
    }
    let mut image = image(1, data);
    image.texture_descriptor.mip_level_count = SIDE.ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// A cube map with the colour that `sky` gives each direction.
pub fn cube_map(sky: impl Fn(Vec3) -> LinearRgba) -> Image {
    let texel = |i: u32| {
        let [u, v] = [i % SIDE, i / SIDE % SIDE].map(|at| (2 * at + 1) as f32 / SIDE as f32 - 1.0);
        let faces = [
            [1.0, -v, -u],
            [-1.0, -v, u],
            [u, 1.0, v],
            [u, -1.0, -v],
            [u, -v, 1.0],
            [-u, -v, -1.0],
        ];
        sky(Vec3::from(faces[(i / (SIDE * SIDE)) as usize]).normalize())
    };
    let texels: Vec<_> = (0..6 * SIDE * SIDE).map(texel).collect();
    let mut image = image(6, encode(&texels));
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..default()
    });
    image
}

fn encode(texels: &[LinearRgba]) -> Vec<u8> {
    let bytes = texels.iter().map(|&texel| Srgba::from(texel).to_u8_array());
    bytes.flatten().collect()
}

fn image(layers: u32, data: Vec<u8>) -> Image {
    let size = Extent3d {
        width: SIDE,
        height: SIDE,
        depth_or_array_layers: layers,
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    Image {
        data: Some(data),
        ..Image::new_uninit(size, TextureDimension::D2, FORMAT, usage)
    }
}
