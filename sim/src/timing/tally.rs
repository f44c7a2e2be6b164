//! What a chip has counted by the end of a run, and the result that follows from it.

use super::memory::Memory;
use super::model::Parameters;
use super::occupancy::{Footprint, Occupancy};
use super::op::{Kind, Op};
use super::results::{Resource, Timing, Usage};
use super::sample::Grid;
use super::simd::{Ledger, sum_issued};

pub(super) struct Tally {
    pub model: Parameters,
    pub grid: Grid,
    pub wgps: u32,
    pub footprint: Footprint,
    pub occupancy: Occupancy,
    pub ledger: Ledger,
    pub memory: Memory,
}

impl Tally {
    /// Adds what another thread has counted on these shader arrays.
    pub fn absorb(&mut self, mut other: Tally, arrays: impl Iterator<Item = usize>) {
        arrays.for_each(|array| self.memory.adopt(&mut other.memory, array));
        self.ledger.absorb(other.ledger);
    }

    /// `ops` holds the rest of the accounts.
    pub fn into_timing(self, ops: &[Op]) -> Timing {
        let Tally { model, ledger, memory, .. } = self;
        let sample = self.grid.sample(ledger.last_end(), ledger.instructions);
        let (scale, simds) = (sample.map_or(1.0, |(sample, _)| sample.scale), f64::from(self.wgps) * 4.0);
        let valu = |op: &Op| u32::from(matches!(op.kind, Kind::Valu));
        let trans = |op: &Op| u32::from(op.transcendental) * u32::from(op.timing.issue) * model.valu.trans_interval;
        let units = [
            (Resource::Valu, sum_issued(ops, |op| valu(op) * u32::from(op.timing.occupies))),
            (Resource::Trans, sum_issued(ops, trans)),
            (Resource::Salu, sum_issued(ops, |op| u32::from(matches!(op.kind, Kind::Salu)))),
        ];
        let units = units.map(|(unit, cycles)| (unit, cycles as f64 / simds));
        let vopd_rate = sum_issued(ops, |op| op.dual.into()) as f64 / sum_issued(ops, valu).max(1) as f64;
        let (mut timing, mut level_latencies) = ledger.close(ops, scale);
        timing.cycles += sample.map_or(0, |(_, untimed_cycles)| untimed_cycles);
        timing.microseconds = timing.cycles as f64 / f64::from(model.chip.clock);
        timing.levels = memory.traffic(scale, timing.microseconds, &mut level_latencies);

        let part = self.grid.part();
        if let Some((mut sample, _)) = sample {
            sample.error += self.grid.error_of_caches(&timing);
            (timing.waves, timing.sample) = (sample.groups * u64::from(self.footprint.waves()), Some(sample));
        }
        let usage = |(resource, cycles): (Resource, f64)| {
            let of_chip = match resource {
                Resource::L2 | Resource::Mall | Resource::Dram => part.chip_share,
                _ => part.share_of_wgps(),
            };
            Usage { resource, share: (cycles * (scale * of_chip / timing.cycles.max(1) as f64)).min(1.0) }
        };
        timing.usage = units.into_iter().chain(memory.busy()).filter(|&(_, cycles)| cycles > 0.0).map(usage).collect();
        timing.usage.sort_by(|a, b| b.share.total_cmp(&a.share));
        timing.wgps_used = if timing.sample.is_some() { model.chip.wgps } else { self.wgps };
        Timing { vopd_rate, occupancy: self.occupancy, wgps: model.chip.wgps, ..timing }
    }
}
