//! Memoises the wait and hazard rules, so that checking most runs costs one table look-up.
//!
//! Execution reports *runs*: stretches of consecutive statements that one wave went through. Stepping a
//! [`WaveState`] through every instruction of every wave would be slow, and mostly repeated work. The waves of a
//! dispatch take the same few paths, and the state holds only relative ages, never absolute times, so the same
//! states keep recurring.
//!
//! The memo is therefore a state machine that is built lazily, like the lazy DFA of a regex engine. States are
//! interned, and a wave holds only the number of its state. A transition maps a state and a run to the next state.
//! It is computed by [`WaveState::step`] the first time, and looked up from then on. The findings of a transition
//! are stored once, with a count of how often it was taken.
//!
//! To bound memory, the tables are emptied when they reach a fixed size. That affects only speed.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use wavesim_isa::Program;

use super::facts::{Facts, Lanes};
use super::finding::{Finding, Findings, Moment};
use super::flow::State;
use super::state::WaveState;

const MOST_TRANSITIONS: usize = 1 << 15;

/// A run of statements `first..first + len`, starting in state `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Transition {
    from: u32,
    first: u32,
    len: u32,
    lanes: Lanes,
}

#[derive(Clone, Copy, Debug)]
struct Outcome {
    to: u32,
    /// An index into the tallies, if the transition breaks a rule.
    tally: Option<u32>,
}

/// The findings of one transition, and how often it was taken.
struct Tally {
    findings: Vec<Finding>,
    times: u64,
    first_seen: Moment,
}

pub struct Memo {
    /// The state of each resident wave.
    waves: Vec<u32>,
    states: IndexSet<WaveState, FxBuildHasher>,
    transitions: FxHashMap<Transition, Outcome>,
    /// The latest transition from each statement. It is usually the next one too, which saves a hash look-up.
    latest: Vec<Option<(Transition, Outcome)>>,
    tallies: Vec<Tally>,
    findings: Findings,
}

impl Memo {
    pub fn new(statements: usize) -> Memo {
        Memo {
            waves: Vec::new(),
            states: IndexSet::from_iter([WaveState::default()]),
            transitions: FxHashMap::default(),
            latest: vec![None; statements],
            tallies: Vec::new(),
            findings: Findings::default(),
        }
    }

    pub fn start(&mut self, waves: std::ops::Range<usize>) {
        self.waves.resize(self.waves.len().max(waves.end), 0);
        self.waves[waves].fill(0);
    }

    pub fn state(&self, wave: usize) -> &WaveState {
        &self.states[self.waves[wave] as usize]
    }

    /// Moves a wave past statements `first..first + len`.
    #[inline]
    pub fn advance(&mut self, wave: usize, program: &Program, first: u32, len: u32, lanes: Lanes, now: Moment) {
        let wanted = Transition { from: self.waves[wave], first, len, lanes };
        let outcome = match self.latest[first as usize] {
            Some((known, outcome)) if known == wanted => outcome,
            _ => self.look_up(wave, program, wanted),
        };
        self.waves[wave] = outcome.to;
        if let Some(tally) = outcome.tally {
            let tally = &mut self.tallies[tally as usize];
            (tally.times, tally.first_seen) = (tally.times + 1, tally.first_seen.min(now));
        }
    }

    /// Moves a wave past a `movrel` instruction. Its registers depend on M0, so its transition cannot be cached.
    #[cold]
    pub fn advance_indexed(&mut self, wave: usize, indexed: &Facts, lanes: Lanes, now: Moment) {
        let (mut state, mut findings) = (self.state(wave).clone(), Vec::new());
        state.step(indexed, lanes, &mut findings);
        findings.into_iter().for_each(|finding| self.findings.add_seen(finding, now));
        self.waves[wave] = self.states.insert_full(state).0 as u32;
    }

    /// Moves a wave past a call of a function whose code is not there.
    #[cold]
    pub fn call_unknown(&mut self, wave: usize) {
        let mut state = self.state(wave).clone();
        state.call_unknown();
        self.waves[wave] = self.states.insert_full(state).0 as u32;
    }

    /// Takes over the findings of other waves.
    pub fn absorb(&mut self, other: Memo) {
        self.findings.absorb(other.into_findings());
    }

    pub fn into_findings(mut self) -> Findings {
        self.settle_tallies();
        self.findings
    }

    fn look_up(&mut self, wave: usize, program: &Program, mut wanted: Transition) -> Outcome {
        if self.transitions.len() >= MOST_TRANSITIONS {
            self.evict();
            wanted.from = self.waves[wave];
        }
        let outcome = self.transitions.get(&wanted).copied().unwrap_or_else(|| self.compute(program, wanted));
        self.latest[wanted.first as usize] = Some((wanted, outcome));
        outcome
    }

    #[cold]
    fn compute(&mut self, program: &Program, wanted: Transition) -> Outcome {
        let mut state = self.states[wanted.from as usize].clone();
        let mut findings = Vec::new();
        for index in wanted.first..wanted.first + wanted.len {
            state.step(&Facts::of(program, index as usize), wanted.lanes, &mut findings);
        }
        let tally = (!findings.is_empty()).then(|| {
            self.tallies.push(Tally { findings, times: 0, first_seen: (u64::MAX, u64::MAX) });
            self.tallies.len() as u32 - 1
        });
        let outcome = Outcome { to: self.states.insert_full(state).0 as u32, tally };
        self.transitions.insert(wanted, outcome);
        outcome
    }

    /// Empties the tables, keeping only the initial state and the states that waves are in.
    #[cold]
    fn evict(&mut self) {
        self.settle_tallies();
        self.transitions.clear();
        self.latest.fill(None);
        let old = std::mem::replace(&mut self.states, IndexSet::from_iter([WaveState::default()]));
        for state in &mut self.waves {
            *state = self.states.insert_full(old[*state as usize].clone()).0 as u32;
        }
    }

    fn settle_tallies(&mut self) {
        for Tally { findings, times, first_seen } in self.tallies.drain(..) {
            findings
                .into_iter()
                .for_each(|finding| self.findings.add_seen(Finding { count: times, ..finding }, first_seen));
        }
    }
}
