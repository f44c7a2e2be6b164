//! Passes that turn one program into another.
//!
//! [`post_ra`] works on code with physical registers, as it is after register allocation. [`mir`] works on LLVM MIR
//! with virtual registers, and has a small back end that lowers it to a [`post_ra::Function`]. Either way the result is
//! written as assembly and read back, so the text that the user gets is exactly what is simulated.

pub mod mir;
mod pass;
pub mod post_ra;
mod report;
mod transformed;

use wavesim_isa::{Error, Program};

pub use mir::MirInput;
pub use pass::{AddressOrder, LaneMasks, Pass, PassError, Schedule, SharedHalf, VopdGuard};
pub use transformed::Transformed;

/// What passes are applied to.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Assembly or a code object, already read.
    Program(&'a Program),
    Mir(MirInput<'a>),
}

/// Runs `passes` in order. MIR then goes through the stages of the back end that it still lacks.
pub fn apply(input: Input<'_>, passes: &[Pass]) -> Result<Transformed, Error> {
    match input {
        Input::Program(program) => apply_to_program(program, passes),
        Input::Mir(mir) => Ok(mir::apply(mir, passes)?),
    }
}

fn apply_to_program(program: &Program, passes: &[Pass]) -> Result<Transformed, Error> {
    let file = &program.source.name;
    let mut function = post_ra::Function::from_program(program)?;
    let run = |pass: &Pass| function.run(pass).map_err(|message| Error::in_file(file, message));
    let reports = passes.iter().map(run).collect::<Result<_, _>>()?;
    let mut transformed = Transformed::new(&Pass::label(file, passes), &function, reports)?;
    transformed.program.notes.clone_from(&program.notes);
    Ok(transformed)
}
