//! Decides whether two terms that differ in form are equal.
//!
//! The question is put for one lane, of which nothing is known, so an answer holds for all. Loads, float arithmetic and
//! what other lanes hold are unknowns to the solver. That makes "equal" safe, while "may differ" can be wrong, which is
//! why an input from here is always run before it is believed. Where a difference rests on made-up results of arithmetic,
//! the solver is told the true ones at that point, which settles a change that matters at only a few values.
//!
//! Two programs mostly differ in a few places, with much common work after each. [`sweep`] finds those places by
//! [`samples`], and settles them one by one from the inputs upward, so that each [`query`] stays small.

mod blast;
mod circuit;
mod exhaustion;
mod functions;
mod model;
mod query;
mod samples;
mod smtlib;
mod sweep;

use rustc_hash::FxHashMap;

pub use model::Model;
pub use smtlib::ExternalSolver;

use crate::term::{Op, Term, is_exhausted, remaining};
use exhaustion::Exhaustion;
use functions::Parting;
use query::{Answer, Depth, Query};
use samples::Samples;
use sweep::Sweep;

/// The share of the remaining steps that one query may take: at the root of a comparison or after a refinement, and
/// otherwise.
const ROOT_SHARE: u64 = 3;
const INNER_SHARE: u64 = 24;
/// How many of the latest models are tried on a pair before the solver is asked.
const MODELS_TRIED: usize = 8;
/// How often the solver is asked again, after it has been told the true values of arithmetic that it had made up.
const REFINEMENTS: usize = 3;

pub struct Judge<'a> {
    /// Conditions that hold in every lane, for every input of interest.
    pub facts: Vec<Term>,
    /// The inputs on which some pair of terms was seen to differ.
    pub models: Vec<Model>,
    /// Without this, only terms of the same form are equal.
    uses_solver: bool,
    external: Option<&'a dyn ExternalSolver>,
    samples: Samples,
    exhaustion: Exhaustion,
    verdicts: FxHashMap<[Term; 3], bool>,
}

impl<'a> Judge<'a> {
    pub fn by_form() -> Self {
        Judge { uses_solver: false, ..Judge::with_solver(None) }
    }

    pub fn with_solver(external: Option<&'a dyn ExternalSolver>) -> Self {
        let (facts, models, samples, exhaustion, verdicts) = Default::default();
        Judge { facts, models, uses_solver: true, external, samples, exhaustion, verdicts }
    }

    /// Whether the two are equal in every lane where `given` holds. False means only that this was not shown.
    pub fn equal(&mut self, a: Term, b: Term, given: Term) -> bool {
        if a == b || given == Term::FALSE {
            return true;
        }
        let (a, b) = (a.assuming(given), b.assuming(given));
        if a == b || !self.uses_solver || is_exhausted() || self.samples.differ(a, b, given, &self.facts) {
            return a == b;
        }
        let b = self.aligned(a, b, given);
        self.same(a, b, given)
            || !a.op().is_memory() && !b.op().is_memory() && self.solve(a, b, given, true) == Answer::Equal
    }

    /// As [`equal`](Self::equal), for terms that a proof depends on, and that are therefore worth more work.
    pub fn surely_equal(&mut self, a: Term, b: Term, given: Term) -> bool {
        let (a, mut b) = (a.assuming(given), [b.assuming(given)]);
        self.align_narrow_floats(&[a], &mut b);
        self.equal(a, b[0], given)
    }

    /// Gives the `terms` the form that the `targets` have for each float function of a few bits that both compute.
    pub fn align_narrow_floats(&mut self, targets: &[Term], terms: &mut [Term]) {
        if self.uses_solver && targets != terms {
            self.exhaustion.align(targets, terms);
        }
    }

    /// Leaves out, from here on, the inputs on which a condition fails in some lane.
    pub fn assume(&mut self, condition: Term) {
        self.facts.push(condition);
        self.models.clear();
        self.verdicts.retain(|_, is_equal| *is_equal);
    }

    pub fn holds(&mut self, condition: Term, given: Term) -> bool {
        self.equal(Term::TRUE, condition, given)
    }

    /// `b`, with the parts of `a` in place of those of its own that are equal to them.
    pub fn aligned(&mut self, a: Term, b: Term, given: Term) -> Term {
        if self.uses_solver { Sweep::new(self, a).rewrite(b, given) } else { b }
    }

    /// An input on which the two differ in some lane where `given` holds, if the solver finds one.
    pub fn difference(&mut self, a: Term, b: Term, given: Term) -> Option<Model> {
        let is_open = self.uses_solver && a != b && !is_exhausted();
        (is_open && self.solve(a, b, given, true) == Answer::Differ).then(|| self.models.pop()).flatten()
    }

