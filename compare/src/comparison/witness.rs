//! Makes a race really happen: AFTER runs again and again with its loads landing when the model
//! returns them, and its waves held up at random.
//!
//! Trial N is trial 0 of the seed plus N, so that one failure can be repeated on its own.

use rayon::prelude::*;

use super::result::{Difference, Mismatch, Witness};
use super::trials::{Finish, Trials};
use crate::error::Result;
use crate::spec::Candidate;

const DEFAULT_TRIALS: u32 = 100;

impl Trials<'_> {
    pub fn witness(&mut self) -> Result<Witness> {
        let options = self.experiment.options;
        let seed = |trial: u32| options.seed.wrapping_add(trial.into());
        let attempt = |trial: u32| {
            let inputs = self.experiment.typical_inputs(seed(trial))?;
            let before = self.execute(0, &inputs, None, None);
            let after = self.execute(1, &inputs, self.provoking(seed(trial)).as_ref(), None);
            let mismatch = match self.finish(true, &inputs, [&before, &after]) {
                Finish::Discarded | Finish::Undefined | Finish::Unknown(_) => return Ok(None),
                Finish::AfterFaults(fault) => Some(Mismatch::Fault(fault)),
                Finish::Compared(tally) => tally.mismatch().map(Mismatch::Value),
            };
            Ok(Some((trial, mismatch, after.torn)))
        };
        let trials = (0..options.trials.unwrap_or(DEFAULT_TRIALS)).into_par_iter();
        let results: Vec<_> = trials.map(attempt).collect::<Result<_>>()?;
        let mut witness = Witness::default();
        for (trial, mismatch, torn) in results.into_iter().flatten() {
            let Some(mismatch) = mismatch else {
                witness.right += 1;
                continue;
            };
            *if torn { &mut witness.torn } else { &mut witness.wrong } += 1;
            if witness.seed.is_none() {
                witness.seed = Some(seed(trial));
                let inputs = self.experiment.typical_inputs(seed(trial))?;
                let found =
                    self.explain(Candidate::of_trial(trial), inputs, mismatch, [None, self.provoking(seed(trial))]);
                // The witness's seed is what repeats this.
                self.difference = Some(Difference { repeat: Vec::new(), ..found });
            }
        }
        Ok(witness)
    }
}
