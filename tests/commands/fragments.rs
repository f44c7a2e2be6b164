//! Instructions as they are pasted from a report.

use crate::{expect, expect_edit, pair};

const PAIRED: &str = "ds_load_2addr_b64 v[2:5], v2 offset1:1 / s_wait_dscnt 0";
const ADDRESS_LAST: &str = "ds_load_b64 v[4:5], v2 offset:8 / ds_load_b64 v[2:3], v2 / s_wait_dscnt 0";
const LOW_FIRST: &str = "ds_load_b64 v[2:3], v2 / ds_load_b64 v[4:5], v2 offset:8 / s_wait_dscnt 0";

#[test]
fn splitting_a_paired_load() {
    expect("equal", PAIRED, ADDRESS_LAST);
    expect("hazard", PAIRED, LOW_FIRST);
    expect("fixed", LOW_FIRST, ADDRESS_LAST);
    expect("differs", PAIRED, &LOW_FIRST.replacen(" / ", " / s_wait_dscnt 0 / ", 1));
}

#[test]
fn the_race_bites_under_injected_delay_and_a_seed_repeats_it() {
    let witness = |after, options: &str| {
        pair(PAIRED, after).run(&format!("compare a.s b.s --json --writeback timed {options}")).json()["witness"].take()
    };
    let racy = witness(LOW_FIRST, "--trials 60");
    let count = |name: &str| racy[name].as_u64().unwrap();
    assert!(count("right") > 0 && count("wrong") > 0, "{racy}");
    assert_eq!(count("right") + count("wrong") + count("torn"), 60);
    assert_eq!(witness(LOW_FIRST, &format!("--trials 1 --seed {}", count("seed")))["right"], 0);
    assert_eq!(witness(ADDRESS_LAST, "--trials 60")["right"], 60);
}

#[test]
fn equivalent_rewrites_are_equal() {
    for (before, after) in [
        ("v_mul_lo_u32 v1, v0, 8", "v_lshlrev_b32 v1, 3, v0"),
        ("v_mul_f32 v2, v0, v1 / v_xor_b32 v2, 0x80000000, v2", "v_mul_f32 v2, -v0, v1"),
        ("v_add_f64 v[0:1], v[2:3], v[4:5]", "v_add_f64 v[0:1], v[4:5], v[2:3]"),
        ("ds_store_2addr_b32 v0, v1, v2 offset1:1", "ds_store_b32 v0, v2 offset:4 / ds_store_b32 v0, v1"),
        ("ds_store_b32 v0, v2 / ds_store_b32 v1, v3", "ds_store_b32 v1, v3 / ds_store_b32 v0, v2"),
        (
            "global_store_b64 v[0:1], v[2:3], off",
            "global_store_b32 v[0:1], v3, off offset:4 / global_store_b32 v[0:1], v2, off",
        ),
        (
            "buffer_load_b64 v[2:3], v0, s[4:7], 0 offen",
            "buffer_load_b32 v3, v0, s[4:7], 0 offen offset:4 / buffer_load_b32 v2, v0, s[4:7], 0 offen",
        ),
        (
            "scratch_load_b64 v[0:1], off, s32 offset:8",
            "scratch_load_b32 v0, off, s32 offset:8 / scratch_load_b32 v1, off, s32 offset:12",
        ),
    ] {
        expect("equal", before, after);
    }
}