    /// As [`equal`](Self::equal), for terms whose parts have already been aligned.
    fn same(&mut self, a: Term, b: Term, given: Term) -> bool {
        if a == b {
            return true;
        }
        if let Some(&verdict) = self.verdicts.get(&[a, b, given]) {
            return verdict;
        }
        let is_refuted = is_exhausted()
            || a.width() != b.width()
            || self.samples.differ(a, b, given, &self.facts)
            || self.models.iter_mut().rev().take(MODELS_TRIED).any(|model| model.tells_apart(a, b, given));
        let is_unknown = |term: Term| term.op().is_opaque() && !term.is_arithmetic();
        let is_hopeless = is_unknown(a) && is_unknown(b) || a.op().is_memory() || b.op().is_memory();
        let verdict = !is_refuted
            && (self.same_arguments(a, b, given) || !is_hopeless && self.solve(a, b, given, false) == Answer::Equal);
        self.verdicts.insert([a, b, given], verdict);
        verdict
    }

    /// Whether the two are one operation on equal arguments.
    fn same_arguments(&mut self, a: Term, b: Term, given: Term) -> bool {
        let (own, others) = (a.args(), b.args());
        if a.op() != b.op() || own.len() != others.len() || own.is_empty() {
            return false;
        }
        let commutes =
            matches!(a.op(), Op::Product | Op::Equal | Op::Carry) || matches!(a.op(), Op::Apply(f) if f.commutes);
        [false, true].into_iter().take(1 + usize::from(commutes)).any(|is_swapped| {
            let other = |n: usize| others[if is_swapped && n < 2 { 1 - n } else { n }];
            let pairs: Vec<[Term; 3]> =
                (0..own.len()).map(|n| [own[n], other(n), given_for_argument(a, &own, n, given)]).collect();
            pairs.iter().all(|&[a, b, given]| a.width() == b.width() && !self.samples.differ(a, b, given, &self.facts))
                && pairs.iter().all(|&[a, b, given]| self.same(a, b, given))
        })
    }

    /// Asks the solver, first with the common parts of the two left out. A model is added to [`models`](Self::models).
    fn solve(&mut self, a: Term, b: Term, given: Term, is_root: bool) -> Answer {
        let parting = Parting::new([a, b]);
        let own = parting.own_arithmetic();
        if !is_root && own.is_none() && a.op().is_opaque() && b.op().is_opaque() {
            return Answer::Unknown;
        }
        let mut assertions = [&[!a.equals(b), given], &self.facts[..]].concat();
        if is_root || own.as_ref().is_some_and(|own| !own.is_empty()) {
            assertions.extend(parting.congruences(is_root));
        }
        let linked = own.as_ref().and_then(|_| parting.linked_arithmetic());
        let own = own.unwrap_or_default();
        let linked = linked.as_ref().unwrap_or(&own);
        for (depth, refined) in [(Depth::Near, &own), (Depth::Whole, linked)] {
            for round in 0..=REFINEMENTS {
                let query = Query::new(assertions.clone(), &parting, refined, depth);
                let (answer, values) =
                    self.ask(&query, remaining() / if is_root || round > 0 { ROOT_SHARE } else { INNER_SHARE });
                if answer != Answer::Differ {
                    return answer;
                }
                let mut model = Model::new(values);
                let lemmas = model.correct(refined);
                let is_spurious = !lemmas.is_empty() && !model.tells_apart(a, b, given);
                let is_last = query.is_whole && refined == linked;
                assertions.extend(lemmas);
                match () {
                    _ if is_spurious && round < REFINEMENTS && refined == linked => {}
                    _ if is_last => {
                        self.models.push(model);
                        return answer;
                    }
                    _ => break,
                }
            }
        }
        Answer::Unknown
    }

    fn ask(&self, query: &Query, steps: u64) -> (Answer, FxHashMap<Term, u64>) {
        match self.external {
            Some(solver) => smtlib::solve(solver, query, steps),
            None => blast::solve(query, steps),
        }
    }
}

/// The lanes in which argument `n` matters to a term that is wanted only where `given` holds.
fn given_for_argument(term: Term, args: &[Term], n: usize, given: Term) -> Term {
    match term.op() {
        op if op.is_memory() && n >= 2 => args[1],
        Op::Load(_) if n == 0 => Term::TRUE,
        Op::Shuffle if n == 1 => given,
        op if op.crosses_lanes() => Term::TRUE,
        // This is how a value looks that is read across the active lanes.
        Op::Select if given == Term::TRUE && n > 0 && term.width() > 1 => {
            if n == 1 {
                args[0]
            } else {
                !args[0]
            }
        }
        _ => given,
    }
}
