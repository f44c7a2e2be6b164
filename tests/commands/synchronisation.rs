//! Code that synchronises is launched so that it has somebody to synchronise with.

use crate::{expect, expect_edit, kernel, pair};

const ONE_LANE: &str = "s_load_b256 s[4:11], s[0:1], 0 / v_cmpx_eq_u32 0, v0 / s_cbranch_execz .Lend / \
    v_mov_b32 v1, 0 / v_mov_b32 v2, 1 / s_waitcnt lgkmcnt(0)";
const RELEASE: &str = "s_waitcnt_vscnt null, 0";

/// Each workgroup stores a part and counts itself. The one that arrives last adds the first two parts.
fn last_group() -> String {
    let body = format!(
        "{ONE_LANE} / v_lshlrev_b32 v3, 2, s2 / global_store_b32 v3, v2, s[6:7] / {RELEASE} / \
         global_atomic_add_u32 v4, v1, v2, s[4:5] glc / s_waitcnt vmcnt(0) / buffer_gl1_inv / buffer_gl0_inv / \
         v_add_nc_u32 v4, 1, v4 / v_cmpx_eq_u32 s10, v4 / s_cbranch_execz .Lend / global_load_b64 v[4:5], v1, s[6:7] / \
         s_waitcnt vmcnt(0) / v_add_nc_u32 v4, v4, v5 / global_store_b32 v1, v4, s[8:9] / .Lend:"
    );
    kernel("arrived:* parts:* out:* groups:4", &body)
}

#[test]
fn the_number_of_workgroups_may_be_an_argument() {
    let text = last_group();
    expect_edit("equal", &text, "v_add_nc_u32 v4, v4, v5", "v_add_nc_u32 v4, v5, v4");
    for needed in [RELEASE, "buffer_gl1_inv", "buffer_gl0_inv"] {
        expect_edit("hazard", &text, needed, "s_nop 0");
        expect("fixed", &text.replace(needed, "s_nop 0"), &text);
    }
}

#[test]
fn a_lock_starts_free() {
    let body = format!(
        "{ONE_LANE} / .Lspin: / global_atomic_swap_b32 v4, v1, v2, s[4:5] glc / s_waitcnt vmcnt(0) / \
         v_cmp_ne_u32 vcc_lo, 0, v4 / s_cbranch_vccnz .Lspin / buffer_gl1_inv / buffer_gl0_inv / \
         global_load_b32 v4, v1, s[6:7] / s_waitcnt vmcnt(0) / v_add_nc_u32 v4, 1, v4 / \
         global_store_b32 v1, v4, s[6:7] / {RELEASE} / global_store_b32 v1, v1, s[4:5] / .Lend:"
    );
    let text = kernel("lock:* count:*", &body);
    expect_edit("equal", &text, "v_add_nc_u32 v4, 1, v4", "v_subrev_nc_u32 v4, -1, v4");
    expect_edit("hazard", &text, RELEASE, "s_nop 0");
    pair(&text.replace("buffer_gl0_inv", ""), "").run("check a.s").expect(1).says("stale-cache");
}

#[test]
fn a_race_of_both_sides_is_a_warning_and_hides_no_other() {
    let body = "s_load_b128 s[4:7], s[0:1], 0 / v_mov_b32 v1, 0 / v_lshlrev_b32 v2, 2, v0 / s_waitcnt lgkmcnt(0) / \
        global_store_b32 v1, v0, s[4:5] / global_store_b32 v2, v0, s[6:7] / s_waitcnt_vscnt null, 0 / s_barrier / \
        buffer_gl0_inv / v_xor_b32 v3, 128, v2 / global_load_b32 v4, v3, s[6:7] / s_waitcnt vmcnt(0) / \
        global_store_b32 v2, v4, s[6:7] offset:256";
    let text = kernel("winner:* rows:*", body);
    let findings = expect("equal", &text, &text).json()["after"]["findings"].clone();
    assert_eq!((&findings[0]["rule"], &findings[0]["severity"]), (&"global-race".into(), &"warning".into()));
    expect_edit("hazard", &text, "s_barrier", "s_nop 0");
}

#[test]
fn a_fragment_cannot_show_that_its_synchronisation_is_needless() {
    let exchange = "ds_store_b32 v0, v1 / s_waitcnt lgkmcnt(0) / s_barrier / ds_load_b32 v3, v2 / s_waitcnt lgkmcnt(0)";
    expect_edit("hazard", exchange, "s_barrier", "s_nop 0");
    for fence in ["s_barrier", "buffer_gl0_inv", RELEASE] {
        expect("inconclusive", &format!("v_not_b32 v0, v0 / {fence}"), "v_not_b32 v0, v0");
    }
}
