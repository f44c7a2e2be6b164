//! Queries that several hazards share: which instructions wait for the VALU, and which VGPRs it reads.

use wavesim_isa::{DepCtr, File, Format, Opcode, Part, Reg, Type};

use crate::check::facts::Facts;

/// The dependency counters that an instruction waits on explicitly.
pub fn depctr(facts: &Facts) -> Option<DepCtr> {
    match facts.opcode() {
        Opcode::s_waitcnt_depctr => Some(DepCtr::from_imm(facts.instruction.imm)),
        Opcode::s_wait_idle => Some(DepCtr::from_imm(0)),
        _ => None,
    }
}

/// Whether the instruction stalls until earlier VALU instructions have written their VGPRs.
pub fn drains_valu(facts: &Facts) -> bool {
    use Format::*;
    matches!(facts.opcode().format(), Ds | Flat | Global | Scratch | Mubuf | Mtbuf | Mimg | Exp)
        || depctr(facts).is_some_and(|wait| wait.va_vdst == Some(0))
}

/// The VGPR operands of a VALU instruction, accumulators too, narrowed to the half that is read.
pub fn vgpr_sources(facts: &Facts) -> impl Iterator<Item = Reg> + use<> {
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
