//! The 16x16x16 matrix multiply-accumulate.
//!
//! Lane l holds row l mod 16 of A and column l mod 16 of B; further lanes must repeat the first 16.
//! Register r of C and D holds, in each group g of 16 lanes, row `r * groups + g`. EXEC is ignored.
//! A float element is a chain of eight dot products of two (see [`dot`]), in order of k.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Instruction, Operand, Type};

use super::lowering::Lowering;
use crate::exec::math::Float;
use crate::exec::math::dot::Format::{self, Bf16, F16, F32};
use crate::exec::math::dot::{self, Adder, Term};
use crate::exec::step::Step;
use crate::exec::wave::{Diagnostics, Lanes, Wave};

/// A or B, indexed by k, and then by the row of A or the column of B.
type Factor<T> = [[T; 16]; 16];

/// C or D: each of its rows in turn.
type Matrix = [Lanes; 8];

struct Wmma {
    a: u8,
    b: u8,
    /// A register, or the bits of a constant.
    c: Result<u8, u32>,
    d: u8,
    neg: u8,
    neg_hi: u8,
    /// Where a 16-bit element of C and D lies in its register.
    shift: u32,
    /// The bits of D that keep their value.
    kept: u32,
    /// Whether a sum that overflows stops at the end of its range: `clamp` for integers, FP16_OVFL for f16.
    saturates: bool,
    canonical_nans: bool,
}

pub(super) fn step(instruction: &Instruction, lowering: &Lowering) -> Step {
    let ty = match instruction.opcode {
        v_wmma_f32_16x16x16_f16 | v_wmma_f32_16x16x16_bf16 => Type::F32,
        v_wmma_f16_16x16x16_f16 => Type::F16,
        v_wmma_bf16_16x16x16_bf16 => Type::Bf16,
        _ => Type::B32,
    };
    let first = |operand: Operand| operand.vgpr().map_or(0, |reg| reg.first);
    let (mods, [a, b, c, _]) = (instruction.mods, instruction.src);
    let shift = if ty.is_16_bit() && mods.op_sel & 4 != 0 { 16 } else { 0 };
    let wmma = Wmma {
        a: first(a),
        b: first(b),
        c: c.constant(ty).map_or(Ok(first(c)), |bits| Err((bits as u32) << shift)),
        d: first(instruction.dst),
        neg: mods.neg,
        neg_hi: mods.abs,
        shift,
        kept: if ty.is_16_bit() { 0xffff_0000 >> shift } else { 0 },
        saturates: if ty == Type::B32 { mods.clamp } else { lowering.mode.saturates(ty) },
        canonical_nans: lowering.canonical_nans,
    };
    // Each opcode gets code of its own, in which the formats are constants.
    macro_rules! step_with {
        ($products:ident($($format:expr),*)) => {
            lowering.host.step(
                #[inline(always)]
                move |wave| {
                    let mut matrix = wmma.read_c(wave);
                    wmma.$products(wave, $($format),*, &mut matrix);
                    wmma.write_d(wave, &matrix);
                },
            )
        };
    }
    match instruction.opcode {
        v_wmma_f32_16x16x16_f16 => step_with!(float_products(F16, F32)),
        v_wmma_f32_16x16x16_bf16 => step_with!(float_products(Bf16, F32)),
        v_wmma_f16_16x16x16_f16 => step_with!(float_products(F16, F16)),
        v_wmma_bf16_16x16x16_bf16 => step_with!(float_products(Bf16, Bf16)),
        v_wmma_i32_16x16x16_iu8 => step_with!(integer_products(8)),
        _ => step_with!(integer_products(4)),
    }
}

impl Wmma {
    #[inline(always)]
    fn read_c(&self, wave: &Wave) -> Matrix {
        let (mut matrix, halves) = ([Lanes::ZERO; 8], wave.layout.size.halves());
        for (n, rows) in matrix.iter_mut().enumerate() {
            *rows = self.c.map_or_else(|bits| Lanes([bits; 32]), |c| *wave.row(c + (n / halves) as u8, n % halves));
        }
        matrix
    }

