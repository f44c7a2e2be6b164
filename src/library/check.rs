//! Checking kernels for broken rules.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};
use wavesim_compare::{BuiltProgram, Checked, Examined, LaunchSpec};
use wavesim_reports::{json, text};

use super::error::{Error, Result};
use super::kernel::Kernel;
use super::listings;
use super::options::{Call, Options, Settings};
use super::results::{Fault, Finding, TextStyle};
use super::run::{fault_text, require_finished};

/// How kernels are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckMode {
    /// Each kernel is run, on further inputs where the first ones miss some of its paths. All rules apply.
    Run,
    /// Every path is examined and nothing is run. Only the rules on waits and hazards apply.
    Static,
}

/// Runs every kernel, function and shader of the file, or the one named, and returns what the checks find.
///
/// A fault is an error unless the same kernel broke a rule too.
pub fn check(kernel: &Kernel, options: &Options) -> Result<Vec<Finding>> {
    Ok(check_all(std::slice::from_ref(kernel), CheckMode::Run, options)?.complete()?.findings())
}

/// Like [`check`], but examines every path and runs nothing.
///
/// ```
/// let code = wavesim::Kernel::new("early.s", "ds_load_b32 v1, v0\nv_add_f32 v2, v1, v1");
/// let findings = wavesim::check_static(&code, &wavesim::Options::new())?;
/// assert!(findings[0].is_error && findings[0].line == Some(2));
/// assert_eq!(findings[0].other.as_ref().and_then(|load| load.line), Some(1));
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn check_static(kernel: &Kernel, options: &Options) -> Result<Vec<Finding>> {
    Ok(check_all(std::slice::from_ref(kernel), CheckMode::Static, options)?.complete()?.findings())
}

/// Checks every kernel of several files in parallel. One that cannot be read does not stop the others.
pub fn check_all(files: &[Kernel], mode: CheckMode, options: &Options) -> Result<Checks> {
    options.perform(if mode == CheckMode::Static { Call::StaticCheck } else { Call::Check }, |settings| {
        let Settings { launch, experiment, .. } = &settings;
        files.iter().fold(settings.files.clone(), |ledger, file| ledger.and(file.ledger())).check()?;
        if !launch.dump.is_empty() && files.len() > 1 {
            return Err(Error::usage("the files would all write one dump; check one at a time"));
        }
        let nothing = || Error::usage("--functional and --no-check leave nothing to check");
        let checks = experiment.checks.as_ref().ok_or_else(nothing)?;
        let mut errors = Vec::new();
        let given = files.iter().map(Kernel::label).collect();
        let kernels = match mode {
            CheckMode::Run => Kernels::Run(each_kernel(files, &settings, &mut errors, |built, launch| {
                wavesim_files::check(&built, launch, experiment)
            })),
            CheckMode::Static => Kernels::Static(each_kernel(files, &settings, &mut errors, |built, _| {
                Ok(wavesim_compare::examine(built, checks))
            })),
        };
        Ok(Checks { kernels, errors, given, with_registers: experiment.registers })
    })
}

/// Applies `check` to every kernel that can be built, and adds each distinct failure to `errors`.
fn each_kernel<T: Send>(
    files: &[Kernel],
    settings: &Settings,
    errors: &mut Vec<wavesim_compare::Error>,
    check: impl Fn(BuiltProgram, &LaunchSpec) -> wavesim_compare::Result<T> + Sync,
) -> Vec<T> {
    let in_file = |file: &Kernel| {
        let (build, launch) = file.recipe(settings);
        match file.input().and_then(|input| input.each_entry(&build, &launch, &check)) {
            Ok(results) => results.into_iter().map(Result::flatten).collect(),
            Err(error) => vec![Err(error)],
        }
    };
    let mut done = Vec::new();
    for result in files.par_iter().flat_map(in_file).collect::<Vec<_>>() {
        match result {
            Ok(result) => done.push(result),
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(error),
        }
    }
    done
}

/// The result of checking many kernels. It displays as the command line prints it.
#[derive(Debug)]
pub struct Checks {
    kernels: Kernels,
    errors: Vec<wavesim_compare::Error>,
    /// The names of the inputs.
    given: Vec<String>,
    with_registers: bool,
}

#[derive(Debug)]
enum Kernels {
    Run(Vec<Checked>),
    Static(Vec<Examined>),
}

