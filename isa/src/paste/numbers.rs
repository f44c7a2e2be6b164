//! Line numbers, as `cat -n`, `grep -n`, editors and diagnostics print them.

use super::{Paste, debugger, pattern};
use crate::Error;

/// The number at the start of a line, and the rest of the line.
pub(super) fn split(line: &str) -> Option<(u32, &str)> {
    let found = pattern!(r"^\s*(?:[\w./\\-]+\.\w+[:-])?(\d{1,7})(?: *[|│] ?|[:\t -]|\. |$)").captures(line)?;
    Some((found[1].parse().ok()?, &line[found[0].len()..]))
}

/// Takes the numbers off, and says whether there were any. Lines that an edit added need none.
pub(super) fn strip(paste: &mut Paste) -> Result<bool, Error> {
    let written = || paste.find(|line| !line.is_empty());
    // A debugger numbers the lines of source that it puts between the instructions.
    if !written().take(3).any(|at| split(&paste.lines[at]).is_some()) || debugger::is_listing(paste) {
        return Ok(false);
    }
    let numbered: Vec<_> = written()
        .filter_map(|at| split(&paste.lines[at]).map(|(number, rest)| (at, number, rest.to_owned())))
        .collect();
    if 2 * numbered.len() < written().count() || are_labels(paste, &numbered) {
        return Ok(false);
    }
    if let Some(at) = paste.find(|line| line == "--").next() {
        return Err(paste.refuse(at, "this is the output of grep, which left lines out here; paste the code whole"));
    }
    if let Some([(_, from, _), (at, to, _)]) = numbered.windows(2).find(|pair| pair[1].1 != pair[0].1 + 1) {
        let line = at + 1;
        paste.notes.push(format!("the line numbers jump from {from} to {to} at line {line}, so code may be missing"));
    }
    numbered.into_iter().for_each(|(at, _, rest)| paste.set(at, rest));
    Ok(true)
}

/// Whether the numbers are labels such as `1:`, because a `1b` or `1f` would have no target without them.
fn are_labels(paste: &Paste, numbered: &[(usize, u32, String)]) -> bool {
    let inner: Vec<_> = numbered.iter().filter_map(|(.., rest)| Some(split(rest)?.0)).collect();
    let uses = paste.lines.iter().filter_map(|line| pattern!(r"^[^;#/]*[\s,(+-](\d+)[bf]\b").captures(line));
    uses.filter_map(|found| found[1].parse().ok())
        .any(|label| !inner.contains(&label) && numbered.iter().any(|&(_, number, _)| number == label))
}
