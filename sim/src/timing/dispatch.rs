//! What lies outside a SIMD in a running dispatch: execution, memory and injected noise.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Image, Opcode, Program};

use super::memory::Memory;
use super::op::{Kind, Op, Port};
use super::rehearsal::Rehearsal;
use super::script::{Scribe, Stretch};
use super::simd::{Completion, MOST_SLOTS, Outside, Wave};
use super::{Cause, Cycle, Jitter, LONG_AGO, Options, Order, Parameters};
use crate::Fault;
use crate::exec::{GroupSlot, Machine, Run, WaveId};

/// Whether waves may be held up between any two instructions.
pub(super) fn holds_waves_up(program: &Program, options: &Options) -> bool {
    options.jitter.is_some() || fetches(program, &options.model)
}

/// Whether the code may miss in the instruction cache.
fn fetches(program: &Program, model: &Parameters) -> bool {
    let code_bytes: u64 = program.code.iter().map(|statement| u64::from(statement.size)).sum();
    code_bytes > u64::from(model.fetch.preloaded.min(model.instruction.size)) * 1024
}

pub(super) struct Dispatch<'a, 'm, const PLAIN: bool> {
    machine: &'a mut Machine<'m>,
    /// If there is one, workgroups have its slots and not the machine's.
    rehearsal: Option<Rehearsal>,
    scribe: Scribe,
    pub memory: Memory,
    /// Of the runs that have begun to issue.
    pub instructions: u64,
    program: &'a Program,
    ops: &'a [Op],
    /// Absent when neither is in play, which is the usual case.
    holds: Option<Box<Holds>>,
}

/// Why waves may be held up between any two instructions.
struct Holds {
    fetches: bool,
    jitter: Option<(Jitter, ChaCha8Rng)>,
    /// By SIMD and slot.
    waves: Vec<WaveHolds>,
}

#[derive(Clone, Copy)]
struct WaveHolds {
    code_arrives: Cycle,
    after_access: bool,
}

impl Holds {
    fn of(&mut self, wave: &Wave) -> &mut WaveHolds {
        let index = wave.simd as usize * MOST_SLOTS + wave.slot;
        if self.waves.len() <= index {
            self.waves.resize(index + 1, WaveHolds { code_arrives: LONG_AGO, after_access: false });
        }
        &mut self.waves[index]
    }

    #[cold]
    fn next(&mut self, wave: &Wave) -> Option<(Cycle, Cause)> {
        let accesses = wave.op.is_access();
        let state = self.of(wave);
        let near_access = std::mem::replace(&mut state.after_access, accesses) || accesses;
        if state.code_arrives > wave.ready {
            return Some((state.code_arrives, Cause::Fetch));
        }
        let (jitter, random) = self.jitter.as_mut().filter(|_| near_access)?;
        if random.random_range(0..100) >= jitter.hold_up_percent {
            return None;
        }
        // Each power of two is as likely as the next, since a race may need ten cycles or a thousand.
        let longest = jitter.longest_hold_up >> random.random_range(0..jitter.longest_hold_up.max(32).ilog2() - 3);
        Some((wave.ready + Cycle::from(random.random_range(0..=longest)), Cause::Injected))
    }
}

