//! Insertion and removal of waits on the memory counters.
//!
//! A wait has two purposes. It keeps a register from being used before its load returns; the code shows where that is
//! needed, so [`insert`] can always work it out again. It may also order memory for other waves. Only the wait itself
//! shows that, so [`relax`] preserves this effect when it removes a wait.

mod insert;
mod relax;

pub(super) use insert::pending_at_block_starts;

use super::Function;
use crate::report::counted;

impl Function {
    /// Runs the `tighten-waits` pass, and returns its summary.
    pub(super) fn tighten_waits(&mut self) -> String {
        let before = self.waits_by_place();
        self.relax_waits();
        self.restore_waits();
        self.fix_hazards();
        let after = self.waits_by_place();
        let kept = before.iter().filter(|wait| after.binary_search(wait).is_ok()).count();
        let (waits, changed) = (counted(before.len(), "wait"), before.len() - kept);
        format!("{changed} of {waits} moved, weakened or removed; {} now", after.len())
    }

    /// A sorted list of the waits, each as the number of other instructions before it and its immediate.
    fn waits_by_place(&self) -> Vec<(usize, i32)> {
        let (mut others, mut waits) = (0, Vec::new());
        for item in self.items() {
            match item.wait() {
                Some(_) => waits.push((others, item.instruction.imm)),
                None => others += 1,
            }
        }
        waits.sort_unstable();
        waits
    }
}
