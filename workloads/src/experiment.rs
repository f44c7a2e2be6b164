//! Trials of one or two programs under one plan.
//!
//! Trial 0 is the typical case: it is timed, checked and reported. Later trials explore. They
//! compute values only, and those that reach new code are run again under the checks.

use wavesim_isa::Program;
use wavesim_sim::check::{self, Finding, Rule, Severity};
use wavesim_sim::exec::{self, Execution, Machine, Observer, Writeback};
use wavesim_sim::{FaultKind, Launch, simulate, timing};

use crate::coverage::{Coverage, Watch};
use crate::inputs::{Inputs, Plan, Recipe};
use crate::{Error, Kernel, LaunchSpec, Options, Result, Run};

/// How far loops count, as tried in turn for the typical case.
const SCALES: [u32; 5] = [4, 16, 64, 256, 1024];
/// Loops are made longer while the workgroup executes fewer instructions than this...
const SHORT_RUN: u64 = 1_500;
/// ...or than this, as long as that makes it reach more code or write more.
const USEFUL_RUN: u64 = 12_000;
/// How many exploring trials may stand in for a typical case that writes nothing.
const STAND_INS: u32 = 16;
/// A launch with more workgroups is not watched, so that it can run in parallel.
const MOST_WATCHED_GROUPS: u64 = 16;
/// The work, in instructions, that trials may take by default; and what setting up a side costs in those units.
const WORK: u64 = 240_000;
const SET_UP: u64 = 2_500;
/// The work up to which a comparison keeps to its usual least number of trials.
const PATIENCE: u64 = 50_000_000;

pub(crate) struct Experiment<'a> {
    pub plan: Plan,
    pub options: &'a Options,
    /// The recipe of trial 0, and its inputs.
    typical: Recipe,
    pub inputs: Inputs,
    checks: Option<check::Options>,
    /// The final registers are results.
    keeps_registers: bool,
}

/// One side of a trial.
pub(crate) struct Attempt {
    pub execution: Execution,
    pub coverage: Coverage,
    /// Some lane left its LDS or scratch.
    pub strays: bool,
}

/// A short run of one workgroup, to judge inputs by.
struct Probe {
    /// It ended, and stayed within its LDS.
    sound: bool,
    instructions: u64,
    /// Instructions reached, and bytes written.
    reach: (usize, u64),
    lds_end: u64,
}

impl<'a> Experiment<'a> {
    pub fn new(programs: &[&Program], spec: &LaunchSpec, options: &'a Options) -> Result<Self> {
        if options.writeback == Writeback::Timed && options.timing.is_none() {
            return Err(Error::Usage("timed writeback needs the timing model".into()));
        }
        let plan = Plan::new(programs, spec, options)?;
        let typical = Recipe { seed: options.seed, number: 0, scale: 64 };
        let checks = options.checks.clone().map(|checks| check::Options {
            real_inputs: checks.real_inputs || !plan.varies,
            guessed_block: plan.guessed_block,
            ..checks
        });
        let keeps_registers = options.registers || programs.len() > 1 && (plan.is_fragment || spec.live_out.is_some());
        let mut experiment = Self { inputs: plan.inputs(typical)?, plan, options, typical, checks, keeps_registers };
        experiment.choose_typical(programs[0])?;
        if experiment.plan.undeclared_lds {
            experiment.measure_lds(programs);
        }
        Ok(experiment)
    }

