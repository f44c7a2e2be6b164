//! Puts a validation to the prover, and tries the inputs on which it says that the code may be wrong.

use wavesim_prove::{Problem, Proof, Specification, prove_refinement};

use super::Trials;
use super::trial::Validator;
use crate::comparison::proof::{MOST_COUNTEREXAMPLES, candidate, preserved, static_doubt};
use crate::comparison::{Claim, Unproved};
use crate::error::Result;
use crate::spec::Input;

impl Trials<'_> {
    /// Tries to prove what the trials suggest, in about `steps`. If a counterexample holds up, it is the violation.
    pub(super) fn prove(&mut self, steps: u64) -> Result<Claim> {
        let Validator { experiment, program, function, ref arguments, .. } = *self.validator;
        let (plan, launch, options) = (&experiment.plan, &experiment.inputs.launch, experiment.options);
        if steps == 0 || experiment.spec.repeat.is_some() {
            return Ok(Claim::Tested(Unproved::NotTried));
        }
        let problem = Problem {
            grid_is_given: experiment.spec.groups.is_some(),
            arguments: &plan.assumed_arguments(program),
            given: &plan.assumed_registers(launch),
            kept: plan.laid_out_registers(),
            outputs: &preserved([program; 2]),
            live_scratch: plan.call.as_ref().map_or(0..0, |call| call.callers_scratch.clone()),
            end_is_nominal: !plan.is_kernel,
            solver: options.solver.as_deref(),
            ..Problem::new([program; 2], launch, steps)
        };
        let outcome = prove_refinement(&problem, Specification { function, offsets: &arguments.kernarg_offsets() });
        for found in outcome.counterexamples.iter().take(MOST_COUNTEREXAMPLES) {
            // The other lanes keep the inputs of a trial, which may now be undefined.
            let whole = candidate(found, &experiment.inputs, plan.is_kernel);
            let alone = (!plan.is_kernel).then(|| whole.clone().with(Input::Exec, 1 << (found.item % 64)));
            for candidate in alone.into_iter().chain([whole]) {
                if self.violation.is_none() && experiment.inputs_for(&candidate)?.is_ok() {
                    self.make(&candidate)?;
                }
            }
        }
        Ok(match outcome.proof {
            Proof::Open(obstacle) | Proof::Bounded { obstacle, .. } => Claim::Tested(Unproved::Obstacle(obstacle)),
            Proof::Complete => static_doubt([program; 2], options.checks.clone().unwrap_or_default())
                .map_or(Claim::Proved, |statement| Claim::Tested(Unproved::StaticFinding { statement })),
        })
    }
}
