use crate::example::{check, times};

const FILLER: &str = "v_mov_b32 v15, 0";

fn error_if(breaks: bool, rule: &str) -> String {
    if breaks { format!("; error: {rule}") } else { String::new() }
}

#[test]
fn a_transcendental_is_safe_after_six_valus_or_two_more_transcendentals() {
    let pair = "v_dual_mov_b32 v14, 0 :: v_dual_mov_b32 v15, 0";
    for (filler, most) in [(FILLER, 5), (pair, 5), ("v_exp_f32 v15, v0", 1)] {
        for count in [most, most + 1] {
            let verdict = error_if(count == most, "trans-use");
            check(&format!("v_rcp_f32 v4, v0\n {} s_nop 15\n v_fmac_f32 v4, v0, v0 {verdict}", times(count, filler)));
        }
    }
}

#[test]
fn only_a_full_drain_cures_a_transcendental() {
    let drains = ["s_waitcnt_depctr 0xf9f", "ds_store_b32 v1, v0", "global_load_b32 v9, v1, s[4:5]", "buffer_gl0_inv"];
    let others = ["s_waitcnt_depctr 0x1fff", "s_waitcnt 0", "s_load_b32 s6, s[4:5]", "s_barrier"];
    for between in drains.into_iter().chain(others) {
        let verdict = error_if(others.contains(&between), "trans-use");
        check(&format!("v_sqrt_f64 v[4:5], v[6:7]\n {between}\n v_mov_b32 v8, v5 {verdict}"));
    }
}

#[test]
fn the_other_half_of_a_transcendentals_register_is_free() {
    check(
        "v_exp_f16 v4.l, v0.l\n v_mov_b16 v5.l, v4.h\n v_fma_mix_f32 v6, v4, v0, v0 op_sel:[1,0,0] op_sel_hi:[1,0,0]",
    );
    check("v_exp_f16 v4.l, v0.l\n v_mov_b32 v5, v4 ; error: trans-use");
}

#[test]
fn partial_forwarding_has_two_windows_and_needs_wave64() {
    for (size, exec) in [("wave64", "s_mov_b64 exec, -1"), ("wave32", "s_mov_b32 exec_lo, -1")] {
        for (a, b, c) in [(0, 0, 0), (2, 0, 4), (1, 1, 4), (0, 2, 4), (2, 1, 0), (3, 0, 0), (0, 3, 0), (0, 0, 5)] {
            let verdict = error_if(size == "wave64" && a + b <= 2 && c <= 4, "partial-forwarding");
            let [a, b, c] = [a, b, c].map(|count| times(count, FILLER));
            check(&format!(
                "; {size}\n v_mov_b32 v4, 0\n {a} {exec}\n {b} v_mov_b32 v5, 0\n {c} v_or_b32 v6, v4, v5 {verdict}"
            ));
        }
    }
    check("; wave64\n v_mov_b32 v4, 0\n v_cmpx_eq_u32 v0, v0\n v_mov_b32 v5, 0\n v_or_b32 v6, v4, v5");
}

#[test]
fn a_mask_write_needs_the_wait_for_its_own_counter() {
    let cases = [
        ("s[6:7]", "s_mov_b64 s[6:7], 0", "sa_sdst"),
        ("s[6:7]", "v_cmp_eq_u32 s[6:7], v0, v1", "va_sdst"),
        ("vcc", "v_cmp_eq_u32 vcc, v0, v1", "va_vcc"),
        ("vcc", "s_mov_b32 vcc_hi, 0", "sa_sdst"),
    ];
    for (mask, write, cure) in cases {
        for counter in ["sa_sdst", "va_sdst", "va_vcc", "va_vdst"] {
            let (far, verdict) = (times(40, FILLER), error_if(counter != cure, "mask-write"));
            check(&format!(
                "; wave64
                v_cndmask_b32 v4, v0, v1, {mask}
                {far} {write}
                s_waitcnt_depctr depctr_{counter}(0)
                {far} v_cndmask_b32 v5, v0, v1, {mask} {verdict}"
            ));
        }
    }
}

