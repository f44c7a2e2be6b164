//! Connects the SIMDs of a running dispatch to execution, memory and injected noise.

use wavesim_isa::{Opcode, Program};

use super::cycle::Cycle;
use super::disturbances::Disturbances;
use super::memory::Memory;
use super::op::{Kind, Op, Port};
use super::options::TimingOptions;
use super::relief::Reliefs;
use super::results::Cause;
use super::simd::{Completion, Environment, Wave};
use crate::exec::{Executor, GroupSlot, Run, WaveId};
use crate::trace::{Abort, PackedRun, Recorder, RunAhead};

/// The [`Environment`] of the SIMDs in a running dispatch.
pub(super) struct Dispatch<'a, 'm, const FAST: bool> {
    pub executor: &'a mut Executor<'m>,
    /// Present under the trace-first driver. Timing then knows workgroups by its slots, and not by the executor's.
    run_ahead: Option<RunAhead>,
    recorder: Recorder,
    pub memory: Memory,
    program: &'a Program,
    disturbances: Option<Box<Disturbances>>,
    reliefs: Option<Box<Reliefs>>,
}

impl<'a, 'm, const FAST: bool> Dispatch<'a, 'm, FAST> {
    pub fn new(
        program: &'a Program,
        ops: &[Op],
        options: &TimingOptions,
        executor: &'a mut Executor<'m>,
        run_ahead: Option<RunAhead>,
        memory: Memory,
    ) -> Self {
        let disturbances = Disturbances::new(program, options).map(Box::new);
        let mut recorder =
            Recorder::new(ops.iter().map(|op| (op.access_kind(), op.skippable)), program.wave_size.lanes());
        options.reliefs.iter().for_each(|&(statement, relief)| recorder.relieve(statement, relief));
        let reliefs = Reliefs::new(&options.reliefs, ops.len(), &options.model.for_target(&program.target));
        Self { executor, run_ahead, recorder, memory, program, disturbances, reliefs }
    }

    /// Returns the workgroup's slot, and a bit for each wave that starts with any lane active.
    pub fn start_group(&mut self, group: u64, waves: u32) -> Result<(GroupSlot, u32), Box<Abort>> {
        let mut slot = self.executor.start_group(group)?;
        let is_active = |wave| self.executor.exec_mask(WaveId { group: slot, wave }) != 0;
        let active = (0..waves).fold(0, |active, wave| active | u32::from(is_active(wave)) << wave);
        if let Some(run_ahead) = &mut self.run_ahead {
            slot = run_ahead.start_group(slot, waves);
            run_ahead.record(slot, self.executor, &mut self.recorder)?;
        }
        Ok((slot, active))
    }

    pub fn open_barrier(&mut self, slot: GroupSlot) {
        if self.run_ahead.is_none() {
            self.executor.open_barrier(slot);
        }
    }

    pub fn end_group(&mut self, slot: GroupSlot) {
        match &mut self.run_ahead {
            Some(run_ahead) => run_ahead.end_group(slot),
            None => self.executor.end_group(slot),
        }
    }

    /// Prefetches the registers of a wave that is about to issue. Only lockstep needs them.
    #[inline(always)]
    pub fn prefetch(&self, id: WaveId) {
        if self.run_ahead.is_none() {
            self.executor.prefetch(id);
        }
    }

    #[inline(always)]
    fn disturbances(&mut self) -> Option<&mut Disturbances> {
        self.disturbances.as_deref_mut().filter(|_| !FAST)
    }

    /// The lockstep driver: executes the run that is about to issue, and leaves its access in the wave's trace.
    #[inline(never)]
    fn execute_now(&mut self, wave: &mut Wave, now: Cycle) -> Result<Run, Box<Abort>> {
        let run = self.executor.advance_at_issue(wave.id, now as u64)?;
        if wave.op.is_access() {
            record_access(wave, self.executor, &mut self.recorder);
            if wave.op.port == Port::Vmem {
                self.memory.prefetch_tags(wave);
            }
        }
        if let Some(disturbances) = &mut self.disturbances {
            disturbances.fetch(wave, &run, now, self.program, &mut self.memory);
        }
        Ok(run)
    }
}

/// This is outside the generic type, so that it is compiled only once for each kind of host.
fn record_access(wave: &mut Wave, executor: &Executor<'_>, recorder: &mut Recorder) {
    wave.trace.clear();
    executor.host().run(
        #[inline(always)]
        || recorder.record_access(&mut wave.trace, wave.op.index, executor.access(), wave.active),
    );
}

impl<const FAST: bool> Environment for Dispatch<'_, '_, FAST> {
    /// It is boxed, so that results fit in registers.
    type Error = Box<Abort>;

    const FAST: bool = FAST;

    #[inline(always)]
    fn advance(&mut self, wave: &mut Wave, now: Cycle) -> Result<PackedRun, Box<Abort>> {
        Ok(match &mut self.run_ahead {
            Some(run_ahead) => {
                while wave.trace.is_empty() {
                    if !run_ahead.take_next(wave.id, &mut wave.trace) {
                        run_ahead.record(wave.id.group, self.executor, &mut self.recorder)?;
                    }
                }
                wave.trace.pop_run()
            }
            None => PackedRun::of(&self.execute_now(wave, now)?),
        })
    }

    #[inline(always)]
    fn stall(&mut self, wave: &Wave) -> Option<(Cycle, Cause)> {
        self.disturbances()?.stall(wave)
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
        if let Some(reliefs) = &self.reliefs {
            reliefs.apply(wave.op.index, start, &mut completion);
        }
        if let Some(disturbances) = self.disturbances() {
            disturbances.jitter(&mut completion, start);
        }
        Some(completion)
    }

    #[inline(always)]
    fn returns(&mut self, wave: &Wave, first: Cycle, last: Cycle) {
        if !FAST {
            self.executor.load_returns(wave.id, first.max(0) as u64, last as u64);
        }
    }

    fn invalidate(&mut self, wave: &Wave, opcode: Opcode) {
        self.memory.invalidate(wave.simd, opcode);
    }
}
