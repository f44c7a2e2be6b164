//! One mapped range of addresses, and its pages.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

/// Fills a slice with the bytes that start at an offset in the region, a multiple of 4096.
pub type Generator = dyn Fn(u64, &mut [u8]) + Send + Sync;

/// What a region holds at first.
#[derive(Clone)]
pub enum Contents {
    Zero,
    /// These bytes, followed by zeros.
    Bytes(bytes::Bytes),
    Generated(Arc<Generator>),
}

/// Why an access to global memory failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessError {
    Unmapped,
    ReadOnly,
    /// A region with no real bound has grown past what the host should be asked to hold.
    Full,
}

const PAGE: usize = 4096;
/// A region larger than any card's memory stands for a buffer of unknown size.
const UNBOUNDED: u64 = 1 << 36;
/// Limits such a buffer to 2 GiB of touched pages. Wild indices would otherwise fill the host's memory.
const MOST_UNBOUNDED_PAGES: usize = 1 << 19;

/// A fork keeps this many pages before they are worth moving elsewhere.
const MANY_PAGES: usize = 1024;

/// The size of the direct-mapped cache in front of the page table.
const HINTS: usize = 32;

static ZEROS: [u8; PAGE] = [0; PAGE];

#[derive(Clone)]
struct Page {
    bytes: [u8; PAGE],
    /// A bit for each byte that has been stored to.
    written: [u64; PAGE / 64],
}

impl Page {
    fn new(contents: &Contents, number: u64) -> Box<Page> {
        let mut page = Box::new(Page { bytes: [0; PAGE], written: [0; PAGE / 64] });
        if !matches!(contents, Contents::Zero) {
            contents.fill(number * PAGE as u64, &mut page.bytes);
        }
        page
    }

    /// Stores bytes and marks them as written. Sets `rewritten` if this may change what an earlier store left.
    #[inline(always)]
    fn store(&mut self, start: usize, bytes: &[u8], rewritten: &mut bool) {
        let (mut at, end, mut again) = (start, start + bytes.len(), 0);
        let mut mark = |at: usize, count: usize| {
            let (word, bits) = (&mut self.written[at / 64], u64::MAX >> (64 - count) << (at % 64));
            again |= std::mem::replace(word, *word | bits) & bits;
        };
        // This case is separate, so that the store of one lane has a length that the compiler knows.
        if (1..=64 - start % 64).contains(&bytes.len()) {
            mark(start, bytes.len());
            at = end;
        }
        while at < end {
            let count = (64 - at % 64).min(end - at);
            mark(at, count);
            at += count;
        }
        if again != 0 && !*rewritten {
            *rewritten = self.bytes[start..end] != *bytes;
        }
        self.bytes[start..end].copy_from_slice(bytes);
    }

    /// The ranges of written bytes, in order.
    fn written_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = self.next_byte(end, true)?;
            end = self.next_byte(start, false).unwrap_or(PAGE);
            Some(start..end)
        })
    }

    /// The first byte from `from` on that has been written, or that has not.
    fn next_byte(&self, from: usize, written: bool) -> Option<usize> {
        (from / 64..PAGE / 64).find_map(|word| {
            let bits = if written { self.written[word] } else { !self.written[word] };
            let bits = bits & u64::MAX << from.saturating_sub(64 * word);
            (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
        })
    }
}

impl Contents {
    fn fill(&self, offset: u64, page: &mut [u8; PAGE]) {
        match self {
            Contents::Zero => page.fill(0),
            Contents::Generated(generate) => generate(offset, page),
            Contents::Bytes(bytes) => {
                let given = bytes.get(offset as usize..).unwrap_or_default();
                let (known, rest) = page.split_at_mut(given.len().min(PAGE));
                known.copy_from_slice(&given[..known.len()]);
                rest.fill(0);
            }
        }
    }
}

/// Pages are counted from the region's start, so that each belongs to one region.
#[derive(Clone)]
pub(super) struct Region {
    pub name: String,
    pub start: u64,
    pub size: u64,
    /// The offsets that may be stored to, if not all.
    pub writable: Option<Vec<Range<u64>>>,
    /// A range that covers every address that has been loaded.
    pub read: Range<u64>,
    /// A range that covers every address that has been stored to.
    pub stored: Range<u64>,
    /// Some store may have changed a byte that an earlier store wrote.
    rewritten: bool,
    contents: Contents,
    /// It was forked with pages, so `contents` alone does not say what it held at first.
    inherits_pages: bool,
    pages: IndexMap<u64, Box<Page>, FxBuildHasher>,
    /// For the low bits of a page number, the index in `pages` at which it was last found. A hit saves hashing.
    hints: [u32; HINTS],
}

