//! Who last touched each byte of an address space.
//!
//! A cell is a dword until an access to its page needs something finer. Each of a page's three tables is made when it is
//! first needed, so memory that is only stored to costs two bytes for each of its own, and memory that is only read none.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::history::{AccessId, LinkId};

pub const PAGE_BYTES: u64 = 256;

/// The latest plain store to a cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Store {
    /// The top bit says that another wave had stored the same value just before.
    access: u32,
    pub value: u32,
}

impl Store {
    const IS_REPEAT: u32 = 1 << 31;

    pub fn new(access: AccessId, value: u32, is_repeat: bool) -> Store {
        Store { access: access | if is_repeat { Store::IS_REPEAT } else { 0 }, value }
    }

    pub fn access(self) -> AccessId {
        self.access & !Store::IS_REPEAT
    }

    /// Whether several waves stored this value, so that a reader need not come after this one of them.
    pub fn is_repeat(self) -> bool {
        self.access & Store::IS_REPEAT != 0
    }
}

#[derive(Debug)]
pub struct Page {
    /// A cell is `1 << shift` bytes.
    shift: u32,
    pub stores: Table<Store>,
    /// The latest reads since that store by two different waves, so that one of them is not the next writer's.
    pub readers: Table<[AccessId; 2]>,
    /// The atomic operations since that store, which lead back to it.
    pub links: Table<LinkId>,
}

/// A value for each cell of a page.
#[derive(Debug, Default)]
pub struct Table<T>(Vec<T>);

impl<T: Copy + Default> Table<T> {
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> T {
        self.0.get(cell.index).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, value: T) {
        if self.0.is_empty() {
            self.0.resize(PAGE_BYTES as usize / cell.bytes as usize, T::default());
        }
        self.0[cell.index] = value;
    }

    #[inline(always)]
    pub fn take(&mut self, cell: Cell) -> T {
        self.0.get_mut(cell.index).map(std::mem::take).unwrap_or_default()
    }

    fn split(&mut self, halves: impl Fn(T) -> [T; 2]) {
        self.0 = self.0.iter().flat_map(|&whole| halves(whole)).collect();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    index: usize,
    pub address: u64,
    pub bytes: u32,
}

impl Cell {
    pub fn value_mask(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes)
    }
}

impl Page {
    #[cold]
    fn split_cells(&mut self) {
        self.shift -= 1;
        let bits = 8 << self.shift;
        self.stores.split(|store| {
            [store.value & ((1 << bits) - 1), store.value >> bits].map(|value| Store { value, ..store })
        });
        self.readers.split(|readers| [readers; 2]);
        self.links.split(|link| [link; 2]);
    }
}

#[derive(Debug, Default)]
pub struct Shadow {
    pages: Vec<Page>,
    by_number: FxHashMap<u64, usize>,
    /// The number and the index of the page that was used last. The lanes of an access mostly share one.
    latest: Option<(u64, usize)>,
}

impl Shadow {
    /// Visits the cells of these bytes, after making the cells small enough to be covered whole.
    #[inline(always)]
    pub fn for_each_cell(&mut self, bytes: Range<u64>, mut visit: impl FnMut(&mut Page, Cell)) {
        let mut address = bytes.start;
        while address < bytes.end {
            let page = self.page(address / PAGE_BYTES);
            while (bytes.start | bytes.end) & ((1 << page.shift) - 1) != 0 {
                page.split_cells();
            }
            let cell = Cell { index: ((address % PAGE_BYTES) >> page.shift) as usize, address, bytes: 1 << page.shift };
            visit(page, cell);
            address += u64::from(cell.bytes);
        }
    }

    #[inline(always)]
    fn page(&mut self, number: u64) -> &mut Page {
        let index = match self.latest {
            Some((latest, index)) if latest == number => index,
            _ => *self.by_number.entry(number).or_insert_with(|| {
                self.pages.push(Page {
                    shift: 2,
                    stores: Table::default(),
                    readers: Table::default(),
                    links: Table::default(),
                });
                self.pages.len() - 1
            }),
        };
        self.latest = Some((number, index));
        &mut self.pages[index]
    }
}
