//! What counts as a result, and what is said about all that does not.

use crate::{expect, expect_edit, kernel, pair};

#[test]
fn nothing_is_live_after_s_endpgm() {
    let through = |temporary: &str, offset: u32| {
        format!(
            "v_not_b32 {temporary}, v0 / ds_store_b32 v1, {temporary} offset:{offset} / scratch_store_b32 off, v0, off \
             offset:{offset} / global_store_b32 v[4:5], {temporary}, off / s_mov_b32 exec_lo, {offset} / s_endpgm"
        )
    };
    let equal = expect("equal", &through("v2", 4), &through("v3", 8)).json();
    assert_eq!(equal["assumed_dead"], serde_json::json!([]));
    expect_edit("differs", &through("v2", 4), "v_not_b32", "v_bfrev_b32");
    expect("inconclusive", "v_mov_b32 v1, 1 / s_endpgm", "v_mov_b32 v1, 2 / s_endpgm").says("--live-out");
    pair("v_mov_b32 v1, 1 / s_endpgm", "v_mov_b32 v1, 2 / s_endpgm").run("compare a.s b.s --live-out v1").expect(1);
}

#[test]
fn only_the_waves_that_go_on_have_results() {
    let text = "s_cmp_eq_u32 s0, 0 / s_cbranch_scc0 on / v_mov_b32 v1, 1 / s_endpgm / on: v_mov_b32 v1, 2";
    expect_edit("equal", text, "v1, 1", "v1, 3");
    expect_edit("differs", text, "v1, 2", "v1, 3");
    let store = "global_store_b32 v[0:1], v2, off";
    expect("inconclusive", &format!("{store} / s_endpgm"), store).says("only BEFORE ends the wave");
}

#[test]
fn exec_and_mode_are_results_whichever_side_writes_them() {
    let add = "v_add_nc_u32 v1, v0, v0";
    for change in ["s_mov_b32 exec_lo, 1", "v_cmpx_gt_u32 v0, v1", "s_round_mode 3", "s_setreg_b32 hwreg(1, 4, 2), s0"]
    {
        let changed = format!("{add} / {change}");
        expect("differs", add, &changed);
        expect("differs", &changed, add);
        pair(add, &changed).run("compare a.s b.s --live-out v1").expect(0).says("provided that");
    }
    expect("equal", add, &format!("s_mov_b32 s0, exec_lo / s_mov_b32 exec_lo, 0 / s_mov_b32 exec_lo, s0 / {add}"));
    expect("equal", &format!("s_denorm_mode 12 / {add}"), &format!("s_setreg_imm32_b32 hwreg(1, 4, 4), 12 / {add}"));
    pair(add, &format!("{add} / s_round_mode 3")).run("compare a.s b.s --live-out mode").expect(1).says("mode");
}

#[test]
fn a_write_to_mode_that_matches_the_default_still_counts() {
    expect_edit("differs", "s_round_mode 0 / v_add_f32 v1, v0, v2", "s_round_mode 0", "s_nop 0");
    expect_edit("differs", "s_denorm_mode 15 / v_add_f32 v1, v0, v2 / s_denorm_mode 12", "s_denorm_mode 15", "s_nop 0");
}

#[test]
fn scratch_is_a_result_unless_it_is_a_function_s_frame() {
    let (add, spill) = ("v_add_nc_u32 v2, v0, v1", "scratch_store_b32 off, v40, s32 offset:4");
    let spilling = format!("{spill} / {add}");
    expect("differs", &spilling, add);
    expect("inconclusive", add, &spilling).says("only AFTER stores");
    expect("inconclusive", &spilling, &format!("{} / {spilling}", spill.replace(":4", ":64")));
    pair(&spilling, add).run("compare a.s b.s --live-out v2").expect(0).says("provided that scratch is dead");
    expect("equal", &format!("{spilling} / s_setpc_b64 s[30:31]"), &format!("{add} / s_setpc_b64 s[30:31]"));
}

#[test]
fn a_register_that_only_after_writes_is_a_condition_of_the_verdict() {
    let done = pair("v_mov_b32 v1, v0", "v_not_b32 v3, v0 / v_not_b32 v1, v3").run("compare a.s b.s").expect(0);
    assert!(done.stdout.starts_with("equal, provided that v3 is dead after the fragment:"), "{}", done.stdout);
}

#[test]
fn a_load_that_only_after_leaves_pending_is_not_judged() {
    let load = "global_load_b32 v4, v[0:1], off";
    expect("inconclusive", &format!("{load} / s_waitcnt vmcnt(0)"), load).says("load into v4 pending");
    expect("equal", load, &format!("{load} / s_waitcnt vmcnt(0)"));
}

