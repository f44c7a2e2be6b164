//! Floating point on the scalar ALU, which came with RDNA3.5.
//!
//! AMD's guide says that each instruction gives what its VALU counterpart does, under the same MODE, so these use the
//! same arithmetic. An f16 is the low half of its SGPR, and an f16 result clears the high half.

use rustc_apfloat::FloatConvert;
use rustc_apfloat::ieee::Quad;
use wavesim_isa::Opcode::*;
use wavesim_isa::{Family, Flags, Instruction, Operand, Relation, Type};

use super::{Source, destination};
use crate::exec::math::{F16, Float, float, nan, soft};
use crate::exec::mode::Mode;
use crate::exec::step::Step;
use crate::exec::wave::slot;
use crate::meaning::bits::pack;

/// The step of a scalar float instruction. With `canonical_nans`, every NaN that it makes is the same one.
pub(in crate::exec) fn step(instruction: &Instruction, mode: Mode, canonical_nans: bool) -> Option<Step> {
    let operation = Operation::new(instruction, mode, canonical_nans);
    let (opcode, ieee) = (instruction.opcode, mode.ieee());
    let integral = |round: fn(f32) -> f32| move |[a, ..]: [f32; 3]| nan::passed_or(a, round(a), ieee);
    let integral_f16 =
        |round: fn(f32) -> f32| move |[a, ..]: [F16; 3]| nan::passed_or(a, F16::round(round(a.to_f32())), ieee);
    let widen = move |a: F16| nan::passed_or(a.to_f32(), a.to_f32(), ieee);
    Some(match opcode {
        s_add_f32 => operation.arithmetic(move |[a, b, _]: [f32; 3]| quickly(a + b, mode, || soft::add(a, b, mode))),
        s_sub_f32 => operation.arithmetic(move |[a, b, _]: [f32; 3]| quickly(a - b, mode, || subtract(a, b, mode))),
        s_mul_f32 => operation.arithmetic(move |[a, b, _]: [f32; 3]| quickly(a * b, mode, || soft::mul(a, b, mode))),
        s_fmac_f32 | s_fmaak_f32 | s_fmamk_f32 => {
            operation.arithmetic(move |[a, b, c]: [f32; 3]| quickly(a.mul_add(b, c), mode, || soft::fma(a, b, c, mode)))
        }
        s_add_f16 => operation.arithmetic(move |[a, b, _]: [F16; 3]| soft::add(a, b, mode)),
        s_sub_f16 => operation.arithmetic(move |[a, b, _]: [F16; 3]| subtract(a, b, mode)),
        s_mul_f16 => operation.arithmetic(move |[a, b, _]: [F16; 3]| soft::mul(a, b, mode)),
        s_fmac_f16 => operation.arithmetic(move |[a, b, c]: [F16; 3]| soft::fma(a, b, c, mode)),

        s_min_f32 => operation.selection(move |a: f32, b| float::min(a, b, ieee)),
        s_max_f32 => operation.selection(move |a: f32, b| float::max(a, b, ieee)),
        s_min_f16 => operation.selection(move |a: F16, b| float::min(a, b, ieee)),
        s_max_f16 => operation.selection(move |a: F16, b| float::max(a, b, ieee)),

        s_ceil_f32 => operation.arithmetic(integral(f32::ceil)),
        s_floor_f32 => operation.arithmetic(integral(f32::floor)),
        s_trunc_f32 => operation.arithmetic(integral(f32::trunc)),
        s_rndne_f32 => operation.arithmetic(integral(f32::round_ties_even)),
        s_ceil_f16 => operation.arithmetic(integral_f16(f32::ceil)),
        s_floor_f16 => operation.arithmetic(integral_f16(f32::floor)),
        s_trunc_f16 => operation.arithmetic(integral_f16(f32::trunc)),
        s_rndne_f16 => operation.arithmetic(integral_f16(f32::round_ties_even)),

        s_cvt_f32_i32 => operation.on_words(move |[a, ..]| rounded::<f32>((a as i32).into(), mode).to_bits()),
        s_cvt_f32_u32 => operation.on_words(move |[a, ..]| rounded::<f32>(a.into(), mode).to_bits()),
        s_cvt_i32_f32 => operation.on_words(|[a, ..]| f32::from_bits(a) as i32 as u32),
        s_cvt_u32_f32 => operation.on_words(|[a, ..]| f32::from_bits(a) as u32),
        s_cvt_f16_f32 => {
            operation.arithmetic(move |[a, ..]: [f32; 3]| nan::converted_or(a, rounded::<F16>(a.widen(), mode), true))
        }
        // An inline constant supplies its value to either half. AMD's emulator rocjitsu has that from a gfx1201.
        s_cvt_hi_f32_f16 if !matches!(instruction.src[0], Operand::Float(_)) => {
            operation.on_words(move |[a, ..]| operation.result(widen(operation.input(a >> 16))))
        }
        s_cvt_f32_f16 | s_cvt_hi_f32_f16 => operation.arithmetic(move |[a, ..]: [F16; 3]| widen(a)),
        s_cvt_pk_rtz_f16_f32 => operation.on_words(move |[a, b, _]| {
            let narrow = |word| operation.word(F16::truncate(operation.input(word)));
            pack(narrow(a), narrow(b))
        }),

        _ => match (opcode.family(), opcode.info().src[0]) {
            (Family::Compare(relation), Type::F32) => operation.comparison::<f32>(relation),
            (Family::Compare(relation), _) => operation.comparison::<F16>(relation),
            _ => return None,
        },
    })
}

