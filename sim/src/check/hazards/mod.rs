//! The hazards that gfx1100 leaves to software.
//!
//! Each is a pattern of instructions in one wave, and its state is the set of patterns begun and not
//! yet expired. Windows count VALU instructions, never cycles; a dual-issue pair is one.

mod adjacent;
mod forwarding;
mod mask_write;
mod trans_use;

use wavesim_isa::{DepCtr, File, Format, Opcode, Part, Reg, Type, WaveSize};

use super::Finding;
use super::facts::Facts;

const DRAIN: &str = "put `s_waitcnt_depctr depctr_va_vdst(0)` before this instruction";

/// Compilers look for hazards within one function only, and their code is in wide use.
const ACROSS_CALL: &str = "a call or return lies between, which may take long enough";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hazards {
    trans_use: trans_use::TransUse,
    adjacent: adjacent::Adjacent,
    forwarding: forwarding::Forwarding,
    mask_write: mask_write::MaskWrite,
}

impl Hazards {
    pub fn step(&mut self, facts: &Facts, found: &mut Vec<Finding>) {
        self.trans_use.step(facts, found);
        self.adjacent.step(facts, found);
        if facts.wave_size == WaveSize::Wave64 {
            self.forwarding.step(facts, found);
            self.mask_write.step(facts, found);
        }
    }

    pub fn join(&mut self, other: &Hazards) -> bool {
        self.trans_use.join(&other.trans_use)
            | self.adjacent.join(&other.adjacent)
            | self.forwarding.join(&other.forwarding)
            | self.mask_write.join(&other.mask_write)
    }
}

/// The dependency counters that an instruction waits on by name.
fn depctr(facts: &Facts) -> Option<DepCtr> {
    match facts.opcode() {
        Opcode::s_waitcnt_depctr => Some(DepCtr::from_imm(facts.instruction.imm)),
        Opcode::s_wait_idle => Some(DepCtr::from_imm(0)),
        _ => None,
    }
}

/// Whether the hardware holds it back until earlier VALU instructions have written their VGPRs.
fn drains_valu(facts: &Facts) -> bool {
    use Format::*;
    matches!(facts.opcode().format(), Ds | Flat | Global | Scratch | Mubuf | Mtbuf | Mimg | Exp)
        || depctr(facts).is_some_and(|wait| wait.va_vdst == Some(0))
}

/// The VGPR operands of a VALU instruction, accumulators too, narrowed to the half that is read.
fn vgpr_sources(facts: &Facts) -> impl Iterator<Item = Reg> + use<> {
    let mut instruction = *facts.instruction;
    if instruction.opcode.info().src.first() == Some(&Type::Mixed) {
        let mods = instruction.mods;
        for (slot, source) in instruction.src.iter_mut().enumerate() {
            if let Some(reg) = source.vgpr().filter(|_| mods.op_sel_hi >> slot & 1 != 0) {
                *source = Reg { part: if mods.op_sel >> slot & 1 != 0 { Part::Hi } else { Part::Lo }, ..reg }.into();
            }
        }
    }
    instruction.read_regs(facts.wave_size).filter(|reg| reg.file == File::Vector)
}
