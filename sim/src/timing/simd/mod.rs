//! One SIMD: in which cycle each instruction of its waves issues.
//!
//! In a cycle, each unit takes one instruction from the oldest wave that is ready for it (`issue`). What a wave itself
//! must wait for is worked out as soon as its previous instruction has issued (`prepare`, `interlocks`), and it then
//! sleeps until that time (`ready`). So only cycles in which something issues are visited.
//!
//! Whatever lies beyond the SIMD is behind [`Outside`]: a running dispatch, or a recorded path.

mod banks;
mod context;
mod counters;
mod figures;
mod interlocks;
mod issue;
mod prepare;
mod ready;
mod salu;
mod streak;
mod valu;
mod wave;

pub(super) use banks::{BANKS, Reads};
pub(super) use context::{Completion, Context, Event, Notice, Outside};
pub(super) use figures::Figures;
pub(super) use ready::MOST_SLOTS;
pub(super) use wave::{Arrival, Wave};

use std::hint::select_unpredictable;

use super::op::{Op, Port};
use super::{Cause, Cycle, LONG_AGO, NEVER};
use crate::Fault;
use crate::exec::{GroupSlot, Host, WaveId};
use crate::intrinsics::prefetch_start;
use ready::{Ready, Slots, each_slot};
use salu::Salu;
use valu::Valu;

/// The last cycles in which a SIMD may act before others have caught up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub any: Cycle,
    /// For what the WGP shares.
    pub wgp: Cycle,
    /// For what the chip shares.
    pub chip: Cycle,
}

impl Limits {
    pub const NONE: Limits = Limits { any: NEVER - 1, wgp: NEVER, chip: NEVER };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    /// For the WGP's other SIMDs, or because there are notices.
    Wgp,
    /// For the other WGPs.
    Chip,
}

/// The memory instructions that are remembered.
const MEMORY_HISTORY: usize = 16;

#[repr(C)]
pub(super) struct Simd<'a> {
    /// The next cycle in which something may happen.
    now: Cycle,
    /// By slot.
    waves: Vec<Wave<'a>>,
    units: Units<'a>,
}

/// What the waves of a SIMD share. In the order written, so that what every cycle needs lies together.
#[repr(C)]
struct Units<'a> {
    /// Of the SIMD, counted over the chip.
    index: u32,
    resident: Slots,
    at_barrier: Slots,
    /// Of the waves that want the scalar port, those that want it for a load.
    loading: Slots,
    /// The waves that a clause keeps from each port.
    locked_out: [Slots; Port::COUNT],
    /// When the VALU and the transcendental unit can next issue, queues aside.
    free: [Cycle; Port::OF_THE_VALU],
    last_issue: [Cycle; Port::COUNT],
    /// When the memory queue has room, when its next instruction can read its VGPRs, and when the latest start to.
    memory_room: Cycle,
    memory_free: Cycle,
    memory_issued: usize,
    memory_starts: [Cycle; MEMORY_HISTORY],
    figures: Figures,
    ready: Ready,
    salu: Salu,
    valu: Valu<'a>,
}

impl Units<'_> {
    fn new(index: u32, figures: Figures, host: Host) -> Self {
        Self {
            index,
            resident: 0,
            at_barrier: 0,
            loading: 0,
            ready: Ready::new(),
            last_issue: [LONG_AGO; _],
            free: [LONG_AGO; _],
            locked_out: [0; _],
            valu: Valu::new(figures.valu, host),
            figures,
            salu: Salu::new(),
            memory_starts: [LONG_AGO; _],
            memory_issued: 0,
            memory_room: LONG_AGO,
            memory_free: LONG_AGO,
        }
    }

    /// The first cycle in which a port can take an instruction.
    #[inline(always)]
    fn open<O: Outside>(&self, port: Port, context: &Context<'_, O>) -> Cycle {
        let model = &context.model;
        let free = |port: Port| self.free[port as usize];
        match port {
            Port::Valu => free(Port::Valu).max(self.valu.open(port)),
            Port::LongValu | Port::Trans => free(Port::Valu).max(free(Port::Trans)).max(self.valu.open(port)),
            Port::Scalar => self.salu.open(model),
            Port::Vmem => self.memory_room.max(context.outside.path_open(self.index)),
            Port::Lds => self.memory_room,
            Port::Branch | Port::Free => LONG_AGO,
        }
    }
}

impl<'a> Simd<'a> {
    pub fn new(index: u32, usual_waves: u32, figures: Figures, host: Host) -> Self {
        Self { now: NEVER, waves: Vec::with_capacity(usual_waves as usize), units: Units::new(index, figures, host) }
    }

    /// The next cycle in which something may happen; `NEVER` if all waves wait at barriers.
    #[inline]
    pub fn now(&self) -> Cycle {
        self.now
    }

    #[inline]
    pub fn waves(&self) -> u32 {
        self.units.resident.count_ones()
    }

    pub fn lowest_free_slot(&self) -> usize {
        self.units.resident.trailing_ones() as usize
    }

