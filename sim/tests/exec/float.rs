//! Rounding, division and the transcendentals.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::any_float;

use crate::{keeping_state, run, run_with, with};

const ROUNDINGS: [Round; 4] =
    [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero];

/// Runs `text` on operands of `width` bits in v2, v4 and v6, and calls `check` with them and the result in v8.
fn for_operands(text: &str, width: usize, mode: u32, batches: u64, check: impl Fn([u64; 3], u64)) {
    for seed in 0..batches {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let operands: Vec<[u64; 3]> = (0..1024).map(|_| [(); 3].map(|()| any_float(rng, width))).collect();
        let dwords = |n: usize| operands.iter().map(|operand| (operand[n / 2] >> (32 * (n % 2))) as u32).collect();
        let presets = (0..6).map(|n| Preset::Vector(2 + n as u8, dwords(n))).chain([Preset::Mode(mode)]);
        let waves = run_with(text, &Launch { block: [1024, 1, 1], ..with(presets) }, &keeping_state())
            .first_group
            .unwrap()
            .waves;
        for (item, &operand) in operands.iter().enumerate() {
            let dword = |vgpr| u64::from(waves[item / 32].vgpr(vgpr, item % 32));
            check(operand, dword(8) | dword(9) << 32);
        }
    }
}

fn agrees_with_soft_float<A: Float, R: Float>(text: &str, oracle: impl Fn([A; 3], Round) -> R) {
    for (code, round) in (0..).zip(ROUNDINGS) {
        for_operands(text, A::BITS, 0x3f0 | (code * 5), if code == 0 { 12 } else { 1 }, |operands, result| {
            let (got, wanted) =
                (R::from_bits(result.into()), oracle(operands.map(|bits| A::from_bits(bits.into())), round));
            assert!(
                got.bitwise_eq(wanted) || got.is_nan() && wanted.is_nan(),
                "{text} {round:?} {operands:x?}: {result:x}"
            );
        });
    }
}

fn arithmetic<F: Float>(operands: [&str; 4]) {
    let ([d, a, b, c], bits) = (operands, F::BITS);
    agrees_with_soft_float(&format!("v_add_f{bits} {d}, {a}, {b}"), |[a, b, _]: [F; 3], round| a.add_r(b, round).value);
    agrees_with_soft_float(&format!("v_mul_f{bits} {d}, {a}, {b}"), |[a, b, _]: [F; 3], round| a.mul_r(b, round).value);
    agrees_with_soft_float(&format!("v_fma_f{bits} {d}, {a}, -{b}, |{c}|"), |[a, b, c]: [F; 3], round| {
        a.mul_add_r(-b, c.abs(), round).value
    });
    for (name, direction) in ["rndne", "ceil", "floor", "trunc"].into_iter().zip(ROUNDINGS) {
        agrees_with_soft_float(&format!("v_{name}_f{bits} {d}, {a}"), |[a, ..]: [F; 3], _| {
            a.round_to_integral(direction).value
        });
    }
    agrees_with_soft_float(&format!("v_frexp_mant_f{bits} {d}, {a}"), |[a, ..]: [F; 3], _| a.frexp(&mut 0));
    for power in [-16, 9] {
        agrees_with_soft_float(&format!("v_ldexp_f{bits} {d}, {a}, {power}"), |[a, ..]: [F; 3], round| {
            a.scalbn_r(power, round)
        });
    }
}

#[test]
fn arithmetic_rounds_as_soft_float_does() {
    arithmetic::<Half>(["v8.l", "v2.l", "v4.l", "v6.l"]);
    arithmetic::<Single>(["v8", "v2", "v4", "v6"]);
    arithmetic::<Double>(["v[8:9]", "v[2:3]", "v[4:5]", "v[6:7]"]);
}

fn converted<A: FloatConvert<R>, R: Float>([a, ..]: [A; 3], round: Round) -> R {
    a.convert_r(round, &mut false).value
}

#[test]
fn conversions_round_as_soft_float_does() {
    agrees_with_soft_float("v_cvt_f16_f32 v8.l, v2", converted::<Single, Half>);
    agrees_with_soft_float("v_cvt_f32_f16 v8, v2.l", converted::<Half, Single>);
    agrees_with_soft_float("v_cvt_f32_f64 v8, v[2:3]", converted::<Double, Single>);
    agrees_with_soft_float("v_cvt_f64_f32 v[8:9], v2", converted::<Single, Double>);
    agrees_with_soft_float("v_cvt_pk_rtz_f16_f32 v8, v2, v1", |a, _| converted::<Single, Half>(a, Round::TowardZero));
    agrees_with_soft_float("v_cvt_f32_u32 v8, v2", |[a, ..]: [Single; 3], round| {
        Single::from_u128_r(a.to_bits(), round).value
    });
}

