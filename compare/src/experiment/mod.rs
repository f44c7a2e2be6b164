//! Trials of one or two programs under one plan of inputs.
//!
//! A *trial* runs each program on one set of inputs. Trial 0 is the *typical* case: it is timed, checked and
//! reported. If the code synchronises, *concurrent* trials follow, which have the same data and more waves or
//! workgroups, and are always checked. The rest, *exploring* trials, vary the inputs to reach other paths and edge
//! cases. For speed they compute only values, and those that add coverage are run again under the checker.

mod assertions;
mod findings;
mod forecast;
mod typical;

use std::borrow::Cow;

use wavesim_isa::Program;
use wavesim_sim::check;
use wavesim_sim::exec::{self, Execution, Observer, Writeback};
use wavesim_sim::{FaultKind, Launch, simulate, timing};

use crate::built::BuiltProgram;
use crate::coverage::{Coverage, CoverageObserver};
use crate::error::{Error, Result};
use crate::inputs::{Inputs, Plan, Refusal, TrialParams};
use crate::options::ExperimentOptions;
use crate::run::Run;
use crate::spec::{Candidate, LaunchSpec};
use crate::work::SETUP_WORK;
pub(crate) use findings::merge_findings;

/// A launch with more workgroups runs without a coverage observer, so that its workgroups can run in parallel.
const MOST_OBSERVED_GROUPS: u64 = 16;
/// By default, there are as many trials as fit in this much [work](crate::work).
const USUAL_TRIAL_WORK: u64 = 240_000;
/// Larger kernels still get 18 trials while those fit in this much work, and never fewer than two.
const MOST_TRIAL_WORK: u64 = 50_000_000;
/// The instructions that one workgroup may reasonably execute on chosen inputs. Loops are lengthened up to about
/// this, as long as that reaches more code or writes more.
const USEFUL_RUN: u64 = 12_000;
/// Waves that wait for each other may take this many times the instructions of an exploring trial.
const POLLING_ALLOWANCE: u64 = 16;

/// One or two programs with their inputs settled, ready to be run, checked or compared.
pub struct Experiment<'a> {
    pub(crate) built: Vec<&'a BuiltProgram>,
    pub(crate) spec: &'a LaunchSpec,
    /// The one program, or BEFORE and AFTER. A `side` is an index into this.
    programs: Vec<&'a Program>,
    pub(crate) plan: Plan,
    pub(crate) options: &'a ExperimentOptions,
    /// The parameters of trial 0, and its inputs.
    typical: TrialParams,
    pub(crate) inputs: Inputs,
    checks: Option<check::CheckOptions>,
    /// Whether the final registers are needed, to be shown or compared.
    keeps_registers: bool,
}

/// One side of a trial.
pub(crate) struct Attempt {
    pub execution: Execution,
    pub coverage: Coverage,
    /// Whether some lane accessed LDS or scratch out of range, or used a negative offset where none is allowed.
    pub out_of_bounds: bool,
}

