//! The accounts of a run, which charge every cycle of every wave to issue or to one cause of stalls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavesim_isa::Program;

use super::detail::Detail;
use super::latencies::LatencyTable;
use super::wave::Wave;
use crate::timing::cycle::Cycle;
use crate::timing::latencies::Latencies;
use crate::timing::op::Op;
use crate::timing::options::CsvTrace;
use crate::timing::results::{Cause, InFlight, Level, Stalls, Timing, WaitedFor};

/// How many of the waves that end last are named in the result.
const LAST_WAVES: usize = 4;

/// The cycles that one statement has waited for one memory instruction.
#[derive(Clone, Copy)]
struct Awaited {
    access: u32,
    cause: Cause,
    cycles: u64,
    /// The further cycles that LDS bank conflicts added.
    conflicts: u64,
}

impl Awaited {
    #[inline(always)]
    fn add_to(self, all: &mut Vec<Awaited>) {
        match all.iter_mut().find(|known| (known.access, known.cause) == (self.access, self.cause)) {
            Some(known) => {
                (known.cycles, known.conflicts) = (known.cycles + self.cycles, known.conflicts + self.conflicts)
            }
            None => all.push(self),
        }
    }
}

/// A view of the [`Ledger`] that charges cycles to a wave's next statement, and enters them in the [`Detail`] if there
/// is one.
pub(super) struct Accounts<'a> {
    detail: Option<&'a mut Detail>,
    awaited: &'a mut Vec<Vec<Awaited>>,
    latencies: &'a mut LatencyTable,
}

impl Accounts<'_> {
    /// Keeps a wave from issuing before `until`, and charges the cycles that this adds.
    #[inline(always)]
    pub fn stall(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        if until > wave.ready {
            self.stall_branchless(wave, until, cause);
        }
    }

    /// Stalls a wave without first testing whether it is needed. This is for places where the host could not predict
    /// that test.
    #[inline(always)]
    pub fn stall_branchless(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        let cycles = self.hold(wave, until, cause);
        wave.op.account.charge(cause, cycles);
    }

    /// Keeps a wave from issuing before `until`. Returns the cycles that this adds, which the caller must charge.
    #[inline(always)]
    fn hold(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) -> Cycle {
        let until = until.max(wave.ready);
        if let Some(detail) = self.detail.as_mut().filter(|_| until > wave.ready) {
            detail.span(wave, until, Some(cause));
        }
        until - std::mem::replace(&mut wave.ready, until)
    }

    /// Charges the cycles until the wave issues `now`: those before `others_issued` to arbitration, the rest to `cause`.
    #[inline(always)]
    pub fn queue(&mut self, wave: &mut Wave<'_>, others_issued: Cycle, now: Cycle, cause: Cause) {
        if self.detail.is_some() {
            self.stall(wave, others_issued, Cause::Arbitration);
            return self.stall(wave, now, cause);
        }
        let (account, ready) = (&wave.op.account, std::mem::replace(&mut wave.ready, now));
        account.charge(Cause::Arbitration, others_issued.max(ready) - ready);
        account.charge(cause, now - others_issued.max(ready));
    }

    /// Stalls a wave for a cause that lies outside the SIMD.
    #[inline(always)]
    pub fn stall_external(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        self.note_external(wave, until);
        self.stall(wave, until, cause);
    }

    /// Marks the wave's next row in the CSV trace, if something outside the SIMD lasts longer than its other stalls so
    /// far.
    #[inline(always)]
    pub fn note_external(&mut self, wave: &mut Wave<'_>, until: Cycle) {
        if self.detail.is_some() {
            wave.stalled_externally |= until > wave.ready;
        }
    }

    /// Stalls a wave until the memory instruction `access` is `done`. Without bank conflicts it would have been done at
    /// `unhindered`.
    #[inline(always)]
    pub fn stall_on_access(&mut self, wave: &mut Wave<'_>, access: u32, cause: Cause, unhindered: Cycle, done: Cycle) {
        self.note_external(wave, done);
        let cycles = self.hold(wave, unhindered, cause) as u64;
        let conflicts = self.hold(wave, done, Cause::LdsConflict) as u64;
        Awaited { access, cause, cycles, conflicts }.add_to(&mut self.awaited[wave.op.index as usize]);
    }

    /// Records the cycle of a wave's next statement.
    #[inline(always)]
    pub fn stamp(&mut self, wave: &mut Wave<'_>, now: Cycle) {
        if let Some(detail) = &mut self.detail {
            detail.row(wave, now);
        }
    }

    /// Accounts for the cycle in which a wave issues.
    #[inline(always)]
    pub fn issue(&mut self, wave: &mut Wave<'_>, now: Cycle) {
        debug_assert_eq!(wave.ready, now, "a cycle has no account, or two");
        if let Some(detail) = &mut self.detail {
            detail.span(wave, now + 1, None);
        }
        wave.ready = now + 1;
    }

    #[inline(always)]
    pub fn issue_to_unit(&mut self, wave: &mut Wave<'_>, now: Cycle) {
        wave.op.issued.update(|count| count + 1);
        self.issue(wave, now);
    }

    #[inline(always)]
    pub fn access(&mut self, wave: &Wave<'_>, level: Level, issue: Cycle, done: Cycle) {
        self.latencies.record(wave.op.index, level, (done - issue) as u64);
        if let Some(timeline) = self.detail.as_mut().and_then(|detail| detail.timeline(wave)) {
            let statement = wave.op.index as usize;
            timeline.accesses.push(InFlight { statement, start: issue as u64, end: done as u64, level });
        }
    }
}

