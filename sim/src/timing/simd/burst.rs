//! Issues consecutive single-cycle VALU instructions of one wave as a *burst*.
//!
//! While nothing else happens in the SIMD, the wave that has won the VALU wins it again in the next cycle. So it can
//! issue them in one loop, without being put to sleep and chosen again for each.

use super::context::{Context, Environment};
use super::units::Units;
use super::wave::Wave;
use crate::timing::cycle::{Cycle, NEVER};
use crate::timing::op::Port;

impl Units {
    /// Issues a wave's instruction `now`, and those that can follow it before the cycle `until`. Returns the last cycle.
    #[inline(always)]
    pub(super) fn issue_burst<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        mut now: Cycle,
        until: Cycle,
        context: &mut Context<'a, E>,
    ) -> Result<Cycle, E::Error> {
        self.charge_queueing(wave, Port::Valu, now, context);
        context.stamp(wave, now, &self.params)?;
        let (mut op, until) = (wave.op, if wave.delay.1 == 0 { until } else { -NEVER });
        loop {
            op.issued.update(|count| count + 1);
            self.valu.issue(op, Port::Valu, &mut wave.vector, wave.tag, now);
            // The host can predict none of the three conditions, so they share one branch. A burst ends if the next
            // instruction is not eligible, `until` is reached or the VALU's queue is full; each makes its term
            // negative.
            if (Cycle::from(op.continues_burst) - 1) | (until - (now + 2)) | (now + 1 - self.valu.open(Port::Valu)) < 0
            {
                break;
            }
            let Some(next) = wave.rest.next() else { break };
            (op, now) = (next, now + 1);
            wave.consume_fetched(op, now, &self.params);
            context.ledger.instructions += 1;
        }
        (wave.op, wave.ready) = (op, now + 1);
        (wave.immediate_from, wave.after_immediate) = (now + self.params.immediate_gap, false);
        self.valu_issued(wave, now, context);
        self.ready.close_before(now + 1);
        if self.step(wave, now, context) {
            self.prepare_inline(wave, context)?;
        }
        Ok(now)
    }
}
