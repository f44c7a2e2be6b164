//! Lowers the `SI_IF` family to operations on EXEC, as LLVM's `SILowerControlFlow` does.

use wavesim_isa::{Class, File, Reg, WaveSize};
use wavesim_llvm::mir::{Function, Inst, Operand, Pseudo, RegOperand, Register};

use super::build::{for_wave, op, read, temporary};
use super::unit::read_counts;

/// Lowers every block. Returns the length of each block's prologue, which ends with the instruction that switches the
/// rejoining lanes back on.
pub fn lower(function: &mut Function) -> Vec<usize> {
    let restored = read_only_by_end(function);
    let blocks = 0..function.blocks.len();
    let lower_block = |index: usize| {
        let old = std::mem::take(&mut function.blocks[index].code);
        let mut lowering = Lowering { wave: function.wave_size, function, code: Vec::new(), prologue: 0, line: 0 };
        old.into_iter().for_each(|inst| lowering.add(inst, &restored));
        let Lowering { code, prologue, .. } = lowering;
        function.blocks[index].code = code;
        prologue
    };
    blocks.map(lower_block).collect()
}

/// Whether each virtual register is read only by `SI_END_CF`. That ORs the mask into EXEC, so such an `SI_IF` can save
/// all of EXEC and need not work out the lanes that it switched off.
fn read_only_by_end(function: &Function) -> Vec<bool> {
    let mut only = vec![true; function.registers.len()];
    let others = function.insts().filter(|inst| !inst.is(Pseudo::EndCf)).flat_map(Inst::regs);
    others
        .filter(|reg| reg.is_read())
        .filter_map(|reg| reg.register.virt())
        .for_each(|vreg| only[vreg.index()] = false);
    only
}

/// The new code of one block, while it is being built.
struct Lowering<'a> {
    function: &'a mut Function,
    wave: WaveSize,
    code: Vec<Inst>,
    prologue: usize,
    line: u32,
}

impl Lowering<'_> {
    fn add(&mut self, inst: Inst, restored: &[bool]) {
        self.line = inst.line;
        let exec = RegOperand::from(Reg::exec(self.wave));
        match inst.pseudo() {
            Some(Pseudo::If) => {
                let saved = inst.reg(0);
                let needs_else = !saved.register.virt().is_some_and(|vreg| restored[vreg.index()]);
                let (old, new) = (if needs_else { self.mask() } else { saved }, self.mask());
                self.push("COPY", old, [read(exec)]);
                self.push("S_AND_B?", new, [read(old), read(inst.reg(1))]);
                if needs_else {
                    self.push("S_XOR_B?", saved, [read(new), read(old)]);
                }
                self.push("S_MOV_B?_term", exec, [read(new)]);
                self.branch("S_CBRANCH_EXECZ", &inst.operands[2]);
            }
            // This pseudo-instruction must go here, because llc resumes after the pass that lowers it and would emit no
            // branch for it.
            None if &*inst.name == "SI_WATERFALL_LOOP" => self.branch("S_CBRANCH_EXECNZ", &inst.operands[0]),
            Some(Pseudo::Else) => {
                let taken = self.mask();
                self.restore("S_OR_SAVEEXEC_B?", taken, [read(inst.reg(1))], inst.reg(1));
                self.push("S_AND_B?", inst.reg(0), [read(exec), read(taken)]);
                self.push("S_XOR_B?_term", exec, [read(exec), read(inst.reg(0))]);
                self.branch("S_CBRANCH_EXECZ", &inst.operands[2]);
            }
            Some(Pseudo::IfBreak) => {
                let mut leaving = inst.reg(1);
                if !self.is_fresh_compare(leaving) {
                    let active = self.mask();
                    self.push("S_AND_B?", active, [read(exec), read(leaving)]);
                    leaving = active;
                }
                self.push("S_OR_B?", inst.reg(0), [read(leaving), read(inst.reg(2))]);
            }
            Some(Pseudo::Loop) => {
                self.push("S_ANDN2_B?_term", exec, [read(exec), read(inst.reg(0))]);
                self.branch("S_CBRANCH_EXECNZ", &inst.operands[1]);
            }
            Some(Pseudo::EndCf) => self.restore("S_OR_B?", exec, [read(exec), read(inst.reg(0))], inst.reg(0)),
            // A copy of the mask that SI_IF saves has to come before the branch that SI_IF became.
            _ if inst.name.ends_with("_term")
                && self.code.last().is_some_and(|last| last.class() == Some(Class::Branch)) =>
            {
                self.code.insert(self.code.len() - 1, inst);
            }
            _ => self.code.push(inst),
        }
    }

    /// A new virtual register for a lane mask.
    fn mask(&mut self) -> RegOperand {
        temporary(self.function, File::Scalar, 2 * self.wave.halves() as u8)
    }

    fn push<const N: usize>(&mut self, name: &str, result: RegOperand, sources: [Operand; N]) {
        self.code.push(op(&for_wave(name, self.wave), result, sources, self.line));
    }

    fn branch(&mut self, name: &str, target: &Operand) {
        self.code.push(Inst::new(name, [target.clone()], self.line));
    }

    /// Adds an instruction that switches lanes back on. The whole block must run with those lanes, so it goes as early
    /// as the definition of `mask` allows.
    fn restore<const N: usize>(&mut self, name: &str, result: RegOperand, sources: [Operand; N], mask: RegOperand) {
        let defined = self.code.iter().rposition(|inst| inst.defs().any(|def| def.register == mask.register));
        let at = defined.map_or(0, |at| at + 1).max(self.prologue);
        self.code.insert(at, op(&for_wave(name, self.wave), result, sources, self.line));
        self.prologue = at + 1;
    }

    /// Whether `mask` is the result of a vector compare under the current EXEC. Its bits for inactive lanes are then
    /// zero already.
    fn is_fresh_compare(&self, mask: RegOperand) -> bool {
        let mut earlier = self.code.iter().rev().take_while(|inst| !inst.writes_exec());
        let def = earlier.find(|inst| inst.defs().any(|def| def.register == mask.register));
        def.is_some_and(|def| def.name.starts_with("V_CMP_"))
    }
}

