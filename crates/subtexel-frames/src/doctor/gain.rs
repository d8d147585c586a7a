//! The factor that turns declared motion into the movement that was measured.
//!
//! On each axis, `shift = gain * motion + b * jitter shift` is fitted robustly over all frames,
//! with the jitter of the frames before and after as further terms, in case it is mistimed.

use super::evidence::{Record, Sample, Timing};
use super::statistics::{Estimate, LeastSquares, agreement, dot, spread_out};
use super::tracker::LONG_SPAN;

const MAX_EQUATIONS: usize = 4000;
/// With fewer frames, mistimed jitter cannot be told from motion.
const FRAMES_FOR_TIMING: usize = 8;
/// How far from the fit a track may be, in pixels.
const REACH: f64 = 0.2;
/// The same on the way there, from one iteration to the next.
const NARROWING: [f64; 5] = [1.0, 0.7, 0.45, 0.3, REACH];
/// Long shifts distort a patch, so they may miss by this share more.
const REACH_PER_PIXEL: f64 = 0.02;
const TYPICAL_VARIANCE: f64 = 0.03;
const MAX_LOOSENESS: f64 = 1.5;
/// No track is better than this, in squared pixels.
const MIN_VARIANCE: f64 = 0.005;
/// Nor better than this share of its length, which keeps a few fast ones from deciding alone.
pub const MIN_RELATIVE_ERROR: f64 = 0.04;
/// Jitter alone cannot move a patch this many pixels.
pub const MAX_JITTER_PIXELS: f64 = 1.3;
const EXPECTED_WITHIN: f64 = 0.08;
const CANDIDATES: usize = 12;
/// Gains from a third of the first result to three times it are tried too.
const NEARBY_STEPS: i32 = 10;
const NEARBY_RATIO: f64 = 1.12;
/// The picture is cut into this many regions a side, to see whether the result hangs on one.
const REGIONS: usize = 5;
/// Errors common to all tracks, in pixels: aliasing, and reflections that do not move as the
/// surface does.
const SYSTEMATIC_PIXELS: f64 = 0.01;
/// Leaves and railings are tracked mixed with what is behind them, which biases a region by this share.
const MIXING_BIAS: f64 = 0.2;
/// One moiré pattern, which runs against its surface, can give a result on fewer tracks than this.
const MIN_WITNESSES: f64 = 100.0;
/// Tracks that an expected gain alone must explain.
const MIN_DEFENDERS: f64 = 20.0;
/// An expected gain stands if it alone explains this share of what a rival gain alone does. A
/// scrolling screen can fill most of the picture, but a wrong gain leaves nothing right.
const BENEFIT_OF_DOUBT: f64 = 0.2;

type Terms = [f64; 4];

struct Equation {
    /// Motion, then the jitter's shift under each timing.
    terms: Terms,
    shift: f64,
    variance: f64,
    /// Multiplies the reach: a precise track is held to its word.
    looseness: f64,
    motion_doubt: f64,
    is_whole: bool,
    /// The frame, and the region of the picture.
    groups: [usize; 2],
}

impl Equation {
    #[inline]
    fn agreement(&self, solution: &Terms, reach: f64) -> f64 {
        let residual = self.shift - dot(&self.terms, solution);
        agreement(
            residual,
            reach * self.looseness + REACH_PER_PIXEL * self.shift.abs(),
        )
    }

    #[inline]
    fn weight(&self, solution: &Terms, reach: f64) -> f64 {
        let variance = self.variance + (solution[0] * self.motion_doubt).powi(2);
        self.agreement(solution, reach).powi(2) / variance
    }
}

/// The variance of a track's shift on one axis.
pub fn variance(sample: &Sample, axis: usize) -> f64 {
    f64::from(sample.track.variance[axis]) + MIN_VARIANCE
}

