//! The meaning of the integer opcodes of the scalar ALU.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Dword, Family, Flags, Format, Instruction, Operand, Relation, Type};

use super::bits::{self, is_zero, signed};
use super::word::Word;

/// What makes use of an opcode's function.
pub trait ScalarUnit<W: Word>: Sized {
    type Output;

    /// `function` takes the sources and SCC, and gives the result and the new SCC. The unit drops what the opcode does
    /// not write.
    fn with_scc(self, function: impl Fn(W, W, W::Bit) -> (W, W::Bit) + 'static) -> Self::Output;

    fn flagged(self, function: impl Fn(W, W) -> (W, W::Bit) + 'static) -> Self::Output {
        self.with_scc(move |a, b, _| function(a, b))
    }

    /// If the opcode sets SCC, SCC says whether the result is nonzero.
    fn binary(self, function: impl Fn(W, W) -> W + 'static) -> Self::Output {
        self.flagged(move |a, b| {
            let result = function(a, b);
            (result, !is_zero(result))
        })
    }

    fn unary(self, function: impl Fn(W) -> W + 'static) -> Self::Output {
        self.binary(move |a, _| function(a))
    }

    fn test(self, holds: impl Fn(W, W) -> W::Bit + 'static) -> Self::Output {
        self.flagged(move |a, b| (a, holds(a, b)))
    }
}

/// Whether the opcode works on words of 64 bits. Above those of its sources that have only 32, there may be anything.
pub fn is_wide(opcode: Opcode) -> bool {
    let info = opcode.info();
    info.src.iter().chain(&info.dst).any(|ty| matches!(ty, Type::B64 | Type::I64))
}

/// The two sources, each with its type. A destination that is also read is the second, and so is the constant of a SOPK
/// that has a source.
pub fn scalar_sources(instruction: &Instruction) -> [(Operand, Type); 2] {
    let info = instruction.opcode.info();
    let source = |n: usize| (instruction.src[n], info.src.get(n).copied().unwrap_or(Type::B32));
    let constant = (Operand::Literal(Dword(instruction.sopk_constant() as u32)), Type::B32);
    let old = (instruction.dst, info.dst.unwrap_or(Type::B32));
    match info.format {
        Format::Sopk if info.src.is_empty() => [constant, old],
        Format::Sopk => [source(0), constant],
        _ if info.flags.contains(Flags::READS_DST) => [source(0), old],
        _ => [source(0), source(1)],
    }
}

/// `W` must have 64 bits if the opcode [is wide](is_wide), and else 32.
pub fn scalar<W: Word, U: ScalarUnit<W>>(opcode: Opcode, u: U) -> Option<U::Output> {
    let shifted_add = |n: u64| {
        move |a: W, b: W| {
            let (sum, carry) = a.shift_left(W::of(n)).add_with_carry(b, false.into());
            (sum, carry | !is_zero(a.shift_right(W::of(W::BITS - n))))
        }
    };
    let high = |a: W| a.shift_right(W::of(16));
    Some(match opcode {
        s_mov_b32 | s_mov_b64 | s_movk_i32 => u.unary(|a| a),
        s_cselect_b32 | s_cselect_b64 | s_cmov_b32 | s_cmov_b64 | s_cmovk_i32 => {
            u.with_scc(|a, b, scc| (W::select(scc, a, b), scc))
        }

        s_add_u32 => u.flagged(|a, b| a.add_with_carry(b, false.into())),
        s_sub_u32 => u.flagged(|a, b| (a.minus(b), a.below(b))),
        s_add_i32 | s_addk_i32 => u.flagged(|a, b| (a.plus(b), bits::sum_overflows(a, b))),
        s_sub_i32 => u.flagged(|a, b| (a.minus(b), bits::difference_overflows(a, b))),
        s_addc_u32 => u.with_scc(W::add_with_carry),
        s_subb_u32 => u.with_scc(bits::subtract_with_borrow),
        s_lshl1_add_u32 => u.flagged(shifted_add(1)),
        s_lshl2_add_u32 => u.flagged(shifted_add(2)),
        s_lshl3_add_u32 => u.flagged(shifted_add(3)),
        s_lshl4_add_u32 => u.flagged(shifted_add(4)),
        s_mul_i32 | s_mulk_i32 => u.binary(W::times),
        s_mul_hi_u32 => u.binary(|a, b| a.high_product(b, false)),
        s_mul_hi_i32 => u.binary(|a, b| a.high_product(b, true)),
        s_abs_i32 => u.unary(bits::magnitude),
        s_absdiff_i32 => u.binary(|a, b| bits::magnitude(a.minus(b))),
        s_min_i32 => u.flagged(|a, b| (a.min_signed(b), a.less(b))),
        s_min_u32 => u.flagged(|a, b| (a.min_unsigned(b), a.below(b))),
        s_max_i32 => u.flagged(|a, b| (a.max_signed(b), !a.less(b))),
        s_max_u32 => u.flagged(|a, b| (a.max_unsigned(b), !a.below(b))),

        s_not_b32 | s_not_b64 => u.unary(|a| !a),
        s_and_b32 | s_and_b64 => u.binary(|a, b| a & b),
        s_or_b32 | s_or_b64 => u.binary(|a, b| a | b),
        s_xor_b32 | s_xor_b64 => u.binary(|a, b| a ^ b),
        s_nand_b32 | s_nand_b64 => u.binary(|a, b| !(a & b)),
        s_nor_b32 | s_nor_b64 => u.binary(|a, b| !(a | b)),
        s_xnor_b32 | s_xnor_b64 => u.binary(|a, b| !(a ^ b)),
        s_and_not1_b32 | s_and_not1_b64 => u.binary(|a, b| a & !b),
        s_or_not1_b32 | s_or_not1_b64 => u.binary(|a, b| a | !b),
        s_lshl_b32 | s_lshl_b64 => u.binary(W::shift_left),
        s_lshr_b32 | s_lshr_b64 => u.binary(W::shift_right),
        s_ashr_i32 | s_ashr_i64 => u.binary(W::shift_right_signed),
        s_bitset0_b32 | s_bitset0_b64 => u.binary(|n, old| old & !W::of(1).shift_left(n)),
        s_bitset1_b32 | s_bitset1_b64 => u.binary(|n, old| old | W::of(1).shift_left(n)),
        s_bfm_b32 | s_bfm_b64 => u.binary(|width, at| bits::low_mask(width).shift_left(at)),
        s_bfe_u32 | s_bfe_u64 => u.binary(|a, field| {
            let (shifted, (width, is_whole)) = (a.shift_right(field), field_width(field));
            W::select(is_whole, shifted, shifted & bits::low_mask(width))
        }),
        s_bfe_i32 | s_bfe_i64 => u.binary(|a, field| {
            let (width, is_whole) = field_width(field);
            W::select(is_whole, a.shift_right_signed(field), bits::signed_field(a, field, width))
        }),
        s_quadmask_b32 | s_quadmask_b64 => u.unary(|a| bits::regroup(a, 4, 1)),
        s_wqm_b32 | s_wqm_b64 => u.unary(|a| bits::regroup(a, 4, 4)),
        s_bitreplicate_b64_b32 => u.unary(|a| bits::regroup(a, 1, 2)),
        s_brev_b32 | s_brev_b64 => u.unary(W::reversed),
        s_ctz_i32_b32 | s_ctz_i32_b64 => u.unary(bits::trailing_zeros),
        s_clz_i32_u32 | s_clz_i32_u64 => u.unary(bits::leading_zeros),
        s_cls_i32 | s_cls_i32_i64 => u.unary(bits::leading_signs),
        s_bcnt0_i32_b32 | s_bcnt0_i32_b64 => u.unary(|a| (!a).ones()),
        s_bcnt1_i32_b32 | s_bcnt1_i32_b64 => u.unary(W::ones),
        s_sext_i32_i8 => u.unary(|a| signed(a, 8)),
        s_sext_i32_i16 => u.unary(|a| signed(a, 16)),
        s_pack_ll_b32_b16 => u.binary(bits::pack),
        s_pack_lh_b32_b16 => u.binary(move |a, b| bits::pack(a, high(b))),
        s_pack_hl_b32_b16 => u.binary(move |a, b| bits::pack(high(a), b)),
        s_pack_hh_b32_b16 => u.binary(move |a, b| bits::pack(high(a), high(b))),

        s_bitcmp0_b32 | s_bitcmp0_b64 => u.test(|a, n| !bits::has(a.shift_right(n), 1)),
        s_bitcmp1_b32 | s_bitcmp1_b64 => u.test(|a, n| bits::has(a.shift_right(n), 1)),
        _ => return comparison(opcode, u),
    })
}

/// The width in bits 22:16 of the second source of `s_bfe`, and whether it takes in the whole word.
fn field_width<W: Word>(field: W) -> (W, W::Bit) {
    let width = bits::unsigned(field.shift_right(W::of(16)), 7);
    (width, !width.below(W::of(W::BITS)))
}

fn comparison<W: Word, U: ScalarUnit<W>>(opcode: Opcode, u: U) -> Option<U::Output> {
    let Family::Compare(relation) = opcode.family() else { return None };
    Some(match (relation, opcode.has(Flags::SIGNED)) {
        (Relation::Eq, _) => u.test(W::equals),
        (Relation::Lg, _) => u.test(|a, b| !a.equals(b)),
        (Relation::Lt, true) => u.test(W::less),
        (Relation::Le, true) => u.test(|a, b| !b.less(a)),
        (Relation::Gt, true) => u.test(|a, b| b.less(a)),
        (Relation::Ge, true) => u.test(|a, b| !a.less(b)),
        (Relation::Lt, false) => u.test(W::below),
        (Relation::Le, false) => u.test(|a, b| !b.below(a)),
        (Relation::Gt, false) => u.test(|a, b| b.below(a)),
        (Relation::Ge, false) => u.test(|a, b| !a.below(b)),
        _ => return None,
    })
}

/// What an opcode such as `s_and_saveexec` does. SCC says whether the new EXEC is nonzero.
pub struct ExecChange<W> {
    /// The new EXEC, from the source and the old one.
    pub function: fn(W, W) -> W,
    /// Whether the destination gets the old EXEC. If not, it gets the new one.
    pub saves_old: bool,
}

pub fn exec_change<W: Word>(opcode: Opcode) -> Option<ExecChange<W>> {
    let (function, saves_old): (fn(W, W) -> W, bool) = match opcode {
        s_and_saveexec_b32 | s_and_saveexec_b64 => (|a, exec| a & exec, true),
        s_or_saveexec_b32 | s_or_saveexec_b64 => (|a, exec| a | exec, true),
        s_xor_saveexec_b32 | s_xor_saveexec_b64 => (|a, exec| a ^ exec, true),
        s_nand_saveexec_b32 | s_nand_saveexec_b64 => (|a, exec| !(a & exec), true),
        s_nor_saveexec_b32 | s_nor_saveexec_b64 => (|a, exec| !(a | exec), true),
        s_xnor_saveexec_b32 | s_xnor_saveexec_b64 => (|a, exec| !(a ^ exec), true),
        s_and_not0_saveexec_b32 | s_and_not0_saveexec_b64 => (|a, exec| !a & exec, true),
        s_or_not0_saveexec_b32 | s_or_not0_saveexec_b64 => (|a, exec| !a | exec, true),
        s_and_not1_saveexec_b32 | s_and_not1_saveexec_b64 => (|a, exec| a & !exec, true),
        s_or_not1_saveexec_b32 | s_or_not1_saveexec_b64 => (|a, exec| a | !exec, true),
        s_and_not0_wrexec_b32 | s_and_not0_wrexec_b64 => (|a, exec| !a & exec, false),
        s_and_not1_wrexec_b32 | s_and_not1_wrexec_b64 => (|a, exec| a & !exec, false),
        _ => return None,
    };
    Some(ExecChange { function, saves_old })
}
