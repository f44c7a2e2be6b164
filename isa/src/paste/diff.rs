//! The two sides of a unified diff, or of the bare `+` and `-` lines that reviews quote.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Code, Paste, Selection, filecheck, is_code, is_comment, pattern};
use crate::Error;

/// A stretch of lines with nothing left out between them.
struct Hunk {
    /// Its `@@` line, which often names the function.
    header: String,
    lines: Range<usize>,
}

fn is_hunk_header(line: &str) -> bool {
    line.starts_with("@@")
}

/// The first line that shows the text to be a diff.
pub(super) fn start(paste: &Paste) -> Option<usize> {
    let is_change = |line: &str| line.strip_prefix(['+', '-']).is_some_and(is_code);
    let header = paste.find(|line| line.starts_with("@@ -")).next();
    // A list in a block comment may look like removed lines.
    header.or_else(|| paste.find(is_change).find(|&at| !is_in_block_comment(paste, at)))
}

fn is_in_block_comment(paste: &Paste, at: usize) -> bool {
    let nearest = paste.lines[..at].iter().rfind(|line| line.contains("/*") || line.contains("*/"));
    nearest.is_some_and(|line| line.rfind("/*") > line.rfind("*/"))
}

/// The code before and after the change, if the text is a diff. Each side keeps the diff's line numbers.
pub fn diff_sides<'a>(name: &'a str, text: &'a str, selection: Selection) -> Result<Option<[Code<'a>; 2]>, Error> {
    let mut paste = Paste::unwrapped(name, text)?;
    let Some(start) = start(&paste) else { return Ok(None) };
    unindent(&mut paste, start);
    let hunk = only_hunk(&paste, selection)?;
    paste.blank(paste.all().filter(|at| !hunk.lines.contains(at) && !is_run_line(&paste, *at)).collect::<Vec<_>>());
    paste.notes.push("only the lines that the diff shows are compared, without the code before and after them".into());

    // A change to nothing but a test's checks is a change to the code that they expect, whatever else is shown.
    let prefixes = changed_prefixes(&paste, &hunk);
    let is_of_checks = !prefixes.is_empty() && changes(&paste, &hunk).all(is_comment);
    let likely = prefixes.first().filter(|_| prefixes.len() == 1).map(String::as_str);
    let side = |other_mark: char| -> Result<Code<'a>, Error> {
        let mut side = paste.clone();
        for at in side.all() {
            let line = &paste.lines[at];
            let kept = line.strip_prefix(['+', '-', ' ']).unwrap_or(line);
            side.set(at, if line.starts_with([other_mark, '\\']) { String::new() } else { kept.to_owned() });
        }
        if is_of_checks {
            filecheck::expand(&mut side, selection, likely)?;
        } else if !prefixes.is_empty() {
            filecheck::read(&mut side, selection)?;
        } else {
            // Checks that are only context must not be taken for the code that changed.
            side.blank(side.find(filecheck::is_check_of_code).collect::<Vec<_>>());
        }
        check_branches(&side)?;
        Ok(side.into_code())
    };
    Ok(Some([side('+')?, side('-')?]))
}

/// The two versions of a test of IR, if the text is a diff of one that shows the whole of each function whose checks
/// change. Functions that it shows in part are left out. Each side keeps the diff's line numbers.
pub fn tests_in_diff(name: &str, text: &str) -> Option<[String; 2]> {
    let mut paste = Paste::unwrapped(name, text).ok()?;
    let start = start(&paste)?;
    unindent(&mut paste, start);
    let hunks = hunks(&paste);
    let is_of_one_file = paste.find(|line| line.starts_with("+++ ")).count() < 2;
    if !is_of_one_file || hunks.iter().all(|hunk| changed_prefixes(&paste, hunk).is_empty()) {
        return None;
    }
    Some([whole_functions(&paste, &hunks, '+')?, whole_functions(&paste, &hunks, '-')?])
}

/// One side's functions that lie within a hunk, and the lines that they refer to. It fails if a check changes elsewhere.
fn whole_functions(paste: &Paste, hunks: &[Hunk], other_mark: char) -> Option<String> {
    let line = |at: usize| match &*paste.lines[at] {
        line if line.starts_with([other_mark, '\\']) => "",
        line => line.strip_prefix(['+', '-', ' ']).unwrap_or(line),
    };
    let is_shared = pattern!(r"^(?:; *RUN:|attributes |target |declare |[@!]|%\S+ = type )");
    let mut kept = vec![""; paste.lines.len()];
    for hunk in hunks {
        let mut open = None;
        for at in hunk.lines.clone() {
            if line(at).starts_with("define ") {
                open = Some(at);
            } else if let Some(first) = open.take_if(|_| line(at).starts_with('}')) {
                (first..=at).for_each(|at| kept[at] = line(at));
            } else if is_shared.is_match(line(at)) {
                kept[at] = line(at);
            }
        }
    }
    let is_lost = |at: usize| {
        paste.lines[at].starts_with(['+', '-']) && filecheck::is_check_of_code(line(at)) && kept[at].is_empty()
    };
    let has_function = kept.iter().any(|line| line.starts_with("define "));
    (has_function && !paste.all().any(is_lost)).then(|| kept.join("\n"))
}

