//! Looks for an input on which the sides differ, by running them.
//!
//! The trials choose their inputs blindly, and so miss a change that is wrong only at one value or in one corner. The
//! search goes on from them in four stages:
//!
//! 1. The [listed variations](Variations::listed) that the trials have not yet had.
//! 2. Steering (`steer`): it watches an instruction in or near the change, finds the inputs that its operands came
//!    from (`trace`), and moves those until the operands meet. That puts a comparison on its boundary, and opens the
//!    way to code that never ran.
//! 3. Random variations, of the trials and of the inputs that steering found.
//! 4. Ever longer loops, for as long as the next length is affordable.
//!
//! Every input is judged as a [candidate](super::candidates). Effort is counted in [work](crate::work), so the result
//! is the same on every host.

mod focus;
mod invert;
mod operands;
mod steer;
mod trace;

use rayon::prelude::*;

use super::candidates::{Judged, Standing};
use super::trials::Trials;
use crate::error::Result;
use crate::inputs::{Dial, Random, Variations};
use crate::spec::{Candidate, Input};
use focus::Focus;

/// The work of a search for each unit of effort. Long loops may take as much again.
const WORK_PER_EFFORT: u64 = 16_000_000;
/// Random variations stop at one for each so much work that is allowed, however little they cost.
const WORK_PER_VARIATION: u64 = 40_000;
/// Candidates are judged in parallel, in batches whose size does not depend on the number of threads.
const BATCH: usize = 8;
/// The trip counts that are tried in turn. Each is a multiple of a wave, as a kernel may need its count to be.
const LONG_LOOPS: [u64; 5] = [(1 << 8) + 64, (1 << 12) + 64, (1 << 16) + 64, (1 << 20) + 64, (1 << 24) + 64];
/// Random variations start from this many trials, which is more than are usually run.
const TRIALS_VARIED: u64 = 256;

/// A search in progress.
struct Search<'s, 'a> {
    trials: &'s mut Trials<'a>,
    variations: Variations<'a>,
    random: Random,
    work: u64,
    /// The present stage ends when the work reaches this.
    limit: u64,
    /// The candidates that steering has brought to a boundary.
    on_boundary: Vec<Candidate>,
}

impl<'a> Trials<'a> {
    /// Tries the first `count` of the listed variations. This is as quick as so many trials.
    pub fn vary(&mut self, count: u32) -> Result<()> {
        let Some(mut search) = Search::start(self, u64::MAX) else { return Ok(()) };
        let listed = search.variations.listed().into_iter().take(count as usize).collect();
        search.try_all(listed)?;
        self.listed_variations_tried = count as usize;
        Ok(())
    }

    /// Tries the other sizes of the workgroup, which is all that a proof leaves open.
    pub fn vary_block(&mut self) -> Result<()> {
        let tried = self.listed_variations_tried;
        let Some(mut search) = Search::start(self, WORK_PER_EFFORT / 4) else { return Ok(()) };
        let untried = search.variations.listed().into_iter().skip(tried);
        search.try_all(untried.filter(|candidate| candidate.overrides.contains_key(&Input::Block(0))).collect())
    }

    /// Searches for a difference. Its [work](crate::work) is in proportion to `effort`, of which 1 is usual.
    pub fn search(&mut self, effort: u32) -> Result<()> {
        let work = u64::from(effort) * WORK_PER_EFFORT;
        let focus = Focus::new(self.programs, &self.evidence.changed);
        let Some(mut search) = Search::start(self, work).filter(|_| work > 0 && !focus.is_empty()) else {
            return Ok(());
        };
        let work = if focus.has_new_operations { work } else { work / 4 };
        let listed = search.variations.listed().into_iter().skip(search.trials.listed_variations_tried).collect();
        search.limit = work / 4;
        search.try_all(listed)?;
        search.limit = search.work + work / 2;
        search.steer(&focus, effort)?;
        search.limit = work;
        search.vary_at_random(work / WORK_PER_VARIATION)?;
        search.limit = search.work + work;
        search.lengthen_loops()
    }
}

