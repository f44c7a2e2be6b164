//! The wait rules, judged by what the counters guarantee and never by latencies.
//!
//! An operation's *age* is the number of later operations in its queue. A wait for N proves an
//! operation complete if its age is at least N; in the scalar queue, which has no order, only a wait
//! for 0 proves anything. Pending scalar loads only raise `lgkmcnt`, so they do not weaken what it
//! proves about LDS.

use wavesim_isa::{Class, Flags, Format, Reg, RegSet, Wait};

use super::facts::{Facts, Queue, share_bits};
use super::flow::join_lists;
use super::state::Lanes;
use super::{Finding, Rule};

/// A full counter holds back the next operation, so one of this age has completed.
const COUNTER_LIMIT: u8 = 63;

/// Why an operation may not be pending in its queue after all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Doubt {
    FlatUnknown,
    FlatElsewhere,
    NoLanes,
}

impl Doubt {
    fn reason(self) -> &'static str {
        match self {
            Doubt::FlatUnknown => "it depends on where the flat address points",
            Doubt::FlatElsewhere => "harmless for the flat addresses of this run",
            Doubt::NoLanes => "no lane was active in this run",
        }
    }
}

/// An operation that no wait has yet proved complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub queue: Queue,
    /// What it loads into. Without one it stands for its effect on LDS or scratch.
    pub result: Option<Reg>,
    pub age: u8,
    pub at: u32,
    /// So that a later load does not stand in for a store, after which a wait may be a fence.
    is_store: bool,
    doubt: Option<Doubt>,
}

impl Operation {
    pub fn is_proved_by(&self, wait: &Wait) -> bool {
        wait_count(wait, self.queue).is_some_and(|count| count <= self.age)
    }

    /// Counts an operation that has joined `queues`, and says whether this one may still be pending.
    pub fn grow_older(&mut self, queues: &[Queue]) -> bool {
        self.age += u8::from(self.queue != Queue::Scalar && queues.contains(&self.queue));
        self.age < COUNTER_LIMIT
    }

    /// The rule that an instruction breaks while this is pending, and the operand that breaks it.
    pub fn conflict(&self, facts: &Facts) -> Option<(Rule, Reg)> {
        let result = self.result.filter(|&result| (facts.reads | facts.writes).touches(result))?;
        let lands_after_it = facts.queues == [self.queue] && self.queue != Queue::Scalar;
        let reads = facts.read_regs().filter_map(|reg| match share_bits(reg, result) {
            true => Some((Rule::MissingWait, reg)),
            false => (reg.overlaps(result) && facts.class.is_valu()).then_some((Rule::D16OtherHalf, reg)),
        });
        let writes = facts.written_regs().filter(|reg| reg.overlaps(result) && !lands_after_it);
        let rule_for = |reg| if share_bits(reg, result) { Rule::OverwrittenLoad } else { Rule::D16OtherHalf };
        reads.chain(writes.map(|reg| (rule_for(reg), reg))).min()
    }

    fn key(&self) -> impl PartialEq + use<> {
        (self.queue, self.result, self.is_store, self.doubt)
    }
}

fn wait_count(wait: &Wait, queue: Queue) -> Option<u8> {
    match queue {
        Queue::Loads => wait.vmcnt,
        Queue::Stores => wait.vscnt,
        Queue::Lds => wait.lgkmcnt.or(wait.dscnt),
        Queue::Scalar => wait.lgkmcnt.or(wait.kmcnt),
    }
}

/// The memory operations that one wave may have in flight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pending {
    operations: Vec<Operation>,
    /// The union of their results, for a quick exit.
    results: RegSet,
    lds_outstanding: u8,
}

impl Pending {
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The registers that a load may have yet to fill.
    pub fn results(&self) -> RegSet {
        self.results
    }

    /// How many of the wave's latest operations in the LDS queue may be incomplete.
    pub fn lds_outstanding(&self) -> u8 {
        self.lds_outstanding
    }

    pub fn step(&mut self, facts: &Facts, lanes: Lanes, found: &mut Vec<Finding>) {
        if let Some(wait) = &facts.wait {
            self.retain(|operation| !operation.is_proved_by(wait));
            self.lds_outstanding = self.lds_outstanding.min(wait_count(wait, Queue::Lds).unwrap_or(u8::MAX));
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

    /// By the calling convention a function waits for everything but stores.
    pub fn call_unknown(&mut self) {
        self.retain(|operation| operation.queue == Queue::Stores);
    }

    fn retain(&mut self, keep: impl FnMut(&mut Operation) -> bool) {
        let before = self.operations.len();
        self.operations.retain_mut(keep);
        if self.operations.len() != before {
            self.results = self.operations.iter().filter_map(|operation| operation.result).collect();
        }
    }

    fn issue(&mut self, facts: &Facts, lanes: Lanes) {
        self.retain(|operation| operation.grow_older(facts.queues));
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
                // A run has the addresses, and leaves barriers to the race check.
                (Queue::Lds, Lanes::Unknown) => facts.may_access_lds(),
                _ => false,
            };
            if effect_matters {
                self.add(operation);
            }
            if queue == Queue::Lds {
                self.lds_outstanding = COUNTER_LIMIT.min(self.lds_outstanding + 1);
            }
        }
    }

