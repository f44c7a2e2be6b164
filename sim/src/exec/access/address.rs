//! The addressing modes of LDS, global, flat and scratch instructions.

use wavesim_isa::{Flags, Format, Instruction, Reg, Type};

use super::operands::vgpr;
use super::spaces::Spaces;
use crate::exec::apertures::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::exec::events::Access;
use crate::exec::host::Host;
use crate::exec::scalar::Source;
use crate::exec::wave::{Diagnostics, Lanes, Wave, lanes_of};

/// What each lane adds to the address.
#[derive(Clone, Copy)]
enum PerLane {
    Nothing,
    /// Four times the lane's number.
    Position,
    Dword(u8),
    Pair(u8),
}

#[derive(Clone, Copy)]
pub(in crate::exec) struct Addressing {
    format: Format,
    per_lane: PerLane,
    base: Source,
    /// The bits of `base` that are added to the address.
    base_mask: u64,
    offset: i64,
    second: Option<i64>,
}

impl Addressing {
    pub fn new(instruction: &Instruction) -> Option<Addressing> {
        let (opcode, address) = (instruction.opcode, instruction.src[Instruction::ADDRESS]);
        let per_lane = match address.vgpr() {
            _ if opcode.has(Flags::NO_ADDRESS) => PerLane::Position,
            Some(reg) if reg.dwords == 2 => PerLane::Pair(reg.first),
            _ => vgpr(address).map_or(PerLane::Nothing, PerLane::Dword),
        };
        let (base, base_mask) = match opcode.format() {
            Format::Ds if opcode.has(Flags::READS_M0) => (Source::Slot(Reg::M0), 0xffff),
            Format::Ds | Format::Flat => (Source::Constant(0), 0),
            Format::Global | Format::Scratch => (Source::new(instruction.src[Instruction::BASE], Type::B64), u64::MAX),
            _ => return None,
        };
        let (offset, second) = match opcode.has(Flags::TWO_ADDRESSES).then(|| instruction.two_offsets().map(i64::from))
        {
            Some([first, second]) => (first, Some(second - first)),
            None => (instruction.imm.into(), None),
        };
        Some(Addressing { format: opcode.format(), per_lane, base, base_mask, offset, second })
    }

    /// Fills in `access` with each lane's space and address.
    pub fn resolve(&self, host: Host, bytes: u32, wave: &mut Wave, spaces: &Spaces<'_>, access: &mut Access) {
        host.run(
            #[inline(always)]
            || {
                access.reset(bytes);
                access.second = self.second;
                let exec = wave.exec();
                match self.format {
                    Format::Ds => access.lds = exec,
                    Format::Scratch => access.scratch = exec,
                    _ => access.global = exec,
                }
                let halves = access.addresses.as_chunks_mut().0.iter_mut().take(wave.layout.size.halves());
                let mut highest = 0;
                for (half, addresses) in halves.enumerate() {
                    highest = highest.max(self.addresses(wave, half, addresses));
                }
                if self.format == Format::Flat {
                    self.sort_by_aperture(access);
                }
                // Most often no lane, active or not, comes near the end.
                let reach = u64::from(highest) + self.second.unwrap_or(0).max(0) as u64 + u64::from(bytes);
                let surely_inside = match self.format {
                    Format::Ds => reach <= spaces.lds.declared && self.second.is_none_or(|second| second >= 0),
                    Format::Scratch => reach <= spaces.scratch.size,
                    _ => access.lds | access.scratch == 0,
                };
                if !surely_inside {
                    mark_out_of_range(wave, spaces, access);
                }
                if self.format == Format::Scratch {
                    access.negative_offset = exec & !access.out_of_range & self.negative_registers(wave);
                }
            },
        );
    }

    /// Computes the addresses of 32 lanes. For LDS and scratch, whose addresses wrap at 32 bits, it also returns the
    /// highest.
    #[inline(always)]
    fn addresses(&self, wave: &Wave, half: usize, addresses: &mut [u64; 32]) -> u32 {
        let base = (self.base.read(wave) & self.base_mask).wrapping_add_signed(self.offset);
        let positions;
        let (low, high) = match self.per_lane {
            PerLane::Nothing => (&Lanes::ZERO, &Lanes::ZERO),
            PerLane::Dword(vgpr) => (wave.row(vgpr, half), &Lanes::ZERO),
            PerLane::Pair(vgpr) => (wave.row(vgpr, half), wave.row(vgpr + 1, half)),
            PerLane::Position => {
                positions = Lanes::from_fn(|lane| 4 * (32 * half + lane) as u32);
                (&positions, &Lanes::ZERO)
            }
        };
        let mut highest = 0;
        if matches!(self.format, Format::Ds | Format::Scratch) {
            let narrow = Lanes::from_fn(|lane| low[lane].wrapping_add(base as u32));
            for lane in 0..32 {
                highest = narrow[lane].max(highest);
                addresses[lane] = narrow[lane].into();
            }
        } else {
            let mut wide = [0; 32];
            for lane in 0..32 {
                wide[lane] = base.wrapping_add(u64::from(high[lane]) << 32 | u64::from(low[lane]));
            }
            *addresses = wide;
        }
        highest
    }

    /// The lanes of a scratch access in which the SGPR or the VGPR is negative.
    #[inline(always)]
    fn negative_registers(&self, wave: &Wave) -> u64 {
        let signs = |vgpr: u8, half: usize| {
            let row = wave.row(vgpr, half);
            u64::from((0..32).fold(0, |mask, lane| mask | (row[lane] >> 31) << lane)) << (32 * half)
        };
        match self.per_lane {
            _ if self.base.dword(wave) >> 31 != 0 => u64::MAX,
            PerLane::Dword(vgpr) => (0..wave.layout.size.halves()).map(|half| signs(vgpr, half)).sum(),
            _ => 0,
        }
    }

    /// Moves the lanes of a flat access that fall in an aperture to LDS or scratch. The hardware decides that before it
    /// adds the offset.
    fn sort_by_aperture(&self, access: &mut Access) {
        for lane in lanes_of(access.global) {
            let space = match access.addresses[lane].wrapping_add_signed(-self.offset) & !0xffff_ffff {
                SHARED_APERTURE => &mut access.lds,
                PRIVATE_APERTURE => &mut access.scratch,
                _ => continue,
            };
            *space |= 1 << lane;
            access.global &= !(1 << lane);
            access.addresses[lane] &= 0xffff_ffff;
        }
    }
}

fn mark_out_of_range(wave: &mut Wave, spaces: &Spaces<'_>, access: &mut Access) {
    let limits = [
        (access.lds, spaces.lds.declared, Diagnostics::LDS_OUT_OF_RANGE),
        (access.scratch, spaces.scratch.size, Diagnostics::SCRATCH_OUT_OF_RANGE),
    ];
    for (lanes, size, diagnostic) in limits {
        for lane in lanes_of(lanes) {
            let first = access.addresses[lane] as u32;
            let last = first.max(first.wrapping_add(access.second.unwrap_or(0) as u32));
            if u64::from(last) + u64::from(access.bytes) > size {
                access.out_of_range |= 1 << lane;
                wave.diagnostics |= diagnostic;
            }
        }
    }
}
