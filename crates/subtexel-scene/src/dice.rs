//! Seeded random choices.

use std::f32::consts::TAU;

use glam::Vec3;

/// A random number generator whose draws do not depend on the machine's word size.
pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    /// Generators with different `purpose`s are unrelated, even for the same seed.
    pub fn new(purpose: &str, seed: u64) -> Self {
        let mixed = fastrand::Rng::with_seed(seed).u64(..);
        Self(fastrand::Rng::with_seed(mixed ^ hash_name(purpose)))
    }

    pub fn seed(&mut self) -> u32 {
        self.0.u32(..)
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        const STEPS: u32 = 1 << 24;
        low + (high - low) * ((self.seed() >> 8) as f32 / STEPS as f32)
    }

    /// Every doubling between `low` and `high` is as likely as any other.
    pub fn log_range(&mut self, low: f32, high: f32) -> f32 {
        self.range(low.ln(), high.ln()).exp()
    }

    pub fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn angle(&mut self) -> f32 {
        self.range(0.0, TAU)
    }

    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    /// A whole number from `low` to `high`, both included.
    pub fn count(&mut self, low: u32, high: u32) -> u32 {
        low + self.seed() % (high - low + 1)
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.seed() as usize % choices.len()]
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(u32, T)]) -> T {
        let total: u32 = choices.iter().map(|(weight, _)| weight).sum();
        let mut roll = self.seed() % total;
        for &(weight, choice) in choices {
            if roll < weight {
                return choice;
            }
            roll -= weight;
        }
        unreachable!("the roll is below the sum of the weights")
    }

    pub fn direction(&mut self) -> Vec3 {
        let (height, angle) = (self.spread(1.0), self.angle());
        let ring = (1.0 - height * height).sqrt();
        Vec3::new(ring * angle.cos(), height, ring * angle.sin())
    }

    /// A colour of any hue whose largest channel is 1.
    pub fn hue(&mut self, saturation: f32) -> Vec3 {
        let sector = self.range(0.0, 6.0);
        let pure = Vec3::new(0.0, 4.0, 2.0).map(|k| ((sector + k) % 6.0 - 3.0).abs() - 1.0);
        Vec3::ONE.lerp(pure.clamp(Vec3::ZERO, Vec3::ONE), saturation)
    }

    /// A colour that paint or plastic might have.
    pub fn paint(&mut self) -> Vec3 {
        let saturation = self.range(0.1, 0.95);
        self.hue(saturation) * self.log_range(0.08, 0.85)
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub(crate) fn hash_name(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A value from 0 to 1 that belongs to one cell of a grid.
pub(crate) fn hash_cell(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    bits = bits.wrapping_add(seed.wrapping_mul(0xc2b2_ae3d));
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297a_2d39);
    ((bits ^ (bits >> 15)) >> 8) as f32 / (1 << 24) as f32
}
