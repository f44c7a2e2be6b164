//! The notes of a file's entries, each given once.

use std::collections::BTreeMap;

const NAMES_SHOWN: usize = 3;

/// `ran` has the name and the notes of each entry that ran, out of `total`. A note that is not true of them all starts
/// with the entries' names.
pub(super) fn of_entries(mut ran: Vec<(&str, Vec<String>)>, total: usize) -> Vec<String> {
    if (ran.len(), total) == (1, 1) {
        return ran.remove(0).1;
    }
    let (mut about, count_ran) = (BTreeMap::<String, Vec<&str>>::new(), ran.len());
    for (name, notes) in ran {
        notes.into_iter().for_each(|note| about.entry(note).or_default().push(name));
    }
    let worded = about.into_iter().map(|(note, names)| match names.len() {
        count if count == count_ran && count > 1 => note,
        ..=NAMES_SHOWN => format!("{}: {note}", names.join(", ")),
        count => format!("{} and {} more: {note}", names[..NAMES_SHOWN].join(", "), count - NAMES_SHOWN),
    });
    worded.collect()
}
