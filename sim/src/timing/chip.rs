//! The chip: placing workgroups on WGPs, and keeping the SIMDs in step.
//!
//! Each SIMD runs on its own for as long as nothing from outside could reach it. WGPs meet only in the outer caches
//! and at the dispatcher, and do so within [`QUANTUM`] cycles of each other. In a run that goes by
//! [epochs](super::epochs), that holds among the WGPs of one shader array.

use std::collections::VecDeque;
use std::iter::StepBy;
use std::ops::Range;

use wavesim_isa::Program;

use super::cycle::{Cycle, NEVER};
use super::dispatch::Dispatch;
use super::epochs::{Hand, Member};
use super::memory::{Memory, QUANTUM};
use super::model::Model;
use super::occupancy::{Footprint, Occupancy, occupancy};
use super::op::Op;
use super::options::TimingOptions;
use super::sample::{Grid, Next};
use super::simd::{Context, EventKind, HotParameters, Ledger, Placement, Simd, WaveEvent, WaveLaunch};
use super::tally::Tally;
use super::wgp::Wgp;
use crate::exec::{Executor, GroupSlot, WaveId};
use crate::fault::{Fault, FaultKind};
use crate::intrinsics::prefetch_start;
use crate::launch::Launch;
use crate::trace::{Abort, RunAhead};

/// A resident workgroup.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The half of the WGP's LDS that it is in.
    half: usize,
    /// Its waves that have not ended.
    live: u32,
    at_barrier: u32,
    /// The latest cycle in which one of its waves reported an event.
    last_arrival: Cycle,
}

/// A dispatch on the chip. `FAST` is [`Environment::FAST`](super::simd::Environment::FAST).
pub(super) struct Chip<'a, 'm, const FAST: bool> {
    context: Context<'a, Dispatch<'a, 'm, FAST>>,
    grid: Grid,
    wgps: Vec<Wgp<'a>>,
    groups: Vec<Group>,
    footprint: Footprint,
    occupancy: Occupancy,
    /// The most workgroups for which a WGP, or in CU mode a CU, has LDS and barriers.
    most_groups: u32,
    groups_started: u64,
    /// The WGPs that are due, sorted by time. One that has had its turn mostly goes to the back, so insertion beats a heap.
    turns: VecDeque<(Cycle, usize)>,
}

/// The indices of some WGPs.
type Wgps = StepBy<Range<usize>>;

/// Returns the occupancy of a launch, or a fault if not even one workgroup fits.
pub(super) fn fit(program: &Program, launch: &Launch, model: &Model) -> Result<Occupancy, Fault> {
    let footprint = Footprint::of(program, launch);
    let occupancy = occupancy(model, &footprint);
    if occupancy.groups_per_wgp > 0 {
        return Ok(occupancy);
    }
    let Footprint { vgprs, lds_bytes, .. } = footprint;
    let message = format!(
        "a workgroup of {} waves with {vgprs} VGPRs each and {lds_bytes} bytes of LDS does not fit in a {} of the {}: \
         it is short of {}",
        footprint.waves(),
        if footprint.wgp_mode { "WGP" } else { "CU" },
        model.name,
        occupancy.limiter,
    );
    Err(Fault { kind: FaultKind::Launch, at: program.start, message })
}

