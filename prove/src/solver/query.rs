//! One question for a solver: can two terms differ?

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::functions::Parting;
use crate::term::{Op, Term};

/// How many operations deep a [near](Depth::Near) query follows what the two terms have in common.
const NEAR: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// What the terms have in common is taken for unknown, which is usually enough and far cheaper.
    Near,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Equal,
    Differ,
    Unknown,
}

pub(super) struct Query {
    /// The conditions that must all hold.
    pub assertions: Vec<Term>,
    /// Each term after its arguments, and whether it is an unknown. Of an unknown, only its zeros and its bound count.
    pub terms: Vec<(Term, bool)>,
    /// Whether nothing was left out that the solver could have understood.
    pub is_whole: bool,
}

impl Query {
    /// The functions in `refined` are unknowns like any other, but the query also has their arguments.
    pub fn new(assertions: Vec<Term>, parting: &Parting, refined: &[Term], depth: Depth) -> Query {
        let is_own = |term: &Term| parting.is_own(*term);
        let tied = refined.iter().flat_map(|&function| function.args().into_iter().chain([function]));
        let mut pending: VecDeque<(Term, u32)> =
            assertions.iter().copied().chain(tied).chain([Term::lane()]).map(|term| (term, 0)).collect();
        let mut levels: FxHashMap<Term, u32> = FxHashMap::default();
        let is_cut = |term: Term, level: u32| {
            // A multiplier costs a solver far more than anything else.
            let is_far = level > NEAR && !is_free(term) || term.op() == Op::Product;
            depth == Depth::Near && is_far && !is_own(&term)
        };
        while let Some((term, level)) = pending.pop_front() {
            if levels.get(&term).is_some_and(|&known| known <= level) {
                continue;
            }
            levels.insert(term, level);
            if !term.op().is_opaque() && !is_cut(term, level) {
                let below = if is_own(&term) { 0 } else { level + u32::from(!is_free(term)) };
                pending.extend(term.args().into_iter().map(|arg| (arg, if depth == Depth::Near { below } else { 0 })));
            }
        }
        let is_whole = levels.iter().all(|(&term, &level)| term.op().is_opaque() || !is_cut(term, level));
        let is_unknown = |term: Term, level: u32| term.op().is_opaque() || term.op() == Op::Lane || is_cut(term, level);
        let mut terms: Vec<(Term, bool)> =
            levels.into_iter().map(|(term, level)| (term, is_unknown(term, level))).collect();
        terms.sort_unstable();
        Query { assertions, terms, is_whole }
    }
}

/// Whether a term only wires or combines bits, which costs a solver next to nothing.
fn is_free(term: Term) -> bool {
    match term.op() {
        Op::Select => term.width() == 1,
        op => matches!(op, Op::Constant(_) | Op::Lane | Op::Slice { .. } | Op::Concat | Op::Any | Op::Ballot),
    }
}
