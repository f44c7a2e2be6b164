//! Races between waves on global memory.
//!
//! A store takes effect, for other waves, when a wait has proved it complete. Barriers then order
//! the waves of a workgroup. Workgroups synchronise only through atomics and coherent (`glc`) loads,
//! and there the model is lenient: an atomic, or a store that such a load later reads, publishes all
//! that its workgroup has completed, and a returning atomic or coherent load learns all that has
//! been published, at any address.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use wavesim_isa::{Class, Program};

use crate::check::breach::{AccessKind, Accessor, Breach};
use crate::check::facts::{Event, Facts, Queue};
use crate::check::finding::Finding;
use crate::exec::{GroupSlot, WaveId};

const PAGE_BYTES: u64 = 64;

/// Counts the events of the dispatch, from 1.
type Time = u32;

/// One access. The default is none.
#[derive(Clone, Copy, Debug, Default)]
struct Stamp {
    time: Time,
    /// Index into all the waves, in the order of their start.
    wave: u32,
    at: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Byte {
    change: Stamp,
    /// What was stored. After an atomic it is not known.
    value: Option<u8>,
    /// Reads since the change, by two different waves.
    reads: [Stamp; 2],
}

/// Moments at which all that came up to some earlier time was covered. Both only rise.
#[derive(Debug, Default)]
struct Milestones(Vec<(Time, Time)>);

impl Milestones {
    fn add(&mut self, now: Time, up_to: Time) {
        if self.0.last().is_none_or(|&(_, known)| known < up_to) {
            self.0.push((now, up_to));
        }
    }

    fn first_to_cover(&self, time: Time) -> Option<Time> {
        self.0.get(self.0.partition_point(|&(_, up_to)| up_to < time)).map(|&(when, _)| when)
    }
}

#[derive(Debug, Default)]
struct WaveLog {
    pending_stores: VecDeque<Time>,
    completions: Milestones,
}

impl WaveLog {
    fn complete_all_but(&mut self, count: u8, now: Time) {
        let proved = self.pending_stores.len().saturating_sub(count.into());
        if let Some(latest) = self.pending_stores.drain(..proved).next_back() {
            self.completions.add(now, latest);
        }
    }
}

#[derive(Debug, Default)]
struct Group {
    id: u64,
    latest_barrier: Time,
    /// When it last learnt what was published.
    acquired: Time,
    releases: Milestones,
}

pub struct GlobalRaces {
    pages: FxHashMap<u64, Box<[Byte; PAGE_BYTES as usize]>>,
    groups: Vec<Group>,
    waves: Vec<WaveLog>,
    waves_per_group: usize,
    by_slot: FxHashMap<GroupSlot, usize>,
    access_kinds: Vec<AccessKind>,
    /// In CU mode the waves of a workgroup share a cache that keeps their stores in order.
    barrier_completes_stores: bool,
    /// Waves may be synchronising through LDS, which this check does not follow.
    has_lds_atomics: bool,
    now: Time,
}

impl GlobalRaces {
    pub fn new(program: &Program, facts: &[Facts], waves_per_group: usize) -> GlobalRaces {
        GlobalRaces {
            pages: FxHashMap::default(),
            groups: Vec::new(),
            waves: Vec::new(),
            waves_per_group,
            by_slot: FxHashMap::default(),
            access_kinds: facts.iter().map(Facts::access_kind).collect(),
            barrier_completes_stores: program.descriptor().is_some_and(|descriptor| !descriptor.wgp_mode),
            has_lds_atomics: facts.iter().any(|facts| facts.class == Class::LdsAtomic),
            now: 0,
        }
    }

    pub fn start_group(&mut self, slot: GroupSlot, id: u64) {
        self.by_slot.insert(slot, self.groups.len());
        self.groups.push(Group { id, ..Group::default() });
        self.waves.resize_with(self.groups.len() * self.waves_per_group, WaveLog::default);
    }

    /// Follows the statements of a run, which has an `event` if it was a memory instruction.
    pub fn ran(&mut self, id: WaveId, statements: &[Facts], event: Option<Event>) -> Option<Finding> {
        self.now = self.now.saturating_add(1);
        let wave = self.waves_in(id.group).start + id.wave as usize;
        for facts in statements {
            let ends = (facts.class == Class::End).then_some(0);
            if let Some(count) = facts.wait.and_then(|wait| wait.vscnt).or(ends) {
                self.waves[wave].complete_all_but(count, self.now);
            } else if facts.queues.contains(&Queue::Stores) {
                self.waves[wave].pending_stores.push_back(self.now);
            }
        }
        let event = event.filter(|event| event.access.global != 0)?;
        self.access(Stamp { time: self.now, wave: wave as u32, at: event.facts.at }, event)
    }

