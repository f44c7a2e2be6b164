//! The rules of a dual-issue (VOPD) pair. Hardware does not check them: it gives wrong results.

use crate::{DualHalf, Flags, Instruction, Modifiers, Opcode, Operand, Reg, WaveSize};

/// A rule of VOPD that a dual-issue pair breaks. The hardware gives wrong results for such a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DualViolation {
    #[error("dual issue needs wave32")]
    Wave64,
    #[error("`{}` cannot be that half of a dual-issue pair", .0.name())]
    Opcode(Opcode),
    #[error("a dual-issue pair takes no modifiers and no DPP")]
    Modifiers,
    #[error("in a dual-issue pair, only the first source may be other than a VGPR, and a select uses `vcc_lo`")]
    OperandKind,
    #[error("one destination of a dual-issue pair must be even and the other odd, unlike {0} and {1}")]
    DestinationParity(Reg, Reg),
    #[error("src{port} of both halves of a dual-issue pair is in one VGPR bank: {x} and {y}")]
    SourceBank { port: usize, x: Reg, y: Reg },
    #[error("the addends of a dual-issue pair must be one even and one odd, unlike {0} and {1}")]
    AddendParity(Reg, Reg),
    #[error("the halves of a dual-issue pair must share one literal")]
    TwoLiterals,
    #[error("a dual-issue pair may read at most two different SGPRs and literals")]
    TooManyScalars,
}

impl Instruction {
    /// Pairs two instructions, if the encoding allows it in this order.
    ///
    /// Whether one depends on the other is for the caller to say: both read before either writes.
    pub fn pair(x: Instruction, y: Instruction, wave: WaveSize) -> Result<Instruction, DualViolation> {
        if y.mods != Modifiers::default() || y.dpp.is_some() || x.dual.is_some() || y.dual.is_some() {
            return Err(DualViolation::Modifiers);
        }
        let pair = Instruction { promoted: false, dual: Some(DualHalf::from(y)), ..x };
        pair.dual_violation(wave).map_or(Ok(pair), Err)
    }

    /// The first rule that this instruction breaks, if it is a pair.
    pub fn dual_violation(&self, wave: WaveSize) -> Option<DualViolation> {
        let (x, y) = self.halves()?;
        let same = |a: Option<Reg>, b: Option<Reg>, banks| a.zip(b).filter(|(a, b)| a.first % banks == b.first % banks);
        let ([x0, x1, x2], [y0, y1, y2]) = (x.ports(), y.ports());
        let (registers, literals) = self.scalar_reads();
        Some(if wave == WaveSize::Wave64 {
            DualViolation::Wave64
        } else if !x.opcode.can_be_dual_x() {
            DualViolation::Opcode(x.opcode)
        } else if !y.opcode.can_be_dual_y() {
            DualViolation::Opcode(y.opcode)
        } else if x.mods != Modifiers::default() || x.dpp.is_some() {
            DualViolation::Modifiers
        } else if x.check_operands(wave).and(y.check_operands(wave)).is_err() {
            DualViolation::OperandKind
        } else if let Some((x, y)) = same(x.dst.vgpr(), y.dst.vgpr(), 2) {
            DualViolation::DestinationParity(x, y)
        } else if let Some((x, y)) = same(x0, y0, 4) {
            DualViolation::SourceBank { port: 0, x, y }
        } else if let Some((x, y)) = same(x1, y1, 4) {
            DualViolation::SourceBank { port: 1, x, y }
        } else if let Some((x, y)) = same(x2, y2, 2) {
            DualViolation::AddendParity(x, y)
        } else if literals > 1 {
            DualViolation::TwoLiterals
        } else if registers + literals > 2 {
            DualViolation::TooManyScalars
        } else {
            return None;
        })
    }

    /// The X and Y halves of a pair.
    pub(crate) fn halves(&self) -> Option<(Instruction, Instruction)> {
        let mut operations = self.operations();
        operations.next().zip(operations.next())
    }

    /// The VGPR that a half reads through each of the register file's three ports.
    fn ports(&self) -> [Option<Reg>; 3] {
        let addend = if self.opcode.has(Flags::READS_DST) { self.dst } else { self.src[2] };
        [self.src[0], self.src[1], addend].map(Operand::vgpr)
    }
}

impl From<Instruction> for DualHalf {
    fn from(Instruction { opcode, dst, src: [a, b, c, _], .. }: Instruction) -> Self {
        DualHalf { opcode, dst, src: [a, b, c] }
    }
}
