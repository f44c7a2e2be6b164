//! Times a dispatch again with one thing changed, within a bound on the host's work.

use std::cell::OnceCell;

use wavesim_compare::{ExperimentOptions, Run};
use wavesim_sim::exec::ExecOptions;
use wavesim_sim::timing::{self, Relief, TimingOptions};
use wavesim_sim::{SimOptions, simulate};

use super::{Saving, WORTH_A_HINT};

/// A run of up to this much work is timed again whole, in a fraction of a second. Of a larger one, one WGP's share is.
const WHOLE_WORK: u64 = 4_000_000;
/// A run that has too few workgroups for a sample, and more work than this, is not timed again.
const MOST_WORK: u64 = 40_000_000;
/// The most work that is spent on asking what a full GPU would gain.
const FULL_GPU_WORK: u64 = 2_000_000;
/// The least share that a full GPU must gain, for a hint that this launch alone does not justify.
const WORTH_ON_FULL_GPU: f64 = 0.1;

pub struct Retimer<'a> {
    run: &'a Run,
    cycles: u64,
    exec: ExecOptions,
    timing: TimingOptions,
    is_affordable: bool,
    /// The cycles without any change. A sample is only held against another sample.
    unchanged: OnceCell<Option<u64>>,
}

/// The options of execution for a further run, in which values do not matter.
pub fn exec_options(options: &ExperimentOptions) -> ExecOptions {
    let default = ExecOptions::default();
    ExecOptions { budget: options.budget.unwrap_or(default.budget), cancel: options.cancel.clone(), ..default }
}

impl<'a> Retimer<'a> {
    pub fn new(run: &'a Run, options: &ExperimentOptions) -> Option<Self> {
        let (given, timed) = (options.timing.clone()?, run.outcome.timing.as_ref()?);
        let timing = TimingOptions {
            trace: None,
            timeline: 0,
            sample: run.is_sampled() || run.timed_work() > WHOLE_WORK,
            sample_one_wgp: true,
            known_work: run.outcome.execution.work.clone(),
            ..given
        };
        let is_sample = timing::may_sample(&run.kernel.program, &run.inputs.launch, &timing);
        let repeats_run = timed.sample.map_or(!is_sample, |sample| sample.is_smallest);
        Some(Self {
            run,
            cycles: timed.cycles,
            exec: exec_options(options),
            timing,
            is_affordable: is_sample || run.timed_work() <= MOST_WORK,
            unchanged: if repeats_run { Some(timed.cycles).into() } else { OnceCell::new() },
        })
    }

    /// What `change` saves, if that is at least the share `least`. `estimate` is the share to assume if the dispatch is
    /// too long to time again.
    pub fn saving(&self, change: impl Fn(&mut TimingOptions), least: f64, estimate: f64) -> Option<Saving> {
        let share = if self.is_affordable { self.share(&self.changed(change))? } else { estimate };
        (share >= least).then(|| self.saving_of(share))
    }

    /// What it saves to relieve these statements of waste.
    ///
    /// A simulated launch is often far smaller than the real one, and is then bound by latency alone. So waste that
    /// costs it little is also timed on a GPU that is full of such workgroups.
    pub fn saving_without(&self, statements: &[usize], relief: Relief, estimate: f64) -> Option<Saving> {
        let change = |options: &mut TimingOptions| options.reliefs.extend(statements.iter().map(|&at| (at, relief)));
        let changed = self.changed(change);
        let share = if self.is_affordable { self.share(&changed)? } else { estimate };
        if share >= WORTH_A_HINT {
            return Some(self.saving_of(share));
        }
        let (groups, resident) = (self.run.inputs.launch.group_count(), u64::from(self.run.occupancy.groups_per_wgp));
        let is_small = groups < u64::from(self.run.model.chip.wgps);
        if share <= 0.0 || !is_small || self.run.timed_work() / groups * resident > FULL_GPU_WORK {
            return None;
        }
        let time =
            |options| timing::time_full_gpu(&self.run.kernel.program, &self.run.inputs.launch, &self.exec, options);
        let gain = 1.0 - time(&changed).ok()?.cycles_per_group / time(&self.timing).ok()?.cycles_per_group;
        (gain >= WORTH_ON_FULL_GPU).then(|| Saving { on_full_gpu: Some(gain), ..self.saving_of(share) })
    }

    fn saving_of(&self, share: f64) -> Saving {
        Saving {
            cycles: (share * self.cycles as f64).round() as u64,
            is_measured: self.is_affordable,
            on_full_gpu: None,
        }
    }

    fn changed(&self, change: impl Fn(&mut TimingOptions)) -> TimingOptions {
        let mut options = self.timing.clone();
        change(&mut options);
        options
    }

    /// The share of the time that the changed options save.
    fn share(&self, changed: &TimingOptions) -> Option<f64> {
        let (run, exec) = (self.run, &self.exec);
        let cycles = |timing: &TimingOptions| {
            let options = SimOptions { exec: exec.clone(), timing: Some(timing.clone()), checks: None };
            Some(simulate(&run.kernel.program, &run.inputs.launch, &options).timing?.cycles)
        };
        let (known, unchanged) = (self.unchanged.get().copied(), &self.timing);
        let (before, after) = rayon::join(|| known.unwrap_or_else(|| cycles(unchanged)), || cycles(changed));
        Some(1.0 - after? as f64 / (*self.unchanged.get_or_init(|| before))?.max(1) as f64)
    }
}
