//! Compiles many functions with one run of llc, and validates each.
//!
//! Starting llc takes as long as compiling ten small functions. If it fails, the function that it names is set apart, or
//! else the batch is halved, until each failure is that of one function.

use wavesim_compare::validation::{Effort, Validation, Wrong};
use wavesim_compare::{BuiltProgram, Error, Experiment, ExperimentOptions, LaunchSpec, Result};

use super::specimen::Specimen;
use crate::build::Input;
use crate::error::LlcError;
use crate::failures::error_about;
use crate::llc::Llc;

/// One build of llc, and how its code is tried.
#[derive(Clone, Copy)]
pub struct Rig<'a> {
    pub llc: &'a Llc,
    pub spec: &'a LaunchSpec,
    pub options: &'a ExperimentOptions,
}

/// Why a function has no code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoCode {
    /// The IR is not valid, or uses what llc does not support.
    Refused(String),
    Crashed(String),
    /// It holds the pass that llc was at.
    Hung(String),
    /// What llc printed is not valid assembly.
    BadAssembly(String),
}

/// The way in which code is wrong, which a reduction must keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongValue,
    Fault,
    BreaksRule(&'static str),
}

impl Symptom {
    pub fn of(validation: &Validation) -> Option<Symptom> {
        let error = validation.findings.iter().find(|finding| finding.is_error());
        match (validation.violation.as_ref().map(|violation| &violation.what), error) {
            (Some(Wrong::Value(_)), _) => Some(Symptom::WrongValue),
            (Some(Wrong::Fault(_)), _) => Some(Symptom::Fault),
            (None, error) => error.map(|error| Symptom::BreaksRule(error.rule.name())),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Symptom::WrongValue => "wrong value",
            Symptom::Fault => "fault",
            Symptom::BreaksRule(rule) => rule,
        }
    }
}

impl Rig<'_> {
    /// The code of each function. It is an error only if llc cannot be run.
    pub fn compile(&self, specimens: &[&Specimen]) -> Result<Vec<Result<BuiltProgram, NoCode>>> {
        if specimens.is_empty() {
            return Ok(Vec::new());
        }
        let (text, names) = Specimen::joined(specimens);
        let (failure, error) = match self.build(&Input::new(format!("{}.ll", specimens[0].name), text), &names)? {
            Ok(all) => return Ok(all),
            Err((failure, _)) if specimens.len() == 1 => return Ok(vec![Err(failure)]),
            Err(failure) => failure,
        };
        let named = names.iter().position(|name| error_about(&error, name).is_some());
        let cuts = match named.or_else(|| position_of_line(&error, specimens, &names)) {
            Some(at) => [at, at + 1],
            None => [specimens.len() / 2; 2],
        };
        // On a busy machine a batch may run out of time at any function, so one that hangs must do so alone too.
        let impatient = &Llc { time_limit: self.llc.time_limit / 4, ..self.llc.clone() };
        let middle = match failure {
            _ if cuts[0] == cuts[1] => Vec::new(),
            NoCode::Hung(_) => Rig { llc: impatient, ..*self }.compile(&specimens[cuts[0]..cuts[1]])?,
            _ => vec![Err(failure)],
        };
        Ok([self.compile(&specimens[..cuts[0]])?, middle, self.compile(&specimens[cuts[1]..])?].concat())
    }

    /// Compiles a module, and builds the functions of these names.
    #[expect(clippy::type_complexity, reason = "llc may not run, may fail on the module, or on one function")]
    fn build(
        &self,
        ir: &Input,
        names: &[String],
    ) -> Result<Result<Vec<Result<BuiltProgram, NoCode>>, (NoCode, Error)>> {
        let assembly = match self.llc.compile(&ir.name, &ir.bytes) {
            Ok(compiled) => Input::new(format!("{} (from llc)", ir.name), compiled.text),
            Err(LlcError::Refused(error)) => return Ok(Err((NoCode::of_message(&error.message), error.into()))),
            Err(LlcError::TimedOut { last_words, .. }) => {
                let running = last_words.lines().rev().find_map(|line| Some(&line[line.find("Running pass")?..]));
                let said = running.unwrap_or("llc does not finish");
                return Ok(Err((NoCode::Hung(said.into()), wavesim_isa::Error::in_file(&ir.name, said).into())));
            }
            Err(error) => return Err(error.into()),
        };
        Ok(match ir.builder_of(&assembly, self.llc, self.spec) {
            Ok(builder) => {
                let built =
                    |name: &String| builder.kernel(Some(name)).map_err(|error| NoCode::Refused(error.to_string()));
                Ok(names.iter().map(built).collect())
            }
            Err(error) => {
                let message = if let Error::Input(error) = &error { error.message.clone() } else { error.to_string() };
                let named = crate::failures::name_function(error, &assembly.bytes);
                Err((NoCode::BadAssembly(message), named))
            }
        })
    }

    pub fn validate(&self, code: &BuiltProgram, effort: Effort) -> Result<Validation> {
        Experiment::new(&[code], self.spec, self.options)?.validate_with(effort)
    }

    /// Compiles one function alone and validates it, unless it has no code.
    pub fn try_alone(&self, specimen: &Specimen, effort: Effort) -> Result<Option<Validation>> {
        Ok(self.compile(&[specimen])?.remove(0).ok().and_then(|code| self.validate(&code, effort).ok()))
    }
}

impl NoCode {
    fn of_message(message: &str) -> NoCode {
        let mut lines = message.lines();
        let is_signal = lines.next().is_some_and(|status| status.contains("signal"));
        let said = lines.collect::<Vec<_>>().join("\n");
        // llc aborts, too, on what it has no rule for. Only an error that it did not foresee is a crash.
        let is_foreseen =
            ["unable to legalize", "unable to translate", "unsupported"].iter().any(|it| said.contains(it));
        if is_signal && !is_foreseen { NoCode::Crashed(said) } else { NoCode::Refused(message.into()) }
    }
}

/// The function that has the line of IR that an error is about.
fn position_of_line(error: &Error, specimens: &[&Specimen], names: &[String]) -> Option<usize> {
    let Error::Input(error) = error else { return None };
    let line = error.place.line.filter(|_| error.place.file.ends_with(".ll"))? as usize - 1;
    let module = wavesim_llvm::ir::Module::parse(&Specimen::joined(specimens).0);
    let (name, _) = module.defined_functions().into_iter().find(|(_, lines)| lines.contains(&line))?;
    names.iter().position(|own| own == name)
}
