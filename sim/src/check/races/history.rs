//! Happens-before: what has happened in a dispatch, and which of it a wave is sure to come after.
//!
//! Most accesses conflict with none by another wave, and most of the others are ordered by a barrier.
//! So no vector clocks are kept. Synchronisation is only logged, and a question that a barrier does not
//! answer starts a search backward through that log, newest event first, which stops as soon as it has
//! passed the moment in question. The next question from the same point resumes the search.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::breach::Cache;
use crate::check::facts::Queue;

/// Counts the events of the dispatch, from 1.
pub type Time = u32;
/// Index into all the waves, in the order of their start.
pub type WaveNumber = u32;
/// Index of a [`Record`]. Zero stands for none.
pub type AccessId = u32;
/// Index of a [`Link`]. Zero stands for none.
pub type LinkId = u32;

const NEVER: Time = Time::MAX;
/// So many searches are kept for resuming.
const MOST_SEARCHES: usize = 256;

/// One execution of a memory instruction, in one address space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub wave: WaveNumber,
    /// Its statement.
    pub at: u32,
    /// How many memory instructions its wave had executed before it.
    pub ordinal: u32,
    pub in_lds: bool,
    /// All its lanes went to one address, as they do for a flag.
    pub is_uniform: bool,
    /// Its size and form are those that an atomic load or store can have.
    pub is_narrow: bool,
    pub issued: Time,
    /// When a wait proved it complete.
    pub completed: Time,
}

/// A write to one location, and the one before it. Whoever reads the location atomically synchronises with both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub write: AccessId,
    pub previous: LinkId,
}

/// How an access stands to a later moment of some wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Complete,
    /// It was issued before, and may not have been performed.
    Pending,
    Unordered,
}

#[derive(Default)]
struct WaveLog {
    /// By [`Queue`]: the operations that no wait has covered, oldest first.
    pending: [VecDeque<AccessId>; 4],
    /// Atomic reads that are still in flight, and what each has read.
    acquiring: Vec<(AccessId, LinkId)>,
    acquired: Vec<(Time, LinkId)>,
    /// By [`Cache`].
    invalidations: [Vec<Time>; 3],
}

#[derive(Default)]
struct GroupLog {
    id: u64,
    /// When each opened, and its statement.
    barriers: Vec<(Time, u32)>,
    /// Some wave of it has synchronised through memory.
    has_acquired: bool,
}

/// A step of the backward search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Wave(WaveNumber),
    /// The wave's acquisition of this index, and so all its earlier ones.
    Acquisition(WaveNumber, usize),
    Link(LinkId),
}

/// What has been found so far of all that comes before one moment of one wave.
#[derive(Default)]
struct Search {
    frontier: BinaryHeap<(Time, Step)>,
    /// For each wave, its latest moment that does.
    waves: FxHashMap<WaveNumber, Time>,
    /// The same, for moments at which it signalled through LDS, which keeps a wave's operations in order.
    through_lds: FxHashMap<WaveNumber, Time>,
    links: FxHashSet<LinkId>,
    /// The writes that were read on the way, and so have been performed.
    observed: FxHashSet<AccessId>,
}

struct Logs {
    records: Vec<Record>,
    links: Vec<Link>,
    waves: Vec<WaveLog>,
    groups: Vec<GroupLog>,
    waves_per_group: u32,
}

pub struct History {
    logs: Logs,
    /// The waves of a workgroup share a CU, and with it one L0 cache that keeps their accesses in order.
    is_cu_mode: bool,
    now: Time,
    /// By wave, and by how many acquisitions and barriers it had behind it.
    searches: FxHashMap<(WaveNumber, usize, usize), Search>,
    /// The steps that all searches have taken.
    pub search_steps: u64,
}

