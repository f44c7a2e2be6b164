//! The LDS of one WGP: when an access has been through the banks.

use super::super::simd::Completion;
use super::super::{Cycle, Level, model};
use super::cache::Pipe;
use super::lanes::Passes;

const PASS_BYTES: u32 = 128;

/// Where passes queue.
#[derive(Clone)]
struct Queues {
    halves: [Pipe; 2],
    /// In WGP mode, where any SIMD reaches either half, the two also share a path.
    shared: Option<Pipe>,
}

impl Queues {
    /// Returns the cycle of the last pass.
    #[inline(always)]
    fn take(&mut self, half: usize, passes: u32, now: Cycle) -> Cycle {
        let bytes = (passes * PASS_BYTES).into();
        let admitted = self.shared.as_mut().map_or(now, |shared| shared.take(now, bytes));
        self.halves[half].take(now, bytes).max(admitted) + Cycle::from(passes.max(1) - 1)
    }
}

pub(super) struct Lds {
    queues: Queues,
    /// As they would be if no access had conflicts.
    unhindered: Queues,
    pub requests: u64,
    pub without_conflict: u64,
}

impl Lds {
    pub fn new(model: &model::Lds, wgp_mode: bool) -> Lds {
        let half = Pipe::new(if wgp_mode { model.wgp_mode_bandwidth } else { model.bandwidth }.into(), 0);
        let shared = wgp_mode.then(|| Pipe::new(model.wgp_mode_total.into(), 0));
        let queues = Queues { halves: [half.clone(), half], shared };
        Lds { unhindered: queues.clone(), queues, requests: 0, without_conflict: 0 }
    }

    #[inline(always)]
    pub fn access(&mut self, half: usize, passes: Passes, stores: bool, now: Cycle, model: &model::Lds) -> Completion {
        let [total, conflicts, further_dwords] = [passes.total, passes.conflicts, passes.further_dwords].map(u32::from);
        self.requests += 1;
        self.without_conflict += u64::from(conflicts == 0);
        let latency = if stores { model.store_latency } else { model.latency } + further_dwords * model.dword_latency;
        let last = self.queues.take(half, total, now);
        let conflict = (last - self.unhindered.take(half, total - conflicts, now)).clamp(0, u32::MAX.into()) as u32;
        Completion { done: last + Cycle::from(latency), spread: total.saturating_sub(1), conflict, level: Level::Lds }
    }

    /// Without what conflicts added.
    pub fn bytes(&self) -> f64 {
        self.unhindered.halves.iter().map(|half| half.bytes).sum()
    }

    /// Of the busier: the shared path, or the mean of the halves.
    pub fn busy_cycles(&self) -> f64 {
        let halves = self.queues.halves.iter().map(Pipe::busy_cycles).sum::<f64>() / 2.0;
        self.queues.shared.as_ref().map_or(halves, |shared| shared.busy_cycles().max(halves))
    }
}
