//! A kernel, and how it is to be built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavesim_compare::{BuiltProgram, LaunchSpec};
use wavesim_files::Ledger;
use wavesim_toolchain::{Build, Input};

use super::error::Result;
use super::options::Settings;

/// Assembly, a code object, MIR, LLVM IR, HIP or OpenCL C. It is parsed or compiled when it is used.
#[derive(Clone, Debug)]
pub struct Kernel {
    source: Source,
    build: Build,
    name: Option<String>,
}

#[derive(Clone, Debug)]
enum Source {
    /// `origin` is the file that the contents came from, which no output may replace.
    Contents {
        input: Arc<Input>,
        origin: Option<PathBuf>,
    },
    File(PathBuf),
}

impl Kernel {
    /// A kernel in memory. `label` stands for the file's name in messages.
    pub fn new(label: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self::of(Source::Contents { input: Arc::new(Input::new(label, contents)), origin: None })
    }

    /// Reads a file at once.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let input = Arc::new(Input::read(path.as_ref())?);
        Ok(Self::of(Source::Contents { input, origin: None }).read_from(path))
    }

    /// Names a file that each call reads when it needs it, so that a long list of kernels takes no memory.
    ///
    /// The path `-` is standard input.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::of(Source::File(path.into()))
    }

    fn of(source: Source) -> Self {
        Self { source, build: Build::default(), name: None }
    }

    /// Names the file that the contents came from, so that no output replaces it. [`open`](Self::open) does this.
    pub fn read_from(mut self, path: impl AsRef<Path>) -> Self {
        if let Source::Contents { origin, .. } = &mut self.source {
            // The path is made absolute because the working folder may change before the kernel is used.
            *origin = Some(path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned()));
        }
        self
    }

    /// Picks one of several kernels in the file.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Applies built-in passes, given as for `--passes`.
    pub fn passes(mut self, passes: impl Into<String>) -> Self {
        self.build.passes = Some(passes.into());
        self
    }

    /// Compiles LLVM IR or MIR with this llc.
    pub fn llc(mut self, path: impl Into<PathBuf>) -> Self {
        self.build.llc = Some(path.into());
        self
    }

    /// Gives these flags to the compiler: llc for LLVM IR and MIR, and clang for source.
    pub fn llc_flags(mut self, flags: impl Into<String>) -> Self {
        self.build.llc_flags = Some(flags.into());
        self
    }

    /// Defines a macro for source, as `NAME` or `NAME=VALUE`.
    pub fn define(mut self, definition: impl Into<String>) -> Self {
        self.build.defines.push(definition.into());
        self
    }

    /// Names the kernel's arguments, for a compiler such as Triton that leaves them out of the metadata.
    pub fn argument_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.build.argument_names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Supplies the text of a file that the code was compiled from, where that is not on disk, as in a notebook.
    pub fn source_text(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        self.build.sources.push((path.into(), text.into()));
        self
    }

    /// The kernel's text or bytes, before anything is done to them.
    pub fn contents(&self) -> Result<Vec<u8>> {
        Ok(Arc::unwrap_or_clone(self.input()?).bytes)
    }

    pub(crate) fn input(&self) -> wavesim_compare::Result<Arc<Input>> {
        match &self.source {
            Source::Contents { input, .. } => Ok(input.clone()),
            Source::File(path) => Input::read(path).map(Arc::new),
        }
    }

    /// This kernel as one side of a comparison, whose MIR goes through the same back end as that of `other`.
    pub(super) fn paired_with(&self, other: &Kernel) -> Kernel {
        Kernel { build: self.build.clone().paired_with(&other.build), ..self.clone() }
    }

    pub(super) fn without_passes(&self) -> Kernel {
        Kernel { build: Build { passes: None, ..self.build.clone() }, ..self.clone() }
    }

    /// The name that messages have for its file.
    pub(super) fn label(&self) -> String {
        match &self.source {
            Source::Contents { input, .. } => input.name.clone(),
            Source::File(path) => Input::name_of(path),
        }
    }

    /// The path of a kernel that was made by [`file`](Self::file).
    pub(super) fn unread_path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::Contents { .. } => None,
        }
    }

    /// The file that holds the kernel, for the check that no output replaces an input.
    pub(super) fn ledger(&self) -> Ledger {
        let path = match &self.source {
            Source::Contents { origin, .. } => origin.as_ref(),
            Source::File(path) => Some(path),
        };
        Ledger::default().reads("the kernel", path)
    }

    /// How this kernel is built under `settings`, and the launch with this kernel's name in it.
    pub(crate) fn recipe(&self, settings: &Settings) -> (Build, LaunchSpec) {
        let kernel = self.name.clone().or_else(|| settings.launch.kernel.clone());
        let build = Build { register_file: settings.model.register_file(), ..self.build.clone() };
        (build, LaunchSpec { kernel, ..settings.launch.clone() })
    }

    /// Builds `input`, which is this kernel's or a side of its diff.
    pub(crate) fn build(&self, input: &Input, settings: &Settings) -> Result<BuiltProgram> {
        let (build, launch) = self.recipe(settings);
        Ok(input.kernel(&build, &launch)?)
    }
}
