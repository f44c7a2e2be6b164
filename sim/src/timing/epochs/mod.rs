//! Times a large dispatch in *epochs*, within which the shader arrays advance apart, and so on any number of threads.
//!
//! Arrays meet only in the outer memory and at the dispatcher. During an epoch each has a view of the one
//! (`memory::view`) and a hand of workgroups from the other (`deal`). Between epochs, what they did is merged in the order
//! of the arrays. Nothing depends on which thread ran an array, so neither does the result.
//!
//! Each thread has a [`Chip`] of its own, and runs only its own arrays on it.

mod deal;
mod rendezvous;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use wavesim_isa::{Class, Program};

use self::deal::Deal;
pub(super) use self::deal::Hand;
use self::rendezvous::Rendezvous;
use super::chip::Chip;
use super::cycle::{Cycle, NEVER};
use super::memory::Log;
use super::model::Parameters;
use crate::launch::Launch;
use crate::memory::Memory;
use crate::trace::Abort;

/// Fewer instructions than this are not worth a thread.
const INSTRUCTIONS_PER_THREAD: u64 = 100_000;

/// An epoch is this many times shorter than the run so far. That bounds what any one of them can do to the result.
const EPOCHS_SO_FAR: Cycle = 128;
const SHORTEST: Cycle = 16;
/// In a long epoch each wave issues often, while its state is in the host's caches.
const LONGEST: Cycle = 4096;

/// Whether a whole dispatch goes by epochs: it does if it has a workgroup for every WGP. That is part of the model, so
/// it depends on no option, nor on how long the code runs.
pub(super) fn suit(program: &Program, launch: &Launch, model: &Parameters) -> bool {
    let fills_chip = launch.group_count() >= model.chip.wgps.into() && arrays(model) > 1;
    let has_atomics = || program.code.iter().any(|statement| statement.instruction.opcode.class() == Class::VmemAtomic);
    // Workgroups that communicate need the true order of their starts and of their requests.
    fills_chip && !has_atomics() && !program.may_wait_for_other_groups()
}

fn arrays(model: &Parameters) -> usize {
    model.chip.wgps.min(model.chip.shader_arrays) as usize
}

/// Counts a dispatch among those that are being timed, which share the threads. A comparison times two at once.
pub(super) struct Claim(());

static CLAIMS: AtomicUsize = AtomicUsize::new(0);

impl Claim {
    pub fn new() -> Claim {
        CLAIMS.fetch_add(1, Ordering::Relaxed);
        Claim(())
    }

