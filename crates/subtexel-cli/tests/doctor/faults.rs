//! Mistakes to make in a healthy capture, and when the capture shows each.
//!
//! Whether one shows is decided from the true motion and depth, never from what the doctor says.

use subtexel_frames::doctor::Code;
use subtexel_frames::{DepthKind, InputFrame, SequenceInfo};

/// Motion shows on an axis if this share of the pixels moves this far along it, and is as far off.
const MOVING_SHARE: f64 = 0.2;
const MOVING_PIXELS: f32 = 0.15;
/// Missing motion shows if this share of the pixels is this far off.
const MISSING_SHARE: f64 = 0.03;
const MISSING_PIXELS: f32 = 0.5;

/// A capture in memory.
#[derive(Clone)]
pub struct Capture {
    pub info: SequenceInfo,
    pub frames: Vec<InputFrame>,
}

/// A healthy capture, with linear colour and motion in pixels.
pub struct Healthy {
    pub name: String,
    pub capture: Capture,
    /// The same frames as they are drawn with no jitter, where those can be had.
    pub unjittered: Option<Vec<InputFrame>>,
    /// For each frame, the motion of the camera alone, where that is known.
    pub camera_motion: Option<Vec<Vec<[f32; 2]>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    JitterNotApplied,
    /// Objects get the camera's motion only.
    ObjectsAsStill,
    MotionHasJitter,
    SkyWithoutMotion,
    /// The nearest quarter of the geometry writes no motion.
    NearWithoutMotion,
    MotionFlipped(usize),
    MotionTimes(f32),
    MotionInUv,
    MotionInNdcSize,
    /// Pixels are scaled as if they were texture coordinates.
    MotionTimesSize,
    JitterFlipped(usize),
    JitterTimes(f32),
    JitterInNdcSize,
    JitterLate,
    JitterEarly,
    DepthModeSwapped,
    DepthValuesInverted,
    /// Pre-exposure is declared, but not in the colour.
    PreExposureNotApplied,
    PreExposureNotDeclared,
    PreExposureInverted,
    NanColor,
    NanMotion,
}

use Fault::*;

/// In the order in which two of them are applied.
pub const FAULTS: [Fault; 27] = [
    JitterNotApplied,
    ObjectsAsStill,
    MotionHasJitter,
    SkyWithoutMotion,
    NearWithoutMotion,
    MotionFlipped(0),
    MotionFlipped(1),
    MotionTimes(0.5),
    MotionTimes(1.5),
    MotionTimes(2.0),
    MotionInUv,
    MotionInNdcSize,
    MotionTimesSize,
    JitterFlipped(0),
    JitterFlipped(1),
    JitterTimes(0.5),
    JitterTimes(2.0),
    JitterInNdcSize,
    JitterLate,
    JitterEarly,
    DepthModeSwapped,
    DepthValuesInverted,
    PreExposureNotApplied,
    PreExposureNotDeclared,
    PreExposureInverted,
    NanColor,
    NanMotion,
];

fn is_sky(kind: DepthKind, depth: f32) -> bool {
    match kind {
        DepthKind::Standard => depth == 1.0,
        DepthKind::Reversed => depth == 0.0,
        DepthKind::Linear => depth > 1e9,
    }
}

/// An exposure that adapts for a while, and then jumps.
fn exposure(frame: usize) -> f32 {
    1.05_f32.powi(frame.min(6) as i32) * if frame >= 9 { 0.5 } else { 1.0 }
}

impl Healthy {
    /// The share of the pixels for which `counts` holds, given frame, pixel and true motion.
    fn share(&self, counts: impl Fn(usize, usize, [f32; 2]) -> bool) -> f64 {
        let (mut counted, mut all) = (0, 0);
        for (index, frame) in self.capture.frames.iter().enumerate().skip(1) {
            for (pixel, &motion) in frame.motion.iter().enumerate().step_by(7) {
                counted += usize::from(counts(index, pixel, motion));
                all += 1;
            }
        }
        counted as f64 / f64::from(all)
    }

    fn is_sky(&self, frame: usize, pixel: usize) -> bool {
        is_sky(
            self.capture.info.depth,
            self.capture.frames[frame].depth[pixel],
        )
    }

