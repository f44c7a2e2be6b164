//! A taint analysis that finds which statements depend on a kernel's inputs.
//!
//! Inputs that wavesim chose can break what a kernel rightly assumes, such as that an index is small. A finding
//! that depends on them says little about the kernel, so it is reported as a warning.

use wavesim_isa::{Class, Instruction, Reg, RegSet};

use super::facts::Facts;
use super::flow::{Graph, Paths, State};

/// The registers that may hold a value computed from memory. A branch on such a value taints EXEC, which thus
/// stands for control dependence too.
#[derive(Clone, Default)]
struct Derived(RegSet);

impl Derived {
    fn step(&mut self, facts: &Facts) {
        let exec = RegSet::from_iter([Reg::exec(facts.wave_size)]);
        if !facts.class.is_memory() && !self.0.intersects(&facts.reads) {
            self.0 = self.0 - (facts.writes - exec);
        } else if facts.class == Class::Branch {
            self.0 |= exec;
        } else {
            self.0 |= facts.writes;
        }
    }
}

impl State for Derived {
    fn join(&mut self, other: &Self) -> bool {
        let grows = !(other.0 - self.0).is_empty();
        self.0 |= other.0;
        grows
    }

    fn call_unknown(&mut self) {
        self.0 = RegSet::ALL;
    }
}

/// For each statement, whether its address, its lanes or its being reached may depend on an input.
pub fn steered_by_inputs(facts: &[Facts], graph: &Graph) -> Vec<bool> {
    let mut steered = vec![false; facts.len()];
    graph.solve(Derived::default(), Paths::All, |state, index| {
        let facts = &facts[index];
        let address = [Instruction::ADDRESS, Instruction::BASE, Instruction::SOFFSET];
        let address = &address[..if facts.class == Class::ScalarLoad { 3 } else { 2 }];
        let mut steering = address.iter().filter_map(|&slot| facts.instruction.src[slot].reg());
        steered[index] |= steering.any(|reg| state.0.touches(reg)) || state.0.touches(Reg::exec(facts.wave_size));
        state.step(facts);
    });
    steered
}
