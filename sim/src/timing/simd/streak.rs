//! Plain VALU instructions, of which a wave mostly has several in a row.
//!
//! While nothing else happens in the SIMD, the wave that has won the VALU wins it again. So it can issue them in one go,
//! without being put to sleep and chosen anew for each.

use super::super::op::Port;
use super::super::{Cycle, NEVER};
use super::{Context, Outside, Units, Wave};
use crate::Fault;

impl<'a> Units<'a> {
    /// Issues a wave's instruction `now`, and those that can follow it before the cycle `until`. Returns the last cycle.
    #[inline(always)]
    pub(super) fn issue_streak<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        mut now: Cycle,
        until: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<Cycle, Box<Fault>> {
        self.charge_queueing(wave, Port::Valu, now, context);
        context.stamp(wave, now, &self.figures)?;
        let (mut op, until) = (wave.op, if wave.delay.1 == 0 { until } else { -NEVER });
        loop {
            op.issued.update(|count| count + 1);
            self.valu.issue(op, wave, Port::Valu, now);
            // The host cannot predict any of the three, so they share one branch: a negative number ends the streak.
            if (Cycle::from(op.leads_on) - 1) | (until - (now + 2)) | (now + 1 - self.valu.open(Port::Valu)) < 0 {
                break;
            }
            let Some(next) = wave.rest.next() else { break };
            (op, now) = (next, now + 1);
            wave.take_bytes(op, now, &self.figures);
        }
        (wave.op, wave.ready) = (op, now + 1);
        (wave.immediate_from, wave.after_immediate) = (now + self.figures.immediate_gap, false);
        (self.last_issue[Port::Valu as usize], self.free[Port::Valu as usize]) = (now, now + 1);
        self.ready.close_before(now + 1);
        if op.writes_exec {
            wave.exec_known = self.valu.execute(wave.vector.exec_writer) + Cycle::from(context.model.valu.to_exec);
        }
        if self.step(wave, now, context) {
            self.prepare_inline(wave, context)?;
        }
        Ok(now)
    }
}
