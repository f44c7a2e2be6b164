//! Makes a batch of functions, and validates them under every build.

use rayon::prelude::*;
use wavesim_compare::validation::Effort;
use wavesim_compare::{BuiltProgram, Result, Verdict};
use wavesim_toolchain::reduce::{NoCode, Specimen, Symptom};

use super::generate::{Reach, generate, pick, random_for};
use super::mutate::mutant;
use super::{Campaign, Tally};

/// The functions that llc compiles in one run.
pub(super) const BATCH: u64 = 64;
/// A longer test takes long to compile, and is seldom about one pattern.
const LONGEST_TEST: usize = 4 << 10;
const TESTS_TRIED: u32 = 16;

/// What one build made of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Right,
    Unjudged,
    Wrong(Symptom),
    NoCode(NoCode),
}

pub(super) struct Scanned {
    pub tally: Tally,
    pub finds: Vec<Find>,
}

/// A function on which some build goes wrong.
pub(super) struct Find {
    pub number: u64,
    pub specimen: Specimen,
    /// For each build.
    pub outcomes: Vec<Outcome>,
}

impl Outcome {
    pub fn is_find(&self) -> bool {
        !matches!(self, Outcome::Right | Outcome::Unjudged | Outcome::NoCode(NoCode::Refused(_)))
    }
}

impl Campaign<'_> {
    pub(super) fn scan(&self, batch: u64) -> Result<Scanned> {
        let numbers = batch * BATCH..(batch + 1) * BATCH;
        // A shard takes every Nth batch, so the two kinds do not simply take turns.
        let mutants = if batch.count_ones() % 2 == 1 { self.mutants(numbers.clone())? } else { None };
        let generated = || numbers.map(|number| (number, generate(self.options.seed, number, Reach::Target))).collect();
        let functions: Vec<(u64, Specimen)> = mutants.unwrap_or_else(generated);
        let outcomes =
            self.outcomes(&functions.iter().map(|(_, specimen)| specimen).collect::<Vec<_>>(), Effort::BRIEF)?;

        let mut tally = Tally { functions: functions.len() as u64, ..Tally::default() };
        for outcome in outcomes.iter().flatten() {
            *match outcome {
                Outcome::Right => &mut tally.right,
                Outcome::Unjudged => &mut tally.unjudged,
                Outcome::Wrong(_) => &mut tally.wrong,
                Outcome::NoCode(NoCode::Refused(_)) => &mut tally.refused,
                Outcome::NoCode(_) => &mut tally.failed,
            } += 1;
        }
        let all = functions.into_iter().zip(outcomes).map(|((number, specimen), outcomes)| Find {
            number,
            specimen,
            outcomes,
        });
        Ok(Scanned { tally, finds: all.filter(|find| find.outcomes.iter().any(Outcome::is_find)).collect() })
    }

    /// For each function, its outcome under each build.
    pub(super) fn outcomes(&self, specimens: &[&Specimen], effort: Effort) -> Result<Vec<Vec<Outcome>>> {
        let of_build = |build: usize| -> Result<Vec<Outcome>> {
            Ok(self
                .rig(build)
                .compile(specimens)?
                .into_par_iter()
                .map(|code| self.outcome(build, code, effort))
                .collect())
        };
        let by_build: Vec<Vec<Outcome>> =
            (0..self.builds.len()).into_par_iter().map(of_build).collect::<Result<_>>()?;
        Ok((0..specimens.len()).map(|at| by_build.iter().map(|all| all[at].clone()).collect()).collect())
    }

    pub(super) fn outcome(&self, build: usize, code: Result<BuiltProgram, NoCode>, effort: Effort) -> Outcome {
        match code.map(|code| self.rig(build).validate(&code, effort)) {
            Err(why) => Outcome::NoCode(why),
            Ok(Ok(validation)) if validation.verdict == Verdict::Equal => Outcome::Right,
            Ok(validation) => validation.ok().as_ref().and_then(Symptom::of).map_or(Outcome::Unjudged, Outcome::Wrong),
        }
    }

    /// Mutants of one function of the tests, if one is found that can be edited and judged.
    fn mutants(&self, numbers: std::ops::Range<u64>) -> Result<Option<Vec<(u64, Specimen)>>> {
        let random = &mut random_for(!self.options.seed, numbers.start);
        for _ in (0..TESTS_TRIED).take_while(|_| !self.tests.is_empty()) {
            let Ok(text) = wavesim_files::read_text(&pick(random, &self.tests)) else { continue };
            let Some(original) = Specimen::one_of(&text, |count| pick(random, &Vec::from_iter(0..count))) else {
                continue;
            };
            let original = original.pruned();
            if original.definition.len() > LONGEST_TEST {
                continue;
            }
            match self.outcome(0, self.rig(0).compile(&[&original])?.remove(0), Effort::BRIEF) {
                Outcome::Right => {}
                outcome if outcome.is_find() => return Ok(Some(vec![(numbers.start, original)])),
                _ => continue,
            }
            let mut mutants: Vec<_> =
                numbers.clone().filter_map(|number| Some((number, mutant(&original, random)?))).collect();
            let mut seen = std::collections::HashSet::new();
            mutants.retain(|(_, mutant)| seen.insert(mutant.definition.clone()));
            if !mutants.is_empty() {
                return Ok(Some(mutants));
            }
        }
        Ok(None)
    }
}
