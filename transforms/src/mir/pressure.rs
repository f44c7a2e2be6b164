//! How many registers are in use at each slot.

use std::ops::Range;

use wavesim_isa::{File, Reg};
use wavesim_llvm::mir::{Function, Inst, RegOperand, Register};

use super::intervals::{Interval, Intervals, Slot};
use super::unit::Unit;
use crate::post_ra::Pressure;

/// The register pressure at every slot of a function. A dword counts while either of its halves is live.
pub struct PressureProfile(Vec<Pressure>);

/// Numbers the slots densely. Instructions are 16 indexes apart, and each has four slots.
fn position(slot: Slot) -> usize {
    (slot.index() / 4 + slot.0 % 4) as usize
}

impl PressureProfile {
    /// Counts the units that `counted` accepts, other than SCC, VCC and M0.
    pub fn of(function: &Function, intervals: &Intervals, counted: impl Fn(Register) -> bool) -> PressureProfile {
        let end = Slot(function.end_slot(function.blocks.len() - 1));
        let mut changes = vec![[0i32; 2]; position(end) + 1];
        for unit in Unit::all(function).filter(|unit| counted(unit.register())) {
            let file = match unit.register() {
                Register::Scc | Register::Physical(Reg { file: File::Scalar, first: Reg::SGPR_COUNT.., .. }) => {
                    continue;
                }
                register => usize::from(function.file(&RegOperand::from(register)) == File::Vector),
            };
            for Range { start, end } in dword_segments(&intervals[unit]) {
                changes[position(start)][file] += 1;
                changes[position(end)][file] -= 1;
            }
        }
        let running = changes.iter().scan([0, 0], |live, change| {
            *live = [live[0] + change[0], live[1] + change[1]];
            Some(Pressure { sgprs: live[0] as u32, vgprs: live[1] as u32 })
        });
        PressureProfile(running.collect())
    }

    pub fn before(&self, inst: &Inst) -> Pressure {
        self.0[position(Slot::before(inst))]
    }

    /// The greater of the pressures just before and just after the instruction writes its results, including dead ones.
    pub fn at(&self, inst: &Inst) -> Pressure {
        higher(self.0[position(Slot::early(inst))], self.0[position(Slot::register(inst))])
    }

    pub fn peak(&self) -> Pressure {
        self.0.iter().copied().fold(Pressure::default(), higher)
    }
}

pub fn higher(a: Pressure, b: Pressure) -> Pressure {
    Pressure { vgprs: a.vgprs.max(b.vgprs), sgprs: a.sgprs.max(b.sgprs) }
}

/// For each dword of a register, the stretches in which some half of it is live.
fn dword_segments(interval: &Interval) -> Vec<Range<Slot>> {
    let named = interval.subranges.iter().fold(0, |all, subrange| all | subrange.lanes);
    let mut all = Vec::new();
    for dword in (0..32).map(|dword| 0b11 << (2 * dword)).filter(|dword| named & dword != 0) {
        let subranges = interval.subranges.iter().filter(|subrange| subrange.lanes & dword != 0);
        all.extend(merge_ranges(subranges.flat_map(|sub| &sub.range.0).map(|segment| segment.start..segment.end)));
    }
    all
}

/// Sorts ranges, and merges those that overlap or touch.
pub fn merge_ranges<T: Copy + Ord>(runs: impl Iterator<Item = Range<T>>) -> Vec<Range<T>> {
    let mut runs: Vec<_> = runs.collect();
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        kept.end = if joins { kept.end.max(next.end) } else { kept.end };
        joins
    });
    runs
}
