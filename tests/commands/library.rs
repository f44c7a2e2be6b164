//! The Rust interface: its typed options, errors and results, held against the program's where it has the same.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wavesim::{
    Argument, Caches, Cause, Counter, ElementType, ErrorKind, FaultKind, Kernel, Location, Mismatch, Options, Outputs,
    Problem, Rule, Standing, Suite, Sweep, Verdict, Writeback,
};

use crate::common::Folder;
use crate::lines;

const SAXPY: &str = include_str!("../../workloads/corpus/assembly/saxpy.s");

fn code(text: &str) -> Kernel {
    Kernel::new("k.s", lines(text))
}

#[test]
fn setters_mean_what_their_flags_mean() {
    let folder = Folder::new().with("k.s", SAXPY).with("launch.ron", "(version: 1, groups: [9], lds: 512)");
    let options = Options::new()
        .groups([3, 1, 1])
        .launch(folder.path("launch.ron"))
        .argument(1, Argument::iota(ElementType::F32, 4096))
        .arg(2, 1.5f32)
        .seed(5)
        .jitter(40)
        .caches(Caches::Warm)
        .model("w7900")
        .set("dram.latency", 900)
        .registers(true);
    let run = wavesim::run(&Kernel::new("k.s", SAXPY), &options).unwrap();
    let flags = "--groups 3 --launch launch.ron --arg 1=f32[4096]:iota --arg 2=f32:1.5 --seed 5 --jitter 40 \
                 --caches warm --model w7900 --set dram.latency=900 --registers";
    assert_eq!(folder.run(&format!("run k.s {flags}")).expect(0).stdout, run.to_string());
    let launch = &run.json_value()["launch"];
    assert_eq!((&launch["groups"][0], &launch["lds_bytes"]), (&3.into(), &512.into()));
}

#[test]
fn a_bad_option_is_named_by_the_library_and_by_the_program() {
    let (folder, new) = (Folder::new().with("k.s", "s_nop 0"), Options::new);
    for (options, expected, flags) in [
        (new().block([0, 1, 1]), "block", "--block 0"),
        (new().budget(0), "budget", "--budget 0"),
        (new().threads(0), "threads", "--threads 0"),
        (new().trials(0), "trials", "--trials 0"),
        (new().jitter(10_001), "jitter", "--jitter 10001"),
        (new().rtol(f64::NAN), "rtol", "--rtol nan"),
        (new().atol(-1.0), "atol", "--atol=-1"),
        (new().set("dram.latancy", 1), "set", "--set dram.latancy=1"),
        (new().buffer_of(0, "f24", Vec::new()), "arg", "--arg 0=f24[0]"),
        (new().force(true), "force", "--force"),
        (new().trace("trace.csv"), "trace", "--trace trace.csv"),
        (new().functional(true).sample(true), "sample", "--functional --sample"),
        (new().functional(true).report("out"), "report", "--functional --report out"),
    ] {
        let error = wavesim::compare(&code("s_nop 0"), &code("s_nop 0"), &options).unwrap_err();
        match error.problem() {
            Problem::InvalidOption { option, .. } | Problem::ConflictingOptions { second: option, .. } => {
                assert_eq!(*option, expected);
            }
            other => panic!("{flags}: {other:?}"),
        }
        folder.run(&format!("compare k.s k.s {flags}")).expect(2).says(&format!("--{expected}"));
    }
}

#[test]
fn errors_carry_their_place() {
    let error = wavesim::run(&code("s_nop 0 / v_frobnicate_b32 v0"), &Options::new()).unwrap_err();
    assert!(matches!(error.problem(), Problem::File { file, line: Some(2), .. } if file == "k.s"));

    let wild = code("v_mov_b32 v0, 8 / v_mov_b32 v1, 0 / global_load_b32 v2, v[0:1], off");
    let error = wavesim::run(&wild, &Options::new()).unwrap_err();
    let Problem::Fault(fault) = error.problem() else { panic!("{error}") };
    assert_eq!((error.kind(), fault.kind), (ErrorKind::NoAnswer, FaultKind::Memory));
    assert_eq!(fault.instruction.as_ref().unwrap().line, Some(3));
    let stopped = wavesim::run_until_fault(&wild, &Options::new()).unwrap();
    assert_eq!(stopped.fault().as_ref(), Some(fault));
    assert_eq!(stopped.output::<u32>(0).unwrap_err(), error);
}

