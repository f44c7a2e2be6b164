//! Values for the unknowns, as one lane sees them.

use rustc_hash::FxHashMap;

use crate::term::{Op, Term, mask, spend};

#[derive(Clone, Default)]
pub struct Model {
    /// Of the unknowns that the solver was not asked about, arithmetic has its true value, and the others are zero.
    unknowns: FxHashMap<Term, u64>,
    derived: FxHashMap<Term, u64>,
}

impl Model {
    pub(super) fn new(unknowns: FxHashMap<Term, u64>) -> Model {
        Model { unknowns, derived: FxHashMap::default() }
    }

    /// The unknowns that have a value, oldest first.
    pub fn unknowns(&self) -> Vec<Term> {
        let mut unknowns: Vec<Term> = self.unknowns.keys().copied().collect();
        unknowns.sort_unstable();
        unknowns
    }

    pub fn has(&self, unknown: Term) -> bool {
        self.unknowns.contains_key(&unknown)
    }

    /// Gives a value to a word that is made of variables and constants.
    pub fn assign(&mut self, word: Term, value: u64) {
        for (start, part) in word.parts().filter(|(_, part)| matches!(part.op(), Op::Variable { .. })) {
            self.unknowns.insert(part, value >> start & mask(part.width()));
        }
        self.derived.clear();
    }

    /// Every unknown that this reaches has a value from then on.
    pub fn value(&mut self, term: Term) -> u64 {
        if let Some(&value) = self.unknowns.get(&term).or_else(|| self.derived.get(&term)) {
            return value;
        }
        let (op, args) = (term.op(), term.args());
        if op.is_opaque() && !term.is_arithmetic() || op == Op::Lane {
            return *self.unknowns.entry(term).or_default();
        }
        spend(2);
        let values: Vec<u64> = args.iter().map(|&arg| self.value(arg)).collect();
        let value = match op {
            Op::LaneBit => values[0] >> self.value(Term::lane()) & 1,
            Op::Ballot => values[0] << self.value(Term::lane()),
            Op::Any => values[0],
            Op::Apply(_) => term.at(&values).unwrap_or(0),
            _ => op.evaluate(term.width(), &args, |n| values[n]).expect("any other operation has a value"),
        };
        self.derived.insert(term, value);
        value
    }

    /// Replaces the values that the solver made up for these functions, which are in order, by their true ones. Returns
    /// for each a condition that always holds: that it has this value at this point.
    pub(super) fn correct(&mut self, functions: &[Term]) -> Vec<Term> {
        let lemma = |&function: &Term| {
            let args = function.args();
            let point: Vec<u64> = args.iter().map(|&arg| self.value(arg)).collect();
            let value = function.at(&point)?;
            if self.unknowns.insert(function, value) != Some(value) {
                self.derived.clear();
            }
            let has = |(term, &value): (&Term, &u64)| term.equals(Term::constant(term.width(), value));
            let is_at_point = args.iter().zip(&point).map(has).fold(Term::TRUE, |all, next| all & next);
            Some(!is_at_point | has((&function, &value)))
        };
        functions.iter().filter_map(lemma).collect()
    }

    /// Whether the two differ here. A load that has no value yet says nothing, since it may be the same as one that has.
    pub(super) fn tells_apart(&mut self, a: Term, b: Term, given: Term) -> bool {
        let has_value = |term: &Term| !term.op().is_opaque() || term.is_arithmetic() || self.has(*term);
        let is_known =
            |term: Term| (!term.op().is_opaque() || term.is_arithmetic()) && term.args().iter().all(has_value);
        is_known(a) && is_known(b) && self.value(given) == 1 && self.value(a) != self.value(b)
    }
}
