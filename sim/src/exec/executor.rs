//! The resident workgroups, and the reference interpreter that moves one wave on by one run.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wavesim_isa::{CallingConvention, Image, Instruction, Opcode, Program};

use super::access::{LdsPool, Scratch, Spaces};
use super::code::{self, Code, Exit, Granularity};
use super::events::{Access, GroupSlot, Run, Stop, WaveId};
use super::execution::{Execution, GroupState};
use super::host::Host;
use super::loops::LoopDetector;
use super::observer::Observer;
use super::options::{ExecOptions, WaveOrder, Writeback};
use super::order::{LdsPhase, OrderMonitor};
use super::printing::{Mailbox, Printed};
use super::shared::SharedMemory;
use super::side_effects::{SideEffects, Site, has_side_effects, has_undefined_address};
use super::start::{self, Template};
use super::summary;
use super::wave::{Diagnostics, Wave};
use super::writeback::{self, PendingLoads};
use crate::fault::{Fault, FaultKind};
use crate::launch::Launch;
use crate::memory::Memory;

/// On a larger grid, the survey that [`Execution::work`] saves is too small a part of the run to be worth the memory.
const MOST_GROUPS_WITH_WORK_KEPT: u64 = 1 << 20;

/// The state of a wave other than its registers.
pub(super) struct WaveControl {
    /// The statement to run next.
    pub next: u32,
    /// The statement that ran last. It is kept only while every instruction is a run.
    previous: Option<u32>,
    pub stop: Stop,
    /// Index of the [`Code`] for its present mode.
    pub code: usize,
    pub scratch: Scratch,
    pub pending: PendingLoads,
    pub loops: LoopDetector,
    pub mailbox: Mailbox,
}

pub(super) struct Group {
    pub id: u64,
    /// The number of its first wave, counted over the whole grid.
    pub first_wave: u64,
    pub waves: Vec<Wave>,
    pub controls: Vec<WaveControl>,
    pub instructions: u64,
    /// Counts stores, and any other event that could end a wave's polling loop.
    pub stores: u64,
    /// Whether LDS accesses are being recorded in `lds_phase`, until the next barrier.
    pub tracks_lds: bool,
    pub lds_phase: LdsPhase,
}

/// Executes waves in the order that its caller chooses.
pub struct Executor<'a> {
    pub(super) program: &'a Program,
    pub(super) launch: &'a Launch,
    pub(super) options: ExecOptions,
    pub(super) observer: Option<&'a mut dyn Observer>,
    /// The initial state of a workgroup, or the reason why the launch cannot run.
    template: Result<Template, String>,
    /// The address of the image.
    base: u64,
    /// The lowered program, once for each value of MODE that a wave has had.
    pub(super) codes: Vec<Code>,
    pub(super) granularity: Granularity,
    /// Whether a workgroup might wait for another.
    pub(super) groups_interact: bool,
    pub(super) memory: Memory,
    pub(super) lds: LdsPool,
    pub(super) groups: Vec<Group>,
    free: Vec<GroupSlot>,
    pub(super) order: OrderMonitor,
    pub(super) access: Access,
    /// How often a run has started at each statement.
    pub(super) run_counts: Vec<u64>,
    /// How often each statement has run in the parts that it has absorbed. It is empty if there are none.
    pub(super) absorbed_counts: Vec<u64>,
    /// Workgroups with their instructions, if those are kept.
    pub(super) work: Vec<(u64, u64)>,
    pub(super) diagnostics: Diagnostics,
    pub(super) first_group: Option<GroupState>,
    side_effects: SideEffects,
    pub(super) printed: Printed,
    /// The instructions that a timed driver may still execute before it suspects an endless loop.
    pub(super) until_watchdog: u64,
}

