//! The wait rules, judged by what the counters guarantee and never by latencies.
//!
//! An operation's *age* is the number of later operations in its queue. A wait for N proves an
//! operation complete if its age is at least N; in the scalar queue, which has no order, only a wait
//! for 0 proves anything. Pending scalar loads only raise `lgkmcnt`, so they do not weaken what it
//! proves about LDS.

use wavesim_isa::{CallingConvention, Class, Flags, Format, Hazard, Reg, RegSet, Wait};

use super::breach::{Breach, Clash, Doubt, NeededWait};
use super::facts::{Facts, Lanes, Queue, share_bits};
use super::finding::Finding;
use super::flow::join_lists;

/// An operation that no wait has yet proved complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub queue: Queue,
    /// The register that it loads into. An entry without one tracks the operation's effect on LDS or scratch.
    pub result: Option<Reg>,
    pub age: u8,
    pub at: u32,
    /// This keeps a store's entry from being replaced by a later load's, since a wait for a store may be a fence.
    is_store: bool,
    /// Why it may not be pending in its queue after all.
    doubt: Option<Doubt>,
}

impl Operation {
    pub fn is_proved_by(&self, wait: &Wait) -> bool {
        self.queue.count_in(wait).is_some_and(|count| count <= self.age)
    }

    /// Counts a later instruction, and says whether this operation may still be pending. A full counter holds back
    /// the next operation, so one whose age has reached the counter's limit has completed.
    pub fn grow_older(&mut self, later: &Facts) -> bool {
        self.age += u8::from(self.queue != Queue::Scalar && later.queues.contains(&self.queue));
        let limits = later.target.counters;
        let limit = match self.queue {
            Queue::Loads => limits.loads,
            Queue::Stores => limits.stores,
            Queue::Lds => limits.lds,
            Queue::Scalar => limits.scalar,
        };
        self.age < limit
    }

    /// How an instruction clashes with this while it is pending, and through which operand.
    pub fn conflict(&self, facts: &Facts) -> Option<(Clash, Reg)> {
        let result = self.result.filter(|&result| (facts.reads | facts.writes).touches(result))?;
        let lands_after_it = facts.queues == [self.queue] && self.queue != Queue::Scalar;
        let reads = facts.read_regs().filter_map(|reg| match share_bits(reg, result) {
            true => Some((Clash::Read, reg)),
            false => (reg.overlaps(result) && facts.class.is_valu()).then_some((Clash::OtherHalf, reg)),
        });
        let writes = facts.written_regs().filter(|reg| reg.overlaps(result) && !lands_after_it);
        let clash = |reg| if share_bits(reg, result) { Clash::Overwritten } else { Clash::OtherHalf };
        let applies =
            |&(clash, _): &(Clash, Reg)| clash != Clash::OtherHalf || facts.target.has_hazard(Hazard::D16_OTHER_HALF);
        reads.chain(writes.map(|reg| (clash(reg), reg))).filter(applies).min()
    }

    fn key(&self) -> impl PartialEq + use<> {
        (self.queue, self.result, self.is_store, self.doubt)
    }
}

/// The memory operations that one wave may have in flight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pending {
    operations: Vec<Operation>,
    /// The union of the operations' results, which lets most instructions skip the list.
    results: RegSet,
}

impl Pending {
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The registers that a load may have yet to fill.
    pub fn results(&self) -> RegSet {
        self.results
    }

    pub fn step(&mut self, facts: &Facts, lanes: Lanes, found: &mut Vec<Finding>) {
        if let Some(wait) = &facts.wait {
            self.retain(|operation| !operation.is_proved_by(wait));
        } else if self.results.intersects(&(facts.reads | facts.writes)) {
            self.check_registers(facts, lanes, found);
        } else if facts.class == Class::Barrier {
            found.extend(self.effect_in(Queue::Lds).map(|access| pending_at_barrier(facts, access)));
        } else if facts.releases_vgprs() {
            found.extend(self.effect_in(Queue::Stores).map(|store| pending_at_release(facts, store)));
        }
        if !facts.queues.is_empty() {
            self.issue(facts, lanes);
        }
    }

    pub fn join(&mut self, other: &Pending) -> bool {
        self.results |= other.results;
        join_lists(&mut self.operations, &other.operations, Operation::key, |known, other| {
            let younger = other.age < known.age;
            if younger {
                *known = *other;
            }
            younger
        })
    }

    /// Completes what the calling convention obliges every function to wait for.
    pub fn call_unknown(&mut self) {
        let CallingConvention { entry_wait, return_wait, .. } = CallingConvention::DEFAULT;
        self.retain(|operation| !operation.is_proved_by(&entry_wait) && !operation.is_proved_by(&return_wait));
    }

    fn retain(&mut self, keep: impl FnMut(&mut Operation) -> bool) {
        let before = self.operations.len();
        self.operations.retain_mut(keep);
        if self.operations.len() != before {
            self.results = self.operations.iter().filter_map(|operation| operation.result).collect();
        }
    }

