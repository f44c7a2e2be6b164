//! The tags of a set-associative cache: which lines it holds, and when each arrived.

use rustc_hash::FxHashMap;

use crate::intrinsics::{position_among_eight, prefetch};
use crate::timing::cycle::Cycle;
use crate::timing::results::Level;
use crate::trace::LINE_BYTES;

const WAYS: usize = 8;

/// The sets are allocated in pages of this many.
const PAGE_SETS: u64 = 32;

/// A cache of more pages allocates them one by one, so that a small kernel does not pay for it.
const FEW_PAGES: u64 = 16;

pub(super) const SCALAR_LINE_BYTES: u64 = 64;

fn line_bytes(level: Level) -> u64 {
    if level == Level::Scalar { SCALAR_LINE_BYTES } else { LINE_BYTES }
}

/// When a line can be used, and where it came from.
pub(super) type Served = (Cycle, Level);

/// A way's record of its fill, in 32 bits: the cycle of arrival modulo 2^28, a bit that is set once the line has been
/// written, and 3 bits for the level that it comes from.
pub(super) struct Arrival<'a>(&'a mut u32);

impl Arrival<'_> {
    const DIRTY: u32 = 1 << 3;
    const CYCLE_SHIFT: u32 = 4;

    #[inline(always)]
    pub fn fill(self, (at, from): Served) -> Served {
        *self.0 = (at as u32) << Self::CYCLE_SHIFT | from as u32;
        (at, from)
    }

    /// When and from where the line arrives, if that is after `now`.
    #[inline(always)]
    fn in_flight(&self, now: Cycle) -> Option<Served> {
        // Times wrap, so one that seems far ahead is long past.
        const LONGEST_FLIGHT: u32 = 1 << 20;
        let ahead = self.0.wrapping_sub((now as u32) << Self::CYCLE_SHIFT) >> Self::CYCLE_SHIFT;
        let level = Level::ALL[(*self.0 % Self::DIRTY) as usize];
        (1..LONGEST_FLIGHT).contains(&ahead).then_some((now + Cycle::from(ahead), level))
    }

    /// Returns whether the line was clean.
    #[inline(always)]
    fn make_dirty(self) -> bool {
        std::mem::replace(self.0, *self.0 | Self::DIRTY) & Self::DIRTY == 0
    }
}

pub(super) enum Found<'a> {
    Hit(Served),
    /// The line has been given a way, and the caller is to say when it arrives.
    Miss(Arrival<'a>),
}

/// The ways of a set, with the most recently used first. A set fills one cache line of the host.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Set {
    /// A hash of each line's address; zero if the way is empty.
    tags: [u32; WAYS],
    arrivals: [u32; WAYS],
}

impl Set {
    /// Finds a line, or makes room for it. Returns whether it was there.
    #[inline(always)]
    fn find(&mut self, tag: u32, replacement: Replacement) -> (bool, Arrival<'_>) {
        let position = position_among_eight(&self.tags, tag);
        let (found, mut at) = (position.is_some(), position.unwrap_or(WAYS - 1));
        if replacement == Replacement::Lru {
            if found {
                for way in (0..at).rev() {
                    self.tags.swap(way, way + 1);
                    self.arrivals.swap(way, way + 1);
                }
            } else {
                self.tags.copy_within(..WAYS - 1, 1);
                self.arrivals.copy_within(..WAYS - 1, 1);
            }
            at = 0;
        }
        self.tags[at] = tag;
        (found, Arrival(&mut self.arrivals[at]))
    }
}

/// What a request does to a cache's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Replacement {
    Lru,
    /// The line is the next to be evicted.
    EvictFirst,
}

impl Replacement {
    /// The policy for an access whose `slc` or `dlc` bit says that its data will not be used again.
    #[inline(always)]
    pub fn streaming_if(streams: bool) -> Replacement {
        if streams { Replacement::EvictFirst } else { Replacement::Lru }
    }
}

#[derive(Clone)]
pub(super) struct Tags {
    pub level: Level,
    /// The cycles from issue to use, on a hit.
    pub latency: Cycle,
    pub requests: u64,
    pub hits: u64,
    /// This many more misses count as hits on lines that an earlier dispatch left.
    pub warm_lines: u64,
    page_count: u64,
    /// The base-2 logarithm of the number of sets in a page.
    page_bits: u32,
    /// Where each page starts among the sets, if there are more than a few.
    pages: Vec<u32>,
    sets: Vec<Set>,
}

impl Tags {
    /// The tags of `share` of a cache of `kibibytes`.
    pub fn new(level: Level, kibibytes: u32, share: f64, latency: u32) -> Self {
        let lines = (f64::from(kibibytes) * 1024.0 * share) as u64 / line_bytes(level);
        let sets = (lines / WAYS as u64).max(1);
        let page_bits = sets.min(PAGE_SETS).ilog2();
        let page_count = (sets + (1 << page_bits) / 2) >> page_bits;
        Self {
            level,
            latency: latency.into(),
            requests: 0,
            hits: 0,
            warm_lines: 0,
            page_count,
            page_bits,
            pages: Vec::new(),
            sets: Vec::new(),
        }
    }

    pub fn lines(&self) -> u64 {
        (self.page_count << self.page_bits) * WAYS as u64
    }

    #[inline(always)]
    pub fn misses(&self) -> u64 {
        self.requests - self.hits
    }

    /// The index of the set and the way that hold a line.
    #[inline(always)]
    fn holder(&self, line: u64) -> Option<(usize, usize)> {
        let (page, set, tag) = self.place(line);
        let index = self.index(page, set);
        Some((index, position_among_eight(&self.sets.get(index)?.tags, tag)?))
    }

