//! One kernel, run once.

use wavesim_sim::Outcome;

use crate::inputs::Inputs;
use crate::spec::Array;
use crate::{Error, Kernel, LaunchSpec, Options, Result};

#[derive(Debug)]
pub struct Run {
    pub kernel: Kernel,
    pub inputs: Inputs,
    /// Values, timing, findings, and the fault if there was one.
    pub outcome: Outcome,
}

/// Runs a kernel, and writes the buffers that `spec` asks for unless it faults.
pub fn run(_kernel: &Kernel, _spec: &LaunchSpec, _options: &Options) -> Result<Run> {
    Err(Error::Usage("not built yet".into()))
}

impl Run {
    /// The final contents of the buffer with this position or name.
    ///
    /// An unbounded buffer ends with the last element that was written.
    pub fn output(&self, _argument: &str) -> Result<Array> {
        Err(Error::Usage("not built yet".into()))
    }
}