    #[inline(always)]
    fn write_d(&self, wave: &mut Wave, matrix: &Matrix) {
        let halves = wave.layout.size.halves();
        for (n, new) in matrix.iter().enumerate() {
            let rows = wave.row_mut(self.d + (n / halves) as u8, n % halves);
            *rows = Lanes::from_fn(|lane| rows[lane] & self.kept | new[lane]);
        }
    }

    #[inline(always)]
    fn float_products(&self, wave: &mut Wave, factors: Format, format: Format, matrix: &mut Matrix) {
        let (a, b) = (self.float_factor(wave, self.a, 0), self.float_factor(wave, self.b, 1));
        let (mut a, mut b) = (Terms::of(&a), Terms::of(&b));
        let (clear, flip) = (u32::from(self.neg_hi & 4) << 29, u32::from(self.neg & 4) << 29);
        let words: &mut [u32; 256] = bytemuck::cast_mut(matrix);
        let (mut sums, mut extremes) = ([[0.0; 16]; 16], a.fill(factors, 0) + b.fill(factors, 1));
        for (sum, word) in sums.as_flattened_mut().iter_mut().zip(&*words) {
            *sum = f32::from_bits(format.widen(word >> self.shift).to_bits() & !clear ^ flip);
            extremes += u32::from(!dot::is_moderate_addend(*sum));
        }

        let adder = Adder { format, saturates: self.saturates };
        if extremes == 0 {
            for k in (0..8).map(|step| 2 * step) {
                for (row, sums) in sums.iter_mut().enumerate() {
                    for (column, sum) in sums.iter_mut().enumerate() {
                        *sum = adder.add_moderate(a.products(&b, k, row, column), *sum);
                    }
                }
            }
        } else {
            let (of_a, of_b) = (a.classes(factors), b.classes(factors));
            for k in (0..8).map(|step| 2 * step) {
                for (row, sums) in sums.iter_mut().enumerate() {
                    for (column, sum) in sums.iter_mut().enumerate() {
                        let classes = [[of_a[k][row], of_b[k][column]], [of_a[k + 1][row], of_b[k + 1][column]]];
                        *sum = adder.add_any(a.products(&b, k, row, column), classes, *sum);
                    }
                }
            }
            if self.canonical_nans {
                sums.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.canonical());
            }
        }

        for (word, &sum) in words.iter_mut().zip(sums.as_flattened()) {
            *word = format.narrow(sum) << self.shift;
        }
    }

    /// Each element is in the low half of its word.
    #[inline(always)]
    fn float_factor(&self, wave: &mut Wave, first: u8, source: u32) -> Factor<u32> {
        let flip = u32::from(self.neg >> source & 1) << 15 | u32::from(self.neg_hi >> source & 1) << 31;
        let mut factor = [[0; 16]; 16];
        check_repetition(wave, first, 8);
        for (register, pair) in factor.chunks_exact_mut(2).enumerate() {
            for (place, word) in first_lanes(wave, first + register as u8).iter().enumerate() {
                (pair[0][place], pair[1][place]) = (word ^ flip, (word ^ flip) >> 16);
            }
        }
        factor
    }

    #[inline(always)]
    fn integer_products(&self, wave: &mut Wave, bits: u32, matrix: &mut Matrix) {
        let a = integer_factor(wave, self.a, bits, self.neg & 1 != 0);
        let b = integer_factor(wave, self.b, bits, self.neg & 2 != 0);
        // The card saturates after the products of each 16 bits of the factors.
        let per_step = 16 / bits as usize;
        let rows: &mut [[i32; 16]; 16] = bytemuck::cast_mut(matrix);
        for (row, sums) in rows.iter_mut().enumerate() {
            if self.saturates {
                for (a, b) in a.chunks_exact(per_step).zip(b.chunks_exact(per_step)) {
                    for (sum, products) in sums.iter_mut().zip(row_times(a, row, b)) {
                        *sum = sum.saturating_add(products);
                    }
                }
            } else {
                for (sum, products) in sums.iter_mut().zip(row_times(&a, row, &b)) {
                    *sum = sum.wrapping_add(products);
                }
            }
        }
    }
}

