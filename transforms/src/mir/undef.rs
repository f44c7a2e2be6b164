//! Gives a definite value to operands that are `undef` or come from an `IMPLICIT_DEF`.
//!
//! llc lets such an operand read whatever its register holds. Two versions of a function would then differ only because
//! their registers were allocated differently, and the checker would report a use of unset data.

use std::collections::BTreeMap;

use wavesim_isa::{File, Flags, Instruction, Reg, RegSet};
use wavesim_llvm::mir::{Error, Field, Form, Function, Inst, Operand, Pseudo, RegOperand, Span};

use super::build::{self, op};
use super::fragment::{Fragment, is_data, stores};
use super::intervals::Intervals;
use super::values::Undefined;

/// The value of a kernel's undefined operands. It is an ordinary finite number as an f32, and each half is one as an
/// f16 or bf16.
const ARBITRARY: i64 = 0x3e5b_3e5b;

/// All undefined sources of the same kind read the same value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    file: File,
    lanes: u8,
    /// For an address operand, the instruction's format and the source's slot. Each kind of address must point to
    /// memory of its own, so they cannot share a value.
    address: Option<(usize, usize)>,
}

/// The position and kind of each source of `inst` that has no defined lane.
fn undefined_sources(
    function: &Function,
    intervals: &Intervals,
    undefined: &Undefined,
    inst: &Inst,
) -> Vec<(usize, Kind)> {
    // An indexed move names a register only as the base to count from, so that register itself need not be defined.
    let Some(form) = inst.form().filter(|form| !form.opcode.has(Flags::RELATIVE)) else { return Vec::new() };
    let sources = form.fields.iter().enumerate().filter(|&(at, _)| form.ties().all(|(tied, _)| tied != at));
    let lack = |(at, field): (usize, &Field)| {
        let (Field::Src(slot), Some(reg)) = (*field, inst.operands[at].reg()) else { return None };
        let is_address = form.opcode.class().is_memory() && slot != Instruction::DATA;
        let address = is_address.then_some((form.opcode.format() as usize, slot));
        let none = reg.register.virt().is_some() && undefined.real_lanes(function, intervals, inst, reg) == 0;
        none.then(|| (at, Kind { file: function.file(reg), lanes: function.span(reg).count, address }))
    };
    sources.filter_map(lack).collect()
}

/// Gives every source that has no value at all an arbitrary one, the same in every version.
///
/// A kernel writes a constant just before the read. A fragment reads a register that nothing
/// writes, one for each width and use, so that it is seeded like any other input.
pub fn materialize(function: &mut Function, mut fragment: Option<&mut Fragment>) -> Result<(), Error> {
    let intervals = Intervals::of(function);
    let undefined = Undefined::find(function, &intervals);
    let undefined_sources =
        |function: &Function, inst: &Inst| undefined_sources(function, &intervals, &undefined, inst);
    let mut inputs: BTreeMap<_, Option<Reg>> =
        function.insts().flat_map(|inst| undefined_sources(function, inst)).map(|(_, kind)| (kind, None)).collect();
    if let Some(fragment) = &mut fragment {
        for (&Kind { file, lanes, .. }, input) in &mut inputs {
            *input = Some(fragment.reserve(function, file, lanes)?);
        }
    }
    let mut at_entry = if fragment.is_none() { never_written(function) } else { Vec::new() };
    build::rewrite(function, |function, mut inst, code| {
        for piece in unset_stored_parts(function, &intervals, &undefined, &inst) {
            code.extend(fill(function, piece, inst.line));
        }
        for (at, kind @ Kind { file, lanes, .. }) in undefined_sources(function, &inst) {
            let value = inputs[&kind].map_or_else(|| build::temporary(function, file, lanes), RegOperand::from);
            code.extend(value.register.virt().into_iter().flat_map(|_| fill(function, value, inst.line)));
            inst.operands[at] = value.into();
        }
        // Dropping the `IMPLICIT_DEF` of a physical register leaves it live from its earlier value, so that nothing
        // else is allocated to it.
        if !(inst.is(Pseudo::ImplicitDef) && inst.reg(0).register.virt().is_none()) {
            code.push(inst);
        }
    });
    at_entry.append(&mut function.blocks[0].code);
    function.blocks[0].code = at_entry;
    function.renumber();
    Ok(())
}

/// The undefined parts of a store's partly defined data. They need a value because they end up in memory, which is
/// compared.
fn unset_stored_parts(
    function: &Function,
    intervals: &Intervals,
    undefined: &Undefined,
    inst: &Inst,
) -> Vec<RegOperand> {
    let whole_dwords = |form: &&Form| stores(inst) && form.opcode.info().src.first().is_some_and(|ty| !ty.is_16_bit());
    let at = inst.form().filter(whole_dwords).and_then(|form| form.position(Field::Src(Instruction::DATA)));
    let Some(data) = at.and_then(|at| inst.operands[at].reg()).filter(|data| data.register.virt().is_some()) else {
        return Vec::new();
    };
    let real = undefined.real_lanes(function, intervals, inst, data);
    let unset = if real == 0 { 0 } else { function.lanes(data) & !real };
    let pieces = (0..32).filter_map(|dword| Span::of(unset & Span::dwords(dword, 1).lanes()));
    pieces.map(|piece| function.part(data.register.into(), piece)).collect()
}

/// Code for the kernel's entry that initializes each physical register that is read as undefined and never written.
fn never_written(function: &Function) -> Vec<Inst> {
    let Some(kernel) = &function.kernel else { return Vec::new() };
    let writes = function.insts().filter(|inst| !inst.is(Pseudo::ImplicitDef)).flat_map(Inst::defs);
    let mut set = kernel.entry_registers | writes.filter_map(|def| def.register.physical()).collect();
    let declared = function.insts().filter(|inst| inst.is(Pseudo::ImplicitDef));
    let declared: RegSet = declared.filter_map(|inst| inst.reg(0).register.physical()).collect();
    let is_undefined =
        |reg: &RegOperand| reg.is_undef() || reg.register.physical().is_some_and(|reg| declared.touches(reg));
    let mut code = Vec::new();
    for inst in function.insts().filter(|inst| inst.form().is_some()) {
        let reads = inst
            .explicit()
            .iter()
            .filter_map(Operand::reg)
            .filter(|reg| !reg.is_def() && is_undefined(reg) && is_data(reg.register));
        let unset = reads.filter_map(|reg| reg.register.physical()).collect::<RegSet>() - set;
        code.extend(unset.iter().flat_map(|reg| fill(function, reg.into(), inst.line)));
        set |= unset;
    }
    code
}

/// The moves that set `reg` to [`ARBITRARY`].
fn fill(function: &Function, reg: RegOperand, line: u32) -> Vec<Inst> {
    let (zero, lanes) = (|| Operand::Imm(0), function.span(&reg).count);
    if lanes == 1 {
        return vec![op("V_MOV_B16_t16_e64", reg, [zero(), Operand::Imm(ARBITRARY & 0xffff), zero()], line)];
    }
    let name = if function.file(&reg) == File::Vector { "V_MOV_B32_e32" } else { "S_MOV_B32" };
    (0..lanes / 2)
        .map(|dword| op(name, function.part(reg, Span::dwords(dword, 1)), [Operand::Imm(ARBITRARY)], line))
        .collect()
}
