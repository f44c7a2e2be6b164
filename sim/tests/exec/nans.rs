//! The signs and payloads of NaNs.

use wavesim_sim::exec::{ExecOptions, Host};
use wavesim_sim::{Launch, Preset};

use crate::{first_wave, keeping_state, run_with, with};

/// A negative NaN with a payload, whether it is read as an f32, as two halves, or twice over as an f64.
const NAN: u32 = 0xfff9_ffa5;

#[test]
fn a_nan_keeps_its_sign_and_payload_and_an_invalid_operation_gives_the_negative_one() {
    // v[2:3] and v[4:5] are signalling as f64, v6 and v7 as f32, and both halves of v8 as f16.
    let words = [1, 0x7ff0_0002, 3, 0xfff0_0004, 0x7f81_2345, 0xff80_0006, 0xfc08_7c07, 0x7f80_0000];
    let lds = |text: &str| format!("v_mov_b32 v0, 0\nds_store_b32 v0, v6\n{text}\nds_load_b32 v1, v0");
    for (text, with_ieee, without) in [
        ("v_mul_f32 v1, 0, v9", 0xffc0_0000, 0xffc0_0000),
        ("v_sub_f32 v1, v9, v9", 0xffc0_0000, 0xffc0_0000),
        ("v_sub_f32 v1, v7, v6", 0xffc0_0006, 0xff80_0006),
        ("v_mov_b32 v1, v6\nv_fmac_f32 v1, v9, v7", 0xffc0_0006, 0xff80_0006),
        ("v_mov_b32 v1, v6\nv_fmac_f32 v1, v9, v10", 0xffc0_0000, 0xffc0_0000),
        ("v_add_f64 v[0:1], v[4:5], v[2:3]", 0xfff8_0004, 0xfff0_0004),
        ("v_fma_f64 v[0:1], 1.0, 1.0, v[2:3]", 0x7ff8_0002, 0x7ff0_0002),
        ("v_mul_f64 v[0:1], 0, 0x7ff00000", 0xfff8_0000, 0xfff8_0000),
        ("v_pk_mul_f16 v1, v9, v8 op_sel_hi:[0,1]", 0xfe08_7e07, 0xfc08_7c07),
        ("v_pack_b32_f16 v1, v8.h, v8.l", 0x7e07_fe08, 0x7c07_fc08),
        ("v_ldexp_f32 v1, v7, 1", 0xffc0_0006, 0xff80_0006),
        ("v_cvt_f32_f16 v1, v8.h", 0xffc1_0000, 0xff81_0000),
        ("v_cvt_f16_f32 v1.l, v7", 0xfe00, 0xfe00),
        ("v_cvt_i32_f32 v1, v6", 0, 0),
        ("v_cvt_floor_i32_f32 v1, v6", 0x7fff_ffff, 0x7fff_ffff),
        ("v_cvt_nearest_i32_f32 v1, v7", 0x8000_0000, 0x8000_0000),
        (&lds("ds_add_f32 v0, v7"), 0xffc0_0006, 0xffc0_0006),
    ] {
        // Rounding toward zero takes another way, through soft float.
        for (mode, wanted) in [(0x3f0, with_ieee), (0x3ff, with_ieee), (0x1f0, without), (0x1ff, without)] {
            let vgprs = (2..).zip(words).map(|(vgpr, word)| Preset::Vector(vgpr, vec![word]));
            let launch = Launch { dynamic_lds_bytes: 64, ..with(vgprs.chain([Preset::Mode(mode)])) };
            for host in Host::available() {
                let wave = first_wave(run_with(text, &launch, &ExecOptions { host, ..keeping_state() }));
                assert_eq!(wave.vgpr(1, 0), wanted, "{text}, MODE {mode:#x}, {host:?}");
            }
        }
    }
}

#[test]
fn canonical_nans_replace_those_of_float_operations_only() {
    let launch = Launch { dynamic_lds_bytes: 64, ..with((1..32).map(|vgpr| Preset::Vector(vgpr, vec![NAN]))) };
    let atomic = |text: &str| format!("v_mov_b32 v0, 0\nds_store_b32 v0, v2\n{text}\nds_load_b32 v1, v0");
    for (text, wanted) in [
        ("v_add_f32 v1, v2, v3", 0x7fc0_0000),
        ("v_fmac_f32 v1, v2, v3", 0x7fc0_0000),
        ("v_dual_mul_f32 v1, v2, v3 :: v_dual_mov_b32 v4, v5", 0x7fc0_0000),
        ("v_max3_f32 v1, v2, v3, v4", 0x7fc0_0000),
        ("v_rcp_f32 v1, v2", 0x7fc0_0000),
        ("v_sqrt_f32 v1, -1.0", 0x7fc0_0000),
        ("v_fma_mix_f32 v1, v2, v3, v4", 0x7fc0_0000),
        ("v_dot2_f32_f16 v1, v2, v3, v4", 0x7fc0_0000),
        ("v_wmma_f32_16x16x16_f16 v[1:8], v[9:16], v[17:24], v[1:8]", 0x7fc0_0000),
        ("v_wmma_f16_16x16x16_f16 v[1:8], v[9:16], v[17:24], v[1:8]", 0xfff9_7e00),
        ("v_wmma_bf16_16x16x16_bf16 v[1:8], v[9:16], v[17:24], v[1:8]", 0xfff9_7fc0),
        ("v_ldexp_f64 v[0:1], v[2:3], 1", 0x7ff8_0000),
        ("v_cvt_f16_f32 v1.l, v2", 0xfff9_7e00),
        ("v_fma_mixhi_f16 v1, v2, v3, v4", 0x7e00_ffa5),
        ("v_dot2_bf16_bf16 v1.l, v2, v3, v4.l", 0xfff9_7fc0),
        ("v_pk_min_f16 v1, v2, v3", 0x7e00_7e00),
        ("v_cvt_pk_rtz_f16_f32 v1, v2, v3", 0x7e00_7e00),
        (&atomic("ds_cmpstore_f32 v0, v2, v2"), NAN),
        (&atomic("ds_add_f32 v0, v2"), 0x7fc0_0000),
        ("v_mov_b32 v1, v2", NAN),
        ("v_cndmask_b32_e64 v1, |v2|, |v3|, vcc_lo", NAN & 0x7fff_ffff),
        ("v_pack_b32_f16 v1, v2.l, v2.h", NAN),
    ] {
        for host in Host::available() {
            let options = ExecOptions { canonical_nans: true, host, ..keeping_state() };
            assert_eq!(first_wave(run_with(text, &launch, &options)).vgpr(1, 0), wanted, "{text}");
        }
    }
}
