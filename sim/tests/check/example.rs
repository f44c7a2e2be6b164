//! Runs a few instructions as a kernel, and holds the findings against its comments.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `error: RULE`, `warning: RULE`, `note: RULE` | Found on this line by a run, and statically if it can be |
//! | `run error: RULE`, `static warning: RULE`, ... | Found by that check alone |
//! | `a function` | The text is a whole function, with a stack, and no kernel |
//! | `cure` | The line is left out. With it, nothing may be found |
//! | `wave64`, `two waves`, `three waves`, `two workgroups` | The launch |
//! | `CU mode` | The waves of a workgroup share a CU |
//! | `source unknown` | Any load or store may be a relaxed atomic one. Otherwise none is |
//!
//! v0 is the work-item's index, v1 four times that, and v4 to v15 copies of it. `s[4:5]` points to a
//! buffer, `v[2:3]` to the work-item's dword in it, s2 is the workgroup and s6 to s15 are zero. All
//! else is unset. There are 48 VGPRs, 1024 bytes of LDS, 64 of scratch and 16 of arguments.

use std::collections::BTreeSet;

use wavesim_isa::{Program, Reg};
use wavesim_sim::check::{Breach, CheckOptions, Finding, Rule, Slack, check_static};
use wavesim_sim::memory::Contents;
use wavesim_sim::{Fill, Launch, Outcome, Preset, simulate};

const BUFFER: u32 = 0x10000;
const NEED_A_RUN: [Rule; 9] = [
    Rule::StaleCache,
    Rule::StoreBuffering,
    Rule::NegativeOffset,
    Rule::BarrierWait,
    Rule::ScratchSwizzle,
    Rule::LdsRace,
    Rule::GlobalRace,
    Rule::UnsetData,
    Rule::OutOfRange,
];

pub struct Example {
    text: String,
    pub program: Program,
    pub launch: Launch,
    pub options: CheckOptions,
}

impl Example {
    pub fn new(text: &str) -> Example {
        let wave32 = u32::from(!text.contains("wave64"));
        let wgp_mode = u32::from(!text.contains("CU mode"));
        let kernel = format!(
            "example: {text}
            s_endpgm
            .rodata
            .p2align 6
            .amdhsa_kernel example
                .amdhsa_group_segment_fixed_size 1024
                .amdhsa_private_segment_fixed_size 64
                .amdhsa_enable_private_segment 1
                .amdhsa_user_sgpr_kernarg_segment_ptr 1
                .amdhsa_kernarg_size 16
                .amdhsa_wavefront_size32 {wave32}
                .amdhsa_workgroup_processor_mode {wgp_mode}
                .amdhsa_next_free_vgpr 48
                .amdhsa_next_free_sgpr 40
            .end_amdhsa_kernel"
        );
        let is_function = text.contains("; a function");
        let source = if is_function { format!("example: {text}") } else { kernel };
        let program = Program::from_text("example.s", &source).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let has_atomic_loads_or_stores = (!text.contains("source unknown")).then_some(false);
        let program = Program { has_atomic_loads_or_stores, ..program };
        let waves = 1 + u32::from(text.contains("two waves")) + 2 * u32::from(text.contains("three waves"));
        let groups = 1 + u32::from(text.contains("two workgroups"));
        let mut launch = launch(groups, waves * program.wave_size.lanes() as u32);
        if is_function {
            (launch.scratch_bytes, launch.dynamic_lds_bytes) = (64, 1024);
            launch.presets.push(Preset::Scalar(Reg::scalar(32, 1), 0));
            launch.presets.extend((40..48).map(|index| Preset::Vector(index, vec![index.into()])));
        }
        let off = Vec::from_iter((!text.contains("strong-wait")).then_some(Rule::StrongWait));
        let options = CheckOptions { off, ..CheckOptions::default() };
        Example { text: text.to_owned(), program, launch, options }
    }

    pub fn simulate(&self, timed: bool) -> Outcome {
        let (timing, checks) = (timed.then(Default::default), Some(self.options.clone()));
        simulate(&self.program, &self.launch, &wavesim_sim::SimOptions { timing, checks, ..Default::default() })
    }

