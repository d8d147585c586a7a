//! Watches the per-frame values for mistakes that no single frame shows.

use std::{collections::VecDeque, mem::discriminant};

use crate::{Method, Warning, jitter_phase_count};

pub(crate) const REMEMBERED_JITTERS: usize = 64;
/// How long a habit must last to be reported. A few frames of it are usual while loading.
const HABIT_FRAMES: usize = 32;
/// Any even pattern spans more of the pixel than this, on each axis.
const MIN_SPAN_PIXELS: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Checker {
    /// Of the temporal frames, oldest first.
    jitters: VecDeque<[f32; 2]>,
    /// The jitter is judged once for each [`HABIT_FRAMES`], which keeps frames cheap.
    frames_to_judge: usize,
    /// The fewest that any frame needed, in this stretch of frames and in the one before.
    needed_phases: [u32; 2],
    resets_in_a_row: usize,
    jittered_spatial_frames: usize,
    reported: Vec<Warning>,
    pub pending: Vec<Warning>,
}

impl Checker {
    pub fn jitters(&self) -> &VecDeque<[f32; 2]> {
        &self.jitters
    }

    pub fn reported(&self) -> &[Warning] {
        &self.reported
    }

    pub fn report_once(&mut self, warning: Warning) {
        let is_same_kind = |other| discriminant(other) == discriminant(&warning);
        if !self.reported.iter().any(is_same_kind) {
            self.reported.push(warning.clone());
            self.pending.push(warning);
        }
    }

    pub fn watch(&mut self, method: Method, jitter: [f32; 2], reset: bool, sizes: [[u32; 2]; 2]) {
        let lasts = |count: &mut usize, holds: bool| {
            *count = if holds { count.saturating_add(1) } else { 0 };
            *count == HABIT_FRAMES
        };
        let is_temporal = method.is_temporal();
        if lasts(
            &mut self.jittered_spatial_frames,
            !is_temporal && jitter != [0.0; 2],
        ) {
            self.report_once(Warning::JitterWithSpatial);
        }
        if lasts(&mut self.resets_in_a_row, is_temporal && reset) {
            self.report_once(Warning::ResetEveryFrame);
        }
        if is_temporal {
            self.watch_jitter(jitter, jitter_phase_count(sizes[0], sizes[1]));
        }
    }

    fn watch_jitter(&mut self, jitter: [f32; 2], needed_phases: u32) {
        if self.jitters.len() == REMEMBERED_JITTERS {
            self.jitters.pop_front();
        }
        self.jitters.push_back(jitter);
        if self.frames_to_judge == 0 {
            self.frames_to_judge = HABIT_FRAMES;
            self.needed_phases = [needed_phases, self.needed_phases[0]];
        }
        self.needed_phases[0] = self.needed_phases[0].min(needed_phases);
        self.frames_to_judge -= 1;
        if self.frames_to_judge == 0
            && let Some(warning) = self.judge_jitter()
        {
            self.report_once(warning);
        }
    }

    fn judge_jitter(&self) -> Option<Warning> {
        let span = [0, 1].map(|axis| {
            let values = self.jitters.iter().map(|jitter| jitter[axis]);
            values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
        });
        if span == [0.0; 2] {
            return Some(Warning::JitterConstant(self.jitters[0]));
        }
        if span.iter().any(|&span| span < MIN_SPAN_PIXELS) {
            return Some(Warning::JitterTooSmall(span));
        }
        let is_first = |(index, jitter): &(usize, &[f32; 2])| {
            !self.jitters.range(..*index).any(|other| other == *jitter)
        };
        let seen = self.jitters.iter().enumerate().filter(is_first).count() as u32;
        // Until two stretches have passed, the older count is 0 and nothing is said.
        let needed = self.needed_phases[0].min(self.needed_phases[1]);
        // Engines round the count in their own ways, so a little under it is no fault.
        (4 * seen < 3 * needed.min(REMEMBERED_JITTERS as u32))
            .then_some(Warning::TooFewPhases { seen, needed })
    }
}
