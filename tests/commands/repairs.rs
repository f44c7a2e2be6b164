//! `fixed`: BEFORE breaks a rule, and AFTER must still give one of its legal outcomes.

use crate::{bare_kernel, expect, kernel, pair};

/// Runs `body` between loading v2 from the second argument and storing v3 to the first. v1 is the lane's offset.
fn between_load_and_store(body: &str) -> String {
    let start = "s_load_b128 s[4:7], s[0:1], 0 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0)";
    let load = "global_load_b32 v2, v1, s[6:7] / s_waitcnt vmcnt(0)";
    kernel("out:* x:*", &format!("{start} / {load} / {body} / global_store_b32 v1, v3, s[4:5]"))
        .replace(".end_amdhsa_kernel", ".amdhsa_group_segment_fixed_size 256\n.end_amdhsa_kernel")
        .replace(".max_flat_workgroup_size: 64", ".reqd_workgroup_size: [64, 1, 1]")
}

#[track_caller]
fn expect_bodies(verdict: &str, before: &str, after: &str) {
    expect(verdict, &between_load_and_store(before), &between_load_and_store(after));
}

#[test]
fn a_cured_hazard_does_not_excuse_another_value() {
    let (early, cured) = ("v_rcp_f32 v4, v2", "v_rcp_f32 v4, v2 / s_waitcnt_depctr 0xfff");
    expect_bodies("fixed", &format!("{early} / v_mov_b32 v3, v4"), &format!("{cured} / v_mov_b32 v3, v4"));
    expect_bodies("differs", &format!("{early} / v_mov_b32 v3, v4"), &format!("{cured} / v_mov_b32 v3, 0"));
}

#[test]
fn a_load_that_is_not_waited_for_may_land_early_or_late() {
    let racy = "v_mov_b32 v4, v2 / global_load_b32 v4, v[0:1], off / v_not_b32 v5, v4 / s_waitcnt vmcnt(0)";
    let landed = "global_load_b32 v4, v[0:1], off / s_waitcnt vmcnt(0)";
    expect("fixed", racy, &format!("{landed} / v_not_b32 v5, v4"));
    let late = expect("fixed", racy, &format!("{landed} / v_not_b32 v5, v2"));
    assert!(late.json()["other_outcomes"].as_u64() > Some(0));
    expect("differs", racy, &format!("{landed} / v_bfrev_b32 v5, v4"));
}

#[test]
fn a_load_that_destroys_its_own_address_faults_only_if_it_lands_early() {
    let (low, high) = ("global_load_b64 v[0:1], v[0:1], off", "global_load_b32 v2, v[0:1], off offset:8");
    let racy = format!("{low} / {high} / s_waitcnt vmcnt(0)");
    expect("fixed", &racy, &format!("{high} / {low} / s_waitcnt vmcnt(0)"));
    expect("differs", &racy, &format!("{} / {low} / s_waitcnt vmcnt(0)", high.replace(":8", ":12")));
}

#[test]
fn a_restored_barrier_gives_one_order_of_the_waves() {
    let exchange = |barrier: &str, rest: &str| {
        format!(
            "ds_store_b32 v1, v2 / s_waitcnt lgkmcnt(0) / {barrier} / v_xor_b32 v4, 128, v1 / ds_load_b32 v3, v4 / \
             s_waitcnt lgkmcnt(0) / {rest}"
        )
    };
    let second_output = "global_store_b32 v1, v2, s[4:5] offset:256";
    let racy = exchange("s_nop 0", second_output);
    expect_bodies("fixed", &racy, &exchange("s_barrier", second_output));
    expect_bodies("differs", &racy, &exchange("s_barrier", &second_output.replace("v2", "v0")));
    expect_bodies("inconclusive", &racy, &exchange("s_barrier", &format!("v_mov_b32 v3, 0 / {second_output}")));
}

#[test]
fn unset_data_has_no_one_value() {
    let unset = "v_add_nc_u32 v3, v2, v9 / global_store_b32 v1, v2, s[4:5] offset:256";
    expect_bodies("fixed", unset, &format!("v_mov_b32 v9, 0 / {unset}"));
    expect_bodies("inconclusive", unset, &format!("v_mov_b32 v9, 7 / {unset}"));
    expect_bodies("differs", unset, &format!("v_mov_b32 v9, 0 / {}", unset.replace("v1, v2", "v1, v0")));
}

#[test]
fn a_descriptor_that_is_too_small_is_a_hazard_and_enlarging_it_a_fix() {
    let right = between_load_and_store("ds_store_b32 v1, v2 / ds_load_b32 v3, v1 / s_waitcnt lgkmcnt(0)");
    for size in ["size 252", "size 0"] {
        let small = right.replace("size 256", size);
        expect("hazard", &right, &small).says("out-of-range");
        expect("fixed", &small, &right);
    }
}

#[test]
fn a_breach_that_made_up_inputs_may_cause_is_an_error_only_if_before_is_clean() {
    let guessed = |body: &str| {
        between_load_and_store(body).replace(".reqd_workgroup_size: [64, 1, 1]", ".max_flat_workgroup_size: 64")
    };
    let (inside, outside) =
        ("ds_store_b32 v1, v2 / v_mov_b32 v3, v2", "ds_store_b32 v1, v2 offset:4 / v_mov_b32 v3, v2");
    expect("hazard", &guessed(inside), &guessed(outside));
    expect("equal", &guessed(outside), &guessed(&format!("s_nop 0 / {outside}")));
}

#[test]
fn a_fault_is_fixed_if_the_trials_that_before_finishes_agree() {
    // Unless n is small, BEFORE stores through a null pointer.
    let text = |guard: &str, value: &str| {
        let body = format!(
            "s_load_b64 s[4:5], s[0:1], 0 / s_load_b32 s6, s[0:1], 8 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0) / \
             s_cmp_lt_u32 s6, 3 / s_cselect_b64 s[4:5], s[4:5], 0 / {guard} / \
             v_mov_b32 v2, {value} / global_store_b32 v1, v2, s[4:5] / done:"
        );
        kernel("out:* n:4", &body)
    };
    let (before, guard) = (text("", "s6"), "s_cbranch_scc0 done");
    expect("fixed", &before, &text(guard, "s6"));
    expect("differs", &before, &text(guard, "7"));
    pair(&before, &text(guard, "s6")).run("compare a.s b.s --arg n=u32:9").expect(3).says("BEFORE did not finish");
}

#[test]
fn a_sweep_fails_a_repair_that_changes_the_outputs() {
    let text = |nop: &str, value: &str| {
        let store = format!(
            "s_load_b64 s[4:5], s[0:1], 0 / v_mov_b32 v1, {value} / s_waitcnt 0 / global_store_b8 v0, v1, s[4:5]"
        );
        bare_kernel(&format!("{store} / {nop} / s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"))
    };
    let suite = r#"(version: 1, cases: [(name: "repair", before: (file: "a.s"), after: (file: "b.s"))])"#;
    for (value, status) in [("v0", 0), ("0", 1)] {
        pair(&text("", "v0"), &text("s_nop 0", value)).with("suite.ron", suite).run("sweep suite.ron").expect(status);
    }
}
