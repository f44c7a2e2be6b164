//! The values of terms in every lane of one wave, for given inputs.

use std::collections::HashMap;

use wavesim_prove::term::{Op, Space, Term, lanes, mask};
use wavesim_sim::Launch;

/// A byte of memory. Scratch has one for each lane.
pub type Byte = (Space, Option<usize>, u64);

#[derive(Default)]
pub struct Evaluation {
    values: HashMap<Term, Vec<u64>>,
    /// What global memory and LDS hold at the start. Scratch holds zeros.
    pub launch: Launch,
}

fn each_lane(value: impl Fn(usize) -> u64) -> Vec<u64> {
    (0..lanes() as usize).map(value).collect()
}

fn ballot(bits: &[u64]) -> u64 {
    bits.iter().rev().fold(0, |mask, bit| mask << 1 | bit)
}

fn byte_at(space: Space, lane: usize, address: u64) -> Byte {
    match space {
        Space::Private => (space, Some(lane), address),
        Space::Flat => (Space::Global, None, address),
        _ => (space, None, address),
    }
}

impl Evaluation {
    pub fn assign(&mut self, variable: Term, value: impl Fn(usize) -> u64) {
        self.values.insert(variable, each_lane(|lane| value(lane) & mask(variable.width())));
    }

    pub fn value(&mut self, term: Term) -> Vec<u64> {
        if let Some(known) = self.values.get(&term) {
            return known.clone();
        }
        let (op, width, terms) = (term.op(), term.width(), term.args());
        let args: Vec<Vec<u64>> =
            terms.iter().skip(usize::from(matches!(op, Op::Load(_)))).map(|&arg| self.value(arg)).collect();
        let value = match op {
            Op::Variable { .. } => each_lane(|_| 0),
            Op::Lane => each_lane(|lane| lane as u64),
            Op::LaneBit => each_lane(|lane| args[0][lane] >> lane & 1),
            Op::Ballot => each_lane(|_| ballot(&args[0])),
            Op::Any => each_lane(|_| args[0].contains(&1).into()),
            Op::Shuffle => each_lane(|lane| args[0][args[1][lane] as usize]),
            Op::Apply(_) => term.executed(lanes() as usize, &Vec::from_iter(args.iter().map(Vec::as_slice))).unwrap().0,
            Op::Load(space) => {
                let stored = self.stored(terms[0]);
                each_lane(|lane| {
                    let bytes = (0..u64::from(width / 8)).map(|skip| byte_at(space, lane, args[0][lane] + skip));
                    let bytes = bytes.map(|byte| stored.get(&byte).copied().unwrap_or_else(|| self.initial(byte)));
                    bytes.rev().fold(0, |word, byte| word << 8 | u64::from(byte))
                })
            }
            _ => each_lane(|lane| op.evaluate(width, &terms, |n| args[n][lane]).unwrap()),
        };
        assert!(value.iter().all(|&value| value <= term.bound() && value & term.zeros() == 0), "{op:?} is unbounded");
        assert!(!term.is_uniform() || value.iter().all(|&other| other == value[0]), "{op:?} is not uniform");
        self.values.insert(term, value.clone());
        value
    }

    /// The bytes that the stores of a memory leave.
    pub fn stored(&mut self, memory: Term) -> HashMap<Byte, u8> {
        let mut bytes = HashMap::new();
        for store in memory.history() {
            let place = store.last_store().unwrap();
            let [guard, address, value] = [1, 2, 3].map(|n| self.value(store.arg(n)));
            for lane in (0..guard.len()).filter(|&lane| guard[lane] == 1) {
                let places = (address[lane]..).map(|at| byte_at(place.space, lane, at));
                bytes.extend(places.zip(value[lane].to_le_bytes()).take(place.bytes as usize));
            }
        }
        bytes
    }

    pub fn initial(&self, (space, _, address): Byte) -> u8 {
        let mut byte = [0];
        match space {
            Space::Private => {}
            Space::Lds => byte[0] = self.launch.lds.as_ref().unwrap()[address as usize],
            _ => self.launch.memory.read(address, &mut byte),
        }
        byte[0]
    }
}
