//! The 16x16x16 matrix multiply-accumulate.
//!
//! Lane l holds row l mod 16 of A and column l mod 16 of B; further lanes must repeat the first 16.
//! Register r of C and D holds, in each group g of 16 lanes, row `r * groups + g`. EXEC is ignored.
//! The rounding inside is not published: here the products are added in order, in f32.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Instruction, Operand, Type};

use crate::exec::host::Host;
use crate::exec::math::{Bf16, F16, Float};
use crate::exec::step::Step;
use crate::exec::wave::{Lanes, Layout, Remarks, Wave};

#[derive(Clone, Copy, PartialEq)]
enum Element {
    F32,
    F16,
    Bf16,
    /// Of this many bits.
    Integer(u32),
}

/// By k, then by row of A or column of B.
type Factor<T> = [[T; 16]; 16];

struct Wmma {
    inputs: Element,
    outputs: Element,
    a: u8,
    b: u8,
    /// A register, or the bits of a constant.
    c: Result<u8, u32>,
    d: u8,
    neg: u8,
    neg_hi: u8,
    /// Where a 16-bit element of C and D lies in its register.
    shift: u32,
    clamp: bool,
}

pub(super) fn step(instruction: &Instruction, host: Host, layout: Layout) -> Step {
    let (inputs, outputs, constant_type) = match instruction.opcode {
        v_wmma_f32_16x16x16_f16 => (Element::F16, Element::F32, Type::F32),
        v_wmma_f32_16x16x16_bf16 => (Element::Bf16, Element::F32, Type::F32),
        v_wmma_f16_16x16x16_f16 => (Element::F16, Element::F16, Type::F16),
        v_wmma_bf16_16x16x16_bf16 => (Element::Bf16, Element::Bf16, Type::Bf16),
        v_wmma_i32_16x16x16_iu8 => (Element::Integer(8), Element::Integer(32), Type::B32),
        _ => (Element::Integer(4), Element::Integer(32), Type::B32),
    };
    let first = |operand: Operand| operand.vgpr().map_or(0, |reg| reg.first);
    let (mods, [a, b, c, _]) = (instruction.mods, instruction.src);
    let shift = if constant_type.is_16_bit() && mods.op_sel & 4 != 0 { 16 } else { 0 };
    let wmma = Wmma {
        inputs,
        outputs,
        a: first(a),
        b: first(b),
        c: c.constant(constant_type).map_or(Ok(first(c)), |bits| Err((bits as u32) << shift)),
        d: first(instruction.dst),
        neg: mods.neg,
        neg_hi: mods.abs,
        shift,
        clamp: mods.clamp,
    };
    let halves = layout.size.halves();
    host.step(
        #[inline(always)]
        move |wave| wmma.run(wave, halves),
    )
}

impl Wmma {
    #[inline(always)]
    fn run(&self, wave: &mut Wave, halves: usize) {
        // Row n of the result is register n / halves of half n % halves. All are worked out before any is written.
        let mut result = [Lanes::ZERO; 8];
        for (n, row) in result.iter_mut().enumerate() {
            *row = self.c.map_or_else(|bits| Lanes([bits; 32]), |c| *wave.row(c + (n / halves) as u8, n % halves));
        }
        match self.inputs {
            Element::Integer(bits) => self.integer_products(wave, bits, &mut result),
            _ => self.float_products(wave, &mut result),
        }
        let kept = if matches!(self.outputs, Element::F16 | Element::Bf16) { 0xffff_0000 >> self.shift } else { 0 };
        for (n, new) in result.iter().enumerate() {
            let row = wave.row_mut(self.d + (n / halves) as u8, n % halves);
            *row = Lanes::from_fn(|lane| row[lane] & kept | new[lane]);
        }
    }

