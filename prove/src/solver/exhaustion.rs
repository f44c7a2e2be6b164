//! Proves narrow float code equal by trying every input.
//!
//! To the solver, float arithmetic is unknown, so it cannot see that two ways to compute a function agree. If the
//! function takes only a half or a byte, execution can.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::term::{Op, Term, is_exhausted, mask, spend};

/// The most bits of input that are gone through.
const MOST_BITS: u32 = 16;
/// The inputs are tried in batches of this many, until one shows a difference.
const BATCH: u64 = 1024;
/// An odd factor, which deals the inputs out so that every batch has some of each magnitude.
const SHUFFLE: u64 = 40_503;

/// The narrow values that a term is a function of. They are taken to be independent, which only adds inputs.
#[derive(Clone, Default, PartialEq)]
struct Support {
    leaves: SmallVec<[Term; 2]>,
    has_arithmetic: bool,
}

fn bits(leaf: Term) -> u32 {
    64 - leaf.bound().leading_zeros()
}

impl Support {
    fn bits(&self) -> u32 {
        self.leaves.iter().copied().map(bits).sum()
    }
}

#[derive(Default)]
pub(super) struct Exhaustion {
    supports: FxHashMap<Term, Option<Support>>,
    verdicts: FxHashMap<[Term; 2], bool>,
}

impl Exhaustion {
    /// Puts parts of the `targets` in the place of those parts of the `terms` that are the same narrow function.
    pub fn align(&mut self, targets: &[Term], terms: &mut [Term]) {
        let (parts, own) = (Term::cone(targets.iter().copied()), Term::cone(terms.iter().copied()));
        let is_part = FxHashSet::from_iter(parts.iter().copied());
        let others = self.outermost(parts.into_iter().filter(|part| own.binary_search(part).is_err()));
        let own = Vec::from_iter(own.into_iter().filter(|term| !is_part.contains(term)));
        let mut replaced = FxHashMap::default();
        for (term, support) in self.outermost(own.iter().copied()) {
            let alike = others.iter().filter(|(other, theirs)| *theirs == support && other.width() == term.width());
            let mut alike = alike.map(|&(other, _)| other);
            let verdicts = &mut self.verdicts;
            let found =
                alike.find(|&other| *verdicts.entry([term, other]).or_insert_with(|| agree([term, other], &support)));
            replaced.extend(found.filter(|found| found.is_uniform() || !term.is_uniform()).map(|found| (term, found)));
        }
        for &term in own.iter().filter(|_| !others.is_empty()) {
            let args = Vec::from_iter(term.args().iter().map(|arg| *replaced.get(arg).unwrap_or(arg)));
            replaced.entry(term).or_insert_with(|| term.with_args(&args));
        }
        terms.iter_mut().for_each(|term| *term = *replaced.get(term).unwrap_or(term));
    }

    /// The narrow float functions among these terms that are not part of another.
    fn outermost(&mut self, terms: impl Iterator<Item = Term>) -> Vec<(Term, Support)> {
        let narrow = terms.filter_map(|term| Some((term, self.support(term).filter(|it| it.has_arithmetic)?)));
        let mut narrow = Vec::from_iter(narrow);
        let inner = FxHashSet::from_iter(narrow.iter().flat_map(|(term, _)| term.args()));
        narrow.retain(|(term, _)| !inner.contains(term));
        narrow
    }

    fn support(&mut self, term: Term) -> Option<Support> {
        if let Some(known) = self.supports.get(&term) {
            return known.clone();
        }
        spend(4);
        let op = term.op();
        let is_computed =
            term.is_arithmetic() || !op.is_opaque() && !op.crosses_lanes() && !matches!(op, Op::Lane | Op::LaneBit);
        let start =
            Some(Support { has_arithmetic: term.is_arithmetic(), ..Support::default() }).filter(|_| is_computed);
        let joined = term.args().into_iter().fold(start, |all, arg| {
            let (mut all, next) = (all?, self.support(arg)?);
            all.leaves.extend(next.leaves);
            all.leaves.sort_unstable();
            all.leaves.dedup();
            all.has_arithmetic |= next.has_arithmetic;
            (all.bits() <= MOST_BITS).then_some(all)
        });
        let as_leaf =
            || (bits(term) <= MOST_BITS).then(|| Support { leaves: [term][..].into(), has_arithmetic: false });
        let support = joined.or_else(as_leaf);
        self.supports.insert(term, support.clone());
        support
    }
}

/// Whether two terms have the same value for every value of the leaves.
fn agree([a, b]: [Term; 2], support: &Support) -> bool {
    let count = 1 << support.bits();
    (0..count).step_by(BATCH as usize).all(|first| {
        let (mut table, mut low) = (FxHashMap::default(), 0);
        for &leaf in &support.leaves {
            let value = |input: u64| ((input * SHUFFLE) >> low & mask(bits(leaf))).min(leaf.bound()) & !leaf.zeros();
            table.insert(leaf, (first..count.min(first + BATCH)).map(value).collect());
            low += bits(leaf);
        }
        let length = count.min(BATCH) as usize;
        let mut values = |term: Term| tabulate(term, length, &mut table).map(|()| table[&term].clone());
        !is_exhausted() && values(a).is_some_and(|of_a| values(b) == Some(of_a))
    })
}

/// Adds the values of a term to a table that has those of the leaves. Fails if the card's are not known exactly.
fn tabulate(term: Term, length: usize, table: &mut FxHashMap<Term, Vec<u64>>) -> Option<()> {
    if table.contains_key(&term) {
        return Some(());
    }
    let (op, width, args) = (term.op(), term.width(), term.args());
    args.iter().try_for_each(|&arg| tabulate(arg, length, table))?;
    let columns: Vec<&[u64]> = args.iter().map(|arg| &table[arg][..]).collect();
    spend(length as u64 / 4);
    let values = match op {
        Op::Apply(_) => term.executed(length, &columns).filter(|&(_, is_exact)| is_exact)?.0,
        _ => (0..length).map(|at| op.evaluate(width, &args, |n| columns[n][at])).collect::<Option<_>>()?,
    };
    table.insert(term, values);
    Some(())
}
