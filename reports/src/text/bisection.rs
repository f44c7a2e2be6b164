//! A bisection: the pass at fault and what it changed, then the difference that it makes.

use wavesim_compare::validation::Validation;
use wavesim_compare::{Comparison, Outputs, Verdict};
use wavesim_toolchain::{Blame, Culprit, Pass};

use super::comparison::comparison;
use super::page::{BAD, DOUBTFUL, Format, GOOD, Page};

const LINES_SHOWN: usize = 16;

/// `shared` is the build under test against its IR, if the reference is wrong too.
pub fn bisection(blame: &Blame, builds: &Comparison, shared: Option<&Validation>, format: Format) -> String {
    let (mut page, culprit, suspects) = (Page::new(format), blame.culprit.as_ref(), &blame.suspects);
    if let Some(validation) = shared {
        page.departure(blame);
        page.gap();
        page.line("The reference is wrong too, so the code was held against the meaning of its IR.");
        page.gap();
        page.validation(validation);
        return page.text;
    }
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
            page.stretch(suspects);
        }
    }
    page.gap();
    page.text + &comparison(builds, format)
}

impl Page {
    /// Says where in llc the code stops doing what its IR says.
    pub(super) fn departure(&mut self, blame: &Blame) {
        const EFFECT: &str = "the code departs from the IR";
        match &blame.culprit {
            Some(culprit) => self.culprit(culprit, EFFECT),
            None => self.lead(BAD, "no single pass", format!(": {EFFECT}")),
        }
        self.stretch(&blame.suspects);
    }

    fn stretch(&mut self, suspects: &[Pass]) {
        let names: Vec<String> = suspects.iter().map(ToString::to_string).collect();
        if !names.is_empty() {
            self.line("  That happens in this stretch, which llc cannot run in parts:");
            names.chunks(4).for_each(|names| self.line(format!("    {}", names.join("  "))));
        }
    }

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
