//! Objects without motion of their own.
//!
//! Shadows, particles and scrolling textures also move against their vectors, but leave depth
//! alone. So each of the three signs here rests on depth, or on the camera.

use super::depth::Reading;
use super::outlines;
use crate::doctor::camera::CameraMotion;
use crate::doctor::evidence::Sample;
use crate::doctor::report::{Code, Diagnosis};
use crate::doctor::reprojection::{Reprojection, Step};
use crate::doctor::statistics::{distance, length};

/// Patches that the camera moves less than this many pixels are not asked whether they follow it.
const MIN_CAMERA_PIXELS: f64 = 0.25;
const MIN_FOLLOWERS: usize = 16;
/// How far a patch must be from where its motion says, in pixels, beyond a share of that motion.
const STRAY_PIXELS: f64 = 0.5;
const STRAY_SHARE_OF_MOTION: f64 = 0.1;
/// And beyond this many standard deviations of that motion over the patch.
const SPREADS: f64 = 3.0;
/// Depth is compared this many cells to each side of a patch's centre.
const DEPTH_RADIUS: usize = 3;
/// Relative differences in depth count up to this, which is an edge.
const EDGE: f32 = 0.1;
/// The declared motion must miss this many cells' worth of edges, and twice what the track does.
const MIN_EDGES_MISSED: f32 = 3.0;
/// For how many frames in a row a patch must stray the same way. Moiré does not.
const MIN_RUN: usize = 5;
/// How much its excess may change from frame to frame, as a share.
const LIKENESS: f64 = 0.35;
/// Patches this close, as a share of the picture's height, may show the same thing.
const NEIGHBOURHOOD: f64 = 0.07;
const MIN_STRAYS: usize = 30;
/// Chance gives a few among many patches.
const SAMPLES_PER_STRAY: usize = 200;

/// A frame, and a position in it.
pub type Place = (usize, [f32; 2]);

/// Reports objects without motion.
pub fn check(
    reprojection: &Reprojection,
    cameras: &[CameraMotion],
    reading: Reading,
    report: &mut Diagnosis,
) {
    let places = (outlines::lost(reprojection, cameras, reading))
        .or_else(|| followers(cameras))
        .or_else(|| strays(reprojection, reading));
    let Some(mut places) = places else {
        return;
    };
    places.sort_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]));
    let (frame, [x, y]) = places[places.len() / 2];
    report.find(
        Code::MotionMissingObjects,
        format!(
            "Solid objects move, and their motion does not follow them, as at ({x}, {y}) of frame \
             {frame}."
        ),
        "Write motion for everything that writes depth, from the previous camera and the object's \
         previous transform, skinning and vertex animation. If they have some, check its sign and \
         unit on a capture of a turning camera.",
    );
}

/// Geometry that has no motion, and moves with the rest of the world.
fn followers(cameras: &[CameraMotion]) -> Option<Vec<Place>> {
    let (mut places, mut asked) = (Vec::new(), 0);
    for camera in cameras {
        let (step, grid) = (camera.step, &camera.step.current.grid);
        let unwritten =
            (step.current.samples.iter()).filter(|sample| !step.has_motion(sample.declared()));
        for sample in unwritten {
            let cell =
                (grid.cell(sample.centre(), 0)).filter(|&cell| !camera.is_sky(grid.depth[cell]));
            let expected = cell.map(|cell| camera.at(cell));
            if let Some(expected) = expected.filter(|&motion| length(motion) > MIN_CAMERA_PIXELS) {
                asked += 1;
                let measured = step.measured(&sample.track);
                if distance(measured, expected) < length(measured).min(length(expected)) {
                    places.push((step.frame, sample.centre()));
                }
            }
        }
    }
    (places.len() >= MIN_FOLLOWERS.max(asked / 2)).then_some(places)
}

/// A patch that moved otherwise than its motion says, and its depth with it.
struct Stray {
    centre: [f32; 2],
    /// Where it was in the frame before.
    source: [f32; 2],
    /// Its measured motion, minus the declared one.
    excess: [f32; 2],
    /// For how many frames in a row it has done so.
    run: usize,
}

/// Patches whose colour and depth keep moving together, away from their motion. This finds
/// things that are too ragged to follow by their outlines.
fn strays(reprojection: &Reprojection, reading: Reading) -> Option<Vec<Place>> {
    let (mut places, mut before) = (Vec::new(), Vec::<Stray>::new());
    for step in reprojection.steps() {
        let samples = step.current.samples.iter();
        let mut strays: Vec<_> = (samples
            .filter_map(|sample| Stray::of(sample, step, reprojection.doubt, reading)))
        .collect();
        let reach = NEIGHBOURHOOD * f64::from(step.current.sampling.size[1]);
        for stray in &mut strays {
            let earlier = before.iter().filter(|other| {
                distance(other.centre, stray.source) < reach
                    && distance(other.excess, stray.excess) < LIKENESS * length(stray.excess)
            });
            stray.run += earlier.map(|other| other.run).max().unwrap_or(0);
            places.extend((stray.run >= MIN_RUN).then_some((step.frame, stray.centre)));
        }
        before = strays;
    }
    let samples: usize = (reprojection.steps().map(|step| step.current.samples.len())).sum();
    (places.len() >= MIN_STRAYS.max(samples / SAMPLES_PER_STRAY)).then_some(places)
}

impl Stray {
    fn of(sample: &Sample, step: &Step, doubt: f64, reading: Reading) -> Option<Self> {
        let (declared, measured) = (step.motion(sample.declared()), step.measured(&sample.track));
        let leeway = STRAY_PIXELS + (STRAY_SHARE_OF_MOTION + doubt) * length(declared);
        // A patch that holds two movements may follow either.
        let spread = length(step.scaled(sample.motion_spread.map(|part| part as f32)));
        if distance(declared, measured) < leeway + SPREADS * spread {
            return None;
        }
        let (now, before) = (&step.current.grid, &step.previous.grid);
        let (mut missed_as_declared, mut missed_as_measured) = (0.0, 0.0);
        for cell in now.around(now.cell(sample.centre(), DEPTH_RADIUS)?, DEPTH_RADIUS) {
            let own = reading.nearness(now.depth[cell]);
            let miss = |motion| {
                let source = before.cell(step.source(now.position(cell), motion), 0)?;
                let other = reading.nearness(before.depth[source]);
                Some(((own - other).abs() / (EDGE * own.max(other) + f32::MIN_POSITIVE)).min(1.0))
            };
            missed_as_declared += miss(step.motion(now.motion[cell]))?;
            missed_as_measured += miss(measured)?;
        }
        let is_solid = missed_as_declared > MIN_EDGES_MISSED.max(2.0 * missed_as_measured);
        is_solid.then(|| Self {
            centre: sample.centre(),
            source: step.source(sample.centre(), measured),
            excess: [0, 1].map(|axis| measured[axis] - declared[axis]),
            run: 1,
        })
    }
}
