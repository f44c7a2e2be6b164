//! A definite-assignment analysis that proves, for most simple kernels, that a run read nothing unset. The more
//! costly twin runs are then skipped.

use wavesim_isa::{Class, Family, Flags, Format, Opcode, Part, Program, RegSet};

use crate::check::facts::Facts;
use crate::check::flow::{Graph, Paths, State};
use crate::exec::{self, Execution};
use crate::launch::Launch;

/// The registers that every path has set.
#[derive(Clone, Default)]
struct Defined {
    in_all_lanes: RegSet,
    in_active_lanes: RegSet,
    exec_has_changed: bool,
}

impl Defined {
    fn step(&mut self, facts: &Facts) {
        let mut whole = facts.writes;
        if facts.instruction.dst.reg().is_some_and(|reg| reg.part != Part::Whole) {
            whole.vector = [0; 4];
        }
        self.in_active_lanes |= whole;
        self.in_all_lanes |= if self.exec_has_changed { RegSet { vector: [0; 4], ..whole } } else { whole };
        if facts.writes_exec() {
            (self.in_active_lanes, self.exec_has_changed) = (self.in_all_lanes, true);
        }
    }
}

impl State for Defined {
    fn join(&mut self, other: &Self) -> bool {
        let before = (self.in_all_lanes, self.in_active_lanes, self.exec_has_changed);
        self.in_all_lanes = self.in_all_lanes & other.in_all_lanes;
        self.in_active_lanes = self.in_active_lanes & other.in_active_lanes;
        self.exec_has_changed |= other.exec_has_changed;
        before != (self.in_all_lanes, self.in_active_lanes, self.exec_has_changed)
    }

    fn call_unknown(&mut self) {
        *self = Defined { exec_has_changed: true, ..Defined::default() };
    }
}

/// Whether an instruction can read data that `Defined` does not track, such as other lanes, LDS or scratch.
fn reads_elsewhere(facts: &Facts) -> bool {
    use Opcode::{v_readfirstlane_b32, v_readlane_b32};
    let private_memory = matches!(facts.opcode().format(), Format::Ds | Format::Flat | Format::Scratch);
    (private_memory && facts.instruction.dst.reg().is_some())
        || facts.instruction.dpp.is_some()
        || facts.class == Class::Wmma
        || facts.calls()
        || facts.opcode().has(Flags::RELATIVE)
        || matches!(facts.opcode(), v_readfirstlane_b32 | v_readlane_b32)
        || facts.opcode().family() == Family::PermuteLanes
}

pub fn may_read_unset(
    program: &Program,
    facts: &[Facts],
    graph: &Graph,
    launch: &Launch,
    execution: &Execution,
) -> bool {
    let at_start = exec::defined_at_start(program, launch);
    // Nothing is set in the lanes that a wave starts without.
    let has_idle_lanes =
        !launch.group_size().is_multiple_of(program.wave_size.lanes() as u32) || !launch.presets.is_empty();
    let mut may = false;
    let start = Defined { in_all_lanes: at_start, in_active_lanes: at_start, exec_has_changed: false };
    let faulted_at = execution.fault.as_ref().map(|fault| fault.at);
    graph.solve(start, Paths::All, |state, index| {
        let facts = &facts[index];
        if execution.counts[index] > 0 || faulted_at == Some(index) {
            let adds_lanes = has_idle_lanes && facts.writes_exec();
            may |= adds_lanes || reads_elsewhere(facts) || !(facts.reads - state.in_active_lanes).is_empty();
        }
        state.step(facts);
    });
    may
}
