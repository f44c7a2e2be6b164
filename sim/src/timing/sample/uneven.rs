//! A sample of a grid whose workgroups do unequal work.
//!
//! Such a dispatch ends when its last heavy workgroup does, and that depends on where each was placed. So the whole chip
//! is timed on the true start and the true end of the grid, with a few stretches of the middle between them. What is
//! left out adds its instructions, at the rate that the full chip had.

use std::collections::VecDeque;
use std::ops::Range;

use super::survey::Survey;
use crate::timing::cycle::Cycle;

/// The middle is sampled in this many stretches, each of a quarter of a round.
const STRETCHES: u64 = 8;
/// A sample is not worth its error unless it leaves out this share of the workgroups.
const LEAST_LEFT_OUT: f64 = 0.25;

#[derive(Clone)]
pub(super) struct Uneven {
    /// The workgroups that have yet to start.
    stretches: VecDeque<Range<u64>>,
    round: u64,
    survey: Survey,
    started: u64,
    /// The cycle and the instructions so far, each time that a further round of workgroups has started.
    marks: Vec<(Cycle, u64)>,
}

impl Uneven {
    /// Returns `None` if the grid is better timed whole. `round` workgroups fit on the chip at once.
    pub fn new(survey: Survey, groups: u64, round: u64) -> Option<Uneven> {
        // The end must be long enough for the heaviest workgroup to finish, had it started just before.
        let end = survey.start_of_last(survey.heaviest() as f64 * round as f64).min(groups.saturating_sub(round));
        let (middle, length) = (end.checked_sub(round)?, round.div_ceil(4));
        let left_out = middle.checked_sub(STRETCHES * length)?;
        let start = |nth: u64| round + nth * length + (2 * nth + 1) * left_out / (2 * STRETCHES);
        let sampled = (0..STRETCHES).map(|nth| start(nth)..start(nth) + length);
        let stretches = std::iter::once(0..round).chain(sampled).chain(std::iter::once(end..groups)).collect();
        (left_out as f64 >= LEAST_LEFT_OUT * groups as f64).then_some(Uneven {
            stretches,
            round,
            survey,
            started: 0,
            marks: Vec::new(),
        })
    }

    pub fn groups_timed(&self) -> u64 {
        self.started + self.stretches.iter().map(|stretch| stretch.end - stretch.start).sum::<u64>()
    }

    /// The next workgroup, which starts in the cycle `start`, after `instructions` have issued in all.
    pub fn next(&mut self, start: Cycle, instructions: u64) -> Option<u64> {
        let stretch = self.stretches.front_mut()?;
        let group = stretch.next();
        if stretch.is_empty() {
            self.stretches.pop_front();
        }
        // While a round starts, the one before it runs, and the first is not typical of the middle.
        if self.started >= 2 * self.round && (self.started.is_multiple_of(self.round) || self.stretches.is_empty()) {
            self.marks.push((start, instructions));
        }
        self.started += 1;
        group
    }

    /// The cycles for each instruction between two marks.
    fn rate(marks: &[(Cycle, u64)]) -> f64 {
        let (Some(first), Some(last)) = (marks.first(), marks.last()) else { return 0.0 };
        (last.0 - first.0) as f64 / (last.1 - first.1).max(1) as f64
    }

    /// The factor from the `instructions` that were timed to those of the grid.
    pub fn scale(&self, instructions: u64) -> f64 {
        (self.survey.total() / instructions.max(1) as f64).max(1.0)
    }

    /// The cycles that the rest of the grid would have taken, and by how many that may be off.
    pub fn untimed_cycles(&self, instructions: u64) -> (f64, f64) {
        let (left_out, rate) = ((self.scale(instructions) - 1.0) * instructions as f64, Self::rate(&self.marks));
        let middle = self.marks.len() / 2;
        let drift = (Self::rate(&self.marks[..=middle]) - Self::rate(&self.marks[middle..])).abs() / 2.0;
        (left_out * rate, left_out * drift + self.survey.error() * self.survey.total() * rate)
    }
}