impl<'a> Executor<'a> {
    pub fn new(
        program: &'a Program,
        launch: &'a Launch,
        options: &ExecOptions,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let (memory, template) =
            match start::launch_error(program, launch).map_or_else(|| start::memory(program, launch), Err) {
                Ok(memory) => (memory, Ok(Template::new(program, launch))),
                Err(why) => (Memory::default(), Err(why)),
            };
        let lds_bytes = if template.is_ok() { launch.lds_bytes(program) } else { 0 };
        let stepwise = options.writeback != Writeback::Early
            || options.wave_order == WaveOrder::Abreast
            || has_side_effects(program)
            || observer.as_ref().is_some_and(|observer| observer.stepwise());
        Executor {
            program,
            launch,
            options: options.clone(),
            granularity: if stepwise { Granularity::Instruction } else { Granularity::Observed },
            observer,
            template,
            base: launch.code_address.unwrap_or(Image::BASE),
            codes: Vec::new(),
            groups_interact: launch.group_count() > 1 && program.may_wait_for_other_groups(),
            memory,
            lds: LdsPool::new(lds_bytes, launch.fill, launch.lds_start, launch.lds.as_deref().unwrap_or_default()),
            groups: Vec::new(),
            free: Vec::new(),
            order: OrderMonitor::default(),
            access: Access::default(),
            run_counts: vec![0; program.code.len()],
            absorbed_counts: Vec::new(),
            work: Vec::new(),
            diagnostics: Diagnostics::empty(),
            first_group: None,
            side_effects: SideEffects::new(options.keep_side_effects),
            printed: Printed::default(),
            until_watchdog: options.budget,
        }
    }

    /// Tells a new executor that its caller will not look at runs or accesses. Unless there is an observer, runs can
    /// then be longer, and accesses need not be described.
    pub(super) fn untimed(mut self) -> Self {
        if self.granularity == Granularity::Observed && self.observer.is_none() {
            self.granularity = Granularity::Unobserved;
        }
        self
    }

    /// Makes a workgroup resident, with its waves at the entry. `id` counts along x, then y, then z.
    pub fn start_group(&mut self, id: u64) -> Result<GroupSlot, Fault> {
        self.check_cancelled()?;
        let entry = self.program.start;
        let template =
            self.template.as_ref().map_err(|why| Fault { kind: FaultKind::Launch, at: entry, message: why.clone() })?;
        let slot = self.free.pop().unwrap_or_else(|| {
            let waves = template.waves.clone();
            self.groups.push(Group {
                id,
                first_wave: 0,
                waves,
                controls: Vec::new(),
                instructions: 0,
                stores: 0,
                tracks_lds: false,
                lds_phase: LdsPhase::default(),
            });
            GroupSlot(self.groups.len() as u32 - 1)
        });
        let group = &mut self.groups[slot.0 as usize];
        (group.id, group.instructions, group.stores) = (id, 0, 0);
        group.first_wave = id.wrapping_mul(group.waves.len() as u64);
        group.tracks_lds = self.order.tracks_lds_from(entry as u32);
        template.reset(&mut group.waves, id);
        self.lds.reset(slot);
        group.controls.clear();
        group.controls.extend(template.scratch.iter().map(|scratch| WaveControl {
            next: entry as u32,
            previous: None,
            stop: Stop::None,
            code: 0,
            scratch: scratch.clone(),
            pending: PendingLoads::default(),
            loops: LoopDetector::default(),
            mailbox: Mailbox::default(),
        }));
        for wave in 0..group.waves.len() as u32 {
            self.select_code(WaveId { group: slot, wave });
        }
        if let Some(observer) = &mut self.observer {
            observer.group_started(slot, id, &self.groups[slot.0 as usize].waves);
        }
        Ok(slot)
    }

    /// Points a wave at the code for its MODE, and lowers the program if that MODE is new.
    fn select_code(&mut self, id: WaveId) {
        let group = &mut self.groups[id.group.0 as usize];
        let wave = &mut group.waves[id.wave as usize];
        let mode = wave.mode.arithmetic();
        let code = self.codes.iter().position(|code| code.mode == mode).unwrap_or_else(|| {
            self.codes.push(Code::new(self.program, self.base, wave.layout, mode, &self.options, self.granularity));
            self.codes.len() - 1
        });
        wave.reserve_rows(self.codes[code].rows);
        if !Arc::ptr_eq(&wave.constants, &self.codes[code].constants) {
            wave.constants = self.codes[code].constants.clone();
        }
        group.controls[id.wave as usize].code = code;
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
        self.groups[id.group.0 as usize].controls[id.wave as usize].stop
    }

