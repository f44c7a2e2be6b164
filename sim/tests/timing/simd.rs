//! Gaps between the instructions of one wave. The expected figures are those of the hardware's traces.

use wavesim_isa::WaveSize;
use wavesim_sim::timing::Cause;

use crate::{Bench, column};

/// The cycles between instructions. `;` separates them, and `s_delay_alu` is not counted.
fn gaps(code: &str, wave: WaveSize) -> Vec<i64> {
    let mut bench = Bench::sized(&code.replace(';', "\n"), wave).lds(1024);
    let trace = bench.trace();
    let (pcs, cycles) = (column(trace.lines().skip(1), 2), column(trace.lines().skip(1), 3));
    let name = |pc: i64| bench.program.code[bench.program.index_at(pc as u32).unwrap()].instruction.opcode.name();
    let stamps = pcs.into_iter().zip(cycles).filter(|&(pc, _)| !matches!(name(pc), "s_delay_alu" | "s_endpgm"));
    stamps.collect::<Vec<_>>().windows(2).map(|pair| pair[1].1 - pair[0].1).collect()
}

fn last_gap(code: &str, wave: WaveSize) -> i64 {
    *gaps(code, wave).last().unwrap()
}

#[test]
fn gaps_are_those_of_the_hardware() {
    let cases = [
        (1, "v_add_f32 v1, v2, v3; v_add_f32 v4, v1, v1"),
        (5, "v_add_f32 v1, v2, v3; s_delay_alu instid0(VALU_DEP_1); v_add_f32 v4, v1, v1"),
        (4, "v_exp_f32 v1, v2; v_exp_f32 v3, v4"),
        (1, "v_exp_f32 v1, v2; v_mov_b32 v3, v4"),
        (22, "v_mov_b32 v9, 0; v_exp_f32 v1, v2; s_waitcnt_depctr 0xfff"),
        (2, "v_lshlrev_b64 v[2:3], 2, v[4:5]; v_mov_b32 v6, 0"),
        (32, "v_add_f64 v[0:1], v[2:3], v[4:5]; v_add_f64 v[6:7], v[2:3], v[4:5]"),
        (17, "v_mov_b32 v9, 0; v_add_nc_u32 v1, 0, v2; global_load_b32 v3, v1, s[0:1]"),
        (18, "v_lshlrev_b32 v1, 2, v0; ds_store_b32 v1, v0"),
        (15, "v_mov_b32 v1, 0; ds_load_b32 v2, v1"),
        (31, "ds_load_b32 v2, v1; s_waitcnt lgkmcnt(0)"),
        (33, "ds_load_b64 v[2:3], v1; s_waitcnt lgkmcnt(0)"),
        (37, "ds_load_b128 v[4:7], v1; s_waitcnt lgkmcnt(0)"),
        (32, "ds_load_2addr_b32 v[2:3], v1 offset1:1; s_waitcnt lgkmcnt(0)"),
        (33, "ds_store_b32 v1, v2; s_waitcnt lgkmcnt(0)"),
        (70, "global_load_b32 v2, v1, s[0:1]; s_waitcnt vmcnt(0); global_load_b32 v2, v1, s[0:1]; s_waitcnt vmcnt(0)"),
        (3, "v_mov_b32 v1, 0; s_nop 0"),
        (16, "s_nop 0; s_nop 15"),
        (1, "s_mov_b32 s4, 1; v_add_f32 v1, s4, v2"),
        (7, "s_mov_b32 s4, 0; s_load_b32 s5, s[0:1], s4"),
        (9, "s_cmp_eq_u32 s4, 1; s_cbranch_scc1 0"),
        (3, "s_cmp_eq_u32 s4, 1; s_cbranch_scc1 1; s_mov_b32 s4, 0"),
        (17, "v_mov_b32 v9, 0; v_lshlrev_b32 v1, 2, v0; ds_store_b32 v1, v0"),
        (5, "v_mov_b32 v9, 0; v_add_f32 v1, s4, v2; s_mov_b32 s5, 0"),
        (1, "v_add_f32 v1, v3, v2; s_mov_b32 s5, 0"),
        (16, "v_add_co_u32 v1, null, s4, 1; s_mov_b32 s5, 0"),
        (1, "v_cmpx_eq_u32 v0, v0; v_mov_b32 v1, 0"),
        (11, "s_branch 1; s_nop 0; s_mov_b32 s4, 0"),
    ];
    for (gap, code) in cases {
        assert_eq!(last_gap(code, WaveSize::Wave32), gap, "{code}");
    }
    assert_eq!(last_gap("v_mov_b32 v9, 0; v_sqrt_f32 v1, v1; s_waitcnt_depctr 0xfff", WaveSize::Wave64), 26);
}

