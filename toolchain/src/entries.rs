//! Which entries of a file are run, and which entries of two files belong together.

use std::collections::{HashMap, HashSet};

use wavesim_compare::{BuiltProgram, Error, Result};
use wavesim_isa::{EntryName, LoadOptions, Module, Program, symbol};
use wavesim_llvm::{ir, mir};

use crate::build::{Builder, Opened, assembly};

/// An entry of either file of a comparison.
#[derive(Clone, Debug)]
pub struct EntryPair {
    /// Its name in BEFORE and in AFTER, where they have it.
    pub names: [Option<String>; 2],
    pub is_kernel: bool,
}

impl Builder {
    /// The entries to run on their own. A kernel's callee with no signature runs only as a part of that kernel,
    /// because nothing else says what its arguments and results are.
    pub fn entries(&self) -> Result<Vec<EntryName>> {
        let mut entries = self.all_entries()?;
        entries.retain(|entry| !entry.is_called_by_kernel || self.signatures.defines(&entry.name));
        Ok(entries)
    }

    /// Every entry, those that llc failed on included.
    fn all_entries(&self) -> Result<Vec<EntryName>> {
        let named = |name: &str| EntryName {
            name: name.to_owned(),
            is_kernel: self.signatures.is_kernel(name),
            is_called_by_kernel: false,
        };
        let mut entries = match &self.opened {
            Opened::Code(module) => module.entry_names(),
            Opened::Checks(review) => review.function_names().map(named).collect(),
            Opened::Mir { name, text } => {
                let module = mir::Module::parse(name, text).map_err(wavesim_isa::Error::from)?;
                module.function_names().into_iter().map(named).collect()
            }
        };
        entries.retain(|entry| !self.failures.contains_key(&entry.name));
        entries.extend(self.failures.keys().map(|name| named(name)));
        drop_kernel_bodies(&mut entries);
        entries.retain(|entry| entry.is_kernel || !self.authorship.is_source);
        Ok(entries)
    }

    /// Whether both sides are the checks of a test, and the change does not touch this function. That shows even if
    /// its checks cannot be run.
    pub fn has_same_checks(&self, after: &Builder, name: &str) -> bool {
        let (Opened::Checks(old), Opened::Checks(new)) = (&self.opened, &after.opened) else { return false };
        self.passes.is_empty() && after.passes.is_empty() && old.has_same_text(new, name)
    }

    /// Pairs this file's entries with those of `after` by name. Files of one entry, or of one kernel, need not agree
    /// on its name.
    pub fn pair_with(&self, after: &Builder) -> Result<Vec<EntryPair>> {
        let (builders, sides) = ([self, after], [self.all_entries()?, after.all_entries()?]);
        let by_name: [HashMap<&str, &EntryName>; 2] =
            sides.each_ref().map(|entries| entries.iter().map(|entry| (&*entry.name, entry)).collect());
        let mut pairs = Vec::new();
        let mut seen = HashSet::new();
        if let [Some(old), Some(new)] = sides.each_ref().map(|entries| principal(entries))
            && !by_name[1].contains_key(&*old.name)
            && !by_name[0].contains_key(&*new.name)
        {
            seen.extend([&old.name, &new.name]);
            let names = [Some(old.name.clone()), Some(new.name.clone())];
            pairs.push(EntryPair { names, is_kernel: old.is_kernel || new.is_kernel });
        }
        for entry in sides.iter().flatten().filter(|entry| seen.insert(&entry.name)) {
            let found = by_name.each_ref().map(|entries| entries.get(&*entry.name));
            let has_signature = builders.iter().any(|builder| builder.signatures.defines(&entry.name));
            // A callee that one side has inlined, or whose results are unknown, is judged through its kernels.
            let is_part_of_kernel = found.iter().flatten().any(|entry| entry.is_called_by_kernel)
                && !(has_signature && found.iter().all(Option::is_some));
            if !is_part_of_kernel {
                let names = found.map(|entry| entry.map(|entry| entry.name.clone()));
                pairs.push(EntryPair { names, is_kernel: found.iter().flatten().any(|entry| entry.is_kernel) });
            }
        }
        Ok(pairs)
    }
}

