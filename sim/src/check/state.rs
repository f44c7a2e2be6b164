//! The state that the wait and hazard rules keep for a wave.
//!
//! [`WaveState::step`] is the only implementation of those rules. A run follows one path with it, and the static
//! check joins the states of all paths.

use super::facts::{Facts, Lanes};
use super::finding::Finding;
use super::flow::State;
use super::hazards::Hazards;
use super::waits::Pending;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WaveState {
    pub pending: Pending,
    hazards: Hazards,
}

impl WaveState {
    /// Moves past one statement, and adds the rules that it breaks to `found`.
    pub fn step(&mut self, facts: &Facts, lanes: Lanes, found: &mut Vec<Finding>) {
        self.pending.step(facts, lanes, found);
        self.hazards.step(facts, found);
    }
}

impl State for WaveState {
    fn join(&mut self, other: &Self) -> bool {
        self.pending.join(&other.pending) | self.hazards.join(&other.hazards)
    }

    fn call_unknown(&mut self) {
        self.pending.call_unknown();
        self.hazards = Hazards::default();
    }
}
