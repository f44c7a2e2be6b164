//! Finds waits that are stronger than any path needs.
//!
//! When a wait proves an operation complete, the analysis keeps tracking the operation as if it were still pending,
//! and records which wait covers it. Such a record is a *loan*. If an instruction then depends on the operation,
//! that wait was needed for it. If a later wait that also covers the operation comes first, the loan passes to that
//! wait. Because some wait is always responsible for each operation, all the weaker counts that are suggested are
//! safe to apply together.
//!
//! Waits also order memory accesses, which no register dependence shows. So every loan counts as needed at an
//! instruction that may synchronise (see [`may_synchronise`]). Waits on `vscnt` serve only that purpose, and are
//! never reported.

use std::collections::BTreeMap;

use wavesim_isa::{Class, Flags, Format, Program, Wait};

use super::breach::{Breach, Counter, Slack};
use super::facts::{Facts, Lanes, Queue};
use super::finding::Finding;
use super::flow::{Graph, Paths, State, join_lists};
use super::waits::{Operation, Pending};

/// Beyond this many loans, the oldest count as needed. Otherwise a series of waits that can all be skipped would
/// take cubic time.
const MOST_LOANS: usize = 128;

/// An operation that the wait at statement `wait` proved complete, and that nothing has needed yet.
#[derive(Clone, Copy, Debug)]
struct Loan {
    operation: Operation,
    fence: Fence,
    wait: u32,
    age_at_wait: u8,
}

#[derive(Clone, Debug, Default)]
struct Loans {
    pending: Pending,
    loans: Vec<Loan>,
}

/// For one wait and one queue, the age at the wait of the youngest operation that it proves complete, and of the
/// youngest that is needed. If the second is greater, the wait's count can be raised to it.
#[derive(Clone, Copy, Debug, Default)]
struct Ages {
    proved: Option<u8>,
    needed: Option<u8>,
}

/// The `Ages` of each wait and queue, gathered over all paths.
#[derive(Default)]
struct WaitUsage(BTreeMap<(u32, Queue), Ages>);

impl WaitUsage {
    fn prove(&mut self, wait: u32, operation: &Operation) {
        let ages = self.0.entry((wait, operation.queue)).or_default();
        ages.proved = least(ages.proved, Some(operation.age));
    }

    fn need(&mut self, loan: &Loan) {
        let ages = self.0.entry((loan.wait, loan.operation.queue)).or_default();
        ages.needed = least(ages.needed, Some(loan.age_at_wait));
    }

    fn of(&self, wait: u32, queues: &[Queue]) -> Ages {
        let each = queues.iter().filter_map(|&queue| self.0.get(&(wait, queue)));
        each.fold(Ages::default(), |a, b| Ages { proved: least(a.proved, b.proved), needed: least(a.needed, b.needed) })
    }
}

fn least(a: Option<u8>, b: Option<u8>) -> Option<u8> {
    a.into_iter().chain(b).min()
}

impl Loans {
    fn step(&mut self, program: &Program, index: usize, usage: &mut WaitUsage) {
        let facts = &Facts::of(program, index);
        if let Some(wait) = &facts.wait {
            self.lend(program, facts.at, wait, usage);
        }
        let excess = self.loans.len().saturating_sub(MOST_LOANS);
        self.loans.drain(..excess).for_each(|loan| usage.need(&loan));
        let needs_all = may_synchronise(facts) || (program.exit().is_some() && facts.class == Class::End);
        self.loans.retain_mut(|loan| {
            let needed = needs_all || loan.fence.orders(facts) || loan.operation.conflict(facts).is_some();
            if needed {
                usage.need(loan);
            }
            !needed && loan.operation.grow_older(facts)
        });
        self.pending.step(facts, Lanes::Unknown, &mut Vec::new());
    }

    fn lend(&mut self, program: &Program, at: u32, wait: &Wait, usage: &mut WaitUsage) {
        let lend = |operation: Operation| {
            let fence = Fence::after(program, &Facts::of(program, operation.at as usize));
            Loan { operation, fence, wait: at, age_at_wait: operation.age }
        };
        let passed_on = self.loans.extract_if(.., |loan| loan.operation.is_proved_by(wait));
        let mut lent: Vec<_> = passed_on.map(|loan| lend(loan.operation)).collect();
        for operation in self.pending.operations().iter().filter(|operation| operation.is_proved_by(wait)) {
            usage.prove(at, operation);
            lent.push(lend(*operation));
        }
        self.join_loans(&lent);
    }

