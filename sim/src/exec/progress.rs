//! Notices waves that repeat themselves, so that an endless loop is reported at once.
//!
//! A wave that comes round a loop with the same registers, while nothing was stored, will go round
//! it for as long as nothing is. Loops that do change something are left to the budget.

use super::machine::Context;
use super::wave::Wave;
use super::{Executor, Stop, WaveId, untimed};
use crate::{Fault, FaultKind};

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
        let is_due = self.look_is_due();
        self.count_branch_back();
        is_due && self.look(wave, target, stores)
    }

    /// Whether the next backward branch needs more than to be counted.
    #[inline(always)]
    pub fn look_is_due(&self) -> bool {
        let next = self.backward_branches.wrapping_add(1);
        next % LAP <= LONGEST_ROUND && next >= LAP
    }

    #[inline(always)]
    pub fn count_branch_back(&mut self) {
        self.backward_branches = self.backward_branches.wrapping_add(1);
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

impl Executor<'_> {
    /// Stops a workgroup that cannot finish, or has used up its budget. `at` is a branch that loops.
    #[cold]
    pub(super) fn judge_progress(&self, id: WaveId, at: usize) -> Result<(), Fault> {
        self.heed_cancel()?;
        let group = &self.groups[id.group.0 as usize];
        let is_stuck =
            |context: &Context| context.stop != Stop::None || context.progress.repeats_since == Some(group.stores);
        let (kind, what) = if !self.groups_interact && group.contexts.iter().all(is_stuck) {
            (FaultKind::Deadlock, "goes round this loop forever, with nothing changing".to_owned())
        } else if group.instructions > self.options.budget {
            let budget = self.options.budget;
            (
                FaultKind::Budget,
                format!("is still in this loop after the workgroup's budget of {budget} instructions (see --budget)"),
            )
        } else {
            return Ok(());
        };
        let waiting = group.contexts.iter().enumerate().find(|(_, context)| context.stop == Stop::Barrier);
        let barrier = waiting.map_or_else(String::new, |(wave, context)| {
            let at = context.next as usize - 1;
            let place = self.program.code[at]
                .line
                .map_or_else(|| format!("pc {}", self.program.pc(at)), |line| format!("line {line}"));
            format!("; so the barrier at {place}, where wave {wave} waits, never opens")
        });
        Err(Fault { kind, at, message: format!("wave {} of workgroup {} {what}{barrier}", id.wave, group.id) })
    }

    /// With many workgroups resident, an endless loop would have to use up all their budgets at once.
    /// So when none has ended for a whole budget, one is run alone to see whether it ever does.
    #[cold]
    pub(super) fn probe(&mut self, id: WaveId) -> Result<(), Fault> {
        self.until_probe = u64::MAX;
        if self.groups_interact || self.groups.len() == 1 {
            return Ok(());
        }
        let mut alone = Executor::new(self.program, self.launch, &self.options, None).untimed();
        let group = self.groups[id.group.0 as usize].id;
        match untimed::run_groups(&mut alone, group..group + 1) {
            Err(fault) if matches!(fault.kind, FaultKind::Budget | FaultKind::Deadlock) => Err(fault),
            _ => Ok(()),
        }
    }
}
