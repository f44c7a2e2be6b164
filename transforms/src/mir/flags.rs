//! Recomputes the `undef`, `dead` and `killed` flags of virtual registers after a pass has invalidated them.

use wavesim_llvm::mir::{Function, Inst, RegFlags, RegOperand, VReg};

use super::intervals::{Intervals, Slot};
use super::unit::virtual_registers;

/// Clears `undef` from every subregister definition. The flag says that the other lanes hold no value, which may be
/// false once definitions have been reordered or registers joined. [`refresh`] sets it again where it holds.
pub fn clear_undef_writes(function: &mut Function) {
    let regs = function.insts_mut().flat_map(Inst::regs_mut);
    regs.filter(|reg| reg.is_def() && reg.sub.is_some()).for_each(|reg| reg.flags -= RegFlags::UNDEF);
}

/// Sets the `undef` and `dead` flags from the live intervals, and clears `killed`. The function must have no PHIs.
pub fn refresh(function: &mut Function) {
    let intervals = Intervals::subranges_of(function);
    let fresh = |inst: &Inst, reg: &RegOperand| {
        let Some(vreg) = reg.register.virt() else { return reg.flags };
        let (interval, lanes) = (&intervals[vreg], function.lanes(reg));
        let mut flags = reg.flags - RegFlags::KILLED - RegFlags::DEAD;
        if reg.is_def() {
            let others = interval.lanes_at(Slot::before(inst)) & interval.lanes_at(Slot::dead(inst)) & !lanes;
            flags.set(RegFlags::UNDEF, reg.sub.is_some() && others == 0);
            flags.set(RegFlags::DEAD, interval.lanes_at(Slot::dead(inst)) == 0);
        } else if interval.lanes_at(Slot::before(inst)) & lanes == 0 {
            flags |= RegFlags::UNDEF;
        }
        flags
    };
    let flags: Vec<RegFlags> = function.insts().flat_map(|inst| inst.regs().map(|reg| fresh(inst, reg))).collect();
    function.insts_mut().flat_map(Inst::regs_mut).zip(flags).for_each(|(reg, flags)| reg.flags = flags);
}

/// Adds an `IMPLICIT_DEF` to each predecessor that brings no value to a merge, because LLVM requires a definition on
/// every path.
pub fn define_on_every_path(function: &mut Function) {
    let (intervals, predecessors) = (Intervals::of(function), function.predecessors());
    let mut missing: Vec<(usize, VReg)> = Vec::new();
    for vreg in virtual_registers(function) {
        let main = &intervals[vreg].main;
        for merge in main.0.iter().filter(|segment| segment.start == segment.value && segment.start.is_block_start()) {
            let block = function.blocks.partition_point(|block| block.slot < merge.start.0);
            let lacks = |&&from: &&usize| main.at(Slot(function.end_slot(from) - 1)).is_none();
            missing.extend(predecessors[block].iter().filter(lacks).map(|&from| (from, vreg)));
        }
    }
    missing.sort_unstable();
    missing.dedup();
    for &(from, vreg) in &missing {
        let block = &mut function.blocks[from];
        let line = block.code.last().map_or(0, |inst| inst.line);
        block.code.insert(block.first_terminator(), super::build::implicit_def(vreg.into(), line));
    }
    if !missing.is_empty() {
        function.renumber();
    }
}
