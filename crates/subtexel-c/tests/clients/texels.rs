//! Texels as the bytes that a buffer copy moves. An sRGB format's are its stored values.

use ash::vk::Format;
use half::f16;

#[derive(Clone, Copy)]
enum Number {
    Float,
    Half,
    /// Of this many bits, in as many bytes as Vulkan copies.
    Unorm(u32),
}

impl Number {
    fn bytes(self) -> usize {
        match self {
            Self::Float | Self::Unorm(24) => 4,
            Self::Half | Self::Unorm(16) => 2,
            Self::Unorm(_) => 1,
        }
    }
}

/// The kind of number, and the channels in the order that they are stored.
fn layout(format: Format) -> (Number, &'static [usize]) {
    match format {
        Format::R16G16B16A16_SFLOAT => (Number::Half, &[0, 1, 2, 3]),
        Format::R16G16_SFLOAT => (Number::Half, &[0, 1]),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => (Number::Unorm(8), &[0, 1, 2, 3]),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => (Number::Unorm(8), &[2, 1, 0, 3]),
        Format::R8_UNORM => (Number::Unorm(8), &[0]),
        Format::D16_UNORM => (Number::Unorm(16), &[0]),
        Format::X8_D24_UNORM_PACK32 | Format::D24_UNORM_S8_UINT => (Number::Unorm(24), &[0]),
        Format::R32_SFLOAT | Format::D32_SFLOAT | Format::D32_SFLOAT_S8_UINT => {
            (Number::Float, &[0])
        }
        _ => panic!("no test uses {format:?}"),
    }
}

pub fn bytes_per_texel(format: Format) -> usize {
    let (number, channels) = layout(format);
    number.bytes() * channels.len()
}

pub fn encode(format: Format, texels: &[[f32; 4]]) -> Vec<u8> {
    let (number, channels) = layout(format);
    let values = texels
        .iter()
        .flat_map(|texel| channels.iter().map(|&at| texel[at]));
    let words = values.map(|value| match number {
        Number::Float => value.to_bits(),
        Number::Half => f16::from_f32(value).to_bits().into(),
        Number::Unorm(bits) => {
            (f64::from(value.clamp(0.0, 1.0)) * f64::from((1 << bits) - 1)).round() as u32
        }
    });
    words
        .flat_map(|word| word.to_le_bytes().into_iter().take(number.bytes()))
        .collect()
}

/// Channels that the format lacks are 0.
pub fn decode(format: Format, bytes: &[u8]) -> Vec<[f32; 4]> {
    let (number, channels) = layout(format);
    let texel = |bytes: &[u8]| {
        let mut texel = [0.0; 4];
        for (&at, bytes) in channels.iter().zip(bytes.chunks(number.bytes())) {
            let word = bytes
                .iter()
                .rfold(0, |word, &byte| word << 8 | u32::from(byte));
            texel[at] = match number {
                Number::Float => f32::from_bits(word),
                Number::Half => f16::from_bits(word as u16).to_f32(),
                Number::Unorm(bits) => (f64::from(word) / f64::from((1 << bits) - 1)) as f32,
            };
        }
        texel
    };
    bytes.chunks(bytes_per_texel(format)).map(texel).collect()
}

/// What an image of this format holds of these texels.
pub fn rounded(format: Format, texels: &[[f32; 4]]) -> Vec<[f32; 4]> {
    decode(format, &encode(format, texels))
}
