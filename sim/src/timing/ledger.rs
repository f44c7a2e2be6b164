//! The accounts of a run: every cycle of every wave.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use wavesim_isa::Program;

use super::detail::Detail;
use super::op::{Kind, Op};
use super::simd::Wave;
use super::{Cause, Cycle, InFlight, Latencies, Level, Stalls, Timing, Trace, WaitedFor};

/// What all waves have spent on one statement. It lies beside the statement, which they share.
#[derive(Default)]
#[repr(C)]
pub(super) struct Account {
    /// By the level that served it.
    latencies: RefCell<Vec<Tally>>,
    stalls: [Cell<u64>; Cause::ALL.len()],
    /// The memory instruction that it waited for, the cause, and the cycles.
    waits: RefCell<Vec<(u32, Cause, u64)>>,
}

impl Account {
    #[inline(always)]
    fn charge(&self, cause: Cause, cycles: Cycle) {
        self.stalls[cause as usize].update(|sum| sum + cycles as u64);
    }

    fn latencies(&self) -> impl Iterator<Item = (usize, Latencies)> + use<> {
        self.latencies.borrow().iter().map(Tally::histogram).collect::<Vec<_>>().into_iter().enumerate()
    }
}

/// Counts the usual latencies one by one, which is much quicker than entering each in a histogram.
#[derive(Clone, Default)]
struct Tally {
    /// By latency.
    counts: Vec<u32>,
    others: Latencies,
}

impl Tally {
    const LONGEST: u64 = 4095;

    #[cold]
    fn make_room_and_record(&mut self, cycles: u64) {
        if (self.counts.len() as u64..=Tally::LONGEST).contains(&cycles) {
            self.counts.resize(cycles as usize + 1, 0);
        }
        self.others.record(cycles);
    }

    fn histogram(&self) -> Latencies {
        let mut all = self.others.clone();
        let seen = (0..).zip(&self.counts).filter(|&(_, &count)| count > 0);
        seen.for_each(|(cycles, &count)| all.record_times(cycles, count.into()));
        all
    }
}

/// Enters cycles in the account of a wave's next statement, and in the detail if that is kept.
pub(super) struct Bookkeeper<'a>(Option<&'a mut Detail>);

impl Bookkeeper<'_> {
    /// Keeps a wave from issuing before `until`, and charges the cycles that this adds.
    #[inline(always)]
    pub fn hold(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        if until > wave.ready {
            self.hold_blindly(wave, until, cause);
        }
    }

    /// The same without a branch, for where the host could not predict whether any cycles are added.
    #[inline(always)]
    pub fn hold_blindly(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        let until = until.max(wave.ready);
        if let Some(detail) = self.0.as_mut().filter(|_| until > wave.ready) {
            detail.span(wave, until, Some(cause));
        }
        let cycles = until - std::mem::replace(&mut wave.ready, until);
        wave.op.account.charge(cause, cycles);
    }

    /// Charges the cycles until the wave issues `now`: those before `others_issued` to arbitration, the rest to `cause`.
    #[inline(always)]
    pub fn queue(&mut self, wave: &mut Wave<'_>, others_issued: Cycle, now: Cycle, cause: Cause) {
        if self.0.is_some() {
            self.hold(wave, others_issued, Cause::Arbitration);
            return self.hold(wave, now, cause);
        }
        let (account, ready) = (&wave.op.account, std::mem::replace(&mut wave.ready, now));
        account.charge(Cause::Arbitration, others_issued.max(ready) - ready);
        account.charge(cause, now - others_issued.max(ready));
    }

    /// The same as `hold` for a cause that lies outside the SIMD.
    #[inline(always)]
    pub fn hold_outside(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause) {
        self.note_outside(wave, until);
        self.hold(wave, until, cause);
    }

    /// Tells the trace if something outside the SIMD lasts longer than what the wave has waited for so far.
    #[inline(always)]
    pub fn note_outside(&mut self, wave: &mut Wave<'_>, until: Cycle) {
        if self.0.is_some() {
            wave.held_outside |= until > wave.ready;
        }
    }

    /// The same for a wait on the memory instruction `access`.
    #[inline(always)]
    pub fn hold_for(&mut self, wave: &mut Wave<'_>, until: Cycle, cause: Cause, access: u32) {
        if until > wave.ready {
            let (mut waits, cycles) = (wave.op.account.waits.borrow_mut(), (until - wave.ready) as u64);
            match waits.iter_mut().find(|wait| (wait.0, wait.1) == (access, cause)) {
                Some(wait) => wait.2 += cycles,
                None => waits.push((access, cause, cycles)),
            }
            self.hold_outside(wave, until, cause);
        }
    }

    /// Records the cycle of a wave's next statement.
    #[inline(always)]
    pub fn stamp(&mut self, wave: &mut Wave<'_>, now: Cycle) {
        if let Some(detail) = &mut self.0 {
            detail.row(wave, now);
        }
    }

    /// Accounts for the cycle in which a wave issues.
    #[inline(always)]
    pub fn issue(&mut self, wave: &mut Wave<'_>, now: Cycle) {
        debug_assert_eq!(wave.ready, now, "a cycle has no account, or two");
        if let Some(detail) = &mut self.0 {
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
        let (mut tallies, cycles) = (wave.op.account.latencies.borrow_mut(), (done - issue) as u64);
        match tallies.get_mut(level as usize).and_then(|tally| tally.counts.get_mut(cycles as usize)) {
            Some(count) if *count < u32::MAX => *count += 1,
            _ => {
                let levels = tallies.len().max(level as usize + 1);
                tallies.resize_with(levels, Tally::default);
                tallies[level as usize].make_room_and_record(cycles);
            }
        }
        if let Some(timeline) = self.0.as_mut().and_then(|detail| detail.timeline(wave)) {
            let statement = wave.op.index as usize;
            timeline.accesses.push(InFlight { statement, start: issue as u64, end: done as u64, level });
        }
    }
}

