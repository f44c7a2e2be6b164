//! Tells the accesses that synchronise waves from those that move data.

use wavesim_isa::{Class, Family, Opcode, Program, Update};

use crate::check::breach::{AccessKind, Cache};
use crate::check::facts::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Data,
    /// A load with `glc`, which compilers make only of an atomic or volatile one.
    Coherent,
    /// A read that expects other waves to change the location under it, in a loop that invalidates these caches.
    Poll {
        invalidates: [bool; 3],
    },
    /// Would be a poll, but its address passes through scratch, as at -O0.
    PossiblePoll,
    /// An exchange or a compare-and-swap, as of a lock, or the load that seeds one.
    Swap,
}

impl Role {
    /// Whether it is plainly meant to run while other waves write to its location.
    pub fn tolerates_writes(self) -> bool {
        !matches!(self, Role::Data | Role::PossiblePoll)
    }
}

/// The cache that an instruction invalidates.
pub fn invalidated_by(opcode: Opcode) -> Option<Cache> {
    match opcode {
        Opcode::buffer_gl0_inv => Some(Cache::L0),
        Opcode::buffer_gl1_inv | Opcode::s_gl1_inv => Some(Cache::Gl1),
        Opcode::s_dcache_inv => Some(Cache::Scalar),
        _ => None,
    }
}

/// The role of each statement.
pub fn roles(program: &Program, facts: &[Facts]) -> Vec<Role> {
    let by_instruction = |facts: &Facts| match facts.access_kind() {
        AccessKind::Atomic if swaps(facts) => Role::Swap,
        AccessKind::Load if facts.accesses_memory() && facts.instruction.mods.cache.glc => Role::Coherent,
        _ => Role::Data,
    };
    let mut roles: Vec<Role> = facts.iter().map(by_instruction).collect();
    for poll in program.polls() {
        let mut invalidates = [roles[poll.read] != Role::Data; 3];
        let caches = facts[poll.body].iter().filter_map(|facts| invalidated_by(facts.opcode()));
        caches.for_each(|cache| invalidates[cache as usize] = true);
        roles[poll.read] = match roles[poll.read] {
            Role::Data if !poll.is_certain => Role::PossiblePoll,
            _ => Role::Poll { invalidates },
        };
    }
    // The first trip of a loop is often peeled off, and a compare-and-swap loop starts with a plain load.
    let is_shared =
        |facts: &&Facts| facts.class == Class::Barrier || facts.may_access_lds() || facts.may_access_global();
    let shared: Vec<&Facts> = facts.iter().filter(is_shared).collect();
    for (load, next) in shared.iter().zip(shared.iter().skip(1)) {
        let repeats = next.opcode() == load.opcode() && roles[next.index()] != Role::Coherent;
        let seeds = swaps(next) && next.may_access_lds() == load.may_access_lds();
        let is_load = load.instruction.dst.reg().is_some() && next.instruction.imm == load.instruction.imm;
        if is_load && roles[load.index()] == Role::Data && (repeats || seeds) {
            roles[load.index()] = if seeds { Role::Swap } else { roles[next.index()] };
        }
    }
    roles
}

fn swaps(facts: &Facts) -> bool {
    matches!(facts.opcode().family(), Family::Atomic(Update::Swap | Update::CompareSwap | Update::CompareSwapFloat))
}
