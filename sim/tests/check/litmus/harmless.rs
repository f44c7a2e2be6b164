//! Why a mutant may go unreported. The reasons come from LLVM's memory model, and share no code with the check.

use std::collections::BTreeMap;

use wavesim_isa::{Class, Instruction, Program, Wait};
use wavesim_sim::Launch;
use wavesim_sim::exec::{self, Access, ExecOptions, GroupSlot, Observer, Run, Wave, WaveId};

use super::generate::{Litmus, Ordering, Pattern, Space};

/// A wait, an invalidation or a vector access that a wave of the original executed.
pub struct Step {
    at: usize,
    instruction: Instruction,
    /// Either global memory or LDS, for an access.
    space: Option<Space>,
}

struct Recorder<'a> {
    program: &'a Program,
    groups: BTreeMap<GroupSlot, u64>,
    waves: BTreeMap<(u64, u32), Vec<Step>>,
}

impl Observer for Recorder<'_> {
    fn stepwise(&self) -> bool {
        true
    }

    fn group_started(&mut self, slot: GroupSlot, group: u64, _waves: &[Wave]) {
        self.groups.insert(slot, group);
    }

    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let (at, instruction) = (run.first as usize, self.program.code[run.first as usize].instruction);
        let access = access.filter(|_| instruction.opcode.class() != Class::ScalarLoad);
        let space = access.map(|access| if access.lds != 0 { Space::Lds } else { Space::Global });
        if space.is_some() || instruction.wait().is_some() || instruction.opcode.class() == Class::CacheControl {
            self.waves.entry((self.groups[&id.group], id.wave)).or_default().push(Step { at, instruction, space });
        }
    }
}

impl Step {
    pub fn of_waves(program: &Program, launch: &Launch) -> Vec<Vec<Step>> {
        let mut recorder = Recorder { program, groups: BTreeMap::new(), waves: BTreeMap::new() };
        exec::execute(program, launch, &ExecOptions::default(), Some(&mut recorder));
        recorder.waves.into_values().collect()
    }

    fn is_store(&self) -> bool {
        self.space.is_some() && self.instruction.dst.reg().is_none()
    }

    fn is_plain_global_load(&self) -> bool {
        self.space == Some(Space::Global) && !self.is_store() && !self.instruction.is_coherent()
    }

    /// Whether this is a wait on the counter of that access.
    fn waits_for(&self, access: &Step) -> bool {
        let Wait { vmcnt, vscnt, lgkmcnt, .. } = self.instruction.wait().unwrap_or_default();
        match access.space {
            Some(Space::Lds) => lgkmcnt.is_some(),
            Some(_) => if access.is_store() { vscnt } else { vmcnt }.is_some(),
            None => false,
        }
    }
}

/// The reason why the statement `at` does nothing that its test needs, in any of its executions.
pub fn why_harmless(litmus: &Litmus, waves: &[Vec<Step>], at: usize) -> Option<&'static str> {
    let mut executions = waves.iter().flat_map(|steps| {
        let positions = (0..steps.len()).filter(|&position| steps[position].at == at);
        positions.map(|position| (&steps[..position], &steps[position], &steps[position + 1..]))
    });
    executions
        .try_fold("", |known, (earlier, step, later)| {
            let reason = match step.instruction.opcode.class() {
                Class::CacheControl if !later.iter().any(Step::is_plain_global_load) => "no plain global load follows",
                Class::VmemLoad if litmus.pattern != Pattern::StoreBuffering && litmus.ordering != Ordering::Fences => {
                    "its loop invalidates the caches"
                }
                _ if step.instruction.wait().is_some() => why_wait_is_harmless(litmus, earlier, step, later)?,
                _ => return None,
            };
            Some(known.max(reason))
        })
        .filter(|reason| !reason.is_empty())
}

fn why_wait_is_harmless(litmus: &Litmus, earlier: &[Step], wait: &Step, later: &[Step]) -> Option<&'static str> {
    let is_pending = |position: usize| !earlier[position..].iter().any(|step| step.waits_for(&earlier[position]));
    let pending = (0..earlier.len()).filter(|&position| is_pending(position)).map(|position| &earlier[position]);
    let completed: Vec<&Step> = pending.filter(|access| wait.waits_for(access)).collect();
    let is_waited_for_again = |access: &&Step| {
        let next = later.iter().find(|step| step.waits_for(access) || step.instruction.wait().is_none());
        next.is_none_or(|step| step.waits_for(access))
    };
    let all_in = |space: Space| completed.iter().all(|access| access.space == Some(space));
    Some(match () {
        _ if completed.iter().all(is_waited_for_again) => "it completes no access that another wait does not",
        _ if all_in(Space::Lds) && litmus.flags == Space::Lds => "LDS keeps the order of a wave's accesses",
        _ if all_in(Space::Global) && litmus.is_cu_mode && !litmus.is_agent_scope => "one CU keeps the order",
        _ if litmus.pattern == Pattern::Ticket && completed.iter().all(|access| access.at == first_access(earlier)) => {
            "it orders only the relaxed atomic that draws a ticket"
        }
        _ => return None,
    })
}

fn first_access(steps: &[Step]) -> usize {
    steps.iter().find(|step| step.space.is_some()).unwrap().at
}
