//! The memory that tests use without being passed it, and kernels that have no results in memory at all.

use std::ops::Range;

use wavesim_isa::{Class, Format, Idioms, Opcode, Program, Statement, message};

use super::call::signature_of;
use super::plan::Plan;
use super::usage::{UsageAnalysis, Uses};
use crate::spec::LaunchSpec;

/// In global memory, null is an address like any other, and tests use it as one.
const NEAR_NULL: Range<u64> = 0..1 << 16;

impl UsageAnalysis {
    /// An undefined pointer is whatever a register holds, so it makes any input look like a pointer. In such code only
    /// the pointers that are declared get a buffer.
    pub(super) fn distrusting_undefined_pointers(mut self, programs: &[&Program]) -> Self {
        if programs.iter().any(|program| program.idioms.has_undefined_pointer) {
            self.inputs.values_mut().for_each(|usage| usage.uses -= Uses::POINTER);
        }
        self
    }
}

impl Plan {
    pub(super) fn add_idioms(&mut self, programs: &[&Program], spec: &LaunchSpec) {
        let any = |test: fn(&Idioms) -> bool| programs.iter().any(|program| test(&program.idioms));
        let has_undefined_pointer = any(|idioms| idioms.has_undefined_pointer);
        if has_undefined_pointer {
            self.add_fixed_buffer("the memory behind an undefined pointer", Idioms::STAND_IN);
            self.varies = true;
        }
        // An undefined pointer is often a small number, and would then stray in one build and not in another.
        let is_called = self.call.is_some() && signature_of(programs).is_some() && !has_undefined_pointer;
        if spec.mem.is_empty() && (is_called || any(|idioms| idioms.accesses_null)) {
            self.add_fixed_buffer("the memory at null", NEAR_NULL);
            self.varies = true;
        }
        let stores_to_lds =
            |statement: &Statement| matches!(statement.instruction.opcode.class(), Class::LdsStore | Class::LdsAtomic);
        self.writes_only_own_lds = self.is_kernel
            && self.passed_lds.is_none()
            && !programs.iter().any(|program| reaches_out(program))
            && programs.iter().flat_map(|program| &program.code).any(stores_to_lds);
    }
}

/// Whether a program has an instruction that may change global memory, or show something to code that is not there.
pub(crate) fn reaches_out(program: &Program) -> bool {
    let is_outward = |statement: &Statement| {
        let opcode = statement.instruction.opcode;
        match opcode.class() {
            Class::VmemStore | Class::VmemAtomic => opcode.format() != Format::Scratch,
            Class::Message => statement.instruction.imm != message::DEALLOC_VGPRS,
            Class::Graphics => true,
            _ => (opcode.is_call() || opcode == Opcode::s_trap) && statement.target.is_none(),
        }
    };
    program.code.iter().any(is_outward) || !program.opaque.callees.is_empty()
}
