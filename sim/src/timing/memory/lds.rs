//! The LDS of one WGP: when an access has been through the banks.

use crate::intrinsics::truncate;
use crate::timing::cycle::Cycle;
use crate::timing::model;
use crate::timing::results::Level;
use crate::timing::simd::Completion;
use crate::trace::LdsPasses;

const PASS_BYTES: f64 = 128.0;

/// A pair of values: the real one, and what it would be if no access had bank conflicts.
type Both<T> = [T; 2];

/// Where passes wait for their turn.
#[derive(Clone, Copy)]
struct Queue {
    free: Both<f64>,
    passes: Both<u64>,
    cycles_per_pass: f64,
}

impl Queue {
    fn new(bytes_per_cycle: u32) -> Queue {
        Queue { free: [0.0; 2], passes: [0; 2], cycles_per_pass: PASS_BYTES * f64::from(bytes_per_cycle).recip() }
    }

    /// Queues an access, and returns the time of its first pass.
    #[inline(always)]
    fn take(&mut self, passes: Both<u8>, now: f64) -> Both<f64> {
        let starts = self.free.map(|free| later(free, now));
        for which in 0..2 {
            self.free[which] = starts[which] + f64::from(passes[which]) * self.cycles_per_pass;
            self.passes[which] += u64::from(passes[which]);
        }
        starts
    }

    fn busy_cycles(&self) -> f64 {
        self.passes[0] as f64 * self.cycles_per_pass
    }
}

/// The later of two times. Unlike `f64::max` it ignores NaNs, and so is one instruction.
#[inline(always)]
fn later(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

pub(super) struct Lds {
    halves: [Queue; 2],
    /// In WGP mode, where any SIMD reaches either half, the two also share a path.
    shared: Option<Queue>,
    pub requests: u64,
    pub with_conflict: u64,
}

impl Lds {
    pub fn new(model: &model::Lds, wgp_mode: bool) -> Lds {
        let half = Queue::new(if wgp_mode { model.wgp_mode_bandwidth } else { model.bandwidth });
        Lds {
            halves: [half; 2],
            shared: wgp_mode.then(|| Queue::new(model.wgp_mode_total)),
            requests: 0,
            with_conflict: 0,
        }
    }

    #[inline(always)]
    pub fn access(
        &mut self,
        half: usize,
        passes: LdsPasses,
        stores: bool,
        now: Cycle,
        model: &model::Lds,
    ) -> Completion {
        self.requests += 1;
        self.with_conflict += u64::from(passes.conflicts != 0);
        let counts = [passes.total, passes.total - passes.conflicts];
        let mut starts = self.halves[half % 2].take(counts, now as f64);
        if let Some(shared) = &mut self.shared {
            let admitted = shared.take(counts, now as f64);
            starts = [0, 1].map(|which| later(starts[which], admitted[which]));
        }
        let (first, spread) = (truncate(starts[0]), u32::from(passes.total.saturating_sub(1)));
        let conflict = (first - truncate(starts[1]) + Cycle::from(passes.conflicts)).min(u32::MAX.into()) as u32;
        let latency = if stores { model.store_latency } else { model.latency };
        let latency = latency + u32::from(passes.further_dwords) * model.dword_latency;
        Completion { done: first + Cycle::from(spread + latency), spread, conflict, level: Level::Lds }
    }

    /// The bytes moved, without the passes that conflicts added.
    pub fn bytes(&self) -> f64 {
        self.halves.iter().map(|half| half.passes[1] as f64 * PASS_BYTES).sum()
    }

    /// The busy cycles of the shared path, or the mean of the two halves if that is higher.
    pub fn busy_cycles(&self) -> f64 {
        let halves = self.halves.iter().map(Queue::busy_cycles).sum::<f64>() / 2.0;
        self.shared.as_ref().map_or(halves, |shared| shared.busy_cycles().max(halves))
    }
}
