//! What `equal` rests on, and the inputs that only a solver finds.

use crate::common::{Folder, wavesim};
use crate::fair_inputs::{differs, kernels};
use crate::pair;

const LOAD: &str = "global_load_b32 v2, v1, s[6:7] / s_waitcnt vmcnt(0)";

#[track_caller]
fn basis(folder: &Folder, options: &str) -> String {
    folder.run(&format!("compare a.s b.s --json {options}")).expect(0).json()["basis"].as_str().unwrap().into()
}

/// Sums `n` times, in registers of the caller's choice.
fn sum_in_a_loop(count: &str, sum: &str, step: &str) -> String {
    format!(
        "{LOAD} / s_mov_b32 {count}, 0 / v_mov_b32 {sum}, 0 / again: / {step} / s_add_i32 {count}, {count}, 1 / \
         s_cmp_lt_u32 {count}, s8 / s_cbranch_scc1 again / v_mov_b32 v2, {sum}"
    )
}

/// A loop, and the product that it adds up to.
fn loop_and_closed_form() -> Folder {
    let closed = format!("{LOAD} / s_max_u32 s8, s8, 1 / v_and_b32 v2, 3, v2 / v_mul_lo_u32 v2, s8, v2");
    kernels(&sum_in_a_loop("s9", "v3", "v_and_b32 v2, 3, v2 / v_add_nc_u32 v3, v3, v2"), &closed)
}

/// Two ways to the greater of two numbers, which have no normal form in common.
fn maxima() -> Folder {
    let by_arithmetic = "v_sub_nc_u32_e64 v3, s8, v2 clamp / v_add_nc_u32 v2, v2, v3";
    let by_masks = "v_cmp_lt_u32 vcc_lo, s8, v2 / v_cndmask_b32_e64 v3, -1, 0, vcc_lo / v_bfi_b32 v2, v3, s8, v2";
    kernels(&format!("{LOAD} / {by_arithmetic}"), &format!("{LOAD} / {by_masks}"))
}

#[test]
fn the_first_line_gives_the_basis_and_what_it_leaves_out() {
    let first_line = |folder: &Folder, options: &str| {
        folder.run(&format!("compare a.s b.s {options}")).expect(0).stdout.lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line(&maxima(), ""), "equal: proved, with the same outputs for every input in workgroups of 64");
    let untried = first_line(&maxima(), "--effort 0");
    assert!(untried.starts_with("equal: tested") && untried.ends_with("no proof was asked for"), "{untried}");
    let bounded = first_line(&loop_and_closed_form(), "");
    assert!(bounded.starts_with("equal: bounded") && bounded.contains("no loop makes over"), "{bounded}");
    assert!(bounded.contains("was not shown to run in step"), "{bounded}");
}

#[test]
fn loops_that_run_in_step_are_proved_for_any_number_of_trips() {
    let before = sum_in_a_loop("s9", "v3", "v_mul_lo_u32 v3, v3, 5 / v_add_nc_u32 v3, v3, v2");
    let after = sum_in_a_loop("s12", "v7", "v_lshl_add_u32 v7, v7, 2, v7 / v_add_nc_u32 v7, v2, v7");
    assert_eq!(basis(&kernels(&before, &after), ""), "proved");
}

#[test]
fn a_loop_that_goes_wrong_only_late_is_not_proved() {
    let before = sum_in_a_loop("s9", "v3", "v_add_nc_u32 v3, s9, v3");
    let after = sum_in_a_loop("s9", "v3", "s_and_b32 s10, s9, 0x3fffffff / v_add_nc_u32 v3, s10, v3");
    assert_eq!(basis(&kernels(&before, &after), ""), "bounded");
}

#[test]
fn the_solver_finds_several_exact_values_at_once() {
    let needle = "v_xor_b32 v3, s8, v2 / v_mul_lo_u32 v4, v2, 77 / v_xor_b32 v3, 0x1234567, v3 / \
                  v_xor_b32 v4, 0x7654321, v4 / v_or_b32 v3, v3, v4 / v_cmp_ne_u32 vcc_lo, 0, v3 / \
                  v_cndmask_b32 v2, 0, v2, vcc_lo";
    let folder = kernels(LOAD, &format!("{LOAD} / {needle}"));
    let bits = differs(&folder)["before"]["bits"].as_str().unwrap().to_owned();
    assert_eq!(u32::from_str_radix(&bits[2..], 16).unwrap().wrapping_mul(77), 0x765_4321);
    assert_eq!(basis(&folder, "--effort 0"), "tested");
}

