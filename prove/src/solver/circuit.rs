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

/// It is built whole before the solver sees it. Many circuits outgrow their budget, and in the rest many gates, such
/// as those for the bits that a slice drops, lead to no requirement.
pub(super) struct Circuit {
    /// By wire, the gate that drives it. Every gate is a multiplexer: a condition, and the wires for true and false.
    drivers: Vec<Option<[Wire; 3]>>,
    /// Equal gates are built once.
    gates: FxHashMap<[Wire; 3], Wire>,
    /// Pairs of wires of which one must be high.
    requirements: Vec<[Wire; 2]>,
}

pub(super) enum Solution {
    /// By wire, a value that meets the requirements. An input or gate on which none depends gives zero.
    Found(Vec<bool>),
    Impossible,
    /// The steps were not enough to tell.
    Unknown,
}

/// The number on some wires, in a solution.
pub(super) fn value(solution: &[bool], word: &[Wire]) -> u64 {
    word.iter().rev().fold(0, |value, &wire| value << 1 | u64::from(solution[index(wire)] == (wire > 0)))
}

fn index(wire: Wire) -> usize {
    wire.unsigned_abs() as usize
}

impl Circuit {
    pub fn new() -> Circuit {
        spend(START_STEPS);
        Circuit { drivers: vec![None; index(HIGH) + 1], gates: FxHashMap::default(), requirements: vec![[HIGH; 2]] }
    }

    /// The solver first tries a variable as true. Negating it makes the inputs that it finds small.
    pub fn input(&mut self) -> Wire {
        self.drivers.push(None);
        1 - self.drivers.len() as Wire
    }

    pub fn require(&mut self, wire: Wire) {
        self.require_either(wire, wire);
    }

    pub fn require_either(&mut self, a: Wire, b: Wire) {
        self.requirements.push([a, b]);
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

    fn gate(&mut self, key: [Wire; 3]) -> Wire {
        if let Some(&wire) = self.gates.get(&key) {
            return wire;
        }
        spend(GATE_STEPS);
        let out = self.input();
        self.drivers[index(out)] = Some(key);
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

    /// By wire, whether a requirement depends on it.
    fn needed_wires(&self) -> Vec<bool> {
        let mut is_needed = vec![false; self.drivers.len()];
        self.requirements.as_flattened().iter().for_each(|&wire| is_needed[index(wire)] = true);
        for (out, driver) in self.drivers.iter().enumerate().rev() {
            if is_needed[out] {
                driver.iter().flatten().for_each(|&wire| is_needed[index(wire)] = true);
            }
        }
        is_needed
    }

    pub fn solve(&self, steps: u64) -> Solution {
        // The solver's variables are the needed wires, numbered from 1. The others have 0.
        let mut count = 0;
        let number = |is_needed| {
            count += i32::from(is_needed);
            if is_needed { count } else { 0 }
        };
        let variables: Vec<i32> = self.needed_wires().into_iter().map(number).collect();
        let mut solver = self.solver(&variables);
        // A conflict takes longer in a larger circuit.
        let cost = CONFLICT_STEPS + count as u64 / 10;
        if solver.set_limit("conflicts", (steps / cost).try_into().unwrap_or(i32::MAX)).is_err() {
            return Solution::Unknown;
        }
        let answer = solver.solve();
        spend(cost * solver.get_callbacks().map_or(0, |conflicts| conflicts.0));
        let value = |&variable: &i32| variable == 0 || solver.value(variable) != Some(false);
        match answer {
            Some(true) => Solution::Found(variables.iter().map(value).collect()),
            Some(false) => Solution::Impossible,
            None => Solution::Unknown,
        }
    }

    fn solver(&self, variables: &[i32]) -> cadical::Solver<Conflicts> {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Conflicts::default()));
        let mut add =
            |clause: &[Wire]| solver.add_clause(clause.iter().map(|&wire| variables[index(wire)] * wire.signum()));
        self.requirements.iter().for_each(|clause| add(clause));
        for (at, driver) in self.drivers.iter().enumerate().filter(|&(at, _)| variables[at] != 0) {
            let (&Some([condition, then, otherwise]), out) = (driver, -(at as Wire)) else { continue };
            add(&[-condition, -then, out]);
            if otherwise == LOW {
                add(&[condition, -out]);
                add(&[then, -out]);
            } else {
                add(&[-condition, then, -out]);
                add(&[condition, -otherwise, out]);
                add(&[condition, otherwise, -out]);
            }
        }
        solver
    }
}
