//! What holding code against its IR found.

use num_bigint::BigUint;
use wavesim_llvm::ir::ScalarType;
use wavesim_meaning::{Stop, WorkItem};
use wavesim_sim::Fault;
use wavesim_sim::check::Finding;

use super::SourceIr;
use crate::built::BuiltProgram;
use crate::comparison::{Basis, Claim, Location, Verdict, Writer};
use crate::error::Result;
use crate::inputs::Value;
use crate::spec::Candidate;

#[derive(Debug)]
pub struct Validation {
    /// It is never `Fixed`.
    pub verdict: Verdict,
    /// How far an `Equal` is shown.
    pub claim: Option<Claim>,
    pub code: BuiltProgram,
    pub evidence: Evidence,
    /// The first output that the IR does not allow.
    pub violation: Option<Violation>,
    /// The rules that the code breaks on inputs on which the IR is defined.
    pub findings: Vec<Finding>,
    /// For each kind of reason for which trials were set aside: the first of that kind, and the number of trials.
    pub set_aside: Vec<(Stop, u32)>,
    /// Why the verdict is inconclusive, and what would help.
    pub reason: Option<String>,
    pub notes: Vec<String>,
}

/// What a verdict rests on. The counts of bytes are totals over all trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// The trials whose outputs were compared, and those on which the IR has no result to compare with.
    pub trials: u32,
    pub set_aside: u32,
    pub bytes_compared: u64,
    /// Outputs that were not compared, because the IR allows any value there.
    pub bytes_open: u64,
    /// The instructions that ran with a lane active in some trial, and all that might have.
    pub executed: usize,
    pub instructions: usize,
    /// Whether work-items met in memory in some trial, in an order that the IR does not fix.
    pub has_races: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// What `--repeat` takes to make this trial alone.
    pub candidate: Candidate,
    pub groups: [u32; 3],
    pub first_group: [u32; 3],
    pub block: [u32; 3],
    /// The work-item whose output is wrong, and its arguments and first loads as the IR sees them.
    pub work_item: WorkItem,
    pub inputs: Vec<Value>,
    pub what: Wrong,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wrong {
    Value(Box<WrongValue>),
    /// The code stopped where the IR finishes.
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrongValue {
    pub location: Location,
    pub ty: ScalarType,
    /// What the IR allows, and what the code gave, in words.
    pub expected: String,
    pub got: String,
    pub bits: BigUint,
    /// The line of the IR that gives this output. It is `None` where only the code stores.
    pub line: Option<u32>,
    pub writer: Option<Writer>,
    /// How many outputs are wrong on this trial.
    pub count: u64,
}

/// How one side of a comparison stands to its IR, on the inputs on which the sides differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conformance {
    Allowed,
    Miscompiled,
}

/// A kernel, function or shader of a file, or why it could not be validated.
#[derive(Debug)]
pub struct ValidatedEntry {
    pub name: String,
    pub outcome: Result<Validation>,
}

impl Conformance {
    pub fn name(self) -> &'static str {
        ["allowed", "miscompiled"][self as usize]
    }
}

impl Evidence {
    /// The share of the instructions that ran, from 0 to 1.
    pub fn share_executed(&self) -> f64 {
        if self.instructions == 0 { 1.0 } else { self.executed as f64 / self.instructions as f64 }
    }
}

impl Validation {
    pub fn basis(&self) -> Option<Basis> {
        (self.verdict == Verdict::Equal).then(|| self.claim.map_or(Basis::Tested, Claim::basis))
    }

    /// Whether the code gives what the IR does not allow, or breaks a rule.
    pub fn is_wrong(&self) -> bool {
        matches!(self.verdict, Verdict::Differs | Verdict::Hazard)
    }

    pub fn source(&self) -> &SourceIr {
        self.code.ir.as_deref().expect("only code that has IR is validated")
    }
}

impl ValidatedEntry {
    pub fn basis(&self) -> Option<Basis> {
        self.outcome.as_ref().ok()?.basis()
    }

    pub fn verdict(&self) -> Verdict {
        self.outcome.as_ref().map_or(Verdict::Inconclusive, |validation| validation.verdict)
    }

    /// Why its outputs were not judged.
    pub fn reason(&self) -> Option<String> {
        self.outcome.as_ref().map_or_else(|error| Some(error.to_string()), |validation| validation.reason.clone())
    }

    /// The entry that stands for all: the first with the worst verdict, and if possible one that ran.
    pub fn worst(entries: &[Self]) -> Option<&Self> {
        entries.iter().min_by_key(|entry| (entry.verdict().rank(), entry.outcome.is_err()))
    }
}

impl Violation {
    /// The flags that repeat this trial alone, when they are added to those of the validation.
    pub fn repeat(&self, entry: &str) -> [String; 4] {
        ["--kernel".into(), entry.into(), "--repeat".into(), self.candidate.to_string()]
    }
}