impl<'s, 'a> Search<'s, 'a> {
    /// There is no search where the user has asked for one input, or for a grid too large to run many times.
    fn start(trials: &'s mut Trials<'a>, limit: u64) -> Option<Self> {
        let experiment = trials.experiment;
        let is_one_input = experiment.spec.repeat.is_some() || experiment.options.trials == Some(1);
        let has_reference = trials.evidence.trials > 0 && !trials.programs[0].idioms.has_undefined_pointer;
        if is_one_input || experiment.is_large() || !has_reference || trials.difference.is_some() {
            return None;
        }
        let variations = Variations::new(&experiment.plan, &experiment.inputs);
        let random = Random::new(experiment.options.seed);
        Some(Search { trials, variations, random, work: 0, limit, on_boundary: Vec::new() })
    }

    fn is_over(&self) -> bool {
        self.work >= self.limit || self.trials.difference.is_some() || self.trials.experiment.options.is_cancelled()
    }

    /// Judges candidates in order, until one differs or the stage's work is spent.
    fn try_all(&mut self, candidates: Vec<Candidate>) -> Result<()> {
        for batch in candidates.chunks(BATCH) {
            if self.is_over() {
                break;
            }
            let trials = &*self.trials;
            let budget = |candidate: &Candidate| trials.experiment.budget_of(candidate.trial.max(1), trials.budget);
            let judge = |candidate| Ok((trials.judge_candidate(candidate, budget(candidate))?, budget(candidate)));
            let results: Vec<(Judged, u64)> = batch.par_iter().map(judge).collect::<Result<_>>()?;
            for (candidate, (judged, budget)) in batch.iter().zip(results) {
                self.record(candidate.clone(), judged, budget)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, candidate: Candidate, Judged { standing, work }: Judged, budget: u64) -> Result<()> {
        // To find that a difference is unfair takes several more runs, with the checks.
        self.work += if matches!(standing, Standing::Differs(_)) { 8 * work } else { work };
        if self.trials.difference.is_none() {
            self.trials.record_candidate(candidate, standing, budget)?;
        }
        Ok(())
    }

    fn vary_at_random(&mut self, count: u64) -> Result<()> {
        let mut candidates = Vec::new();
        for _ in 0..count {
            let random = &mut self.random;
            let start = match random.below(4) {
                0 => Candidate::default(),
                1 if !self.on_boundary.is_empty() => random.pick(&self.on_boundary),
                _ => Candidate::of_trial(random.below(TRIALS_VARIED) as u32),
            };
            let changes = 1 + random.below(4);
            candidates.push((0..changes).fold(start, |candidate, _| self.variations.vary(candidate, random)));
        }
        candidates.retain(|candidate| *candidate != Candidate::default());
        self.try_all(candidates)
    }

    /// Raises each trip count by steps. The cost of one step tells that of the next.
    fn lengthen_loops(&mut self) -> Result<()> {
        let is_count = |dial: &&Dial| dial.counts_trips() && !matches!(dial.input, Input::Buffer(_));
        let counts: Vec<Dial> = self.variations.dials.iter().filter(is_count).cloned().collect();
        for dial in counts {
            let (mut previous, mut expected) = (u64::MAX, 0);
            for trips in LONG_LOOPS.into_iter().filter(|&trips| trips <= dial.element.mask()) {
                if self.is_over() || self.work + expected > self.limit {
                    break;
                }
                let most = self.trials.experiment.exec_options().budget;
                let (candidate, budget) =
                    (dial.set(Candidate::default(), trips), expected.max(16 * self.trials.budget).min(most));
                let judged = self.trials.judge_candidate(&candidate, budget)?;
                let (has_run, work) = (!matches!(judged.standing, Standing::SetAside), judged.work);
                self.record(candidate, judged, budget)?;
                if !has_run {
                    break;
                }
                // Nested loops grow by more than the count does.
                (previous, expected) = (work, work * (work / previous).max(16));
            }
        }
        Ok(())
    }
}
