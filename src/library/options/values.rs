//! The values that setters take: arguments, registers and chips.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use wavesim_compare::spec::{self, Arg, Array, Init, RegValue};

use crate::library::names::{ElementType, ParseError};

/// A Rust type that a buffer can hold. Rust has no 16-bit floats, so [`ElementType`] names those.
pub trait Element: bytemuck::Pod + sealed::Typed {}

mod sealed {
    pub trait Typed {
        const TYPE: super::ElementType;
    }
}

macro_rules! elements {
    ($($type:ident $variant:ident),*) => {$(
        impl Element for $type {}
        impl sealed::Typed for $type {
            const TYPE: ElementType = ElementType::$variant;
        }
    )*};
}

elements!(u8 U8, i8 I8, u16 U16, i16 I16, u32 U32, i32 I32, u64 U64, i64 I64, f32 F32, f64 F64);

/// The value of a kernel's argument, or the contents of mapped memory.
///
/// It also parses from the text that `--arg` takes, such as `u32:1024`, `f32[4096]:zero` or `@x.npy`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument(pub(super) Arg);

impl Argument {
    /// A scalar. Its bits are passed as they are, so a NaN keeps its sign and payload.
    pub fn scalar<T: Element>(value: T) -> Self {
        let bits = bytemuck::bytes_of(&value).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Self::bits(T::TYPE, bits)
    }

    /// A scalar of any type, from the low bits of `bits`.
    pub fn bits(element: ElementType, bits: u64) -> Self {
        let element = spec::Element::from(element);
        Self(Arg::Scalar { element, bits: bits & u64::MAX >> (64 - 8 * element.bytes()) })
    }

    /// A buffer that holds a copy of `contents`.
    pub fn buffer<T: Element>(contents: &[T]) -> Self {
        Self::bytes(T::TYPE, bytemuck::cast_slice(contents).to_vec())
    }

    /// A buffer of any type, from its little-endian bytes.
    pub fn bytes(element: ElementType, bytes: Vec<u8>) -> Self {
        Self(Arg::Array(Array::new(Some(element.into()), bytes.into())))
    }

    /// A buffer of `len` elements, whose contents wavesim chooses anew for each trial.
    pub fn random(element: ElementType, len: u64) -> Self {
        Self(Arg::Buffer { element: element.into(), len, init: Init::Random })
    }

    /// A buffer of `len` zeros.
    pub fn zeros(element: ElementType, len: u64) -> Self {
        Self(Arg::Buffer { element: element.into(), len, init: Init::Zero })
    }

    /// A buffer of `len` elements that count up from 0.
    pub fn iota(element: ElementType, len: u64) -> Self {
        Self(Arg::Buffer { element: element.into(), len, init: Init::Iota })
    }

    /// The contents of a `.npy` or raw file, as a buffer or as a struct that is passed by value.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Arg::File(path.into()))
    }
}

impl FromStr for Argument {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(Self).map_err(ParseError)
    }
}

/// A chip that wavesim simulates. It parses from, and displays as, its name in LLVM, such as `gfx1151`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chip(pub(crate) wavesim_isa::Target);

impl FromStr for Chip {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        name.parse().map(Self).map_err(|cause| ParseError(cause.to_string()))
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A register or a range of them. It parses from, and displays as, a name such as `s[4:5]`, `v7.h`, `exec` or `scc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub(crate) spec::Register);

impl Register {
    /// Parses names that are separated by commas. `none` is the empty list.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseError> {
        text.split(',').map(str::trim).filter(|name| !matches!(*name, "" | "none")).map(str::parse).collect()
    }
}

impl FromStr for Register {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        name.parse().map(Self).map_err(ParseError)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a register holds at the start. It also parses from the text that `--reg` takes: `-3`, `f32:1.5` or `id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterValue {
    /// These bits. A VGPR has them in every lane.
    Bits(u64),
    /// Each lane has the index of its work-item in the workgroup.
    WorkItemId,
}

impl RegisterValue {
    pub(super) fn inner(self) -> RegValue {
        match self {
            Self::Bits(bits) => RegValue::Bits(bits),
            Self::WorkItemId => RegValue::Id,
        }
    }
}

impl FromStr for RegisterValue {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(match text.parse().map_err(ParseError)? {
            RegValue::Bits(bits) => Self::Bits(bits),
            RegValue::Id => Self::WorkItemId,
        })
    }
}
