//! A program together with how it was made.

use std::sync::Arc;

use wavesim_isa::{PassReport, Program, Reg};

/// A program that is ready to run. Cloning is cheap.
///
/// Where it was compiled or transformed, the program's source is the assembly that came out.
#[derive(Clone, Debug)]
pub struct BuiltProgram {
    /// The file and what was done to it, for reports.
    pub label: String,
    pub program: Arc<Program>,
    /// The results of a fragment, in order, where its source names them.
    pub live_out: Option<Vec<Reg>>,
    /// It was finished from MIR, whose every body ends in `S_ENDPGM` whether or not the wave does.
    pub is_mir: bool,
    /// What each built-in pass did.
    pub reports: Vec<PassReport>,
}

impl From<Program> for BuiltProgram {
    fn from(program: Program) -> Self {
        Self {
            label: program.source.name.clone(),
            program: Arc::new(program),
            live_out: None,
            is_mir: false,
            reports: Vec::new(),
        }
    }
}