    pub fn open_barrier(&mut self, slot: GroupSlot) {
        self.now = self.now.saturating_add(1);
        self.groups[self.by_slot[&slot]].latest_barrier = self.now;
        for wave in self.waves_in(slot).filter(|_| self.barrier_completes_stores) {
            self.waves[wave].complete_all_but(0, self.now);
        }
    }

    fn waves_in(&self, slot: GroupSlot) -> Range<usize> {
        let first = self.by_slot[&slot] * self.waves_per_group;
        first..first + self.waves_per_group
    }

    fn group_of(&self, stamp: Stamp) -> usize {
        stamp.wave as usize / self.waves_per_group
    }

    fn access(&mut self, me: Stamp, event: Event) -> Option<Finding> {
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
        let group = self.group_of(me);
        if class == Class::VmemAtomic {
            self.groups[group].releases.add(me.time, me.time);
        }
        if coherent && class != Class::VmemStore {
            self.groups[group].acquired = me.time;
        }
        race.map(|(earlier, address)| self.describe(me, earlier, address, event.facts))
    }

    fn byte(&mut self, address: u64) -> &mut Byte {
        let page = self.pages.entry(address / PAGE_BYTES).or_insert_with(|| Box::new([Byte::default(); _]));
        &mut page[(address % PAGE_BYTES) as usize]
    }

    fn races(&self, earlier: Stamp, me: Stamp) -> bool {
        if earlier.time == 0 || earlier.wave == me.wave {
            return false;
        }
        let completed = match self.is_store(earlier) {
            true => self.waves[earlier.wave as usize].completions.first_to_cover(earlier.time),
            false => Some(earlier.time),
        };
        !completed.is_some_and(|completed| self.is_ordered(Stamp { time: completed, ..earlier }, me))
    }

    /// Whether synchronisation leads from one moment of a wave to a moment of another.
    fn is_ordered(&self, earlier: Stamp, me: Stamp) -> bool {
        let [theirs, mine] = [earlier, me].map(|stamp| &self.groups[self.group_of(stamp)]);
        (theirs.id == mine.id && (self.has_lds_atomics || earlier.time <= mine.latest_barrier))
            || theirs.releases.first_to_cover(earlier.time).is_some_and(|released| released <= mine.acquired)
    }

    fn read(&mut self, address: u64, me: Stamp) -> Option<Stamp> {
        let byte = self.byte(address);
        byte.reads[usize::from(byte.reads[0].time != 0 && byte.reads[0].wave != me.wave)] = me;
        Some(byte.change).filter(|&change| self.races(change, me))
    }

    fn poll(&mut self, address: u64, me: Stamp) -> Option<Stamp> {
        let change = self.byte(address).change;
        let group = self.group_of(change);
        self.groups[group].releases.add(me.time, change.time);
        None
    }

    /// A store of `value`, or without one an atomic.
    fn change(&mut self, address: u64, me: Stamp, value: Option<u8>) -> Option<Stamp> {
        let byte = self.byte(address);
        let before = *byte;
        if value.is_some() && value == before.value {
            // Now either store may be the one that a read follows, so both count as reads.
            *byte = Byte { change: Stamp::default(), value, reads: [before.change, me] };
            return None;
        }
        *byte = Byte { change: me, value, ..Byte::default() };
        // Atomics do not race with each other, nor with the load that seeds a compare-and-swap.
        let rivals = [before.change, before.reads[0], before.reads[1]].into_iter();
        let mut rivals = rivals.filter(|rival| value.is_some() || self.is_store(*rival));
        rivals.find(|&earlier| self.races(earlier, me))
    }

    fn is_store(&self, stamp: Stamp) -> bool {
        self.access_kinds[stamp.at as usize] == AccessKind::Store
    }

    fn describe(&self, me: Stamp, earlier: Stamp, address: u64, facts: &Facts) -> Finding {
        let accessor = |stamp: Stamp, access| Accessor {
            group: Some(self.groups[self.group_of(stamp)].id),
            wave: stamp.wave as usize % self.waves_per_group,
            access,
        };
        let breach = Breach::GlobalRace {
            address,
            later: accessor(me, facts.access_kind()),
            earlier: accessor(earlier, self.access_kinds[earlier.at as usize]),
            store_is_pending: self.is_ordered(earlier, me),
        };
        facts.finding(breach).with_other(earlier.at as usize)
    }
}
