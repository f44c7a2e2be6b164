//! One program held against the meaning of its IR.
//!
//! In each trial the IR runs first. If it is defined on the trial's inputs, the code runs on the same, and each of its
//! outputs must be one that the IR allows. The inputs are those of the [`Plan`](crate::inputs::Plan), which knows only
//! the code. So most later trials replace the data by [`edges`] of the types that the IR gives it.

mod arguments;
mod edges;
mod environment;
mod outputs;
mod proof;
mod reference;
mod result;
mod show;
mod source;
mod trial;

use std::collections::BTreeMap;

use wavesim_llvm::ir::{self, Opcode, Signature};
use wavesim_meaning::{Stop, StopKind};
use wavesim_sim::check::{Finding, Rule};

pub(crate) use reference::Reference;
pub use result::{Conformance, Evidence, ValidatedEntry, Validation, Violation, Wrong, WrongValue};
pub use source::SourceIr;

use crate::comparison::{Claim, Verdict};
use crate::coverage::Coverage;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, merge_findings};
use crate::inputs::active_lanes;
use crate::spec::{Candidate, Input};
use trial::{Finish, Judged, Validator};

/// How long trials go on, unless the user gives their number. Work is counted in the scalars that the IR computes.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    usual_work: u64,
    most_trials: u32,
    /// Larger entries still get this many trials, while those fit in `most_work`.
    fewest_trials: u32,
    most_work: u64,
    /// The prover's steps for each unit of the user's effort.
    steps: u64,
}

impl Effort {
    pub const USUAL: Effort =
        Effort { usual_work: 500_000, most_trials: 160, fewest_trials: 24, most_work: 5_000_000, steps: 5_000_000 };
    pub const MODERATE: Effort =
        Effort { usual_work: 100_000, most_trials: 64, fewest_trials: 8, most_work: 500_000, steps: 0 };
    /// About as long as llc takes to compile a small function.
    pub const BRIEF: Effort =
        Effort { usual_work: 12_000, most_trials: 24, fewest_trials: 3, most_work: 100_000, steps: 0 };
}

/// What setting up a trial costs, in the unit of an [`Effort`].
const SETUP_WORK: u64 = 500;
/// After this many trials that meet something unknown, more are not worth making.
const MOST_UNKNOWN: u32 = 8;

impl Experiment<'_> {
    /// Holds the first program against the IR that it was built from.
    pub fn validate(&self) -> Result<Validation> {
        self.validate_with(Effort::USUAL)
    }

    pub fn validate_with(&self, effort: Effort) -> Result<Validation> {
        self.validate_side(0, effort)
    }

    /// Holds either program against the IR of the first.
    pub(crate) fn validate_side(&self, side: usize, effort: Effort) -> Result<Validation> {
        let validator = Validator::new(self, side, 0)?;
        let mut trials = Trials::new(&validator, effort);
        match &self.spec.repeat {
            Some(candidate) => {
                self.inputs_for(candidate)?.map_err(|refusal| Error::Usage(format!("--repeat: {refusal}")))?;
                trials.make(candidate)?;
            }
            None => trials.explore()?,
        }
        let is_open = trials.violation.is_none() && !trials.findings.iter().any(Finding::is_error) && side == 0;
        let claim = is_open.then(|| trials.prove(effort.steps * u64::from(self.options.effort))).transpose()?;
        Ok(trials.finish(claim))
    }
}

/// The trials so far.
struct Trials<'a> {
    validator: &'a Validator<'a>,
    effort: Effort,
    evidence: Evidence,
    coverage: Coverage,
    findings: Vec<Finding>,
    violation: Option<Violation>,
    notes: Vec<String>,
    /// The first reason of each kind for which a trial was set aside, and how often that kind was the reason.
    stops: BTreeMap<StopKind, (Stop, u32)>,
    /// Why the code may be wrong although no trial shows it.
    unjudged: Option<String>,
    work: u64,
    /// The budget of the next run of the IR.
    budget: u64,
}

impl<'a> Trials<'a> {
    fn new(validator: &'a Validator<'a>, effort: Effort) -> Self {
        Trials {
            validator,
            effort,
            evidence: Evidence::default(),
            coverage: Coverage::none(validator.program),
            findings: Vec::new(),
            violation: None,
            notes: [&validator.program.notes[..], &validator.experiment.inputs.notes].concat(),
            stops: BTreeMap::new(),
            unjudged: None,
            work: 0,
            budget: validator.experiment.options.budget.unwrap_or(effort.most_work),
        }
    }