impl Checks {
    /// How many kernels were checked.
    pub fn kernel_count(&self) -> usize {
        match &self.kernels {
            Kernels::Run(kernels) => kernels.len(),
            Kernels::Static(kernels) => kernels.len(),
        }
    }

    /// The errors and warnings of all kernels, in the order of the files.
    pub fn findings(&self) -> Vec<Finding> {
        match &self.kernels {
            Kernels::Run(_) => self
                .runs()
                .flat_map(|run| Finding::list(&run.kernel.program, &run.outcome.findings, Some(&run.inputs)))
                .collect(),
            Kernels::Static(kernels) => {
                kernels.iter().flat_map(|one| Finding::list(&one.kernel.program, &one.findings, None)).collect()
            }
        }
    }

    /// The faults of the kernels that did not run to their end, and so were checked only in part.
    pub fn faults(&self) -> Vec<Fault> {
        self.runs().filter_map(Fault::of_run).collect()
    }

    /// Why some files or kernels were not checked at all.
    pub fn errors(&self) -> Vec<Error> {
        self.errors.iter().cloned().map(Into::into).collect()
    }

    /// Fails if a kernel was not checked, or if one faulted before it was found to break any rule.
    pub fn complete(self) -> Result<Self> {
        self.errors().into_iter().next().map_or(Ok(()), Err)?;
        self.runs().filter(|run| !run.has_errors()).try_for_each(require_finished)?;
        Ok(self)
    }

    /// What was guessed or is approximate, without repeats. Show these to the user.
    pub fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = match &self.kernels {
            Kernels::Run(_) => self.runs().flat_map(wavesim_compare::Run::notes).collect(),
            Kernels::Static(kernels) => kernels.iter().flat_map(|one| one.kernel.program.notes.clone()).collect(),
        };
        let mut seen = BTreeSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        notes
    }

    /// Saves the assembly that llc or a pass made, for the entries with errors, since their line numbers refer to it.
    /// Returns the name that each has in the text, with its path in `folder`.
    pub fn save_listings(&self, folder: impl AsRef<Path>) -> Result<Vec<(String, PathBuf)>> {
        let examined = if let Kernels::Static(kernels) = &self.kernels { &kernels[..] } else { &[] };
        let examined = examined.iter().filter(|one| one.findings.iter().any(|finding| finding.is_error()));
        let run = self.runs().filter(|run| run.has_errors() || run.fault().is_some()).map(|run| &run.kernel);
        let programs = run.chain(examined.map(|one| &one.kernel)).map(|built| &*built.program);
        listings::save(programs, &self.given, folder.as_ref())
    }

    /// What `wavesim check` prints on standard output.
    pub fn text(&self, style: TextStyle) -> String {
        let format = style.format_with_registers(self.with_registers);
        match &self.kernels {
            Kernels::Run(kernels) => text::checked(kernels, format),
            Kernels::Static(kernels) => text::examined(kernels, format),
        }
    }

    /// The faults on their lines of source, as the command line prints them.
    pub fn fault_text(&self, style: TextStyle) -> String {
        self.runs().map(|run| fault_text(run, style)).collect()
    }

    /// What `wavesim check --json` prints.
    pub fn json_value(&self) -> Value {
        let kernels: Vec<Value> = match &self.kernels {
            Kernels::Run(kernels) => kernels.iter().map(|one| json::checked(one, self.with_registers)).collect(),
            Kernels::Static(kernels) => kernels.iter().map(json::examined).collect(),
        };
        let errors: Value = self.errors.iter().map(json::error).collect();
        let mut of_kernels = self.runs().zip(&kernels).filter(|(run, _)| run.kernel.program.entry.is_kernel());
        let fields = match (&kernels[..], of_kernels.next(), of_kernels.next()) {
            ([only], ..) if self.runs().count() == 1 && self.errors.is_empty() => only.clone(),
            // The fields of a file's only kernel stand at the top, whatever functions it has beside it.
            (_, Some((_, only)), None) if self.given.len() == 1 && self.errors.is_empty() => {
                json::joined(only.clone(), json!({ "kernels": kernels, "errors": errors }))
            }
            _ => json!({ "kernels": kernels, "errors": errors }),
        };
        json::document(json::joined(fields, json!({ "entries": kernels })))
    }

    fn runs(&self) -> impl Iterator<Item = &wavesim_compare::Run> {
        let checked = if let Kernels::Run(kernels) = &self.kernels { &kernels[..] } else { &[] };
        checked.iter().map(|checked| &checked.run)
    }
}

impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(TextStyle::new()))
    }
}
