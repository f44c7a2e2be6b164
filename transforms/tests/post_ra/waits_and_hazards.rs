//! Inserting waits, hazard fixes and delays into code that has none.

use wavesim_isa::WaveSize::{self, Wave32, Wave64};
use wavesim_transforms::post_ra::Function;

use crate::support::{assert_code, edited, fragment, fragment_in, lines, static_problems};

/// Asserts that the checker objects to the text without its lines marked `+`, and that `stage` inserts exactly those
/// lines.
#[track_caller]
fn assert_adds(wave: WaveSize, stage: fn(&mut Function), text: &str) {
    let bare: Vec<_> = lines(text).into_iter().filter(|line| !line.starts_with('+')).collect();
    let bare = fragment_in(wave, &bare.join("\n"));
    assert_eq!(static_problems(&bare).is_empty(), !text.contains('+'), "{text}");
    let after = edited(&bare, stage);
    assert_code(&after, &text.replace('+', ""));
    assert_eq!(static_problems(&after.program), [""; 0]);
    assert_eq!(edited(&after.program, stage).assembly, after.assembly, "a second run adds nothing");
}

#[test]
fn waits_are_the_weakest_that_will_do() {
    let cases = [
        "ds_load_b32 v1, v0\n ds_store_b32 v0, v0\n ds_load_b32 v2, v0\n +s_waitcnt lgkmcnt(2)\n v_mov_b32_e32 v3, v1",
        "s_load_b32 s4, s[0:1], 0x4\n s_load_b32 s5, s[0:1], 0x4\n +s_waitcnt lgkmcnt(0)\n s_mov_b32 s6, s4",
        "global_load_b32 v1, v0, s[0:1]\n global_store_b32 v0, v0, s[0:1]\n +s_waitcnt vmcnt(0)\n v_mov_b32_e32 v1, 0",
        "global_load_d16_b16 v1, v0, s[0:1]\n global_load_d16_hi_b16 v1, v0, s[0:1]\n v_mov_b32_e32 v0, 0",
        "global_load_d16_b16 v1, v0, s[0:1]\n +s_waitcnt vmcnt(0)\n v_mov_b16_e32 v2.l, v1.h",
        "flat_load_b32 v1, v[2:3]\n +s_waitcnt vmcnt(0) lgkmcnt(0)\n v_mov_b32_e32 v4, v1",
        // The worst case is the path that skips the second load.
        "global_load_b32 v1, v0, s[0:1]\n s_cbranch_scc0 .LBB2\n global_load_b32 v2, v0, s[0:1]\n .LBB2:
         global_load_b32 v3, v0, s[0:1]\n +s_waitcnt vmcnt(1)\n v_mov_b32_e32 v4, v1",
        ".LBB0:\n +s_waitcnt vmcnt(1)\n v_mov_b32_e32 v4, v1\n global_load_b32 v1, v0, s[0:1]
         global_load_b32 v2, v0, s[0:1]\n s_cbranch_scc0 .LBB0",
    ];
    cases.iter().for_each(|text| assert_adds(Wave32, Function::insert_waits, text));
}

#[test]
fn each_hazard_is_fixed_to_the_edge_of_its_window_and_no_further() {
    let fill = |count: usize| "v_mov_b32_e32 v9, 0\n".repeat(count);
    let drain = |needed: bool| if needed { "+s_waitcnt_depctr depctr_va_vdst(0)\n" } else { "" };
    let fix = |wave, text: String| assert_adds(wave, Function::fix_hazards, &text);
    for between in [0, 5, 6] {
        fix(Wave32, format!("v_rcp_f32_e32 v1, v0\n{}{}v_mov_b32_e32 v2, v1", fill(between), drain(between <= 5)));
    }
    for between in [1, 2] {
        let others = "v_rcp_f32_e32 v3, v0\n".repeat(between);
        fix(Wave32, format!("v_rcp_f32_e32 v1, v0\n{others}{}v_mov_b32_e32 v2, v1", drain(between <= 1)));
    }
    for (apart, after) in [(0, 0), (2, 4), (3, 0), (0, 5)] {
        let writes = format!("v_mov_b32_e32 v1, 0\n{}s_mov_b64 exec, s[4:5]\nv_mov_b32_e32 v2, 0", fill(apart));
        fix(Wave64, format!("{writes}\n{}{}v_or_b32_e32 v3, v1, v2", fill(after), drain(apart <= 2 && after <= 4)));
    }
    let exchange = "v_mov_b32_e32 v1, 0\n s_mov_b64 exec, s[4:5]\n v_swap_b32 v1, v2";
    fix(Wave64, format!("{exchange}\n{}v_or_b32_e32 v3, v1, v2", drain(true)));
    let select = "v_cndmask_b32_e64 v1, v2, v3, s[4:5]";
    let reuse = "s_mov_b32 s4, 0\n +s_waitcnt_depctr depctr_sa_sdst(0)\n s_mov_b32 s6, s4";
    fix(Wave64, format!("{select}\n{reuse}\n{reuse}"));
    fix(Wave64, format!("{select}\n s_mov_b64 s[4:5], 0\n +s_waitcnt_depctr depctr_sa_sdst(0)\n s_mov_b32 s6, s4"));
    fix(Wave64, format!("{select}\n v_cmp_eq_u32_e64 s[4:5], v1, v2\n +s_waitcnt_depctr depctr_va_sdst(0)\n {select}"));
    fix(Wave32, "v_cmpx_eq_u32_e32 v0, v1\n +v_mov_b32_e32 v3, v3\n v_permlane64_b32 v2, v3".to_owned());
    let wmma = |a| format!("v_wmma_f32_16x16x16_f16 v[0:7], {a}, v[16:23], v[0:7]");
    fix(Wave32, format!("{}\n{}\n +v_nop\n{}", wmma("v[8:15]"), wmma("v[8:15]"), wmma("v[0:7]")));
    fix(Wave32, "+s_nop 0\n s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\n s_endpgm".to_owned());
    fix(Wave32, format!(".LBB0:\n{}v_mov_b32_e32 v2, v1\n v_rcp_f32_e32 v1, v0\n s_cbranch_scc0 .LBB0", drain(true)));
}

#[test]
fn delays_name_the_producer_and_share_an_instruction() {
    let before =
        fragment("v_mov_b32 v1, 0\n v_mov_b32 v2, 0\n v_mov_b32 v3, v1\n s_mov_b32 s4, 0\n v_or_b32 v4, v3, v2");
    let after = edited(&before, Function::insert_delays).assembly;
    let delays: Vec<_> = after.lines().enumerate().filter(|(_, line)| line.contains("s_delay_alu")).collect();
    assert_eq!(delays, [(2, "\ts_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)")]);
}
