//! Turns a query into a circuit, with a wire for each bit.

use std::iter::repeat;

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, HIGH, LOW, Solution, Wire, value};
use super::query::{Answer, Query};
use crate::term::{Op, Term, mask, spent};

type Word = Vec<Wire>;

struct Blaster {
    circuit: Circuit,
    words: FxHashMap<Term, Word>,
}

/// If the terms can differ, this also gives the values of the unknowns.
pub(super) fn solve(query: &Query, steps: u64) -> (Answer, FxHashMap<Term, u64>) {
    let (mut blaster, limit) = (Blaster { circuit: Circuit::new(), words: FxHashMap::default() }, spent() + steps);
    let lane = blaster.unknown(Term::lane());
    blaster.words.insert(Term::lane(), lane);
    for &(term, is_unknown) in query.terms.iter().filter(|(term, _)| term.op() != Op::Lane) {
        let word = if is_unknown { blaster.unknown(term) } else { blaster.operation(term) };
        blaster.words.insert(term, word);
        if spent() > limit {
            return (Answer::Unknown, FxHashMap::default());
        }
    }
    let Blaster { mut circuit, words } = blaster;
    query.assertions.iter().for_each(|assertion| circuit.require(words[assertion][0]));
    match circuit.solve(limit.saturating_sub(spent())) {
        Solution::Impossible => (Answer::Equal, FxHashMap::default()),
        Solution::Unknown => (Answer::Unknown, FxHashMap::default()),
        Solution::Found(solution) => {
            let unknowns = query
                .terms
                .iter()
                .filter(|&&(term, is_unknown)| is_unknown || matches!(term.op(), Op::Any | Op::Ballot));
            (Answer::Differ, unknowns.map(|&(term, _)| (term, value(&solution, &words[&term]))).collect())
        }
    }
}

fn constant(width: u32, value: u64) -> Word {
    (0..width).map(|bit| if value >> bit & 1 == 1 { HIGH } else { LOW }).collect()
}

impl Blaster {
    fn unknown(&mut self, term: Term) -> Word {
        let (width, zeros) = (term.width(), term.zeros());
        let word: Word = (0..width).map(|bit| if zeros >> bit & 1 == 1 { LOW } else { self.circuit.input() }).collect();
        if term.bound() < !zeros & mask(width) {
            let exceeds = self.circuit.below(&constant(width, term.bound()), &word);
            self.circuit.require(-exceeds);
        }
        word
    }

    fn operation(&mut self, term: Term) -> Word {
        let (width, terms) = (term.width() as usize, term.args());
        let args: Vec<Word> = terms.iter().map(|arg| self.words[arg].clone()).collect();
        let circuit = &mut self.circuit;
        let mut bitwise = |gate: fn(&mut Circuit, Wire, Wire) -> Wire| {
            (0..width)
                .map(|bit| args[1..].iter().fold(args[0][bit], |all, word| gate(circuit, all, word[bit])))
                .collect()
        };
        match term.op() {
            Op::Constant(value) => constant(term.width(), value),
            Op::And => bitwise(Circuit::and),
            Op::Or => bitwise(Circuit::or),
            Op::Xor => bitwise(Circuit::xor),
            Op::Slice { low } => args[0][low.into()..][..width].to_vec(),
            Op::Concat => args.concat(),
            Op::Select => (0..width).map(|bit| circuit.select(args[0][0], args[1][bit], args[2][bit])).collect(),
            Op::Equal => vec![circuit.equal(&args[0], &args[1])],
            Op::Below => vec![circuit.below(&args[0], &args[1])],
            Op::Carry => vec![circuit.add(&mut args[0].clone(), args[1].clone(), LOW)],
            Op::Sum => {
                let mut sum = args[0][..width].to_vec();
                for n in (1..args.len()).step_by(2) {
                    add_multiple(circuit, &mut sum, &args[n + 1], terms[n].bound());
                }
                sum
            }
            Op::Product => {
                let mut product = vec![LOW; width];
                for (shift, &bit) in args[1].iter().enumerate() {
                    let row: Word = args[0][..width - shift].iter().map(|&other| circuit.and(bit, other)).collect();
                    circuit.add(&mut product[shift..], row, LOW);
                }
                product
            }
            Op::CountOnes => {
                let mut count = vec![LOW; width];
                for &bit in &args[0] {
                    circuit.add(&mut count[..=width.ilog2() as usize], repeat(LOW), bit);
                }
                count
            }
            op @ (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned) => shifted(circuit, op, &args[0], &args[1]),
            Op::LaneBit => vec![self.own_bit(&args[0])],
            // Of the other lanes nothing is known.
            Op::Ballot | Op::Any => {
                let word = self.unknown(term);
                let own = if term.op() == Op::Any { word[0] } else { self.own_bit(&word) };
                self.circuit.require_either(-args[0][0], own);
                if term.op() == Op::Ballot {
                    self.circuit.require_either(args[0][0], -own);
                }
                word
            }
            op => unreachable!("{op:?} is an unknown"),
        }
    }

    fn own_bit(&mut self, lanes: &[Wire]) -> Wire {
        shifted(&mut self.circuit, Op::ShiftRight, lanes, &self.words[&Term::lane()])[0]
    }
}

/// A run of ones in the factor costs one subtraction and one addition.
fn add_multiple(circuit: &mut Circuit, sum: &mut [Wire], word: &[Wire], mut factor: u64) {
    for shift in 0..sum.len() {
        let extended = word.iter().copied().chain(repeat(LOW));
        match factor & 3 {
            1 => _ = circuit.add(&mut sum[shift..], extended, LOW),
            3 => {
                circuit.add(&mut sum[shift..], extended.map(|wire| -wire), HIGH);
                factor = factor.wrapping_add(1);
            }
            _ => {}
        }
        factor >>= 1;
    }
}

fn shifted(circuit: &mut Circuit, op: Op, word: &[Wire], count: &[Wire]) -> Word {
    let fill = if op == Op::ShiftRightSigned { word[word.len() - 1] } else { LOW };
    count.iter().enumerate().fold(word.to_vec(), |word, (power, &is_set)| {
        let source = |bit: usize| if op == Op::ShiftLeft { bit.wrapping_sub(1 << power) } else { bit + (1 << power) };
        (0..word.len())
            .map(|bit| circuit.select(is_set, word.get(source(bit)).copied().unwrap_or(fill), word[bit]))
            .collect()
    })
}
