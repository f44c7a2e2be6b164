//! What execution tells timing and the checks.

use std::num::NonZeroU64;

/// A resident workgroup. Numbers are small, and are used again once a workgroup has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupSlot(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WaveId {
    pub group: GroupSlot,
    /// The wave's index in its workgroup.
    pub wave: u32,
}

/// Consecutive statements that one wave has just executed.
///
/// Only the last instruction of a run can branch or change EXEC. A barrier, a message, a clock read, an indexed move and
/// the end are each a run of their own. So is a memory instruction, except under the trace-first driver, where only a
/// flat one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Index into the program's code.
    pub first: u32,
    pub len: u32,
    /// EXEC during the run.
    pub exec: u64,
    /// EXEC after it.
    pub exec_after: u64,
    /// The last instruction was a branch, and it was taken.
    pub taken: bool,
    /// The statement that the wave goes on with, unless it has ended.
    pub next: u32,
    pub stop: Stop,
}

/// Why a wave cannot go on after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    None,
    /// The wave must not run again before the barrier has been opened.
    Barrier,
    End,
}

/// Where the lanes of a memory instruction went. A scalar load is lane 0.
#[derive(Clone, Debug)]
pub struct Access {
    /// The bytes that each lane accesses.
    pub bytes: u32,
    /// Lanes that reached global memory.
    pub global: u64,
    /// Lanes that went to LDS.
    pub lds: u64,
    /// Lanes that went to scratch.
    pub scratch: u64,
    /// Those LDS or scratch lanes that were outside the declared size.
    pub out_of_range: u64,
    /// Lanes with a negative offset where the hardware takes none: in a register for scratch, in the sum for a scalar load.
    pub negative_offset: u64,
    /// A virtual address, an offset in LDS, or an offset in the lane's own scratch.
    pub addresses: [u64; 64],
    /// For two-address LDS forms, the distance from each lane's first address to its second.
    pub second: Option<i64>,
    /// Identifies the lanes' addresses relative to each other. Two accesses of one executor with the same pattern
    /// differ only in their base address, so the bank conflicts and the coalescing of one hold for the other.
    pub pattern: Option<NonZeroU64>,
    /// The lanes also touched addresses that are not listed, as in a wide buffer access that is swizzled or partly out
    /// of bounds.
    pub(super) is_incomplete: bool,
    /// The last value that was given out for `pattern`.
    pub(super) last_pattern: NonZeroU64,
}

impl Default for Access {
    fn default() -> Self {
        Self {
            bytes: 0,
            global: 0,
            lds: 0,
            scratch: 0,
            out_of_range: 0,
            negative_offset: 0,
            addresses: [0; 64],
            second: None,
            pattern: None,
            is_incomplete: false,
            last_pattern: NonZeroU64::MIN,
        }
    }
}

impl Access {
    /// The address of a scratch access, if all lanes have the same one, as they do in a register spill.
    #[inline(always)]
    pub(crate) fn uniform_scratch(&self) -> Option<u64> {
        let (first, lanes) = (self.addresses[0], if self.scratch >> 32 == 0 { 32 } else { 64 });
        let differ = || self.addresses[..lanes].iter().fold(0, |all, address| all | address ^ first) != 0;
        (self.scratch != 0 && !differ()).then_some(first)
    }

    /// Starts a new access, with no lane in any space.
    #[inline(always)]
    pub(super) fn reset(&mut self, bytes: u32) {
        (self.bytes, self.global, self.lds, self.scratch, self.out_of_range, self.second) = (bytes, 0, 0, 0, 0, None);
        (self.negative_offset, self.pattern, self.is_incomplete) = (0, None, false);
    }
}

/// Identifies an access cheaply. Two accesses of one statement with equal keys touch the same addresses.
#[derive(Clone, Copy)]
pub(crate) struct AccessKey {
    /// See [`Access::pattern`].
    pub pattern: Option<NonZeroU64>,
    /// The first lane's address.
    pub first: u64,
}

/// Receives the memory accesses inside a run that is executed ahead of its timing.
pub(crate) trait AccessSink {
    /// False for a sink that ignores everything. The code that describes accesses is then compiled out.
    const RECORDS: bool = true;

    /// Records an LDS load from its key alone, if the sink has seen its pattern before. Otherwise it returns false, and
    /// the caller must pass the whole access to [`record`](Self::record).
    fn record_known_load(&mut self, statement: u32, key: AccessKey) -> bool;

    fn record(&mut self, statement: u32, access: &Access);

    /// Whether the sink can take another access. If not, the run ends before that access.
    fn has_room(&self) -> bool;
}
