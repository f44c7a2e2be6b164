//! What web pages, mail and terminals put around code.

use super::{Paste, is_code, is_instruction, mentions_instruction, pattern};
use crate::Error;

/// Web pages escape `<` and `&`, indent with no-break spaces, and slip in invisible ones.
pub(super) fn undo_html(paste: &mut Paste) {
    const ENTITIES: [&str; 6] = ["&lt;", "&gt;", "&amp;", "&quot;", "&nbsp;", "&#"];
    let is_escaped = paste.original.contains('&') && ENTITIES.iter().any(|entity| paste.original.contains(entity));
    if !is_escaped && paste.original.is_ascii() {
        return;
    }
    for at in paste.all() {
        // A string is data, and stays as it is.
        let line = &paste.lines[at];
        let (code, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let decoded = if is_escaped { html_escape::decode_html_entities(code) } else { code.into() };
        let is_odd_space = |c: char| c.is_whitespace() && c != '\t';
        let plain = decoded.replace(['\u{200b}', '\u{feff}'], "").replace(is_odd_space, " ");
        if plain != code {
            paste.set(at, plain + string);
        }
    }
}

/// Keeps what is within a Markdown fence, and says whether there was one.
pub(super) fn strip_fence(paste: &mut Paste) -> Result<bool, Error> {
    let fences: Vec<_> = paste.find(|line| line.starts_with("```") || line.starts_with("~~~")).take(3).collect();
    match fences[..] {
        [] => return Ok(false),
        [_] => {}
        [open, close] => paste.keep_only(open..close + 1, "the fenced block"),
        [.., third] => return Err(paste.refuse(third, "a second fenced block starts here; give each its own file")),
    }
    paste.blank(fences);
    Ok(true)
}

/// Takes off one level of `> `, if the quote is in one piece and there is no code outside it.
pub(super) fn strip_quote(paste: &mut Paste) -> bool {
    let quoted: Vec<_> = paste.find(|line| line.starts_with('>')).collect();
    let (Some(&first), Some(&last)) = (quoted.first(), quoted.last()) else { return false };
    let belongs_to_code =
        |at: usize| (first..last).contains(&at) || is_code(&paste.lines[at]) || is_of_plain_diff(&paste.lines[at]);
    if paste.find(|line| !line.is_empty() && !line.starts_with('>')).any(belongs_to_code) {
        return false;
    }
    paste.keep_only(first..last + 1, "the quote");
    for at in quoted {
        let rest = &paste.lines[at].trim_ascii_start()[1..];
        paste.set(at, rest.strip_prefix(' ').unwrap_or(rest).to_owned());
    }
    true
}

/// Without `-u`, `diff` marks new lines as a quote does, after a command such as `3c3`.
fn is_of_plain_diff(line: &str) -> bool {
    pattern!(r"^\s*(?:< |\d+(?:,\d+)?[acd]\d+)").is_match(line)
}

/// Drops the shell's prompts and commands, and says whether there were any.
pub(super) fn strip_prompts(paste: &mut Paste) -> Result<bool, Error> {
    let is_prompt = |line: &str| {
        !is_instruction(line)
            && !line.starts_with(['.', ';'])
            && pattern!(
                r"^(?:\(\S+\) )?(?:[$%❯]|\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%]|PS \S[^>]*>|[A-Z]:\\[^>]*>\S*)(?: |$)"
            )
            .is_match(line)
    };
    let prompts: Vec<_> = paste.find(is_prompt).collect();
    let Some(&first) = prompts.first() else { return Ok(false) };
    // Each command's output runs up to the next prompt. Only one of them may hold code.
    let ends = prompts.iter().copied().chain([paste.lines.len()]);
    let outputs = [0].into_iter().chain(prompts.iter().map(|at| at + 1)).zip(ends).map(|(start, end)| start..end);
    let mentions_code = |line: &str| is_code(line) || mentions_instruction(line);
    let with_code: Vec<_> = outputs.filter(|output| output.clone().any(|at| mentions_code(&paste.lines[at]))).collect();
    if let [_, second, ..] = &with_code[..] {
        let message = "this is a terminal session, and a second listing starts here; give each its own file";
        return Err(paste.refuse(second.start - 1, message));
    }
    paste.blank(prompts);
    paste.keep_only(with_code.first().cloned().unwrap_or(first..paste.lines.len()), "the output of one command");
    Ok(true)
}
