//! Memory instructions.
//!
//! Each runs in two stages: its addressing mode sorts the lanes into spaces and gives each an
//! address (an [`Access`]), and then its action moves data without knowing the mode.

mod address;
mod atomic;
mod buffer;
mod direct;
mod format;
mod local;
mod pattern;
mod scalar_load;
mod transfer;

use wavesim_isa::Opcode::*;
use wavesim_isa::{Class, Flags, Format, Instruction, Operand, Reg, Type};

pub(super) use local::{LdsPool, Scratch};

use self::address::Addressing;
use self::atomic::Atomic;
use self::buffer::BufferAddressing;
use self::direct::Direct;
use self::local::Lds;
use self::scalar_load::ScalarLoad;
use self::transfer::Transfer;
use super::Access;
use super::host::Host;
use super::vector::{permute_lanes, swizzle_source};
use super::wave::{Lanes, Wave, lanes_of};
use crate::memory::{Memory, Refusal};
use crate::{Fault, FaultKind};

/// Flat addresses from these bases, for 4 GiB, mean LDS and scratch.
pub(super) const SHARED_APERTURE: u64 = 1 << 48;
pub(super) const PRIVATE_APERTURE: u64 = 2 << 48;

/// All that a wave can address.
pub(super) struct Spaces<'a> {
    pub global: &'a mut Memory,
    pub lds: Lds<'a>,
    pub scratch: &'a mut Scratch,
}

/// A lane's access that went wrong.
pub(super) struct BadAccess {
    /// Absent for a scalar load.
    lane: Option<usize>,
    address: u64,
    bytes: u32,
    verb: &'static str,
    /// Absent for a misaligned atomic.
    refusal: Option<Refusal>,
}

impl BadAccess {
    #[cold]
    pub fn into_fault(self, at: usize, memory: &Memory) -> Fault {
        let BadAccess { lane, address, bytes, verb, refusal } = self;
        let who = lane.map_or_else(|| "a scalar load".to_owned(), |lane| format!("lane {lane}"));
        let cause = match refusal {
            Some(Refusal::Unmapped) => format!("nothing is mapped there ({})", memory.describe(address)),
            Some(Refusal::ReadOnly) => format!("that is read-only ({})", memory.describe(address)),
            Some(Refusal::Full) => "the kernel has touched 2 GiB of a buffer with no size; give it one".to_owned(),
            None => "an atomic must be aligned to its size".to_owned(),
        };
        let kind = if refusal == Some(Refusal::Full) { FaultKind::Budget } else { FaultKind::Memory };
        Fault { kind, at, message: format!("{who} {verb} {bytes} bytes at {address:#x}: {cause}") }
    }
}

/// A memory instruction, decoded. In the order written, so that what the short way needs lies together.
#[repr(C)]
pub(super) struct MemoryOp {
    /// Whether it can change memory.
    pub stores: bool,
    pub loads_lds: bool,
    pub is_flat: bool,
    /// A shorter way, which is open to most accesses.
    pub direct: Option<Direct>,
    action: Action,
}

impl MemoryOp {
    /// `None` if the instruction has no meaning here.
    pub fn new(instruction: &Instruction, host: Host, canonical_nans: bool) -> Option<MemoryOp> {
        let (action, class) = (Action::new(instruction, canonical_nans)?, instruction.opcode.class());
        let stores = matches!(class, Class::LdsStore | Class::LdsAtomic | Class::VmemStore | Class::VmemAtomic);
        let direct = match &action {
            _ if host == Host::SCALAR => None,
            Action::Transfer(_, transfer) => Direct::new(instruction, &[*transfer]),
            Action::TransferPair(_, pair) => Direct::new(instruction, pair),
            _ => None,
        };
        Some(MemoryOp {
            direct,
            stores,
            loads_lds: class == Class::LdsLoad,
            is_flat: instruction.opcode.format() == Format::Flat,
            action,
        })
    }

