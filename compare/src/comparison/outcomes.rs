//! Decides whether outputs that differ from BEFORE's are wrong.
//!
//! A run shows one outcome of BEFORE. If it lacks a wait or a barrier, or reads what it never set,
//! the hardware allows others, and AFTER is right to give any one of them. So when a trial differs,
//! BEFORE is run again under each freedom that its findings show. NaNs are a freedom of all code:
//! no compiler promises which one comes out.

use std::cell::LazyCell;

use wavesim_sim::check::{Doubt, Finding, Rule};
use wavesim_sim::exec::{self, Execution, WaveOrder, Writeback};
use wavesim_sim::{Fill, Launch};

use super::by_ir::IrOpinion;
use super::outputs::{Excuse, Judge, Sample, Tally};
use crate::experiment::Experiment;
use crate::inputs::{Inputs, LDS_BYTES};

/// The instructions that another outcome may take for each one that AFTER took, and beyond those.
const PATIENCE: u64 = 100;
const SPARE_INSTRUCTIONS: u64 = 1 << 16;

/// How AFTER's outputs stand to the outcomes of BEFORE.
pub enum Standing {
    /// They are those of the outcome that was tallied, or differ where no outcome does.
    Decided(Tally),
    /// They match none that was tried, but only where the outcomes disagree, so BEFORE has no defined result.
    Undefined,
    /// No outcome finished.
    Unfinished,
}

/// One way in which the hardware may run BEFORE.
#[derive(Clone)]
struct Conditions {
    launch: Launch,
    options: exec::ExecOptions,
    /// The outcomes of this kind are too many to try, so one that matches AFTER may be among the rest.
    is_one_of_many: bool,
}

/// One trial, on which AFTER finished.
pub struct Dispute<'a> {
    pub experiment: &'a Experiment<'a>,
    pub judge: &'a Judge<'a>,
    pub inputs: &'a Inputs,
    pub before: &'a Execution,
    pub after: &'a Execution,
    pub ir: &'a IrOpinion<'a>,
}

