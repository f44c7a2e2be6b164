//! Which chips' code can run.

use crate::Invalid;
use crate::error::{bail, excerpt};

/// The chips whose code runs, best first. The others differ from gfx1100 only in size and speed.
pub(crate) const SUPPORTED: [&str; 5] = ["gfx1100", "gfx11-generic", "gfx1101", "gfx1102", "gfx1103"];

/// The chip in a target name such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub(crate) fn chip_of(target: &str) -> Option<&str> {
    target[target.rfind("gfx")?..].split(':').next()
}

/// Refuses code for another chip, and gives a note for a close relative.
pub(crate) fn accept(chip: &str) -> Result<Option<String>, Invalid> {
    match SUPPORTED.iter().position(|&supported| supported == chip) {
        Some(0) => Ok(None),
        Some(_) => Ok(Some(format!("the code is for {chip}; it runs and is timed as gfx1100"))),
        None => bail!("the code is for {}, and only gfx1100 (RDNA3) is simulated", excerpt(chip)),
    }
}
