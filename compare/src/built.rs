//! A program together with how it was made.

use std::sync::Arc;

use wavesim_isa::{PassReport, Program};

/// A program that is ready to run. Cloning is cheap.
///
/// Where it was compiled or transformed, the program's source is the assembly that came out.
#[derive(Clone, Debug)]
pub struct BuiltProgram {
    /// The file and what was done to it, for reports.
    pub label: String,
    pub program: Arc<Program>,
    /// What each built-in pass did.
    pub reports: Vec<PassReport>,
}

impl From<Program> for BuiltProgram {
    fn from(program: Program) -> Self {
        Self { label: program.source.name.clone(), program: Arc::new(program), reports: Vec::new() }
    }
}
