//! The code that the FileCheck lines of an LLVM test expect.
//!
//! The checks that `update_llc_test_checks.py` writes are a whole function, line by line. Those written by
//! hand are often less: a pattern or an open order is refused, and a place where lines may be missing gets a note.

mod functions;
mod patterns;
mod prefixes;

use std::collections::BTreeSet;

use super::{
    Paste, Selection, is_comment, is_instruction, is_statement, looks_like_mir, mentions_instruction, pattern,
};
use crate::Error;
use crate::error::excerpt;
pub use functions::{checks_by_function, differ_only_in_checks};
use patterns::Variables;
pub(super) use prefixes::run_together;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    /// Matches on any later line.
    Plain,
    Label,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Count(u32),
}

#[derive(Clone)]
struct Check {
    at: usize,
    prefix: String,
    directive: Directive,
    text: String,
}

impl Check {
    fn parse(at: usize, line: &str) -> Option<Check> {
        let line = line.trim_start_matches([';', '#', '/', ' ', '\t']);
        line.starts_with(|c: char| c.is_ascii_uppercase()).then_some(())?;
        let found = pattern!(r"^([\w-]+?)(?:-(LABEL|NEXT|SAME|EMPTY|NOT|DAG|COUNT-(\d{1,9})))?:").captures(line)?;
        let directive = match found.get(2).map(|suffix| suffix.as_str()) {
            None => Directive::Plain,
            Some("LABEL") => Directive::Label,
            Some("NEXT") => Directive::Next,
            Some("SAME") => Directive::Same,
            Some("EMPTY") => Directive::Empty,
            Some("NOT") => Directive::Not,
            Some("DAG") => Directive::Dag,
            Some(_) => Directive::Count(found[3].parse().ok()?),
        };
        let is_remark = ["RUN", "COM", "NOTE", "TODO", "FIXME", "XXX"].contains(&&found[1]);
        (!is_remark).then(|| Check {
            at,
            prefix: found[1].into(),
            directive,
            text: line[found[0].len()..].trim().into(),
        })
    }

    /// Whether this is surely a check, and not a label or a comment such as `; Occupancy: 16`.
    fn is_certain(&self, line: &str) -> bool {
        self.directive != Directive::Plain || is_comment(line) && is_instruction(&self.text)
    }