impl<'a, 'm, const FAST: bool> Chip<'a, 'm, FAST> {
    pub fn new(
        program: &'a Program,
        launch: &Launch,
        ops: &'a [Op],
        options: &TimingOptions,
        executor: &'a mut Executor<'m>,
        run_ahead: Option<RunAhead>,
        grid: Grid,
    ) -> Self {
        let (model, footprint) = (&options.model.for_target(&program.target), Footprint::of(program, launch));
        let (wgps, fitting) = (grid.wgps_needed(), occupancy(model, &footprint));
        let mut memory = Memory::new(model, grid.part(), wgps, options.caches, &footprint);
        memory.share(grid.sharing());
        let groups_per_wgp = launch.group_count().div_ceil(wgps.into()).min(fitting.groups_per_wgp.into()) as u32;
        let (usual_waves, params) = ((groups_per_wgp * footprint.waves()).div_ceil(4), HotParameters::new(ops, model));
        let host = executor.host();
        let wgp = |index: u32| Wgp {
            simds: std::array::from_fn(|simd| Simd::new(index * 4 + simd as u32, usual_waves, params)),
            vgpr_holders: [0; 4],
            groups: [0; 2],
            next_simd: 0,
        };
        let context = Context {
            model: **model,
            host,
            program,
            ops,
            ledger: Ledger::new(program, options.trace.clone(), options.timeline)
                .also_in_timeline(&options.also_in_timeline),
            env: Dispatch::new(program, ops, options, executor, run_ahead, memory),
            events: Vec::new(),
        };
        let without_vgprs = occupancy(model, &Footprint { vgprs: 1, ..footprint });
        Self {
            context,
            grid,
            wgps: (0..wgps).map(wgp).collect(),
            groups: Vec::new(),
            footprint,
            occupancy: fitting,
            most_groups: without_vgprs.groups_per_wgp / if footprint.wgp_mode { 1 } else { 2 },
            groups_started: 0,
            turns: VecDeque::new(),
        }
    }

    pub fn memory(&mut self) -> &mut Memory {
        &mut self.context.env.memory
    }

