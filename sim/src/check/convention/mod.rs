//! Checks that a function keeps to its calling convention.
//!
//! `tracker` follows every path, and knows where the values that the function found at its entry have gone. At a return
//! it finds each of them back in its place, or destroyed, or out of its sight. The static check reports the destroyed
//! ones. A run also compares the real values, which settles those that went out of sight.

mod tracker;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use wavesim_isa::{CallingConvention, Entry, File, Opcode, Program, Reg, RegSet, Statement};

use super::breach::{Breach, Doubt, Preserved};
use super::facts::Facts;
use super::finding::Finding;
use super::rule::Rule;
use crate::exec::{Run, Wave, lanes_of};
use tracker::{Fate, Tracker};

/// Settles the doubts about a function's convention by what the other side of a comparison does.
///
/// A warning that only `after` has becomes an error, since `before` shows that the function has promised that much.
/// An entry wait that both lack becomes a warning, since a listing made by hand often leaves it out.
pub fn blame_convention(before: &mut [Finding], after: &mut [Finding]) {
    let lacks_wait = |finding: &Finding| finding.rule == Rule::EntryWait;
    if before.iter().any(lacks_wait) && after.iter().any(lacks_wait) {
        for finding in before.iter_mut().chain(after.iter_mut()).filter(|finding| lacks_wait(finding)) {
            finding.doubt_with(Doubt::NeitherSideWaits);
        }
    }
    for doubt in [Doubt::ConventionUnknown, Doubt::ModeMayBeMeant] {
        if before.iter().all(|finding| finding.doubt != Some(doubt)) {
            after.iter_mut().for_each(|finding| finding.settle(|own| own == doubt));
        }
    }
}

/// What a function owes its caller.
pub struct Obligations<'a> {
    program: &'a Program,
    callee_saved: RegSet,
    /// The callee-saved registers that `amdgpu_gfx` would let it overwrite, if its convention is not known.
    doubtful: RegSet,
    /// Whether the code begins where the function does. If not, only the wait at the return can be judged.
    is_whole: bool,
    /// By statement, whether a branch goes there.
    is_target: Vec<bool>,
}

impl<'a> Obligations<'a> {
    /// Returns `None` unless the program is a function.
    pub fn of(program: &'a Program) -> Option<Self> {
        let default = &CallingConvention::DEFAULT;
        let is_function = matches!(program.entry, Entry::Function(_)) || starts_at_entry(program);
        let leaves = |statement: &Statement| {
            default.is_return(&statement.instruction) || is_function && leaves_the_code(statement)
        };
        let returns = || program.code.iter().any(leaves);
        if !matches!(program.entry, Entry::Function(_) | Entry::Fragment(_)) || !returns() {
            return None;
        }
        let (callee_saved, doubtful) = match program.entry.signature() {
            Some(signature) => {
                let results = signature.result_registers().into_iter().collect();
                (CallingConvention::of(signature.convention).callee_saved - results, RegSet::default())
            }
            None => (default.callee_saved, default.callee_saved - CallingConvention::GFX.callee_saved),
        };
        let mut is_target = vec![false; program.code.len()];
        program.code.iter().filter_map(|statement| statement.target).for_each(|at| is_target[at as usize] = true);
        Some(Self { program, callee_saved, doubtful, is_whole: starts_at_entry(program), is_target })
    }

    /// The breaches on every path.
    pub fn examine(&self) -> Vec<Finding> {
        self.judge(|_, _| false)
    }

    /// `is_changed` says whether a run has seen something changed at a return.
    fn judge(&self, is_changed: impl Fn(usize, Preserved) -> bool) -> Vec<Finding> {
        let mut found = Vec::new();
        for (first, mut state) in self.solve() {
            for index in self.block(first) {
                let facts = Facts::of(self.program, index);
                if let Some(finding) = state.early_use(&facts).filter(|_| self.is_whole) {
                    found.push(finding);
                    state.forgive_early_use();
                }
                if CallingConvention::DEFAULT.is_return(facts.instruction) {
                    found.extend(state.pending_at_return(&facts));
                    found.extend(self.unrestored(&state, index, &is_changed));
                } else if self.is_tail_call(&state, index) {
                    found.extend(self.unrestored(&state, index, &is_changed));
                }
                state.step(&facts);
            }
        }
        found
    }

    /// Whether a statement jumps to a callee that is not in the program, and that will return in the function's place.
    /// A callee that is in the program is followed like any branch.
    fn is_tail_call(&self, state: &Tracker, at: usize) -> bool {
        let statement = &self.program.code[at];
        let address = statement.instruction.src[0].reg();
        leaves_the_code(statement) && address.is_some_and(|address| state.is_computed(address))
    }

    fn unrestored(&self, state: &Tracker, at: usize, is_changed: impl Fn(usize, Preserved) -> bool) -> Vec<Finding> {
        let judge = |what: Preserved| {
            let finding = Finding::new(at, Breach::NotRestored(what)).doubted(self.doubt(what));
            match state.fate(what, self.program.wave_size) {
                Fate::Destroyed { by } => Some(finding.with_other(by as usize)),
                Fate::Unknown => is_changed(at, what).then_some(finding),
                Fate::Kept => None,
            }
        };
        self.preserved().filter(|_| self.is_whole).filter_map(judge).collect()
    }

