//! Branches, barriers, polling, and runs that cannot finish.

use wavesim_isa::Reg;
use wavesim_sim::exec::ExecOptions;
use wavesim_sim::{Fault, FaultKind, Launch};

use crate::{keeping_state, run, run_with, sgprs, with};

fn four_waves() -> Launch {
    Launch { block: [128, 1, 1], dynamic_lds_bytes: 1024, ..Launch::default() }
}

fn fault(text: &str) -> Fault {
    run_with(text, &four_waves(), &ExecOptions { budget: 200_000, ..ExecOptions::default() }).fault.unwrap()
}

/// Wave 0 polls LDS; the others run `others` and then set the flag.
fn polling(others: &str) -> String {
    format!(
        "   v_readfirstlane_b32 s0, v0
            s_cmp_eq_u32 s0, 0
            s_cbranch_scc1 .Lpoll
            {others}
            ds_store_b32 v1, v0
            s_endpgm
        .Lpoll:
            ds_load_b32 v2, v1
            s_waitcnt lgkmcnt(0)
            v_cmp_eq_u32 vcc_lo, 0, v2
            s_cbranch_vccnz .Lpoll"
    )
}

#[test]
fn a_branch_tests_as_many_lanes_as_the_wave_has() {
    for (name, register) in [("vcc", Reg::VCC), ("exec", Reg::EXEC)] {
        for (width, mask) in [32, 64].into_iter().flat_map(|w| [0, 1, 1 << 31, 1 << 32, 1 << 63].map(|m| (w, m))) {
            let is_taken = |test: &str| {
                let text = format!("s_mov_b32 s0, 1\ns_cbranch_{name}{test} .Lend\ns_mov_b32 s0, 0\n.Lend: s_endpgm");
                run(&text, &Launch { block: [width, 1, 1], ..with([sgprs(register, mask)]) }).scalar(0) == 1
            };
            let any = mask << (64 - width) != 0;
            assert_eq!([is_taken("nz"), is_taken("z")], [any, !any], "{name} = {mask:#x} in wave{width}");
        }
    }
}

#[test]
fn a_loop_stops_at_its_first_branch_beyond_the_budget() {
    let text = ".Lcount: s_add_u32 s0, s0, 1\ns_nop 0\ns_nop 0\ns_branch .Lcount";
    for budget in (0..10).chain(70_000..70_010) {
        let execution = run_with(text, &Launch::default(), &ExecOptions { budget, ..ExecOptions::default() });
        assert_eq!(execution.fault.unwrap().kind, FaultKind::Budget);
        assert_eq!(execution.instructions, (budget + 1).next_multiple_of(4));
    }
}

#[test]
fn a_polling_wave_lets_the_others_run() {
    let execution = run_with(&polling("s_nop 0"), &four_waves(), &keeping_state());
    assert_eq!(execution.first_group.unwrap().waves[0].vgpr(2, 0), 127);
}

#[test]
fn a_barrier_that_never_opens_is_named() {
    let fault = fault(&polling("s_barrier"));
    assert_eq!(fault.kind, FaultKind::Deadlock);
    assert!(fault.message.contains("the barrier at line 4, where wave 1 waits, never opens"), "{fault}");
}

#[test]
fn ended_waves_count_as_arrived() {
    let text = "v_cmp_lt_u32 vcc_lo, 31, v0\ns_cbranch_vccnz .Lend\ns_barrier\ns_mov_b32 s0, 1\n.Lend:\ns_endpgm";
    let execution = run_with(text, &four_waves(), &keeping_state());
    assert_eq!(execution.counts, [4, 4, 1, 1, 4]);
}

#[test]
fn a_pasted_function_ends_where_it_returns() {
    let execution = run_with("v_mov_b32 v0, 1\ns_setpc_b64 s[30:31]", &Launch::default(), &ExecOptions::default());
    assert_eq!((execution.fault, execution.instructions), (None, 2));
}

#[test]
fn runs_that_cannot_finish_say_why() {
    let kind = |text| fault(text).kind;
    assert_eq!(kind(".Lspin: s_branch .Lspin"), FaultKind::Deadlock);
    assert_eq!(kind(".Lcount: s_add_u32 s0, s0, 1\ns_branch .Lcount"), FaultKind::Budget);
    assert_eq!(kind("s_trap 2"), FaultKind::Trap);
    assert_eq!(kind("s_sethalt 1"), FaultKind::Deadlock);
    assert_eq!(kind("s_setpc_b64 s[0:1]"), FaultKind::WildJump);
    assert_eq!(kind("ds_add_u32 v1, v2 gds"), FaultKind::Unsupported);
    assert_eq!(kind("s_getreg_b32 s0, hwreg(3)"), FaultKind::Unsupported);
}

#[test]
fn a_launch_that_the_hardware_would_refuse_is_refused() {
    for launch in [
        Launch { block: [1025, 1, 1], ..Launch::default() },
        Launch { groups: [4, 0, 1], ..Launch::default() },
        Launch { dynamic_lds_bytes: 65_537, ..Launch::default() },
    ] {
        assert_eq!(run_with("s_nop 0", &launch, &ExecOptions::default()).fault.unwrap().kind, FaultKind::Launch);
    }
}