/// The accounts that are not kept in a statement's [`Op`].
pub(in crate::timing) struct Ledger {
    /// The instructions that waves have passed so far.
    pub instructions: u64,
    /// The number of immediates that have issued, one cycle each.
    pub immediates: u64,
    wave_cycles: u64,
    waves: u64,
    last_end: Cycle,
    /// The end and the number of the waves that have ended latest, with the earliest of them on top.
    last_waves: BinaryHeap<Reverse<(Cycle, u64)>>,
    /// For each statement, the memory instructions that it has waited for.
    awaited: Vec<Vec<Awaited>>,
    latencies: LatencyTable,
    detail: Option<Box<Detail>>,
}

impl Ledger {
    pub fn new(program: &Program, trace: Option<CsvTrace>, timeline_waves: usize) -> Self {
        let detailed = trace.is_some() || timeline_waves > 0;
        let detail = detailed.then(|| Box::new(Detail::new(program, trace, timeline_waves)));
        let (awaited, latencies) = (vec![Vec::new(); program.code.len()], LatencyTable::new(program.code.len()));
        Self {
            instructions: 0,
            immediates: 0,
            wave_cycles: 0,
            waves: 0,
            last_end: 0,
            last_waves: BinaryHeap::new(),
            awaited,
            latencies,
            detail,
        }
    }

    /// Keeps a timeline of these waves too.
    pub fn also_in_timeline(mut self, waves: &[u64]) -> Self {
        self.detail.iter_mut().for_each(|detail| detail.further_waves = waves.to_vec());
        self
    }

