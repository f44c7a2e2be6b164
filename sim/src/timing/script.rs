//! What a wave has executed, kept until it issues: its runs, and what their memory instructions touch.

use bytemuck::{Pod, Zeroable};

use super::memory::{Coverage, Passes, Pattern, most_on_one_address};
use super::op::{Kind, Op, Transfer};
use crate::exec::{Access, Run, Stop};
use crate::intrinsics::{prefetch, prefetch_start};

/// What timing needs of a [`Run`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stretch {
    /// The statement that the wave goes on with, unless it has ended.
    pub next: u32,
    /// Above four flags.
    len: u32,
}

impl Stretch {
    const TAKEN: u32 = 1;
    const ACTIVE_AFTER: u32 = 2;
    const BARRIER: u32 = 4;
    const END: u32 = 8;

    #[inline(always)]
    pub fn of(run: &Run) -> Stretch {
        let stop = match run.stop {
            Stop::None => 0,
            Stop::Barrier => Stretch::BARRIER,
            Stop::End => Stretch::END,
        };
        let flags =
            stop + u32::from(run.taken) * Stretch::TAKEN + u32::from(run.exec_after != 0) * Stretch::ACTIVE_AFTER;
        Stretch { next: run.next, len: run.len << 4 | flags }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len as usize >> 4
    }

    /// It ends in a branch that was taken.
    #[inline(always)]
    pub fn taken(self) -> bool {
        self.len & Stretch::TAKEN != 0
    }

    /// EXEC is not zero after it.
    #[inline(always)]
    pub fn active_after(self) -> bool {
        self.len & Stretch::ACTIVE_AFTER != 0
    }

    /// It ends in neither a barrier nor the wave's end.
    #[inline(always)]
    pub fn goes_on(self) -> bool {
        self.len & (Stretch::BARRIER | Stretch::END) == 0
    }

    #[inline(always)]
    pub fn ends_in_barrier(self) -> bool {
        self.len & Stretch::BARRIER != 0
    }
}

/// One instruction's access, apart from its places.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Summary {
    /// Through the LDS banks.
    pub passes: Passes,
    /// For an atomic, the most lanes that have one address.
    pub turns: u8,
    /// Outside LDS, of all lanes together.
    pub bytes: u16,
    places: u16,
}

/// Oldest first. An access is a summary and then its places: the lines of a vector one, or the address of a scalar one.
#[derive(Default)]
pub(super) struct Script {
    words: Vec<u64>,
    taken: usize,
}

impl Script {
    /// Bounds the memory that executing ahead takes, at 2 KiB or so.
    const PLENTY: usize = 240;

    #[inline(always)]
    pub fn clear(&mut self) {
        self.words.clear();
        self.taken = 0;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.taken >= self.words.len()
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.words.len() < Self::PLENTY
    }

    /// Adds a run before the accesses that `execute` adds.
    #[inline(always)]
    pub fn push_run<E>(&mut self, execute: impl FnOnce(&mut Script) -> Result<Run, E>) -> Result<Run, E> {
        let at = self.words.len();
        self.words.push(0);
        let run = execute(self)?;
        self.words[at] = bytemuck::cast(Stretch::of(&run));
        Ok(run)
    }

    #[inline(always)]
    fn pop<T: Pod>(&mut self) -> T {
        let word = &self.words[self.taken];
        self.taken += 1;
        // It was written long ago, and has left the host's caches.
        prefetch_start(word, 2 * 64);
        bytemuck::cast(*word)
    }

    #[inline(always)]
    pub fn pop_run(&mut self) -> Stretch {
        self.pop()
    }

    #[inline(always)]
    pub fn pop_lds(&mut self) -> Passes {
        self.pop::<Summary>().passes
    }

    #[inline(always)]
    pub fn pop_access(&mut self) -> (Summary, &[u64]) {
        let (summary, first): (Summary, _) = (self.pop(), self.taken);
        self.taken += usize::from(summary.places);
        (summary, &self.words[first..self.taken])
    }

    /// The first place of the access that is next. It is only a guess if something else is.
    #[inline(always)]
    pub fn next_place(&self) -> Option<u64> {
        self.words.get(self.taken + 1).copied()
    }

    /// Has the host fetch what is next.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.words.get(self.taken).into_iter().for_each(prefetch);
    }
}

/// Writes accesses into scripts.
pub(super) struct Scribe {
    wave_lanes: u64,
    /// By statement.
    patterns: Vec<Pattern>,
    coverages: Vec<Coverage>,
}

impl Scribe {
    pub fn new(statements: usize, wave_lanes: usize) -> Scribe {
        Scribe {
            wave_lanes: wave_lanes as u64,
            patterns: vec![Pattern::default(); statements],
            coverages: vec![Coverage::default(); statements],
        }
    }

    /// An instruction that is skipped does not ask for its access, so it must not be noted before another.
    #[inline(always)]
    pub fn note(&mut self, script: &mut Script, op: &Op, access: &Access) {
        let (mut summary, at) = (Summary::default(), script.words.len());
        if let Kind::Lds(transfer) = op.kind {
            summary.passes = self.passes(op, transfer, access);
            return script.words.push(bytemuck::cast(summary));
        }
        script.words.push(0);
        if let Kind::Vmem(transfer) = op.kind {
            if transfer.flat && access.lds != 0 {
                summary.passes = self.passes(op, transfer, access);
            }
            summary.turns = if transfer.atomic { most_on_one_address(access) } else { 0 };
            summary.bytes = ((access.global | access.scratch).count_ones() * access.bytes) as u16;
            self.coverages[op.index as usize].lines(access, self.wave_lanes, &mut script.words);
        } else {
            summary.bytes = access.bytes as u16;
            script.words.extend((access.global != 0).then_some(access.addresses[0]));
        }
        summary.places = (script.words.len() - at - 1) as u16;
        script.words[at] = bytemuck::cast(summary);
    }

    #[inline(always)]
    fn passes(&mut self, op: &Op, transfer: Transfer, access: &Access) -> Passes {
        match transfer.permutes {
            true => Passes { total: (self.wave_lanes / 32) as u8, ..Passes::default() },
            false => self.patterns[op.index as usize].passes(access, transfer.writes, transfer.atomic),
        }
    }
}