    pub fn executor(&mut self) -> &mut Executor<'m> {
        self.context.env.executor
    }

    /// The WGPs of one among so many shader arrays.
    pub fn wgps_of(&self, array: usize, arrays: usize) -> Wgps {
        (array..self.wgps.len()).step_by(arrays)
    }

    /// Times the grid with all WGPs in one queue, or else a `member`'s shader arrays in epochs.
    pub fn run(mut self, member: Option<Member<'_>>) -> Result<Tally, Box<Abort>> {
        match member {
            Some(member) => member.run(&mut self)?,
            None => {
                self.fill(self.wgps_of(0, 1), None, 0)?;
                self.take_turns(self.wgps_of(0, 1), None, NEVER)?;
            }
        }
        let Chip { context: Context { model, ledger, env, .. }, grid, wgps, footprint, occupancy, .. } = self;
        let (memory, wgps) = (env.memory, wgps.len() as u32);
        Ok(Tally { model, grid, wgps, footprint, occupancy, ledger, memory })
    }

    /// Starts as many workgroups as fit on these WGPs, from the cycle `from` on. Here and below they come from the
    /// `hand` if there is one, and otherwise from the grid.
    pub fn fill(&mut self, wgps: Wgps, mut hand: Option<&mut Hand>, from: Cycle) -> Result<(), Box<Abort>> {
        // A shader engine has two arrays, and starts one wave in a cycle.
        let engines = u64::from(self.context.model.chip.shader_arrays).div_ceil(2);
        let cycles_per_wave = 1.0 / (engines as f64 * self.grid.part().chip_share);
        for _ in 0..self.occupancy.groups_per_wgp {
            for wgp in wgps.clone() {
                let earlier = hand.as_ref().and_then(|hand| hand.peek()).unwrap_or(self.groups_started);
                let waves = if from == 0 { earlier * u64::from(self.footprint.waves()) } else { 0 };
                self.start_group(wgp, hand.as_deref_mut(), from + (waves as f64 * cycles_per_wave) as Cycle)?;
            }
        }
        Ok(())
    }

    /// Runs these WGPs up to the cycle `end`.
    pub fn take_turns(&mut self, wgps: Wgps, mut hand: Option<&mut Hand>, end: Cycle) -> Result<(), Box<Abort>> {
        let mut turns = std::mem::take(&mut self.turns);
        turns.extend(wgps.map(|wgp| (self.wgps[wgp].now(), wgp)).filter(|&(now, _)| now < end));
        turns.make_contiguous().sort_unstable();
        self.context.compiled_for().run(
            #[inline(always)]
            || {
                while let Some((_, wgp)) = turns.pop_front() {
                    let horizon = turns.front().map_or(NEVER, |(now, _)| now + QUANTUM);
                    let prefetch_registers = |id| self.context.env.prefetch(id);
                    self.wgps[wgp].simds.iter().for_each(|simd| simd.prefetch_heap(horizon, prefetch_registers));
                    self.prefetch(&turns);
                    self.run_wgp(wgp, &mut hand, horizon, end)?;
                    let turn = (self.wgps[wgp].now(), wgp);
                    if turn.0 < end && !self.grid.is_measured() {
                        let later = turns.iter().rev().take_while(|&&other| other > turn).count();
                        turns.insert(turns.len() - later, turn);
                    }
                }
                self.turns = turns;
                Ok(())
            },
        )
    }

    /// Prefetches the next three WGPs in the queue, each a stage further than the one after it. Since their last turn,
    /// the other WGPs have pushed them out of the host's caches.
    #[inline(always)]
    fn prefetch(&self, turns: &VecDeque<(Cycle, usize)>) {
        if let Some(&(_, wgp)) = turns.get(2) {
            self.wgps[wgp].simds.iter().for_each(|simd| prefetch_start(simd, 1));
        }
        if let Some(&(now, wgp)) = turns.get(1) {
            self.wgps[wgp].simds.iter().for_each(|simd| simd.prefetch_units(now + QUANTUM));
        }
        if let Some(&(now, wgp)) = turns.front() {
            self.wgps[wgp].simds.iter().for_each(|simd| simd.prefetch_waves(now + QUANTUM));
            self.context.env.memory.prefetch(wgp);
        }
    }

    /// The first cycle in which one of these WGPs may issue.
    pub fn now(&self, wgps: Wgps) -> Cycle {
        wgps.map(|wgp| self.wgps[wgp].now()).min().unwrap_or(NEVER)
    }

    /// Runs a WGP until it is empty, reaches the cycle `end`, or needs something beyond itself after the cycle `horizon`.
    #[inline(always)]
    fn run_wgp(
        &mut self,
        wgp: usize,
        hand: &mut Option<&mut Hand>,
        horizon: Cycle,
        end: Cycle,
    ) -> Result<(), Box<Abort>> {
        while self.wgps[wgp].run_to_event(horizon, end, &mut self.context)? {
            while let Some(event) = self.context.events.pop() {
                self.handle_event(wgp, hand.as_deref_mut(), event)?;
                if self.grid.is_measured() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Opens a barrier, ends a workgroup or starts new ones, as a wave's event allows.
    #[inline(never)]
    fn handle_event(&mut self, wgp: usize, mut hand: Option<&mut Hand>, event: WaveEvent) -> Result<(), Box<Abort>> {
        let (slot, chip) = (event.id.group, self.context.model.chip);
        let group = &mut self.groups[slot.0 as usize];
        match event.kind {
            EventKind::AtBarrier => group.at_barrier += 1,
            EventKind::Ended => group.live -= 1,
            EventKind::FreedVgprs => {}
        }
        group.last_arrival = group.last_arrival.max(event.at);
        if group.live == 0 {
            self.wgps[wgp].groups[group.half] -= 1;
            self.context.env.end_group(slot);
        } else if group.at_barrier == group.live {
            group.at_barrier = 0;
            let latency = if self.footprint.waves() > 1 { chip.barrier_latency } else { 1 };
            let opens = group.last_arrival + Cycle::from(latency);
            self.context.env.open_barrier(slot);
            for simd in &mut self.wgps[wgp].simds {
                simd.open_barrier(slot, opens, &mut self.context)?;
            }
        }
        if event.kind != EventKind::AtBarrier {
            self.wgps[wgp].vgpr_holders[event.simd as usize % 4] &= !(1 << event.slot);
            // No wave may start while an event about another freed slot is pending, or that event would be applied to
            // the new wave.
            let last = self.context.events.iter().all(|other| other.kind == EventKind::AtBarrier);
            while last && self.start_group(wgp, hand.as_deref_mut(), event.at + Cycle::from(chip.launch_latency))? {}
        }
        Ok(())
    }

    /// How many more waves each SIMD can take.
    #[inline(always)]
    fn room(&self, wgp: usize) -> [u32; 4] {
        let wgp = &self.wgps[wgp];
        std::array::from_fn(|simd| {
            let by_vgprs = self.occupancy.waves_by_vgprs - wgp.vgpr_holders[simd].count_ones();
            by_vgprs.min(self.context.model.simd.wave_slots - wgp.simds[simd].waves())
        })
    }

    /// The most waves of one workgroup that a SIMD gets. They are dealt out evenly, even if that means waiting for room.
    fn waves_per_simd(&self) -> u32 {
        self.footprint.waves().div_ceil(if self.footprint.wgp_mode { 4 } else { 2 })
    }

    /// The half of the LDS that the next workgroup goes to, and the room on the SIMDs that it may use.
    #[inline(always)]
    fn place(&self, wgp: usize) -> Option<(usize, [u32; 4])> {
        let (groups, room) = (self.wgps[wgp].groups, self.room(wgp));
        let emptier = usize::from(groups[1] < groups[0]);
        [emptier, 1 - emptier].into_iter().find_map(|half| {
            let (room, resident) = match half {
                _ if self.footprint.wgp_mode => (room, groups[0] + groups[1]),
                0 => ([room[0], room[1], 0, 0], groups[0]),
                _ => ([0, 0, room[2], room[3]], groups[1]),
            };
            let fitting: u32 = room.iter().map(|&room| room.min(self.waves_per_simd())).sum();
            (resident < self.most_groups && fitting >= self.footprint.waves()).then_some((half, room))
        })
    }

    /// Starts the next workgroup, if there is one and it fits.
    fn start_group(&mut self, wgp: usize, hand: Option<&mut Hand>, start: Cycle) -> Result<bool, Box<Abort>> {
        let Some((half, mut room)) = self.place(wgp) else { return Ok(false) };
        let (Context { env, ledger, program, .. }, start) = (&mut self.context, start + self.grid.delay());
        let next = match hand {
            Some(hand) => hand.take().map(|group| (group, Next { group, salt: 0 })),
            None => self.grid.next(start, ledger.instructions, &mut env.memory).map(|next| (self.groups_started, next)),
        };
        let Some((place_in_order, next)) = next else { return Ok(false) };
        self.groups_started += 1;
        let ((slot, active), entry) = (env.start_group(next.group, self.footprint.waves())?, program.start as u32);
        let GroupSlot(index) = slot;
        if self.groups.len() <= index as usize {
            self.groups.resize(index as usize + 1, Group::default());
        }
        self.groups[index as usize] = Group { half, live: self.footprint.waves(), at_barrier: 0, last_arrival: start };
        self.wgps[wgp].groups[half] += 1;

        let mut share = [self.waves_per_simd(); 4];
        for wave in 0..self.footprint.waves() {
            // Waves go round-robin to the SIMDs with the most room.
            let in_turn = (0..4).rev().map(|nth| (self.wgps[wgp].next_simd + nth) % 4);
            let best = in_turn.max_by_key(|&simd| if share[simd] > 0 { room[simd] } else { 0 }).unwrap_or(0);
            (room[best], share[best]) = (room[best] - 1, share[best] - 1);
            let (id, wgp) = (WaveId { group: slot, wave }, &mut self.wgps[wgp]);
            let arrival = WaveLaunch {
                number: place_in_order * u64::from(self.footprint.waves()) + u64::from(wave),
                id,
                placement: Placement { half, salt: next.salt },
                slot: wgp.simds[best].lowest_free_slot(),
                start: start + Cycle::from(wave),
                entry,
                active: active >> wave & 1 != 0,
            };
            wgp.next_simd = (best + 1) % 4;
            wgp.vgpr_holders[best] |= 1 << arrival.slot;
            wgp.simds[best].start(arrival, &mut self.context)?;
        }
        Ok(true)
    }
}