    /// If `may_have_detail` is a constant false, the code for the detail is compiled out.
    #[inline(always)]
    pub(super) fn accounts(&mut self, may_have_detail: bool) -> Accounts<'_> {
        let detail = self.detail.as_deref_mut().filter(|_| may_have_detail);
        Accounts { detail, awaited: &mut self.awaited, latencies: &mut self.latencies }
    }

    pub fn begin(&mut self, wave: &Wave<'_>) {
        self.waves += 1;
        if let Some(detail) = &mut self.detail {
            detail.begin(wave);
        }
    }

    pub fn end(&mut self, wave: &Wave<'_>) {
        self.wave_cycles += (wave.ready - wave.start) as u64;
        self.last_end = self.last_end.max(wave.ready);
        self.note_end(Reverse((wave.ready, wave.number)));
        if let Some(detail) = &mut self.detail {
            detail.end(wave);
        }
    }

    fn note_end(&mut self, end: Reverse<(Cycle, u64)>) {
        self.last_waves.push(end);
        if self.last_waves.len() > LAST_WAVES {
            self.last_waves.pop();
        }
    }

    /// Adds the accounts of other waves of the same run.
    pub fn absorb(&mut self, other: Ledger) {
        let Ledger { instructions, immediates, wave_cycles, waves, last_end, last_waves, awaited, latencies, detail } =
            other;
        self.instructions += instructions;
        self.immediates += immediates;
        self.wave_cycles += wave_cycles;
        self.waves += waves;
        self.last_end = self.last_end.max(last_end);
        last_waves.into_iter().for_each(|end| self.note_end(end));
        for (own, others) in self.awaited.iter_mut().zip(awaited) {
            others.into_iter().for_each(|awaited| awaited.add_to(own));
        }
        self.latencies.absorb(latencies);
        if let (Some(own), Some(mut other)) = (&mut self.detail, detail) {
            own.timelines.append(&mut other.timelines);
            own.timelines.sort_by_key(|timeline| timeline.wave);
        }
    }

    /// The cycle in which the last wave ended.
    pub fn last_end(&self) -> u64 {
        self.last_end as u64
    }

    /// Fills in what the waves did, with each count `scale` times as large. Also returns the latencies of each level.
    pub fn close(self, ops: &[Op], scale: f64) -> (Timing, [Latencies; Level::ALL.len()]) {
        let scaled = |count: u64| (count as f64 * scale).round() as u64;
        let (mut statements, mut totals) = (vec![Stalls::default(); ops.len()], Stalls::default());
        let (mut waits, (latencies, levels)) = (Vec::new(), self.latencies.close(ops));
        for (wait, (op, stalls)) in ops.iter().zip(&mut statements).enumerate() {
            let mut unscaled = Stalls::default();
            op.account.iter().for_each(|(cause, cycles)| unscaled[cause] = cycles);
            for &Awaited { access, cause, cycles, conflicts } in &self.awaited[wait] {
                for (cause, cycles) in [(cause, cycles), (Cause::LdsConflict, conflicts)] {
                    unscaled[cause] += cycles;
                    waits.extend((cycles > 0).then(|| WaitedFor {
                        wait,
                        access: access as usize,
                        cause,
                        cycles: scaled(cycles),
                    }));
                }
            }
            unscaled.iter().for_each(|(cause, cycles)| stalls[cause] = scaled(cycles));
            totals += *stalls;
        }
        waits.sort_by_key(|wait| (Reverse(wait.cycles), wait.wait, wait.access, wait.cause as usize));
        let issuing = scaled(self.immediates + sum_issued(ops, |_| 1));
        let timing = Timing {
            cycles: self.last_end as u64,
            waves: scaled(self.waves),
            // Scaled accounts are rounded one by one, and must still add up.
            wave_cycles: if scale == 1.0 { self.wave_cycles } else { issuing + totals.total() },
            issuing,
            stalls: totals.iter().map(|(cause, cycles)| (cause.name(), cycles)).collect(),
            statements,
            waits,
            latencies,
            timeline: self.detail.map_or_else(Vec::new, |mut detail| std::mem::take(&mut detail.timelines)),
            last_waves: self.last_waves.into_sorted_vec().into_iter().map(|Reverse((_, wave))| wave).collect(),
            ..Timing::default()
        };
        (timing, levels)
    }
}

/// The sum of `each` over all instructions that have gone to a unit.
pub(in crate::timing) fn sum_issued(ops: &[Op], each: impl Fn(&Op) -> u32) -> u64 {
    ops.iter().map(|op| u64::from(each(op)) * op.issued.get()).sum()
}

/// Adds the accounts in another thread's copy of the statements.
pub(in crate::timing) fn absorb_accounts(ops: &[Op], others: &[Op]) {
    for (op, other) in ops.iter().zip(others) {
        op.issued.update(|count| count + other.issued.get());
        other.account.iter().for_each(|(cause, cycles)| op.account.charge(cause, cycles as Cycle));
    }
}
