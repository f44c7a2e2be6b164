//! The rule that a kernel's code uses only what its descriptor asks the launch to provide.
//!
//! A run is given the missing scratch or arguments all the same, so that the values still show what
//! the code was meant to compute.

use std::ops::Range;

use wavesim_isa::{ArgumentKind, Class, Flags, Format, Instruction, Opcode, Operand, Program, Reg, RegSet};

use super::breach::Breach;
use super::facts::Facts;
use super::finding::Finding;
use super::flow::{Graph, Paths, State};
use crate::exec::{Access, KERNARG_SEGMENT, lanes_of};

/// Finds the conflicts with the descriptor that show in the code alone, without a run.
pub fn examine(program: &Program, graph: &Graph) -> Vec<Finding> {
    let Some(descriptor) = program.descriptor() else { return Vec::new() };
    let scratch =
        graph.statements().filter(|&index| program.code[index].instruction.opcode.format() == Format::Scratch);
    let mut found: Vec<Finding> = scratch.filter_map(|index| scratch_is_off(program, index)).collect();

    let mut in_kernel = vec![false; program.code.len()];
    graph.kernel_statements().for_each(|index| in_kernel[index] = true);
    graph.solve_and_replay(Overwritten::default(), Paths::All, |state, index, is_final| {
        let facts = &Facts::of(program, index);
        let is_initial = |reg: Reg| is_final && in_kernel[index] && !state.0.touches(reg);
        if descriptor.kernarg_register().is_some_and(is_initial) {
            let overrun = fixed_argument_load(facts, descriptor.kernarg_register())
                .and_then(|bytes| Overrun::of(program, index, bytes).filter(|overrun| overrun.is_needed(program)));
            found.extend(overrun.map(|overrun| overrun.finding()));
        }
        if is_initial(Reg::vector(0, 1)) {
            found.extend(disabled_id(facts, descriptor.workitem_id_dims));
        }
        state.0 |= facts.writes;
    });
    found
}

/// The registers that some path has written, and that therefore may not hold their value from the launch.
#[derive(Clone, Default)]
struct Overwritten(RegSet);

impl State for Overwritten {
    fn join(&mut self, other: &Self) -> bool {
        let grows = !(other.0 - self.0).is_empty();
        self.0 |= other.0;
        grows
    }

    fn call_unknown(&mut self) {
        self.0 = RegSet::ALL;
    }
}

/// Reports the scratch access at `at` if the descriptor does not enable scratch. An undefined pointer needs none.
pub fn scratch_is_off(program: &Program, at: usize) -> Option<Finding> {
    program.descriptor().filter(|descriptor| !descriptor.scratch_enabled && !program.idioms.has_undefined_pointer)?;
    Some(Finding::new(at, Breach::ScratchNotEnabled))
}

/// Reports an instruction that extracts the y or z work-item id from v0, if the descriptor does not enable that id.
fn disabled_id(facts: &Facts, dimensions: u8) -> Option<Finding> {
    let [id, Operand::Int(first_bit @ (10 | 20)), ..] = facts.instruction.src else { return None };
    let axis = first_bit as u8 / 10;
    let is_disabled = facts.opcode() == Opcode::v_bfe_u32 && id == Reg::vector(0, 1).into() && axis >= dimensions;
    is_disabled.then(|| facts.finding(Breach::WorkItemIdNotEnabled { axis }))
}

/// The bytes that a scalar load reads at a constant offset from `pointer`.
fn fixed_argument_load(facts: &Facts, pointer: Option<Reg>) -> Option<Range<u64>> {
    let instruction = facts.instruction;
    let is_plain = facts.class == Class::ScalarLoad && !facts.opcode().has(Flags::DESCRIPTOR);
    (is_plain && instruction.src[Instruction::BASE].reg() == pointer && !facts.has_register_offset()).then_some(())?;
    let start = u64::try_from(instruction.imm & !3).ok()?;
    Some(start..start + 4 * u64::from(instruction.dst.reg()?.dwords))
}

/// A load that reaches past the end of the kernel's arguments.
#[derive(Clone, Debug)]
pub struct Overrun {
    pub at: usize,
    /// The bytes that are loaded, as offsets in the kernarg segment.
    bytes: Range<u64>,
    size: u64,
}

impl Overrun {
    fn of(program: &Program, at: usize, bytes: Range<u64>) -> Option<Overrun> {
        // A load is at least a dword wide, so the last argument may be narrower than the load of it.
        let size = u64::from(program.kernarg_bytes()?).next_multiple_of(4);
        (bytes.end > size).then_some(Overrun { at, bytes, size })
    }

    /// The overrun of an executed access to the kernarg segment, if it has one.
    pub fn in_run(program: &Program, at: usize, access: &Access) -> Option<Overrun> {
        let offsets = lanes_of(access.global).map(|lane| access.addresses[lane]);
        let last = offsets.filter(|address| KERNARG_SEGMENT.contains(address)).max()? - KERNARG_SEGMENT.start;
        Overrun::of(program, at, last..last + u64::from(access.bytes))
    }

    /// The bytes past the end.
    pub fn excess(&self) -> Range<u64> {
        self.bytes.start.max(self.size)..self.bytes.end
    }

    /// Whether the kernel clearly needs the excess: the load starts past the end, or the metadata has an argument
    /// there. Otherwise the compiler may only have widened the load to a power of two.
    pub fn is_needed(&self, program: &Program) -> bool {
        let arguments = program.metadata().into_iter().flat_map(|metadata| &metadata.arguments);
        let mut used = arguments.filter(|argument| argument.kind != ArgumentKind::Hidden("none".into()));
        let excess = self.excess();
        self.bytes.start >= self.size
            || used.any(|arg| u64::from(arg.offset) < excess.end && excess.start < u64::from(arg.offset + arg.size))
    }

    pub fn finding(&self) -> Finding {
        Finding::new(self.at, Breach::ArgumentsOverrun { bytes: self.bytes.clone(), declared: self.size })
    }
}
