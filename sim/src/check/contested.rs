//! The dwords that the accesses of a finding conflict on, by which two programs' races can be told apart.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contested {
    /// By whether it is in LDS and by its number, a bit for each dword of a block of 64.
    blocks: BTreeMap<(bool, u64), u64>,
    /// Only part of the grid was checked, so there may be more.
    pub(super) is_partial: bool,
}

impl Contested {
    pub(super) fn insert(&mut self, in_lds: bool, address: u64) {
        *self.blocks.entry((in_lds, address / 256)).or_default() |= 1 << (address / 4 % 64);
    }

    pub fn extend(&mut self, other: &Contested) {
        other.blocks.iter().for_each(|(&block, dwords)| *self.blocks.entry(block).or_default() |= dwords);
        self.is_partial |= other.is_partial;
    }

    /// Whether `other` is sure to have a dword that this lacks.
    pub fn lacks_some_of(&self, other: &Contested) -> bool {
        other.blocks.iter().any(|(block, dwords)| match self.is_partial {
            true => !self.blocks.keys().any(|(in_lds, _)| *in_lds == block.0),
            false => dwords & !self.blocks.get(block).unwrap_or(&0) != 0,
        })
    }
}
