//! Gates and adders, as clauses for CaDiCaL.

use rustc_hash::FxHashMap;

use crate::term::spend;

/// A literal as in DIMACS: a negative one is the negation of the positive.
pub(super) type Wire = i32;
pub(super) const HIGH: Wire = 1;
pub(super) const LOW: Wire = -1;

/// What starting the solver, one gate and one conflict count for.
const START_STEPS: u64 = 2000;
const GATE_STEPS: u64 = 25;
const CONFLICT_STEPS: u64 = 100;

#[derive(Default)]
struct Conflicts(u64);

impl cadical::Callbacks for Conflicts {
    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.0 += 1;
    }
}

pub(super) struct Circuit {
    solver: cadical::Solver<Conflicts>,
    wires: i32,
    /// Every gate is a multiplexer, and equal ones are built once.
    gates: FxHashMap<[Wire; 3], Wire>,
}

impl Circuit {
    pub fn new() -> Circuit {
        spend(START_STEPS);
        let mut circuit = Circuit { solver: cadical::Solver::new(), wires: HIGH, gates: FxHashMap::default() };
        circuit.solver.set_callbacks(Some(Conflicts::default()));
        circuit.require([HIGH]);
        circuit
    }

    /// The solver first tries a variable as true. Negating it makes the inputs that it finds small.
    pub fn input(&mut self) -> Wire {
        self.wires += 1;
        -self.wires
    }

    /// Requires one of the wires to be high.
    pub fn require<const N: usize>(&mut self, clause: [Wire; N]) {
        self.solver.add_clause(clause);
    }

    pub fn select(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        let given =
            |wire: Wire, holds: Wire| if wire.abs() == condition.abs() { holds * (wire / condition) } else { wire };
        match (condition, given(then, HIGH), given(otherwise, LOW)) {
            (HIGH, ..) => then,
            (LOW, ..) => otherwise,
            (_, then, otherwise) if then == otherwise => then,
            (_, HIGH, LOW) => condition,
            (_, LOW, HIGH) => -condition,
            (_, then, LOW) => self.and(condition, then),
            (_, LOW, otherwise) => self.and(-condition, otherwise),
            (_, then, HIGH) => -self.and(condition, -then),
            (_, HIGH, otherwise) => -self.and(-condition, -otherwise),
            (_, then, otherwise) if then == -otherwise => self.xor(condition, otherwise),
            (_, then, otherwise) if condition < 0 => self.gate([-condition, otherwise, then]),
            (_, then, otherwise) => self.gate([condition, then, otherwise]),
        }
    }

    fn gate(&mut self, key @ [condition, then, otherwise]: [Wire; 3]) -> Wire {
        if let Some(&wire) = self.gates.get(&key) {
            return wire;
        }
        spend(GATE_STEPS);
        let out = self.input();
        self.require([-condition, -then, out]);
        if otherwise == LOW {
            self.require([condition, -out]);
            self.require([then, -out]);
        } else {
            self.require([-condition, then, -out]);
            self.require([condition, -otherwise, out]);
            self.require([condition, otherwise, -out]);
        }
        self.gates.insert(key, out);
        out
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (LOW, _) | (_, LOW) => LOW,
            (HIGH, other) | (other, HIGH) => other,
            _ if a == b => a,
            _ if a == -b => LOW,
            _ => self.gate([a.min(b), a.max(b), LOW]),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        -self.and(-a, -b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let (low, high, sign) = (a.abs().min(b.abs()), a.abs().max(b.abs()), a.signum() * b.signum());
        sign * match low {
            _ if low == high => LOW,
            HIGH => -high,
            _ => self.gate([low, -high, high]),
        }
    }

    /// Adds `addend` and `carry` to `sum`, and returns the carry out.
    pub fn add(&mut self, sum: &mut [Wire], addend: impl IntoIterator<Item = Wire>, mut carry: Wire) -> Wire {
        for (bit, other) in sum.iter_mut().zip(addend) {
            let differ = self.xor(*bit, other);
            (*bit, carry) = (self.xor(differ, carry), self.select(differ, carry, other.min(*bit)));
        }
        carry
    }

    pub fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(HIGH, |all, (&a, &b)| {
            let differ = self.xor(a, b);
            self.and(all, -differ)
        })
    }

    pub fn below(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(LOW, |lower, (&a, &b)| {
            let differ = self.xor(a, b);
            self.select(differ, b, lower)
        })
    }

    /// Whether the requirements can be met, or `None` if `steps` are not enough to tell.
    pub fn solve(&mut self, steps: u64) -> Option<bool> {
        // A conflict takes longer in a larger circuit.
        let cost = CONFLICT_STEPS + self.wires as u64 / 10;
        self.solver.set_limit("conflicts", (steps / cost).try_into().unwrap_or(i32::MAX)).ok()?;
        let answer = self.solver.solve();
        spend(cost * self.solver.get_callbacks().map_or(0, |conflicts| conflicts.0));
        answer
    }

    pub fn value(&self, word: &[Wire]) -> u64 {
        let is_high = |wire: Wire| wire.abs() <= self.solver.max_variable() && self.solver.value(wire) == Some(true);
        word.iter().rev().fold(0, |value, &wire| value << 1 | u64::from(is_high(wire)))
    }
}