/// The host's result where that is sure to be the card's, and otherwise the slower `exactly`.
fn quickly(on_host: f32, mode: Mode, exactly: impl FnOnce() -> f32) -> f32 {
    if mode.rounds_as_host(Type::F32) && on_host.abs() > f32::MIN_POSITIVE { on_host } else { exactly() }
}

fn subtract<F: Float>(a: F, b: F, mode: Mode) -> F {
    soft::add(a, b.negated(), mode)
}

fn rounded<F: Float>(value: f64, mode: Mode) -> F
where
    Quad: FloatConvert<F::Soft>,
{
    soft::scale(value, 0, mode)
}

/// Where an instruction's values come from and go to, and how MODE treats them on the way.
#[derive(Clone, Copy)]
struct Operation {
    /// An accumulator is the third.
    sources: [Source; 3],
    destination: u8,
    mode: Mode,
    canonical_nans: bool,
}

impl Operation {
    fn new(instruction: &Instruction, mode: Mode, canonical_nans: bool) -> Self {
        let info = instruction.opcode.info();
        let sources = std::array::from_fn(|n| match info.src.get(n) {
            Some(&ty) => Source::new(instruction.src[n], ty),
            None if info.flags.contains(Flags::READS_DST) => Source::new(instruction.dst, Type::B32),
            None => Source::Constant(0),
        });
        let destination = if info.dst.is_some() { destination(instruction.dst) } else { slot::SCC };
        Self { sources, destination, mode, canonical_nans }
    }

    fn input<F: Float>(&self, word: u32) -> F {
        let value = F::with_bits(u64::from(word) & (2 * F::SIGN - 1));
        if self.mode.flushes_inputs(F::TYPE) { value.flushed() } else { value }
    }

    fn result<F: Float>(&self, value: F) -> u32 {
        self.word(if self.mode.flushes_outputs(F::TYPE) { value.flushed() } else { value })
    }

    fn word<F: Float>(&self, value: F) -> u32 {
        (if self.canonical_nans { value.canonical() } else { value }).bits() as u32
    }

    fn on_words(self, function: impl Fn([u32; 3]) -> u32 + 'static) -> Step {
        Step::new(move |wave| {
            wave.set_scalar(self.destination, function(self.sources.map(|source| source.dword(wave))))
        })
    }

    fn arithmetic<A: Float, R: Float>(self, function: impl Fn([A; 3]) -> R + 'static) -> Step {
        self.on_words(move |words| self.result(function(words.map(|word| self.input(word)))))
    }

    /// A minimum or maximum returns one of its inputs, which MODE does not flush a second time.
    fn selection<F: Float>(self, function: impl Fn(F, F) -> F + 'static) -> Step {
        self.on_words(move |[a, b, _]| self.word(function(self.input(a), self.input(b))))
    }

    fn comparison<F: Float>(self, relation: Relation) -> Step {
        let value = move |word| self.input::<F>(word).widen();
        self.on_words(move |[a, b, _]| relation.holds(value(a).partial_cmp(&value(b))).into())
    }
}
