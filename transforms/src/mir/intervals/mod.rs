//! Live intervals, with a subrange for each group of 16-bit lanes that operands tell apart.
//!
//! Slot indexes follow LLVM's. Every instruction has four slots: `B` before it, `e` where an
//! early-clobber result is written, `r` where sources are read and results written, and `d` where
//! a dead result ends. A value is identified by the slot that defines it, or by its block's `B` if it is a PHI value.
//!
//! Liveness follows the control-flow graph and ignores EXEC. That is right for divergent code, too,
//! because a vector instruction writes only active lanes, and the structured graph has a path for
//! each lane that skips the blocks in which the lane is off.

mod solve;

use std::fmt;

use wavesim_llvm::mir::{Inst, Lanes};

use super::unit::Unit;

/// A position in a function (LLVM's `SlotIndex`). The two low bits select one of an instruction's four slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    pub fn before(inst: &Inst) -> Slot {
        Slot(inst.slot)
    }

    pub fn early(inst: &Inst) -> Slot {
        Slot(inst.slot + 1)
    }

    pub fn register(inst: &Inst) -> Slot {
        Slot(inst.slot + 2)
    }

    pub fn dead(inst: &Inst) -> Slot {
        Slot(inst.slot + 3)
    }

    /// The index of the instruction or block that it belongs to.
    pub fn index(self) -> u32 {
        self.0 & !3
    }

    pub fn is_block_start(self) -> bool {
        self.0 == self.index()
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.index(), ['B', 'e', 'r', 'd'][self.0 as usize % 4])
    }
}

/// A value is live from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: Slot,
    pub end: Slot,
    /// The slot that defines the value.
    pub value: Slot,
}

/// A live range: sorted segments that do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range(pub Vec<Segment>);

impl Range {
    pub fn at(&self, slot: Slot) -> Option<&Segment> {
        self.0.get(self.0.partition_point(|segment| segment.end <= slot)).filter(|segment| segment.start <= slot)
    }

    fn push(&mut self, segment: Segment) {
        match self.0.last_mut() {
            Some(last) if last.end == segment.start && last.value == segment.value => last.end = segment.end,
            _ => self.0.push(segment),
        }
    }
}

/// The live range of some lanes of a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subrange {
    pub lanes: Lanes,
    pub range: Range,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    /// Where any lane of the register is live.
    pub main: Range,
    /// The lanes are grouped so that no operand names only part of a subrange. A register that is only used whole has
    /// one subrange.
    pub subranges: Vec<Subrange>,
}

impl Interval {
    /// The segments that cover `slot`, each with the part of `lanes` that it is for.
    pub fn segments_at(&self, slot: Slot, lanes: Lanes) -> impl Iterator<Item = (Lanes, &Segment)> {
        let wanted = self.subranges.iter().filter(move |subrange| subrange.lanes & lanes != 0);
        wanted.filter_map(move |subrange| Some((subrange.lanes & lanes, subrange.range.at(slot)?)))
    }

    pub fn lanes_at(&self, slot: Slot) -> Lanes {
        self.segments_at(slot, Lanes::MAX).fold(0, |all, (lanes, _)| all | lanes)
    }
}

/// The live interval of every [`Unit`] of a function.
#[derive(Clone, Debug)]
pub struct Intervals(Vec<Interval>);

impl<U: Into<Unit>> std::ops::Index<U> for Intervals {
    type Output = Interval;

    fn index(&self, unit: U) -> &Interval {
        &self.0[unit.into().index()]
    }
}

#[cfg(test)]
impl<U: Into<Unit>> std::ops::IndexMut<U> for Intervals {
    fn index_mut(&mut self, unit: U) -> &mut Interval {
        &mut self.0[unit.into().index()]
    }
}
