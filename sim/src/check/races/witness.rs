//! Makes a race or a stale read really happen, to show what it does to the outputs.
//!
//! Delaying waves at random rarely does: the window is a few cycles wide, and no cache here is ever
//! stale. So the witness is aimed. A first run notes the values that the racing bytes have around
//! each conflicting access. In a second, each read is given the value of the other order, and of two
//! stores the earlier one stays. Nothing else is disturbed, so any output that changes is the race's doing.

use rustc_hash::FxHashMap;
use wavesim_isa::Program;

use crate::check::breach::Effect;
use crate::check::facts::Facts;
use crate::exec::{Execution, GroupSlot, Observer, SharedMemory, Wave, WaveId};

/// One access, named so that it can be found again in another run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Party {
    pub group: u64,
    pub wave: u32,
    /// How many memory instructions its wave had executed before it.
    pub ordinal: u32,
    pub at: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reordering {
    /// The later access reads what was there before the earlier one.
    ReadMissesWrite,
    /// The earlier access reads what the later one writes.
    ReadSeesWrite,
    EarlierStoreLandsLast,
}

/// One conflict on one cell.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub reordering: Reordering,
    pub earlier: Party,
    pub later: Party,
    pub in_lds: bool,
    pub address: u64,
    pub bytes: u32,
}

/// What is done to the bytes of an instance around one access.
#[derive(Clone, Copy)]
enum Action {
    NoteBefore,
    NoteAfter,
    /// The noted value is there during the access, and no longer.
    Show,
    /// The noted value is put there after the access.
    Leave,
}

/// `run` executes the checked workgroups under an observer.
pub fn provoke(
    program: &Program,
    facts: &[Facts],
    instances: &[Instance],
    run: impl Fn(&mut dyn Observer) -> Execution,
) -> Effect {
    let mut noting =
        Meddler::new(facts, instances, vec![None; instances.len()], |instance| match instance.reordering {
            Reordering::ReadMissesWrite => (instance.earlier, Action::NoteBefore),
            Reordering::ReadSeesWrite => (instance.later, Action::NoteAfter),
            Reordering::EarlierStoreLandsLast => (instance.later, Action::NoteBefore),
        });
    let usual = run(&mut noting);
    let provoked = run(&mut Meddler::new(facts, instances, noting.noted, |instance| match instance.reordering {
        Reordering::ReadMissesWrite => (instance.later, Action::Show),
        Reordering::ReadSeesWrite => (instance.earlier, Action::Show),
        Reordering::EarlierStoreLandsLast => (instance.later, Action::Leave),
    }));
    if provoked.fault.is_some() && usual.fault.is_none() {
        return Effect::Fault;
    }
    changed_memory(&usual, &provoked).or_else(|| changed_state(program, &usual, &provoked)).unwrap_or(Effect::None)
}

fn changed_memory(usual: &Execution, provoked: &Execution) -> Option<Effect> {
    [usual, provoked].into_iter().flat_map(|execution| execution.memory.written()).find_map(|range| {
        let start = range.start & !3;
        let [right, wrong] = [usual, provoked].map(|execution| {
            let mut bytes = vec![0; (range.end - start).next_multiple_of(4) as usize];
            execution.memory.read(start, &mut bytes);
            bytes
        });
        let dwords = right.as_chunks().0.iter().zip(wrong.as_chunks().0).zip((start..).step_by(4));
        let ((&right, &wrong), address) = dwords.into_iter().find(|((right, wrong), _)| right != wrong)?;
        Some(Effect::Memory { address, usual: u32::from_le_bytes(right), provoked: u32::from_le_bytes(wrong) })
    })
}

/// The registers and the LDS of code that is not a kernel may be its results too.
fn changed_state(program: &Program, usual: &Execution, provoked: &Execution) -> Option<Effect> {
    let (usual, provoked) =
        usual.first_group.as_ref().zip(provoked.first_group.as_ref()).filter(|_| program.exit().is_some())?;
    let in_registers = usual.waves.iter().zip(&provoked.waves).any(|(usual, provoked)| !usual.same_registers(provoked));
    (in_registers || usual.lds != provoked.lds).then_some(Effect::RegistersOrLds)
}

struct Meddler<'a> {
    facts: &'a [Facts<'a>],
    instances: &'a [Instance],
    actions: FxHashMap<Party, Vec<(usize, Action)>>,
    /// By instance.
    noted: Vec<Option<u32>>,
    /// By slot: the workgroup, and how many memory instructions each of its waves has executed.
    groups: Vec<(u64, Vec<u32>)>,
    /// What is left to do once the present instruction has run: an instance, and the value to write, or none to note it.
    afterwards: Vec<(GroupSlot, usize, Option<u32>)>,
}

impl<'a> Meddler<'a> {
    fn new(
        facts: &'a [Facts<'a>],
        instances: &'a [Instance],
        noted: Vec<Option<u32>>,
        plan: impl Fn(&Instance) -> (Party, Action),
    ) -> Self {
        let mut actions: FxHashMap<Party, Vec<_>> = FxHashMap::default();
        for (number, instance) in instances.iter().enumerate() {
            let (party, action) = plan(instance);
            actions.entry(party).or_default().push((number, action));
        }
        Meddler { facts, instances, actions, noted, groups: Vec::new(), afterwards: Vec::new() }
    }
}

impl Instance {
    fn read(&self, slot: GroupSlot, memory: &mut SharedMemory<'_>) -> u32 {
        let mut bytes = [0; 4];
        memory.read(self.in_lds.then_some(slot), self.address, &mut bytes[..self.bytes as usize]);
        u32::from_le_bytes(bytes)
    }

    fn write(&self, slot: GroupSlot, memory: &mut SharedMemory<'_>, value: u32) {
        memory.write(self.in_lds.then_some(slot), self.address, &value.to_le_bytes()[..self.bytes as usize]);
    }
}

impl Observer for Meddler<'_> {
    fn stepwise(&self) -> bool {
        true
    }

    fn group_started(&mut self, slot: GroupSlot, group: u64, waves: &[Wave]) {
        self.groups.resize(self.groups.len().max(slot.0 as usize + 1), (0, Vec::new()));
        self.groups[slot.0 as usize] = (group, vec![0; waves.len()]);
    }

    fn before(&mut self, id: WaveId, index: usize, _wave: &Wave, memory: &mut SharedMemory<'_>) {
        // In reverse, so that a cell which was shown two values gets its own back.
        while let Some((slot, number, value)) = self.afterwards.pop() {
            match value {
                Some(value) => self.instances[number].write(slot, memory, value),
                None => self.noted[number] = Some(self.instances[number].read(slot, memory)),
            }
        }
        if !self.facts[index].accesses_memory() {
            return;
        }
        let (group, accesses) = &mut self.groups[id.group.0 as usize];
        let party = Party { group: *group, wave: id.wave, ordinal: accesses[id.wave as usize], at: index as u32 };
        accesses[id.wave as usize] += 1;
        for (number, action) in self.actions.remove(&party).unwrap_or_default() {
            let instance = &self.instances[number];
            match (action, self.noted[number]) {
                (Action::NoteBefore, _) => self.noted[number] = Some(instance.read(id.group, memory)),
                (Action::NoteAfter, _) => self.afterwards.push((id.group, number, None)),
                (Action::Show, Some(value)) => {
                    self.afterwards.push((id.group, number, Some(instance.read(id.group, memory))));
                    instance.write(id.group, memory, value);
                }
                (Action::Leave, Some(value)) => self.afterwards.push((id.group, number, Some(value))),
                (Action::Show | Action::Leave, None) => {}
            }
        }
    }
}
