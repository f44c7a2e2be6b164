//! The functions against captures from a gfx1100, which AMD's rocjitsu (MIT licence) publishes in
//! `tests/transcendental_test.cpp`. A digest stands for every result of a range.

use super::*;

fn digest(function: impl Fn(f32) -> f32, operands: impl Iterator<Item = f32>) -> u64 {
    operands
        .fold(0xcbf2_9ce4_8422_2325, |hash, operand| (hash ^ function(operand).bits()).wrapping_mul(0x100_0000_01b3))
}

fn floats(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (from.to_bits()..to.to_bits()).map(f32::from_bits)
}

#[test]
fn the_reciprocals_and_the_root_give_the_captured_digests() {
    assert_eq!(digest(rcp, floats(1.0, 2.0)), 0xd54e_c249_9257_2df9);
    assert_eq!(digest(rsq, floats(1.0, 4.0)), 0x010b_c79e_b6e4_8caf);
    assert_eq!(digest(sqrt, floats(1.0, 4.0)), 0x514d_49d3_1f12_176b);
}

#[test]
fn the_logarithm_and_the_exponential_give_the_captured_digests() {
    let steps_to = |end: f32| (0..1 << 24).map(move |step| step as f32 / 16_777_216.0 * end);
    assert_eq!(digest(log2, floats(0.5, 2.0)), 0xc33a_54ef_bae0_98be);
    assert_eq!(digest(exp2, steps_to(1.0)), 0x6895_9bb6_84f4_2e5f);
    assert_eq!(digest(exp2, steps_to(-1.0)), 0x88b7_5684_494d_b8d3);
}