    /// The function that a `-LABEL` line starts.
    fn function(&self) -> Option<&str> {
        let name = pattern!(r#"^(?:\{\{.*?\}\})?(?:name:\s+|@)?"?([\w.$]+)"#);
        let found = name.captures(&self.text).filter(|_| self.directive == Directive::Label)?;
        Some(found.get(1)?.as_str()).filter(|name| !name.starts_with(".L") && !name.starts_with("bb."))
    }
}

/// Whether a line is surely a FileCheck line, and not a label or a comment.
pub fn is_check_of_code(line: &str) -> bool {
    prefix_of(line).is_some()
}

pub(super) fn prefix_of(line: &str) -> Option<String> {
    Check::parse(0, line).filter(|check| check.is_certain(line)).map(|check| check.prefix)
}

/// Replaces a test by what its checks expect, if a prefix is selected or the checks are all that there is.
pub(super) fn read(paste: &mut Paste, selection: Selection) -> Result<(), Error> {
    check_first_line(paste)?;
    if selection.check_prefix.is_some() || !has_code_of_its_own(paste) {
        return expand(paste, selection, None);
    }
    let checked = paste.find(|line| line.split_once("-NEXT:").is_some_and(|(_, text)| is_instruction(text))).count();
    if (1..checked).contains(&paste.find(is_instruction).count()) {
        paste.notes.push("the FileCheck lines were taken as comments; --check-prefix reads them as the code".into());
    }
    Ok(())
}

/// Refuses checks that were copied from the middle of their first line, which would pass for all of the code.
fn check_first_line(paste: &Paste) -> Result<(), Error> {
    let mut written = paste.find(|line| !line.is_empty());
    let Some((first, second)) = written.next().zip(written.next()) else { return Ok(()) };
    let Some(next) = Check::parse(second, &paste.lines[second]) else { return Ok(()) };
    let line = &paste.lines[first];
    let is_cut = next.directive == Directive::Next
        && is_instruction(&next.text)
        && mentions_instruction(line)
        && !is_comment(line)
        && !line.contains(&next.prefix)
        && !written.any(|at| is_instruction(&paste.lines[at]));
    if is_cut {
        let message = format!("these FileCheck lines start within a line; put `; {}:` before its code", next.prefix);
        return Err(paste.refuse(first, message));
    }
    Ok(())
}

/// Replaces a test by what its checks expect. `likely` is the prefix to take if none is selected.
pub(super) fn expand(paste: &mut Paste, selection: Selection, likely: Option<&str>) -> Result<(), Error> {
    let mut checks: Vec<_> = paste.all().filter_map(|at| Check::parse(at, &paste.lines[at])).collect();
    let certain = checks.iter().filter(|check| check.is_certain(&paste.lines[check.at]));
    let present: BTreeSet<_> = certain.map(|check| check.prefix.clone()).collect();
    // The other file of a comparison may well be plain code.
    if present.is_empty() {
        return Ok(());
    }
    checks.retain(|check| present.contains(&check.prefix));
    if let Some(name) = selection.function {
        checks = of_function(checks, name);
    }
    let checks = prefixes::select(paste, checks, selection.check_prefix.or(likely))?;
    let functions: Vec<_> = checks.iter().filter_map(Check::function).collect();
    let starts_before_label =
        checks.iter().take_while(|check| check.function().is_none()).any(|check| is_instruction(&check.text));
    if functions.len() + usize::from(starts_before_label) > 1 {
        let names = excerpt(&functions.join(", "));
        let message = format!("the FileCheck lines cover several functions; choose one with --kernel: {names}");
        return Err(Error::in_file(paste.name, message));
    }
    write_code(paste, &checks)
}

fn has_code_of_its_own(paste: &Paste) -> bool {
    let own = || paste.lines.iter().map(|line| line.trim()).filter(|line| !is_comment(line));
    let is_block_label = |line: &str| line.ends_with(':');
    own().any(|line| is_statement(line) && !is_block_label(line) && !line.starts_with("..") && !line.starts_with('…'))
        || own().skip_while(|line| !line.starts_with("define ")).any(|line| line.ends_with('}'))
        || own().any(|line| looks_like_mir(line) && !is_check_of_code(line))
}

/// The checks from each label of this function up to the next label. If there is no such label, all of them.
fn of_function(mut checks: Vec<Check>, name: &str) -> Vec<Check> {
    if checks.iter().any(|check| check.function() == Some(name)) {
        let mut is_inside = false;
        checks.retain(|check| {
            is_inside = check.function().map_or(is_inside, |function| function == name);
            is_inside
        });
    }
    checks
}

fn write_code(paste: &mut Paste, checks: &[Check]) -> Result<(), Error> {
    // A `...` among the checks stays, so that the assembler refuses it.
    let span = checks.first().map_or(0, |first| first.at)..checks.last().map_or(0, |last| last.at);
    let is_elision =
        |at: &usize| span.contains(at) && matches!(paste.lines[*at].trim_matches([';', ' ', '\t']), "..." | "…");
    let elisions: Vec<_> = paste.all().filter(is_elision).collect();
    paste.blank(paste.all());
    elisions.into_iter().for_each(|at| paste.set(at, "..."));

    let mut variables = Variables::default();
    let (mut previous, mut has_code, mut first_gap) = (None, false, None);
    for check in checks {
        if let Some(name) = check.function() {
            // MIR names its function in YAML, which a bare body does without.
            paste.set(check.at, if check.text.starts_with("name:") { String::new() } else { format!("{name}:") });
            continue;
        }
        match check.directive {
            Directive::Not | Directive::Empty => continue,
            Directive::Dag => {
                let message =
                    "a FileCheck -DAG line leaves the order of the code open; give what llc prints for the test";
                return Err(paste.refuse(check.at, message));
            }
            _ => {}
        }
        let text = variables.literal(&check.text).map_err(|pattern| {
            let message = format!("the FileCheck pattern `{}` stands for unknown text", excerpt(&pattern));
            paste.refuse(check.at, message + "; write that text in its place, or give what llc prints for the test")
        })?;
        let is_adjacent = matches!(check.directive, Directive::Next | Directive::Same);
        if !is_adjacent && (has_code || is_instruction(&text) && check.at != checks[0].at) {
            first_gap.get_or_insert(check.at + 1);
        }
        has_code |= super::is_code(&text);
        match (check.directive, previous) {
            (Directive::Same, Some(at)) => paste.set(at, format!("{} {text}", paste.lines[at])),
            (Directive::Count(count @ 2..), _) => {
                paste.set(check.at, format!("{text} (then repeated {} times)", count - 1))
            }
            _ => paste.set(check.at, text),
        }
        previous = previous.filter(|_| check.directive == Directive::Same).or(Some(check.at));
    }
    paste.notes.extend(first_gap.map(|line| {
        format!(
            "the FileCheck lines may leave code out, first before line {line}, which is not a -NEXT; \
             the result holds only for the instructions that they show"
        )
    }));
    Ok(())
}
