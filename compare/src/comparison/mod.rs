//! Two kernels on the same inputs.
//!
//! Values are compared between untimed runs, in which the waves take turns in a fixed order, so
//! that a race that chosen inputs cause in both sides ends the same way in both.

mod basis;
mod by_ir;
mod candidates;
mod changes;
mod fairness;
mod inferred;
mod latitude;
pub mod noise;
mod outcomes;
mod outputs;
pub(crate) mod proof;
mod result;
mod returned;
mod savings;
mod scope;
mod search;
mod side_effects;
mod stray_load;
mod synchronisation;
mod trials;
mod witness;
mod writer;

use rayon::prelude::*;
use wavesim_isa::Program;
use wavesim_sim::FaultKind;
use wavesim_sim::check::{Finding, Rule};
use wavesim_sim::exec::Writeback;

pub use basis::{Basis, Claim, Construct, Obstacle, Unproved};
pub use noise::Noise;
pub use result::{
    Comparison, Difference, Evidence, Location, Mismatch, Outputs, StrayLoad, ValueMismatch, Verdict, Witness, Writer,
};
pub use savings::Elsewhere;
pub use side_effects::describe as describe_side_effect;
pub(crate) use writer::WriterSearch;

use crate::built::BuiltProgram;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, merge_findings};
use crate::options::Tolerance;
use crate::run::{PARTIAL, Run};
use crate::work::DISPUTE_FACTOR;
use latitude::UNDEFINED_POINTER;
use outputs::Judge;
use scope::Scope;
use trials::{Trials, is_telling};

/// While changed instructions have not run, the number of trials is multiplied by this.
const PERSISTENCE: u32 = 3;

impl Experiment<'_> {
    /// Compares the two programs.
    pub fn compare(&self) -> Result<Comparison> {
        let [before, after] = self.built[..] else {
            return Err(Error::Usage("a comparison takes two programs".into()));
        };
        compare(self, [before, after])
    }
}

fn compare(experiment: &Experiment<'_>, built: [&BuiltProgram; 2]) -> Result<Comparison> {
    let programs = built.map(|built| &*built.program);
    let scope = Scope::new(programs, &experiment.plan, experiment.spec)?;
    let judge = Judge { programs, scope, tolerance: experiment.options.tolerance };
    let measure = || rayon::join(|| experiment.measure(0), || experiment.measure(1));
    let ((before, after), changed) = rayon::join(measure, || changes::changed(programs));
    let mut runs = [before?, after?];

    let mut trials = Trials::new(experiment, &judge, &runs[0]);
    trials.evidence.changed = changed;
    let witness = explore(&mut trials, runs.each_ref())?;
    // An error in AFTER rules out a proof and a search, so those that the IR causes are doubted first.
    latitude::doubt_what_the_ir_causes(experiment, &mut runs);
    runs.iter_mut().for_each(|run| experiment.doubt_unset_outputs(&run.inputs, &mut run.outcome.findings));
    let is_open = trials.difference.is_none() && !runs[1].has_errors() && !runs.iter().any(Run::is_partial);
    let claim = is_open.then(|| settle(&mut trials, &runs[0])).transpose()?;
    complete_findings(&trials, &mut runs)?;
    latitude::doubt_what_the_ir_causes(experiment, &mut runs);
    finish_evidence(&mut trials);
    if let Some(excuse) = trials.difference.as_ref().and_then(|found| latitude::excuse(experiment, found)) {
        (trials.difference, trials.unjudged) = (None, Some(excuse.into()));
    }

    if trials.difference.is_none() && trials.unjudged.is_none() && claim != Some(Claim::Proved) {
        trials.unjudged = trials.ir_excuses.doubt(experiment);
    }

    let reason = trials.difference.is_none().then(|| doubt(&trials, runs.each_ref(), claim)).flatten();
    let outputs = match (&trials.difference, &reason) {
        (Some(_), _) => Outputs::Differs,
        (None, Some(_)) => Outputs::Inconclusive,
        (None, None) => Outputs::Equal,
    };
    let verdict = verdict(runs.each_ref(), outputs);
    let is_of_interest =
        runs.iter().all(|run| run.fault().is_none()) && !matches!(verdict, Verdict::Hazard | Verdict::Differs);
    let retime = || {
        rayon::join(|| savings::measure(experiment, runs.each_ref()), || noise::measure(experiment, runs.each_ref()))
    };
    let (elsewhere, noise) = if is_of_interest { retime() } else { Default::default() };
    let notes = notes(&trials, programs.map(|program| program.target.chip));
    let Trials { evidence, difference, .. } = trials;
    let ([before, after], Scope { clobbered, assumed_dead, .. }) = (runs, judge.scope);
    Ok(Comparison {
        verdict,
        outputs,
        claim: claim.filter(|_| matches!(verdict, Verdict::Equal | Verdict::Fixed)),
        before,
        after,
        evidence,
        difference,
        reason,
        clobbered,
        assumed_dead,
        witness,
        elsewhere,
        noise,
        notes,
    })
}