/// Fits the gains. `leaks` holds, for each frame that is to be used, the jitter to take out of its
/// motion.
pub fn fit(records: &[Record], leaks: &[Option<[f64; 2]>]) -> [Estimate; 2] {
    let fit_axis = |axis, expected: &[f64]| fit_axis(records, leaks, axis, expected);
    let gains: [Estimate; 2] = rayon::join(|| fit_axis(0, &[1.0]), || fit_axis(1, &[1.0])).into();
    // A wrong unit affects both axes: alike, or in proportion to the picture's sides.
    let size = records[0].sampling.size.map(f64::from);
    [0, 1].map(|axis| {
        let (own, other, aspect) = (gains[axis], gains[1 - axis], size[axis] / size[1 - axis]);
        let expected = [1.0, aspect].map(|ratio| ratio * other.value.abs());
        let is_expected = |gain: &Estimate| {
            (expected.iter())
                .any(|expected| (gain.value.abs() / expected - 1.0).abs() < EXPECTED_WITHIN)
        };
        let is_wrong_unit =
            other.is_off_by(1.0 + EXPECTED_WITHIN, 3.0) && other.significance() > 10.0;
        let second_try = (is_wrong_unit && !is_expected(&own)).then(|| fit_axis(axis, &expected));
        second_try.filter(is_expected).unwrap_or(own)
    })
}

/// The `expected` gains and their negatives get the benefit of the doubt.
fn fit_axis(
    records: &[Record],
    leaks: &[Option<[f64; 2]>],
    axis: usize,
    expected: &[f64],
) -> Estimate {
    let equations = equations(records, leaks, axis);
    // Starting from no gain finds slow motion in any unit, and a fast track's own ratio the rest.
    let fast: Vec<_> = (equations.iter())
        .filter(|equation| equation.shift.abs() > MAX_JITTER_PIXELS && equation.terms[0] != 0.0)
        .map(|equation| [equation.shift / equation.terms[0], 0.0, 0.0, 0.0])
        .collect();
    let ratio = best(
        &equations,
        spread_out(&fast, CANDIDATES).copied(),
        NARROWING[1],
    );
    let starts = [[1.0, 0.0, 0.0, 0.0], [0.0; 4]].into_iter().chain(ratio);
    let fits = starts.map(|start| refine(&equations, start, &NARROWING));
    let Some(rough) = best(&equations, fits, REACH) else {
        return Estimate::UNKNOWN;
    };

    // That settles the jitter, but may have followed one scrolling surface to a gain of its own.
    let with_gain = |gain| [gain, rough[1], rough[2], rough[3]];
    let nearby =
        (-NEARBY_STEPS..=NEARBY_STEPS).map(|step| with_gain(rough[0] * NEARBY_RATIO.powi(step)));
    let rival = best(&equations, nearby, REACH).unwrap_or(rough);
    let mut favoured = (expected.iter()).flat_map(|&gain| [gain, -gain].map(with_gain));
    let is_rival = |expected: &Terms| (rival[0] / expected[0] - 1.0).abs() < NEARBY_RATIO - 1.0;
    let start =
        favoured.find(|expected| is_rival(expected) || stands(&equations, expected, &rival));
    let start = start.unwrap_or(rival);
    judge(
        &equations,
        &refine(&equations, start, &[REACH; 3]),
        records.len(),
    )
}

/// The solution that explains the most of the picture. Each further track of a region counts less.
fn best(
    equations: &[Equation],
    solutions: impl Iterator<Item = Terms>,
    reach: f64,
) -> Option<Terms> {
    let support = |solution: &Terms| -> f64 {
        let mut regions = [0.0; REGIONS * REGIONS];
        for equation in equations {
            regions[equation.groups[1]] +=
                equation.agreement(solution, reach).powi(2) / equation.looseness;
        }
        regions.into_iter().map(f64::sqrt).sum()
    };
    let scored = solutions.map(|solution| (support(&solution), solution));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, solution)| solution)
}

/// Whether enough of the tracks that tell two solutions apart side with the expected one.
fn stands(equations: &[Equation], expected: &Terms, rival: &Terms) -> bool {
    let (mut for_expected, mut for_rival) = (0.0, 0.0);
    for equation in equations {
        let [own, other] = [expected, rival].map(|solution| equation.agreement(solution, REACH));
        for_expected += f64::from(own > 0.8 && other < 0.15);
        for_rival += f64::from(other > 0.8 && own < 0.15);
    }
    for_expected >= MIN_DEFENDERS.max(BENEFIT_OF_DOUBT * for_rival)
}

