//! What the checks report.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Options, Rule};

/// Ordered with the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The program breaks a rule.
    Error,
    /// It may: that depends on something unknown, or the sources disagree about the rule.
    Warning,
    /// It is right, but could be faster.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        })
    }
}

/// All the breaches of one rule at one instruction. The text describes the first of the gravest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// Index of the statement at fault.
    pub at: usize,
    pub other: Option<Related>,
    /// One line, which names no place.
    pub message: String,
    pub cure: Option<String>,
    /// How often a wave did it. A static check counts 1.
    pub count: u64,
    /// For a warning that would be an error if the inputs and the launch were known to be fair: the reason for the doubt.
    pub doubted_launch: Option<&'static str>,
    /// Present for [`Rule::StrongWait`].
    pub slack: Option<Slack>,
}

/// The other statement involved, such as the load that was not waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Related {
    pub at: usize,
    /// Its part in the matter, to print beside it.
    pub label: &'static str,
}

/// How much weaker a wait could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Slack {
    pub counter: &'static str,
    pub count: u8,
    /// Absent if nothing needs this counter here.
    pub weakest: Option<u8>,
    /// The wave-cycles stalled at the wait in a timed run. It is an upper bound on what the weaker
    /// count would win, since that count may stall too, and so may a later wait.
    pub cycles_at_most: Option<u64>,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Takes back a doubt about the launch, once that has proved to be fair.
    pub fn trust_launch(&mut self) {
        if let Some(reason) = self.doubted_launch.take() {
            self.severity = Severity::Error;
            self.message.truncate(self.message.len() - reason.len() - " ()".len());
        }
    }

    pub(super) fn error(rule: Rule, at: usize, message: String) -> Finding {
        let severity = Severity::Error;
        Finding { rule, severity, at, other: None, message, cure: None, count: 1, doubted_launch: None, slack: None }
    }

    pub(super) fn with_other(self, at: usize, label: &'static str) -> Finding {
        Finding { other: Some(Related { at, label }), ..self }
    }

    pub(super) fn with_cure(self, cure: impl Into<String>) -> Finding {
        Finding { cure: Some(cure.into()), ..self }
    }

    /// Makes an error a warning if there is a reason for doubt, and gives the reason.
    pub(super) fn doubted(self, reason: Option<&str>) -> Finding {
        match reason {
            Some(reason) if self.is_error() => {
                Finding { severity: Severity::Warning, message: format!("{} ({reason})", self.message), ..self }
            }
            _ => self,
        }
    }

    /// As [`doubted`](Self::doubted), where the made-up launch and not the kernel may be at fault.
    pub(super) fn doubting_launch(self, reason: Option<&'static str>) -> Finding {
        let doubted_launch = reason.filter(|_| self.is_error());
        Finding { doubted_launch, ..self.doubted(reason) }
    }
}

/// Findings merged by instruction and rule.
#[derive(Debug, Default)]
pub(super) struct Findings(BTreeMap<(usize, Rule), Finding>);

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        let Some(known) = self.0.get_mut(&(finding.at, finding.rule)) else {
            self.0.insert((finding.at, finding.rule), finding);
            return;
        };
        let count = known.count + finding.count;
        if finding.severity < known.severity {
            *known = finding;
        }
        known.count = count;
    }

    /// Those of the rules that are on: the gravest first, and then in program order.
    pub fn into_sorted(self, options: &Options) -> Vec<Finding> {
        let mut findings: Vec<_> = self.0.into_values().filter(|finding| options.is_on(finding.rule)).collect();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }
}

impl FromIterator<Finding> for Findings {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        let mut merged = Findings::default();
        merged.extend(findings);
        merged
    }
}