/// As LLVM expands `v2 / v4`.
const DIVIDE_F32: &str = "
    v_div_scale_f32 v10, null, v4, v4, v2
    v_rcp_f32 v11, v10
    v_fma_f32 v12, -v10, v11, 1.0
    v_fmac_f32 v11, v12, v11
    v_div_scale_f32 v12, vcc_lo, v2, v4, v2
    v_mul_f32 v13, v12, v11
    v_fma_f32 v14, -v10, v13, v12
    v_fmac_f32 v13, v14, v11
    v_fma_f32 v10, -v10, v13, v12
    v_div_fmas_f32 v10, v10, v11, v13
    v_div_fixup_f32 v8, v10, v4, v2";

const DIVIDE_F64: &str = "
    v_div_scale_f64 v[10:11], null, v[4:5], v[4:5], v[2:3]
    v_rcp_f64 v[12:13], v[10:11]
    v_fma_f64 v[14:15], -v[10:11], v[12:13], 1.0
    v_fma_f64 v[12:13], v[12:13], v[14:15], v[12:13]
    v_fma_f64 v[14:15], -v[10:11], v[12:13], 1.0
    v_fma_f64 v[12:13], v[12:13], v[14:15], v[12:13]
    v_div_scale_f64 v[14:15], vcc_lo, v[2:3], v[4:5], v[2:3]
    v_mul_f64 v[16:17], v[14:15], v[12:13]
    v_fma_f64 v[10:11], -v[10:11], v[16:17], v[14:15]
    v_div_fmas_f64 v[10:11], v[10:11], v[12:13], v[16:17]
    v_div_fixup_f64 v[8:9], v[10:11], v[4:5], v[2:3]";

#[test]
fn the_division_sequence_gives_the_ieee_quotient() {
    for_operands(DIVIDE_F32, 32, 0x3f0, 200, |[a, b, _], result| {
        let [a, b, got] = [a, b, result].map(|bits| f32::from_bits(bits as u32));
        assert!((a / b).to_bits() == got.to_bits() || (a / b).is_nan() && got.is_nan(), "{a:e} / {b:e} gave {got:e}");
    });
    for_operands(DIVIDE_F64, 64, 0x3f0, 200, |[a, b, _], result| {
        let [a, b, got] = [a, b, result].map(f64::from_bits);
        assert!((a / b).to_bits() == got.to_bits() || (a / b).is_nan() && got.is_nan(), "{a:e} / {b:e} gave {got:e}");
    });
}

#[test]
fn transcendentals_are_near_the_true_value() {
    use std::f64::consts::TAU;
    type Function = fn(f64) -> f64;
    // The bound in ULP. The sine of a multiple of a rounded pi is not quite zero, hence the floor below.
    let functions: [(&str, Function, u32); 7] = [
        ("rcp", |x| 1.0 / x, 1),
        ("sqrt", libm::sqrt, 1),
        ("rsq", |x| 1.0 / libm::sqrt(x), 1),
        ("exp", libm::exp2, 1),
        ("log", libm::log2, 1),
        ("sin", |x| libm::sin(x % 1.0 * TAU), 10),
        ("cos", |x| libm::cos(x % 1.0 * TAU), 10),
    ];
    let flush = |x: f32| if x.is_subnormal() { 0f32.copysign(x) } else { x };
    for (name, function, bound) in functions {
        for_operands(&format!("v_{name}_f32 v8, v2"), 32, 0x3f0, 20, |[a, ..], result| {
            let [a, got] = [a, result].map(|bits| f32::from_bits(bits as u32));
            // Only the sine and the cosine keep denormals.
            let wanted = if bound > 1 { function(a.into()) as f32 } else { flush(function(flush(a).into()) as f32) };
            let close = wanted.to_bits().abs_diff(got.to_bits()) <= bound || bound > 1 && (wanted - got).abs() < 1e-15;
            assert!(close || wanted.is_nan() && got.is_nan(), "{name}({a:e}) gave {got:e}, not {wanted:e}");
        });
    }
}

#[test]
fn the_pieces_of_two_over_pi_add_up() {
    let wave = run("v_trig_preop_f64 v[2:3], 1.0, v0", &Launch::default());
    let piece = |lane| f64::from_bits(u64::from(wave.vgpr(3, lane)) << 32 | u64::from(wave.vgpr(2, lane)));
    assert_eq!(piece(0) + piece(1), std::f64::consts::FRAC_2_PI);
    assert!((0..20).all(|n| piece(n + 1) < piece(n) * 1e-10 && piece(n) > 0.0));
}

