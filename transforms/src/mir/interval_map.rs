//! A map from ranges of slots to values, which records what one 16-bit lane of a register holds over time.

use std::collections::BTreeMap;

use super::intervals::Slot;

/// Half-open ranges that do not overlap, each with a value.
#[derive(Clone, Debug)]
pub struct IntervalMap<V> {
    by_start: BTreeMap<Slot, (Slot, V)>,
}

impl<V> Default for IntervalMap<V> {
    fn default() -> Self {
        Self { by_start: BTreeMap::new() }
    }
}

impl<V: Copy> IntervalMap<V> {
    pub fn len(&self) -> usize {
        self.by_start.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, Slot, V)> {
        self.by_start.iter().map(|(&start, &(end, value))| (start, end, value))
    }

    /// The ranges that overlap `start..end`, latest first.
    pub fn overlapping(&self, start: Slot, end: Slot) -> impl Iterator<Item = (Slot, Slot, V)> {
        let earlier = self.by_start.range(..end).rev().map(|(&start, &(end, value))| (start, end, value));
        earlier.take_while(move |&(_, its_end, _)| its_end > start)
    }

    pub fn is_free(&self, start: Slot, end: Slot) -> bool {
        self.overlapping(start, end).next().is_none()
    }

    /// Adds a range, and merges it with those that it overlaps. They must have the same value.
    pub fn insert(&mut self, mut start: Slot, mut end: Slot, value: V) {
        for (its_start, its_end, _) in self.overlapping(start, end).collect::<Vec<_>>() {
            self.by_start.remove(&its_start);
            (start, end) = (start.min(its_start), end.max(its_end));
        }
        self.by_start.insert(start, (end, value));
    }
}
