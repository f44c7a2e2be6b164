//! A file's kernels.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::error::excerpt;
use crate::spelling::suggestion;
use crate::unit::{EntryPoint, Unit};
use crate::{
    Error, Feature, Image, Instruction, LoadOptions, Program, Source, WaveSize, assembler, decode_text, limits, object,
    text,
};

/// Everything in one file of assembly, one code object, or one library of them.
#[derive(Clone, Debug)]
pub struct Module {
    name: String,
    pub(crate) units: Arc<[Unit]>,
    entries: Arc<[NamedCode]>,
}

/// A kernel, under a name that is unique in the module.
#[derive(Debug)]
struct NamedCode {
    name: String,
    unit: usize,
    kernel: usize,
}

impl Module {
    /// Reads assembly, a code object, an offload bundle or a host library, told by content.
    pub fn load(name: &str, bytes: &[u8], options: LoadOptions) -> Result<Module, Error> {
        let units = match object::is_binary(bytes) {
            true => object::read(name, bytes, options).map_err(|cause| cause.in_file(name))?,
            false => {
                let mut unit = assembler::assemble(name, &decode_text(name, bytes)?, options)?;
                unit.find_undeclared_functions();
                vec![unit]
            }
        };
        Ok(Module::new(name, units))
    }

    /// As [`load`](Self::load), but also takes bare machine code, as bytes or written in hexadecimal.
    pub fn load_or_code(name: &str, bytes: &[u8], options: LoadOptions) -> Result<Module, Error> {
        let is_text = |text: &String| {
            let is_one_damaged_line = text.contains(char::REPLACEMENT_CHARACTER) && !text.contains('\n');
            !is_one_damaged_line && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
        };
        match decode_text(name, bytes).ok().filter(is_text).map(|text| text::hexadecimal(&text)) {
            None if !object::is_binary(bytes) => Module::from_code(name, bytes, options),
            Some(Some(code)) => Module::from_code(name, &code, options),
            _ => Module::load(name, bytes, options),
        }
    }

    /// Takes bare machine code as a fragment.
    pub fn from_code(name: &str, code: &[u8], options: LoadOptions) -> Result<Module, Error> {
        limits::check_image_size(code.len() as u64).map_err(|cause| cause.in_file(name))?;
        let mut image = Image { bytes: code.to_vec(), ..Image::default() };
        let mut unit = Unit { source: Arc::new(Source { name: name.to_owned(), text: None }), ..Unit::default() };
        unit.set_target(options.target(None, features_in(code)));
        unit.code.extend((!code.is_empty()).then_some(0..code.len() as u32));
        unit.make_fragment(&mut image, options.wave_size).map_err(|cause| cause.in_file(name))?;
        Ok(Module::new(name, vec![Unit { image: Arc::new(image), ..unit }]))
    }

    fn new(name: &str, units: Vec<Unit>) -> Module {
        let mut seen = HashMap::new();
        let mut entries = Vec::new();
        for (unit, kernels) in units.iter().map(|unit| &unit.kernels).enumerate() {
            for (kernel, EntryPoint { name, .. }) in kernels.iter().enumerate() {
                let count = *seen.entry(name).and_modify(|count| *count += 1).or_insert(1);
                entries.push(NamedCode {
                    name: if count == 1 { name.clone() } else { format!("{name}#{count}") },
                    unit,
                    kernel,
                });
            }
        }
        Module { name: name.to_owned(), units: units.into(), entries: entries.into() }
    }

