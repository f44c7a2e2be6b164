//! The values of terms on a few fixed inputs. Terms that differ there need no solver, and those that agree are worth one.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::term::{Op, Term, mask, spend};

const COLUMNS: usize = 32;
/// A condition that holds in fewer samples than this leaves too few to tell terms apart.
const FEWEST_COLUMNS: u32 = 6;

type Row = Rc<[u64; COLUMNS]>;

#[derive(Default)]
pub(super) struct Samples(FxHashMap<Term, Row>);

/// A hash whose bits are all well mixed, and the same on every host.
fn hash(value: impl Hash) -> u64 {
    let folded = u128::from(FxBuildHasher.hash_one(value)) * 0x9e37_79b9_7f4a_7c15;
    folded as u64 ^ (folded >> 64) as u64
}

/// Code tests sizes and indices, so half of the samples are small, and some are next to a power of two.
fn styled(random: u64, column: usize) -> u64 {
    let pick = random >> 60;
    match column % 4 {
        0 => random % 8,
        1 => random % (2 << pick),
        2 => random,
        _ => [0, 1, u64::MAX, 1 << 15, 1 << 31, (1 << 31) - 1].get(pick as usize).copied().unwrap_or(random),
    }
}

impl Samples {
    fn row(&mut self, term: Term) -> Row {
        if let Some(row) = self.0.get(&term) {
            return row.clone();
        }
        spend(COLUMNS as u64 / 2);
        let (op, width, args) = (term.op(), term.width(), term.args());
        // Memories all look alike, so that two loads do if their addresses do.
        let ignored =
            if op.is_memory() { args.len() } else { usize::from(matches!(op, Op::Load(_) | Op::Returned(_))) };
        let rows: SmallVec<[Row; 4]> = args[ignored..].iter().map(|&arg| self.row(arg)).collect();
        let lane = matches!(op, Op::LaneBit | Op::Ballot).then(|| self.row(Term::lane()));
        let function = hash(op);
        // What holds in no sample is unlikely to hold in another lane.
        let is_common = op == Op::Any && rows[0].contains(&1);
        let row = Rc::new(std::array::from_fn(|column| {
            let (value, lane) = (|n: usize| rows[n][column], lane.as_ref().map_or(0, |lane| lane[column]));
            let unknown = || {
                let mut values: SmallVec<[u64; 4]> = (0..rows.len()).map(value).collect();
                if matches!(op, Op::Apply(function) if function.commutes) {
                    values[..2].sort_unstable();
                }
                hash((function, column as u64, values))
            };
            let result = match op {
                _ if op.is_memory() => 0,
                Op::Lane if column % 4 == 0 => 0,
                Op::Lane => unknown(),
                Op::LaneBit => value(0) >> lane,
                Op::Ballot => hash(column as u64) & !(1 << lane) | value(0) << lane,
                Op::Any => value(0) | hash(column as u64) & u64::from(is_common),
                Op::Variable { .. } if width == 1 => unknown(),
                Op::Variable { .. } if width == 64 => 0,
                _ if op.is_opaque() => styled(unknown(), column) & !term.zeros(),
                _ => op.evaluate(width, &args, value).expect("any other operation has a value"),
            };
            result & mask(width)
        }));
        self.0.insert(term, Rc::clone(&row));
        row
    }

    /// A bit for each sample in which `given` and the facts hold.
    fn columns(&mut self, given: Term, facts: &[Term]) -> u32 {
        facts.iter().chain([&given]).fold(u32::MAX, |columns, &condition| {
            columns & self.row(condition).iter().rev().fold(0, |bits, &holds| bits << 1 | holds as u32)
        })
    }

    /// The samples by which to compare terms where `given` holds.
    pub fn telling_columns(&mut self, given: Term, facts: &[Term]) -> u32 {
        Some(self.columns(given, facts)).filter(|columns| columns.count_ones() >= FEWEST_COLUMNS).unwrap_or(u32::MAX)
    }

    fn values(&mut self, term: Term, columns: u32) -> impl Iterator<Item = u64> + use<> {
        let row = self.row(term);
        wavesim_isa::set_bits(columns.into()).map(move |column| row[column])
    }

    pub fn differ(&mut self, a: Term, b: Term, given: Term, facts: &[Term]) -> bool {
        spend(4);
        let columns = self.columns(given, facts);
        !a.op().is_memory() && !b.op().is_memory() && self.values(a, columns).ne(self.values(b, columns))
    }

    pub fn signature(&mut self, term: Term, columns: u32) -> u64 {
        spend(4);
        self.values(term, columns).fold(term.width().into(), |all, value| hash((all, value)))
    }

    /// The constant that the term looks like, if it looks like one.
    pub fn constant(&mut self, term: Term, columns: u32) -> Option<Term> {
        let mut values = self.values(term, columns);
        let first = values.next()?;
        values.all(|value| value == first).then(|| Term::constant(term.width(), first))
    }
}
