//! The timing model against published measurements of the RX 7900 XTX and XT. `docs/timing.md` credits them.

mod common;

use std::process::Command;

use common::{Folder, wavesim};
use serde_json::Value;

const XTX_GHZ: f64 = 2.5;
const XTX_SIMDS: f64 = 192.0;

fn microbench(name: &str) -> String {
    format!("{}/workloads/microbench/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn run(file: &str, options: &str) -> Value {
    let args: Vec<&str> =
        ["run", file, "--json", "--no-check", "--no-hints"].into_iter().chain(options.split_whitespace()).collect();
    wavesim(&args).expect(0).json()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

/// The cycles that each turn of a fragment's loop adds after the first `turns`.
fn cycles_per_turn(name: &str, turns: u32, options: &str) -> f64 {
    let cycles = |turns| number(&run(&microbench(name), &format!("--fill zero --reg s4={turns} {options}"))["cycles"]);
    let more = turns.min(512);
    (cycles(turns + more) - cycles(turns)) / f64::from(more)
}

#[track_caller]
fn near(what: &str, modelled: f64, measured: f64) {
    println!("{what}: {modelled:.2}, measured {measured}");
    assert!((modelled / measured - 1.0).abs() <= 0.1, "{what}: {modelled}, but {measured} was measured");
}

#[test]
fn pointer_chases_take_the_measured_time() {
    // Nanoseconds for a step, after `kib` of a working set of `of_kib` have been walked.
    let chase = |name: &str, kib: u32, of_kib: u32| {
        let per_turn = if name == "scalar" { 8 } else { 1 };
        let options =
            format!("--reg s[0:1]=0x100000000 --mem 0x100000000=u32[4194304]:zero --reg s5={}", of_kib * 1024 - 1);
        cycles_per_turn(&format!("chase_{name}.s"), kib * 8 / per_turn, &options) / f64::from(per_turn) / XTX_GHZ
    };
    near("scalar cache, ns", chase("scalar", 4, 4), 15.4);
    near("Infinity Cache, scalar, ns", chase("scalar", 16384, 16384), 128.4);
    near("Infinity Cache, vector, ns", chase("vector", 16384, 16384), 150.3);
    near("DRAM, scalar, ns", chase("scalar", 64, 16384), 221.24);
    near("DRAM, vector, ns", chase("vector", 64, 16384), 234.55);
    near("LDS, cycles", cycles_per_turn("chase_lds.s", 4, "") / 32.0, 33.0);

    let nearer = [16, 128, 1024].map(|kib| chase("vector", kib, kib));
    println!("L0, GL1 and L2, ns: {nearer:.1?}");
    assert!(nearer[0] < nearer[1] && nearer[1] < nearer[2] && nearer[2] < 128.4);
}

#[test]
fn units_have_the_measured_rates() {
    // Instructions of a SIMD in a cycle, with eight waves on it.
    let rate = |name: &str, per_turn: f64| 8.0 * per_turn / cycles_per_turn(name, 8, "--block 1024");
    let teraflops = |rate: f64, flops: f64| rate * flops * XTX_SIMDS * XTX_GHZ / 1e3;
    let fma = rate("fma.s", 64.0);
    near("dependent FMA, cycles", cycles_per_turn("fma_chain.s", 4, "") / 128.0, 5.0);
    near("FMA without VOPD, TFLOP/s", teraflops(fma, 64.0), 62.9 / 2.0);
    near("FMA with VOPD, TFLOP/s", teraflops(rate("fma_dual.s", 64.0), 128.0), 62.9);
    near("f64 in a WGP and cycle", rate("fma_f64.s", 64.0) * 32.0 * 4.0, 4.0);
    near("reciprocal against FMA", rate("reciprocal.s", 64.0) / fma, 0.25);
    near("integer multiply against FMA", rate("multiply.s", 64.0) / fma, 0.25);
    near("cycles between WMMAs", 1.0 / rate("wmma.s", 8.0), 32.0);
    near("LDS, bytes in a cycle", rate("lds_bandwidth.s", 16.0) * 4.0 * 128.0, 100.21);
}

/// Holds a sample to its own estimate of its error, and to 5%. Returns the reports of the sample and of the whole run.
#[track_caller]
fn sample_and_whole(file: &str, options: &str) -> [Value; 2] {
    let [sampled, whole] = ["--sample", ""].map(|how| run(file, &format!("{options} {how}")));
    let (sample, error) = (&sampled["timing"]["sample"], number(&sampled["cycles"]) / number(&whole["cycles"]) - 1.0);
    assert!(error.abs() <= number(&sample["error"]).min(0.05), "{file} is off by {error}: {sample}");
    [sampled, whole]
}

/// Compiles OpenCL to a file of assembly in `folder`.
fn compile(folder: &Folder, source: &str, flags: &str) -> Option<String> {
    let mut clang = Command::new(wavesim_testkit::tool("clang-22")?);
    let target = "-x cl -cl-std=CL2.0 -cl-no-stdinc -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O3 -w -S";
    let output = folder.path("kernel.s").display().to_string();
    clang.args(target.split(' ')).args(flags.split_whitespace()).args([&microbench(source), "-o", &output]);
    wavesim_testkit::pipe(&mut clang, b"");
    Some(output)
}

#[test]
fn streams_have_the_measured_bandwidth() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "stream.cl", "") else { return };
    let stream = |kernel: &str, groups: u32, mebibytes: u32, options: &str| {
        let launch = format!("--kernel {kernel} --groups {groups} --arg 2=u32:8 --arg 3=u32:{}", mebibytes * 65536 - 1);
        let buffers = "--arg 0=u32[16777216]:zero --arg 1=u32[16777216]:zero";
        let report = run(&file, &format!("--model rx7900xt {launch} {buffers} {options}"));
        f64::from(groups) * 8.0 * 4096.0 / number(&report["timing"]["microseconds"]) / 1e3
    };
    near("DRAM read, GB/s", stream("read", 2048, 64, ""), 706.31);
    near("DRAM copy, GB/s", 2.0 * stream("copy", 1024, 32, ""), 785.77);
    near("L2 read, GB/s", stream("read", 4096, 4, "--caches warm"), 3253.16);
}

