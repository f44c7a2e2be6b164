//! Differences that BEFORE's IR excuses: on inputs where it is undefined, and in outputs that it leaves open.
//!
//! The IR runs only for a trial on which the sides differ. What it excuses may be all that the trials had to show, so
//! AFTER is then held against the IR itself, on inputs that are chosen to keep it defined.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wavesim_sim::exec::Execution;

use super::outputs::Sample;
use crate::experiment::Experiment;
use crate::inputs::Inputs;
use crate::options::Tolerance;
use crate::validation::{Effort, Reference};

/// Which excuses any trial has needed.
#[derive(Default)]
pub struct IrExcuses {
    undefined: AtomicBool,
    open: AtomicBool,
    margin: AtomicBool,
}

/// BEFORE's IR on one trial.
pub struct IrOpinion<'a> {
    experiment: &'a Experiment<'a>,
    inputs: &'a Inputs,
    executions: [&'a Execution; 2],
    excuses: &'a IrExcuses,
    reference: OnceCell<Reference>,
}

impl IrExcuses {
    pub fn on_trial<'a>(
        &'a self,
        experiment: &'a Experiment<'a>,
        inputs: &'a Inputs,
        executions: [&'a Execution; 2],
    ) -> IrOpinion<'a> {
        IrOpinion { experiment, inputs, executions, excuses: self, reference: OnceCell::new() }
    }

    /// Why trials that have no other difference do not show that the sides are equal.
    pub fn doubt(&self, experiment: &Experiment) -> Option<String> {
        if ![&self.undefined, &self.open, &self.margin].iter().any(|excuse| excuse.load(Relaxed)) {
            return None;
        }
        Some(match experiment.validate_side(1, Effort::USUAL) {
            Ok(after) if after.violation.is_some() => {
                "the sides differ only where the IR lets them, but on other inputs AFTER gives what the IR does not \
                 allow; `validate` shows that"
                    .into()
            }
            _ if self.margin.load(Relaxed) => {
                "a float differs, and the IR lets the compiler choose the rounding; give --ulps or --rtol".into()
            }
            Ok(after) => format!("the sides differ where the IR lets them, and {}", after.reason?),
            Err(error) => format!("the sides differ where the IR lets them, and {error}"),
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let notes = [
            (&self.undefined, "the sides differ on inputs on which the IR is undefined; those were set aside"),
            (&self.open, "some outputs differ where the IR allows both values, as for poison; they count as equal"),
        ];
        notes.into_iter().filter(|(excuse, _)| excuse.load(Relaxed)).map(|(_, note)| note.into())
    }
}

impl IrOpinion<'_> {
    fn reference(&self) -> &Reference {
        self.reference.get_or_init(|| Reference::of(self.experiment, self.inputs, self.executions))
    }

    pub fn is_undefined(&self) -> bool {
        let is_undefined = matches!(self.reference(), Reference::Undefined);
        self.excuses.undefined.fetch_or(is_undefined, Relaxed);
        is_undefined
    }

    /// Whether the IR allows the values that both sides have in an element.
    pub fn allows_both(&self, sample: &Sample) -> bool {
        let Reference::Defined(allowed) = self.reference() else { return false };
        let differing = sample.read(0, self.executions[0]) ^ sample.read(1, self.executions[1]);
        if differing == 0 || !allowed.covers(&sample.location, differing, self.executions[0]) {
            return false;
        }
        let is_excused = !allowed.has_margins || self.may_round_differently();
        let excuse = if allowed.has_margins { &self.excuses.margin } else { &self.excuses.open };
        excuse.fetch_or(is_excused, Relaxed);
        is_excused
    }

    /// A margin is generous. So it excuses only two builds of one IR that has fast-math flags, and only if the user has
    /// set no tolerance.
    fn may_round_differently(&self) -> bool {
        let idioms = self.experiment.built[0].program.idioms;
        (idioms.relaxes_rounding || idioms.relaxes_special_values)
            && self.experiment.options.tolerance == Tolerance::default()
            && self.experiment.has_one_ir()
    }
}
