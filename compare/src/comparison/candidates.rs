//! Judges one [`Candidate`], wherever it came from, and makes it small if it shows a difference.
//!
//! A candidate is only a suggestion. It counts once the launch allows it, an ordinary run of both sides differs on it,
//! and BEFORE is [clean](super::fairness) on it. So a mistake in whatever suggested it cannot raise a false alarm.

use wavesim_sim::FaultKind;
use wavesim_sim::exec::Execution;

use super::outputs::Tally;
use super::result::Mismatch;
use super::trials::{Finish, Trials};
use crate::coverage::Coverage;
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::spec::{Bits, Candidate, Input};
use crate::work::{self, DISPUTE_FACTOR, SETUP_WORK};

/// AFTER may take this many times as many as BEFORE did. Beyond that the candidate shows nothing, since one side may
/// rightly have a closed form for what the other counts up to.
const PATIENCE: u64 = 16;
/// The [work](crate::work) that may go into making one candidate small.
const SHRINKING_WORK: u64 = 12_000_000;
/// A grid of up to this many workgroups is run whole, to confirm a difference in a part of it.
const LARGEST_WHOLE_GRID: u64 = 64;

/// A candidate that has run.
pub(super) struct Judged {
    pub standing: Standing,
    pub work: u64,
}

pub(super) enum Standing {
    /// The launch does not allow it, or one side has no result on it.
    SetAside,
    Agrees {
        bytes: u64,
        coverage: [Coverage; 2],
    },
    /// The outputs differ, although the input may yet prove unfair.
    Differs(Box<(Inputs, Mismatch)>),
}

impl Trials<'_> {
    /// Runs both sides on candidates of which nothing is known, until one is the difference or the `work` is done.
    /// `typical` is a run of BEFORE, which tells the work of an instruction.
    pub(super) fn try_candidates(&mut self, candidates: Vec<Candidate>, typical: &Execution, work: u64) -> Result<()> {
        let weight = work::of_values(self.programs[0], typical).div_ceil(typical.instructions.max(1)).max(1);
        let mut left = work;
        for candidate in candidates {
            let budget = (left / 4 / weight).max(self.budget).min(self.experiment.exec_options().budget);
            let judged = self.judge_candidate(&candidate, budget)?;
            left = left.saturating_sub(judged.work);
            if self.record_candidate(candidate, judged.standing, budget)? || left == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Runs exactly what the user asks for with `--repeat`.
    pub(super) fn repeat(&mut self, candidate: &Candidate) -> Result<()> {
        let experiment = self.experiment;
        if candidate.overrides.is_empty() {
            return self.try_only(candidate.trial);
        }
        experiment.inputs_for(candidate)?.map_err(|refusal| Error::Usage(format!("--repeat: {refusal}")))?;
        match self.judge_candidate(candidate, experiment.exec_options().budget)?.standing {
            Standing::Agrees { bytes, coverage } => self.add_agreement(candidate, bytes, &coverage),
            Standing::Differs(found) if self.is_fair(candidate.trial, &found.0)? => {
                self.add_difference(candidate.clone(), *found);
            }
            _ => self.unjudged = Some("the sides have no defined result to compare on the input of --repeat".into()),
        }
        (self.evidence.trials, self.evidence.variations) = (u32::from(self.unjudged.is_none()), 0);
        Ok(())
    }

    /// Runs both sides. BEFORE may take `budget` instructions in each workgroup.
    pub(super) fn judge_candidate(&self, candidate: &Candidate, budget: u64) -> Result<Judged> {
        let experiment = self.experiment;
        let Ok(inputs) = experiment.inputs_for(candidate)? else {
            return Ok(Judged { standing: Standing::SetAside, work: SETUP_WORK });
        };
        let before = experiment.attempt(0, &inputs.launch, budget);
        let mut work = work::of_run(self.programs[0], &before.execution);
        if before.execution.fault.is_some() || before.out_of_bounds {
            return Ok(Judged { standing: Standing::SetAside, work });
        }
        let patience = (PATIENCE * before.execution.instructions + self.budget).min(experiment.exec_options().budget);
        let after = experiment.attempt(1, &inputs.launch, patience);
        work += work::of_run(self.programs[1], &after.execution);
        let finish = self.finish(false, &inputs, [&before.execution, &after.execution]);
        if matches!(&finish, Finish::Undefined | Finish::Compared(Tally { is_of_other_outcome: true, .. })) {
            work *= DISPUTE_FACTOR;
        }
        let mismatch = match finish {
            Finish::AfterFaults(fault) if fault.kind != FaultKind::Budget => Mismatch::Fault(fault),
            Finish::Compared(tally) => match tally.mismatch() {
                Some(mismatch) => Mismatch::Value(mismatch),
                None if tally.unjudged.is_some() => return Ok(Judged { standing: Standing::SetAside, work }),
                None => {
                    let coverage = [before.coverage, after.coverage];
                    return Ok(Judged { standing: Standing::Agrees { bytes: tally.compared, coverage }, work });
                }
            },
            _ => return Ok(Judged { standing: Standing::SetAside, work }),
        };
        Ok(Judged { standing: Standing::Differs(Box::new((inputs, mismatch))), work })
    }

    /// Adds a judged candidate to the evidence, and returns whether it is the difference.
    pub(super) fn record_candidate(&mut self, candidate: Candidate, standing: Standing, budget: u64) -> Result<bool> {
        let found = match standing {
            Standing::SetAside => return Ok(false),
            Standing::Agrees { bytes, coverage } => {
                self.add_agreement(&candidate, bytes, &coverage);
                return Ok(false);
            }
            Standing::Differs(found) => *found,
        };
        let mut shrinker = Shrinker { trials: self, budget, work: 0, best: candidate, found };
        if !shrinker.make_fair()? {
            return Ok(false);
        }
        shrinker.shrink()?;
        let Shrinker { best, found, .. } = shrinker;
        if self.agree_on_whole_grid(&best, &found.0, budget)? {
            return Ok(false);
        }
        self.evidence.variations += 1;
        self.add_difference(best, found);
        Ok(true)
    }

    fn add_agreement(&mut self, candidate: &Candidate, bytes: u64, coverage: &[Coverage; 2]) {
        self.evidence.variations += 1;
        self.evidence.bytes_compared += bytes;
        if [0, 1].map(|side| self.coverage[side].add(&coverage[side])).contains(&true) {
            self.candidates_worth_checking.push(candidate.clone());
        }
    }

    fn add_difference(&mut self, candidate: Candidate, (inputs, mismatch): (Inputs, Mismatch)) {
        let timing = self.experiment.quiet_timing();
        self.difference = Some(self.explain(candidate, inputs, mismatch, [timing.clone(), timing]));
    }

    /// Two kernels may deal out the same work to their workgroups in different orders. Then only a part differs.
    fn agree_on_whole_grid(&self, candidate: &Candidate, inputs: &Inputs, budget: u64) -> Result<bool> {
        let grid = inputs.launch.grid();
        let count = grid.iter().fold(1, |count: u64, &size| count.saturating_mul(size.into()));
        if grid == inputs.launch.groups || count > LARGEST_WHOLE_GRID {
            return Ok(false);
        }
        let whole = (0..3).fold(candidate.clone(), |whole, axis| {
            let whole = whole.without(Input::FirstGroup(axis)).without(Input::LaterGroups(axis));
            whole.with(Input::Groups(axis), grid[axis].into())
        });
        let Ok(inputs) = self.experiment.inputs_for(&whole)? else { return Ok(false) };
        let agrees = matches!(self.judge_candidate(&whole, budget)?.standing, Standing::Agrees { .. });
        Ok(agrees && self.is_fair(whole.trial, &inputs)?)
    }
}

/// Replaces a candidate that differs by simpler ones that still do.
struct Shrinker<'a> {
    trials: &'a Trials<'a>,
    budget: u64,
    work: u64,
    best: Candidate,
    found: (Inputs, Mismatch),
}

