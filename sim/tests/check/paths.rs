use crate::example::{Example, check};

const LOAD: &str = "global_load_b32 v4, v1, s[4:5]";

#[test]
fn a_path_that_the_run_does_not_take_is_examined() {
    check(&format!(
        "{LOAD}
        s_cmp_eq_u32 s6, 1
        s_cbranch_scc1 join
        global_load_b32 v5, v1, s[4:5]
        join: s_waitcnt vmcnt(1)
        v_mov_b32 v6, v4 ; static error: missing-wait"
    ));
}

#[test]
fn loads_and_windows_go_round_loops() {
    check(&format!(
        "top: v_mov_b32 v6, v4 ; error: missing-wait
        {LOAD}
        s_waitcnt vmcnt(0) ; cure
        s_add_u32 s6, s6, 1
        s_cmp_lt_u32 s6, 2
        s_cbranch_scc1 top"
    ));
    check(
        "top: v_mov_b32 v6, v5 ; static error: trans-use\n v_rcp_f32 v5, v0\n s_cmp_eq_u32 s6, 1\n s_cbranch_scc1 top",
    );
}

#[test]
fn a_shortcut_for_no_lanes_is_a_doubt_and_a_loops_exit_is_not() {
    check(&format!(
        "{LOAD}\n s_cbranch_execz join\n s_waitcnt 0\n join: v_mov_b32 v6, v4 ; static warning: missing-wait"
    ));
    check(&format!(
        "top: {LOAD}
        s_mov_b32 exec_lo, 0
        s_cbranch_execnz top
        s_mov_b32 exec_lo, -1
        v_mov_b32 v6, v4 ; error: missing-wait"
    ));
}

#[test]
fn a_function_sees_its_callers_loads_and_returns_only_to_its_caller() {
    check(&format!(
        "s_call_b64 s[30:31], function
        v_mov_b32 v6, v4
        s_waitcnt lgkmcnt(0)
        {LOAD}
        global_load_b32 v5, v1, s[4:5]
        s_call_b64 s[30:31], function
        v_mov_b32 v6, v7 ; error: missing-wait
        s_endpgm
        function: v_mov_b32 v6, v5 ; error: missing-wait
        ds_load_b32 v7, v1
        s_setpc_b64 s[30:31]"
    ));
}

#[test]
fn a_hazard_across_a_return_is_a_doubt() {
    check(
        "s_call_b64 s[30:31], function
        v_mov_b32 v6, v4 ; warning: trans-use
        s_endpgm
        function: v_rcp_f32 v4, v0
        s_setpc_b64 s[30:31]",
    );
}

#[test]
fn recursion_and_call_trees_too_large_to_copy_are_still_examined() {
    let level =
        |n: u32| format!("f{n}: s_call_b64 s[30:31], f{0}\n s_call_b64 s[30:31], f{0}\n s_setpc_b64 s[30:31]\n", n + 1);
    let example = Example::new(&format!(
        "s_call_b64 s[30:31], f0\n s_endpgm\n {} f40: {LOAD}\n v_mov_b32 v6, v4\n s_call_b64 s[30:31], f0\n s_setpc_b64 s[30:31]",
        (0..40).map(level).collect::<String>()
    ));
    let findings = example.examine();
    assert_eq!(findings.iter().map(|finding| example.source(finding.at)).collect::<Vec<_>>(), ["v_mov_b32 v6, v4"]);
}