impl History {
    pub fn new(waves_per_group: u32, is_cu_mode: bool) -> History {
        let (records, links) = (vec![Record::default()], vec![Link::default()]);
        let logs = Logs { records, links, waves: Vec::new(), groups: Vec::new(), waves_per_group };
        History { logs, is_cu_mode, now: 0, searches: FxHashMap::default(), search_steps: 0 }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    /// Returns the number of its first wave.
    pub fn start_group(&mut self, id: u64) -> WaveNumber {
        let first = self.logs.waves.len();
        self.logs.groups.push(GroupLog { id, ..GroupLog::default() });
        self.logs.waves.resize_with(first + self.logs.waves_per_group as usize, WaveLog::default);
        first as WaveNumber
    }

    /// The id of a wave's workgroup, and its position in that.
    pub fn place_of(&self, wave: WaveNumber) -> (u64, u32) {
        (self.logs.group(wave).id, wave % self.logs.waves_per_group)
    }

    pub fn in_one_group(&self, a: WaveNumber, b: WaveNumber) -> bool {
        a / self.logs.waves_per_group == b / self.logs.waves_per_group
    }

    pub fn share_l0(&self, a: WaveNumber, b: WaveNumber) -> bool {
        a == b || self.is_cu_mode && self.in_one_group(a, b)
    }

    pub fn record(&self, access: AccessId) -> &Record {
        &self.logs.records[access as usize]
    }

    pub fn link(&self, link: LinkId) -> Link {
        self.logs.links[link as usize]
    }

    pub fn add_record(&mut self, record: Record) -> AccessId {
        let issued = self.tick();
        self.logs.records.push(Record { issued, completed: NEVER, ..record });
        self.logs.records.len() as AccessId - 1
    }

    pub fn add_link(&mut self, write: AccessId, previous: LinkId) -> LinkId {
        self.logs.links.push(Link { write, previous });
        self.logs.links.len() as LinkId - 1
    }

    /// Counts an operation in one of a wave's queues. `access` is zero for one that nothing can race with.
    pub fn enqueue(&mut self, wave: WaveNumber, queue: Queue, access: AccessId) {
        let pending = &mut self.logs.waves[wave as usize].pending[queue as usize];
        if access != 0 || !pending.is_empty() {
            pending.push_back(access);
        }
    }

    /// The wave has waited until at most `count` operations remain in a queue.
    pub fn wait(&mut self, wave: WaveNumber, queue: Queue, count: u8) {
        let proved = self.logs.waves[wave as usize].pending[queue as usize].len().saturating_sub(count.into());
        if proved == 0 || queue == Queue::Scalar && count > 0 {
            return;
        }
        let now = self.tick();
        let Logs { records, waves, .. } = &mut self.logs;
        let log = &mut waves[wave as usize];
        log.pending[queue as usize].drain(..proved).for_each(|access| records[access as usize].completed = now);
        let arrived = log.acquiring.extract_if(.., |(read, _)| records[*read as usize].completed != NEVER);
        log.acquired.extend(arrived.map(|(_, link)| (now, link)));
    }

    /// An atomic read has seen the writes of `link`. What follows is ordered after them once it has returned.
    pub fn acquire(&mut self, read: AccessId, link: LinkId) {
        let Record { wave, in_lds, issued, .. } = *self.record(read);
        self.logs.groups[(wave / self.logs.waves_per_group) as usize].has_acquired = true;
        let log = &mut self.logs.waves[wave as usize];
        let latest = log.acquiring.last().map(|&(_, link)| link).or(log.acquired.last().map(|&(_, link)| link));
        match in_lds {
            _ if latest == Some(link) => {}
            // LDS keeps the order of a wave's operations, so later ones need no wait.
            true => log.acquired.push((issued, link)),
            false => log.acquiring.push((read, link)),
        }
    }

    pub fn invalidate(&mut self, wave: WaveNumber, cache: Cache) {
        let now = self.tick();
        self.logs.waves[wave as usize].invalidations[cache as usize].push(now);
    }

    pub fn open_barrier(&mut self, wave: WaveNumber, statement: u32) {
        let now = self.tick();
        self.logs.groups[(wave / self.logs.waves_per_group) as usize].barriers.push((now, statement));
    }

    /// The statement of the first barrier of a wave's workgroup that opened after a time.
    pub fn barrier_after(&self, wave: WaveNumber, time: Time) -> Option<u32> {
        let barriers = &self.logs.group(wave).barriers;
        barriers.get(barriers.partition_point(|&(opened, _)| opened <= time)).map(|&(_, statement)| statement)
    }

    pub fn latest_barrier(&self, wave: WaveNumber) -> Option<u32> {
        self.logs.group(wave).barriers.last().map(|&(_, statement)| statement)
    }

    /// How an access stands to what `wave` does next. A wave's own vector accesses are in order.
    #[inline]
    pub fn order(&mut self, access: AccessId, wave: WaveNumber) -> Order {
        if self.record(access).wave == wave { Order::Complete } else { self.order_at(access, wave, self.now) }
    }

    fn order_at(&mut self, access: AccessId, wave: WaveNumber, time: Time) -> Order {
        let earlier = *self.record(access);
        if self.precedes(earlier.wave, earlier.completed, wave, time) {
            return Order::Complete;
        }
        if !self.precedes(earlier.wave, earlier.issued, wave, time) {
            return Order::Unordered;
        }
        if !earlier.in_lds && earlier.wave != wave && self.share_l0(earlier.wave, wave) {
            return Order::Complete;
        }
        let search = self.search(wave, time, earlier.issued);
        let is_in_order =
            earlier.in_lds && search.through_lds.get(&earlier.wave).is_some_and(|&signal| signal >= earlier.issued);
        if is_in_order || search.observed.contains(&access) { Order::Complete } else { Order::Pending }
    }

    /// Whether `wave` is sure that a cache of its own has been invalidated since a write was performed.
    pub fn is_invalidated_since(&mut self, write: AccessId, cache: Cache, wave: WaveNumber) -> bool {
        let group = self.logs.waves_of_group(wave);
        let sharers = group.filter(|&other| other != wave && (cache != Cache::L0 || self.is_cu_mode));
        let sharers: Vec<WaveNumber> = [wave].into_iter().chain(sharers).collect();
        sharers.into_iter().any(|sharer| {
            // Of the invalidations that are known to have happened, the latest is the best.
            let count = self.logs.waves[sharer as usize].invalidations[cache as usize].len();
            let time_of = |history: &History, index: usize| {
                history.logs.waves[sharer as usize].invalidations[cache as usize][index]
            };
            let known = (0..count).rev().find(|&index| self.precedes(sharer, time_of(self, index), wave, self.now));
            known.is_some_and(|index| self.order_at(write, sharer, time_of(self, index)) == Order::Complete)
        })
    }

    /// Whether any wave of this one's workgroup has invalidated any cache after a time.
    pub fn has_invalidated_after(&self, wave: WaveNumber, time: Time) -> bool {
        let mut logs = self.logs.waves_of_group(wave).flat_map(|wave| &self.logs.waves[wave as usize].invalidations);
        logs.any(|times| times.last().is_some_and(|&latest| latest > time))
    }

    /// Whether a moment of the wave `first` happens before a moment of the wave `second`.
    #[inline]
    fn precedes(&mut self, first: WaveNumber, first_time: Time, second: WaveNumber, second_time: Time) -> bool {
        if first_time > second_time || first == second {
            return first_time <= second_time;
        }
        let group = self.logs.group(second);
        let barrier = group.barriers_before(second_time).last();
        if self.in_one_group(first, second) && barrier.is_some_and(|&(opened, _)| opened >= first_time) {
            return true;
        }
        group.has_acquired
            && self.search(second, second_time, first_time).waves.get(&first).is_some_and(|&known| known >= first_time)
    }

    /// The search from a moment of a wave, taken back to the time `floor`.
    fn search(&mut self, wave: WaveNumber, time: Time, floor: Time) -> &Search {
        let logs = &self.logs;
        let key = (wave, logs.acquisitions_before(wave, time), logs.group(wave).barriers_before(time).len());
        if self.searches.len() >= MOST_SEARCHES && !self.searches.contains_key(&key) {
            self.searches.clear();
        }
        let start = || Search { frontier: BinaryHeap::from([(time, Step::Wave(wave))]), ..Search::default() };
        let search = self.searches.entry(key).or_insert_with(start);
        while let Some(&(time, step)) = search.frontier.peek().filter(|&&(time, _)| time >= floor) {
            search.frontier.pop();
            search.take(time, step, logs);
            self.search_steps += 1;
        }
        search
    }
}

impl Search {
    /// Steps are taken newest first, so the first visit to a wave is at its latest moment.
    fn take(&mut self, time: Time, step: Step, logs: &Logs) {
        match step {
            Step::Wave(wave) if !self.waves.contains_key(&wave) => {
                self.waves.insert(wave, time);
                self.add_acquisition(wave, logs.acquisitions_before(wave, time), logs);
                if let Some(&(opened, _)) = logs.group(wave).barriers_before(time).last() {
                    let others = logs.waves_of_group(wave).filter(|other| !self.waves.contains_key(other));
                    self.frontier.extend(others.map(|other| (opened, Step::Wave(other))));
                }
            }
            Step::Wave(_) => {}
            Step::Acquisition(wave, index) => {
                self.add_link(logs.waves[wave as usize].acquired[index].1, logs);
                self.add_acquisition(wave, index, logs);
            }
            Step::Link(link) => {
                let Link { write, previous } = logs.links[link as usize];
                let Record { wave, in_lds, .. } = logs.records[write as usize];
                self.observed.insert(write);
                if in_lds {
                    self.through_lds.entry(wave).or_insert(time);
                }
                self.frontier.push((time, Step::Wave(wave)));
                self.add_link(previous, logs);
            }
        }
    }