    pub fn run(&self) -> Vec<Finding> {
        self.simulate(false).findings
    }

    pub fn examine(&self) -> Vec<Finding> {
        check_static(&self.program, &self.options)
    }

    /// The text of a statement, without its comment.
    pub fn source(&self, index: usize) -> &str {
        let line = self.program.code[index].line.expect("it came from text") as usize;
        self.text.lines().nth(line - 1).unwrap_or("s_endpgm").split(';').next().unwrap().trim()
    }

    /// The line, severity and rule of each finding that the comments ask of a check.
    fn expected(&self, check: &str) -> BTreeSet<(u32, String)> {
        let comments =
            self.text.lines().zip(1..).flat_map(|(text, line)| text.split(';').skip(1).map(move |c| (line, c)));
        let expected = comments.filter_map(|(line, comment)| {
            let (words, rule) = comment.trim().split_once(": ").filter(|(words, _)| !words.ends_with(':'))?;
            let rule: Rule = rule.parse().unwrap();
            let (only, severity) = words
                .split_once(' ')
                .unwrap_or_else(|| (if NEED_A_RUN.contains(&rule) { "run" } else { check }, words));
            (only == check).then(|| (line, format!("{severity}: {rule}")))
        });
        expected.collect()
    }

    #[track_caller]
    fn assert_finds(&self, check: &str, findings: &[Finding], expected: BTreeSet<(u32, String)>) {
        let line = |finding: &Finding| self.program.code[finding.at].line.unwrap();
        let found: BTreeSet<_> = findings.iter().map(|f| (line(f), format!("{}: {}", f.severity, f.rule))).collect();
        assert_eq!(found, expected, "{check} check of\n{}\n{findings:#?}", self.text);
    }
}

fn launch(groups: u32, size: u32) -> Launch {
    let vector = |index, value: fn(u32) -> u32| Preset::Vector(index, (0..size).map(value).collect());
    let mut presets = vec![vector(1, |id| 4 * id), vector(2, |id| BUFFER + 4 * id), vector(3, |_| 0)];
    presets.extend((4..16).map(|index| vector(index, |id| id)));
    presets.push(Preset::Scalar(Reg::scalar(4, 2), BUFFER.into()));
    presets.extend((6..16).map(|index| Preset::Scalar(Reg::scalar(index, 1), 0)));
    let mut launch =
        Launch { groups: [groups, 1, 1], block: [size, 1, 1], fill: Fill::Garbage(1), presets, ..Launch::default() };
    launch.memory.map("the buffer", BUFFER.into(), 4096, Contents::Zero).unwrap();
    launch
}

/// Holds both checks against the comments, without the cure and with it. Returns the first.
#[track_caller]
pub fn check(text: &str) -> Example {
    let is_cure = |line: &str| line.ends_with("; cure");
    let faulty =
        Example::new(&text.lines().map(|line| if is_cure(line) { "" } else { line }).collect::<Vec<_>>().join("\n"));
    let outcome = faulty.simulate(false);
    assert!(outcome.execution.fault.is_none() || text.contains("; faults"), "{:?} in\n{text}", outcome.execution.fault);
    faulty.assert_finds("run", &outcome.findings, faulty.expected("run"));
    faulty.assert_finds("static", &faulty.examine(), faulty.expected("static"));
    if text.lines().any(is_cure) {
        let cured = Example::new(text);
        cured.assert_finds("run", &cured.run(), BTreeSet::new());
        cured.assert_finds("static", &cured.examine(), BTreeSet::new());
    }
    faulty
}

/// The counts of a note about a strong wait, and the cycles that it stalled.
pub fn slacks(note: &Finding) -> (&[Slack], Option<u64>) {
    let Breach::StrongWait { slacks, stall_cycles } = &note.breach else { panic!("not a note: {note:?}") };
    (slacks, *stall_cycles)
}

/// `count` lines of an instruction.
pub fn times(count: usize, instruction: &str) -> String {
    format!("{instruction}\n").repeat(count)
}
