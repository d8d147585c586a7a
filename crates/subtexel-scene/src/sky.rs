//! HDR skies: painted ones and panoramas from files.

use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgb32FImage, imageops};

use crate::paint::noise;
use crate::shapes::heading;

/// The brightest radiance shown; photographed suns go past what half floats hold.
const BRIGHTEST: f32 = 500.0;
/// The brightest radiance reflected. The sun is a light of its own, with a shadow.
const BRIGHTEST_REFLECTED: f32 = 8.0;
const PAINTED_SIZE: [u32; 2] = [1536, 768];

/// An equirectangular panorama with +z in its middle.
pub struct Sky {
    pub(crate) levels: Vec<Rgb32FImage>,
    /// The cosine-weighted mean radiance about +x, -x, +y, -y, +z and -z.
    pub(crate) ambient: [Vec3; 6],
}

impl Sky {
    /// Reads a Radiance `.hdr` panorama.
    pub fn load(path: &Path) -> anyhow::Result<Arc<Self>> {
        let read = || crate::texture::decode(&std::fs::read(path)?);
        let image = read().with_context(|| format!("cannot read the sky {}", path.display()))?;
        Ok(Self::new(image.into_rgb32f()))
    }

    /// The same radiance in every direction.
    pub fn uniform(color: Vec3) -> Arc<Self> {
        Self::new(Rgb32FImage::from_pixel(16, 8, color.to_array().into()))
    }

    fn new(mut image: Rgb32FImage) -> Arc<Self> {
        image.iter_mut().for_each(|v| *v = v.clamp(0.0, BRIGHTEST));
        let mut levels = vec![image];
        while let Some(last) = levels.last().filter(|l| l.width().min(l.height()) > 4) {
            levels.push(Rgb32FImage::from_fn(
                last.width() / 2,
                last.height() / 2,
                |x, y| {
                    let quad = imageops::crop_imm(last, 2 * x, 2 * y, 2, 2);
                    let texels = image::GenericImageView::pixels(&*quad);
                    let sum: Vec3 = texels.map(|(_, _, texel)| Vec3::from(texel.0)).sum();
                    let mean = (sum / 4.0).min(Vec3::splat(BRIGHTEST_REFLECTED));
                    mean.to_array().into()
                },
            ));
        }
        let coarse = &levels[levels.len().saturating_sub(3)];
        let axes = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
        let ambient = axes.map(|axis| {
            let (mut sum, mut total) = (Vec3::ZERO, f32::MIN_POSITIVE);
            for (x, y, texel) in coarse.enumerate_pixels() {
                let toward = direction(x, y, coarse.dimensions().into());
                let weight = toward.dot(axis).max(0.0) * toward.with_y(0.0).length();
                sum += Vec3::from(texel.0) * weight;
                total += weight;
            }
            sum / total
        });
        Arc::new(Self { levels, ambient })
    }
}

fn direction(x: u32, y: u32, [width, height]: [u32; 2]) -> Vec3 {
    let at = (vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32);
    heading((0.5 - at.x) * TAU) * (at.y * PI).sin() + Vec3::Y * (at.y * PI).cos()
}

/// The painted skies. Each is brightest toward +z.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weather {
    Day,
    Overcast,
    Evening,
    Night,
}

struct Palette {
    zenith: Vec3,
    horizon: Vec3,
    glow: Vec3,
    cloud: Vec3,
    cloud_cover: f32,
}

impl Weather {
    pub fn sky(self) -> Arc<Sky> {
        static PAINTED: [OnceLock<Arc<Sky>>; 4] = [const { OnceLock::new() }; 4];
        let paint = || {
            let palette = self.palette();
            let [width, height] = PAINTED_SIZE;
            Sky::new(Rgb32FImage::from_fn(width, height, |x, y| {
                let radiance = palette.radiance(direction(x, y, PAINTED_SIZE));
                radiance.to_array().into()
            }))
        };
        PAINTED[self as usize].get_or_init(paint).clone()
    }

    fn palette(self) -> Palette {
        let (colors, cloud_cover) = match self {
            Self::Day => (
                [
                    [0.1, 0.27, 0.8],
                    [0.6, 0.78, 1.0],
                    [0.6, 0.5, 0.3],
                    [1.3; 3],
                ],
                0.47,
            ),
            Self::Overcast => ([[0.5, 0.56, 0.68], [0.8; 3], [0.3; 3], [1.0; 3]], 0.62),
            Self::Evening => (
                [
                    [0.025, 0.13, 0.42],
                    [0.62, 0.46, 0.34],
                    [2.6, 1.0, 0.15],
                    [1.15, 0.6, 0.36],
                ],
                0.37,
            ),
            Self::Night => (
                [
                    [0.004, 0.007, 0.02],
                    [0.03, 0.04, 0.07],
                    [0.02; 3],
                    [0.04, 0.04, 0.06],
                ],
                0.4,
            ),
        };
        let [zenith, horizon, glow, cloud] = colors.map(Vec3::from);
        Palette {
            zenith,
            horizon,
            glow,
            cloud,
            cloud_cover,
        }
    }
}

impl Palette {
    fn radiance(&self, toward: Vec3) -> Vec3 {
        let haze = (1.0 - toward.y.abs()).powi(5);
        let glow = self.glow * (0.5 + 0.5 * toward.z).powi(6);
        let clear = self.zenith.lerp(self.horizon + glow, haze);
        if toward.y < 0.0 {
            return (self.horizon * vec3(0.3, 0.25, 0.2)).lerp(clear, haze.powi(4));
        }
        let overhead = vec2(toward.x, toward.z) / (toward.y + 0.2) * 0.17;
        let thickness = |at: Vec2| (noise(at) + self.cloud_cover - 1.0) * 6.0;
        let here = thickness(overhead).clamp(0.0, 1.0);
        let shade = thickness(overhead + vec2(0.0, 0.015)).clamp(0.0, 1.0);
        let cloud = (self.cloud + glow * 0.5).lerp(self.cloud * 0.35 + self.zenith * 0.4, shade);
        clear.lerp(cloud, here * (toward.y * 9.0).min(1.0))
    }
}
