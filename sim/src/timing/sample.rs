//! Which workgroups are timed, and how a few of them stand for the rest.
//!
//! A *round* is as many workgroups as fit at once. A sample is one shader array's share of a few rounds from all over
//! the grid, and of the last, partial round, so that it starts and ends as the whole dispatch does. Each round that is
//! left out adds the time of a round in the steady state.

use wavesim_isa::Program;

use super::cycle::Cycle;
use super::memory::Memory;
use super::model::Parameters;
use super::occupancy::Occupancy;
use super::op::Op;
use super::part::ChipPart;
use super::results::Sample;
use super::sharing::{self, Sharing};
use crate::exec;
use crate::launch::Launch;

/// If a round on a shader array has more instructions than this, one WGP stands in for the array.
const LONGEST_ARRAY_ROUND: u64 = 12_000_000;

/// A sample takes no further round after this many instructions.
const SAMPLE_INSTRUCTIONS: u64 = 10_000_000;

/// The limit for a sample of one WGP. It is higher, because the few workgroups in its rounds give a less steady rate.
const ONE_WGP_INSTRUCTIONS: u64 = 35_000_000;

/// The limit for the estimate of a full GPU. It is low, because every comparison makes several such estimates.
const FULL_GPU_INSTRUCTIONS: u64 = 200_000;

/// See [`ChipPart::reserve`]. Chosen so that samples of kernels that store in bursts agree with their whole runs.
const RESERVE: Cycle = 2000;

/// Hands out the workgroups that are to be timed.
pub(super) struct Grid {
    plan: Plan,
    part: ChipPart,
    groups: u64,
    /// Workgroups in a round on the part.
    round: u64,
    started: u64,
    /// How many are to start, as far as is known yet.
    total: u64,
    /// The cycle in which each workgroup started. It is kept only if the result is extrapolated.
    starts: Vec<Cycle>,
    sharing: Vec<Sharing>,
}

enum Plan {
    Whole,
    /// The timed part stands for `share` workgroups. `current` is the round that is being handed out, and `rounds`
    /// gives the later ones.
    Sample {
        share: u64,
        current: u64,
        rounds: BitReversed,
    },
    /// The grid is repeated for as long as it takes to measure a steady rate.
    Repeat,
}

pub(super) struct Next {
    pub group: u64,
    /// See [`Placement::salt`](super::simd::Placement::salt).
    pub salt: u64,
}

impl Grid {
    fn new(plan: Plan, part: ChipPart, launch: &Launch, occupancy: Occupancy, total: u64) -> Grid {
        let (groups, round) = (launch.group_count(), u64::from(occupancy.groups_per_wgp * part.wgps));
        Grid { plan, part, groups, round, started: 0, total, starts: Vec::new(), sharing: Vec::new() }
    }

    pub fn whole(launch: &Launch, model: &Parameters, occupancy: Occupancy) -> Grid {
        Grid::new(Plan::Whole, ChipPart::whole(model), launch, occupancy, launch.group_count())
    }

    /// Plans a sample. A grid with at most two workgroups for each WGP is timed whole.
    pub fn sampled(
        program: &Program,
        launch: &Launch,
        ops: &[Op],
        model: &Parameters,
        occupancy: Occupancy,
        one_wgp: bool,
    ) -> Grid {
        let (array, wgps) = (ChipPart::shader_array(model), u128::from(model.chip.wgps));
        if u128::from(launch.group_count()) <= 2 * wgps {
            return Grid::whole(launch, model, occupancy);
        }
        let counts = exec::execute_group(program, launch, &exec::ExecOptions::default(), 0).counts;
        let round = u64::from(occupancy.groups_per_wgp * array.wgps) * counts.iter().sum::<u64>();
        let part = if one_wgp || round > LONGEST_ARRAY_ROUND { ChipPart::one_wgp(model) } else { array };
        let share = (u128::from(launch.group_count()) * u128::from(part.wgps)).div_ceil(wgps) as u64;
        let full_rounds = (share - 1) / u64::from(occupancy.groups_per_wgp * part.wgps);
        let plan = Plan::Sample { share, current: 0, rounds: BitReversed::new(full_rounds) };
        let mut grid = Grid::new(plan, part, launch, occupancy, share);
        let (chip_round, own) =
            (occupancy.groups_per_wgp * model.chip.wgps, (0..grid.round).map(|nth| grid.group_of(nth)));
        grid.sharing = sharing::probe(program, launch, ops, chip_round.into(), own, part.chip_share);
        grid.part.reserve = RESERVE;
        grid.part.cache_share = sharing::cache_share(&grid.sharing, &counts).clamp(part.chip_share, 1.0);
        grid
    }

