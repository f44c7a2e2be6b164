//! The calling convention, on small functions whose comments say what must be found.

use crate::example::check;

fn function(body: &str) {
    check(&format!("; a function\ns_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n{body}"));
}

#[test]
fn a_saved_register_must_come_back_from_its_own_slot() {
    function(
        "scratch_store_b32 off, v40, s32
         scratch_store_b32 off, v41, s32 offset:4
         v_dual_mov_b32 v40, 1 :: v_dual_mov_b32 v41, 2
         scratch_load_b32 v40, off, s32 offset:4
         scratch_load_b32 v41, off, s32
         scratch_load_b64 v[40:41], off, s32      ; cure
         s_waitcnt vmcnt(0)
         s_setpc_b64 s[30:31]                     ; run error: not-restored",
    );
}

#[test]
fn the_stack_pointer_must_come_back() {
    function(
        "s_add_i32 s32, s32, 32
         s_addk_i32 s32, 0xfff0
         s_sub_u32 s32, s32, 16                   ; cure
         s_setpc_b64 s[30:31]                     ; error: not-restored",
    );
}

#[test]
fn one_path_is_enough() {
    function(
        "s_mov_b32 s0, s64
         s_cmp_eq_u32 s6, 0
         s_cbranch_scc0 .Lend
         s_mov_b32 s64, 1
         s_mov_b32 s64, s0                        ; cure
         .Lend:
         s_setpc_b64 s[30:31]                     ; error: not-restored",
    );
}

#[test]
fn exec_must_come_back() {
    function(
        "v_cmp_gt_u32 vcc_lo, 5, v0
         s_and_saveexec_b32 s0, vcc_lo
         v_mov_b32 v0, 1
         s_or_b32 exec_lo, exec_lo, s0            ; cure
         s_setpc_b64 s[30:31]                     ; error: not-restored",
    );
}

#[test]
fn whole_wave_code_must_save_the_inactive_lanes() {
    function(
        "s_xor_saveexec_b32 s0, -1                ; cure
         scratch_store_b32 off, v5, s32           ; cure
         s_mov_b32 exec_lo, s0                    ; cure
         s_or_saveexec_b32 s0, -1
         v_mov_b32 v5, 0
         s_mov_b32 exec_lo, s0
         s_xor_saveexec_b32 s0, -1                ; cure
         scratch_load_b32 v5, off, s32            ; cure
         s_mov_b32 exec_lo, s0                    ; cure
         s_waitcnt vmcnt(0)
         s_setpc_b64 s[30:31]                     ; error: not-restored",
    );
}

#[test]
fn a_spill_to_a_lane_needs_the_inactive_lanes_saved_but_the_intrinsic_does_not() {
    function("v_writelane_b32 v0, 1, 3\ns_setpc_b64 s[30:31]");
    function(
        "v_writelane_b32 v5, s64, 0
         s_mov_b32 s64, 0
         v_readlane_b32 s64, v5, 0
         s_setpc_b64 s[30:31]                     ; error: not-restored",
    );
}

#[test]
fn what_the_function_may_not_have_promised_is_a_warning() {
    function("s_mov_b32 s36, 1\ns_setpc_b64 s[30:31] ; warning: not-restored");
    function("s_round_mode 3\ns_round_mode 0 ; cure\ns_setpc_b64 s[30:31] ; warning: not-restored");
}

#[test]
fn an_lds_store_must_be_complete_but_a_global_one_need_not() {
    function(
        "ds_store_b32 v1, v0
         global_store_b32 v1, v0, s[4:5]
         s_waitcnt lgkmcnt(0)                     ; cure
         s_setpc_b64 s[30:31]                     ; error: return-wait",
    );
}

#[test]
fn a_saved_value_that_one_path_loses_sight_of_is_not_destroyed() {
    function(
        "s_mov_b32 s8, s64
         s_mov_b32 s64, 0
         s_cmp_eq_u32 s6, 0
         s_cbranch_scc0 skip
         s_xor_b32 s8, s8, s7
         skip: s_mov_b32 s64, s8
         s_setpc_b64 s[30:31]",
    );
}
