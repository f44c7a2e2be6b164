//! A grid that leaves most of the chip idle.
//!
//! Only the author can divide the work differently, so this saving is an estimate. The time beyond the latencies that
//! any kernel has is divided among more waves, as far as the busiest resource allows.

use wavesim_sim::timing::Resource;

use super::{Case, Evidence, Hint, Saving};

/// The waves on each SIMD that count as keeping it busy.
const BUSY_WAVES: u64 = 4;
/// The trips to DRAM that no division saves: for the arguments, for the data, and one more.
const FIXED_TRIPS: f64 = 3.0;
/// Dividing the work anew is a large change, and the estimate is rough. It must also save more than those trips take.
const WORTH_DIVIDING: f64 = 0.3;

pub fn find(case: &Case) -> Vec<Hint> {
    let (timing, model) = (case.timing, &case.run.model);
    let (groups, wgps) = (case.run.inputs.launch.group_count(), u64::from(timing.wgps));
    let simds = 4 * wgps;
    // Where the user gave no grid, the one workgroup is wavesim's choice.
    if !case.run.is_grid_given || groups >= wgps && timing.waves >= 2 * simds {
        return Vec::new();
    }
    let enough_waves = simds * BUSY_WAVES.min(timing.occupancy.waves_per_simd.into());
    let enough_groups = enough_waves.div_ceil(timing.waves / groups).next_multiple_of(wgps);
    let of_whole_chip = timing.usage.iter().map(|usage| match usage.resource {
        Resource::L1 | Resource::L2 | Resource::Mall | Resource::Dram => usage.share,
        _ => usage.share * f64::from(timing.wgps_used) / wgps as f64,
    });
    let cycles = timing.cycles as f64;
    let fixed = cycles.min(FIXED_TRIPS * f64::from(model.dram.latency));
    let divided = fixed + (cycles - fixed) * groups as f64 / enough_groups as f64;
    let saved = cycles - divided.max(cycles * of_whole_chip.fold(0.0, f64::max));
    let hint = Hint {
        at: case.program.start,
        evidence: Evidence::SmallGrid { groups, waves: timing.waves, wgps: timing.wgps, enough_groups },
        saving: Saving { cycles: saved as u64, is_measured: false, on_full_gpu: None },
    };
    Vec::from_iter((saved >= fixed.max(WORTH_DIVIDING * cycles)).then_some(hint))
}
