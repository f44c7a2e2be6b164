//! The state that all the SIMDs of a run share, and their interface to the rest of the GPU.

use wavesim_isa::{Opcode, Program};

use super::hot_parameters::HotParameters;
use super::ledger::{Accounts, Ledger};
use super::wave::Wave;
use crate::exec::{Host, WaveId};
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::model::Parameters;
use crate::timing::op::{Op, Port};
use crate::timing::results::{Cause, Level};
use crate::trace::PackedRun;

/// Supplies a SIMD with instructions and with the latencies of memory. It is a running dispatch, or a recorded path.
pub(in crate::timing) trait Environment {
    /// What can stop the run before its end.
    type Error;

    /// True if the run has no CSV trace, timeline, jitter, fetch misses or timed writeback. The loop is then compiled
    /// without them, with VALU bursts, and once for each kind of host.
    const FAST: bool = false;

    /// Returns the wave's next run, whose first instruction issues `now`.
    fn advance(&mut self, wave: &mut Wave<'_>, now: Cycle) -> Result<PackedRun, Self::Error>;

    /// The cycle until which the wave's next instruction is stalled, if it is, and the cause.
    fn stall(&mut self, _wave: &Wave<'_>) -> Option<(Cycle, Cause)> {
        None
    }

    /// The earliest cycle for the wave's next instruction. Unlike a stall, which comes before the instruction's own
    /// delays, it overlaps them.
    fn not_before(&self, _wave: &Wave<'_>) -> Option<Cycle> {
        None
    }

    /// The first cycle in which the path from a SIMD to vector memory has room.
    fn path_open(&self, _simd: u32) -> Cycle {
        LONG_AGO
    }

    /// A hint that the wave's next instruction is a vector access.
    fn expect_access(&self, _wave: &Wave<'_>) {}

    /// Times the memory instruction that the wave is issuing to `port`, from the cycle `start`.
    fn access(&mut self, _wave: &mut Wave<'_>, _port: Port, _start: Cycle) -> Option<Completion> {
        None
    }

    /// Reports when the first and the last lanes of that instruction's result arrive, once it has been ordered behind
    /// the wave's earlier loads.
    fn returns(&mut self, _wave: &Wave<'_>, _first: Cycle, _last: Cycle) {}

    fn invalidate(&mut self, _wave: &Wave<'_>, _opcode: Opcode) {}

    /// Reports the cycle of every instruction.
    fn issued(&mut self, _wave: &Wave<'_>, _now: Cycle) {}
}

/// When a memory access is done.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Completion {
    pub done: Cycle,
    /// The cycles from the return of the first lanes to that of the last.
    pub spread: u32,
    /// The cycles that bank conflicts added.
    pub conflict: u32,
    /// The farthest level that it reached.
    pub level: Level,
}

/// Something that a wave did which concerns its workgroup or the dispatcher.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct WaveEvent {
    pub kind: EventKind,
    pub id: WaveId,
    pub simd: u32,
    pub slot: usize,
    pub at: Cycle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::timing) enum EventKind {
    AtBarrier,
    FreedVgprs,
    Ended,
}

pub(in crate::timing) struct Context<'a, E> {
    pub model: Parameters,
    pub host: Host,
    pub program: &'a Program,
    pub ops: &'a [Op],
    pub ledger: Ledger,
    pub env: E,
    /// The events that the caller of [`Simd::run`](super::Simd::run) has yet to handle.
    pub events: Vec<WaveEvent>,
}

impl<'a, E: Environment> Context<'a, E> {
    #[inline(always)]
    pub(super) fn accounts(&mut self) -> Accounts<'_> {
        self.ledger.accounts(!E::FAST)
    }

    /// The host that the loop is compiled for. Only the [fast](Environment::FAST) loop has a copy for each.
    #[inline(always)]
    pub fn compiled_for(&self) -> Host {
        if E::FAST { self.host } else { Host::SCALAR }
    }

    /// Calls `body`, which must be `#[inline(always)]`, as a function of its own that is compiled for the host. That
    /// keeps rare code out of the main loop.
    #[inline(always)]
    pub fn out_of_line<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        self.compiled_for().run(
            #[inline(always)]
            move || body(self),
        )
    }

    pub(super) fn notify(&mut self, kind: EventKind, wave: &Wave<'_>, at: Cycle) {
        self.events.push(WaveEvent { kind, id: wave.id, simd: wave.simd, slot: wave.slot, at });
    }

    /// The earliest cycle for the wave's next instruction, once its interlocks have been applied.
    #[inline(always)]
    pub(super) fn earliest(&mut self, wave: &mut Wave<'_>) -> Cycle {
        if let Some(until) = self.env.not_before(wave) {
            self.accounts().stall_external(wave, until, Cause::Injected);
        }
        wave.ready
    }

    /// Records that the wave's next instruction issues `now`. If it starts a run, this first gets that run from the
    /// environment.
    #[inline(always)]
    pub(super) fn stamp(&mut self, wave: &mut Wave<'a>, now: Cycle, params: &HotParameters) -> Result<(), E::Error> {
        if !wave.executed {
            self.start_run(wave, now)?;
        }
        wave.consume_fetched(wave.op, now, params);
        self.ledger.instructions += 1;
        self.accounts().stamp(wave, now);
        self.env.issued(wave, now);
        Ok(())
    }

    /// Does the same for an immediate, and also accounts for its cycle.
    #[inline(always)]
    pub(super) fn stamp_immediate(
        &mut self,
        wave: &mut Wave<'a>,
        now: Cycle,
        params: &HotParameters,
    ) -> Result<(), E::Error> {
        self.stamp(wave, now, params)?;
        self.accounts().issue(wave, now);
        self.ledger.immediates += 1;
        wave.after_immediate = true;
        Ok(())
    }

    #[inline(never)]
    fn start_run(&mut self, wave: &mut Wave<'a>, now: Cycle) -> Result<(), E::Error> {
        wave.run = self.env.advance(wave, now)?;
        let statements = &self.ops[wave.op.index as usize..][..wave.run.len()];
        (wave.rest, wave.executed) = (statements[1..].iter(), true);
        Ok(())
    }
}
