//! Each scalar float instruction gives the bits of its VALU counterpart, in every mode.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Class, Format, Opcode, Type, WaveSize};
use wavesim_sim::Preset;
use wavesim_sim::exec::{ExecOptions, execute};
use wavesim_testkit::samples::any_word;

use crate::{first_wave, fragment, keeping_state, run, sgprs, with};

/// The scalar instruction on s0, s1 and the accumulator s2, and its counterpart on the same values in v0 to v2.
/// They leave their results in s2 and v2.
fn both(opcode: Opcode) -> String {
    let (info, name) = (opcode.info(), &opcode.name()[2..]);
    let half = |ty: Type| if matches!(ty, Type::F16 | Type::WordF16) { ".l" } else { "" };
    let sources = |file: &str| {
        let register = |n: usize| format!("{file}{n}{}", if file == "v" { half(info.src[n]) } else { "" });
        match opcode {
            Opcode::s_fmaak_f32 => format!("{}, {}, 0x3fc00001", register(0), register(1)),
            Opcode::s_fmamk_f32 => format!("{}, 0x3fc00001, {}", register(0), register(1)),
            _ => (0..info.src.len()).map(register).collect::<Vec<_>>().join(", "),
        }
    };
    let (scalar, vector) = (sources("s"), sources("v"));
    let code = match info.dst {
        _ if opcode == Opcode::s_cvt_hi_f32_f16 => format!("s_{name} s2, s0\nv_cvt_f32_f16 v2, v0.h"),
        Some(Type::F16) => format!("s_{name} s2, {scalar}\nv_{name} v2.l, {vector}\nv_mov_b16 v2.h, 0"),
        Some(_) => format!("s_{name} s2, {scalar}\nv_{name} v2, {vector}"),
        None => format!(
            "s_{name} {scalar}\ns_cselect_b32 s2, 1, 0\nv_{name} vcc_lo, {vector}\nv_cndmask_b32 v2, 0, 1, vcc_lo"
        ),
    };
    format!("v_mov_b32 v0, s0\nv_mov_b32 v1, s1\nv_mov_b32 v2, s2\n{code}")
}

#[test]
fn every_opcode_agrees_with_the_valu() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    for opcode in Opcode::all().filter(|opcode| opcode.class() == Class::SaluFloat) {
        let program = fragment(&both(opcode), WaveSize::Wave32);
        for trial in 0..400 {
            let mode = if trial % 2 == 0 { 0x3f0 } else { rng.next_u32() & (0x3ff | 1 << 23) };
            let [a, mut b, c] = [(); 3].map(|()| any_word(rng));
            if opcode.format() == Format::Sopc && trial % 5 == 0 {
                b = a;
            }
            let launch = with([sgprs(0, u64::from(b) << 32 | u64::from(a)), sgprs(2, c.into()), Preset::Mode(mode)]);
            let options = ExecOptions { canonical_nans: trial % 7 == 0, ..keeping_state() };
            let wave = first_wave(execute(&program, &launch, &options, None));
            assert_eq!(wave.scalar(2), wave.vgpr(2, 0), "{opcode:?} of {a:#x}, {b:#x}, {c:#x} in mode {mode:#x}");
        }
    }
}

#[test]
fn constants_have_the_operands_type_and_scc_is_kept() {
    let code = "s_cmp_eq_u32 0, 0\ns_add_f16 s0, 2.0, 1.5\ns_cvt_f32_f16 s1, 0.5\ns_cvt_hi_f32_f16 s2, 0x40003c00
        s_cvt_hi_f32_f16 s3, 4.0\ns_fmamk_f32 s4, 2.0, 3.0, 1.0\ns_mul_f32 s5, 0, 1.0\ns_cselect_b32 s6, 1, 0";
    let wave = run(code, &with([]));
    let floats = [0.5, 2.0, 4.0, 7.0, 0.0].map(f32::to_bits);
    assert_eq!((0..7).map(|sgpr| wave.scalar(sgpr)).collect::<Vec<_>>(), [&[0x4300][..], &floats, &[1]].concat());
}

#[test]
fn dpp_moves_only_the_vgpr_beside_a_scalar_source() {
    let code = "v_mbcnt_lo_u32_b32 v0, -1, 0\ns_mov_b32 s2, 100
        v_add_nc_u32 v1, v0, s2 row_xmask:1\nv_sub_nc_u32 v2, v0, 7 dpp8:[7,6,5,4,3,2,1,0]";
    let wave = run(code, &with([]));
    for lane in 0..32 {
        let expected = [(lane ^ 1) + 100, (lane ^ 7u32).wrapping_sub(7)];
        assert_eq!([1, 2].map(|vgpr| wave.vgpr(vgpr, lane as usize)), expected);
    }
}
