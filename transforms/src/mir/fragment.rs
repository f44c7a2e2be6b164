//! The inputs and results of a function that cannot be launched as a kernel, and so runs as a fragment.
//!
//! Two versions of a fragment are compared register by register. Its results and undefined inputs are therefore pinned
//! to physical registers that do not depend on which passes run.

use std::collections::HashSet;

use wavesim_isa::{Class, File, Reg, RegSet};
use wavesim_llvm::mir::{Error, Function, Inst, Operand, Pseudo, RegClass, RegFlags, RegOperand, Register, Span};

use super::allocate::alignment;
use super::build;
use super::intervals::{Intervals, Slot};
use super::unit::{Unit, each_lane, has_virtual_registers, read_counts};
use super::values::Undefined;

pub fn stores(inst: &Inst) -> bool {
    inst.class().is_some_and(Class::writes_memory)
}

/// Whether the instruction's implicit uses mark results of the function, as in `S_ENDPGM 0, implicit %1`. LLVM's tests
/// keep values alive in this way.
pub fn observes(inst: &Inst) -> bool {
    inst.is(Pseudo::Return) || matches!(inst.class(), Some(Class::End)) || &*inst.name == "S_NOP"
}

/// Whether a register can hold an input or a result, unlike EXEC, M0 and the trap registers.
pub fn is_data(register: Register) -> bool {
    register.virt().is_some()
        || register.physical().is_some_and(|reg| reg.file == File::Vector || reg.first < Reg::TTMP)
}

/// Whether an operand of an instruction that [`observes`] is a result.
pub fn is_result(reg: &RegOperand) -> bool {
    reg.is_implicit() && !reg.is_def() && is_data(reg.register)
}

fn results(function: &Function) -> impl Iterator<Item = &RegOperand> {
    function.insts().filter(|inst| observes(inst)).flat_map(Inst::regs).filter(|reg| is_result(reg))
}

/// The physical registers that are read before they are written.
pub fn live_ins(function: &Function, intervals: &Intervals) -> RegSet {
    let live = Unit::all(function).filter(|&unit| intervals[unit].main.at(Slot(0)).is_some());
    live.filter_map(|unit| unit.register().physical()).collect()
}

/// Whether the function can be launched from its descriptor. It cannot if it reads registers that a launch does not
/// set, if it returns, or if its only results are in registers.
pub fn is_kernel(function: &Function) -> bool {
    let Some(kernel) = &function.kernel else { return false };
    let listed: RegSet = function.blocks[0].live_ins.iter().filter_map(|(register, _)| register.physical()).collect();
    let unexplained = (listed & live_ins(function, &Intervals::of(function))) - kernel.entry_registers;
    let only_results = results(function).next().is_some() && !function.insts().any(stores);
    unexplained.is_empty() && !only_results && !function.insts().any(|inst| inst.is(Pseudo::Return))
}

/// Hands out the physical registers for a fragment's results and undefined inputs.
#[derive(Clone, Debug)]
pub struct Fragment {
    /// The next free lane of each file, above the physical registers that the function names.
    next: [u16; 2],
    /// Whether the input had only physical registers. Unless it marks its results, every register that it writes is
    /// then compared.
    physical: bool,
    /// Whether it stores to memory and then ends the wave, so that no register is live at its end.
    ends_wave: bool,
}

impl Fragment {
    /// This must be called before any pass runs, so that every version of the function has the same results.
    pub fn new(function: &mut Function) -> Fragment {
        let physical = !has_virtual_registers(function);
        if !physical && results(function).next().is_none() && !function.insts().any(stores) {
            observe_unread_results(function);
        }
        let mut next = [0, 0];
        let named = function.insts().flat_map(Inst::regs).filter_map(|reg| reg.register.physical());
        for reg in named.filter(|reg| reg.file == File::Vector || reg.first < Reg::SGPR_COUNT) {
            next[reg.file as usize] = next[reg.file as usize].max(2 * reg.indices().end as u16);
        }
        let stores_globally = function.insts().any(|inst| stores(inst) && inst.class().is_some_and(Class::is_vmem));
        let ends_wave = stores_globally && function.insts().last().is_some_and(|last| last.class() == Some(Class::End));
        Fragment { next, physical, ends_wave }
    }

