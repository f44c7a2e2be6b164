//! Taking a wave from one instruction to the next.

use wavesim_isa::Wait;

use super::super::op::{Kind, Op, Port, Transfer};
use super::super::{Cause, Cycle, Level, Resource};
use super::counters::{Counter, Pending};
use super::interlocks::Interlocks;
use super::{Completion, Context, Event, MEMORY_HISTORY, Notice, Outside, Simd};
use crate::Fault;
use crate::exec::Stop;

/// The wave's instruction buffer holds lines of this many bytes.
const FETCH_LINE: u32 = 64;

impl Simd {
    #[inline(always)]
    fn interlocks<'a, O>(&'a mut self, slot: usize, context: &'a mut Context<'_, O>) -> Interlocks<'a> {
        Interlocks { wave: &mut self.waves[slot], valu: &self.valu, model: &context.model, ledger: &mut context.ledger }
    }

    /// Takes a wave past the instructions that need no unit, and makes it wait for the first that does.
    #[inline(always)]
    pub(super) fn prepare<O: Outside>(&mut self, slot: usize, context: &mut Context<'_, O>) -> Result<(), Fault> {
        loop {
            let wave = &mut self.waves[slot];
            let op = &context.ops[wave.at as usize];
            if let Some((until, cause)) = context.outside.hold(wave, op) {
                context.ledger.hold_outside(wave, until, cause);
            }
            if op.port == Port::Free || (op.skippable && wave.exec == 0) {
                if self.pass(slot, op, context)? {
                    continue;
                }
                return Ok(());
            }
            let mut interlocks = self.interlocks(slot, context);
            interlocks.operands(op);
            interlocks.supply(op);
            let at = self.earliest(slot, context);
            self.ready.add(slot, op.port, at);
            return Ok(());
        }
    }

    /// The earliest stamp for the wave's next instruction, once its interlocks are in place.
    #[inline(always)]
    fn earliest<O: Outside>(&mut self, slot: usize, context: &mut Context<'_, O>) -> Cycle {
        let wave = &mut self.waves[slot];
        if let Some(until) = context.outside.not_before(wave) {
            context.ledger.hold_outside(wave, until, Cause::Injected);
        }
        wave.ready
    }

    /// Deals with an instruction that needs no unit. Returns whether the wave is ready to look at the next.
    fn pass<O: Outside>(&mut self, slot: usize, op: &Op, context: &mut Context<'_, O>) -> Result<bool, Fault> {
        let mut interlocks = self.interlocks(slot, context);
        if let Kind::Delay(delay) = op.kind {
            interlocks.fetch(op);
            if std::mem::take(&mut interlocks.wave.after_immediate) {
                interlocks.hold(interlocks.wave.ready + 1, Cause::Control);
            }
            interlocks.wave.delay = (delay.second, delay.skip + 1);
            let now = self.earliest(slot, context);
            self.stamp(slot, op, now, context)?;
            let goes_on = self.step(slot, now, context);
            if goes_on {
                self.interlocks(slot, context).delay(delay.first);
            }
            return Ok(goes_on);
        }

        match op.kind {
            Kind::Wait(wait) => interlocks.counters(wait),
            Kind::End => interlocks.counters(Wait::ALL),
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

        let now = self.earliest(slot, context);
        match op.kind {
            // These touch what others see, or wait for a time that may still change.
            Kind::DepCtr(_)
            | Kind::Priority(_)
            | Kind::Barrier
            | Kind::Message { .. }
            | Kind::Invalidate(_)
            | Kind::End => {
                self.ready.add(slot, Port::Free, now);
                Ok(false)
            }
            _ => self.issue_immediate(slot, op, now, context),
        }
    }

    /// Issues the next instruction of a wave that has won its port, unless the VALU has fallen behind meanwhile.
    #[inline(always)]
    pub(super) fn try_issue<O: Outside>(
        &mut self,
        slot: usize,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) -> Result<bool, Fault> {
        self.ready.remove(slot, port);
        let op = &context.ops[self.waves[slot].at as usize];
        if matches!(port, Port::Vmem | Port::Lds | Port::Free) {
            let mut interlocks = self.interlocks(slot, context);
            match op.kind {
                Kind::Lds(_) | Kind::Vmem(_) => interlocks.vector_results(0),
                Kind::DepCtr(wait) => interlocks.dependency_counters(wait),
                _ => {}
            }
            if self.waves[slot].ready > now {
                self.ready.add(slot, port, self.waves[slot].ready);
                return Ok(false);
            }
        }
        if self.waves[slot].ready < now {
            self.charge_queueing(slot, port, now, context);
        }
        let goes_on = match port {
            Port::Free => self.issue_immediate(slot, op, now, context)?,
            _ => self.issue(slot, op, port, now, context)?,
        };
        if goes_on {
            self.prepare(slot, context)?;
        }
        Ok(true)
    }

    /// Accounts for the cycles in which a wave was ready and its port was not.
    fn charge_queueing<O: Outside>(&mut self, slot: usize, port: Port, now: Cycle, context: &mut Context<'_, O>) {
        let (unit, cause) = match port {
            Port::Valu | Port::LongValu | Port::Trans => {
                let busy = self.free[Port::Valu as usize].max(self.free[port as usize]) >= now;
                let dependent = !busy && self.valu.stalled_by_dependency(&context.model);
                (Port::Valu, if dependent { Cause::AluDependency } else { Cause::UnitBusy })
            }
            Port::Vmem | Port::Lds => (port, Cause::MemoryQueue),
            _ => (port, Cause::UnitBusy),
        };
        let wave = &mut self.waves[slot];
        wave.held_outside |= cause == Cause::MemoryQueue && context.outside.path_open(self.index, port) > wave.ready;
        context.ledger.hold(wave, self.last_issue[unit as usize] + 1, Cause::Arbitration);
        context.ledger.hold(wave, now, cause);
    }

    /// Sends an instruction to its unit. Returns whether the wave goes on.
    #[inline(always)]
    fn issue<O: Outside>(
        &mut self,
        slot: usize,
        op: &Op,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) -> Result<bool, Fault> {
        self.stamp(slot, op, now, context)?;
        let (wave, model) = (&mut self.waves[slot], &context.model);
        context.ledger.issue(wave, now);
        (wave.immediate_from, wave.after_immediate) = (now + Cycle::from(model.simd.immediate_gap), false);
        match port {
            Port::Valu | Port::LongValu | Port::Trans => {
                self.valu.issue(op, slot, &mut wave.vector, now, model);
                self.last_issue[Port::Valu as usize] = now;
                self.free[Port::Valu as usize] = now + Cycle::from(op.pace.issue);
                if port == Port::Trans {
                    let interval = u32::from(op.pace.issue) * model.valu.trans_interval;
                    self.free[Port::Trans as usize] = now + Cycle::from(interval);
                    context.ledger.busy(Resource::Trans, interval.into());
                }
                if op.writes_exec {
                    wave.exec_known = self.valu.execute(wave.vector.exec_writer) + Cycle::from(model.valu.to_exec);
                }
                context.ledger.valu(op);
            }
            Port::Scalar if op.kind == Kind::Salu => {
                self.salu.issue(op, slot, &mut wave.scalar, now, model);
                self.last_issue[port as usize] = now;
                if op.writes_exec {
                    wave.exec_known = wave.scalar.last_execute + Cycle::from(model.salu.to_other_units);
                }
                context.ledger.busy(Resource::Salu, 1);
            }
            Port::Branch => self.branch(slot, now, context),
            _ => self.issue_memory(slot, op, now, context),
        }
        Ok(self.step(slot, now, context))
    }

    fn issue_immediate<O: Outside>(
        &mut self,
        slot: usize,
        op: &Op,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) -> Result<bool, Fault> {
        self.stamp(slot, op, now, context)?;
        let wave = &mut self.waves[slot];
        context.ledger.issue(wave, now);
        wave.after_immediate = true;
        match op.kind {
            Kind::Clause(length) => wave.clause_left = length,
            Kind::Priority(priority) => {
                wave.priority = priority;
                self.rank(slot);
            }
            Kind::Valu => wave.vector.skip(op),
            // A skipped access still keeps its place in the counters.
            Kind::Lds(_) | Kind::Vmem(_) => {
                self.count(slot, op, Completion { done: now, spread: 0, conflict: 0, level: Level::L0 }, context);
            }
            Kind::Invalidate(_) => _ = context.outside.access(wave, op, now),
            Kind::Message { frees_vgprs: true, .. } => {
                context.notices.push(Notice { event: Event::FreedVgprs, id: wave.id, simd: wave.simd, slot, at: now });
            }
            Kind::Message { returns: true, .. } => {
                let done = now + Cycle::from(context.model.scalar.latency);
                wave.counters.push(Counter::Km, Pending { done, statement: wave.at, conflict: 0 });
                context.outside.returns(wave, done, done);
            }
            _ => {}
        }
        Ok(self.step(slot, now, context))
    }

    /// Has the instruction executed, if it starts a run, and records its cycle.
    #[inline(always)]
    fn stamp<O: Outside>(
        &mut self,
        slot: usize,
        op: &Op,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) -> Result<(), Fault> {
        let (wave, fetch) = (&mut self.waves[slot], &context.model.fetch);
        if wave.left == 0 {
            wave.run = context.outside.advance(wave, now)?;
            wave.left = wave.run.len.max(1);
        }
        wave.fetched =
            wave.fetched.max(now * i64::from(fetch.bandwidth) - i64::from(fetch.buffer)) + i64::from(op.size);
        context.ledger.stamp(wave, op, now);
        context.outside.issued(wave, now);
        Ok(())
    }

    /// Moves on to the wave's next statement. Returns false if the wave has ended or is at a barrier.
    #[inline(always)]
    fn step<O: Outside>(&mut self, slot: usize, now: Cycle, context: &mut Context<'_, O>) -> bool {
        let wave = &mut self.waves[slot];
        wave.left -= 1;
        if wave.left > 0 {
            wave.at += 1;
            return true;
        }
        wave.exec = wave.run.exec_after;
        let event = match wave.run.stop {
            Stop::None => {
                wave.at = wave.run.next;
                return true;
            }
            Stop::Barrier => {
                self.at_barrier |= 1 << slot;
                Event::AtBarrier
            }
            Stop::End => {
                self.resident &= !(1 << slot);
                context.ledger.end(wave);
                Event::Ended
            }
        };
        context.notices.push(Notice { event, id: wave.id, simd: wave.simd, slot, at: now });
        false
    }

    /// A branch is cheaper if its target is among the lines that the wave has in its buffer.
    fn branch<O: Outside>(&mut self, slot: usize, now: Cycle, context: &mut Context<'_, O>) {
        let (wave, branch) = (&mut self.waves[slot], &context.model.branch);
        self.last_issue[Port::Branch as usize] = now;
        let line = |statement: u32| i64::from(context.program.code[statement as usize].address / FETCH_LINE);
        let taken = wave.left == 1 && wave.run.taken && wave.run.stop == Stop::None;
        // A path cannot show that such a branch was taken.
        wave.held_outside |= taken && wave.run.next == wave.at + 1;
        let buffered = -i64::from(branch.lines_behind)..=i64::from(branch.lines_ahead);
        let far = taken && !buffered.contains(&(line(wave.run.next) - line(wave.at)));
        context.ledger.hold(
            wave,
            now + Cycle::from(if taken { branch.taken } else { branch.not_taken }),
            Cause::Branch,
        );
        if far {
            context.ledger.hold(wave, now + Cycle::from(branch.far), Cause::Fetch);
        }
    }

    fn issue_memory<O: Outside>(&mut self, slot: usize, op: &Op, now: Cycle, context: &mut Context<'_, O>) {
        self.last_issue[op.port as usize] = now;
        let queued = if op.kind == Kind::ScalarLoad { 0 } else { self.read_sources(slot, op, now, context) };
        let wave = &mut self.waves[slot];

        // A clause keeps the port for as long as the wave has instructions for it.
        wave.clause_left = wave.clause_left.saturating_sub(1);
        let follows = context.ops.get(wave.at as usize + 1).is_some_and(|next| next.port == op.port);
        let keeps = wave.clause_left > 0 && follows && wave.run.next == wave.at + 1 && wave.run.stop == Stop::None;
        let keeps = keeps && op.port != Port::Scalar && wave.run.exec_after != 0;
        self.locked_out[op.port as usize] = if keeps { !(1 << slot) } else { 0 };

        if let Some(completion) = context.outside.access(wave, op, now + queued) {
            let done = self.count(slot, op, completion, context);
            context.ledger.access(&self.waves[slot], op, completion.level, now, done);
        }
    }

    /// Vector memory and LDS instructions read their VGPRs in order. Returns how long this one waits for its turn.
    fn read_sources<O: Outside>(&mut self, slot: usize, op: &Op, now: Cycle, context: &mut Context<'_, O>) -> Cycle {
        let (wave, model) = (&mut self.waves[slot], &context.model);
        let unhindered = now + Cycle::from(op.pace.lead);
        let start = unhindered.max(self.memory_free);
        self.memory_free = start + Cycle::from(op.pace.occupies);
        self.memory_starts[self.memory_issued % MEMORY_HISTORY] = start;
        self.memory_issued = self.memory_issued.wrapping_add(1);
        wave.sources_read = self.memory_free.max(start + 2) + Cycle::from(model.memory.to_valu);
        if op.port == Port::Lds {
            wave.lds_sources_read = wave.sources_read;
        }
        let first = now + (start - unhindered) + Cycle::from(model.memory.bank_stage);
        for (nth, read) in (0..).zip(op.vector_reads.iter()) {
            let late = if read.position > 0 { Cycle::from(model.memory.data_stage) } else { 0 };
            self.valu.yield_bank(read.vgpr, first + nth + late, model);
        }
        op.vector_writes.iter().for_each(|&vgpr| self.valu.forget(slot, vgpr));
        start - unhindered
    }

    /// Enters an access in the wave's counters, and returns when it is done.
    fn count<O: Outside>(
        &mut self,
        slot: usize,
        op: &Op,
        completion: Completion,
        context: &mut Context<'_, O>,
    ) -> Cycle {
        let wave = &mut self.waves[slot];
        let pending = Pending { done: completion.done, statement: wave.at, conflict: completion.conflict };
        let (done, returns) = match op.kind {
            Kind::Lds(Transfer { returns, .. }) => (wave.counters.push(Counter::Ds, pending), returns),
            Kind::Vmem(Transfer { returns, flat, .. }) => {
                if flat {
                    wave.counters.push(Counter::Ds, pending);
                }
                (wave.counters.push(if returns { Counter::Vm } else { Counter::Vs }, pending), returns)
            }
            _ => {
                // A scalar load of more than one dword counts twice.
                if op.scalar_writes.len() > 1 {
                    wave.counters.push(Counter::Km, pending);
                }
                (wave.counters.push(Counter::Km, pending), true)
            }
        };
        if returns {
            context.outside.returns(wave, done - Cycle::from(completion.spread), done);
        }
        done
    }
}
