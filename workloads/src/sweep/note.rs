//! Findings and faults as text, which is how a sweep stores them.

use serde::{Deserialize, Serialize};
use wavesim_compare::Run;

/// A finding or a fault, on its line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub at: usize,
    pub other: Option<usize>,
    pub severity: String,
    pub message: String,
}

/// Puts a finding into words. A sweep stores its results as text, and leaves the words to whoever reports them.
pub type Wording = fn(&wavesim_sim::check::Finding) -> String;

pub(super) fn findings(run: &Run, wording: Wording) -> Vec<Note> {
    let fault = run.outcome.execution.fault.iter().map(|fault| Note {
        at: fault.at,
        other: None,
        severity: "error".into(),
        message: format!("fault: {fault}"),
    });
    let findings = run.outcome.findings.iter().map(|finding| Note {
        at: finding.at,
        other: finding.other,
        severity: finding.severity.to_string(),
        message: format!("{}: {}", finding.rule.name(), wording(finding)),
    });
    fault.chain(findings).collect()
}
