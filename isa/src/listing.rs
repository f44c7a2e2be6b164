//! Prints code and data as assembly that assembles again.

use std::borrow::Cow;

/// A symbol's name as assembly has it: in quotes, unless it is a plain word.
pub fn symbol(name: &str) -> Cow<'_, str> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c));
    if is_word && name.starts_with(|c: char| !c.is_ascii_digit()) {
        return name.into();
    }
    format!("\"{}\"", name.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_")).into()
}