    /// Executes the instruction. What `access` holds afterwards means something only if it is `observed`.
    #[inline(always)]
    pub fn run(
        &self,
        host: Host,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: &mut Access,
        observed: bool,
    ) -> Result<(), BadAccess> {
        let done =
            self.direct.as_ref().is_some_and(|direct| direct.run(host, wave, spaces, observed.then_some(access)));
        if done { Ok(()) } else { self.action.run(host, wave, spaces, access) }
    }
}

enum Action {
    Transfer(Addressing, Transfer),
    /// The two-address LDS forms.
    TransferPair(Addressing, [Transfer; 2]),
    Atomic(Addressing, Atomic),
    ExchangePair(Addressing, [Atomic; 2]),
    BufferTransfer(BufferAddressing, Transfer),
    BufferAtomic(BufferAddressing, Atomic),
    BufferFormat(BufferAddressing, format::Conversion),
    /// `ds_append` and `ds_consume`: adds this much for each active lane.
    Counter {
        offset: u32,
        step: i32,
        dst: u8,
    },
    Permute(Instruction),
    ScalarLoad(ScalarLoad),
}

fn vgpr(operand: Operand) -> Option<u8> {
    operand.vgpr().map(|reg| reg.first)
}

impl Action {
    fn new(instruction: &Instruction, canonical_nans: bool) -> Option<Action> {
        let atomic = |instruction: &Instruction| Atomic::new(instruction, canonical_nans);
        let (opcode, class) = (instruction.opcode, instruction.opcode.class());
        let is_atomic = matches!(class, Class::LdsAtomic | Class::VmemAtomic);
        Some(match opcode {
            _ if class == Class::ScalarLoad => Action::ScalarLoad(ScalarLoad::new(instruction)?),
            _ if class == Class::LdsPermute => Action::Permute(*instruction),
            ds_append | ds_consume => Action::Counter {
                offset: instruction.imm as u32,
                step: if opcode == ds_append { 1 } else { -1 },
                dst: vgpr(instruction.dst)?,
            },
            _ if opcode.has(Flags::DESCRIPTOR) => {
                let addressing = BufferAddressing::new(instruction)?;
                match () {
                    _ if is_atomic => Action::BufferAtomic(addressing, atomic(instruction)?),
                    _ if opcode.name().contains("format") => {
                        Action::BufferFormat(addressing, format::Conversion::new(instruction)?)
                    }
                    _ => Action::BufferTransfer(addressing, Transfer::new(instruction)?),
                }
            }
            _ if opcode.has(Flags::TWO_ADDRESSES) => {
                let (addressing, halves) = (Addressing::new(instruction)?, split_pair(instruction));
                match is_atomic {
                    true => Action::ExchangePair(addressing, [atomic(&halves[0])?, atomic(&halves[1])?]),
                    false => Action::TransferPair(addressing, [Transfer::new(&halves[0])?, Transfer::new(&halves[1])?]),
                }
            }
            _ if is_atomic => Action::Atomic(Addressing::new(instruction)?, atomic(instruction)?),
            _ => Action::Transfer(Addressing::new(instruction)?, Transfer::new(instruction)?),
        })
    }

