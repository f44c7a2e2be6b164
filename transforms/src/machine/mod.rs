//! Passes over LLVM MIR, and the small back end that turns it into code with physical registers.

use wavesim_isa::WaveSize;
use wavesim_isa::mir::{Error, Function, Module};

/// What `coalesce` does with the copy of a 16-bit half that several registers share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SharedHalf {
    #[default]
    Auto,
    Keep,
    Merge,
}

/// How `dead-lanes` maps a slot of a `REG_SEQUENCE` onto its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Masks {
    #[default]
    BySource,
    BySlot,
}

/// Something that a pass did, which its user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The line of the MIR file that it is about.
    pub line: u32,
    pub message: String,
}

/// A function of MIR on its way through the passes.
#[derive(Clone, Debug)]
pub struct Machine {
    module: Module,
    function: Function,
}

impl Machine {
    pub fn read(name: &str, text: &str, kernel: Option<&str>, wave_size: Option<WaveSize>) -> Result<Machine, Error> {
        let module = Module::parse(name, text)?;
        let function = module.function(kernel, wave_size)?;
        Ok(Machine { module, function })
    }

    pub fn dead_lanes(&mut self, _masks: Masks) -> Result<Vec<Remark>, Error> {
        Err(self.function.unsupported(0, "dead-lanes"))
    }

    pub fn coalesce(&mut self, _shared_half: SharedHalf) -> Result<Vec<Remark>, Error> {
        Err(self.function.unsupported(0, "coalesce"))
    }

    /// The whole file, with the function as it now stands.
    pub fn to_mir(&self) -> String {
        self.module.write(&self.function)
    }
}
