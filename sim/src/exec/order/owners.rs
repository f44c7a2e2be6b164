//! Whether waves meet in a buffer that the kernel both loads and stores, as `y += x` does.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::exec::{Access, lanes_of};

/// Waves that touch one sector are taken to touch the same bytes.
const SECTOR_BYTES: u64 = 32;
const PAGE_SECTORS: usize = 128;

/// Who has touched a sector. For one wave alone, its number from 1, and below that whether it has stored.
#[derive(Clone, Copy, PartialEq)]
struct Owner(u32);

impl Owner {
    const NOBODY: Owner = Owner(0);
    /// Several waves, none of which has stored.
    const READERS: Owner = Owner(!1);

    /// `None` if the order of this access and an earlier one may show.
    #[inline(always)]
    fn after(self, wave: u32, stores: bool) -> Option<Owner> {
        let (own, stored) = ((wave + 1) << 1, self.0 & 1);
        match self == Owner::NOBODY || self.0 - stored == own {
            true => Some(Owner(own | stored | u32::from(stores))),
            false => (!stores && stored == 0).then_some(Owner::READERS),
        }
    }
}

pub(in crate::exec) struct Owners {
    buffers: Vec<Range<u64>>,
    pages: FxHashMap<u64, Box<[Owner; PAGE_SECTORS]>>,
    pub order_may_show: bool,
}

impl Owners {
    /// Each needs a number of its own.
    pub const MOST_WAVES: u64 = 1 << 30;

    pub fn new(buffers: Vec<Range<u64>>) -> Owners {
        Owners { buffers, pages: FxHashMap::default(), order_may_show: false }
    }

    pub fn follows(&self, buffer: &Range<u64>) -> bool {
        self.buffers.contains(buffer)
    }

    /// `wave` counts over the grid.
    #[inline(never)]
    pub fn note(&mut self, wave: u64, access: &Access, stores: bool) {
        self.order_may_show |= access.has_more;
        // Neighbouring lanes mostly lie one after another, and are then taken together.
        let mut stretch = 0..0;
        for address in lanes_of(access.global).map(|lane| access.addresses[lane]) {
            if !(stretch.start..=stretch.end).contains(&address) {
                self.touch(std::mem::replace(&mut stretch, address..address), wave as u32, stores);
            }
            stretch.end = stretch.end.max(address.saturating_add(access.bytes.into()));
        }
        self.touch(stretch, wave as u32, stores);
    }

    #[inline(always)]
    fn touch(&mut self, bytes: Range<u64>, wave: u32, stores: bool) {
        if !self.buffers.iter().any(|buffer| buffer.start < bytes.end && bytes.start < buffer.end) {
            return;
        }
        let (mut sector, end) = (bytes.start / SECTOR_BYTES, bytes.end.div_ceil(SECTOR_BYTES));
        while sector < end {
            let page = self.pages.entry(sector / PAGE_SECTORS as u64).or_insert_with(|| Box::new([Owner::NOBODY; _]));
            for owner in page[sector as usize % PAGE_SECTORS..].iter_mut().take((end - sector) as usize) {
                match owner.after(wave, stores) {
                    Some(next) => *owner = next,
                    None => self.order_may_show = true,
                }
                sector += 1;
            }
        }
    }
}