    /// Takes the next free physical register of this many lanes.
    pub fn reserve(&mut self, function: &Function, file: File, lanes: u8) -> Result<Reg, Error> {
        let next = &mut self.next[file as usize];
        let first = next.next_multiple_of(alignment(&RegClass::plain(file, lanes)).max(2).into());
        *next = first + u16::from(lanes);
        if *next > 2 * if file == File::Vector { 256 } else { u16::from(Reg::SGPR_COUNT) } {
            return Err(function.invalid(0, "the fragment's results and undefined inputs do not fit in the registers"));
        }
        Ok(Reg::from_lanes(file, first, lanes))
    }

    /// Copies each result to a physical register of its own, which stays live to the end. Returns those registers in
    /// order, or `None` if every register that is written counts as a result.
    pub fn pin_results(&mut self, function: &mut Function) -> Result<Option<Vec<Reg>>, Error> {
        let wanted: Vec<RegOperand> = results(function).copied().collect();
        let home = |reg: &RegOperand| match reg.register.physical() {
            Some(physical) => Ok(physical),
            None => self.reserve(function, function.file(reg), function.span(reg).count),
        };
        let mut homes = wanted.iter().map(home).collect::<Result<Vec<Reg>, _>>()?;
        let intervals = Intervals::of(function);
        let (undefined, mut next_home) = (Undefined::find(function, &intervals), homes.iter());
        build::rewrite(function, |function, mut inst, code| {
            for at in (0..inst.operands.len()).filter(|_| observes(&inst)).collect::<Vec<_>>() {
                let Some(&reg) = inst.operands[at].reg().filter(|reg| is_result(reg)) else { continue };
                let Some(&home) = next_home.next().filter(|_| reg.register.virt().is_some()) else { continue };
                let real = undefined.real_lanes(function, &intervals, &inst, &reg) >> function.span(&reg).first;
                let pieces = Span::of(real)
                    .map_or_else(|| each_lane(real).map(|first| Span { first, count: 1 }).collect(), |all| vec![all]);
                let pieces = pieces.into_iter().filter(|piece| home.file == File::Vector || piece.first % 2 == 0);
                let widen = |piece: Span| {
                    if home.file == File::Scalar { Span { count: piece.count.max(2), ..piece } } else { piece }
                };
                code.extend(
                    pieces.map(widen).map(|piece| {
                        build::copy(function.part(home.into(), piece), function.part(reg, piece), inst.line)
                    }),
                );
                inst.operands[at] = RegOperand::from(home).with(RegFlags::IMPLICIT).into();
            }
            code.push(inst);
        });
        let mut seen = HashSet::new();
        homes.retain(|home| seen.insert(*home));
        if !self.physical {
            let uses = || homes.iter().map(|&home| Operand::from(RegOperand::from(home).with(RegFlags::IMPLICIT)));
            function
                .insts_mut()
                .filter(|inst| observes(inst) && inst.never_continues())
                .for_each(|end| end.operands.extend(uses()));
        }
        function.renumber();
        Ok((!self.physical || self.ends_wave || !homes.is_empty()).then_some(homes))
    }
}

/// Marks every value that nothing reads as a result. A function with no store and no implicit use would otherwise be
/// all dead code.
fn observe_unread_results(function: &mut Function) {
    let reads = read_counts(function);
    build::rewrite(function, |_, inst, code| {
        let unread = |def: &&RegOperand| {
            def.register.virt().is_none_or(|vreg| reads[vreg.index()] == 0) && is_data(def.register)
        };
        let explicit = inst.defs().filter(|def| !def.flags.intersects(RegFlags::DEAD | RegFlags::IMPLICIT));
        let mut uses: Vec<Operand> = explicit.filter(unread).map(|def| def.with(RegFlags::IMPLICIT).into()).collect();
        if inst.is_terminator() || inst.is(Pseudo::ImplicitDef) {
            uses.clear();
        }
        let observer =
            (!uses.is_empty()).then(|| Inst::new("S_NOP", [Operand::Imm(0)].into_iter().chain(uses), inst.line));
        code.extend([inst].into_iter().chain(observer));
    });
    function.renumber();
}

/// Adds an `S_ENDPGM` if control can run off the end of the last block.
pub fn add_missing_end(function: &mut Function) {
    let Some(last) = function.blocks.last_mut() else { return };
    if !last.code.last().is_some_and(Inst::never_continues) {
        let line = last.code.last().map_or(0, |inst| inst.line);
        last.code.push(Inst::new("S_ENDPGM", [Operand::Imm(0)], line));
    }
}