#[test]
fn a_result_is_flushed_unless_it_is_normal_with_all_its_bits() {
    // Each of these lies half the smallest denormal below the normal range.
    for (text, least_normal) in [
        ("v_mov_b32 v2, 0x800000\nv_mul_f32 v1, 0x3f7fffff, v2", 0x80_0000),
        ("v_mov_b32 v2, 0x800000\nv_fma_f32 v1, 0x3f7fffff, v2, 0", 0x80_0000),
        ("v_ldexp_f32 v1, 0xffffff, -1", 0x80_0000),
        ("v_mov_b32 v2, 0xe0000000\nv_mov_b32 v3, 0x380fffff\nv_cvt_f32_f64 v1, v[2:3]", 0x80_0000),
        ("v_mov_b32 v2, 0x400\nv_mul_f16 v1.l, 0x3bff, v2.l", 0x400),
        ("v_cvt_f16_f32 v1.l, 0x387fe000", 0x400),
    ] {
        let result = |mode| run(text, &with([Preset::Mode(mode)])).vgpr(1, 0);
        assert_eq!([result(0x3f0), result(0x350)], [least_normal, 0], "{text}");
    }
    // A quarter of that denormal below, the result rounds into the normal range with all its bits.
    let text = "v_mov_b32 v2, 0x800000\nv_fma_f32 v1, -v2, 0x33000000, v2";
    assert_eq!(run(text, &with([Preset::Mode(0x350)])).vgpr(1, 0), 0x80_0000);
}

#[test]
fn packing_a_byte_rounds_by_the_mode() {
    let bytes = |value: f32| {
        let text = format!("v_cvt_pk_u8_f32 v1, {:#x}, 1, 7", value.to_bits());
        [0, 1, 2, 3].map(|rounding| run(&text, &with([Preset::Mode(0x3f0 | rounding)])).vgpr(1, 0) >> 8)
    };
    assert_eq!(bytes(1.75), [2, 2, 1, 1]);
    assert_eq!(bytes(2.5), [2, 3, 2, 2]);
    assert_eq!([bytes(255.5), bytes(-0.75), bytes(f32::NAN)], [[255; 4], [0; 4], [0; 4]]);
}

#[test]
fn a_numerator_is_scaled_up_to_exponent_24() {
    let scaled = |exponent: u32| {
        let launch = with([Preset::Vector(2, vec![exponent << 23]), Preset::Vector(3, vec![60 << 23])]);
        run("v_div_scale_f32 v1, null, v2, v3, v2", &launch).vgpr(1, 0) >> 23
    };
    assert_eq!([scaled(24), scaled(25)], [24 + 64, 25]);
}

#[test]
fn only_what_no_capture_settles_is_called_approximate() {
    let text = "v_rcp_f32 v1, v0\nv_dot2_f32_f16 v1, v0, v0, 0\nv_rcp_f64 v[2:3], 2.0\nv_fma_mixlo_f16 v1, v0, v0, v0";
    let approximate = run_with(text, &Launch::default(), &keeping_state()).approximate;
    assert_eq!(approximate.iter().map(|opcode| opcode.name()).collect::<Vec<_>>(), ["v_rcp_f64", "v_fma_mixlo_f16"]);
}

#[test]
fn the_mode_decides_flushing_scaling_and_overflow() {
    let result = |text: &str, mode: u32| run(text, &with([Preset::Mode(mode)])).vgpr(1, 0);
    let smallest_normal_halved = "v_mul_f32_e64 v1, 0x800000, 0.5";
    assert_eq!(result(smallest_normal_halved, 0x3f0), 0x40_0000);
    assert_eq!(result(smallest_normal_halved, 0x3c0), 0);
    assert_eq!(result(&format!("s_denorm_mode 15\n{smallest_normal_halved}"), 0x3c0), 0x40_0000);
    assert_eq!(result("v_mul_f32_e64 v1, 0x400000, 2.0", 0x3e0), 0);
    assert_eq!(result("v_add_f32_e64 v1, 1.0, 1.0 mul:4", 0x3f0), 2f32.to_bits());
    assert_eq!(result("v_add_f32_e64 v1, 1.0, 1.0 mul:4", 0x1c0), 8f32.to_bits());
    assert_eq!(result("v_add_f32_e64 v1, 0x7fc00000, 1.0 clamp", 0x3f0), 0);
    assert_eq!(result("v_mul_f16_e64 v1.l, 0x7bff, 2.0", 0x3f0), 0x7c00);
    assert_eq!(result("v_mul_f16_e64 v1.l, 0x7bff, 2.0", 0x3f0 | 1 << 23), 0x7bff);
    assert_eq!(result("v_max_f32_e64 v1, 0x7f800001, 1.0", 0x3f0), 0x7fc0_0001);
    assert_eq!(result("v_max_f32_e64 v1, 0x7f800001, 1.0", 0x1f0), 1f32.to_bits());
    assert_eq!(result("v_min_f32_e64 v1, 0, 0x80000000", 0x3f0), 0x8000_0000);
}
