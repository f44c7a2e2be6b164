//! Races between workgroups on global memory.
//!
//! Workgroups can synchronise only through atomics and coherent (`glc`) loads. The model is lenient:
//! an atomic, or a store that such a load later reads, publishes all that its workgroup did before,
//! and a returning atomic or coherent load learns all that has been published, at any address.

use rustc_hash::FxHashMap;
use wavesim_isa::Class;

use super::Event;
use crate::check::{Finding, Rule};
use crate::exec::GroupSlot;

const PAGE_BYTES: u64 = 64;

/// One access. The default is none.
#[derive(Clone, Copy, Debug, Default)]
struct Stamp {
    /// Counts the accesses of the dispatch, from 1.
    time: u32,
    /// Index into the workgroups, in the order of their start.
    group: u32,
    at: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Byte {
    change: Stamp,
    /// What was stored. After an atomic it is not known.
    value: Option<u8>,
    /// The first read since the change, and the latest by another workgroup.
    reads: [Stamp; 2],
}

#[derive(Debug, Default)]
struct Group {
    id: u64,
    /// When it last learnt what was published.
    acquired: u32,
    /// When it published, and up to which of its accesses. Both only rise.
    releases: Vec<(u32, u32)>,
}

impl Group {
    fn release(&mut self, now: u32, up_to: u32) {
        if self.releases.last().is_none_or(|&(_, known)| known < up_to) {
            self.releases.push((now, up_to));
        }
    }

    fn had_released(&self, access: u32, by: u32) -> bool {
        let first = self.releases.partition_point(|&(_, up_to)| up_to < access);
        self.releases.get(first).is_some_and(|&(when, _)| when <= by)
    }
}

#[derive(Default)]
pub struct GlobalRaces {
    pages: FxHashMap<u64, Box<[Byte; PAGE_BYTES as usize]>>,
    groups: Vec<Group>,
    by_slot: FxHashMap<GroupSlot, u32>,
    now: u32,
}

impl GlobalRaces {
    pub fn start_group(&mut self, slot: GroupSlot, id: u64) {
        self.by_slot.insert(slot, self.groups.len() as u32);
        self.groups.push(Group { id, ..Group::default() });
    }

    pub fn access(&mut self, slot: GroupSlot, event: Event) -> Option<Finding> {
        self.now = self.now.saturating_add(1);
        let me = Stamp { time: self.now, group: self.by_slot[&slot], at: event.facts.at };
        let (class, coherent) = (event.facts.class, event.facts.instruction.mods.cache.glc);
        let mut race = None;
        event.for_each_target(event.access.global, |target| {
            for offset in 0..event.access.bytes {
                let address = target.address.wrapping_add(offset.into());
                let earlier = match class {
                    Class::VmemStore => self.change(address, me, Some(event.stored(target, offset) as u8)),
                    Class::VmemAtomic => self.change(address, me, None),
                    _ if coherent => self.poll(address, me),
                    _ => self.read(address, me),
                };
                race = race.or(earlier.map(|earlier| (earlier, address)));
            }
        });
        let group = &mut self.groups[me.group as usize];
        if class == Class::VmemAtomic {
            group.release(me.time, me.time);
        }
        if coherent && class != Class::VmemStore {
            group.acquired = me.time;
        }
        race.map(|(earlier, address)| self.describe(me, earlier, address, class))
    }

    fn byte(&mut self, address: u64) -> &mut Byte {
        let page = self.pages.entry(address / PAGE_BYTES).or_insert_with(|| Box::new([Byte::default(); _]));
        &mut page[(address % PAGE_BYTES) as usize]
    }

    fn races(&self, earlier: Stamp, me: Stamp) -> bool {
        let acquired = self.groups[me.group as usize].acquired;
        earlier.time != 0
            && earlier.group != me.group
            && !self.groups[earlier.group as usize].had_released(earlier.time, acquired)
    }

    fn read(&mut self, address: u64, me: Stamp) -> Option<Stamp> {
        let byte = self.byte(address);
        byte.reads[usize::from(byte.reads[0].time != 0 && byte.reads[0].group != me.group)] = me;
        Some(byte.change).filter(|&change| self.races(change, me))
    }

    fn poll(&mut self, address: u64, me: Stamp) -> Option<Stamp> {
        let change = self.byte(address).change;
        self.groups[change.group as usize].release(me.time, change.time);
        None
    }

    /// A store of `value`, or without one an atomic.
    fn change(&mut self, address: u64, me: Stamp, value: Option<u8>) -> Option<Stamp> {
        let byte = self.byte(address);
        let before = *byte;
        if value.is_some() && value == before.value {
            return None;
        }
        *byte = Byte { change: me, value, ..Byte::default() };
        // Atomics do not race with each other, nor with the load that seeds a compare-and-swap.
        let rivals = match (value, before.value) {
            (None, None) => [Stamp::default(); 3],
            (None, Some(_)) => [before.change; 3],
            (Some(_), _) => [before.change, before.reads[0], before.reads[1]],
        };
        rivals.into_iter().find(|&earlier| self.races(earlier, me))
    }

    fn describe(&self, me: Stamp, earlier: Stamp, address: u64, class: Class) -> Finding {
        let verb = if matches!(class, Class::VmemStore | Class::VmemAtomic) { "writes" } else { "reads" };
        let [mine, theirs] = [me, earlier].map(|stamp| self.groups[stamp.group as usize].id);
        let message =
            format!("workgroup {mine} {verb} address {address:#x}, and nothing orders that with workgroup {theirs}");
        Finding::error(Rule::GlobalRace, me.at as usize, message)
            .with_other(earlier.at as usize, "the other workgroup's access")
            .with_cure("give each workgroup its own bytes, use atomics, or split the kernel in two")
    }
}
