//! Prints an instruction.

use std::fmt;

use super::immediate::Style;
use super::{graphics, modifiers};
use crate::slot::{ADDRESS, Kinds, Role, SOFFSET, Slot};
use crate::{Class, Dword, Format, Instruction, Opcode, Operand, Part, Reg, Type, WaveSize};

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printer = Printer { instruction: *self, symbol: None, in_pair: false };
        if f.width().is_some() { f.pad(&printer.to_string()) } else { printer.fmt(f) }
    }
}

impl Instruction {
    /// Prints the instruction with `symbol` in the place of its branch distance or its literal.
    pub fn display_with<'a>(&self, symbol: &'a str) -> impl fmt::Display + use<'a> {
        Printer { instruction: *self, symbol: Some(symbol), in_pair: false }
    }
}

struct Printer<'a> {
    instruction: Instruction,
    symbol: Option<&'a str>,
    in_pair: bool,
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instruction = &self.instruction;
        if let Some((x, y)) = instruction.halves() {
            let [x, y] = [x, y].map(|instruction| Printer { instruction, in_pair: true, ..*self });
            return write!(f, "{x} :: {y}");
        }
        self.mnemonic(f)?;
        self.operands(f)?;
        match instruction.opcode.format() {
            Format::Mimg | Format::Vinterp | Format::Ldsdir | Format::Exp => graphics::print_modifiers(instruction, f),
            _ => modifiers::print(instruction, f),
        }
    }
}

impl Printer<'_> {
    fn mnemonic(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Instruction { opcode, promoted, dpp, .. } = self.instruction;
        if self.in_pair {
            return write!(f, "v_dual_{}", opcode.name().trim_start_matches("v_"));
        }
        let suffix = match dpp {
            Some(_) if !self.instruction.is_short() => "_e64_dpp",
            Some(_) if opcode.format() == Format::Vopc => "",
            Some(_) => "_dpp",
            None if promoted => "_e64",
            None if opcode.is_promotable() && !opcode.info().src.is_empty() => "_e32",
            None => "",
        };
        write!(f, "{}{suffix}", opcode.name())
    }

    fn operands(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Instruction { opcode, imm, mods, .. } = self.instruction;
        let mut separators = std::iter::once(" ").chain(std::iter::repeat(", "));
        let mut separate = |f: &mut fmt::Formatter<'_>| f.write_str(separators.next().unwrap_or_default());
        let mut style = Style::of(opcode).filter(|&style| style != Style::Optional || imm != 0);
        match opcode {
            Opcode::exp => write!(f, " {}", graphics::export_target(imm & 63))?,
            Opcode::s_atc_probe | Opcode::s_atc_probe_buffer => {
                separate(f).and_then(|()| Style::Small.print(mods.format.into(), f))?
            }
            Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32 => {
                separate(f)?;
                style.take().map_or(Ok(()), |style| style.print(imm, f))?;
            }
            _ => {}
        }
        for role in self.instruction.written_roles() {
            let slot = self.instruction.slot(role, WaveSize::Wave32).expect("a written role has a slot");
            if !(self.in_pair && slot.kinds == Kinds::VCC) {
                separate(f)?;
                self.operand_with_signs(role, slot, f)?;
            }
        }
        match (style, self.symbol) {
            (Some(Style::Branch), Some(label)) => separate(f).and_then(|()| f.write_str(label)),
            (Some(style), _) => separate(f).and_then(|()| style.print(imm, f)),
            _ if opcode.format() == Format::Smem && self.instruction.written_roles().next().is_some() => {
                self.scalar_offset(f)
            }
            _ => Ok(()),
        }
    }

    fn scalar_offset(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let imm = self.instruction.imm;
        let (sign, magnitude) = (if imm < 0 { "-" } else { "" }, imm.unsigned_abs());
        match self.instruction.operand(SOFFSET) {
            Operand::None => write!(f, ", {sign}{magnitude:#x}"),
            register if imm == 0 => write!(f, ", {register}"),
            register => write!(f, ", {register} offset:{sign}{magnitude:#x}"),
        }
    }

    fn operand_with_signs(&self, role: Role, slot: Slot, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Instruction { opcode, mods, .. } = self.instruction;
        let operand = self.instruction.operand(role);
        let as_lists = opcode.format() == Format::Vop3p && !opcode.is_mixed();
        let bit = if matches!(role, Role::Src(_)) && !as_lists { role.op_sel_bit() } else { 0 };
        let (before, after) = match (mods.neg & bit != 0, mods.abs & bit != 0) {
            (false, false) => ("", ""),
            // LLVM would inline a `lit(...)` between bars.
            (neg, true) if is_inlinable(operand, slot) => (if neg { "-abs(" } else { "abs(" }, ")"),
            (false, true) => ("|", "|"),
            (true, true) => ("-|", "|"),
            // `-1` would be another constant.
            (true, false) if operand.constant(slot.ty).is_some() => ("neg(", ")"),
            (true, false) => ("-", ""),
        };
        f.write_str(before)?;
        if role == ADDRESS && mods.image.scattered {
            let further = self.instruction.further_addresses().unwrap_or_default();
            write!(f, "[{operand}{}]", further.iter().map(|reg| format!(", {reg}")).collect::<String>())?;
        } else {
            self.operand(operand, slot, !before.is_empty(), f)?;
        }
        f.write_str(after)
    }

    fn operand(&self, operand: Operand, slot: Slot, signed: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (operand, self.symbol) {
            (Operand::Reg(reg), _) if !slot.ty.picks_half() => write!(f, "{}", Reg { part: Part::Whole, ..reg }),
            (Operand::Reg(reg @ Reg { part: Part::Whole, .. }), _) if operand.vgpr().is_some() => write!(f, "{reg}.l"),
            (Operand::Float(_), _) if self.instruction.opcode == Opcode::v_pk_fmac_f16 => {
                write!(f, "{:#x}", operand.constant(Type::F16).unwrap_or_default() * 0x1_0001)
            }
            (Operand::Float(8..), _) if slot.dwords == 2 && slot.ty != Type::Mask => f.write_str("0.15915494309189532"),
            (Operand::Literal(_), Some(symbol)) => f.write_str(symbol),
            (Operand::Literal(literal), None)
                if self.instruction.opcode.class() == Class::Salu && slot.kinds == Kinds::LITERAL =>
            {
                write!(f, "{}", Operand::from_bits(literal.0))
            }
            (Operand::Literal(Dword(bits)), None) => {
                let bits = if slot.ty.picks_half() { bits & 0xffff } else { bits };
                // A literal that could have been inline is marked, so that the size stays the same.
                let (open, close) = if is_inlinable(operand, slot) { ("lit(", ")") } else { ("", "") };
                let value = f64::from_bits(u64::from(bits) << 32);
                // LLVM takes signs on an f64 literal only if it is written as a float.
                match signed && slot.ty == Type::F64 && value.is_finite() {
                    true => write!(f, "{open}{value:?}{close}"),
                    false => write!(f, "{open}{bits:#x}{close}"),
                }
            }
            _ => write!(f, "{operand}"),
        }
    }
}

/// Whether it is a literal whose plain spelling would become an inline constant.
fn is_inlinable(operand: Operand, slot: Slot) -> bool {
    let Operand::Literal(Dword(bits)) = operand else { return false };
    let bits = if slot.ty.picks_half() { bits & 0xffff } else { bits };
    let inlined = Operand::from_integer(bits.into(), slot.ty).is_ok_and(|plain| !matches!(plain, Operand::Literal(_)));
    inlined && slot.kinds != Kinds::LITERAL
}
