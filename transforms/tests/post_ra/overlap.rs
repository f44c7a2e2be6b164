use wavesim_isa::Program;

use crate::support::{assert_code, checked, cycles_recovered, fragment, lines};

/// Two loads into v1, each used at once, with `between` before the second.
fn serial_loads(between: &str) -> Program {
    fragment(&format!(
        "global_load_b32 v1, v0, s[0:1]
         s_waitcnt vmcnt(0)
         v_mul_f32 v2, v1, v1
         {between}
         global_load_b32 v1, v0, s[2:3]
         s_waitcnt vmcnt(0)
         v_add_f32 v1, v1, v2"
    ))
}

#[test]
fn a_load_is_renamed_and_hoisted() {
    let before = serial_loads("");
    let after = checked(&before, "overlap-loads");
    assert_code(
        &after,
        "global_load_b32 v1, v0, s[0:1]
         global_load_b32 v3, v0, s[2:3]
         s_waitcnt vmcnt(1)
         v_mul_f32_e32 v2, v1, v1
         s_waitcnt vmcnt(0)
         v_add_f32_e32 v1, v3, v2",
    );
    assert!(cycles_recovered(&before, &after) > 200);
    assert_eq!(after.reports[0].summary, "1 load hoisted; 3 -> 4 VGPRs, of a budget of 96");
}

#[test]
fn the_budget_holds() {
    let after = checked(&serial_loads(""), "overlap-loads:vgprs=3");
    assert_eq!(after.program.vgprs_used(), 3);
    assert!(after.reports[0].remarks[0].message.ends_with("no register is free within the budget"));
}

#[test]
fn the_default_budget_ends_at_the_next_occupancy_step() {
    for (highest, budget) in [(95, 96), (96, 120), (216, 240), (240, 256)] {
        let after = checked(&serial_loads(&format!("v_mov_b32 v{highest}, 0")), "overlap-loads");
        assert!(after.reports[0].summary.ends_with(&format!("budget of {budget}")), "{}", after.reports[0]);
    }
}

#[test]
fn a_load_stays_below_a_store_a_barrier_and_a_change_of_exec() {
    let obstacles = [
        "global_store_b32 v0, v2, s[2:3] offset:4",
        "global_atomic_add_u32 v0, v2, s[2:3]",
        "buffer_gl0_inv",
        "s_barrier",
        "s_and_b32 exec_lo, exec_lo, s8",
        "v_cmpx_lt_u32_e32 v0, v2",
    ];
    for obstacle in obstacles {
        let after = checked(&serial_loads(obstacle), "overlap-loads,schedule");
        let code = lines(&after.assembly);
        let loads_before =
            code.iter().take_while(|&&line| line != obstacle).filter(|line| line.starts_with("global_load"));
        assert_eq!(loads_before.count(), 1, "{}", after.assembly);
    }
    let before = serial_loads("ds_store_b32 v0, v2");
    assert!(cycles_recovered(&before, &checked(&before, "overlap-loads")) > 200, "LDS is another memory");
}

#[test]
fn a_shared_half_is_copied() {
    let before = fragment(
        "v_mov_b16 v1.l, 0
         global_load_d16_hi_b16 v1, v0, s[0:1]
         s_waitcnt vmcnt(0)
         v_mul_f32 v2, v1, v1
         global_load_d16_hi_b16 v1, v0, s[2:3]
         s_waitcnt vmcnt(0)
         v_mul_f32 v1, v2, v1",
    );
    let after = checked(&before, "overlap-loads");
    assert!(
        after.assembly.contains("global_load_d16_hi_b16 v3") && after.assembly.contains("v_mov_b16_e32 v1.h, v3.h")
    );
    assert!(cycles_recovered(&before, &after) > 200);
}

#[test]
fn the_address_moves_with_its_load() {
    let before = fragment(
        "v_add_co_u32 v2, vcc_lo, s0, v0
         v_add_co_ci_u32 v3, null, s1, 0, vcc_lo
         global_load_b32 v2, v[2:3], off
         s_waitcnt vmcnt(0)
         v_xor_b32 v1, v1, v2
         v_add_co_u32 v2, vcc_lo, s2, v0
         v_add_co_ci_u32 v3, null, s3, 0, vcc_lo
         global_load_b32 v2, v[2:3], off
         s_waitcnt vmcnt(0)
         v_add_nc_u32 v1, v1, v2",
    );
    assert!(cycles_recovered(&before, &checked(&before, "overlap-loads")) > 200);
}

#[test]
fn a_register_that_other_lanes_need_is_not_taken() {
    // v3 is written on both sides of the branch, so it is live in the lanes that are off.
    let before = fragment(
        "s_mov_b32 s4, exec_lo
         s_mov_b32 exec_lo, 0xffff
         v_mov_b32 v3, 1
         s_mov_b32 exec_lo, s4
         global_load_b32 v1, v0, s[0:1]
         s_waitcnt vmcnt(0)
         v_mul_f32 v2, v1, v1
         global_load_b32 v1, v0, s[2:3]
         s_waitcnt vmcnt(0)
         v_add_f32 v1, v1, v2
         s_mov_b32 exec_lo, 0xffff0000
         v_mov_b32 v3, 2
         s_mov_b32 exec_lo, s4",
    );
    assert!(checked(&before, "overlap-loads").assembly.contains("global_load_b32 v4"));
}
