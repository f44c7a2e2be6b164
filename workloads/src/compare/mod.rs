//! Two kernels on the same inputs.

mod result;

pub use result::{
    Comparison, Difference, Evidence, Location, Mismatch, Outputs, ValueMismatch, Verdict, Witness, Writer,
};

use crate::{Error, Kernel, LaunchSpec, Options, Result};

pub fn compare(_before: &Kernel, _after: &Kernel, _spec: &LaunchSpec, _options: &Options) -> Result<Comparison> {
    Err(Error::Usage("not built yet".into()))
}
