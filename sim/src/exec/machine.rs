//! Resident workgroups, and the loop that moves one wave on by one run.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wavesim_isa::{Class, Image, Program, Reg};

use super::access::{LdsPool, Scratch, Spaces};
use super::code::{self, Code, Exit, Grain};
use super::order::{LdsPhase, Owners};
use super::progress::Progress;
use super::start::{self, Template};
use super::wave::{Remarks, Wave, slot};
use super::writeback::{self, Pending};
use super::{
    Access, ExecOptions, Execution, GroupSlot, GroupState, Host, Observer, Run, Stop, WaveId, WaveOrder, Writeback,
    control, early, summary,
};
use crate::intrinsics::prefetch;
use crate::memory::Memory;
use crate::{Fault, FaultKind, Launch};

/// What a wave has beside its registers.
pub(super) struct Context {
    /// The statement to run next.
    pub next: u32,
    pub stop: Stop,
    /// Index of the [`Code`] for its present mode.
    pub code: usize,
    pub scratch: Scratch,
    pending: Pending,
    pub progress: Progress,
}

pub(super) struct Group {
    pub id: u64,
    /// Counted over the grid.
    pub first_wave: u64,
    pub waves: Vec<Wave>,
    pub contexts: Vec<Context>,
    pub instructions: u64,
    /// Counts whatever could end another wave's polling.
    pub stores: u64,
    /// No wave can change LDS before the next barrier.
    pub lds_is_constant: bool,
    pub lds_phase: LdsPhase,
}

/// Executes waves in the order that its caller chooses.
pub struct Executor<'a> {
    pub(super) program: &'a Program,
    pub(super) launch: &'a Launch,
    pub(super) options: ExecOptions,
    pub(super) observer: Option<&'a mut dyn Observer>,
    /// Or why the launch cannot run.
    template: Result<Template, String>,
    /// The address of the image.
    base: u64,
    /// One for each mode that a wave has been in.
    pub(super) codes: Vec<Code>,
    pub(super) grain: Grain,
    /// Whether a workgroup might wait for another.
    pub(super) groups_interact: bool,
    pub(super) memory: Memory,
    pub(super) lds: LdsPool,
    pub(super) groups: Vec<Group>,
    free: Vec<GroupSlot>,
    /// By statement: whether a wave there may change LDS before a barrier. Empty if nothing loads from LDS.
    may_change_lds: Vec<bool>,
    /// See [`Executor::watch_order`].
    pub(super) watches_lds: bool,
    pub(super) owners: Option<Owners>,
    pub(super) access: Access,
    /// How often a run has started at each statement.
    pub(super) run_counts: Vec<u64>,
    pub(super) remarks: Remarks,
    first_group: Option<GroupState>,
    /// Instructions that may still run before [`Executor::probe`] is due.
    pub(super) until_probe: u64,
}

impl<'a> Executor<'a> {
    pub fn new(
        program: &'a Program,
        launch: &'a Launch,
        options: &ExecOptions,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let shares_memory = |statement: &wavesim_isa::Statement| {
            let (class, instruction) = (statement.instruction.opcode.class(), &statement.instruction);
            class == Class::VmemAtomic
                || matches!(class, Class::VmemLoad | Class::ScalarLoad) && instruction.mods.cache.glc
        };
        let loads_lds = |statement: &wavesim_isa::Statement| statement.instruction.opcode.class() == Class::LdsLoad;
        let (memory, template) =
            match start::refusal(program, launch).map_or_else(|| start::memory(program, launch), Err) {
                Ok(memory) => (memory, Ok(Template::new(program, launch))),
                Err(why) => (Memory::default(), Err(why)),
            };
        let lds_bytes = if template.is_ok() { launch.lds_bytes(program) } else { 0 };
        let stepwise = options.writeback != Writeback::Early
            || options.wave_order == WaveOrder::Abreast
            || observer.as_ref().is_some_and(|observer| observer.stepwise());
        Executor {
            program,
            launch,
            options: options.clone(),
            grain: if stepwise { Grain::Instruction } else { Grain::Observed },
            observer,
            template,
            base: launch.code_address.unwrap_or(Image::BASE),
            codes: Vec::new(),
            groups_interact: launch.group_count() > 1 && program.code.iter().any(shares_memory),
            memory,
            lds: LdsPool::new(lds_bytes, launch.fill, launch.lds.as_deref().unwrap_or_default()),
            groups: Vec::new(),
            free: Vec::new(),
            may_change_lds: if program.code.iter().any(loads_lds) {
                early::may_change_lds(program)
            } else {
                Vec::new()
            },
            watches_lds: false,
            owners: None,
            access: Access::default(),
            run_counts: vec![0; program.code.len()],
            remarks: Remarks::empty(),
            first_group: None,
            until_probe: options.budget,
        }
    }