    /// The dispatch's share of the thread pool's size, less those threads that would not lighten the busiest one.
    pub fn threads(&self, model: &Parameters, instructions: u64) -> usize {
        let (share, arrays) = (rayon::current_num_threads() / CLAIMS.load(Ordering::Relaxed), arrays(model));
        let worthwhile = (instructions / INSTRUCTIONS_PER_THREAD).min(share as u64).max(1);
        arrays.div_ceil(arrays.div_ceil(worthwhile as usize))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The threads that time one dispatch.
pub(super) struct Crew {
    threads: usize,
    arrays: usize,
    rendezvous: Rendezvous<Boundary>,
    /// Collects the stores of all threads, so that each need not keep a copy of every page.
    pub stores: Mutex<Option<Memory>>,
}

/// What passes between the arrays from one epoch to the next.
struct Boundary {
    /// By array, as the threads bring them.
    new_logs: Vec<Log>,
    /// Those of the last epoch, which every thread reads.
    logs: Arc<[Log]>,
    deal: Arc<Deal>,
    /// The array of each WGP. They are rotated, so that no array is always dealt to first.
    seats: Vec<usize>,
    taken: Vec<usize>,
    /// The arrays that have room for a workgroup.
    idle: Vec<usize>,
    /// The first cycle in which a wave may issue.
    earliest: Cycle,
    /// Empty before the first and after the last.
    epoch: Range<Cycle>,
}

impl Boundary {
    fn settle(&mut self) {
        if self.epoch.is_empty() {
            self.epoch = 0..SHORTEST;
            return;
        }
        self.logs = self.new_logs.iter_mut().map(std::mem::take).collect();

        // Hands run out only near the grid's end. The last workgroups then go to the arrays that are waiting for one.
        self.seats.rotate_left(1);
        self.idle.sort_unstable();
        let (idle, earliest) = (std::mem::take(&mut self.idle), std::mem::replace(&mut self.earliest, NEVER));
        let is_any_idle = !idle.is_empty();
        self.deal = Arc::new(self.deal.next(&mut self.taken, if is_any_idle { idle } else { self.seats.clone() }));
        self.taken.clear();

        let end = self.epoch.end;
        self.epoch = match earliest.max(end) {
            _ if is_any_idle && !self.deal.is_empty() => end..end + SHORTEST,
            NEVER.. => end..end,
            start => start..start + (start / EPOCHS_SO_FAR).clamp(SHORTEST, LONGEST),
        };
    }
}

impl Crew {
    pub fn new(threads: usize, launch: &Launch, model: &Parameters) -> Crew {
        let arrays = arrays(model);
        let seats: Vec<usize> = (0..model.chip.wgps as usize).map(|wgp| wgp % arrays).collect();
        let boundary = Boundary {
            new_logs: (0..arrays).map(|_| Log::default()).collect(),
            logs: Arc::default(),
            deal: Arc::new(Deal::first(launch.group_count(), seats.clone())),
            seats,
            taken: Vec::new(),
            idle: Vec::new(),
            earliest: NEVER,
            epoch: 0..0,
        };
        Crew { threads, arrays, rendezvous: Rendezvous::new(threads, boundary), stores: Mutex::default() }
    }

    pub fn member(&self, thread: usize) -> Member<'_> {
        Member { crew: self, thread }
    }

    /// Runs `first` on this thread and `other` on each of the rest. They are threads of their own and not the pool's,
    /// since they wait for each other.
    pub fn work<A, B: Send>(
        &self,
        first: impl FnOnce(Member<'_>) -> A,
        other: impl Fn(Member<'_>) -> B + Sync,
    ) -> (A, Vec<B>) {
        std::thread::scope(|scope| {
            let other = &other;
            let members = (1..self.threads).map(|thread| self.member(thread));
            let others: Vec<_> = members.map(|member| scope.spawn(move || other(member))).collect();
            let first = first(self.member(0));
            let results = others.into_iter().map(|thread| thread.join());
            (first, results.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect())
        })
    }

    /// The arrays that one thread runs.
    pub fn arrays_of(&self, thread: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (thread..self.arrays).step_by(self.threads)
    }
}

/// One thread of a [`Crew`].
pub(super) struct Member<'a> {
    crew: &'a Crew,
    thread: usize,
}

impl Member<'_> {
    /// Runs this thread's arrays to the end of the dispatch.
    pub fn run<const FAST: bool>(&self, chip: &mut Chip<'_, '_, FAST>) -> Result<(), Box<Abort>> {
        let result = self.run_epochs(chip);
        if result.is_err() {
            self.crew.rendezvous.call_off();
        }
        result
    }

    fn run_epochs<const FAST: bool>(&self, chip: &mut Chip<'_, '_, FAST>) -> Result<(), Box<Abort>> {
        let (crew, arrays) = (self.crew, self.crew.arrays_of(self.thread));
        let mut hands: Vec<(usize, Hand)> = arrays.clone().map(|array| (array, Hand::default())).collect();
        loop {
            let arrive = |boundary: &mut Boundary| {
                for (array, hand) in &hands {
                    boundary.new_logs[*array] = chip.memory().take_log(*array);
                    boundary.taken.extend(&hand.taken);
                    boundary.idle.extend(hand.ran_out.then_some(*array));
                    boundary.earliest = boundary.earliest.min(chip.now(chip.wgps_of(*array, crew.arrays)));
                }
            };
            let leave = |boundary: &Boundary| (boundary.logs.clone(), boundary.deal.clone(), boundary.epoch.clone());
            let (logs, deal, epoch) = crew.rendezvous.meet(arrive, Boundary::settle, leave).ok_or(Abort::Elsewhere)?;
            chip.memory().begin_epoch(&logs, arrays.clone(), epoch.clone());
            if epoch.is_empty() {
                return Ok(());
            }
            for (array, hand) in &mut hands {
                let (wgps, has_room) = (chip.wgps_of(*array, crew.arrays), hand.ran_out || epoch.start == 0);
                hand.renew(&deal, *array);
                if has_room && !deal.is_empty() {
                    chip.fill(wgps.clone(), Some(hand), epoch.start)?;
                }
                chip.take_turns(wgps, Some(hand), epoch.end)?;
            }
            if crew.threads > 1 && !chip.executor().hand_over_stores(&crew.stores) {
                return Err(Abort::OrderDependent.into());
            }
        }
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.crew.rendezvous.call_off();
        }
    }
}
