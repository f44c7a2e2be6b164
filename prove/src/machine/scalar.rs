//! The scalar ALU.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Class, Flags, Instruction, ModeWrite, Modifiers, Operand, Reg, Type};
use wavesim_sim::meaning::{self, ScalarUnit};

use super::operands::width_of;
use super::{Halt, Step};
use crate::Construct;
use crate::term::{Bits, Function, Term};

/// The two sources and SCC.
struct Sources([Term; 3]);

impl<const N: u32> ScalarUnit<Bits<N>> for Sources {
    type Output = (Term, Term);

    fn with_scc(self, function: impl Fn(Bits<N>, Bits<N>, Term) -> (Bits<N>, Term)) -> (Term, Term) {
        let [a, b, scc] = self.0;
        let (Bits(result), scc) = function(Bits(a.extended(N)), Bits(b.extended(N)), scc);
        (result, scc)
    }
}

impl Step<'_, '_> {
    pub(super) fn scalar(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let opcode = instruction.opcode;
        let [a, b] = meaning::scalar_sources(instruction).map(|(operand, ty)| self.scalar_operand(operand, ty));
        let sources = Sources([a, b, self.state.scc.assuming(self.path)]);
        let results = match () {
            _ if opcode == s_getpc_b64 => Some((self.program_counter()?, Term::FALSE)),
            _ if opcode.class() == Class::SaluFloat => self.scalar_float(instruction),
            _ if meaning::is_wide(opcode) => {
                self.change_exec::<64>(instruction, a).or_else(|| meaning::scalar::<Bits<64>, _>(opcode, sources))
            }
            _ => self.change_exec::<32>(instruction, a).or_else(|| meaning::scalar::<Bits<32>, _>(opcode, sources)),
        };
        let Some((result, scc)) = results else { return self.unsupported(Construct::Instruction) };
        if let Some(ty) = opcode.info().dst {
            self.write_scalar(instruction.dst, result.extended(width_of(ty)));
        }
        if opcode.has(Flags::WRITES_SCC) {
            self.state.scc = scc;
        }
        Ok(())
    }

    fn change_exec<const N: u32>(&mut self, instruction: &Instruction, source: Term) -> Option<(Term, Term)> {
        let change = meaning::exec_change::<Bits<N>>(instruction.opcode)?;
        let old = self.state.scalar(Reg::EXEC, N);
        let Bits(new) = (change.function)(Bits(source), Bits(old));
        self.state.set_scalar(Reg::EXEC, new);
        Some((if change.saves_old { old } else { new }, !new.equals(Term::constant(N, 0))))
    }

    fn scalar_float(&self, instruction: &Instruction) -> Option<(Term, Term)> {
        let (opcode, info) = (instruction.opcode, instruction.opcode.info());
        // An inline constant supplies both halves here, which its bits do not show.
        if opcode == s_cvt_hi_f32_f16 && matches!(instruction.src[0], Operand::Float(_)) {
            return None;
        }
        let accumulator = info.dst.filter(|_| opcode.has(Flags::READS_DST)).map(|ty| (instruction.dst, ty));
        let sources = instruction.src.into_iter().zip(info.src.iter().copied()).chain(accumulator);
        let args: Vec<Term> = sources.map(|(operand, ty)| self.scalar_operand(operand, ty)).collect();
        let function = Function::new(opcode, Modifiers::default(), self.state.mode);
        let result = Term::apply(function, if info.dst.is_some() { 32 } else { 1 }, &args);
        Some((result, result.bit(0)))
    }

    pub(super) fn set_mode(&mut self, write: ModeWrite) -> Result<(), Halt> {
        let Some(value) = self.scalar_operand(write.source, Type::B32).value() else {
            return self.unsupported(Construct::VaryingMode);
        };
        self.state.mode = write.apply(self.state.mode, value as u32);
        Ok(())
    }
}
