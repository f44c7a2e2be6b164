//! Code held against its IR: the verdict, then the first output that the IR does not allow and the input that shows it.

use wavesim_compare::Verdict;
use wavesim_compare::comparison::Claim;
use wavesim_compare::validation::{Conformance, ValidatedEntry, Validation, Violation, Wrong, WrongValue};

use super::comparison::location;
use super::diagnostics::{self, instruction, place};
use super::page::{Format, Page, row, style_of};
use super::run::shape;
use crate::basis;
use crate::words::{counted, number, one_line, percent};

const OPEN_SHOWN: usize = 20;
const WRONG_SHOWN: usize = 5;
const INPUTS_SHOWN: usize = 12;

/// A file of one entry gets the full report of that. Any other gets the totals, and what is wrong or was not judged.
pub fn validated_entries(entries: &[ValidatedEntry], format: Format) -> String {
    let mut page = Page::new(format);
    if let [ValidatedEntry { outcome: Ok(only), .. }] = entries {
        page.validation(only);
        return page.text;
    }
    let mut sorted: Vec<&ValidatedEntry> = entries.iter().collect();
    sorted.sort_by_key(|entry| entry.verdict().rank());
    let groups = sorted.chunk_by(|a, b| a.verdict() == b.verdict());
    let counts: Vec<_> =
        groups.map(|all| format!("{} {}", number(all.len() as u64), all[0].verdict().name())).collect();
    let (verdict, total) = (sorted.first().map_or(Verdict::Equal, |worst| worst.verdict()), entries.len() as u64);
    let bases = basis::counts(entries.iter().filter_map(ValidatedEntry::basis));
    let bases = bases.map_or_else(String::new, |bases| format!("; {bases}"));
    page.lead(
        style_of(verdict),
        verdict.name(),
        format!(": of {} entries, {}{bases}", number(total), counts.join(", ")),
    );
    let validations = || sorted.iter().filter_map(|entry| entry.outcome.as_ref().ok());
    validations().take(1).for_each(|first| page.ir_and_code(first));

    sorted_rows(&mut page, &sorted);
    let wrong: Vec<&Validation> = validations().filter(|validation| validation.is_wrong()).collect();
    for validation in wrong.iter().take(page.limit(WRONG_SHOWN)) {
        page.heading(&validation.code.program.name, "");
        page.verdict_on_code(validation);
        page.what_the_ir_forbids(validation);
    }
    if wrong.len() > page.limit(WRONG_SHOWN) {
        page.gap();
        page.more(wrong.len(), WRONG_SHOWN);
    }
    page.gap();
    page.line("--kernel NAME gives the full report of one entry.");
    page.text
}

/// The entries that are not `equal`, or with details all.
fn sorted_rows(page: &mut Page, sorted: &[&ValidatedEntry]) {
    let listed: Vec<_> = sorted.iter().filter(|it| page.format.details || it.verdict() != Verdict::Equal).collect();
    let rows = listed.iter().take(page.limit(OPEN_SHOWN)).map(|entry| {
        let remark = entry.outcome.as_ref().map_or_else(ToString::to_string, summary);
        row![entry.name, entry.verdict().name(), one_line(&remark)]
    });
    if !listed.is_empty() {
        page.gap();
        page.table("lll", rows);
        page.more(listed.len(), OPEN_SHOWN);
    }
}

fn summary(validation: &Validation) -> String {
    let evidence = &validation.evidence;
    let outputs = match (&validation.violation, &validation.reason) {
        (Some(Violation { what: Wrong::Value(wrong), candidate, .. }), _) => {
            format!("the IR does not allow {} of trial {}", counted(wrong.count, "output"), candidate.trial + 1)
        }
        (Some(violation), _) => {
            format!("the code stops on trial {}, and the IR does not", violation.candidate.trial + 1)
        }
        (None, Some(reason)) => reason.clone(),
        (None, None) if validation.claim == Some(Claim::Proved) => {
            "proved, the IR allows the outputs for every input".into()
        }
        (None, None) => {
            let why = validation.claim.and_then(|claim| basis::shortfall(claim, [&validation.code.program; 2]));
            format!(
                "{}the IR allows the outputs of {} ({} compared, {} of the instructions ran){}",
                if validation.verdict == Verdict::Equal { "tested, " } else { "" },
                counted(evidence.trials, "trial"),
                counted(evidence.bytes_compared, "byte"),
                percent(evidence.share_executed()),
                why.map_or_else(String::new, |why| format!("; not proved, since {why}")),
            )
        }
    };
    match validation.findings.iter().filter(|finding| finding.is_error()).count() {
        0 => outputs,
        errors => format!("the code has {}; {outputs}", counted(errors, "error")),
    }
}

