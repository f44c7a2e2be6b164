//! Which encodings and modifiers an opcode has. Most of it follows from its operand types.

use super::{Class, Family, Flags, Format, Opcode, Type};
use crate::WaveSize;

/// The opcodes that can be half of a dual-issue pair, with their numbers there.
const DUAL_CODES: [(u32, Opcode); 17] = [
    (0, Opcode::v_fmac_f32),
    (1, Opcode::v_fmaak_f32),
    (2, Opcode::v_fmamk_f32),
    (3, Opcode::v_mul_f32),
    (4, Opcode::v_add_f32),
    (5, Opcode::v_sub_f32),
    (6, Opcode::v_subrev_f32),
    (7, Opcode::v_mul_dx9_zero_f32),
    (8, Opcode::v_mov_b32),
    (9, Opcode::v_cndmask_b32),
    (10, Opcode::v_max_f32),
    (11, Opcode::v_min_f32),
    (12, Opcode::v_dot2acc_f32_f16),
    (13, Opcode::v_dot2acc_f32_bf16),
    (16, Opcode::v_add_nc_u32),
    (17, Opcode::v_lshlrev_b32),
    (18, Opcode::v_and_b32),
];

impl Opcode {
    /// Whether it has a 32-bit encoding and a VOP3 one, told apart by `_e32` and `_e64`.
    pub(crate) fn is_promotable(self) -> bool {
        matches!(self.format(), Format::Vop1 | Format::Vop2 | Format::Vopc) && !self.has(Flags::SHORT_ONLY)
    }

    /// Whether `imm` is the distance to another instruction, in dwords from the next one.
    pub fn is_relative_branch(self) -> bool {
        matches!(self.class(), Class::Branch | Class::Graphics) && matches!(self.format(), Format::Sopp | Format::Sopk)
    }

    /// Whether it jumps to the address in its first operand.
    pub fn is_indirect_jump(self) -> bool {
        matches!(self, Opcode::s_setpc_b64 | Opcode::s_swappc_b64)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Opcode::s_swappc_b64 | Opcode::s_call_b64)
    }

    /// Whether control never goes on to the next instruction, not even after a return.
    pub fn never_continues(self) -> bool {
        self.class() == Class::End || matches!(self, Opcode::s_branch | Opcode::s_setpc_b64 | Opcode::s_rfe_b64)
    }

    pub fn can_be_dual_x(self) -> bool {
        self.dual_code().is_some_and(|code| code < 16)
    }

    pub fn can_be_dual_y(self) -> bool {
        self.dual_code().is_some()
    }

    pub(crate) fn dual_code(self) -> Option<u32> {
        DUAL_CODES.iter().find(|entry| entry.1 == self).map(|entry| entry.0)
    }

    pub(crate) fn from_dual_code(code: u32) -> Option<Opcode> {
        DUAL_CODES.iter().find(|entry| entry.0 == code).map(|entry| entry.1)
    }

    /// The source that is always a literal.
    pub fn fixed_literal(self) -> Option<usize> {
        match self {
            Opcode::s_setreg_imm32_b32 => Some(0),
            Opcode::v_fmamk_f32 | Opcode::v_fmamk_f16 | Opcode::s_fmamk_f32 => Some(1),
            Opcode::v_fmaak_f32 | Opcode::v_fmaak_f16 | Opcode::s_fmaak_f32 => Some(2),
            _ => None,
        }
    }

    /// Whether it is a `v_fma_mix*`, whose `neg_hi` bits mean `abs`.
    pub(crate) fn is_mixed(self) -> bool {
        self.info().src.first() == Some(&Type::Mixed)
    }

    /// The `op_sel_hi` of an instruction that does not spell it out.
    pub fn default_op_sel_hi(self) -> u8 {
        if self.format() == Format::Vop3p && !self.is_mixed() { 0b111 } else { 0 }
    }

    /// Whether `neg` and `abs` apply to this source.
    pub(crate) fn takes_sign_modifiers(self, source: usize) -> bool {
        use Opcode::*;
        let on_bits = matches!(self, v_cndmask_b32 | v_cndmask_b16 | v_cmp_class_f16 | v_cmpx_class_f16) && source < 2;
        on_bits || self.info().src.get(source).is_some_and(|ty| ty.is_float() || self.format() == Format::Vop3p)
    }

    pub(crate) fn takes_clamp(self) -> bool {
        let packed = self.format() == Format::Vop3p && self.class() != Class::Wmma;
        packed || self.has(Flags::INTEGER_CLAMP) || self.is_float_arithmetic()
    }

    pub(crate) fn takes_omod(self) -> bool {
        use Opcode::*;
        match self.format() {
            Format::Vop1 if matches!(self, v_cvt_nearest_i32_f32 | v_cvt_floor_i32_f32 | v_frexp_exp_i32_f32) => false,
            Format::Vop1 | Format::Vop2 => self.is_float_arithmetic(),
            Format::Vop3 => self.is_float_arithmetic() && self.info().dst.is_some_and(Type::is_float),
            _ => false,
        }
    }

    pub(crate) fn takes_dpp(self) -> bool {
        let allowed = match self.format() {
            Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vop3 => !self.has(Flags::NO_DPP),
            Format::Vop3p => self.is_mixed() || matches!(self, Opcode::v_dot2_f32_f16 | Opcode::v_dot2_f32_bf16),
            _ => false,
        };
        allowed && self.types().all(|ty| ty.dwords(WaveSize::Wave32) == 1)
    }

    /// The bit of the `op_sel` field that each entry of `op_sel:[...]` sets. Bit 3 is the result's.
    pub(crate) fn op_sel_bits(self) -> &'static [u8] {
        use Opcode::*;
        let sources = self.info().src.len();
        match self {
            v_permlane16_b32 | v_permlanex16_b32 => &[0, 1],
            v_fmac_f16 => &[0, 1, 2, 3],
            v_cndmask_b16 => &[],
            _ if self.format() == Format::Vopc && self.info().src[0].picks_half() => &[0, 1],
            v_dot4_i32_iu8 | v_dot4_u32_u8 | v_dot8_i32_iu4 | v_dot8_u32_u4 => &[],
            v_wmma_f16_16x16x16_f16 | v_wmma_bf16_16x16x16_bf16 => &[0, 1, 2],
            _ if self.class() == Class::Wmma => &[],
            _ if self.format() == Format::Vop3p => &[0, 1, 2][..sources],
            _ if !self.types().any(Type::picks_half) => &[],
            _ => [&[0, 3][..], &[0, 1, 3], &[0, 1, 2, 3]][sources - 1],
        }
    }

    fn is_float_arithmetic(self) -> bool {
        let exempt =
            self.family() == Family::ClassTest || matches!(self, Opcode::v_dot2_f16_f16 | Opcode::v_dot2_bf16_bf16);
        self.types().any(Type::is_float) && !exempt
    }

    fn types(self) -> impl Iterator<Item = Type> {
        self.info().src.iter().copied().chain(self.info().dst)
    }
}
