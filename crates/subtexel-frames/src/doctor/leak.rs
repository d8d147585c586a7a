//! Jitter inside the motion vectors.
//!
//! Real motion changes smoothly from frame to frame, and jitter does not, so the change in the
//! declared motion is fitted to the change in the jitter.

use super::evidence::{Record, Timing};
use super::statistics::{Line, median};

const CELLS_COMPARED: usize = 400;
/// Jitter reaches every vector, so it cannot be the cause when most are zero.
const MIN_MOVING_SHARE: f64 = 0.3;
const MIN_FRAMES: usize = 4;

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
            .filter_map(|index| Some((index, change(&records[index - 1], &records[index])?)))
            .collect();
        let fit = |form: Form| {
            let terms = |index| form.term(records, index).zip(form.term(records, index - 1));
            let known: Vec<_> = (changes.iter())
                .filter_map(|&(index, change)| Some((terms(index)?, change)))
                .collect();
            let lines = [0, 1].map(|axis| {
                let point = |&((now, before), change): &(([f64; 2], [f64; 2]), [f64; 2])| {
                    [now[axis] - before[axis], change[axis]]
                };
                Line::through(&known.iter().map(point).collect::<Vec<_>>())
            });
            (known.len() >= MIN_FRAMES).then_some(Self { form, lines })
        };
        let usual = fit(Form::Both(Timing::OnTime))?;
        let others = [Timing::DeclaredLate, Timing::DrawnLate].map(Form::Both);
        let others = others.into_iter().chain([Form::Current]).filter_map(fit);
        // The forms resemble each other, so a rare one has to fit clearly better.
        let rival = others.max_by(|a, b| a.evidence().total_cmp(&b.evidence()));
        let best = rival.filter(|rival| rival.evidence() > 2.0 * usual.evidence());
        Some(best.unwrap_or(usual)).filter(|leak| leak.evidence() > 12.0)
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