    /// For a caller that will not look at runs or accesses either, if there is no observer.
    pub(super) fn untimed(mut self) -> Self {
        if self.grain == Grain::Observed && self.observer.is_none() {
            self.grain = Grain::Unobserved;
        }
        self
    }

    /// Makes a workgroup resident, with its waves at the entry. `id` counts along x, then y, then z.
    pub fn start_group(&mut self, id: u64) -> Result<GroupSlot, Fault> {
        self.heed_cancel()?;
        let entry = self.program.start;
        let template =
            self.template.as_ref().map_err(|why| Fault { kind: FaultKind::Launch, at: entry, message: why.clone() })?;
        let slot = self.free.pop().unwrap_or_else(|| {
            let waves = template.waves.clone();
            self.groups.push(Group {
                id,
                first_wave: 0,
                waves,
                contexts: Vec::new(),
                instructions: 0,
                stores: 0,
                lds_is_constant: false,
                lds_phase: LdsPhase::default(),
            });
            GroupSlot(self.groups.len() as u32 - 1)
        });
        let group = &mut self.groups[slot.0 as usize];
        (group.id, group.instructions, group.stores) = (id, 0, 0);
        group.first_wave = id.wrapping_mul(group.waves.len() as u64);
        group.lds_is_constant = self.may_change_lds.get(entry) == Some(&false);
        template.reset(&mut group.waves, id);
        self.lds.reset(slot);
        group.contexts.clear();
        group.contexts.extend(group.waves.iter().map(|_| Context {
            next: entry as u32,
            stop: Stop::None,
            code: 0,
            scratch: template.scratch.unused(),
            pending: Pending::default(),
            progress: Progress::default(),
        }));
        for wave in 0..group.waves.len() as u32 {
            self.select_code(WaveId { group: slot, wave });
        }
        if let Some(observer) = &mut self.observer {
            observer.group_started(slot, id, &self.groups[slot.0 as usize].waves);
        }
        Ok(slot)
    }

    /// Points a wave at the code for its mode.
    fn select_code(&mut self, id: WaveId) {
        let group = &mut self.groups[id.group.0 as usize];
        let wave = &mut group.waves[id.wave as usize];
        let mode = wave.mode.arithmetic();
        let code = self.codes.iter().position(|code| code.mode == mode).unwrap_or_else(|| {
            self.codes.push(Code::new(self.program, self.base, wave.layout, mode, &self.options, self.grain));
            self.codes.len() - 1
        });
        wave.reserve_rows(self.codes[code].rows);
        if !Arc::ptr_eq(&wave.constants, &self.codes[code].constants) {
            wave.constants = self.codes[code].constants.clone();
        }
        group.contexts[id.wave as usize].code = code;
    }

    #[inline]
    pub fn wave(&self, id: WaveId) -> &Wave {
        &self.groups[id.group.0 as usize].waves[id.wave as usize]
    }

    pub(crate) fn writeback(&self) -> Writeback {
        self.options.writeback
    }

    pub(crate) fn host(&self) -> Host {
        self.options.host
    }

    #[inline]
    pub(crate) fn stop(&self, id: WaveId) -> Stop {
        self.groups[id.group.0 as usize].contexts[id.wave as usize].stop
    }

    /// Has the host fetch a wave that is soon to run.
    #[inline(always)]
    pub(crate) fn prefetch(&self, id: WaveId) {
        let group = &self.groups[id.group.0 as usize];
        let wave = &group.waves[id.wave as usize];
        prefetch(&group.contexts[id.wave as usize]);
        prefetch(&wave.rows[..wave.rows.len().min(4)]);
        // The first SGPRs, and from VCC to the last slot.
        prefetch(&wave.scalars[..32]);
        prefetch(&wave.scalars[usize::from(Reg::VCC)..=usize::from(slot::NEW_MASK)]);
    }

    /// EXEC of a wave now.
    #[inline]
    pub fn exec_mask(&self, id: WaveId) -> u64 {
        self.wave(id).exec()
    }

