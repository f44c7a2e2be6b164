//! Passes over code with physical registers.

mod function;

pub use function::{Address, Block, Data, Function, Item, MemoryFacts};
use wavesim_isa::{Error, Program};

use crate::{Pass, Report, Schedule};

/// The registers in use as an instruction issues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Pressure {
    pub vgprs: u32,
    pub sgprs: u32,
}

/// One entry for each statement of `program.code`.
pub fn pressure(program: &Program) -> Vec<Pressure> {
    vec![Pressure::default(); program.code.len()]
}

impl Function {
    pub fn from_program(program: &Program) -> Result<Self, Error> {
        Err(Error::in_file(&program.source.name, "cannot be transformed yet"))
    }

    pub fn to_assembly(&self) -> String {
        String::new()
    }

    /// Runs a pass that works on physical registers.
    pub fn run(&mut self, pass: &Pass) -> Result<Report, String> {
        Err(format!("`{pass}` is not built yet"))
    }

    pub fn schedule(&mut self, _options: Schedule) -> Report {
        Report::default()
    }

    pub fn insert_waits(&mut self) {}

    pub fn cure_hazards(&mut self) {}

    pub fn insert_delays(&mut self) {}
}
