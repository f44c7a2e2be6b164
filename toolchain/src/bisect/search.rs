//! The three steps of the search.

use rayon::prelude::*;
use wavesim_compare::{BuiltProgram, Experiment, ExperimentOptions, LaunchSpec, Result};

use super::entries::is_changed;
use super::{Blame, Culprit, Pass, pipeline};
use crate::build::{Builder, Input};
use crate::llc::Llc;

/// What tells whether a probe is wrong.
pub(super) enum Oracle {
    Reference(BuiltProgram),
    Meaning,
}

pub(super) struct Search<'a> {
    pub input: &'a Input,
    pub llc: &'a Llc,
    /// The flag that says where llc takes up the input.
    pub start: Option<String>,
    pub spec: &'a LaunchSpec,
    options: &'a ExperimentOptions,
    pub oracle: Oracle,
    /// The passes of the build under test, from the start on.
    pub passes: Vec<Pass>,
    /// The passes at `-O0`. Any other can be left out.
    plain_passes: Vec<Pass>,
    /// The index in `passes` of each step of `-opt-bisect-limit`.
    steps: Vec<Option<usize>>,
}

impl<'a> Search<'a> {
    pub fn new(
        input: &'a Input,
        llc: &'a Llc,
        start: Option<String>,
        oracle: Oracle,
        spec: &'a LaunchSpec,
        options: &'a ExperimentOptions,
    ) -> Result<Self> {
        let (mut passes, plain_passes) = (pipeline::passes(llc)?, pipeline::passes(&llc.unoptimised())?);
        passes.drain(..start.as_deref().map_or(0, |start| pipeline::skipped(&passes, start)));
        let logging = llc.with_flags(["-opt-bisect-limit=-1"]).with_flags(&start);
        let steps = pipeline::steps(&logging.compile(&input.name, &input.bytes)?.diagnostics, &passes);
        Ok(Search { input, llc, start, spec, options, oracle, passes, plain_passes, steps })
    }

    /// `reference` is the llc that made the right results, if one did.
    pub fn run(&self, reference: Option<&Llc>) -> Blame {
        let wrong_at =
            |limit| self.is_wrong(self.compile(self.llc, limit, self.start.as_slice(), &self.input.bytes)?);
        let boundary = first_wrong((0..self.steps.len()).collect(), self.steps.len(), wrong_at);
        let limit = *boundary.end();
        let exposing = limit.checked_sub(1).and_then(|step| self.steps[step]);

        let mut suspects: Vec<usize> = match self.first_skippable_culprit(limit, exposing) {
            Some(at) => vec![at],
            // Splices are finished without the optional passes, and a reference may owe its right results to those.
            None if limit == 0 => match reference.filter(|llc| self.is_wrong_unoptimised(llc) != Some(true)) {
                Some(finisher) => self.bisect_splice(finisher),
                None => self.bisect_without_reference(),
            },
            None => boundary.filter_map(|limit| self.steps[limit.checked_sub(1)?]).collect(),
        };
        suspects.sort_unstable();
        suspects.dedup();
        let &[at] = &suspects[..] else {
            return Blame { culprit: None, suspects: suspects.into_iter().map(|at| self.passes[at].clone()).collect() };
        };
        let enabled_by = exposing.filter(|&exposing| exposing != at).map(|exposing| self.passes[exposing].clone());
        let culprit = Culprit { pass: self.passes[at].clone(), enabled_by, limit, change: self.change(limit, at) };
        Blame { culprit: Some(culprit), suspects: Vec::new() }
    }

    /// The first optional pass after `exposing` that the limit does not control, and without which the results are
    /// right.
    fn first_skippable_culprit(&self, limit: usize, exposing: Option<usize>) -> Option<usize> {
        let is_optional = |&at: &usize| self.plain_passes.iter().all(|plain| plain.name != self.passes[at].name);
        let later = exposing.map_or(0, |at| at + 1)..self.passes.len();
        let candidates: Vec<usize> = later.filter(is_optional).filter(|&at| !self.steps.contains(&Some(at))).collect();
        candidates.into_par_iter().find_first(|&at| {
            let Some(mir) = self.stop(limit, "before", at) else { return false };
            let resume = |side: &str| {
                let flag = format!("-start-{side}={}", self.passes[at]);
                self.is_wrong(self.compile(self.llc, 0, &[flag], mir.as_bytes())?)
            };
            // The round trip through MIR text could itself hide the bug, so running the pass must bring it back.
            resume("after") == Some(false) && resume("before") == Some(true)
        })
    }

    /// Step 3 of the search. Returns the passes between the last shared pass from which the reference finishes the code
    /// correctly, and the first from which it does not.
    pub fn bisect_splice(&self, finisher: &Llc) -> Vec<usize> {
        let finisher_passes = pipeline::passes(finisher).unwrap_or_default();
        let is_unique = |passes: &[Pass], name: &str| passes.iter().filter(|pass| pass.name == name).count() == 1;
        let is_shared = |&at: &usize| {
            is_unique(&self.passes, &self.passes[at].name) && is_unique(&finisher_passes, &self.passes[at].name)
        };
        let wrong_after = |at| {
            let flag = format!("-start-after={}", self.passes[at]);
            self.is_wrong(self.compile(finisher, 0, &[flag], self.stop(0, "after", at)?.as_bytes())?)
        };
        self.stretch(is_shared, wrong_after)
    }