#[test]
fn the_sgemm_ladder_comes_out_in_the_measured_order() {
    ladder(192);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn the_sgemm_ladder_has_the_measured_times_at_full_size() {
    let Some(cycles) = ladder(4096) else { return };
    for (cycles, card) in cycles.into_iter().zip([136.006, 34.2059, 6.0341, 5.3772, 4.0994]) {
        let model = cycles / XTX_GHZ / 1e6;
        println!("SGEMM, ms: {model:.2} against {card}");
        assert!((model / card - 1.0).abs() < 0.2);
    }
}

#[test]
fn a_sample_stands_for_a_stream() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "stream.cl", "") else { return };
    let buffers = "--arg 0=u32[33554432]:zero --arg 1=u32[33554432]:zero --arg 2=u32:1 --arg 3=u32:8388607";
    let [sampled, _] = sample_and_whole(&file, &format!("--kernel read --groups 32768 {buffers}"));
    assert!(number(&sampled["timing"]["sample"]["scale"]) > 3.0);
}

/// The naive kernel waits for each load, and its matrices fit in the whole L2 but not in one array's share of it.
#[test]
fn a_sample_keeps_the_lines_that_it_shares_with_the_rest() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "sgemm.cl", "-DRUNG=1") else { return };
    let [sampled, _] = sample_and_whole(&file, "--groups 64,16 --arg 3=i32:1024 --arg 4=i32:256");
    assert_eq!(sampled["timing"]["sample"]["wgps_timed"], 4);
}

#[test]
fn a_sample_finds_the_rows_that_neighbours_have_fetched() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "reuse.cl", "") else { return };
    let launch = "--kernel window --groups 9,3000 --arg 0=f32[4194304]:zero --arg 1=f32[4194304]:zero --arg 2=u32:1056";
    let [sampled, _] = sample_and_whole(&file, &format!("{launch} --arg 3=u32:15"));
    assert!(number(&sampled["timing"]["sample"]["scale"]) > 2.0);
}

/// Each wave waits for one load after another, so the time says which level they come from.
#[test]
fn a_sample_finds_a_buffer_that_the_grid_comes_back_to_if_it_fits() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "reuse.cl", "") else { return };
    let launch =
        "--kernel rescan --groups 256,64 --arg 0=f32[2097152]:zero --arg 1=f32[16777216]:zero --arg 2=u32:32768";
    let cycles = |mall: u32| {
        let chip = format!("--set chip.wgps=4 --set chip.shader_arrays=1 --set mall.size={mall} --set l2.size=512");
        let report = run(&file, &format!("{launch} --arg 3=u32:512 {chip} --sample"));
        number(&report["cycles"])
    };
    // The latency of the Infinity Cache is two thirds of DRAM's.
    let (fits, does_not) = (cycles(98304), cycles(32768));
    assert!((0.6..0.75).contains(&(fits / does_not)), "{fits} against {does_not}");
}

/// Which workgroups share a cache decides the time, and a sample cannot know that.
#[test]
fn a_sample_of_a_grid_that_rereads_a_buffer_owns_to_more_error() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "stream.cl", "") else { return };
    let launch =
        "--kernel read --groups 24576 --arg 0=u32[4]:zero --arg 1=u32[524288]:zero --arg 2=u32:16 --arg 3=u32:131071";
    let sample = &run(&file, &format!("{launch} --sample"))["timing"]["sample"];
    // The whole run, which is too long for a test, is 10.5% from this sample.
    assert!(sample["wgps_timed"] == 48 && number(&sample["error"]) > 0.105, "{sample}");
}

