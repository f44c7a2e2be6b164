//! The trace-first driver gives the results of the lockstep driver, or gives way to it.

use wavesim_corpus::Build;
use wavesim_isa::{Program, Reg};
use wavesim_sim::check::Rule;
use wavesim_sim::memory::Contents;
use wavesim_sim::timing::{Driver, DriverUsed, Jitter, LockstepReason, TimingOptions};
use wavesim_sim::{Launch, Outcome, Preset, SimOptions, simulate};

use crate::{BUFFER, Bench};

fn run(program: &Program, launch: &Launch, timing: TimingOptions) -> Outcome {
    let options = SimOptions { timing: Some(timing), checks: Some(Default::default()), ..Default::default() };
    simulate(program, launch, &options)
}

pub fn results(outcome: Outcome) -> impl PartialEq {
    let memory = &outcome.execution.memory;
    let contents = memory.written().into_iter().map(|range| {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        memory.read(range.start, &mut bytes);
        (range, bytes)
    });
    let contents: Vec<_> = contents.collect();
    let findings: Vec<_> = outcome.findings.iter().map(|finding| (finding.rule, finding.at, finding.count)).collect();
    let timing = outcome.timing.map(|timing| {
        let traffic: Vec<_> = timing.levels.iter().map(|level| (level.requests, level.hits, level.bytes)).collect();
        (timing.cycles, timing.statements, timing.waits, timing.timeline, traffic)
    });
    (timing, outcome.execution.counts, outcome.execution.fault, contents, findings)
}

/// Asks for each driver in turn, and holds their results against each other. Returns what became of trace first.
fn compare_drivers(program: &Program, launch: &Launch, timeline: usize, what: &str) -> DriverUsed {
    let [trace_first, lockstep] = [Driver::TraceFirst, Driver::Lockstep]
        .map(|driver| run(program, launch, TimingOptions { driver, timeline, ..Default::default() }));
    assert_eq!(lockstep.driver, Some(DriverUsed::Lockstep(LockstepReason::Requested)));
    let used = trace_first.driver.unwrap();
    assert!(results(trace_first) == results(lockstep), "{what}");
    used
}

#[test]
fn both_drivers_give_the_same_cycles_values_and_findings_on_the_corpus() {
    let mut used = Vec::new();
    for (case, fewest_groups) in wavesim_corpus::cases().iter().flat_map(|case| [(case, 1u64), (case, 16)]) {
        let Some(program) = case.program(Build::STORED) else { continue };
        let mut launch = case.launch();
        launch.groups[2] *= fewest_groups.div_ceil(launch.group_count()) as u32;
        used.push(compare_drivers(&program, &launch, 0, case.name()));
    }
    let traced = used.iter().filter(|&&driver| driver == DriverUsed::TraceFirst).count();
    assert!(2 * traced > used.len(), "only {traced} of {} runs were trace first", used.len());
}

/// A jitter of nothing adds no cycle, but selects the general loop, which has no bursts and no vector code.
#[test]
fn the_fast_loop_gives_the_results_of_the_general_one() {
    for case in wavesim_corpus::cases().iter() {
        let Some(program) = case.program(Build::STORED) else { continue };
        let [fast, general] = [None, Some(Jitter::latency(0, 0))]
            .map(|jitter| results(run(&program, &case.launch(), TimingOptions { jitter, ..Default::default() })));
        assert!(fast == general, "{}", case.name());
    }
}

/// The second wave stores while the first sleeps between two loads, with no barrier to order them.
#[test]
fn a_racing_load_reads_lds_when_it_issues() {
    let text = "v_readfirstlane_b32 s2, v0\nv_mov_b32 v1, 0\nv_mov_b32 v4, 7\ns_barrier\n\
                s_cmp_eq_u32 s2, 0\ns_cbranch_scc1 reader\ns_sleep 4\nds_store_b32 v1, v4\ns_endpgm\n\
                reader:\nv_mov_b32 v2, 1\nds_load_b32 v2, v1\ns_sleep 16\nds_load_b32 v3, v1\ns_waitcnt lgkmcnt(0)\n\
                global_store_b64 v1, v[2:3], s[0:1]\ns_endpgm";
    let mut stored = [0; 8];
    Bench::new(text).grid(1, 64).lds(4).outcome().execution.memory.read(BUFFER, &mut stored);
    assert_eq!(stored, [0, 0, 0, 0, 7, 0, 0, 0]);
}

