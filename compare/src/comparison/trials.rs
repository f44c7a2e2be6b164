//! Runs both sides on one set of inputs after another, until they differ.

use std::ops::Range;

use rayon::prelude::*;
use wavesim_isa::{Entry, Program};
use wavesim_sim::exec::{self, Execution};
use wavesim_sim::timing::{self, Jitter};
use wavesim_sim::{Fault, FaultKind, Launch};

use super::by_ir::{IrExcuses, IrOpinion};
use super::outcomes::{Dispute, Standing};
use super::outputs::{Judge, Tally};
use super::result::{Difference, Evidence, Mismatch, StrayLoad};
use super::writer::WriterSearch;
use crate::coverage::Coverage;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::inputs::{FIRST_PARTIAL_TRIAL, Inputs};
use crate::run::Run;
use crate::spec::Candidate;
use crate::validation::Conformance;

/// A side that takes this many times the other's instructions is held to loop forever.
const ENDLESS: u64 = 100;
/// The most trials whose results are held at once.
const LARGEST_BATCH: u32 = 256;

/// How one trial went.
pub enum Finish {
    /// BEFORE did not finish or left its memory, so the kernel is not meant for these inputs.
    Discarded,
    /// The outputs differ, but only where BEFORE has no defined result.
    Undefined,
    AfterFaults(Fault),
    /// AFTER stopped for a reason that says nothing about it.
    Unknown(Fault),
    Compared(Tally),
}

/// An exploring trial, once it has run.
struct Explored {
    finish: Finish,
    coverage: [Coverage; 2],
    /// For each side, whether something beside new code calls for its findings on these inputs.
    is_suspect: [bool; 2],
    stray_load: Option<StrayLoad>,
}

/// The trials so far.
pub struct Trials<'a> {
    pub experiment: &'a Experiment<'a>,
    pub programs: [&'a Program; 2],
    pub judge: &'a Judge<'a>,
    pub evidence: Evidence,
    pub coverage: [Coverage; 2],
    /// For each side, the exploring trials that did something new, and so are worth checking.
    pub worth_checking: [Vec<u32>; 2],
    /// The candidates that reached new code.
    pub candidates_worth_checking: Vec<Candidate>,
    pub listed_variations_tried: usize,
    /// The instructions that BEFORE may take in one workgroup of an exploring trial.
    pub budget: u64,
    pub difference: Option<Difference>,
    /// Why the sides may differ even if no trial shows it.
    pub unjudged: Option<String>,
    /// The first trial whose outputs differ only where BEFORE has no defined result.
    pub undefined: Option<u32>,
    pub ir_excuses: IrExcuses,
    /// BEFORE may finish under other timing where it faults under this one.
    before_is_racy: bool,
    was_suspect: [bool; 2],
    next: u32,
}

/// Whether a fault shows that a side is wrong, when the other side finished with this execution.
pub fn is_telling(fault: &Fault, stopped: &Execution, other: &Execution) -> bool {
    match fault.kind {
        FaultKind::Unsupported | FaultKind::Cancelled => false,
        FaultKind::Budget => stopped.instructions / ENDLESS >= other.instructions,
        _ => true,
    }
}

impl<'a> Trials<'a> {
    /// `before` is the reported run of that side.
    pub fn new(experiment: &'a Experiment<'a>, judge: &'a Judge<'a>, before: &Run) -> Self {
        let mut errors = before.outcome.findings.iter().filter(|finding| finding.is_error());
        Self {
            experiment,
            programs: judge.programs,
            judge,
            evidence: Evidence::default(),
            coverage: judge.programs.map(Coverage::none),
            worth_checking: Default::default(),
            candidates_worth_checking: Vec::new(),
            listed_variations_tried: 0,
            budget: experiment.exec_options().budget,
            difference: None,
            unjudged: experiment.plan.unjudged.clone().or_else(|| judge.scope.unjudged.clone()),
            undefined: None,
            ir_excuses: IrExcuses::default(),
            before_is_racy: errors.any(|error| error.rule.is_about_pending_loads() || error.rule.is_about_races()),
            was_suspect: [false; 2],
            next: 0,
        }
    }

    /// Takes trial 0 from the reported runs, where running it again would be slow or tell nothing new.
    pub fn reuse(&mut self, runs: [&Run; 2]) -> Result<()> {
        let executions = runs.map(|run| &run.outcome.execution);
        let is_settled = match executions.map(|execution| execution.fault.is_some()) {
            // Timing changes the order of the waves, and with it the result of a race that both sides have.
            [false, false] => {
                let agrees = || self.judge.tally(&self.experiment.inputs, executions, &|_| None).agrees();
                self.experiment.is_large() && (runs[0].outcome.timing.is_none() || agrees())
            }
            _ => true,
        };
        if is_settled {
            let (finish, coverage) =
                (self.finish(true, &self.experiment.inputs, executions), executions.map(Coverage::from_counts));
            self.record(Explored { finish, coverage, is_suspect: [false; 2], stray_load: None })?;
        }
        Ok(())
    }

