use wavesim_isa::Program;

use crate::support::{assert_code, checked, cycles_recovered, fragment, lines, transform};

/// Two loads that use the same base register, which is changed between them.
fn shared_base() -> Program {
    fragment(
        "v_cndmask_b32 v2, 0, v0, vcc_lo
         global_load_u8 v3, v0, s[0:1]
         s_mov_b32 s0, s2
         global_load_u16 v2, v2, s[0:1]
         s_waitcnt vmcnt(0)
         v_and_b32 v3, 1, v3
         v_lshl_or_b32 v2, v2, 1, v3",
    )
}

#[test]
fn the_repaired_guard_keeps_the_loads_overlapped() {
    let after = checked(&shared_base(), "schedule");
    let code = lines(&after.assembly);
    let and = code.iter().position(|line| line.starts_with("v_and_b32")).unwrap();
    assert_eq!(code[and - 1], "s_waitcnt vmcnt(1)");
    assert!(!code[..and].contains(&"s_waitcnt vmcnt(0)"));
    let report = &after.reports[0];
    assert!(report.summary.ends_with("1 pair tried, 0 formed, 1 refused (1 would serialise loads)"), "{report}");
    assert_eq!(
        report.remarks[0].to_string(),
        "line 1: pair of `v_cndmask_b32` and `v_and_b32` on line 6 refused: `global_load_u16` on line 4 would wait \
         for the result of `global_load_u8` on line 2"
    );
}

#[test]
fn the_faulty_guards_serialise_them_and_the_repaired_one_undoes_it() {
    for guard in ["any-path", "off"] {
        let faulty = checked(&shared_base(), &format!("schedule:vopd-guard={guard}"));
        let code = lines(&faulty.assembly);
        let pair = code.iter().position(|line| line.starts_with("v_dual_cndmask_b32")).unwrap();
        assert_eq!(code[pair - 1], "s_waitcnt vmcnt(0)");
        assert!(cycles_recovered(&faulty.program, &checked(&faulty.program, "schedule")) > 100);
    }
}

#[test]
fn any_path_refuses_the_pair_when_nothing_joins_the_loads() {
    let before = fragment(
        "v_mov_b32 v2, v0
         global_load_b32 v3, v0, s[0:1]
         global_load_b32 v2, v2, s[2:3]
         s_waitcnt vmcnt(0)
         v_and_b32 v3, 1, v3",
    );
    assert!(!checked(&before, "schedule:vopd-guard=any-path").assembly.contains("v_dual"));
    assert!(checked(&before, "schedule:vopd-guard=off").assembly.contains("v_dual"));
}

#[test]
fn only_independent_and_legal_pairs_form() {
    let pairs = |text: &str| checked(&fragment(text), "schedule").assembly.matches("::").count();
    assert_eq!(pairs("v_mul_f32 v4, v1, v2\n v_add_f32 v5, v2, v3"), 1);
    assert_eq!(pairs("v_mov_b32 v4, v1\n v_mov_b32 v1, v2"), 1, "both halves read first");
    assert_eq!(pairs("v_mul_f32 v4, v1, v2\n v_add_f32 v5, v4, v3"), 0, "dependent");
    assert_eq!(pairs("v_mul_f32 v4, v1, v2\n v_add_f32 v6, v2, v3"), 0, "both results are even");
    assert_eq!(pairs("v_mul_f32 v4, v1, v2\n v_add_f32 v7, v5, v3"), 0, "one bank");
}

#[test]
fn vopd_off_splits_every_pair_but_an_exchange() {
    let before = fragment(
        "v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v2\n s_nop 0\n v_dual_mov_b32 v4, v5 :: v_dual_mov_b32 v5, v4",
    );
    assert_code(
        &checked(&before, "schedule:vopd=off"),
        "v_mov_b32_e32 v3, v2\n v_mov_b32_e32 v2, v1\n s_nop 0\n v_dual_mov_b32 v4, v5 :: v_dual_mov_b32 v5, v4",
    );
}

#[test]
fn a_long_block_is_scheduled_in_windows() {
    let step =
        "global_load_b32 v1, v0, s[0:1]\n s_waitcnt vmcnt(0)\n v_dual_mov_b32 v2, v1 :: v_dual_add_nc_u32 v3, v3, v2\n";
    let before = fragment(&step.repeat(300));
    assert_eq!(transform(&before, "schedule").assembly.matches("global_load").count(), 300);
    checked(&before, "schedule,overlap-loads");
}