#[test]
fn float_code_is_proved_by_its_identities_or_by_every_value_of_a_half() {
    let [difference, sum] = ["v_sub_f32 v2, s8, v2", "v_add_f32_e64 v2, -v2, s8"].map(|op| format!("{LOAD} / {op}"));
    assert_eq!(basis(&kernels(&difference, &sum), ""), "proved");
    let doubled = |op: &str| format!("{LOAD} / v_cvt_f32_f16 v2, v2 / {op}");
    assert_eq!(basis(&kernels(&doubled("v_add_f32 v2, v2, v2"), &doubled("v_mul_f32 v2, 2.0, v2")), ""), "proved");
}

#[test]
fn a_wait_that_is_missing_on_a_path_that_never_ran_stands_in_the_way_of_a_proof() {
    let body = |wait: &str| {
        format!(
            "global_load_b32 v2, v1, s[6:7] / s_mul_i32 s9, s8, s8 / s_cmp_eq_u32 s9, 2 / s_cbranch_scc0 done / \
             {wait} / v_mov_b32 v3, v2 / done: / s_waitcnt vmcnt(0)"
        )
    };
    let folder = kernels(&body("s_waitcnt vmcnt(0)"), &(body("s_nop 0") + " / v_mov_b32 v2, v2"));
    folder.run("compare a.s b.s").expect(0).says("equal: tested").says("may break a rule on a path");
}

#[test]
fn a_function_is_not_proved_unless_it_restores_its_registers_for_every_input() {
    let function = |body: &str| format!("f: / s_waitcnt 0 / v_add_nc_u32 v0, 1, v0 / {body} / s_setpc_b64 s[30:31]");
    let clobber = "v_cmp_eq_u32 vcc_lo, 0x1234567, v0 / v_cndmask_b32 v40, v40, v0, vcc_lo";
    let report = pair(&function("s_nop 0"), &function(clobber)).run("compare a.s b.s --live-out v0 --json").json();
    assert_ne!(report["basis"], "proved");
}

#[test]
fn a_gate_can_require_a_basis() {
    let folder = loop_and_closed_form();
    folder.run("compare a.s b.s --require bounded").expect(0);
    folder.run("compare a.s b.s --require proved").expect(1).says("only bounded, and proved is required");
    folder.run("sweep a.s b.s --require proved").expect(1).says("With the same outputs: 1 bounded.");
    assert_eq!(folder.run("sweep a.s b.s --require bounded --json").expect(0).json()["bases"]["bounded"], 1);
}

#[test]
fn an_installed_solver_proves_and_refutes() {
    maxima().run("compare a.s b.s --solver cvc5").expect(2).says("neither z3 nor bitwuzla");
    maxima().run("compare a.s b.s --solver ./z3").expect(2).says("cannot be run");
    if wavesim_testkit::tool("z3").is_some() {
        assert_eq!(basis(&maxima(), "--solver z3"), "proved");
        let needle = format!("{LOAD} / v_cmp_ne_u32 vcc_lo, 0x1234567, v2 / v_cndmask_b32 v2, 0, v2, vcc_lo");
        kernels(LOAD, &needle).run("compare a.s b.s --solver z3 --trials 1").expect(1).says("0x1234567");
    }
}

#[test]
fn the_repaired_side_of_each_reproducer_is_proved() {
    let report = wavesim(&["reproducers", "--json"]).expect(0).json();
    let repaired: Vec<_> =
        report["reproducers"].as_array().unwrap().iter().filter(|it| it["expect"] == "equal").collect();
    assert!(!repaired.is_empty());
    repaired.iter().for_each(|case| assert_eq!(case["comparison"]["basis"], "proved", "{}", case["name"]));
}
