//! What lies outside a SIMD in a running dispatch: execution, memory and injected noise.

use wavesim_isa::{Opcode, Program};

use super::holds::Holds;
use super::memory::Memory;
use super::op::{Kind, Op, Port};
use super::rehearsal::Rehearsal;
use super::script::{Habits, Scribe, Stretch};
use super::simd::{Completion, Outside, Wave};
use super::{Cause, Cycle, TimingOptions};
use crate::Fault;
use crate::exec::{Executor, GroupSlot, Listener, Run, WaveId};

pub(super) struct Dispatch<'a, 'm, const PLAIN: bool> {
    machine: &'a mut Executor<'m>,
    /// If there is one, workgroups have its slots and not the machine's.
    rehearsal: Option<Rehearsal>,
    habits: Habits<'a>,
    pub memory: Memory,
    /// Of the runs that have begun to issue.
    pub instructions: u64,
    program: &'a Program,
    holds: Option<Box<Holds>>,
}

impl<'a, 'm, const PLAIN: bool> Dispatch<'a, 'm, PLAIN> {
    pub fn new(
        program: &'a Program,
        ops: &'a [Op],
        options: &TimingOptions,
        machine: &'a mut Executor<'m>,
        memory: Memory,
    ) -> Self {
        let holds = Holds::new(program, options).map(Box::new);
        let rehearsal = machine.watches_order().then(Rehearsal::default);
        let habits = Habits::new(ops, program.wave_size.lanes());
        Self { machine, rehearsal, habits, memory, instructions: 0, program, holds }
    }

    /// Also returns a bit for each wave that starts with any lane active.
    pub fn start_group(&mut self, group: u64, waves: u32) -> Result<(GroupSlot, u32), Box<Fault>> {
        let slot = self.machine.start_group(group)?;
        let is_active = |wave| self.machine.exec_mask(WaveId { group: slot, wave }) != 0;
        let active = (0..waves).fold(0, |active, wave| active | u32::from(is_active(wave)) << wave);
        let Some(rehearsal) = &mut self.rehearsal else { return Ok((slot, active)) };
        let own = rehearsal.start_group(slot, waves);
        self.rehearse(own).map(|()| (own, active))
    }

    pub fn open_barrier(&mut self, slot: GroupSlot) {
        if self.rehearsal.is_none() {
            self.machine.open_barrier(slot);
        }
    }

    pub fn end_group(&mut self, slot: GroupSlot) {
        match &mut self.rehearsal {
            Some(rehearsal) => rehearsal.end_group(slot),
            None => self.machine.end_group(slot),
        }
    }

    /// Has the host fetch the registers of a wave that is soon to run, if they will be needed.
    #[inline(always)]
    pub fn prefetch(&self, id: WaveId) {
        if self.rehearsal.is_none() {
            self.machine.prefetch(id);
        }
    }

    #[inline(always)]
    fn holds(&mut self) -> Option<&mut Holds> {
        self.holds.as_deref_mut().filter(|_| !PLAIN)
    }

    #[inline(never)]
    fn rehearse(&mut self, slot: GroupSlot) -> Result<(), Box<Fault>> {
        let Some(rehearsal) = &mut self.rehearsal else { return Ok(()) };
        rehearsal.execute(slot, self.machine, &mut self.habits)
    }

    /// Executes the run that is about to issue.
    #[inline(never)]
    fn execute(&mut self, wave: &mut Wave, now: Cycle) -> Result<Run, Box<Fault>> {
        // Fetch is timed run by run, so it needs them as they are.
        let may_be_early = self.holds().is_none();
        let run = execute_run(wave, now, may_be_early, self.machine, &mut self.habits)?;
        if wave.op.port == Port::Vmem {
            self.memory.prefetch_tags(wave);
        }
        if let Some(holds) = &mut self.holds {
            holds.fetch(wave, &run, now, self.program, &mut self.memory);
        }
        Ok(run)
    }
}

/// Not generic, so that it is compiled once for each kind of host.
fn execute_run(
    wave: &mut Wave,
    now: Cycle,
    may_be_early: bool,
    machine: &mut Executor<'_>,
    habits: &mut Habits<'_>,
) -> Result<Run, Box<Fault>> {
    wave.script.clear();
    machine.host().run(
        #[inline(always)]
        || {
            let mut scribe = Scribe { script: &mut wave.script, habits, active: wave.active };
            if may_be_early && let Some(run) = machine.advance_early(wave.id, &mut scribe)? {
                return Ok(run);
            }
            let run = machine.advance(wave.id, now as u64)?;
            if wave.op.is_access() {
                scribe.accessed(wave.op.index, machine.access());
            }
            Ok(run)
        },
    )
}

impl<const PLAIN: bool> Outside for Dispatch<'_, '_, PLAIN> {
    const PLAIN: bool = PLAIN;

    #[inline(always)]
    fn advance(&mut self, wave: &mut Wave, now: Cycle) -> Result<Stretch, Box<Fault>> {
        let stretch = if self.rehearsal.is_some() {
            while wave.script.is_empty() {
                if self.rehearsal.as_mut().is_some_and(|rehearsal| !rehearsal.renew(wave.id, &mut wave.script)) {
                    self.rehearse(wave.id.group)?;
                }
            }
            wave.script.pop_run()
        } else {
            Stretch::of(&self.execute(wave, now)?)
        };
        self.instructions += stretch.len() as u64;
        Ok(stretch)
    }

    #[inline(always)]
    fn hold(&mut self, wave: &Wave) -> Option<(Cycle, Cause)> {
        self.holds()?.next(wave)
    }

    #[inline(always)]
    fn path_open(&self, simd: u32) -> Cycle {
        self.memory.path_open(simd)
    }

    #[inline(always)]
    fn expect_access(&self, wave: &Wave) {
        self.memory.prefetch_tags(wave);
    }

    #[inline(always)]
    fn access(&mut self, wave: &mut Wave, port: Port, start: Cycle) -> Option<Completion> {
        let mut completion = match (port, wave.op.kind) {
            (Port::Lds, Kind::Lds(transfer)) => self.memory.lds(wave, transfer, start),
            (Port::Vmem, Kind::Vmem(transfer)) => self.memory.vector(wave, transfer, start),
            (Port::Scalar, _) => self.memory.scalar(wave, start),
            _ => return None,
        };
        if let Some(holds) = self.holds() {
            holds.jitter(&mut completion, start);
        }
        Some(completion)
    }

    #[inline(always)]
    fn returns(&mut self, wave: &Wave, first: Cycle, last: Cycle) {
        if !PLAIN {
            self.machine.load_returns(wave.id, first.max(0) as u64, last as u64);
        }
    }

    fn invalidate(&mut self, wave: &Wave, opcode: Opcode) {
        self.memory.invalidate(wave.simd, opcode);
    }
}