    /// Whether a pixel is among the nearest quarter of the first frame's geometry.
    fn near_quarter(&self) -> impl Fn(usize, usize) -> bool {
        let (kind, frames) = (self.capture.info.depth, &self.capture.frames);
        let sign = if kind == DepthKind::Reversed {
            -1.0
        } else {
            1.0
        };
        let depths = frames[0]
            .depth
            .iter()
            .filter(|&&depth| !is_sky(kind, depth));
        let mut distances: Vec<f32> = depths.map(|depth| sign * depth).collect();
        distances.sort_by(f32::total_cmp);
        let limit = distances[distances.len() / 4];
        move |frame, pixel| sign * frames[frame].depth[pixel] < limit
    }
}

impl Fault {
    pub fn code(self) -> Code {
        match self {
            ObjectsAsStill | NearWithoutMotion => Code::MotionMissingObjects,
            JitterNotApplied => Code::JitterNotApplied,
            MotionHasJitter => Code::MotionHasJitter,
            SkyWithoutMotion => Code::MotionMissingSky,
            MotionFlipped(axis) => [Code::MotionXFlipped, Code::MotionYFlipped][axis],
            MotionTimes(_) | MotionInUv | MotionInNdcSize | MotionTimesSize => Code::MotionScale,
            JitterFlipped(axis) => [Code::JitterXFlipped, Code::JitterYFlipped][axis],
            JitterTimes(_) | JitterInNdcSize => Code::JitterScale,
            JitterLate | JitterEarly => Code::JitterLate,
            DepthModeSwapped | DepthValuesInverted => Code::DepthDirection,
            PreExposureNotApplied | PreExposureNotDeclared | PreExposureInverted => {
                Code::PreExposure
            }
            NanColor | NanMotion => Code::Nan,
        }
    }

    /// Whether both this and a later fault can show in one capture.
    pub fn goes_with(self, later: Self) -> bool {
        // Jitter that is never applied has no sign, scale or timing, and moves every edge.
        let is_void = later.code().name().starts_with("jitter")
            || matches!(later, ObjectsAsStill | SkyWithoutMotion | NearWithoutMotion);
        self.code() != later.code() && !(self == JitterNotApplied && is_void)
    }

    /// The `motion_scale` that undoes this fault alone, if one does.
    pub fn right_scale(self, [width, height]: [u32; 2]) -> Option<[f32; 2]> {
        let size = [width as f32, height as f32];
        match self {
            MotionFlipped(_) | MotionTimes(_) | MotionTimesSize => Some([1.0; 2]),
            MotionInUv => Some(size),
            MotionInNdcSize => Some(size.map(|side| side / 2.0)),
            _ => None,
        }
    }

    pub fn changes_color(self) -> bool {
        matches!(
            self,
            PreExposureNotDeclared | PreExposureInverted | NanColor | JitterNotApplied
        )
    }

    pub fn shows_in(self, healthy: &Healthy) -> bool {
        let moves = |axis: usize, error: f32| {
            let least = MOVING_PIXELS / error.min(1.0);
            healthy.share(|_, _, motion| motion[axis].abs() >= least) >= MOVING_SHARE
        };
        let is_missed = |missed: &dyn Fn(usize, usize, [f32; 2]) -> Option<[f32; 2]>| {
            let is_far = |[x, y]: [f32; 2]| x.hypot(y) >= MISSING_PIXELS;
            healthy.share(|frame, pixel, motion| missed(frame, pixel, motion).is_some_and(is_far))
                >= MISSING_SHARE
        };
        match self {
            MotionFlipped(axis) => moves(axis, 1.0),
            MotionTimes(factor) => (0..2).any(|axis| moves(axis, (factor - 1.0).abs())),
            MotionInUv | MotionInNdcSize | MotionTimesSize => moves(0, 1.0) || moves(1, 1.0),
            SkyWithoutMotion => is_missed(&|frame, pixel, motion| {
                let is_lit = healthy.capture.frames[frame].color.pixels[pixel][2] > 0.0;
                (healthy.is_sky(frame, pixel) && is_lit).then_some(motion)
            }),
            NearWithoutMotion => {
                let is_near = healthy.near_quarter();
                is_missed(&|frame, pixel, motion| is_near(frame, pixel).then_some(motion))
            }
            ObjectsAsStill => is_missed(&|frame, pixel, [x, y]| {
                let camera = healthy.camera_motion.as_ref()?[frame][pixel];
                Some([x - camera[0], y - camera[1]])
            }),
            JitterNotApplied => healthy.unjittered.is_some(),
            _ => true,
        }
    }

