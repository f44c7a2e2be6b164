//! Holds every entry of a file of IR against its code.

use rayon::prelude::*;
use wavesim_compare::validation::{ValidatedEntry, Validation};
use wavesim_compare::{Error, ExperimentOptions, LaunchSpec, Result};
use wavesim_isa::EntryName;

use crate::build::{Build, Builder, Input};
use crate::entries::{drop_kernel_bodies, ir_entries};
use crate::language::{Kind, kind};

/// Validates the entry that `spec` names, or else all of them in parallel. Without `code`, that is built from the IR.
pub fn validate(
    ir: &Input,
    code: Option<&Input>,
    build: &Build,
    spec: &LaunchSpec,
    options: &ExperimentOptions,
) -> Result<Vec<ValidatedEntry>> {
    require_ir(ir)?;
    let builder = match code {
        Some(code) => ir.builder_with_code(code, build, spec)?,
        None => ir.builder(build, spec)?,
    };
    let entries = if spec.kernel.is_some() { Vec::new() } else { builder.entries_to_validate()? };
    if entries.len() < 2 {
        let named = spec.kernel.as_deref().or(entries.first().map(|only| &*only.name));
        let validation = builder.validate(named, spec, options)?;
        return Ok(vec![ValidatedEntry { name: validation.code.program.name.clone(), outcome: Ok(validation) }]);
    }
    let (has_kernel, beside_kernels) = (entries.iter().any(|entry| entry.is_kernel), spec.beside_kernels());
    let one = |entry: EntryName| {
        let launch = if entry.is_kernel || !has_kernel { spec } else { &beside_kernels };
        ValidatedEntry { outcome: builder.validate(Some(&entry.name), launch, options), name: entry.name }
    };
    let all: Vec<ValidatedEntry> = entries.into_par_iter().with_max_len(1).map(one).collect();
    // If nothing could be judged, the cause is most likely in the file as a whole or in the options.
    match &all[0].outcome {
        Err(error) if all.iter().all(|entry| entry.outcome.is_err()) => Err(error.clone()),
        _ => Ok(all),
    }
}

pub(crate) fn require_ir(input: &Input) -> Result<()> {
    match kind(&input.bytes) {
        Some(Kind::Ir | Kind::Bitcode) => Ok(()),
        _ => {
            Err(wavesim_isa::Error::in_file(&input.name, "this command needs LLVM IR or bitcode, and this is neither"))?
        }
    }
}

impl Builder {
    /// Holds one entry against its IR.
    pub fn validate(&self, name: Option<&str>, spec: &LaunchSpec, options: &ExperimentOptions) -> Result<Validation> {
        // Pasted code may have no label, and is then known by the name of the IR's only function.
        let unlabelled =
            |error: Error| self.kernel(None).ok().filter(|it| Some(&*it.program.name) == name).ok_or(error);
        wavesim_files::validate(&self.kernel(name).or_else(unlabelled)?, spec, options)
    }

    /// The functions of the IR. One that other modules can call is among them even if the code lacks it.
    pub(crate) fn entries_to_validate(&self) -> Result<Vec<EntryName>> {
        let Some(source) = &self.signatures.source else { return Ok(Vec::new()) };
        let (in_code, mut entries) = (self.entries()?, ir_entries(&source.text));
        let in_code = |name: &str| in_code.iter().find(|entry| entry.name == name);
        entries.retain(|entry| {
            let has = |word| source.module.function(&entry.name).is_some_and(|function| function.prefix.has(word));
            match in_code(&entry.name) {
                // Only a kernel can allocate LDS, so such a function is judged through its callers.
                Some(found) => !(found.is_called_by_kernel && source.module.uses_lds_variables(&entry.name)),
                None => !["internal", "private", "available_externally"].into_iter().any(has),
            }
        });
        drop_kernel_bodies(&mut entries);
        Ok(entries)
    }
}
