use wavesim_sim::check::{Counter, Slack};

use crate::example::{check, slacks};

const LOADS: &str = "; strong-wait\n global_load_b32 v4, v1, s[4:5]\n global_load_b32 v5, v1, s[4:5] offset:2048";

#[test]
fn a_note_gives_the_weakest_count_and_a_bound_on_the_gain() {
    let kernel =
        |first: &str| format!("{LOADS}\n s_waitcnt {first}\n v_mov_b32 v6, v4\n s_waitcnt vmcnt(0)\n v_mov_b32 v7, v5");
    let strong = check(&kernel("vmcnt(0) ; note: strong-wait")).simulate(true);
    let weak = check(&kernel("vmcnt(1)")).simulate(true);
    let (found, stall_cycles) = slacks(&strong.findings[0]);
    assert_eq!(found, [Slack { counter: Counter::Vmcnt, count: 0, weakest: Some(1) }]);
    let gain = strong.timing.unwrap().cycles.saturating_sub(weak.timing.unwrap().cycles);
    assert!(stall_cycles.unwrap() >= gain.max(1));
}

#[test]
fn a_wait_is_needed_if_no_later_one_takes_over_on_some_path() {
    check(&format!("{LOADS}\n s_waitcnt vmcnt(0)\n v_mov_b32 v6, v4\n v_mov_b32 v7, v5"));
    check(&format!(
        "{LOADS}\n s_waitcnt vmcnt(0)\n s_cbranch_execz join\n s_waitcnt vmcnt(0)\n join: v_mov_b32 v7, v5"
    ));
}

#[test]
fn of_two_waits_for_one_load_only_the_first_is_spare() {
    let example =
        check(&format!("{LOADS}\n s_waitcnt vmcnt(0) ; note: strong-wait\n s_waitcnt vmcnt(0)\n v_mov_b32 v7, v5"));
    assert_eq!(slacks(&example.run()[0]).0, [Slack { counter: Counter::Vmcnt, count: 0, weakest: None }]);
}

#[test]
fn a_wait_that_may_be_a_fence_is_left_alone() {
    for fence in [
        "s_barrier",
        "buffer_gl0_inv",
        "s_waitcnt_vscnt null, 0",
        "ds_add_u32 v1, v0",
        "ds_store_b32 v1, v0",
        "global_store_b32 v1, v0, s[4:5]",
        "s_cbranch_execz end\n global_store_b32 v1, v0, s[4:5]\n end:",
    ] {
        check(&format!("{LOADS}\n s_waitcnt vmcnt(0)\n {fence}"));
    }
    check("; strong-wait\n ds_store_b32 v1, v0\n s_waitcnt lgkmcnt(0)\n global_store_b32 v1, v0, s[4:5]");
    check("; strong-wait\n global_load_b32 v4, v1, s[4:5] glc dlc\n s_waitcnt vmcnt(0)");
}

#[test]
fn a_later_load_does_not_hide_the_store_that_a_fence_is_for() {
    let example = check(
        "; strong-wait
         ds_store_b32 v1, v0
         ds_load_b32 v2, v1
         s_waitcnt lgkmcnt(0) ; note: strong-wait
         global_load_b32 v3, v1, s[4:5]",
    );
    assert_eq!(slacks(&example.run()[0]).0, [Slack { counter: Counter::Lgkmcnt, count: 0, weakest: Some(1) }]);
}

#[test]
fn every_one_of_many_waits_that_can_be_skipped_is_kept_for_a_barrier() {
    let piece = |n| format!("s_cbranch_scc1 skip{n}\n ds_store_b32 v1, v0\n s_waitcnt lgkmcnt(0)\n skip{n}:\n");
    check(&format!("; strong-wait\n s_cmp_eq_u32 0, 1\n {} s_barrier", (0..300).map(piece).collect::<String>()));
}
