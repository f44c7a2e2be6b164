//! How the work of a grid is spread over its workgroups, from running some of them without timing.

use wavesim_isa::Program;

use crate::exec;
use crate::launch::Launch;

/// A survey ends after this many instructions, or after five times as many once the grid has shown itself uneven.
const INSTRUCTIONS: f64 = 40e6;
const FEWEST_GROUPS: usize = 16;
/// Starting a workgroup takes the host as long as this many instructions.
const START_INSTRUCTIONS: u64 = 1000;
/// A grid is even if no workgroup exceeds the mean by this share. That allows for light ones along its edges.
const EVEN_EXCESS: f64 = 0.25;

/// What it costs the host to start `groups` workgroups and to run `instructions`, counted in instructions.
pub(super) fn host_cost(instructions: f64, groups: u64) -> f64 {
    instructions + (groups * START_INSTRUCTIONS) as f64
}

#[derive(Clone)]
pub(in crate::timing) struct Survey {
    groups: u64,
    /// Workgroups from all over the grid, each with the instructions that it executes.
    work: Vec<(u64, u64)>,
}

impl Survey {
    /// `known` is empty, or has the work of every workgroup. That saves running them again.
    pub fn of(program: &Program, launch: &Launch, known: &[u64]) -> Survey {
        let groups = launch.group_count();
        let mut run = known.is_empty().then(|| exec::work_of_groups(program, launch, scattered(groups)));
        let mut work_of = |group: u64| run.as_mut().map_or_else(|| Some(known[group as usize]), Iterator::next);
        let mut results = scattered(groups).map_while(|group| Some((group, work_of(group)?)));
        let (mut survey, mut spent) = (Survey { groups, work: Vec::new() }, 0.0);
        for budget in [INSTRUCTIONS, 5.0 * INSTRUCTIONS] {
            while (spent < budget || survey.work.len() < FEWEST_GROUPS)
                && let Some((group, work)) = results.next()
            {
                spent += host_cost(work as f64, 1);
                survey.work.push((group, work));
            }
            if survey.is_even() {
                break;
            }
        }
        survey.work.sort_unstable();
        survey
    }

    /// The instructions of a workgroup.
    pub fn mean(&self) -> f64 {
        self.work.iter().map(|&(_, work)| work as f64).sum::<f64>() / self.work.len().max(1) as f64
    }

    fn deviation(&self) -> f64 {
        let mean = self.mean();
        let squares = self.work.iter().map(|&(_, work)| (work as f64 - mean) * (work as f64 - mean));
        (squares.sum::<f64>() / self.work.len().max(1) as f64).sqrt()
    }

    pub fn heaviest(&self) -> u64 {
        self.work.iter().map(|&(_, work)| work).max().unwrap_or(0)
    }

    pub fn is_even(&self) -> bool {
        self.heaviest() as f64 <= (1.0 + EVEN_EXCESS) * self.mean()
    }

    /// The instructions of the whole grid.
    pub fn total(&self) -> f64 {
        self.mean() * self.groups as f64
    }

    /// The standard error of that, as a share of it. It is zero if every workgroup ran.
    pub fn error(&self) -> f64 {
        let (count, groups) = (self.work.len().max(1) as f64, self.groups as f64);
        self.deviation() / self.mean().max(1.0) * ((1.0 - count / groups) / count).sqrt()
    }

    /// The workgroup from which on the grid has about this many instructions left.
    pub fn start_of_last(&self, instructions: f64) -> u64 {
        let (stands_for, mut left) = (self.groups as f64 / self.work.len().max(1) as f64, instructions);
        let enough = self.work.iter().rev().find(|&&(_, work)| {
            left -= work as f64 * stands_for;
            left <= 0.0
        });
        enough.map_or(0, |&(group, _)| group)
    }
}

/// Every number below `count` once. The step is near the golden ratio of the count, so any start of the sequence is
/// spread evenly. It shares no factor with the count, so it cannot fall in step with the rows of a grid.
pub(super) fn scattered(count: u64) -> impl Iterator<Item = u64> {
    let gcd = |a: u64, b: u64| std::iter::successors(Some((a, b)), |&(a, b)| (b != 0).then(|| (b, a % b))).last();
    let near = ((u128::from(count) * 0x9e37_79b9) >> 32) as u64;
    let step = (near..).find(|&step| gcd(count, step).is_some_and(|(divisor, _)| divisor == 1)).unwrap_or(1);
    (0..count).map(move |nth| (u128::from(nth) * u128::from(step) % u128::from(count)) as u64)
}
