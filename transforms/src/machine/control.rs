//! Lowers the `SI_IF` family to operations on EXEC.

use wavesim_isa::mir::{Function, Inst, Operand, Pseudo, RegOperand};
use wavesim_isa::{Class, File, Reg, WaveSize};

use super::build::{for_wave, op, read, temporary};

/// Lowers every block. Gives, for each, the position from which its lanes are switched back on.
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

/// The masks that nothing but `SI_END_CF` reads. Such a mask may include lanes that are still on.
fn read_only_by_end(function: &Function) -> Vec<bool> {
    let mut only = vec![true; function.registers.len()];
    let others = function.insts().filter(|inst| !inst.is(Pseudo::EndCf)).flat_map(Inst::regs);
    others
        .filter(|reg| reg.is_read())
        .filter_map(|reg| reg.register.virt())
        .for_each(|vreg| only[vreg.index()] = false);
    only
}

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
                self.push("S_AND_SAVEEXEC_B?_term", saved, [read(inst.reg(1))]);
                if !saved.register.virt().is_some_and(|vreg| restored[vreg.index()]) {
                    self.push("S_XOR_B?_term", saved, [read(exec), read(saved)]);
                }
                self.branch("S_CBRANCH_EXECZ", &inst.operands[2]);
            }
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

    fn mask(&mut self) -> RegOperand {
        temporary(self.function, File::Scalar, 2 * self.wave.halves() as u8)
    }

    fn push<const N: usize>(&mut self, name: &str, result: RegOperand, sources: [Operand; N]) {
        self.code.push(op(&for_wave(name, self.wave), result, sources, self.line));
    }

    fn branch(&mut self, name: &str, target: &Operand) {
        self.code.push(Inst::new(name, [target.clone()], self.line));
    }

    /// The whole block runs with its lanes back on, so this goes as early as `mask` allows.
    fn restore<const N: usize>(&mut self, name: &str, result: RegOperand, sources: [Operand; N], mask: RegOperand) {
        let defined = self.code.iter().rposition(|inst| inst.defs().any(|def| def.register == mask.register));
        let at = defined.map_or(0, |at| at + 1).max(self.prologue);
        self.code.insert(at, op(&for_wave(name, self.wave), result, sources, self.line));
        self.prologue = at + 1;
    }

    /// Whether `mask` comes from a vector compare under the present EXEC, and so has no other lanes.
    fn is_fresh_compare(&self, mask: RegOperand) -> bool {
        let mut earlier = self.code.iter().rev().take_while(|inst| !inst.writes_exec());
        let def = earlier.find(|inst| inst.defs().any(|def| def.register == mask.register));
        def.is_some_and(|def| def.name.starts_with("V_CMP_"))
    }
}
