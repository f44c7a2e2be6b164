//! Races on global memory, stale caches, and what a witness shows of them.

use wavesim_sim::check::{Doubt, Effect};

use crate::example::{Example, check};
use crate::races::{SETUP, apart, assert_race_free};

const RELEASE: &str = "s_waitcnt_vscnt null, 0";
const POLL: &str = "spin: global_load_b32 v7, v3, s[4:5] offset:512 glc
    s_waitcnt vmcnt(0)
    v_cmp_eq_u32 vcc_lo, 0, v7
    s_cbranch_vccnz spin";

/// A kernel whose two workgroups do different things.
fn two_groups(first: &str, second: &str) -> String {
    format!("; two workgroups\n v_mov_b32 v6, 1\n s_mov_b32 s6, s2\n {}", apart(first, second))
}

/// Stores a row, and then a flag from every lane.
fn send(wait: &str) -> String {
    format!("global_store_b32 v1, v6, s[4:5]\n {wait}\n global_store_b32 v3, v6, s[4:5] offset:512")
}

#[test]
fn workgroups_race_unless_they_store_one_value_or_use_atomics() {
    check("; two workgroups\n v_mov_b32 v4, s2\n global_store_b32 v1, v4, s[4:5] ; error: global-race");
    assert_race_free(
        "; two workgroups\n global_store_b32 v1, v0, s[4:5]\n global_atomic_add_u32 v1, v0, s[4:5] offset:512",
    );
}

#[test]
fn a_handshake_needs_the_wait_and_both_invalidations() {
    let receive = |gl1: &str, gl0: &str, finding: &str| {
        format!("{POLL}\n buffer_gl1_inv {gl1}\n buffer_gl0_inv {gl0}\n global_load_b32 v5, v1, s[4:5] ; {finding}")
    };
    check(&two_groups(&send(&format!("{RELEASE} ; cure")), &receive("", "", "error: global-race")));
    check(&two_groups(&send(RELEASE), &receive("; cure", "", "error: stale-cache")));
    check(&two_groups(&receive("", "; cure", "error: stale-cache"), &send(RELEASE)));
}

#[test]
fn an_invalidation_before_the_flag_is_too_early() {
    let receive =
        format!("buffer_gl1_inv\n buffer_gl0_inv\n {POLL}\n global_load_b32 v5, v1, s[4:5] ; error: stale-cache");
    check(&two_groups(&send(RELEASE), &receive));
}

#[test]
fn a_poll_without_glc_may_never_end() {
    let poll = POLL.replace("glc", "; error: stale-cache");
    check(&two_groups(&poll, "global_store_b32 v3, v6, s[4:5] offset:512"));
}

#[test]
fn an_atomic_orders_only_through_its_own_address() {
    let count = |offset| format!("global_atomic_add_u32 v5, v3, v6, s[4:5] offset:{offset} glc\n s_waitcnt vmcnt(0)");
    let first = format!("global_store_b32 v1, v6, s[4:5]\n {RELEASE}\n {}", count(512));
    let read = "buffer_gl1_inv\n buffer_gl0_inv\n global_load_b32 v8, v1, s[4:5]";
    check(&two_groups(&first, &format!("{}\n {read}", count(512))));
    check(&two_groups(&first, &format!("{}\n {read} ; error: global-race", count(516))));
}

#[test]
fn across_a_barrier_only_wgp_mode_needs_a_wait_and_an_invalidation() {
    let exchange = |wait: &str, invalidation: &str, comment: &str| {
        format!(
            "{SETUP}\n global_store_b32 v1, v0, s[4:5]\n {wait}\n s_barrier\n {invalidation}
            global_load_b32 v5, v4, s[4:5] ; {comment}"
        )
    };
    check(&exchange(&format!("{RELEASE} ; cure"), "buffer_gl0_inv", "error: global-race"));
    check(&exchange(RELEASE, "buffer_gl0_inv ; cure", "error: stale-cache"));
    assert_race_free(&exchange("", "", "CU mode"));
}

