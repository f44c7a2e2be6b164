//! C++ names as Compiler Explorer and `c++filt` leave them: with spaces, commas and brackets, and no quotes.
//!
//! A name cannot be told from the operands around it in general. But a label or a relocation shows where
//! one starts and ends, and then it can be found and put in quotes wherever else it stands.

use std::collections::BTreeSet;

use super::{Paste, is_comment, is_instruction, pattern};

pub(super) fn quote_names(paste: &mut Paste) {
    let candidates: Vec<_> = paste.find(may_hold_name).collect();
    let names: BTreeSet<String> = candidates
        .iter()
        .filter_map(|&at| label(&paste.lines[at]).or(relocated(&paste.lines[at])))
        .map(joined)
        .collect();
    let mut names = Vec::from_iter(names);
    // One name may be a part of another, as `f(int)` is of `ns::f(int)`.
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for at in candidates.into_iter().filter(|_| !names.is_empty()) {
        let line = match label(&paste.lines[at]).map(joined) {
            // This is llvm-objdump's way to start a function, whose `.type` Compiler Explorer filters out.
            Some(name) if name.ends_with(')') || name.ends_with(" const") => format!("<{name}>:"),
            _ => names.iter().fold(joined(&paste.lines[at]), |line, name| with_quotes(line, name)),
        };
        paste.set(at, line);
    }
}

fn may_hold_name(line: &str) -> bool {
    let is_listed_symbol =
        line.ends_with(">:") && line.trim_start_matches(|c: char| c.is_ascii_hexdigit()).trim_start().starts_with('<');
    (if is_instruction(line) {
        line.contains('@') || line.contains("):")
    } else {
        !is_comment(line) && !is_listed_symbol
    }) && (line.contains(['(', '<']) || line.contains("::"))
}

fn is_demangled(name: &str) -> bool {
    name.contains(['(', '<']) || name.contains("::")
}

fn label(line: &str) -> Option<&str> {
    let found = pattern!(r#"^\s*([\w(][^;"]*?[\w)>\]&]):\s*(?:(?:;|//|#).*)?$"#).captures(line)?;
    let name = found.get(1)?.as_str();
    let is_commented_code = name.contains("//") || name.contains("/*") || name.contains(" #") || name.contains(": ");
    (is_demangled(name) && !is_commented_code).then_some(name)
}

fn relocated(line: &str) -> Option<&str> {
    // The `::` between the halves of a dual-issue pair is not that of a namespace.
    let half = line.split(":: v_dual_").find(|half| half.contains('@'))?;
    let found = pattern!(r#"^\s*\w+\s+(?:\w+,\s*)+([^;"@/]+)@(?:rel32|gotpcrel|abs32)"#).captures(half)?;
    Some(found.get(1)?.as_str()).filter(|name| is_demangled(name) && pattern!(r"^(?:\w|\(anon)").is_match(name))
}

/// Demanglers print `_Z1fv.kd` as `f() [clone .kd]` or `f() (.kd)`. It must be `f().kd`, to belong to `f()`.
fn joined(text: &str) -> String {
    pattern!(r" \[clone (\.[\w.$]+)\]| \((\.[\w.$]+)\)").replace_all(text, "$1$2").into_owned()
}

/// Puts quotes around each symbol that contains `name`, such as `.Lf(int).num_vgpr`, unless it has them.
fn with_quotes(mut line: String, name: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
    let mut from = 0;
    while let Some(found) = line[from..].find(name).map(|offset| from + offset) {
        let start = line[..found].trim_end_matches(is_word).len();
        from = line.len() - line[found + name.len()..].trim_start_matches(is_word).len();
        if line[..start].matches('"').count().is_multiple_of(2) && !line[..start].ends_with('\'') {
            line.insert(from, '"');
            line.insert(start, '"');
            from += 2;
        }
    }
    line
}
