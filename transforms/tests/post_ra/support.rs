use wavesim_isa::{File, LoadOptions, Module, Program, Reg, WaveSize};
use wavesim_sim::check::{self, Finding, Severity};
use wavesim_sim::exec::{self, Writeback};
use wavesim_sim::memory::Contents;
use wavesim_sim::{Launch, Outcome, Preset, SimOptions, simulate};
use wavesim_transforms::post_ra::Function;
use wavesim_transforms::{Input, Pass, Transformed, apply};

/// Where s[0:1] points in [`launch`]; s[2:3] points 4 KiB further.
const BUFFER: u64 = 0x1_0000_0000;
const BUFFER_BYTES: usize = 1 << 14;

pub fn fragment(text: &str) -> Program {
    fragment_in(WaveSize::Wave32, text)
}

pub fn fragment_in(wave: WaveSize, text: &str) -> Program {
    let module = Module::load("test.s", text.as_bytes(), LoadOptions::for_wave_size(wave));
    module.and_then(|module| module.program(None)).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn transform(program: &Program, passes: &str) -> Transformed {
    let result = apply(Input::Program(program), &Pass::parse_list(passes).unwrap());
    result.unwrap_or_else(|error| panic!("{passes} on {}: {error} {:?}", program.name, error.place.text))
}

/// The program after `edit`.
pub fn edited(program: &Program, edit: impl FnOnce(&mut Function)) -> Transformed {
    let mut function = Function::from_program(program).unwrap();
    edit(&mut function);
    let result = Transformed::new("edited.s", &function, Vec::new());
    result.unwrap_or_else(|error| panic!("{error}\n{}", function.to_assembly()))
}

pub fn strip_waits(function: &mut Function) {
    function.blocks.iter_mut().for_each(|block| block.items.retain(|item| item.instruction.wait().is_none()));
}

/// The instructions and labels of a text, without the scheduling hints.
pub fn lines(text: &str) -> Vec<&str> {
    let is_code =
        |line: &&str| !line.is_empty() && !["s_delay_alu", "s_clause", ";"].iter().any(|p| line.starts_with(p));
    text.lines().map(str::trim).filter(is_code).collect()
}

#[track_caller]
pub fn assert_code(transformed: &Transformed, expected: &str) {
    assert_eq!(lines(&transformed.assembly), lines(expected), "in\n{}", transformed.assembly);
}

pub fn hash(value: u64) -> u32 {
    let mixed = (value ^ value >> 29).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

/// A launch of one wave for a fragment. v0 is four times the lane's number. v1 to v31, s8 to s31, LDS and memory hold
/// random data.
pub fn launch(wave: WaveSize) -> Launch {
    let noise = |seed: u64, bytes: usize| (0..bytes as u64).map(|at| hash(seed << 32 | at) as u8).collect::<Vec<u8>>();
    let lanes = wave.lanes() as u32;
    let mut launch = Launch { block: [lanes, 1, 1], dynamic_lds_bytes: 1 << 16, ..Launch::default() };
    launch.lds = Some(noise(1, 1 << 16).into());
    launch.memory.map("buffer", BUFFER, BUFFER_BYTES as u64, Contents::Bytes(noise(2, BUFFER_BYTES).into())).unwrap();
    let values = |vgpr: u8| (0..lanes).map(|lane| hash(u64::from(vgpr) << 8 | u64::from(lane))).collect();
    launch.presets.extend((1..32).map(|vgpr| Preset::Vector(vgpr, values(vgpr))));
    launch.presets.extend((8..32).map(|sgpr| Preset::Scalar(Reg::scalar(sgpr, 1), hash(sgpr.into()).into())));
    launch.presets.extend([
        Preset::Vector(0, (0..lanes).map(|lane| 4 * lane).collect()),
        Preset::Scalar(Reg::scalar(0, 2), BUFFER),
        Preset::Scalar(Reg::scalar(2, 2), BUFFER + 4096),
    ]);
    launch
}

pub fn run(program: &Program, launch: &Launch, writeback: Writeback) -> Outcome {
    let exec = exec::ExecOptions { writeback, keep_first_group: true, ..exec::ExecOptions::default() };
    let outcome =
        simulate(program, launch, &SimOptions { exec, timing: None, checks: Some(check::CheckOptions::default()) });
    assert!(outcome.execution.fault.is_none(), "{:?}", outcome.execution.fault);
    outcome
}

pub fn cycles(program: &Program, launch: &Launch) -> u64 {
    let options = SimOptions { timing: Some(Default::default()), ..SimOptions::default() };
    simulate(program, launch, &options).timing.expect("the run ends").cycles
}

/// The errors and warnings, as text.
pub fn problems(program: &Program, findings: &[Finding]) -> Vec<String> {
    let problems = findings.iter().filter(|finding| finding.severity != Severity::Note);
    problems.map(|finding| format!("{}: {}: {:?}", program.place(finding.at), finding.rule, finding.breach)).collect()
}

pub fn static_problems(program: &Program) -> Vec<String> {
    problems(program, &check::check_static(program, &check::CheckOptions::default()))
}

/// What a fragment leaves in memory, in LDS and in `results`.
pub fn state(outcome: &Outcome, results: &[Reg]) -> (Vec<u8>, Vec<u8>, Vec<Vec<u32>>) {
    let group = outcome.execution.first_group.as_ref().expect("it was asked for");
    let wave = &group.waves[0];
    let mut memory = vec![0; BUFFER_BYTES];
    outcome.execution.memory.read(BUFFER, &mut memory);
    let value = |reg: &Reg| match reg.file {
        File::Scalar => vec![wave.scalar(reg.first)],
        File::Vector => wave.lanes(reg.first, 0).to_vec(),
    };
    (memory, group.lds.clone(), results.iter().map(value).collect())
}

/// Asserts that `after` breaks no rule, and computes what `before` does even if its loads return as late as they may.
#[track_caller]
pub fn assert_same(before: &Program, after: &Transformed, launch: &Launch, results: &[Reg]) {
    let (expected, actual) = (run(before, launch, Writeback::Early), run(&after.program, launch, Writeback::Late));
    let mut found = problems(&after.program, &actual.findings);
    found.extend(static_problems(&after.program));
    let texts = format!("{}\nbecame\n{}", before.source.text.as_deref().unwrap_or_default(), after.assembly);
    assert!(found.is_empty(), "{found:#?}\n{texts}");
    assert!(state(&expected, results) == state(&actual, results), "the results differ:\n{texts}");
}

/// As [`assert_same`], on every register that `before` names.
#[track_caller]
pub fn checked(before: &Program, passes: &str) -> Transformed {
    let after = transform(before, passes);
    assert_same(before, &after, &launch(before.wave_size), &Function::from_program(before).unwrap().live_out);
    after
}

pub fn cycles_recovered(before: &Program, after: &Transformed) -> i64 {
    let launch = launch(before.wave_size);
    cycles(before, &launch) as i64 - cycles(&after.program, &launch) as i64
}
