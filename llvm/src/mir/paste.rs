//! What pasting does to MIR: it loses its indentation, or parts of it are left out.

use super::body;

/// The first line, counted from 0, that stands for code which was left out.
///
/// A line of `...` also ends a YAML document. There it is not indented, and no more of the body follows it.
pub(super) fn omission(lines: &[&str]) -> Option<usize> {
    let is_body = |line: &str| body::is_code(line) || line.trim().starts_with("bb.") && line.trim().ends_with(':');
    let (mut in_ir, mut margin, mut in_body) = (false, None, false);
    (0..lines.len()).find(|&at| {
        let (line, text) = (lines[at], lines[at].trim());
        if text.starts_with("---") {
            (in_ir, margin, in_body) = (text.ends_with('|'), Some(indentation(line)), false);
        } else if text == "..." && !std::mem::take(&mut in_ir) {
            let next =
                lines[at + 1..].iter().find(|line| !matches!(line.trim().chars().next(), None | Some(';' | '#')));
            return next.is_some_and(|next| is_body(next))
                || in_body && margin.is_some_and(|margin| indentation(line) > margin);
        } else if !in_ir {
            in_body |= is_body(line);
            let code = text.split([';', '#']).next().unwrap_or_default().trim_end();
            return in_body && ["...", "…", "[...]", "(...)", "[…]", "<snip>"].iter().any(|mark| code.ends_with(mark));
        }
        false
    })
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
