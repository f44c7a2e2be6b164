//! Races between the waves of a workgroup on LDS, by vector clocks.
//!
//! A wave's LDS operations complete in order, so what one wave knows of another is a count. A barrier
//! passes on only the operations that a wait has proved complete. An atomic publishes all that its
//! wave did before it, and a returning atomic or a poll (see [`Role`]) learns what was published.
//! All atomics publish to one clock, whatever their addresses: that can hide a race, never invent one.
//!
//! A store that leaves the value as it was counts as a read.

use std::num::NonZeroU64;
use std::rc::Rc;

use wavesim_isa::{Class, Program};

use super::roles::{Role, roles};
use super::shadow::{Shadow, Stamp, Store, record};
use crate::check::breach::{Accessor, Breach, Doubt};
use crate::check::facts::{Event, Facts};
use crate::check::finding::Finding;
use crate::exec::{GroupSlot, WaveId, lanes_of};

/// The most reads that a workgroup's log holds.
const LOG_LIMIT: usize = 1 << 11;

/// For each wave of the group, how many of its LDS operations are known to be complete.
type Clock = [u32; 32];

fn learn(clock: &mut Clock, from: &Clock) {
    clock.iter_mut().zip(from).for_each(|(known, &other)| *known = other.max(*known));
}

#[derive(Clone, Copy, Default)]
struct Progress {
    clock: Clock,
    issued: u32,
    /// The operations proved complete when the wave last reached a barrier or its end.
    complete: u32,
    /// Those issued before the latest barrier.
    before_barrier: u32,
    latest_change: u32,
}

struct LoggedRead {
    stamp: Stamp,
    bytes: u16,
    first: u16,
    /// Of every address from the first.
    distances: Rc<[u16]>,
}

/// How the lanes of a statement's latest read lay. Most reads repeat that, and share it in the log.
#[derive(Clone, Default)]
struct Layout {
    name: Option<NonZeroU64>,
    distances: Rc<[u16]>,
}

impl Layout {
    #[inline(never)]
    fn learn(&mut self, event: Event, mask: u64) {
        let (mut distances, mut count) = ([0; 128], 0);
        event.for_each_target(mask, |target| {
            distances[count] = target.address.wrapping_sub(event.access.addresses[0]) as u16;
            count += 1;
        });
        self.name = event.access.pattern;
        if *self.distances != distances[..count] {
            self.distances = distances[..count].into();
        }
    }
}

#[derive(Clone, Copy)]
struct Race {
    earlier: Stamp,
    address: u32,
}

#[derive(Default)]
struct Group {
    waves: Vec<Progress>,
    published: Clock,
    shadow: Shadow,
    /// The waves with a store or atomic that some other wave may not know of.
    changing: u32,
    /// Reads enter the shadow only if a change comes before the barrier that settles them.
    log: Vec<LoggedRead>,
}

/// The accessing wave's view, which finds the first earlier access that is not ordered before it.
struct Order {
    me: Stamp,
    clock: Clock,
    race: Option<Race>,
}

impl Order {
    #[inline]
    fn require(&mut self, earlier: Stamp, address: u32) {
        if earlier.serial > self.clock[earlier.wave()] {
            self.race.get_or_insert(Race { earlier, address });
        }
    }
}

impl Group {
    fn order(&self, me: Stamp) -> Order {
        let mut clock = self.waves[me.wave()].clock;
        clock[me.wave()] = u32::MAX;
        Order { me, clock, race: None }
    }

    #[inline(always)]
    fn read(&mut self, me: Stamp, event: Event, mask: u64, layout: &mut Layout) -> Option<Race> {
        if self.log.len() >= LOG_LIMIT {
            self.flush_log();
        }
        if event.access.pattern.is_none() || event.access.pattern != layout.name {
            layout.learn(event, mask);
        }
        let (bytes, first) = (event.access.bytes as u16, event.access.addresses[0] as u16);
        self.log.push(LoggedRead { stamp: me, bytes, first, distances: layout.distances.clone() });
        (self.changing & !(1 << me.wave()) != 0).then(|| self.check_read(me, event, mask)).flatten()
    }

