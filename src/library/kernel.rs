//! A kernel, and how it is to be built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavesim_compare::LaunchSpec;
use wavesim_toolchain::{Build, Input};

use super::{Error, Result};

/// Assembly, a code object, MIR or LLVM IR, told by its content. It is read when it is used.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) input: Arc<Input>,
    pub(super) build: Build,
    name: Option<String>,
    /// The file that it was read from, which no output may replace.
    pub(super) file: Option<PathBuf>,
}

impl Kernel {
    /// `label` stands for the file's name in messages.
    pub fn new(label: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self::of(Input::new(label, contents))
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::of(Input::read(path.as_ref()).map_err(Error::of)?).read_from(path))
    }

    /// Names the file that the contents came from, so that a dump onto it is refused. [`open`](Self::open) does this.
    pub fn read_from(self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        // The working folder may change before the kernel is used.
        Self { file: Some(path.canonicalize().unwrap_or_else(|_| path.to_owned())), ..self }
    }

    fn of(input: Input) -> Self {
        Self { input: Arc::new(input), build: Build::default(), name: None, file: None }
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

    /// Compiles LLVM IR or MIR with these flags.
    pub fn llc_flags(mut self, flags: impl Into<String>) -> Self {
        self.build.llc_flags = Some(flags.into());
        self
    }

    /// `spec`, with this kernel's name if it has one.
    pub(super) fn spec(&self, spec: &LaunchSpec) -> LaunchSpec {
        LaunchSpec { kernel: self.name.clone().or_else(|| spec.kernel.clone()), ..spec.clone() }
    }

    /// The two sides, if this and `after` are the same diff.
    pub(super) fn diff_sides(&self, after: &Kernel, spec: &LaunchSpec) -> Result<Option<[Kernel; 2]>> {
        if self.input.bytes != after.input.bytes {
            return Ok(None);
        }
        let side = |kernel: &Kernel, input| Kernel { input: Arc::new(input), ..kernel.clone() };
        let sides = self.input.diff_sides(&self.spec(spec)).map_err(Error::of)?;
        Ok(sides.map(|[old, new]| [side(self, old), side(after, new)]))
    }

    pub(super) fn built(&self, given: &crate::cli::Settings) -> Result<wavesim_compare::BuiltProgram> {
        self.input.kernel(&self.build.clone().for_machine(&given.options), &self.spec(&given.spec)).map_err(Error::of)
    }
}
