//! Takes a function out of SSA form, by turning PHIs, register sequences and tied operands into copies. LLVM does this
//! in `PHIElimination` and `TwoAddressInstructionPass`.

use wavesim_isa::File;
use wavesim_llvm::mir::{Function, Inst, Operand, Pseudo, RegFlags, RegOperand, Span};

use super::build::{self, implicit_def, op, read};
use super::control_flow;
use super::unit::read_counts;

/// Leaves SSA form and lowers structured control flow, as far as that has not been done. Slot indexes stay as they are
/// if no instruction is added.
pub fn leave(function: &mut Function) {
    let count = function.insts().count();
    let vector_copies = split_phis(function);
    let prologues = control_flow::lower(function);
    for ((block, copies), prologue) in function.blocks.iter_mut().zip(vector_copies).zip(prologues) {
        // A vector copy must run in all the lanes that join here, so it goes after the prologue that restores EXEC.
        let reads_one =
            |inst: &Inst| inst.regs().any(|reg| copies.iter().any(|copy| copy.reg(0).register == reg.register));
        let at = block.code[..prologue].iter().position(reads_one).unwrap_or(prologue);
        block.code.splice(at..at, copies);
    }
    let reads = read_counts(function);
    build::rewrite(function, |function, inst, code| {
        let (first, slot) = (code.len(), inst.slot);
        lower(function, inst, &reads, code);
        code[first].slot = slot;
    });
    if function.insts().count() != count || function.insts().any(|inst| inst.slot == 0) {
        function.renumber();
    }
    function.set_property("isSSA", false);
    function.set_property("noPhis", true);
}

/// Replaces each PHI by a new register, which the predecessors write and the PHI's block copies to the result. That
/// makes the order of the copies irrelevant, even when PHIs read each other. Returns each block's vector copies, which
/// the caller must place.
fn split_phis(function: &mut Function) -> Vec<Vec<Inst>> {
    let mut vector_copies = vec![Vec::new(); function.blocks.len()];
    for (index, vector) in vector_copies.iter_mut().enumerate() {
        let phis: Vec<Inst> = function.blocks[index].code.extract_if(.., |inst| inst.is(Pseudo::Phi)).collect();
        let mut scalar = Vec::new();
        for phi in phis {
            let result = phi.reg(0);
            let (file, width) = (function.file(&result), function.span(&result).count);
            let merged = build::temporary(function, file, width);
            for pair in phi.explicit()[1..].chunks(2) {
                if let [Operand::Reg(source), Operand::Block(from)] = pair {
                    copy_on_leaving(function, *from, merged, *source, phi.line);
                }
            }
            if file == File::Vector { &mut *vector } else { &mut scalar }.push(build::copy(result, merged, phi.line));
        }
        function.blocks[index].code.splice(0..0, scalar);
    }
    vector_copies
}

/// Adds the copy of a PHI's input to the end of the predecessor `from`.
fn copy_on_leaving(function: &mut Function, from: usize, to: RegOperand, source: RegOperand, line: u32) {
    let bits = 16 * u32::from(function.span(&to).count);
    let block = &mut function.blocks[from];
    let end = block.first_terminator();
    let defined_by_branch = block.code[end..].iter().any(|inst| inst.defs().any(|def| def.register == source.register));
    if defined_by_branch && matches!(bits, 32 | 64) {
        // The source is the mask that an `SI_IF` defines, so the copy must be a terminator after it. Lowering the
        // `SI_IF` then moves the copy ahead of the branch.
        block.code.insert(end + 1, op(&format!("S_MOV_B{bits}_term"), to, [read(source)], line));
    } else {
        block.code.insert(end, build::copy(to, source, line));
    }
}

/// Appends the lowered form of `inst` to `code`. That is always at least one instruction.
fn lower(function: &mut Function, inst: Inst, reads: &[u32], code: &mut Vec<Inst>) {
    let slot_at = |at: usize| if let Operand::SubIndex(span) = inst.operands[at] { span } else { Span::LO16 };
    let parts: Vec<(Option<Span>, RegOperand)> = match inst.pseudo() {
        Some(Pseudo::RegSequence) => {
            (1..inst.explicit().len()).step_by(2).map(|at| (Some(slot_at(at + 1)), inst.reg(at))).collect()
        }
        Some(Pseudo::InsertSubreg) => vec![(None, inst.reg(1)), (Some(slot_at(3)), inst.reg(2))],
        Some(Pseudo::SubregToReg) => vec![(Some(slot_at(3)), inst.reg(2))],
        Some(Pseudo::ExtractSubreg) => vec![(None, function.part(inst.reg(1), slot_at(2)))],
        Some(Pseudo::Copy) if inst.operands.len() == 2 => vec![(None, inst.reg(1))],
        _ => return untie(function, inst, reads, code),
    };
    let (result, first) = (inst.reg(0), code.len());
    for (slot, source) in parts.into_iter().filter(|(_, source)| !source.is_undef()) {
        let starts = code.len() == first && (result.sub.is_none() || result.is_undef());
        let to = slot.map_or(result, |slot| function.part(result, slot));
        let (to, source) = same_width(function, to, source);
        code.push(build::copy(
            to.with(if starts { RegFlags::DEF | RegFlags::UNDEF } else { RegFlags::DEF }),
            source,
            inst.line,
        ));
    }
    if code.len() == first {
        code.push(implicit_def(result, inst.line));
    }
}

/// Narrows the wider side of a copy between a 16-bit and a 32-bit VGPR, which moves only the low half.
fn same_width(function: &Function, to: RegOperand, from: RegOperand) -> (RegOperand, RegOperand) {
    let both_vector = function.file(&to) == File::Vector && function.file(&from) == File::Vector;
    match (function.span(&to).count, function.span(&from).count) {
        (1, 2) if both_vector => (to, function.part(from, Span::LO16)),
        (2, 1) if both_vector => (function.part(to, Span::LO16), from),
        _ => (to, from),
    }
}

/// Appends `inst` in two-address form, after a copy of each tied source into the result's register.
fn untie(function: &mut Function, mut inst: Inst, reads: &[u32], code: &mut Vec<Inst>) {
    let ties: Vec<_> = inst.ties().collect();
    let mut after = Vec::new();
    for (at, def) in ties {
        let (Some(&source), result) = (inst.operands[at].reg(), inst.reg(def)) else { continue };
        if source.same_place(&result) || [source, result].iter().all(|reg| reg.register.virt().is_none()) {
            continue;
        }
        let shared = source.register.virt().is_some_and(|vreg| reads.get(vreg.index()).is_some_and(|&count| count > 1));
        if shared && &*inst.name == "V_FMAC_F32_e64" {
            // The untied form has the same operands, and saves the copy.
            inst.rename("V_FMA_F32_e64");
            break;
        }
        let mut home = result;
        if inst.regs().any(|reg| reg.is_read() && reg.register == result.register) {
            home = build::temporary(function, function.file(&result), function.span(&result).count);
            after.push(build::copy(result, home, inst.line));
        }
        let (to, from) = same_width(function, home, source);
        code.extend((!source.is_undef()).then(|| build::copy(to, from, inst.line)));
        let kept = if source.is_undef() { result.flags } else { result.flags - RegFlags::UNDEF };
        inst.operands[def] = home.with(kept).into();
        inst.operands[at] = home.with(source.flags & RegFlags::UNDEF).into();
    }
    code.push(inst);
    code.extend(after);
}