    #[inline(never)]
    fn check_read(&mut self, me: Stamp, event: Event, mask: u64) -> Option<Race> {
        let mut order = self.order(me);
        event.for_each_target(mask, |target| {
            let address = target.address as u32;
            for place in self.shadow.places(address, event.access.bytes) {
                if let Some(store) = self.shadow.stores.get(place).filter(|s| s.agreeing >> me.wave() & 1 == 0) {
                    order.require(store.stamp, address);
                }
                let atomics = self.shadow.atomics.get(place).into_iter().flat_map(|sharers| sharers.0);
                atomics.for_each(|atomic| order.require(atomic, address));
            }
        });
        order.race
    }

    #[inline(never)]
    fn store(&mut self, me: Stamp, event: Event, mask: u64, roles: &[Role]) -> Option<Race> {
        let mut order = self.begin_change(me);
        let shadow = &mut self.shadow;
        let access = event.access;
        let mut alignment = access.bytes | access.second.unwrap_or(0) as u32;
        for lane in lanes_of(mask) {
            alignment |= access.addresses[lane] as u32;
            shadow.prefetch(access.addresses[lane] as u32);
        }
        if shadow.place_bytes() == 4 && alignment.is_multiple_of(4) {
            event.for_each_stored_dword(mask, |address, dword, value| {
                store_at(shadow, address as usize / 4 + dword, value, address, &mut order, roles);
            });
            return order.race;
        }
        event.for_each_target(mask, |target| {
            let address = target.address as u32;
            for (place, step) in shadow.places(address, access.bytes).zip(0..) {
                let value = event.stored(target, step * shadow.place_bytes()) & shadow.value_mask();
                store_at(shadow, place, value, address, &mut order, roles);
            }
        });
        order.race
    }

    #[inline(never)]
    fn atomic(&mut self, me: Stamp, event: Event, mask: u64) -> Option<Race> {
        let mut order = self.begin_change(me);
        event.for_each_target(mask, |target| {
            let address = target.address as u32;
            for place in self.shadow.places(address, event.access.bytes) {
                let store = record(&mut self.shadow.stores, place);
                store.agreeing = 0;
                order.require(store.stamp, address);
                let readers = self.shadow.readers.get(place).into_iter().flat_map(|sharers| sharers.0);
                readers.for_each(|reader| order.require(reader, address));
                record(&mut self.shadow.atomics, place).add(me);
            }
        });
        learn(&mut self.published, &self.waves[me.wave()].clock);
        self.published[me.wave()] = me.serial;
        order.race
    }

    fn begin_change(&mut self, me: Stamp) -> Order {
        self.flush_log();
        self.changing |= 1 << me.wave();
        self.waves[me.wave()].latest_change = me.serial;
        self.order(me)
    }

    /// Learns all that came before the stores whose values a poll has read.
    #[inline(never)]
    fn acquire_stores(&mut self, wave: usize, event: Event, mask: u64) {
        event.for_each_target(mask, |target| {
            for place in self.shadow.places(target.address as u32, event.access.bytes) {
                let stamp = self.shadow.stores.get(place).map_or_else(Stamp::default, |store| store.stamp);
                if stamp.wave() != wave && stamp.serial > self.waves[wave].clock[stamp.wave()] {
                    let mut theirs = self.waves[stamp.wave()].clock;
                    theirs[stamp.wave()] = stamp.serial;
                    learn(&mut self.waves[wave].clock, &theirs);
                }
            }
        });
    }

    fn flush_log(&mut self) {
        for read in self.log.drain(..) {
            for &distance in read.distances.iter() {
                for place in self.shadow.places(read.first.wrapping_add(distance).into(), read.bytes.into()) {
                    record(&mut self.shadow.readers, place).add(read.stamp);
                }
            }
        }
    }

    fn open_barrier(&mut self) {
        let mut common = Clock::default();
        for (index, wave) in self.waves.iter().enumerate() {
            learn(&mut common, &wave.clock);
            common[index] = common[index].max(wave.complete);
        }
        self.changing = 0;
        for (index, wave) in self.waves.iter_mut().enumerate() {
            (wave.clock, wave.before_barrier) = (common, wave.issued);
            self.changing |= u32::from(wave.latest_change > common[index]) << index;
        }
        self.log.retain(|read| read.stamp.serial > common[read.stamp.wave()]);
        self.flush_log();
    }
}