    #[inline]
    pub fn exec_mask(&self, id: WaveId) -> u64 {
        self.wave(id).exec()
    }

    /// Executes the wave's next run, whose first instruction issues in cycle `now`. This is the reference interpreter:
    /// it handles every kind of run.
    #[inline]
    pub fn advance(&mut self, id: WaveId, now: u64) -> Result<Run, Fault> {
        self.advance_inline(id, now)
    }

    #[inline(always)]
    pub(super) fn advance_inline(&mut self, id: WaveId, now: u64) -> Result<Run, Fault> {
        if self.granularity == Granularity::Instruction {
            self.before_step(id, now);
        }
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, control) = (&mut group.waves[id.wave as usize], &mut group.controls[id.wave as usize]);
        let (code, first, exec) = (&self.codes[control.code], control.next, wave.exec());
        let block = &code.blocks[first as usize];
        code.run_steps(block, wave);
        self.run_counts[first as usize] += 1;
        group.instructions += u64::from(block.len);

        let last = (first + block.len - 1) as usize;
        let fault = |kind, message: &str| Fault { kind, at: last, message: message.to_owned() };
        let (mut target, mut access, mut mode_may_differ) = (None, None, false);
        match &block.exit {
            Exit::Next | Exit::IndexedMove => {}
            Exit::Memory(op) => {
                let instruction = &self.program.code[last].instruction;
                let old = (self.options.writeback != Writeback::Early).then(|| writeback::contents(instruction, wave));
                let mut spaces =
                    Spaces { global: &mut self.memory, lds: self.lds.of(id.group), scratch: &mut control.scratch };
                let done = match self.program.idioms.has_undefined_pointer {
                    true => {
                        let is_undefined = has_undefined_address(self.program, instruction);
                        op.run_astray(self.options.host, wave, &mut spaces, &mut self.access, is_undefined)
                    }
                    false => op.run(self.options.host, wave, &mut spaces, &mut self.access, true).map(|()| 0),
                };
                let lost = done.or_else(|bad| {
                    let (host, access) = (self.options.host, &mut self.access);
                    control.mailbox.take_over((bad, last), op, host, wave, &mut spaces, access).map(|()| 0)
                })?;
                if let Some(old) = old {
                    control.pending.defer(instruction, &old, &self.access, self.program.target.counters, wave);
                }
                group.stores += u64::from(op.stores);
                if group.tracks_lds && self.access.lds != 0 {
                    group.lds_phase.record(id.wave, &self.access, op.stores, self.lds.allocated());
                }
                if let Some(owners) = &mut self.order.owners {
                    owners.record(group.first_wave + u64::from(id.wave), &self.access, op.stores);
                }
                if self.granularity == Granularity::Instruction {
                    let site = Site { program: self.program, group: group.id, wave_in_group: id.wave, at: last };
                    self.side_effects.access(&site, &self.access, lost, wave);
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
                target = Some(if Image::EXTERNAL.contains(&address) {
                    let site = Site { program: self.program, group: group.id, wave_in_group: id.wave, at: last };
                    group.stores += 1;
                    call_declared(&site, address, self.base, &mut self.side_effects, control, wave)?
                } else {
                    // An entry that calls itself leaves by the same instruction as its inner calls.
                    let is_to_caller = CallingConvention::DEFAULT.is_return(&statement.instruction)
                        && self.template.as_ref().is_ok_and(|template| template.return_address() == address);
                    match self.program.exit().filter(|_| is_to_caller) {
                        Some(exit) => exit as u32,
                        None => jump_target(self.program, self.base, address, last)?,
                    }
                });
                wave.set_pair(*link, self.base + u64::from(statement.address) + u64::from(statement.size));
            }
            Exit::Control => {
                let instruction = &self.program.code[last].instruction;
                super::control::run(instruction, wave, id.wave, now)
                    .map_err(|(kind, message)| fault(kind, &message))?;
                // A wave that polls the clock is not stuck.
                group.stores += u64::from(instruction.dst.reg().is_some());
                mode_may_differ = true;
            }
            Exit::Barrier => control.stop = Stop::Barrier,
            Exit::End => control.stop = Stop::End,
            Exit::Unsupported => {
                return Err(fault(
                    FaultKind::Unsupported,
                    &code::why_unsupported(&self.program.code[last].instruction),
                ));
            }
        }
        if !block.continues && target.is_none() && control.stop != Stop::End {
            return Err(fault(
                FaultKind::WildJump,
                "the wave runs past the end of the code: is an `s_endpgm` missing?",
            ));
        }
        let (next, stop) = (target.unwrap_or(first + block.len), control.stop);
        control.next = next;
        let run = Run { first, len: block.len, exec, exec_after: wave.exec(), taken: target.is_some(), next, stop };
        if let Some(observer) = &mut self.observer {
            observer.ran(id, &run, access, wave);
        }
        if next as usize <= last {
            let repeats = control.loops.branched_back(wave, next, group.stores) && control.pending.is_empty();
            if repeats || group.instructions > self.options.budget || control.loops.sample_ended() {
                self.check_progress(id, last)?;
            }
        }
        if mode_may_differ {
            self.select_code(id);
        }
        Ok(run)
    }