impl Shrinker<'_> {
    /// Takes `other` as the best so far if it is fair and differs.
    fn accept(&mut self, other: Candidate) -> Result<bool> {
        if self.work > SHRINKING_WORK || other == self.best {
            return Ok(false);
        }
        let judged = self.trials.judge_candidate(&other, self.budget)?;
        self.work += judged.work;
        let Standing::Differs(found) = judged.standing else { return Ok(false) };
        // The checks take several runs of their own.
        self.work += 4 * judged.work;
        let is_fair = self.trials.is_fair(other.trial, &found.0)?;
        if is_fair {
            (self.best, self.found) = (other, *found);
        }
        Ok(is_fair)
    }

    /// If work-items race on the candidate, one of them alone may still show the difference.
    fn make_fair(&mut self) -> Result<bool> {
        if self.trials.is_fair(self.best.trial, &self.found.0)? {
            return Ok(true);
        }
        let one_group = (0..3).fold(self.best.clone(), |one, axis| one.with(Input::Groups(axis), 1));
        let one_item = (0..3).fold(one_group.clone(), |one, axis| one.with(Input::Block(axis), 1));
        Ok(self.found.0.launch.group_count() > 1 && self.accept(one_group)? || self.accept(one_item)?)
    }

    fn shrink(&mut self) -> Result<()> {
        self.drop_overrides()?;
        if self.accept(Candidate { trial: 0, ..self.best.clone() })? {
            self.drop_overrides()?;
        }
        for (input, bits) in self.best.overrides.clone() {
            self.simplify(input, bits)?;
        }
        self.drop_overrides()
    }

    /// Drops ever shorter stretches of the overrides, since a solver may give thousands of which few matter.
    fn drop_overrides(&mut self) -> Result<()> {
        let mut stretch = self.best.overrides.len();
        while stretch > 0 && self.work <= SHRINKING_WORK {
            let inputs: Vec<Input> = self.best.overrides.keys().copied().collect();
            for dropped in inputs.chunks(stretch) {
                self.accept(dropped.iter().fold(self.best.clone(), |rest, &input| rest.without(input)))?;
            }
            stretch /= 2;
        }
        Ok(())
    }

    /// Looks for the least power of two that does as well as a value, and else for the value with fewer bits set.
    fn simplify(&mut self, input: Input, Bits { value, bytes }: Bits) -> Result<()> {
        let plan = &self.trials.experiment.plan;
        let is_pointer = plan.kernel_arguments().any(|it| it.pointer.is_some() && input == Input::Kernarg(it.offset));
        let mut accept = |value: u64| self.accept(self.best.clone().with_bits(input, Bits::new(value, bytes)));
        if is_pointer || value == 0 || accept(0)? {
            return Ok(());
        }
        let top = value.ilog2();
        if value.is_power_of_two() || accept(1 << top)? {
            let (mut least, mut known) = (0, top);
            while least < known {
                let middle = (least + known) / 2;
                if accept(1 << middle)? { known = middle } else { least = middle + 1 }
            }
            return Ok(());
        }
        for cleared in [4, 12].into_iter().filter_map(|kept| top.checked_sub(kept)) {
            if accept(value >> cleared << cleared)? {
                break;
            }
        }
        Ok(())
    }
}
