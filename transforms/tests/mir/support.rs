use std::process::Command;

use wavesim_corpus::{Build, Case, Producer, STORED_MIR};
use wavesim_isa::{LoadOptions, Program};
use wavesim_llvm::mir::Error;
use wavesim_sim::check::{self, Severity};
use wavesim_sim::{Fill, Launch, exec};
use wavesim_transforms::{MirInput, Pass, Transformed, mir};

pub fn input(text: &str) -> MirInput<'_> {
    MirInput { file: "t.mir", text, kernel: None, options: LoadOptions::default() }
}

pub fn passes(list: &str) -> Vec<Pass> {
    Pass::parse_list(list).unwrap()
}

pub fn try_lower(text: &str, list: &str) -> Result<Transformed, Error> {
    mir::apply(input(text), &passes(list))
}

#[track_caller]
pub fn lower(text: &str, list: &str) -> Transformed {
    try_lower(text, list).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn to_mir(text: &str, list: &str) -> String {
    mir::to_mir(input(text), &passes(list)).unwrap_or_else(|error| panic!("{error}")).0
}

/// The instructions, without the hints that change no result.
pub fn listing(program: &Program) -> Vec<String> {
    let all = program.code.iter().map(|statement| statement.instruction.to_string());
    all.filter(|text| !["s_delay_alu", "s_clause"].iter().any(|hint| text.starts_with(hint))).collect()
}

/// Whether `program` gives the case's answer, and breaks no rule on the way.
pub fn judge(case: &Case, program: &Program) -> Result<(), String> {
    let options = wavesim_sim::SimOptions { checks: Some(check::CheckOptions::default()), ..Default::default() };
    let outcome = wavesim_sim::simulate(program, &case.launch(), &options);
    case.verify(&outcome.execution)?;
    match outcome.findings.iter().find(|finding| finding.severity == Severity::Error) {
        Some(finding) => Err(format!("{}: {:?}", program.code[finding.at].instruction, finding.breach)),
        None => Ok(()),
    }
}

/// What llc prints for MIR, on both streams. `None` if there is no llc.
pub fn llc(mir: &str, build: Build, flags: &str) -> Option<Result<String, String>> {
    let file = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
    std::fs::write(&file, mir).unwrap();
    let target = format!("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize{} -o -", build.wave.lanes());
    let mut command = Command::new(wavesim_testkit::tool("llc-22")?);
    let output = command.args(target.split(' ')).args(flags.split(' ')).arg(file.path()).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Some(if output.status.success() {
        Ok(out + &err)
    } else {
        Err(err
            .lines()
            .take(200)
            .filter(|line| line.contains("***") || line.contains("rror") || line.starts_with("- "))
            .collect::<Vec<_>>()
            .join("\n"))
    })
}

/// Whether to try every kernel in both wave sizes, and not only a share of them.
pub fn exhaustive() -> bool {
    std::env::var_os("WAVESIM_EXHAUSTIVE").is_some()
}

/// The kernels whose MIR is checked in, and one in every `step` of all corpus kernels and a batch of generated ones.
/// Each comes with a build.
pub fn kernels(step: usize) -> Vec<(Case, Build)> {
    let seeds = if exhaustive() { 1..5 } else { 1..2 };
    let generated = seeds.flat_map(|seed| wavesim_corpus::generated(seed).unwrap_or_default());
    let cases = wavesim_corpus::cases().into_iter().filter(Case::has_source).chain(generated);
    let [wave32, wave64, ..] = Build::ALL;
    let builds = |at: usize| match (exhaustive(), at % 4) {
        (true, _) => vec![wave32, wave64],
        (false, 3) => vec![wave64],
        (false, _) => vec![wave32],
    };
    let chosen = cases.step_by(if exhaustive() { 1 } else { step }).enumerate();
    let all = chosen.flat_map(|(at, case)| builds(at).into_iter().map(move |build| (case.clone(), build)));
    // llc-22 miscompiles a few generated programs, some before the MIR that we start from.
    let llc_is_right = |(case, build): &(Case, Build)| {
        case.producer() != Producer::Generator
            || case.program(*build).is_some_and(|program| judge(case, &program).is_ok())
    };
    let others = all.filter(|(case, build)| !STORED_MIR.contains(&(case.name(), *build))).filter(llc_is_right);
    STORED_MIR.into_iter().map(|(name, build)| (wavesim_corpus::case(name), build)).chain(others).collect()
}

/// Tries `check` on the MIR of each kernel at each stop, and reports all failures together. Without LLVM, only the
/// checked-in MIR is tried.
pub fn for_each_mir(step: usize, stops: &[&str], check: impl Fn(&Case, Build, &str) -> Result<(), String>) {
    let mut failures = Vec::new();
    for (case, build) in kernels(step) {
        for stop in stops {
            let Some(mir) = case.mir(build, stop) else { continue };
            failures
                .extend(check(&case, build, &mir).err().map(|why| format!("{} ({build}) {stop}: {why}", case.name())));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

pub fn reproducer(name: &str) -> String {
    std::fs::read_to_string(wavesim_testkit::root().join("workloads/reproducers").join(name)).unwrap()
}

/// Runs a fragment, and returns every lane of each result VGPR. v0 starts as the lane's number, and the other registers
/// as garbage.
pub fn run_fragment(fragment: &Transformed) -> Vec<Vec<u32>> {
    let launch = Launch { fill: Fill::Garbage(1), dynamic_lds_bytes: 1024, ..Launch::default() };
    let options = exec::ExecOptions { keep_first_group: true, ..Default::default() };
    let execution = exec::execute(&fragment.program, &launch, &options, None);
    assert!(execution.fault.is_none(), "{:?}", execution.fault);
    let wave = &execution.first_group.unwrap().waves[0];
    let results = fragment.live_out.iter().flatten().flat_map(|reg| reg.indices());
    results.map(|index| wave.lanes(index as u8, 0).to_vec()).collect()
}