    /// Faults if the workgroup cannot finish, or has used up its budget. `at` is the backward branch that the wave just
    /// took.
    #[cold]
    fn check_progress(&self, id: WaveId, at: usize) -> Result<(), Fault> {
        self.check_cancelled()?;
        let group = &self.groups[id.group.0 as usize];
        let is_stuck =
            |control: &WaveControl| control.stop != Stop::None || control.loops.repeats_since == Some(group.stores);
        let (kind, what) = if !self.groups_interact && group.controls.iter().all(is_stuck) {
            (FaultKind::Deadlock, "goes round this loop forever, with nothing changing".to_owned())
        } else if group.instructions > self.options.budget {
            let budget = self.options.budget;
            (
                FaultKind::Budget,
                format!("is still in this loop after the workgroup's budget of {budget} instructions (see --budget)"),
            )
        } else {
            return Ok(());
        };
        let waiting = group.controls.iter().enumerate().find(|(_, control)| control.stop == Stop::Barrier);
        let barrier = waiting.map_or_else(String::new, |(wave, control)| {
            let at = control.next as usize - 1;
            let place = self.program.code[at]
                .line
                .map_or_else(|| format!("pc {}", self.program.pc(at)), |line| format!("line {line}"));
            format!("; so the barrier at {place}, where wave {wave} waits, never opens")
        });
        Err(Fault { kind, at, message: format!("wave {} of workgroup {} {what}{barrier}", id.wave, group.id) })
    }

    fn before_step(&mut self, id: WaveId, now: u64) {
        let group = &mut self.groups[id.group.0 as usize];
        let (wave, control) = (&mut group.waves[id.wave as usize], &mut group.controls[id.wave as usize]);
        let index = control.next as usize;
        if !control.pending.is_empty() {
            control.pending.before(&self.program.code[index].instruction, now, wave);
        }
        let site = Site { program: self.program, group: group.id, wave_in_group: id.wave, at: index };
        self.side_effects.pass_comments(&site, control.previous.replace(control.next), wave);
        if let Some(observer) = &mut self.observer {
            observer.before(id, index, wave, &mut SharedMemory { global: &mut self.memory, lds: &mut self.lds });
        }
    }

