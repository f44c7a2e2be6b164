//! Hands out the workgroups that are timed, and extrapolates from them to those that are not.

use std::ops::Range;
use std::sync::Arc;

use wavesim_isa::Program;

use super::sharing::{self, Rounds, Sharing};
use super::survey::{Survey, host_cost};
use super::uneven::Uneven;
use super::{ERROR_OF_PART, ERROR_OF_REUSE, far_waits, load_waits, plenty};
use crate::exec;
use crate::launch::Launch;
use crate::timing::cycle::Cycle;
use crate::timing::memory::Memory;
use crate::timing::model::Parameters;
use crate::timing::occupancy::Occupancy;
use crate::timing::part::ChipPart;
use crate::timing::results::{Sample, Timing};

/// The limit for the estimate of a full GPU. It is low, because every comparison makes several such estimates.
const FULL_GPU_INSTRUCTIONS: u64 = 200_000;

/// In a grid of this many rounds, the workgroups are out of step for most of the time.
const ROUNDS_TO_DRIFT_APART: u64 = 12;

/// See [`ChipPart::reserve`]. Chosen so that samples of kernels that store in bursts agree with their whole runs.
const RESERVE: Cycle = 2000;

/// Samples of grids that leave no other doubt are still this far from their whole runs.
const LEAST_ERROR: f64 = 0.015;

/// Hands out the workgroups that are to be timed.
#[derive(Clone)]
pub(in crate::timing) struct Grid {
    plan: Plan,
    part: ChipPart,
    groups: u64,
    /// Workgroups in a round on the part.
    round: u64,
    started: u64,
    /// How many are to start, as far as is known yet.
    total: u64,
    /// The cycle in which each workgroup started, and the instructions until then. It is kept only if the result is
    /// extrapolated.
    starts: Vec<(Cycle, u64)>,
    sharing: Arc<[Sharing]>,
    /// The cycles over which the starts of the first round are spread. See [`Grid::delay`].
    stagger: f64,
}

#[derive(Clone)]
enum Plan {
    Whole,
    /// `current` is the round that is being handed out, and the later ones are taken from `places`. `work` is the mean of
    /// the instructions of the grid's workgroups.
    Sample {
        current: u64,
        places: Range<u64>,
        work: f64,
    },
    Uneven(Uneven),
    /// The grid is repeated for as long as it takes to measure a steady rate.
    Repeat,
}

pub(in crate::timing) struct Next {
    pub group: u64,
    /// See [`Placement::salt`](crate::timing::simd::Placement::salt).
    pub salt: u64,
}

impl Grid {
    fn new(plan: Plan, part: ChipPart, launch: &Launch, occupancy: Occupancy, total: u64) -> Grid {
        let (groups, round) = (launch.group_count(), u64::from(occupancy.groups_per_wgp * part.wgps));
        Grid { plan, part, groups, round, started: 0, total, starts: Vec::new(), sharing: Arc::default(), stagger: 0.0 }
    }

    pub fn whole(launch: &Launch, model: &Parameters, occupancy: Occupancy) -> Grid {
        Grid::new(Plan::Whole, ChipPart::whole(model), launch, occupancy, launch.group_count())
    }

