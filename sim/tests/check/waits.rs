use wavesim_sim::check::Rule;

use wavesim_sim::check::{Breach, NeededWait};

use crate::example::{Example, check, times};

#[test]
fn a_count_covers_only_loads_with_as_many_after_them() {
    let example = check(
        "global_load_b32 v4, v1, s[4:5]
        global_load_b32 v5, v1, s[4:5]
        global_store_b32 v1, v0, s[4:5]
        global_load_b32 v6, v1, s[4:5]
        s_waitcnt vmcnt(2)
        v_mov_b32 v7, v4
        s_waitcnt vmcnt(1) ; cure
        v_mov_b32 v7, v5 ; error: missing-wait",
    );
    let finding = &example.run()[0];
    assert_eq!(example.source(finding.other.unwrap()), "global_load_b32 v5, v1, s[4:5]");
    let Breach::PendingLoad { needed, operand, .. } = finding.breach else { panic!("{finding:?}") };
    assert_eq!((operand.first, needed), (5, NeededWait { vmcnt: Some(1), lgkmcnt: None }));
}

#[test]
fn every_lds_instruction_counts_and_scalar_loads_do_not() {
    check(
        "ds_load_b32 v4, v1
        ds_store_b32 v1, v0
        ds_swizzle_b32 v5, v0
        s_load_b32 s6, s[4:5]
        s_waitcnt lgkmcnt(3)
        s_waitcnt lgkmcnt(2) ; cure
        v_mov_b32 v7, v4 ; error: missing-wait",
    );
}

#[test]
fn scalar_results_need_a_count_of_zero() {
    for load in ["s_load_b32 s6, s[4:5]", "s_sendmsg_rtn_b32 s6, sendmsg(MSG_RTN_GET_REALTIME)"] {
        check(&format!(
            "{load}
            s_load_b32 s7, s[4:5]
            ds_store_b32 v1, v0
            s_waitcnt lgkmcnt(1)
            s_wait_dscnt 0
            s_wait_kmcnt 0 ; cure
            s_mov_b32 s8, s6 ; error: missing-wait"
        ));
    }
}

#[test]
fn only_an_atomic_that_returns_counts_as_a_load() {
    check(
        "global_atomic_add_u32 v4, v1, v0, s[4:5] glc
        global_atomic_add_u32 v1, v0, s[4:5]
        s_waitcnt vmcnt(1)
        s_waitcnt_vscnt null, 0
        s_waitcnt_vmcnt null, 0 ; cure
        v_mov_b32 v7, v4 ; error: missing-wait",
    );
}

#[test]
fn implicit_operands_count() {
    check("s_load_b32 vcc_lo, s[4:5]\n s_waitcnt lgkmcnt(0) ; cure\n s_cbranch_vccz end ; error: missing-wait\n end:");
    check("ds_load_b32 v4, v1\n s_waitcnt lgkmcnt(0) ; cure\n v_fmac_f32 v4, v0, v0 ; error: missing-wait");
}

#[test]
fn only_a_load_of_the_same_ordered_class_may_overwrite_a_pending_one() {
    let (global, scratch) = ("global_load_b32 v4, v1, s[4:5]", "scratch_load_b32 v4, off, off");
    let (lds, flat, scalar) = ("ds_load_b32 v4, v1", "flat_load_b32 v4, v[2:3]", "s_load_b32 s6, s[4:5]");
    for (first, second) in [(global, global), (global, scratch), (lds, lds)] {
        check(&format!("{first}\n {second}"));
    }
    let races =
        [(global, lds), (lds, global), (flat, flat), (global, flat), (scalar, scalar), (global, "v_mov_b32 v4, 0")];
    for (first, second) in races {
        check(&format!("{first}\n s_waitcnt 0 ; cure\n {second} ; error: overwritten-load"));
    }
}

#[test]
fn sources_may_be_overwritten_at_once() {
    check(
        "global_load_b32 v4, v1, s[4:5]
        ds_store_b32 v1, v5
        v_mov_b32 v1, 0
        v_mov_b32 v5, 0
        s_mov_b64 s[4:5], 0",
    );
}

#[test]
fn a_16_bit_load_keeps_alus_and_other_classes_off_the_whole_register() {
    let load = "global_load_d16_hi_b16 v4, v1, s[4:5]";
    for other_half in ["v_mov_b16 v5.l, v4.l", "v_mov_b16 v4.l, 0", "ds_load_u16_d16 v4, v1"] {
        check(&format!("{load}\n s_waitcnt vmcnt(0) ; cure\n {other_half} ; error: d16-other-half"));
    }
    check(&format!("{load}\n global_load_d16_b16 v4, v1, s[4:5]"));
    check(&format!("{load}\n global_store_b16 v1, v4, s[4:5]"));
    check(&format!("{load}\n global_store_d16_hi_b16 v1, v4, s[4:5] ; error: missing-wait"));
}