/// Fuses the copy, AND and move that an `SI_IF` was lowered to, as LLVM's `SIOptimizeExecMasking` does.
///
/// `%old = COPY $exec; %new = S_AND %old, %c; [%else = S_XOR %new, %old;] $exec = S_MOV_term %new`
/// becomes `%old = S_AND_SAVEEXEC %c; [%else = S_XOR $exec, %old]`.
pub fn fuse_save_and_mask(function: &mut Function) {
    let (reads, wave) = (read_counts(function), function.wave_size);
    let exec = RegOperand::from(Reg::exec(wave));
    for code in function.blocks.iter_mut().map(|block| &mut block.code) {
        let is = |inst: &Inst, name| {
            *inst.name == for_wave(name, wave) && inst.explicit().iter().all(|operand| operand.reg().is_some())
        };
        let Some(end) = code.iter().position(|inst| is(inst, "S_MOV_B?_term") && inst.reg(0).same_place(&exec)) else {
            continue;
        };
        let Some(start) = code[..end].iter().rposition(|inst| inst.is(Pseudo::Copy) && inst.reg(1).same_place(&exec))
        else {
            continue;
        };
        let (old, new) = (code[start].reg(0), code[end].reg(1));
        let names = |inst: &Inst, place: RegOperand| inst.regs().any(|reg| reg.register == place.register);
        let steps: Vec<usize> = (start + 1..end).filter(|&at| names(&code[at], old) || names(&code[at], new)).collect();
        let (and, xor) = match steps[..] {
            [and] => (&code[and], None),
            [and, xor] => (&code[and], Some(&code[xor])),
            _ => continue,
        };
        let takes = |inst: &Inst, name, first: RegOperand| is(inst, name) && inst.reg(1).same_place(&first);
        if !takes(and, "S_AND_B?", old)
            || xor.is_some_and(|xor| !takes(xor, "S_XOR_B?", new) || !xor.reg(2).same_place(&old))
        {
            continue;
        }
        let (condition, others) = (and.reg(2), xor.map(|xor| xor.reg(0)));
        let disturbs = |inst: &Inst| {
            let moved = [Some(condition), others, Some(Register::Scc.into())];
            inst.writes_exec() || moved.into_iter().flatten().any(|place| names(inst, place))
        };
        let only_here = new.register.virt().is_some_and(|vreg| reads[vreg.index()] as usize == steps.len());
        let undisturbed = (start + 1..end).all(|at| steps.contains(&at) || !disturbs(&code[at]));
        if !(only_here && undisturbed && and.reg(0).same_place(&new) && condition.register.virt().is_some()) {
            continue;
        }
        let line = code[end].line;
        let save = op(&for_wave("S_AND_SAVEEXEC_B?_term", wave), old, [read(condition)], line);
        let flip = others.map(|others| op(&for_wave("S_XOR_B?_term", wave), others, [read(exec), read(old)], line));
        code.splice(end..=end, [save].into_iter().chain(flip));
        for at in steps.into_iter().rev().chain([start]) {
            code.remove(at);
        }
    }
    function.renumber();
}
