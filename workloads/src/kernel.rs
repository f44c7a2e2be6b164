//! From a file of any kind to a program that can run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavesim_isa::{LoadOptions, Module, Program, Reg, WaveSize};

use crate::llvm::{self, Kind, Llc};
use crate::{Error, LaunchSpec, Result, files};

/// A file of assembly, a code object, MIR or LLVM IR. Its content tells which.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// How an input is turned into code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Build {
    /// Built-in passes, separated by commas.
    pub passes: Option<String>,
    /// For LLVM IR. MIR goes through llc only if this or `llc_flags` is given.
    pub llc: Option<PathBuf>,
    pub llc_flags: Option<String>,
}

/// A program that is ready to run. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The file and what was done to it, for reports.
    pub label: String,
    pub program: Arc<Program>,
    /// The results of a fragment, in order, where its source names them.
    pub live_out: Option<Vec<Reg>>,
}

impl From<Program> for Kernel {
    fn from(program: Program) -> Self {
        Self { label: program.source.name.clone(), program: Arc::new(program), live_out: None }
    }
}

impl Input {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// Reads a file; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let name = if path == Path::new("-") { files::STDIN.to_owned() } else { path.display().to_string() };
        Ok(Self { name, bytes: files::read(path)? })
    }

    /// The kernel that `spec` names, or the only one.
    pub fn kernel(&self, build: &Build, spec: &LaunchSpec) -> Result<Kernel> {
        Ok(self.module(build, spec)?.program(spec.kernel.as_deref())?.into())
    }

    fn module(&self, build: &Build, spec: &LaunchSpec) -> Result<Module> {
        let options = LoadOptions { wave_size: spec.wave_size.map(wave_size).transpose()? };
        if let Some(Kind::Ir | Kind::Bitcode) = llvm::kind(&self.bytes) {
            let flags = llvm::split_flags(build.llc_flags.as_deref().unwrap_or(""))?;
            let compiled = Llc::find(build.llc.as_deref())?.with_flags(flags).compile(&self.name, &self.bytes)?;
            return Ok(Module::load(&self.name, compiled.text.as_bytes(), options)?);
        }
        Ok(Module::load(&self.name, &self.bytes, options)?)
    }
}

fn wave_size(lanes: u32) -> Result<WaveSize> {
    match lanes {
        32 => Ok(WaveSize::Wave32),
        64 => Ok(WaveSize::Wave64),
        _ => Err(Error::Usage(format!("the wave size is 32 or 64, not {lanes}"))),
    }
}
