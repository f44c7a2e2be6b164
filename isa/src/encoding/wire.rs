//! Moves values between an instruction and its bits, in either direction.

use crate::slot::{Kinds, Role, Slot};
use crate::{Dword, File, Instruction, Operand, Part, Reg, Special, WaveSize};

/// Consecutive bits of an instruction.
#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    width: u32,
    /// How many low bits of the value are left out of the field, because they are always zero.
    dropped: u32,
}

pub const fn bits(high: u32, low: u32) -> Field {
    Field { shift: low, width: high - low + 1, dropped: 0 }
}

pub const fn bit(at: u32) -> Field {
    bits(at, at)
}

impl Field {
    /// A field that holds its value divided by `unit`, a power of two.
    pub const fn in_units_of(self, unit: u32) -> Field {
        Field { dropped: unit.ilog2(), ..self }
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }

    pub fn take(self, raw: u128) -> u32 {
        ((raw >> self.shift) as u32 & self.mask()) << self.dropped
    }

    /// The value shifted to the field's position, or `None` if it is too large for the field.
    pub fn place(self, value: u32) -> Option<u128> {
        let placed = u128::from(value >> self.dropped & self.mask()) << self.shift;
        (self.take(placed) == value).then_some(placed)
    }
}

const FIRST_VGPR: u32 = 256;
const LITERAL: u32 = 255;
/// In a 32-bit encoding, this bit of a VGPR's number picks the high half of a 16-bit operand.
const HIGH_HALF: u8 = 0x80;

/// Fills the instruction from the bits if `DECODE`, and otherwise the bits from the instruction.
pub struct Wire<const DECODE: bool> {
    raw: u128,
    dwords: u32,
    /// Whether a literal, a DPP word or more addresses follow.
    extended: bool,
    pub wave: WaveSize,
    fault: Option<&'static str>,
}

impl<const DECODE: bool> Wire<DECODE> {
    pub fn new(raw: u128, dwords: u32, wave: WaveSize) -> Self {
        Self { raw, dwords, extended: false, wave, fault: None }
    }