    #[inline(never)]
    fn run(&self, host: Host, wave: &mut Wave, spaces: &mut Spaces<'_>, access: &mut Access) -> Result<(), BadAccess> {
        match self {
            Action::Transfer(addressing, transfer) => {
                addressing.resolve(host, transfer.bytes, wave, spaces, access);
                transfer.run(host, wave, spaces, access, 0)
            }
            Action::TransferPair(addressing, [first, second]) => {
                addressing.resolve(host, first.bytes, wave, spaces, access);
                first.run(host, wave, spaces, access, 0)?;
                second.run(host, wave, spaces, access, access.second.unwrap_or(0) as u32)
            }
            Action::Atomic(addressing, atomic) => {
                addressing.resolve(host, atomic.bytes, wave, spaces, access);
                atomic.run(host, wave, spaces, access)
            }
            Action::ExchangePair(addressing, pair) => {
                addressing.resolve(host, pair[0].bytes, wave, spaces, access);
                atomic::exchange_pair(pair, wave, spaces, access)
            }
            Action::BufferTransfer(addressing, transfer) => addressing.transfer(host, transfer, wave, spaces, access),
            Action::BufferAtomic(addressing, atomic) => {
                addressing.bind(wave).resolve(0, atomic.bytes, access);
                atomic.run(host, wave, spaces, access)
            }
            Action::BufferFormat(addressing, conversion) => {
                conversion.run(&addressing.bind(wave), wave, spaces, access)
            }
            Action::ScalarLoad(load) => load.run(wave, spaces.global, access),
            Action::Counter { offset, step, dst } => {
                count_lanes(*offset, *step, *dst, wave, &mut spaces.lds, access);
                Ok(())
            }
            Action::Permute(instruction) => {
                access.reset(4);
                (0..wave.layout.size.halves()).for_each(|half| permute(instruction, wave, half));
                Ok(())
            }
        }
    }
}

/// The two single accesses of a two-address form, apart from their offsets.
fn split_pair(instruction: &Instruction) -> [Instruction; 2] {
    [0, 1].map(|n| {
        let half = |reg: Reg| Reg::vector(reg.first + n * reg.dwords / 2, reg.dwords / 2).into();
        let mut single = Instruction { dst: instruction.dst.vgpr().map_or(Operand::None, half), ..*instruction };
        single.src[Instruction::DATA] = instruction.src[Instruction::DATA + usize::from(n)];
        single
    })
}

/// The hardware does this once for the wave; the access is shown as the first active lane's.
fn count_lanes(offset: u32, step: i32, dst: u8, wave: &mut Wave, lds: &mut Lds, access: &mut Access) {
    let (exec, address) = (wave.exec(), offset + (wave.scalar(Reg::M0) & 0xffff));
    access.reset(4);
    access.lds = exec & exec.wrapping_neg();
    access.addresses = [address.into(); 64];
    access.out_of_range = if u64::from(address) + 4 > lds.declared { access.lds } else { 0 };
    let old = u32::from_le_bytes(lds.load(address));
    lds.store(address, &old.wrapping_add_signed(step * exec.count_ones() as i32).to_le_bytes());
    lanes_of(exec).for_each(|lane| wave.set_vgpr(dst, lane, old));
}

/// These stay within 32 lanes, even in a wave64.
fn permute(instruction: &Instruction, wave: &mut Wave, half: usize) {
    let (Some(dst), Some(first)) = (vgpr(instruction.dst), vgpr(instruction.src[Instruction::ADDRESS])) else { return };
    let (exec, offset) = (wave.exec_half(half), instruction.imm as u32);
    let first = wave.row(first, half);
    let data = vgpr(instruction.src[Instruction::DATA]).map_or(first, |data| wave.row(data, half));
    let addressed = Lanes::from_fn(|lane| first[lane].wrapping_add(offset) >> 2 & 31);
    let moved = match instruction.opcode {
        ds_swizzle_b32 => permute_lanes(first, &Lanes::from_fn(|lane| swizzle_source(offset, lane as u32)), exec).0,
        ds_bpermute_b32 => permute_lanes(data, &addressed, exec).0,
        _ => {
            let mut scattered = Lanes::ZERO;
            lanes_of(exec).for_each(|lane| scattered[addressed[lane] as usize] = data[lane]);
            scattered
        }
    };
    wave.row_mut(dst, half).update(&moved, exec);
}

/// The type of a memory instruction's data in its registers.
fn data_type(instruction: &Instruction) -> Option<Type> {
    let info = instruction.opcode.info();
    info.dst.or(info.src.first().copied())
}
