//! Code held against its IR.

use serde_json::{Value, json};
use wavesim_compare::validation::{ValidatedEntry, Validation, Violation, Wrong};

use super::{error, fault, findings, joined, location, values, writer};
use crate::basis;

/// The fields of the entry with the worst verdict, and all entries under `entries`.
pub fn validated_entries(entries: &[ValidatedEntry]) -> Value {
    let worst = ValidatedEntry::worst(entries).map_or_else(|| json!({}), entry);
    let basis = entries.iter().map(ValidatedEntry::basis).min().flatten();
    joined(worst, json!({ "basis": basis, "entries": entries.iter().map(entry).collect::<Value>() }))
}

fn entry(entry: &ValidatedEntry) -> Value {
    let not_run = |failure| {
        json!({
            "kernel": entry.name,
            "verdict": entry.verdict(),
            "basis": null,
            "trials": 0,
            "difference": null,
            "reason": entry.reason(),
            "findings": [],
            "error": error(failure),
        })
    };
    entry.outcome.as_ref().map_or_else(not_run, validation)
}

pub(super) fn validation(validation: &Validation) -> Value {
    let (program, evidence) = (&*validation.code.program, &validation.evidence);
    let set_aside = validation.set_aside.iter().map(|(stop, trials)| {
        json!({ "kind": stop.kind.name(), "line": stop.line, "message": stop.message, "trials": trials })
    });
    let fields = json!({
        "kernel": program.name,
        "verdict": validation.verdict,
        "basis": validation.basis(),
        "not_proved": validation.claim.and_then(|claim| basis::shortfall(claim, [program; 2])),
        "file": validation.code.label,
        "entry": program.entry.kind(),
        "chip": program.target.chip,
        "trials": evidence.trials,
        "trials_discarded": evidence.set_aside,
        "set_aside": set_aside.collect::<Value>(),
        "bytes_compared": evidence.bytes_compared,
        "bytes_open": evidence.bytes_open,
        "share_executed": evidence.share_executed(),
        "difference": validation.violation.as_ref().map(|found| violation(validation, found)),
        "reason": validation.reason,
        "notes": validation.notes,
    });
    joined(fields, findings(program, &validation.findings, None))
}

fn violation(validation: &Validation, violation: &Violation) -> Value {
    let program = &*validation.code.program;
    let what = match &violation.what {
        Wrong::Fault(found) => json!({ "fault": fault(program, found) }),
        Wrong::Value(wrong) => joined(
            location(&wrong.location),
            json!({
                "type": wrong.ty.to_string(),
                "expected": wrong.expected,
                "ir_line": wrong.line,
                "got": wrong.got,
                "bits": format!("{:#x}", wrong.bits),
                "written_by": wrong.writer.map(|found| writer(program, found)),
                "outputs": wrong.count,
            }),
        ),
    };
    let trial = json!({
        "trial": violation.candidate.trial,
        "groups": violation.groups,
        "first_group": violation.first_group,
        "block": violation.block,
        "repeat": violation.repeat(&program.name),
        "inputs_of": { "group": violation.work_item.group, "work_item": violation.work_item.index },
        "inputs": values(&violation.inputs),
    });
    joined(what, trial)
}
