//! Float arithmetic, as unknown functions with the identities that hold on the card.
//!
//! Which NaN comes out of an operation depends on the order of its operands. No compiler promises that and no
//! comparison counts it, so here all NaNs that arithmetic makes are one.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Flags, Modifiers, Type};

use super::operands::width_of;
use super::vector::Results;
use crate::term::{Function, Term};

pub(super) fn flushes_inputs(mode: u32, ty: Type) -> bool {
    mode >> if ty == Type::F32 { 4 } else { 6 } & 1 == 0
}

/// Applies the `abs` and `neg` modifiers.
pub(super) fn with_signs(value: Term, ty: Type, abs: bool, neg: bool) -> Term {
    match ty {
        _ if !abs && !neg => value,
        Type::PkF16 | Type::PkBf16 => Term::concat(value.halves().map(|half| with_signs(half, Type::F16, abs, neg))),
        _ => {
            let at = if ty == Type::F64 { 63 } else { value.width().min(32) - 1 };
            value.with_slice(at, value.bit(at) & Term::from(!abs) ^ Term::from(neg))
        }
    }
}

fn negated_if(negates: bool, value: Term) -> Term {
    value.with_slice(value.width() - 1, value.sign() ^ Term::from(negates))
}

fn result_width(opcode: Opcode) -> u32 {
    match opcode.info().dst {
        Some(ty) if ty.is_16_bit() => 16,
        Some(Type::Mask) | None => 1,
        Some(ty) => width_of(ty),
    }
}

/// An opcode of which nothing is known but that it is a function.
pub(super) fn unknown(opcode: Opcode, mods: Modifiers, mode: u32, sources: &[Term]) -> Results {
    let function = Function::new(opcode, mods, mode);
    let result = Term::apply(function, result_width(opcode), sources);
    let has_carry = opcode.has(Flags::CARRY_OUT);
    (result, if has_carry { Term::apply(Function { output: 1, ..function }, 1, sources) } else { result.bit(0) })
}

/// The sources have had their modifiers, and those of a `subrev` have been swapped.
pub(super) fn arithmetic(opcode: Opcode, mods: Modifiers, mode: u32, sources: &[Term]) -> Results {
    let as_opcode = |opcode: Opcode, sources: &[Term]| arithmetic(opcode, mods, mode, sources);
    let commuting = |sources: &[Term]| {
        (Term::commuting(Function::new(opcode, mods, mode), result_width(opcode), sources), Term::FALSE)
    };
    let byte = |n: u32| as_opcode(v_cvt_f32_i32, &[sources[0].slice(8 * n, 8).extended(32)]);
    match opcode {
        v_fmac_f32 | v_fmaak_f32 | v_fmamk_f32 => as_opcode(v_fma_f32, sources),
        v_fmac_f16 | v_fmaak_f16 | v_fmamk_f16 => as_opcode(v_fma_f16, sources),
        v_sub_f32 | v_subrev_f32 => as_opcode(v_add_f32, &[sources[0], negated_if(true, sources[1])]),
        v_sub_f16 | v_subrev_f16 => as_opcode(v_add_f16, &[sources[0], negated_if(true, sources[1])]),
        v_cvt_f32_u32 if sources[0].sign() == Term::FALSE => as_opcode(v_cvt_f32_i32, sources),
        v_cvt_f32_ubyte0 => byte(0),
        v_cvt_f32_ubyte1 => byte(1),
        v_cvt_f32_ubyte2 => byte(2),
        v_cvt_f32_ubyte3 => byte(3),
        v_add_f16 | v_add_f32 | v_add_f64 | v_min_f16 | v_min_f32 | v_min_f64 | v_max_f16 | v_max_f32 | v_max_f64 => {
            commuting(sources)
        }
        _ if Function::new(opcode, mods, mode).multiplies() => {
            let (signs, mut sources) = ([0, 1].map(|n| sources[n].sign().is_negated()), sources.to_vec());
            let [a, b] = [0, 1].map(|n| negated_if(signs[n], sources[n]));
            (sources[0], sources[1]) = (negated_if(signs[0] != signs[1], a.min(b)), a.max(b));
            commuting(&sources)
        }
        v_subrev_co_u32 => as_opcode(v_sub_co_u32, sources),
        v_subrev_co_ci_u32 => as_opcode(v_sub_co_ci_u32, sources),
        _ => unknown(opcode, mods, mode, sources),
    }
}

/// `v_fma_mix`, whose sources may be halves. Whether a 16-bit result is rounded once or twice is not known, so it is
/// not taken for the conversion of an f32.
pub(super) fn mixed(opcode: Opcode, mods: Modifiers, mode: u32, sources: &[Term]) -> Term {
    let bit = |mask: u8, n: usize| mask >> n & 1 != 0;
    let widened = |(n, &source): (usize, &Term)| match bit(mods.op_sel_hi, n) {
        true => {
            let half = with_signs(
                source.halves()[usize::from(bit(mods.op_sel, n))],
                Type::F16,
                bit(mods.abs, n),
                bit(mods.neg, n),
            );
            arithmetic(v_cvt_f32_f16, Modifiers::default(), mode, &[half]).0
        }
        false => with_signs(source, Type::F32, bit(mods.abs, n), bit(mods.neg, n)),
    };
    let sources: Vec<Term> = sources.iter().enumerate().map(widened).collect();
    let outputs = Modifiers { clamp: mods.clamp, omod: mods.omod, ..Modifiers::default() };
    match opcode {
        v_fma_mix_f32 => arithmetic(v_fma_f32, outputs, mode, &sources).0,
        _ => Term::commuting(Function::new(v_fma_mixlo_f16, outputs, mode), 16, &sources),
    }
}