    /// Goes on to trial `end`, or to the first that differs.
    pub fn extend(&mut self, end: u32) -> Result<()> {
        while self.next < end && self.difference.is_none() {
            // Most faults show at once, so the first batch is small.
            let batch: Range<u32> = self.next..end.min(self.next + (4 + 16 * self.next).min(LARGEST_BATCH));
            let results: Vec<_> = batch.into_par_iter().map(|trial| self.attempt(trial)).collect::<Result<_>>()?;
            for explored in results {
                if self.difference.is_none() {
                    self.record(explored)?;
                }
            }
            if self.experiment.options.is_cancelled() {
                break;
            }
        }
        Ok(())
    }

    /// Runs one trial alone.
    pub fn try_only(&mut self, trial: u32) -> Result<()> {
        self.next = trial;
        self.record(self.attempt(trial)?)
    }

    fn attempt(&self, trial: u32) -> Result<Explored> {
        let (experiment, inputs) = (self.experiment, self.experiment.inputs_of(trial)?);
        let (budget, most) = (self.budget, experiment.exec_options().budget);
        let discarded = || Explored {
            finish: Finish::Discarded,
            coverage: self.programs.map(Coverage::none),
            is_suspect: [false; 2],
            stray_load: None,
        };
        let before = experiment.attempt(0, &inputs.launch, experiment.budget_of(trial, budget));
        if before.execution.fault.is_some() && !self.before_is_racy {
            return Ok(discarded());
        }
        let patience = (2 * ENDLESS * before.execution.instructions).max(ENDLESS * budget);
        let after = experiment.attempt(1, &inputs.launch, if trial == 0 { most } else { patience.min(most) });
        let executions = [&before.execution, &after.execution];
        let finish = self.finish(trial == 0, &inputs, executions);
        let agrees = matches!(&finish, Finish::Compared(tally) if tally.agrees());
        if !agrees && before.out_of_bounds && trial > 0 && (experiment.plan.is_kernel || experiment.plan.call.is_some())
        {
            return Ok(discarded());
        }
        let has_other_outcome = matches!(&finish, Finish::Compared(tally) if tally.is_of_other_outcome);
        let is_suspect = [has_other_outcome, after.out_of_bounds && !before.out_of_bounds];
        let is_wanted = agrees && !has_other_outcome && self.evidence.stray_load.is_none();
        let stray_load = is_wanted.then(|| self.stray_load(trial, &inputs, executions)).flatten();
        Ok(Explored { finish, coverage: [before.coverage, after.coverage], is_suspect, stray_load })
    }

    pub fn finish(&self, is_typical: bool, inputs: &Inputs, executions: [&Execution; 2]) -> Finish {
        let ir = self.ir_excuses.on_trial(self.experiment, inputs, executions);
        match self.settle(is_typical, inputs, executions, &ir) {
            Finish::AfterFaults(_) if ir.is_undefined() => Finish::Discarded,
            Finish::Compared(tally) if !tally.agrees() && ir.is_undefined() => Finish::Discarded,
            finish => finish,
        }
    }

    fn settle(&self, is_typical: bool, inputs: &Inputs, executions: [&Execution; 2], ir: &IrOpinion) -> Finish {
        let ([before, after], one_outcome) = (executions, self.experiment.options.one_outcome && is_typical);
        match (&before.fault, &after.fault) {
            (Some(_), fault) if fault.is_some() || !self.before_is_racy => Finish::Discarded,
            (None, Some(fault)) if is_telling(fault, after, before) => Finish::AfterFaults(fault.clone()),
            (None, Some(fault)) => Finish::Unknown(fault.clone()),
            _ => match (Dispute { experiment: self.experiment, judge: self.judge, inputs, before, after, ir })
                .settle(one_outcome)
            {
                Standing::Decided(tally) => Finish::Compared(tally),
                Standing::Undefined => Finish::Undefined,
                Standing::Unfinished => Finish::Discarded,
            },
        }
    }