fn equations(records: &[Record], leaks: &[Option<[f64; 2]>], axis: usize) -> Vec<Equation> {
    let frames = leaks.iter().flatten().count();
    let mut equations = Vec::new();
    for (index, span) in (0..records.len()).flat_map(|index| [(index, 1), (index, LONG_SPAN)]) {
        let summed = |of_frame: &dyn Fn(usize) -> Option<[f64; 2]>| {
            (0..span).try_fold([0.0; 2], |[x, y], back| {
                of_frame(index.checked_sub(back)?).map(|part| [x + part[0], y + part[1]])
            })
        };
        let shifts = Timing::ALL.map(|timing| {
            match timing == Timing::OnTime || frames >= FRAMES_FOR_TIMING {
                true => summed(&|frame| timing.shift(records, frame)).map(|shift| shift[axis]),
                false => Some(0.0),
            }
        });
        let (Some(leak), [Some(on_time), Some(late), Some(early)]) =
            (summed(&|frame| leaks[frame]), shifts)
        else {
            continue;
        };
        let record = &records[index];
        let samples: Vec<_> = match span {
            1 => record.samples_with_motion().collect(),
            _ => record.long_samples.iter().collect(),
        };
        for sample in spread_out(&samples, MAX_EQUATIONS.div_ceil(frames)) {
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
                looseness: (variance(sample, axis) / TYPICAL_VARIANCE)
                    .sqrt()
                    .min(MAX_LOOSENESS),
                motion_doubt: sample.motion_spread[axis].hypot(MIN_RELATIVE_ERROR * motion[axis]),
                is_whole: sample.is_whole,
                groups: [index, region(1) * REGIONS + region(0)],
            });
        }
    }
    equations
}

fn refine(equations: &[Equation], start: Terms, reaches: &[f64]) -> Terms {
    reaches.iter().fold(start, |solution, &reach| {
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
fn judge(equations: &[Equation], solution: &Terms, frames: usize) -> Estimate {
    let mut all = LeastSquares::EMPTY;
    let (mut total, mut squares, mut fourths) = (0.0, 0.0, 0.0);
    let (mut regions, mut whole) = ([0.0; REGIONS * REGIONS], 0.0);
    let weights: Vec<f64> = (equations.iter())
        .map(|equation| equation.weight(solution, REACH))
        .collect();
    for (equation, &weight) in equations.iter().zip(&weights) {
        all.add(&equation.terms, equation.shift, weight);
        let say = weight * equation.terms[0].powi(2);
        total += weight * equation.terms[0].abs();
        squares += say;
        regions[equation.groups[1]] += say;
        whole += f64::from(equation.is_whole) * say;
        fourths += say * say;
    }
    // How many tracks of equal say the result rests on.
    let witnesses = squares * squares / fourths;
    if witnesses.is_nan() || witnesses < MIN_WITNESSES {
        return Estimate::UNKNOWN;
    }
    let value = all.solve()[0];
    // And how many regions.
    let breadth = squares * squares / dot(&regions, &regions);
    let jackknife = |kind: usize, count: usize| {
        let mut without = vec![all; count];
        for (equation, weight) in equations.iter().zip(&weights) {
            without[equation.groups[kind]].add(&equation.terms, equation.shift, -weight);
        }
        let changes = without.into_iter().map(|fit| fit.solve()[0] - value);
        changes.map(|change| change * change).sum::<f64>().sqrt()
    };
    let random = jackknife(0, frames).max(jackknife(1, REGIONS * REGIONS));
    let systematic = SYSTEMATIC_PIXELS * total / squares * all.entanglement(0);
    let mixing = MIXING_BIAS * value * (1.0 - whole / squares) / breadth.sqrt();
    let error = random.hypot(systematic).hypot(mixing);
    match (value + error).is_finite() {
        true => Estimate { value, error },
        false => Estimate::UNKNOWN,
    }
}