/// The cycles that each of 100 more repeats adds.
fn pace(line: &str, work_items: u32) -> f64 {
    let cycles = |repeats| Bench::new(&format!("{line}\n").repeat(repeats)).grid(1, work_items).time().cycles;
    (cycles(200) - cycles(100)) as f64 / 100.0
}

#[test]
fn a_dependency_without_a_delay_holds_up_the_other_waves() {
    let (add, delay) = ("v_add_f32 v1, v1, v1", "s_delay_alu instid0(VALU_DEP_1)");
    assert_eq!(pace(add, 32), 5.0);
    assert_eq!(pace(&format!("{delay}\n{add}"), 32), 5.0);
    // Four waves on each SIMD.
    assert!(pace(add, 512) > 19.0);
    assert_eq!(pace(&format!("{delay}\n{add}"), 512), 5.0);
}

#[test]
fn operands_from_one_bank_take_turns() {
    let fmas = |step: u32| {
        let line = |n: u32| format!("v_fma_f32 v100, v{}, v{}, v{}", 12 * n, 12 * n + step, 12 * n + 2 * step);
        (0..8).map(line).collect::<Vec<_>>().join("\n")
    };
    assert_eq!((pace(&fmas(1), 32), pace(&fmas(4), 32)), (8.0, 40.0));
}

#[test]
fn the_operand_cache_holds_four_registers_of_each_bank() {
    let adds = |registers: u32| {
        let line = |n: u32| format!("v_add_f32 v101, v{}, v{}", 4 * (n % registers), 4 * ((n + 1) % registers));
        (0..20).map(|n| line(2 * n)).collect::<Vec<_>>().join("\n")
    };
    assert_eq!((pace(&adds(4), 32), pace(&adds(5), 32)), (20.0, 50.0));
}

/// Three factors in turn would stay in their bank's cache, and the sums need only one read in a cycle. In the same bank
/// they do not fit together.
#[test]
fn sums_and_factors_compete_for_the_cache_of_their_bank() {
    let products = |sums_from: u32| {
        let line = |n: u32| format!("v_fmac_f32 v{}, v{}, v{}", sums_from + 4 * n, 4 * (n % 3), 1 + 4 * (n / 8));
        (0..24).map(line).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(pace(&products(102), 32), 24.0);
    assert!(pace(&products(100), 32) > 30.0);
}

#[test]
fn a_register_is_read_again_if_the_cache_has_not_got_it_yet() {
    let to_store = |second: &str| {
        last_gap(&format!("v_mov_b32 v9, 0; v_add_f32 v1, v2, v3; {second}; ds_store_b32 v1, v0"), WaveSize::Wave32)
    };
    assert_eq!((to_store("v_add_f32 v5, v7, v6"), to_store("v_add_f32 v5, v2, v6")), (17, 18));
}

#[test]
fn eight_scalar_results_can_be_in_flight_and_seven_of_them_to_vcc() {
    let compares = |to: fn(u32) -> String| {
        let lines = (0..12).map(|n| format!("; v_cmp_eq_u32 {}, v{}, 0", to(n), 10 + n));
        gaps(&format!("v_mov_b32 v9, 0{}", lines.collect::<String>()), WaveSize::Wave32).split_off(1)
    };
    // The ninth waits at the entry, and three more would fit behind it.
    assert_eq!(compares(|n| format!("s{}", 10 + n)), [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 7]);
    assert_eq!(compares(|_| "vcc_lo".into()), [1, 1, 1, 1, 1, 1, 11, 1, 1, 1, 1]);
}

#[test]
fn the_queue_behind_a_wmma_holds_eight_instructions() {
    let wmma = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], 1";
    assert_eq!(gaps(&[wmma; 10].join(";"), WaveSize::Wave32)[..], [1, 1, 1, 1, 1, 1, 1, 32, 32]);
}

#[test]
fn matrices_that_start_in_one_bank_slow_a_wmma() {
    let wmma = |a: u32, b: u32| format!("v_wmma_f32_16x16x16_f16 v[0:7], v[{a}:{}], v[{b}:{}], v[48:55]", a + 7, b + 7);
    assert_eq!((pace(&wmma(17, 34), 32), pace(&wmma(16, 32), 32)), (32.0, 34.0));
}

