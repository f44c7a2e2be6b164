//! Addressing through a buffer descriptor. Out of bounds, loads give zero and stores vanish.

use wavesim_isa::{Format, Instruction, Type};

use super::operands::vgpr;
use super::spaces::{BadAccess, Spaces};
use super::transfer::Transfer;
use crate::exec::events::Access;
use crate::exec::host::Host;
use crate::exec::scalar::Source;
use crate::exec::wave::{Diagnostics, Wave};

/// The four SGPRs that describe a buffer.
#[derive(Clone, Copy)]
pub(super) struct Descriptor(u128);

impl Descriptor {
    pub fn read(wave: &Wave, first: u8) -> Descriptor {
        Descriptor(u128::from(wave.pair(first)) | u128::from(wave.pair(first + 2)) << 64)
    }

    fn field(self, lowest: u32, width: u32) -> u64 {
        (self.0 >> lowest) as u64 & ((1 << width) - 1)
    }

    pub fn base(self) -> u64 {
        self.field(0, 48)
    }

    pub fn stride(self) -> u64 {
        self.field(48, 14)
    }

    /// The element size, if swizzled.
    fn swizzle(self) -> Option<u64> {
        Some(self.field(62, 2)).filter(|&code| code != 0).map(|code| 2 << code)
    }

    pub fn records(self) -> u64 {
        self.field(64, 32)
    }

    /// What `DST_SEL` selects for channel `n`: 0 and 1 are constants, and 4 to 7 the components x to w.
    pub fn channel(self, n: usize) -> usize {
        self.field(96 + 3 * n as u32, 3) as usize
    }

    fn format(self) -> u8 {
        self.field(108, 6) as u8
    }

    fn index_stride(self) -> u64 {
        8 << self.field(117, 2)
    }

    fn adds_lane(self) -> bool {
        self.field(119, 1) != 0
    }

    fn bounds_mode(self) -> u64 {
        match self.field(124, 2) {
            3 if self.swizzle().is_some() && self.stride() != 0 => 0,
            mode => mode,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::exec) struct BufferAddressing {
    descriptor: u8,
    index: Option<u8>,
    offset: Option<u8>,
    soffset: Source,
    imm: u32,
    /// The format in the instruction, which a typed access uses in place of the descriptor's.
    format: Option<u8>,
}

/// An access's descriptor and lane operands, read before any register is written.
pub(super) struct Bound {
    pub descriptor: Descriptor,
    pub format: u8,
    exec: u64,
    lanes: usize,
    soffset: u64,
    indices: [u32; 64],
    offsets: [u32; 64],
}

impl BufferAddressing {
    pub fn new(instruction: &Instruction) -> Option<Self> {
        let (mods, first) = (instruction.mods, vgpr(instruction.src[Instruction::ADDRESS]));
        Some(Self {
            descriptor: instruction.src[Instruction::BASE].reg()?.first,
            index: first.filter(|_| mods.idxen),
            offset: first.filter(|_| mods.offen).map(|first| first + u8::from(mods.idxen)),
            soffset: Source::new(instruction.src[Instruction::SOFFSET], Type::B32),
            imm: instruction.imm as u32,
            format: (instruction.opcode.format() == Format::Mtbuf).then_some(mods.format),
        })
    }

    pub(super) fn bind(&self, wave: &mut Wave) -> Bound {
        let descriptor = Descriptor::read(wave, self.descriptor);
        let (format, lanes) = (self.format.unwrap_or(descriptor.format()), wave.layout.size.lanes());
        let unbound = format == 0 && !descriptor.adds_lane();
        if unbound && wave.exec() != 0 {
            wave.diagnostics |= Diagnostics::UNBOUND_BUFFER;
        }
        let values = |vgpr: Option<u8>| {
            let mut values = [0; 64];
            for (half, values) in values.as_chunks_mut().0.iter_mut().enumerate().take(lanes / 32) {
                *values = vgpr.map_or([0; 32], |vgpr| wave.row(vgpr, half).0);
            }
            values
        };
        let (mut indices, mut offsets) = (values(self.index), values(self.offset));
        for lane in 0..lanes {
            indices[lane] = indices[lane].wrapping_add(lane as u32 * u32::from(descriptor.adds_lane()));
            offsets[lane] = offsets[lane].wrapping_add(self.imm);
        }
        let exec = if unbound { 0 } else { wave.exec() };
        Bound { descriptor, format, exec, lanes, soffset: self.soffset.dword(wave).into(), indices, offsets }
    }

    /// Executes a load or store. The hardware bounds-checks and swizzles a wide access dword by dword.
    pub fn transfer(
        &self,
        host: Host,
        transfer: &Transfer,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: &mut Access,
    ) -> Result<(), BadAccess> {
        let bound = self.bind(wave);
        bound.resolve(0, transfer.bytes, access);
        let in_one_piece = || bound.descriptor.swizzle().is_none() && access.global == bound.in_bounds(0, 4);
        if transfer.bytes <= 4 || in_one_piece() {
            return transfer.run(host, wave, spaces, access, 0);
        }
        // The first dword goes last, so that it is the one that observers see.
        for n in (0..transfer.bytes / 4).rev() {
            bound.resolve(4 * n, 4, access);
            transfer.dword(n).run(host, wave, spaces, access, 0)?;
        }
        access.is_incomplete = true;
        Ok(())
    }
}

impl Bound {
    /// The active lanes whose `bytes` bytes from `skip` are inside the buffer.
    fn in_bounds(&self, skip: u32, bytes: u32) -> u64 {
        let (records, unlimited) = (self.descriptor.records(), u64::MAX);
        let (index_limit, end_limit) = match self.descriptor.bounds_mode() {
            0 => (records, self.descriptor.stride()),
            1 => (records, unlimited),
            2 => (if records == 0 { 0 } else { unlimited }, unlimited),
            _ => (unlimited, records.saturating_sub(self.soffset)),
        };
        let mut inside = 0;
        for lane in 0..self.lanes {
            let end = u64::from(self.offsets[lane].wrapping_add(skip)) + u64::from(bytes);
            inside |= u64::from((u64::from(self.indices[lane]) < index_limit) & (end <= end_limit)) << lane;
        }
        inside & self.exec
    }

    pub fn resolve(&self, skip: u32, bytes: u32, access: &mut Access) {
        access.reset(bytes);
        access.global = self.in_bounds(skip, bytes);
        let (base, stride) = (self.descriptor.base() + self.soffset, self.descriptor.stride());
        let (swizzle, group) = (self.descriptor.swizzle(), self.descriptor.index_stride());
        for lane in 0..self.lanes {
            let (index, offset) = (u64::from(self.indices[lane]), u64::from(self.offsets[lane].wrapping_add(skip)));
            access.addresses[lane] = base
                + match swizzle {
                    None => index * stride + offset,
                    Some(size) => {
                        (index / group * stride + offset / size * size) * group + index % group * size + offset % size
                    }
                };
        }
    }
}
