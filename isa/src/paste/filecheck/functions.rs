//! A test's checks, function by function.

use std::collections::HashMap;

use super::Check;

/// For each function that a `-LABEL` line names, in order, the test with only that function's checks and the `RUN:`
/// lines. Every line keeps its number.
pub fn checks_by_function(test: &str) -> Vec<(String, String)> {
    let mut functions: Vec<(String, Vec<(usize, &str)>)> = Vec::new();
    let (mut positions, mut current, mut runs) = (HashMap::new(), None, Vec::new());
    for (at, line) in test.lines().enumerate() {
        let check = Check::parse(at, line);
        if let Some(name) = check.as_ref().and_then(Check::function) {
            current = Some(*positions.entry(name.to_owned()).or_insert_with(|| {
                functions.push((name.to_owned(), Vec::new()));
                functions.len() - 1
            }));
        }
        let is_elision = matches!(line.trim_matches([';', ' ', '\t']), "..." | "…");
        match current {
            _ if line.contains("RUN:") => runs.push((at, line)),
            Some(function) if check.is_some() || is_elision => functions[function].1.push((at, line)),
            _ => {}
        }
    }
    let with_runs = |(name, mut lines): (String, Vec<_>)| {
        lines.extend(&runs);
        lines.sort_unstable();
        let (mut text, mut written) = (String::new(), 0);
        for (at, line) in lines {
            text += &"\n".repeat(at - std::mem::replace(&mut written, at));
            text += line;
        }
        (name, text + "\n")
    };
    functions.into_iter().map(with_runs).collect()
}

/// Whether two versions of a test differ in the code that their checks expect, and otherwise only in comments.
pub fn differ_only_in_checks([before, after]: [&str; 2]) -> bool {
    fn own(test: &str) -> impl Iterator<Item = &str> {
        test.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';'))
    }
    fn checks(test: &str) -> impl Iterator<Item = &str> {
        test.lines().filter(|line| super::is_check_of_code(line))
    }
    own(before).eq(own(after)) && checks(before).ne(checks(after))
}