impl<'a> Experiment<'a> {
    /// `built` is one program, or BEFORE and AFTER. The data files of `spec` must have been read.
    pub fn new(built: &[&'a BuiltProgram], spec: &'a LaunchSpec, options: &'a ExperimentOptions) -> Result<Self> {
        let programs: Vec<&Program> = built.iter().map(|built| &*built.program).collect();
        if options.writeback == Writeback::Timed && options.timing.is_none() {
            return Err(Error::Usage("timed writeback needs the timing model".into()));
        }
        let plan = Plan::new(&programs, spec, options)?;
        let typical = TrialParams { seed: options.seed, number: 0, scale: 64, placement: 0 };
        let mut checks = options.checks.clone().map(|checks| check::CheckOptions {
            real_inputs: checks.real_inputs || !plan.varies,
            guessed_block: plan.guessed_block,
            guessed_grid: spec.groups.is_none(),
            ..checks
        });
        // An undefined pointer may lead anywhere, so nothing can be held against the accesses of such code.
        if let Some(checks) = checks.as_mut().filter(|_| programs[0].idioms.has_undefined_pointer) {
            checks.off.extend(check::Rule::ALL.iter().filter(|rule| rule.is_about_data()));
        }
        let keeps_registers = options.registers
            || programs.len() > 1
                && (!plan.is_kernel
                    || spec.live_out.is_some()
                    || plan.passed_lds.is_some()
                    || plan.writes_only_own_lds);
        let mut experiment = Self {
            built: built.to_vec(),
            spec,
            inputs: plan.inputs(typical)?,
            programs,
            plan,
            options,
            typical,
            checks,
            keeps_registers,
        };
        experiment.choose_shape()?;
        experiment.choose_typical()?;
        experiment.satisfy_assertions()?;
        if experiment.plan.undeclared_lds {
            experiment.measure_lds();
        }
        if let Some(announce) = options.announce
            && let Some(forecast) = experiment.forecast()
        {
            announce(&forecast);
        }
        Ok(experiment)
    }

    /// Runs the first program once.
    pub fn run(&self) -> Result<Run> {
        self.measure(0)
    }

    /// The inputs of the first trial, which is the one that is timed and reported.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// A trial's launch, in the shape that this side takes.
    pub(crate) fn launch<'l>(&self, side: usize, launch: &'l Launch) -> Cow<'l, Launch> {
        if side == 0 { Cow::Borrowed(launch) } else { self.plan.launch_of_after(launch) }
    }

    pub(crate) fn exec_options(&self) -> exec::ExecOptions {
        let default = exec::ExecOptions::default();
        exec::ExecOptions {
            writeback: self.options.writeback,
            budget: self.options.budget.unwrap_or(default.budget),
            keep_first_group: self.keeps_registers,
            keep_side_effects: true,
            cancel: self.options.cancel.clone(),
            ..default
        }
    }

    /// The options for a run without the timing model. Timed writeback needs the model, so it becomes early.
    pub(crate) fn untimed_options(&self) -> exec::ExecOptions {
        let options = self.exec_options();
        let writeback = if options.writeback == Writeback::Timed { Writeback::Early } else { options.writeback };
        exec::ExecOptions { writeback, ..options }
    }

    /// The options of execution for a run of which only the time is wanted.
    pub(crate) fn retiming_options(&self) -> exec::ExecOptions {
        let (writeback, options) = (Writeback::Early, self.exec_options());
        exec::ExecOptions { writeback, keep_first_group: false, keep_side_effects: false, ..options }
    }

    /// The timing options for runs other than the reported one.
    pub(crate) fn quiet_timing(&self) -> Option<timing::TimingOptions> {
        let timing = self.options.timing.clone()?;
        Some(timing::TimingOptions { trace: None, timeline: 0, sample: false, ..timing })
    }

    pub(crate) fn inputs_of(&self, trial: u32) -> Result<Inputs> {
        let concurrent = self.concurrent_trials();
        match trial {
            0 => Ok(self.inputs.clone()),
            _ if trial <= concurrent => {
                self.plan.concurrent_inputs(self.typical, self.plan.concurrent[trial as usize - 1])
            }
            _ => self.plan.inputs(TrialParams { number: trial - concurrent, ..self.typical }),
        }
    }

    /// The inputs that a candidate stands for, unless the launch does not allow them.
    pub(crate) fn inputs_for(&self, candidate: &Candidate) -> Result<Result<Inputs, Refusal>> {
        Ok(match candidate.trial {
            0 => self.plan.overridden(&self.inputs, candidate),
            trial => self.plan.overridden(&self.inputs_of(trial)?, candidate),
        })
    }

    /// How many of the trials after the first are concurrent ones. A large grid has its races without them.
    pub(crate) fn concurrent_trials(&self) -> u32 {
        if self.is_large() { 0 } else { self.plan.concurrent.len() as u32 }
    }

    pub(crate) fn is_concurrent(&self, trial: u32) -> bool {
        (1..=self.concurrent_trials()).contains(&trial)
    }

    /// The first side's budget in a trial, where `exploring` is that of an exploring one.
    pub(crate) fn budget_of(&self, trial: u32, exploring: u64) -> u64 {
        let most = self.exec_options().budget;
        match trial {
            0 => most,
            _ if self.is_concurrent(trial) => exploring.saturating_mul(POLLING_ALLOWANCE).min(most),
            _ => exploring,
        }
    }

    /// The inputs that trial 0 would have with another seed.
    pub(crate) fn typical_inputs(&self, seed: u64) -> Result<Inputs> {
        self.in_typical_launch(TrialParams { seed, ..self.typical })
    }

    /// The inputs of trial 0, with the buffers in another [placement](TrialParams::placement).
    pub(crate) fn moved_inputs(&self, placement: u32) -> Result<Inputs> {
        self.in_typical_launch(TrialParams { placement, ..self.typical })
    }

    fn in_typical_launch(&self, params: TrialParams) -> Result<Inputs> {
        let mut inputs = self.plan.inputs(params)?;
        let Launch { groups, block, dynamic_lds_bytes, .. } = self.inputs.launch;
        inputs.launch = Launch { groups, block, dynamic_lds_bytes, ..inputs.launch };
        Ok(inputs)
    }

    /// Runs trial 0 on one side, with the timing and the checks that the options ask for.
    pub(crate) fn measure(&self, side: usize) -> Result<Run> {
        let kernel = self.built[side];
        let options = wavesim_sim::SimOptions {
            exec: self.exec_options(),
            timing: self.options.timing.clone(),
            checks: self.checks.clone(),
        };
        let inputs = Inputs { launch: self.launch(side, &self.inputs.launch).into_owned(), ..self.inputs.clone() };
        let (program, launch) = (&*kernel.program, &inputs.launch);
        let outcome = simulate(program, launch, &options);
        if let Some(fault) = outcome.execution.fault.as_ref().filter(|fault| fault.kind == FaultKind::Launch) {
            return Err(wavesim_isa::Error::in_file(&program.source.name, &fault.message).into());
        }
        let model = options.timing.map(|timing| timing.model).unwrap_or_default().for_target(&program.target);
        let occupancy = timing::occupancy(&model, &timing::Footprint::of(program, launch));
        Ok(Run { kernel: kernel.clone(), inputs, outcome, occupancy, model, is_grid_given: self.spec.groups.is_some() })
    }

    pub(crate) fn is_large(&self) -> bool {
        (0..self.programs.len()).any(|side| self.launch(side, &self.inputs.launch).group_count() > MOST_OBSERVED_GROUPS)
    }

    /// Runs one side for its values and its coverage, with at most `budget` instructions for each workgroup.
    pub(crate) fn attempt(&self, side: usize, launch: &Launch, budget: u64) -> Attempt {
        let (program, launch) = (self.programs[side], &*self.launch(side, launch));
        let (options, timing) = (exec::ExecOptions { budget, ..self.exec_options() }, self.quiet_timing());
        if self.is_large() {
            let execution = execute(program, launch, &options, timing.as_ref(), None);
            return Attempt { coverage: Coverage::from_counts(&execution), execution, out_of_bounds: false };
        }
        let mut observer = CoverageObserver::new(program);
        let execution = execute(program, launch, &options, timing.as_ref(), Some(&mut observer));
        Attempt {
            execution,
            coverage: observer.coverage(program),
            out_of_bounds: observer.out_of_range || observer.negative_offset,
        }
    }

    /// The first side's budget in an exploring trial, whose inputs may well make a loop endless.
    pub(crate) fn exploring_budget(&self, typical: &Execution) -> u64 {
        let (program, launch) = (self.programs[0], &self.inputs.launch);
        let straight = u64::from(launch.waves_per_group(program)) * program.code.len() as u64;
        let usual = if typical.fault.is_some() { USEFUL_RUN } else { typical.instructions / launch.group_count() };
        (4 * (usual + straight) + USEFUL_RUN).min(self.exec_options().budget)
    }

    /// How many trials to make, when one takes this much [work](crate::work) on all its sides.
    pub(crate) fn trial_count(&self, work: u64) -> u32 {
        let cost = work + 2 * SETUP_WORK;
        let by_default = (USUAL_TRIAL_WORK / cost).max((MOST_TRIAL_WORK / cost).clamp(2, 18));
        let by_default = if self.plan.varies { by_default as u32 } else { 1 };
        self.options.trials.unwrap_or(by_default + self.concurrent_trials()).max(1)
    }
}

/// Computes values. Only timed writeback needs the timing model for that.
pub(crate) fn execute<'r>(
    program: &'r Program,
    launch: &'r Launch,
    options: &exec::ExecOptions,
    timing: Option<&timing::TimingOptions>,
    observer: Option<&'r mut dyn Observer>,
) -> Execution {
    let Some(timing) = timing.filter(|_| options.writeback == Writeback::Timed) else {
        return exec::execute(program, launch, options, observer);
    };
    timing::time_in_lockstep(program, launch, options, timing, observer).0
}
