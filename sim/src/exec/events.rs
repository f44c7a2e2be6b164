//! What execution tells timing and the checks.

use std::num::NonZeroU64;

use super::Wave;

/// A resident workgroup. Numbers are small, and are used again once a workgroup has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupSlot(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WaveId {
    pub group: GroupSlot,
    /// Position in the workgroup.
    pub wave: u32,
}

/// Consecutive statements that one wave has just executed.
///
/// A memory instruction, a barrier, a message, a clock read and the end are each a run of their
/// own, but for accesses that are executed early. Only the last instruction of a run can branch or change EXEC.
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
    /// At each address.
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
    /// Names how the lanes lie relative to each other. Two accesses of one machine with the same name differ only by
    /// where they start, so what was worked out for one holds for the other.
    pub layout: Option<NonZeroU64>,
    /// The lanes went to other addresses too, as in a wide buffer access that is swizzled or partly out of bounds.
    pub(super) has_more: bool,
    /// The names that have been given out.
    pub(super) layouts: u64,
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
            layout: None,
            has_more: false,
            layouts: 0,
        }
    }
}

impl Access {
    /// The address of an access to scratch, if it is plain that all lanes have the same. That is how registers spill.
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
        (self.negative_offset, self.layout, self.has_more) = (0, None, false);
    }
}

/// The little that tells an access from an earlier one of its statement, if their layouts are the same.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// See [`Access::layout`].
    pub layout: Option<NonZeroU64>,
    /// The first lane's address.
    pub first: u64,
}

/// Is told of the accesses in a run that is executed ahead of its time.
pub(crate) trait Listener {
    /// For an LDS load. False if it needs to know more, which it is then told by [`accessed`](Self::accessed).
    fn recognises(&mut self, statement: u32, outline: Outline) -> bool;

    fn accessed(&mut self, statement: u32, access: &Access);

    /// For another access.
    fn has_room(&self) -> bool;
}

/// Watches execution. The handlers default to nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// Whether every run must be a single instruction, announced by [`before`](Self::before).
    fn stepwise(&self) -> bool {
        false
    }

    /// `group` counts along x, then y, then z.
    fn group_started(&mut self, slot: GroupSlot, group: u64, waves: &[Wave]) {}

    fn before(&mut self, id: WaveId, index: usize, wave: &Wave) {}

    /// `access` is present if the run was a memory instruction.
    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, wave: &Wave) {}

    /// An access in the midst of a run that is executed ahead of its time. That run is reported afterwards.
    fn accessed_early(&mut self, id: WaveId, index: usize, access: &Access, wave: &Wave) {}

    fn barrier_opened(&mut self, slot: GroupSlot) {}

    fn group_ended(&mut self, slot: GroupSlot) {}
}
