//! Objects without motion of their own.
//!
//! Shadows, particles and scrolling textures also move against their vectors, but leave depth
//! alone. So this follows solid surfaces back through the depth buffers. With the right motion a
//! surface is found again, or is hidden by something nearer; it is never simply absent. Ground
//! and walls have no outline to lose, but show it by following the camera with no motion.

use super::depth::Reading;
use crate::doctor::camera::CameraMotion;
use crate::doctor::evidence::Grid;
use crate::doctor::plane::PATCH;
use crate::doctor::report::{Code, Diagnosis};
use crate::doctor::reprojection::{Reprojection, Step};
use crate::doctor::statistics::{distance, length};

const STARTS: usize = 6;
const CELLS_PER_START: usize = 30_000;
/// Slow objects take many frames to leave their outline.
const MAX_FRAMES_FOLLOWED: usize = 16;
/// Distances within this factor belong to one surface.
const SAME_SURFACE: f32 = 1.08;
/// What is this many times farther is something else.
const BEHIND: f32 = 1.2;
/// For how many frames in a row a surface must be absent.
const MIN_ABSENCES: usize = 4;
const MIN_LOST: usize = 12;
/// Patches that the camera moves less than this many pixels are not asked.
const MIN_CAMERA_PIXELS: f64 = 0.4;
const MIN_FOLLOWERS: usize = 16;

/// A frame, and a position in it.
type Place = (usize, [f32; 2]);

/// Reports objects without motion.
pub fn check(
    reprojection: &Reprojection,
    cameras: &[CameraMotion],
    reading: Reading,
    report: &mut Diagnosis,
) {
    let places = lost_surfaces(reprojection, reading).or_else(|| followers(cameras));
    let Some(mut places) = places else {
        return;
    };
    places.sort_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]));
    let (frame, [x, y]) = places[places.len() / 2];
    report.find(
        Code::MotionMissingObjects,
        format!("Solid objects move, and their motion does not follow them, as at ({x}, {y}) of frame {frame}."),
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
        for sample in &step.current.samples {
            let position = sample.track.corner.map(|at| (at + PATCH / 2) as f32);
            let is_unwritten = |&cell: &usize| {
                !step.has_motion(sample.motion.map(|part| part as f32))
                    && !camera.is_sky(grid.depth[cell])
            };
            let expected = grid
                .cell(position, 0)
                .filter(is_unwritten)
                .map(|cell| camera.at(cell));
            if let Some(expected) = expected.filter(|&motion| length(motion) > MIN_CAMERA_PIXELS) {
                asked += 1;
                let measured = step.measured(&sample.track);
                if distance(measured, expected) < length(measured).min(length(expected)) {
                    places.push((step.frame, position));
                }
            }
        }
    }
    if std::env::var_os("DOC_DEBUG").is_some() {
        eprintln!("  followers {} of {asked}", places.len());
    }
    (places.len() >= MIN_FOLLOWERS.max(asked / 2)).then_some(places)
}

/// Surfaces whose motion leads to something behind them.
fn lost_surfaces(reprojection: &Reprojection, reading: Reading) -> Option<Vec<Place>> {
    let lost_from = |start: &Step| -> Vec<Place> {
        let grid = &start.current.grid;
        (grid.some_cells(CELLS_PER_START))
            .filter(|&cell| is_solid_near_edge(grid, cell, reading))
            .filter(|&cell| is_lost(reprojection, start, cell, reading))
            .map(|cell| (start.frame, grid.position(cell)))
            .collect()
    };
    let mut lost: Vec<_> = reprojection
        .some_steps(STARTS)
        .into_iter()
        .map(lost_from)
        .collect();
    if std::env::var_os("DOC_DEBUG").is_some() {
        eprintln!(
            "  lost {:?} {:?}",
            lost.iter().map(Vec::len).collect::<Vec<_>>(),
            lost.iter()
                .filter_map(|l| l.get(l.len() / 2))
                .collect::<Vec<_>>()
        );
    }
    lost.retain(|places| places.len() >= MIN_LOST);
    (lost.len() >= 2).then(|| lost.concat())
}

/// Whether a cell is amid one surface, with something well behind it close by.
fn is_solid_near_edge(grid: &Grid, cell: usize, reading: Reading) -> bool {
    const REACH: usize = 4;
    let nearness = |cell: usize| reading.nearness(grid.depth[cell]);
    if grid.cell(grid.position(cell), REACH).is_none() {
        return false;
    }
    let own = nearness(cell);
    let strides = [REACH / 2, REACH]
        .into_iter()
        .flat_map(|reach| [reach, reach * grid.size[0]]);
    let mut nearby = strides.flat_map(|stride| [cell - stride, cell + stride]);
    nearby.any(|other| BEHIND * nearness(other) < own)
        && grid
            .around(cell, 1)
            .all(|other| is_same(nearness(other), own))
}

#[inline]
fn is_same(a: f32, b: f32) -> bool {
    a < SAME_SURFACE * b && b < SAME_SURFACE * a
}

fn is_lost(reprojection: &Reprojection, start: &Step, cell: usize, reading: Reading) -> bool {
    let mut position = start.current.grid.position(cell);
    let mut own = reading.nearness(start.current.grid.depth[cell]);
    let mut motion = start.motion(start.current.grid.motion[cell]);
    let (mut doubt, mut absences) = (0.0, 0);
    let steps = std::iter::successors(Some(start), |step| reprojection.before(step));
    for step in steps.take(MAX_FRAMES_FOLLOWED) {
        let before = &step.previous.grid;
        let nearness = |cell: usize| reading.nearness(before.depth[cell]);
        position = step.source(position, motion);
        doubt += reprojection.doubt * length(motion);
        let Some(centre) = before
            .cell(position, 1)
            .filter(|_| doubt < before.step as f64)
        else {
            break;
        };
        let mut candidates = [centre].into_iter().chain(before.around(centre, 1));
        if let Some(found) = candidates.find(|&other| is_same(nearness(other), own)) {
            // What comes and goes is a fine pattern beating against the pixels.
            if absences > 0 {
                return false;
            }
            own = nearness(found);
            motion = (reprojection.before(step))
                .map_or(motion, |next| next.motion(before.motion[found]));
        } else if before
            .around(centre, 1)
            .all(|other| BEHIND * nearness(other) < own)
        {
            absences += 1;
        } else {
            break;
        }
    }
    absences >= MIN_ABSENCES
}