#[test]
fn a_mask_write_needs_wave64_and_a_read_as_a_mask() {
    check("v_cndmask_b32 v4, v0, v1, s6\n s_mov_b32 s6, 0\n s_mov_b32 s8, s6");
    check("; wave64\n v_mov_b32 v4, s6\n s_mov_b32 s6, 0\n s_mov_b32 s8, s6");
    check("; wave64\n v_div_fmas_f32 v4, v0, v0, v0\n s_mov_b64 vcc, 0\n s_mov_b32 s8, vcc_lo ; error: mask-write");
    check(
        "; wave64
        v_add_co_ci_u32 v4, s[8:9], v0, v1, s[6:7]
        v_mov_b32 v5, s10
        s_mov_b32 s6, 0
        s_mov_b32 s11, s6 ; warning: mask-write",
    );
}

#[test]
fn any_valu_but_nothing_else_parts_cmpx_from_permlane() {
    for permlane in ["v_permlane16_b32 v4, v0, s6, s7", "v_permlanex16_b32 v4, v0, s6, s7", "v_permlane64_b32 v4, v0"] {
        check(&format!("v_cmpx_eq_u32 v0, v0\n s_nop 7\n ds_nop\n v_nop ; cure\n {permlane} ; error: cmpx-permlane"));
    }
}

#[test]
fn a_wmma_result_may_feed_only_the_next_accumulator() {
    let first = "v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[8:15], 0";
    check(&format!("{first}\n v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[8:15], v[16:23]"));
    check(&format!(
        "{first}\n s_nop 7\n v_nop ; cure\n v_wmma_i32_16x16x16_iu4 v[24:31], v[15:16], v[8:9], 0 ; error: wmma-chain"
    ));
}

#[test]
fn the_nop_must_come_directly_before_the_release_on_every_path() {
    let release = "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
    check(&format!("s_nop 0\n s_waitcnt 0\n {release} ; error: dealloc-nop"));
    check(&format!("s_cmp_eq_u32 s6, 1\n s_cbranch_scc1 end\n s_nop 0\n end: {release} ; static error: dealloc-nop"));
}

/// No assembler writes an illegal pair, so these are bytes.
fn pair([op_x, src0_x, src1_x, dst_x]: [u32; 4], [op_y, src0_y, src1_y, dst_y]: [u32; 4]) -> String {
    let low = 0b110010 << 26 | op_x << 22 | op_y << 17 | src1_x << 9 | src0_x;
    let high = dst_x << 24 | (dst_y / 2) << 17 | src1_y << 9 | src0_y;
    let literal = if [op_x, op_y].contains(&FMAMK) { ", 7" } else { "" };
    format!(".long {low:#x}, {high:#x}{literal}")
}

const FMAC: u32 = 0;
const FMAMK: u32 = 2;
const MUL: u32 = 3;
const MOV: u32 = 8;
const CNDMASK: u32 = 9;
const V: u32 = 256;

#[test]
fn dual_issue_limits() {
    let cases = [
        ([MUL, V + 4, 5, 10], [MUL, V + 5, 4, 11], false),
        ([MUL, V + 4, 5, 10], [MUL, V + 8, 6, 11], true),
        ([MUL, V + 4, 5, 10], [MUL, V + 5, 5, 11], true),
        ([MOV, V + 4, 0, 10], [MUL, V + 5, 4, 11], false),
        ([FMAMK, V + 4, 6, 10], [MUL, V + 5, 6, 11], false),
        ([FMAMK, V + 4, 6, 10], [FMAC, V + 5, 6, 11], false),
        ([FMAMK, V + 4, 7, 10], [FMAC, V + 5, 6, 11], true),
        ([MUL, 6, 5, 10], [MUL, 7, 6, 11], false),
        ([CNDMASK, 6, 5, 10], [MUL, 7, 6, 11], true),
        ([FMAMK, 6, 5, 10], [MUL, 7, 6, 11], true),
    ];
    for (x, y, illegal) in cases {
        check(&format!("{} {}", pair(x, y), error_if(illegal, "vopd")));
    }
    check(&format!("; wave64\n {} ; error: vopd", pair(cases[0].0, cases[0].1)));
}

#[test]
fn the_wait_states_of_older_chips_are_not_asked_for() {
    check(
        "v_readfirstlane_b32 s5, v3
        global_store_b128 v1, v[4:7], s[4:5]
        v_mov_b32 v4, 0
        v_mov_b32 v5, v4 row_shl:1
        v_cmp_eq_u32 vcc_lo, v0, v1
        v_div_fmas_f32 v6, v0, v0, v0
        s_mov_b32 s4, 0
        v_readlane_b32 s6, v0, s5",
    );
}
