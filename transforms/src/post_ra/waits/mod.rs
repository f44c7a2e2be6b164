//! Waits on the memory counters.
//!
//! A wait serves two ends. It keeps a register from being used before its load lands, which the
//! code itself shows, and [`insert`] can always work that out again. It also orders memory for
//! other waves, which only the wait shows, so [`relax`] keeps that part when it removes the rest.

mod insert;
mod relax;

pub(super) use insert::pending_at_block_starts;

use super::Function;
use crate::report::counted;

impl Function {
    /// The `tighten-waits` pass. Returns its summary.
    pub(super) fn tighten_waits(&mut self) -> String {
        let before = self.waits_by_place();
        self.relax_waits();
        self.restore_waits();
        self.cure_hazards();
        let after = self.waits_by_place();
        let kept = before.iter().filter(|wait| after.binary_search(wait).is_ok()).count();
        let (waits, changed) = (counted(before.len(), "wait"), before.len() - kept);
        format!("{changed} of {waits} moved, weakened or removed; {} now", after.len())
    }

    /// Each wait, after the number of other instructions that precede it; sorted.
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
