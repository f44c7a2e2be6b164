//! Where the lanes of an access lie relative to each other, and moving whole rows accordingly.
//!
//! From one wave and one trip to the next, an instruction's addresses mostly move as a whole. So it remembers where its
//! lanes lay, and what follows from that.
//!
//! The `unsafe` code here saves a bounds check for each lane. It rests on one fact: no distance of a [`Layout`] is
//! below its `lowest` or more than `spread` above that. Only [`Layout::learn`] sets those. So it is enough to check
//! that a window is longer than `spread` by the size of an element.

use std::num::NonZeroU64;

use bytemuck::Pod;

use crate::exec::host::{Host, Vector};
use crate::exec::wave::{Lanes, Wave};

/// In a tile, a lane's address mostly depends on its row alone, or on its column alone.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    /// Each eight lanes share an address.
    #[default]
    Rows,
    /// Lanes 16-31 repeat lanes 0-15.
    Columns,
    /// Dword after dword.
    Contiguous,
    Scattered,
}

/// The default has all lanes at one address.
#[derive(Default)]
#[repr(C)]
pub(super) struct Layout {
    /// See [`Access::layout`](crate::exec::Access::layout).
    pub name: Option<NonZeroU64>,
    lowest: i32,
    spread: u32,
    /// For each 32 lanes.
    shapes: [Shape; 2],
    /// From the wave's first lane.
    distances: [[i32; 32]; 2],
}

impl Layout {
    /// Makes this the layout of the addresses in a VGPR, and returns the first of them.
    #[inline(always)]
    pub fn follow<const HALVES: usize>(&mut self, host: Host, wave: &Wave, vgpr: u8) -> u32 {
        // Opaque, or the compiler would treat lane 0 apart and spoil the vector loops.
        let (first, mut differences) = (std::hint::black_box(wave.row(vgpr, 0)[0]), 0);
        for half in 0..HALVES {
            for (address, distance) in wave.row(vgpr, half).iter().zip(self.distances[half]) {
                differences |= address.wrapping_sub(first) ^ distance as u32;
            }
        }
        if differences != 0 {
            self.learn(host, wave, vgpr);
        }
        first
    }

    #[inline(never)]
    fn learn(&mut self, host: Host, wave: &Wave, vgpr: u8) {
        host.run(
            #[inline(always)]
            || {
                let (first, mut lowest, mut highest) = (wave.row(vgpr, 0)[0], 0, 0);
                for half in 0..wave.layout.size.halves() {
                    let distances = Lanes::from_fn(|lane| wave.row(vgpr, half)[lane].wrapping_sub(first));
                    let follows = |rule: Lanes| rule == distances;
                    self.shapes[half] = match () {
                        _ if follows(Lanes::from_fn(|lane| distances[0].wrapping_add(4 * lane as u32))) => {
                            Shape::Contiguous
                        }
                        _ if follows(Lanes::from_fn(|lane| distances[lane & !7])) => Shape::Rows,
                        _ if follows(Lanes::from_fn(|lane| distances[lane & 15])) => Shape::Columns,
                        _ => Shape::Scattered,
                    };
                    self.distances[half] = bytemuck::cast(distances);
                    for distance in self.distances[half] {
                        (lowest, highest) = (lowest.min(distance), highest.max(distance));
                    }
                }
                (self.lowest, self.spread, self.name) = (lowest, highest.abs_diff(lowest), None);
            },
        );
    }

    /// The lowest and the highest address, unless 32 bits wrap between them.
    #[inline(always)]
    pub fn extremes(&self, first: u32) -> Option<(u32, u32)> {
        let lowest = first.checked_add_signed(self.lowest)?;
        Some((lowest, lowest.checked_add(self.spread)?))
    }

    #[inline(always)]
    pub fn distances(&self, half: usize) -> &[i32; 32] {
        &self.distances[half]
    }

    #[inline(always)]
    pub fn is_contiguous(&self, half: usize) -> bool {
        self.shapes[half] == Shape::Contiguous
    }

