//! Tells the user at the start that a launch will take minutes.

use wavesim_sim::FaultKind;
use wavesim_sim::exec::{self, Writeback};

use super::Experiment;
use crate::work::{TIMED_WMMA_WORK, WMMA_WORK, weighted};

/// Wave-instructions that one core simulates in a second, rounded from docs/speed.md.
const TIMED_RATE: f64 = 10e6;
const FUNCTIONAL_RATE: f64 = 100e6;
const SHADER_ARRAYS: usize = 12;
/// Starting a wave takes about as long as this many instructions.
const WAVE_START: u64 = 20;
/// A run that is expected to take at least this long is announced.
const LONG_SECONDS: f64 = 60.0;
/// A smaller grid gets no forecast. Running two of its workgroups in advance would add too much to its time, which
/// the default budget bounds anyway.
const FEWEST_GROUPS: u64 = 64;

impl Experiment<'_> {
    /// A warning with the expected duration, if the work will take long.
    pub(super) fn forecast(&self) -> Option<String> {
        let timing = self.options.timing.as_ref();
        if self.options.may_be_partial() {
            return None;
        }
        let sides: Vec<_> = (0..self.programs.len()).filter_map(|side| self.grid_work(side)).collect();
        let (work, timed_work) = sides.iter().fold((0.0, 0.0), |sum, side| (sum.0 + side.0, sum.1 + side.1));
        let threads = rayon::current_num_threads();
        let trials = if self.programs.len() > 1 { self.trial_count(work.min(1e18) as u64) } else { 1 };
        let for_values = f64::from(trials) * work / FUNCTIONAL_RATE / threads as f64;
        // A timed dispatch has a thread for each shader array at most.
        let for_timing = timed_work / TIMED_RATE / threads.min(SHADER_ARRAYS * self.programs.len()) as f64;
        let (seconds, advice) = match timing {
            Some(timing) if !timing.sample => (
                for_timing + for_values,
                "--sample times only a part of the grid, and --functional computes only the values",
            ),
            _ => (for_values, "use fewer --groups, or --sample with --no-check if only the time is wanted"),
        };
        let name = &self.programs[0].name;
        (seconds >= LONG_SECONDS).then(|| format!("simulating {name} may take {}; {advice}", duration(seconds)))
    }

    /// Estimates the work of a side's whole grid, untimed and timed, by running its first and its middle workgroup.
    fn grid_work(&self, side: usize) -> Option<(f64, f64)> {
        let (program, launch) = (self.programs[side], self.launch(side, &self.inputs.launch));
        let groups = Some(launch.group_count()).filter(|&groups| groups >= FEWEST_GROUPS)?;
        let given = self.exec_options();
        let budget = given.budget.min(exec::ExecOptions::default().budget);
        let options = exec::ExecOptions { writeback: Writeback::Early, budget, ..given.clone() };
        let starts = WAVE_START * u64::from(launch.waves_per_group(program));
        let mut work = (0.0, 0.0);
        for group in [0, groups / 2] {
            let execution = exec::execute_group(program, &launch, &options, group);
            // A fault will end the real run early too, unless it only means that this estimate's smaller budget ran
            // out.
            if execution.fault.as_ref().is_some_and(|fault| fault.kind != FaultKind::Budget || budget == given.budget) {
                break;
            }
            let half_of_grid = |wmma| (weighted(program, &execution, wmma) + starts) as f64 * groups as f64 / 2.0;
            work = (work.0 + half_of_grid(WMMA_WORK), work.1 + half_of_grid(TIMED_WMMA_WORK));
        }
        Some(work)
    }
}

fn duration(seconds: f64) -> String {
    match seconds / 60.0 {
        minutes @ ..120.0 => format!("about {:.0} minutes", minutes.max(2.0)),
        minutes @ ..2880.0 => format!("about {:.0} hours", minutes / 60.0),
        minutes => format!("about {:.0} days", minutes / 1440.0),
    }
}
