//! Whole kernels, compared with no arguments given.

use crate::common::wavesim;
use crate::{bare_kernel, expect, expect_edit, kernel, pair};

/// `if (i < n) y[i] = x[i] * scale`, for `i` over the grid.
const SCALE: &str = "s_load_b256 s[4:11], s[0:1], 0 / v_lshl_add_u32 v0, s2, 6, v0 / s_waitcnt lgkmcnt(0) / \
    v_cmpx_gt_i32 s8, v0 / s_cbranch_execz .Lend / v_lshlrev_b32 v1, 2, v0 / global_load_b32 v2, v1, s[4:5] / \
    s_waitcnt vmcnt(0) / v_mul_f32 v2, s9, v2 / global_store_b32 v1, v2, s[6:7] / .Lend:";

pub fn scale() -> String {
    kernel("x:* y:* n:4 scale:4", SCALE)
}

#[test]
fn guards_pass_and_their_edges_are_tried() {
    for text in [scale(), bare_kernel(SCALE), kernel("all:24", SCALE)] {
        expect_edit("equal", &text, "v_lshlrev_b32 v1, 2, v0", "v_mul_lo_u32 v1, v0, 4");
        expect_edit("differs", &text, "v_mul_f32", "v_add_f32");
        expect_edit("differs", &text, "cmpx_gt_i32", "cmpx_ge_i32");
        expect_edit("differs", &text, "cmpx_gt_i32", "cmpx_gt_u32");
    }
}

#[test]
fn a_wrong_use_of_the_workgroup_id_shows() {
    expect_edit("differs", &scale(), "s2, 6", "s2, 5");
}

#[test]
fn the_sides_may_divide_the_same_work_differently() {
    let folder = pair(&scale(), &scale().replace("s2, 6", "s2, 5"));
    let halved = "compare a.s b.s --groups 3 --after-block 32";
    let result = folder.run(&format!("{halved} --after-groups 6 --after-lds 512 --json")).expect(0).json();
    let launches = |field: &str| ["before", "after"].map(|side| result[side]["launch"].pointer(field).unwrap().clone());
    assert_eq!(["/groups/0", "/block/0", "/lds_bytes"].map(launches), [[3, 6], [64, 32], [0, 512]]);
    // The same waves do the same work, in twice as many workgroups.
    let full = |side: &str| result["elsewhere"]["full_gpu_cycles_per_group"][side].as_f64().unwrap();
    assert!((0.75..1.33).contains(&(full("after") / full("before"))), "{}", result["elsewhere"]);

    folder.run(&format!("{halved} --after-groups 5")).expect(1).says("3 workgroups of 64, then 5 workgroups of 32");
    folder.run("compare a.s b.s --after-block 2048").expect(2).says("1 to 1024");
    pair("v_nop", "v_nop").run("compare a.s b.s --after-block 64").expect(2).says("one launch");
}

#[test]
fn costly_instructions_buy_fewer_trials() {
    let trials = |instruction: &str| {
        let text = format!(".rept 100 / {instruction} / .endr");
        expect("equal", &text, &text).json()["trials"].as_u64().unwrap()
    };
    assert!(2 * trials("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]") < trials("v_add_f32 v0, v1, v2"));
}

#[test]
fn a_lost_carry_in_an_address_shows() {
    let body = "s_load_b64 s[4:5], s[0:1], 0 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0) / \
        v_add_co_u32 v2, vcc_lo, s4, v1 / v_add_co_ci_u32 v3, null, s5, 0, vcc_lo / global_store_b32 v[2:3], v0, off";
    expect_edit("differs", &kernel("out:*", body), "v_add_co_ci_u32 v3, null, s5, 0, vcc_lo", "v_mov_b32 v3, s5");
}

#[test]
fn loops_are_short_and_run_more_than_once() {
    let body = "s_load_b128 s[4:7], s[0:1], 0 / v_lshlrev_b32 v1, 2, v0 / s_mov_b32 s8, 0 / s_waitcnt lgkmcnt(0) / \
        .Lloop: / v_mad_u32_u24 v0, v0, 3, s8 / s_add_u32 s8, s8, 1 / s_cmp_lt_u32 s8, s6 / s_cbranch_scc1 .Lloop / \
        global_store_b32 v1, v0, s[4:5]";
    let text = kernel("out:* n:4", body);
    let result = expect_edit("differs", &text, "3, s8", "3, 0").json();
    assert!((100..20_000).contains(&result["before"]["instructions"].as_u64().unwrap()));
    let endless = text.replace("s_add_u32 s8, s8, 1", "s_nop 0");
    let stopped = pair(&text, &endless).run("compare a.s b.s --json --budget 1000000").expect(1).json();
    assert!(stopped["difference"]["fault"].is_object());
}

