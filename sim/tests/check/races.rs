use crate::example::check;

/// Leaves in v4 the address of the same lane of the other wave, and the wave's index in s6.
pub const SETUP: &str = "; two waves\n v_xor_b32 v4, 128, v1\n v_readfirstlane_b32 s6, v0\n s_lshr_b32 s6, s6, 5";
const SYNC: &str = "s_waitcnt lgkmcnt(0)\n s_barrier";

/// A kernel in which the two waves do different things.
pub fn apart(first: &str, second: &str) -> String {
    format!("s_cmp_eq_u32 s6, 0\n s_cbranch_scc0 second\n {first}\n s_endpgm\n second: {second}")
}

/// The findings must not depend on the order of the waves.
#[track_caller]
pub fn assert_race_free(text: &str) {
    assert_eq!(check(text).simulate(true).findings, []);
}

#[test]
fn a_barrier_orders_only_what_was_waited_for() {
    check(&format!(
        "{SETUP}
        ds_store_b32 v1, v0
        s_waitcnt lgkmcnt(0) ; cure
        s_barrier ; static warning: barrier-wait
        s_waitcnt lgkmcnt(0)
        ds_load_b32 v5, v4 ; error: barrier-wait"
    ));
    check(&format!(
        "{SETUP}
        ds_load_b32 v5, v4
        s_waitcnt lgkmcnt(0) ; cure
        s_barrier ; static warning: barrier-wait
        ds_store_b32 v1, v0 ; error: barrier-wait"
    ));
}

#[test]
fn a_store_that_nobody_reads_yet_may_stay_pending() {
    assert_race_free(&format!(
        "{SETUP}
        ds_store_b32 v1, v0
        ds_store_b32 v1, v0 offset:256
        s_waitcnt lgkmcnt(1)
        s_barrier ; static warning: barrier-wait
        ds_load_b32 v5, v4
        ds_load_b32 v6, v1 offset:256
        {SYNC}
        ds_load_b32 v7, v4 offset:256"
    ));
}

#[test]
fn every_pair_with_a_change_races_but_two_atomics() {
    let (load, store, atomic) = ("ds_load_b32 v5, v3", "ds_store_b32 v3, v0", "ds_add_u32 v3, v0");
    for (first, second) in [(store, load), (load, store), (store, store), (store, atomic), (atomic, store)] {
        check(&format!("{SETUP}\n {}", apart(first, &format!("{second} ; error: lds-race"))));
    }
    // Compilers themselves put a plain load before an atomic loop, and here no output depends on it.
    for (first, second) in [(atomic, load), (load, atomic)] {
        check(&format!("{SETUP}\n {}", apart(first, &format!("{second} ; warning: lds-race"))));
    }
    for both in [load, atomic] {
        assert_race_free(&format!("{SETUP}\n {both}"));
    }
}

#[test]
fn a_coherent_flat_load_is_atomic() {
    let load = "s_mov_b64 s[8:9], src_shared_base\n v_mov_b32 v4, s9\n flat_load_b32 v5, v[3:4]";
    let after_an_atomic = |load: String| format!("{SETUP}\n {}", apart("ds_add_u32 v3, v0", &load));
    check(&after_an_atomic(format!("{load} ; warning: lds-race")));
    assert_race_free(&after_an_atomic(format!("{load} glc")));
}

#[test]
fn both_addresses_and_every_dword_are_watched() {
    let reader = "ds_load_b32 v5, v3 offset:44 ; error: lds-race";
    for store in ["ds_store_2addr_b64 v3, v[6:7], v[8:9] offset1:5", "ds_store_b128 v3, v[8:11] offset:32"] {
        check(&format!("{SETUP}\n {}", apart(store, reader)));
    }
}