    /// The passes after the last of the `probed` ones up to which all is well, as far as the first up to which it is not.
    pub fn stretch(&self, probed: impl Fn(&usize) -> bool, wrong_after: impl Fn(usize) -> Option<bool>) -> Vec<usize> {
        let last = self.passes.len().saturating_sub(1);
        let stretch = first_wrong((0..last).filter(&probed).collect(), last, wrong_after);
        let mut suspects: Vec<usize> = stretch.filter(|&at| at < self.passes.len()).collect();
        // GlobalISel's pipeline also has the other selector, for the functions that it does not support.
        let fallback = suspects.iter().position(|&at| self.passes[at].name == "instruction-select");
        suspects.retain(|&at| match &*self.passes[at].name {
            "verify" | "reset-machine-function" => false,
            "amdgpu-isel" => fallback.is_none(),
            "irtranslator" => true,
            // At limit 0 the passes that the limit controls were skipped, so they are no suspects.
            _ => !self.is_optional(at) || probed(&at),
        });
        suspects
    }

    /// Whether the limit controls a pass.
    pub fn is_optional(&self, at: usize) -> bool {
        self.steps.contains(&Some(at))
    }

    fn change(&self, limit: usize, at: usize) -> Option<String> {
        let (before, after) = (code(&self.stop(limit, "before", at)?), code(&self.stop(limit, "after", at)?));
        let diff = similar::TextDiff::from_lines(&before, &after).unified_diff().context_radius(0).to_string();
        Some(diff).filter(|diff| !diff.is_empty())
    }

    /// The MIR before or after a pass, when the whole pipeline would run `limit` steps.
    pub fn stop(&self, limit: usize, side: &str, at: usize) -> Option<String> {
        // The steps of the passes that are cut off no longer count.
        let end = at + usize::from(side == "after");
        let limit = self.steps[..limit].iter().filter(|step| step.is_none_or(|step| step < end)).count();
        let flags: Vec<_> = self.start.iter().cloned().chain([format!("-stop-{side}={}", self.passes[at])]).collect();
        self.compile(self.llc, limit, &flags, &self.input.bytes)
    }

    pub fn compile(&self, llc: &Llc, limit: usize, flags: &[String], bytes: &[u8]) -> Option<String> {
        let llc = llc.with_flags([format!("-opt-bisect-limit={limit}")]).with_flags(flags);
        llc.compile(&self.input.name, bytes).ok().map(|compiled| compiled.text)
    }

    /// Whether an llc's code is wrong when it leaves out every optional pass.
    pub fn is_wrong_unoptimised(&self, llc: &Llc) -> Option<bool> {
        self.is_wrong(self.compile(llc, 0, self.start.as_slice(), &self.input.bytes)?)
    }

    pub fn is_wrong(&self, assembly: String) -> Option<bool> {
        self.is_wrong_code(&self.builder(assembly)?)
    }

    /// Opens assembly, or MIR that the built-in back end then finishes.
    pub fn builder(&self, code: String) -> Option<Builder> {
        self.input.builder_of(&Input::new(&self.input.name, code), self.llc, self.spec).ok()
    }

    pub fn is_wrong_code(&self, builder: &Builder) -> Option<bool> {
        let kernel = builder.kernel(self.spec.kernel.as_deref()).ok()?;
        match &self.oracle {
            Oracle::Reference(right) => {
                is_changed(&Experiment::new(&[right, &kernel], self.spec, self.options).ok()?.compare().ok()?)
            }
            Oracle::Meaning => {
                let validation = Experiment::new(&[&kernel], self.spec, self.options).ok()?.validate().ok()?;
                (validation.is_wrong() || validation.reason.is_none()).then_some(validation.is_wrong())
            }
        }
    }
}

/// A binary search that tolerates points with no answer. Returns the range from just after the last point known to
/// be right to the first known to be wrong. `end` is known to be wrong.
fn first_wrong(
    mut points: Vec<usize>,
    end: usize,
    is_wrong: impl Fn(usize) -> Option<bool>,
) -> std::ops::RangeInclusive<usize> {
    let (mut first, mut last) = (0, end);
    while let Some(&point) = points.get(points.len() / 2) {
        match is_wrong(point) {
            Some(true) => last = point,
            Some(false) => first = point + 1,
            None => {}
        }
        points.retain(|&other| other != point && (first..last).contains(&other));
    }
    first..=last
}

/// The lines of the IR and of the machine code, without the YAML between them.
fn code(mir: &str) -> String {
    let mut inside = false;
    let mut lines = String::new();
    for line in mir.lines() {
        if line.starts_with(|first: char| !first.is_whitespace()) {
            inside = line.starts_with("--- |") || line.starts_with("body:");
        } else if inside {
            lines.extend([line.trim(), "\n"]);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::first_wrong;

    #[test]
    fn finds_every_boundary() {
        for boundary in 0..=9 {
            assert_eq!(first_wrong((0..9).collect(), 9, |point| Some(point >= boundary)), boundary..=boundary);
        }
    }

    #[test]
    fn points_without_an_answer_widen_the_range() {
        let is_wrong = |point| (!(3..=5).contains(&point)).then_some(point > 4);
        assert_eq!(first_wrong((0..9).collect(), 9, is_wrong), 3..=6);
    }
}
