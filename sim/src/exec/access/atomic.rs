//! Atomics. Lanes take their turns in order, which is one of the orders that the hardware allows.

use wavesim_isa::{Family, Instruction, Reg, Type, Update, WaveSize};

use super::local::Lds;
use super::spaces::{BadAccess, Spaces};
use crate::exec::events::Access;
use crate::exec::host::Host;
use crate::exec::math::{Float, float, nan};
use crate::exec::wave::{Lanes, Wave, lanes_of};
use crate::memory::AccessError;

/// The new value from the old one and the two data operands. A 32-bit result is cut to size afterwards.
type UpdateFn = fn(u64, u64, u64) -> u64;

#[derive(Clone, Copy)]
pub(in crate::exec) struct Atomic {
    pub bytes: u32,
    update: UpdateFn,
    is_float: bool,
    /// A float sum, minimum or maximum. The other float atomics store one of their operands as it is.
    is_float_arithmetic: bool,
    canonical_nans: bool,
    /// The first VGPR of each operand.
    data: [u8; 2],
    dst: Option<u8>,
}

fn on_floats<F: Float>(old: u64, data: u64, function: impl Fn(F, F) -> F) -> u64 {
    function(F::with_bits(old), F::with_bits(data)).bits()
}

fn add_floats(a: f32, b: f32) -> f32 {
    if (a + b).nan() { nan::of_two(a, b, true) } else { a + b }
}

fn compare_floats<F: Float>(old: u64, new: u64, expected: u64) -> u64 {
    if F::with_bits(old).widen() == F::with_bits(expected).widen() { new } else { old }
}

/// The same operations serve LDS, global, flat and buffer opcodes.
fn update_fn(update: Update, is_wide: bool) -> UpdateFn {
    use Update::*;
    match (update, is_wide) {
        (Swap, _) => |_, a, _| a,
        (CompareSwapFloat, false) => compare_floats::<f32>,
        (CompareSwapFloat, true) => compare_floats::<f64>,
        (CompareSwap, _) => |old, a, b| if old == b { a } else { old },
        (AddFloat, _) => |old, a, _| on_floats(old, a, add_floats),
        (Add, _) => |old, a, _| old.wrapping_add(a),
        (Sub, _) => |old, a, _| old.wrapping_sub(a),
        (ReverseSub, _) => |old, a, _| a.wrapping_sub(old),
        (SaturatingSub, _) => |old, a, _| old.saturating_sub(a),
        (Increment, _) => |old, a, _| if old >= a { 0 } else { old + 1 },
        (Decrement, _) => |old, a, _| if old == 0 || old > a { a } else { old - 1 },
        (Wrap, _) => |old, a, b| if old >= a { old - a } else { old + b },
        (And, _) => |old, a, _| old & a,
        (Or, _) => |old, a, _| old | a,
        (Xor, _) => |old, a, _| old ^ a,
        (MaskedOr, _) => |old, a, b| old & !a | b,
        (MinFloat, false) => |old, a, _| on_floats(old, a, |old: f32, a| float::min(old, a, true)),
        (MaxFloat, false) => |old, a, _| on_floats(old, a, |old: f32, a| float::max(old, a, true)),
        (MinFloat, true) => |old, a, _| on_floats(old, a, |old: f64, a| float::min(old, a, true)),
        (MaxFloat, true) => |old, a, _| on_floats(old, a, |old: f64, a| float::max(old, a, true)),
        (MinSigned, false) => |old, a, _| (old as i32).min(a as i32) as u64,
        (MaxSigned, false) => |old, a, _| (old as i32).max(a as i32) as u64,
        (MinSigned, true) => |old, a, _| (old as i64).min(a as i64) as u64,
        (MaxSigned, true) => |old, a, _| (old as i64).max(a as i64) as u64,
        (MinUnsigned, _) => |old, a, _| old.min(a),
        (MaxUnsigned, _) => |old, a, _| old.max(a),
        (ConditionalSwap, _) => |old, a, _| {
            let replaced = (a >> 31 & 0x1_0000_0001) * 0xffff_ffff;
            old & !replaced | a & replaced & 0x7fff_ffff_7fff_ffff
        },
    }
}

impl Atomic {
    pub fn new(instruction: &Instruction, canonical_nans: bool) -> Option<Atomic> {
        let info = instruction.opcode.info();
        let Family::Atomic(update) = info.family else { return None };
        // The result of a two-address form holds two elements, and the data of a compare-and-swap outside LDS does.
        let element = if info.class.is_lds() { *info.src.first()? } else { info.dst? };
        let bytes = 4 * element.dwords(WaveSize::Wave32);
        let is_float_arithmetic = matches!(update, Update::AddFloat | Update::MinFloat | Update::MaxFloat);
        let data: Reg = instruction.src[Instruction::DATA].vgpr()?;
        // Outside LDS, a second operand is the upper half of the data.
        let second =
            instruction.src[Instruction::DATA1].vgpr().map_or(data.first + (data.dwords - bytes / 4), |reg| reg.first);
        Some(Atomic {
            bytes: bytes.into(),
            update: update_fn(update, bytes == 8),
            is_float: is_float_arithmetic || update == Update::CompareSwapFloat,
            canonical_nans,
            is_float_arithmetic,
            data: [data.first, second],
            dst: instruction.dst.vgpr().map(|reg| reg.first),
        })
    }

