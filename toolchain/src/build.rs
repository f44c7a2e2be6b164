//! From a file of any kind to a program that can run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wavesim_compare::{BuiltProgram, Error, ExperimentOptions, LaunchSpec, Result};
use wavesim_files as files;
use wavesim_isa::paste::{self, Selection};
use wavesim_isa::{Exit, LoadOptions, Module, RegisterFileOverride, Target, WaveSize, decode_text};
use wavesim_llvm::mir;
use wavesim_transforms::post_ra::Function;
use wavesim_transforms::{self as transforms, MirInput, Pass};

use crate::language::{self, Kind};
use crate::llc::{Llc, split_flags, stops_early};
use crate::resume;
use crate::signatures::Signatures;

/// A file of assembly, a code object, MIR or LLVM IR. Its content tells which.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Notes for the user on how the code was extracted from a paste.
    notes: Vec<String>,
    /// The chip that the paste was for.
    target: Option<Target>,
}

/// How an input is turned into code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Build {
    /// Built-in passes, separated by commas.
    pub passes: Option<String>,
    /// The llc to use. LLVM IR always goes through llc. MIR does if this or `llc_flags` is set, or if the built-in
    /// back end does not support it.
    pub llc: Option<PathBuf>,
    pub llc_flags: Option<String>,
    /// Whether llc also finishes the MIR that would go to the built-in back end. See [`Build::paired_with`].
    pub finishes_with_llc: bool,
    /// The passes weigh registers against occupancy, so they need any change that the model makes to the chip's.
    pub register_file: RegisterFileOverride,
}

impl Build {
    /// This build, for the machine that `options` time it on.
    pub fn for_machine(self, options: &ExperimentOptions) -> Self {
        Self {
            register_file: options.timing.as_ref().map_or(self.register_file, |timing| timing.model.register_file()),
            ..self
        }
    }

    pub fn passes(&self) -> Result<Vec<Pass>> {
        Pass::parse_list(self.passes.as_deref().unwrap_or("")).map_err(|error| Error::Usage(error.to_string()))
    }

    /// How the code is read for this build and launch.
    pub fn load_options(&self, spec: &LaunchSpec) -> Result<LoadOptions> {
        let wave_size = spec.wave_size.map(wave_size).transpose()?;
        Ok(LoadOptions { wave_size, chip: spec.target()?, register_file: self.register_file })
    }

    /// This build as one side of a comparison. If the `other` side goes through llc's back end, so does this one, so
    /// that the difference between two back ends is not taken for the effect of the change.
    pub fn paired_with(self, other: &Build) -> Build {
        let flags = split_flags(other.llc_flags.as_deref().unwrap_or_default()).unwrap_or_default();
        Build { finishes_with_llc: other.asks_for_llc() && !stops_early(&flags), ..self }
    }

    pub fn asks_for_llc(&self) -> bool {
        self.llc.is_some() || self.llc_flags.is_some()
    }
}

/// A program as assembly: the text that its passes produced, or else its code printed back.
pub fn assembly(built: &BuiltProgram) -> Result<String> {
    Ok(match &built.program.source.text {
        Some(text) if !built.reports.is_empty() => text.clone(),
        _ => Function::from_program(&built.program)?.to_assembly(),
    })
}

/// An input after llc has run, if it was needed: either machine code, or MIR for the built-in back end.
enum Opened {
    Code(Module),
    Mir { name: String, text: String },
}

/// An opened input, from which each kernel can be built without parsing the file or running llc again.
pub struct Builder {
    opened: Opened,
    passes: Vec<Pass>,
    options: LoadOptions,
    notes: Vec<String>,
    signatures: Signatures,
    /// Whether the input is MIR with physical registers, so that every build of it leaves its results in the same ones.
    is_as_written: bool,
}