    #[inline]
    pub fn has_waves_at_barrier(&self) -> bool {
        self.units.at_barrier != 0
    }

    /// Has the host fetch what the SIMD will need until the cycle `horizon`, in three stages: each reads the one before.
    #[inline(always)]
    pub fn prefetch_units(&self, horizon: Cycle) {
        if self.now <= horizon {
            prefetch_start(&self.units, std::mem::offset_of!(Units, salu));
        }
    }

    #[inline(always)]
    pub fn prefetch_waves(&self, horizon: Cycle) {
        if self.now <= horizon {
            self.units.valu.prefetch();
            each_slot(self.units.ready.due_by(horizon)).for_each(|slot| self.waves[slot].prefetch());
        }
    }

    #[inline(always)]
    pub fn prefetch_further(&self, horizon: Cycle, also: impl Fn(WaveId)) {
        if self.now <= horizon {
            for wave in each_slot(self.units.ready.due_by(horizon)).map(|slot| &self.waves[slot]) {
                wave.prefetch_further();
                also(wave.id);
            }
        }
    }

    #[inline(always)]
    pub fn start<O: Outside>(&mut self, mut arrival: Arrival, context: &mut Context<'a, O>) -> Result<(), Box<Fault>> {
        let slot = arrival.slot;
        while self.waves.len() <= slot {
            self.add_slot(&context.ops[arrival.entry as usize]);
        }
        arrival.start = arrival.start.max(self.units.ready.floor());
        self.waves[slot].prefetch();
        self.waves[slot].begin(arrival, context.ops);
        self.units.resident |= 1 << slot;
        self.units.ready.rank(slot, self.waves[slot].rank(), self.units.resident);
        context.ledger.begin(&self.waves[slot]);
        self.resume(slot, context)
    }

    #[cold]
    fn add_slot(&mut self, op: &'a Op) {
        self.waves.push(Wave::vacant(self.units.index, self.waves.len(), op));
    }

