//! Which checks belong together. One run of a test reads several prefixes, such as `GCN,GFX11`.

use std::collections::BTreeSet;

use super::{Check, Directive};
use crate::paste::{Paste, pattern};
use crate::spelling::suggestion;
use crate::{Error, Target};

/// A `RUN:` line that calls FileCheck.
struct Run {
    prefixes: Vec<String>,
    /// Absent if the chip that it compiles for is not simulated.
    target: Option<Target>,
}

fn runs(paste: &Paste) -> Vec<Run> {
    let commands = paste.lines.iter().filter_map(|line| Some(line.split_once("RUN:")?.1.trim()));
    let script = commands.collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    let runs = script.lines().filter(|command| command.contains("FileCheck")).map(|command| {
        let lists = pattern!(r#"-check-prefix(?:es)?[= ]+["']?([\w,-]+)"#).captures_iter(command);
        let prefixes: Vec<_> =
            lists.flat_map(|list| list[1].split(',').map(str::to_owned).collect::<Vec<_>>()).collect();
        Run {
            prefixes: if prefixes.is_empty() { vec!["CHECK".to_owned()] } else { prefixes },
            target: Target::in_commands(command),
        }
    });
    runs.collect()
}

/// The checks of one run: the one that has the `wanted` prefix, or else the only one for RDNA3, or for RDNA3.5.
pub(super) fn select(paste: &mut Paste, mut checks: Vec<Check>, wanted: Option<&str>) -> Result<Vec<Check>, Error> {
    let present: BTreeSet<&str> = checks.iter().map(|check| check.prefix.as_str()).collect();
    let refuse = |message: String| Err(Error::in_file(paste.name, message));
    let all = Vec::from_iter(present.iter().copied()).join(", ");
    let wanted: Vec<&str> = wanted.map_or(Vec::new(), |list| list.split(',').map(str::trim).collect());
    let runs = runs(paste);
    let is_known =
        |prefix: &str| present.contains(prefix) || runs.iter().any(|run| run.prefixes.iter().any(|own| own == prefix));
    if let Some(unknown) = wanted.iter().find(|prefix| !is_known(prefix)) {
        let nearest = suggestion(unknown, present.iter().copied());
        return refuse(format!("has no FileCheck lines for `{unknown}`, only for {all}{nearest}"));
    }

    let mut fitting: Vec<_> =
        runs.iter().filter(|run| wanted.iter().all(|prefix| run.prefixes.iter().any(|own| own == prefix))).collect();
    let preferred =
        |runs: &[&Run]| Target::ALL.iter().copied().find(|&target| runs.iter().any(|run| run.target == Some(target)));
    if let Some(best) = preferred(&fitting) {
        fitting.retain(|run| run.target.is_some_and(|target| target.features == best.features));
        paste.target = Some(best);
    }
    let used =
        |run: &&Run| present.iter().copied().filter(|prefix| run.prefixes.iter().any(|own| own == prefix)).collect();
    let choices: BTreeSet<Vec<&str>> = fitting.iter().map(used).filter(|used: &Vec<_>| !used.is_empty()).collect();
    let chosen = match Vec::from_iter(choices).as_slice() {
        [only] => only.clone(),
        [] if !fitting.is_empty() && (paste.target.is_some() || !wanted.is_empty()) => {
            let read = fitting[0].prefixes.join(",");
            return refuse(format!("the selected code has no FileCheck lines for {read}, only for {all}"));
        }
        [] if wanted.len() > 1 => wanted.clone(),
        [] if present.len() == 1 => Vec::from_iter(present.iter().copied()),
        [] if wanted.is_empty() => {
            return refuse(format!("the FileCheck lines have several prefixes; choose with --check-prefix: {all}"));
        }
        [] => {
            if let Some((at, other)) = interleaved(&checks, wanted[0]) {
                let message = format!(
                    "the FileCheck lines of {0} and {other} continue each other here; \
                     name all the prefixes of one run, as in --check-prefix {other},{0}",
                    wanted[0]
                );
                return Err(paste.refuse(at, message));
            }
            wanted.clone()
        }
        several => {
            let lists = several.iter().map(|prefixes| prefixes.join(",")).collect::<Vec<_>>().join(" or ");
            return refuse(format!(
                "the FileCheck lines are those of several runs; choose with --check-prefix: {lists}"
            ));
        }
    };
    let chosen: Vec<String> = chosen.into_iter().map(str::to_owned).collect();
    if present.len() > 1 && chosen != wanted {
        paste.notes.push(format!("the FileCheck lines of {} were read", chosen.join(",")));
    }
    checks.retain(|check| chosen.contains(&check.prefix));
    Ok(checks)
}

/// Where a line of `prefix` and one of another follow each other within a function, and that other prefix.
fn interleaved<'a>(checks: &'a [Check], prefix: &str) -> Option<(usize, &'a str)> {
    // No run reads both GFX10 and GFX11.
    let generation =
        |prefix: &str| pattern!(r"^GFX(9|1\d)\d*(?:-|$)").captures(prefix).map(|found| found[1].to_owned());
    let is_rival = |other: &str| generation(other).zip(generation(prefix)).is_some_and(|(other, own)| other != own);
    let checks: Vec<_> = checks.iter().filter(|check| !is_rival(&check.prefix)).collect();
    checks.windows(2).find_map(|pair| {
        let other = pair.iter().copied().find(|check| check.prefix != prefix)?;
        let continues = pair[1].directive != Directive::Label && pair.iter().any(|check| check.prefix == prefix);
        continues.then_some((pair[1].at, other.prefix.as_str()))
    })
}

/// Whether a `RUN:` line reads `prefix` together with one of the `wanted` list.
pub(in crate::paste) fn run_together(paste: &Paste, prefix: &str, wanted: &str) -> bool {
    let has = |run: &Run, prefix: &str| run.prefixes.iter().any(|own| own == prefix);
    runs(paste).iter().any(|run| has(run, prefix) && wanted.split(',').any(|wanted| has(run, wanted)))
}
