//! The results of `reduce` and `fuzz`.

use serde_json::{Value, json};
use wavesim_toolchain::reduce::Reduction;
use wavesim_workloads::fuzz::{Cause, Record};

use super::validation::validation;
use super::{blamed, joined};
use crate::reproducer;

pub fn reduction(Reduction { reproducer, instructions, notes }: &Reduction) -> Value {
    let fields = json!({
        "instructions": { "before": instructions[0], "after": instructions[1] },
        "llc_arguments": reproducer.llc_arguments,
        "test": reproducer::test(reproducer),
        "report": reproducer::report(reproducer),
        "validation": validation(&reproducer.validation),
        "notes": notes,
    });
    joined(blamed(&reproducer.blame), fields)
}

pub fn campaign(record: &Record) -> Value {
    let cause = |cause: &Cause| {
        json!({
            "name": cause.name,
            "kind": cause.kind,
            "known": cause.is_known,
            "symptom": cause.symptom,
            "pass": cause.pass,
            "features": cause.features,
            "builds": cause.builds,
            "functions": cause.functions,
            "test": cause.test.as_ref().map(|_| format!("{}.ll", cause.name)),
            "report": cause.report.as_ref().map(|_| format!("{}.md", cause.name)),
        })
    };
    let causes: Value = record.causes.iter().map(cause).collect();
    joined(
        joined(json!({ "seed": record.seed, "builds": record.builds }), json!(record.tally)),
        json!({ "causes": causes }),
    )
}
