//! Words for the reports of passes.

/// A count with its noun in the right number, such as "1 load" or "2 loads".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
