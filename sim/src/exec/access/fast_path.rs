//! The fast path for LDS and global accesses in which all lanes are active and lie in one contiguous slice of host
//! memory. That covers the inner loop of most kernels.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wavesim_isa::{Flags, Format, Instruction, Type};

use super::local::Lds;
use super::pattern::{LanePattern, RecentPatterns};
use super::spaces::Spaces;
use super::transfer::{Direction, Transfer};
use crate::exec::events::{Access, AccessKey};
use crate::exec::host::Host;
use crate::exec::scalar::Source;
use crate::exec::wave::Wave;

/// A part of each lane's data that is moved in one go: a dword, or for a load two consecutive dwords.
#[derive(Clone, Copy, Default)]
struct Piece {
    vgpr: u8,
    is_pair: bool,
    /// The distance from the lane's address.
    offset: u32,
}

/// What is added to the 32 bits in the address VGPR.
#[derive(Clone, Copy)]
enum Origin {
    Lds,
    /// If `is_wide`, the next VGPR holds the high 32 bits of the address.
    Global {
        base: Source,
        offset: i32,
        is_wide: bool,
    },
}

/// The field order is fixed, so that what an LDS load reads lies together.
#[repr(C)]
pub(in crate::exec) struct FastPath {
    pieces: [Piece; 4],
    piece_count: u8,
    address: u8,
    loads_lds_dwords: bool,
    /// The distance from a lane's address to the end of its furthest piece.
    reach: u32,
    pattern: RefCell<Rc<LanePattern>>,
    recent: Rc<RecentPatterns>,
    /// See [`Access::second`].
    second: Option<i32>,
    /// Where in the host's memory the last load from global memory began.
    last_window: Cell<usize>,
    /// The transfer at the first address.
    transfer: Transfer,
    origin: Origin,
}

impl FastPath {
    /// Returns `None` if the instruction has no fast path. `transfers` has one entry for each of its addresses.
    pub(super) fn new(
        instruction: &Instruction,
        transfers: &[Transfer],
        recent: &Rc<RecentPatterns>,
    ) -> Option<FastPath> {
        let (Transfer { direction, bytes, .. }, address) =
            (transfers[0], instruction.src[Instruction::ADDRESS].vgpr()?);
        let paired = instruction.opcode.has(Flags::TWO_ADDRESSES);
        let (origin, offsets) = match instruction.opcode.format() {
            _ if bytes < 4 && direction == Direction::Store || instruction.opcode.has(Flags::NO_ADDRESS) => {
                return None;
            }
            Format::Ds => (Origin::Lds, if paired { instruction.two_offsets() } else { [instruction.imm as u32; 2] }),
            Format::Global if direction == Direction::Load || bytes == 4 => {
                let base = Source::new(instruction.src[Instruction::BASE], Type::B64);
                (Origin::Global { base, offset: instruction.imm, is_wide: address.dwords == 2 }, [0; 2])
            }
            _ => return None,
        };
        let (mut pieces, mut count, mut reach) = ([Piece::default(); 4], 0, 0);
        for (transfer, offset) in transfers.iter().zip(offsets) {
            for (vgpr, offset) in transfer.reg.indices().zip((offset..).step_by(4)) {
                let continues = |last: &&mut Piece| {
                    !last.is_pair && (usize::from(last.vgpr) + 1, last.offset + 4) == (vgpr, offset)
                };
                match pieces[..count].last_mut().filter(continues).filter(|_| direction == Direction::Load) {
                    Some(last) => last.is_pair = true,
                    None => {
                        *pieces.get_mut(count)? = Piece { vgpr: vgpr as u8, is_pair: false, offset };
                        count += 1;
                    }
                }
                reach = reach.max(offset + bytes.min(4));
            }
        }
        let second = paired.then(|| offsets[1] as i32 - offsets[0] as i32);
        let (address, piece_count, pattern) = (address.first, count as u8, RefCell::new(recent.latest()));
        let loads_lds_dwords = matches!(origin, Origin::Lds) && direction == Direction::Load && bytes >= 4;
        Some(FastPath {
            transfer: transfers[0],
            loads_lds_dwords,
            origin,
            address,
            pieces,
            piece_count,
            reach,
            pattern,
            recent: recent.clone(),
            second,
            last_window: Cell::new(0),
        })
    }

