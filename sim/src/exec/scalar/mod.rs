//! The scalar ALU.

pub(super) mod float;

use wavesim_isa::Opcode::*;
use wavesim_isa::{Flags, Format, Instruction, Opcode, Operand, Reg, Special, Type};

use super::apertures::{PRIVATE_APERTURE, SHARED_APERTURE};
use super::math::integer as int;
use super::step::Step;
use super::wave::{Wave, slot};

/// An operand that is the same for all lanes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Slot(u8),
    Constant(u64),
}

impl Source {
    /// NULL and an absent operand read as zero.
    pub fn new(operand: Operand, ty: Type) -> Source {
        match operand {
            Operand::Reg(reg) if !reg.is_null() => Source::Slot(reg.first),
            Operand::Special(Special::Scc) => Source::Slot(slot::SCC),
            Operand::Special(Special::SharedBase) => Source::Constant(SHARED_APERTURE),
            Operand::Special(Special::SharedLimit) => Source::Constant(SHARED_APERTURE | 0xffff_ffff),
            Operand::Special(Special::PrivateBase) => Source::Constant(PRIVATE_APERTURE),
            Operand::Special(Special::PrivateLimit) => Source::Constant(PRIVATE_APERTURE | 0xffff_ffff),
            _ => Source::Constant(operand.constant(ty).unwrap_or(0)),
        }
    }

    /// The caller drops the high half of a 32-bit operand, which is the next register.
    #[inline(always)]
    pub fn read(self, wave: &Wave) -> u64 {
        match self {
            Source::Slot(slot) => wave.pair(slot),
            Source::Constant(bits) => bits,
        }
    }

    /// One dword of the source. The host is slow to load a pair whose dwords were stored separately, as those of a
    /// wave32's masks are.
    pub fn part(self, dword: usize) -> Source {
        match self {
            Source::Constant(bits) => Source::Constant(bits >> (32 * dword)),
            Source::Slot(slot) => Source::Slot(slot.wrapping_add(dword as u8)),
        }
    }

    #[inline(always)]
    pub fn dword(self, wave: &Wave) -> u32 {
        match self {
            Source::Slot(slot) => wave.scalar(slot),
            Source::Constant(bits) => bits as u32,
        }
    }
}

/// The slot that a write to this operand goes to.
pub(super) fn destination(operand: Operand) -> u8 {
    operand.reg().filter(|reg| !reg.is_null()).map_or(slot::DISCARD, |reg| reg.first)
}

/// An integer that a scalar instruction reads or writes.
trait Word: Copy + 'static {
    fn read(source: Source, wave: &Wave) -> Self;
    fn write(self, slot: u8, wave: &mut Wave);
    fn is_zero(self) -> bool;
}

macro_rules! words {
    ($($ty:ty: $read:ident $write:ident;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn read(source: Source, wave: &Wave) -> Self {
                source.$read(wave) as $ty
            }

            #[inline(always)]
            fn write(self, slot: u8, wave: &mut Wave) {
                wave.$write(slot, self as _);
            }

            #[inline(always)]
            fn is_zero(self) -> bool {
                self == 0
            }
        }
    )*};
}

words! {
    u32: dword set_scalar;
    i32: dword set_scalar;
    u64: read set_pair;
    i64: read set_pair;
}

/// Where a scalar instruction's values come from and go to.
#[derive(Clone, Copy)]
struct Operands {
    a: Source,
    b: Source,
    dst: u8,
    /// Where the new SCC goes: [`slot::SCC`], or a slot that nothing reads if the opcode leaves SCC alone.
    scc: u8,
    wide: bool,
}

