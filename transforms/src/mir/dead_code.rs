//! Removes instructions whose results nothing reads.

use wavesim_llvm::mir::{Function, Inst, RegFlags, RegOperand, Register};

use super::unit::read_counts;

/// For each instruction in layout order, whether it is dead: it has no side effect, and only dead instructions read its
/// results.
pub fn find(function: &Function) -> Vec<bool> {
    let insts: Vec<&Inst> = function.insts().collect();
    let mut reads = read_counts(function);
    let mut writers = vec![Vec::new(); function.registers.len()];
    for (at, inst) in insts.iter().enumerate() {
        inst.defs().filter_map(|def| def.register.virt()).for_each(|vreg| writers[vreg.index()].push(at));
    }
    let mut dead = vec![false; insts.len()];
    let mut work: Vec<usize> = (0..insts.len()).collect();
    while let Some(at) = work.pop() {
        let unread = |def: &RegOperand| match def.register {
            Register::Virtual(vreg) => reads[vreg.index()] == 0,
            register => def.flags.contains(RegFlags::DEAD) || register.physical().is_some_and(|reg| reg.is_null()),
        };
        let inst = insts[at];
        let virtual_result = inst.defs().any(|def| def.register.virt().is_some());
        if dead[at] || !virtual_result || inst.has_side_effects() || !inst.defs().all(unread) {
            continue;
        }
        dead[at] = true;
        for vreg in inst.regs().filter(|reg| reg.is_read()).filter_map(|reg| reg.register.virt()) {
            reads[vreg.index()] -= 1;
            if reads[vreg.index()] == 0 {
                work.extend(&writers[vreg.index()]);
            }
        }
    }
    dead
}

pub fn remove(function: &mut Function) {
    let mut dead = find(function).into_iter();
    function.blocks.iter_mut().for_each(|block| block.code.retain(|_| dead.next() != Some(true)));
}