    /// Does what [`run`](Self::run) does, but only for the commonest access, a load of whole dwords from LDS, and
    /// returns a key in place of a description. The caller should be compiled for the host.
    #[inline(always)]
    pub fn load_lds(&self, host: Host, wave: &mut Wave, lds: &mut Lds<'_>) -> Option<AccessKey> {
        match wave.layout.size.halves() {
            _ if !self.loads_lds_dwords => None,
            1 => self.load_lds_halves::<1>(host, wave, lds),
            _ => self.load_lds_halves::<2>(host, wave, lds),
        }
    }

    #[inline(always)]
    fn load_lds_halves<const HALVES: usize>(
        &self,
        host: Host,
        wave: &mut Wave,
        lds: &mut Lds<'_>,
    ) -> Option<AccessKey> {
        let pattern = &mut *self.pattern.borrow_mut();
        let (lowest, len) = self.match_lanes::<HALVES>(host, wave, pattern)?;
        self.load::<HALVES>(wave, pattern, lds.bytes(lowest, len)?);
        Some(AccessKey {
            pattern: pattern.id.get().copied(),
            first: lowest + u64::from(pattern.offsets(0)[0] + self.pieces[0].offset),
        })
    }

    /// Describes the load that [`load_lds`](Self::load_lds) has just done.
    #[inline]
    pub fn describe_load(&self, wave: &Wave, key: AccessKey, access: &mut Access) {
        let pattern = &self.pattern.borrow();
        let lowest = key.first - u64::from(pattern.offsets(0)[0] + self.pieces[0].offset);
        match wave.layout.size.halves() {
            1 => self.describe::<1>(lowest, pattern, access),
            _ => self.describe::<2>(lowest, pattern, access),
        }
    }

    /// Updates the pattern to that of the address VGPR. Returns its lowest address, and the bytes from there to the end of
    /// the access. Returns `None` unless all lanes are active.
    #[inline(always)]
    fn match_lanes<const HALVES: usize>(
        &self,
        host: Host,
        wave: &Wave,
        pattern: &mut Rc<LanePattern>,
    ) -> Option<(u64, u64)> {
        (0..HALVES).all(|half| wave.exec_half(half) == u32::MAX).then_some(())?;
        let lowest = pattern.fit::<HALVES>(wave, self.address);
        let lowest = lowest.unwrap_or_else(|| self.recent.learn(pattern, host, wave, self.address));
        Some((lowest.into(), u64::from(pattern.spread()) + u64::from(self.reach)))
    }

    /// Executes the access. Returns false if the fast path does not apply, and the general path must then do all of it.
    #[inline(always)]
    pub fn run(&self, host: Host, wave: &mut Wave, spaces: &mut Spaces<'_>, access: Option<&mut Access>) -> bool {
        host.run(
            #[inline(always)]
            move || match wave.layout.size.halves() {
                1 => self.run_halves::<1>(host, wave, spaces, access),
                _ => self.run_halves::<2>(host, wave, spaces, access),
            },
        )
        .is_some()
    }

    #[inline(always)]
    fn run_halves<const HALVES: usize>(
        &self,
        host: Host,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: Option<&mut Access>,
    ) -> Option<()> {
        let pattern = &mut *self.pattern.borrow_mut();
        let (lowest, len) = self.match_lanes::<HALVES>(host, wave, pattern)?;
        let start = self.origin::<HALVES>(wave)?.wrapping_add(lowest);
        if let Some(access) = access {
            self.describe::<HALVES>(start, pattern, access);
        }
        let window = match (self.origin, self.transfer.direction) {
            (Origin::Lds, Direction::Load) => spaces.lds.bytes(start, len)?,
            (Origin::Global { .. }, Direction::Load) => {
                spaces.global.bytes(start, len).inspect(|window| self.prefetch_next(pattern, window))?
            }
            (Origin::Lds, Direction::Store) => {
                self.store::<HALVES>(wave, pattern, spaces.lds.bytes(start, len)?);
                return Some(());
            }
            (Origin::Global { .. }, Direction::Store) => {
                for half in 0..HALVES {
                    let start = start.wrapping_add(pattern.offsets(half)[0].into());
                    let row = Some(wave.row(self.pieces[0].vgpr, half)).filter(|_| pattern.is_contiguous(half))?;
                    spaces.global.store(start, bytemuck::bytes_of(row)).ok()?;
                }
                return Some(());
            }
        };
        match self.transfer.bytes {
            ..4 => self.load_narrow(host, wave, pattern, window),
            _ => self.load::<HALVES>(wave, pattern, window),
        }
        Some(())
    }