const NOTHING: Range<u64> = Range { start: u64::MAX, end: 0 };

impl Region {
    pub fn new(name: &str, start: u64, size: u64, contents: Contents) -> Self {
        let (pages, hints) = (IndexMap::default(), [0; HINTS]);
        Self {
            name: name.to_owned(),
            start,
            size,
            writable: None,
            read: NOTHING,
            stored: NOTHING,
            rewritten: false,
            contents,
            inherits_pages: false,
            pages,
            hints,
        }
    }

    #[inline]
    pub fn end(&self) -> u64 {
        self.start + self.size
    }

    #[inline]
    pub fn note_read(&mut self, addresses: Range<u64>) {
        self.read = self.read.start.min(addresses.start)..self.read.end.max(addresses.end);
    }

    /// Returns the longest slice around `address` that is contiguous in host memory, and the address at which it
    /// starts.
    #[inline(always)]
    pub fn span(&mut self, address: u64) -> Result<(u64, &[u8]), AccessError> {
        let offset = address - self.start;
        let number = offset / PAGE as u64;
        if self.pages.is_empty() && offset < self.given().len() as u64 {
            return Ok((self.start, self.given()));
        }
        if matches!(self.contents, Contents::Generated(_)) {
            let (start, len) = self.extent(number);
            return Ok((start, &self.page(number)?.bytes[..len]));
        }
        let (start, len) = self.extent(number);
        if let Some(index) = self.find(number) {
            return Ok((start, &self.pages[index].bytes[..len]));
        }
        let (given, page_offset) = (self.given(), number as usize * PAGE);
        Ok(match given.len() {
            known if known as u64 <= offset => {
                let zeros_from = known.saturating_sub(page_offset);
                (start + zeros_from as u64, &ZEROS[zeros_from..len])
            }
            known => (start, &given[page_offset..known.min(page_offset + len)]),
        })
    }

    #[inline]
    fn given(&self) -> &[u8] {
        match &self.contents {
            Contents::Bytes(bytes) => &bytes[..bytes.len().min(self.size as usize)],
            _ => &[],
        }
    }

    /// The address and length of a page.
    #[inline]
    fn extent(&self, number: u64) -> (u64, usize) {
        let offset = number * PAGE as u64;
        (self.start + offset, (self.size - offset).min(PAGE as u64) as usize)
    }

    #[inline(always)]
    fn find(&mut self, number: u64) -> Option<usize> {
        let hint = &mut self.hints[number as usize % HINTS];
        if *self.pages.get_index(*hint as usize).map_or(&u64::MAX, |(known, _)| known) != number {
            *hint = self.pages.get_index_of(&number)? as u32;
        }
        Some(*hint as usize)
    }

    #[inline(always)]
    fn page(&mut self, number: u64) -> Result<&mut Page, AccessError> {
        let index = match self.find(number) {
            Some(index) => index,
            None => self.add_page(number)?,
        };
        Ok(&mut self.pages[index])
    }

    #[inline(never)]
    fn add_page(&mut self, number: u64) -> Result<usize, AccessError> {
        if self.size >= UNBOUNDED && self.pages.len() >= MOST_UNBOUNDED_PAGES {
            return Err(AccessError::Full);
        }
        Ok(self.pages.insert_full(number, Page::new(&self.contents, number)).0)
    }

    /// Stores as many of `bytes` as fit in the page of `address`, and returns how many.
    #[inline(always)]
    pub fn store_in_page(&mut self, address: u64, bytes: &[u8]) -> Result<usize, AccessError> {
        let offset = address - self.start;
        let (number, at) = (offset / PAGE as u64, offset as usize % PAGE);
        let room = self.extent(number).1 - at;
        let covers = |range: &Range<u64>| range.start <= offset && offset + bytes.len().min(room) as u64 <= range.end;
        if self.writable.as_ref().is_some_and(|ranges| !ranges.iter().any(covers)) {
            return Err(AccessError::ReadOnly);
        }
        let (mut rewritten, page) = (self.rewritten, self.page(number)?);
        // There are two calls so that the usual one has a length that the compiler knows.
        match bytes.len() <= room {
            true => page.store(at, bytes, &mut rewritten),
            false => page.store(at, &bytes[..room], &mut rewritten),
        }
        let stored = bytes.len().min(room);
        self.note_stored(address..address + stored as u64, rewritten);
        Ok(stored)
    }

