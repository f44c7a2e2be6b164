//! Memory instructions.
//!
//! Each runs in two stages: its addressing mode sorts the lanes into spaces and gives each an
//! address (an [`Access`]), and then its action moves data without knowing the mode.

mod address;
mod atomic;
mod buffer;
mod fast_path;
mod format;
mod local;
mod operands;
mod pattern;
mod scalar_load;
mod spaces;
mod stray;
mod transfer;

use std::rc::Rc;

use wavesim_isa::Opcode::*;
use wavesim_isa::{Class, Family, Flags, Format, Instruction, Operand, Reg};

pub(super) use local::{LdsPool, Scratch};
pub(super) use pattern::RecentPatterns;
pub(super) use spaces::{BadAccess, Spaces};

use self::address::Addressing;
use self::atomic::Atomic;
use self::buffer::BufferAddressing;
use self::fast_path::FastPath;
use self::local::Lds;
use self::operands::vgpr;
use self::scalar_load::ScalarLoad;
use self::transfer::Transfer;
use super::events::Access;
use super::host::Host;
use super::vector::permute_lanes;
use super::wave::{Lanes, Wave, lanes_of};
use crate::meaning::swizzle_source;

/// A decoded memory instruction. The field order is fixed, so that what the fast path reads shares a cache line.
#[repr(C)]
pub(super) struct MemoryOp {
    /// Whether it can change memory.
    pub stores: bool,
    pub is_flat: bool,
    /// Tried first. It handles most accesses.
    pub fast_path: Option<FastPath>,
    action: Action,
}

impl MemoryOp {
    /// `None` if the instruction has no meaning here.
    pub fn new(
        instruction: &Instruction,
        host: Host,
        canonical_nans: bool,
        patterns: &Rc<RecentPatterns>,
    ) -> Option<MemoryOp> {
        let (action, class) = (Action::new(instruction, canonical_nans)?, instruction.opcode.class());
        let stores = matches!(class, Class::LdsStore | Class::LdsAtomic | Class::VmemStore | Class::VmemAtomic);
        let fast_path = match &action {
            _ if host == Host::SCALAR => None,
            Action::Transfer(_, transfer) => FastPath::new(instruction, &[*transfer], patterns),
            Action::TransferPair(_, pair) => FastPath::new(instruction, pair, patterns),
            _ => None,
        };
        Some(MemoryOp { fast_path, stores, is_flat: instruction.opcode.format() == Format::Flat, action })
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
        let done = self
            .fast_path
            .as_ref()
            .is_some_and(|fast_path| fast_path.run(host, wave, spaces, observed.then_some(access)));
        if done { Ok(()) } else { self.action.run(host, wave, spaces, access) }
    }
}

/// The general path of a memory instruction.
enum Action {
    Transfer(Addressing, Transfer),
    /// The two-address LDS forms.
    TransferPair(Addressing, [Transfer; 2]),
    Atomic(Addressing, Atomic),
    ExchangePair(Addressing, Box<[Atomic; 2]>),
    BufferTransfer(BufferAddressing, Transfer),
    BufferAtomic(BufferAddressing, Atomic),
    BufferFormat(BufferAddressing, format::Conversion),
    /// `ds_append` and `ds_consume`: adds this much for each active lane.
    Counter {
        offset: u32,
        step: i32,
        dst: u8,
    },
    Permute(Box<Instruction>),
    ScalarLoad(ScalarLoad),
}

impl Action {
    fn new(instruction: &Instruction, canonical_nans: bool) -> Option<Action> {
        let atomic = |instruction: &Instruction| Atomic::new(instruction, canonical_nans);
        let (opcode, class) = (instruction.opcode, instruction.opcode.class());
        let is_atomic = matches!(class, Class::LdsAtomic | Class::VmemAtomic);
        Some(match opcode {
            _ if class == Class::ScalarLoad => Action::ScalarLoad(ScalarLoad::new(instruction)?),
            _ if class == Class::LdsPermute => Action::Permute(Box::new(*instruction)),
            ds_append | ds_consume => Action::Counter {
                offset: instruction.imm as u32,
                step: if opcode == ds_append { 1 } else { -1 },
                dst: vgpr(instruction.dst)?,
            },
            _ if opcode.has(Flags::DESCRIPTOR) => {
                let addressing = BufferAddressing::new(instruction)?;
                match () {
                    _ if is_atomic => Action::BufferAtomic(addressing, atomic(instruction)?),
                    _ if matches!(opcode.family(), Family::Formatted(_)) => {
                        Action::BufferFormat(addressing, format::Conversion::new(instruction)?)
                    }
                    _ => Action::BufferTransfer(addressing, Transfer::new(instruction)?),
                }
            }
            _ if opcode.has(Flags::TWO_ADDRESSES) => {
                let (addressing, halves) = (Addressing::new(instruction)?, split_pair(instruction));
                match is_atomic {
                    true => Action::ExchangePair(addressing, Box::new([atomic(&halves[0])?, atomic(&halves[1])?])),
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

/// Executes `ds_append` or `ds_consume`. The hardware updates LDS once for the wave, so the access is reported as that
/// of the first active lane.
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

/// Executes `ds_swizzle`, `ds_permute` or `ds_bpermute`. They move data only within 32 lanes, even in a wave64.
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
