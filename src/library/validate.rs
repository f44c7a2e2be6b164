//! Holding code against the meaning of its IR.

use std::fmt;
use std::path::{Path, PathBuf};

use wavesim_compare::validation as inner;
use wavesim_compare::{ExperimentOptions, Tolerance};
use wavesim_reports::{json, text};
use wavesim_toolchain as toolchain;

use super::error::{Error, Result};
use super::kernel::Kernel;
use super::names::Verdict;
use super::options::{Call, Options, Settings};
use super::results::{TextStyle, ValidatedEntry};
use super::{listings, notes};

/// Holds what llc makes of LLVM IR against the meaning of that IR, for every kernel, function and shader in it.
///
/// With [`Options::check_prefix`], the code is that of the file's FileCheck lines. Nothing is timed.
pub fn validate(ir: &Kernel, options: &Options) -> Result<Validation> {
    Validation::make(ir, None, options)
}

/// As [`validate`], for code that is given. The [flags](Kernel::llc_flags) of `ir` tell what its compiler was allowed.
///
/// ```
/// use wavesim::{Kernel, Options, Verdict};
///
/// let ir = Kernel::new("half.ll", "define i32 @half(i32 %x) {\n  %half = ashr i32 %x, 1\n  ret i32 %half\n}");
/// let code = |shift| Kernel::new("half.s", format!("half:\ns_waitcnt 0\n{shift} v0, 1, v0\ns_setpc_b64 s[30:31]"));
/// assert_eq!(wavesim::validate_code(&ir, &code("v_ashrrev_i32"), &Options::new())?.verdict(), Verdict::Equal);
/// assert_eq!(wavesim::validate_code(&ir, &code("v_lshrrev_b32"), &Options::new())?.verdict(), Verdict::Differs);
/// # Ok::<(), wavesim::Error>(())
/// ```
pub fn validate_code(ir: &Kernel, code: &Kernel, options: &Options) -> Result<Validation> {
    Validation::make(ir, Some(code), options)
}

/// The result of holding the entries of a file against their IR. It displays as the command line prints it.
#[derive(Debug)]
pub struct Validation {
    /// There is at least one.
    entries: Vec<inner::ValidatedEntry>,
    /// The names of the inputs.
    files: Vec<String>,
}

impl Settings {
    /// The options of a call that holds code against IR, which alone says how far apart two floats may be.
    pub(super) fn for_validation(&self) -> Result<ExperimentOptions> {
        if self.experiment.tolerance != Tolerance::default() {
            return Err(Error::usage("the IR's own flags set the tolerance; leave out --ulps, --rtol and --atol"));
        }
        if !self.launch.dump.is_empty() {
            return Err(Error::invalid("dump", "this is only for run, check and compare"));
        }
        Ok(ExperimentOptions { timing: None, announce: None, ..self.experiment.clone() })
    }
}

impl Validation {
    fn make(ir: &Kernel, code: Option<&Kernel>, options: &Options) -> Result<Self> {
        options.perform(Call::Other, |settings| {
            let (experiment, (mut build, launch)) = (settings.for_validation()?, ir.recipe(&settings));
            build.passes = code.and_then(|code| code.recipe(&settings).0.passes).or(build.passes);
            let (input, given) = (ir.input()?, code.map(Kernel::input).transpose()?);
            let entries = toolchain::validate(&input, given.as_deref(), &build, &launch, &experiment)?;
            Ok(Self { entries, files: [ir].into_iter().chain(code).map(Kernel::label).collect() })
        })
    }

    /// The worst verdict of any entry.
    pub fn verdict(&self) -> Verdict {
        inner::ValidatedEntry::worst(&self.entries).map_or(Verdict::Inconclusive, |worst| worst.verdict().into())
    }

    /// The entries in the order of the IR.
    pub fn entries(&self) -> Vec<ValidatedEntry> {
        self.entries.iter().map(ValidatedEntry::of).collect()
    }

    fn ran(&self) -> impl Iterator<Item = &inner::Validation> {
        self.entries.iter().filter_map(|entry| entry.outcome.as_ref().ok())
    }

    /// What was guessed or is approximate. A note that is not true of all that ran starts with the entries' names.
    pub fn notes(&self) -> Vec<String> {
        let each = self.ran().map(|validation| (&*validation.code.program.name, validation.notes.clone()));
        notes::of_entries(each.collect(), self.entries.len())
    }

    /// Saves the assembly that llc made, if an entry is wrong, since the line numbers of the code refer to it. Returns
    /// the name that it has in the text, with its path in `folder`.
    pub fn save_listings(&self, folder: impl AsRef<Path>) -> Result<Vec<(String, PathBuf)>> {
        let wrong = self.ran().filter(|validation| validation.is_wrong());
        listings::save(wrong.map(|validation| &*validation.code.program), &self.files, folder.as_ref())
    }

    /// What `wavesim validate` prints on standard output.
    pub fn text(&self, style: TextStyle) -> String {
        text::validated_entries(&self.entries, style.format())
    }

    /// What `wavesim validate --json` prints.
    pub fn json_value(&self) -> serde_json::Value {
        json::document(json::validated_entries(&self.entries))
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(TextStyle::new()))
    }
}
