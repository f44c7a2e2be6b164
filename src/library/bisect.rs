//! Finding the LLVM pass that changes a kernel's results.

use std::fmt;

use wavesim_compare::ExperimentOptions;
use wavesim_compare::validation::Validation;
use wavesim_reports::{json, text};
use wavesim_sim::exec::Writeback;
use wavesim_toolchain::{self as toolchain, Llc};

use super::compare::Comparison;
use super::error::{Error, Result};
use super::kernel::Kernel;
use super::options::{Call, Options};
use super::results::{TextStyle, Violation};

/// Finds the pass of llc after which LLVM IR or MIR gives other results than it does unoptimised, or breaks a rule.
/// If IR is compiled wrongly even unoptimised, its meaning is the reference.
///
/// The kernel's [llc](Kernel::llc) and [flags](Kernel::llc_flags) are used for both builds. Nothing is timed, so the
/// options on timing have no effect.
pub fn bisect(kernel: &Kernel, options: &Options) -> Result<Bisection> {
    search(None, kernel, options)
}

/// As [`bisect`], but the right results are those of `before`, which is the same code with another llc or other flags.
pub fn bisect_between(before: &Kernel, after: &Kernel, options: &Options) -> Result<Bisection> {
    search(Some(before), after, options)
}

fn search(reference: Option<&Kernel>, kernel: &Kernel, options: &Options) -> Result<Bisection> {
    options.perform(Call::Other, |settings| {
        settings.files.clone().and(kernel.ledger()).check()?;
        let (input, (_, launch)) = (kernel.input()?, kernel.recipe(&settings));
        // One file is read only once, because it may be standard input.
        let is_same_file = |other: &&Kernel| other.unread_path().is_some_and(|path| kernel.unread_path() == Some(path));
        if let Some(other) = reference.filter(|other| !is_same_file(other))
            && other.input()?.bytes != input.bytes
        {
            return Err(Error::usage("bisect searches between two builds of the same code, and these differ"));
        }
        let find_llc = |kernel: &Kernel| {
            let (build, _) = kernel.recipe(&settings);
            if build.passes.is_some() {
                let message = "bisect searches the passes of llc, and applies no built-in ones";
                return Err(wavesim_compare::Error::Usage(message.into()));
            }
            let flags = toolchain::split_flags(build.llc_flags.as_deref().unwrap_or_default())?;
            Ok(Llc::find(build.llc.as_deref())?.with_flags(flags).for_chip(launch.target()?))
        };
        let (reference, llc) = (reference.map(find_llc).transpose()?, find_llc(kernel)?);
        // Loads land as late as they may, so that a missing wait changes the result too.
        let options =
            ExperimentOptions { timing: None, writeback: Writeback::Late, announce: None, ..settings.experiment };
        let toolchain::Bisection { comparison, validation, blame } =
            toolchain::bisect(&input, reference.as_ref(), &llc, &launch, &options)?;
        Ok(Bisection { comparison: Comparison { comparison, options }, validation, blame })
    })
}

/// The result of a bisection. It displays as the command line prints it.
#[derive(Debug)]
pub struct Bisection {
    comparison: Comparison,
    validation: Option<Validation>,
    blame: toolchain::Blame,
}

/// The pass after which the results go wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culprit {
    /// The pass.
    pub pass: LlvmPass,
    /// An earlier pass, without which the results are right too.
    pub enabled_by: Option<LlvmPass>,
    /// The smallest `-opt-bisect-limit` that gives wrong results.
    pub opt_bisect_limit: usize,
    /// What the pass did to the IR or MIR, as a unified diff.
    pub change: Option<String>,
}

/// One place in llc's pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LlvmPass {
    /// The pass's name, as `-stop-after` takes it.
    pub name: String,
    /// How many times the pipeline has run this pass before.
    pub instance: usize,
}

impl LlvmPass {
    pub(super) fn of(pass: &toolchain::Pass) -> Self {
        Self { name: pass.name.clone(), instance: pass.instance }
    }
}

impl Bisection {
    /// The comparison of the reference with the build under test. Its verdict is `Differs` if both are wrong.
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// What the IR does not allow of the build under test, if the reference is wrong too.
    pub fn violation(&self) -> Option<Violation> {
        self.validation.as_ref().and_then(Violation::of)
    }

    /// The pass at fault, if the search found a single one.
    pub fn culprit(&self) -> Option<Culprit> {
        self.blame.culprit.as_ref().map(|culprit| Culprit {
            pass: LlvmPass::of(&culprit.pass),
            enabled_by: culprit.enabled_by.as_ref().map(LlvmPass::of),
            opt_bisect_limit: culprit.limit,
            change: culprit.change.clone(),
        })
    }

    /// If there is no culprit, the passes that the search could not tell apart.
    pub fn suspects(&self) -> Vec<LlvmPass> {
        self.blame.suspects.iter().map(LlvmPass::of).collect()
    }

    /// What `wavesim bisect` prints on standard output.
    pub fn text(&self, style: TextStyle) -> String {
        let Comparison { comparison, options } = &self.comparison;
        let format = style.format_with_registers(options.registers);
        text::bisection(&self.blame, comparison, self.validation.as_ref(), format)
    }

    /// What `wavesim bisect --json` prints.
    pub fn json_value(&self) -> serde_json::Value {
        let Comparison { comparison, options } = &self.comparison;
        json::document(json::bisection(&self.blame, comparison, self.validation.as_ref(), options.registers))
    }
}

impl fmt::Display for Bisection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(TextStyle::new()))
    }
}