    fn explore(&mut self) -> Result<()> {
        let (options, Effort { usual_work, most_trials, fewest_trials, most_work, .. }) =
            (self.validator.experiment.options, self.effort);
        let mut do_items_meet = false;
        for trial in 0..options.trials.unwrap_or(most_trials) {
            let is_enough = self.work > if trial < fewest_trials { most_work } else { usual_work };
            let is_hopeless = self.stops.get(&StopKind::Unknown).is_some_and(|&(_, count)| count >= MOST_UNKNOWN);
            if self.violation.is_some() || is_hopeless || is_enough && options.trials.is_none() {
                break;
            } else if options.is_cancelled() {
                self.unjudged = Some("the validation was cancelled".into());
                break;
            }
            // Tests often have every work-item store to one address. One alone then shows as much, and has no race.
            let whole = self.far_in_grid(Candidate::of_trial(trial))?;
            let is_alone_enough = do_items_meet && trial % 8 > 1;
            let is_wanted = is_alone_enough || self.make(&whole)?;
            if trial == 0 {
                (do_items_meet, self.budget) = (is_wanted, self.budget.min(4 * self.work + usual_work / 4));
            }
            if is_wanted && self.violation.is_none() {
                match self.alone(&whole)? {
                    Some(alone) => drop(self.make(&alone)?),
                    None if is_alone_enough => drop(self.make(&whole)?),
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// Some trials run workgroups with large ids, where the launch allows that.
    fn far_in_grid(&self, candidate: Candidate) -> Result<Candidate> {
        let (experiment, trial) = (self.validator.experiment, candidate.trial);
        if trial % 8 != 7 || !experiment.plan.is_kernel {
            return Ok(candidate);
        }
        let far = candidate.clone().with(Input::FirstGroup(0), (1 << (8 + trial / 8 % 16)) - u64::from(trial / 8 % 2));
        Ok(if experiment.inputs_for(&far)?.is_ok() { far } else { candidate })
    }

    /// The same trial with as few work-items as the launch and the IR allow, if that is fewer than it has.
    fn alone(&self, candidate: &Candidate) -> Result<Option<Candidate>> {
        let Validator { experiment, function, program, .. } = self.validator;
        let Ok(whole) = experiment.inputs_for(candidate)? else { return Ok(None) };
        let with_ones = |candidate: &Candidate, input: fn(usize) -> Input| {
            (0..3).fold(candidate.clone(), |candidate, axis| candidate.with(input(axis), 1))
        };
        let one_group = with_ones(candidate, Input::Groups);
        let active = active_lanes(&whole.launch) & program.wave_size.all_lanes();
        let fewest_items = Signature::of(function).numbers("amdgpu-flat-work-group-size").first().copied();
        let one_item = match experiment.plan.is_kernel {
            true => Some(with_ones(&one_group, Input::Block)).filter(|_| fewest_items.is_none_or(|items| items <= 1)),
            false => Some(one_group.clone().with(Input::Exec, 1 << (63 - active.max(1).leading_zeros()))),
        };
        let size = |launch: &wavesim_sim::Launch| (launch.groups, launch.block, active_lanes(launch));
        for smaller in one_item.into_iter().chain([one_group]) {
            if experiment.inputs_for(&smaller)?.is_ok_and(|inputs| size(&inputs.launch) != size(&whole.launch)) {
                return Ok(Some(smaller));
            }
        }
        Ok(None)
    }

    /// Makes one trial. Returns whether fewer work-items might show more.
    fn make(&mut self, candidate: &Candidate) -> Result<bool> {
        let Judged { finish, work } = self.validator.judge(candidate, self.budget)?;
        self.work += work + SETUP_WORK;
        match finish {
            Finish::SetAside(stop) => {
                let kind = stop.kind;
                self.evidence.set_aside += 1;
                self.evidence.has_races |= kind == StopKind::Race;
                self.stops.entry(kind).or_insert((stop, 0)).1 += 1;
                Ok(matches!(kind, StopKind::Race | StopKind::Undefined | StopKind::Undecided))
            }
            Finish::Unjudged(reason) => {
                self.unjudged.get_or_insert(reason);
                self.work += self.effort.usual_work / 4;
                Ok(false)
            }
            Finish::Compared(compared) => {
                self.evidence.trials += 1;
                self.evidence.has_races |= compared.has_harmless_races;
                self.evidence.bytes_compared += compared.tally.compared;
                self.evidence.bytes_open += compared.tally.open;
                self.unjudged = self.unjudged.take().or(compared.tally.unjudged);
                self.notes
                    .extend(compared.notes.into_iter().filter(|note| !self.notes.contains(note)).collect::<Vec<_>>());
                if self.coverage.add(&compared.coverage) {
                    self.check(&compared.launch, compared.has_harmless_races);
                }
                self.violation = compared.violation;
                Ok(compared.has_harmless_races)
            }
        }
    }

    /// Looks for broken rules on inputs on which the IR is defined. Its `undef` and its races are no fault of the code.
    fn check(&mut self, launch: &wavesim_sim::Launch, has_harmless_races: bool) {
        let experiment = self.validator.experiment;
        let Some(checks) = &experiment.options.checks else { return };
        let mut findings = experiment.all_findings(self.validator.side, launch);
        let is_due_to_ir = |rule: Rule| rule == Rule::UnsetData || rule.is_about_races() && has_harmless_races;
        findings.retain(|finding| checks.is_on(finding.rule) && !is_due_to_ir(finding.rule));
        merge_findings(&mut self.findings, findings);
    }

    fn finish(mut self, claim: Option<Claim>) -> Validation {
        let Validator { experiment, program, function, .. } = self.validator;
        self.evidence.executed = self.coverage.executed(program);
        self.evidence.instructions = self.coverage.reachable(program);
        let reason = self.violation.is_none().then(|| self.doubt(claim)).flatten();
        if reason.is_none() && function.instructions().any(shows_operands_to_asm) {
            self.notes.push("the operands of inline assembly are not compared".into());
        }
        let verdict = match (&self.violation, &reason) {
            _ if self.findings.iter().any(Finding::is_error) => Verdict::Hazard,
            (Some(_), _) => Verdict::Differs,
            (None, Some(_)) => Verdict::Inconclusive,
            (None, None) => Verdict::Equal,
        };
        let Trials { evidence, findings, violation, notes, stops, .. } = self;
        let set_aside = stops.into_values().collect();
        Validation {
            verdict,
            claim: claim.filter(|_| verdict == Verdict::Equal),
            code: experiment.built[self.validator.side].clone(),
            evidence,
            violation,
            findings,
            set_aside,
            reason,
            notes,
        }
    }

    /// Why trials that found nothing wrong do not show that the code is right.
    fn doubt(&self, claim: Option<Claim>) -> Option<String> {
        let Validator { experiment, function, .. } = self.validator;
        let steer = if experiment.plan.is_kernel { "--arg, --groups or --block" } else { "--reg" };
        let Evidence { trials, bytes_compared, bytes_open, executed, instructions, .. } = self.evidence;
        let commonest = self.stops.values().max_by_key(|(_, count)| *count);
        Some(match (self.stops.get(&StopKind::Unknown), commonest) {
            (Some((unknown, _)), _) => unknown.to_string(),
            _ if self.unjudged.is_some() => return self.unjudged.clone(),
            _ if bytes_compared > 0 || trials > 0 && claim == Some(Claim::Proved) => return None,
            (_, Some((stop, _))) if trials == 0 || executed < instructions => {
                format!("no trial has a defined output: {stop}; if the inputs are the cause, set them with {steer}")
            }
            _ if bytes_open > 0 => "the IR allows any value in each of its outputs, on every trial".into(),
            _ if executed < instructions => format!("the IR wrote nothing; get past its guards with {steer}"),
            _ if function.instructions().any(shows_operands_to_asm) => {
                "the only outputs are operands of inline assembly, which are not compared".into()
            }
            _ => return None,
        })
    }
}

fn shows_operands_to_asm(instruction: &ir::Instruction) -> bool {
    matches!(&instruction.opcode, Opcode::Call(call) if matches!(call.callee.value, ir::Value::InlineAsm { .. }))
        && !instruction.operands.is_empty()
}