    pub fn run(&self, host: Host, wave: &mut Wave, spaces: &mut Spaces<'_>, access: &Access) -> Result<(), BadAccess> {
        if self.bytes == 4 && !self.is_float && access.lds == wave.exec() && host != Host::SCALAR {
            self.update_lds_dwords(wave, &mut spaces.lds, access);
            return Ok(());
        }
        for lane in lanes_of(wave.exec()) {
            let old = self.apply(wave, spaces, access, lane, access.addresses[lane])?;
            self.give_back(wave, lane, old);
        }
        Ok(())
    }

    /// The fast path for 32-bit integer atomics in LDS, the commonest kind.
    fn update_lds_dwords(&self, wave: &mut Wave, lds: &mut Lds<'_>, access: &Access) {
        for half in 0..wave.layout.size.halves() {
            let ([a, b], exec) = (self.data.map(|vgpr| wave.row(vgpr, half)), wave.exec_half(half));
            let mut old = Lanes::ZERO;
            for lane in lanes_of(exec) {
                let address = access.addresses[32 * half + lane] as u32 & !3;
                old[lane] = u32::from_le_bytes(lds.load(address));
                let new = (self.update)(old[lane].into(), a[lane].into(), b[lane].into());
                lds.store(address, &(new as u32).to_le_bytes());
            }
            if let Some(dst) = self.dst {
                wave.row_mut(dst, half).update(&old, exec);
            }
        }
    }

    fn give_back(&self, wave: &mut Wave, lane: usize, old: u64) {
        if let Some(dst) = self.dst {
            (0..self.bytes / 4).for_each(|n| wave.set_vgpr(dst + n as u8, lane, (old >> (32 * n)) as u32));
        }
    }

    /// Updates memory for one lane, and returns the old value.
    fn apply(
        &self,
        wave: &Wave,
        spaces: &mut Spaces<'_>,
        access: &Access,
        lane: usize,
        address: u64,
    ) -> Result<u64, BadAccess> {
        let wide = self.bytes == 8;
        let [a, b] = self.data.map(|vgpr| {
            u64::from(wave.vgpr(vgpr, lane)) | if wide { u64::from(wave.vgpr(vgpr + 1, lane)) << 32 } else { 0 }
        });
        // Only LDS follows the mode for denormals.
        let in_lds = access.lds >> lane & 1 != 0;
        let flushes = self.is_float && in_lds && wave.mode.flushes_inputs(if wide { Type::F64 } else { Type::F32 });
        let flush = |bits: u64| match (flushes, wide) {
            (false, _) => bits,
            (true, false) => f32::with_bits(bits).flushed().bits(),
            (true, true) => f64::with_bits(bits).flushed().bits(),
        };
        let sign = 1 << (8 * self.bytes - 1);
        let canonical = |bits: u64| match (self.canonical_nans, wide) {
            (false, _) => bits,
            (true, false) => f32::with_bits(bits).canonical().bits(),
            (true, true) => f64::with_bits(bits).canonical().bits(),
        };
        let update = |old| match self.is_float_arithmetic {
            // Of two NaNs, LDS passes on that of the data.
            true if in_lds => canonical(flush((self.update)(flush(a), flush(old), 0))),
            true => canonical((self.update)(old, a, 0)),
            // A compare sees denormals as zeros, but leaves or stores them whole.
            false if flushes && flush(old) & !sign == 0 && flush(b) & !sign == 0 => a,
            false => (self.update)(old, a, b),
        };
        let bad = |error| BadAccess { lane: Some(lane), address, bytes: self.bytes, verb: "updates", error };
        if access.global >> lane & 1 != 0 && !address.is_multiple_of(self.bytes.into()) {
            return Err(bad(None));
        }
        let modify = if wide { modify::<8> } else { modify::<4> };
        modify(spaces, access, lane, address, &update).map_err(|error| bad(Some(error)))
    }
}

fn modify<const B: usize>(
    spaces: &mut Spaces<'_>,
    access: &Access,
    lane: usize,
    address: u64,
    update: &dyn Fn(u64) -> u64,
) -> Result<u64, AccessError> {
    let number = |bytes: [u8; B]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let updated = |old: [u8; B]| -> [u8; B] { bytemuck::pod_read_unaligned(&update(number(old)).to_le_bytes()[..B]) };
    let (is_in, local) = (|lanes: u64| lanes >> lane & 1 != 0, address as u32 & !(B as u32 - 1));
    let mut old = [0; B];
    if is_in(access.global) {
        spaces.global.load(address, &mut old)?;
        spaces.global.store(address, &updated(old))?;
    } else if is_in(access.lds) {
        old = spaces.lds.load(local);
        spaces.lds.store(local, &updated(old));
    } else if is_in(access.scratch) {
        old = spaces.scratch.load(lane, local);
        spaces.scratch.store(lane, local, &updated(old));
    }
    Ok(number(old))
}

/// `ds_storexchg_2addr`: both data operands are read before either result is written.
pub(super) fn exchange_pair(
    pair: &[Atomic; 2],
    wave: &mut Wave,
    spaces: &mut Spaces<'_>,
    access: &Access,
) -> Result<(), BadAccess> {
    for lane in lanes_of(wave.exec()) {
        let address = access.addresses[lane];
        let first = pair[0].apply(wave, spaces, access, lane, address)?;
        let second =
            pair[1].apply(wave, spaces, access, lane, address.wrapping_add_signed(access.second.unwrap_or(0)))?;
        pair[0].give_back(wave, lane, first);
        pair[1].give_back(wave, lane, second);
    }
    Ok(())
}
