//! Reading and writing registers.

use wavesim_isa::{Operand, Part, Reg, Special, Type};
use wavesim_sim::exec::fixed_value;

use super::{Cell, Step};
use crate::term::{Term, lanes};

/// The bits that an operand of this type takes in registers.
pub(super) fn width_of(ty: Type) -> u32 {
    match ty {
        Type::B64 | Type::I64 | Type::F64 => 64,
        Type::Mask => lanes(),
        _ => 32,
    }
}

impl Step<'_, '_> {
    /// A scalar register or a constant, in 32 or 64 bits.
    pub(super) fn scalar_operand(&self, operand: Operand, ty: Type) -> Term {
        match operand {
            Operand::Reg(reg) if !reg.is_null() => self.state.scalar(reg.first, width_of(ty)).assuming(self.path),
            Operand::Special(Special::Scc) => self.state.scc.extended(width_of(ty)),
            _ => Term::constant(width_of(ty), fixed_value(operand, ty).unwrap_or(0)),
        }
    }

    pub(super) fn write_scalar(&mut self, operand: Operand, value: Term) {
        if let Some(reg) = operand.reg().filter(|reg| !reg.is_null()) {
            self.state.set_scalar(reg.first, value);
        }
    }

    /// Each dword of a register of any width, in the active lanes.
    pub(super) fn dwords(&self, operand: Operand) -> Vec<Term> {
        let Some(reg) = operand.reg().filter(|reg| !reg.is_null()) else {
            return Vec::from_iter((operand != Operand::None).then(|| self.scalar_operand(operand, Type::B32)));
        };
        let dword = |index: usize| match operand.vgpr() {
            Some(_) => self.state.vgprs(Reg::vector(index as u8, 1), self.guard),
            None => self.state.scalar(index as u8, 32).assuming(self.path),
        };
        reg.indices().map(dword).collect()
    }

    /// Writes 16 bits to the half that `reg` names, or whole dwords from its first on, in the lanes where `active` holds.
    pub(super) fn write_vgprs(&mut self, reg: Reg, value: Term, active: Term) {
        let mut write = |index: u8, half: u8, value: Term| {
            let cell = Cell::Vector(index, half);
            self.state.set(cell, active.select(value, self.state.get(cell)));
        };
        if reg.part != Part::Whole {
            return write(reg.first, u8::from(reg.part == Part::Hi), value.extended(16));
        }
        let dwords = if value.width() == 64 { &value.halves()[..] } else { &[value.extended(32)] };
        for (dword, n) in dwords.iter().zip(0..) {
            dword.halves().into_iter().zip(0..).for_each(|(value, half)| write(reg.first + n, half, value));
        }
    }
}