    fn issue(&mut self, facts: &Facts, lanes: Lanes) {
        self.retain(|operation| operation.grow_older(facts));
        for &queue in facts.queues {
            let doubt = doubt(facts, queue, lanes);
            let is_store = facts.instruction.dst.reg().is_none();
            let operation = Operation { queue, result: None, age: 0, at: facts.at, is_store, doubt };
            if let Some(result) = facts.instruction.dst.reg().filter(|reg| !reg.is_null()) {
                self.add(Operation { result: Some(result), ..operation });
                self.results.insert(result);
            }
            let effect_matters = match (queue, lanes) {
                (Queue::Stores, Lanes::Known { scratch, .. }) if facts.is_flat() => scratch,
                (Queue::Stores, _) => facts.is_flat() || facts.opcode().format() == Format::Scratch,
                // Only the static check tracks this. A run knows the addresses, and leaves barriers to the race
                // check.
                (Queue::Lds, Lanes::Unknown) => facts.may_access_lds(),
                _ => false,
            };
            if effect_matters {
                self.add(operation);
            }
        }
    }

    /// Adds an operation in place of an older one with the same key. Any wait that proves the new one proves both.
    fn add(&mut self, operation: Operation) {
        self.operations.retain(|older| older.key() != operation.key());
        self.operations.push(operation);
    }

    fn effect_in(&self, queue: Queue) -> Option<Operation> {
        let effects = self.operations.iter().filter(|operation| operation.queue == queue && operation.result.is_none());
        let age = effects.clone().map(|operation| operation.age).min()?;
        let surest = effects.min_by_key(|operation| (operation.doubt.is_some(), operation.age))?;
        Some(Operation { age, ..*surest })
    }

    fn check_registers(&mut self, facts: &Facts, lanes: Lanes, found: &mut Vec<Finding>) {
        let conflicts = self.operations.iter().filter_map(|load| Some((*load, load.conflict(facts)?)));
        let conflicts: Vec<_> = conflicts.collect();
        let doubt = |load: &Operation| {
            let in_both_queues = conflicts.iter().any(|(twin, _)| twin.at == load.at && twin.queue != load.queue);
            load.doubt.filter(|&doubt| doubt != Doubt::FlatAddressUnknown || !in_both_queues)
        };
        let gravest = conflicts.iter().min_by_key(|(load, (clash, _))| (doubt(load).is_some(), *clash, load.age));
        let Some(&(ref load, (clash, operand))) = gravest else { return };
        let idle = matches!(lanes, Lanes::Known { active: false, .. }) && facts.instruction.obeys_exec();
        let is_unresolved = lanes == Lanes::Unknown && facts.opcode().has(Flags::RELATIVE);
        let breach = Breach::PendingLoad {
            clash,
            operand,
            loaded: load.result.unwrap_or(operand),
            is_scalar_load: load.queue == Queue::Scalar,
            needed: needed_wait(conflicts.iter().map(|(load, _)| load)),
        };
        let doubt =
            doubt(load).or(idle.then_some(Doubt::NoLaneActive)).or(is_unresolved.then_some(Doubt::IndexUnknown));
        let finding = facts.finding(breach).with_other(load.at as usize).doubted(doubt);
        // One wait would also fix the later uses of these loads, so they are not reported as well.
        if finding.is_error() {
            self.retain(|operation| operation.conflict(facts).is_none());
        }
        found.push(finding);
    }
}

fn doubt(facts: &Facts, queue: Queue, lanes: Lanes) -> Option<Doubt> {
    match lanes {
        Lanes::Known { active: false, .. } if queue != Queue::Scalar => Some(Doubt::NoLaneActive),
        _ if !facts.is_flat() => None,
        Lanes::Unknown => Some(Doubt::FlatAddressUnknown),
        Lanes::Known { lds, global, scratch, .. } => {
            let went_there = if queue == Queue::Lds { lds } else { global || scratch };
            (!went_there).then_some(Doubt::FlatAddressElsewhere)
        }
    }
}

/// The weakest wait that proves all the operations complete.
fn needed_wait<'a>(operations: impl Iterator<Item = &'a Operation> + Clone) -> NeededWait {
    let youngest = |queues: &[Queue]| {
        operations.clone().filter(|operation| queues.contains(&operation.queue)).map(|operation| operation.age).min()
    };
    NeededWait { vmcnt: youngest(&[Queue::Loads]), lgkmcnt: youngest(&[Queue::Lds, Queue::Scalar]) }
}

fn pending_at_barrier(facts: &Facts, access: Operation) -> Finding {
    let breach = Breach::PendingAtBarrier { needed: needed_wait([access].iter()) };
    facts.finding(breach).with_other(access.at as usize).doubted(Some(Doubt::AddressesUnknown))
}

fn pending_at_release(facts: &Facts, store: Operation) -> Finding {
    facts.finding(Breach::PendingAtDealloc { vscnt: store.age }).with_other(store.at as usize).doubted(store.doubt)
}
