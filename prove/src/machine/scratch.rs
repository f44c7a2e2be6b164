//! Scratch at constant addresses, which is where registers are spilled to.

use super::{Cell, Halt, Step};
use crate::Construct;
use crate::term::{Place, Term};

impl Step<'_, '_> {
    /// The slots that a place spans, each with the first bit and the number of bits that it has there.
    fn slots(&self, place: Place) -> Result<Vec<(Cell, u32, u32)>, Halt> {
        let start = place.address.value().ok_or(Halt::ScratchIsIndexed)?;
        let end = start + u64::from(place.bytes);
        if end > self.machine.launch.scratch_bytes(self.machine.program).next_multiple_of(4).into() {
            return self.unsupported(Construct::OutOfRange);
        }
        let slot = |index: u64| {
            let (from, to) = (start.max(2 * index), end.min(2 * index + 2));
            (Cell::Slot(index as u32), 8 * (from % 2) as u32, 8 * (to - from) as u32)
        };
        Ok((start / 2..end.div_ceil(2)).map(slot).collect())
    }

    pub(super) fn load_slots(&self, place: Place, guard: Term) -> Result<Term, Halt> {
        let parts = self.slots(place)?.into_iter();
        Ok(Term::concat(parts.map(|(cell, low, width)| self.state.get(cell).assuming(guard).slice(low, width))))
    }

    pub(super) fn store_slots(&mut self, place: Place, value: Term) -> Result<(), Halt> {
        if value.width() == 32 {
            // This makes a reload give back the very term.
            value.halves();
        }
        let mut taken = 0;
        for (cell, low, width) in self.slots(place)? {
            let old = self.state.get(cell);
            self.state.set(cell, self.exec.select(old.with_slice(low, value.slice(taken, width)), old));
            taken += width;
        }
        Ok(())
    }
}
