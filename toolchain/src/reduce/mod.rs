//! From a miscompiled function to the smallest that still is, as a lit test.
//!
//! Steps of our own come first, because llc can compile dozens of their candidates in one run. llvm-reduce, which needs a
//! run for each, then finishes what is left. A candidate counts only if the IR is defined on the input that shows the
//! fault, and if it has no race and no poison operand that the original lacks.

mod draft;
mod llvm_reduce;
mod rig;
mod shrink;
mod specimen;
mod steps;
mod tokens;

use wavesim_compare::validation::{Effort, Validation};
use wavesim_compare::{Error, ExperimentOptions, LaunchSpec, Result};

pub use draft::{Block, Draft, Local, Parameter, Statement};
pub use rig::{NoCode, Rig, Symptom};
pub use shrink::Interest;
pub use specimen::Specimen;

use crate::bisect::{Blame, blame_by_meaning};
use crate::build::{Build, Input};
use crate::llc::{Llc, split_flags, stops_early};
use crate::{locate, run_lines, validate};

/// A miscompiled function, and all that a report of it needs.
#[derive(Debug)]
pub struct Reproducer {
    /// The IR, after its `RUN:` lines.
    pub test: String,
    /// llc's arguments, with the target.
    pub llc_arguments: Vec<String>,
    /// What `llc --version` says of its version.
    pub llc_version: Option<String>,
    /// The code of `test`, held against it.
    pub validation: Validation,
    pub blame: Blame,
}

#[derive(Debug)]
pub struct Reduction {
    pub reproducer: Reproducer,
    /// The number of instructions before and after.
    pub instructions: [usize; 2],
    pub notes: Vec<String>,
}

impl Build {
    /// The llc and the flags that compile this IR to its end.
    pub fn llc_for(&self, ir: &str, spec: &LaunchSpec) -> Result<Llc> {
        let (flags, _) = run_lines::fill_in(split_flags(self.llc_flags.as_deref().unwrap_or_default())?, ir);
        if self.passes.is_some() || stops_early(&flags) {
            return Err(Error::Usage("this command runs llc to its end, and applies no built-in passes".into()));
        }
        // The chip of the `RUN:` lines has to outlive them.
        let chip = spec.target()?.or_else(|| wavesim_isa::Target::of_run_lines(ir));
        Ok(Llc::find(self.llc.as_deref())?.with_flags(flags).for_chip(chip))
    }
}

/// Reduces the entry that `spec` names, or else the first that llc compiles wrongly. `name` is that of the test's file.
pub fn reduce(
    input: &Input,
    name: &str,
    build: &Build,
    spec: &LaunchSpec,
    options: &ExperimentOptions,
) -> Result<Reduction> {
    validate::require_ir(input)?;
    let refuse = |message: &str| Error::from(wavesim_isa::Error::in_file(&input.name, message));
    let text = input.text().ok_or_else(|| refuse("reduce takes IR as text; llvm-dis prints that of bitcode"))?;
    let llc = &build.llc_for(&text, spec)?;
    let entries = validate::validate(input, None, build, spec, options)?;
    let wrong = entries.iter().find(|entry| entry.outcome.as_ref().is_ok_and(Validation::is_wrong));
    let wrong = wrong
        .ok_or_else(|| refuse("`validate` finds nothing wrong with these flags, so there is nothing to reduce"))?;
    let spec = &LaunchSpec { kernel: Some(wrong.name.clone()), ..wavesim_files::with_data(spec)? };
    let rig = Rig { llc, spec, options };

    let in_text = |text: &str| Specimen::named(text, &wrong.name);
    let whole = in_text(&text).ok_or_else(|| refuse("the function that is wrong cannot be read"))?;
    let mut starts = [whole.clone().pruned(), whole].into_iter().filter_map(|specimen| {
        let interest = Interest::of(&rig.try_alone(&specimen, Effort::USUAL).ok()??, &specimen.text())?;
        Some((specimen, interest))
    });
    let (original, interest) = starts.next().ok_or_else(|| refuse("the fault does not show again"))?;
    let mut best = rig.shrink(&rig.shrink(&original, &interest, Effort::MODERATE)?, &interest, Effort::USUAL)?;

    let is_interesting = |text: &str| {
        let candidate = in_text(text).filter(|_| interest.admits(text) && !options.is_cancelled());
        let validation = candidate.and_then(|candidate| rig.try_alone(&candidate, Effort::USUAL).ok()?);
        validation.is_some_and(|validation| interest.is_shown_by(&validation))
    };
    let mut notes = Vec::new();
    match locate::beside(&llc.program, "llvm-reduce").map(|it| llvm_reduce::run(&it, &best.text(), is_interesting)) {
        Some(Ok(reduced)) => best = in_text(&reduced).unwrap_or(best),
        Some(Err(error)) => notes.push(format!("llvm-reduce failed ({error}), so only wavesim's own steps were taken")),
        None => {
            notes.push("there is no llvm-reduce beside llc or on PATH, so only wavesim's own steps were taken".into())
        }
    }
    let instructions = [&original, &best].map(Specimen::instruction_count);
    Ok(Reduction { reproducer: rig.reproducer(&best, name)?, instructions, notes })
}

impl Specimen {
    /// Those of its callees included.
    pub fn instruction_count(&self) -> usize {
        wavesim_llvm::ir::Module::parse(&self.text()).functions().map(|function| function.instructions().count()).sum()
    }
}

impl Rig<'_> {
    /// The `RUN:` line that compiles a test, and llc's arguments in it.
    fn run_line(&self, name: &str, ir: &str) -> Result<(String, Vec<String>)> {
        let arguments = self.llc.arguments_for(name, ir)?;
        let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=+".contains(c));
        let quoted =
            |word: &String| shlex::try_quote(word).ok().filter(|_| !is_plain(word)).map_or(word.clone(), Into::into);
        let words: Vec<String> = arguments.iter().map(quoted).collect();
        Ok((format!("; RUN: llc {} %s -o %t.s", words.join(" ")), arguments))
    }

    /// Writes a function on which llc fails as a lit test.
    pub fn failing_test(&self, specimen: &Specimen) -> Result<String> {
        let ir = specimen.text();
        Ok(format!("{}\n; RUN: wavesim asm %t.s -o %t.o\n\n{ir}", self.run_line(&specimen.name, &ir)?.0))
    }

    /// Writes a miscompiled function as a lit test, and looks for the pass at fault. `name` is that of the test's file.
    pub fn reproducer(&self, specimen: &Specimen, name: &str) -> Result<Reproducer> {
        let ir = specimen.text();
        let (run_line, llc_arguments) = self.run_line(name, &ir)?;
        let test = format!("{run_line}\n; RUN: wavesim validate %s %t.s --flags={{run}}\n\n{ir}");
        let (input, spec) =
            (Input::new(name, test.clone()), &LaunchSpec { kernel: Some(specimen.name.clone()), ..self.spec.clone() });
        let assembly = Input::new(format!("{name} (from llc)"), self.llc.compile(name, &input.bytes)?.text);
        let validation =
            input.builder_of(&assembly, self.llc, spec)?.validate(Some(&specimen.name), spec, self.options)?;
        let blame = blame_by_meaning(&input, &self.llc.without_start(), self.llc.start(), spec, self.options)?;
        Ok(Reproducer { test, llc_arguments, llc_version: self.llc.version(), validation, blame })
    }
}
