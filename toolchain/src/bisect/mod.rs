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
//! If the reference is as wrong as the build under test, the IR's meaning judges the probes in its place. See [`stages`].
//!
//! The search assumes that wrong code stays wrong. A probe on which llc fails is skipped.

mod entries;
mod pipeline;
mod search;
mod stages;

use wavesim_compare::comparison::Difference;
use wavesim_compare::validation::{Conformance, Validation};
use wavesim_compare::{Comparison, Error, ExperimentOptions, LaunchSpec, Result, Verdict};

pub use pipeline::Pass;

use crate::build::Input;
use crate::language::{Kind, kind};
use crate::llc::{Llc, stops_early};
use crate::resume::resume_flag;
use entries::is_changed;
use search::{Oracle, Search};

#[derive(Debug)]
pub struct Bisection {
    /// The comparison of the reference with the build under test. If the two share a fault, its verdict is `Differs`.
    pub comparison: Comparison,
    /// The build under test against its IR, if the reference does not show what is wrong with it.
    pub validation: Option<Validation>,
    pub blame: Blame,
}

/// What a search came to.
#[derive(Debug, Default)]
pub struct Blame {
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
        Ok::<_, Error>((
            input.builder_of(&Input::new(format!("{} ({label})", input.name), assembly), &llc, spec)?,
            names,
        ))
    };
    let ((right, known), label) = match reference {
        Some(reference) => (build(reference, "before")?, "after"),
        None if kind == Kind::Mir => (build(&llc.with_flags(["-opt-bisect-limit=0"]), "unoptimised")?, "optimised"),
        None => (build(&plain, "-O0")?, "optimised"),
    };
    let (tested, mut names) = build(llc, label)?;
    names.retain(|name| known.contains(name));
    let (kernel, mut comparison) = entries::choose([&right, &tested], &names, spec, options)?;
    let are_both_wrong = |found: &Difference| found.conformance == [Some(Conformance::Miscompiled); 2];
    if is_changed(&comparison) == Some(true) && !comparison.difference.as_ref().is_some_and(are_both_wrong) {
        let right = right.kernel(kernel.as_deref())?;
        let spec = &LaunchSpec { kernel, ..wavesim_files::with_data(spec)? };
        let search = Search::new(input, llc, start, Oracle::Reference(right), spec, options)?;
        let blame = search.run(Some(&reference.map_or(plain, Llc::without_start)));
        return Ok(Bisection { comparison, validation: None, blame });
    }

    let others = names.iter().filter(|&name| spec.kernel.is_none() && Some(name) != kernel.as_ref());
    let candidates = [kernel.as_deref()].into_iter().chain(others.map(|name| Some(name.as_str())));
    let mut validations = candidates.filter_map(|name| tested.validate(name, spec, options).ok());
    let Some(validation) = validations.find(|validation| validation.violation.is_some()) else {
        return Ok(Bisection { comparison, validation: None, blame: Blame::default() });
    };
    let spec = &LaunchSpec { kernel: Some(validation.code.program.name.clone()), ..spec.clone() };
    if comparison.after.kernel.program.name != validation.code.program.name {
        (_, comparison) = entries::choose([&right, &tested], &names, spec, options)?;
    }
    if comparison.verdict != Verdict::Hazard {
        comparison.verdict = Verdict::Differs;
    }
    Ok(Bisection {
        comparison,
        validation: Some(validation),
        blame: blame_by_meaning(input, llc, start, spec, options)?,
    })
}

/// Finds the pass after which `llc`'s code for the entry that `spec` names is not what the IR allows.
pub(crate) fn blame_by_meaning(
    input: &Input,
    llc: &Llc,
    start: Option<String>,
    spec: &LaunchSpec,
    options: &ExperimentOptions,
) -> Result<Blame> {
    Ok(Search::new(input, llc, start, Oracle::Meaning, &wavesim_files::with_data(spec)?, options)?.run(None))
}

impl Blame {
    /// The culprit, or the ends of the stretch that has it.
    pub fn place(&self) -> Option<String> {
        match (&self.culprit, &self.suspects[..]) {
            (Some(culprit), _) => Some(culprit.pass.to_string()),
            (None, [first, .., last]) => Some(format!("{first} to {last}")),
            (None, _) => None,
        }
    }
}
