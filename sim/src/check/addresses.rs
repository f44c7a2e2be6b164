//! The rules about the addresses of one access.

use wavesim_isa::{Class, Format, Instruction, Program};

use super::facts::Facts;
use super::races::Event;
use super::{Finding, Rule};
use crate::Launch;
use crate::exec::lanes_of;

/// An access outside LDS or scratch, which the hardware lets pass.
pub fn out_of_range(program: &Program, launch: &Launch, Event { facts, access, .. }: Event) -> Option<Finding> {
    let lane = lanes_of(access.out_of_range).next()?;
    let first = access.addresses[lane];
    let address = first.max(first.wrapping_add_signed(access.second.unwrap_or(0)));
    let (space, size, option) = match access.lds >> lane & 1 {
        1 => ("LDS", launch.lds_bytes(program), "--lds"),
        _ => ("scratch", launch.scratch_bytes(program), "--scratch"),
    };
    let verb = if facts.instruction.dst.reg().is_some() { "reads" } else { "writes" };
    let message = format!("lane {lane} {verb} {space} address {address:#x}, and only {size} bytes are allocated");
    let finding = Finding::error(Rule::OutOfRange, facts.index(), message);
    Some(finding.with_cure(format!("correct the address, or allocate more in the descriptor or with {option}")))
}

/// The hardware swizzles a scratch address wrongly if its two offsets carry into the dword index.
pub fn scratch_swizzle(Event { facts, access, wave }: Event) -> Option<Finding> {
    let instruction = facts.instruction;
    let base = instruction.src[Instruction::BASE].reg().filter(|_| access.scratch != 0)?;
    instruction.src[Instruction::ADDRESS].reg().filter(|_| facts.opcode().format() == Format::Scratch)?;
    let uniform = wave.scalar(base.first).wrapping_add_signed(instruction.imm) % 4;
    let lane = lanes_of(access.scratch).find(|&lane| access.addresses[lane] % 4 < uniform.into())?;
    let message = format!("in lane {lane}, adding the VGPR offset to {base} and the immediate carries out of bit 1");
    let finding = Finding::error(Rule::ScratchSwizzle, facts.index(), message);
    Some(finding.with_cure("add the offsets in a VGPR, and use that alone"))
}

/// An address that is right as a sum, but has a negative part that the hardware takes as unsigned.
pub fn negative_offset(Event { facts, access, .. }: Event) -> Option<Finding> {
    let lane = lanes_of(access.negative_offset).next()?;
    if facts.class == Class::ScalarLoad {
        // Without a register, this is found from the instruction alone.
        return facts.has_register_offset().then(|| negative_scalar_offset(facts));
    }
    let message = format!("in lane {lane}, a register of the scratch address is negative");
    let finding = Finding::error(Rule::NegativeOffset, facts.index(), message);
    Some(finding.with_cure("add the parts in one register, and use that alone"))
}

pub fn negative_scalar_offset(facts: &Facts) -> Finding {
    let message = "the offset of a scalar load, with its SGPR if it has one, is negative".to_owned();
    Finding::error(Rule::NegativeOffset, facts.index(), message).with_cure("add the offset to the base address first")
}
