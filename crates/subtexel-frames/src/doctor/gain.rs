//! The factor that turns declared motion into the movement that was measured.
//!
//! On each axis, `shift = gain * motion + b * jitter shift` is fitted robustly over all frames,
//! with the jitter of the frames before and after as further terms, in case it is mistimed.

use super::evidence::{Record, Sample, Timing};
use super::statistics::{Estimate, LeastSquares, agreement, dot, spread_out};

const MAX_EQUATIONS: usize = 6000;
/// With fewer frames, mistimed jitter cannot be told from motion.
const FRAMES_FOR_TIMING: usize = 6;
/// How far from the fit a track may be, in pixels, narrowing from one iteration to the next.
const REACHES: [f64; 6] = [1.0, 0.7, 0.45, 0.3, 0.2, 0.2];
/// Long shifts distort a patch, so they may miss by this share more.
const REACH_PER_PIXEL: f64 = 0.04;
/// No track is better than this, in squared pixels.
const MIN_VARIANCE: f64 = 0.003;
/// Jitter alone cannot move a patch this many pixels.
const PAST_JITTER_PIXELS: f64 = 1.3;
const CANDIDATES: usize = 12;
/// The picture is cut into this many regions a side, to see whether the result hangs on one.
const REGIONS: usize = 4;
/// Errors common to all tracks, in pixels: aliasing, and reflections that do not move as the
/// surface does.
const SYSTEMATIC_PIXELS: f64 = 0.01;
const MIN_WITNESSES: f64 = 20.0;

type Terms = [f64; 4];

struct Equation {
    /// Motion, then the jitter's shift under each timing.
    terms: Terms,
    shift: f64,
    variance: f64,
    motion_spread: f64,
    /// The frame, and the region of the picture.
    groups: [usize; 2],
}

impl Equation {
    #[inline]
    fn agreement(&self, solution: &Terms, reach: f64) -> f64 {
        let residual = self.shift - dot(&self.terms, solution);
        agreement(residual, reach + REACH_PER_PIXEL * self.shift.abs())
    }

    #[inline]
    fn weight(&self, solution: &Terms, reach: f64) -> f64 {
        let variance = self.variance + (solution[0] * self.motion_spread).powi(2);
        self.agreement(solution, reach).powi(2) / variance
    }
}

/// The variance of a track's shift on one axis.
pub fn variance(sample: &Sample, axis: usize) -> f64 {
    f64::from(sample.track.variance[axis]) + MIN_VARIANCE
}

/// Fits the gain on one axis. `leaks` holds, for each frame that is to be used, the jitter to take
/// out of its motion.
pub fn fit(records: &[Record], leaks: &[Option<[f64; 2]>], axis: usize) -> Estimate {
    let equations = equations(records, leaks, axis);
    let support = |solution: &Terms, reach| -> f64 {
        let agreements = (equations.iter()).map(|equation| equation.agreement(solution, reach));
        agreements.sum()
    };
    let best = |solutions: &mut dyn Iterator<Item = Terms>, reach| {
        let scored = solutions.map(|solution| (support(&solution, reach), solution));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, solution)| solution)
    };
    // Starting from no gain finds slow motion in any unit, and a fast track's own ratio the rest.
    let fast: Vec<_> = (equations.iter())
        .filter(|equation| equation.shift.abs() > PAST_JITTER_PIXELS && equation.terms[0] != 0.0)
        .map(|equation| [equation.shift / equation.terms[0], 0.0, 0.0, 0.0])
        .collect();
    let ratio = best(&mut spread_out(&fast, CANDIDATES).copied(), REACHES[1]);
    let starts = [[1.0, 0.0, 0.0, 0.0], [0.0; 4]].into_iter().chain(ratio);
    let reach = REACHES[REACHES.len() - 1];
    let solution = best(&mut starts.map(|start| refine(&equations, start)), reach);
    solution.map_or(Estimate::UNKNOWN, |solution| {
        judge(&equations, &solution, reach, records.len())
    })
}

fn equations(records: &[Record], leaks: &[Option<[f64; 2]>], axis: usize) -> Vec<Equation> {
    let used = || (leaks.iter().enumerate()).filter_map(|(index, leak)| Some((index, (*leak)?)));
    let frames = used().count();
    let mut equations = Vec::new();
    for (index, leak) in used() {
        let record = &records[index];
        let [on_time, late, early] = Timing::ALL.map(|timing| {
            let is_fitted = timing == Timing::OnTime || frames >= FRAMES_FOR_TIMING;
            let shift = timing.shift(records, index).filter(|_| is_fitted);
            shift.map_or(0.0, |shift| shift[axis])
        });
        for sample in spread_out(&record.samples, MAX_EQUATIONS.div_ceil(frames)) {
            let motion = [0, 1].map(|axis| sample.motion[axis] - leak[axis]);
            let [spread_x, spread_y] = sample.motion_spread;
            // A patch that holds two movements follows whichever has more contrast.
            if spread_x.hypot(spread_y) > 0.3 * motion[0].hypot(motion[1]) {
                continue;
            }
            let region = |axis: usize| {
                sample.track.corner[axis] * REGIONS / record.sampling.size[axis] as usize
            };
            equations.push(Equation {
                terms: [motion[axis], on_time, late, early],
                shift: f64::from(sample.track.shift[axis]),
                variance: variance(sample, axis),
                motion_spread: sample.motion_spread[axis],
                groups: [index, region(1) * REGIONS + region(0)],
            });
        }
    }
    equations
}

fn refine(equations: &[Equation], start: Terms) -> Terms {
    REACHES.into_iter().fold(start, |solution, reach| {
        let mut fit = LeastSquares::EMPTY;
        for equation in equations {
            fit.add(
                &equation.terms,
                equation.shift,
                equation.weight(&solution, reach),
            );
        }
        fit.solve()
    })
}

/// Adds the error, by a jackknife: tracks of one frame, or of one object, err together.
fn judge(equations: &[Equation], solution: &Terms, reach: f64, frames: usize) -> Estimate {
    let mut all = LeastSquares::EMPTY;
    let (mut total, mut squares, mut fourths) = (0.0, 0.0, 0.0);
    let weights: Vec<f64> = (equations.iter())
        .map(|equation| equation.weight(solution, reach))
        .collect();
    for (equation, &weight) in equations.iter().zip(&weights) {
        all.add(&equation.terms, equation.shift, weight);
        let say = weight * equation.terms[0].powi(2);
        total += weight * equation.terms[0].abs();
        squares += say;
        fourths += say * say;
    }
    // How many tracks of equal say the result rests on.
    let witnesses = squares * squares / fourths;
    if witnesses.is_nan() || witnesses < MIN_WITNESSES {
        return Estimate::UNKNOWN;
    }
    let value = all.solve()[0];
    let jackknife = |kind: usize, count: usize| {
        let mut without = vec![all; count];
        for (equation, weight) in equations.iter().zip(&weights) {
            without[equation.groups[kind]].add(&equation.terms, equation.shift, -weight);
        }
        let changes = without.into_iter().map(|fit| fit.solve()[0] - value);
        changes.map(|change| change * change).sum::<f64>().sqrt()
    };
    let random = jackknife(0, frames).max(jackknife(1, REGIONS * REGIONS));
    let error = random.hypot(SYSTEMATIC_PIXELS * total / squares);
    match (value + error).is_finite() {
        true => Estimate { value, error },
        false => Estimate::UNKNOWN,
    }
}