/// The functions that a text of IR defines, which is known without compiling it. One that must be inlined and is not
/// exported gets no code of its own, and is judged through its callers.
pub fn ir_entries(text: &str) -> Vec<EntryName> {
    let module = ir::Module::read(&text.lines().collect::<Vec<_>>());
    let entry = |(name, _): (&str, _)| EntryName {
        name: name.to_owned(),
        is_kernel: ir::Signature::find(&module, name).is_some_and(|function| function.is_kernel),
        is_called_by_kernel: false,
    };
    let is_inlined = |function: &ir::Function| {
        function.attributes.has("alwaysinline") && (function.prefix.has("internal") || function.prefix.has("private"))
    };
    let defined = module.defined_functions().into_iter();
    defined.filter(|(name, _)| !module.function(name).is_some_and(is_inlined)).map(entry).collect()
}

/// Clang also emits the body of each OpenCL kernel as a function, for other kernels to call. It is judged through the
/// kernels: on its own it has no LDS, and traps where it would use any.
pub fn drop_kernel_bodies(entries: &mut Vec<EntryName>) {
    let kernels = entries.iter().filter(|entry| entry.is_kernel);
    let bodies: HashSet<String> = kernels.map(|kernel| body_of(&kernel.name)).collect();
    entries.retain(|entry| !bodies.contains(&entry.name));
}

fn body_of(kernel: &str) -> String {
    format!("__clang_ocl_kern_imp_{kernel}")
}

/// Tells the user of a kernel whose body [`drop_kernel_bodies`] leaves out.
pub(crate) fn note_kernel_body(program: &mut Program) {
    let body = body_of(&program.name);
    if program.image.symbols.iter().any(|(name, _)| *name == body) {
        program
            .notes
            .push("clang's callable copies of kernels, `__clang_ocl_kern_imp_*`, are not run on their own".into());
    }
}

/// The only entry, or else the only kernel.
fn principal(entries: &[EntryName]) -> Option<&EntryName> {
    let mut candidates = entries.iter().filter(|entry| entry.is_kernel || entries.len() == 1);
    candidates.next().filter(|_| candidates.next().is_none())
}

/// Several programs as one file of assembly. One that another has among its callees is written only there.
pub fn joined_assembly(file: &str, programs: &[BuiltProgram]) -> Result<String> {
    let texts: Vec<String> = programs.iter().map(assembly).collect::<Result<_>>()?;
    let labels = texts.iter().zip(programs).flat_map(|(text, built)| {
        let own = symbol(&built.program.name);
        text.lines().filter_map(|line| line.strip_suffix(':')).filter(move |label| *label != own)
    });
    let callees: HashSet<&str> = labels.collect();
    let mut joined = String::new();
    let mut expected = Vec::new();
    for (number, (text, built)) in texts.iter().zip(programs).enumerate() {
        let name = symbol(&built.program.name);
        if callees.contains(&*name) {
            continue;
        }
        expected.push(&built.program.name);
        let mut text = text.replace(".LBB", &format!(".LBB{number}_"));
        // Constants can be copied for each user. A variable cannot, so its label is left to clash.
        if built.program.image.writable.is_empty() {
            text = text.replace(".Ldata", &format!(".Ldata{number}_"));
        }
        if built.program.entry.is_kernel() {
            joined += &text;
        } else {
            let label = format!("{name}:\n");
            let (code, data) = text.split_at(text.find("\t.section").unwrap_or(text.len()));
            let (header, code) = code.split_once(&label).unwrap_or(("", code));
            joined += &format!("{header}\t.text\n\t.globl {name}\n\t.p2align 2\n\t.type {name},@function\n");
            joined += &format!("{label}{code}\t.size {name}, .-{name}\n{data}");
        }
        joined.push('\n');
    }
    let refuse = |why: &str| {
        Error::Usage(format!("the entries of {file} cannot be written as one file ({why}); choose one with --kernel"))
    };
    if let Some(lost) = programs.iter().find(|built| !joined.contains(&format!("{}:", symbol(&built.program.name)))) {
        return Err(refuse(&format!("`{}` and its callees call each other", lost.program.name)));
    }
    let options = LoadOptions::for_wave_size(programs[0].program.wave_size);
    let module = Module::load(file, joined.as_bytes(), options).map_err(|error| refuse(&error.message))?;
    expected
        .iter()
        .try_for_each(|name| module.program(Some(name)).map(drop))
        .map_err(|error| refuse(&error.message))?;
    Ok(joined)
}
