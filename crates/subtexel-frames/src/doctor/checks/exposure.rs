//! Pre-exposure, against the brightness of the patches that were tracked.

use crate::doctor::evidence::{Record, Sample};
use crate::doctor::movement::Movement;
use crate::doctor::report::{Code, Diagnosis, number};
use crate::doctor::statistics::{median, quantile};

/// A change of log brightness that is a finding in one frame.
const JUMP: f64 = 0.04;
/// A change that is a finding when it is kept up for [`DRIFT_FRAMES`] in a row.
const DRIFT: f64 = 0.008;
const DRIFT_FRAMES: usize = 6;
/// Exposure scales every part of the picture alike, and a change of lighting does not. This is how
/// far a part may stray, as a share of the change.
const EVENNESS: f64 = 0.35;

/// A frame that got evenly brighter or darker than its pre-exposure says.
struct Change {
    frame: usize,
    /// Both as logarithms of the factor.
    measured: f64,
    declared: f64,
}

impl Change {
    fn excess(&self) -> f64 {
        self.measured - self.declared
    }
}

/// Reports on pre-exposure.
pub fn check(records: &[Record], movement: &Movement, report: &mut Diagnosis) {
    let followed = (1..records.len()).filter(|&frame| movement.shifts[frame].is_some());
    let changes: Vec<_> = followed
        .filter_map(|frame| even_change(records, frame))
        .collect();
    let drifts = changes.windows(DRIFT_FRAMES).any(|run| {
        let (first, last) = (&run[0], &run[DRIFT_FRAMES - 1]);
        let is_one_way = run
            .iter()
            .all(|change| change.excess() * first.excess() > 0.0);
        is_one_way && last.frame - first.frame < 2 * DRIFT_FRAMES
    });
    let worst = (changes.iter()).max_by(|a, b| a.excess().abs().total_cmp(&b.excess().abs()));
    let Some(worst) = worst.filter(|worst| drifts || worst.excess().abs() > JUMP) else {
        return;
    };
    let [measured, declared] = [worst.measured, worst.declared].map(|log| number(log.exp()));
    let is_near_zero = |log: f64| log.abs() < 0.25 * worst.excess().abs();
    let is_late = |frame: usize| {
        (changes.iter()).any(|other| {
            other.frame == frame
                && is_near_zero(other.declared - worst.measured)
                && worst.measured.abs() > JUMP
        })
    };
    let fix = if is_near_zero(worst.measured + worst.declared) {
        "Pass the reciprocal in Frame::pre_exposure (pre_exposure in sequence.json): it is the factor that the colour was multiplied by."
    } else if is_late(worst.frame + 1) {
        "Pass this frame's factor in Frame::pre_exposure (pre_exposure in sequence.json), not the previous frame's."
    } else if is_near_zero(worst.measured) {
        "Leave Frame::pre_exposure (pre_exposure in sequence.json) at 1, as the colour is not multiplied by it. A factor that is applied after upscaling belongs in Frame::exposure."
    } else {
        "Set Frame::pre_exposure (pre_exposure in sequence.json) on each frame to the factor that its colour was multiplied by, for exposure or a fade."
    };
    let evidence = format!(
        "In frame {} the whole picture's brightness changes by a factor of {measured}, and \
         pre_exposure by {declared}.",
        worst.frame
    );
    report.find(Code::PreExposure, evidence, fix);
}

fn even_change(records: &[Record], frame: usize) -> Option<Change> {
    let (record, samples) = (&records[frame], &records[frame].samples);
    let brightening = |sample: &Sample| f64::from(sample.track.brightening);
    let change = Change {
        frame,
        measured: median(samples.iter().map(brightening))?,
        declared: (f64::from(record.pre_exposure) / f64::from(records[frame - 1].pre_exposure))
            .ln(),
    };
    if change.excess().abs() < DRIFT {
        return None;
    }
    // The left and right of the picture, its top and bottom, and its dark and bright parts.
    let orders: [fn(&Sample) -> f64; 3] = [
        |sample| sample.track.corner[0] as f64,
        |sample| sample.track.corner[1] as f64,
        |sample| sample.track.level.into(),
    ];
    for order in orders {
        for (share, side) in [(0.3, -1.0), (0.7, 1.0)] {
            let border = quantile(samples.iter().map(order), share)?;
            let part = (samples.iter()).filter(|sample| side * (order(sample) - border) >= 0.0);
            let stray = median(part.map(brightening))? - change.measured;
            if stray.abs() > EVENNESS * change.excess().abs() {
                return None;
            }
        }
    }
    Some(change)
}