    /// Executes the wave's next run, whose first instruction issues in cycle `now`.
    #[inline]
    pub fn advance(&mut self, id: WaveId, now: u64) -> Result<Run, Fault> {
        let run = self.run(id, now)?;
        match self.until_probe.checked_sub(run.len.into()) {
            Some(left) => self.until_probe = left,
            None => self.probe(id)?,
        }
        Ok(run)
    }

    #[inline(always)]
    pub(super) fn run(&mut self, id: WaveId, now: u64) -> Result<Run, Fault> {
        if self.grain == Grain::Instruction {
            self.before_step(id, now);
        }
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, context) = (&mut group.waves[id.wave as usize], &mut group.contexts[id.wave as usize]);
        let (code, first, exec) = (&self.codes[context.code], context.next, wave.exec());
        let block = &code.blocks[first as usize];
        code.run_steps(block, wave);
        self.run_counts[first as usize] += 1;
        group.instructions += u64::from(block.len);

        let last = (first + block.len - 1) as usize;
        let fault = |kind, message: &str| Fault { kind, at: last, message: message.to_owned() };
        let (mut target, mut access, mut mode_may_differ) = (None, None, false);
        match &code.exits[last] {
            Exit::Next => {}
            Exit::Memory(op) => {
                let instruction = &self.program.code[last].instruction;
                let old = (self.options.writeback != Writeback::Early).then(|| writeback::contents(instruction, wave));
                let mut spaces =
                    Spaces { global: &mut self.memory, lds: self.lds.of(id.group), scratch: &mut context.scratch };
                let done = op.run(self.options.host, wave, &mut spaces, &mut self.access, true);
                done.map_err(|bad| bad.into_fault(last, &self.memory))?;
                if let Some(old) = old {
                    context.pending.hold(instruction, &old, &self.access, self.program.target.counters, wave);
                }
                group.stores += u64::from(op.stores);
                if self.watches_lds && !group.lds_is_constant && self.access.lds != 0 {
                    group.lds_phase.note(id.wave, &self.access, op.stores, self.lds.allocated());
                }
                if let Some(owners) = &mut self.owners {
                    owners.note(group.first_wave + u64::from(id.wave), &self.access, op.stores);
                }
                access = Some(&self.access);
            }
            Exit::Branch { condition, target: known } => {
                if condition.holds(wave) {
                    target = Some(known.ok_or_else(|| fault(FaultKind::WildJump, "the branch leaves the code"))?);
                }
            }
            Exit::Jump { target: source, link } => {
                let (address, statement) = (source.read(wave), &self.program.code[last]);
                target = Some(jump_target(self.program, self.base, address, last)?);
                wave.set_pair(*link, self.base + u64::from(statement.address) + u64::from(statement.size));
            }
            Exit::Control => {
                let instruction = &self.program.code[last].instruction;
                control::run(instruction, wave, id.wave, now).map_err(|(kind, message)| fault(kind, &message))?;
                // A wave that polls the clock is not stuck.
                group.stores += u64::from(instruction.dst.reg().is_some());
                mode_may_differ = true;
            }
            Exit::Barrier => context.stop = Stop::Barrier,
            Exit::End => context.stop = Stop::End,
            Exit::Unsupported => {
                return Err(fault(
                    FaultKind::Unsupported,
                    &code::why_unsupported(&self.program.code[last].instruction),
                ));
            }
        }
        if !block.continues && target.is_none() && context.stop != Stop::End {
            return Err(fault(
                FaultKind::WildJump,
                "the wave runs past the end of the code: is an `s_endpgm` missing?",
            ));
        }
        let (next, stop) = (target.unwrap_or(first + block.len), context.stop);
        context.next = next;
        let run = Run { first, len: block.len, exec, exec_after: wave.exec(), taken: target.is_some(), next, stop };
        if let Some(observer) = &mut self.observer {
            observer.ran(id, &run, access, wave);
        }
        if next as usize <= last {
            let repeats = context.progress.branched_back(wave, next, group.stores) && context.pending.is_empty();
            if repeats || group.instructions > self.options.budget || context.progress.lap_ended() {
                self.judge_progress(id, last)?;
            }
        }
        if mode_may_differ {
            self.select_code(id);
        }
        Ok(run)
    }

    fn before_step(&mut self, id: WaveId, now: u64) {
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, context) = (&mut group.waves[id.wave as usize], &mut group.contexts[id.wave as usize]);
        let index = context.next as usize;
        if !context.pending.is_empty() {
            context.pending.before(&self.program.code[index].instruction, now, wave);
        }
        if let Some(observer) = &mut self.observer {
            observer.before(id, index, wave);
        }
    }

    pub(super) fn heed_cancel(&self) -> Result<(), Fault> {
        match self.options.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            true => Err(Fault {
                kind: FaultKind::Cancelled,
                at: self.program.start,
                message: "the run was cancelled".to_owned(),
            }),
            false => Ok(()),
        }
    }

    /// Of the memory instruction that ran last.
    #[inline]
    pub fn access(&self) -> &Access {
        &self.access
    }

    /// Says when the first and the last lanes of the wave's latest load return.
    #[inline]
    pub fn load_returns(&mut self, id: WaveId, first: u64, last: u64) {
        if self.options.writeback == Writeback::Timed {
            self.groups[id.group.0 as usize].contexts[id.wave as usize].pending.latest_returns(first, last);
        }
    }

    /// To be called once every wave of the group is at the barrier or has ended.
    pub fn open_barrier(&mut self, slot: GroupSlot) {
        self.end_lds_phase(slot);
        let group = &mut self.groups[slot.0 as usize];
        let mut live = 0;
        group.lds_is_constant = true;
        for context in group.contexts.iter_mut().filter(|context| context.stop == Stop::Barrier) {
            context.stop = Stop::None;
            group.lds_is_constant &= self.may_change_lds.get(context.next as usize) == Some(&false);
            live += 1;
        }
        // With others moving on too, a wave that has just repeated itself may yet see a change.
        group.stores += u64::from(live > 1);
        if let Some(observer) = &mut self.observer {
            observer.barrier_opened(slot);
        }
    }

    /// To be called once every wave of the group has ended.
    pub fn end_group(&mut self, slot: GroupSlot) {
        self.end_lds_phase(slot);
        let group = &self.groups[slot.0 as usize];
        self.remarks = group.waves.iter().fold(self.remarks, |all, wave| all | wave.remarks);
        if group.id == 0 && self.options.keep_first_group {
            self.first_group = Some(GroupState {
                waves: group.waves.clone(),
                lds: self.lds.of(slot).contents().to_vec(),
                scratch: group.contexts.iter().map(|context| context.scratch.dwords.clone()).collect(),
                ends: group.contexts.iter().map(|context| context.next as usize - 1).collect(),
                fill: self.launch.fill,
            });
        }
        self.until_probe = self.options.budget;
        self.free.push(slot);
        if let Some(observer) = &mut self.observer {
            observer.group_ended(slot);
        }
    }

    fn end_lds_phase(&mut self, slot: GroupSlot) {
        let group = &mut self.groups[slot.0 as usize];
        if self.watches_lds
            && !group.lds_is_constant
            && self.options.host.run(
                #[inline(always)]
                || group.lds_phase.end(),
            )
        {
            self.remarks |= Remarks::LDS_ORDER_MAY_SHOW;
        }
    }

    /// Instructions that a resident workgroup, or the last one in that slot, has executed.
    pub(super) fn instructions_of(&self, slot: GroupSlot) -> u64 {
        self.groups[slot.0 as usize].instructions
    }

    /// All that the waves so far have had to remark.
    pub(super) fn all_remarks(&self) -> Remarks {
        self.groups.iter().flat_map(|group| &group.waves).fold(self.remarks, |all, wave| all | wave.remarks)
    }

    pub fn finish(self, fault: Option<Fault>) -> Execution {
        let counts =
            self.codes.first().map_or_else(|| self.run_counts.clone(), |code| summary::counts(code, &self.run_counts));
        let (program, remarks) = (self.program, self.all_remarks());
        let exits = program.exit().map_or(0, |exit| counts[exit]);
        Execution {
            memory: self.memory,
            instructions: counts.iter().sum::<u64>() - exits,
            first_group: self.first_group,
            approximate: summary::approximate(program, &counts),
            torn: remarks.contains(Remarks::TORN_READ),
            wmma_lanes_differ: remarks.contains(Remarks::WMMA_LANES_DIFFER),
            notes: summary::notes(program, self.launch, remarks),
            counts,
            fault,
        }
    }
}

fn jump_target(program: &Program, base: u64, address: u64, at: usize) -> Result<u32, Fault> {
    let offset = address.checked_sub(base).and_then(|offset| u32::try_from(offset).ok());
    offset.and_then(|offset| program.index_at(offset)).map(|index| index as u32).ok_or_else(|| Fault {
        kind: FaultKind::WildJump,
        at,
        message: format!("the wave jumps to {address:#x}, where there is no instruction"),
    })
}