const INPUT: u64 = 1 << 32;
const OUTPUT: u64 = 2 << 32;

/// Forty workgroups of two waves. v1 is four times the work-item's index in its workgroup, and v2 in the grid; v3
/// is what the input has there. Only the last few workgroups run `late`, so a look at the first ones cannot tell.
fn grid(always: &str, late: &str) -> (Program, Launch) {
    let text = format!(
        "kernel:
            v_lshlrev_b32 v1, 2, v0
            v_lshl_add_u32 v2, s2, 8, v1
            global_load_b32 v3, v2, s[4:5]
            s_waitcnt vmcnt(0)
            {}
            s_cmp_lt_u32 s2, 36
            s_cbranch_scc1 .Lstore
            {}
        .Lstore:
            s_waitcnt 0
            global_store_b32 v2, v3, s[6:7]
            s_endpgm
        .amdhsa_kernel kernel
            .amdhsa_user_sgpr_count 2
            .amdhsa_wavefront_size32 1
            .amdhsa_group_segment_fixed_size 2048
            .amdhsa_next_free_vgpr 8
            .amdhsa_next_free_sgpr 16
        .end_amdhsa_kernel",
        always.replace("; ", "\n"),
        late.replace("; ", "\n")
    );
    let presets = vec![Preset::Scalar(Reg::scalar(4, 2), INPUT), Preset::Scalar(Reg::scalar(6, 2), OUTPUT)];
    let mut launch = Launch { groups: [40, 1, 1], block: [64, 1, 1], presets, ..Launch::default() };
    let counting: Vec<u8> = (1..=4096u32).flat_map(u32::to_le_bytes).collect();
    launch.memory.map("input", INPUT, 1 << 14, Contents::Bytes(counting.into())).unwrap();
    launch.memory.map("output", OUTPUT, 1 << 14, Contents::Zero).unwrap();
    (Program::from_text("kernel.s", &text).unwrap(), launch)
}

fn driver_for(always: &str, late: &str) -> DriverUsed {
    let (program, launch) = grid(always, late);
    compare_drivers(&program, &launch, 4, late)
}

#[test]
fn the_automatic_choice_depends_on_the_grid_and_the_options() {
    let (program, large) = grid("", "");
    let small = Launch { groups: [2, 1, 1], ..large.clone() };
    let driver = |launch, jitter| run(&program, launch, TimingOptions { jitter, ..Default::default() }).driver.unwrap();
    assert_eq!(driver(&large, None), DriverUsed::TraceFirst);
    assert_eq!(driver(&small, None), DriverUsed::Lockstep(LockstepReason::SmallGrid));
    assert_eq!(driver(&large, Some(Jitter::latency(1, 10))), DriverUsed::Lockstep(LockstepReason::NeedsOrderOfIssue));
}

#[test]
fn an_indexed_move_is_checked_ahead_of_timing_with_the_m0_that_it_had() {
    for (index, is_pending) in [(1, false), (2, true)] {
        let moves = format!(
            "v_mov_b32 v5, 0; global_load_b32 v6, v2, s[4:5]; s_mov_b32 m0, {index}; v_movrels_b32 v3, v4; s_mov_b32 m0, {}",
            3 - index
        );
        assert_eq!(driver_for("", &moves), DriverUsed::TraceFirst);
        let (program, launch) = grid("", &moves);
        let findings = run(&program, &launch, TimingOptions::default()).findings;
        assert_eq!(findings.iter().any(|finding| finding.rule == Rule::MissingWait), is_pending, "{findings:?}");
    }
}

const BARRIER: &str = "s_waitcnt 0; s_barrier";

#[test]
fn waves_that_keep_apart_run_ahead() {
    for late in [
        "s_nop 0",
        "v_mov_b32 v4, 0x3000; global_store_b32 v4, v4, s[6:7]",
        &format!("ds_store_b32 v1, v3; {BARRIER}; v_xor_b32 v4, 128, v1; ds_load_b32 v3, v4"),
        &format!("ds_store_b32 v1, v3; {BARRIER}; ds_store_b32 v1, v0 offset:256; ds_load_b32 v3, v1; {BARRIER}"),
        "s_mov_b32 exec_lo, 0; ds_store_b32 v4, v3; global_load_b32 v3, v2, s[6:7]; s_mov_b32 exec_lo, -1",
        "s_movk_i32 s8, 700; .Lmore: ds_load_b32 v4, v1; s_sub_u32 s8, s8, 1; s_cbranch_scc0 .Lmore",
    ] {
        assert_eq!(driver_for("", late), DriverUsed::TraceFirst, "{late}");
    }
}

