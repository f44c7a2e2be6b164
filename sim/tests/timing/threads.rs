//! A grid that fills the chip goes by epochs, and gives the same results on any number of threads and under both drivers.

use wavesim_isa::{Program, Reg};
use wavesim_sim::check::Rule;
use wavesim_sim::memory::Contents;
use wavesim_sim::timing::{Driver, DriverUsed, LockstepReason, TimingOptions};
use wavesim_sim::{Launch, Outcome, Preset, SimOptions, simulate};

use crate::drivers::results;

const INPUT: u64 = 1 << 32;
const OUTPUT: u64 = 2 << 32;

/// Workgroups of two waves and of unequal lengths, of which few fit at once. v1 is four times the work-item's index in
/// its workgroup, and v2 the offset of its data: each lane has a page, which it shares with three other workgroups. Only
/// the workgroups from the 200th on run `late`.
fn grid(always: &str, late: &str) -> (Program, Launch) {
    let text = format!(
        "kernel:
            v_lshlrev_b32 v1, 2, v0
            s_and_b32 s3, s2, 3; s_lshl_b32 s3, s3, 6; s_lshr_b32 s8, s2, 2; s_lshl_b32 s8, s8, 18; s_or_b32 s3, s3, s8
            v_lshl_add_u32 v2, v0, 12, s3
            global_load_b32 v3, v2, s[4:5]
            s_and_b32 s8, s2, 7; s_add_u32 s8, s8, 220
            s_waitcnt vmcnt(0)
        .Lmore:
            v_add3_u32 v3, v3, v0, s2; s_sub_u32 s8, s8, 1; s_cbranch_scc0 .Lmore
            {always}
            s_cmp_lt_u32 s2, 200; s_cbranch_scc1 .Lstore
            {late}
        .Lstore:
            s_waitcnt 0; global_store_b32 v2, v3, s[6:7]; s_endpgm
        .amdhsa_kernel kernel
            .amdhsa_user_sgpr_count 2
            .amdhsa_wavefront_size32 1
            .amdhsa_group_segment_fixed_size 65536
            .amdhsa_next_free_vgpr 8
            .amdhsa_next_free_sgpr 16
        .end_amdhsa_kernel"
    );
    let presets = vec![Preset::Scalar(Reg::scalar(4, 2), INPUT), Preset::Scalar(Reg::scalar(6, 2), OUTPUT)];
    let mut launch = Launch { groups: [240, 1, 1], block: [64, 1, 1], presets, ..Launch::default() };
    launch.memory.map("input", INPUT, 1 << 25, Contents::Zero).unwrap();
    launch.memory.map("output", OUTPUT, 1 << 25, Contents::Zero).unwrap();
    (Program::from_text("kernel.s", &text.replace("; ", "\n")).unwrap(), launch)
}

fn run((program, launch): &(Program, Launch), threads: usize, timing: Option<TimingOptions>) -> Outcome {
    let options = SimOptions { timing, checks: Some(Default::default()), ..Default::default() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| simulate(program, launch, &options))
}

/// Tests that run at the same time share the threads, so the pool has more than are wanted.
const MANY: usize = 48;

/// Holds one thread against many, timed and not, and trace first against lockstep.
fn compare(always: &str, late: &str) -> (DriverUsed, Vec<Rule>) {
    let grid = grid(always, late);
    let timed = |driver| Some(TimingOptions { driver, timeline: 30, ..Default::default() });
    let all_of = |outcome: Outcome| {
        let timing = outcome.timing.as_ref().map(|timing| {
            let latencies = timing.latencies.values().map(|latencies| Vec::from_iter(latencies.buckets()));
            format!("{:?} {:?} {:?}", timing.usage, timing.last_waves, Vec::from_iter(latencies))
        });
        (timing, outcome.findings.clone(), outcome.execution.notes.clone(), results(outcome))
    };
    let one = run(&grid, 1, timed(Driver::Auto));
    let found =
        (one.driver.unwrap(), one.findings.iter().filter(|found| found.is_error()).map(|found| found.rule).collect());
    let (counts, one) = (one.execution.counts.clone(), all_of(one));
    assert!(one == all_of(run(&grid, MANY, timed(Driver::Auto))), "{late}");
    assert!(one == all_of(run(&grid, 1, timed(Driver::Lockstep))), "{late}");
    let untimed = [1, 3].map(|threads| run(&grid, threads, None));
    assert!(untimed[0].execution.fault.is_some() || untimed[0].execution.counts == counts, "{late}");
    let [one, several] = untimed.map(all_of);
    assert!(one == several, "{late}");
    found
}

const IN_PLACE: &str = "global_load_b32 v4, v2, s[6:7]; s_waitcnt 0; v_add_nc_u32 v3, v3, v4";

#[test]
fn workgroups_that_keep_apart_are_timed_on_threads() {
    assert_eq!(compare("", "s_nop 0"), (DriverUsed::TraceFirst, vec![]));
    assert_eq!(compare(IN_PLACE, "s_nop 0"), (DriverUsed::TraceFirst, vec![]));
}

