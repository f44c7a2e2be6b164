//! A taint analysis that finds which statements depend on a kernel's inputs.
//!
//! Inputs that wavesim chose can break what a kernel rightly assumes, such as that an index is small. A finding
//! that depends on them says little about the kernel, so it is reported as a warning.

use wavesim_isa::{ArgumentKind, Class, Instruction, Program, Reg, RegSet};

use super::facts::{Facts, singles};
use super::flow::{Graph, Paths, State};

/// What may decide a statement's address, its lanes or its being reached.
#[derive(Clone, Copy, Default)]
pub struct Steering {
    /// Anything that was loaded.
    pub by_memory: bool,
    /// Anything that was loaded, other than the pointers and the sizes of the launch among the arguments. A made-up
    /// pointer is as good as a real one.
    pub by_values: bool,
}

/// The registers that may hold a value computed from each of the two. A branch on such a value taints EXEC, which
/// thus stands for control dependence too.
#[derive(Clone, Default)]
struct Derived {
    from_memory: RegSet,
    from_values: RegSet,
}

impl Derived {
    fn step(&mut self, program: &Program, facts: &Facts) {
        let loaded = if facts.class.is_memory() { facts.writes } else { RegSet::default() };
        let is_argument_load = facts.class == Class::ScalarLoad && !self.from_memory.intersects(&facts.reads);
        let values = if is_argument_load { values_among_arguments(program, facts) } else { loaded };
        let exec = RegSet::from_iter([Reg::exec(facts.wave_size)]);
        for (derived, sources) in [(&mut self.from_memory, loaded), (&mut self.from_values, values)] {
            *derived = match derived.intersects(&facts.reads) {
                false => (*derived - (facts.writes - exec)) | sources,
                true if facts.class == Class::Branch => *derived | exec,
                true => *derived | facts.writes,
            };
        }
    }
}

/// The registers that a load of arguments fills with those passed by value. Without metadata, any may be.
fn values_among_arguments(program: &Program, load: &Facts) -> RegSet {
    let (Some(metadata), Some(result)) = (program.metadata(), load.instruction.dst.reg()) else { return load.writes };
    let is_value = |offset: i64| {
        let mut values = metadata.arguments.iter().filter(|argument| argument.kind == ArgumentKind::Value);
        values.any(|value| i64::from(value.offset) < offset + 4 && offset < i64::from(value.offset + value.size))
    };
    let dwords = singles(result).zip((i64::from(load.instruction.imm)..).step_by(4));
    dwords.filter(|&(_, offset)| is_value(offset)).map(|(reg, _)| reg).collect()
}

impl State for Derived {
    fn join(&mut self, other: &Self) -> bool {
        let grows = !((other.from_memory - self.from_memory) | (other.from_values - self.from_values)).is_empty();
        self.from_memory |= other.from_memory;
        self.from_values |= other.from_values;
        grows
    }

    fn call_unknown(&mut self) {
        *self = Derived { from_memory: RegSet::ALL, from_values: RegSet::ALL };
    }
}

pub fn steered_by_inputs(program: &Program, facts: &[Facts], graph: &Graph) -> Vec<Steering> {
    let mut steered = vec![Steering::default(); facts.len()];
    graph.solve(Derived::default(), Paths::All, |state, index| {
        let facts = &facts[index];
        let address = [Instruction::ADDRESS, Instruction::BASE, Instruction::SOFFSET];
        let address = &address[..if facts.class == Class::ScalarLoad { 3 } else { 2 }];
        let registers = address.iter().filter_map(|&slot| facts.instruction.src[slot].reg());
        let steering: RegSet = registers.chain([Reg::exec(facts.wave_size)]).collect();
        steered[index].by_memory |= state.from_memory.intersects(&steering);
        steered[index].by_values |= state.from_values.intersects(&steering);
        state.step(program, facts);
    });
    steered
}
