//! The rules about the addresses of one access.

use wavesim_isa::{Class, Format, Hazard, Instruction, Program};

use super::breach::{Breach, LocalSpace};
use super::facts::Event;
use super::finding::Finding;
use crate::exec::lanes_of;
use crate::launch::Launch;

/// Reports an access outside the LDS or scratch allocation. The hardware does not fault on one, so it is easy to
/// miss.
pub fn out_of_range(program: &Program, launch: &Launch, Event { facts, access, .. }: Event) -> Option<Finding> {
    let lane = lanes_of(access.out_of_range).next()?;
    let first = access.addresses[lane];
    let address = first.max(first.wrapping_add_signed(access.second.unwrap_or(0)));
    let (space, allocated) = match access.lds >> lane & 1 {
        1 => (LocalSpace::Lds, launch.lds_bytes(program)),
        _ => (LocalSpace::Scratch, launch.scratch_bytes(program)),
    };
    Some(facts.finding(Breach::OutOfRange { lane, access: facts.access_kind(), space, address, allocated }))
}

/// The hardware swizzles a scratch address wrongly if its two offsets carry into the dword index.
pub fn scratch_swizzle(Event { facts, access, wave }: Event) -> Option<Finding> {
    let instruction = facts.instruction;
    let base = instruction.src[Instruction::BASE]
        .reg()
        .filter(|_| access.scratch != 0 && facts.target.has_hazard(Hazard::SCRATCH_SWIZZLE))?;
    instruction.src[Instruction::ADDRESS].reg().filter(|_| facts.opcode().format() == Format::Scratch)?;
    let uniform = wave.scalar(base.first).wrapping_add_signed(instruction.imm) % 4;
    let lane = lanes_of(access.scratch).find(|&lane| access.addresses[lane] % 4 < uniform.into())?;
    Some(facts.finding(Breach::ScratchSwizzle { lane, base }))
}

/// An address that is right as a sum, but has a negative part that the hardware takes as unsigned.
pub fn negative_offset(Event { facts, access, .. }: Event) -> Option<Finding> {
    let lane = lanes_of(access.negative_offset).next()?;
    match facts.class {
        // Without a register, `legality` finds this from the instruction alone.
        Class::ScalarLoad => facts.has_register_offset().then(|| facts.finding(Breach::NegativeScalarOffset)),
        _ => Some(facts.finding(Breach::NegativeScratchRegister { lane })),
    }
}
