//! A bisection: the pass at fault and what it changed, then the difference that it makes.

use wavesim_compare::{Comparison, Outputs, Verdict};
use wavesim_toolchain::{Culprit, Pass};

use super::comparison::comparison;
use super::page::{BAD, DOUBTFUL, Format, GOOD, Page};

const LINES_SHOWN: usize = 16;

pub fn bisection(culprit: Option<&Culprit>, suspects: &[Pass], builds: &Comparison, format: Format) -> String {
    let mut page = Page::new(format);
    let is_hazard = builds.verdict == Verdict::Hazard && builds.outputs != Outputs::Differs;
    let change = if is_hazard { "a rule is broken" } else { "the results change" };
    match (culprit, builds.verdict) {
        (Some(culprit), _) => page.culprit(culprit, change),
        (None, Verdict::Equal | Verdict::Fixed) => {
            page.lead(GOOD, "no pass", ": the results are those of the reference")
        }
        (None, Verdict::Inconclusive) => page.lead(DOUBTFUL, "no answer", ": the two builds could not be compared"),
        (None, _) if is_hazard && suspects.is_empty() && builds.before.has_errors() => {
            page.lead(BAD, "no pass", ": both builds break a rule");
        }
        (None, _) => {
            page.lead(BAD, "no single pass", format!(": {change} between the reference and this build"));
            let suspects: Vec<String> = suspects.iter().map(ToString::to_string).collect();
            if !suspects.is_empty() {
                page.line("  That happens in this stretch, which llc cannot run in parts:");
                suspects.chunks(4).for_each(|names| page.line(format!("    {}", names.join("  "))));
            }
        }
    }
    page.gap();
    page.text + &comparison(builds, format)
}

impl Page {
    fn culprit(&mut self, culprit: &Culprit, effect: &str) {
        let Culprit { pass, enabled_by, limit, change } = culprit;
        self.lead(BAD, &pass.to_string(), format!(": {effect} after this pass ({})", pass.description));
        if let Some(earlier) = enabled_by {
            self.line(format!("  It acts on what {earlier} made: without either, the results are right."));
        }
        self.line(format!("  The first wrong build has -opt-bisect-limit={limit}."));
        let Some(change) = change else { return };
        self.heading("What the pass changed", "");
        let lines: Vec<&str> = change.lines().filter(|line| !line.starts_with("@@")).collect();
        for line in lines.iter().take(self.limit(LINES_SHOWN)) {
            self.line(format!("  {line}"));
        }
        self.more(lines.len(), LINES_SHOWN);
    }
}
