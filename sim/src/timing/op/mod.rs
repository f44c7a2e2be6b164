//! What the timing core needs to know of each statement, worked out once.

mod decode;
mod few;

use std::cell::Cell;

use wavesim_isa::{CachePolicy, Delay, DepCtr, Opcode, Wait};

use super::ledger::Account;
use super::simd::{BANKS, Reads};
pub(super) use decode::decode;
pub(super) use few::Few;

/// Where an instruction issues. The first three are one unit, which is ready for them at different times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Port {
    Valu,
    /// Takes the VALU for several cycles.
    LongValu,
    Trans,
    Scalar,
    Vmem,
    Lds,
    Branch,
    /// No unit: any number of waves in a cycle.
    Free,
}

impl Port {
    pub const COUNT: usize = 8;
    pub const OF_THE_VALU: usize = 3;
}

/// With a tag of its own, which is quicker to test than one packed into the fields.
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
    /// What the next instruction waits for, and what a later one does, with its distance.
    Delay(Dependency, (Dependency, u8)),
    /// Takes this many cycles more than any other instruction without a unit.
    Nop(u16),
    Clause(u8),
    Priority(u8),
    /// The two commonest waits, for one counter.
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
    /// A place among the wave's recent vector instructions, of which the transcendentals come last.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Transfer {
    pub returns: bool,
    pub writes: bool,
    pub atomic: bool,
    /// Counts in `lgkmcnt` too.
    pub flat: bool,
    /// Crosses lanes without touching the LDS banks.
    pub permutes: bool,
    pub cache: CachePolicy,
}

/// A VGPR that is read, and the operand position through which it arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Read {
    pub vgpr: u8,
    pub position: u8,
}

impl Read {
    #[inline(always)]
    pub fn bank(self) -> usize {
        usize::from(self.vgpr) % BANKS
    }
}

/// In the order written, so that what every instruction needs lies together.
#[repr(C, align(64))]
pub(super) struct Op {
    pub kind: Kind,
    pub port: Port,
    pub size: u8,
    pub pace: Pace,
    /// How often it has gone to its unit.
    pub issued: Cell<u64>,
    /// Of the statement in the program's code.
    pub index: u32,
    /// The statement of the nearest VALU instruction before it that writes a VGPR which it reads, or else 0.
    /// If it reads or writes scalars, the greatest number.
    pub last_producer: u32,
    pub vector_writes: Few<u8, 8>,
    /// Does nothing when EXEC is zero.
    pub skippable: bool,
    /// False if its bytes are sure to have been fetched once the instruction before it has had its cycle.
    pub may_await_fetch: bool,
    /// Needs the wave's scalar results before it can issue.
    pub after_salu: bool,
    pub touches_scalars: bool,
    /// VGPRs.
    pub writes_one_or_two: bool,
    /// It and the next statement are plain VALU instructions, and nothing but the VALU can hold up the latter.
    pub leads_on: bool,
    pub writes_exec: bool,
    pub vector_reads: Reads,
    /// As data.
    pub scalar_reads: Few<u8, 4>,
    /// As a lane mask.
    pub mask_read: Option<u8>,
    pub scalar_writes: Few<u8, 4>,
    pub reads_vcc: bool,
    pub writes_vcc: bool,
    pub reads_exec: bool,
    pub reads_scc: bool,
    pub writes_scc: bool,
    pub dual: bool,
    pub account: Account,
}

impl Op {
    #[inline(always)]
    pub fn is_access(&self) -> bool {
        matches!(self.kind, Kind::Lds(_) | Kind::Vmem(_) | Kind::ScalarLoad)
    }
}

/// The cycles that an instruction takes in its unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// Until the unit can issue again.
    pub issue: u16,
    /// From issue to the first pass, if nothing is in the way and no VGPR needs reading.
    pub lead: u16,
    /// From the last VGPR read to the first pass, beyond the usual.
    pub extra: u16,
    /// Until the next instruction can have its first pass.
    pub occupies: u16,
    /// From the first pass to the last.
    pub span: u16,
    /// From the last pass until a dependent instruction can have its first.
    pub latency: u16,
}

impl Pace {
    pub const NONE: Pace = Pace { issue: 0, lead: 0, extra: 0, occupies: 0, span: 0, latency: 0 };

    /// The result comes at most this long after the last pass of this instruction, or of any later one.
    pub fn reach(self) -> u16 {
        self.latency + self.span.saturating_sub(self.occupies)
    }
}