#[test]
fn in_cu_mode_a_barrier_completes_no_store_for_other_workgroups() {
    let producer = format!(
        "global_store_b32 v1, v6, s[4:5]
        {RELEASE} ; cure
        s_barrier
        v_cmpx_eq_u32 0, v0
        s_cbranch_execz idle
        {RELEASE}
        global_store_b32 v3, v6, s[4:5] offset:512"
    );
    let consumer =
        format!("{POLL}\n buffer_gl1_inv\n buffer_gl0_inv\n global_load_b32 v5, v1, s[4:5] ; error: global-race");
    // The wave that does not signal stays at a second barrier, since its end would complete its store.
    let idle = "idle: s_barrier\n s_endpgm";
    check(&format!(
        "; CU mode, two waves\n {}\n s_endpgm\n {idle}",
        two_groups(&format!("{producer}\n s_barrier"), &consumer)
    ));
}

#[test]
fn no_vector_store_reaches_the_scalar_cache() {
    check(&format!(
        "global_store_b32 v1, v0, s[4:5] offset:4
        {RELEASE}
        s_dcache_inv ; cure
        s_load_b32 s8, s[4:5], 8 ; error: stale-cache
        s_waitcnt lgkmcnt(0)
        v_mov_b32 v6, s8
        global_store_b32 v1, v6, s[4:5] offset:512"
    ));
}

#[test]
fn the_witness_gives_the_output_of_the_stale_value() {
    let receive = format!(
        "{POLL}
        global_load_b32 v5, v1, s[4:5] ; error: stale-cache
        s_waitcnt vmcnt(0)
        global_store_b32 v1, v5, s[4:5] offset:1024"
    );
    let findings = check(&two_groups(&send(RELEASE), &receive)).run();
    assert_eq!(findings[0].effect, Some(Effect::Memory { address: 0x10400, usual: 1, provoked: 0 }));
}

#[test]
fn a_race_that_may_be_relaxed_is_an_error_only_if_an_output_shows_it() {
    let doubt = |then: &str| {
        let reader = format!("ds_load_b32 v5, v3\n s_waitcnt lgkmcnt(0)\n {then}");
        let start = "; source unknown\n ds_store_b32 v3, v3\n s_waitcnt lgkmcnt(0)\n s_barrier";
        let findings = Example::new(&format!("{SETUP} {start}\n {}", apart("ds_store_b32 v3, v0", &reader))).run();
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings[0].doubt
    };
    assert_eq!(doubt(""), Some(Doubt::NoEffectShown));
    assert_eq!(doubt("global_store_b32 v1, v5, s[4:5]"), None);
}

#[test]
fn one_missing_wait_is_one_finding() {
    let at = |instruction: &str| (0..3).map(|row| format!("{instruction} offset:{}\n", 256 * row)).collect::<String>();
    let text = format!("{SETUP}\n {} s_barrier\n {}", at("ds_store_b32 v1, v0"), at("ds_load_b32 v5, v4"));
    let findings = Example::new(&text).run();
    assert!(findings.iter().map(|finding| finding.more_pairs).eq([2]), "{findings:#?}");
}

#[test]
fn a_large_grid_is_checked_in_part_unless_all_is_asked_for() {
    let work = "s_movk_i32 s7, 500\n top: global_load_b128 v[8:11], v3, s[4:5] offset:2048\n s_waitcnt vmcnt(0)
        s_sub_u32 s7, s7, 1\n s_cbranch_scc0 top";
    // Only workgroup 80 stores another value.
    let store = "s_cmp_eq_u32 s2, 80\n s_cselect_b32 s7, 1, 0\n v_mov_b32 v6, s7\n global_store_b32 v1, v6, s[4:5]";
    let mut example = Example::new(&format!("; source unknown\n {store}\n {work}"));
    example.launch.groups = [100, 1, 1];
    let outcome = example.simulate(false);
    assert!(
        outcome.findings.is_empty() && outcome.execution.notes[0].contains("of 100 workgroups and in 99"),
        "{outcome:?}"
    );
    example.options.global_races = true;
    let outcome = example.simulate(false);
    assert!(outcome.findings.len() == 1 && outcome.execution.notes.is_empty());
}