#[test]
fn a_flat_load_is_judged_by_where_it_went() {
    let to_lds = "s_mov_b64 s[6:7], src_shared_base\n v_mov_b32 v2, v1\n v_mov_b32 v3, s7";
    let cases = [
        ("", "lgkmcnt", "error"),
        ("", "vmcnt", "warning"),
        (to_lds, "vmcnt", "error"),
        (to_lds, "lgkmcnt", "warning"),
    ];
    for (address, counter, severity) in cases {
        check(&format!(
            "{address}
            flat_load_b32 v4, v[2:3]
            flat_load_b32 v5, v[2:3]
            s_waitcnt {counter}(0)
            s_waitcnt vmcnt(1) lgkmcnt(1) ; cure
            v_mov_b32 v6, v4 ; run {severity}: missing-wait ; static warning: missing-wait"
        ));
    }
    check("flat_load_b32 v4, v[2:3]\n v_mov_b32 v6, v4 ; error: missing-wait");
}

#[test]
fn a_full_counter_proves_the_oldest_load() {
    for (later, verdict) in [(62, "; error: missing-wait"), (63, "")] {
        let others = times(later, "global_load_b32 v5, v1, s[4:5]");
        check(&format!("global_load_b32 v4, v1, s[4:5]\n {others} v_mov_b32 v6, v4 {verdict}"));
    }
}

#[test]
fn other_lanes_are_no_excuse_but_no_lanes_are_a_doubt() {
    for (lanes, severity) in [("0xffff", "error"), ("0", "warning")] {
        check(&format!(
            "s_mov_b32 exec_lo, {lanes}
            global_load_b32 v4, v1, s[4:5]
            s_not_b32 exec_lo, exec_lo
            v_mov_b32 v4, 0 ; run {severity}: overwritten-load ; static error: overwritten-load"
        ));
    }
}

#[test]
fn the_vgprs_may_be_released_under_any_store_but_to_scratch() {
    let release = "s_nop 0\n s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
    let (scratch, global) = ("scratch_store_b32 off, v0, off", "global_store_b32 v1, v0, s[4:5]");
    check(&format!("{scratch}\n {global}\n s_waitcnt_vscnt null, 1 ; cure\n {release} ; error: dealloc-scratch"));
    check(&format!("flat_store_b32 v[2:3], v0\n {release} ; static warning: dealloc-scratch"));
}

#[test]
fn the_missing_wait_behind_a_fault_is_reported() {
    check(
        "global_load_b64 v[2:3], v[2:3], off
        global_load_b32 v4, v[2:3], off ; error: missing-wait ; faults",
    );
}

#[test]
fn findings_are_merged_by_instruction_and_counted() {
    let example = check(
        "; two waves
        again: global_load_b32 v4, v1, s[4:5]
        v_mov_b32 v5, v4 ; error: missing-wait
        s_add_u32 s6, s6, 1
        s_cmp_lt_u32 s6, 5
        s_cbranch_scc1 again",
    );
    for timed in [false, true] {
        assert_eq!(example.simulate(timed).findings.iter().map(|finding| finding.count).collect::<Vec<_>>(), [10]);
    }
}

/// Each trip takes its own path through 16 loads, so that states do not recur and the memo overflows.
#[test]
fn no_count_is_lost_when_states_do_not_recur() {
    let maybe_load =
        |n| format!("s_bitcmp1_b32 s6, {n}\n s_cbranch_scc0 s{n}_\n ds_load_b32 v{}, v1\n s{n}_:\n", 16 + n);
    let example = check(&format!(
        "again: global_load_b32 v4, v1, s[4:5]
        {}
        v_mov_b32 v5, v4 ; error: missing-wait
        s_waitcnt lgkmcnt(0)
        s_add_u32 s6, s6, 1
        s_cmp_lt_u32 s6, 6000
        s_cbranch_scc1 again",
        (0..16).map(maybe_load).collect::<String>()
    ));
    assert_eq!(example.run()[0].count, 6000);
}

#[test]
fn a_rule_can_be_switched_off() {
    let mut example = Example::new("ds_load_b32 v4, v1\n v_rcp_f32 v5, v4\n v_mov_b32 v6, v5");
    example.options.off.push("Missing_Wait".parse().unwrap());
    for findings in [example.run(), example.examine()] {
        assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), [Rule::TransUse]);
    }
    let error = "mising-wait".parse::<Rule>().unwrap_err();
    assert_eq!(error.to_string(), "there is no rule `mising-wait`; did you mean `missing-wait`?");
}
