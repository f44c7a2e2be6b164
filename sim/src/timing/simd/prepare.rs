//! Prepares a wave for its next issue: takes it past any immediates, and puts it to sleep until the next instruction
//! for a unit has its operands.

use super::context::{Context, Environment};
use super::counters::Counter;
use super::interlocks::Interlocks;
use super::units::Units;
use super::wave::Wave;
use crate::timing::cycle::Cycle;
use crate::timing::op::{Dependency, Kind, Port};
use crate::timing::results::Cause;

impl Units {
    #[inline(always)]
    pub(super) fn interlocks<'a, 'i, E: Environment>(
        &'i self,
        wave: &'i mut Wave<'a>,
        context: &'i mut Context<'a, E>,
    ) -> Interlocks<'i, 'a, E> {
        Interlocks { wave, valu: &self.valu, context }
    }

    #[inline(never)]
    pub(super) fn prepare<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, E>,
    ) -> Result<(), E::Error> {
        self.prepare_inline(wave, context)
    }

    /// The body of [`prepare`](Self::prepare). It is inlined only after VALU and LDS instructions, which are the
    /// commonest.
    #[inline(always)]
    pub(super) fn prepare_inline<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, E>,
    ) -> Result<(), E::Error> {
        loop {
            let op = wave.op;
            if let Some((until, cause)) = context.env.stall(wave) {
                context.accounts().stall_external(wave, until, cause);
            }
            let goes_on = if op.port == Port::Valu && wave.active {
                self.await_port(wave, Port::Valu, context)
            } else if op.port == Port::Lds && wave.active {
                self.await_port(wave, Port::Lds, context)
            } else if let Kind::LgkmWait(most) = op.kind {
                self.interlocks(wave, context).lgkm(most);
                self.pass_wait(wave, context)?
            } else if let Kind::Delay(next, later) = op.kind {
                self.pass_delay(wave, next, later, context)?
            } else {
                self.prepare_other(wave, context)?
            };
            if !goes_on {
                return Ok(());
            }
        }
    }

    /// Handles the less common instructions. Like the functions below, it returns true if the wave has moved on to
    /// another instruction, which must be prepared in turn.
    #[inline(never)]
    fn prepare_other<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let op = wave.op;
        if op.port == Port::Free || (op.skippable && !wave.active) {
            self.pass(wave, context)
        } else if op.port == Port::Vmem {
            context.env.expect_access(wave);
            Ok(self.await_port(wave, Port::Vmem, context))
        } else {
            self.loading =
                self.loading & !(1 << wave.slot) | u32::from(matches!(op.kind, Kind::ScalarLoad)) << wave.slot;
            Ok(self.await_port(wave, op.port, context))
        }
    }

    /// Puts a wave to sleep until only its port can keep it from issuing.
    #[inline(always)]
    fn await_port<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        port: Port,
        context: &mut Context<'a, E>,
    ) -> bool {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        interlocks.operands(op, port);
        interlocks.supply(op);
        self.ready.add(wave.slot, port, context.earliest(wave));
        false
    }

    /// Passes an `s_delay_alu`. It takes no cycle of its own, unless it follows an immediate.
    #[inline(always)]
    fn pass_delay<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        next: Dependency,
        later: (Dependency, u8),
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        interlocks.fetch(op);
        if std::mem::take(&mut interlocks.wave.after_immediate) {
            interlocks.stall(interlocks.wave.ready + 1, Cause::Control);
        }
        wave.delay = later;
        let now = context.earliest(wave);
        context.stamp(wave, now, &self.params)?;
        let goes_on = self.step(wave, now, context);
        if goes_on {
            self.interlocks(wave, context).delay(next);
        }
        Ok(goes_on)
    }

    /// Issues a wait whose counters have been satisfied.
    #[inline(always)]
    fn pass_wait<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let op = wave.op;
        self.interlocks(wave, context).supply(op);
        context.accounts().stall_branchless(wave, wave.immediate_from, Cause::Control);
        let now = context.earliest(wave);
        context.stamp_immediate(wave, now, &self.params)?;
        Ok(self.step(wave, now, context))
    }

    /// Passes any other immediate.
    #[inline(always)]
    fn pass<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        match op.kind {
            Kind::VmWait(most) => interlocks.counter(Counter::Vm, most),
            Kind::Wait(wait) => interlocks.counters(&wait),
            Kind::End => interlocks.all_counters(),
            Kind::DepCtr(wait) => interlocks.dependency_counters(wait),
            Kind::Nop(_) => interlocks.stall(interlocks.wave.sources_read, Cause::MemoryQueue),
            Kind::Valu | Kind::Lds(_) | Kind::Vmem(_) => interlocks.exec_mask(),
            _ => {}
        }
        interlocks.supply(op);
        if !matches!(op.kind, Kind::Barrier | Kind::Message { .. }) {
            interlocks.stall(interlocks.wave.immediate_from, Cause::Control);
        }
        if let Kind::Nop(cycles) = op.kind {
            interlocks.stall(interlocks.wave.ready + Cycle::from(cycles), Cause::Control);
        }

        let now = context.earliest(wave);
        match op.kind {
            // These affect other waves, or wait for a time that may still change, so they must issue in order of time.
            Kind::DepCtr(_)
            | Kind::Priority(_)
            | Kind::Barrier
            | Kind::Message { .. }
            | Kind::Invalidate(_)
            | Kind::End => {
                self.ready.add(wave.slot, Port::Free, now);
                Ok(false)
            }
            _ => self.issue_immediate(wave, now, context),
        }
    }
}
