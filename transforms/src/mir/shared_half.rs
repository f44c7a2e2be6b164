//! The copies of a 16-bit half that two loaded registers share.
//!
//! Two 16-bit loads are often widened with one shared constant in the other half. Joining both copies
//! of that constant makes the two registers one, so the second load must wait until the first value
//! has been used for the last time. Keeping a copy costs a move and a register.

use std::collections::{BTreeMap, HashMap};

use wavesim_isa::Class;
use wavesim_llvm::mir::{Function, Inst, VReg};

use super::allocate::Allocation;
use super::intervals::Slot;
use super::values::{LaneCopy, Origin, Values};

/// The rule of `shared-half=auto`: keep the copies unless that adds a spill or lowers occupancy.
pub fn keeping_pays(kept: Allocation, merged: Allocation, function: &Function) -> bool {
    kept.spills <= merged.spills && kept.vgprs <= function.target.occupancy_step(merged.vgprs, function.wave_size)
}

/// A register with a shared value in one half and its own load in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharer {
    /// Identifies the shared value and the block of the loads. Only registers in one group compete.
    group: usize,
    load: Slot,
    pub load_line: u32,
}

impl Sharer {
    /// Whether one register for both would make one load wait for the other.
    pub fn rivals(&self, other: &Sharer) -> bool {
        self.group == other.group && self.load != other.load
    }
}

/// Finds the registers that share a half with another register that a different load fills.
pub fn find(function: &Function, values: &mut Values) -> Vec<(VReg, Sharer)> {
    let blocks = function.blocks.iter().enumerate();
    let loads = blocks.flat_map(|(index, block)| block.code.iter().map(move |inst| (inst.slot, (index, inst))));
    let loads: HashMap<u32, (usize, &Inst)> =
        loads.filter(|(_, (_, inst))| inst.class() == Some(Class::VmemLoad)).collect();
    let mut groups: BTreeMap<(Origin, usize), Vec<(VReg, &Inst)>> = BTreeMap::new();
    for inst in function.insts() {
        let Some(copy) = LaneCopy::of(function, inst).filter(|copy| copy.width == 1) else { continue };
        let Some(shared) = values.held(copy.from.0, copy.from.1, Slot::before(inst)) else { continue };
        for (register, lane) in [copy.to, copy.from] {
            let other_half = only_value(values, register, lane ^ 1).filter(|other| other.at != shared.at);
            if let Some(&(block, load)) = other_half.and_then(|other| loads.get(&other.at.index())) {
                groups.entry((shared, block)).or_default().push((register, load));
            }
        }
    }
    let contested =
        groups.into_values().filter(|members| members.iter().any(|(_, load)| load.slot != members[0].1.slot));
    let sharers = |(group, members): (usize, Vec<(VReg, &Inst)>)| {
        let sharer = |load: &Inst| Sharer { group, load: Slot::before(load), load_line: load.line };
        members.into_iter().map(|(register, load)| (register, sharer(load))).collect::<Vec<_>>()
    };
    contested.enumerate().flat_map(sharers).collect()
}

/// The value of a lane, if the lane has only one definition.
fn only_value(values: &mut Values, register: VReg, lane: u8) -> Option<Origin> {
    let subrange = values.intervals[register].subranges.iter().find(|subrange| subrange.lanes >> lane & 1 != 0)?;
    let (first, rest) = subrange.range.0.split_first()?;
    rest.iter().all(|segment| segment.value == first.value).then(|| values.origin(register, lane, first.value))
}