/// Loads what the wave will store to, and stores it once already.
const IN_PLACE: &str =
    "global_load_b32 v4, v2, s[6:7]; s_waitcnt 0; v_add_nc_u32 v3, v3, v4; global_store_b32 v2, v2, s[6:7]";

#[test]
fn work_in_place_runs_ahead_while_each_wave_keeps_to_its_own_bytes() {
    for late in [
        "s_nop 0",
        "global_load_b32 v3, v2, s[6:7]",
        "v_xor_b32 v4, 124, v2; global_load_b32 v3, v4, s[6:7]",
        "v_add_nc_u32 v4, 0x2800, v1; global_load_b32 v3, v4, s[6:7]",
        "global_load_b32 v3, v1, s[4:5]",
    ] {
        assert_eq!(driver_for(IN_PLACE, late), DriverUsed::TraceFirst, "{late}");
    }
    // Each lane's first dword is its own, and its second another wave's.
    let swizzled = "s_mov_b32 s12, s6; s_or_b32 s13, s7, 0x40000000; s_mov_b32 s14, -1; s_mov_b32 s15, 0x20414000; \
                    v_readfirstlane_b32 s8, v2; buffer_load_b64 v[3:4], off, s[12:15], s8; v_mov_b32 v3, v4";
    for late in [
        "global_load_b32 v3, v1, s[6:7]",
        "v_xor_b32 v4, 128, v2; global_load_b32 v3, v4, s[6:7]",
        "global_load_b32 v3, v2, s[6:7] offset:1",
        "global_load_b64 v[3:4], v2, s[6:7]",
        "s_load_b32 s8, s[6:7]; s_waitcnt 0; v_mov_b32 v3, s8",
        "v_add_nc_u32 v4, 0x2800, v1; global_store_b32 v4, v3, s[6:7]",
        "v_add_nc_u32 v4, 0x2800, v1; global_load_b32 v3, v4, s[6:7]; s_cmp_eq_u32 s2, 39; s_cbranch_scc0 .Lstore; \
         global_store_b32 v4, v2, s[6:7]",
        "v_add_co_u32 v4, vcc_lo, s6, v1; v_mov_b32 v5, s7; flat_load_b32 v3, v[4:5]",
        "global_store_b32 v1, v3, s[4:5]",
        swizzled,
    ] {
        assert_eq!(driver_for(IN_PLACE, late), DriverUsed::Lockstep(LockstepReason::OrderDependent), "{late}");
    }
}

#[test]
fn a_run_ahead_is_abandoned_once_values_may_depend_on_the_order() {
    for late in [
        "global_load_b32 v3, v1, s[6:7]",
        "s_load_b32 s8, s[6:7]; s_waitcnt 0; v_mov_b32 v3, s8",
        "global_store_b32 v1, v3, s[4:5]",
        "global_store_b32 v1, v3, s[6:7]",
        "v_lshlrev_b32 v4, 1, v1; global_store_b8 v4, v3, s[6:7] offset:1",
        "ds_store_b32 v4, v3",
        "ds_store_b32 v1, v3 offset:2",
        "ds_store_2addr_b32 v1, v3, v0 offset1:32",
        "ds_store_b32 v1, v3; v_xor_b32 v4, 128, v1; ds_load_b32 v3, v4",
        "s_mov_b32 exec_lo, 1; ds_load_b32 v3, v1 offset:128; ds_store_b32 v1, v1",
        "s_mov_b64 s[8:9], src_shared_base; v_mov_b32 v5, s9; flat_store_b32 v[4:5], v3",
        "s_getreg_b32 s8, hwreg(HW_REG_SHADER_CYCLES); v_mov_b32 v3, s8",
    ] {
        assert_eq!(driver_for("", late), DriverUsed::Lockstep(LockstepReason::OrderDependent), "{late}");
    }
}

#[test]
fn atomics_and_faults_are_left_to_lockstep() {
    let atomic = driver_for("", "global_atomic_add_u32 v1, v3, s[6:7]");
    assert_eq!(atomic, DriverUsed::Lockstep(LockstepReason::RuledOutByPilot));
    assert_eq!(driver_for("", "global_load_b32 v3, v[4:5], off"), DriverUsed::Lockstep(LockstepReason::Faulted));
}
