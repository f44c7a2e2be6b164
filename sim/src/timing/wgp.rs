//! One WGP: its four SIMDs take turns at what they share, in exact order of time.

use super::simd::{Context, Limits, Outside, Pause, Simd};
use super::{Cycle, NEVER};
use crate::Fault;

pub(super) struct Wgp<'a> {
    pub simds: [Simd<'a>; 4],
    /// For each SIMD, the slots of the waves that hold VGPRs.
    pub vgpr_holders: [u32; 4],
    /// The workgroups in each half of the LDS. In CU mode they run on the CU beside it.
    pub groups: [u32; 2],
    pub next_simd: usize,
}

impl<'a> Wgp<'a> {
    /// Runs until there is a notice. False if it is empty first, or needs something beyond itself after `horizon`.
    #[inline(always)]
    pub fn run_to_notice(
        &mut self,
        horizon: Cycle,
        context: &mut Context<'a, impl Outside>,
    ) -> Result<bool, Box<Fault>> {
        // The soonest that another SIMD could start a wave on one, or wake a wave that is at a barrier.
        let chip = context.model.chip;
        let reaches = [chip.launch_latency, chip.barrier_latency.min(chip.launch_latency)].map(Cycle::from);
        let mut turns: [Cycle; 4] = std::array::from_fn(|index| self.simds[index].now() << 2 | index as Cycle);
        loop {
            // The earliest SIMD and the time of the next, without a branch.
            let [a, b, c, d] = turns;
            let (least, others) = (a.min(b).min(c.min(d)), a.min(b).max(c.min(d)).min(a.max(b).min(c.max(d))) >> 2);
            if least >= NEVER << 2 {
                return Ok(false);
            }
            let (first, simd) = (least & 3, &mut self.simds[least as usize % 4]);
            let any = (others + reaches[usize::from(simd.has_waves_at_barrier())]).min(NEVER) - 1;
            let pause = simd.run(Limits { any, wgp: others, chip: horizon }, context)?;
            if pause == Pause::Chip || !context.notices.is_empty() {
                return Ok(pause != Pause::Chip);
            }
            turns[first as usize % 4] = simd.now() << 2 | first;
        }
    }
}