    /// Prefetches for the next wave, which mostly loads as far beyond this one as this one does beyond the last. The host
    /// does not see that stride, since all statements share the code that loads.
    #[inline]
    fn prefetch_next(&self, pattern: &LanePattern, window: &[u8]) {
        let start = window.as_ptr().addr();
        pattern.prefetch(window, start.wrapping_sub(self.last_window.replace(start)));
    }

    /// The base that is added to the address VGPR, or `None` if the lanes differ in their high bits.
    #[inline(always)]
    fn origin<const HALVES: usize>(&self, wave: &Wave) -> Option<u64> {
        let Origin::Global { base, offset, is_wide } = self.origin else { return Some(0) };
        let (mut high, mut differences) = (0, 0);
        if is_wide {
            high = std::hint::black_box(wave.row(self.address + 1, 0)[0]);
            for half in 0..HALVES {
                differences = wave.row(self.address + 1, half).iter().fold(differences, |all, bits| all | bits ^ high);
            }
        }
        (differences == 0)
            .then(|| base.read(wave).wrapping_add(u64::from(high) << 32).wrapping_add_signed(offset.into()))
    }

    #[inline(always)]
    fn describe<const HALVES: usize>(&self, start: u64, pattern: &LanePattern, access: &mut Access) {
        access.reset(self.transfer.bytes);
        let id = pattern.id.get_or_init(|| {
            access.last_pattern = access.last_pattern.saturating_add(1);
            access.last_pattern
        });
        (access.second, access.pattern) = (self.second.map(i64::from), Some(*id));
        let space = if matches!(self.origin, Origin::Lds) { &mut access.lds } else { &mut access.global };
        *space = u64::MAX >> (64 - 32 * HALVES);
        let start = start.wrapping_add(self.pieces[0].offset.into());
        for (half, addresses) in access.addresses.as_chunks_mut::<32>().0.iter_mut().enumerate().take(HALVES) {
            for (address, place) in addresses.iter_mut().zip(*pattern.offsets(half)) {
                *address = start.wrapping_add(place.into());
            }
        }
    }

    #[inline(always)]
    fn load<const HALVES: usize>(&self, wave: &mut Wave, pattern: &LanePattern, window: &[u8]) {
        for half in 0..HALVES {
            for piece in &self.pieces[..self.piece_count.into()] {
                let window = &window[piece.offset as usize..];
                match piece.is_pair {
                    true => pattern.load_pair(half, window, wave.two_rows_mut(piece.vgpr, half)),
                    false => pattern.load(half, window, wave.row_mut(piece.vgpr, half)),
                }
            }
        }
    }

    #[inline(never)]
    fn load_narrow(&self, host: Host, wave: &mut Wave, pattern: &LanePattern, window: &[u8]) {
        let window = &window[self.pieces[0].offset as usize..];
        host.run(
            #[inline(always)]
            || {
                for half in 0..wave.layout.size.halves() {
                    match self.transfer.bytes {
                        1 => self.transfer.write_registers(&pattern.gather::<1>(half, window), wave, half),
                        _ => self.transfer.write_registers(&pattern.gather::<2>(half, window), wave, half),
                    }
                }
            },
        );
    }

    /// Stores dword by dword. Where lanes overlap, the hardware does not specify an order either.
    #[inline(always)]
    fn store<const HALVES: usize>(&self, wave: &Wave, pattern: &LanePattern, window: &mut [u8]) {
        for half in 0..HALVES {
            for piece in &self.pieces[..self.piece_count.into()] {
                pattern.store(half, &mut window[piece.offset as usize..], wave.row(piece.vgpr, half));
            }
        }
    }
}
