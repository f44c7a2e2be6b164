//! Buffer accesses that convert between a data format in memory and whole numbers or floats in registers.

use wavesim_isa::{Family, Flags, Format, Instruction, Part, Reg};

use super::buffer::Bound;
use super::spaces::{BadAccess, Spaces};
use super::transfer::Direction;
use crate::exec::events::Access;
use crate::exec::math::float::to_normalised;
use crate::exec::math::{F16, Float};
use crate::exec::wave::{Wave, lanes_of};

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Float,
}

use Number::{Sint, Snorm, Sscaled, Uint, Unorm, Uscaled};

const FIXED: &[Number] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint];
const ALL: &[Number] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Number::Float];
const WHOLE: &[Number] = &[Uint, Sint, Number::Float];

/// The formats in order from number 1: the widths of the components from x, and the kinds of number.
const FORMATS: &[(&[u32], &[Number])] = &[
    (&[8], FIXED),
    (&[16], ALL),
    (&[8; 2], FIXED),
    (&[32], WHOLE),
    (&[16; 2], ALL),
    (&[11, 11, 10], &[Number::Float]),
    (&[10, 11, 11], &[Number::Float]),
    (&[2, 10, 10, 10], &[Unorm, Snorm, Uint, Sint]),
    (&[10, 10, 10, 2], FIXED),
    (&[8; 4], FIXED),
    (&[32; 2], WHOLE),
    (&[16; 4], ALL),
    (&[32; 3], WHOLE),
    (&[32; 4], WHOLE),
];

fn format(code: u8) -> Option<(&'static [u32], Number)> {
    let mut all = FORMATS.iter().flat_map(|&(widths, numbers)| numbers.iter().map(move |&number| (widths, number)));
    all.nth(usize::from(code).checked_sub(1)?)
}

impl Number {
    fn is_integer(self) -> bool {
        matches!(self, Uint | Sint)
    }

    /// A component's bits, as the dword that a register gets.
    fn decode(self, bits: u32, width: u32) -> u32 {
        let (signed, most) = ((bits << (32 - width)) as i32 >> (32 - width), u32::MAX >> (32 - width));
        match self {
            Uint => bits,
            Sint => signed as u32,
            Uscaled => (bits as f32).to_bits(),
            Sscaled => (signed as f32).to_bits(),
            Unorm => (bits as f32 / most as f32).to_bits(),
            Snorm => (signed as f32 / (most >> 1) as f32).max(-1.0).to_bits(),
            Number::Float if width == 32 => bits,
            // The 10- and 11-bit floats are an f16 without its sign and last bits.
            Number::Float => F16::new(bits << 15u32.saturating_sub(width)).to_f32().to_bits(),
        }
    }

    fn encode(self, dword: u32, width: u32) -> u32 {
        let (value, most) = (f32::from_bits(dword), u32::MAX >> (32 - width));
        let signed = |value: i32| value.clamp(!(most >> 1) as i32, (most >> 1) as i32) as u32;
        most & match self {
            Uint => dword.min(most),
            Sint => signed(dword as i32),
            Uscaled => (value as u32).min(most),
            Sscaled => signed(value as i32),
            Unorm => to_normalised(value, 0.0, most.into()) as u32,
            Snorm => to_normalised(value, -1.0, (most >> 1).into()) as u32,
            Number::Float if width == 32 => dword,
            Number::Float if width == 16 => F16::round(value).word(),
            Number::Float if value.negative() && !value.nan() => 0,
            Number::Float => F16::truncate(value).word() >> (15 - width),
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::exec) struct Conversion {
    direction: Direction,
    reg: Reg,
    components: usize,
    /// Components take 16 bits of a register each.
    d16: bool,
    /// A typed access ignores the descriptor's choice of channels.
    typed: bool,
}

impl Conversion {
    pub fn new(instruction: &Instruction) -> Option<Conversion> {
        let ((direction, reg), opcode) = (Direction::of(instruction)?, instruction.opcode);
        let Family::Formatted(components) = opcode.family() else { return None };
        let (d16, typed) = (opcode.has(Flags::D16), opcode.format() == Format::Mtbuf);
        Some(Conversion { direction, reg, components: components.into(), d16, typed })
    }

    pub(super) fn run(
        &self,
        bound: &Bound,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: &mut Access,
    ) -> Result<(), BadAccess> {
        let (widths, number) = format(bound.format).unwrap_or((&[], Uint));
        let bytes = widths.iter().sum::<u32>() / 8;
        bound.resolve(0, bytes, access);
        let fields = || widths.iter().scan(0, |at, &width| Some((std::mem::replace(at, *at + width), width)));
        for lane in lanes_of(wave.exec()) {
            let (address, inside) = (access.addresses[lane], access.global >> lane & 1 != 0);
            let bad =
                |error| BadAccess { lane: Some(lane), address, bytes, verb: self.direction.verb(), error: Some(error) };
            if self.direction == Direction::Store {
                let encoded =
                    |(n, (at, width))| u128::from(number.encode(self.component(wave, lane, n, number), width)) << at;
                let element: u128 = fields().enumerate().map(encoded).sum();
                if inside {
                    spaces.global.store(address, &element.to_le_bytes()[..bytes as usize]).map_err(bad)?;
                }
                continue;
            }
            let mut element = [0; 16];
            if inside {
                spaces.global.load(address, &mut element[..bytes as usize]).map_err(bad)?;
            }
            let one = if number.is_integer() { 1 } else { 1f32.to_bits() };
            let mut channels = [0, one, 0, 0, 0, 0, 0, if inside { one } else { 0 }];
            for (channel, (at, width)) in channels[4..].iter_mut().zip(fields()) {
                *channel = number.decode((u128::from_le_bytes(element) >> at) as u32 & u32::MAX >> (32 - width), width);
            }
            for n in 0..self.components {
                let channel = if self.typed { 4 + n } else { bound.descriptor.channel(n) };
                self.set_component(wave, lane, n, number, channels[channel]);
            }
        }
        Ok(())
    }

    /// The VGPR of a 16-bit component, and its shift.
    fn half(&self, n: usize) -> (u8, u32) {
        (self.reg.first + n as u8 / 2, if n % 2 == 1 || self.reg.part == Part::Hi { 16 } else { 0 })
    }

    /// The components to store. Those that the instruction does not supply are zero.
    fn component(&self, wave: &Wave, lane: usize, n: usize, number: Number) -> u32 {
        if n >= self.components {
            return 0;
        }
        if !self.d16 {
            return wave.vgpr(self.reg.first + n as u8, lane);
        }
        let (vgpr, shift) = self.half(n);
        let half_format = if number.is_integer() { number } else { Number::Float };
        half_format.decode(wave.vgpr(vgpr, lane) >> shift & 0xffff, 16)
    }

    fn set_component(&self, wave: &mut Wave, lane: usize, n: usize, number: Number, dword: u32) {
        if !self.d16 {
            return wave.set_vgpr(self.reg.first + n as u8, lane, dword);
        }
        let (vgpr, shift) = self.half(n);
        let half = if number.is_integer() { dword & 0xffff } else { F16::round(f32::from_bits(dword)).word() };
        wave.set_vgpr(vgpr, lane, wave.vgpr(vgpr, lane) & !(0xffff << shift) | half << shift);
    }
}
