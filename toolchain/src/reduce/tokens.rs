//! Finds and replaces names in a text of IR.

use std::ops::Range;

/// The positions of the characters that are not within quotes. An opening quote counts as outside.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    text.char_indices().filter(move |&(_, character)| {
        let was_quoted = is_quoted;
        is_quoted ^= character == '"';
        !was_quoted
    })
}

pub(super) fn without_comment(line: &str) -> &str {
    line[..unquoted(line).find(|&(_, character)| character == ';').map_or(line.len(), |(at, _)| at)].trim_end()
}

/// Each name that has this sigil, after the range of its spelling.
fn spellings(text: &str, sigil: char) -> impl Iterator<Item = (Range<usize>, &str)> {
    unquoted(text).filter(move |&(_, character)| character == sigil).map(|(at, _)| {
        let rest = &text[at + 1..];
        match rest.strip_prefix('"').and_then(|quoted| quoted.split_once('"')) {
            Some((name, _)) => (at..at + name.len() + 3, name),
            None => {
                let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c)).unwrap_or(rest.len());
                (at..at + 1 + end, &rest[..end])
            }
        }
    })
}

pub(super) fn names(text: &str, sigil: char) -> impl Iterator<Item = &str> {
    spellings(text, sigil).map(|(_, name)| name)
}

/// Replaces each name, with its sigil, for which `new` has a replacement.
pub(super) fn replace_names(text: &str, sigil: char, new: impl Fn(&str) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in spellings(text, sigil).filter_map(|(range, name)| Some((range, new(name)?))) {
        result.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    result + &text[copied..]
}

pub(super) fn renamed(text: &str, sigil: char, old: &str, new: &str) -> String {
    replace_names(text, sigil, |name| (name == old).then(|| new.to_owned()))
}

/// Cuts a list at its commas, up to the bracket that closes it. Returns the items, and the text after that bracket.
pub(super) fn list(text: &str) -> (Vec<&str>, &str) {
    let (mut items, mut start, mut depth, mut end) = (Vec::new(), 0, 0, text.len());
    for (at, character) in unquoted(text) {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | '>' => {
                end = at;
                break;
            }
            ',' if depth == 0 => items.push(text[std::mem::replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
    }
    items.extend(Some(text[start..end].trim()).filter(|last| !last.is_empty()));
    (items, text.get(end + 1..).unwrap_or_default())
}

/// The text before the first name that has this sigil, and the text after it.
pub(super) fn around_name(text: &str, sigil: char) -> Option<(&str, &str)> {
    spellings(text, sigil).next().map(|(range, _)| (&text[..range.start], &text[range.end..]))
}
