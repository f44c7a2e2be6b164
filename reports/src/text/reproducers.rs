//! The table of the built-in reproducers.

use wavesim_compare::{Comparison, Run, Verdict};
use wavesim_workloads::reproducers::Reproducer;

use super::page::{Format, Page, row};
use crate::basis;
use crate::words::{change, number};

pub fn reproducers(results: &[(&Reproducer, &Comparison)], format: Format) -> String {
    let rows = results.iter().map(|(case, comparison)| {
        let verdict = match comparison.verdict {
            verdict if verdict == case.expect => basis::verdict(comparison),
            verdict => format!("{} (expected {})", verdict.name(), case.expect.name()),
        };
        let cycles = |run: &Run| run.outcome.timing.as_ref().map(|timing| timing.cycles);
        // The speed of a wrong answer is of no interest.
        let cycles =
            cycles(&comparison.before).zip(cycles(&comparison.after)).filter(|_| comparison.verdict == Verdict::Equal);
        let cycles = cycles
            .map_or(row!["", "", ""], |(before, after)| row![number(before), number(after), change(before, after)]);
        let [before, after] = comparison.runs().map(|run| run.kernel.program.vgprs_used());
        let about = if format.details { case.about } else { "" };
        [row![case.name, case.mechanism, verdict], cycles, row![format!("{before} -> {after}"), about]].concat()
    });
    let mut page = Page::new(format);
    let titles = row!["case", "pass", "verdict", "cycles before", "after", "change", "VGPRs"];
    page.table("lllrrrrl", [titles].into_iter().chain(rows));
    page.gap();
    page.line("`wavesim reproducers CASE` explains one.");
    page.text
}