impl Page {
    pub(super) fn validation(&mut self, validation: &Validation) {
        self.verdict_on_code(validation);
        self.ir_and_code(validation);
        self.what_the_ir_forbids(validation);
        if validation.violation.is_some() {
            return;
        }
        if !validation.set_aside.is_empty() {
            self.heading("Set aside", ", because the IR has no one result");
            self.table("rl", validation.set_aside.iter().map(|(stop, count)| row![counted(*count, "trial"), stop]));
        }
        if validation.evidence.bytes_open > 0 {
            self.gap();
            let bytes = counted(validation.evidence.bytes_open, "byte");
            self.line(format!("Not compared: {bytes} in which the IR allows any value."));
        }
    }

    /// Says which side of a comparison is wrong.
    pub(super) fn blame(&mut self, conformance: [Option<Conformance>; 2]) {
        use Conformance::{Allowed, Miscompiled};
        self.line(match conformance {
            [Some(Miscompiled), Some(Miscompiled)] => "  Both are miscompiled: the IR allows neither result.",
            [Some(Miscompiled), _] => "  BEFORE is miscompiled: its IR does not allow its result.",
            [_, Some(Miscompiled)] => "  AFTER is miscompiled: its IR does not allow its result.",
            [Some(Allowed), Some(Allowed)] => "  Neither is miscompiled: each result is one that its own IR allows.",
            [Some(Allowed), None] => "  BEFORE's IR allows BEFORE's result.",
            [None, Some(Allowed)] => "  AFTER's IR allows AFTER's result.",
            [None, None] => return,
        });
    }

    fn verdict_on_code(&mut self, validation: &Validation) {
        self.lead(style_of(validation.verdict), validation.verdict.name(), format!(": {}", summary(validation)));
    }

    fn ir_and_code(&mut self, validation: &Validation) {
        self.table("ll", [row!["IR", validation.source().name], row!["code", validation.code.label]]);
    }

    fn what_the_ir_forbids(&mut self, validation: &Validation) {
        if let Some(violation) = &validation.violation {
            self.violation(validation, violation);
            self.line(format!("  This trial has {}.", shape(violation.groups, violation.block)));
            self.repeat(&violation.repeat(&validation.code.program.name));
        }
        self.findings(&validation.code.program, &validation.findings, None);
    }

    pub(super) fn violation(&mut self, validation: &Validation, violation: &Violation) {
        match &violation.what {
            Wrong::Value(wrong) => self.wrong_value(validation, wrong),
            Wrong::Fault(fault) => {
                self.gap();
                self.text += &diagnostics::fault(&validation.code.program, fault, self.format);
            }
        }
        if !violation.inputs.is_empty() {
            let item = violation.work_item;
            let group = if item.group > 0 { format!(" of workgroup {}", item.group) } else { String::new() };
            self.heading("Inputs", format!(" of work-item {}{group}", item.index));
            let shown = violation.inputs.iter().take(self.limit(INPUTS_SHOWN));
            self.table("ll", shown.map(|input| row![input.name, input.value]));
            self.more(violation.inputs.len(), INPUTS_SHOWN);
        }
    }

    fn wrong_value(&mut self, validation: &Validation, wrong: &WrongValue) {
        let program = &validation.code.program;
        self.heading("First wrong output", format!(": {}", location(&wrong.location)));
        let in_ir = wrong
            .line
            .map_or(row!["not stored"], |line| row![format!("line {line} of the IR"), validation.source().line(line)]);
        let in_code = wrong.writer.map_or(row!["not written"], |writer| {
            row![format!("{} of the code", place(program, writer.at)), instruction(program, writer.at)]
        });
        self.table(
            "llll",
            [[row!["expected", wrong.expected], in_ir].concat(), [row!["got", wrong.got], in_code].concat()],
        );
    }
}
