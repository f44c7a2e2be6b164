//! What the timing core needs to know of each statement, worked out once.

pub(super) mod decode;
mod reads;

use std::cell::Cell;

use arrayvec::ArrayVec;
use wavesim_isa::{Delay, DepCtr, Opcode, Wait};

pub(super) use self::reads::{BANKS, Reads};
use super::cycle::Cycle;
use super::results::Cause;
use crate::trace::{AccessKind, Transfer};

/// More statements than a wave's instruction buffer can hold.
pub(super) const FETCH_REACH: usize = 32;

/// Operand codes. The widest scalar operand, that of `s_load_b512`, has 16.
type Scalars = ArrayVec<u8, 16>;

/// Where an instruction issues. The first two ports both lead to the VALU, which is ready for them at different times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Port {
    Valu,
    /// For the VALU's side unit, which has the transcendentals, 32-bit multiplies and 64-bit operations.
    Side,
    Scalar,
    Vmem,
    Lds,
    Branch,
    /// For immediates, which need no unit. Any number of waves can issue here in a cycle.
    Free,
}

impl Port {
    pub const COUNT: usize = 7;
}

/// What an instruction does, as far as timing cares. `repr(u8)` gives it an explicit tag, which is quicker to test than
/// one in a niche.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Kind {
    Valu,
    Salu,
    Branch,
    ScalarLoad,
    Lds(Transfer),
    Vmem(Transfer),
    Invalidate(Opcode),
    /// An `s_delay_alu`: the dependency of the next instruction, and that of a later one with its distance.
    Delay(Dependency, (Dependency, u8)),
    /// An immediate that takes this many extra cycles.
    Nop(u16),
    Clause(u8),
    Priority(u8),
    /// A wait for `lgkmcnt` alone. This and a wait for `vmcnt` alone are the commonest, and have their own fast paths.
    LgkmWait(u8),
    VmWait(u8),
    Wait(Wait),
    DepCtr(DepCtr),
    Barrier,
    Message {
        returns: bool,
        frees_vgprs: bool,
    },
    End,
}

/// One half of an `s_delay_alu`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Dependency {
    None,
    /// An index into the wave's recent VALU instructions. From [`Dependency::FIRST_TRANS`] on they are transcendentals.
    Vector(u8),
    SaluCycles(u8),
}

impl Dependency {
    pub const FIRST_TRANS: usize = 4;
}

impl From<Delay> for Dependency {
    fn from(delay: Delay) -> Dependency {
        match delay {
            Delay::Valu(back) => Dependency::Vector(back - 1),
            Delay::Trans(back) => Dependency::Vector(Dependency::FIRST_TRANS as u8 + back - 1),
            Delay::Salu(cycles) => Dependency::SaluCycles(cycles),
            Delay::None | Delay::FmaAccumulate => Dependency::None,
        }
    }
}

