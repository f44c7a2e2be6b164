//! A short way through LDS loads and stores of whole dwords, for a wave whose lanes are all active
//! and in range. That is the inner loop of most tiled kernels.
//!
//! From one wave and one trip to the next, an instruction's addresses mostly move as a whole. So it
//! remembers where its lanes lay relative to lane 0, and what follows from that.

use std::cell::RefCell;

use wavesim_isa::{Flags, Instruction};

use super::transfer::{Direction, Transfer};
use super::{Lds, vgpr};
use crate::exec::Access;
use crate::exec::host::Host;
use crate::exec::wave::{Lanes, Wave};

/// In a tile, a lane's address mostly depends on its row alone, or on its column alone.
#[derive(Clone, Copy, Default)]
enum Shape {
    /// Each eight lanes share an address.
    #[default]
    Rows,
    /// Lanes 16-31 repeat lanes 0-15.
    Columns,
    Contiguous,
    Scattered,
}

/// The addresses of 32 lanes, relative to the first.
#[derive(Default)]
struct Pattern {
    distances: [u32; 32],
    lowest: i64,
    highest: i64,
    shape: Shape,
}

impl Pattern {
    #[inline(always)]
    fn matches(&self, addresses: &Lanes) -> bool {
        let mut differences = 0;
        for lane in 0..32 {
            differences |= addresses[lane].wrapping_sub(addresses[0]) ^ self.distances[lane];
        }
        differences == 0
    }

    #[inline(always)]
    fn of(addresses: &Lanes) -> Pattern {
        let distances = Lanes::from_fn(|lane| addresses[lane].wrapping_sub(addresses[0])).0;
        let (lowest, highest) =
            distances.iter().fold((0, 0), |(low, high), &d| (low.min(d as i32), high.max(d as i32)));
        let shape = match () {
            _ if (0..32).all(|lane| distances[lane] == distances[lane & !7]) => Shape::Rows,
            _ if (0..32).all(|lane| distances[lane] == distances[lane & 15]) => Shape::Columns,
            _ if (0..32).all(|lane| distances[lane] == 4 * lane as u32) => Shape::Contiguous,
            _ => Shape::Scattered,
        };
        Pattern { distances, lowest: lowest.into(), highest: highest.into(), shape }
    }
}

pub(super) struct DirectLds {
    direction: Direction,
    address: u8,
    /// The VGPR of each dword, and its offset from the lane's address.
    dwords: [(u8, u16); 4],
    dword_count: usize,
    /// The end of the furthest dword.
    reach: i64,
    /// For each half of a wave.
    patterns: RefCell<[Pattern; 2]>,
    /// For the [`Access`].
    bytes: u32,
    offsets: (u32, Option<i64>),
}

impl DirectLds {
    /// `transfers` has one entry for each address.
    pub fn new(instruction: &Instruction, transfers: &[Transfer]) -> Option<DirectLds> {
        let paired = instruction.opcode.has(Flags::TWO_ADDRESSES);
        let offsets = if paired { instruction.two_offsets() } else { [instruction.imm as u32; 2] };
        let (mut dwords, mut dword_count) = ([(0, 0); 4], 0);
        for (transfer, offset) in transfers.iter().zip(offsets) {
            for n in 0..transfer.reg.dwords {
                *dwords.get_mut(dword_count)? = (transfer.reg.first + n, (offset + 4 * u32::from(n)).try_into().ok()?);
                dword_count += 1;
            }
        }
        Some(DirectLds {
            direction: transfers[0].direction,
            address: vgpr(instruction.src[Instruction::ADDRESS])?,
            dwords,
            dword_count,
            reach: dwords.iter().map(|&(_, offset)| i64::from(offset) + 4).max()?,
            patterns: RefCell::default(),
            bytes: Some(transfers[0].bytes).filter(|&bytes| bytes >= 4)?,
            offsets: (offsets[0], paired.then(|| i64::from(offsets[1]) - i64::from(offsets[0]))),
        })
    }

    /// False, with nothing done, if this way is not open.
    #[inline(always)]
    pub fn run(&self, host: Host, wave: &mut Wave, lds: &mut Lds, access: Option<&mut Access>) -> bool {
        host.run(
            #[inline(always)]
            move || {
                let (mut patterns, halves) = (self.patterns.borrow_mut(), wave.layout.size.halves());
                for (half, pattern) in patterns.iter_mut().enumerate().take(halves) {
                    let addresses = wave.row(self.address, half);
                    if !pattern.matches(addresses) {
                        *pattern = Pattern::of(addresses);
                    }
                    let first = i64::from(addresses[0]);
                    if first + pattern.lowest < 0 || first + pattern.highest + self.reach > lds.declared as i64 {
                        return false;
                    }
                }
                let Some(bytes) = lds.span().filter(|_| wave.all_active()) else { return false };
                if let Some(access) = access {
                    self.describe(wave, access);
                }
                for (half, pattern) in patterns.iter().enumerate().take(halves) {
                    self.move_dwords(wave, half, pattern, bytes);
                }
                true
            },
        )
    }

    #[inline(always)]
    fn describe(&self, wave: &Wave, access: &mut Access) {
        access.reset(self.bytes);
        (access.lds, access.second) = (wave.exec(), self.offsets.1);
        let halves = access.addresses.as_chunks_mut::<32>().0.iter_mut().take(wave.layout.size.halves());
        for (half, addresses) in halves.enumerate() {
            let row = *wave.row(self.address, half);
            for lane in 0..32 {
                addresses[lane] = row[lane].wrapping_add(self.offsets.0).into();
            }
        }
    }

    /// Dword by dword: where the lanes of a store overlap, the hardware's order is not specified either.
    #[inline(always)]
    fn move_dwords<const N: usize>(&self, wave: &mut Wave, half: usize, pattern: &Pattern, bytes: &mut [u8; N]) {
        let first = wave.row(self.address, half)[0] as u16;
        for &(vgpr, offset) in self.dwords.iter().take(self.dword_count) {
            let (row, base) = (wave.row_mut(vgpr, half), first.wrapping_add(offset));
            let at = |lane: usize| usize::from(base.wrapping_add(pattern.distances[lane] as u16));
            let load = |bytes: &[u8], at: usize| u32::from_le(bytemuck::pod_read_unaligned(&bytes[at..at + 4]));
            match (self.direction, pattern.shape) {
                (Direction::Store, Shape::Contiguous) => {
                    bytes[at(0)..][..128].copy_from_slice(row.map(u32::to_le_bytes).as_flattened())
                }
                (Direction::Store, _) => {
                    (0..32).for_each(|lane| bytes[at(lane)..][..4].copy_from_slice(&row[lane].to_le_bytes()))
                }
                (_, Shape::Rows) => {
                    for (n, eight) in row.as_chunks_mut().0.iter_mut().enumerate() {
                        *eight = [load(bytes, at(8 * n)); 8];
                    }
                }
                (_, Shape::Columns) => {
                    for lane in 0..16 {
                        let dword = load(bytes, at(lane));
                        (row[lane], row[lane + 16]) = (dword, dword);
                    }
                }
                (_, Shape::Contiguous) => *row = Lanes::from_fn(|lane| load(&bytes[at(0)..][..128], 4 * lane)),
                (_, Shape::Scattered) => (0..32).for_each(|lane| row[lane] = load(bytes, at(lane))),
            }
        }
    }
}