    /// Returns `None` if the grid is better timed whole.
    pub fn sampled(
        program: &Program,
        launch: &Launch,
        survey: &Survey,
        part: ChipPart,
        model: &Parameters,
        occupancy: Occupancy,
    ) -> Option<Grid> {
        let [round, chip_round] = [part.wgps, model.chip.wgps].map(|wgps| u64::from(occupancy.groups_per_wgp * wgps));
        if !survey.is_even() {
            let uneven = Uneven::new(survey.clone(), launch.group_count(), round)?;
            let total = uneven.groups_timed();
            return Some(Grid::new(Plan::Uneven(uneven), part, launch, occupancy, total));
        }
        let (share, work) = (part.share_of(launch.group_count()), survey.mean());
        let full_rounds = (share - 1) / round;
        let plan = Plan::Sample { current: 0, places: 0..full_rounds.next_power_of_two(), work };
        let mut grid = Grid::new(plan, part, launch, occupancy, share);
        let own = (0..round.min(share)).map(|nth| grid.group_of(nth));
        grid.sharing = sharing::probe(program, launch, chip_round, own, part.chip_share).into();
        if part.is_whole() && full_rounds >= ROUNDS_TO_DRIFT_APART {
            // A round takes about this long if each SIMD issues in every other cycle.
            grid.stagger = f64::from(occupancy.groups_per_wgp) * work / 2.0;
        }
        if !part.is_whole() {
            let counts = exec::execute_group(program, launch, &exec::ExecOptions::default(), 0).counts;
            grid.part.reserve = RESERVE;
            grid.part.cache_share = sharing::cache_share(&grid.sharing, &counts).clamp(part.chip_share, 1.0);
        }
        Some(grid)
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

    pub fn sharing(&self) -> Arc<[Sharing]> {
        self.sharing.clone()
    }

    /// The cycles by which the next workgroup is held back.
    ///
    /// Workgroups that start together all load at once and then all compute at once. They take more rounds to drift apart
    /// than a sample has, so it starts them apart.
    pub fn delay(&self) -> Cycle {
        if self.started < self.round { (self.stagger * self.started as f64 / self.round as f64) as Cycle } else { 0 }
    }

    /// The next workgroup, which starts in the cycle `start`, after `instructions` have issued in all.
    pub fn next(&mut self, start: Cycle, instructions: u64, memory: &mut Memory) -> Option<Next> {
        if self.started >= self.total {
            return None;
        }
        let (index, round) = (self.started, self.round);
        self.started += 1;
        if !matches!(self.plan, Plan::Whole) {
            self.starts.push((start, instructions));
        }
        match &mut self.plan {
            Plan::Whole => Some(Next { group: index, salt: 0 }),
            Plan::Uneven(uneven) => Some(Next { group: uneven.next(start, instructions)?, salt: 0 }),
            Plan::Repeat => {
                if index == round && instructions > FULL_GPU_INSTRUCTIONS {
                    self.total = 2 * round + round.div_ceil(2);
                }
                // Each repeat is moved by an odd number of lines, far beyond any buffer.
                Some(Next { group: index % self.groups, salt: index / self.groups * ((1 << 42) + 4099) })
            }
            Plan::Sample { current, places, work } => {
                let (part, share) = (self.part, self.part.share_of(self.groups));
                if index == round {
                    let timed = plenty(part) / (round as f64 * host_cost(*work, 1));
                    let in_a_row = if part.is_whole() { timed } else { 0.0 };
                    memory.end_first_round(Rounds { in_grid: share as f64 / round as f64, in_a_row });
                }
                if index % round == 0 {
                    let (last, tail) = ((share - 1) / round, (share - 1) % round + 1);
                    let enough = index + tail >= 2 * round + round.div_ceil(4)
                        && host_cost(instructions as f64, index) > plenty(part);
                    let bits = places.end.ilog2();
                    let round_at = |place: u64| if part.is_whole() { place } else { bit_reversed(place, bits) };
                    *current = places.map(round_at).find(|&round| round < last).filter(|_| !enough).unwrap_or(last);
                    if *current == last {
                        self.total = index + tail;
                    }
                }
                let nth = *current * round + index % round;
                Some(Next { group: self.group_of(nth), salt: 0 })
            }
        }
    }

    /// The workgroup that the part gets as its `nth`. It has one of every few, at a place among them that varies, since a
    /// fixed stride could fall in step with the rows of the grid.
    fn group_of(&self, nth: u64) -> u64 {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let [first, next] = [nth, nth + 1].map(|nth| (nth as f64 / self.part.chip_share) as u64);
        (first + ((nth as f64 * GOLDEN_RATIO).fract() * (next - first) as f64) as u64).min(self.groups - 1)
    }

    /// Whether a repeated grid has run for long enough to give its rate. The run can then stop.
    pub fn is_measured(&self) -> bool {
        matches!(self.plan, Plan::Repeat) && self.started >= self.total
    }

    /// The mean time from one workgroup's start to the next, over whole rounds and without the first.
    pub fn cycles_per_group(&self) -> f64 {
        let (cycles, _, rounds) = self.rounds_from(self.round as usize);
        cycles / (rounds.max(1.0) * self.round as f64)
    }

    /// The sums of the cycles and of the instructions from each start to the one a round later, and how many there are.
    fn rounds_from(&self, first: usize) -> (f64, f64, f64) {
        let [earlier, later] = [first, first + self.round as usize].map(|at| self.starts.get(at..).unwrap_or_default());
        earlier.iter().zip(later).fold((0.0, 0.0, 0.0), |(cycles, instructions, rounds), (from, to)| {
            (cycles + (to.0 - from.0) as f64, instructions + (to.1 - from.1) as f64, rounds + 1.0)
        })
    }

    /// What was timed, once that has taken `cycles` for `instructions`, and the cycles that the rest would have taken.
    pub fn sample(&self, cycles: u64, instructions: u64) -> Option<(Sample, u64)> {
        let (scale, (untimed, error)) = match &self.plan {
            Plan::Whole | Plan::Repeat => return None,
            Plan::Uneven(uneven) => (uneven.scale(instructions), uneven.untimed_cycles(instructions)),
            &Plan::Sample { work, .. } => {
                (self.groups as f64 * work / instructions.max(1) as f64, self.untimed_rounds(work, cycles))
            }
        };
        let sample = Sample {
            groups_timed: self.started,
            groups: self.groups,
            wgps_timed: self.part.wgps,
            scale,
            error: LEAST_ERROR + error / (cycles as f64 + untimed).max(1.0),
            is_smallest: self.part.wgps == 1 || matches!(self.plan, Plan::Uneven(_)),
        };
        Some((sample, untimed as u64))
    }

    /// What to add to the error of a sample, because its caches held other lines than those of a whole run would.
    pub fn error_of_caches(&self, timing: &Timing) -> f64 {
        match self.part.is_whole() {
            false => ERROR_OF_PART * far_waits(timing),
            true if self.sharing.iter().any(|sharing| sharing.recurs) => ERROR_OF_REUSE * load_waits(timing),
            true => 0.0,
        }
    }

    /// The cycles of the rounds that were left out, and by how many the whole may be off.
    ///
    /// The pace is counted in instructions and not in workgroups. Those start together and then drift apart, so the early
    /// rounds also do work that shows in no start. And a sample may have had more than its share of light ones.
    fn untimed_rounds(&self, work: f64, cycles: u64) -> (f64, f64) {
        let pace_from = |first: usize| {
            let (cycles, instructions, _) = self.rounds_from(first);
            (instructions > 0.0).then(|| cycles / instructions * work)
        };
        let share = self.part.share_of(self.groups);
        let (round, left_out) = (self.round as usize, (share - self.started) as f64);
        let pace = pace_from(round).unwrap_or(0.0);
        let drift =
            pace_from(round.max(self.starts.len().saturating_sub(round) / 2)).map_or(0.0, |later| (later - pace).abs());
        // Only the first round is dealt out evenly. After it, a CU somewhere on the chip may get one workgroup more than
        // any in the sample.
        let cus = if share > self.round { f64::from(2 * self.part.wgps) } else { 0.0 };
        let one_more = (cycles as f64 + pace * left_out) * cus / share as f64;
        (pace * left_out - self.stagger / 2.0, drift * left_out + one_more)
    }
}

/// Reverses a number of `bits` bits. In this order, the first few numbers are spread over their whole range.
fn bit_reversed(number: u64, bits: u32) -> u64 {
    number.reverse_bits().rotate_left(bits)
}