#[test]
fn loaded_indices_and_pointers_lead_somewhere() {
    let body = "s_load_b128 s[4:7], s[0:1], 0 / v_lshlrev_b32 v1, 3, v0 / s_waitcnt lgkmcnt(0) / \
        global_load_b64 v[2:3], v1, s[4:5] / s_waitcnt vmcnt(0) / global_load_b32 v4, v[2:3], off / \
        s_waitcnt vmcnt(0) / global_store_b32 v1, v4, s[6:7]";
    let text = kernel("table:* out:*", body);
    expect_edit("equal", &text, "global_load_b32 v4, v[2:3], off", "global_load_b64 v[4:5], v[2:3], off");
    expect_edit("differs", &text, "v[2:3], off", "v[2:3], off offset:4");
}

/// Inverts a word if `mode` passes the test, and otherwise clears it.
fn by_mode(test: &str) -> String {
    let body = format!(
        "s_load_b128 s[4:7], s[0:1], 0 / v_mov_b32 v1, 0 / v_mov_b32 v2, 0 / s_waitcnt lgkmcnt(0) / {test} / \
         s_cbranch_scc0 .Lstore / global_load_b32 v2, v1, s[4:5] / s_waitcnt vmcnt(0) / v_not_b32 v2, v2 / \
         .Lstore: / global_store_b32 v1, v2, s[4:5]"
    );
    kernel("out:* mode:4", &body)
}

#[test]
fn a_path_behind_a_particular_argument_is_compared_and_checked() {
    let text = by_mode("s_cmp_eq_u32 s6, 77");
    expect_edit("differs", &text, "v_not_b32 v2,", "v_add_nc_u32 v2, 1,");
    let racy = text.replace("s_waitcnt vmcnt(0)", "");
    expect("hazard", &text, &racy);
    pair(&racy, "").run("check a.s").expect(1).says("missing-wait");
}

#[test]
fn a_change_that_never_ran_is_inconclusive() {
    let text = by_mode("s_mul_i32 s6, s6, 0x9e3779b1 / s_cmp_eq_u32 s6, 77");
    let changed = text.replace("v_not_b32", "v_bfrev_b32").replace("v_mov_b32 v1, 0", "s_nop 0\nv_mov_b32 v1, 0");
    pair(&text, &changed).run("compare a.s b.s --effort 0").expect(3).says("--arg");
    expect("differs", &text, &changed);
}

#[test]
fn a_difference_names_the_buffer_the_values_and_the_store() {
    let folder =
        pair(&scale(), &scale().replace("v_mul_f32 v2, s9, v2", "v_max_f32 v2, 0, v2 / v_min_f32 v2, 4.0, v2"));
    let line = "compare a.s b.s --arg x=f32[64]:iota --arg y=f32[64]:zero --arg n=i32:64 --arg scale=f32:1";
    let found = folder.run(&format!("{line} --json")).expect(1).json()["difference"].take();
    assert_eq!((&found["buffer"], &found["offset"]), (&"argument 1 (y)".into(), &20.into()));
    assert_eq!([&found["before"]["value"], &found["after"]["value"]], ["5.0", "4.0"]);
    assert_eq!([&found["before"]["written_by"]["line"], &found["before"]["written_by"]["lane"]], [11, 5]);
    folder.run(line).says("byte 20 of argument 1 (y)").says("global_store_b32");
}

#[test]
fn a_sample_gives_a_verdict_on_values_unless_it_is_unchecked() {
    let folder = pair(&scale(), &scale().replace("v_mul_f32", "v_add_f32"));
    let line = "compare a.s b.s --groups 40000 --sample --savings never";
    folder.run(line).expect(1).says("from a sample");
    folder.run(&format!("{line} --no-check")).expect(3).says("--sample");
    folder.run("compare a.s a.s --groups 2000 --sample --savings never --trials 2").expect(0);
}

#[test]
fn the_reproducers_have_their_verdicts_and_savings() {
    let results = wavesim(&["reproducers", "--json"]).expect(0).json()["reproducers"].take();
    let named =
        |name: &str| &results.as_array().unwrap().iter().find(|case| case["name"] == name).unwrap()["comparison"];
    for (name, added_vgprs) in
        [("shared-half", 1), ("silu-gate", 1), ("descriptor-reuse", 0), ("descriptor-fragment", 0)]
    {
        let result = named(name);
        assert!(result["cycles_recovered"].as_i64().unwrap() > 200, "{name}");
        assert_eq!(result["after"]["vgprs"], result["before"]["vgprs"].as_u64().unwrap() + added_vgprs, "{name}");
    }
    wavesim(&["reproducers", "shared-half"]).expect(0).says("GPU full").says("memory latency at 200%");
}