    fn check_cancelled(&self) -> Result<(), Fault> {
        match self.options.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            true => Err(Fault {
                kind: FaultKind::Cancelled,
                at: self.program.start,
                message: "the run was cancelled".to_owned(),
            }),
            false => Ok(()),
        }
    }

    /// The access of the memory instruction that ran last.
    #[inline]
    pub fn access(&self) -> &Access {
        &self.access
    }

    /// Releases the waves that wait at the barrier. Every wave of the workgroup must be there, or have ended.
    pub fn open_barrier(&mut self, slot: GroupSlot) {
        self.end_lds_phase(slot);
        self.collect_printed(slot);
        let group = &mut self.groups[slot.0 as usize];
        let mut live = 0;
        group.tracks_lds = false;
        for control in group.controls.iter_mut().filter(|control| control.stop == Stop::Barrier) {
            control.stop = Stop::None;
            group.tracks_lds |= self.order.tracks_lds_from(control.next);
            live += 1;
        }
        // Other waves move on too, so one that has just repeated itself may yet see a change.
        group.stores += u64::from(live > 1);
        if let Some(observer) = &mut self.observer {
            observer.barrier_opened(slot);
        }
    }

    /// Makes a workgroup's slot free for another, and keeps what is reported of it. Its waves do not run again.
    pub fn end_group(&mut self, slot: GroupSlot) {
        self.end_lds_phase(slot);
        self.collect_printed(slot);
        let group = &self.groups[slot.0 as usize];
        self.diagnostics = group.waves.iter().fold(self.diagnostics, |all, wave| all | wave.diagnostics);
        if self.launch.group_count() <= MOST_GROUPS_WITH_WORK_KEPT {
            self.work.push((group.id, group.instructions));
        }
        if group.id == 0 && self.options.keep_first_group {
            self.first_group = Some(GroupState {
                waves: group.waves.clone(),
                lds: self.lds.of(slot).contents().to_vec(),
                scratch: group.controls.iter().map(|control| control.scratch.dwords.clone()).collect(),
                ends: group.controls.iter().map(|control| control.next as usize - 1).collect(),
                fill: self.launch.fill,
            });
        }
        self.until_watchdog = self.options.budget;
        self.free.push(slot);
        if let Some(observer) = &mut self.observer {
            observer.group_ended(slot);
        }
    }

    /// Gives each of a workgroup's running waves a `turn`, over and over, and opens the barriers that they reach.
    ///
    /// Returns true once the workgroup has ended, and frees its slot. Returns false as soon as a round of turns has left
    /// a wave short of a barrier or its end; a later call goes on from there.
    #[inline(always)]
    pub(crate) fn run_group<E>(
        &mut self,
        slot: GroupSlot,
        mut turn: impl FnMut(&mut Self, WaveId) -> Result<(), E>,
    ) -> Result<bool, E> {
        let waves = self.groups[slot.0 as usize].waves.len() as u32;
        let backwards = self.options.wave_order == WaveOrder::LastToFirst;
        loop {
            let (mut running, mut at_barrier) = (false, false);
            for nth in 0..waves {
                let id = WaveId { group: slot, wave: if backwards { waves - 1 - nth } else { nth } };
                if self.stop(id) == Stop::None {
                    turn(self, id)?;
                }
                running |= self.stop(id) == Stop::None;
                at_barrier |= self.stop(id) == Stop::Barrier;
            }
            if running {
                return Ok(false);
            }
            if !at_barrier {
                self.end_group(slot);
                return Ok(true);
            }
            self.open_barrier(slot);
        }
    }

    fn collect_printed(&mut self, slot: GroupSlot) {
        let group = &mut self.groups[slot.0 as usize];
        for control in &mut group.controls {
            self.printed.collect(group.id, &mut control.mailbox, self.program);
        }
    }

    fn end_lds_phase(&mut self, slot: GroupSlot) {
        let group = &mut self.groups[slot.0 as usize];
        if group.tracks_lds {
            self.order.lds_conflict |= self.options.host.run(
                #[inline(always)]
                || group.lds_phase.end(),
            );
        }
    }

    /// Instructions that a resident workgroup, or the last one in that slot, has executed.
    pub(super) fn instructions_of(&self, slot: GroupSlot) -> u64 {
        self.groups[slot.0 as usize].instructions
    }

    pub(super) fn has_read_clock(&self) -> bool {
        self.diagnostics.contains(Diagnostics::READ_CLOCK)
    }

    pub(super) fn has_resident_groups(&self) -> bool {
        self.free.len() < self.groups.len()
    }

    /// The diagnostics of all waves so far, ended or not.
    pub(super) fn all_diagnostics(&self) -> Diagnostics {
        self.groups.iter().flat_map(|group| &group.waves).fold(self.diagnostics, |all, wave| all | wave.diagnostics)
    }

    /// How often each statement has run.
    pub(super) fn counts(&self) -> Vec<u64> {
        let mut counts =
            self.codes.first().map_or_else(|| self.run_counts.clone(), |code| summary::counts(code, &self.run_counts));
        counts.iter_mut().zip(&self.absorbed_counts).for_each(|(sum, count)| *sum += count);
        counts
    }

    pub fn finish(mut self, fault: Option<Fault>) -> Execution {
        (0..self.groups.len() as u32).for_each(|slot| self.collect_printed(GroupSlot(slot)));
        let counts = self.counts();
        let (program, diagnostics) = (self.program, self.all_diagnostics());
        let exits = program.exit().map_or(0, |exit| counts[exit]);
        Execution {
            memory: self.memory,
            instructions: counts.iter().sum::<u64>() - exits,
            work: summary::work(self.work, self.launch),
            first_group: self.first_group,
            side_effects: self.side_effects.finished(),
            approximate: summary::approximate(program, &counts),
            has_read_clock: diagnostics.contains(Diagnostics::READ_CLOCK),
            torn: diagnostics.contains(Diagnostics::TORN_READ),
            wmma_lanes_differ: diagnostics.contains(Diagnostics::WMMA_LANES_DIFFER),
            notes: summary::notes(program, self.launch, diagnostics, &self.printed),
            counts,
            fault: fault.map(|fault| self.printed.explain(fault)),
            printed: self.printed,
        }
    }
}