fn explore(trials: &mut Trials<'_>, runs: [&Run; 2]) -> Result<Option<Witness>> {
    let (experiment, options) = (trials.experiment, trials.experiment.options);
    if runs.iter().any(|run| run.is_partial()) {
        return Ok(None);
    }
    trials.budget = experiment.exploring_budget(&runs[0].outcome.execution);
    if let Some(candidate) = &experiment.spec.repeat {
        return trials.repeat(candidate).map(|()| None);
    }
    let witness = (options.writeback == Writeback::Timed).then(|| trials.witness()).transpose()?;
    if trials.difference.is_none() {
        trials.reuse(runs)?;
    }
    let finished = runs.iter().filter(|run| run.fault().is_none());
    let reads_unset = runs[0].outcome.findings.iter().any(|finding| finding.rule == Rule::UnsetData);
    let factor = if reads_unset { DISPUTE_FACTOR } else { 1 };
    let count = experiment.trial_count(factor * finished.map(|run| run.work()).sum::<u64>());
    trials.extend(count)?;
    trials.vary(count / 2)?;
    let misses_changes = (0..2).any(|side| effective(trials, side).any(|index| !trials.coverage[side].ran(index)));
    if misses_changes && options.trials.is_none() && experiment.plan.varies && !experiment.is_large() {
        trials.extend(PERSISTENCE * count)?;
    }
    Ok(witness)
}

/// Goes on from trials that agree: to a proof, or else to a search for the input that they missed.
fn settle(trials: &mut Trials<'_>, before: &Run) -> Result<Claim> {
    let claim = trials.prove(before)?;
    match claim {
        Claim::Proved => trials.vary_block()?,
        _ => trials.search(trials.experiment.options.effort)?,
    }
    Ok(claim)
}

/// Holds the findings of the first trial against each other, and adds those of the later ones.
fn complete_findings(trials: &Trials<'_>, runs: &mut [Run; 2]) -> Result<()> {
    let (experiment, [of_before, of_after]) = (trials.experiment, &trials.worth_checking);
    let finished = runs.each_ref().map(|run| run.fault().is_none());
    experiment.hold_against_each_other(runs.each_mut().map(|run| &mut run.outcome.findings[..]), finished);
    let alone = of_before.par_iter().map(|&trial| Ok([experiment.findings_of(trial)?, Vec::new()]));
    let paired = of_after.par_iter().map(|&trial| experiment.findings_of_both(trial));
    let varied = trials.candidates_worth_checking.par_iter().map(|candidate| experiment.findings_on(candidate));
    let found: Vec<[Vec<Finding>; 2]> = alone.chain(paired).chain(varied).collect::<Result<_>>()?;
    for (side, run) in runs.iter_mut().enumerate() {
        merge_findings(&mut run.outcome.findings, found.iter().flat_map(|found| found[side].clone()).collect());
    }
    let [before, after] = runs;
    wavesim_sim::check::blame_convention(&mut before.outcome.findings, &mut after.outcome.findings);
    Ok(())
}

/// A side's changed statements that can alter a result.
fn effective<'a>(trials: &'a Trials<'_>, side: usize) -> impl Iterator<Item = usize> + 'a {
    let code = &trials.programs[side].code;
    trials.evidence.changed[side].iter().copied().filter(|&index| changes::has_effect(&code[index].instruction))
}

fn finish_evidence(trials: &mut Trials<'_>) {
    for side in 0..2 {
        let (program, coverage) = (trials.programs[side], &trials.coverage[side]);
        let not_run = effective(trials, side).filter(|&index| !coverage.ran(index)).collect();
        trials.evidence.executed[side] = coverage.executed(program);
        trials.evidence.instructions[side] = coverage.reachable(program);
        trials.evidence.changed_not_run[side] = not_run;
    }
}