    #[inline(always)]
    fn float_products(&self, wave: &mut Wave, result: &mut [Lanes; 8]) {
        let (a, b) = (self.float_factor(wave, self.a, 0), self.float_factor(wave, self.b, 1));
        let (clear, flip) = (u32::from(self.neg_hi & 4) << 29, u32::from(self.neg & 4) << 29);
        for (n, lanes) in result.iter_mut().enumerate() {
            let addends = Lanes::from_fn(
                #[inline(always)]
                |lane| widen(self.outputs, lanes[lane] >> self.shift).to_bits() & !clear ^ flip,
            );
            let mut sums: [[f32; 16]; 2] = bytemuck::cast(addends.0);
            for k in 0..16 {
                for (group, sums) in sums.iter_mut().enumerate() {
                    for (sum, b) in sums.iter_mut().zip(b[k]) {
                        *sum = a[k][2 * n + group].mul_add(b, *sum);
                    }
                }
            }
            let sums: [f32; 32] = bytemuck::cast(sums);
            *lanes = match self.outputs {
                Element::F16 => Lanes::from_fn(
                    #[inline(always)]
                    |lane| F16::round(sums[lane].canonical()).word() << self.shift,
                ),
                Element::Bf16 => Lanes::from_fn(|lane| Bf16::round(sums[lane]) << self.shift),
                _ => Lanes::from_fn(|lane| sums[lane].canonical().to_bits()),
            };
        }
    }

    #[inline(always)]
    fn float_factor(&self, wave: &mut Wave, first: u8, source: u32) -> Factor<f32> {
        let flip = u32::from(self.neg >> source & 1) << 15 | u32::from(self.neg_hi >> source & 1) << 31;
        let mut factor = [[0.0; 16]; 16];
        for (register, pair) in factor.chunks_exact_mut(2).enumerate() {
            let words = first_lanes(wave, first + register as u8);
            let halves: [u32; 32] =
                bytemuck::cast([words.map(|word| word ^ flip), words.map(|word| (word ^ flip) >> 16)]);
            // Opaque, and with the choice outside the loop, or the compiler would go lane by lane.
            let halves = std::hint::black_box(&halves);
            let widened = match self.inputs {
                Element::F16 => Lanes::from_fn(
                    #[inline(always)]
                    |lane| widen(Element::F16, halves[lane]).to_bits(),
                ),
                _ => Lanes::from_fn(|lane| widen(Element::Bf16, halves[lane]).to_bits()),
            };
            pair.copy_from_slice(bytemuck::cast_slice(&widened.0));
        }
        factor
    }

    #[inline(always)]
    fn integer_products(&self, wave: &mut Wave, bits: u32, result: &mut [Lanes; 8]) {
        let a = integer_factor(wave, self.a, bits, self.neg & 1 != 0);
        let b = integer_factor(wave, self.b, bits, self.neg & 2 != 0);
        for (row, addends) in result.iter_mut().flat_map(|lanes| lanes.chunks_exact_mut(16)).enumerate() {
            let mut sums = [0; 16];
            for k in 0..16 {
                for (sum, b) in sums.iter_mut().zip(b[k]) {
                    *sum += a[k][row] * b;
                }
            }
            for (addend, sum) in addends.iter_mut().zip(sums) {
                let c = *addend as i32;
                *addend = if self.clamp { sum.saturating_add(c) } else { sum.wrapping_add(c) } as u32;
            }
        }
    }
}

#[inline(always)]
fn widen(element: Element, word: u32) -> f32 {
    match element {
        Element::F16 => F16::new(word).to_f32(),
        Element::Bf16 => Bf16::to_f32(word),
        _ => f32::from_bits(word),
    }
}

#[inline(always)]
fn integer_factor(wave: &mut Wave, first: u8, bits: u32, signed: bool) -> Factor<i32> {
    let (mask, sign) = ((1 << bits) - 1, u32::from(signed) << (bits - 1));
    let mut factor = [[0; 16]; 16];
    for (register, packed) in factor.chunks_exact_mut(32 / bits as usize).enumerate() {
        let words = first_lanes(wave, first + register as u8);
        for (place, elements) in packed.iter_mut().enumerate() {
            for (element, word) in elements.iter_mut().zip(words) {
                *element = (word >> (bits * place as u32) & mask ^ sign) as i32 - sign as i32;
            }
        }
    }
    factor
}

/// Lanes 0-15 of a register. Remarks on it if the others do not repeat them.
#[inline(always)]
fn first_lanes(wave: &mut Wave, vgpr: u8) -> [u32; 16] {
    let [first, _]: [[u32; 16]; 2] = bytemuck::cast(wave.row(vgpr, 0).0);
    let mut differences = 0;
    for half in 0..wave.layout.size.halves() {
        for (lane, word) in wave.row(vgpr, half).iter().enumerate() {
            differences |= word ^ first[lane % 16];
        }
    }
    if differences != 0 {
        wave.remarks |= Remarks::WMMA_LANES_DIFFER;
    }
    first
}
