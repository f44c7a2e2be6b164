//! Chooses which of a file's kernels, functions and shaders to bisect.

use std::collections::BTreeSet;

use wavesim_compare::{Comparison, ExperimentOptions, LaunchSpec, Outputs, Result, Verdict};

use crate::build::Builder;

/// The kernels, functions and shaders in llc's assembly, in order.
pub(super) fn names(assembly: &str) -> Vec<String> {
    let name = |line: &str| {
        let name = line.trim().strip_prefix(".type")?.strip_suffix(",@function")?;
        Some(name.trim().trim_matches('"').to_owned())
    };
    assembly.lines().filter_map(name).collect()
}

/// Compares the entry that `spec` names, or else each of `names` up to the first that has changed. If none has, the
/// result is the first that is not known to be right.
pub(super) fn choose(
    builders: [&Builder; 2],
    names: &[String],
    spec: &LaunchSpec,
    options: &ExperimentOptions,
) -> Result<(Option<String>, Comparison)> {
    let compare = |name: Option<&str>| {
        let [before, after] = builders.map(|builder| builder.kernel(name));
        Ok((name.map(str::to_owned), wavesim_files::compare(&before?, &after?, spec, options)?))
    };
    if spec.kernel.is_some() || names.len() < 2 {
        return compare(spec.kernel.as_deref());
    }
    let urgency = |result: &Result<(Option<String>, Comparison)>| match result {
        Ok((_, comparison)) if is_changed(comparison) == Some(true) => Urgency::Changed,
        Ok((_, comparison)) if comparison.verdict == Verdict::Hazard => Urgency::BrokenInBoth,
        Ok((_, comparison)) if comparison.verdict != Verdict::Inconclusive => Urgency::Right,
        _ => Urgency::NotJudged,
    };
    let (mut chosen, mut compared) = (compare(Some(&names[0])), 1);
    while compared < names.len() && urgency(&chosen) < Urgency::Changed {
        let next = compare(Some(&names[compared]));
        compared += 1;
        if urgency(&next) > urgency(&chosen) {
            chosen = next;
        }
    }
    let (name, mut comparison) = chosen?;
    let (count, shown) = (names.len(), name.as_deref().unwrap_or_default());
    comparison.notes.push(format!(
        "{compared} of the file's {count} entries were compared, and this is `{shown}`; --kernel picks another"
    ));
    Ok((name, comparison))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Right,
    NotJudged,
    BrokenInBoth,
    Changed,
}

/// Whether the second build gives other results than the first, or breaks a rule that the first does not.
pub(super) fn is_changed(comparison: &Comparison) -> Option<bool> {
    let [before, after] = comparison.runs().map(|run| {
        let errors = run.outcome.findings.iter().filter(|finding| finding.is_error());
        errors.map(|finding| finding.rule).collect::<BTreeSet<_>>()
    });
    match comparison.outputs {
        _ if !after.is_subset(&before) => Some(true),
        Outputs::Equal => Some(false),
        Outputs::Differs => Some(true),
        Outputs::Inconclusive => None,
    }
}