    /// The bits and their length in bytes, or the first fault.
    pub fn finish(self) -> Result<(u128, usize), &'static str> {
        self.fault.map_or(Ok((self.raw, 4 * (self.dwords as usize + usize::from(self.extended)))), Err)
    }

    pub fn fail(&mut self, fault: &'static str) {
        self.fault.get_or_insert(fault);
    }

    /// A field in the extra dword that holds a literal or DPP controls. Asking for one makes the instruction longer.
    pub fn extension(&mut self, high: u32, low: u32) -> Field {
        self.extended = true;
        bits(32 * self.dwords + high, 32 * self.dwords + low)
    }

    pub fn peek(&self, field: Field) -> u32 {
        field.take(self.raw)
    }

    /// A field that is written when encoding, and ignored when decoding.
    pub fn put(&mut self, field: Field, value: u32) {
        if !DECODE {
            match field.place(value) {
                Some(placed) => self.raw |= placed,
                None => self.fail("a value does not fit its field"),
            }
        }
    }

    /// Returns the field when decoding, and otherwise `value`, which it writes.
    pub fn exchange(&mut self, field: Field, value: u32) -> u32 {
        self.put(field, value);
        self.peek(field)
    }

    pub fn flag(&mut self, at: u32, value: &mut bool) {
        *value = self.exchange(bit(at), (*value).into()) != 0;
    }

    pub fn byte(&mut self, field: Field, value: &mut u8) {
        *value = self.exchange(field, (*value).into()) as u8;
    }

    pub fn unsigned(&mut self, field: Field, value: &mut i32) {
        *value = self.exchange(field, *value as u32) as i32;
    }

    pub fn signed(&mut self, field: Field, value: &mut i32) {
        let extend = |bits: u32| (bits << (32 - field.width)) as i32 >> (32 - field.width);
        let truncated = *value as u32 & field.mask();
        if extend(truncated) != *value {
            self.fail("the offset does not fit its field");
        }
        *value = extend(self.exchange(field, truncated));
    }

    /// The operand in `role`, if the opcode has one. A field of 8 bits holds either a VGPR's number
    /// or a scalar code, whichever the operand can be.
    pub fn operand(&mut self, instruction: &mut Instruction, role: Role, field: Field) {
        let Some(slot) = instruction.slot(role, self.wave).filter(|slot| slot.kinds != Kinds::OFF) else { return };
        let bias = if field.width < 9 && slot.kinds.contains(Kinds::VGPR) { FIRST_VGPR } else { 0 };
        let half_in_number = slot.ty.picks_half() && instruction.is_short();
        let operand = instruction.operand_mut(role);
        if DECODE {
            match self.operand_for(self.peek(field) + bias, slot, half_in_number) {
                Some(found) if slot.admits(found) => *operand = found,
                _ => self.fail("an operand is not valid"),
            }
        } else {
            let code = self.code_for(*operand, half_in_number).filter(|_| slot.admits(*operand));
            match code.and_then(|code| code.checked_sub(bias)) {
                Some(code) => self.put(field, code),
                None => self.fail("an operand is not valid"),
            }
        }
    }

    /// A scalar operand whose absence is encoded as NULL.
    pub fn optional_scalar(&mut self, instruction: &mut Instruction, role: Role, field: Field) {
        let null = u32::from(Reg::NULL);
        let absent = if DECODE { self.peek(field) == null } else { instruction.operand(role) == Operand::None };
        if absent { self.put(field, null) } else { self.operand(instruction, role, field) }
    }

    /// An operand that has no field: VCC, or a literal that is always there.
    pub fn implied(&mut self, instruction: &mut Instruction, role: Role) {
        let Some(slot) = instruction.slot(role, self.wave) else { return };
        let operand = instruction.operand_mut(role);
        if !DECODE && !slot.admits(*operand) {
            self.fail("an operand is not valid");
        } else if slot.kinds == Kinds::VCC {
            *operand = Reg::vcc(self.wave).into();
        } else {
            let value = if let Operand::Literal(Dword(value)) = *operand { value } else { 0 };
            *operand = Operand::Literal(Dword(self.literal(value)));
        }
    }

    fn literal(&mut self, value: u32) -> u32 {
        let taken = self.extended;
        let field = self.extension(31, 0);
        if !DECODE && taken && self.peek(field) != value {
            self.fail("there is room for only one literal");
        }
        self.exchange(field, value)
    }

    fn operand_for(&mut self, code: u32, slot: Slot, half_in_number: bool) -> Option<Operand> {
        let within = |reg: Reg, count| (reg.indices().end <= count).then_some(Operand::Reg(reg));
        Some(match code {
            _ if code == u32::from(Reg::NULL) => Reg::scalar(Reg::NULL, 1).into(),
            0..128 => within(Reg::scalar(code as u8, slot.dwords), 128)?,
            128..=192 => Operand::Int((code - 128) as i8),
            193..=208 => Operand::Int((192 - code as i32) as i8),
            240..=248 => Operand::Float((code - 240) as u8),
            LITERAL => Operand::Literal(Dword(self.literal(0))),
            FIRST_VGPR.. if half_in_number && code as u8 & HIGH_HALF != 0 => {
                Reg { part: Part::Hi, ..Reg::vector(code as u8 & !HIGH_HALF, 1) }.into()
            }
            FIRST_VGPR.. => within(Reg { part: slot.default_part(), ..Reg::vector(code as u8, slot.dwords) }, 256)?,
            _ => Operand::Special(Special::ALL.into_iter().find(|&special| special as u32 == code)?),
        })
    }

    fn code_for(&mut self, operand: Operand, half_in_number: bool) -> Option<u32> {
        Some(match operand {
            Operand::Reg(reg) if reg.file == File::Scalar => reg.first.into(),
            Operand::Reg(reg) if half_in_number && reg.first >= HIGH_HALF => return None,
            Operand::Reg(reg) if half_in_number && reg.part == Part::Hi => {
                FIRST_VGPR + u32::from(reg.first | HIGH_HALF)
            }
            Operand::Reg(reg) => FIRST_VGPR + u32::from(reg.first),
            Operand::Int(value @ 0..=64) => 128 + value as u32,
            Operand::Int(value @ -16..0) => (192 - i32::from(value)) as u32,
            Operand::Float(index @ 0..=8) => 240 + u32::from(index),
            Operand::Special(special) => special as u32,
            Operand::Literal(Dword(value)) => {
                self.literal(value);
                LITERAL
            }
            Operand::None | Operand::Int(_) | Operand::Float(_) => return None,
        })
    }
}
