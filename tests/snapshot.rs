//! Holds the values, findings and cycles of the corpus and the reproducers against `snapshot.txt`.
//!
//! A change that is not meant to alter a result must leave the file as it is. After one that is, run
//! `WAVESIM_UPDATE_SNAPSHOT=1 cargo test --test snapshot`, and read the difference before committing it.

mod common;

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use sha2::{Digest, Sha256};
use wavesim_corpus::{Build, Case};
use wavesim_sim::exec::Writeback;
use wavesim_sim::{Outcome, simulate};

/// Each mode's name, whether it is timed and checked, and when its loads land.
const MODES: [(&str, bool, bool, Writeback); 6] = [
    ("functional", false, false, Writeback::Early),
    ("checked", false, true, Writeback::Early),
    ("timed", true, false, Writeback::Early),
    ("timed and checked", true, true, Writeback::Early),
    ("late writeback", false, false, Writeback::Late),
    ("timed writeback", true, false, Writeback::Timed),
];

fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn summary(outcome: &Outcome) -> String {
    let memory = &outcome.execution.memory;
    let mut written = Vec::new();
    for range in memory.written() {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        memory.read(range.start, &mut bytes);
        written.extend(range.start.to_le_bytes().into_iter().chain(bytes));
    }
    let mut line = format!("values {}, {} instructions", digest(written), outcome.execution.instructions);
    if let Some(timing) = &outcome.timing {
        let stalls = timing.statements.iter().map(|stalls| {
            format!("{:?}", stalls.iter().map(|(cause, cycles)| (cause.name(), cycles)).collect::<Vec<_>>())
        });
        line += &format!(", {} cycles, stalls {}", timing.cycles, digest(stalls.collect::<String>()));
    }
    let findings = outcome.findings.iter().map(|found| format!(", {} {} at {}", found.severity, found.rule, found.at));
    line + &findings.collect::<String>()
}

/// A kernel of the corpus on its own problem.
fn in_each_mode(case: &Case) -> Vec<String> {
    let (program, launch) = (case.program(Build::STORED).unwrap(), case.launch());
    let line = |&(mode, timed, checked, writeback): &(&str, bool, bool, Writeback)| {
        let mut options = wavesim_sim::SimOptions::default();
        (options.timing, options.checks) = (timed.then(Default::default), checked.then(Default::default));
        options.exec.writeback = writeback;
        format!("{}, {mode}: {}", case.name(), summary(&simulate(&program, &launch, &options)))
    };
    MODES.iter().map(line).collect()
}

fn json(line: &str) -> Value {
    common::wavesim(&line.split(' ').chain(["--json"]).collect::<Vec<_>>()).json()
}

fn run_summary(run: &Value) -> String {
    let findings = ["findings", "advice"].iter().flat_map(|list| run[list].as_array().unwrap());
    let words = findings
        .map(|found| format!("; {} at {}: {}, {}", found["rule"], found["pc"], found["message"], found["cure"]));
    let (cycles, stalls) = (&run["cycles"], digest(run["stalls"].to_string()));
    format!("{cycles} cycles, stalls {stalls}, {} VGPRs{}", run["vgprs"], words.collect::<String>())
}

fn comparison_summary(comparison: &Value) -> String {
    let evidence = ["verdict", "trials", "bytes_compared"].map(|field| comparison[field].to_string()).join(" ");
    let values = ["before", "after"].map(|side| comparison["difference"][side]["bits"].to_string()).join(" ");
    format!("{evidence} {values} | {} | {}", run_summary(&comparison["before"]), run_summary(&comparison["after"]))
}

/// A kernel of the corpus on chosen inputs: in a grid that fills the chip's first round, and through the passes.
fn on_chosen_inputs(case: &Case) -> Vec<String> {
    let (name, path) = (case.name(), format!("workloads/corpus/assembly/{}.s", case.name()));
    let passes = "--passes split-ds2,schedule,overlap-loads --trials 3 --savings never";
    vec![
        format!("{name}, 20 workgroups: {}", run_summary(&json(&format!("run {path} --groups 20")))),
        format!("{name}, passes: {}", comparison_summary(&json(&format!("compare {path} {passes}")))),
    ]
}

fn reproducers(mode: &str) -> Vec<String> {
    let all = json(format!("reproducers {mode}").trim_end());
    let line = |case: &Value| format!("{} {mode}: {}", case["name"], comparison_summary(&case["comparison"]));
    all["reproducers"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn results_are_those_of_the_snapshot() {
    let cases = wavesim_corpus::cases();
    let of_corpus = cases.par_iter().flat_map(|case| [in_each_mode(case), on_chosen_inputs(case)].concat());
    let modes = ["", "--functional", "--no-check", "--writeback late", "--writeback timed"];
    let lines: Vec<String> = of_corpus.chain(modes.par_iter().flat_map(|mode| reproducers(mode))).collect();

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshot.txt");
    if std::env::var_os("WAVESIM_UPDATE_SNAPSHOT").is_some() {
        std::fs::write(&path, lines.join("\n") + "\n").unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    let changed: Vec<_> = stored.lines().zip(&lines).filter(|(old, new)| old != new).collect();
    let shown: String = changed.iter().take(10).map(|(old, new)| format!("-{old}\n+{new}\n")).collect();
    assert!(changed.is_empty(), "{} results changed:\n{shown}", changed.len());
    assert_eq!(stored.lines().count(), lines.len());
}
