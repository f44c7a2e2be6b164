//! What a wave must wait for before its next instruction, whatever the other waves do.

use wavesim_isa::{DepCtr, Wait};

use super::context::{Context, Environment};
use super::counters::{Counter, Pending};
use super::valu::Valu;
use super::wave::Wave;
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::{Dependency, FETCH_REACH, Kind, Op, Port};
use crate::timing::results::Cause;

/// Stalls a wave, and charges each stall to its cause.
pub(super) struct Interlocks<'i, 'a, E> {
    pub wave: &'i mut Wave<'a>,
    pub valu: &'i Valu,
    pub context: &'i mut Context<'a, E>,
}

impl<E: Environment> Interlocks<'_, '_, E> {
    #[inline]
    pub fn stall(&mut self, until: Cycle, cause: Cause) {
        self.context.accounts().stall(self.wave, until, cause);
    }

    /// Applies what holds for every instruction: instruction fetch, and the second dependency of an earlier
    /// `s_delay_alu` if this is its target.
    #[inline(always)]
    pub fn supply(&mut self, op: &Op) {
        let (delay, distance) = self.wave.delay;
        if distance > 0 {
            self.wave.delay.1 = distance - 1;
            if distance == 1 {
                self.delay(delay);
            }
        }
        self.fetch(op);
    }

    #[inline]
    pub fn fetch(&mut self, op: &Op) {
        if op.fetched_after > 0 {
            let requested_by = op.index as usize - usize::from(op.fetched_after);
            self.stall(self.wave.refills[requested_by % FETCH_REACH], Cause::Fetch);
        }
    }

    /// Waits for one dependency of an `s_delay_alu`.
    #[inline]
    pub fn delay(&mut self, dependency: Dependency) {
        if let Dependency::Vector(place) = dependency {
            let producer = self.wave.vector.recent(place.into());
            self.stall(self.valu.delay_ends(producer), Cause::AluDependency);
        } else if let Dependency::SaluCycles(cycles) = dependency {
            self.stall(self.wave.scalar.last_issue + 1 + Cycle::from(cycles), Cause::AluDependency);
        }
    }

    /// Waits for the operands of an instruction that goes to a unit.
    #[inline(always)]
    pub fn operands(&mut self, op: &Op, port: Port) {
        if op.after_salu {
            self.stall(
                self.wave.scalar.last_execute + Cycle::from(self.context.model.salu.to_other_units),
                Cause::AluDependency,
            );
            if matches!(port, Port::Valu | Port::Side) {
                self.scalar_result(op);
            }
        }
        match port {
            Port::Valu | Port::Side => {
                self.stall(self.wave.sources_read, Cause::MemoryQueue);
                // The VALU forwards its own writes of EXEC.
                self.stall(self.wave.scalar_exec_known, Cause::AluDependency);
            }
            Port::Scalar | Port::Branch => self.scalar_operands(op),
            _ => self.memory_operands(op, port),
        }
    }

    /// What a VALU instruction that writes a scalar register waits for.
    fn scalar_result(&mut self, op: &Op) {
        if op.writes_vcc {
            let counted = self.wave.vector.vcc_writers[self.context.model.valu.vcc_writes as usize - 1];
            self.stall(
                self.valu.execute(counted) + Cycle::from(self.context.model.valu.to_scalar),
                Cause::AluDependency,
            );
        }
        if op.finds_first_lane {
            self.exec_mask();
        }
    }

    /// No instruction can go to memory, or be skipped, until EXEC is known.
    #[inline]
    pub fn exec_mask(&mut self) {
        self.stall(self.wave.exec_known, Cause::AluDependency);
    }

    #[inline]
    fn scalar_operands(&mut self, op: &Op) {
        if matches!(op.kind, Kind::ScalarLoad) {
            self.lgkm(self.context.program.target.counters.scalar - 2);
        }
        let (results, valu) = (&self.wave.vector, self.valu);
        let to_scalar = Cycle::from(self.context.model.valu.to_scalar);
        let vcc = if op.reads_vcc || op.writes_vcc { valu.execute(results.vcc_writers[0]) } else { LONG_AGO };
        let overwrites = matches!(op.kind, Kind::Salu) && !op.scalar_writes.is_empty();
        let read = if overwrites { valu.sgprs_read(results.sgpr_reader) } else { LONG_AGO };
        let sgprs = if matches!(op.kind, Kind::Branch) && op.scalar_reads.is_empty() {
            LONG_AGO
        } else {
            valu.execute(results.sgpr_writer)
        };
        let exec = if op.reads_exec || op.writes_exec { valu.execute(results.exec_writer) } else { LONG_AGO };
        self.stall(read.max(vcc.max(sgprs).max(exec) + to_scalar), Cause::AluDependency);
    }