#[test]
fn an_indexed_move_has_results_and_needs_waits_where_m0_points() {
    expect_edit("differs", "s_mov_b32 m0, 9 / v_movreld_b32 v4, v0", "v4, v0", "v4, v1");
    expect_edit("differs", "s_mov_b32 m0, 9 / s_movreld_b32 s4, s0", "s4, s0", "s4, s1");
    expect("equal", "s_mov_b32 m0, 9 / v_mov_b32 v13, v0", "s_mov_b32 m0, 9 / v_movreld_b32 v4, v0");
    let read = "global_load_b32 v6, v[0:1], off / s_mov_b32 m0, 2 / s_waitcnt vmcnt(0) / v_movrels_b32 v2, v4";
    expect_edit("hazard", read, "s_waitcnt vmcnt(0)", "s_nop 0");
}

#[test]
fn undefined_symbols_have_addresses_and_contents_of_their_own() {
    let in_lds = "v_mov_b32 v0, first@abs32@lo / ds_store_b32 v0, v1";
    expect_edit("differs", in_lds, "first", "second");
    expect_edit("equal", in_lds, "v_mov_b32 v0, first@abs32@lo", "s_mov_b32 s0, first@abs32@lo / v_mov_b32 v0, s0");
    let address = |name: &str| {
        format!("s_getpc_b64 s[0:1] / s_add_u32 s0, s0, {name}@rel32@lo+4 / s_addc_u32 s1, s1, {name}@rel32@hi+12")
    };
    let copy = |from: &str, to: &str| {
        let (load, store) = (
            "s_load_b32 s2, s[0:1], 0 / s_waitcnt 0",
            "v_mov_b32 v0, 0 / v_mov_b32 v1, s2 / global_store_b32 v0, v1, s[0:1]",
        );
        format!("{} / {load} / {} / {store} / s_endpgm", address(from), address(to))
    };
    expect("equal", &copy("a", "b"), &format!("v_nop / {}", copy("a", "b")));
    expect("differs", &copy("a", "b"), &copy("c", "b"));
    expect("differs", &copy("a", "b"), &copy("a", "c"));
}

#[test]
fn two_mapped_buffers_hold_different_data() {
    let load =
        |base: &str| format!("v_mov_b32 v0, {base} / v_mov_b32 v1, 0 / global_load_b32 v0, v[0:1], off / s_waitcnt 0");
    pair(&load("0x1000"), &load("0x2000")).run("compare a.s b.s --mem 0x1000=u32[4] --mem 0x2000=u32[4]").expect(1);
}

#[test]
fn a_difference_that_only_the_choice_of_nan_makes_is_a_note() {
    let bits_of_sum = "v_add_f32 v2, v0, v1 / v_add_nc_u32 v2, 1, v2";
    let swapped = expect_edit("equal", bits_of_sum, "v0, v1", "v1, v0").json();
    assert!(swapped["nan_dependent"].as_u64() > Some(0) && swapped["notes"].to_string().contains("NaN"), "{swapped}");
    expect_edit("differs", bits_of_sum, "v_add_f32 v2, v0, v1", "v_sub_f32 v2, v0, v1");
}

#[test]
fn what_could_not_be_compared_is_not_called_equal() {
    let store = "s_load_b64 s[4:5], s[0:1], 0 / s_waitcnt 0 / global_store_b8 v0, v0, s[4:5]";
    expect("inconclusive", &kernel("out:* n:4 m:4", store), &kernel("out:* n:8 m:4", store))
        .says("different arguments");

    let counts = "s_getpc_b64 s[6:7] / s_add_u32 s6, s6, count@rel32@lo+4 / s_addc_u32 s7, s7, count@rel32@hi+12 / \
                  global_store_b8 v0, v0, s[6:7]";
    let with_global = kernel("out:*", &format!("{store} / {counts}")) + ".data\ncount: .zero 64\n";
    expect("inconclusive", &with_global, &kernel("out:*", store)).says("device global `count`");

    let wmma = |lanes: &str| {
        let fill = format!("v_and_b32 v1, {lanes}, v0 / v_mov_b32 v2, v1 / v_mov_b32 v4, 0 / v_mov_b32 v5, 0");
        format!(
            "{fill} / v_wmma_i32_16x16x16_iu4 v[8:15], v[1:2], v[4:5], 1 / global_store_b32 v[6:7], v8, off / s_endpgm"
        )
    };
    pair(&wmma("15"), &wmma("31")).run("compare a.s b.s --reg v0=id").expect(3).says("upper lanes");
}

#[test]
fn hardware_ids_differ_from_field_to_field() {
    let read = "s_getreg_b32 s0, hwreg(HW_REG_HW_ID1, 10, 3)";
    expect_edit("differs", read, "10, 3", "18, 3");
    expect_edit("differs", read, "ID1", "ID2");
}