#[test]
fn multiplies_and_transcendentals_share_a_unit() {
    assert_eq!(last_gap("v_exp_f32 v1, v2; v_mul_lo_u32 v3, v4, v5", WaveSize::Wave32), 4);
    assert_eq!(last_gap("v_exp_f32 v1, v2; v_add_nc_u32 v3, v4, v5", WaveSize::Wave64), 2);
}

#[test]
fn a_multiply_takes_one_place_in_the_pipeline() {
    // Each takes 4 cycles to issue and 8 to give its result, so the pipeline fills by one for every two.
    let issued = gaps(&["v_mul_lo_u32 v1, v1, v2"; 30].join(";"), WaveSize::Wave32);
    assert_eq!((issued[..18].iter().max(), issued.last()), (Some(&4), Some(&8)));
}

#[test]
fn a_scalar_multiply_makes_two_passes() {
    assert_eq!(pace("s_mul_i32 s4, s5, s6", 32), 2.0);
    assert_eq!(pace("s_mul_i32 s4, s4, s6", 32), 3.0);
}

#[test]
fn a_run_of_long_instructions_outruns_fetch() {
    assert_eq!(pace("v_fma_f32 v1, v2, v3, v4", 32), 1.0);
    assert!((1.3..1.6).contains(&pace("v_fma_f32 v1, v2, v3, 0x12345678", 32)));
}

#[test]
fn the_oldest_wave_goes_first_unless_another_has_priority() {
    let first_to_end = |prologue: &str| {
        let mut bench = Bench::new(&format!("{prologue}\n{}", "v_mov_b32 v1, 0\n".repeat(200))).grid(1, 160);
        bench.options.timeline = 5;
        let timeline = bench.time().timeline;
        timeline.iter().filter(|wave| wave.simd == 0).min_by_key(|wave| wave.end).unwrap().wave
    };
    assert_eq!(first_to_end(""), 0);
    assert_eq!(first_to_end("v_readfirstlane_b32 s4, v0\ns_cmp_eq_u32 s4, 0\ns_cbranch_scc1 1\ns_setprio 1"), 4);
}

#[test]
fn a_stall_names_its_cause_and_the_load_waited_for() {
    let code = "global_load_b32 v1, v2, s[0:1]\nglobal_load_b32 v3, v2, s[0:1] offset:512\ns_waitcnt vmcnt(1)";
    let timing = Bench::new(code).time();
    let longest = timing.waits[0];
    assert_eq!((longest.wait, longest.access, longest.cause), (2, 0, Cause::Vmcnt));
    assert_eq!(longest.cycles, timing.statements[2][Cause::Vmcnt]);
    assert!(longest.cycles.abs_diff(crate::model().dram.latency.into()) < 5, "{longest:?}");
}

#[test]
fn a_full_counter_holds_back_issue() {
    let loads = |count| Bench::new(&"global_load_b32 v1, v2, s[0:1]\n".repeat(count)).time();
    assert_eq!(loads(63).statements[62][Cause::Vmcnt], 0);
    assert!(loads(64).statements[63][Cause::Vmcnt] > 300);
}

#[test]
fn vector_work_is_skipped_when_no_lane_is_active() {
    let cycles =
        |exec| Bench::new(&format!("s_mov_b32 exec_lo, {exec}\n{}", "v_exp_f32 v1, v2\n".repeat(50))).time().cycles;
    assert!(cycles(0) < 70 && cycles(1) > 200);
}

/// The first wave reaches its loads while the fifth, which is younger and shares its SIMD, is among its own.
#[test]
fn a_clause_keeps_the_scalar_port_from_an_older_wave() {
    let longest_gap = |opening: &str| {
        let delay = "v_readfirstlane_b32 s2, v0; s_cmp_eq_u32 s2, 0; s_barrier; s_cbranch_scc0 go; s_nop 15; go:";
        let code = format!("{delay}; {opening}; {}s_endpgm", "s_load_b32 s4, s[0:1]; ".repeat(24));
        let trace = Bench::new(&code.replace(';', "\n")).grid(1, 160).trace();
        let loads = trace.lines().filter(|row| row.starts_with("4,")).skip(5).take(24);
        column(loads, 3).windows(2).map(|pair| pair[1] - pair[0]).max().unwrap()
    };
    assert_eq!(longest_gap("s_clause 23"), 1);
    assert!(longest_gap("s_nop 0") > 20);
}