    fn doubt(&self, what: Preserved) -> Option<Doubt> {
        match what {
            Preserved::Mode => Some(Doubt::ModeMayBeMeant),
            Preserved::Register(reg) if self.doubtful.touches(reg) => Some(Doubt::ConventionUnknown),
            _ => None,
        }
    }

    /// All that must be as it was.
    fn preserved(&self) -> impl Iterator<Item = Preserved> {
        let vgprs = (0..self.program.vgprs_used()).map(|index| Preserved::InactiveLanes(Reg::vector(index as u8, 1)));
        let registers = self.callee_saved.iter().map(Preserved::Register);
        [Preserved::Exec].into_iter().chain(registers).chain(vgprs).chain([Preserved::Mode])
    }

    /// Finds the state at the start of each block of the function itself. A call is stepped over.
    fn solve(&self) -> BTreeMap<usize, Tracker> {
        let mut states = BTreeMap::from([(self.program.start, Tracker::default())]);
        let mut stale = BTreeSet::from([self.program.start]);
        while let Some(first) = stale.pop_first() {
            let (mut state, mut last) = (states[&first].clone(), first);
            for index in self.block(first) {
                state.step(&Facts::of(self.program, index));
                last = index;
            }
            for next in self.program.successors(last) {
                let is_new = !states.contains_key(&next);
                if states.entry(next).or_insert_with(|| state.clone()).join(&state) || is_new {
                    stale.insert(next);
                }
            }
        }
        states
    }

    /// The statements from `first` up to the next that branches or is the last before a branch target.
    fn block(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&index| {
            let branches = self.program.code[index].target.is_some();
            self.program.successors(index).next().filter(|&next| !branches && !self.is_target[next])
        })
    }
}

fn leaves_the_code(statement: &Statement) -> bool {
    statement.instruction.opcode == Opcode::s_setpc_b64 && statement.target.is_none()
}

/// Whether the code starts with a function's label or with its first wait. An excerpt starts with neither.
fn starts_at_entry(program: &Program) -> bool {
    let first = &program.code[program.start];
    let is_local = |name: &str| name.starts_with('.') || name.starts_with("BB") || name.starts_with("LBB");
    let is_named = program.image.symbols.iter().any(|(name, at)| *at == first.address && !is_local(name));
    let entry_wait = CallingConvention::DEFAULT.entry_wait.waitcnt_imm();
    is_named || first.instruction.opcode == Opcode::s_waitcnt && first.instruction.imm == entry_wait
}

/// Compares the registers of each wave at a return with those that it started with.
pub struct ReturnWatch<'a> {
    obligations: Obligations<'a>,
    /// By the wave's number, as it started.
    entries: BTreeMap<usize, Wave>,
    /// What some wave had changed, by the return at which it was seen.
    changed: BTreeMap<usize, Vec<Preserved>>,
}

impl<'a> ReturnWatch<'a> {
    pub fn of(program: &'a Program) -> Option<Self> {
        Some(Self { obligations: Obligations::of(program)?, entries: BTreeMap::new(), changed: BTreeMap::new() })
    }

    /// `first` is the number of the workgroup's first wave.
    pub fn start(&mut self, first: usize, waves: &[Wave]) {
        self.entries.extend((first..).zip(waves.iter().cloned()));
    }

    pub fn ran(&mut self, number: usize, run: &Run, wave: &Wave) {
        let program = self.obligations.program;
        if !run.taken || Some(run.next as usize) != program.exit() {
            return;
        }
        let entry = &self.entries[&number];
        let differs = |reg: Reg, lanes: u64| match reg.file {
            File::Scalar => entry.scalar(reg.first) != wave.scalar(reg.first),
            File::Vector => lanes_of(lanes).any(|lane| entry.vgpr(reg.first, lane) != wave.vgpr(reg.first, lane)),
        };
        let changed = self.changed.entry((run.first + run.len - 1) as usize).or_default();
        for what in self.obligations.preserved() {
            let is_changed = match what {
                Preserved::Register(reg) => differs(reg, entry.exec()),
                Preserved::InactiveLanes(reg) => differs(reg, !entry.exec()),
                Preserved::Exec => entry.exec() != wave.exec(),
                Preserved::Mode => entry.mode() != wave.mode(),
            };
            if is_changed && !changed.contains(&what) {
                changed.push(what);
            }
        }
    }

    /// Takes in what other waves have changed.
    pub fn absorb(&mut self, other: ReturnWatch) {
        for (at, mut more) in other.changed {
            self.changed.entry(at).or_default().append(&mut more);
        }
    }

    /// The breaches whose instructions ran. `times` says how often a statement did.
    pub fn findings(&self, times: impl Fn(usize) -> u64) -> Vec<Finding> {
        let is_changed = |at, what| self.changed.get(&at).is_some_and(|changed| changed.contains(&what));
        let mut found = self.obligations.judge(is_changed);
        found.retain(|finding| {
            // A wave that kept its EXEC or its MODE has shown that the instruction at fault left it alone.
            let is_refuted = matches!(finding.breach, Breach::NotRestored(what @ (Preserved::Exec | Preserved::Mode))
                if !is_changed(finding.at, what));
            times(finding.at) > 0 && finding.other.is_none_or(|other| times(other) > 0) && !is_refuted
        });
        found
    }
}
