//! Finds the pass after which code gives other results than a reference build, or breaks a rule that it does not.
//!
//! Each probe compiles the code with a part of the pipeline under test, and compares it with the reference.
//!
//! 1. A binary search over `-opt-bisect-limit` finds the first step with which the results go wrong.
//! 2. That step may only have exposed a bug in a later pass that the limit does not control, such as
//!    `detect-dead-lanes`. So each such pass is skipped in turn, with `-stop-before` and `-start-after`.
//! 3. If the results are wrong even at limit 0, and skipping no one pass repairs them, the two pipelines are
//!    spliced: the one under test runs up to a pass that both have, and the reference finishes its MIR. A binary
//!    search over that point finds the stretch of passes in which the results change.
//!
//! The search assumes that wrong code stays wrong. A pass that turns undefined behaviour in the IR into a different
//! result is blamed just as a faulty one is. A probe on which llc fails is skipped.

mod entries;
mod pipeline;

use rayon::prelude::*;
use wavesim_compare::{BuiltProgram, Comparison, Error, Experiment, ExperimentOptions, LaunchSpec, Result};

pub use pipeline::Pass;

use crate::build::Input;
use crate::language::{Kind, kind};
use crate::llc::{Llc, stops_early};
use crate::resume::resume_flag;
use entries::is_changed;

#[derive(Debug)]
pub struct Bisection {
    /// The comparison of the reference with the build under test. A search is made only if it shows a change.
    pub comparison: Comparison,
    pub culprit: Option<Culprit>,
    /// Without a culprit, the passes that the search could not tell apart.
    pub suspects: Vec<Pass>,
}

#[derive(Debug)]
pub struct Culprit {
    pub pass: Pass,
    /// An earlier pass that exposes the bug. Without it the results are right too.
    pub enabled_by: Option<Pass>,
    /// The smallest `-opt-bisect-limit` with wrong results.
    pub limit: usize,
    /// What the pass did to the IR or MIR under that limit, as a unified diff.
    pub change: Option<String>,
}

/// Bisects the miscompilation of `input`, if there is one. `llc` makes the build under test.
///
/// Without a `reference`, the right results are those of the same llc at `-O0`. MIR that is past instruction selection
/// cannot go through that pipeline, so its reference skips the optional passes instead.
pub fn bisect(
    input: &Input,
    reference: Option<&Llc>,
    llc: &Llc,
    spec: &LaunchSpec,
    options: &ExperimentOptions,
) -> Result<Bisection> {
    let Some(kind) = kind(&input.bytes) else {
        let message = "bisect needs LLVM IR, bitcode or MIR, and this is none of them";
        return Err(wavesim_isa::Error::in_file(&input.name, message).into());
    };
    if reference.into_iter().chain([llc]).any(|llc| stops_early(&llc.flags)) {
        return Err(Error::Usage(
            "bisect runs llc to its end; use -start-before to begin at a pass, or `compare` to try a single one".into(),
        ));
    }
    // Any difference must count, even where the reference stores unset data, since that may be the bug itself.
    let options = &ExperimentOptions { one_outcome: true, ..options.clone() };
    let resume = || resume_flag(&String::from_utf8_lossy(&input.bytes)).to_owned();
    let start = llc.start().or_else(|| (kind == Kind::Mir).then(resume));
    let (llc, plain) = (&llc.without_start(), llc.without_start().unoptimised());
    let build = |llc: &Llc, label: &str| {
        let llc = llc.with_flags(start.clone().filter(|_| llc.start().is_none()));
        let assembly = llc.compile(&input.name, &input.bytes)?.text;
        let names = entries::names(&assembly);
        Ok::<_, Error>((input.builder_of(&Input::new(format!("{} ({label})", input.name), assembly), &llc, spec)?, names))
    };
    let ((right, known), label) = match reference {
        Some(reference) => (build(reference, "before")?, "after"),
        None if kind == Kind::Mir => (build(&llc.with_flags(["-opt-bisect-limit=0"]), "unoptimised")?, "optimised"),
        None => (build(&plain, "-O0")?, "optimised"),
    };
    let (tested, mut names) = build(llc, label)?;
    names.retain(|name| known.contains(name));
    let (kernel, comparison) = entries::choose([&right, &tested], &names, spec, options)?;
    if is_changed(&comparison) != Some(true) {
        return Ok(Bisection { comparison, culprit: None, suspects: Vec::new() });
    }

    let right = right.kernel(kernel.as_deref())?;
    let spec = &LaunchSpec { kernel, ..wavesim_files::with_data(spec)? };
    let finisher = reference.map_or_else(|| plain.clone(), Llc::without_start);
    let (mut passes, plain_passes) = (pipeline::passes(llc)?, pipeline::passes(&plain)?);
    let finisher_passes = if reference.is_some() { pipeline::passes(&finisher)? } else { plain_passes.clone() };
    passes.drain(..start.as_deref().map_or(0, |start| pipeline::skipped(&passes, start)));
    let logging = llc.with_flags(["-opt-bisect-limit=-1"]).with_flags(&start);
    let steps = pipeline::steps(&logging.compile(&input.name, &input.bytes)?.diagnostics, &passes);
    let search = Search {
        input,
        llc,
        start,
        finisher,
        spec,
        options,
        reference: right,
        passes,
        plain_passes,
        finisher_passes,
        steps,
    };
    let (culprit, suspects) = search.run();
    Ok(Bisection { comparison, culprit, suspects })
}

