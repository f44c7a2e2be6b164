//! Keeps made-up inputs that break a kernel's own assertions out of the trial that is timed and reported.
//!
//! An assertion says what the kernel expects of its caller. Any later trial that trips one of BEFORE's is set aside, as
//! is every trial that BEFORE does not finish.

use wavesim_isa::Opcode;
use wavesim_sim::exec;
use wavesim_sim::{Fault, Launch};

use super::Experiment;
use crate::error::Result;
use crate::inputs::TrialParams;

/// How many other sets of inputs are tried.
const ATTEMPTS: u32 = 200;
/// An assertion that has held for this many instructions is taken to hold.
const BUDGET: u64 = 200_000;

impl Experiment<'_> {
    pub(super) fn satisfy_assertions(&mut self) -> Result<()> {
        let can_trap = self.programs[0].code.iter().any(|statement| statement.instruction.opcode == Opcode::s_trap);
        if !can_trap
            || !self.plan.varies
            || !self.first_fault(&self.inputs.launch).is_some_and(|fault| fault.is_assertion())
        {
            return Ok(());
        }
        for number in 1..=ATTEMPTS {
            let mut inputs = self.plan.inputs(TrialParams { number, ..self.typical })?;
            (inputs.launch.groups, inputs.launch.block) = (self.inputs.launch.groups, self.inputs.launch.block);
            if self.first_fault(&inputs.launch).is_none() {
                inputs.notes.push("the inputs that were chosen first tripped an assertion, so others were".into());
                (self.typical.number, self.inputs) = (number, inputs);
                return Ok(());
            }
        }
        self.inputs
            .notes
            .push("all inputs that were tried trip an assertion; give ones that meet it with --arg".into());
        Ok(())
    }

    fn first_fault(&self, launch: &Launch) -> Option<Fault> {
        let options = exec::ExecOptions { budget: BUDGET, ..self.untimed_options() };
        exec::execute_group(self.programs[0], launch, &options, 0).fault
    }
}
