//! A decoded instruction.

use crate::{Dword, Flags, Opcode, Operand, Type};

/// One instruction, with every operand in a slot that does not depend on the encoding.
///
/// - **ALU.** `src` follows the table's row. Operands that a short encoding implies are spelt out:
///   VCC as the `dst` of a compare, the `carry_out`, or `src[2]` of a select or carry-in. The
///   constant of `v_fmamk` is `src[1]` and that of `v_fmaak` is `src[2]`. An accumulator is not a
///   source (see [`Flags::READS_DST`]). `v_cmpx` has no `dst`.
/// - **SOPK, SOPP.** The 16-bit field is `imm`, zero-extended. A register that is only read is
///   `src[0]`, and so is the literal of `s_setreg_imm32_b32`.
/// - **Memory.** `src` is indexed by [`ADDRESS`](Self::ADDRESS), [`DATA`](Self::DATA),
///   [`DATA1`](Self::DATA1) or [`SOFFSET`](Self::SOFFSET), and [`BASE`](Self::BASE). `imm` is the
///   signed byte offset; for two-address LDS forms it is `offset0 | offset1 << 8`. An atomic has a
///   `dst` only if it returns a value.
///
/// NULL spans one register, however wide the operand. An absent scalar base, and the NULL offset of
/// a scalar load, are [`Operand::None`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub opcode: Opcode,
    /// A VOP1, VOP2 or VOPC opcode in its VOP3 (`_e64`) encoding.
    pub promoted: bool,
    pub dst: Operand,
    pub carry_out: Operand,
    pub src: [Operand; 4],
    pub imm: i32,
    pub mods: Modifiers,
    pub dpp: Option<Dpp>,
    /// The Y half of a dual-issue pair. The other fields are then the X half.
    pub dual: Option<DualHalf>,
}

impl Instruction {
    /// The VGPR address, or a buffer access's index and offset.
    pub const ADDRESS: usize = 0;
    pub const DATA: usize = 1;
    /// The second data operand of an LDS instruction.
    pub const DATA1: usize = 2;
    /// The scalar offset of a buffer access or scalar load.
    pub const SOFFSET: usize = 2;
    /// The scalar base address (`saddr`, `sbase`) or the buffer descriptor.
    pub const BASE: usize = 3;

    /// An instruction with no operands and no modifiers.
    pub fn new(opcode: Opcode) -> Self {
        Self {
            opcode,
            promoted: false,
            dst: Operand::None,
            carry_out: Operand::None,
            src: [Operand::None; 4],
            imm: 0,
            mods: Modifiers::default(),
            dpp: None,
            dual: None,
        }
    }

    /// The instruction itself, or the X and Y halves of a pair as single instructions.
    pub fn operations(&self) -> impl Iterator<Item = Instruction> + use<> {
        let y = self.dual.map(|y| Instruction {
            dst: y.dst,
            src: [y.src[0], y.src[1], y.src[2], Operand::None],
            ..Instruction::new(y.opcode)
        });
        std::iter::once(Instruction { dual: None, ..*self }).chain(y)
    }

    /// Where this instruction goes from `address`, if it is a relative branch or call.
    pub fn branch_target(&self, address: u32) -> Option<u32> {
        address.checked_add_signed(self.branch_offset()?)
    }

    /// The bytes from the start of a relative branch or call to its target.
    pub(crate) fn branch_offset(&self) -> Option<i32> {
        self.opcode.is_relative_branch().then(|| 4 + 4 * i32::from(self.imm as i16))
    }

    /// The constant of a SOPK instruction, extended to 32 bits.
    pub fn sopk_constant(&self) -> i32 {
        if self.opcode.has(Flags::UNSIGNED_IMM) { (self.imm as u16).into() } else { (self.imm as i16).into() }
    }

    /// The byte offsets of a two-address LDS instruction, scaled by element size and stride.
    pub fn two_offsets(&self) -> [u32; 2] {
        let info = self.opcode.info();
        let wide = info.dst == Some(Type::B128) || info.src.first() == Some(&Type::B64);
        let stride = if self.opcode.has(Flags::STRIDE64) { 64 } else { 1 };
        let scale = stride * if wide { 8 } else { 4 };
        [self.imm as u32 & 0xff, self.imm as u32 >> 8 & 0xff].map(|offset| offset * scale)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DualHalf {
    pub opcode: Opcode,
    pub dst: Operand,
    pub src: [Operand; 3],
}

/// Modifiers. In the masks, bit N belongs to `src[N]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// `neg`, or `neg_lo` of VOP3P. Those of a DPP word are here too.
    pub neg: u8,
    /// `abs`, or `neg_hi` of VOP3P.
    pub abs: u8,
    /// Without the bits that pick a half of a 16-bit VGPR operand: those are its [`Part`](crate::Part).
    pub op_sel: u8,
    pub op_sel_hi: u8,
    /// 1 doubles the result, 2 quadruples it, 3 halves it.
    pub omod: u8,
    pub clamp: bool,
    pub cache: CachePolicy,
    pub idxen: bool,
    pub offen: bool,
    pub tfe: bool,
    pub gds: bool,
    /// The data format of a typed buffer access, or the kind of an `s_atc_probe`.
    pub format: u8,
    pub image: ImageControl,
}

/// The modifiers that only image instructions have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageControl {
    pub dmask: u8,
    pub dim: u8,
    pub unorm: bool,
    pub r128: bool,
    pub a16: bool,
    pub d16: bool,
    pub lwe: bool,
    /// The address VGPRs are not consecutive: `imm` numbers those after the first, a byte each.
    pub scattered: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CachePolicy {
    pub glc: bool,
    pub slc: bool,
    pub dlc: bool,
}

/// Data-parallel primitives: each lane takes `src[0]` from another lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dpp {
    Row {
        control: u16,
        row_mask: u8,
        bank_mask: u8,
        bound_ctrl: bool,
        fetch_inactive: bool,
    },
    /// DPP8: in every group of eight lanes, eight selectors of 3 bits each name the source lanes.
    Eight {
        selectors: Dword,
        fetch_inactive: bool,
    },
}
