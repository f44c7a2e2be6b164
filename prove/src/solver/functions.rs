//! What a solver is told about the functions that it takes for unknowns.

use rustc_hash::FxHashSet;

use crate::term::{Op, Term, is_exhausted, spend};

/// The most pairs of unknown functions that are tied together in one query.
const MOST_CONGRUENCES: usize = 64;
/// If two terms differ in no more arithmetic than this, the solver's values for it are held against the true ones.
const MOST_REFINED: usize = 24;

/// Where two terms part.
pub(super) struct Parting {
    /// All that each of the two is built from.
    cones: [FxHashSet<Term>; 2],
    /// What only one of them is built from, in order.
    own: Vec<Term>,
    /// The shared unknowns that those terms depend on directly.
    used: FxHashSet<Term>,
}

impl Parting {
    pub fn new(roots: [Term; 2]) -> Parting {
        let cones = roots.map(|root| FxHashSet::from_iter(Term::cone([root])));
        let mut own = Vec::from_iter(cones[0].symmetric_difference(&cones[1]).copied());
        own.sort_unstable();
        let (mut seen, mut used) = (FxHashSet::from_iter(own.iter().copied()), FxHashSet::default());
        let mut pending = Vec::from_iter(own.iter().filter(|term| !term.op().is_memory()).flat_map(|term| term.args()));
        while let Some(term) = pending.pop() {
            match seen.insert(term) {
                true if term.op().is_opaque() => _ = used.insert(term),
                true => pending.extend(term.args()),
                false => {}
            }
        }
        Parting { cones, own, used }
    }

    pub fn is_own(&self, term: Term) -> bool {
        self.cones[0].contains(&term) != self.cones[1].contains(&term)
    }

    /// The arithmetic that only one side does, in order, if there is little of it.
    pub fn own_arithmetic(&self) -> Option<Vec<Term>> {
        few_functions(self.own.iter().copied())
    }

    /// The same, with the shared arithmetic that leads from one used unknown to another, as from `x` to `exp(x)` in
    /// `x > limit ? infinity : exp(x)`.
    pub fn linked_arithmetic(&self) -> Option<Vec<Term>> {
        let mut links = FxHashSet::default();
        for term in Term::cone(self.used.iter().copied()) {
            if term.args().iter().any(|arg| self.used.contains(arg) || links.contains(arg)) {
                links.insert(term);
            }
        }
        few_functions(links.into_iter().chain(self.own.iter().copied()))
    }

    /// Conditions that always hold: a function that only one side has equals one of the other side, if their arguments
    /// do. Unless `is_thorough`, that other must be near.
    pub fn congruences(&self, is_thorough: bool) -> Vec<Term> {
        let is_function = |term: &Term| matches!(term.op(), Op::Apply(_) | Op::Load(_)) && !term.op().crosses_lanes();
        let mut shared: Vec<Term> = match is_thorough {
            true => self.cones[0].intersection(&self.cones[1]).copied().filter(is_function).collect(),
            false => self.used.iter().copied().filter(is_function).collect(),
        };
        shared.sort_unstable();
        let (of_first, of_second): (Vec<Term>, Vec<Term>) =
            self.own.iter().copied().filter(is_function).partition(|term| self.cones[0].contains(term));
        let pairs = [(&of_first, &of_second), (&of_first, &shared), (&of_second, &shared)].into_iter();
        let pairs =
            pairs.flat_map(|(these, those)| these.iter().flat_map(move |&a| those.iter().map(move |&b| (a, b))));
        let is_alike = |&(a, b): &(Term, Term)| {
            spend(1);
            let widths = |term: Term| term.args().into_iter().chain([term]).map(Term::width);
            a.op() == b.op() && widths(a).eq(widths(b)) && (!matches!(a.op(), Op::Load(_)) || a.arg(0) == b.arg(0))
        };
        let pairs = pairs.take_while(|_| !is_exhausted());
        match Vec::from_iter(pairs.filter(is_alike).take(MOST_CONGRUENCES + 1)) {
            pairs if pairs.len() <= MOST_CONGRUENCES => {
                pairs.into_iter().map(|(a, b)| !have_same_arguments(a, b) | a.equals(b)).collect()
            }
            _ if is_thorough => self.congruences(false),
            _ => Vec::new(),
        }
    }
}

fn few_functions(terms: impl Iterator<Item = Term>) -> Option<Vec<Term>> {
    let mut functions = Vec::from_iter(terms.filter(|term| term.is_arithmetic()));
    functions.sort_unstable();
    (functions.len() <= MOST_REFINED).then_some(functions)
}

/// The condition on which two uses of one function have arguments that it does not tell apart.
fn have_same_arguments(a: Term, b: Term) -> Term {
    let all_equal = |these: &[Term], those: &[Term]| {
        these.iter().zip(those).fold(Term::TRUE, |all, (&this, &that)| all & this.equals(that))
    };
    let (Op::Apply(function), [mut own, mut others]) = (a.op(), [a.args(), b.args()]) else {
        return a.arg(1).equals(b.arg(1));
    };
    if !function.commutes {
        return all_equal(&own, &others);
    }
    for args in [&mut own, &mut others].into_iter().filter(|_| function.multiplies()) {
        args.push(args[0].sign() ^ args[1].sign());
        args[..2].iter_mut().for_each(|factor| *factor = factor.slice(0, factor.width() - 1));
    }
    all_equal(&own[2..], &others[2..]) & (all_equal(&own[..2], &others) | all_equal(&[own[1], own[0]], &others))
}
