//! The result of running passes.

use wavesim_isa::{Error, LoadOptions, Module, PassReport, Program, Reg};

use crate::post_ra;

#[derive(Clone, Debug)]
pub struct Transformed {
    pub assembly: String,
    /// The program that `assembly` reads back as, so its line numbers refer to that text.
    pub program: Program,
    /// What each pass did, in order.
    pub reports: Vec<PassReport>,
    /// The result registers of a MIR fragment, in an order that does not depend on the passes.
    pub live_out: Option<Vec<Reg>>,
}

impl Transformed {
    /// Writes `function` as assembly and reads it back under the name `label`.
    pub fn new(label: &str, function: &post_ra::Function, reports: Vec<PassReport>) -> Result<Self, Error> {
        let assembly = function.to_assembly();
        let options = LoadOptions { chip: Some(function.target), ..LoadOptions::for_wave_size(function.wave_size) };
        let program = Module::load(label, assembly.as_bytes(), options)?.program(None)?;
        Ok(Self { assembly, program, reports, live_out: None })
    }
}
