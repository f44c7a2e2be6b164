//! A bisection: the pass at fault and what it changed, then the difference that it makes.

use wavesim_compare::{Comparison, Outputs};
use wavesim_toolchain::{Culprit, Pass};

use super::comparison::comparison;
use super::page::{BAD, DOUBTFUL, Format, GOOD, Page};

const LINES_SHOWN: usize = 16;

pub fn bisection(culprit: Option<&Culprit>, suspects: &[Pass], builds: &Comparison, format: Format) -> String {
    let mut page = Page::new(format);
    match (culprit, builds.outputs) {
        (Some(culprit), _) => page.culprit(culprit),
        (None, Outputs::Equal) => page.lead(GOOD, "no pass", ": the results are those of -O0"),
        (None, Outputs::Inconclusive) => page.lead(DOUBTFUL, "no answer", ": the two builds could not be compared"),
        (None, Outputs::Differs) => {
            page.lead(BAD, "no single pass", ": the results differ from those of -O0");
            let suspects: Vec<String> = suspects.iter().map(ToString::to_string).collect();
            if !suspects.is_empty() {
                page.line("  They change in this stretch, which llc cannot run in parts:");
                suspects.chunks(4).for_each(|names| page.line(format!("    {}", names.join("  "))));
            }
        }
    }
    page.gap();
    page.text + &comparison(builds, format)
}

impl Page {
    fn culprit(&mut self, culprit: &Culprit) {
        let Culprit { pass, enabled_by, limit, change } = culprit;
        self.lead(BAD, &pass.to_string(), format!(": the results change after this pass ({})", pass.description));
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
