//! What each statement and each line of source is to blame for.

use std::collections::BTreeMap;

use wavesim_compare::Run;
use wavesim_isa::{Program, SourceLine};
use wavesim_sim::timing::Stalls;

/// The stalls by statement, with those of a wait moved to the access that it waited for. A wave stalls where it first
/// needs a value, but the line to change is the one that loads it.
pub struct Charges(pub Vec<Stalls>);

impl Charges {
    pub fn of(run: &Run) -> Self {
        let Some(timing) = &run.outcome.timing else {
            return Self(vec![Stalls::default(); run.kernel.program.code.len()]);
        };
        let mut stalls = timing.statements.clone();
        for waited in &timing.waits {
            // The figures of a sample are rounded one by one.
            let cycles = waited.cycles.min(stalls[waited.wait][waited.cause]);
            stalls[waited.wait][waited.cause] -= cycles;
            stalls[waited.access][waited.cause] += cycles;
        }
        Self(stalls)
    }

    pub fn total(&self, statements: &[usize]) -> u64 {
        statements.iter().map(|&at| self.0[at].total()).sum()
    }
}

#[derive(Clone, Debug)]
pub struct LineProfile {
    pub line: SourceLine,
    /// The instructions that all waves executed for it.
    pub instructions: u64,
    /// As [`Charges`] has them.
    pub stalls: Stalls,
    pub statements: Vec<usize>,
}

impl LineProfile {
    /// Its wave-cycles: one for each instruction, and the stalls.
    pub fn weight(&self) -> u64 {
        self.instructions + self.stalls.total()
    }
}

/// The line that a statement counts towards. One that the compiler gave none, such as a spill, counts towards the
/// nearest line before it.
pub fn line_of(program: &Program, at: usize) -> Option<&SourceLine> {
    let (before, after) = program.code.split_at_checked(at + 1)?;
    before.iter().rev().chain(after).find_map(|statement| statement.origin.as_deref())
}

/// The lines that have code, in the order of their files and numbers. There are none without debug information.
pub fn source_lines(run: &Run) -> Vec<LineProfile> {
    let (program, mut lines) = (&run.kernel.program, BTreeMap::new());
    let Some(mut line) = line_of(program, 0) else { return Vec::new() };
    let (charges, counts) = (Charges::of(run), &run.outcome.execution.counts);
    for (at, statement) in program.code.iter().enumerate() {
        line = statement.origin.as_deref().unwrap_or(line);
        let new = || LineProfile { line: line.clone(), instructions: 0, stalls: Stalls::default(), statements: vec![] };
        let profile = lines.entry((line.file.path(), line.line)).or_insert_with(new);
        profile.instructions += if at < program.own_len() { run.extrapolated(counts[at]) } else { 0 };
        profile.stalls += charges.0[at];
        profile.statements.push(at);
    }
    lines.into_values().collect()
}