/// What belongs to no one statement.
pub(super) struct Ledger {
    /// Cycles of instructions that needed no unit.
    pub immediates: u64,
    wave_cycles: u64,
    waves: u64,
    last_end: Cycle,
    detail: Option<Box<Detail>>,
}

impl Ledger {
    pub fn new(program: &Program, trace: Option<Trace>, timeline_waves: usize) -> Self {
        let detailed = trace.is_some() || timeline_waves > 0;
        let detail = detailed.then(|| Box::new(Detail::new(program, trace, timeline_waves)));
        Self { immediates: 0, wave_cycles: 0, waves: 0, last_end: 0, detail }
    }

    /// With a constant false, the code for the detail is left out.
    #[inline(always)]
    pub fn bookkeeper(&mut self, may_have_detail: bool) -> Bookkeeper<'_> {
        Bookkeeper(self.detail.as_deref_mut().filter(|_| may_have_detail))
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
        if let Some(detail) = &mut self.detail {
            detail.end(wave);
        }
    }

    /// Fills in what the waves did, with each count `scale` times as large.
    pub fn close(self, ops: &[Op], scale: f64) -> Timing {
        let scaled = |count: u64| (count as f64 * scale).round() as u64;
        let (mut statements, mut totals) = (vec![Stalls::default(); ops.len()], Stalls::default());
        let (mut waits, mut latencies) = (Vec::new(), BTreeMap::<usize, Latencies>::new());
        for (index, (Op { account, .. }, stalls)) in ops.iter().zip(&mut statements).enumerate() {
            for (cause, cycles) in Cause::ALL.into_iter().zip(&account.stalls).filter(|(_, cycles)| cycles.get() > 0) {
                stalls[cause] = scaled(cycles.get());
            }
            totals += *stalls;
            waits.extend(account.waits.borrow().iter().map(|&(access, cause, cycles)| WaitedFor {
                wait: index,
                access: access as usize,
                cause,
                cycles: scaled(cycles),
            }));
            account.latencies().for_each(|(_, seen)| latencies.entry(index).or_default().add(&seen));
        }
        waits.sort_by_key(|wait| std::cmp::Reverse(wait.cycles));
        let issuing = scaled(self.immediates + sum_issued(ops, |_| 1));
        Timing {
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
            ..Timing::default()
        }
    }
}

/// The sum of `each` over all instructions that have gone to a unit.
pub(super) fn sum_issued(ops: &[Op], each: impl Fn(&Op) -> u32) -> u64 {
    ops.iter().map(|op| u64::from(each(op)) * op.issued.get()).sum()
}

/// Those of the accesses that return something.
pub(super) fn level_latencies(ops: &[Op]) -> [Latencies; Level::ALL.len()] {
    let mut levels = <[Latencies; Level::ALL.len()]>::default();
    for op in ops {
        if !matches!(op.kind, Kind::Lds(transfer) | Kind::Vmem(transfer) if !transfer.returns) {
            op.account.latencies().for_each(|(level, seen)| levels[level].add(&seen));
        }
    }
    levels
}
