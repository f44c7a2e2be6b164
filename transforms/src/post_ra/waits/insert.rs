//! Inserts the weakest sufficient `s_waitcnt` before the first use of each loaded register, as LLVM's
//! `SIInsertWaitcnts` does.

use wavesim_isa::{CounterLimits, Format, Opcode, Wait, WaveSize};

use crate::post_ra::cfg::{Cfg, State};
use crate::post_ra::effects::Effects;
use crate::post_ra::memory::Queue;
use crate::post_ra::units::Units;
use crate::post_ra::{Function, Item};

/// The operations of one queue that may be outstanding.
#[derive(Clone, Default, PartialEq)]
struct Pending {
    /// Entry N holds the results of the operation that N others have followed. Paths are joined entry by entry, so the
    /// first entry that holds a register is its worst case.
    by_age: Vec<Units>,
}

impl Pending {
    /// Adds an operation. Ages stop at `largest_count`, because no wait can tell older operations apart.
    fn issue(&mut self, results: Units, largest_count: u8) {
        self.by_age.insert(0, results);
        if self.by_age.len() > usize::from(largest_count) + 1 {
            let oldest = self.by_age.pop().unwrap_or_default();
            self.by_age[usize::from(largest_count)] |= oldest;
        }
    }

    /// The age of the most recent outstanding operation that writes any of `units`.
    fn youngest_to_write(&self, units: &Units) -> Option<u8> {
        self.by_age.iter().position(|results| results.intersects(units)).map(|age| age as u8)
    }
}

/// The outstanding operations of every queue.
#[derive(Clone, Default, PartialEq)]
struct Scoreboard([Pending; Queue::ALL.len()]);

impl State for Scoreboard {
    fn join(&mut self, other: &Self) {
        for (Pending { by_age }, other) in self.0.iter_mut().zip(&other.0) {
            by_age.resize(by_age.len().max(other.by_age.len()), Units::default());
            by_age.iter_mut().zip(&other.by_age).for_each(|(results, other)| *results |= *other);
        }
    }
}

impl Scoreboard {
    fn queue(&self, queue: Queue) -> &Pending {
        &self.0[queue as usize]
    }

    /// The wait that must come before `item`.
    fn needed_by(&self, item: &Item, effects: &Effects) -> Wait {
        let mut touched = effects.touched();
        if item.frees_vgprs() {
            touched |= Units::VGPRS;
        }
        let mut wait = Wait::default();
        for queue in Queue::ALL {
            // Vector loads return in order, so one may overwrite the destination of another without a wait. That does
            // not hold for flat loads.
            let lands_later = queue == Queue::Vmem
                && queue.holds(item)
                && item.opcode().format() != Format::Flat
                && self.queue(Queue::Flat).youngest_to_write(&effects.writes).is_none();
            if let Some(age) = self.queue(queue).youngest_to_write(if lands_later { &effects.reads } else { &touched })
            {
                queue.require(age, &mut wait);
            }
        }
        wait
    }

    /// Removes the operations that `wait` proves complete.
    fn pass(&mut self, wait: &Wait) {
        for queue in Queue::ALL {
            if let Some(limit) = queue.limit(wait) {
                self.0[queue as usize].by_age.truncate(limit.into());
            }
        }
    }

    /// `wait` without the counters that are already known to be low enough.
    fn useful_part(&self, wait: &Wait) -> Wait {
        let mut useful = Wait::default();
        for queue in Queue::ALL {
            if let Some(limit) = queue.limit(wait).filter(|&limit| self.queue(queue).by_age.len() > limit.into()) {
                queue.require(limit, &mut useful);
            }
        }
        useful
    }

    /// Appends a wait to `out`, or folds it into the `s_waitcnt` that is already last.
    fn add_wait(&mut self, mut wait: Wait, before: &Item, out: &mut Vec<Item>) {
        if wait == Wait::default() {
            return;
        }
        self.pass(&wait);
        match out.last_mut().filter(|last| last.opcode() == Opcode::s_waitcnt) {
            Some(last) => {
                let known = last.wait().unwrap_or_default();
                wait.expcnt = known.expcnt;
                for queue in [Queue::Vmem, Queue::Lds] {
                    queue.limit(&known).into_iter().for_each(|limit| queue.require(limit, &mut wait));
                }
                last.instruction.imm = wait.waitcnt_imm();
            }
            None => out.push(before.control(Opcode::s_waitcnt, wait.waitcnt_imm())),
        }
    }

    /// Returns a block's items with the waits that they need. With `prune`, existing waits that are not fences also
    /// lose their redundant counters.
    fn run(&mut self, items: &[Item], wave: WaveSize, limits: CounterLimits, prune: bool) -> Vec<Item> {
        let mut out = Vec::with_capacity(items.len());
        for item in items {
            if let Some(wait) = item.wait().filter(|_| prune && !item.fence) {
                self.add_wait(self.useful_part(&wait), item, &mut out);
                continue;
            }
            let effects = Effects::of(item, wave);
            self.add_wait(self.needed_by(item, &effects), item, &mut out);
            self.pass(&item.wait().unwrap_or_default());
            for queue in Queue::ALL.into_iter().filter(|queue| queue.holds(item)) {
                // A 16-bit load blocks both halves of its VGPR.
                self.0[queue as usize].issue(effects.writes.widened(), queue.largest_count(limits));
            }
            out.push(item.clone());
        }
        out
    }
}

impl Function {
    /// Adds the waits that loaded registers need on every path. Existing waits stay.
    pub fn insert_waits(&mut self) {
        self.hints_to_annotations();
        let (wave, limits) = (self.wave_size, self.target.counters);
        self.rewrite(Scoreboard::default(), |_, items, board| board.run(items, wave, limits, false));
    }

    /// Adds the waits that code needs after [`relax_waits`](Self::relax_waits), and drops those that are redundant.
    pub(in crate::post_ra) fn restore_waits(&mut self) {
        let (wave, limits) = (self.wave_size, self.target.counters);
        self.rewrite(Scoreboard::default(), |_, items, board| board.run(items, wave, limits, true));
    }
}

/// For each block and queue, the registers whose loads may be outstanding at the block's start.
pub(in crate::post_ra) fn pending_at_block_starts(function: &Function) -> Vec<[Units; Queue::ALL.len()]> {
    let step = |at: usize, board: &mut Scoreboard| {
        drop(board.run(&function.blocks[at].items, function.wave_size, function.target.counters, true))
    };
    let boards = Cfg::of(function).forward(Scoreboard::default(), step);
    let all = |pending: Pending| pending.by_age.into_iter().fold(Units::default(), |all, results| all | results);
    boards.into_iter().map(|board| board.0.map(all)).collect()
}
