//! A miscompiled function as a lit test, and as a report in Markdown that can be filed as an issue.

use std::fmt::Write;

use wavesim_compare::validation::{Validation, Wrong};
use wavesim_isa::Opcode;
use wavesim_toolchain::reduce::Reproducer;

use crate::words::{one_line, printable, shell_words};
use crate::{findings, text};

const INSTRUCTIONS_SHOWN: usize = 40;
const CHANGED_LINES_SHOWN: usize = 24;

/// The test, and the report.
pub fn both(reproducer: &Reproducer) -> [String; 2] {
    [test(reproducer), report(reproducer)]
}

/// What goes wrong is noted at the end, so that the lines of the IR keep their numbers.
pub fn test(reproducer: &Reproducer) -> String {
    let pass = reproducer.blame.place().map(|place| ("Pass".into(), place));
    let facts = facts(&reproducer.validation).into_iter().chain(pass);
    let comments: String =
        facts.map(|(name, value)| format!("; {}\n", one_line(&format!("{name}: {value}")))).collect();
    format!("{}\n{comments}", reproducer.test)
}

pub fn report(reproducer: &Reproducer) -> String {
    let Reproducer { test, llc_arguments, llc_version, validation, blame } = reproducer;
    let (program, version) = (&*validation.code.program, llc_version.as_ref().map(|it| format!(" {it}")));
    let mut report =
        format!("# llc{} miscompiles {} for {}\n\n", version.unwrap_or_default(), code(&program.name), program.target);
    let ir: Vec<&str> = test.lines().skip_while(|line| line.starts_with("; RUN:") || line.is_empty()).collect();
    report += &fenced("llvm", &ir);
    report += &fenced("sh", &[&format!("llc {}", shell_words(llc_arguments))]);
    facts(validation)
        .iter()
        .for_each(|(name, value)| _ = writeln!(report, "- {}: {}", code_if_local(name), code(value)));

    report += &match (&blame.culprit, blame.place()) {
        (Some(culprit), _) => {
            let exposer = culprit.enabled_by.as_ref().map(|pass| format!(", which acts on what `{pass}` made"));
            format!("\nThe code departs from the IR in `{}`{}.\n\n", culprit.pass, exposer.unwrap_or_default())
        }
        (None, Some(stretch)) => format!("\nThe code departs from the IR somewhere from {stretch}.\n\n"),
        (None, None) => "\nThe pass at fault was not found.\n\n".into(),
    };
    let change = blame.culprit.as_ref().and_then(|culprit| culprit.change.as_deref()).unwrap_or_default();
    let changed: Vec<&str> = change.lines().filter(|line| !line.starts_with("@@")).collect();
    // What a selector changes is the whole function, which the code below shows better.
    if changed.len() <= CHANGED_LINES_SHOWN && changed.iter().any(|line| line.starts_with('-')) {
        report += &fenced("diff", &changed);
    }
    report += &fenced("asm", &instructions(validation).iter().map(String::as_str).collect::<Vec<_>>());
    report + "The code was run in wavesim, a simulator, and not on a GPU.\n"
}

/// The input that shows the fault, and what comes of it.
fn facts(validation: &Validation) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if let Some(violation) = &validation.violation {
        facts.push(("Work-item".into(), violation.work_item.index.to_string()));
        facts.extend(violation.inputs.iter().map(|input| (input.name.clone(), input.value.clone())));
        match &violation.what {
            Wrong::Fault(fault) => facts.push(("The code stops".into(), fault.message.clone())),
            Wrong::Value(wrong) => facts.extend([
                ("Output".into(), text::location(&wrong.location)),
                ("Expected".into(), wrong.expected.clone()),
                ("Got".into(), wrong.got.clone()),
            ]),
        }
    }
    let errors = validation.findings.iter().filter(|finding| finding.is_error());
    facts.extend(errors.map(|error| (format!("Broken rule, {}", error.rule.name()), findings::message(error))));
    facts
}

/// The code up to a little after the instruction at which the fault shows, which is marked.
fn instructions(validation: &Validation) -> Vec<String> {
    let program = &*validation.code.program;
    let marked = match validation.violation.as_ref().map(|violation| &violation.what) {
        Some(Wrong::Value(wrong)) => wrong.writer.map(|writer| (writer.at, "writes the wrong value")),
        Some(Wrong::Fault(fault)) => Some((fault.at, "stops here")),
        None => validation.findings.first().map(|finding| (finding.at, "breaks the rule")),
    };
    let is_padding =
        |at: &usize| matches!(program.code[*at].instruction.opcode, Opcode::s_delay_alu | Opcode::s_code_end);
    let all: Vec<usize> = (0..program.own_len()).filter(|at| !is_padding(at)).collect();
    let end = marked.map_or(all.len(), |(at, _)| all.partition_point(|&other| other <= at) + 3);
    let end = end.max(INSTRUCTIONS_SHOWN).min(all.len());
    let start = end.saturating_sub(INSTRUCTIONS_SHOWN);
    let line = |&at: &usize| {
        let mark = marked.filter(|&(own, _)| own == at).map(|(_, mark)| format!("  ; <- {mark}"));
        format!("{}{}", program.code[at].instruction, mark.unwrap_or_default())
    };
    let gap = |is_there: bool| is_there.then(|| "; ...".to_owned());
    gap(start > 0).into_iter().chain(all[start..end].iter().map(line)).chain(gap(end < all.len())).collect()
}

/// A run of backticks that is longer than any in the text, and at least this long.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn fenced(language: &str, lines: &[&str]) -> String {
    let text: String = lines.iter().map(|line| printable(line) + "\n").collect();
    format!("{0}{language}\n{text}{0}\n\n", fence(&text, 3))
}

fn code(text: &str) -> String {
    let padding = if text.contains('`') { " " } else { "" };
    format!("{0}{padding}{1}{padding}{0}", fence(text, 1), one_line(text))
}

/// The names of the IR's values are the user's text.
fn code_if_local(name: &str) -> String {
    if name.starts_with('%') { code(name) } else { name.into() }
}
