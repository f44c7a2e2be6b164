//! The table of `v_trig_preop_f64`, with which a kernel reduces a large angle.

use super::float::power_of_two;
use super::format::Float;

/// The first 1201 bits of 2 / pi after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// `v_trig_preop_f64`: the 53-bit piece number `segment` of those bits of 2 / pi that matter for `value`.
pub(crate) fn segment(value: f64, segment: u32) -> f64 {
    let skipped = (segment & 31) as i32 * 53 + (value.exponent() - 1077).max(0);
    let word = |n: i32| u128::from(TWO_OVER_PI.get((skipped / 64 + n) as usize).copied().unwrap_or(0));
    let piece = ((word(0) << 64 | word(1)) << (skipped % 64) >> (128 - 53)) as u64;
    let power = -53 - skipped + if value.exponent() >= 1968 { 128 } else { 0 };
    // The hardware truncates a piece that comes out denormal.
    let lost = (-1074 - power).clamp(0, 63);
    let power = (power + lost).max(-1074);
    (piece >> lost) as f64 * power_of_two(power / 2) * power_of_two(power - power / 2)
}