#[inline(always)]
fn store_at(shadow: &mut Shadow, place: usize, value: u32, address: u32, order: &mut Order, roles: &[Role]) {
    let me = order.me;
    let latest = record(&mut shadow.stores, place);
    if latest.agreeing != 0 && latest.value == value {
        latest.agreeing |= 1 << me.wave();
        return record(&mut shadow.readers, place).add(me);
    }
    order.require(latest.stamp, address);
    *latest = Store { stamp: me, value, agreeing: 1 << me.wave() };
    if let Some(readers) = shadow.readers.get_mut(place) {
        std::mem::take(readers).0.into_iter().for_each(|reader| order.require(reader, address));
    }
    if let Some(atomics) = shadow.atomics.get_mut(place) {
        // A plain store is how a lock is released.
        let atomics = std::mem::take(atomics).0.into_iter().filter(|atomic| roles[atomic.at()] == Role::Data);
        atomics.for_each(|atomic| order.require(atomic, address));
    }
}

pub struct LdsRaces {
    /// By statement.
    roles: Vec<Role>,
    layouts: Vec<Layout>,
    groups: Vec<Group>,
}

impl LdsRaces {
    /// Absent if the program has no way to race.
    pub fn new(program: &Program, facts: &[Facts], waves_per_group: usize) -> Option<LdsRaces> {
        let can_race = (2..=32).contains(&waves_per_group) && facts.iter().any(Facts::may_access_lds);
        can_race.then(|| LdsRaces {
            roles: roles(program, facts),
            layouts: vec![Layout::default(); facts.len()],
            groups: Vec::new(),
        })
    }

    pub fn start_group(&mut self, slot: GroupSlot, waves: usize) {
        let slot = slot.0 as usize;
        self.groups.resize_with(self.groups.len().max(slot + 1), Group::default);
        let group = &mut self.groups[slot];
        group.waves.clear();
        group.waves.resize(waves, Progress::default());
        (group.published, group.changing) = (Clock::default(), 0);
        group.shadow.clear();
        group.log.clear();
    }

    /// Counts an operation in the LDS queue, and checks the lanes that it has in LDS.
    #[inline(always)]
    pub fn issue(&mut self, id: WaveId, event: Event, all: &[Facts]) -> Option<Finding> {
        let (group, wave) = (&mut self.groups[id.group.0 as usize], id.wave as usize);
        group.waves[wave].issued = group.waves[wave].issued.saturating_add(1);
        let mask = event.access.lds & !event.access.out_of_range;
        let me = Stamp::new(wave, event.facts.at, group.waves[wave].issued);
        let role = self.roles[me.at()];
        let race = match (event.facts.class, role) {
            _ if mask == 0 => return None,
            (Class::LdsStore | Class::VmemStore, _) => group.store(me, event, mask, &self.roles),
            (Class::LdsAtomic | Class::VmemAtomic, _) => group.atomic(me, event, mask),
            (_, Role::Poll) => None,
            _ => group.read(me, event, mask, &mut self.layouts[me.at()]),
        };
        if role != Role::Data {
            group.acquire_stores(wave, event, mask);
        }
        if role != Role::Data || (is_atomic(event.facts) && event.facts.instruction.dst.reg().is_some()) {
            learn(&mut group.waves[wave].clock, &group.published);
        }
        let race = race.filter(|_| role != Role::Poll)?;
        let may_poll = role == Role::PossiblePoll || self.roles[race.earlier.at()] == Role::PossiblePoll;
        Some(describe(group, me, race, all).doubted(may_poll.then_some(Doubt::MayBePolling)))
    }

    /// Notes that a wave is at a barrier or its end, with its latest `outstanding` operations unproved.
    pub fn arrive(&mut self, id: WaveId, outstanding: u8) {
        let wave = &mut self.groups[id.group.0 as usize].waves[id.wave as usize];
        wave.complete = wave.issued.saturating_sub(outstanding.into());
    }

    pub fn open_barrier(&mut self, slot: GroupSlot) {
        self.groups[slot.0 as usize].open_barrier();
    }
}

fn is_atomic(facts: &Facts) -> bool {
    matches!(facts.class, Class::LdsAtomic | Class::VmemAtomic)
}

#[cold]
fn describe(group: &Group, me: Stamp, Race { earlier, address }: Race, facts: &[Facts]) -> Finding {
    let accessor = |stamp: Stamp| Accessor { group: None, wave: stamp.wave(), access: facts[stamp.at()].access_kind() };
    let across_barrier = earlier.serial <= group.waves[earlier.wave()].before_barrier;
    let breach =
        Breach::LdsRace { address: address.into(), later: accessor(me), earlier: accessor(earlier), across_barrier };
    facts[me.at()].finding(breach).with_other(earlier.at())
}