    /// Makes the mistake in `capture`, which is `healthy` with perhaps an earlier fault.
    pub fn inject(self, healthy: &Healthy, capture: &mut Capture) {
        let true_jitter = |index: usize| healthy.capture.frames[index].jitter;
        let jitters: Vec<_> = capture.frames.iter().map(|frame| frame.jitter).collect();
        let is_near = (self == NearWithoutMotion).then(|| healthy.near_quarter());
        let kind = capture.info.depth;
        if self == DepthModeSwapped {
            capture.info.depth = match kind {
                DepthKind::Reversed => DepthKind::Standard,
                _ => DepthKind::Reversed,
            };
        }
        for (index, frame) in capture.frames.iter_mut().enumerate() {
            let size = frame.size().map(|side| side as f32);
            let multiply = |values: &mut [f32; 2], factors: [f32; 2]| {
                *values = [values[0] * factors[0], values[1] * factors[1]];
            };
            let pixels = frame.motion.iter_mut();
            match self {
                JitterNotApplied => {
                    if let Some(frames) = &healthy.unjittered {
                        *frame = InputFrame {
                            jitter: frame.jitter,
                            ..frames[index].clone()
                        };
                    }
                }
                ObjectsAsStill => {
                    if let Some(camera) = &healthy.camera_motion {
                        frame.motion.clone_from(&camera[index]);
                    }
                }
                MotionHasJitter => {
                    let (before, now) = (true_jitter(index.saturating_sub(1)), true_jitter(index));
                    pixels.for_each(|motion| {
                        *motion = [0, 1].map(|axis| motion[axis] + before[axis] - now[axis])
                    });
                }
                SkyWithoutMotion => (pixels
                    .enumerate()
                    .filter(|&(pixel, _)| healthy.is_sky(index, pixel)))
                .for_each(|(_, motion)| *motion = [0.0; 2]),
                NearWithoutMotion => (pixels
                    .enumerate()
                    .filter(|&(pixel, _)| is_near.as_ref().unwrap()(index, pixel)))
                .for_each(|(_, motion)| *motion = [0.0; 2]),
                MotionFlipped(axis) => frame.motion_scale[axis] *= -1.0,
                MotionTimes(factor) => multiply(&mut frame.motion_scale, [factor; 2]),
                MotionInUv => pixels.for_each(|motion| multiply(motion, size.map(f32::recip))),
                MotionInNdcSize => {
                    pixels.for_each(|motion| multiply(motion, size.map(|side| 2.0 / side)))
                }
                MotionTimesSize => multiply(&mut frame.motion_scale, size),
                JitterFlipped(axis) => frame.jitter[axis] *= -1.0,
                JitterTimes(factor) => multiply(&mut frame.jitter, [factor; 2]),
                JitterInNdcSize => multiply(&mut frame.jitter, size.map(|side| 2.0 / side)),
                JitterLate => {
                    frame.jitter = index
                        .checked_sub(1)
                        .map_or([0.0; 2], |index| jitters[index])
                }
                JitterEarly => frame.jitter = jitters[(index + 1) % jitters.len()],
                DepthModeSwapped => {}
                DepthValuesInverted => frame.depth.iter_mut().for_each(|depth| match kind {
                    DepthKind::Linear => *depth = 0.1 / *depth,
                    _ => *depth = 1.0 - *depth,
                }),
                PreExposureNotApplied => frame.pre_exposure = exposure(index),
                PreExposureNotDeclared | PreExposureInverted => {
                    let (gain, colors) = (exposure(index), frame.color.pixels.iter_mut());
                    colors
                        .for_each(|[r, g, b, _]| [*r, *g, *b] = [*r * gain, *g * gain, *b * gain]);
                    frame.pre_exposure = if self == PreExposureInverted {
                        gain.recip()
                    } else {
                        1.0
                    };
                }
                NanColor if index == 3 => frame.color.pixels[1000][1] = f32::NAN,
                NanColor => {}
                NanMotion => frame.motion[..2 * size[0] as usize].fill([f32::NAN; 2]),
            }
        }
    }
}