    #[inline(always)]
    fn memory_operands(&mut self, op: &Op, port: Port) {
        // An instruction that would overflow its counter has to wait.
        let (limits, mut counts_as_lds) = (&self.context.program.target.counters, true);
        if let (Port::Vmem, Kind::Vmem(transfer)) = (port, op.kind) {
            counts_as_lds = transfer.flat;
            let (counter, limit) =
                if transfer.returns { (Counter::Vm, limits.loads) } else { (Counter::Vs, limits.stores) };
            self.counter(counter, limit - 1);
            self.stall(self.wave.lds_sources_read, Cause::MemoryQueue);
        }
        if counts_as_lds && self.wave.counters.lgkm() >= limits.lds {
            self.lgkm(limits.lds - 1);
        }
        self.exec_mask();
        let written = self.vector_results(0);
        self.context.accounts().stall_branchless(self.wave, written, Cause::AluDependency);
    }

    /// When all but the last `pending` of the wave's VALU instructions have written their results.
    #[inline]
    pub fn vector_results(&self, pending: u8) -> Cycle {
        self.valu.written(&self.wave.vector, pending)
    }

    /// Applies an `s_waitcnt_depctr`.
    pub fn dependency_counters(&mut self, wait: DepCtr) {
        if let Some(pending) = wait.va_vdst {
            self.stall(self.vector_results(pending), Cause::AluDependency);
        }
        let (results, valu) = (&self.wave.vector, self.valu);
        let to_scalar = Cycle::from(self.context.model.valu.to_scalar);
        let waits = [
            (wait.va_sdst, valu.execute(results.sgpr_writer) + to_scalar, Cause::AluDependency),
            (wait.va_vcc, valu.execute(results.vcc_writers[0]) + to_scalar, Cause::AluDependency),
            (wait.va_ssrc, valu.sgprs_read(results.sgpr_reader), Cause::AluDependency),
            (
                wait.sa_sdst,
                self.wave.scalar.last_execute + Cycle::from(self.context.model.salu.to_other_units),
                Cause::AluDependency,
            ),
            (wait.vm_vsrc, self.wave.sources_read, Cause::MemoryQueue),
        ];
        for (_, until, cause) in waits.into_iter().filter(|&(count, ..)| count == Some(0)) {
            self.stall(until, cause);
        }
    }

    /// Waits until every counter is zero, as the end of a wave does.
    #[inline]
    pub fn all_counters(&mut self) {
        let mut busy = self.wave.counters.busy();
        match (busy.next(), busy.next()) {
            (None, _) => {}
            (Some(only), None) => self.counter(only, 0),
            _ => self.counters(&Wait::ALL),
        }
    }

    /// Waits for several counters. The stall is split among them in the order in which they are satisfied.
    #[inline(never)]
    pub fn counters(&mut self, wait: &Wait) {
        let counters = &mut self.wave.counters;
        let mut drain = |counter, most: Option<u8>| Some(counter).zip(counters.drain(counter, most?));
        let mut awaited = [
            drain(Counter::Vm, wait.vmcnt),
            drain(Counter::Vs, wait.vscnt),
            drain(Counter::Ds, wait.dscnt),
            drain(Counter::Km, wait.kmcnt),
            wait.lgkmcnt.and_then(|most| counters.drain_lgkm(most)),
        ];
        let ready = self.wave.ready;
        let due = |awaited: &Option<(Counter, Pending)>| {
            awaited.map(|(_, pending)| pending.done).filter(|&done| done > ready)
        };
        while let Some(first) =
            awaited.iter_mut().filter(|awaited| due(awaited).is_some()).min_by_key(|awaited| due(awaited))
        {
            if let Some((counter, pending)) = first.take() {
                self.await_memory(counter, pending);
            }
        }
    }

    #[inline]
    pub fn counter(&mut self, counter: Counter, most: u8) {
        if let Some(pending) = self.wave.counters.drain(counter, most) {
            self.await_memory(counter, pending);
        }
    }

    #[inline(always)]
    pub fn lgkm(&mut self, most: u8) {
        if let Some((counter, pending)) = self.wave.counters.drain_lgkm(most) {
            self.await_memory(counter, pending);
        }
    }

    #[inline]
    fn await_memory(&mut self, counter: Counter, pending: Pending) {
        if pending.done > self.wave.ready {
            let unhindered = pending.done - Cycle::from(pending.conflict);
            self.context.accounts().stall_on_access(
                self.wave,
                pending.statement,
                counter.cause(),
                unhindered,
                pending.done,
            );
        }
    }
}
