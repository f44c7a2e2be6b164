//! Changes that are wrong at one value, or far from any that the trials choose.

use crate::fair_inputs::{differs, kernels};

const LOAD: &str = "global_load_b32 v2, v1, s[6:7] / s_waitcnt vmcnt(0)";

#[test]
fn a_comparison_of_computed_floats_is_steered_to_its_boundary() {
    let body = |compare| {
        format!(
            "{LOAD} / v_fmaak_f32 v2, 0.5, v2, 0x40490fdb / v_sqrt_f32 v2, v2 / s_waitcnt_depctr 0xfff / \
             {compare} vcc_lo, 0x41f4cccd, v2 / v_cndmask_b32 v2, 0, 1, vcc_lo"
        )
    };
    differs(&kernels(&body("v_cmp_lt_f32"), &body("v_cmp_le_f32")));
    // These two agree even on a NaN.
    let negated = body("v_cmp_nlt_f32").replace("v2, 0, 1, vcc_lo", "v2, 1, 0, vcc_lo");
    kernels(&body("v_cmp_lt_f32"), &negated).run("compare a.s b.s").expect(0);
}

#[test]
fn a_change_behind_a_narrow_guard_is_reached() {
    let body = |value| {
        format!(
            "v_mov_b32 v2, 0 / s_mul_i32 s9, s8, 37 / s_add_i32 s9, s9, 11 / s_cmp_eq_u32 s9, 4567883 / \
             s_cbranch_scc0 done / v_mov_b32 v2, {value} / done:"
        )
    };
    let difference = differs(&kernels(&body(1), &body(2)));
    let n: u32 = difference["inputs"][2]["value"].as_str().unwrap()["i32:".len()..].parse::<i32>().unwrap() as u32;
    assert_eq!(n.wrapping_mul(37).wrapping_add(11), 4_567_883);
}

#[test]
fn a_hash_is_undone() {
    let round = |factor| format!("v_mul_lo_u32 v2, {factor}, v2 / v_lshrrev_b32 v3, 13, v2 / v_xor_b32 v2, v2, v3");
    let hash = format!("{LOAD} / {} / {}", round("0x85ebca6b"), round("0xc2b2ae35"));
    let folder =
        kernels(&format!("{hash} / v_cmp_ne_u32 vcc_lo, 0x7eadbeef, v2 / v_cndmask_b32 v2, 0, v2, vcc_lo"), &hash);
    assert_eq!(differs(&folder)["after"]["bits"], "0x7eadbeef");
}

#[test]
fn loops_are_made_long() {
    let body = |count| {
        format!(
            "{count} / s_mov_b32 s10, 0 / again: / s_add_i32 s10, s10, 1 / s_cmp_lt_u32 s10, s9 / s_cbranch_scc1 again / \
             v_mov_b32 v2, s10"
        )
    };
    differs(&kernels(&body("s_mov_b32 s9, s8"), &body("s_and_b32 s9, s8, 0xffff")));
}

#[test]
fn the_search_is_the_same_on_any_number_of_threads() {
    let body = |compare| {
        format!(
            "{LOAD} / v_mul_f32 v2, 0x3ebd70a4, v2 / {compare} vcc_lo, 0x41320000, v2 / v_cndmask_b32 v2, 0, 1, vcc_lo"
        )
    };
    let folder = kernels(&body("v_cmp_lt_f32"), &body("v_cmp_le_f32"));
    let [one, three] =
        [1, 3].map(|threads| folder.run(&format!("compare a.s b.s --threads {threads}")).expect(1).stdout);
    assert_eq!(one, three);
}
