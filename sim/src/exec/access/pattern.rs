//! The addresses of an access's lanes relative to each other, and loads and stores of whole rows that follow them.
//!
//! From one wave or loop iteration to the next, an instruction's addresses mostly all move by the same amount. So each
//! instruction keeps its last pattern, with what was derived from it. Most have the same one as some instruction just
//! before them, and share it.
//!
//! The `unsafe` code here saves a bounds check for each lane. It rests on one invariant: no offset of a [`LanePattern`]
//! is greater than its `spread`. Only [`LanePattern::of`] sets those. So it is enough to check that a window is
//! longer than `spread` by the size of an element.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::rc::Rc;

use crate::exec::host::{Host, Vector};
use crate::exec::wave::{Lanes, Wave};
use crate::intrinsics::prefetch_after;

/// Special forms of a pattern that need fewer loads. In a tiled kernel, a lane's address mostly depends on its row
/// alone, or on its column alone.
///
/// These are flags, since a `match` would become an indirect jump, which a virtual machine predicts badly.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// Each eight lanes share an address.
    by_rows: bool,
    /// Lanes 16-31 repeat lanes 0-15.
    by_columns: bool,
    /// The lanes access consecutive dwords.
    contiguous: bool,
}

/// The default has all lanes at one address.
#[derive(Default)]
#[repr(C, align(32))]
pub(super) struct LanePattern {
    /// See [`Access::pattern`](crate::exec::Access::pattern).
    pub id: OnceCell<NonZeroU64>,
    /// The distance from the lowest address to the highest.
    spread: u32,
    /// The shape of each half of the wave.
    shapes: [Shape; 2],
    /// Each lane's distance from the wave's lowest address.
    offsets: [Offsets; 2],
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
struct Offsets([u32; 32]);

/// The patterns that the instructions of a program have found last, with the latest first.
pub(in crate::exec) struct RecentPatterns(RefCell<VecDeque<Rc<LanePattern>>>);

impl Default for RecentPatterns {
    fn default() -> Self {
        RecentPatterns(RefCell::new(VecDeque::from([Rc::default()])))
    }
}

impl RecentPatterns {
    const MOST: usize = 8;

    pub(super) fn latest(&self) -> Rc<LanePattern> {
        self.0.borrow()[0].clone()
    }

    /// Replaces `pattern` with that of the addresses in a VGPR, and returns the lowest of them.
    #[inline(never)]
    pub(super) fn learn(&self, pattern: &mut Rc<LanePattern>, host: Host, wave: &Wave, vgpr: u8) -> u32 {
        host.run(
            #[inline(always)]
            || {
                let ((new, lowest), mut recent) = (LanePattern::of(wave, vgpr), self.0.borrow_mut());
                match recent.iter().find(|known| known.spread == new.spread && known.offsets == new.offsets) {
                    Some(known) => pattern.clone_from(known),
                    None => {
                        *pattern = Rc::new(new);
                        recent.truncate(Self::MOST - 1);
                        recent.push_front(pattern.clone());
                    }
                }
                lowest
            },
        )
    }
}

impl LanePattern {
    /// The pattern of the addresses in a VGPR, and the lowest of them.
    #[inline(always)]
    fn of(wave: &Wave, vgpr: u8) -> (LanePattern, u32) {
        let (halves, mut lowest, mut highest) = (wave.layout.size.halves(), u32::MAX, 0);
        for half in 0..halves {
            for &address in wave.row(vgpr, half).iter() {
                (lowest, highest) = (lowest.min(address), highest.max(address));
            }
        }
        let mut pattern = LanePattern { spread: highest - lowest, ..LanePattern::default() };
        for half in 0..halves {
            let offsets = Lanes::from_fn(|lane| wave.row(vgpr, half)[lane] - lowest);
            pattern.offsets[half] = Offsets(offsets.0);
            pattern.shapes[half] = Shape {
                by_rows: offsets == Lanes::from_fn(|lane| offsets[lane & !7]),
                by_columns: offsets == Lanes::from_fn(|lane| offsets[lane & 15]),
                contiguous: offsets == Lanes::from_fn(|lane| offsets[0].wrapping_add(4 * lane as u32))
                    && offsets[0] < offsets[31],
            };
        }
        (pattern, lowest)
    }

    /// The lowest of the addresses in a VGPR, if they have this pattern.
    #[inline(always)]
    pub fn fit<const HALVES: usize>(&self, wave: &Wave, vgpr: u8) -> Option<u32> {
        // Without `black_box` the compiler peels off lane 0, which spoils the vector loops.
        let lowest = std::hint::black_box(wave.row(vgpr, 0)[0].wrapping_sub(self.offsets[0].0[0]));
        let mut differences = 0;
        for half in 0..HALVES {
            for (address, offset) in wave.row(vgpr, half).iter().zip(self.offsets[half].0) {
                differences |= address ^ lowest.wrapping_add(offset);
            }
        }
        (differences == 0 && lowest.checked_add(self.spread).is_some()).then_some(lowest)
    }

    #[inline]
    pub fn spread(&self) -> u32 {
        self.spread
    }

