//! Issues a wave's next instruction to its unit, and moves the wave on.

use super::context::{Completion, Context, Environment, EventKind};
use super::counters::{Counter, Pending};
use super::units::{MEMORY_HISTORY, Units};
use super::wave::Wave;
use crate::timing::cycle::Cycle;
use crate::timing::op::{Kind, Op, Port};
use crate::timing::results::{Cause, Level};
use crate::trace::Transfer;

/// The wave's instruction buffer holds lines of this many bytes.
const FETCH_LINE: u32 = 64;

impl Units {
    /// Accounts for the cycles in which a wave was ready and its port was not.
    #[inline(always)]
    pub(super) fn charge_queueing<E: Environment>(
        &mut self,
        wave: &mut Wave<'_>,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, E>,
    ) {
        let (unit, cause) = match port {
            Port::Valu | Port::Side => {
                let busy = self.valu_free >= now || (port == Port::Side && self.valu.side_open() >= now);
                let dependent = !busy & self.valu.stalled_by_dependency();
                (Port::Valu, std::hint::select_unpredictable(dependent, Cause::AluDependency, Cause::UnitBusy))
            }
            Port::Vmem | Port::Lds => (port, Cause::MemoryQueue),
            _ => (port, Cause::UnitBusy),
        };
        if port == Port::Vmem && wave.ready < now {
            let path_open = context.env.path_open(self.index);
            context.accounts().note_external(wave, path_open);
        }
        context.accounts().queue(wave, self.last_issue[unit as usize] + 1, now, cause);
    }

