//! The memory operations that a wave has in flight.

use std::collections::VecDeque;

use super::super::{Cause, Cycle};

/// A counter is six bits wide, and an instruction that would overflow it waits.
pub(super) const MOST_PENDING: u8 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counter {
    Vm,
    Vs,
    Ds,
    Km,
}

impl Counter {
    pub fn cause(self) -> Cause {
        match self {
            Counter::Vm => Cause::Vmcnt,
            Counter::Vs => Cause::Vscnt,
            Counter::Ds => Cause::Dscnt,
            Counter::Km => Cause::Kmcnt,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pending {
    pub done: Cycle,
    pub statement: u32,
    /// How much sooner it would be done without LDS bank conflicts.
    pub conflict: u32,
}

/// Each queue is in order of completion. An operation stays until a wait covers it, even if it is long done.
#[derive(Default)]
pub(super) struct Counters([VecDeque<Pending>; 4]);

impl Counters {
    /// Returns when the operation is done, which is not before an earlier one of its class.
    #[inline]
    pub fn push(&mut self, counter: Counter, mut pending: Pending) -> Cycle {
        let queue = &mut self.0[counter as usize];
        if counter == Counter::Km {
            queue.insert(queue.partition_point(|earlier| earlier.done <= pending.done), pending);
        } else {
            pending.done = queue.back().map_or(pending.done, |last| last.done.max(pending.done));
            queue.push_back(pending);
        }
        pending.done
    }

    /// Leaves at most `most` operations, and returns the last of those that had to finish.
    #[inline]
    pub fn drain(&mut self, counter: Counter, most: u8) -> Option<Pending> {
        let queue = &mut self.0[counter as usize];
        (most.into()..queue.len()).fold(None, |_, _| queue.pop_front())
    }

    /// The same for `lgkmcnt`, the sum of two counters.
    #[inline]
    pub fn drain_lgkm(&mut self, most: u8) -> Option<(Counter, Pending)> {
        let [_, _, lds, scalar] = &mut self.0;
        (most.into()..lds.len() + scalar.len()).fold(None, |_, _| {
            if scalar.front().is_none_or(|scalar| lds.front().is_some_and(|lds| lds.done < scalar.done)) {
                Some(Counter::Ds).zip(lds.pop_front())
            } else {
                Some(Counter::Km).zip(scalar.pop_front())
            }
        })
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(VecDeque::clear);
    }
}
