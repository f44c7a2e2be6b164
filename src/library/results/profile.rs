//! A run in its author's terms: the cost of each line of source, and the hints.

use std::fmt;
use std::path::PathBuf;

use wavesim_isa::Program;

use super::findings::Instruction;

/// A line of the source that a kernel was compiled from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file, where the compiler found it.
    pub path: PathBuf,
    /// The line's number, counted from 1.
    pub line: u32,
}

/// What one line of source cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineCost {
    /// Code that was inlined from a library counts towards the line that called it.
    pub source: SourceLine,
    /// The instructions that all waves executed for it.
    pub instructions: u64,
    /// The wave-cycles that it stalled. Those of a wait count towards the line of the load that it waited for.
    pub stall_cycles: u64,
}

/// Something to change, which would make the kernel faster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// `spills`, `uncoalesced`, `lds-conflicts`, `small-grid`, `occupancy` or `dependent-loads`.
    pub kind: &'static str,
    /// What is wrong, and what to try.
    pub message: String,
    /// The instruction that it points at, with its line of source.
    pub instruction: Instruction,
    /// The cycles of the dispatch that are at stake.
    pub cycles: u64,
    /// Whether those were measured by timing the dispatch again without this cost. If not, they are an estimate.
    pub is_measured: bool,
}

impl SourceLine {
    pub(super) fn at(program: &Program, index: usize) -> Option<Self> {
        program.code.get(index)?.origin.as_deref().map(Self::of)
    }

    pub(super) fn of(origin: &wavesim_isa::SourceLine) -> Self {
        Self { path: origin.file.path(), line: origin.line }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)
    }
}

impl LineCost {
    pub(crate) fn list(run: &wavesim_compare::Run) -> Vec<Self> {
        let cost = |profile: wavesim_profile::LineProfile| Self {
            source: SourceLine::of(&profile.line),
            instructions: profile.instructions,
            stall_cycles: profile.stalls.total(),
        };
        wavesim_profile::source_lines(run).into_iter().map(cost).collect()
    }
}

impl Hint {
    pub(crate) fn of(run: &wavesim_compare::Run, hint: &wavesim_profile::Hint) -> Self {
        Self {
            kind: hint.evidence.kind(),
            message: wavesim_reports::hints::message(run, hint),
            instruction: Instruction::near_source(&run.kernel.program, hint.at),
            cycles: hint.saving.cycles,
            is_measured: hint.saving.is_measured,
        }
    }
}