impl Input {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), notes: Vec::new(), target: None }
    }

    /// Reads a file; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let name = if path == Path::new("-") { files::STDIN.to_owned() } else { path.display().to_string() };
        Ok(Self::new(name, files::read(path)?))
    }

    /// The versions before and after the change, if this is a diff.
    pub fn diff_sides(&self, spec: &LaunchSpec) -> Result<Option<[Input; 2]>> {
        let Some(text) = self.text() else { return Ok(None) };
        let side = |code, side| Input::of_paste(format!("{} ({side})", self.name), code);
        let sides = paste::diff_sides(&self.name, &text, selection(spec))?;
        Ok(sides.map(|[before, after]| [side(before, "before"), side(after, "after")]))
    }

    fn text(&self) -> Option<String> {
        (!wavesim_isa::is_binary(&self.bytes)).then(|| decode_text(&self.name, &self.bytes).ok())?
    }

    fn of_paste(name: String, code: paste::Code) -> Self {
        Self { name, bytes: code.text.into_owned().into(), notes: code.notes, target: code.target }
    }

    /// Strips the quote marks, line numbers or FileCheck prefixes of a paste. This comes first, since they would
    /// hide which language the code is in.
    fn unwrapped(&self, spec: &LaunchSpec) -> Result<Cow<'_, Input>> {
        let Some(text) = self.text() else { return Ok(Cow::Borrowed(self)) };
        let mut code = paste::unwrap(&self.name, &text, selection(spec))?;
        if matches!(code.text, Cow::Borrowed(_)) {
            return Ok(Cow::Borrowed(self));
        }
        code.notes.extend(self.notes.iter().cloned());
        code.target = code.target.or(self.target);
        Ok(Cow::Owned(Input::of_paste(self.name.clone(), code)))
    }

    /// The kernel that `spec` names, or the only one.
    pub fn kernel(&self, build: &Build, spec: &LaunchSpec) -> Result<BuiltProgram> {
        self.builder(build, spec)?.kernel(spec.kernel.as_deref())
    }

    /// The name and the text, if this is MIR or `build` has llc stop at MIR.
    pub fn mir_text(&self, build: &Build, spec: &LaunchSpec) -> Result<Option<(String, String)>> {
        Ok(match self.builder(build, spec)?.opened {
            Opened::Mir { name, text } => Some((name, text)),
            Opened::Code(_) => None,
        })
    }

    /// Builds the kernel that `spec` names, or else all of them in parallel, and calls `then` on each.
    pub fn each_kernel<T: Send>(
        &self,
        build: &Build,
        spec: &LaunchSpec,
        then: impl Fn(BuiltProgram) -> T + Sync,
    ) -> Result<Vec<Result<T>>> {
        let builder = self.builder(build, spec)?;
        let names: Vec<String> = match &builder.opened {
            _ if spec.kernel.is_some() => Vec::new(),
            Opened::Code(module) => module.kernel_names().into_iter().map(str::to_owned).collect(),
            Opened::Mir { name, text } => {
                let module = mir::Module::parse(name, text).map_err(wavesim_isa::Error::from)?;
                module.function_names().into_iter().map(str::to_owned).collect()
            }
        };
        if names.len() < 2 {
            return Ok(vec![Ok(then(builder.kernel(spec.kernel.as_deref())?))]);
        }
        if !spec.dump.is_empty() {
            return Err(Error::Usage(format!(
                "the kernels of {} would all write one dump; pick one with --kernel",
                self.name
            )));
        }
        Ok(names.par_iter().map(|name| builder.kernel(Some(name)).map(&then)).collect())
    }

    pub fn builder(&self, build: &Build, spec: &LaunchSpec) -> Result<Builder> {
        let passes = build.passes()?;
        let input = self.unwrapped(spec)?;
        let mut options = build.load_options(spec)?;
        options.chip = options.chip.or(input.target);
        let mut notes = input.notes.clone();
        let opened = match language::kind(&input.bytes) {
            None if build.asks_for_llc() => {
                return Err(wavesim_isa::Error::in_file(
                    &self.name,
                    "llc takes only LLVM IR and MIR, and this is neither",
                )
                .into());
            }
            Some(kind) if kind != Kind::Mir || build.asks_for_llc() => {
                let compiled = input.compile(build, options, &passes, &mut notes)?;
                let kernels = input.text().filter(|_| kind == Kind::Ir).and_then(|text| language::kernels_apart(&text));
                let kernels =
                    kernels.map(|text| Input::new(&input.name, text).compile(build, options, &passes, &mut Vec::new()));
                // The output names the chip that llc compiled for, which is that of `-mcpu` if the flags have one.
                options.chip = None;
                match (compiled.open(options)?, kernels.map(|kernels| kernels?.open(options)).transpose()?) {
                    (Opened::Code(all), Some(Opened::Code(kernels))) => Opened::Code(kernels.with_functions_of(&all)),
                    (all, _) => all,
                }
            }
            _ => input.open(options)?,
        };
        let opened = match opened {
            Opened::Mir { name, text } if build.finishes_with_llc && !passes.iter().any(Pass::needs_mir) => {
                let plain = Build { llc: build.llc.clone(), ..Build::default() };
                let compiled = Input::new(name, text).compile(&plain, options, &[], &mut notes)?;
                options.chip = None;
                compiled.open(options)?
            }
            opened => opened,
        };
        Ok(Builder {
            opened,
            passes,
            options,
            notes,
            signatures: input.signatures(),
            is_as_written: input.is_physical_mir(),
        })
    }

    /// Opens `compiled`, which is what llc has made of this input.
    pub(crate) fn builder_of(&self, compiled: &Input, spec: &LaunchSpec) -> Result<Builder> {
        // The assembly names the chip that llc compiled it for.
        let builder = compiled.builder(&Build::default(), &LaunchSpec { chip: None, ..spec.clone() })?;
        Ok(Builder { signatures: self.signatures(), is_as_written: self.is_physical_mir(), ..builder })
    }

    fn signatures(&self) -> Signatures {
        let has_ir = language::kind(&self.bytes).is_some();
        self.text().filter(|_| has_ir).map(|text| Signatures::read(&text)).unwrap_or_default()
    }

    fn is_physical_mir(&self) -> bool {
        self.text().is_some_and(|text| mir::is_mir(&text) && !resume::has_virtual_registers(&text))
    }

    fn open(&self, options: LoadOptions) -> Result<Opened> {
        if let Some(text) = self.text().filter(|text| mir::is_mir(text)) {
            return Ok(Opened::Mir { name: self.name.clone(), text });
        }
        Ok(Opened::Code(Module::load(&self.name, &self.bytes, options)?))
    }

    /// What llc makes of this input. It stops early if the passes need virtual registers.
    fn compile(&self, build: &Build, options: LoadOptions, passes: &[Pass], notes: &mut Vec<String>) -> Result<Input> {
        let given = build.llc_flags.as_deref().unwrap_or("");
        let mut llc = Llc::find(build.llc.as_deref())?.for_chip(options.chip).with_flags(split_flags(given)?);
        if !given.contains("-stop-") && passes.iter().any(Pass::needs_mir) {
            let finds_dead_lanes = passes.iter().any(|pass| matches!(pass, Pass::DeadLanes { .. }));
            let stop = if finds_dead_lanes { "detect-dead-lanes" } else { "register-coalescer" };
            llc = llc.with_flags([format!("-stop-before={stop}")]);
        }
        let compiled = llc.compile(&self.name, &self.bytes)?;
        notes.extend(
            compiled.diagnostics.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("llc: {line}")),
        );
        let program = build.llc.as_ref().map_or("llc".into(), |path| path.display().to_string());
        Ok(Input::new(format!("{} (from {})", self.name, format!("{program} {given}").trim_end()), compiled.text))
    }
}

