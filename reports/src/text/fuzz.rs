//! A campaign of `fuzz`: what was tried, and a row for each cause.

use wavesim_workloads::fuzz::{Cause, Kind, Record};

use super::page::{BAD, Format, GOOD, Page, row};
use crate::words::{counted, number, one_line, shell_words};

const FAILURES_SHOWN: usize = 10;

pub fn campaign(record: &Record, format: Format) -> String {
    let (mut page, tally) = (Page::new(format), record.tally);
    let (known, new): (Vec<&Cause>, Vec<&Cause>) = record.causes.iter().partition(|cause| cause.is_known);
    let (miscompiles, failures): (Vec<&Cause>, Vec<&Cause>) = new.iter().partition(|it| it.kind == Kind::Miscompile);
    let found =
        format!("{} and {} of llc", counted(miscompiles.len(), "miscompile"), counted(failures.len(), "other failure"));
    let tried = format!(" in {}, with seed {}", counted(tally.functions, "function"), record.seed);
    page.lead(if new.is_empty() { GOOD } else { BAD }, &found, tried);
    page.table("rl", (1..).zip(&record.builds).map(|(at, flags)| row![format!("build {at}"), shell_words(flags)]));
    let counts = [tally.right, tally.wrong, tally.unjudged, tally.refused, tally.failed].map(number);
    let [right, wrong, unjudged, refused, failed] = counts;
    page.line(format!("  Over all builds: {right} right, {wrong} wrong, {unjudged} not judged; llc refused {refused} and failed on {failed}."));

    let builds = |cause: &Cause| cause.builds.iter().map(|at| (at + 1).to_string()).collect::<Vec<_>>().join(",");
    if !miscompiles.is_empty() {
        page.heading("Miscompiles", ", each with a test NAME.ll and a report NAME.md");
        let rows = miscompiles.iter().map(|cause| {
            row![
                cause.name,
                number(cause.functions),
                builds(cause),
                cause.symptom,
                cause.pass.as_deref().unwrap_or("?")
            ]
        });
        page.table("lrlll", [row!["name", "functions", "builds", "symptom", "pass"]].into_iter().chain(rows));
    }
    if !failures.is_empty() {
        page.heading("Other failures", ", each with a test NAME.ll that is not reduced");
        let rows = failures.iter().map(|it| row![it.name, number(it.functions), builds(it), one_line(&it.symptom)]);
        page.table("lrll", rows.take(page.limit(FAILURES_SHOWN)));
        page.more(failures.len(), FAILURES_SHOWN);
    }
    if !known.is_empty() {
        let met: Vec<&&Cause> = known.iter().filter(|cause| cause.functions > 0).collect();
        page.heading("Passed over", format!(": {} of {} showed", met.len(), counted(known.len(), "known cause")));
        page.table("lrl", met.iter().map(|cause| row![cause.name, number(cause.functions), builds(cause)]));
    }
    page.text
}
