//! All that the wait and hazard rules remember about a wave.
//!
//! [`WaveState::step`] is the one statement of those rules. A run follows one path with it, and the
//! static check joins the states of all paths.

use super::Finding;
use super::facts::Facts;
use super::flow::State;
use super::hazards::Hazards;
use super::waits::Pending;

/// What is known about the lanes of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    Unknown,
    /// Whether any is active and, for a flat access, whether any went to each space.
    Known {
        active: bool,
        global: bool,
        lds: bool,
        scratch: bool,
    },
}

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