    /// In file order. A fragment has one. Where the code objects of a library repeat a name, the
    /// later ones are `name#2`, `name#3` and so on.
    pub fn kernel_names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// What the user should know about how the file was read. Each program has these too.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.units.iter().flat_map(|unit| &unit.notes).map(String::as_str).collect::<BTreeSet<_>>().into_iter()
    }

    /// This module, with those functions and shaders of `other` whose names it lacks. llc cannot compile kernels and
    /// shaders for the same system, so a file that has both is compiled twice.
    pub fn with_functions_of(&self, other: &Module) -> Module {
        Module { units: self.units.iter().chain(other.units.iter()).cloned().collect(), ..self.clone() }
    }

    /// Decodes the kernel, function or shader of this name, or else the only kernel.
    pub fn program(&self, kernel: Option<&str>) -> Result<Program, Error> {
        let found = self.find(kernel);
        let name = match &found {
            Ok((unit, kernel)) if kernel.descriptor.is_some() || unit.functions.len() < 2 => {
                return unit.program(kernel);
            }
            Ok((_, first)) => Some(first.name.as_str()),
            Err(_) => kernel,
        };
        let mut functions =
            self.units.iter().flat_map(|unit| unit.functions.iter().map(move |function| (unit, function)));
        match functions.find(|(_, function)| !function.is_kernel && Some(function.name.as_str()) == name) {
            Some((whole, function)) => {
                let (mut unit, entry) = whole.entered_at(function);
                if kernel.is_none() {
                    unit.notes.clone_from(&whole.notes);
                }
                unit.program(&entry)
            }
            None => found.and_then(|(unit, kernel)| unit.program(&kernel)),
        }
    }

    pub(crate) fn find(&self, kernel: Option<&str>) -> Result<(&Unit, EntryPoint), Error> {
        let found = match (kernel, &self.entries[..]) {
            (None, [only]) => Some(only),
            (None, _) => None,
            (Some(name), entries) => entries.iter().find(|entry| entry.name == name),
        };
        if let Some(entry) = found {
            let unit = &self.units[entry.unit];
            return Ok((unit, EntryPoint { name: entry.name.clone(), ..unit.kernels[entry.kernel].clone() }));
        }
        if let [unit] = &self.units[..]
            && let [fragment @ EntryPoint { descriptor: None, .. }] = &unit.kernels[..]
            && let Some(function) = unit.functions.iter().find(|function| Some(function.name.as_str()) == kernel)
        {
            return Ok((
                unit,
                EntryPoint { name: function.name.clone(), entry: function.extent.start, ..fragment.clone() },
            ));
        }
        Err(Error::in_file(&self.name, self.no_such_kernel(kernel)))
    }

    fn no_such_kernel(&self, wanted: Option<&str>) -> String {
        let names = self.kernel_names();
        let list = |names: &[&str]| {
            let more = if names.len() > 8 { format!(" and {} more", names.len() - 8) } else { String::new() };
            names[..names.len().min(8)].join(", ") + &more
        };
        let Some(wanted) = wanted else {
            return format!("holds {} kernels; choose one with --kernel: {}", names.len(), list(&names));
        };
        // A C++ kernel's plain name is a part of its mangled one.
        let containing: Vec<_> = names.iter().copied().filter(|name| name.contains(wanted)).collect();
        let hint = match (suggestion(wanted, names.iter().copied()), &containing[..]) {
            (nearest, _) if !nearest.is_empty() => nearest,
            (_, []) => format!("; it has {}", list(&names)),
            (_, [only]) => format!("; did you mean `{only}`?"),
            _ => format!("; did you mean one of {}?", list(&containing)),
        };
        format!("has no kernel `{}`{hint}", excerpt(wanted))
    }
}

/// The features that bare machine code uses, as far as it can be decoded from its start.
fn features_in(mut code: &[u8]) -> Feature {
    let instructions = std::iter::from_fn(|| {
        let (instruction, size) = Instruction::decode(code, WaveSize::default()).ok()?;
        code = &code[size..];
        Some(instruction)
    });
    instructions.take(limits::PROGRAM_INSTRUCTIONS).map(|instruction| instruction.required_features()).collect()
}

impl Program {
    /// The only kernel of a text, or the fragment that it is.
    pub fn from_text(name: &str, text: &str) -> Result<Program, Error> {
        Module::load(name, text.as_bytes(), LoadOptions::default())?.program(None)
    }
}
