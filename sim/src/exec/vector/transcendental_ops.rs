//! The meaning of the transcendental opcodes.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::Type;

use super::ports::{Operand, Output, Ports};
use crate::exec::math::transcendental::{cos, exp2, log2, rcp, rsq, sin, sqrt};
use crate::exec::math::{F16, Float, float, nan};
use crate::exec::mode::Mode;
use crate::exec::step::Step;

pub(super) fn transcendental(opcode: Opcode, mode: Mode, p: &Ports) -> Option<Step> {
    Some(match opcode {
        v_rcp_f32 | v_rcp_iflag_f32 => unary(p, mode, rcp),
        v_rsq_f32 => unary(p, mode, rsq),
        v_sqrt_f32 => unary(p, mode, sqrt),
        v_exp_f32 => unary(p, mode, exp2),
        v_log_f32 => unary(p, mode, log2),
        v_sin_f32 => unary(p, mode, sin),
        v_cos_f32 => unary(p, mode, cos),

        v_rcp_f16 => half(p, mode, rcp),
        v_rsq_f16 => half(p, mode, rsq),
        v_sqrt_f16 => half(p, mode, sqrt),
        v_log_f16 => half(p, mode, log2),
        v_sin_f16 => half(p, mode, sin),
        v_cos_f16 => half(p, mode, cos),
        // The card rounds this one correctly, which rounding its f32 result again would not.
        v_exp_f16 => half(p, mode, |a| float::to_odd_f32(libm::exp2(a.max(-32.0).into()))),

        // The card's own results are far coarser, and nobody has published a model of them.
        v_rcp_f64 => unary(p, mode, f64::recip),
        v_rsq_f64 => unary(p, mode, |a: f64| a.sqrt().recip()),
        v_sqrt_f64 => unary(p, mode, f64::sqrt),
        _ => return None,
    })
}

fn unary<F: Float + Operand + Output>(p: &Ports, mode: Mode, function: impl Fn(F) -> F + 'static) -> Step {
    let ieee = mode.ieee();
    p.vector(
        #[inline(always)]
        move |a: F| nan::of_function(a, function(a), ieee),
    )
}

/// An f16 function as the f32 one, rounded to nearest. FP16_OVFL limits even the infinity that a zero gives.
fn half(p: &Ports, mode: Mode, function: fn(f32) -> f32) -> Step {
    p.scalar(move |a: F16| {
        let rounded = F16::round(function(a.to_f32()));
        let saturated = mode.saturates(Type::F16) && rounded.infinite() && !a.infinite();
        nan::of_function(a, F16::with_bits(rounded.bits() - u64::from(saturated)), mode.ieee())
    })
}
