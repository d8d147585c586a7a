//! Scenes as functions of a position, in output pixels, and of the frame's number.

use super::*;

pub type Point = [f32; 2];

/// What one sample sees.
#[derive(Clone, Copy)]
pub struct Surface {
    pub color: [f32; 4],
    pub distance: f32,
    /// Output pixels a frame, forward in time.
    pub velocity: Point,
    pub mask: f32,
}

impl Surface {
    /// Opaque, far away and at rest.
    pub fn of([r, g, b]: [f32; 3]) -> Self {
        Self {
            color: [r, g, b, 1.0],
            distance: 20.0,
            velocity: [0.0; 2],
            mask: 0.0,
        }
    }

    pub fn grey(level: f32) -> Self {
        Self::of([level; 3])
    }

    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        let [r, g, b, a] = self.color;
        let color = [change(r), change(g), change(b), a];
        Self { color, ..self }
    }
}

pub trait Scene: Fn(Point, u32) -> Surface + Sync {}
impl<T: Fn(Point, u32) -> Surface + Sync> Scene for T {}

const IDENTITY: [[f32; 4]; 4] = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
    [0.0, 0.0, 0.0, 1.0],
];

/// For frames that need a camera, and no motion from it.
pub const STILL_CAMERA: Camera = Camera {
    view: IDENTITY,
    projection: IDENTITY,
};

pub fn flat(level: f32) -> impl Scene {
    move |_, _| Surface::grey(level)
}

/// Waves from 0.1 to 0.9 that half the resolution still resolves.
pub fn waves([x, y]: Point, _: u32) -> Surface {
    let phases = [0.3 * x + 0.1 * y, 0.13 * x - 0.27 * y, 0.2 * (x + y)];
    Surface::of(phases.map(|phase| 0.5 + 0.4 * phase.sin()))
}

/// Waves that only the output resolution resolves.
pub fn detail([x, y]: Point, _: u32) -> Surface {
    let across = (1.7 * x + 0.3 * y).sin() + (0.4 * x - 1.5 * y).sin();
    waves([x, y], 0).map(|level| level * (0.6 + 0.2 * across))
}

/// Random colours from 0.05 to 0.95, in squares of `side` pixels.
pub fn noise(seed: u32, side: f32) -> impl Scene {
    move |at: Point, _| {
        let [x, y] = at.map(|position| (position / side).floor() as i32 as u32);
        Surface::of([0, 1, 2].map(|channel| 0.05 + 0.9 * random([seed, channel, x, y])))
    }
}

/// A hash of `keys`, from 0 to 1.
pub fn random<const N: usize>(keys: [u32; N]) -> f32 {
    let mix = |state: u64, key| {
        let state = (state ^ u64::from(key)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (state ^ (state >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    (keys.into_iter().fold(1, mix) >> 40) as f32 / (1 << 24) as f32
}

pub fn moving(scene: impl Scene, velocity: Point) -> impl Scene {
    move |at: Point, frame: u32| Surface {
        velocity,
        ..scene([0, 1].map(|i| at[i] - velocity[i] * frame as f32), frame)
    }
}

/// A near rectangle of `front`, which starts at `area` and slides over `back`.
pub fn sliding(front: impl Scene, area: Area, velocity: Point, back: impl Scene) -> impl Scene {
    let front = moving(front, velocity);
    move |at: Point, frame: u32| {
        if area.shifted(velocity, frame).contains(at) {
            Surface {
                distance: 2.0,
                ..front(at, frame)
            }
        } else {
            back(at, frame)
        }
    }
}

/// Fine detail in two layers that move apart, so that depth and motion both matter.
pub fn two_layers() -> impl Scene {
    let area = Area::new([8.0, 12.0], [20.0, 20.0]);
    sliding(noise(1, 3.0), area, [1.3, 0.6], moving(detail, [-0.4, 0.3]))
}

/// The box-filtered picture of a frame.
pub fn reference(scene: &impl Scene, size: [u32; 2], frame: u32) -> Picture {
    const SAMPLES: u32 = 64;
    Picture::from_fn(size, |x, y| {
        let mut sum = [0.0; 4];
        for sample in 0..SAMPLES {
            // A lattice, in which no two samples share a row or a column.
            let [u, v] = [sample, sample * 27 % SAMPLES].map(|i| (i as f32 + 0.5) / SAMPLES as f32);
            let color = scene([x as f32 + u, y as f32 + v], frame).color;
            sum = [0, 1, 2, 3].map(|i| sum[i] + color[i]);
        }
        sum.map(|total| total / SAMPLES as f32)
    })
}

/// Linear light as `space` stores it.
pub fn encoded(light: f32, space: ColorSpace) -> f32 {
    match space {
        ColorSpace::Linear => light,
        ColorSpace::Srgb if light <= 0.003_130_8 => 12.92 * light,
        ColorSpace::Srgb => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        ColorSpace::Pq => {
            let power = (light / 100.0).powf(0.159_301_76);
            ((0.835_937_5 + 18.851_563 * power) / (1.0 + 18.6875 * power)).powf(78.84375)
        }
    }
}