    /// Lets those of a workgroup's waves that wait at the barrier go on from the cycle `at`.
    pub fn open_barrier<O: Outside>(
        &mut self,
        group: GroupSlot,
        at: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<(), Box<Fault>> {
        for slot in each_slot(self.units.at_barrier) {
            let wave = &mut self.waves[slot];
            if wave.id.group == group {
                self.units.at_barrier &= !(1 << slot);
                context.books().hold_outside(wave, at, Cause::Barrier);
                wave.op = &context.ops[wave.run.next as usize];
                self.resume(slot, context)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn resume<O: Outside>(&mut self, slot: usize, context: &mut Context<'a, O>) -> Result<(), Box<Fault>> {
        self.units.prepare(&mut self.waves[slot], context)?;
        self.now = self.now.min(self.units.ready.next_wake());
        Ok(())
    }

    /// Issues instructions from [`now`](Self::now) until a limit is reached or there is a notice, of which there may be none
    /// so far. The caller should be compiled for the host.
    #[inline(always)]
    pub fn run<O: Outside>(&mut self, limits: Limits, context: &mut Context<'a, O>) -> Result<Pause, Box<Fault>> {
        let (mut now, mut end) = (self.now, limits.any + 1);
        // After a pause, the waves are mostly awake already.
        if now >= self.units.ready.next_wake() {
            self.units.ready.wake(now);
        }
        let pause = loop {
            let others = self.units.ready.awake & !self.units.ready.wanting[Port::Valu as usize];
            self.units.ready.close_before(now + 1);
            let (mut next, mut until, mut is_valu_due) = (NEVER, end, true);
            if others != 0 {
                if let Some(pause) = self.must_pause(now, limits) {
                    self.units.ready.close_before(now);
                    break pause;
                }
                next = self.serve_others(others, now, context)?;
                let Units { ready, last_issue, .. } = &self.units;
                is_valu_due = ready.at(Port::Valu) != 0 && last_issue[Port::Valu as usize] < now;
                if !context.notices.is_empty() {
                    end = LONG_AGO;
                }
                until = select_unpredictable(ready.awake == ready.at(Port::Valu), end, LONG_AGO);
            }
            if is_valu_due {
                next = self.serve_valu(now, until, next, context)?;
            }
            now = next.min(self.units.ready.next_wake());
            // In a dispatch, only an instruction without a unit gives notice.
            if now >= end || !O::PLAIN && !context.notices.is_empty() {
                break Pause::Wgp;
            }
            self.units.ready.wake(now);
        };
        self.now = now;
        Ok(pause)
    }

    /// As [`serve`](Self::serve), but it may go on until before the cycle `until`. The other ports are `due` again then.
    #[inline(always)]
    fn serve_valu<O: Outside>(
        &mut self,
        now: Cycle,
        until: Cycle,
        due: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<Cycle, Box<Fault>> {
        if !O::PLAIN {
            return Ok(due.min(self.serve([Port::Valu], now, context)?));
        }
        let (candidates, open) = (self.units.ready.at(Port::Valu), self.units.open(Port::Valu, context));
        if candidates == 0 {
            return Ok(due);
        }
        if open > now {
            return Ok(due.min(open));
        }
        let (slot, until) = (self.units.ready.first(candidates), until.min(self.units.ready.next_wake()));
        self.units.ready.remove(slot, Port::Valu);
        let last = self.units.issue_streak(&mut self.waves[slot], now, until, context)?;
        let goes_on = (self.units.ready.awake != 0) | (due == last + 1);
        Ok(select_unpredictable(goes_on, last + 1, NEVER))
    }

    /// Serves all that is not a plain VALU instruction. Memory goes before the VALU, since it may take a bank from it.
    #[inline(always)]
    fn serve_others<O: Outside>(
        &mut self,
        awake: Slots,
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<Cycle, Box<Fault>> {
        let wanting = |port: Port| self.units.ready.wanting[port as usize];
        let rarer = awake & !(wanting(Port::Lds) | wanting(Port::Vmem) | wanting(Port::Scalar));
        let mut next = NEVER;
        if awake & (wanting(Port::Vmem) | wanting(Port::Scalar)) != 0 {
            next = self.serve_apart(Port::Scalar, now, context)?;
            next = next.min(self.serve_apart(Port::Vmem, now, context)?);
        }
        next = next.min(self.serve([Port::Lds], now, context)?);
        if rarer != 0 {
            let at = |port: Port| self.units.ready.at(port);
            let open = self.units.open(Port::LongValu, context);
            if at(Port::Branch) | at(Port::Free) == 0 && open > now {
                return Ok(next.min(open));
            }
            next = next.min(context.apart(
                #[inline(always)]
                |context| self.serve_rarer(now, context),
            )?);
        }
        Ok(next)
    }

    /// As [`serve`](Self::serve), with all but the test for work kept out of the main loop.
    #[inline(always)]
    fn serve_apart<O: Outside>(
        &mut self,
        port: Port,
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<Cycle, Box<Fault>> {
        if self.units.ready.at(port) == 0 {
            return Ok(NEVER);
        }
        match self.units.open(port, context) {
            open if open > now => Ok(open),
            _ if port == Port::Scalar => context.apart(
                #[inline(always)]
                |context| self.serve([Port::Scalar], now, context),
            ),
            _ => context.apart(
                #[inline(always)]
                |context| self.serve([Port::Vmem], now, context),
            ),
        }
    }

    #[inline(always)]
    fn serve_rarer<O: Outside>(&mut self, now: Cycle, context: &mut Context<'a, O>) -> Result<Cycle, Box<Fault>> {
        let mut next = self.serve([Port::Branch], now, context)?;
        if self.units.ready.at(Port::LongValu) | self.units.ready.at(Port::Trans) != 0 {
            next = next.min(self.serve([Port::Valu, Port::LongValu, Port::Trans], now, context)?);
        }
        for slot in each_slot(self.units.ready.at(Port::Free)) {
            self.units.ready.remove(slot, Port::Free);
            self.units.try_issue(&mut self.waves[slot], Port::Free, now, context)?;
        }
        Ok(next)
    }

    /// Whether a wave is about to use something that others may need earlier.
    #[inline(always)]
    fn must_pause(&self, now: Cycle, limits: Limits) -> Option<Pause> {
        let at = |port: Port| self.units.ready.at(port);
        let beyond_wgp = || at(Port::Vmem) | at(Port::Free) | at(Port::Scalar) & self.units.loading != 0;
        if now > limits.wgp {
            (at(Port::Lds) != 0 || beyond_wgp()).then_some(Pause::Wgp)
        } else {
            (now > limits.chip && beyond_wgp()).then_some(Pause::Chip)
        }
    }

    /// Lets the unit behind `ports` issue one instruction, and returns when it may next have one to issue.
    #[inline(always)]
    fn serve<O: Outside, const N: usize>(
        &mut self,
        ports: [Port; N],
        now: Cycle,
        context: &mut Context<'a, O>,
    ) -> Result<Cycle, Box<Fault>> {
        let (mut candidates, mut next) = (0, NEVER);
        for port in ports {
            let waiting = self.units.ready.at(port);
            if waiting != 0 {
                match self.units.open(port, context) {
                    open if open <= now => candidates |= waiting & !self.units.locked_out[port as usize],
                    open => next = next.min(open),
                }
            }
        }
        while candidates != 0 {
            let slot = self.units.ready.first(candidates);
            let wave = &mut self.waves[slot];
            let port = match wave.op.port {
                _ if N == 1 => ports[0],
                // Spelt out, so that the compiler leaves out the code for other units.
                Port::LongValu => Port::LongValu,
                Port::Trans => Port::Trans,
                _ => Port::Valu,
            };
            self.units.ready.remove(slot, port);
            if self.units.try_issue(wave, port, now, context)? {
                return Ok(select_unpredictable(self.units.ready.awake != 0, now + 1, NEVER));
            }
            candidates &= !(1 << slot);
        }
        Ok(next)
    }
}
