//! How instructions take their operands apart, and which lanes they take them from.

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Dpp, Operand};

/// The operation that a packed opcode does on each half.
pub fn on_each_half(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        v_pk_add_f16 => v_add_f16,
        v_pk_mul_f16 => v_mul_f16,
        v_pk_fma_f16 | v_pk_fmac_f16 => v_fma_f16,
        v_pk_min_f16 => v_min_f16,
        v_pk_max_f16 => v_max_f16,
        v_pk_add_i16 => v_add_nc_i16,
        v_pk_add_u16 => v_add_nc_u16,
        v_pk_sub_i16 => v_sub_nc_i16,
        v_pk_sub_u16 => v_sub_nc_u16,
        v_pk_mul_lo_u16 => v_mul_lo_u16,
        v_pk_mad_i16 => v_mad_i16,
        v_pk_mad_u16 => v_mad_u16,
        v_pk_min_i16 => v_min_i16,
        v_pk_min_u16 => v_min_u16,
        v_pk_max_i16 => v_max_i16,
        v_pk_max_u16 => v_max_u16,
        v_pk_lshlrev_b16 => v_lshlrev_b16,
        v_pk_lshrrev_b16 => v_lshrrev_b16,
        v_pk_ashrrev_i16 => v_ashrrev_i16,
        _ => return None,
    })
}

/// The two operations of `second(first(a, b), c)`.
pub fn chain(opcode: Opcode) -> Option<[Opcode; 2]> {
    Some(match opcode {
        v_min3_f32 => [v_min_f32; 2],
        v_max3_f32 => [v_max_f32; 2],
        v_min3_f16 => [v_min_f16; 2],
        v_max3_f16 => [v_max_f16; 2],
        v_min3_i32 => [v_min_i32; 2],
        v_max3_i32 => [v_max_i32; 2],
        v_min3_u32 => [v_min_u32; 2],
        v_max3_u32 => [v_max_u32; 2],
        v_min3_i16 => [v_min_i16; 2],
        v_max3_i16 => [v_max_i16; 2],
        v_min3_u16 => [v_min_u16; 2],
        v_max3_u16 => [v_max_u16; 2],
        v_minmax_f32 => [v_min_f32, v_max_f32],
        v_maxmin_f32 => [v_max_f32, v_min_f32],
        v_minmax_f16 => [v_min_f16, v_max_f16],
        v_maxmin_f16 => [v_max_f16, v_min_f16],
        v_minmax_i32 => [v_min_i32, v_max_i32],
        v_maxmin_i32 => [v_max_i32, v_min_i32],
        v_minmax_u32 => [v_min_u32, v_max_u32],
        v_maxmin_u32 => [v_max_u32, v_min_u32],
        _ => return None,
    })
}

/// The lane that `lane` takes its value from; `None` past the end of its row of 16.
pub fn dpp_source(dpp: Dpp, lane: usize) -> Option<usize> {
    let control = match dpp {
        Dpp::Eight { selectors, .. } => return Some(lane & !7 | (selectors.0 >> (3 * (lane & 7)) & 7) as usize),
        Dpp::Row { control, .. } => usize::from(control),
    };
    let (at, n) = (lane & 15, control & 15);
    let within = match control {
        0x000..=0x0ff => at & !3 | control >> (2 * (at & 3)) & 3,
        0x100..=0x10f => at + n,
        0x110..=0x11f => at.wrapping_sub(n),
        0x120..=0x12f => at.wrapping_sub(n) & 15,
        0x140 => at ^ 15,
        0x141 => at ^ 7,
        0x150..=0x15f => n,
        0x160..=0x16f => at ^ n,
        _ => return None,
    };
    (within < 16).then_some(lane & !15 | within)
}

/// The lane that `ds_swizzle_b32` reads for `lane`.
pub fn swizzle_source(pattern: u32, lane: u32) -> u32 {
    let (low, middle, high) = (pattern & 31, pattern >> 5 & 31, pattern >> 10 & 31);
    match pattern {
        0xe000.. => lane.reverse_bits() >> 27 >> low.count_ones() | lane & low,
        0xc000.. => {
            let rotated = if high & 1 == 0 { lane + middle } else { lane.wrapping_sub(middle) };
            lane & low | rotated & !low & 31
        }
        0x8000.. => lane & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (lane & low | middle) ^ high,
    }
}

/// The source that DPP moves. The card swaps the sources of an integer `subrev` first (LLVM pull request 216835).
pub fn moved_by_dpp(opcode: Opcode) -> usize {
    usize::from(matches!(opcode, Opcode::v_subrev_nc_u32 | Opcode::v_subrev_co_u32 | Opcode::v_subrev_co_ci_u32))
}

/// Whether a packed operand is an inline constant that is repeated in its high half, which most are not.
pub fn fills_both_halves(opcode: Opcode, operand: Operand, is_dual_issue: bool) -> bool {
    match operand {
        Operand::Int(_) => is_dual_issue,
        Operand::Float(_) => {
            is_dual_issue || matches!(opcode, v_dot2_f32_bf16 | v_dot2_f16_f16 | v_dot2_bf16_bf16 | v_pk_fmac_f16)
        }
        _ => false,
    }
}
