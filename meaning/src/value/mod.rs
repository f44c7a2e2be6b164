//! Sets of values.

mod bits;
mod floats;

use std::borrow::Cow;

use num_bigint::BigUint;
use smallvec::SmallVec;
use wavesim_llvm::ir::{ScalarType, Type};

pub use bits::Bits;
pub(crate) use bits::mask;
pub use floats::{Floats, Format};

use crate::outcome::{Result, Stop};

/// A value of any type, as the list of the scalars in it.
pub type Value = SmallVec<[Scalar; 1]>;

/// The values that an integer, a float or a pointer may have. Any variant may stand for any type of its width, so a
/// cast between those loses nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    /// It is poison, or may be.
    Poison,
    Bits(Bits),
    Floats(Floats),
    Address(Address),
}

/// A pointer into an object that the compiler places, such as an `alloca`. Only its alignment is known of its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) object: usize,
    pub(crate) offset: i64,
    /// The alignment of the object, in bytes.
    pub(crate) align: u64,
    pub(crate) width: u32,
}

/// The type of each scalar in a value.
pub fn scalar_types(ty: &Type) -> Vec<ScalarType> {
    let members = ty.members().into_iter();
    members.flat_map(|member| std::iter::repeat_n(member.ty, member.elements.unwrap_or(1) as usize)).collect()
}

impl Scalar {
    /// The low `width` bits of `value`.
    pub fn new(width: u32, value: impl Into<BigUint>) -> Scalar {
        Scalar::Bits(Bits::new(width, value))
    }

    /// `undef`.
    pub fn any(width: u32) -> Scalar {
        Scalar::Bits(Bits::any(width))
    }

    pub(crate) fn bool(value: bool) -> Scalar {
        Scalar::new(1, u8::from(value))
    }

    /// A condition, from whether it can be true and whether it can be false.
    pub(crate) fn condition(can_hold: bool, can_fail: bool) -> Scalar {
        if can_hold == can_fail { Scalar::any(1) } else { Scalar::bool(can_hold) }
    }

    /// What is known of its bits, unless it is poison.
    pub fn bits(&self) -> Option<Bits> {
        match self {
            Scalar::Poison => None,
            Scalar::Bits(bits) => Some(bits.clone()),
            Scalar::Floats(floats) => Some(floats.bits()),
            &Scalar::Address(Address { offset, align, width, .. }) => {
                Some(Bits::partly(width, (offset as u64).into(), mask(width) ^ BigUint::from(align - 1) & mask(width)))
            }
        }
    }

    /// As [`bits`](Self::bits), without a copy where it holds them.
    pub(crate) fn borrow_bits(&self) -> Option<Cow<'_, Bits>> {
        if let Scalar::Bits(bits) = self { Some(Cow::Borrowed(bits)) } else { self.bits().map(Cow::Owned) }
    }

    /// Its value, if it has only one.
    pub fn exact(&self) -> Option<&BigUint> {
        if let Scalar::Bits(bits) = self { bits.exact() } else { None }
    }

    /// The same if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.exact()?.try_into().ok()
    }

    /// Its value, where the run cannot go on without one. `usage` says what is done with it, as in "branches on".
    pub(crate) fn decide(&self, usage: &str) -> Result<&BigUint> {
        self.exact().ok_or_else(|| match self {
            Scalar::Poison => Stop::undefined(format!("{usage} poison")),
            _ => Stop::undecided(format!("{usage} undef, or another value that the IR leaves open")),
        })
    }

    /// As [`decide`](Self::decide), for the low 64 bits.
    pub(crate) fn decide_u64(&self, usage: &str) -> Result<u64> {
        Ok(self.decide(usage)?.iter_u64_digits().next().unwrap_or(0))
    }

    /// Whether code may give this value.
    pub fn allows(&self, value: &BigUint) -> bool {
        match self {
            Scalar::Floats(floats) => value.try_into().is_ok_and(|bits| floats.contains(floats.format.decode(bits))),
            other => other.borrow_bits().is_none_or(|bits| bits.allows(value)),
        }
    }

    /// Whether it allows every value, so that holding code against it shows nothing.
    pub fn allows_all(&self) -> bool {
        match self {
            Scalar::Poison | Scalar::Address(_) => true,
            Scalar::Bits(bits) => bits.free().count_ones() == u64::from(bits.width()),
            Scalar::Floats(floats) => floats.contains(f64::INFINITY) && floats.contains(f64::NEG_INFINITY),
        }
    }

    /// A set that holds the values of both.
    pub(crate) fn join(&self, other: &Scalar, ty: ScalarType) -> Scalar {
        match (Format::of(ty), self.bits().zip(other.bits())) {
            _ if self == other => self.clone(),
            (_, None) => Scalar::Poison,
            (Some(format), _) => Floats::of(format, self).join(Floats::of(format, other)).into(),
            (None, Some((ours, theirs))) => ours.join(&theirs).into(),
        }
    }
}

impl From<Bits> for Scalar {
    fn from(bits: Bits) -> Scalar {
        Scalar::Bits(bits)
    }
}

impl From<Floats> for Scalar {
    fn from(floats: Floats) -> Scalar {
        let format = floats.format;
        floats.single().map_or(Scalar::Floats(floats), |value| Scalar::new(format.width(), format.encode(value)))
    }
}

/// A value of `count` scalars. Most have one, for which collecting would cost more than computing it.
pub(crate) fn try_value_from_fn(count: usize, mut scalar: impl FnMut(usize) -> Result<Scalar>) -> Result<Value> {
    if count == 1 {
        return Ok(Value::from_buf([scalar(0)?]));
    }
    let mut value = Value::with_capacity(count);
    for at in 0..count {
        value.push(scalar(at)?);
    }
    Ok(value)
}

/// Cuts the bits of `scalars`, each `from` bits wide and the first the lowest, into pieces of `to` bits. A piece is
/// poison if any of its bits is.
pub(crate) fn regroup(scalars: &[Scalar], from: u32, to: u32) -> Value {
    if from == to {
        return scalars.into();
    }
    let (from_bits, to_bits) = (u64::from(from), u64::from(to));
    let piece = |index: u64| {
        let (start, end) = (index * to_bits, (index + 1) * to_bits);
        let parts = (start / from_bits..end.div_ceil(from_bits)).map(|at| scalars[at as usize].bits());
        let whole = parts.reduce(|low, high| Some(low?.concatenated(&high?)))??;
        Some(whole.slice((start % from_bits) as u32, to).into())
    };
    (0..scalars.len() as u64 * from_bits / to_bits).map(|index| piece(index).unwrap_or(Scalar::Poison)).collect()
}
