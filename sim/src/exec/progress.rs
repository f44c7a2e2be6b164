//! Notices waves that repeat themselves, so that an endless loop is reported at once.
//!
//! A wave that comes round a loop with the same registers, while nothing was stored, will go round
//! it for as long as nothing is. Loops that do change something are left to the budget.

use super::wave::Wave;

/// Backward branches between two looks at a wave. An untimed wave also gives way this often.
const LAP: u32 = 1024;
/// The most backward branches that one round of a loop may have.
const LONGEST_ROUND: u32 = 8;

#[derive(Clone, Default)]
pub(super) struct Progress {
    backward_branches: u32,
    /// The wave at the start of the lap, where it was going, and the group's count of stores.
    snapshot: Option<Box<(Wave, u32, u64)>>,
    /// The group's count of stores when the wave was last seen to repeat itself.
    pub repeats_since: Option<u64>,
}

impl Progress {
    /// Counts a backward branch to `target`. True if the wave has just been seen to repeat itself.
    #[inline(always)]
    pub fn branched_back(&mut self, wave: &Wave, target: u32, stores: u64) -> bool {
        self.backward_branches = self.backward_branches.wrapping_add(1);
        self.backward_branches >= LAP
            && self.backward_branches % LAP <= LONGEST_ROUND
            && self.look(wave, target, stores)
    }

    /// Whether the last backward branch ended a look.
    #[inline(always)]
    pub fn lap_ended(&self) -> bool {
        self.backward_branches >= LAP && self.backward_branches % LAP == LONGEST_ROUND
    }

    #[cold]
    fn look(&mut self, wave: &Wave, target: u32, stores: u64) -> bool {
        if self.backward_branches.is_multiple_of(LAP) {
            self.snapshot = Some(Box::new((wave.clone(), target, stores)));
            return false;
        }
        let same = |then: &(Wave, u32, u64)| (then.1, then.2) == (target, stores) && then.0.same_registers(wave);
        let repeats = self.snapshot.as_deref().is_some_and(same);
        if repeats {
            self.repeats_since = Some(stores);
        }
        if self.lap_ended() {
            self.snapshot = None;
        }
        repeats
    }
}