/// Carries out a call of the function that was given `address`, and returns the statement that it comes back to.
#[cold]
fn call_declared(
    site: &Site,
    address: u64,
    base: u64,
    side_effects: &mut SideEffects,
    control: &mut WaveControl,
    wave: &mut Wave,
) -> Result<u32, Fault> {
    let (program, at, convention) = (site.program, site.at, CallingConvention::DEFAULT);
    let unsupported = |message| Fault { kind: FaultKind::Unsupported, at, message };
    let callee = program.opaque.callees.get(&address).ok_or_else(|| {
        let name = program.image.externals.iter().find(|name| Image::external_address(name) == address);
        let name = name.map_or_else(|| format!("{address:#x}"), |name| format!("`{name}`"));
        unsupported(format!("the wave calls {name}, which the file does not define; give the IR that declares it"))
    })?;
    let entry_wait = Instruction { imm: convention.entry_wait.waitcnt_imm(), ..Instruction::new(Opcode::s_waitcnt) };
    control.pending.before(&entry_wait, 0, wave);
    side_effects.call(site, callee, &control.scratch.dwords, wave).map_err(unsupported)?;
    if program.code[at].instruction.opcode.is_call() {
        return Ok(
            program.following(at).ok_or_else(|| unsupported(format!("`{}` does not return", callee.name)))? as u32
        );
    }
    let caller = jump_target(program, base, wave.pair(convention.return_address.first), at);
    caller.or_else(|fault| program.exit().map(|exit| exit as u32).ok_or(fault))
}

fn jump_target(program: &Program, base: u64, address: u64, at: usize) -> Result<u32, Fault> {
    let offset = address.checked_sub(base).and_then(|offset| u32::try_from(offset).ok());
    offset.and_then(|offset| program.index_at(offset)).map(|index| index as u32).ok_or_else(|| Fault {
        kind: FaultKind::WildJump,
        at,
        message: format!("the wave jumps to {address:#x}, where there is no instruction"),
    })
}