/// A decoded statement. The field order is fixed, so that what every instruction needs shares the first cache line.
#[repr(C, align(64))]
pub(super) struct Op {
    pub kind: Kind,
    pub port: Port,
    pub timing: UnitTiming,
    /// How often it has been issued to its unit.
    pub issued: Cell<u64>,
    /// The statement's index in the program's code.
    pub index: u32,
    /// The index of the nearest earlier VALU statement that writes a VGPR which this one reads, or 0 if there is none.
    /// It is `u32::MAX` if this one touches scalars. A wave whose results up to there have settled skips the dependency
    /// look-up.
    pub last_producer: u32,
    /// The first and the last of its `vector_writes`, if there are one or two. They can then be written without a loop,
    /// whose end the host could not predict.
    pub written_pair: Option<[u8; 2]>,
    /// It does nothing when EXEC is zero, and then issues as an immediate.
    pub skippable: bool,
    /// How many statements earlier its last byte is requested, if that may be too late for it; otherwise 0.
    pub fetched_after: u8,
    /// A later statement has this one in its [`fetched_after`](Self::fetched_after).
    pub starts_refill: bool,
    /// It cannot issue until the wave's SALU instructions have executed.
    pub after_salu: bool,
    pub touches_scalars: bool,
    /// It and the next statement are single-cycle VALU instructions, and only the VALU's queue can hold up the next. So
    /// a burst can go on.
    pub continues_burst: bool,
    pub writes_exec: bool,
    pub transcendental: bool,
    /// The SGPR that it reads as a lane mask.
    pub mask_read: Option<u8>,
    pub vector_reads: Reads,
    /// The widest result, that of a WMMA, has eight VGPRs.
    pub vector_writes: ArrayVec<u8, 8>,
    /// The SGPRs that it reads as data.
    pub scalar_reads: Scalars,
    pub scalar_writes: Scalars,
    pub reads_vcc: bool,
    pub writes_vcc: bool,
    pub reads_exec: bool,
    pub reads_scc: bool,
    pub writes_scc: bool,
    pub dual: bool,
    pub finds_first_lane: bool,
    pub account: Account,
}

impl Op {
    #[inline]
    pub fn is_access(&self) -> bool {
        matches!(self.kind, Kind::Lds(_) | Kind::Vmem(_) | Kind::ScalarLoad)
    }

    pub fn access_kind(&self) -> Option<AccessKind> {
        match self.kind {
            Kind::Lds(transfer) => Some(AccessKind::Lds(transfer)),
            Kind::Vmem(transfer) => Some(AccessKind::Vector(transfer)),
            Kind::ScalarLoad => Some(AccessKind::Scalar),
            _ => None,
        }
    }
}

/// The cycles that an instruction takes in its unit. A *pass* is one cycle of execution.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnitTiming {
    /// The cycles until the unit can accept another instruction.
    pub issue: u16,
    /// The cycles from issue to the first pass, if nothing is in the way and no VGPR needs reading.
    pub lead: u16,
    /// Extra cycles between its operands and the first pass, to move data across lanes.
    pub extra: u16,
    /// The cycles from its first pass to the first pass of the next instruction.
    pub occupies: u16,
    /// The cycles from its first pass to its last.
    pub span: u16,
    /// The cycles from its last pass to the first pass of a dependent instruction.
    pub latency: u16,
    /// The cycles for which it holds the side unit.
    pub side: u16,
}

impl UnitTiming {
    pub const NONE: UnitTiming = UnitTiming { issue: 0, lead: 0, extra: 0, occupies: 0, span: 0, latency: 0, side: 0 };

    /// The result comes at most this long after the last pass of this instruction, or of any later one.
    pub fn reach(self) -> u16 {
        self.latency + self.span.saturating_sub(self.occupies)
    }
}

/// The stall cycles of all waves at one statement, by cause. It is stored in the [`Op`], which is in the host's cache
/// anyway. Waits for memory are not in it, since the ledger keeps those by the access that was waited for.
#[derive(Default)]
pub(super) struct Account([Cell<u64>; Account::CAUSES.len()]);

impl Account {
    const CAUSES: [Cause; 9] = {
        use Cause::*;
        [Barrier, AluDependency, UnitBusy, MemoryQueue, Arbitration, Fetch, Branch, Control, Injected]
    };

    #[inline(always)]
    pub fn charge(&self, cause: Cause, cycles: Cycle) {
        let place = Self::CAUSES.iter().position(|&own| own == cause).expect("it is no wait for memory");
        self.0[place].update(|sum| sum + cycles as u64);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cause, u64)> {
        Self::CAUSES.into_iter().zip(self.0.iter().map(Cell::get))
    }
}

#[cfg(test)]
mod tests {
    /// Every statement of a timed program has one.
    #[test]
    fn a_decoded_statement_takes_four_cache_lines() {
        assert_eq!(size_of::<super::Op>(), 256);
    }
}