#[test]
fn a_finding_names_both_instructions_the_register_and_the_counter() {
    let early = code("global_load_b32 v1, v0, s[0:1] / v_mov_b32 v2, v1");
    for check in [wavesim::check, wavesim::check_static] {
        let [finding] = &check(&early, &Options::new()).unwrap()[..] else { panic!("there is one finding") };
        assert_eq!((finding.rule, finding.counter), (Rule::MissingWait, Some(Counter::Vmcnt)));
        assert_eq!(finding.rule, "missing-wait");
        assert_eq!((finding.line, finding.register.as_deref()), (Some(2), Some("v1")));
        assert_eq!(finding.other.as_ref().unwrap().text, "global_load_b32 v1, v0, s[0:1]");
        assert_eq!(check(&early, &Options::new().allow([Rule::MissingWait])).unwrap(), []);
    }
}

#[test]
fn a_comparison_gives_its_difference_or_its_conditions() {
    let options = Options::new().reg("v0".parse().unwrap(), "f32:1.5".parse().unwrap()).trials(3);
    let compare = |before, after| wavesim::compare(&code(before), &code(after), &options).unwrap();
    let differing = compare("v_mul_f32 v1, 2.0, v0", "s_nop 0 / v_mul_f32 v1, -4.0, v0");
    let Mismatch::Value(first) = differing.difference().unwrap().mismatch else { panic!("neither side faults") };
    assert!(matches!(&first.location, Location::Register { before, work_item: Some(0), .. } if before == "v1"));
    assert_eq!((first.before.to_f64(), first.after.to_f64()), (3.0, -6.0));
    assert_eq!(first.after.writer.unwrap().instruction.line, Some(2));

    let equal = compare("v_mov_b32 v1, v0", "v_mov_b32 v9, v0 / v_mov_b32 v1, v9");
    assert_eq!((equal.verdict(), equal.outputs(), equal.difference()), (Verdict::Equal, Outputs::Equal, None));
    assert_eq!((equal.evidence().trials, equal.evidence().assumed_dead), (3, vec!["v9".to_owned()]));
}

#[test]
fn timing_accounts_for_every_cycle() {
    let summary = wavesim::run(&Kernel::new("k.s", SAXPY), &Options::new()).unwrap().summary();
    let timing = summary.timing.unwrap();
    assert_eq!(timing.issuing + summary.stalls.values().sum::<u64>(), timing.wave_cycles);
    for (cause, &cycles) in &summary.stalls {
        let by_instruction = timing.stalls_by_instruction.iter().filter_map(|one| one.stalls.get(cause));
        assert_eq!((by_instruction.sum::<u64>(), summary.stalls[cause.name()]), (cycles, cycles));
    }
    assert!(timing.waits.iter().any(|wait| wait.cause == Cause::Vmcnt && wait.access.text.starts_with("global_load")));
}

#[test]
fn a_report_that_is_written_later_is_the_one_that_the_call_would_have_written() {
    let (before, after) = (Kernel::new("k.s", SAXPY), Kernel::new("k.s", SAXPY).passes("schedule"));
    for options in [Options::new().groups([40, 1, 1]).jitter(30).seed(3), Options::new().writeback(Writeback::Timed)] {
        let (folder, options) = (Folder::new(), options.trials(2));
        wavesim::compare(&before, &after, &options.clone().report(folder.path("at-once"))).unwrap();
        wavesim::compare(&before, &after, &options).unwrap().write_report(folder.path("later")).unwrap();
        for file in ["timeline.json", "index.html"] {
            assert!(folder.read(&format!("later/{file}")) == folder.read(&format!("at-once/{file}")), "{file}");
        }
    }
}

#[test]
fn a_cancelled_call_writes_nothing() {
    let folder = Folder::new();
    let options = Options::new().cancel_on(Arc::new(AtomicBool::new(true))).report(folder.path("out"));
    let error = wavesim::run(&Kernel::new("k.s", SAXPY), &options.trace(folder.path("trace.csv"))).unwrap_err();
    assert_eq!(error.problem(), &Problem::Cancelled);
    assert!(!folder.path("out").exists() && !folder.path("trace.csv").exists());
}

#[test]
fn a_sweep_of_two_builds_has_typed_rows_and_merges_from_shards() {
    let folder = Folder::new().with("k.s", SAXPY);
    let kernels = Kernel::file(folder.path("."));
    let suite = Suite::of_builds(kernels.clone(), kernels.passes("schedule")).unwrap();
    let options = Options::new().groups([2, 1, 1]);
    let rows = suite.run(&options).unwrap().rows();
    assert!(matches!(&rows[..], [row] if (row.verdict, row.standing) == (Some(Verdict::Equal), Standing::Passed)));
    let shards = [1, 2].map(|index| suite.run_shard(index, 2, &options).unwrap());
    assert_eq!(Sweep::merge(&shards).unwrap().rows(), rows);
}