/// Why trials that found no difference do not show that the outputs are equal.
fn doubt(trials: &Trials<'_>, runs: [&Run; 2], claim: Option<Claim>) -> Option<String> {
    let (evidence, plan) = (&trials.evidence, &trials.experiment.plan);
    let steer = if !plan.is_kernel { "--reg" } else { "--arg, --groups or --block" };
    let ran = |side: usize, index: usize| trials.coverage[side].ran(index);
    let any_effective = (0..2).any(|side| effective(trials, side).next().is_some());
    let is_identical = evidence.changed.iter().all(Vec::is_empty) && have_same_data(trials.programs);
    let change_ran = (0..2).any(|side| match any_effective {
        true => effective(trials, side).any(|index| ran(side, index)),
        false => evidence.changed[side].iter().any(|&index| ran(side, index)),
    }) || evidence.changed.iter().all(Vec::is_empty);
    // Odd inputs may leave any kernel without a result, but a broken BEFORE must not hide behind that.
    let is_undefined = trials.undefined.is_some_and(|trial| trial == 0 || before_is_broken(runs));
    let lost_synchronisation = synchronisation::dropped(trials.programs, runs).map(|dropped| {
        format!(
            "AFTER executes fewer {dropped} than BEFORE, and the code around it may need them; compare whole kernels"
        )
    });
    Some(match runs.map(|run| run.fault()) {
        _ if runs[0].is_partial() || runs[1].is_partial() => PARTIAL.into(),
        [Some(fault), _] if fault.kind == FaultKind::Unsupported => format!("BEFORE did not finish: {}", fault.message),
        [Some(_), _] if trials.programs[0].idioms.has_undefined_pointer => UNDEFINED_POINTER.into(),
        [Some(_), Some(_)] => format!("neither side finished; if the inputs are the cause, set them with {steer}"),
        _ if is_undefined => {
            "the outputs differ only where BEFORE has no defined result; compare AFTER with a version \
                              that has no findings"
                .into()
        }
        [Some(_), None] if evidence.trials == 0 || !before_is_broken(runs) => {
            "BEFORE did not finish, so there is nothing to hold AFTER against".into()
        }
        _ if trials.experiment.options.is_cancelled() => "the comparison was cancelled".into(),
        _ if trials.unjudged.is_some() => return trials.unjudged.clone(),
        _ if is_identical => return None,
        _ if lost_synchronisation.is_some() => return lost_synchronisation,
        _ if evidence.bytes_compared == 0 && scope::return_nothing(trials.programs) => return None,
        _ if evidence.bytes_compared == 0 && !plan.is_kernel => {
            "BEFORE writes nothing that is live at its end; name the results with --live-out".into()
        }
        _ if claim == Some(Claim::Proved) => return None,
        _ if evidence.bytes_compared == 0 => format!("neither side wrote anything; get past the guards with {steer}"),
        _ if !change_ran => format!("none of the instructions that differ ever ran; reach them with {steer}"),
        _ => return None,
    })
}

/// Whether two programs with the same instructions also have the same descriptor, constants and globals.
fn have_same_data([before, after]: [&Program; 2]) -> bool {
    let data = |program: &Program| {
        let mut bytes = program.image.bytes.clone();
        program.code.iter().for_each(|s| bytes[s.address as usize..][..s.size.into()].fill(0));
        bytes
    };
    let reads_data =
        before.code.iter().any(|statement| statement.instruction.opcode == wavesim_isa::Opcode::s_getpc_b64);
    before.descriptor() == after.descriptor() && (!reads_data || data(before) == data(after))
}

/// Whether BEFORE breaks a rule, or has a fault that AFTER shows to be its own.
fn before_is_broken(runs: [&Run; 2]) -> bool {
    let [before, after] = runs.map(|run| &run.outcome.execution);
    runs[0].has_errors() || before.fault.as_ref().is_some_and(|fault| is_telling(fault, before, after))
}

fn verdict(runs: [&Run; 2], outputs: Outputs) -> Verdict {
    match outputs {
        _ if runs[1].has_errors() => Verdict::Hazard,
        Outputs::Differs => Verdict::Differs,
        Outputs::Inconclusive => Verdict::Inconclusive,
        Outputs::Equal if before_is_broken(runs) => Verdict::Fixed,
        Outputs::Equal => Verdict::Equal,
    }
}

fn notes(trials: &Trials<'_>, chips: [&str; 2]) -> Vec<String> {
    let options = trials.experiment.options;
    let mut notes = Vec::new();
    if let [before, after] = chips
        && before != after
    {
        notes.push(format!("BEFORE is for {before} and AFTER for {after}; each is checked and timed as its own chip"));
    }
    if options.tolerance != Tolerance::default() && trials.experiment.plan.varies && !options.moderate {
        notes.push(
            "with a tolerance, chosen floats are positive or multiples of a half, so that sums do not cancel".into(),
        );
    }
    if trials.programs[0].entry.is_kernel() && scope::return_nothing(trials.programs) {
        notes.push("neither kernel has an instruction that writes to global memory".into());
    }
    if trials.difference.is_none() {
        notes.extend(trials.ir_excuses.notes());
    }
    if trials.evidence.nan_dependent > 0 {
        notes.push(
            "some outputs differ in the sign or payload of a NaN, which no compiler promises; they count as equal"
                .into(),
        );
    }
    notes
}