#[test]
fn faults_that_need_particular_values_show() {
    for (text, old, new) in [
        ("v_mul_lo_u32 v2, v0, v1", "v_mul_lo_u32", "v_mul_u32_u24"),
        ("v_cmp_lt_u32 vcc_lo, v0, v1", "_lt_", "_le_"),
        ("v_cmp_lt_f32 vcc_lo, v0, v1", "_lt_", "_nge_"),
        ("v_cmp_gt_u32 vcc_lo, 0x12345, v0", "_gt_", "_ge_"),
        ("s_cmp_lt_i32 s0, s1", "i32", "u32"),
        ("s_cmp_eq_u32 s0, 0x4d2", "0x4d2", "0x4d3"),
        ("v_add_f32 v1, 0, v0", "v_add_f32 v1, 0,", "v_mov_b32 v1,"),
        ("v_rndne_f32 v1, v0", "v_rndne_f32 v1, v0", "v_add_f32 v1, 0.5, v0 / v_floor_f32 v1, v1"),
        ("v_mul_f32 v3, v0, v1 / v_add_f32 v3, v3, v2", "v_add_f32 v3, v3,", "v_fma_f32 v3, v0, v1,"),
        ("global_load_d16_b16 v1, v0, s[0:1]", "d16_b16", "u16"),
        ("s_lshl_b64 s[0:1], s[2:3], s4", "s_lshl", "s_and_b32 s5, s4, 31 / s_lshl_b64 s[0:1], s[2:3], s5 ;"),
        ("ds_load_u8 v1, v0", "u8", "i8"),
        ("ds_store_b32 v0, v1 offset:4", ":4", ":8"),
        ("scratch_store_b32 off, v1, s32 offset:4", "v1", "v2"),
        ("s_cselect_b32 s0, s1, s2", "s_cselect_b32 s0, s1, s2", "s_mov_b32 s0, s1"),
    ] {
        expect_edit("differs", text, old, new);
    }
}

#[test]
fn pointers_are_followed_through_the_arguments_of_a_pasted_kernel() {
    let text = "s_load_b128 s[4:7], s[0:1], 0 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0) / \
                global_load_b32 v2, v1, s[4:5] / s_waitcnt vmcnt(0) / global_store_b32 v1, v2, s[6:7]";
    expect_edit("equal", text, "v_lshlrev_b32 v1, 2, v0", "v_mul_lo_u32 v1, 4, v0");
    expect_edit("differs", text, "v2, s[6:7]", "v2, s[4:5]");
}

#[test]
fn a_difference_names_the_register_the_lane_and_the_instruction() {
    let folder = pair("v_mov_b32 v1, v0", "v_nop / v_min_u32 v1, 4, v0");
    let found = folder.run("compare a.s b.s --reg v0=id --json").expect(1).json()["difference"].take();
    assert_eq!((&found["register"], &found["work_item"]), (&"v1".into(), &5.into()));
    assert_eq!((&found["before"]["value"], &found["after"]["value"]), (&"5".into(), &"4".into()));
    assert_eq!(found["after"]["written_by"]["line"], 2);
}

#[test]
fn live_out_narrows_the_comparison_and_new_registers_are_listed() {
    let (in_v2, in_v3) = ("v_not_b32 v2, v0 / v_not_b32 v1, v2", "v_not_b32 v3, v0 / v_not_b32 v1, v3");
    pair(in_v2, in_v3).run("compare a.s b.s").expect(1).says("--live-out");
    pair(in_v2, in_v3).run("compare a.s b.s --live-out v1").expect(0);
    assert_eq!(expect("equal", "v_mov_b32 v1, v0", in_v3).json()["only_after_writes"][0], "v3");
}

#[test]
fn nothing_written_is_inconclusive_unless_the_programs_are_identical() {
    expect("inconclusive", "s_nop 0", "s_nop 1").says("--live-out");
    expect("equal", "s_nop 0", "s_nop 0");
}

#[test]
fn a_tolerance_admits_other_rounding_and_nothing_more() {
    let unfused = "v_mul_f32 v3, v0, v1 / v_add_f32 v3, v3, v2";
    pair(unfused, "v_fma_f32 v3, v0, v1, v2").run("compare a.s b.s --ulps 2").expect(0).says("within the tolerance");
    pair(unfused, "v_fma_f32 v3, |v0|, v1, v2").run("compare a.s b.s --ulps 2").expect(1);
    pair("v_add_nc_u32 v1, 1, v0", "v_add_nc_u32 v1, 2, v0").run("compare a.s b.s --ulps 2").expect(1);
}

#[test]
fn registers_start_and_end_as_asked() {
    let done = pair("v_add_nc_u32 v1, s3, v0 / s_add_u32 s4, s3, -1", "")
        .run("run a.s --functional --registers --json --fill zero --block 3 --reg v0=id --reg s3=0x10");
    let registers = done.expect(0).json()["registers"].take();
    assert_eq!(registers["v1"], serde_json::json!([16, 17, 18]));
    assert_eq!([&registers["s4"], &registers["scc"], &registers["exec"]], [15, 1, 7]);
}
