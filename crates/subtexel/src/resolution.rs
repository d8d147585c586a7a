//! Dynamic resolution: steers the render size toward a frame-time target.

use std::{ops::RangeInclusive, time::Duration};

/// Picks each frame's render size from measured GPU frame times.
///
/// It sheds pixels quickly and takes them back slowly, and holds still while frames take 90 to
/// 100% of the target. Timings may arrive a few frames late.
#[derive(Clone, Debug)]
pub struct ResolutionController {
    /// The GPU time that a frame should stay under.
    pub target: Duration,
    lowest_ratio: f32,
    highest_ratio: f32,
    ratio: f32,
}

/// Frames between this share of the target and the whole of it change nothing.
const QUIET_LOAD: f32 = 0.9;
const AIMED_LOAD: f32 = 0.95;
/// One hitch, such as a shader compile, counts as no more than this many times the target.
const HITCH_LOAD: f32 = 2.0;
/// Shares of the ideal correction made per frame; small enough to settle with late timings.
const SHED_RATE: f32 = 0.15;
const RECOVER_RATE: f32 = 0.05;

impl ResolutionController {
    /// Starts at the lowest of `ratios` (output over render size, per axis), kept within 1 to 3.
    pub fn new(target: Duration, ratios: RangeInclusive<f32>) -> Self {
        let supported = |ratio: f32| if ratio >= 1.0 { ratio.min(3.0) } else { 1.0 };
        let lowest_ratio = supported(*ratios.start());
        let highest_ratio = supported(*ratios.end()).max(lowest_ratio);
        Self {
            target,
            lowest_ratio,
            highest_ratio,
            ratio: lowest_ratio,
        }
    }

    /// Takes in the GPU time of a finished frame.
    pub fn update(&mut self, frame_time: Duration) {
        let load = frame_time.div_duration_f32(self.target);
        if frame_time.is_zero() || (QUIET_LOAD..=1.0).contains(&load) {
            return;
        }
        let rate = if load > 1.0 { SHED_RATE } else { RECOVER_RATE };
        // Time follows the pixel count, which is the square of the ratio.
        let correction = (load.clamp(1.0 / HITCH_LOAD, HITCH_LOAD) / AIMED_LOAD).sqrt();
        self.ratio =
            (self.ratio * correction.powf(rate)).clamp(self.lowest_ratio, self.highest_ratio);
    }

    /// The current ratio of output size to render size.
    pub fn ratio(&self) -> f32 {
        self.ratio
    }

    /// The size to render the next frame at.
    pub fn render_size(&self, output_size: [u32; 2]) -> [u32; 2] {
        output_size.map(|side| ((side as f32 / self.ratio) as u32).max(1))
    }
}
