//! Splits a line of MIR into items, respecting quotes and nested brackets.

/// The characters of `text` that are outside quotes and brackets, with their byte offsets.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote) = (0u32, None);
    text.char_indices().filter(move |&(_, c)| {
        let outside = depth == 0 && quote.is_none();
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(' | '[' | '{' | '<') => depth += 1,
            (None, ')' | ']' | '}' | '>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside
    })
}

/// Splits at the commas that are outside quotes and brackets, and trims the pieces.
pub fn split_list(text: &str) -> Vec<&str> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let commas = outermost(text).filter(|&(_, c)| c == ',').map(|(at, _)| at);
    let mut start = 0;
    commas.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// Splits at the first `separator` that is outside quotes and brackets.
pub fn split_outside<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let (at, _) = outermost(text).find(|&(at, _)| text[at..].starts_with(separator))?;
    Some((&text[..at], &text[at + separator.len()..]))
}