/// Refuses a branch to a label that is outside the hunk, which the assembler would take for a misspelling.
fn check_branches(side: &Paste) -> Result<(), Error> {
    let labels: BTreeSet<_> = side.lines.iter().filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
    for (at, line) in side.lines.iter().enumerate() {
        let branch = pattern!(r"^\s*s_c?branch\w*\s+(\.LBB\w+|BB\w+|label_\w+)").captures(line);
        if let Some(branch) = branch.filter(|branch| !labels.contains(&branch[1])) {
            let message = format!("the diff does not show `{}`; make it with `git diff -U99999`", &branch[1]);
            return Err(side.refuse(at, message));
        }
    }
    Ok(())
}

/// A test's `RUN:` lines say which prefixes belong together, in whichever hunk they are.
fn is_run_line(paste: &Paste, at: usize) -> bool {
    paste.lines[at].get(1..).is_some_and(|line| is_comment(line) && line.contains("RUN:"))
}

/// Moves the marks of an indented diff to the first column.
fn unindent(paste: &mut Paste, start: usize) {
    let line = &paste.lines[start];
    let indentation = line[..line.len() - line.trim_ascii_start().len()].to_owned();
    for at in paste.all().filter(|_| !indentation.is_empty()) {
        if let Some(rest) = paste.lines[at].strip_prefix(&indentation) {
            paste.set(at, rest.to_owned());
        }
    }
}

/// The counts in a header are not used, because reviews cut hunks short and people edit them.
fn hunks(paste: &Paste) -> Vec<Hunk> {
    let is_frame = |line: &str| {
        is_hunk_header(line)
            || pattern!(r"^(?:diff |index [[:xdigit:]]|Index: |Only in |--- \S|\+\+\+ \S|-- ?$)").is_match(line)
                && !line.starts_with("--- |")
    };
    let has_headers = paste.lines.iter().any(|line| is_hunk_header(line));
    let frames: Vec<_> = paste.all().filter(|&at| is_frame(&paste.lines[at])).collect();
    let starts = [0].into_iter().chain(frames.iter().map(|at| at + 1));
    let stretches = starts.zip(frames.iter().copied().chain([paste.lines.len()])).map(|(start, end)| {
        let header = start.checked_sub(1).map_or("", |at| &paste.lines[at]);
        Hunk { header: header.to_owned(), lines: start..end }
    });
    // A commit message may have a list in it, but code that was cut from its header is still a hunk.
    let is_hunk = |hunk: &Hunk| match has_headers && !is_hunk_header(&hunk.header) {
        true => hunk.lines.start == 0 && !paste.original.contains("diff --git") && changes(paste, hunk).any(is_code),
        false => changes(paste, hunk).next().is_some(),
    };
    stretches.filter(is_hunk).collect()
}

/// The lines that a hunk adds or removes, without their marks.
fn changes<'a>(paste: &'a Paste, hunk: &Hunk) -> impl Iterator<Item = &'a str> {
    let lines = paste.lines[hunk.lines.clone()].iter();
    lines.filter_map(|line| line.strip_prefix(['+', '-'])).filter(|line| !line.trim().is_empty())
}

fn changed_prefixes(paste: &Paste, hunk: &Hunk) -> BTreeSet<String> {
    changes(paste, hunk).filter_map(filecheck::prefix_of).collect()
}

/// The one hunk that changes the selected code.
///
/// Joining hunks would run code that does not exist. Comparing them one by one would raise false alarms,
/// because a register that is renamed in one is read in the next.
fn only_hunk(paste: &Paste, selection: Selection) -> Result<Hunk, Error> {
    let mut hunks = hunks(paste);
    if let Some(wanted) = selection.check_prefix {
        let is_shared = |prefix: &str| filecheck::run_together(paste, prefix, wanted);
        hunks.retain(|hunk| {
            let prefixes = changed_prefixes(paste, hunk);
            prefixes.iter().any(|prefix| wanted.split(',').any(|own| own == prefix) || is_shared(prefix))
        });
    }
    let names = |line: &str, name: &str| line.contains(&format!("@{name}(")) || line.contains(&format!(" {name}:"));
    let is_in = |hunk: &Hunk, name| {
        names(&hunk.header, name) || paste.lines[hunk.lines.clone()].iter().any(|line| names(line, name))
    };
    // Only the hunks of a test are sure to say which function they are in.
    let are_of_checks =
        hunks.iter().all(|hunk| !changed_prefixes(paste, hunk).is_empty() && hunk.header.contains("define "));
    if let Some(name) = selection.function.filter(|name| are_of_checks && hunks.iter().any(|hunk| is_in(hunk, name))) {
        hunks.retain(|hunk| is_in(hunk, name));
    }
    match &hunks[..] {
        [] => Err(Error::in_file(paste.name, "this diff changes none of the selected lines")),
        [_] => Ok(hunks.remove(0)),
        [_, second, ..] => {
            let count = hunks.len();
            let message = format!(
                "this diff has {count} hunks, and the code between them is missing; make it of one file with \
                 `git diff -U99999`, keep one hunk, or in a test choose one with --check-prefix and --kernel"
            );
            Err(paste.refuse(second.lines.start - 1, message))
        }
    }
}