#[test]
fn waves_may_share_a_dword_but_not_a_byte() {
    let neighbours = apart("ds_store_b8 v3, v0\n ds_load_u8 v5, v3", "ds_store_b32 v3, v0 offset:1");
    assert_race_free(&format!("{SETUP}\n {neighbours}"));
    check(&format!("{SETUP}\n {}", apart("ds_store_b32 v3, v0", "ds_load_u8 v5, v3 offset:3 ; error: lds-race")));
}

#[test]
fn storing_the_same_value_is_no_race_until_one_wave_changes_it() {
    assert_race_free(&format!("{SETUP}\n v_mov_b32 v6, 7\n ds_store_b32 v3, v6\n ds_load_b32 v5, v3"));
    let changer = "ds_store_b32 v3, v6\n ds_store_b32 v3, v0 ; error: lds-race";
    check(&format!("{SETUP}\n v_mov_b32 v6, 7\n {}", apart("ds_store_b32 v3, v6", changer)));
}

#[test]
fn a_wave_that_has_ended_counts_at_the_next_barrier() {
    assert_race_free(&format!("{SETUP}\n {}", apart("ds_store_b32 v1, v0", "s_barrier\n ds_load_b32 v5, v4")));
}

#[test]
fn a_flag_hands_data_over() {
    let polls = ["ds_load_b32 v7, v3 offset:512", "ds_or_rtn_b32 v7, v3, v3 offset:512"];
    let signals = ["ds_store_b32 v3, v6 offset:512", "ds_add_u32 v3, v6 offset:512"];
    for (poll, signal) in polls.into_iter().flat_map(|poll| signals.map(|signal| (poll, signal))) {
        let start = format!("{SETUP}\n v_mov_b32 v6, 1\n ds_store_b32 v3, v3 offset:512\n {SYNC}");
        let wait = format!("spin: {poll}\n s_waitcnt lgkmcnt(0)\n v_cmp_eq_u32 vcc_lo, 0, v7\n s_cbranch_vccnz spin");
        let (producer, consumer) = (format!("ds_store_b32 v1, v0\n {signal}"), format!("{wait}\n ds_load_b32 v5, v4"));
        assert_race_free(&format!("{start}\n {}", apart(&producer, &consumer)));
        assert_race_free(&format!("{start}\n {}", apart(&consumer, &producer)));
        let too_early = format!("{signal}\n ds_store_b32 v1, v0");
        check(&format!("{start}\n {}", apart(&too_early, &format!("{consumer} ; error: lds-race"))));
    }
}

#[test]
fn a_lock_orders_what_it_guards() {
    assert_race_free(&format!(
        "{SETUP}
        s_mov_b32 exec_lo, 1
        v_mov_b32 v6, 1
        ds_store_2addr_b32 v3, v3, v3 offset1:1
        {SYNC}
        spin: ds_cmpstore_rtn_b32 v7, v3, v6, v3
        s_waitcnt lgkmcnt(0)
        v_cmp_ne_u32 vcc_lo, 0, v7
        s_cbranch_vccnz spin
        ds_load_b32 v5, v3 offset:4
        s_waitcnt lgkmcnt(0)
        v_add_nc_u32 v5, 1, v5
        ds_store_b32 v3, v5 offset:4
        ds_store_b32 v3, v3"
    ));
}

#[test]
fn a_loop_over_lds_is_not_taken_for_a_poll() {
    let sum = "top: ds_load_b32 v5, v3 ; error: lds-race
        v_add_nc_u32 v3, 4, v3
        v_cmp_gt_u32 vcc_lo, 64, v3
        s_cbranch_vccnz top";
    check(&format!("{SETUP}\n {}", apart("ds_store_b32 v1, v0", sum)));
}

#[test]
fn a_guessed_workgroup_size_makes_a_race_a_warning() {
    let mut example = check(&format!("{SETUP}\n ds_store_b32 v3, v0 ; error: lds-race"));
    example.options.guessed_block = true;
    assert!(example.run().iter().map(|finding| finding.is_error()).eq([false]));
}