    /// Sends an instruction to its unit. Returns whether the wave goes on.
    #[inline(always)]
    pub(super) fn issue<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        port: Port,
        now: Cycle,
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let op = wave.op;
        context.stamp(wave, now, &self.params)?;
        context.accounts().issue_to_unit(wave, now);
        let model = &context.model;
        (wave.immediate_from, wave.after_immediate) = (now + self.params.immediate_gap, false);
        match port {
            Port::Valu | Port::Side => {
                self.valu.issue(op, port, &mut wave.vector, wave.tag, now);
                self.valu_issued(wave, now, context);
            }
            Port::Scalar if matches!(op.kind, Kind::Salu) => {
                self.salu.issue(op, wave.slot, &mut wave.scalar, now, model);
                self.last_issue[port as usize] = now;
                if op.writes_exec {
                    wave.scalar_exec_known = wave.scalar.last_execute + Cycle::from(model.salu.to_other_units);
                    wave.exec_known = wave.scalar_exec_known;
                }
            }
            Port::Branch => self.branch(wave, now, context),
            _ => self.issue_memory(wave, op, port, now, context),
        }
        Ok(self.step(wave, now, context))
    }

    /// Holds the VALU's issue slot for the wave's instruction, and notes its write of EXEC.
    #[inline(always)]
    pub(super) fn valu_issued<E: Environment>(&mut self, wave: &mut Wave<'_>, now: Cycle, context: &Context<'_, E>) {
        (self.last_issue[Port::Valu as usize], self.valu_free) = (now, now + Cycle::from(wave.op.timing.issue));
        if wave.op.writes_exec {
            wave.exec_known = self.valu.execute(wave.vector.exec_writer) + Cycle::from(context.model.valu.to_exec);
        }
    }

    /// Issues an immediate. Returns whether the wave goes on.
    #[inline(always)]
    pub(super) fn issue_immediate<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        now: Cycle,
        context: &mut Context<'a, E>,
    ) -> Result<bool, E::Error> {
        let op = wave.op;
        context.stamp_immediate(wave, now, &self.params)?;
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
            Kind::Invalidate(opcode) => context.env.invalidate(wave, opcode),
            Kind::Message { frees_vgprs: true, .. } => context.notify(EventKind::FreedVgprs, wave, now),
            Kind::Message { returns: true, .. } => {
                let done = now + Cycle::from(context.model.scalar.latency);
                wave.counters.push(Counter::Km, Pending { done, statement: op.index, conflict: 0 });
                context.env.returns(wave, done, done);
            }
            _ => {}
        }
        Ok(self.step(wave, now, context))
    }

    /// Moves on to the wave's next statement. Returns false if the wave has ended or is at a barrier.
    #[inline(always)]
    pub(super) fn step<'a, E: Environment>(
        &mut self,
        wave: &mut Wave<'a>,
        now: Cycle,
        context: &mut Context<'a, E>,
    ) -> bool {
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
    fn stop<E: Environment>(&mut self, wave: &Wave<'_>, now: Cycle, context: &mut Context<'_, E>) {
        if wave.run.ends_in_barrier() {
            self.at_barrier |= 1 << wave.slot;
            context.notify(EventKind::AtBarrier, wave, now);
        } else {
            self.resident &= !(1 << wave.slot);
            context.ledger.end(wave);
            context.notify(EventKind::Ended, wave, now);
        }
    }

    /// Charges the cost of a branch, which is lower if its target is among the lines in the wave's instruction buffer.
    #[inline(always)]
    fn branch<E: Environment>(&mut self, wave: &mut Wave<'_>, now: Cycle, context: &mut Context<'_, E>) {
        let (branch, at) = (context.model.branch, wave.op.index);
        self.last_issue[Port::Branch as usize] = now;
        let line = |statement: u32| i64::from(context.program.code[statement as usize].address / FETCH_LINE);
        let taken = wave.rest.len() == 0 && wave.run.taken() && wave.run.goes_on();
        // A recorded path cannot show that a branch to the next instruction was taken, so the CSV trace gives the cycle
        // that follows.
        wave.stalled_externally |= taken && wave.run.next == at + 1;
        let buffered = -i64::from(branch.lines_behind)..=i64::from(branch.lines_ahead);
        let far = taken && !buffered.contains(&(line(wave.run.next) - line(at)));
        let resolved = now + Cycle::from(if taken { branch.taken } else { branch.not_taken });
        context.accounts().stall(wave, resolved, Cause::Branch);
        if far {
            context.accounts().stall(wave, now + Cycle::from(branch.far), Cause::Fetch);
        }
    }

    #[inline(always)]
    fn issue_memory<E: Environment>(
        &mut self,
        wave: &mut Wave<'_>,
        op: &Op,
        port: Port,
        now: Cycle,
        context: &mut Context<'_, E>,
    ) {
        self.last_issue[port as usize] = now;
        let queued = if port == Port::Scalar { 0 } else { self.read_sources(wave, op, port, now) };

        // A clause keeps the port for as long as the wave has instructions for it.
        self.locked_out[port as usize] = 0;
        if wave.clause_left > 0 {
            wave.clause_left -= 1;
            let follows =
                context.ops.get(op.index as usize + 1).is_some_and(|next| next.port == port && next.is_access());
            let goes_on = wave.run.next == op.index + 1 && wave.run.goes_on() && wave.run.active_after();
            if wave.clause_left > 0 && follows && (wave.rest.len() > 0 || goes_on) {
                self.locked_out[port as usize] = !(1 << wave.slot);
            }
        }

        if let Some(completion) = context.env.access(wave, port, now + queued) {
            let done = count(wave, port, completion, context);
            context.accounts().access(wave, completion.level, now, done);
        }
    }

    /// Vector memory and LDS instructions read their VGPRs in order. Returns how long this one waits for its turn.
    #[inline(always)]
    fn read_sources(&mut self, wave: &mut Wave<'_>, op: &Op, port: Port, now: Cycle) -> Cycle {
        let model = &self.params.memory;
        let unhindered = now + Cycle::from(op.timing.lead);
        let start = unhindered.max(self.memory_free);
        self.memory_free = start + Cycle::from(op.timing.occupies);
        self.memory_starts[self.memory_issued % MEMORY_HISTORY] = start;
        self.memory_issued = self.memory_issued.wrapping_add(1);
        // Entries of the queue are freed in pairs.
        let oldest = (self.memory_issued.wrapping_sub(model.queue) & !1) % MEMORY_HISTORY;
        self.memory_room = self.memory_starts[oldest] + model.queue_refill;
        wave.sources_read = self.memory_free.max(start + 2) + model.to_valu;
        if port == Port::Lds {
            wave.lds_sources_read = wave.sources_read;
        }
        self.valu.yield_banks(op, wave.tag, now, start + model.bank_stage);
        self.valu.settle(&mut wave.vector, op.index, now);
        start - unhindered
    }
}

/// Enters an access in the wave's counters, and returns when it is done.
#[inline(always)]
fn count<E: Environment>(
    wave: &mut Wave<'_>,
    port: Port,
    completion: Completion,
    context: &mut Context<'_, E>,
) -> Cycle {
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
        context.env.returns(wave, done - Cycle::from(completion.spread), done);
    }
    done
}