    /// Looks for inputs that keep loops short and still give every lane work.
    fn choose_typical(&mut self, program: &Program) -> Result<()> {
        if !self.plan.has_sizes() {
            return Ok(());
        }
        let scales = if self.plan.depends_on_scale() { &SCALES[..] } else { &[self.typical.scale] };
        let mut best: Option<Probe> = None;
        for &scale in scales.iter().filter(|&&scale| scale <= 64.max(2 * self.plan.group_size())) {
            let recipe = Recipe { scale, ..self.typical };
            let inputs = self.plan.inputs(recipe)?;
            let probe = self.probe(program, &inputs.launch);
            let gains = best.as_ref().is_none_or(|best| probe.reach > best.reach);
            let is_done = probe.instructions > if gains { USEFUL_RUN } else { SHORT_RUN };
            match &best {
                Some(best) if best.sound && !probe.sound => break,
                Some(best)
                    if best.sound && (probe.reach < best.reach || !gains && probe.instructions > 4 * SHORT_RUN) =>
                {
                    break;
                }
                Some(best) if !best.sound && !probe.sound => {}
                _ => (self.typical, self.inputs, best) = (recipe, inputs, Some(probe)),
            }
            if is_done {
                break;
            }
        }
        if !self.plan.is_fragment && best.is_some_and(|best| best.sound && best.reach.1 == 0) {
            self.choose_stand_in(program)?;
        }
        Ok(())
    }

    fn choose_stand_in(&mut self, program: &Program) -> Result<()> {
        for number in 1..=STAND_INS {
            let mut inputs = self.plan.inputs(Recipe { number, ..self.typical })?;
            (inputs.launch.groups, inputs.launch.block) = (self.inputs.launch.groups, self.inputs.launch.block);
            let probe = self.probe(program, &inputs.launch);
            if probe.sound && probe.reach.1 > 0 {
                (self.typical.number, self.inputs) = (number, inputs);
                break;
            }
        }
        Ok(())
    }

    /// Triton leaves the size of LDS to whoever launches the kernel.
    fn measure_lds(&mut self, programs: &[&Program]) {
        let launch = &self.inputs.launch;
        let probes: Vec<Probe> = programs.iter().map(|program| self.probe(program, launch)).collect();
        let used = probes.iter().map(|probe| probe.lds_end).max().unwrap_or(0).next_multiple_of(4) as u32;
        let is_whole_run = launch.group_count() == 1 && probes.iter().all(|probe| probe.sound);
        let given = if is_whole_run && used > 0 {
            self.inputs.launch.dynamic_lds_bytes = used;
            format!("the {used} bytes that it touched")
        } else {
            "64 KiB, which may understate its occupancy".to_owned()
        };
        self.inputs
            .notes
            .push(format!("the kernel uses LDS but declares none, so it was given {given}; set the size with --lds"));
    }

    fn probe(&self, program: &Program, launch: &Launch) -> Probe {
        let launch = Launch { groups: [1; 3], ..launch.clone() };
        let straight = u64::from(launch.waves_per_group(program)) * program.code.len() as u64;
        let options =
            exec::Options { writeback: Writeback::Early, budget: 8 * (USEFUL_RUN + straight), ..self.exec_options() };
        let mut watch = Watch::new(program);
        let execution = exec::execute(program, &launch, &options, Some(&mut watch));
        let written = execution.memory.written().iter().map(|range| range.end - range.start).sum();
        Probe {
            sound: execution.fault.is_none() && !watch.out_of_range,
            instructions: execution.instructions,
            reach: (watch.coverage(program).count(), written),
            lds_end: watch.lds_end,
        }
    }

    pub fn exec_options(&self) -> exec::Options {
        let default = exec::Options::default();
        exec::Options {
            writeback: self.options.writeback,
            budget: self.options.budget.unwrap_or(default.budget),
            keep_first_group: self.keeps_registers,
            cancel: self.options.cancel.clone(),
            ..default
        }
    }

    /// The timing options for runs other than the reported one.
    pub fn quiet_timing(&self) -> Option<timing::Options> {
        let timing = self.options.timing.clone()?;
        Some(timing::Options { trace: None, timeline: 0, sample: false, ..timing })
    }

    pub fn inputs_of(&self, trial: u32) -> Result<Inputs> {
        match trial {
            0 => Ok(self.inputs.clone()),
            _ => self.plan.inputs(Recipe { number: trial, ..self.typical }),
        }
    }

    /// Trial 0 as another seed would have it.
    pub fn typical_inputs(&self, seed: u64) -> Result<Inputs> {
        let mut inputs = self.plan.inputs(Recipe { seed, ..self.typical })?;
        let Launch { groups, block, dynamic_lds_bytes, .. } = self.inputs.launch;
        inputs.launch = Launch { groups, block, dynamic_lds_bytes, ..inputs.launch };
        Ok(inputs)
    }

