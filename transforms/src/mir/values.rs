//! Value numbering through copies: which lanes hold the same value, and which are undefined.

use std::collections::{HashMap, HashSet};

use wavesim_llvm::mir::{Function, Inst, Lanes, Pseudo, RegOperand, VReg};

use super::intervals::{Intervals, Slot};

/// Identifies a value by its original definition: the register, the lane and the slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    pub register: VReg,
    pub lane: u8,
    pub at: Slot,
}

/// A copy between virtual registers of one file, with the first lane of each side.
#[derive(Clone, Copy, Debug)]
pub struct LaneCopy {
    pub to: (VReg, u8),
    pub from: (VReg, u8),
    pub width: u8,
}

impl LaneCopy {
    pub fn of(function: &Function, inst: &Inst) -> Option<LaneCopy> {
        let (to, from) = inst.is(Pseudo::Copy).then(|| (inst.reg(0), inst.reg(1)))?;
        let (to_span, from_span) = (function.span(&to), function.span(&from));
        let alike = function.file(&to) == function.file(&from) && to_span.count == from_span.count && from.is_read();
        let side = |reg: RegOperand, first| Some((reg.register.virt()?, first));
        alike.then_some(LaneCopy {
            to: side(to, to_span.first)?,
            from: side(from, from_span.first)?,
            width: to_span.count,
        })
    }
}

/// The slot indexes of the instructions whose results are undefined: each `IMPLICIT_DEF`, and each copy of only
/// undefined lanes.
pub struct Undefined(HashSet<u32>);

impl Undefined {
    pub fn find(function: &Function, intervals: &Intervals) -> Undefined {
        let mut found = Undefined(HashSet::new());
        for inst in function.insts() {
            let copies_nothing =
                inst.is(Pseudo::Copy) && found.real_lanes(function, intervals, inst, &inst.reg(1)) == 0;
            if inst.is(Pseudo::ImplicitDef) || copies_nothing {
                found.0.insert(inst.slot);
            }
        }
        found
    }

    pub fn contains(&self, value: Slot) -> bool {
        self.0.contains(&value.index())
    }

    /// The lanes of a source of `inst` that hold a defined value.
    pub fn real_lanes(&self, function: &Function, intervals: &Intervals, inst: &Inst, source: &RegOperand) -> Lanes {
        let lanes = if source.is_undef() { 0 } else { function.lanes(source) };
        let Some(vreg) = source.register.virt() else { return lanes };
        let real =
            intervals[vreg].segments_at(Slot::before(inst), lanes).filter(|(_, segment)| !self.contains(segment.value));
        real.fold(0, |all, (lanes, _)| all | lanes)
    }
}

/// Traces values back through copies, and caches the answers.
pub struct Values<'a> {
    pub intervals: &'a Intervals,
    pub undefined: Undefined,
    copies: HashMap<u32, LaneCopy>,
    known: HashMap<Origin, Origin>,
}

impl<'a> Values<'a> {
    pub fn new(function: &Function, intervals: &'a Intervals) -> Self {
        let copies = function.insts().filter_map(|inst| Some((inst.slot, LaneCopy::of(function, inst)?))).collect();
        Values { intervals, undefined: Undefined::find(function, intervals), copies, known: HashMap::new() }
    }

    /// Follows copies back from the definition of a lane at `at` to the value's original definition.
    pub fn origin(&mut self, register: VReg, lane: u8, at: Slot) -> Origin {
        let (mut current, mut chain) = (Origin { register, lane, at }, Vec::new());
        // Copies can form a cycle in unreachable code, so the length of the chain is bounded.
        while let Some(source) = self.known.get(&current).copied().or_else(|| self.copied_from(current)) {
            if chain.len() > self.copies.len() {
                break;
            }
            chain.push(std::mem::replace(&mut current, source));
        }
        self.known.extend(chain.into_iter().map(|link| (link, current)));
        current
    }

    /// The origin of the value that a lane holds just before the instruction at `slot`, unless the lane is undefined.
    pub fn held(&mut self, register: VReg, lane: u8, slot: Slot) -> Option<Origin> {
        let at = self.real_value(register, lane, slot)?;
        Some(self.origin(register, lane, at))
    }

    fn real_value(&self, register: VReg, lane: u8, slot: Slot) -> Option<Slot> {
        let (_, segment) = self.intervals[register].segments_at(Slot(slot.index()), 1 << lane).next()?;
        Some(segment.value).filter(|&value| !self.undefined.contains(value))
    }

    fn copied_from(&self, value: Origin) -> Option<Origin> {
        let copy = self.copies.get(&value.at.index()).filter(|copy| copy.to.0 == value.register)?;
        let (register, lane) =
            (copy.from.0, copy.from.1 + value.lane.checked_sub(copy.to.1).filter(|&at| at < copy.width)?);
        Some(Origin { register, lane, at: self.real_value(register, lane, value.at)? })
    }
}
