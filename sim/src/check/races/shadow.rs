//! Who last touched each place in a workgroup's LDS.
//!
//! A place is a dword until an access needs something finer. Each kind of record grows only when
//! it is used, so a kernel pays for neither readers nor atomics unless they come near its stores.

use std::ops::Range;

use crate::intrinsics::prefetch;

/// One access by one wave. The default comes before everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    /// Its position among the wave's LDS operations, from 1.
    pub serial: u32,
    /// The statement, above five bits for the wave.
    site: u32,
}

impl Stamp {
    pub fn new(wave: usize, at: u32, serial: u32) -> Stamp {
        Stamp { serial, site: at << 5 | wave as u32 }
    }

    pub fn wave(self) -> usize {
        self.site as usize & 31
    }

    pub fn at(self) -> usize {
        self.site as usize >> 5
    }
}

/// The latest store that changed a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Store {
    pub stamp: Stamp,
    pub value: u32,
    /// The waves that have stored this very value. None, if the value is not known.
    pub agreeing: u32,
}

/// The latest accesses of two different waves: one of them differs from any wave that asks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sharers(pub [Stamp; 2]);

impl Sharers {
    pub fn add(&mut self, stamp: Stamp) {
        if self.0[0].wave() != stamp.wave() {
            self.0[1] = self.0[0];
        }
        self.0[0] = stamp;
    }
}

#[derive(Debug)]
pub struct Shadow {
    /// A place is `1 << shift` bytes.
    shift: u32,
    pub stores: Vec<Store>,
    pub readers: Vec<Sharers>,
    pub atomics: Vec<Sharers>,
}

impl Default for Shadow {
    fn default() -> Self {
        Shadow { shift: 2, stores: Vec::new(), readers: Vec::new(), atomics: Vec::new() }
    }
}

impl Shadow {
    /// Keeps the size of a place, which the next workgroup will need too.
    pub fn clear(&mut self) {
        self.stores.clear();
        self.readers.clear();
        self.atomics.clear();
    }

    /// Has the host fetch the latest store to an address.
    #[inline(always)]
    pub fn prefetch(&self, address: u32) {
        if let Some(store) = self.stores.get((address >> self.shift) as usize) {
            prefetch(store);
        }
    }

    #[inline(always)]
    pub fn place_bytes(&self) -> u32 {
        1 << self.shift
    }

    pub fn value_mask(&self) -> u32 {
        u32::MAX >> (32 - 8 * self.place_bytes())
    }

    /// The places that an access covers, after making them small enough for it to cover them whole.
    #[inline(always)]
    pub fn places(&mut self, address: u32, bytes: u32) -> Range<usize> {
        while (address | bytes) & (self.place_bytes() - 1) != 0 {
            self.split_places();
        }
        (address >> self.shift) as usize..((address + bytes) >> self.shift) as usize
    }

    #[cold]
    fn split_places(&mut self) {
        self.shift -= 1;
        let (bits, mask) = (8 * self.place_bytes(), self.value_mask());
        let halves = |store: &Store| [store.value & mask, store.value >> bits].map(|value| Store { value, ..*store });
        self.stores = self.stores.iter().flat_map(halves).collect();
        for sharers in [&mut self.readers, &mut self.atomics] {
            *sharers = sharers.iter().flat_map(|&both| [both; 2]).collect();
        }
    }
}

/// The record of a place, made if it is new.
#[inline(always)]
pub fn record<T: Clone + Default>(records: &mut Vec<T>, place: usize) -> &mut T {
    if place >= records.len() {
        records.resize((place + 1).next_multiple_of(256), T::default());
    }
    &mut records[place]
}
