//! From a file of any kind to a program that can run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wavesim_compare::{BuiltProgram, Error, ExperimentOptions, LaunchSpec, Result};
use wavesim_files as files;
use wavesim_isa::paste::{self, Selection};
use wavesim_isa::{Entry, Exit, LoadOptions, Module, Program, RegisterFileOverride, Target, WaveSize, decode_text};
use wavesim_llvm::mir;
use wavesim_transforms::post_ra::Function;
use wavesim_transforms::{self as transforms, MirInput, Pass};

use crate::entries::note_kernel_body;
use crate::failures::{Failures, compile_what_compiles, name_function};
use crate::language::{self, Kind};
use crate::llc::{Llc, split_flags, stops_early};
use crate::resume;
use crate::review::Review;
use crate::run_lines;
use crate::signatures::Signatures;
use crate::source::{self, Language};

/// A file of assembly, a code object, MIR, LLVM IR, HIP or OpenCL C. Its content tells which, or for source its name.
#[derive(Clone, Debug, Hash)]
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Notes for the user on how the code was extracted from a paste.
    notes: Vec<String>,
    /// The chip that the paste was for.
    target: Option<Target>,
    /// Whether this is a test whose FileCheck lines are the code, even if no prefix is given.
    is_reviewed: bool,
}

/// How an input is turned into code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Build {
    /// Built-in passes, separated by commas.
    pub passes: Option<String>,
    /// The llc to use. LLVM IR always goes through llc. MIR does if this or `llc_flags` is set, or if the built-in
    /// back end does not support it.
    pub llc: Option<PathBuf>,
    /// For source, these are clang's.
    pub llc_flags: Option<String>,
    /// Macros for source, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The names of the kernel's arguments, for a compiler that leaves them out of the metadata.
    pub argument_names: Vec<String>,
    /// The paths and texts of source that the code names, where no file holds them.
    pub sources: Vec<(String, String)>,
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

    /// The macros and the other flags as one text, which [`split_flags`] takes apart again.
    pub fn all_flags(&self) -> Option<String> {
        let quoted = |flag: String| {
            shlex::try_quote(&flag)
                .ok()
                .filter(|_| flag.contains([' ', '"', '\'', '\\']))
                .map_or(flag.clone(), Into::into)
        };
        let defines = self.defines.iter().map(|definition| quoted(format!("-D{definition}")));
        defines.chain(self.llc_flags.clone()).reduce(|all, flag| all + " " + &flag)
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

/// An input after llc has run, if it was needed: machine code, a test's checks, or MIR for the built-in back end.
pub(crate) enum Opened {
    Code(Module),
    Checks(Box<Review>),
    Mir { name: String, text: String },
}

/// An opened input, from which each kernel can be built without parsing the file or running llc again.
pub struct Builder {
    pub(crate) opened: Opened,
    pub(crate) failures: Failures,
    pub(crate) passes: Vec<Pass>,
    options: LoadOptions,
    has_atomic_loads_or_stores: Option<bool>,
    notes: Vec<String>,
    pub(crate) signatures: Signatures,
    /// Whether the input is MIR with physical registers, so that every build of it leaves its results in the same ones.
    is_as_written: bool,
    pub(crate) authorship: Authorship,
}

/// What is known of a program's source beyond its code.
#[derive(Clone, Default)]
pub(crate) struct Authorship {
    /// Whether the input is HIP or OpenCL C, of which only the kernels can be launched.
    pub is_source: bool,
    argument_names: Vec<String>,
    sources: Vec<(String, String)>,
}

impl Authorship {
    fn attach(&self, program: &mut Program) {
        source::attach_texts(program, &self.sources);
        if let Entry::Kernel { metadata: Some(metadata), .. } = &mut program.entry {
            let named = metadata.arguments.iter_mut().zip(&self.argument_names);
            named.for_each(|(argument, name)| argument.name = Some(name.clone()));
        }
    }
}

impl Input {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), notes: Vec::new(), target: None, is_reviewed: false }
    }

    /// Reads a file; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(Self::name_of(path), files::read(path)?))
    }

    /// The name that messages have for a file.
    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") { files::STDIN.to_owned() } else { path.display().to_string() }
    }

    /// The versions before and after the change, if this is a diff.
    pub fn diff_sides(&self, spec: &LaunchSpec) -> Result<Option<[Input; 2]>> {
        let Some(text) = self.text().filter(|_| self.source_language(spec).is_none()) else { return Ok(None) };
        if let Some([before, after]) = paste::tests_in_diff(&self.name, &text) {
            let side = |text, side| Input::new(format!("{} ({side})", self.name), text);
            let sides = [side(before, "before"), side(after, "after")];
            let reviewed = Input::reviewed(sides.each_ref());
            if reviewed.is_some() || spec.check_prefix.is_some() {
                return Ok(reviewed.or(Some(sides)));
            }
        }
        let side = |code, side| Input::of_paste(format!("{} ({side})", self.name), code);
        let sides = paste::diff_sides(&self.name, &text, selection(spec))?;
        Ok(sides.map(|[before, after]| [side(before, "before"), side(after, "after")]))
    }

    /// Two versions of a test of IR that differ in nothing but their checks, with those checks as their code.
    /// Compiling them would give the same code twice, and say nothing about the change.
    pub fn reviewed(sides: [&Input; 2]) -> Option<[Input; 2]> {
        let (before, after) = (sides[0].text()?, sides[1].text()?);
        let is_review =
            paste::differ_only_in_checks([&before, &after]) && language::kind(&sides[0].bytes) == Some(Kind::Ir);
        let notes = || vec!["the two sides differ only in their FileCheck lines, so those are compared".to_owned()];
        is_review.then(|| sides.map(|side| Input { is_reviewed: true, notes: notes(), ..side.clone() }))
    }

    /// Whether the name of the kernel decides which lines are read, so that a [`Builder`] serves only that kernel.
    pub fn is_read_by_name(&self, spec: &LaunchSpec) -> bool {
        self.source_language(spec).is_none()
            && self.review(spec).is_none()
            && !matches!(self.unwrapped(spec), Ok(Cow::Borrowed(_)))
    }

    /// The language, if this is source for clang. Of a test in source, the FileCheck lines can be asked for instead.
    pub fn source_language(&self, spec: &LaunchSpec) -> Option<Language> {
        let language = Language::of(&self.name, &self.text()?);
        language.filter(|_| spec.check_prefix.is_none() && language::kind(&self.bytes).is_none())
    }

    fn review(&self, spec: &LaunchSpec) -> Option<Review> {
        let is_asked_for = self.is_reviewed || spec.check_prefix.is_some();
        let test = (is_asked_for && language::kind(&self.bytes) == Some(Kind::Ir)).then(|| self.text())??;
        Review::of(&self.name, &test, spec.check_prefix.as_deref())
    }

    pub(crate) fn text(&self) -> Option<String> {
        (!wavesim_isa::is_binary(&self.bytes)).then(|| decode_text(&self.name, &self.bytes).ok())?
    }

    fn of_paste(name: String, code: paste::Code) -> Self {
        Self { name, bytes: code.text.into_owned().into(), notes: code.notes, target: code.target, is_reviewed: false }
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
            Opened::Code(_) | Opened::Checks(_) => None,
        })
    }

    /// Builds the entry that `spec` names, or else all of them in parallel, and calls `then` on each with its launch.
    pub fn each_entry<T: Send>(
        &self,
        build: &Build,
        spec: &LaunchSpec,
        then: impl Fn(BuiltProgram, &LaunchSpec) -> T + Sync,
    ) -> Result<Vec<Result<T>>> {
        let builder = self.builder(build, spec)?;
        let entries = if spec.kernel.is_some() { Vec::new() } else { builder.entries()? };
        if entries.len() < 2 {
            return Ok(vec![Ok(then(builder.kernel(spec.kernel.as_deref())?, spec))]);
        }
        let kernels = entries.iter().filter(|entry| entry.is_kernel).count();
        if kernels != 1 && !spec.dump.is_empty() {
            return Err(Error::Usage(format!(
                "the kernels of {} would all write one dump; pick one with --kernel",
                self.name
            )));
        }
        let beside_kernels = spec.beside_kernels();
        let each = entries.par_iter().map(|entry| {
            let launch = if entry.is_kernel || kernels == 0 { spec } else { &beside_kernels };
            Ok(then(builder.kernel(Some(&entry.name))?, launch))
        });
        Ok(each.collect())
    }

    pub fn builder(&self, build: &Build, spec: &LaunchSpec) -> Result<Builder> {
        let (argument_names, sources) = (build.argument_names.clone(), build.sources.clone());
        let mut authorship = Authorship { is_source: false, argument_names, sources };
        let Some((language, text)) = self.source_language(spec).and_then(|language| Some((language, self.text()?)))
        else {
            return Ok(Builder { authorship, ..self.builder_of_code(build, spec)? });
        };
        let compiled = source::compile(&self.name, &text, language, build, build.load_options(spec)?)?;
        let flags = build.all_flags().map_or(String::new(), |flags| format!(" {flags}"));
        let code = Input::new(format!("{} (from clang{flags})", self.name), compiled.assembly);
        let ir = Input::new(&self.name, compiled.ir);
        let plain = Build { llc_flags: None, finishes_with_llc: false, ..build.clone() };
        let mut builder = code.builder_of_code(&plain, &LaunchSpec { chip: None, ..spec.clone() })?;
        if !builder.entries()?.iter().any(|entry| entry.is_kernel) {
            return Err(
                wavesim_isa::Error::in_file(&self.name, "has no kernel; a template must be instantiated").into()
            );
        }
        builder.notes.extend(compiled.notes);
        authorship.is_source = true;
        authorship.sources.push((self.name.clone(), text));
        Ok(ir.adopt(Builder { authorship, ..builder }, ir.signatures(&[])))
    }

    fn builder_of_code(&self, build: &Build, spec: &LaunchSpec) -> Result<Builder> {
        let passes = build.passes()?;
        let mut options = build.load_options(spec)?;
        let mut failures = Failures::new();
        if let Some(review) = self.review(spec).filter(|_| !build.asks_for_llc()) {
            let signatures = self.signatures(&review.llc_flags());
            let (opened, notes) = (Opened::Checks(review.into()), self.notes.clone());
            return Ok(Builder {
                opened,
                failures,
                passes,
                has_atomic_loads_or_stores: language::has_atomic_loads_or_stores(&self.bytes),
                options,
                notes,
                signatures,
                is_as_written: false,
                authorship: Authorship::default(),
            });
        }
        let input = self.unwrapped(spec)?;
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
                let mut open = |input: &Input| input.open_compiled(build, options, &passes, &mut notes);
                let opened;
                (opened, failures) = match input.text().filter(|_| kind == Kind::Ir) {
                    Some(text) => compile_what_compiles(&text, |text| open(&Input::new(&input.name, text)))?,
                    None => (open(&input)?, failures),
                };
                options.chip = None;
                opened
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
        let signatures = input.signatures_under(build)?;
        Ok(Builder {
            opened,
            failures,
            passes,
            options,
            has_atomic_loads_or_stores: language::has_atomic_loads_or_stores(&input.bytes),
            notes,
            signatures,
            is_as_written: input.is_physical_mir(),
            authorship: Authorship::default(),
        })
    }

    /// Opens `compiled`, which is what `llc` has made of this input.
    pub(crate) fn builder_of(&self, compiled: &Input, llc: &Llc, spec: &LaunchSpec) -> Result<Builder> {
        // The assembly names the chip that llc compiled it for.
        let builder = compiled.builder(&Build::default(), &LaunchSpec { chip: None, ..spec.clone() })?;
        Ok(self.adopt(builder, self.signatures_for(llc)?))
    }

    /// Opens `code`, which the user says was made of this IR. Of a test of IR, the FileCheck lines are taken.
    pub fn builder_with_code(&self, code: &Input, build: &Build, spec: &LaunchSpec) -> Result<Builder> {
        let code = Input { is_reviewed: true, ..code.clone() };
        if matches!(language::kind(&code.bytes), Some(Kind::Ir | Kind::Bitcode)) && code.review(spec).is_none() {
            return Err(wavesim_isa::Error::in_file(&code.name, "this is LLVM IR, and has no code to validate").into());
        }
        let builder = code.builder(&Build { llc: None, llc_flags: None, ..build.clone() }, spec)?;
        Ok(self.adopt(builder, self.signatures_under(build)?))
    }

    /// Gives code what only this input, its source, can tell.
    fn adopt(&self, code: Builder, signatures: Signatures) -> Builder {
        let has_atomic_loads_or_stores = language::has_atomic_loads_or_stores(&self.bytes);
        Builder { has_atomic_loads_or_stores, signatures, is_as_written: self.is_physical_mir(), ..code }
    }

    fn signatures(&self, flags: &[String]) -> Signatures {
        let has_ir = language::kind(&self.bytes).is_some();
        self.text().filter(|_| has_ir).map(|text| Signatures::read(&self.name, &text, flags)).unwrap_or_default()
    }

    fn signatures_under(&self, build: &Build) -> Result<Signatures> {
        let given = split_flags(build.llc_flags.as_deref().unwrap_or(""))?;
        let (flags, _) = run_lines::fill_in(given, &self.text().unwrap_or_default());
        match language::kind(&self.bytes) {
            Some(Kind::Bitcode) => self.signatures_for(&Llc::find(build.llc.as_deref())?.with_flags(flags)),
            _ => Ok(self.signatures(&flags)),
        }
    }

    fn signatures_for(&self, llc: &Llc) -> Result<Signatures> {
        if language::kind(&self.bytes) != Some(Kind::Bitcode) {
            return Ok(self.signatures(&llc.flags));
        }
        let printer = Llc { flags: vec!["-stop-before=pre-isel-intrinsic-lowering".into()], ..llc.clone() };
        Ok(Signatures::of_bitcode(&self.name, &printer.compile(&self.name, &self.bytes)?.text, &llc.flags))
    }

    fn is_physical_mir(&self) -> bool {
        self.text().is_some_and(|text| mir::is_mir(&text) && !resume::has_virtual_registers(&text))
    }

    /// Compiles this input and opens what comes out. Kernels that share their file with shaders are compiled apart.
    fn open_compiled(
        &self,
        build: &Build,
        options: LoadOptions,
        passes: &[Pass],
        notes: &mut Vec<String>,
    ) -> Result<Opened> {
        let open = |input: &Input, notes: &mut Vec<String>| {
            let compiled = input.compile(build, options, passes, notes)?;
            // The output names the chip that llc compiled for, which is that of `-mcpu` if the flags have one.
            compiled.open(LoadOptions { chip: None, ..options }).map_err(|error| name_function(error, &compiled.bytes))
        };
        let all = open(self, notes)?;
        let ir = self.text().filter(|_| language::kind(&self.bytes) == Some(Kind::Ir));
        let kernels = ir.and_then(|text| language::kernels_apart(&text)).map(|text| Input::new(&self.name, text));
        Ok(match (all, kernels.map(|kernels| open(&kernels, &mut Vec::new())).transpose()?) {
            (Opened::Code(all), Some(Opened::Code(kernels))) => Opened::Code(kernels.with_functions_of(&all)),
            (all, _) => all,
        })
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
        let (flags, note) = run_lines::fill_in(split_flags(given)?, &self.text().unwrap_or_default());
        notes.extend(note);
        let mut llc = Llc::find(build.llc.as_deref())?.for_chip(options.chip).with_flags(flags);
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
    /// The same code, as that of other IR.
    pub(crate) fn with_signatures(self, signatures: Signatures) -> Builder {
        Builder { signatures, ..self }
    }

    pub fn kernel(&self, kernel: Option<&str>) -> Result<BuiltProgram> {
        // With no name given, the entry that is meant may be any of those that have no code.
        if let Some((_, error)) = self.failures.iter().find(|(name, _)| kernel.is_none_or(|wanted| wanted == *name)) {
            return Err(error.clone());
        }
        let with_passes = |mut original: Program| -> Result<_> {
            if self.passes.is_empty() {
                return Ok((original, None, Vec::new()));
            }
            self.signatures.attach(&mut original);
            let mut done = transforms::apply(transforms::Input::Program(&original), &self.passes)?;
            // The passes write a function without its label.
            done.program.name.clone_from(&original.name);
            if let Some(signature) = original.entry.signature() {
                done.program.entry.set_signature(signature.clone());
            }
            Ok((done.program, done.live_out, done.reports))
        };
        let (mut program, live_out, reports) = match &self.opened {
            Opened::Code(module) => with_passes(program_named(module, kernel)?)?,
            Opened::Checks(review) => with_passes(review.program(kernel, self.options)?)?,
            Opened::Mir { name, text } => {
                let input = MirInput { file: name, text, kernel, options: self.options };
                match transforms::mir::apply(input, &self.passes) {
                    Ok(done) => (done.program, done.live_out, done.reports),
                    Err(mir::Error::Unsupported(error)) => return self.through_llc(input, error),
                    Err(mir::Error::Invalid(error)) => return Err(error.into()),
                }
            }
        };
        self.signatures.name_only_function(&mut program);
        program.has_atomic_loads_or_stores = self.has_atomic_loads_or_stores;
        program.notes.extend(self.notes.iter().cloned());
        let ends_with_mir = self.is_as_written && program.entry.exits(Exit::EndsWave);
        if matches!(self.opened, Opened::Mir { .. }) || ends_with_mir {
            program.entry.take_results_at_end(live_out);
        }
        if program.entry.signature().is_none() {
            self.signatures.attach(&mut program);
        }
        self.signatures.attach_promises(&mut program);
        self.signatures.attach_callees(&mut program);
        self.signatures.attach_idioms(&mut program);
        self.authorship.attach(&mut program);
        // The author of source has never seen its IR, so no result may rest on that or point into it.
        let ir = self.signatures.source.clone().filter(|_| !self.authorship.is_source);
        if !self.authorship.is_source {
            note_kernel_body(&mut program);
        }
        Ok(BuiltProgram { reports, ir, ..program.into() })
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
        let (signatures, authorship) = (self.signatures.clone(), self.authorship.clone());
        Builder {
            opened,
            failures: Failures::new(),
            passes: self.passes.clone(),
            notes,
            signatures,
            authorship,
            ..*self
        }
        .kernel(input.kernel)
    }
}

/// The entry of this name, which for C++ need not be the mangled one.
fn program_named(module: &Module, name: Option<&str>) -> Result<Program, wavesim_isa::Error> {
    module.program(name).or_else(|error| match name.map(|name| source::mangled_name(name, &module.kernel_names())) {
        Some(Ok(mangled @ Some(_))) => module.program(mangled),
        Some(Err(ambiguity)) => Err(wavesim_isa::Error::in_file(&error.place.file, ambiguity)),
        _ => Err(error),
    })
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
