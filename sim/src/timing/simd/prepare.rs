//! Taking a wave past the instructions that need no unit, and making it wait for the first that does.

use super::super::op::{Dependency, Kind, Port};
use super::super::{Cause, Cycle};
use super::counters::Counter;
use super::interlocks::Interlocks;
use super::{Context, Outside, Units, Wave};
use crate::Fault;

impl<'a> Units<'a> {
    #[inline(always)]
    pub(super) fn interlocks<'i, O: Outside>(
        &'i self,
        wave: &'i mut Wave<'a>,
        context: &'i mut Context<'_, O>,
    ) -> Interlocks<'i, 'a> {
        Interlocks {
            limits: &context.program.target.counters,
            wave,
            valu: &self.valu,
            figures: &self.figures,
            model: &context.model,
            books: context.ledger.bookkeeper(!O::PLAIN),
        }
    }

    #[inline(never)]
    pub(super) fn prepare<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, O>,
    ) -> Result<(), Box<Fault>> {
        self.prepare_inline(wave, context)
    }

    /// Most instructions are plain VALU or LDS ones, so only their paths have a copy of this.
    #[inline(always)]
    pub(super) fn prepare_inline<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, O>,
    ) -> Result<(), Box<Fault>> {
        loop {
            let op = wave.op;
            if let Some((until, cause)) = context.outside.hold(wave) {
                context.books().hold_outside(wave, until, cause);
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

    /// This and the next few return whether the wave is ready to look at another instruction.
    #[inline(never)]
    fn prepare_other<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        context: &mut Context<'a, O>,
    ) -> Result<bool, Box<Fault>> {
        let op = wave.op;
        if op.port == Port::Free || (op.skippable && !wave.active) {
            self.pass(wave, context)
        } else if op.port == Port::Vmem {
            context.outside.expect_access(wave);
            Ok(self.await_port(wave, Port::Vmem, context))
        } else {
            self.loading =
                self.loading & !(1 << wave.slot) | u32::from(matches!(op.kind, Kind::ScalarLoad)) << wave.slot;
            Ok(self.await_port(wave, op.port, context))
        }
    }

    /// Puts a wave to sleep until only its port can keep it from issuing.
    #[inline(always)]
    fn await_port<O: Outside>(&mut self, wave: &mut Wave<'a>, port: Port, context: &mut Context<'_, O>) -> bool {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        interlocks.operands(op, port);
        interlocks.supply(op);
        self.ready.add(wave.slot, port, context.earliest(wave));
        false
    }

    /// An `s_delay_alu` takes no cycle of its own, but for one after an instruction without a unit.
    #[inline(always)]
    fn pass_delay<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        next: Dependency,
        later: (Dependency, u8),
        context: &mut Context<'a, O>,
    ) -> Result<bool, Box<Fault>> {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        interlocks.fetch(op);
        if std::mem::take(&mut interlocks.wave.after_immediate) {
            interlocks.hold(interlocks.wave.ready + 1, Cause::Control);
        }
        wave.delay = later;
        let now = context.earliest(wave);
        context.stamp(wave, now, &self.figures)?;
        let goes_on = self.step(wave, now, context);
        if goes_on {
            self.interlocks(wave, context).delay(next);
        }
        Ok(goes_on)
    }

    /// The rest of a wait, once its counters are satisfied.
    #[inline(always)]
    fn pass_wait<O: Outside>(&mut self, wave: &mut Wave<'a>, context: &mut Context<'a, O>) -> Result<bool, Box<Fault>> {
        let op = wave.op;
        self.interlocks(wave, context).supply(op);
        context.books().hold_blindly(wave, wave.immediate_from, Cause::Control);
        let now = context.earliest(wave);
        context.stamp_immediate(wave, now, &self.figures)?;
        Ok(self.step(wave, now, context))
    }

    /// Any other instruction that needs no unit.
    #[inline(always)]
    fn pass<O: Outside>(&mut self, wave: &mut Wave<'a>, context: &mut Context<'a, O>) -> Result<bool, Box<Fault>> {
        let (op, mut interlocks) = (wave.op, self.interlocks(wave, context));
        match op.kind {
            Kind::VmWait(most) => interlocks.counter(Counter::Vm, most),
            Kind::Wait(wait) => interlocks.counters(&wait),
            Kind::End => interlocks.all_counters(),
            Kind::DepCtr(wait) => interlocks.dependency_counters(wait),
            Kind::Nop(_) => interlocks.hold(interlocks.wave.sources_read, Cause::MemoryQueue),
            Kind::Valu | Kind::Lds(_) | Kind::Vmem(_) => interlocks.exec_mask(),
            _ => {}
        }
        interlocks.supply(op);
        if !matches!(op.kind, Kind::Barrier | Kind::Message { .. }) {
            interlocks.hold(interlocks.wave.immediate_from, Cause::Control);
        }
        if let Kind::Nop(cycles) = op.kind {
            interlocks.hold(interlocks.wave.ready + Cycle::from(cycles), Cause::Control);
        }

        let now = context.earliest(wave);
        match op.kind {
            // These touch what others see, or wait for a time that may still change.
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