    pub fn invalidate(&mut self) {
        self.sets.fill(Set::default());
    }

    /// The page, the set in it, and the tag of a line.
    ///
    /// How the hardware picks a set is not published. A hash avoids conflicts that it may not have.
    #[inline(always)]
    fn place(&self, line: u64) -> (usize, usize, u32) {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (line >> self.page_bits).wrapping_mul(GOLDEN_RATIO);
        let place = (hash >> 32) * self.page_count;
        let rotation = (place & 0xffff_ffff) << self.page_bits >> 32;
        let set = line.wrapping_add(rotation) & ((1 << self.page_bits) - 1);
        ((place >> 32) as usize, set as usize, (hash >> 32) as u32 ^ hash as u32 | 1)
    }

    /// The index of a set in `sets`. It is out of bounds if the page has not been allocated.
    #[inline(always)]
    fn index(&self, page: usize, set: usize) -> usize {
        match self.page_count {
            ..=FEW_PAGES => (page << self.page_bits) + set,
            _ => self.pages.get(page).copied().unwrap_or(u32::MAX) as usize + set,
        }
    }

    /// Prefetches the set that a line would be in.
    #[inline(always)]
    pub fn prefetch(&self, line: u64) {
        let (page, set, _) = self.place(line);
        self.sets.get(self.index(page, set)).into_iter().for_each(prefetch);
    }

    /// When a line that is there can be used. `saving` is taken off the latency.
    #[inline(always)]
    fn hit(&self, now: Cycle, saving: Cycle) -> Served {
        (now + (self.latency - saving).max(1), self.level)
    }

    #[cold]
    fn add_page(&mut self, page: usize) {
        let mut new_pages = self.page_count as usize;
        if self.page_count > FEW_PAGES {
            if self.sets.len() == (FEW_PAGES as usize) << self.page_bits {
                // Reserving all at once avoids the freed copies that doubling would leave in the allocator.
                self.sets.reserve_exact(((self.page_count - FEW_PAGES) as usize) << self.page_bits);
            }
            self.pages.resize(self.page_count as usize, u32::MAX);
            (self.pages[page], new_pages) = (self.sets.len() as u32, 1);
        }
        self.sets.resize(self.sets.len() + (new_pages << self.page_bits), Set::default());
    }
}

/// A cache's tags, or a [`Snapshot`] of them.
pub(super) trait LookUp {
    /// Looks a line up, and allocates it on a miss. `saving` is taken off the latency of a hit.
    fn look_up(&mut self, line: u64, replacement: Replacement, now: Cycle, saving: Cycle) -> Found<'_>;

    /// Marks a line that has just been looked up as written. Returns whether it was clean.
    fn make_dirty(&mut self, line: u64) -> bool;
}

impl LookUp for Tags {
    #[inline(always)]
    fn look_up(&mut self, line: u64, replacement: Replacement, now: Cycle, saving: Cycle) -> Found<'_> {
        let ((page, set, tag), hit) = (self.place(line), self.hit(now, saving));
        let mut index = self.index(page, set);
        if index >= self.sets.len() {
            self.add_page(page);
            index = self.index(page, set);
        }
        let (found, way) = self.sets[index].find(tag, replacement);
        self.requests += 1;
        if !found && self.warm_lines == 0 {
            return Found::Miss(way);
        }
        self.hits += 1;
        Found::Hit(if found {
            way.in_flight(hit.0).unwrap_or(hit)
        } else {
            self.warm_lines -= 1;
            way.fill(hit)
        })
    }

    #[inline(always)]
    fn make_dirty(&mut self, line: u64) -> bool {
        self.holder(line).is_none_or(|(set, way)| Arrival(&mut self.sets[set].arrivals[way]).make_dirty())
    }
}

/// The lines that have missed a [`Snapshot`], each with its [`Arrival`].
pub(super) type Fills = FxHashMap<u64, u32>;

/// Tags that other arrays are reading too. They stay as they are, and nothing is evicted.
pub(super) struct Snapshot<'a> {
    pub tags: &'a Tags,
    /// Where misses are kept. Without it they are forgotten.
    pub fills: Option<&'a mut Fills>,
    pub forgotten: u32,
}

impl Snapshot<'_> {
    #[inline(always)]
    fn held(&self, line: u64) -> Option<u32> {
        self.tags.holder(line).map(|(set, way)| self.tags.sets[set].arrivals[way])
    }
}

impl LookUp for Snapshot<'_> {
    #[inline(always)]
    fn look_up(&mut self, line: u64, _: Replacement, now: Cycle, saving: Cycle) -> Found<'_> {
        let (hit, own) = (self.tags.hit(now, saving), || self.fills.as_ref()?.get(&line).copied());
        if let Some(mut arrival) = self.held(line).or_else(own) {
            return Found::Hit(Arrival(&mut arrival).in_flight(hit.0).unwrap_or(hit));
        }
        match &mut self.fills {
            _ if self.tags.warm_lines > 0 => Found::Hit(hit),
            Some(fills) => Found::Miss(Arrival(fills.entry(line).or_default())),
            None => Found::Miss(Arrival(&mut self.forgotten)),
        }
    }

    #[inline(always)]
    fn make_dirty(&mut self, line: u64) -> bool {
        let mut held = self.held(line).unwrap_or_default();
        match &mut self.fills {
            Some(fills) => Arrival(fills.entry(line).or_insert(held)).make_dirty(),
            None => Arrival(&mut held).make_dirty(),
        }
    }
}