    /// A wait that proves the new operation proves an older one of the same key too.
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
            load.doubt.filter(|&doubt| doubt != Doubt::FlatUnknown || !in_both_queues)
        };
        let gravest = conflicts.iter().min_by_key(|(load, (rule, _))| (doubt(load).is_some(), *rule, load.age));
        let Some((load, (rule, operand))) = gravest else { return };
        let idle = matches!(lanes, Lanes::Known { active: false, .. }) && facts.instruction.obeys_exec();
        let is_unresolved = lanes == Lanes::Unknown && facts.opcode().has(Flags::RELATIVE);
        let finding = Finding::error(*rule, facts.index(), describe(*rule, *operand, load))
            .with_other(load.at as usize, "the load")
            .with_cure(cure(conflicts.iter().map(|(load, _)| load)))
            .doubted(doubt(load).map(Doubt::reason))
            .doubted(idle.then(|| Doubt::NoLanes.reason()))
            .doubted(is_unresolved.then_some("M0 decides which register is meant"));
        // Later uses of the same loads have the same cure, and would bury the first.
        if finding.is_error() {
            self.retain(|operation| operation.conflict(facts).is_none());
        }
        found.push(finding);
    }
}

fn doubt(facts: &Facts, queue: Queue, lanes: Lanes) -> Option<Doubt> {
    match lanes {
        Lanes::Known { active: false, .. } if queue != Queue::Scalar => Some(Doubt::NoLanes),
        _ if !facts.is_flat() => None,
        Lanes::Unknown => Some(Doubt::FlatUnknown),
        Lanes::Known { lds, global, scratch, .. } => {
            let went_there = if queue == Queue::Lds { lds } else { global || scratch };
            (!went_there).then_some(Doubt::FlatElsewhere)
        }
    }
}

fn describe(rule: Rule, operand: Reg, load: &Operation) -> String {
    let result = load.result.unwrap_or(operand);
    let target = if result == operand { "it".to_owned() } else { result.to_string() };
    let verb = match rule {
        Rule::MissingWait => "read",
        Rule::OverwrittenLoad => "overwritten",
        _ => "used",
    };
    let why = match (rule, load.queue) {
        (Rule::D16OtherHalf, _) => ": a 16-bit load may rewrite the whole register",
        (_, Queue::Scalar) => ": scalar loads finish in any order, so only a wait for 0 covers one",
        _ => "",
    };
    format!("{operand} is {verb} while a load into {target} may be pending{why}")
}

/// The weakest wait that proves all the loads complete.
fn cure<'a>(loads: impl Iterator<Item = &'a Operation> + Clone) -> String {
    let field = |name: &str, queues: &[Queue]| {
        let ages = loads.clone().filter(|load| queues.contains(&load.queue)).map(|load| load.age);
        ages.min().map_or_else(String::new, |count| format!(" {name}({count})"))
    };
    let (vmcnt, lgkmcnt) = (field("vmcnt", &[Queue::Loads]), field("lgkmcnt", &[Queue::Lds, Queue::Scalar]));
    format!("put `s_waitcnt{vmcnt}{lgkmcnt}` before this instruction")
}

fn pending_at_barrier(facts: &Facts, access: Operation) -> Finding {
    let message = "an LDS access may still be pending, and s_barrier does not wait for it";
    Finding::error(Rule::BarrierWait, facts.index(), message.to_owned())
        .with_other(access.at as usize, "the access")
        .with_cure(cure([access].iter()))
        .doubted(Some("it matters if another wave then touches the same bytes"))
}

fn pending_at_release(facts: &Facts, store: Operation) -> Finding {
    let message = "MSG_DEALLOC_VGPRS also frees the wave's scratch, and a store to it may be pending";
    Finding::error(Rule::DeallocScratch, facts.index(), message.to_owned())
        .with_other(store.at as usize, "the store")
        .with_cure(format!("put `s_waitcnt_vscnt null, {}` before the s_nop, or drop the message", store.age))
        .doubted(store.doubt.map(Doubt::reason))
}
