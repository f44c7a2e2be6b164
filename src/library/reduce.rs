//! Reducing a miscompiled function.

use std::fmt;

use wavesim_reports::{json, reproducer};
use wavesim_toolchain::reduce as inner;

use super::bisect::LlvmPass;
use super::error::Result;
use super::kernel::Kernel;
use super::options::{Call, Options};
use super::results::Violation;

/// Reduces the first function of LLVM IR that llc compiles wrongly, or the one that is [named](Kernel::named).
///
/// The result is still defined on the input that shows the fault, and has no race that the original lacks. The lit test
/// goes to [`Options::output`], if that is set.
pub fn reduce(ir: &Kernel, options: &Options) -> Result<Reduction> {
    options.perform(Call::Reduce, |settings| {
        settings.files.clone().and(ir.ledger()).check()?;
        let (experiment, (build, launch)) = (settings.for_validation()?, ir.recipe(&settings));
        let name = options.output.as_ref().map_or("reduced.ll".into(), |path| path.display().to_string());
        let reduction = Reduction(inner::reduce(&*ir.input()?, &name, &build, &launch, &experiment)?);
        options.stop_if_cancelled()?;
        options.output.iter().try_for_each(|path| wavesim_files::write(path, reduction.test().as_bytes()))?;
        Ok(reduction)
    })
}

/// A small function that llc compiles wrongly. It displays as a report in Markdown, fit for an issue.
#[derive(Debug)]
pub struct Reduction(inner::Reduction);

impl Reduction {
    /// The function as a lit test, which fails for as long as llc has the fault.
    pub fn test(&self) -> String {
        reproducer::test(&self.0.reproducer)
    }

    /// The number of instructions of IR before and after.
    pub fn instructions(&self) -> [usize; 2] {
        self.0.instructions
    }

    /// The pass at fault, or else the passes that the search could not tell apart.
    pub fn passes(&self) -> Vec<LlvmPass> {
        let blame = &self.0.reproducer.blame;
        blame.culprit.iter().map(|culprit| &culprit.pass).chain(&blame.suspects).map(LlvmPass::of).collect()
    }

    /// The output that the IR does not allow. It is `None` if the code only breaks a rule.
    pub fn violation(&self) -> Option<Violation> {
        Violation::of(&self.0.reproducer.validation)
    }

    /// What kept the reduction from going further.
    pub fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    /// What `wavesim reduce --json` prints.
    pub fn json_value(&self) -> serde_json::Value {
        json::document(json::reduction(&self.0))
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&reproducer::report(&self.0.reproducer))
    }
}
