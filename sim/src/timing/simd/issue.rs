//! Sending a wave's next instruction on its way.

use super::super::op::{Kind, Op, Port, Read, Transfer};
use super::super::{Cause, Cycle, Level};
use super::counters::{Counter, Pending};
use super::{Completion, Context, Event, MEMORY_HISTORY, Outside, Units, Wave};
use crate::Fault;

/// The wave's instruction buffer holds lines of this many bytes.
const FETCH_LINE: u32 = 64;

impl<'a> Units<'a> {
    /// Issues the next instruction of a wave that has won its port, unless the VALU has fallen behind meanwhile.
    #[inline(always)]
    pub(super) fn try_issue<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        port: Port,
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<bool, Box<Fault>> {
        if matches!(port, Port::Vmem | Port::Lds | Port::Free) {
            let (kind, mut interlocks) = (&wave.op.kind, self.interlocks(wave, context));
            match kind {
                _ if port != Port::Free => interlocks.hold(interlocks.vector_results(0), Cause::AluDependency),
                Kind::DepCtr(wait) => interlocks.dependency_counters(*wait),
                _ => {}
            }
            if wave.ready > now {
                self.ready.add(wave.slot, port, wave.ready);
                return Ok(false);
            }
        }
        self.charge_queueing(wave, port, now, context);
        let goes_on = match port {
            Port::Free => self.issue_immediate(wave, now, context)?,
            _ => self.issue(wave, port, now, context)?,
        };
        match goes_on {
            true if port == Port::Lds => self.prepare_inline(wave, context)?,
            true => self.prepare(wave, context)?,
            false => {}
        }
        Ok(true)
    }

    /// Accounts for the cycles in which a wave was ready and its port was not.
    #[inline(always)]
    pub(super) fn charge_queueing<O: Outside>(
        &mut self,
        wave: &mut Wave<'_>,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) {
        let (unit, cause) = match port {
            Port::Valu | Port::LongValu | Port::Trans => {
                let busy = self.free[Port::Valu as usize].max(self.free[port as usize]) >= now;
                let dependent = !busy & self.valu.stalled_by_dependency();
                (Port::Valu, std::hint::select_unpredictable(dependent, Cause::AluDependency, Cause::UnitBusy))
            }
            Port::Vmem | Port::Lds => (port, Cause::MemoryQueue),
            _ => (port, Cause::UnitBusy),
        };
        if port == Port::Vmem && wave.ready < now {
            let path_open = context.outside.path_open(self.index);
            context.books().note_outside(wave, path_open);
        }
        context.books().queue(wave, self.last_issue[unit as usize] + 1, now, cause);
    }

    /// Sends an instruction to its unit. Returns whether the wave goes on.
    #[inline(always)]
    fn issue<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        port: Port,
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<bool, Box<Fault>> {
        let op = wave.op;
        context.stamp(wave, now, &self.figures)?;
        context.books().issue_to_unit(wave, now);
        let model = &context.model;
        (wave.immediate_from, wave.after_immediate) = (now + self.figures.immediate_gap, false);
        match port {
            Port::Valu | Port::LongValu | Port::Trans => {
                self.valu.issue(op, wave, port, now);
                self.last_issue[Port::Valu as usize] = now;
                self.free[Port::Valu as usize] = now + if port == Port::Valu { 1 } else { Cycle::from(op.pace.issue) };
                if port == Port::Trans {
                    self.free[Port::Trans as usize] =
                        now + Cycle::from(op.pace.issue) * Cycle::from(model.valu.trans_interval);
                }
                if op.writes_exec {
                    wave.exec_known = self.valu.execute(wave.vector.exec_writer) + Cycle::from(model.valu.to_exec);
                }
            }
            Port::Scalar if matches!(op.kind, Kind::Salu) => {
                self.salu.issue(op, wave.slot, &mut wave.scalar, now, model);
                self.last_issue[port as usize] = now;
                if op.writes_exec {
                    wave.exec_known = wave.scalar.last_execute + Cycle::from(model.salu.to_other_units);
                }
            }
            Port::Branch => self.branch(wave, now, context),
            _ => self.issue_memory(wave, op, port, now, context),
        }
        Ok(self.step(wave, now, context))
    }

