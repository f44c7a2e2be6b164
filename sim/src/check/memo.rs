//! Remembers what each run does to each state, so that the rules cost one look-up for most runs.
//!
//! The waves of a dispatch take the same few paths, and a [`WaveState`] holds ages and not clocks,
//! so the same states recur. A wave is then just the number of its state. The tables are emptied
//! when they reach a fixed size.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::facts::{Facts, Lanes};
use super::finding::{Finding, Findings};
use super::state::WaveState;

const MOST_TRANSITIONS: usize = 1 << 15;

/// Statements `first..first + len`, from one state.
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
    /// Index into the tallies, if the move breaks a rule.
    tally: Option<u32>,
}

/// The findings of one move, and how often it was made.
struct Tally {
    findings: Vec<Finding>,
    times: u64,
}

pub struct Memo {
    /// The state of each resident wave.
    waves: Vec<u32>,
    states: IndexSet<WaveState, FxBuildHasher>,
    transitions: FxHashMap<Transition, Outcome>,
    /// The latest move from each statement, which saves hashing.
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
    pub fn advance(&mut self, wave: usize, facts: &[Facts], first: u32, len: u32, lanes: Lanes) {
        let wanted = Transition { from: self.waves[wave], first, len, lanes };
        let outcome = match self.latest[first as usize] {
            Some((known, outcome)) if known == wanted => outcome,
            _ => self.look_up(wave, facts, wanted),
        };
        self.waves[wave] = outcome.to;
        if let Some(tally) = outcome.tally {
            self.tallies[tally as usize].times += 1;
        }
    }

    /// Moves a wave past an indexed move, whose registers depend on M0 and so cannot be remembered by statement.
    #[cold]
    pub fn advance_indexed(&mut self, wave: usize, indexed: &Facts, lanes: Lanes) {
        let (mut state, mut findings) = (self.state(wave).clone(), Vec::new());
        state.step(indexed, lanes, &mut findings);
        self.findings.extend(findings);
        self.waves[wave] = self.states.insert_full(state).0 as u32;
    }

    pub fn into_findings(mut self) -> Findings {
        self.settle_tallies();
        self.findings
    }

    fn look_up(&mut self, wave: usize, facts: &[Facts], mut wanted: Transition) -> Outcome {
        if self.transitions.len() >= MOST_TRANSITIONS {
            self.evict();
            wanted.from = self.waves[wave];
        }
        let outcome = self.transitions.get(&wanted).copied().unwrap_or_else(|| self.compute(facts, wanted));
        self.latest[wanted.first as usize] = Some((wanted, outcome));
        outcome
    }

    #[cold]
    fn compute(&mut self, facts: &[Facts], wanted: Transition) -> Outcome {
        let mut state = self.states[wanted.from as usize].clone();
        let mut findings = Vec::new();
        for facts in &facts[wanted.first as usize..][..wanted.len as usize] {
            state.step(facts, wanted.lanes, &mut findings);
        }
        let tally = (!findings.is_empty()).then(|| {
            self.tallies.push(Tally { findings, times: 0 });
            self.tallies.len() as u32 - 1
        });
        let outcome = Outcome { to: self.states.insert_full(state).0 as u32, tally };
        self.transitions.insert(wanted, outcome);
        outcome
    }

    /// Keeps only the starting state and those that waves are in.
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
        for Tally { findings, times } in self.tallies.drain(..) {
            self.findings.extend(findings.into_iter().map(|finding| Finding { count: times, ..finding }));
        }
    }
}
