//! What the SIMDs of a run share, and what they ask of the rest of the machine.

use wavesim_isa::{Opcode, Program};

use super::super::ledger::{Bookkeeper, Ledger};
use super::super::op::{Op, Port};
use super::super::script::Stretch;
use super::super::{Cause, Cycle, LONG_AGO, Level, Parameters};
use super::{Figures, Wave};
use crate::Fault;
use crate::exec::{Host, WaveId};

/// A running dispatch, or a recorded path. Faults are boxed, so that results stay in registers.
pub(in crate::timing) trait Outside {
    /// The run has no trace, timeline, holds or timed writeback. Its code is then compiled without them, and for each kind of host.
    const PLAIN: bool = false;

    /// The wave's next statements, the first of which issues `now`.
    fn advance(&mut self, wave: &mut Wave<'_>, now: Cycle) -> Result<Stretch, Box<Fault>>;

    /// Until when the wave's next instruction is held up, if it is.
    fn hold(&mut self, _wave: &Wave<'_>) -> Option<(Cycle, Cause)> {
        None
    }

    /// The earliest stamp for the wave's next instruction. Unlike a hold, it overlaps the instruction's own cycles.
    fn not_before(&self, _wave: &Wave<'_>) -> Option<Cycle> {
        None
    }

    /// When the path from a SIMD to vector memory has room.
    fn path_open(&self, _simd: u32) -> Cycle {
        LONG_AGO
    }

    /// A hint that the wave's next instruction is a vector access.
    fn expect_access(&self, _wave: &Wave<'_>) {}

    /// Carries out the memory instruction that the wave is issuing to `port`, from the cycle `start`.
    fn access(&mut self, _wave: &mut Wave<'_>, _port: Port, _start: Cycle) -> Option<Completion> {
        None
    }

    /// Tells when that instruction's result arrives, with the wave's earlier loads before it.
    fn returns(&mut self, _wave: &Wave<'_>, _first: Cycle, _last: Cycle) {}

    fn invalidate(&mut self, _wave: &Wave<'_>, _opcode: Opcode) {}

    fn issued(&mut self, _wave: &Wave<'_>, _now: Cycle) {}
}

#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Completion {
    pub done: Cycle,
    /// From the first lanes' return to the last.
    pub spread: u32,
    /// The cycles that bank conflicts added.
    pub conflict: u32,
    pub level: Level,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Notice {
    pub event: Event,
    pub id: WaveId,
    pub simd: u32,
    pub slot: usize,
    pub at: Cycle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::timing) enum Event {
    AtBarrier,
    FreedVgprs,
    Ended,
}

pub(in crate::timing) struct Context<'a, O> {
    pub model: Parameters,
    pub host: Host,
    pub program: &'a Program,
    pub ops: &'a [Op],
    pub ledger: Ledger,
    pub outside: O,
    /// For the caller of [`Simd::run`](super::Simd::run) to act on.
    pub notices: Vec<Notice>,
}

impl<'a, O: Outside> Context<'a, O> {
    #[inline(always)]
    pub(super) fn books(&mut self) -> Bookkeeper<'_> {
        self.ledger.bookkeeper(!O::PLAIN)
    }

    /// Only a plain run has code for each kind of host.
    #[inline(always)]
    pub fn compiled_for(&self) -> Host {
        if O::PLAIN { self.host } else { Host::SCALAR }
    }

    /// Calls `body`, which must be `#[inline(always)]`, as a function of its own.
    #[inline(always)]
    pub fn apart<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        self.compiled_for().run(
            #[inline(always)]
            move || body(self),
        )
    }

    pub(super) fn notify(&mut self, event: Event, wave: &Wave<'_>, at: Cycle) {
        self.notices.push(Notice { event, id: wave.id, simd: wave.simd, slot: wave.slot, at });
    }

    /// The earliest stamp for the wave's next instruction, once its interlocks are in place.
    #[inline(always)]
    pub(super) fn earliest(&mut self, wave: &mut Wave<'_>) -> Cycle {
        if let Some(until) = self.outside.not_before(wave) {
            self.books().hold_outside(wave, until, Cause::Injected);
        }
        wave.ready
    }

    /// Has the wave's next instruction executed, if it starts a run, and records its cycle.
    #[inline(always)]
    pub(super) fn stamp(&mut self, wave: &mut Wave<'a>, now: Cycle, figures: &Figures) -> Result<(), Box<Fault>> {
        if !wave.executed {
            self.start_run(wave, now)?;
        }
        wave.take_bytes(wave.op, now, figures);
        self.books().stamp(wave, now);
        self.outside.issued(wave, now);
        Ok(())
    }

    /// The same for an instruction that needs no unit, and also accounts for that cycle.
    #[inline(always)]
    pub(super) fn stamp_immediate(
        &mut self,
        wave: &mut Wave<'a>,
        now: Cycle,
        figures: &Figures,
    ) -> Result<(), Box<Fault>> {
        self.stamp(wave, now, figures)?;
        self.books().issue(wave, now);
        self.ledger.immediates += 1;
        wave.after_immediate = true;
        Ok(())
    }

    #[inline(never)]
    fn start_run(&mut self, wave: &mut Wave<'a>, now: Cycle) -> Result<(), Box<Fault>> {
        wave.run = self.outside.advance(wave, now)?;
        let statements = &self.ops[wave.op.index as usize..][..wave.run.len()];
        (wave.rest, wave.executed) = (statements[1..].iter(), true);
        Ok(())
    }
}