impl Dispute<'_> {
    /// With `one_outcome`, BEFORE is taken to have no other outcome than the one that it gave.
    pub fn settle(&self, one_outcome: bool) -> Standing {
        let Dispute { experiment, judge, inputs, before, after, ir } = *self;
        let usual =
            Conditions { launch: inputs.launch.clone(), options: experiment.untimed_options(), is_one_of_many: false };
        let canonical_after = LazyCell::new(|| self.run(1, &usual.with_canonical_nans()));
        let tally = |conditions: &Conditions, outcome: &Execution, others: &[&Execution]| {
            let canonical_before = LazyCell::new(|| self.run(0, &conditions.with_canonical_nans()));
            judge.tally(inputs, [outcome, after], &|sample: &Sample| {
                let canonical = [&*canonical_before, &*canonical_after];
                if canonical.iter().all(|execution| execution.fault.is_none()) && judge.agree(sample, canonical) {
                    return Some(Excuse::NanBits);
                }
                let varies = others.iter().any(|other| sample.read(0, other) != sample.read(0, outcome));
                (varies || ir.allows_both(sample)).then_some(Excuse::Undefined)
            })
        };
        let mut first = before.fault.is_none().then(|| tally(&usual, before, &[]));
        if let Some(tally) = first.take_if(|tally| one_outcome || tally.agrees()) {
            return Standing::Decided(tally);
        }

        let mut outcomes = Vec::new();
        for conditions in self.other_conditions(&usual) {
            let outcome = self.run(0, &conditions);
            if outcome.fault.is_none() {
                match tally(&conditions, &outcome, &[]) {
                    tally if tally.agrees() => return Standing::Decided(tally.of_other_outcome()),
                    _ => outcomes.push((conditions, outcome)),
                }
            }
        }
        let of_many = outcomes.iter().filter(|(conditions, _)| conditions.is_one_of_many);
        let of_many: Vec<&Execution> = of_many.map(|(_, outcome)| outcome).collect();
        let last = match (first, outcomes.first()) {
            (Some(first), _) if of_many.is_empty() => first,
            (Some(_), _) => tally(&usual, before, &of_many),
            (None, Some((conditions, _))) if conditions.is_one_of_many => return Standing::Undefined,
            (None, Some((conditions, outcome))) => tally(conditions, outcome, &of_many),
            (None, None) => return Standing::Unfinished,
        };
        if last.agrees() { Standing::Undefined } else { Standing::Decided(last) }
    }

    fn run(&self, side: usize, conditions: &Conditions) -> Execution {
        let launch = self.experiment.launch(side, &conditions.launch);
        exec::execute(self.judge.programs[side], &launch, &conditions.options, None)
    }

    /// The conditions that BEFORE's findings on these inputs show to matter.
    fn other_conditions(&self, usual: &Conditions) -> Vec<Conditions> {
        let findings = self.experiment.all_findings(0, &usual.launch);
        let breaks = |is_of_kind: fn(Rule) -> bool| findings.iter().any(|finding: &Finding| is_of_kind(finding.rule));
        let budget = (PATIENCE * self.after.instructions + SPARE_INSTRUCTIONS).min(usual.options.budget);
        let base = Conditions { options: exec::ExecOptions { budget, ..usual.options.clone() }, ..usual.clone() };
        let mut all = vec![base];
        let mut multiply = |changes: &[&dyn Fn(&mut Conditions)]| {
            let known = all.clone();
            for change in changes {
                all.extend(known.iter().cloned().map(|mut conditions| {
                    change(&mut conditions);
                    conditions
                }));
            }
        };
        if breaks(Rule::is_about_pending_loads) {
            let other = if usual.options.writeback == Writeback::Late { Writeback::Early } else { Writeback::Late };
            multiply(&[&|conditions| conditions.options.writeback = other]);
        }
        // A guessed launch often has all waves update one global address. That says nothing against the kernel, so it
        // must not leave the result undefined.
        let is_due_to_launch =
            |race: &Finding| race.rule == Rule::GlobalRace && race.doubt.is_some_and(Doubt::is_about_launch);
        let is_racy = findings.iter().any(|finding| finding.rule.is_about_races() && !is_due_to_launch(finding));
        if breaks(Rule::is_about_races) {
            multiply(&[&in_order(WaveOrder::Abreast, is_racy), &in_order(WaveOrder::LastToFirst, is_racy)]);
        }
        let out_of_bounds = breaks(|rule| rule == Rule::OutOfRange);
        if out_of_bounds {
            multiply(&[&|conditions| self.give_room(conditions)]);
        }
        // A race hides unset data from the check, which also looks at only a few workgroups of a large grid.
        let may_read_unset =
            out_of_bounds || is_racy || breaks(|rule| rule == Rule::UnsetData) || self.experiment.is_large();
        if let (Fill::Garbage(seed), true) = (usual.launch.fill, may_read_unset && self.experiment.plan.is_kernel) {
            multiply(&[&filled_with(Fill::Zero), &filled_with(Fill::Ones), &filled_with(Fill::Garbage(!seed))]);
        }
        if self.experiment.plan.call.is_some() {
            let with_garbage = |key: u64| {
                move |conditions: &mut Conditions| {
                    self.experiment.plan.change_garbage(&mut conditions.launch, key);
                    conditions.is_one_of_many = true;
                }
            };
            multiply(&[&with_garbage(0), &with_garbage(1)]);
        }
        all.split_off(1)
    }

    /// As if the descriptor asked for all the LDS there is, and for as much scratch as AFTER's.
    fn give_room(&self, conditions: &mut Conditions) {
        let (launch, [before, after]) = (&mut conditions.launch, self.judge.programs);
        launch.dynamic_lds_bytes += LDS_BYTES.saturating_sub(launch.lds_bytes(before));
        launch.scratch_bytes = launch.scratch_bytes(after);
        conditions.is_one_of_many = true;
    }
}

impl Conditions {
    fn with_canonical_nans(&self) -> Conditions {
        Conditions { options: exec::ExecOptions { canonical_nans: true, ..self.options.clone() }, ..self.clone() }
    }
}

fn in_order(order: WaveOrder, is_one_of_many: bool) -> impl Fn(&mut Conditions) {
    move |conditions| (conditions.options.wave_order, conditions.is_one_of_many) = (order, is_one_of_many)
}

fn filled_with(fill: Fill) -> impl Fn(&mut Conditions) {
    move |conditions| (conditions.launch.fill, conditions.is_one_of_many) = (fill, true)
}