struct Search<'a> {
    input: &'a Input,
    llc: &'a Llc,
    /// The flag that says where llc takes up the input.
    start: Option<String>,
    /// The llc whose pipeline is taken to be right, which finishes the MIR of a splice.
    finisher: Llc,
    spec: &'a LaunchSpec,
    options: &'a ExperimentOptions,
    reference: BuiltProgram,
    /// The passes of the build under test, from the start on.
    passes: Vec<Pass>,
    /// The passes at `-O0`. Any other can be left out.
    plain_passes: Vec<Pass>,
    finisher_passes: Vec<Pass>,
    /// The index in `passes` of each step of `-opt-bisect-limit`.
    steps: Vec<Option<usize>>,
}

impl Search<'_> {
    fn run(&self) -> (Option<Culprit>, Vec<Pass>) {
        let wrong_at =
            |limit| self.is_wrong(self.compile(self.llc, limit, self.start.as_slice(), &self.input.bytes)?);
        let boundary = first_wrong((0..self.steps.len()).collect(), self.steps.len(), wrong_at);
        let limit = *boundary.end();
        let exposing = limit.checked_sub(1).and_then(|step| self.steps[step]);

        let mut suspects: Vec<usize> = match self.first_skippable_culprit(limit, exposing) {
            Some(at) => vec![at],
            None if limit == 0 => self.bisect_splice(),
            None => boundary.filter_map(|limit| self.steps[limit.checked_sub(1)?]).collect(),
        };
        suspects.sort_unstable();
        suspects.dedup();
        let &[at] = &suspects[..] else {
            return (None, suspects.into_iter().map(|at| self.passes[at].clone()).collect());
        };
        let enabled_by = exposing.filter(|&exposing| exposing != at).map(|exposing| self.passes[exposing].clone());
        (Some(Culprit { pass: self.passes[at].clone(), enabled_by, limit, change: self.change(limit, at) }), Vec::new())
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
    fn bisect_splice(&self) -> Vec<usize> {
        let is_unique = |passes: &[Pass], name: &str| passes.iter().filter(|pass| pass.name == name).count() == 1;
        let is_shared = |&at: &usize| {
            is_unique(&self.passes, &self.passes[at].name) && is_unique(&self.finisher_passes, &self.passes[at].name)
        };
        let wrong_after = |at| {
            let flag = format!("-start-after={}", self.passes[at]);
            self.is_wrong(self.compile(&self.finisher, 0, &[flag], self.stop(0, "after", at)?.as_bytes())?)
        };
        let last = self.passes.len().saturating_sub(1);
        let stretch = first_wrong((0..last).filter(is_shared).collect(), last, wrong_after);
        // At limit 0 the passes that the limit controls were skipped, so they are no suspects.
        let ran = |&at: &usize| !self.steps.contains(&Some(at)) || is_shared(&at);
        stretch.filter(|&at| at < self.passes.len()).filter(ran).collect()
    }

    fn change(&self, limit: usize, at: usize) -> Option<String> {
        let (before, after) = (code(&self.stop(limit, "before", at)?), code(&self.stop(limit, "after", at)?));
        let diff = similar::TextDiff::from_lines(&before, &after).unified_diff().context_radius(0).to_string();
        Some(diff).filter(|diff| !diff.is_empty())
    }

    /// The MIR before or after a pass, when the whole pipeline would run `limit` steps.
    fn stop(&self, limit: usize, side: &str, at: usize) -> Option<String> {
        // The steps of the passes that are cut off no longer count.
        let end = at + usize::from(side == "after");
        let limit = self.steps[..limit].iter().filter(|step| step.is_none_or(|step| step < end)).count();
        let flags: Vec<_> = self.start.iter().cloned().chain([format!("-stop-{side}={}", self.passes[at])]).collect();
        self.compile(self.llc, limit, &flags, &self.input.bytes)
    }

    fn compile(&self, llc: &Llc, limit: usize, flags: &[String], bytes: &[u8]) -> Option<String> {
        let llc = llc.with_flags([format!("-opt-bisect-limit={limit}")]).with_flags(flags);
        llc.compile(&self.input.name, bytes).ok().map(|compiled| compiled.text)
    }

    fn is_wrong(&self, assembly: String) -> Option<bool> {
        let builder = self.input.builder_of(&Input::new(&self.input.name, assembly), self.llc, self.spec).ok()?;
        let kernel = builder.kernel(self.spec.kernel.as_deref()).ok()?;
        is_changed(&Experiment::new(&[&self.reference, &kernel], self.spec, self.options).ok()?.compare().ok()?)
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