    /// From the lowest address.
    #[inline(always)]
    fn place(&self, half: usize, lane: usize) -> usize {
        (self.distances[half][lane] as isize - self.lowest as isize) as usize
    }

    /// Reads for each lane. `window` starts at the lowest address.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn reader<T: Pod>(&self, half: usize, window: &[u8]) -> impl Fn(usize) -> T {
        assert!(self.spread as usize + size_of::<T>() <= window.len());
        // SAFETY: the place is at most `spread` (see the module's comment), and any bytes are a `T`.
        #[inline(always)]
        move |lane| unsafe { window.as_ptr().add(self.place(half, lane)).cast::<T>().read_unaligned() }
    }

    /// Rows are written in whole vectors, since the host is slow to read one that was written in pieces.
    #[inline(always)]
    pub fn load(&self, half: usize, window: &[u8], row: &mut Lanes) {
        let (read, vectors) = (self.reader::<u32>(half, window), vectors(row));
        match self.shapes[half] {
            Shape::Rows => {
                for (nth, vector) in vectors.iter_mut().enumerate() {
                    *vector = bytemuck::cast([read(8 * nth); 8]);
                }
            }
            Shape::Contiguous => *vectors = bytemuck::pod_read_unaligned(&window[self.place(half, 0)..][..128]),
            Shape::Columns => {
                let (first, second) = (eight(&read, 0), eight(&read, 8));
                *vectors = [first, second, first, second];
            }
            Shape::Scattered => *vectors = [eight(&read, 0), eight(&read, 8), eight(&read, 16), eight(&read, 24)],
        }
    }

    /// The same for two dwords that follow each other.
    #[inline(always)]
    pub fn load_pair(&self, half: usize, window: &[u8], [low, high]: &mut [Lanes; 2]) {
        let read = self.reader::<u64>(half, window);
        match self.shapes[half] {
            Shape::Rows | Shape::Contiguous => {
                self.load(half, window, low);
                self.load(half, &window[4..], high);
            }
            Shape::Columns => {
                let (first, second) = (eight_pairs(&read, 0), eight_pairs(&read, 8));
                *vectors(low) = [first[0], second[0], first[0], second[0]];
                *vectors(high) = [first[1], second[1], first[1], second[1]];
            }
            Shape::Scattered => {
                for nth in 0..4 {
                    [vectors(low)[nth], vectors(high)[nth]] = eight_pairs(&read, 8 * nth);
                }
            }
        }
    }

    /// Of lanes with one address, the highest wins.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn store(&self, half: usize, window: &mut [u8], row: &Lanes) {
        if self.is_contiguous(half) {
            return window[self.place(half, 0)..][..128].copy_from_slice(bytemuck::bytes_of(row));
        }
        assert!(self.spread as usize + 4 <= window.len());
        for (lane, &dword) in row.iter().enumerate() {
            // SAFETY: the place is at most `spread` (see the module's comment).
            unsafe { window.as_mut_ptr().add(self.place(half, lane)).cast::<u32>().write_unaligned(dword) }
        }
    }
}

#[inline(always)]
fn vectors(row: &mut Lanes) -> &mut [Vector; 4] {
    bytemuck::cast_mut(row)
}

#[inline(always)]
fn eight(read: &impl Fn(usize) -> u32, first: usize) -> Vector {
    let mut dwords = [0; 8];
    for (nth, dword) in dwords.iter_mut().enumerate() {
        *dword = read(first + nth);
    }
    bytemuck::cast(dwords)
}

/// The low dwords of eight lanes, and their high ones. They are read in the order that takes the fewest shuffles.
#[inline(always)]
fn eight_pairs(read: &impl Fn(usize) -> u64, first: usize) -> [Vector; 2] {
    let a: Vector = bytemuck::cast([read(first), read(first + 1), read(first + 4), read(first + 5)]);
    let b: Vector = bytemuck::cast([read(first + 2), read(first + 3), read(first + 6), read(first + 7)]);
    let [a, b]: [[u32; 8]; 2] = [bytemuck::cast(a), bytemuck::cast(b)];
    [
        bytemuck::cast([a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]]),
        bytemuck::cast([a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]]),
    ]
}
