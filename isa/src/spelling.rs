//! What a mistyped name was meant to be.

/// The time to compare two names grows with the square of their length.
const LONGEST_COMPARED: usize = 1024;

/// The candidate that `name` most likely stands for: the first of those that the fewest slips of
/// the finger make of it, else the only one that it begins. Case, and `-` for `_`, do not count.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.is_empty() || name.len() > LONGEST_COMPARED {
        return None;
    }
    let fold = |text: &str| text.to_ascii_lowercase().replace('-', "_");
    let name = fold(name);
    let candidates: Vec<_> = candidates.into_iter().map(|candidate| (fold(candidate), candidate)).collect();
    let tolerance = (name.len() / 3).clamp(1, 8);
    let nearest = candidates
        .iter()
        .filter(|(folded, _)| folded.len().abs_diff(name.len()) <= tolerance)
        .map(|(folded, candidate)| (strsim::osa_distance(&name, folded), *candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance);
    let mut begun = candidates.iter().filter(|(folded, _)| folded.starts_with(&name));
    match (nearest, begun.next(), begun.next()) {
        (Some((_, candidate)), ..) | (None, Some(&(_, candidate)), None) => Some(candidate),
        _ => None,
    }
}

/// `; did you mean ...?` for the closest candidate, or nothing.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, candidates).map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"))
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn slips_and_beginnings_are_recognised() {
        let meant = |name| closest(name, ["schedule", "split-ds2", "overlap-loads", "overlap-stores"]);
        assert_eq!(meant("shcedule"), Some("schedule"));
        assert_eq!(meant("SPLIT_DS2"), Some("split-ds2"));
        assert_eq!(meant("split"), Some("split-ds2"));
        assert_eq!(meant("overlap"), None);
        assert_eq!(meant("coalesce"), None);
        assert_eq!(meant(""), None);
    }
}
