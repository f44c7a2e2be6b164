//! Whether BEFORE runs cleanly on a candidate, so that AFTER must agree with it there.
//!
//! The checks judge races between waves. A compiler also assumes that the work-items of one wave do not race, and that
//! accesses are aligned, although the hardware gives one result either way. Code may rely on that result on purpose,
//! as when a wave exchanges data without a barrier. So what BEFORE does on ordinary trials is taken to be meant, and
//! only what a candidate adds to it is unfair.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use wavesim_isa::{Class, Program};
use wavesim_sim::exec::{Access, GroupSlot, Observer, Run, Wave, WaveId};

use super::trials::Trials;
use crate::coverage::lanes;
use crate::error::Result;
use crate::inputs::Inputs;
use crate::validation::Reference;

/// The most bytes whose users are remembered. A run that writes more has shown its pattern by then.
const MOST_BYTES: usize = 1 << 18;

/// Something that the source language would not allow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Liberty {
    /// These two statements touch one byte from different lanes, and at least one is a plain store.
    Conflict([usize; 2]),
    Misaligned(usize),
}

/// A lane that accessed a byte, and the statement with which it did.
#[derive(Clone, Copy)]
struct User {
    lane: usize,
    at: usize,
}

/// For loads, stores and atomics: the latest user of a byte, and the latest before it in another lane.
type Users = [[Option<User>; 2]; 3];
const LOAD: usize = 0;
const STORE: usize = 1;
const ATOMIC: usize = 2;

struct LibertyObserver<'a> {
    program: &'a Program,
    /// The global memory that the run writes. Nothing else can be in conflict.
    written: &'a [Range<u64>],
    /// A fragment does not say which of its address registers may be equal, so they are all kept apart.
    is_fragment: bool,
    groups_started: u64,
    /// For each slot, a number for the workgroup in it.
    groups: HashMap<GroupSlot, u64>,
    /// By workgroup, wave, whether it is in LDS, and address.
    users: HashMap<(u64, u32, bool, u64), Users>,
    found: BTreeSet<Liberty>,
}

impl LibertyObserver<'_> {
    fn touch(&mut self, byte: (u64, u32, bool, u64), kind: usize, user: User) {
        if self.users.len() >= MOST_BYTES && !self.users.contains_key(&byte) {
            return;
        }
        let users = self.users.entry(byte).or_default();
        let conflicting = [LOAD, STORE, ATOMIC].into_iter().filter(|&other| other != kind || kind == STORE);
        for other in conflicting.flat_map(|other| users[other]).flatten() {
            if other.lane != user.lane || self.is_fragment && other.at != user.at {
                self.found.insert(Liberty::Conflict([other.at.min(user.at), other.at.max(user.at)]));
            }
        }
        let [latest, earlier] = users[kind];
        users[kind] = [Some(user), latest.filter(|latest| latest.lane != user.lane).or(earlier)];
    }

    fn is_written(&self, bytes: &Range<u64>) -> bool {
        let next = self.written.partition_point(|range| range.end <= bytes.start);
        self.written.get(next).is_some_and(|range| range.start < bytes.end)
    }
}

impl Observer for LibertyObserver<'_> {
    fn group_started(&mut self, slot: GroupSlot, _group: u64, _waves: &[Wave]) {
        self.groups_started += 1;
        self.groups.insert(slot, self.groups_started);
    }

    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let Some(access) = access else { return };
        let (at, is_kernel, group) = (run.first as usize, self.program.entry.is_kernel(), self.groups[&id.group]);
        let kind = match self.program.code[at].instruction.opcode.class() {
            Class::VmemAtomic | Class::LdsAtomic => ATOMIC,
            Class::VmemStore | Class::LdsStore => STORE,
            _ => LOAD,
        };
        // A kernel lays out its own LDS, and the alignment of its pointers is known from their types.
        let lds = if is_kernel { 0 } else { access.lds };
        let align = if is_kernel { 1 } else { 1 << access.bytes.trailing_zeros().min(2) };
        for lane in lanes(access.global | lds) {
            let (first, is_lds) = (access.addresses[lane], lds >> lane & 1 == 1);
            if !first.is_multiple_of(align) {
                self.found.insert(Liberty::Misaligned(at));
            }
            for start in [Some(first), access.second.map(|gap| first.wrapping_add_signed(gap))].into_iter().flatten() {
                let bytes = start..start.saturating_add(access.bytes.into());
                if is_lds || self.is_written(&bytes) {
                    bytes.for_each(|byte| self.touch((group, id.wave, is_lds, byte), kind, User { lane, at }));
                }
            }
        }
    }
}

impl Trials<'_> {
    /// `inputs` are those of a candidate on which BEFORE finishes, and `trial` is the one that it overrides.
    pub(super) fn is_fair(&self, trial: u32, inputs: &Inputs) -> Result<bool> {
        let findings = self.experiment.all_findings(0, &inputs.launch);
        if findings
            .iter()
            .any(|finding| finding.rule.is_about_data() || finding.rule == wavesim_sim::check::Rule::Descriptor)
        {
            return Ok(false);
        }
        // Unoptimised code may read bytewise what its IR declares to be aligned, and only a run of the IR can tell.
        let (experiment, ir) = (self.experiment, &self.experiment.built[0].ir);
        if ir.is_some() && experiment.plan.has_misaligned_pointer(inputs) && !Reference::is_defined(experiment, inputs)
        {
            return Ok(false);
        }
        let mut taken = self.liberties(inputs);
        for ordinary in BTreeSet::from([0, trial]) {
            if !taken.is_empty() && (ordinary == 0 || self.finishes(ordinary)?) {
                taken = &taken - &self.liberties(&self.experiment.inputs_of(ordinary)?);
            }
        }
        Ok(taken.is_empty())
    }

    fn finishes(&self, trial: u32) -> Result<bool> {
        let launch = self.experiment.inputs_of(trial)?.launch;
        Ok(self.experiment.attempt(0, &launch, self.experiment.budget_of(trial, self.budget)).execution.fault.is_none())
    }

    fn liberties(&self, inputs: &Inputs) -> BTreeSet<Liberty> {
        let plan = &self.experiment.plan;
        let mut observer = LibertyObserver {
            program: self.programs[0],
            written: &self.execute(0, inputs, None, None).memory.written(),
            is_fragment: !plan.is_kernel && plan.call.as_ref().is_none_or(|call| call.signature.is_none()),
            groups_started: 0,
            groups: HashMap::new(),
            users: HashMap::new(),
            found: BTreeSet::new(),
        };
        self.execute(0, inputs, None, Some(&mut observer));
        observer.found
    }
}