    #[inline(always)]
    pub fn offsets(&self, half: usize) -> &[u32; 32] {
        &self.offsets[half].0
    }

    #[inline]
    pub fn is_contiguous(&self, half: usize) -> bool {
        self.shapes[half].contiguous
    }

    #[inline]
    fn offset(&self, half: usize, lane: usize) -> usize {
        self.offsets[half].0[lane] as usize
    }

    /// Prefetches what the lanes would load from a window that lay `stride` bytes further on.
    #[inline]
    pub fn prefetch(&self, window: &[u8], stride: usize) {
        (0..32).step_by(4).for_each(|lane| prefetch_after(window, stride.wrapping_add(self.offset(0, lane))));
    }

    /// Returns a function from a lane to its bytes. `window` starts at the lowest address.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn finder<'w, const B: usize>(&self, half: usize, window: &'w [u8]) -> impl Fn(usize) -> &'w [u8; B] {
        assert!(self.spread as usize + B <= window.len());
        // SAFETY: the offset is at most `spread` (see the module's comment).
        #[inline(always)]
        move |lane| unsafe { &*window.as_ptr().add(self.offset(half, lane)).cast() }
    }

    /// Loads a dword for each lane. The row is written in whole vectors, since store forwarding fails for a vector that
    /// was written in pieces.
    #[inline(always)]
    pub fn load(&self, half: usize, window: &[u8], row: &mut Lanes) {
        let (shape, find, vectors) = (self.shapes[half], self.finder(half, window), vectors(row));
        let read = |lane| u32::from_le_bytes(*find(lane));
        if shape.contiguous {
            *vectors = bytemuck::pod_read_unaligned(&window[self.offset(half, 0)..][..128]);
        } else if shape.by_rows {
            for (nth, vector) in vectors.iter_mut().enumerate() {
                *vector = bytemuck::cast([read(8 * nth); 8]);
            }
        } else {
            let (first, second) = (eight(&read, 0), eight(&read, 8));
            *vectors = match shape.by_columns {
                true => [first, second, first, second],
                false => [first, second, eight(&read, 16), eight(&read, 24)],
            };
        }
    }

    /// Loads two consecutive dwords for each lane.
    #[inline(always)]
    pub fn load_pair(&self, half: usize, window: &[u8], [low, high]: &mut [Lanes; 2]) {
        let (shape, low, high) = (self.shapes[half], vectors(low), vectors(high));
        let find = self.finder::<8>(half, window);
        if shape.by_rows {
            for nth in 0..4 {
                let dwords = find(8 * nth).as_chunks().0;
                low[nth] = bytemuck::cast([u32::from_le_bytes(dwords[0]); 8]);
                high[nth] = bytemuck::cast([u32::from_le_bytes(dwords[1]); 8]);
            }
            return;
        }
        let read = |lane| f64::from_le_bytes(*find(lane));
        let (first, second) = (eight_pairs(&read, 0), eight_pairs(&read, 8));
        ([low[0], high[0]], [low[1], high[1]]) = (first, second);
        if shape.by_columns {
            ([low[2], high[2]], [low[3], high[3]]) = (first, second);
        } else {
            ([low[2], high[2]], [low[3], high[3]]) = (eight_pairs(&read, 16), eight_pairs(&read, 24));
        }
    }

    /// Loads one or two bytes for each lane.
    #[inline(always)]
    pub fn gather<const B: usize>(&self, half: usize, window: &[u8]) -> [[u8; B]; 32] {
        let (find, mut data) = (self.finder(half, window), [[0; B]; 32]);
        for (lane, bytes) in data.iter_mut().enumerate() {
            *bytes = *find(lane);
        }
        data
    }

    /// Stores a dword for each lane. Where lanes have the same address, the highest lane wins.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn store(&self, half: usize, window: &mut [u8], row: &Lanes) {
        if self.is_contiguous(half) {
            return window[self.offset(half, 0)..][..128].copy_from_slice(bytemuck::bytes_of(row));
        }
        assert!(self.spread as usize + 4 <= window.len());
        for (lane, &dword) in row.iter().enumerate() {
            // SAFETY: the offset is at most `spread` (see the module's comment).
            unsafe { window.as_mut_ptr().add(self.offset(half, lane)).cast::<u32>().write_unaligned(dword) }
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

/// The low dwords of eight lanes, and their high ones. They are read as floats, which keeps them in vector
/// registers, and in the order that takes the fewest shuffles.
#[inline(always)]
fn eight_pairs(read: &impl Fn(usize) -> f64, first: usize) -> [Vector; 2] {
    let a: Vector = bytemuck::cast([read(first), read(first + 1), read(first + 4), read(first + 5)]);
    let b: Vector = bytemuck::cast([read(first + 2), read(first + 3), read(first + 6), read(first + 7)]);
    let (a, b): ([f32; 8], [f32; 8]) = (bytemuck::cast(a), bytemuck::cast(b));
    [
        bytemuck::cast([a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]]),
        bytemuck::cast([a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]]),
    ]
}