    fn join_loans(&mut self, loans: &[Loan]) -> bool {
        let key = |loan: &Loan| (loan.wait, loan.fence, loan.operation.queue, loan.operation.result);
        join_lists(&mut self.loans, loans, key, |known, other| {
            let younger = other.operation.age < known.operation.age || other.age_at_wait < known.age_at_wait;
            known.operation.age = known.operation.age.min(other.operation.age);
            known.age_at_wait = known.age_at_wait.min(other.age_at_wait);
            younger
        })
    }
}

impl State for Loans {
    fn join(&mut self, other: &Self) -> bool {
        self.pending.join(&other.pending) | self.join_loans(&other.loans)
    }

    fn call_unknown(&mut self) {
        self.pending.call_unknown();
    }
}

/// Whether earlier waits may be there to order memory before this instruction, whichever registers it uses.
fn may_synchronise(facts: &Facts) -> bool {
    use Class::*;
    // A release store is compiled to a wait and a plain store.
    let may_release = facts.class.writes_memory() && facts.opcode().format() != Format::Scratch;
    may_release
        || matches!(facts.class, Barrier | CacheControl | Message | LdsAtomic | VmemAtomic | Graphics)
        || facts.calls_or_returns()
        || facts.opcode().has(Flags::RELATIVE)
        || facts.wait.is_some_and(|wait| wait.vscnt.is_some())
}

/// The later instructions that a wait for an operation may be meant to hold back, as a memory fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fence {
    Nothing,
    /// After a store, or a load that may be an acquire, the wait may order accesses in other queues than its own.
    OtherQueues(&'static [Queue]),
    /// After a coherent (`glc`) access, the wait may order anything.
    Everything,
}

impl Fence {
    fn after(program: &Program, issuer: &Facts) -> Fence {
        // In CU mode, a load that acquires within the workgroup has no `glc`. It is never a scalar load.
        let may_acquire =
            program.descriptor().is_some_and(|descriptor| !descriptor.wgp_mode) && issuer.class != Class::ScalarLoad;
        match issuer.instruction.dst.reg() {
            _ if issuer.instruction.mods.cache.glc => Fence::Everything,
            Some(_) if !may_acquire => Fence::Nothing,
            _ => Fence::OtherQueues(issuer.queues),
        }
    }

    fn orders(self, later: &Facts) -> bool {
        match self {
            Fence::Nothing => false,
            Fence::OtherQueues(own) => later.class.is_memory() && later.queues != own,
            Fence::Everything => true,
        }
    }
}

/// A note for each wait of the kernel that could be weaker. Called functions are left out, since the calling
/// convention dictates their waits.
pub fn strong_waits(program: &Program, graph: &Graph) -> Vec<Finding> {
    let mut usage = WaitUsage::default();
    graph.solve(Loans::default(), Paths::All, |state, index| state.step(program, index, &mut usage));
    let waits = graph.kernel_statements().filter(|&index| program.code[index].instruction.wait().is_some());
    waits.filter_map(|index| note(&Facts::of(program, index), &usage)).collect()
}

fn note(facts: &Facts, usage: &WaitUsage) -> Option<Finding> {
    let wait = facts.wait?;
    let counters: [(_, _, &[Queue]); 4] = [
        (Counter::Vmcnt, wait.vmcnt, &[Queue::Loads]),
        (Counter::Lgkmcnt, wait.lgkmcnt, &[Queue::Lds, Queue::Scalar]),
        (Counter::Dscnt, wait.dscnt, &[Queue::Lds]),
        (Counter::Kmcnt, wait.kmcnt, &[Queue::Scalar]),
    ];
    let slacks = counters.into_iter().filter_map(|(counter, count, queues)| {
        let (count, ages) = (count?, usage.of(facts.at, queues));
        let proved = ages.proved?;
        let slack = Slack { counter, count, weakest: ages.needed };
        ages.needed.is_none_or(|needed| needed > proved).then_some(slack)
    });
    let slacks: Vec<_> = slacks.collect();
    (!slacks.is_empty()).then(|| facts.finding(Breach::StrongWait { slacks, stall_cycles: None }))
}