impl Operands {
    /// A destination that is also read is the second source, and so is the constant of a SOPK.
    fn of(instruction: &Instruction) -> Operands {
        let info = instruction.opcode.info();
        let source = |n: usize| Source::new(instruction.src[n], info.src.get(n).copied().unwrap_or(Type::B32));
        let old = Source::new(instruction.dst, Type::B32);
        let reads_dst = info.flags.contains(Flags::READS_DST);
        let (a, b) = match info.format {
            Format::Sopk => {
                let constant = Source::Constant(instruction.sopk_constant() as u64);
                if info.src.is_empty() { (constant, old) } else { (source(0), constant) }
            }
            _ => (source(0), if reads_dst { old } else { source(1) }),
        };
        let scc = if info.flags.contains(Flags::WRITES_SCC) { slot::SCC } else { slot::DISCARD };
        Operands { a, b, dst: destination(instruction.dst), scc, wide: info.dst == Some(Type::B64) }
    }

    /// `function` takes SCC too, and gives the result and the new SCC.
    fn with_scc<A: Word, B: Word, D: Word>(self, function: impl Fn(A, B, bool) -> (D, bool) + 'static) -> Step {
        Step::new(move |wave| {
            let (result, scc) = function(A::read(self.a, wave), B::read(self.b, wave), wave.scc());
            result.write(self.dst, wave);
            wave.set_scalar(self.scc, scc.into());
        })
    }

    fn flagged<A: Word, B: Word, D: Word>(self, function: impl Fn(A, B) -> (D, bool) + 'static) -> Step {
        self.with_scc(move |a, b, _| function(a, b))
    }

    /// An operation on two sources. If the opcode sets SCC, SCC says whether the result is nonzero.
    fn binary<A: Word, B: Word, D: Word>(self, function: impl Fn(A, B) -> D + 'static) -> Step {
        self.flagged(move |a, b| {
            let result = function(a, b);
            (result, !result.is_zero())
        })
    }

    fn unary<A: Word, D: Word>(self, function: impl Fn(A) -> D + 'static) -> Step {
        self.binary(move |a, _: u32| function(a))
    }

    fn test<A: Word, B: Word>(self, holds: impl Fn(A, B) -> bool + 'static) -> Step {
        self.flagged(move |a, b| (0u32, holds(a, b)))
    }

    /// An operation that is the same for 32 and for 64 bits.
    fn bitwise(self, function: impl Fn(u64, u64) -> u64 + 'static) -> Step {
        match self.wide {
            true => self.binary(function),
            false => self.binary(move |a: u32, b: u32| function(a.into(), b.into()) as u32),
        }
    }

    /// EXEC becomes `function(source, exec)`. The destination gets its old value, or its new one.
    fn change_exec(self, saves_old: bool, function: fn(u64, u64) -> u64) -> Step {
        Step::new(move |wave| {
            let (old, width) = (wave.pair(Reg::EXEC), if self.wide { u64::MAX } else { u32::MAX.into() });
            let new = function(self.a.read(wave), old) & width;
            let saved = if saves_old { old } else { new };
            wave.set_pair(Reg::EXEC, old & !width | new);
            if self.wide {
                saved.write(self.dst, wave)
            } else {
                (saved as u32).write(self.dst, wave)
            }
            wave.set_scalar(slot::SCC, (new != 0).into());
        })
    }

    /// M0 is added to the register numbers. Beyond the SGPRs a source reads s0 and a write is dropped.
    fn relative(self, instruction: Instruction) -> Step {
        Step::new(move |wave| {
            let [from, to] = instruction.relative_offsets(wave.scalar(Reg::M0));
            let moved = |slot: u8, by: u32| {
                let index = u32::from(slot).wrapping_add(by);
                (by == 0 || index < (Reg::SGPR_COUNT - u8::from(self.wide)).into()).then_some(index as u8)
            };
            let value = match self.a {
                Source::Slot(slot) => wave.pair(moved(slot, from).unwrap_or(0)),
                Source::Constant(bits) => bits,
            };
            let dst = moved(self.dst, to).unwrap_or(slot::DISCARD);
            if self.wide { value.write(dst, wave) } else { (value as u32).write(dst, wave) }
        })
    }
}

