//! Execution gives the host's answers.

use rayon::prelude::*;
use wavesim_corpus::{Build, Case, cases, generated};
use wavesim_isa::{Feature, Program};
use wavesim_sim::check::{Finding, check_static};
use wavesim_sim::exec::{ExecOptions, Writeback, execute};

/// Compiled code waits for its loads, so the answer may not depend on when they land.
fn check(case: &Case, build: Build) -> Result<(), String> {
    let Some(program) = case.program(build) else { return Ok(()) };
    [Writeback::Early, Writeback::Late].into_iter().try_for_each(|writeback| {
        let execution = execute(&program, &case.launch(), &ExecOptions { writeback, ..ExecOptions::default() }, None);
        case.verify(&execution).map_err(|wrong| format!("{wrong} ({build}, {writeback:?} writeback)"))
    })
}

fn check_all(cases: &[Case], wanted: impl Fn(Build) -> bool) {
    let runs = cases.iter().flat_map(|case| case.builds().into_iter().map(move |build| (case, build)));
    let runs: Vec<_> = runs.filter(|&(_, build)| wanted(build)).collect();
    let wrong: Vec<String> = runs.par_iter().filter_map(|&(case, build)| check(case, build).err()).collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), runs.len(), wrong.join("\n"));
}

fn has_llvm() -> bool {
    ["clang-22", "llc-22"].iter().all(|name| wavesim_testkit::tool(name).is_some())
}

#[test]
fn stored_assembly() {
    check_all(&cases(), |build| build == Build::STORED);
}

#[test]
fn other_wave_size_and_no_optimisation() {
    if has_llvm() {
        check_all(&cases(), |build| build != Build::STORED);
    }
}

#[test]
fn built_for_rdna3_5() {
    if !has_llvm() {
        return;
    }
    let mut cases: Vec<Case> = cases().into_iter().filter(Case::has_source).collect();
    cases.extend(generated(1).into_iter().flatten());
    let builds = Build::ALL.map(|build| Build { chip: "gfx1151", ..build });
    // Every kernel is built optimised in wave32, and the other three builds take turns.
    let runs: Vec<_> = cases
        .iter()
        .zip(builds[1..].iter().cycle())
        .flat_map(|(case, &other)| [(case, builds[0]), (case, other)])
        .collect();
    let wrong: Vec<String> = runs.par_iter().filter_map(|&(case, build)| check(case, build).err()).collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), runs.len(), wrong.join("\n"));

    let mut used = Feature::empty();
    for (case, program) in runs.iter().filter_map(|&(case, build)| Some((case, case.program(build)?))) {
        used.extend(program.code.iter().map(|statement| statement.instruction.required_features()));
        let findings = check_static(&program, &Default::default());
        assert!(!findings.iter().any(Finding::is_error), "{}: {findings:?}", case.name());
    }
    assert!(used.contains(Feature::SALU_FLOAT), "the corpus does not reach the scalar floats");
}

#[test]
fn generated_kernels() {
    if has_llvm() {
        check_all(&(1..=2).filter_map(generated).flatten().collect::<Vec<_>>(), |_| true);
    }
}

#[test]
fn a_kernel_that_does_nothing_is_wrong() {
    let idle = Program::from_text("idle.s", "s_endpgm").unwrap();
    for case in cases() {
        let verdict = case.verify(&execute(&idle, &case.launch(), &ExecOptions::default(), None));
        assert!(verdict.is_err_and(|wrong| wrong.contains("element")), "{}", case.name());
    }
}

#[test]
fn stored_assembly_is_that_of_todays_sources() {
    for case in cases() {
        if let Some(heading) = case.stored_heading() {
            let stored = case.assembly(Build::STORED).unwrap();
            assert_eq!(stored.lines().next(), heading.lines().next(), "{}", case.name());
        }
    }
}