    fn record(&mut self, Explored { finish, coverage, is_suspect, stray_load }: Explored) -> Result<()> {
        let trial = self.next;
        self.next = trial.saturating_add(1);
        let mismatch = match finish {
            Finish::Discarded | Finish::Undefined => {
                self.undefined = self.undefined.or(matches!(finish, Finish::Undefined).then_some(trial));
                self.evidence.discarded += 1;
                return Ok(());
            }
            Finish::Unknown(fault) => {
                self.unjudged.get_or_insert_with(|| format!("AFTER did not finish: {}", fault.message));
                return Ok(());
            }
            Finish::AfterFaults(fault) => Some(Mismatch::Fault(fault)),
            Finish::Compared(tally) => {
                self.evidence.bytes_compared += tally.compared;
                self.evidence.tolerated += tally.tolerated;
                self.evidence.nan_dependent += tally.nan_dependent;
                self.evidence.other_outcomes += u32::from(tally.is_of_other_outcome);
                self.unjudged = self.unjudged.take().or_else(|| tally.unjudged.clone());
                tally.mismatch().map(Mismatch::Value)
            }
        };
        self.evidence.trials += 1;
        self.evidence.stray_load = self.evidence.stray_load.take().or(stray_load);
        // Some rules of the calling convention can be broken only while lanes are inactive.
        let is_first_partial =
            trial == self.experiment.concurrent_trials() + FIRST_PARTIAL_TRIAL && self.experiment.plan.call.is_some();
        for (side, covered) in coverage.iter().enumerate() {
            let finished = side == 0 || !matches!(mismatch, Some(Mismatch::Fault(_)));
            let is_newly_suspect = is_suspect[side] && !std::mem::replace(&mut self.was_suspect[side], true);
            let is_new = self.coverage[side].add(covered) || is_newly_suspect || is_first_partial;
            // Checking AFTER on a concurrent trial checks BEFORE too.
            let is_wanted = if self.experiment.is_concurrent(trial) { side == 1 } else { is_new && trial > 0 };
            if is_wanted && finished {
                self.worth_checking[side].push(trial);
            }
        }
        if let Some(mismatch) = mismatch {
            let timing = self.experiment.quiet_timing();
            self.difference = Some(self.explain(
                Candidate::of_trial(trial),
                self.experiment.inputs_of(trial)?,
                mismatch,
                [timing.clone(), timing],
            ));
        }
        Ok(())
    }

    /// Runs a trial again, to name the instructions that wrote the values. A side with no timing lands its loads early.
    pub fn explain(
        &self,
        candidate: Candidate,
        inputs: Inputs,
        mut what: Mismatch,
        timing: [Option<timing::TimingOptions>; 2],
    ) -> Difference {
        if let Mismatch::Value(mismatch) = &mut what {
            let writers = [0, 1].map(|side| {
                let mut search = WriterSearch::new(self.programs[side], side, mismatch);
                let execution = self.execute(side, &inputs, timing[side].as_ref(), Some(&mut search));
                search.found.or_else(|| search.volatile_store(&execution))
            });
            mismatch.writers = writers;
        }
        let (unusual, repeat) = (self.experiment.plan.unusual(&candidate, &inputs), self.options_to_repeat(&candidate));
        let conformance = [0, 1].map(|side| Conformance::of(self.experiment, side, &inputs));
        let Inputs { launch: Launch { groups, first_group, block, .. }, values, kind, .. } = inputs;
        let (trial, is_varied) = (candidate.trial, !candidate.overrides.is_empty());
        Difference { trial, is_varied, kind, values, groups, first_group, block, unusual, repeat, conformance, what }
    }

    fn options_to_repeat(&self, candidate: &Candidate) -> Vec<String> {
        let [before, after] = self.programs;
        // A candidate is for one entry of a file. The two sides of a file's only entry may have different names.
        let is_named = before.name == after.name && !matches!(before.entry, Entry::Fragment { .. });
        let kernel =
            (is_named && self.experiment.spec.kernel.is_none()).then(|| ["--kernel".into(), before.name.clone()]);
        kernel.into_iter().flatten().chain(["--repeat".into(), candidate.to_string()]).collect()
    }

    pub fn execute(
        &self,
        side: usize,
        inputs: &Inputs,
        timing: Option<&timing::TimingOptions>,
        observer: Option<&mut dyn exec::Observer>,
    ) -> Execution {
        let options = if timing.is_some() { self.experiment.exec_options() } else { self.experiment.untimed_options() };
        let launch = self.experiment.launch(side, &inputs.launch);
        crate::experiment::execute(
            self.programs[side],
            &launch,
            &options,
            timing,
            observer.map(|observer| observer as _),
        )
    }

    /// The timing under which a witness's trial runs.
    pub fn provoking(&self, seed: u64) -> Option<timing::TimingOptions> {
        Some(timing::TimingOptions { jitter: Some(Jitter::provoking(seed)), ..self.experiment.quiet_timing()? })
    }
}