    /// Runs trial 0 with all that is switched on.
    pub fn measure(&self, kernel: &Kernel) -> Result<Run> {
        let options = wavesim_sim::Options {
            exec: self.exec_options(),
            timing: self.options.timing.clone(),
            checks: self.checks.clone(),
        };
        let (program, launch) = (&*kernel.program, &self.inputs.launch);
        let outcome = simulate(program, launch, &options);
        if let Some(fault) = outcome.execution.fault.as_ref().filter(|fault| fault.kind == FaultKind::Launch) {
            return Err(wavesim_isa::Error::in_file(&program.source.name, &fault.message).into());
        }
        let model = options.timing.map(|timing| timing.model).unwrap_or_default();
        let occupancy = timing::occupancy(&model, &timing::Footprint::of(program, launch));
        Ok(Run { kernel: kernel.clone(), inputs: self.inputs.clone(), outcome, occupancy, model })
    }

    pub fn is_large(&self) -> bool {
        self.inputs.launch.group_count() > MOST_WATCHED_GROUPS
    }

    pub fn attempt(&self, program: &Program, launch: &Launch, budget: u64) -> Attempt {
        let (options, timing) = (exec::Options { budget, ..self.exec_options() }, self.quiet_timing());
        if self.is_large() {
            let execution = execute(program, launch, &options, timing.as_ref(), None);
            return Attempt { coverage: Coverage::from_counts(&execution), execution, strays: false };
        }
        let mut watch = Watch::new(program);
        let execution = execute(program, launch, &options, timing.as_ref(), Some(&mut watch));
        Attempt { execution, coverage: watch.coverage(program), strays: watch.out_of_range }
    }

    /// The budget of an exploring trial, whose inputs may well make a loop endless.
    pub fn exploring_budget(&self, program: &Program, typical: &Execution) -> u64 {
        let launch = &self.inputs.launch;
        let straight = u64::from(launch.waves_per_group(program)) * program.code.len() as u64;
        let usual = if typical.fault.is_some() { USEFUL_RUN } else { typical.instructions / launch.group_count() };
        (4 * (usual + straight) + USEFUL_RUN).min(self.exec_options().budget)
    }

    /// How many trials to make, when one executes this many instructions on all its sides.
    pub fn trial_count(&self, instructions: u64) -> u32 {
        let cost = instructions + 2 * SET_UP;
        let by_default = (WORK / cost).max((PATIENCE / cost).clamp(2, 18));
        self.options.trials.unwrap_or(if self.plan.varies { by_default as u32 } else { 1 }).max(1)
    }

    /// The findings of an exploring trial, but for the rules that odd inputs alone can break.
    pub fn findings_of(&self, program: &Program, trial: u32) -> Result<Vec<Finding>> {
        let Some(mut checks) = self.checks.clone() else { return Ok(Vec::new()) };
        checks.off.extend([Rule::LdsRace, Rule::GlobalRace, Rule::UnsetData, Rule::OutOfRange, Rule::StrongWait]);
        let exec = exec::Options { writeback: Writeback::Early, ..self.exec_options() };
        let options = wavesim_sim::Options { exec, timing: None, checks: Some(checks) };
        Ok(simulate(program, &self.inputs_of(trial)?.launch, &options).findings)
    }
}

/// Adds the findings that are new, or graver than those known.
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

/// Computes values. Only timed writeback needs the timing model for that.
pub(crate) fn execute<'r>(
    program: &'r Program,
    launch: &'r Launch,
    options: &exec::Options,
    timing: Option<&timing::Options>,
    observer: Option<&'r mut dyn Observer>,
) -> Execution {
    let Some(timing) = timing.filter(|_| options.writeback == Writeback::Timed) else {
        return exec::execute(program, launch, options, observer);
    };
    let mut machine = Machine::new(program, launch, options, observer);
    let fault = timing::time(program, launch, timing, &mut machine).err();
    machine.finish(fault)
}
