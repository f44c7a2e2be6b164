//! Rewrites one term toward another, from the inputs upward.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Judge, given_for_argument};
use crate::term::{Op, Term, is_exhausted};

/// How many terms with the same samples are tried for one part.
const MOST_CANDIDATES: usize = 3;

pub(super) struct Sweep<'j, 'a> {
    judge: &'j mut Judge<'a>,
    /// The parts of the term that is aimed at.
    parts: Vec<Term>,
    is_part: FxHashSet<Term>,
    /// For each condition, the parts by what they look like where it holds.
    lookalikes: FxHashMap<Term, FxHashMap<u64, Vec<Term>>>,
    rewritten: FxHashMap<[Term; 2], Term>,
}

impl<'j, 'a> Sweep<'j, 'a> {
    pub fn new(judge: &'j mut Judge<'a>, target: Term) -> Self {
        let parts = Term::cone([target]);
        let is_part = parts.iter().copied().collect();
        Sweep { judge, parts, is_part, lookalikes: FxHashMap::default(), rewritten: FxHashMap::default() }
    }

    /// A term that equals `term` where `given` holds.
    pub fn rewrite(&mut self, term: Term, given: Term) -> Term {
        if self.is_part.contains(&term) || term.is_constant() || is_exhausted() {
            return term;
        }
        if let Some(&done) = self.rewritten.get(&[term, given]) {
            return done;
        }
        let mut args = term.args();
        for n in 0..args.len() {
            args[n] = self.rewrite(args[n], given_for_argument(term, &args, n, given));
        }
        let rebuilt = term.with_args(&args);
        let is_settled = self.is_part.contains(&rebuilt) || rebuilt.is_constant() || rebuilt.op().is_memory();
        let found = if is_settled { None } else { self.counterpart(rebuilt, given) };
        // A lane mask must stay uniform, and a term that is equal only in some lanes may not be.
        let result = found.filter(|found| found.is_uniform() || !rebuilt.is_uniform()).unwrap_or(rebuilt);
        self.rewritten.insert([term, given], result);
        result
    }

    fn counterpart(&mut self, term: Term, given: Term) -> Option<Term> {
        let Judge { samples, facts, .. } = &mut *self.judge;
        let columns = samples.telling_columns(given, facts);
        let index = self.lookalikes.entry(given).or_insert_with(|| {
            let mut index: FxHashMap<u64, Vec<Term>> = FxHashMap::default();
            for &part in self.parts.iter().filter(|part| !part.op().is_memory() && !part.is_constant()) {
                index.entry(samples.signature(part, columns)).or_default().push(part);
            }
            index
        });
        let mut candidates = index.get(&samples.signature(term, columns)).cloned().unwrap_or_default();
        // What shares an argument or an operation is the likeliest to be the same thing.
        let args = term.args();
        let is_related = |other: Term| {
            other.args().iter().any(|arg| !arg.is_constant() && args.contains(arg)) || args.contains(&other)
        };
        candidates.sort_by_cached_key(|&other| (!is_related(other), other.op() != term.op()));
        candidates.truncate(MOST_CANDIDATES);
        let is_decision = term.op() == Op::Select && term.width() == 1;
        let constant =
            samples.constant(term, columns).filter(|_| !term.op().is_opaque() && (!is_decision || given == Term::TRUE));
        candidates.into_iter().chain(constant).find(|&other| self.judge.same(other, term, given))
    }
}
