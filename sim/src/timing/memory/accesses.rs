//! What a wave's memory instructions touch, kept from their execution until they issue.

use bytemuck::{Pod, Zeroable};

use super::lanes::Passes;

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

/// Oldest first, each as a summary and then its places: the lines of a vector access, or the address of a scalar one.
#[derive(Default)]
pub(in crate::timing) struct Accesses {
    words: Vec<u64>,
    taken: usize,
}

impl Accesses {
    /// Bounds the memory that running ahead takes.
    const PLENTY: usize = 256;

    #[inline(always)]
    pub fn clear(&mut self) {
        self.words.clear();
        self.taken = 0;
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.words.len() < Self::PLENTY
    }

    #[inline(always)]
    pub(super) fn push_lds(&mut self, passes: Passes) {
        self.words.push(bytemuck::cast(Summary { passes, ..Summary::default() }));
    }

    /// `add_places` appends to the vector. Returns what it appended.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        passes: Passes,
        turns: u8,
        bytes: u16,
        add_places: impl FnOnce(&mut Vec<u64>),
    ) -> &mut [u64] {
        let at = self.words.len();
        self.words.push(0);
        add_places(&mut self.words);
        let places = (self.words.len() - at - 1) as u16;
        self.words[at] = bytemuck::cast(Summary { passes, turns, bytes, places });
        &mut self.words[at + 1..]
    }

    #[inline(always)]
    pub(super) fn pop_lds(&mut self) -> Passes {
        self.taken += 1;
        bytemuck::cast::<u64, Summary>(self.words[self.taken - 1]).passes
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> (Summary, &[u64]) {
        let (summary, first): (Summary, _) = (bytemuck::cast(self.words[self.taken]), self.taken + 1);
        self.taken = first + usize::from(summary.places);
        (summary, &self.words[first..self.taken])
    }

    /// Has the host fetch the next.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.words.get(self.taken).into_iter().for_each(crate::exec::prefetch);
    }
}
