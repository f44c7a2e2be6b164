//! How the checks watch execution.

use super::events::{Access, GroupSlot, Run, WaveId};
use super::shared::SharedMemory;
use super::wave::Wave;

/// Watches execution. The handlers default to nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// Whether every run must be a single instruction, announced by [`before`](Self::before).
    fn stepwise(&self) -> bool {
        false
    }

    /// A workgroup has become resident. Its number `group` counts along x, then y, then z.
    fn group_started(&mut self, slot: GroupSlot, group: u64, waves: &[Wave]) {}

    /// The wave is about to execute the statement `index`. This is called only if runs are single instructions.
    fn before(&mut self, id: WaveId, index: usize, wave: &Wave, memory: &mut SharedMemory<'_>) {}

    /// The wave has executed a run. `access` is present if the run was a single memory instruction.
    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, wave: &Wave) {}

    /// An access was executed inside a longer run, which is reported afterwards. A plain load from within the LDS
    /// allocation may be left out. Only the checker's own runs are that long.
    fn accessed_in_run(&mut self, id: WaveId, index: usize, access: &Access, wave: &Wave) {}

    fn barrier_opened(&mut self, slot: GroupSlot) {}

    fn group_ended(&mut self, slot: GroupSlot) {}
}

/// An observer whose work can be divided among threads, each of which runs some of the workgroups. What it finds must
/// not depend on how they were divided. It must not be [stepwise](Observer::stepwise), since it may watch a run-ahead.
pub(crate) trait Divisible: Observer + Send + Sized {
    /// Takes over what `other` has seen of other workgroups.
    fn join(&mut self, other: Self);

    fn watching(observer: &mut Option<Self>) -> Option<&mut dyn Observer> {
        observer.as_mut().map(|observer| observer as &mut dyn Observer)
    }
}
