//! Notices waves that repeat themselves, so that an endless loop is reported at once.
//!
//! A wave that comes round a loop with the same registers, while nothing was stored, will go round
//! it for as long as nothing is. Loops that do change something are left to the budget.

use super::wave::Wave;

/// The backward branches between two samples of a wave's state. An untimed wave also gives way to the others this
/// often.
const SAMPLE_INTERVAL: u32 = 1024;
/// After a sample, the wave is compared with it at this many backward branches. A loop with a longer period is not
/// found.
const LONGEST_PERIOD: u32 = 8;

#[derive(Clone, Default)]
pub(super) struct LoopDetector {
    backward_branches: u32,
    /// The sample: the wave's registers, the target of its branch, and the workgroup's count of stores.
    snapshot: Option<Box<(Wave, u32, u64)>>,
    /// The group's count of stores when the wave was last seen to repeat itself.
    pub repeats_since: Option<u64>,
}

impl LoopDetector {
    /// Counts a backward branch to `target`. True if the wave has just been seen to repeat itself.
    #[inline(always)]
    pub fn branched_back(&mut self, wave: &Wave, target: u32, stores: u64) -> bool {
        let is_due = self.sample_is_due();
        self.count_branch_back();
        is_due && self.sample(wave, target, stores)
    }

    /// Whether the wave must be sampled, or compared with its sample, at the next backward branch.
    #[inline(always)]
    pub fn sample_is_due(&self) -> bool {
        let next = self.backward_branches.wrapping_add(1);
        next % SAMPLE_INTERVAL <= LONGEST_PERIOD && next >= SAMPLE_INTERVAL
    }

    #[inline(always)]
    pub fn count_branch_back(&mut self) {
        self.backward_branches = self.backward_branches.wrapping_add(1);
    }

    /// Whether the last backward branch was the last one to be compared with the sample.
    #[inline(always)]
    pub fn sample_ended(&self) -> bool {
        self.backward_branches >= SAMPLE_INTERVAL && self.backward_branches % SAMPLE_INTERVAL == LONGEST_PERIOD
    }

    #[cold]
    fn sample(&mut self, wave: &Wave, target: u32, stores: u64) -> bool {
        if self.backward_branches.is_multiple_of(SAMPLE_INTERVAL) {
            self.snapshot = Some(Box::new((wave.clone(), target, stores)));
            return false;
        }
        let same = |then: &(Wave, u32, u64)| (then.1, then.2) == (target, stores) && then.0.same_registers(wave);
        let repeats = self.snapshot.as_deref().is_some_and(same);
        if repeats {
            self.repeats_since = Some(stores);
        }
        if self.sample_ended() {
            self.snapshot = None;
        }
        repeats
    }
}
