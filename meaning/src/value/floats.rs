//! The float formats, and intervals of their values. Every value of every format is held as the `f64` that equals it.

use std::cmp::{max_by, min_by};

use num_bigint::BigUint;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use smallvec::SmallVec;
use wavesim_llvm::ir::ScalarType;

use super::{Bits, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Bfloat,
    Single,
    Double,
}

/// Evaluates `$body` with `$float` as the soft float type of a format.
macro_rules! in_format {
    ($format:expr, $float:ident => $body:expr) => {
        match $format {
            Format::Half => in_format!(@ $float = Half, $body),
            Format::Bfloat => in_format!(@ $float = BFloat, $body),
            Format::Single => in_format!(@ $float = Single, $body),
            Format::Double => in_format!(@ $float = Double, $body),
        }
    };
    (@ $float:ident = $ty:ty, $body:expr) => {{
        type $float = $ty;
        $body
    }};
}

fn convert<F: FloatConvert<T>, T: Float>(value: F, mode: Round) -> T {
    value.convert_r(mode, &mut false).value
}

fn soft(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

impl Format {
    pub fn of(ty: ScalarType) -> Option<Format> {
        match ty {
            ScalarType::Half => Some(Format::Half),
            ScalarType::Bfloat => Some(Format::Bfloat),
            ScalarType::Float => Some(Format::Single),
            ScalarType::Double => Some(Format::Double),
            ScalarType::Int(_) | ScalarType::Pointer(_) => None,
        }
    }

    pub fn width(self) -> u32 {
        in_format!(self, F => F::BITS as u32)
    }

    /// The bits of the significand, the hidden one included.
    pub fn precision(self) -> i32 {
        in_format!(self, F => F::PRECISION as i32)
    }

    pub fn max_exponent(self) -> i32 {
        in_format!(self, F => F::MAX_EXP)
    }

    pub fn smallest_normal(self) -> f64 {
        libm::ldexp(1.0, 1 - self.max_exponent())
    }

    pub fn largest(self) -> f64 {
        libm::ldexp(2.0 - libm::ldexp(1.0, 1 - self.precision()), self.max_exponent())
    }

    /// The distance between neighbouring values of this magnitude.
    pub(crate) fn ulp(self, value: f64) -> f64 {
        let exponent = libm::ilogb(value).clamp(1 - self.max_exponent(), self.max_exponent());
        libm::ldexp(1.0, exponent + 1 - self.precision())
    }

    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Format::Double => f64::from_bits(bits),
            Format::Single => f32::from_bits(bits as u32).into(),
            Format::Bfloat => f32::from_bits((bits as u32) << 16).into(),
            Format::Half => {
                let wide: Double = convert(Half::from_bits(bits.into()), Round::NearestTiesToEven);
                f64::from_bits(wide.to_bits() as u64)
            }
        }
    }

    /// The bits of the nearest value.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Format::Double => value.to_bits(),
            Format::Single => (value as f32).to_bits().into(),
            _ => in_format!(self, F => convert::<_, F>(soft(value), Round::NearestTiesToEven).to_bits() as u64),
        }
    }

    pub(crate) fn round(self, value: f64) -> f64 {
        self.decode(self.encode(value))
    }

    pub(crate) fn round_towards(self, value: f64, mode: Round) -> f64 {
        self.decode(in_format!(self, F => convert::<_, F>(soft(value), mode).to_bits() as u64))
    }

    /// `a * b + c`, rounded once.
    pub(crate) fn fused(self, operands: [f64; 3]) -> f64 {
        let [a, b, c] = operands;
        match self {
            Format::Double => libm::fma(a, b, c),
            _ => self.decode(in_format!(self, F => {
                let [a, b, c] = operands.map(|value| F::from_bits(self.encode(value).into()));
                a.mul_add(b, c).value.to_bits() as u64
            })),
        }
    }

    /// The value nearest to an integer of any size.
    pub(crate) fn round_integer(self, magnitude: &BigUint) -> f64 {
        // The bits that a quad cannot hold matter only in whether any of them is set.
        let dropped = magnitude.bits().saturating_sub(100);
        let is_sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept = u128::try_from(magnitude >> dropped).unwrap_or_default() | u128::from(is_sticky);
        let exact = Quad::from_u128(kept).value.scalbn(dropped as i32);
        self.decode(in_format!(self, F => convert::<_, F>(exact, Round::NearestTiesToEven).to_bits() as u64))
    }
}

