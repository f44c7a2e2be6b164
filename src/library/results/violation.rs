//! What holding one entry against its IR found.

use wavesim_compare::validation as inner;

use super::difference::{Location, Writer};
use super::findings::{Fault, Finding};
use super::summary::InputValue;
use crate::library::names::Verdict;

/// A kernel, function or shader that was held against its IR.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValidatedEntry {
    /// Its name.
    pub name: String,
    /// It is `Inconclusive` if the entry could not be built, and never `Fixed`.
    pub verdict: Verdict,
    /// Why its outputs were not judged.
    pub reason: Option<String>,
    /// The first output that the IR does not allow.
    pub violation: Option<Violation>,
    /// The rules that the code breaks on inputs on which the IR is defined.
    pub findings: Vec<Finding>,
    /// The trials whose outputs were compared.
    pub trials: u32,
    /// The trials on which the IR has no one result, as when its behaviour is undefined.
    pub trials_discarded: u32,
    /// The bytes that were compared over all trials.
    pub bytes_compared: u64,
    /// The share of the instructions that ran with a lane active, from 0 to 1.
    pub share_executed: f64,
}

/// A run of the code that its IR does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The arguments of the work-item that shows it, and what that loaded.
    pub inputs: Vec<InputValue>,
    /// The flags that repeat this run alone, when they are added to the validation's own.
    pub repeat: Vec<String>,
    /// What is wrong.
    pub wrong: Wrong,
}

/// The ways in which code can depart from its IR.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrong {
    /// An output has a value that the IR does not allow.
    Value(Box<WrongValue>),
    /// The code stopped where the IR runs to its end.
    Fault(Fault),
}

/// The first output that the IR does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongValue {
    /// Where it is.
    pub location: Location,
    /// The values that the IR allows there, in words.
    pub expected: String,
    /// The line of the IR that gives this output. It is `None` where only the code stores.
    pub ir_line: Option<u32>,
    /// The value that the code left, in words.
    pub got: String,
    /// What wrote it last, if anything did.
    pub writer: Option<Writer>,
}

impl ValidatedEntry {
    pub(crate) fn of(entry: &inner::ValidatedEntry) -> Self {
        let validation = entry.outcome.as_ref().ok();
        let evidence = validation.map(|validation| validation.evidence).unwrap_or_default();
        Self {
            name: entry.name.clone(),
            verdict: entry.verdict().into(),
            reason: entry.reason(),
            violation: validation.and_then(Violation::of),
            findings: validation.map_or_else(Vec::new, |it| Finding::list(&it.code.program, &it.findings, None)),
            trials: evidence.trials,
            trials_discarded: evidence.set_aside,
            bytes_compared: evidence.bytes_compared,
            share_executed: validation.map_or(0.0, |_| evidence.share_executed()),
        }
    }
}

impl Violation {
    pub(crate) fn of(validation: &inner::Validation) -> Option<Self> {
        let (program, violation) = (&*validation.code.program, validation.violation.as_ref()?);
        let wrong = match &violation.what {
            inner::Wrong::Fault(fault) => Wrong::Fault(Fault::new(program, fault)),
            inner::Wrong::Value(value) => Wrong::Value(Box::new(WrongValue {
                location: Location::of(&value.location),
                expected: value.expected.clone(),
                ir_line: value.line,
                got: value.got.clone(),
                writer: value.writer.map(|writer| Writer::of(program, writer)),
            })),
        };
        let inputs = violation.inputs.iter().map(InputValue::of).collect();
        Some(Self { inputs, repeat: violation.repeat(&program.name).into(), wrong })
    }
}