impl Builder {
    pub fn kernel(&self, kernel: Option<&str>) -> Result<BuiltProgram> {
        let (mut program, live_out, reports) = match &self.opened {
            Opened::Code(module) if self.passes.is_empty() => (module.program(kernel)?, None, Vec::new()),
            Opened::Code(module) => {
                let mut original = module.program(kernel)?;
                self.signatures.attach(&mut original);
                let mut done = transforms::apply(transforms::Input::Program(&original), &self.passes)?;
                if let Some(signature) = original.entry.signature() {
                    done.program.entry.set_signature(signature.clone());
                }
                (done.program, done.live_out, done.reports)
            }
            Opened::Mir { name, text } => {
                let input = MirInput { file: name, text, kernel, options: self.options };
                match transforms::mir::apply(input, &self.passes) {
                    Ok(done) => (done.program, done.live_out, done.reports),
                    Err(mir::Error::Unsupported(error)) => return self.through_llc(input, error),
                    Err(mir::Error::Invalid(error)) => return Err(error.into()),
                }
            }
        };
        program.notes.extend(self.notes.iter().cloned());
        let ends_with_mir = self.is_as_written && program.entry.exits(Exit::EndsWave);
        if matches!(self.opened, Opened::Mir { .. }) || ends_with_mir {
            program.entry.take_results_at_end(live_out);
        }
        if program.entry.signature().is_none() {
            self.signatures.attach(&mut program);
        }
        self.signatures.attach_callees(&mut program);
        let has_undefined_pointer = self.signatures.has_undefined_pointer(&program.name);
        if has_undefined_pointer {
            let note = "the IR takes poison or undef for a pointer, so addresses, races and unset data are not checked";
            program.notes.push(note.into());
        }
        Ok(BuiltProgram { reports, has_undefined_pointer, ..program.into() })
    }

    /// Falls back to llc for MIR that the built-in back end does not support. That is impossible if a built-in pass
    /// needs the virtual registers.
    fn through_llc(&self, input: MirInput<'_>, refusal: wavesim_isa::Error) -> Result<BuiltProgram> {
        if self.passes.iter().any(Pass::needs_mir) {
            return Err(refusal.into());
        }
        let mut notes = vec![format!("llc finished this MIR, because of {refusal}")];
        let compiled = Input::new(input.file, input.text).compile(&Build::default(), self.options, &[], &mut notes);
        let Ok(opened @ Opened::Code(_)) = compiled.and_then(|compiled| compiled.open(self.options)) else {
            return Err(refusal.into());
        };
        let signatures = self.signatures.clone();
        Builder { opened, passes: self.passes.clone(), notes, signatures, ..*self }.kernel(input.kernel)
    }
}

fn selection(spec: &LaunchSpec) -> Selection<'_> {
    Selection { check_prefix: spec.check_prefix.as_deref(), function: spec.kernel.as_deref() }
}

fn wave_size(lanes: u32) -> Result<WaveSize> {
    match lanes {
        32 => Ok(WaveSize::Wave32),
        64 => Ok(WaveSize::Wave64),
        _ => Err(Error::Usage(format!("the wave size is 32 or 64, not {lanes}"))),
    }
}