/// A float factor, with a table for each field of [`Term`] so that a row of them can be loaded as vectors.
struct Terms<'a> {
    words: &'a Factor<u32>,
    significands: Factor<i32>,
    units: Factor<i32>,
}

impl<'a> Terms<'a> {
    /// Leaves the tables to [`fill`](Self::fill), since returning full ones would copy them.
    #[inline(always)]
    fn of(words: &'a Factor<u32>) -> Self {
        Terms { words, significands: [[0; 16]; 16], units: [[0; 16]; 16] }
    }

    /// Returns how many of the elements are not moderate.
    #[inline(always)]
    fn fill(&mut self, format: Format, source: usize) -> u32 {
        let (significands, units) = (self.significands.as_flattened_mut(), self.units.as_flattened_mut());
        let mut extremes = 0u32;
        for (n, &word) in self.words.as_flattened().iter().enumerate() {
            Term { significand: significands[n], unit: units[n] } = format.factor(source, word);
            extremes += u32::from(!format.is_moderate_factor(word));
        }
        extremes
    }

    #[inline(always)]
    fn get(&self, k: usize, place: usize) -> Term {
        Term { significand: self.significands[k][place], unit: self.units[k][place] }
    }

    /// The two products of the step that starts at `k`.
    #[inline(always)]
    fn products(&self, b: &Terms, k: usize, row: usize, column: usize) -> [Term; 2] {
        [self.get(k, row).times(b.get(k, column)), self.get(k + 1, row).times(b.get(k + 1, column))]
    }

    #[inline(always)]
    fn classes(&self, format: Format) -> Factor<f32> {
        let mut classes = [[0.0; 16]; 16];
        for (class, &word) in classes.as_flattened_mut().iter_mut().zip(self.words.as_flattened()) {
            *class = format.class_of_factor(word);
        }
        classes
    }
}

/// The sums of the products of a row of A with each column of B, over the values of k that both are cut to.
#[inline(always)]
fn row_times(a: &[[i32; 16]], row: usize, b: &[[i32; 16]]) -> [i32; 16] {
    let mut sums = [0; 16];
    for (a, b) in a.iter().zip(b) {
        for (sum, b) in sums.iter_mut().zip(b) {
            *sum += a[row] * b;
        }
    }
    sums
}

#[inline(always)]
fn integer_factor(wave: &mut Wave, first: u8, bits: u32, signed: bool) -> Factor<i32> {
    let (mask, sign) = ((1 << bits) - 1, u32::from(signed) << (bits - 1));
    let mut factor = [[0; 16]; 16];
    check_repetition(wave, first, bits as u8 / 2);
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

#[inline(always)]
fn first_lanes(wave: &Wave, vgpr: u8) -> &[u32; 16] {
    &bytemuck::cast_ref::<_, [[u32; 16]; 2]>(&wave.row(vgpr, 0).0)[0]
}

/// Raises a diagnostic if the other lanes of these registers do not repeat lanes 0-15.
#[inline(always)]
fn check_repetition(wave: &mut Wave, first: u8, count: u8) {
    let mut differences = [0; 16];
    for half in 0..wave.layout.size.halves() {
        for vgpr in (0..count).map(|n| first + n) {
            let (wanted, row) = (first_lanes(wave, vgpr), wave.row(vgpr, half));
            for lane in 0..16 {
                differences[lane] |= (row[lane] ^ wanted[lane]) | (row[lane + 16] ^ wanted[lane]);
            }
        }
    }
    if differences != [0; 16] {
        wave.diagnostics |= Diagnostics::WMMA_LANES_DIFFER;
    }
}