    /// Stores the first of `lanes`, which must lie in this region, and those after it for as long as they lie within
    /// the same page. Returns the lanes that are left. That is all of them if the first needs the general path.
    #[inline(always)]
    pub fn scatter_in_page<const B: usize>(
        &mut self,
        addresses: &[u64; 32],
        mut lanes: u32,
        data: &[[u8; B]; 32],
    ) -> u32 {
        let number = (addresses[lanes.trailing_zeros() as usize] - self.start) / PAGE as u64;
        let (start, len) = self.extent(number);
        if self.writable.is_some() || len < B {
            return lanes;
        }
        let (mut lowest, mut highest, mut rewritten) = (PAGE, 0, self.rewritten);
        let Ok(page) = self.page(number) else { return lanes };
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let at = addresses[lane].wrapping_sub(start) as usize;
            if at > len.min(PAGE) - B {
                break;
            }
            page.store(at, &data[lane], &mut rewritten);
            (lowest, highest, lanes) = (lowest.min(at), highest.max(at), lanes & (lanes - 1));
        }
        if lowest <= highest {
            self.note_stored(start + lowest as u64..start + (highest + B) as u64, rewritten);
        }
        lanes
    }

    #[inline]
    fn note_stored(&mut self, addresses: Range<u64>, rewritten: bool) {
        self.stored = self.stored.start.min(addresses.start)..self.stored.end.max(addresses.end);
        self.rewritten = rewritten;
    }

    /// Whether a load may have seen a store, or one store has overwritten another with a different value.
    pub fn is_order_dependent(&self) -> bool {
        self.rewritten || overlap(&self.read, &self.stored)
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn copy_out(&self, mut offset: u64, mut into: &mut [u8]) {
        while !into.is_empty() {
            let mut untouched;
            let (number, at) = (offset / PAGE as u64, offset as usize % PAGE);
            let bytes = match self.pages.get(&number) {
                Some(page) => &page.bytes,
                None => {
                    untouched = [0; PAGE];
                    self.contents.fill(number * PAGE as u64, &mut untouched);
                    &untouched
                }
            };
            let (now, later) = into.split_at_mut(into.len().min(PAGE - at));
            now.copy_from_slice(&bytes[at..at + now.len()]);
            (offset, into) = (offset + now.len() as u64, later);
        }
    }

    pub fn written(&self) -> Vec<Range<u64>> {
        let mut pages: Vec<_> = self.pages.iter().collect();
        pages.sort_unstable_by_key(|&(&number, _)| number);
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for (&number, page) in pages {
            let base = self.extent(number).0;
            for range in page.written_ranges() {
                let (start, end) = (base + range.start as u64, base + range.end as u64);
                match ranges.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => ranges.push(start..end),
                }
            }
        }
        ranges
    }

    pub fn wrote_within(&self, addresses: &Range<u64>) -> bool {
        overlap(&self.stored, addresses)
            && self.pages.iter().any(|(&number, page)| {
                let base = self.extent(number).0;
                let meets =
                    |span: Range<usize>| overlap(&(base + span.start as u64..base + span.end as u64), addresses);
                meets(0..PAGE) && page.written_ranges().any(meets)
            })
    }

    pub fn fork(&self) -> Region {
        let mut fork = Region { read: NOTHING, stored: NOTHING, rewritten: false, ..self.clone() };
        fork.inherits_pages = !fork.pages.is_empty();
        fork.pages.values_mut().for_each(|page| page.written.fill(0));
        fork
    }

    pub fn forget_unwritten_pages(&mut self) {
        self.pages.retain(|_, page| page.written != [0; PAGE / 64]);
    }

    pub fn has_many_stores(&self) -> bool {
        self.pages.len() >= MANY_PAGES && !self.stored.is_empty() && !self.inherits_pages
    }

    pub fn is_overfull(&self) -> bool {
        self.size >= UNBOUNDED && self.pages.len() > MOST_UNBOUNDED_PAGES
    }

    pub fn without_pages(&self) -> Region {
        Region::new(&self.name, self.start, self.size, self.contents.clone())
    }

    /// Moves the pages into a new fork.
    pub fn split_off(&mut self) -> Region {
        Region { pages: std::mem::take(&mut self.pages), ..self.without_pages() }
    }

    /// Repeats the stores that were made in a fork of this region.
    pub fn absorb(&mut self, fork: Region) {
        self.note_read(fork.read);
        self.note_stored(fork.stored, self.rewritten || fork.rewritten);
        for (number, page) in fork.pages {
            match self.pages.entry(number) {
                Entry::Vacant(place) => drop(place.insert(page)),
                Entry::Occupied(mut own) => {
                    page.written_ranges()
                        .for_each(|range| own.get_mut().store(range.start, &page.bytes[range], &mut self.rewritten));
                }
            }
        }
    }
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:#x}..{:#x}", self.name, self.start, self.end())
    }
}
