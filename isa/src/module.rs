//! A file's kernels.

use crate::{Error, Instruction, Program, WaveSize};

#[derive(Clone, Copy, Debug, Default)]
pub struct LoadOptions {
    /// The wave size where the file does not say.
    pub wave_size: Option<WaveSize>,
}

/// Everything in one file of assembly, one code object, or one library of them.
#[derive(Clone, Debug)]
pub struct Module {}

impl Module {
    /// Reads assembly, a code object, an offload bundle or a host library, told by content.
    pub fn load(name: &str, _bytes: &[u8], _options: LoadOptions) -> Result<Module, Error> {
        Err(Error::in_file(name, "cannot be read yet"))
    }

    /// In file order. A fragment has one.
    pub fn kernel_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Decodes the kernel of this name, or the only one.
    pub fn program(&self, _kernel: Option<&str>) -> Result<Program, Error> {
        Err(Error::in_file("", "cannot be read yet"))
    }
}

impl Program {
    /// The only kernel of a text, or the fragment that it is.
    pub fn from_text(name: &str, text: &str) -> Result<Program, Error> {
        Module::load(name, text.as_bytes(), LoadOptions::default())?.program(None)
    }
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.opcode.name())
    }
}
