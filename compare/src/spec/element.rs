//! The types of scalars and of the elements of buffers.

use std::fmt;
use std::str::FromStr;

use half::{bf16, f16};
use wavesim_isa::signature::ScalarType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

use Element::*;

impl Element {
    pub const ALL: [Element; 12] = [U8, I8, U16, I16, U32, I32, U64, I64, F16, Bf16, F32, F64];

    pub fn name(self) -> &'static str {
        ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"][self as usize]
    }

    pub fn bytes(self) -> usize {
        match self {
            U8 | I8 => 1,
            U16 | I16 | F16 | Bf16 => 2,
            U32 | I32 | F32 => 4,
            U64 | I64 | F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, F16 | Bf16 | F32 | F64)
    }

    fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// A mask of as many low bits as an element has.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes())
    }

    /// The bits of the nearest float, or of the integer after wrapping.
    pub fn encode(self, value: f64) -> u64 {
        match self {
            F16 => f16::from_f64_const(value).to_bits().into(),
            Bf16 => bf16::from_f64_const(value).to_bits().into(),
            F32 => (value as f32).to_bits().into(),
            F64 => value.to_bits(),
            _ => value as i64 as u64 & self.mask(),
        }
    }

    /// The number that these bits stand for.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            F16 => f16::from_bits(bits as u16).to_f64_const(),
            Bf16 => bf16::from_bits(bits as u16).to_f64_const(),
            F32 => f32::from_bits(bits as u32).into(),
            F64 => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// The distance between two floats, in units in the last place.
    pub fn ulps_apart(self, bits: [u64; 2]) -> u64 {
        self.rank(bits[0]).abs_diff(self.rank(bits[1])) as u64
    }

    /// The place of a value in the order of its type. Zero has rank 0, and neighbouring values are 1 apart.
    pub(crate) fn rank(self, bits: u64) -> i128 {
        let magnitude = self.mask() >> 1;
        if self.is_float() && bits > magnitude { -i128::from(bits & magnitude) } else { self.integer(bits) }
    }

    /// The bits of the value with this [rank](Self::rank).
    pub(crate) fn of_rank(self, rank: i128) -> u64 {
        let sign = self.mask() ^ self.mask() >> 1;
        if self.is_float() && rank < 0 { sign | -rank as u64 } else { rank as u64 & self.mask() }
    }

    /// The ranks of all values other than NaNs.
    pub(crate) fn ranks(self) -> std::ops::RangeInclusive<i128> {
        let bits = match self {
            _ if self.is_float() => [f64::NEG_INFINITY, f64::INFINITY].map(|value| self.encode(value)),
            _ if self.is_signed() => [self.mask() ^ self.mask() >> 1, self.mask() >> 1],
            _ => [0, self.mask()],
        };
        self.rank(bits[0])..=self.rank(bits[1])
    }

    fn integer(self, bits: u64) -> i128 {
        let unused = 64 - 8 * self.bytes();
        if self.is_signed() { ((bits << unused) as i64 >> unused).into() } else { (bits & self.mask()).into() }
    }

    /// The shortest text that [`parse_value`](Self::parse_value) reads back as these bits.
    pub fn show(self, bits: u64) -> String {
        let value = self.decode(bits);
        match self {
            _ if value.is_nan() => format!("{bits:#x}"),
            F64 => format!("{value:?}"),
            F32 => format!("{:?}", value as f32),
            F16 | Bf16 => {
                let mut rounded = (0..5).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
                format!("{:?}", rounded.find(|&short| self.encode(short) == bits).unwrap_or(value))
            }
            _ => self.integer(bits).to_string(),
        }
    }

    /// The bits of a number. Hexadecimal always gives the bits themselves.
    pub fn parse_value(self, text: &str) -> Result<u64, String> {
        let text = text.trim();
        let raw = text.starts_with("0x") || text.starts_with("0X");
        let too_large = || format!("{text} does not fit in {self}");
        if self.is_float() && !raw {
            let value: f64 = text.parse().map_err(|_| format!("`{text}` is not a number"))?;
            // Rounding twice, through f64, could miss the nearest f32.
            let bits = if self == F32 { text.parse().map_or(0, f32::to_bits).into() } else { self.encode(value) };
            return if value.is_finite() == self.decode(bits).is_finite() { Ok(bits) } else { Err(too_large()) };
        }
        let value = parse_integer(text)?;
        let bits = value as u64 & self.mask();
        if value == self.integer(bits) || raw && value == bits.into() { Ok(bits) } else { Err(too_large()) }
    }

    /// The narrowest element that holds a scalar of LLVM IR, or 64 bits of it.
    pub(crate) fn of_scalar(ty: ScalarType) -> Element {
        match ty {
            ScalarType::Half => F16,
            ScalarType::Bfloat => Bf16,
            ScalarType::Float => F32,
            ScalarType::Double => F64,
            ScalarType::Int(..=8) => I8,
            ScalarType::Int(..=16) => I16,
            ScalarType::Int(..=32) => I32,
            ScalarType::Int(_) => I64,
            ScalarType::Pointer(_) if ty.bits() == 32 => U32,
            ScalarType::Pointer(_) => U64,
        }
    }

    /// The element of an OpenCL C or C++ type, such as `const float4*`.
    pub(crate) fn of_source_type(name: &str) -> Option<Element> {
        let name = name.trim_start_matches("const ").trim_end_matches(['*', ' ']);
        let name = name.split(" __attribute__").next().unwrap_or(name);
        let scalar = |name: &str| {
            Some(match name {
                "uchar" | "unsigned char" | "uint8_t" | "bool" => U8,
                "char" | "signed char" | "int8_t" => I8,
                "ushort" | "unsigned short" | "uint16_t" => U16,
                "short" | "int16_t" => I16,
                "uint" | "unsigned" | "unsigned int" | "uint32_t" => U32,
                "int" | "int32_t" => I32,
                "ulong" | "unsigned long" | "unsigned long long" | "uint64_t" | "size_t" => U64,
                "long" | "long long" | "int64_t" => I64,
                "half" | "_Float16" | "__half" => F16,
                "__bf16" | "bfloat" | "__hip_bfloat16" | "hip_bfloat16" => Bf16,
                "float" => F32,
                "double" => F64,
                _ => return None,
            })
        };
        scalar(name).or_else(|| scalar(name.trim_end_matches(|c: char| c.is_ascii_digit())))
    }
}

/// A decimal or hexadecimal integer, which may have a sign and underscores.
pub(crate) fn parse_integer(text: &str) -> Result<i128, String> {
    let clean = text.trim().replace('_', "").to_ascii_lowercase();
    let (sign, digits) = clean.strip_prefix('-').map_or((1, clean.as_str()), |rest| (-1, rest));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |rest| (16, rest));
    let magnitude = u64::from_str_radix(digits, radix).map_err(|_| format!("`{text}` is not a 64-bit integer"))?;
    Ok(sign * i128::from(magnitude))
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Element {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|element| element.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| format!("`{name}` is not a type; the types are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
