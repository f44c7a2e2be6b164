//! The memory operations that a wave has in flight.

use super::super::{Cause, Cycle};
use crate::intrinsics::prefetch;

/// A counter is six bits wide, and an instruction that would overflow it waits.
pub(super) const MOST_PENDING: u8 = 63;

/// No wait can ask about an operation further back.
const REMEMBERED: u8 = MOST_PENDING + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counter {
    Vm,
    Vs,
    Ds,
    Km,
}

impl Counter {
    const ALL: [Counter; 4] = [Counter::Vm, Counter::Vs, Counter::Ds, Counter::Km];

    #[inline(always)]
    pub fn cause(self) -> Cause {
        match self {
            Counter::Vm => Cause::Vmcnt,
            Counter::Vs => Cause::Vscnt,
            Counter::Ds => Cause::Dscnt,
            Counter::Km => Cause::Kmcnt,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pending {
    pub done: Cycle,
    pub statement: u32,
    /// How much sooner it would be done without LDS bank conflicts.
    pub conflict: u32,
}

/// For each counter, a ring of operations in order of completion. One stays until a wait covers it, even if it is
/// long done.
#[repr(C, align(64))]
pub(super) struct Counters {
    /// When the last is done.
    latest: [Cycle; 4],
    /// The place after the last.
    ends: [u8; 4],
    lens: [u8; 4],
    rings: Rings,
}

#[repr(align(64))]
struct Rings([[Pending; REMEMBERED as usize]; 4]);

impl Counters {
    pub fn new() -> Counters {
        Counters { latest: [0; 4], ends: [0; 4], lens: [0; 4], rings: Rings([[Pending::default(); _]; 4]) }
    }

    /// The operation that is `nth` from the end, counting from 1.
    #[inline(always)]
    fn back(&mut self, counter: Counter, nth: u8) -> &mut Pending {
        &mut self.rings.0[counter as usize][usize::from(self.ends[counter as usize].wrapping_sub(nth) % REMEMBERED)]
    }

    #[inline(always)]
    fn len(&self, counter: Counter) -> u8 {
        self.lens[counter as usize]
    }

    /// Returns when the operation is done, which but for a scalar one is not before an earlier one of its class.
    #[inline(always)]
    pub fn push(&mut self, counter: Counter, mut pending: Pending) -> Cycle {
        let (index, mut nth) = (counter as usize, 1);
        self.ends[index] = self.ends[index].wrapping_add(1);
        self.lens[index] = (self.lens[index] + 1).min(REMEMBERED);
        self.latest[index] = self.latest[index].max(pending.done);
        if counter == Counter::Km {
            while nth < self.len(counter) && self.back(counter, nth + 1).done > pending.done {
                *self.back(counter, nth) = *self.back(counter, nth + 1);
                nth += 1;
            }
        } else {
            pending.done = self.latest[index];
        }
        *self.back(counter, nth) = pending;
        pending.done
    }

    /// Leaves at most `most` operations, and returns the last of those that had to finish.
    #[inline(always)]
    pub fn drain(&mut self, counter: Counter, most: u8) -> Option<Pending> {
        if self.len(counter) <= most {
            return None;
        }
        let last = *self.back(counter, most + 1);
        self.lens[counter as usize] = most;
        // An empty ring starts again, so that little of it is ever touched.
        self.ends[counter as usize] &= 0u8.wrapping_sub((most > 0).into());
        Some(last)
    }

    /// The same for `lgkmcnt`, the sum of two counters.
    #[inline(always)]
    pub fn drain_lgkm(&mut self, most: u8) -> Option<(Counter, Pending)> {
        match self.len(Counter::Km) {
            0 => Some(Counter::Ds).zip(self.drain(Counter::Ds, most)),
            _ => self.drain_both(most),
        }
    }

    fn drain_both(&mut self, most: u8) -> Option<(Counter, Pending)> {
        if self.len(Counter::Ds) == 0 {
            return Some(Counter::Km).zip(self.drain(Counter::Km, most));
        }
        (most..self.len(Counter::Ds) + self.len(Counter::Km)).fold(None, |_, _| {
            let mut first = |counter| (self.len(counter) > 0).then(|| self.back(counter, self.len(counter)).done);
            let (lds, scalar) = (first(Counter::Ds), first(Counter::Km));
            let is_lds = scalar.is_none_or(|scalar| lds.is_some_and(|lds| lds < scalar));
            let counter = if is_lds { Counter::Ds } else { Counter::Km };
            Some(counter).zip(self.drain(counter, self.len(counter) - 1))
        })
    }

    /// Those that have anything pending.
    #[inline(always)]
    pub fn busy(&self) -> impl Iterator<Item = Counter> + use<> {
        let lens = self.lens;
        Counter::ALL.into_iter().filter(move |&counter| lens[counter as usize] > 0)
    }

    pub fn clear(&mut self) {
        (self.latest, self.ends, self.lens) = ([0; 4], [0; 4], [0; 4]);
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.latest);
        self.rings.0.iter().for_each(|ring| prefetch(&ring[0]));
    }
}
