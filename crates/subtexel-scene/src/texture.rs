//! Eight-bit textures and their mipmaps.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use image::{DynamicImage, ImageReader, RgbaImage};

/// Larger pictures are scaled down to this many texels a side.
const LARGEST_SIDE: u32 = 4096;
const LINEAR_STEPS: usize = 8192;

static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| match code as f32 / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let midpoints: Vec<f32> = TO_LINEAR.windows(2).map(|w| (w[0] + w[1]) / 2.0).collect();
    (0..=LINEAR_STEPS)
        .map(|step| midpoints.partition_point(|&m| m < step as f32 / LINEAR_STEPS as f32) as u8)
        .collect()
});

/// What a texture's texels mean, which decides how its mipmaps are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// sRGB colour, averaged in linear light.
    Color,
    /// sRGB colour for an alpha test; every level keeps the same coverage.
    Cutout,
    /// Plain numbers, such as normals or roughness.
    Data,
}

/// An RGBA texture with all its mip levels.
pub struct Texture {
    pub(crate) levels: Vec<RgbaImage>,
    pub(crate) content: Content,
}

impl Texture {
    /// Builds the mipmaps of `image`.
    pub fn new(image: RgbaImage, content: Content) -> Arc<Self> {
        let mut levels = vec![image];
        while let Some(last) = levels.last().filter(|level| level.dimensions() != (1, 1)) {
            levels.push(halve(last, content));
        }
        if content == Content::Cutout {
            let covered = levels[0].pixels().filter(|texel| texel[3] >= 128).count();
            let coverage = covered as f32 / levels[0].pixels().len() as f32;
            for level in &mut levels[1..] {
                restore_coverage(level, coverage);
            }
        }
        Arc::new(Self { levels, content })
    }

    /// A normal map that takes this texture's brightness for height.
    pub(crate) fn bumps(&self, steepness: f32) -> Arc<Self> {
        let image = &self.levels[0];
        let heights: Vec<f32> = image.pixels().map(|t| f32::from(t[1]) / 255.0).collect();
        Self::from_heights(&heights, image.width(), steepness)
    }

    /// The normal map of a tiling height field whose unit is `steepness` texels.
    pub(crate) fn from_heights(heights: &[f32], width: u32, steepness: f32) -> Arc<Self> {
        let height = heights.len() as u32 / width;
        let at = |x: u32, y: u32| heights[(y % height * width + x % width) as usize];
        let image = RgbaImage::from_fn(width, height, |x, y| {
            let right = at(x + width - 1, y) - at(x + 1, y);
            let up = at(x, y + 1) - at(x, y + height - 1);
            let code = Vec3::new(right, up, 2.0 / steepness).normalize() * 127.0 + 128.0;
            [code.x as u8, code.y as u8, code.z as u8, 255].into()
        });
        Self::new(image, Content::Data)
    }

    /// The mean linear colour of a colour texture.
    pub(crate) fn mean(&self) -> Vec3 {
        let [r, g, b, _] = self.levels[self.levels.len() - 1][(0, 0)].0;
        [r, g, b].map(|code| TO_LINEAR[usize::from(code)]).into()
    }

    /// How much fine detail there is to see: the mean step in green between neighbours, at about
    /// the level that is on screen.
    pub(crate) fn busyness(&self) -> u32 {
        let level = &self.levels[self.levels.len().saturating_sub(8)];
        let greens: Vec<u8> = level.pixels().map(|texel| texel[1]).collect();
        let steps = greens
            .windows(2)
            .map(|pair| u32::from(pair[0].abs_diff(pair[1])));
        steps.sum::<u32>() / greens.len() as u32
    }

    pub(crate) fn aspect(&self) -> f32 {
        self.levels[0].width() as f32 / self.levels[0].height() as f32
    }
}

/// Decodes a picture file, no larger than every GPU can hold.
pub(crate) fn decode(bytes: &[u8]) -> anyhow::Result<DynamicImage> {
    let reader = ImageReader::new(Cursor::new(bytes));
    let image = reader.with_guessed_format()?.decode()?;
    anyhow::ensure!(image.width().min(image.height()) > 0, "it has no pixels");
    Ok(if image.width().max(image.height()) > LARGEST_SIDE {
        image.thumbnail(LARGEST_SIDE, LARGEST_SIDE)
    } else {
        image
    })
}

fn halve(image: &RgbaImage, content: Content) -> RgbaImage {
    let (width, height) = image.dimensions();
    let (to_linear, to_srgb) = (&*TO_LINEAR, &TO_SRGB[..]);
    let texels: &[[u8; 4]] = bytemuck::cast_slice(image.as_raw());
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let at = |x: u32, y: u32| texels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
        let (x, y) = (2 * x, 2 * y);
        let quad = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        let mean = |c: usize| ((quad.iter().map(|t| u32::from(t[c])).sum::<u32>() + 2) / 4) as u8;
        if content == Content::Data {
            return [mean(0), mean(1), mean(2), mean(3)].into();
        }
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for [r, g, b, a] in quad {
            // Hidden texels hold any colour, which must not bleed into the edge of a cutout.
            let hidden = content == Content::Cutout && a < 128;
            let weight = if hidden { 0.001 } else { 1.0 };
            let linear = |code: u8| to_linear[usize::from(code)];
            sum += Vec3::new(linear(r), linear(g), linear(b)) * weight;
            total += weight;
        }
        let steps = sum * (LINEAR_STEPS as f32 / total) + 0.5;
        let code = |step: f32| to_srgb[step as usize];
        [code(steps.x), code(steps.y), code(steps.z), mean(3)].into()
    })
}

/// Scales alpha so that `coverage` of the texels pass a test at one half. Foliage would
/// otherwise thin out with distance.
fn restore_coverage(level: &mut RgbaImage, coverage: f32) {
    let mut alphas: Vec<u8> = level.pixels().map(|texel| texel[3]).collect();
    let rank = ((alphas.len() - 1) as f32 * (1.0 - coverage)) as usize;
    let threshold = u32::from(*alphas.select_nth_unstable(rank).1).clamp(32, 127);
    for texel in level.pixels_mut() {
        texel[3] = (u32::from(texel[3]) * 127 / threshold).min(255) as u8;
    }
}