/// All workgroups are resident at once, and two of the WGPs have one more than the others.
#[test]
fn a_few_long_workgroups_are_sampled_too() {
    let options = "--fill zero --reg s4=3000 --groups 50 --block 64";
    let [sampled, _] = sample_and_whole(&microbench("fma.s"), options);
    assert!(number(&sampled["timing"]["sample"]["scale"]) >= 8.0);
}

#[test]
fn the_cost_of_a_launch_is_apart_from_the_cycles() {
    let folder = Folder::new();
    let Some(file) = compile(&folder, "reuse.cl", "") else { return };
    let launch = "--kernel window --arg 2=u32:128 --arg 3=u32:1";
    let [usual, free] = ["", "--set chip.launch_cost=0"].map(|model| run(&file, &format!("{launch} {model}")));
    assert_eq!(usual["timing"]["microseconds"], free["timing"]["microseconds"]);
    assert_eq!([&usual, &free].map(|report| number(&report["timing"]["launch_microseconds"])), [45.0, 0.0]);
    folder.run(&format!("run kernel.s {launch}")).expect(0).says("45 us  more");
}

#[test]
fn a_sample_stands_for_an_uneven_grid_and_knows_its_error() {
    // Each leaves the trips of the workgroup whose id is in s2.
    let shapes = [
        ("causal", "s_and_b32 s3, s2, 15\ns_lshl_b32 s3, s3, 2"),
        ("growing", "s_lshr_b32 s3, s2, 6"),
        ("ragged", "s_and_b32 s3, s2, 63\ns_cmp_eq_u32 s3, 37\ns_cselect_b32 s3, 200, 4"),
        ("one straggler", "s_cmp_eq_u32 s2, 2777\ns_cselect_b32 s3, 20000, 4"),
    ];
    for (name, trips) in shapes {
        let kernel = format!(
            "k:\n{trips}\nagain:\nv_exp_f32 v1, v0\nv_fma_f32 v2, v2, v0, v0\ns_sub_u32 s3, s3, 1\ns_cbranch_scc0 again\n\
             s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n\
             .amdhsa_wavefront_size32 1\n.amdhsa_next_free_vgpr 3\n.amdhsa_next_free_sgpr 4\n.end_amdhsa_kernel\n"
        );
        let folder = Folder::new().with("k.s", kernel);
        let [sampled, whole] =
            sample_and_whole(&folder.path("k.s").to_string_lossy(), "--groups 4096 --block 128 --set chip.wgps=6");
        assert_eq!(sampled["timing"]["sample"].is_null(), name == "one straggler", "{name}");
        assert!((number(&sampled["instructions"]) / number(&whole["instructions"]) - 1.0).abs() < 0.01, "{name}");
    }
}

/// The cycles of each rung, which must fall, each for its own reason.
fn ladder(depth: u32) -> Option<Vec<f64>> {
    let rungs = [("-DRUNG=1", 16), ("-DRUNG=2", 32), ("-DRUNG=3", 128), ("-DRUNG=4", 128), ("-DRUNG=5 -mcumode", 128)];
    let folder = Folder::new();
    let reports = rungs.into_iter().map(|(flags, tile)| {
        let (file, groups) = (compile(&folder, "sgemm.cl", flags)?, 4096 / tile);
        Some(run(&file, &format!("--groups {groups},{groups} --arg 3=i32:4096 --arg 4=i32:{depth} --sample")))
    });
    let reports = reports.collect::<Option<Vec<_>>>()?;
    let cycles: Vec<f64> = reports.iter().map(|report| number(&report["cycles"])).collect();
    assert!(cycles.is_sorted_by(|slower, faster| slower > faster), "{cycles:?}");

    // Each rung removes much of one kind of stall.
    let stall = |rung: usize, cause: &str| number(&reports[rung - 1]["stalls"][cause]);
    for (rung, cause) in [(2, "vmcnt"), (3, "barrier"), (4, "vmcnt"), (5, "lds_conflict")] {
        assert!(stall(rung, cause) < stall(rung - 1, cause) * 0.6, "rung {rung}: {}", reports[rung - 1]["stalls"]);
    }
    Some(cycles)
}

#[test]
fn replay_prints_the_path_with_its_cycles() {
    let path = "\u{feff}wave,slot,pc,not_before,skipped\r\n0,0,0,5,0\r\n0,0,4,,0\r\n1,1,0,5,0\r\n";
    let folder = Folder::new().with("k.s", "v_exp_f32 v1, v2\nv_exp_f32 v3, v4\n").with("p.csv", path);
    let expected = "wave,slot,pc,not_before,skipped,cycle\n0,0,0,5,0,5\n0,0,4,,0,9\n1,1,0,5,0,13\n";
    assert_eq!(folder.run("replay k.s p.csv").expect(0).stdout, expected);
    folder.run("replay k.s p.csv --set valu.trans_interval=8").expect(0).says("0,0,4,,0,13");
    folder.with("p.csv", path.replace(",4,", ",6,")).run("replay k.s p.csv").expect(2).says("p.csv:3");
}
