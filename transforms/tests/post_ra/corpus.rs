//! Runs every pass that is meant to be correct on real kernels. `WAVESIM_EXHAUSTIVE=1` adds every build and more
//! generated kernels.

use std::process::Command;

use wavesim_corpus::{Build, Case};
use wavesim_isa::{Program, WaveSize};
use wavesim_sim::exec::Writeback;
use wavesim_sim::memory::Memory;
use wavesim_transforms::Transformed;

use crate::support::{edited, problems, run, static_problems, transform};

const PASSES: [&str; 6] = [
    "split-ds2",
    "schedule",
    "schedule:vopd=off",
    "overlap-loads",
    "tighten-waits",
    "split-ds2,overlap-loads,schedule,tighten-waits",
];

fn is_exhaustive() -> bool {
    std::env::var_os("WAVESIM_EXHAUSTIVE").is_some()
}

/// The program with its register waits and hazard fixes taken out and worked out again.
fn with_new_waits(program: &Program) -> Transformed {
    edited(program, |function| {
        function.strip_hazard_fixes();
        // Only the waits themselves say how memory is ordered, so they stay where that matters.
        let orders_memory =
            |name: &str| ["barrier", "atomic", "_inv", "vscnt", "flat_"].iter().any(|word| name.contains(word));
        if !function.items().any(|item| orders_memory(item.instruction.opcode.name())) {
            crate::support::strip_waits(function);
        }
        function.insert_waits();
        function.fix_hazards();
        function.insert_delays();
    })
}

fn versions(program: &Program, passes: &[&'static str]) -> Vec<(&'static str, Transformed)> {
    let transformed = passes.iter().map(|&passes| (passes, transform(program, passes)));
    transformed.chain([("new waits and hazard fixes", with_new_waits(program))]).collect()
}

fn written(memory: &Memory) -> Vec<(u64, Vec<u8>)> {
    let read = |range: std::ops::Range<u64>| {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        memory.read(range.start, &mut bytes);
        (range.start, bytes)
    };
    memory.written().into_iter().map(read).collect()
}

/// Returns a description of each failure.
fn judge(case: &Case, build: Build, passes: &[&'static str]) -> Vec<String> {
    let Some(program) = case.program(build) else { return Vec::new() };
    let launch = case.launch();
    let mut faults = Vec::new();
    let original = run(&program, &launch, Writeback::Early);
    // Where the compiler's own code misses the host's answer, a pass must keep what that code gives.
    let misses_answer = case.verify(&original.execution).is_err();
    let known_statically = static_problems(&program).len();
    for (passes, after) in versions(&program, passes) {
        let mut outcome = run(&after.program, &launch, Writeback::Late);
        outcome.findings.retain(|new| !original.findings.iter().any(|old| old.rule == new.rule));
        let mut found = problems(&after.program, &outcome.findings);
        found.extend(
            Some(static_problems(&after.program)).filter(|found| found.len() > known_statically).into_iter().flatten(),
        );
        if misses_answer {
            let differs = written(&outcome.execution.memory) != written(&original.execution.memory);
            found.extend(differs.then(|| "the output is not the original's".to_owned()));
        } else {
            found.extend(case.verify(&outcome.execution).err());
        }
        faults.extend(found.iter().take(2).map(|fault| format!("{} {build:?} {passes}: {fault}", case.name())));
    }
    faults
}

#[test]
fn stored_kernels_keep_their_answers() {
    let passes = if is_exhaustive() { &PASSES[..] } else { &PASSES[5..] };
    let faults: Vec<_> = wavesim_corpus::cases().iter().flat_map(|case| judge(case, Build::STORED, passes)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn other_builds_keep_their_answers() {
    let (passes, step) = if is_exhaustive() { (&PASSES[..], 1) } else { (&PASSES[5..], 7) };
    let cases = wavesim_corpus::cases();
    let builds = cases.iter().flat_map(|case| case.builds().into_iter().map(move |build| (case, build)));
    let builds = builds.filter(|&(_, build)| build != Build::STORED).step_by(step);
    let faults: Vec<_> = builds.flat_map(|(case, build)| judge(case, build, passes)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn generated_kernels_keep_their_answers() {
    let (seeds, builds) = if is_exhaustive() { (0..2, &Build::ALL[..]) } else { (0..1, &[Build::STORED][..]) };
    let cases: Vec<Case> = seeds.filter_map(wavesim_corpus::generated).flatten().collect();
    let judged = |case| builds.iter().flat_map(move |&build| judge(case, build, &PASSES));
    let faults: Vec<_> = cases.iter().flat_map(judged).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn llvm_assembles_and_links_the_results() {
    let (Some(mc), Some(lld)) = (wavesim_testkit::tool("llvm-mc-22"), wavesim_testkit::tool("ld.lld-22")) else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let (object, linked) = (folder.path().join("k.o"), folder.path().join("k.hsaco"));
    for case in wavesim_corpus::cases() {
        let builds = if is_exhaustive() { case.builds() } else { vec![Build::STORED] };
        for program in builds.into_iter().filter_map(|build| case.program(build)) {
            let after = transform(&program, PASSES[5]);
            let mut assemble = Command::new(&mc);
            assemble.args(["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj", "-o"]).arg(&object);
            assemble.args((program.wave_size == WaveSize::Wave64).then_some("-mattr=+wavefrontsize64"));
            wavesim_testkit::pipe(&mut assemble, after.assembly.as_bytes());
            // Only addresses give the linker work, and running its output shows that they are right.
            if after.assembly.contains("@rel32") {
                wavesim_testkit::pipe(Command::new(&lld).arg("-shared").arg(&object).arg("-o").arg(&linked), b"");
                let module = wavesim_isa::Module::load("k.hsaco", &std::fs::read(&linked).unwrap(), Default::default());
                let again = transform(&module.unwrap().program(None).unwrap(), "split-ds2");
                let outcome = run(&again.program, &case.launch(), Writeback::Late);
                case.verify(&outcome.execution).unwrap_or_else(|error| panic!("{}: {error}", case.name()));
            }
        }
    }
}
