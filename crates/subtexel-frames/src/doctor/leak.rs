//! Jitter inside the motion vectors.
//!
//! Real motion changes smoothly from frame to frame, and jitter does not, so the change in the
//! declared motion is fitted to the change in the jitter.

use super::evidence::{Record, Timing};
use super::statistics::{Line, median, rms};

const CELLS_COMPARED: usize = 400;
/// Jitter reaches every vector, so it cannot be the cause when most are zero.
const MIN_MOVING_SHARE: f64 = 0.3;
/// Points needed for a line, beyond the length of their filter.
const SPARE_POINTS: usize = 3;
/// A camera that shakes or bobs at about one of these rates is filtered out.
const SHAKE_RADIANS_PER_FRAME: [f64; 3] = [0.0, 0.8, 1.2];
/// Levels of [`Leak::evidence`].
const SUSPECT: f64 = 16.0;
const CERTAIN: f64 = 400.0;
const RIVAL_ADVANTAGE: f64 = 4.0;

/// How the jitter got in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Both positions were jittered.
    Both(Timing),
    /// Only the current position was.
    Current,
}

impl Form {
    fn term(self, records: &[Record], index: usize) -> Option<[f64; 2]> {
        match self {
            Self::Both(timing) => timing.shift(records, index),
            Self::Current => Some(records[index].sampling.jitter.map(|x| -f64::from(x))),
        }
    }
}

/// The part of the declared motion that follows the jitter.
#[derive(Clone, Copy, Debug)]
pub struct Leak {
    pub form: Form,
    /// For each axis, declared motion against the form's jitter.
    pub lines: [Line; 2],
}

impl Leak {
    /// The form that fits best, if it fits better than chance would have it.
    pub fn suspect(records: &[Record]) -> Option<Self> {
        let changes: Vec<_> = (1..records.len())
            .map(|index| change(&records[index - 1], &records[index]))
            .collect();
        let most_evident = |a: &Self, b: &Self| a.evidence().total_cmp(&b.evidence());
        let fit = |form: Form| {
            let point = |(before, change): (usize, &Option<[f64; 2]>)| {
                let (was, is, change) = (
                    form.term(records, before)?,
                    form.term(records, before + 1)?,
                    (*change)?,
                );
                Some([0, 1].map(|axis| [is[axis] - was[axis], change[axis]]))
            };
            let points: Vec<_> = changes.iter().enumerate().map(point).collect();
            let notches = SHAKE_RADIANS_PER_FRAME.map(|rate| vec![1.0, -2.0 * rate.cos(), 1.0]);
            let filters = [vec![1.0]].into_iter().chain(notches);
            let lines = filters.filter_map(|filter| {
                Some([line(&points, &filter, 0)?, line(&points, &filter, 1)?])
            });
            lines.map(|lines| Self { form, lines }).max_by(most_evident)
        };
        let usual = fit(Form::Both(Timing::OnTime))?;
        let others = [Timing::DeclaredLate, Timing::DrawnLate].map(Form::Both);
        let rival = others
            .into_iter()
            .chain([Form::Current])
            .filter_map(fit)
            .max_by(most_evident);
        // The forms resemble each other, so a rare one has to fit clearly better.
        let best = rival.filter(|rival| rival.evidence() > RIVAL_ADVANTAGE * usual.evidence());
        Some(best.unwrap_or(usual)).filter(|leak| leak.evidence() > SUSPECT)
    }

    pub fn is_certain(&self) -> bool {
        self.evidence() > CERTAIN
    }

    /// The standard deviation of what leaked on one axis, in the declared unit.
    pub fn size(&self, records: &[Record], axis: usize) -> f64 {
        rms((0..records.len()).filter_map(|index| Some(self.amount(records, index)?[axis])))
    }

    /// The product of the axes' significances.
    fn evidence(&self) -> f64 {
        let [x, y] = self.lines.map(|line| line.slope.significance().min(1e6));
        x * y
    }

    /// What leaked into one frame, in the declared unit.
    pub fn amount(&self, records: &[Record], index: usize) -> Option<[f64; 2]> {
        let term = self.form.term(records, index)?;
        Some([0, 1].map(|axis| self.lines[axis].slope.value * term[axis]))
    }
}

/// The line through one axis of a series of points, after a filter over consecutive ones.
fn line(points: &[Option<[[f64; 2]; 2]>], filter: &[f64], axis: usize) -> Option<Line> {
    let filtered = |window: &[Option<[[f64; 2]; 2]>]| {
        window
            .iter()
            .zip(filter)
            .try_fold([0.0; 2], |[x, y], (point, tap)| {
                let point = (*point)?[axis];
                Some([x + tap * point[0], y + tap * point[1]])
            })
    };
    let points: Vec<_> = points.windows(filter.len()).filter_map(filtered).collect();
    (points.len() >= filter.len() + SPARE_POINTS).then(|| Line::through(&points))
}

/// The typical change of the motion at a place in the picture.
fn change(previous: &Record, current: &Record) -> Option<[f64; 2]> {
    if !(previous.continues && current.continues) {
        return None;
    }
    let (before, now) = (&previous.grid, &current.grid);
    let cells = now.some_cells(CELLS_COMPARED);
    let pair = |cell| {
        let position = previous.place_of(now.position(cell), current);
        let pair = (before.motion[before.cell(position, 0)?], now.motion[cell]);
        Some(pair).filter(|&pair| pair != ([0.0; 2], [0.0; 2]))
    };
    let pairs: Vec<_> = cells.clone().filter_map(pair).collect();
    if (pairs.len() as f64) < MIN_MOVING_SHARE * cells.count() as f64 {
        return Some([0.0; 2]);
    }
    let typical = |axis: usize| {
        let growth = current.sampling.size[axis] as f32 / previous.sampling.size[axis] as f32;
        median((pairs.iter()).map(|(before, now)| f64::from(now[axis] - growth * before[axis])))
    };
    Some([typical(0)?, typical(1)?])
}