/// The step of a scalar ALU instruction, if it is one. `next_address` is that of the instruction after it.
pub(super) fn step(instruction: &Instruction, next_address: u64) -> Option<Step> {
    let (opcode, o) = (instruction.opcode, Operands::of(instruction));
    if opcode.has(Flags::RELATIVE) {
        return Some(o.relative(*instruction));
    }
    if opcode == s_getpc_b64 {
        return Some(Step::new(move |wave| wave.set_pair(o.dst, next_address)));
    }
    arithmetic(opcode, o).or_else(|| bits(opcode, o)).or_else(|| comparison(opcode, o)).or_else(|| exec_mask(opcode, o))
}

fn arithmetic(opcode: Opcode, o: Operands) -> Option<Step> {
    let carried = |exact: u64| (exact as u32, exact >> 32 != 0);
    let shifted_add = |n: u32| o.flagged(move |a: u32, b: u32| carried((u64::from(a) << n) + u64::from(b)));
    Some(match opcode {
        s_mov_b32 | s_mov_b64 | s_movk_i32 => o.bitwise(|a, _| a),
        s_cselect_b32 | s_cmov_b32 | s_cmovk_i32 => o.with_scc(|a: u32, b, scc| (if scc { a } else { b }, scc)),
        s_cselect_b64 | s_cmov_b64 => o.with_scc(|a: u64, b, scc| (if scc { a } else { b }, scc)),

        s_add_u32 => o.flagged(u32::overflowing_add),
        s_sub_u32 => o.flagged(u32::overflowing_sub),
        s_add_i32 | s_addk_i32 => o.flagged(i32::overflowing_add),
        s_sub_i32 => o.flagged(i32::overflowing_sub),
        s_addc_u32 => o.with_scc(move |a: u32, b: u32, carry| carried(u64::from(a) + u64::from(b) + u64::from(carry))),
        s_subb_u32 => o.with_scc(move |a: u32, b: u32, borrow| {
            carried(u64::from(a).wrapping_sub(u64::from(b) + u64::from(borrow)))
        }),
        s_lshl1_add_u32 => shifted_add(1),
        s_lshl2_add_u32 => shifted_add(2),
        s_lshl3_add_u32 => shifted_add(3),
        s_lshl4_add_u32 => shifted_add(4),
        s_mul_i32 | s_mulk_i32 => o.binary(u32::wrapping_mul),
        s_mul_hi_u32 => o.binary(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        s_mul_hi_i32 => o.binary(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as u32),
        s_abs_i32 => o.unary(i32::wrapping_abs),
        s_absdiff_i32 => o.binary(|a: i32, b| a.wrapping_sub(b).wrapping_abs()),
        s_min_i32 => o.flagged(|a: i32, b| (a.min(b), a < b)),
        s_min_u32 => o.flagged(|a: u32, b| (a.min(b), a < b)),
        s_max_i32 => o.flagged(|a: i32, b| (a.max(b), a >= b)),
        s_max_u32 => o.flagged(|a: u32, b| (a.max(b), a >= b)),
        _ => return None,
    })
}

fn bits(opcode: Opcode, o: Operands) -> Option<Step> {
    let bit_index = if o.wide { 63 } else { 31 };
    Some(match opcode {
        s_not_b32 | s_not_b64 => o.bitwise(|a, _| !a),
        s_and_b32 | s_and_b64 => o.bitwise(|a, b| a & b),
        s_or_b32 | s_or_b64 => o.bitwise(|a, b| a | b),
        s_xor_b32 | s_xor_b64 => o.bitwise(|a, b| a ^ b),
        s_nand_b32 | s_nand_b64 => o.bitwise(|a, b| !(a & b)),
        s_nor_b32 | s_nor_b64 => o.bitwise(|a, b| !(a | b)),
        s_xnor_b32 | s_xnor_b64 => o.bitwise(|a, b| !(a ^ b)),
        s_and_not1_b32 | s_and_not1_b64 => o.bitwise(|a, b| a & !b),
        s_or_not1_b32 | s_or_not1_b64 => o.bitwise(|a, b| a | !b),
        s_lshl_b32 | s_lshl_b64 => o.bitwise(move |a, n| a << (n & bit_index)),
        s_lshr_b32 | s_lshr_b64 => o.bitwise(move |a, n| a >> (n & bit_index)),
        s_ashr_i32 => o.binary(i32::wrapping_shr),
        s_ashr_i64 => o.binary(i64::wrapping_shr),
        s_bitset0_b32 | s_bitset0_b64 => o.bitwise(move |n, old| old & !(1 << (n & bit_index))),
        s_bitset1_b32 | s_bitset1_b64 => o.bitwise(move |n, old| old | 1 << (n & bit_index)),
        s_bfm_b32 | s_bfm_b64 => o.bitwise(move |width, at| ((1 << (width & bit_index)) - 1) << (at & bit_index)),
        s_bfe_u32 | s_bfe_u64 => o.bitwise(move |a, field| low_bits(a >> (field & bit_index), field as u32)),
        s_bfe_i32 => o.binary(|a: i32, field: u32| signed_low_bits(a.wrapping_shr(field).into(), field) as i32),
        s_bfe_i64 => o.binary(|a: i64, field: u32| signed_low_bits(a.wrapping_shr(field), field)),
        s_quadmask_b32 | s_quadmask_b64 => o.bitwise(|a, _| int::quad_mask(a)),
        s_wqm_b32 | s_wqm_b64 => o.bitwise(|a, _| int::replicate_bits(int::quad_mask(a), 4)),
        s_bitreplicate_b64_b32 => o.unary(|a: u32| int::replicate_bits(a.into(), 2)),
        s_brev_b32 => o.unary(u32::reverse_bits),
        s_brev_b64 => o.unary(u64::reverse_bits),
        s_ctz_i32_b32 => o.unary(int::trailing_zeros),
        s_ctz_i32_b64 => o.unary(int::trailing_zeros_64),
        s_clz_i32_u32 => o.unary(int::leading_zeros),
        s_clz_i32_u64 => o.unary(int::leading_zeros_64),
        s_cls_i32 => o.unary(int::leading_signs),
        s_cls_i32_i64 => o.unary(|a: i64| int::leading_zeros_64((a ^ a >> 63) as u64)),
        s_bcnt0_i32_b32 => o.unary(u32::count_zeros),
        s_bcnt0_i32_b64 => o.unary(u64::count_zeros),
        s_bcnt1_i32_b32 => o.unary(u32::count_ones),
        s_bcnt1_i32_b64 => o.unary(u64::count_ones),
        s_sext_i32_i8 => o.unary(|a: u32| i32::from(a as i8)),
        s_sext_i32_i16 => o.unary(|a: u32| i32::from(a as i16)),
        s_pack_ll_b32_b16 => o.binary(int::pack),
        s_pack_lh_b32_b16 => o.binary(|a, b: u32| int::pack(a, b >> 16)),
        s_pack_hl_b32_b16 => o.binary(|a: u32, b| int::pack(a >> 16, b)),
        s_pack_hh_b32_b16 => o.binary(|a: u32, b: u32| int::pack(a >> 16, b >> 16)),
        _ => return None,
    })
}

/// Keeps the low bits of `value`. Their number is in bits 22:16 of `field`, the second operand of `s_bfe`.
fn low_bits(value: u64, field: u32) -> u64 {
    value & !u64::MAX.checked_shl(field >> 16 & 0x7f).unwrap_or(0)
}

fn signed_low_bits(value: i64, field: u32) -> i64 {
    let spare = 64u32.saturating_sub(field >> 16 & 0x7f);
    value.checked_shl(spare).map_or(0, |raised| raised >> spare)
}

fn comparison(opcode: Opcode, o: Operands) -> Option<Step> {
    Some(match opcode {
        s_cmp_eq_i32 | s_cmp_eq_u32 | s_cmpk_eq_i32 | s_cmpk_eq_u32 => o.test(|a: u32, b: u32| a == b),
        s_cmp_lg_i32 | s_cmp_lg_u32 | s_cmpk_lg_i32 | s_cmpk_lg_u32 => o.test(|a: u32, b: u32| a != b),
        s_cmp_gt_i32 | s_cmpk_gt_i32 => o.test(|a: i32, b| a > b),
        s_cmp_ge_i32 | s_cmpk_ge_i32 => o.test(|a: i32, b| a >= b),
        s_cmp_lt_i32 | s_cmpk_lt_i32 => o.test(|a: i32, b| a < b),
        s_cmp_le_i32 | s_cmpk_le_i32 => o.test(|a: i32, b| a <= b),
        s_cmp_gt_u32 | s_cmpk_gt_u32 => o.test(|a: u32, b| a > b),
        s_cmp_ge_u32 | s_cmpk_ge_u32 => o.test(|a: u32, b| a >= b),
        s_cmp_lt_u32 | s_cmpk_lt_u32 => o.test(|a: u32, b| a < b),
        s_cmp_le_u32 | s_cmpk_le_u32 => o.test(|a: u32, b| a <= b),
        s_cmp_eq_u64 => o.test(|a: u64, b: u64| a == b),
        s_cmp_lg_u64 => o.test(|a: u64, b: u64| a != b),
        s_bitcmp0_b32 => o.test(|a: u32, n| a.wrapping_shr(n) & 1 == 0),
        s_bitcmp1_b32 => o.test(|a: u32, n| a.wrapping_shr(n) & 1 == 1),
        s_bitcmp0_b64 => o.test(|a: u64, n| a.wrapping_shr(n) & 1 == 0),
        s_bitcmp1_b64 => o.test(|a: u64, n| a.wrapping_shr(n) & 1 == 1),
        _ => return None,
    })
}

fn exec_mask(opcode: Opcode, o: Operands) -> Option<Step> {
    Some(match opcode {
        s_and_saveexec_b32 | s_and_saveexec_b64 => o.change_exec(true, |a, exec| a & exec),
        s_or_saveexec_b32 | s_or_saveexec_b64 => o.change_exec(true, |a, exec| a | exec),
        s_xor_saveexec_b32 | s_xor_saveexec_b64 => o.change_exec(true, |a, exec| a ^ exec),
        s_nand_saveexec_b32 | s_nand_saveexec_b64 => o.change_exec(true, |a, exec| !(a & exec)),
        s_nor_saveexec_b32 | s_nor_saveexec_b64 => o.change_exec(true, |a, exec| !(a | exec)),
        s_xnor_saveexec_b32 | s_xnor_saveexec_b64 => o.change_exec(true, |a, exec| !(a ^ exec)),
        s_and_not0_saveexec_b32 | s_and_not0_saveexec_b64 => o.change_exec(true, |a, exec| !a & exec),
        s_or_not0_saveexec_b32 | s_or_not0_saveexec_b64 => o.change_exec(true, |a, exec| !a | exec),
        s_and_not1_saveexec_b32 | s_and_not1_saveexec_b64 => o.change_exec(true, |a, exec| a & !exec),
        s_or_not1_saveexec_b32 | s_or_not1_saveexec_b64 => o.change_exec(true, |a, exec| a | !exec),
        s_and_not0_wrexec_b32 | s_and_not0_wrexec_b64 => o.change_exec(false, |a, exec| !a & exec),
        s_and_not1_wrexec_b32 | s_and_not1_wrexec_b64 => o.change_exec(false, |a, exec| a & !exec),
        _ => return None,
    })
}
