//! What a wave has executed, kept until it issues: its runs, and what their memory instructions touch.

use bytemuck::{Pod, Zeroable};

use super::memory::{Coverage, Passes, Pattern, most_on_one_address};
use super::op::{Kind, Op, Transfer};
use crate::exec::{Access, Listener, Outline, Run, Stop};
use crate::intrinsics::{prefetch, prefetch_after};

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
    pub passes: Passes,
    /// Outside LDS, of all lanes together.
    pub bytes: u16,
    places: u16,
}

/// A line of a vector access, or the address of a scalar one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Place([u32; 2]);

impl Place {
    #[inline(always)]
    pub fn get(&self) -> u64 {
        bytemuck::cast(*self)
    }
}

/// Oldest first. An LDS access is its passes. Any other is a summary, and then its places.
#[derive(Default)]
pub(super) struct Script {
    words: Vec<u32>,
    taken: usize,
}

impl Script {
    /// Bounds the memory that executing ahead takes, at 4 KiB or so.
    const PLENTY: usize = 900;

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

    #[inline(always)]
    fn push_pair(&mut self, pair: u64) {
        self.words.extend_from_slice(&bytemuck::cast::<_, [u32; 2]>(pair));
    }

    /// Fills in a pair that was pushed when the script was `at` long.
    #[inline(always)]
    fn set_pair(&mut self, at: usize, pair: impl Pod) {
        self.words[at..at + 2].copy_from_slice(&bytemuck::cast::<_, [u32; 2]>(pair));
    }

    #[inline(always)]
    fn push_passes(&mut self, passes: Passes) {
        self.words.push(bytemuck::cast(passes));
    }

    #[inline(always)]
    fn pop<T: Pod>(&mut self) -> T {
        let words = &self.words[self.taken..self.taken + size_of::<T>() / 4];
        self.taken += words.len();
        // It was written long ago, and has left the host's caches.
        prefetch_after(&words[0], 64);
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words))
    }

    #[inline(always)]
    pub fn pop_run(&mut self) -> Stretch {
        self.pop()
    }

    #[inline(always)]
    pub fn pop_lds(&mut self) -> Passes {
        self.pop()
    }

    #[inline(always)]
    pub fn pop_access(&mut self) -> (Summary, &[Place]) {
        let (summary, first): (Summary, _) = (self.pop(), self.taken);
        self.taken += 2 * usize::from(summary.places);
        (summary, bytemuck::cast_slice(&self.words[first..self.taken]))
    }

    /// The first place of the access that is next. It is only a guess if something else is.
    #[inline(always)]
    pub fn next_place(&self) -> Option<u64> {
        self.words.get(self.taken + 2..)?.first_chunk().map(|&place| Place(place).get())
    }

    /// Has the host fetch what is next.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.words.get(self.taken).into_iter().for_each(prefetch);
    }
}

/// What the accesses of each statement were like, to save working that out again.
pub(super) struct Habits<'a> {
    ops: &'a [Op],
    wave_lanes: u64,
    patterns: Vec<Pattern>,
    coverages: Vec<Coverage>,
}

impl<'a> Habits<'a> {
    pub fn new(ops: &'a [Op], wave_lanes: usize) -> Self {
        Habits {
            ops,
            wave_lanes: wave_lanes as u64,
            patterns: vec![Pattern::default(); ops.len()],
            coverages: vec![Coverage::default(); ops.len()],
        }
    }

    #[inline(always)]
    fn passes(&mut self, statement: u32, transfer: Transfer, access: &Access) -> Passes {
        match transfer.permutes {
            true => Passes { total: (self.wave_lanes / 32) as u8, ..Passes::default() },
            false => self.patterns[statement as usize].passes(access, transfer.writes, transfer.atomic),
        }
    }
}

/// Writes one run's accesses into a script.
pub(super) struct Scribe<'s, 'a> {
    pub script: &'s mut Script,
    pub habits: &'s mut Habits<'a>,
    /// EXEC is not zero.
    pub active: bool,
}

impl Scribe<'_, '_> {
    /// Adds a run before the accesses that `execute` adds.
    #[inline(always)]
    pub fn note_run<E>(&mut self, execute: impl FnOnce(&mut Self) -> Result<Run, E>) -> Result<Run, E> {
        let at = self.script.words.len();
        self.script.push_pair(0);
        let run = execute(self)?;
        self.script.set_pair(at, Stretch::of(&run));
        Ok(run)
    }
}

impl Listener for Scribe<'_, '_> {
    #[inline(always)]
    fn recognises(&mut self, statement: u32, outline: Outline) -> bool {
        let passes = self.habits.patterns[statement as usize].recall(outline);
        passes.map(|passes| self.script.push_passes(passes)).is_some()
    }

    #[inline(always)]
    fn accessed(&mut self, statement: u32, access: &Access) {
        let (script, habits) = (&mut *self.script, &mut *self.habits);
        let op = &habits.ops[statement as usize];
        // An instruction that is skipped does not ask for its access.
        if op.skippable && !self.active {
            return;
        }
        if let Kind::Lds(transfer) = op.kind {
            return script.push_passes(habits.passes(statement, transfer, access));
        }
        let (mut summary, at) = (Summary::default(), script.words.len());
        script.push_pair(0);
        if let Kind::Vmem(transfer) = op.kind {
            if transfer.flat && access.lds != 0 {
                summary.passes = habits.passes(statement, transfer, access);
            }
            if transfer.atomic {
                summary.passes.turns = most_on_one_address(access);
            }
            summary.bytes = ((access.global | access.scratch).count_ones() * access.bytes) as u16;
            habits.coverages[statement as usize].lines(access, habits.wave_lanes, |line| script.push_pair(line));
        } else {
            summary.bytes = access.bytes as u16;
            if access.global != 0 {
                script.push_pair(access.addresses[0]);
            }
        }
        summary.places = ((script.words.len() - at) / 2 - 1) as u16;
        script.set_pair(at, summary);
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.script.has_room()
    }
}