/// The numbers between two bounds, with -0 below +0, and perhaps every NaN.
#[derive(Clone, Copy, Debug)]
pub struct Floats {
    pub format: Format,
    /// The least and the greatest, unless there is no number.
    pub bounds: Option<[f64; 2]>,
    pub has_nan: bool,
}

impl PartialEq for Floats {
    fn eq(&self, other: &Floats) -> bool {
        let key = |set: &Floats| (set.format, set.bounds.map(|bounds| bounds.map(f64::to_bits)), set.has_nan);
        key(self) == key(other)
    }
}

impl Floats {
    pub(crate) fn none(format: Format) -> Floats {
        Floats { format, bounds: None, has_nan: false }
    }

    pub(crate) fn any(format: Format) -> Floats {
        Floats { format, bounds: Some([f64::NEG_INFINITY, f64::INFINITY]), has_nan: true }
    }

    /// A set that holds every value of a scalar.
    pub(crate) fn of(format: Format, scalar: &Scalar) -> Floats {
        let bits = match (scalar, scalar.to_u64()) {
            (_, Some(bits)) => return Floats::none(format).with(format.decode(bits)),
            (Scalar::Floats(floats), _) if floats.format == format => return *floats,
            _ => scalar.bits().unwrap_or_else(|| Bits::any(format.width())),
        };
        let magnitude = bits.with_sign(Some(false));
        let decode = |bits: &BigUint| format.decode(bits.try_into().unwrap_or_default());
        let (least, greatest) = (decode(magnitude.least()), decode(&magnitude.greatest()));
        let magnitudes = [least, greatest, if greatest.is_nan() && !least.is_nan() { f64::INFINITY } else { least }];
        let signs = [(1.0, true), (-1.0, false)].into_iter().filter(|&(_, other)| bits.sign() != Some(other));
        signs.flat_map(|(sign, _)| magnitudes.map(|value| value * sign)).fold(Floats::none(format), Floats::with)
    }

    /// The smallest set that also holds `value`.
    pub(crate) fn with(self, value: f64) -> Floats {
        if value.is_nan() {
            return Floats { has_nan: true, ..self };
        }
        let [low, high] = self.bounds.unwrap_or([value; 2]);
        Floats { bounds: Some([min_by(low, value, f64::total_cmp), max_by(high, value, f64::total_cmp)]), ..self }
    }

    pub(crate) fn join(self, other: Floats) -> Floats {
        other.corners().into_iter().fold(self, Floats::with)
    }

    pub fn contains(&self, value: f64) -> bool {
        let is_within = |[low, high]: [f64; 2]| low.total_cmp(&value).is_le() && value.total_cmp(&high).is_le();
        if value.is_nan() { self.has_nan } else { self.bounds.is_some_and(is_within) }
    }

    /// Its only value, if that is a number.
    pub(crate) fn single(&self) -> Option<f64> {
        self.bounds.filter(|[low, high]| !self.has_nan && low.to_bits() == high.to_bits()).map(|[low, _]| low)
    }

    /// Whether it holds numbers that are not equal.
    pub(crate) fn is_spread(&self) -> bool {
        self.bounds.is_some_and(|[low, high]| low != high)
    }

    /// Its bounds, its zeros and its NaN. A function that is monotonic on each side of zero has its extremes at these.
    pub(crate) fn corners(&self) -> SmallVec<[f64; 5]> {
        let mut corners = SmallVec::new();
        for value in self.bounds.into_iter().flatten().chain([-0.0, 0.0, f64::NAN]) {
            if self.contains(value) && !corners.iter().any(|known: &f64| known.to_bits() == value.to_bits()) {
                corners.push(value);
            }
        }
        corners
    }

    /// The bits that all its values share.
    pub(crate) fn bits(&self) -> Bits {
        let (format, width) = (self.format, self.format.width());
        let of = |value: f64| Bits::new(width, format.encode(value));
        let nans = Bits::partly(width, format.encode(f64::INFINITY).into(), super::mask(format.precision() as u32 - 1));
        let numbers = self.bounds.map(|[low, high]| Bits::between(&of(low), &of(high)));
        let parts = numbers.into_iter().chain(self.has_nan.then(|| nans.with_sign(None)));
        parts.reduce(|all, part| all.join(&part)).unwrap_or_else(|| Bits::any(width))
    }
}
