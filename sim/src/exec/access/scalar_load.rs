//! Scalar loads.

use wavesim_isa::{Flags, Instruction, Reg, Type};

use super::buffer::Descriptor;
use super::spaces::BadAccess;
use crate::exec::events::Access;
use crate::exec::scalar::Source;
use crate::exec::wave::Wave;
use crate::memory::Memory;

#[derive(Clone, Copy)]
pub(in crate::exec) struct ScalarLoad {
    dst: Reg,
    base: u8,
    through_descriptor: bool,
    soffset: Source,
    imm: i64,
}

impl ScalarLoad {
    pub fn new(instruction: &Instruction) -> Option<ScalarLoad> {
        Some(ScalarLoad {
            dst: instruction.dst.reg()?,
            base: instruction.src[Instruction::BASE].reg()?.first,
            through_descriptor: instruction.opcode.has(Flags::DESCRIPTOR),
            soffset: Source::new(instruction.src[Instruction::SOFFSET], Type::B32),
            imm: instruction.imm.into(),
        })
    }

    pub fn run(&self, wave: &mut Wave, memory: &mut Memory, access: &mut Access) -> Result<(), BadAccess> {
        // The hardware drops the low two bits of each part before it adds them, so they never carry.
        let signed_offset = i64::from(self.soffset.dword(wave) & !3) + (self.imm & !3);
        let offset = signed_offset as u64;
        let mut bytes = 4 * u32::from(self.dst.dwords);
        let base = if self.through_descriptor {
            let descriptor = Descriptor::read(wave, self.base);
            let size = descriptor.stride().max(1) * descriptor.records();
            bytes = size.saturating_sub(offset).next_multiple_of(4).min(bytes.into()) as u32;
            descriptor.base()
        } else {
            wave.pair(self.base)
        };
        let address = (base & !3).wrapping_add(offset);
        access.reset(bytes);
        (access.global, access.addresses[0]) = ((bytes > 0).into(), address);
        access.negative_offset = (signed_offset < 0).into();
        self.load(wave, memory, address, bytes)
    }

    #[inline(always)]
    pub(super) fn load(&self, wave: &mut Wave, memory: &mut Memory, address: u64, bytes: u32) -> Result<(), BadAccess> {
        let whole = memory.bytes(address, bytes.into()).filter(|_| bytes == 4 * u32::from(self.dst.dwords));
        match whole {
            Some(data) => self.write(data, wave),
            None => self.write(&Self::load_in_part(address, bytes, memory)?, wave),
        }
        Ok(())
    }

    /// Loads data that is not all in one slice. What lies beyond `bytes`, or just beyond a buffer's end, reads as zero.
    #[cold]
    fn load_in_part(address: u64, bytes: u32, memory: &mut Memory) -> Result<[u8; 64], BadAccess> {
        let mut data = [0; 64];
        if let Err(error) = memory.load(address, &mut data[..bytes as usize]) {
            // Compilers widen a scalar load within its alignment, so it may run a little past a buffer's end.
            let last_block = (address.wrapping_add(u64::from(bytes) - 1) & !15).max(address);
            if [address, last_block].iter().any(|&at| memory.load(at, &mut [0]).is_err()) {
                return Err(BadAccess { lane: None, address, bytes, verb: "reads", error: Some(error) });
            }
        }
        Ok(data)
    }

    #[inline(always)]
    fn write(&self, data: &[u8], wave: &mut Wave) {
        if !self.dst.is_null() {
            for (scalar, dword) in wave.scalars[self.dst.indices()].iter_mut().zip(data.as_chunks().0) {
                *scalar = u32::from_le_bytes(*dword);
            }
        }
    }
}
