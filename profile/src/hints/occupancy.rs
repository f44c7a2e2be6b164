//! Too few waves on a SIMD to hide latency, for want of VGPRs or LDS.
//!
//! The dispatch is timed again on a chip with twice as much of both, which is the same as the kernel using half.

use wavesim_sim::timing::{self, Footprint, Limit, Limiter, TimingOptions};
use wavesim_transforms::post_ra::pressure;

use super::{Case, Evidence, Hint};

/// Halving a kernel's registers or tiles has costs of its own, which this saving leaves out.
const WORTH_SHRINKING: f64 = 0.1;

pub fn find(case: &Case) -> Vec<Hint> {
    let (run, now) = (case.run, case.timing.occupancy);
    let has_waiting_groups = run.inputs.launch.group_count() > u64::from(now.groups_per_wgp * case.timing.wgps);
    let is_short = matches!(now.limiter, Limiter::Vgprs | Limiter::Lds) && has_waiting_groups;
    if !is_short || !matches!(case.timing.limit(), Limit::Latency(_)) {
        return Vec::new();
    }
    let doubled = [("simd.vgprs", run.model.simd.vgprs), ("lds.size", run.model.lds.size)]
        .map(|(key, old)| (key, 2 * i64::from(old)));
    let mut roomier = run.model.clone();
    if doubled.iter().any(|&(key, value)| roomier.set_value(key, value).is_err()) {
        return Vec::new();
    }
    let footprint = Footprint::of(case.program, &run.inputs.launch);
    let better = timing::occupancy(&roomier, &footprint);
    let fits = |footprint| timing::occupancy(&run.model, &footprint).groups_per_wgp >= better.groups_per_wgp;
    let most = |used: u32, step: u32, with: &dyn Fn(u32) -> Footprint| {
        let enough = (1..=used / step).rev().map(|steps| steps * step).find(|&less| fits(with(less)));
        enough.filter(|_| !fits(with(used))).map(|enough| [used, enough])
    };
    let vgprs = most(footprint.vgprs, 1, &|vgprs| Footprint { vgprs, lds_bytes: 0, ..footprint });
    let lds_bytes = most(footprint.lds_bytes, 128, &|lds_bytes| Footprint { vgprs: 1, lds_bytes, ..footprint });

    let idle = 1.0 - case.timing.usage.first().map_or(0.0, |busiest| busiest.share);
    let estimate = idle.min(1.0 - f64::from(now.groups_per_wgp) / f64::from(better.groups_per_wgp));
    let change = |options: &mut TimingOptions| options.model = roomier.clone().into();
    let Some(saving) =
        (estimate >= WORTH_SHRINKING).then(|| case.retimer.saving(change, WORTH_SHRINKING, estimate)).flatten()
    else {
        return Vec::new();
    };
    let at = if now.limiter == Limiter::Lds {
        case.statements(|at| case.instruction(at).opcode.class().is_lds()).first().copied()
    } else {
        let live = pressure(case.program);
        case.statements(|_| true).into_iter().max_by_key(|&at| live[at].vgprs)
    };
    let evidence =
        Evidence::Occupancy { waves: now.waves_per_simd, better_waves: better.waves_per_simd, vgprs, lds_bytes };
    vec![Hint { at: at.unwrap_or(case.program.start), evidence, saving }]
}
