//! Writes runs and accesses into a wave's trace.

use wavesim_isa::CachePolicy;

use super::coalesce::{Coalescer, most_on_one_address};
use super::lds_banks::{ConflictCache, LdsPasses};
use super::wave_trace::{AccessHeader, PackedRun, WaveTrace};
use crate::exec::{Access, AccessKey, AccessSink, Executor, Stop, WaveId};
use crate::fault::Fault;
use crate::timing::Relief;

/// What an LDS or vector memory instruction does with its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transfer {
    pub returns: bool,
    pub writes: bool,
    pub atomic: bool,
    /// It is a flat access, which also counts in `lgkmcnt`.
    pub flat: bool,
    /// It moves data between lanes without touching the LDS banks.
    pub permutes: bool,
    pub cache: CachePolicy,
}

/// Decides what is recorded of a statement's accesses.
#[derive(Clone, Copy)]
pub(crate) enum AccessKind {
    Lds(Transfer),
    Vector(Transfer),
    /// A scalar load.
    Scalar,
}

/// What is kept for one statement. Its lanes mostly lie as they did last time, so lines and conflicts are cached.
struct Site {
    kind: AccessKind,
    /// The statement does not issue when EXEC is zero.
    skippable: bool,
    /// See [`Relief::Free`].
    is_free: bool,
    conflicts: ConflictCache,
    coalescer: Coalescer,
}

/// Serves all the waves of a dispatch.
pub(crate) struct Recorder {
    wave_lanes: u64,
    /// By statement. Most make no access, and have none.
    sites: Vec<Option<Box<Site>>>,
}

impl Recorder {
    /// `statements` gives the kind of each statement's access, and whether it is skipped when EXEC is zero.
    pub fn new(statements: impl Iterator<Item = (Option<AccessKind>, bool)>, wave_lanes: usize) -> Self {
        let site = |(kind, skippable): (Option<AccessKind>, bool)| {
            let (conflicts, coalescer) = Default::default();
            Some(Box::new(Site { kind: kind?, skippable, is_free: false, conflicts, coalescer }))
        };
        Recorder { wave_lanes: wave_lanes as u64, sites: statements.map(site).collect() }
    }

    /// Records a statement's accesses without one of their costs from now on.
    pub fn relieve(&mut self, statement: usize, relief: Relief) {
        let Some(site) = &mut self.sites[statement] else { return };
        site.conflicts.is_conflict_free = relief == Relief::ConflictFree;
        site.coalescer.is_ideal = relief == Relief::Coalesced;
        site.is_free = relief == Relief::Free;
    }

    /// Executes a wave's next run ahead of its timing, and appends the run and then its accesses to `trace`.
    #[inline(always)]
    pub(super) fn record_run(
        &mut self,
        trace: &mut WaveTrace,
        executor: &mut Executor<'_>,
        id: WaveId,
    ) -> Result<Stop, Box<Fault>> {
        let (at, active) = (trace.written(), executor.exec_mask(id) != 0);
        // The run is known only afterwards, but is read first.
        trace.push_pair(0);
        let run = executor.advance_ahead(id, &mut RunSink { recorder: self, trace, active })?;
        trace.set_pair(at, PackedRun::of(&run));
        Ok(run.stop)
    }

    /// Appends one access to `trace`. `active` is false if EXEC was zero.
    #[inline(always)]
    pub fn record_access(&mut self, trace: &mut WaveTrace, statement: u32, access: &Access, active: bool) {
        let Some(site) = &mut self.sites[statement as usize] else { return };
        let Site { kind, skippable, is_free, conflicts, coalescer } = &mut **site;
        // Timing does not read the access of an instruction that it skips.
        if *skippable && !active {
            return;
        }
        if let AccessKind::Lds(transfer) = *kind {
            return trace.push_passes(lds_passes(conflicts, transfer, access, self.wave_lanes));
        }
        let (mut header, at) = (AccessHeader::default(), trace.written());
        trace.push_pair(0);
        if *is_free {
            return;
        }
        if let AccessKind::Vector(transfer) = *kind {
            if transfer.flat && access.lds != 0 {
                header.passes = lds_passes(conflicts, transfer, access, self.wave_lanes);
            }
            if transfer.atomic {
                header.passes.turns = most_on_one_address(access);
            }
            let lanes = access.global | access.scratch;
            header.lanes = 32 * (u8::from(lanes as u32 != 0) + u8::from(lanes >> 32 != 0));
            coalescer.lines(access, self.wave_lanes, |line| trace.push_pair(line));
        } else if access.global != 0 {
            trace.push_pair(access.addresses[0]);
        }
        header.bytes = access.bytes as u8;
        header.addresses = ((trace.written() - at) / 2 - 1) as u16;
        trace.set_pair(at, header);
    }
}

#[inline(always)]
fn lds_passes(conflicts: &mut ConflictCache, transfer: Transfer, access: &Access, wave_lanes: u64) -> LdsPasses {
    match transfer.permutes {
        true => LdsPasses { total: (wave_lanes / 32) as u8, ..LdsPasses::default() },
        false => conflicts.passes(access, transfer.writes, transfer.atomic),
    }
}

/// Takes the accesses of one run.
struct RunSink<'a> {
    recorder: &'a mut Recorder,
    trace: &'a mut WaveTrace,
    /// EXEC is not zero.
    active: bool,
}

impl AccessSink for RunSink<'_> {
    #[inline(always)]
    fn record_known_load(&mut self, statement: u32, key: AccessKey) -> bool {
        let passes = self.recorder.sites[statement as usize].as_ref().and_then(|site| site.conflicts.recall(key));
        passes.map(|passes| self.trace.push_passes(passes)).is_some()
    }

    #[inline(always)]
    fn record(&mut self, statement: u32, access: &Access) {
        self.recorder.record_access(self.trace, statement, access, self.active);
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.trace.has_room()
    }
}