    /// The same for an instruction that needs no unit.
    #[inline(always)]
    pub(super) fn issue_immediate<O: Outside>(
        &mut self,
        wave: &mut Wave<'a>,
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<bool, Box<Fault>> {
        let op = wave.op;
        context.stamp_immediate(wave, now, &self.figures)?;
        match op.kind {
            Kind::Clause(length) => wave.clause_left = length,
            Kind::Priority(priority) => {
                wave.priority = priority;
                self.ready.rank(wave.slot, wave.rank(), self.resident);
            }
            Kind::Valu => wave.vector.skip(op),
            // A skipped access still keeps its place in the counters.
            Kind::Lds(_) | Kind::Vmem(_) => {
                count(wave, op.port, Completion { done: now, spread: 0, conflict: 0, level: Level::L0 }, context);
            }
            Kind::Invalidate(opcode) => context.outside.invalidate(wave, opcode),
            Kind::Message { frees_vgprs: true, .. } => context.notify(Event::FreedVgprs, wave, now),
            Kind::Message { returns: true, .. } => {
                let done = now + Cycle::from(context.model.scalar.latency);
                wave.counters.push(Counter::Km, Pending { done, statement: op.index, conflict: 0 });
                context.outside.returns(wave, done, done);
            }
            _ => {}
        }
        Ok(self.step(wave, now, context))
    }

    /// Moves on to the wave's next statement. Returns false if the wave has ended or is at a barrier.
    #[inline(always)]
    pub(super) fn step<O: Outside>(&mut self, wave: &mut Wave<'a>, now: Cycle, context: &mut Context<'a, O>) -> bool {
        if let Some(next) = wave.rest.next() {
            wave.op = next;
            return true;
        }
        (wave.executed, wave.active) = (false, wave.run.active_after());
        if wave.run.goes_on() {
            if wave.run.next != wave.op.index + 1 {
                wave.vector.unsettled_from = 0;
            }
            wave.op = &context.ops[wave.run.next as usize];
            return true;
        }
        self.stop(wave, now, context);
        false
    }

    #[inline(never)]
    fn stop<O: Outside>(&mut self, wave: &Wave<'_>, now: Cycle, context: &mut Context<'_, O>) {
        if wave.run.ends_in_barrier() {
            self.at_barrier |= 1 << wave.slot;
            context.notify(Event::AtBarrier, wave, now);
        } else {
            self.resident &= !(1 << wave.slot);
            context.ledger.end(wave);
            context.notify(Event::Ended, wave, now);
        }
    }

    /// A branch is cheaper if its target is among the lines that the wave has in its buffer.
    #[inline(always)]
    fn branch<O: Outside>(&mut self, wave: &mut Wave<'_>, now: Cycle, context: &mut Context<'_, O>) {
        let (branch, at) = (context.model.branch, wave.op.index);
        self.last_issue[Port::Branch as usize] = now;
        let line = |statement: u32| i64::from(context.program.code[statement as usize].address / FETCH_LINE);
        let taken = wave.rest.len() == 0 && wave.run.taken() && wave.run.goes_on();
        // A path cannot show that such a branch was taken.
        wave.held_outside |= taken && wave.run.next == at + 1;
        let buffered = -i64::from(branch.lines_behind)..=i64::from(branch.lines_ahead);
        let far = taken && !buffered.contains(&(line(wave.run.next) - line(at)));
        let resolved = now + Cycle::from(if taken { branch.taken } else { branch.not_taken });
        context.books().hold(wave, resolved, Cause::Branch);
        if far {
            context.books().hold(wave, now + Cycle::from(branch.far), Cause::Fetch);
        }
    }

    #[inline(always)]
    fn issue_memory<O: Outside>(
        &mut self,
        wave: &mut Wave<'_>,
        op: &Op,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, O>,
    ) {
        self.last_issue[port as usize] = now;
        let queued = if port == Port::Scalar { 0 } else { self.read_sources(wave, op, port, now) };

        // A clause keeps the port for as long as the wave has instructions for it.
        self.locked_out[port as usize] = 0;
        if wave.clause_left > 0 {
            wave.clause_left -= 1;
            let follows = context.ops.get(op.index as usize + 1).is_some_and(|next| next.port == port);
            let goes_on = wave.run.next == op.index + 1 && wave.run.goes_on() && wave.run.active_after();
            if wave.clause_left > 0 && port != Port::Scalar && follows && (wave.rest.len() > 0 || goes_on) {
                self.locked_out[port as usize] = !(1 << wave.slot);
            }
        }

        if let Some(completion) = context.outside.access(wave, port, now + queued) {
            let done = count(wave, port, completion, context);
            context.books().access(wave, completion.level, now, done);
        }
    }

    /// Vector memory and LDS instructions read their VGPRs in order. Returns how long this one waits for its turn.
    #[inline(always)]
    fn read_sources(&mut self, wave: &mut Wave<'_>, op: &Op, port: Port, now: Cycle) -> Cycle {
        let model = &self.figures.memory;
        let unhindered = now + Cycle::from(op.pace.lead);
        let start = unhindered.max(self.memory_free);
        self.memory_free = start + Cycle::from(op.pace.occupies);
        self.memory_starts[self.memory_issued % MEMORY_HISTORY] = start;
        self.memory_issued = self.memory_issued.wrapping_add(1);
        // Places in the queue come back in pairs.
        let oldest = (self.memory_issued.wrapping_sub(model.queue) & !1) % MEMORY_HISTORY;
        self.memory_room = self.memory_starts[oldest] + model.queue_refill;
        wave.sources_read = self.memory_free.max(start + 2) + model.to_valu;
        if port == Port::Lds {
            wave.lds_sources_read = wave.sources_read;
        }
        let first = now + (start - unhindered) + model.bank_stage;
        match op.vector_reads.in_turn() {
            // Most have nothing but an address.
            [address @ Read { position: 0, .. }] => self.valu.yield_bank(address.bank(), first),
            reads => {
                for (cycle, read) in (first..).zip(reads) {
                    self.valu.yield_bank(read.bank(), cycle + if read.position > 0 { model.data_stage } else { 0 });
                }
            }
        }
        self.valu.forget(&wave.owner, op);
        self.valu.settle(wave, now);
        start - unhindered
    }
}

/// Enters an access in the wave's counters, and returns when it is done.
#[inline(always)]
fn count<O: Outside>(wave: &mut Wave<'_>, port: Port, completion: Completion, context: &mut Context<'_, O>) -> Cycle {
    let op = wave.op;
    let pending = Pending { done: completion.done, statement: op.index, conflict: completion.conflict };
    let (done, returns) = match op.kind {
        _ if port == Port::Lds => {
            (wave.counters.push(Counter::Ds, pending), matches!(op.kind, Kind::Lds(Transfer { returns: true, .. })))
        }
        Kind::Vmem(Transfer { returns, flat, .. }) if port == Port::Vmem => {
            if flat {
                wave.counters.push(Counter::Ds, pending);
            }
            let done = if returns {
                wave.counters.push(Counter::Vm, pending)
            } else {
                wave.counters.push(Counter::Vs, pending)
            };
            (done, returns)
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