    /// One WGP that never runs out of workgroups.
    pub fn repeated(launch: &Launch, model: &Parameters, occupancy: Occupancy) -> Grid {
        let total = if launch.group_count() == 0 { 0 } else { 3 * u64::from(occupancy.groups_per_wgp) };
        Grid::new(Plan::Repeat, ChipPart::one_wgp(model), launch, occupancy, total)
    }

    pub fn part(&self) -> ChipPart {
        self.part
    }

    pub fn wgps_needed(&self) -> u32 {
        self.total.clamp(1, self.part.wgps.into()) as u32
    }

    pub fn take_sharing(&mut self) -> Vec<Sharing> {
        std::mem::take(&mut self.sharing)
    }

    /// The next workgroup, which starts in the cycle `start`, after `instructions` have issued in all.
    pub fn next(&mut self, start: Cycle, instructions: u64, memory: &mut Memory) -> Option<Next> {
        if self.started >= self.total {
            return None;
        }
        let (index, round) = (self.started, self.round);
        self.started += 1;
        if !matches!(self.plan, Plan::Whole) {
            self.starts.push(start);
        }
        match &mut self.plan {
            Plan::Whole => Some(Next { group: index, salt: 0 }),
            Plan::Repeat => {
                if index == round && instructions > FULL_GPU_INSTRUCTIONS {
                    self.total = 2 * round + round.div_ceil(2);
                }
                // Each repeat is moved by an odd number of lines, far beyond any buffer.
                Some(Next { group: index % self.groups, salt: index / self.groups * ((1 << 42) + 4099) })
            }
            Plan::Sample { share, current, rounds } => {
                if index == round {
                    memory.end_first_round();
                }
                if index % round == 0 {
                    let (last, tail) = ((*share - 1) / round, (*share - 1) % round + 1);
                    let plenty = if self.part.wgps == 1 { ONE_WGP_INSTRUCTIONS } else { SAMPLE_INSTRUCTIONS };
                    let enough = index + tail >= 2 * round + round.div_ceil(4) && instructions > plenty;
                    *current = if enough { last } else { rounds.next().unwrap_or(last) };
                    if *current == last {
                        self.total = index + tail;
                    }
                }
                let nth = *current * round + index % round;
                Some(Next { group: self.group_of(nth), salt: 0 })
            }
        }
    }

    /// The workgroup that the part gets as its `nth`, when all are dealt out in turn.
    fn group_of(&self, nth: u64) -> u64 {
        ((nth as f64 / self.part.chip_share).round() as u64).min(self.groups - 1)
    }

    /// Whether a repeated grid has run for long enough to give its rate. The run can then stop.
    pub fn is_measured(&self) -> bool {
        matches!(self.plan, Plan::Repeat) && self.started >= self.total
    }

    /// The mean time from one workgroup's start to the next, over whole rounds and without the first.
    pub fn cycles_per_group(&self) -> f64 {
        let round = self.round as usize;
        let steady = self.starts.get(round..).unwrap_or_default();
        let pairs = steady.iter().zip(steady.get(round..).unwrap_or_default());
        let count = pairs.len().max(1) * round;
        pairs.map(|(first, again)| (again - first) as f64).sum::<f64>() / count as f64
    }

    /// The cycles that the rounds which were left out would have taken.
    pub fn untimed_cycles(&self) -> u64 {
        match self.plan {
            Plan::Sample { share, .. } => (self.cycles_per_group() * (share - self.started) as f64) as u64,
            _ => 0,
        }
    }

    /// The factor from the workgroups that were timed to the whole grid.
    pub fn scale(&self) -> f64 {
        self.sample().map_or(1.0, |sample| sample.groups as f64 / sample.groups_timed as f64)
    }

    pub fn sample(&self) -> Option<Sample> {
        let sample = Sample { groups_timed: self.started, groups: self.groups, wgps_timed: self.part.wgps };
        matches!(self.plan, Plan::Sample { .. }).then_some(sample)
    }
}

/// Gives every number below a count once, in bit-reversed order, so that any prefix is spread evenly.
struct BitReversed {
    count: u64,
    bits: u32,
    taken: u64,
}

impl BitReversed {
    fn new(count: u64) -> BitReversed {
        BitReversed { count, bits: count.clamp(2, 1 << 62).next_power_of_two().ilog2(), taken: 0 }
    }

    fn next(&mut self) -> Option<u64> {
        let reversed = |index: u64| index.reverse_bits() >> (64 - self.bits);
        let index = (self.taken..1 << self.bits).find(|&index| reversed(index) < self.count)?;
        self.taken = index + 1;
        Some(reversed(index))
    }
}
