//! How numbers and the user's text are written, in every format.

use std::collections::BTreeSet;

/// Replaces control characters, so that a name from the user's file cannot send escape sequences to a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if c.is_control() {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        })
        .collect()
}

/// Writes a number with commas between the thousands.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Writes `after - before` with its sign, or nothing if the two are equal.
pub fn change(before: u64, after: u64) -> String {
    match before.cmp(&after) {
        std::cmp::Ordering::Equal => String::new(),
        order => format!("{}{}", if order.is_lt() { '+' } else { '-' }, number(before.abs_diff(after))),
    }
}

/// Writes a share as a whole percentage, but never rounds to 0% or 100%, which would claim too much.
pub fn percent(share: f64) -> String {
    match share {
        _ if share > 0.0 && share < 0.005 => "<1%".into(),
        _ if (0.995..1.0).contains(&share) => ">99%".into(),
        _ => format!("{:.0}%", 100.0 * share),
    }
}

/// Writes a count with its noun, in the plural where needed: "1 trial", "2 trials".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// Writes a size with the largest binary unit that leaves it at least 2: "512 bytes", "3.5 KiB", "64 MiB".
pub fn bytes(count: u64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)].into_iter();
    match units.map(|(unit, shift)| (unit, count as f64 / f64::from(1 << shift))).find(|&(_, size)| size >= 2.0) {
        Some((unit, size)) => format!("{} {unit}", format!("{size:.1}").trim_end_matches(".0")),
        None => counted(count, "byte"),
    }
}

/// Joins the lines of a text, and replaces the characters that a terminal would act on or an XML parser refuse.
pub fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\r'], " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

/// Like [`number`], for a value that may be negative.
pub fn grouped(value: i64) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, number(value.unsigned_abs()))
}

/// Makes `name` into a file name that any file system accepts and that is not yet in `taken`, and adds it there.
pub fn unique_file_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let stem: String = if words.is_empty() { "case".into() } else { words.join("-").chars().take(80).collect() };
    let mut candidates = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") });
    candidates.find(|name| taken.insert(name.to_ascii_lowercase())).unwrap_or_default()
}

/// Joins the words of a command, with quotes around those that a shell would change.
pub fn shell_words(words: &[String]) -> String {
    // The library alone would also put quotes around each `=`.
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=@:+/".contains(c));
    let quoted =
        |word: &String| shlex::try_quote(word).ok().filter(|_| !is_plain(word)).map_or(word.clone(), Into::into);
    words.iter().map(quoted).collect::<Vec<String>>().join(" ")
}
