//! Samples: how a few workgroups stand for a grid. This file chooses the part of the chip that times them.
//!
//! A *round* is as many workgroups as fit at once. A sample is a few rounds and the last, partial one, so that it starts
//! and ends as the whole dispatch does (`grid`). Each round that is left out adds the time of a round in the steady state.
//! That needs workgroups which all do about the same work (`survey`); any other grid gets an `uneven` sample.
//!
//! On the whole chip the rounds follow one another, so the caches see what they would in a whole run. A shader array or a
//! WGP takes its share of rounds from all over the grid, and `sharing` stands in for the rest of the chip. That costs far
//! less, but is only as good as the kernel's time is free of the outer caches.

mod grid;
pub(super) mod sharing;
mod survey;
mod uneven;

pub(super) use self::grid::{Grid, Next};
pub(super) use self::survey::Survey;
use self::survey::host_cost;
use super::model::Parameters;
use super::occupancy::Occupancy;
use super::part::ChipPart;
use super::results::{Cause, Level, Timing};

/// If the whole chip needs more than this share of a grid, a part is tried first. Timing costs some eight times what the
/// values do.
const USUAL_SHARE: f64 = 1.0 / 8.0;

/// A larger sample than this is not worth its error.
const LARGEST_SHARE: f64 = 1.0 / 3.0;

/// No part of the chip is taken on which a round has more instructions than this.
const LONGEST_ROUND: f64 = 12e6;

/// A grid of no more instructions than this is timed whole, in about a second. Nor does a sample take a further round
/// after as many. Both count what the starts of the workgroups are worth.
const SAMPLE_INSTRUCTIONS: f64 = 10e6;

/// The limit for a sample of one WGP. It is higher, because the few workgroups in its rounds give a less steady rate.
const ONE_WGP_INSTRUCTIONS: f64 = 35e6;

/// Parts of the chip have been off by up to this share of their [far waits](far_waits). The other parts would have
/// fetched some of the lines that they waited for, and evicted others.
const ERROR_OF_PART: f64 = 0.5;

/// The whole chip has been off by up to this share of all its [waits](load_waits), on grids that come back to their data. What
/// the caches keep for those depends on which workgroups ran before, and where.
const ERROR_OF_REUSE: f64 = 0.1;

/// A part that was only tried is kept if it adds no more error than this.
const TOLERATED: f64 = 0.03;

/// One way to sample a grid.
pub(super) struct Choice {
    pub part: ChipPart,
    /// The whole chip would do too, at a higher cost.
    is_trial: bool,
}

impl Choice {
    /// The samples to time, in order, until one is [good enough](Self::is_good_enough). If none is, the grid is timed whole.
    pub fn all(survey: &Survey, groups: u64, model: &Parameters, occupancy: Occupancy, one_wgp: bool) -> Vec<Choice> {
        let [whole, array, wgp] = [ChipPart::whole, ChipPart::shader_array, ChipPart::one_wgp].map(|part| part(model));
        let round = |part: ChipPart| u64::from(occupancy.groups_per_wgp * part.wgps).min(part.share_of(groups));
        let cost = |groups: u64| groups as f64 * host_cost(survey.mean(), 1);
        let on = |part: ChipPart| Choice { part: part.sampling(groups), is_trial: false };
        let is_short = |part: ChipPart| round(part) as f64 * survey.mean() <= LONGEST_ROUND;
        match () {
            _ if !survey.is_even() => vec![on(whole)],
            _ if one_wgp => vec![on(wgp)],
            _ if cost(groups) <= SAMPLE_INSTRUCTIONS => Vec::new(),
            _ if !is_short(whole) => vec![on(if is_short(array) { array } else { wgp })],
            _ => {
                // A sample has at least two rounds, and up to one more for the tail.
                let needed = |least: f64| (cost(2 * round(whole)).max(least) + cost(round(whole))) / cost(groups);
                let trial = Choice { is_trial: true, ..on(if array.is_whole() { wgp } else { array }) };
                let on_chip = (needed(SAMPLE_INSTRUCTIONS) <= LARGEST_SHARE).then(|| on(whole));
                (on_chip.is_none() || needed(0.0) > USUAL_SHARE).then_some(trial).into_iter().chain(on_chip).collect()
            }
        }
    }

    pub fn is_good_enough(&self, timing: &Timing) -> bool {
        !self.is_trial || ERROR_OF_PART * far_waits(timing) <= TOLERATED
    }
}

/// The [cost](host_cost) after which a sample on this part takes no further round.
fn plenty(part: ChipPart) -> f64 {
    if part.wgps == 1 { ONE_WGP_INSTRUCTIONS } else { SAMPLE_INSTRUCTIONS }
}

/// The share of their time for which waves waited for vector loads.
fn load_waits(timing: &Timing) -> f64 {
    timing.stall(Cause::Vmcnt) as f64 / timing.wave_cycles.max(1) as f64
}

/// The share of their time for which waves waited on the Infinity Cache and DRAM.
fn far_waits(timing: &Timing) -> f64 {
    let in_flight = |levels: &[Level]| -> f64 {
        let served = timing.levels.iter().filter(|traffic| levels.contains(&traffic.level));
        served.map(|traffic| traffic.latencies.count() as f64 * traffic.latencies.mean()).sum()
    };
    let (near, far) = (in_flight(&[Level::L0, Level::L1, Level::L2]), in_flight(&[Level::Mall, Level::Dram]));
    load_waits(timing) * far / (near + far).max(1.0)
}