#[test]
fn findings_do_not_depend_on_the_thread_that_saw_them() {
    let (driver, errors) = compare("", "v_lshl_add_u32 v4, s2, 16, v1; ds_store_b32 v4, v3");
    assert_eq!((driver, errors), (DriverUsed::TraceFirst, vec![Rule::OutOfRange]));
    let (driver, errors) = compare("", "global_load_b32 v3, v1, s[4:5]; v_mov_b32 v4, v3");
    assert_eq!((driver, errors.len()), (DriverUsed::TraceFirst, 1));
}

/// Neighbouring workgroups run on different arrays, so no one thread sees both of the accesses.
#[test]
fn a_dependence_between_two_threads_is_found() {
    let only_last = "s_cmp_eq_u32 s2, 239; s_cbranch_scc0 .Lstore; v_xor_b32 v4, 64, v2";
    for (always, access) in [("", "global_store_b32 v4, v2, s[6:7]"), (IN_PLACE, "global_load_b32 v3, v4, s[6:7]")] {
        let (driver, _) = compare(always, &format!("{only_last}; {access}"));
        assert_eq!(driver, DriverUsed::Lockstep(LockstepReason::OrderDependent), "{access}");
    }
}

#[test]
fn a_race_between_the_first_and_the_last_workgroup_is_found_on_threads() {
    let (_, errors) = compare("", "s_cmp_eq_u32 s2, 239; s_cbranch_scc0 .Lstore; global_load_b32 v3, v1, s[6:7]");
    assert_eq!(errors, [Rule::GlobalRace]);
}

#[test]
fn a_fault_on_one_thread_stops_the_others() {
    let late = "s_cmp_eq_u32 s2, 221; s_cbranch_scc0 .Lstore; v_mov_b32 v5, 0; global_load_b32 v3, v[4:5], off";
    assert_eq!(compare("", late).0, DriverUsed::Lockstep(LockstepReason::Faulted));
}

#[test]
fn a_checked_sample_has_the_values_and_findings_of_the_whole_grid() {
    let mut grid =
        grid("", "s_cmp_eq_u32 s2, 221; s_cbranch_scc0 .Lstore; global_load_b32 v3, v1, s[4:5]; v_mov_b32 v4, v3");
    let timing = TimingOptions { sample: true, sample_one_wgp: true, ..Default::default() };
    grid.1.groups[0] = 500;
    let mut sampled = run(&grid, 2, Some(timing.clone()));
    let alone = simulate(&grid.0, &grid.1, &SimOptions { timing: Some(timing), ..Default::default() });
    assert_eq!([sampled.is_partial, alone.is_partial], [false, true]);
    let [with_values, alone] = [sampled.timing.take(), alone.timing].map(|timing| timing.unwrap());
    assert_eq!((with_values.cycles, with_values.sample.is_some()), (alone.cycles, true));
    assert!(sampled.findings.iter().any(|finding| finding.is_error()));
    assert!(results(sampled) == results(run(&grid, 1, None)));
}

#[test]
fn both_drivers_give_the_same_sample() {
    let (program, mut launch) = grid("", "");
    launch.groups[0] = 500;
    let [trace_first, lockstep] = [Driver::TraceFirst, Driver::Lockstep].map(|driver| {
        let timing = TimingOptions { sample: true, sample_one_wgp: true, driver, ..Default::default() };
        simulate(&program, &launch, &SimOptions { timing: Some(timing), ..Default::default() })
    });
    assert_eq!((trace_first.driver, trace_first.is_partial), (Some(DriverUsed::TraceFirst), true));
    assert!(results(trace_first) == results(lockstep));
}

/// All arrays ask for their lines in the same few cycles, so none sees the others' requests before it has its answers.
#[test]
fn a_burst_from_all_arrays_takes_as_long_as_dram_needs() {
    let text = "kernel:
            v_lshlrev_b32 v1, 7, v0; v_lshl_add_u32 v1, s2, 12, v1; global_load_b32 v2, v1, s[4:5]; s_endpgm
        .amdhsa_kernel kernel
            .amdhsa_user_sgpr_count 2; .amdhsa_wavefront_size32 1; .amdhsa_next_free_vgpr 3; .amdhsa_next_free_sgpr 6
        .end_amdhsa_kernel";
    let program = Program::from_text("kernel.s", &text.replace("; ", "\n")).unwrap();
    let launch = Launch { groups: [192, 1, 1], block: [32, 1, 1], ..grid("", "").1 };
    let cycles = run(&(program, launch), 1, Some(TimingOptions::default())).timing.unwrap().cycles;
    let transfer = 192 * 4096 / u64::from(crate::model().dram.bandwidth);
    assert!((transfer..2 * transfer).contains(&cycles), "{cycles} cycles for a transfer of {transfer}");
}
