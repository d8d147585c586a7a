//! The scenes that come with the renderer.

mod isolating;
pub(crate) mod random;
mod showcase;

use std::path::Path;

use anyhow::{Context, Result};
use glam::{Mat4, Vec3, vec3};

use crate::dice::Dice;
use crate::paint::surfaces::Masonry;
use crate::shapes::{Shapes, heading};
use crate::sky::Weather;
use crate::{Assets, Camera, Model, Pace, Part, Scene, Sun};

type Isolating = (&'static str, fn(&mut Dice) -> Scene);

const ISOLATING: [Isolating; 9] = [
    ("jitter", isolating::jitter_check),
    ("circuit", isolating::circuit),
    ("thin-lines", isolating::thin_lines),
    ("highlights", isolating::highlights),
    ("disocclusion", isolating::disocclusion),
    ("particles", isolating::particles),
    ("scrolling", isolating::scrolling),
    ("shadows", isolating::shadows),
    ("foliage", isolating::foliage),
];

impl Scene {
    /// The names that [`Scene::named`] knows: `showcase`, `random`, then the small scenes that
    /// each isolate one failure.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["showcase", "random"]
            .into_iter()
            .chain(ISOLATING.map(|(name, _)| name))
    }

    /// A built-in scene. Only `random` uses `assets`.
    pub fn named(name: &str, seed: u64, assets: &Assets) -> Result<Self> {
        match name {
            "showcase" => Ok(Self::showcase(seed)),
            "random" => Self::random(seed, assets),
            _ => {
                let found = ISOLATING.iter().find(|(known, _)| *known == name);
                let (_, build) = found.with_context(|| {
                    let known = Self::names().collect::<Vec<_>>().join(", ");
                    format!("there is no scene named {name:?}; there are {known}")
                })?;
                Ok(build(&mut Dice::new(name, seed)))
            }
        }
    }

    /// The harbour square. The seed chooses where on its walk the camera starts.
    pub fn showcase(seed: u64) -> Self {
        const SECONDS_PER_SEED: f32 = 2.5;
        showcase::build((seed % 256) as f32 * SECONDS_PER_SEED)
    }

    /// A game-like scene that depends only on `seed` and `assets`.
    pub fn random(seed: u64, assets: &Assets) -> Result<Self> {
        random::build(seed, Pace::of_seed(seed), true, assets)
    }

    /// A glTF file on a tiled floor, scaled to 4 m and playing its first animation, with the
    /// camera circling it. The seed chooses where the camera starts, and a sky if `assets` has any.
    pub fn from_gltf(path: &Path, seed: u64, assets: &Assets) -> Result<Self> {
        const SIZE: f32 = 4.0;
        const FOV_Y: f32 = 0.75;
        const ORBIT_RATE: f32 = 0.25;
        let model = Model::load(path)?;
        let fit = model.fit(Some(0), SIZE);
        let bounds = model.bounds(Some(0)).transformed(fit);
        let (focus, distance) = (
            bounds.center(),
            bounds.size().length() * 0.5 / (FOV_Y / 2.0).tan(),
        );
        let sky = assets.sky(&mut Dice::new("model sky", seed))?;
        let start = 0.6 + (seed % 256) as f32;
        let mut scene = Self::new(sky.unwrap_or_else(|| Weather::Day.sky()), move |time| {
            let toward = (heading(start + time * ORBIT_RATE) + Vec3::Y * 0.3).normalize();
            Camera::looking_at(focus + toward * distance, focus, FOV_Y)
        });
        scene.sun = Box::new(|_| Sun {
            direction: vec3(0.0, 0.8, 0.6),
            color: vec3(2.4, 2.2, 1.9),
        });
        scene.atmosphere.fog = 0.006;
        (scene.focus, scene.radius) = (focus, 1.5 * SIZE);
        scene.objects.push(Box::new(move |time| {
            let parts = model.pose(Some(0), time).into_iter();
            parts.map(|part| part.moved(fit)).collect()
        }));
        let tiles = Masonry {
            blocks: [8, 8],
            stagger: 0.0,
            colors: [vec3(0.55, 0.53, 0.5), vec3(0.45, 0.44, 0.43)],
            joint_color: Vec3::splat(0.25),
            joint: 1.0,
        };
        let floor = Part::new(
            Shapes::new().floor(400.0).finish(),
            tiles.paint(0).tiled(4.0),
        );
        // Below the model, which may have a floor of its own.
        scene.add(Mat4::from_translation(Vec3::Y * -0.01), [floor]);
        Ok(scene)
    }
}
