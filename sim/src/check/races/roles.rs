//! Tells the LDS accesses that synchronise waves from those that move data.
//!
//! An atomic load or store of LDS is the same instruction as a plain one, so a flag or a lock can
//! only be known by the code around it.

use wavesim_isa::{Class, Family, Format, Instruction, Opcode, Program, RegSet, Update};

use crate::check::facts::Facts;

/// The most instructions in a loop that counts as doing nothing but wait.
const LONGEST_POLL: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Data,
    /// Expects other waves to change the location under it: a spin loop, a lock, or the load that
    /// seeds a compare-and-swap.
    Poll,
    /// Would be a poll, but its address passes through scratch, as at -O0.
    PossiblePoll,
}

/// The role of each statement.
pub fn roles(program: &Program, facts: &[Facts]) -> Vec<Role> {
    let mut roles: Vec<_> = facts
        .iter()
        .map(|facts| if swaps(facts) || loads_coherently(facts) { Role::Poll } else { Role::Data })
        .collect();
    for (last, statement) in program.code.iter().enumerate().filter(|&(index, _)| !facts[index].calls()) {
        let first = statement.target.map(|first| first as usize).filter(|&first| first <= last);
        let body = first.map(|first| &facts[first..=last]).filter(|body| body.len() <= LONGEST_POLL);
        if let Some((index, role)) = body.and_then(poll_in).filter(|&(index, _)| roles[index] == Role::Data) {
            roles[index] = role;
        }
    }
    // The first trip of a loop is often peeled off, and a compare-and-swap loop starts with a load.
    let accesses: Vec<_> = facts.iter().filter(|facts| facts.may_access_lds() || is_barrier(facts)).collect();
    for (load, next) in accesses.iter().zip(accesses.iter().skip(1)) {
        let repeats = next.opcode() == load.opcode() || swaps(next);
        let same_place = next.instruction.imm == load.instruction.imm;
        if load.instruction.dst.reg().is_some() && roles[load.index()] == Role::Data && repeats && same_place {
            roles[load.index()] = roles[next.index()];
        }
    }
    roles
}

fn is_barrier(facts: &Facts) -> bool {
    facts.class == Class::Barrier
}

/// A flat load, unlike a DS one, says that it is atomic or volatile.
fn loads_coherently(facts: &Facts) -> bool {
    facts.class == Class::VmemLoad && facts.may_access_lds() && facts.instruction.mods.cache.glc
}

fn swaps(facts: &Facts) -> bool {
    matches!(facts.opcode().family(), Family::Atomic(Update::Swap | Update::CompareSwap | Update::CompareSwapFloat))
}

/// The read in a loop that touches no other shared memory and reads one address on every trip.
fn poll_in(body: &[Facts]) -> Option<(usize, Role)> {
    let is_scratch = |facts: &Facts| facts.opcode().format() == Format::Scratch;
    let mut shared = body.iter().filter(|facts| is_barrier(facts) || (facts.class.is_memory() && !is_scratch(facts)));
    let read = shared.next().filter(|read| read.may_access_lds() && read.instruction.dst.reg().is_some())?;
    if shared.next().is_some() {
        return None;
    }
    let written = body.iter().fold(RegSet::default(), |set, facts| set | facts.writes);
    let address = read.instruction.src[Instruction::ADDRESS].reg()?;
    let is_fixed = |facts: &Facts| {
        let source = facts.instruction.src[0].reg();
        facts.opcode() == Opcode::v_mov_b32 && source.is_none_or(|reg| !written.touches(reg))
    };
    let latest_write = body.iter().rfind(|facts| facts.at < read.at && facts.writes.touches(address));
    match latest_write {
        _ if !written.touches(address) || latest_write.is_some_and(is_fixed) => Some((read.index(), Role::Poll)),
        Some(write) if is_scratch(write) => Some((read.index(), Role::PossiblePoll)),
        _ => None,
    }
}
