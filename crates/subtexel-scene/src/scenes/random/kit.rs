//! The materials and models that one random scene is built from.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, vec3};

use crate::dice::Dice;
use crate::paint::{graphics, surfaces};
use crate::{Assets, Material, Model, Texture};

const SURFACES: usize = 9;
const MODELS: usize = 4;

pub(super) struct Kit {
    /// From plainest to busiest.
    surfaces: Vec<Material>,
    pub leaves: Vec<Arc<Texture>>,
    /// Signs, posters and decals.
    pub pictures: Vec<Material>,
    pub screen: Arc<Texture>,
    pub models: Vec<Arc<Model>>,
}

impl Kit {
    /// Takes most things from `assets` where it has them, and paints the rest.
    pub fn new(dice: &mut Dice, assets: &Assets) -> Result<Self> {
        let mut kit = Self {
            surfaces: Vec::new(),
            leaves: Vec::new(),
            pictures: vec![Material::default().textured(graphics::poster(dice))],
            screen: graphics::screen(dice),
            models: Vec::new(),
        };
        for _ in 0..SURFACES {
            let photo = if dice.chance(0.75) {
                assets.surface(dice)?
            } else {
                None
            };
            (kit.surfaces).push(photo.unwrap_or_else(|| surfaces::random(dice)));
        }
        let busyness = |surface: &Material| surface.color_map.as_ref().map(|map| map.busyness());
        kit.surfaces.sort_by_cached_key(busyness);
        for _ in 0..2 {
            let green = vec3(
                dice.range(0.2, 0.7),
                dice.range(0.4, 0.65),
                dice.range(0.1, 0.25),
            );
            let photo = if dice.chance(0.7) {
                assets.leaves(dice)?
            } else {
                None
            };
            (kit.leaves).push(photo.unwrap_or_else(|| graphics::leaves(dice, green)));
            kit.pictures.push(match assets.decal(dice)? {
                Some(decal) => Material::cutout(decal),
                None => Material::default().textured(graphics::poster(dice)),
            });
        }
        for _ in 0..MODELS {
            kit.models.extend(assets.model(dice)?);
        }
        Ok(kit)
    }

    /// A surface that repeats about every `period` metres, with a finish of its own. Busy ones
    /// come up most, since plain ones teach little.
    pub fn surface(&self, dice: &mut Dice, period: f32) -> Material {
        let [first, second] = [(); 2].map(|()| dice.count(0, SURFACES as u32 - 1));
        let mut material = self.surfaces[first.max(second) as usize].clone();
        material.roughness = dice.range(0.25, 1.3).min(1.0);
        material.color = (dice.hue(0.2) * dice.range(0.7, 1.2)).extend(1.0);
        material.normal_scale = dice.range(0.3, 1.8);
        if dice.chance(0.3) {
            material.normal_map = None;
        }
        material.tiled(period * dice.log_range(0.6, 2.2))
    }

    /// Paint or bare metal, for bars and wires.
    pub fn finish(dice: &mut Dice) -> Material {
        match dice.count(0, 3) {
            0 => Material::plain(Vec3::splat(0.02), 0.4),
            1 => Material::metal(dice.hue(0.3) * 0.85, dice.range(0.15, 0.5)),
            2 => Material::plain(Vec3::splat(0.8), 0.6),
            _ => Material::plain(dice.paint(), dice.range(0.2, 0.8)),
        }
    }
}