    /// Adds the last of a wave's first `count` acquisitions.
    fn add_acquisition(&mut self, wave: WaveNumber, count: usize, logs: &Logs) {
        if let Some(index) = count.checked_sub(1) {
            self.frontier.push((logs.waves[wave as usize].acquired[index].0, Step::Acquisition(wave, index)));
        }
    }

    fn add_link(&mut self, link: LinkId, logs: &Logs) {
        if link != 0 && self.links.insert(link) {
            self.frontier.push((logs.records[logs.links[link as usize].write as usize].issued, Step::Link(link)));
        }
    }
}

impl Logs {
    fn group(&self, wave: WaveNumber) -> &GroupLog {
        &self.groups[(wave / self.waves_per_group) as usize]
    }

    fn waves_of_group(&self, wave: WaveNumber) -> std::ops::Range<WaveNumber> {
        let first = wave - wave % self.waves_per_group;
        first..first + self.waves_per_group
    }

    fn acquisitions_before(&self, wave: WaveNumber, time: Time) -> usize {
        self.waves[wave as usize].acquired.partition_point(|&(acquired, _)| acquired <= time)
    }
}

impl GroupLog {
    #[inline]
    fn barriers_before(&self, time: Time) -> &[(Time, u32)] {
        match self.barriers.last() {
            Some(&(opened, _)) if opened > time => {
                &self.barriers[..self.barriers.partition_point(|&(opened, _)| opened <= time)]
            }
            _ => &self.barriers,
        }
    }
}
