//! The findings of the trials, and which of them are to be blamed on the code and not on its inputs.
//!
//! Made-up inputs can break what a kernel rightly assumes, so what they can cause is only a warning. The other side of
//! a comparison is a reference: whatever it does not do on the same inputs is no fault of theirs.

use wavesim_sim::check::{self, Contested, Doubt, Finding, Rule, Severity};
use wavesim_sim::exec::{self, Writeback};
use wavesim_sim::{Launch, simulate};

use super::Experiment;
use crate::error::Result;
use crate::inputs::Inputs;
use crate::spec::Candidate;
use crate::validation::Reference;

impl Experiment<'_> {
    /// The first program's findings on a later trial, leaving out those that unsuitable inputs alone could cause. A
    /// concurrent trial has the typical data, so its races are kept.
    pub(crate) fn findings_of(&self, trial: u32) -> Result<Vec<Finding>> {
        let Some(mut checks) = self.checks.clone() else { return Ok(Vec::new()) };
        checks.off.push(Rule::UnsetData);
        let mut findings = self.findings_under(0, &self.inputs_of(trial)?.launch, checks);
        findings.retain(|finding| self.stands_alone(finding, trial));
        Ok(findings)
    }

    /// The findings of BEFORE and AFTER on a later trial, each held against the other's.
    pub(crate) fn findings_of_both(&self, trial: u32) -> Result<[Vec<Finding>; 2]> {
        let Some(checks) = self.checks.clone() else { return Ok(Default::default()) };
        let inputs = self.inputs_of(trial)?;
        let mut after = self.findings_under(1, &inputs.launch, checks.clone());
        if !self.is_concurrent(trial) && !after.iter().any(needs_a_reference) {
            return Ok([Vec::new(), after]);
        }
        let mut before = self.all_findings(0, &inputs.launch);
        let are_inputs_fair = !before.iter().any(may_be_due_to_inputs);
        self.hold_against_each_other([&mut before, &mut after], [true; 2]);
        before.retain(|finding| checks.is_on(finding.rule) && self.stands_alone(finding, trial));
        after.retain(|finding| are_inputs_fair || self.stands_alone(finding, trial));
        self.doubt_unset_outputs(&inputs, &mut after);
        Ok([before, after])
    }

    /// The findings of both sides on a candidate that reached new code, leaving out all that its data could cause.
    pub(crate) fn findings_on(&self, candidate: &Candidate) -> Result<[Vec<Finding>; 2]> {
        let (Some(mut checks), Ok(inputs)) = (self.checks.clone(), self.inputs_for(candidate)?) else {
            return Ok(Default::default());
        };
        checks.off.extend(Rule::ALL.iter().filter(|rule| rule.is_about_data()).chain([&Rule::Descriptor]));
        Ok([0, 1].map(|side| self.findings_under(side, &inputs.launch, checks.clone())))
    }

    /// Settles the doubts that the findings of BEFORE and AFTER on the same inputs can settle for each other.
    pub(crate) fn hold_against_each_other(&self, [before, after]: [&mut [Finding]; 2], finished: [bool; 2]) {
        if finished[0] && !before.iter().any(may_be_due_to_inputs) {
            after.iter_mut().for_each(|finding| finding.settle(Doubt::is_about_launch));
        }
        let contested = [&*before, &*after].map(|findings| {
            let mut all = Contested::default();
            findings.iter().for_each(|finding| all.extend(&finding.contested));
            all
        });
        for (side, findings) in [before, after].into_iter().enumerate().filter(|(side, _)| finished[1 - side]) {
            for race in findings.iter_mut().filter(|finding| finding.rule.is_about_races()) {
                if contested[1 - side].lacks_some_of(&race.contested) {
                    race.settle(Doubt::is_about_launch);
                    // Relaxed atomics may race in one build and not in another, but they explain no lost wait.
                    let may_be_relaxed = self.programs[1].has_atomic_loads_or_stores == Some(true);
                    if side == 1 && (!may_be_relaxed || race.breach.counter().is_some()) {
                        race.settle(|doubt| doubt == Doubt::MayBeRelaxed);
                    }
                } else if self.plan.varies && race.breach.depends_on_inputs() {
                    race.doubt_with(Doubt::MadeUpInputs);
                }
            }
        }
    }

    /// Where the IR stores poison or undef, a build of it may store a register that it never wrote.
    pub(crate) fn doubt_unset_outputs(&self, inputs: &Inputs, findings: &mut [Finding]) {
        let mut unset = findings.iter_mut().filter(|it| it.rule == Rule::UnsetData && it.is_error()).peekable();
        if unset.peek().is_some() && self.has_one_ir() && Reference::leaves_some_output_open(self, inputs) {
            unset.for_each(|finding| finding.doubt_with(Doubt::UndefinedInIr));
        }
    }

    /// Whether the sides are two builds of the same IR.
    pub(crate) fn has_one_ir(&self) -> bool {
        let [before, after] = [0, 1].map(|side| self.built[side].ir.as_ref());
        before.zip(after).is_some_and(|(before, after)| before.text == after.text)
    }

    /// The findings of a launch, including those of rules that the user has switched off.
    pub(crate) fn all_findings(&self, side: usize, launch: &Launch) -> Vec<Finding> {
        let checks = check::CheckOptions { off: Vec::new(), ..self.checks.clone().unwrap_or_default() };
        self.findings_under(side, launch, checks)
    }

    fn findings_under(&self, side: usize, launch: &Launch, mut checks: check::CheckOptions) -> Vec<Finding> {
        checks.off.push(Rule::StrongWait);
        let exec = exec::ExecOptions { writeback: Writeback::Early, keep_side_effects: false, ..self.exec_options() };
        let options = wavesim_sim::SimOptions { exec, timing: None, checks: Some(checks) };
        simulate(self.programs[side], &self.launch(side, launch), &options).findings
    }

    /// Whether a finding of a later trial is worth reporting without a reference that shows its inputs to be fair.
    fn stands_alone(&self, finding: &Finding, trial: u32) -> bool {
        !finding.breach.depends_on_inputs() || self.is_concurrent(trial) && finding.rule.is_about_races()
    }
}

fn may_be_due_to_inputs(finding: &Finding) -> bool {
    finding.breach.depends_on_inputs() || finding.doubt.is_some_and(Doubt::is_about_launch)
}

fn needs_a_reference(finding: &Finding) -> bool {
    may_be_due_to_inputs(finding) || finding.rule.is_about_races()
}

/// Adds the errors and warnings that are new, or more severe than the known one at the same place.
pub(crate) fn merge_findings(known: &mut Vec<Finding>, more: Vec<Finding>) {
    for finding in more.into_iter().filter(|finding| finding.severity != Severity::Note) {
        match known.iter_mut().find(|old| (old.at, old.rule) == (finding.at, finding.rule)) {
            Some(old) if finding.severity < old.severity => *old = finding,
            Some(_) => {}
            None => known.push(finding),
        }
    }
    known.sort_by_key(|finding| (finding.severity, finding.at));
}