impl<'a, 'm, const PLAIN: bool> Dispatch<'a, 'm, PLAIN> {
    pub fn new(
        order: Order,
        program: &'a Program,
        ops: &'a [Op],
        options: &Options,
        machine: &'a mut Machine<'m>,
        memory: Memory,
    ) -> Self {
        let fetches = fetches(program, &options.model);
        let jitter = options.jitter.map(|jitter| (jitter, ChaCha8Rng::seed_from_u64(jitter.seed)));
        let holds = (fetches || jitter.is_some()).then(|| Box::new(Holds { fetches, jitter, waves: Vec::new() }));
        let rehearsal = (order == Order::Rehearsed).then(Rehearsal::default);
        if rehearsal.is_some() {
            machine.watch_order();
        }
        let scribe = Scribe::new(ops.len(), program.wave_size.lanes());
        Self { machine, rehearsal, scribe, memory, instructions: 0, program, ops, holds }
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

    #[inline(always)]
    fn holds(&mut self) -> Option<&mut Holds> {
        self.holds.as_deref_mut().filter(|_| !PLAIN)
    }

    /// The first lanes stay on time, which widens the window in which a register is half written.
    #[inline(always)]
    fn jittered(&mut self, mut completion: Completion, start: Cycle) -> Completion {
        if let Some((jitter, random)) = self.holds().and_then(|holds| holds.jitter.as_mut()) {
            let most =
                (completion.done - start).min(u32::MAX.into()) * Cycle::from(jitter.latency_percent.min(10_000)) / 100;
            let late = random.random_range(0..=most.min(1 << 30));
            completion.done += late;
            completion.spread += late as u32;
        }
        completion
    }

    #[inline(never)]
    fn rehearse(&mut self, slot: GroupSlot) -> Result<(), Box<Fault>> {
        let Some(rehearsal) = &mut self.rehearsal else { return Ok(()) };
        rehearsal.execute(slot, self.machine, &mut self.scribe, self.ops)
    }

    /// Executes the run that is about to issue.
    #[inline(never)]
    fn execute(&mut self, wave: &mut Wave, now: Cycle) -> Result<Run, Box<Fault>> {
        // Fetch is timed run by run, so it needs them as they are.
        let may_be_early = self.holds().is_none();
        let run = execute_run(wave, now, may_be_early, self.machine, &mut self.scribe, self.ops)?;
        if !may_be_early {
            self.fetch(wave, &run, now);
        }
        Ok(run)
    }

    /// A run is known only once it has begun, so the wait for its code falls on its second instruction.
    #[cold]
    fn fetch(&mut self, wave: &Wave, run: &Run, now: Cycle) {
        if let Some(holds) = self.holds.as_mut().filter(|holds| holds.fetches) {
            let address = |statement: u32| Image::BASE + u64::from(self.program.code[statement as usize].address);
            let (first, last) = (address(run.first), address(run.first + run.len.max(1) - 1));
            holds.of(wave).code_arrives = self.memory.fetch(wave, first, last, now);
        }
    }
}

/// Not generic, so that it is compiled once for each kind of host.
fn execute_run(
    wave: &mut Wave,
    now: Cycle,
    may_be_early: bool,
    machine: &mut Machine<'_>,
    scribe: &mut Scribe,
    ops: &[Op],
) -> Result<Run, Box<Fault>> {
    wave.script.clear();
    machine.host().run(
        #[inline(always)]
        || {
            let early = match may_be_early {
                true => machine.advance_early(
                    wave.id,
                    #[inline(always)]
                    |at, access| {
                        scribe.note(&mut wave.script, &ops[at as usize], access);
                        wave.script.has_room()
                    },
                )?,
                false => None,
            };
            if let Some(run) = early {
                return Ok(run);
            }
            let run = machine.advance(wave.id, now as u64)?;
            if wave.op.is_access() {
                scribe.note(&mut wave.script, wave.op, machine.access());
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
        let completion = match (port, wave.op.kind) {
            (Port::Lds, Kind::Lds(transfer)) => self.memory.lds(wave, transfer, start),
            (Port::Vmem, Kind::Vmem(transfer)) => self.memory.vector(wave, transfer, start),
            (Port::Scalar, _) => self.memory.scalar(wave, start),
            _ => return None,
        };
        Some(self.jittered(completion, start))
    }

    #[inline(always)]
    fn returns(&mut self, wave: &Wave, first: Cycle, last: Cycle) {
        self.machine.load_returns(wave.id, first.max(0) as u64, last as u64);
    }

    fn invalidate(&mut self, wave: &Wave, opcode: Opcode) {
        self.memory.invalidate(wave.simd, opcode);
    }
}
