//! Registers and constants.

use std::fmt;

use crate::Type;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WaveSize {
    #[default]
    Wave32,
    Wave64,
}

impl WaveSize {
    #[inline]
    pub fn lanes(self) -> usize {
        32 * self.halves()
    }

    /// How many groups of 32 lanes, which is also the number of SGPRs in a lane mask.
    #[inline]
    pub fn halves(self) -> usize {
        match self {
            WaveSize::Wave32 => 1,
            WaveSize::Wave64 => 2,
        }
    }

    pub fn all_lanes(self) -> u64 {
        u64::MAX >> (64 - self.lanes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum File {
    /// SGPRs, VCC, trap temporaries, NULL, M0 and EXEC, numbered by their operand codes (0..128).
    Scalar,
    Vector,
}

/// Which bits of a VGPR an operand means. An operand of a 16-bit [`Type`] is always `Lo` or `Hi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Whole,
    Lo,
    Hi,
}

/// Consecutive registers of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg {
    pub file: File,
    pub first: u8,
    pub dwords: u8,
    pub part: Part,
}

impl Reg {
    pub const SGPR_COUNT: u8 = 106;
    pub const VCC: u8 = 106;
    pub const TTMP: u8 = 108;
    pub const NULL: u8 = 124;
    pub const M0: u8 = 125;
    pub const EXEC: u8 = 126;

    pub const fn scalar(first: u8, dwords: u8) -> Self {
        Self { file: File::Scalar, first, dwords, part: Part::Whole }
    }

    pub const fn vector(first: u8, dwords: u8) -> Self {
        Self { file: File::Vector, first, dwords, part: Part::Whole }
    }

    pub fn vcc(wave: WaveSize) -> Self {
        Self::scalar(Self::VCC, wave.halves() as u8)
    }

    pub fn exec(wave: WaveSize) -> Self {
        Self::scalar(Self::EXEC, wave.halves() as u8)
    }

    pub fn is_null(self) -> bool {
        self.file == File::Scalar && self.first == Self::NULL
    }

    /// The numbers of the registers spanned.
    pub fn indices(self) -> std::ops::Range<usize> {
        usize::from(self.first)..usize::from(self.first) + usize::from(self.dwords)
    }

    /// The position of its first half in its file, counting two halves for each register.
    pub fn first_lane(self) -> u16 {
        2 * u16::from(self.first) + u16::from(self.part == Part::Hi)
    }

    /// The register that holds `count` 16-bit lanes, from lane `first` of its file.
    pub fn from_lanes(file: File, first: u16, count: u8) -> Reg {
        let half = count == 1 && file == File::Vector;
        let part = if half { [Part::Lo, Part::Hi][usize::from(first % 2)] } else { Part::Whole };
        Reg { file, first: (first / 2) as u8, dwords: count.div_ceil(2), part }
    }

    /// Whether the two share a register, whichever halves they name.
    pub fn overlaps(self, other: Reg) -> bool {
        let (a, b) = (self.indices(), other.indices());
        self.file == other.file && a.start < b.end && b.start < a.end
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, first) = match (self.file, self.first, self.dwords) {
            (File::Vector, first, _) => ("v", first),
            (_, Reg::NULL, _) => return f.write_str("null"),
            (_, Reg::M0, 1) => return f.write_str("m0"),
            (_, Reg::VCC, 1) => return f.write_str("vcc_lo"),
            (_, Reg::VCC, 2) => return f.write_str("vcc"),
            (_, 107, 1) => return f.write_str("vcc_hi"),
            (_, Reg::EXEC, 1) => return f.write_str("exec_lo"),
            (_, Reg::EXEC, 2) => return f.write_str("exec"),
            (_, 127, 1) => return f.write_str("exec_hi"),
            (_, first @ Reg::TTMP..Reg::NULL, _) => ("ttmp", first - Reg::TTMP),
            (_, first, _) => ("s", first),
        };
        match (self.dwords, self.part) {
            (1, Part::Whole) => write!(f, "{prefix}{first}"),
            (1, Part::Lo) => write!(f, "{prefix}{first}.l"),
            (1, Part::Hi) => write!(f, "{prefix}{first}.h"),
            (n, _) => write!(f, "{prefix}[{first}:{}]", u32::from(first) + u32::from(n) - 1),
        }
    }
}

/// A read-only source that is not a register. The discriminant is its operand code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    SharedBase = 235,
    SharedLimit = 236,
    PrivateBase = 237,
    PrivateLimit = 238,
    Scc = 253,
}

impl Special {
    pub(crate) const ALL: [Special; 5] =
        [Special::SharedBase, Special::SharedLimit, Special::PrivateBase, Special::PrivateLimit, Special::Scc];

    /// Its name in assembly, without the `src_` that may come first.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Special::SharedBase => "shared_base",
            Special::SharedLimit => "shared_limit",
            Special::PrivateBase => "private_base",
            Special::PrivateLimit => "private_limit",
            Special::Scc => "scc",
        }
    }
}

/// 32 bits that need no alignment. That makes an [`Operand`] five bytes and not eight, and an instruction has ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed)]
pub struct Dword(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// The instruction has no such operand, or it is written as `off`.
    #[default]
    None,
    Reg(Reg),
    /// An inline integer, -16..=64.
    Int(i8),
    /// An inline float, by its position in 0.5, -0.5, 1, -1, 2, -2, 4, -4, 1/2pi.
    Float(u8),
    /// The dword that follows the instruction.
    Literal(Dword),
    Special(Special),
}

const INLINE_F16: [u16; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const INLINE_F64: [f64; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f64::from_bits(0x3fc4_5f30_6dc9_c882)];

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    pub fn vgpr(self) -> Option<Reg> {
        self.reg().filter(|reg| reg.file == File::Vector)
    }

    /// The bits that a constant supplies to an operand of type `ty`.
    pub fn constant(self, ty: Type) -> Option<u64> {
        let wide = matches!(ty, Type::B64 | Type::I64 | Type::F64 | Type::Mask);
        Some(match self {
            Operand::Int(value) if wide => i64::from(value) as u64,
            Operand::Int(value) => u64::from(i32::from(value) as u32),
            Operand::Float(index) => {
                let value = INLINE_F64[usize::from(index)];
                match ty {
                    _ if wide => value.to_bits(),
                    Type::F16 | Type::PkF16 | Type::WordF16 => u64::from(INLINE_F16[usize::from(index)]),
                    Type::Bf16 | Type::PkBf16 => u64::from((value as f32).to_bits() >> 16),
                    _ => u64::from((value as f32).to_bits()),
                }
            }
            Operand::Literal(Dword(bits)) => match ty {
                Type::F64 => u64::from(bits) << 32,
                Type::I64 => i64::from(bits as i32) as u64,
                _ => u64::from(bits),
            },
            _ => return None,
        })
    }

    /// The 32-bit constant with these bits: inline where that is possible.
    pub fn from_bits(bits: u32) -> Operand {
        match i8::try_from(bits as i32) {
            Ok(small @ -16..=64) => Operand::Int(small),
            _ => (0..9)
                .map(Operand::Float)
                .find(|float| float.constant(Type::F32) == Some(u64::from(bits)))
                .unwrap_or(Operand::Literal(Dword(bits))),
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Operand::Reg(reg)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::None => f.write_str("off"),
            Operand::Reg(reg) => reg.fmt(f),
            Operand::Int(value) => write!(f, "{value}"),
            Operand::Float(index @ 0..8) => write!(f, "{:.1}", INLINE_F64[usize::from(index)]),
            Operand::Float(_) => f.write_str("0.15915494"),
            Operand::Literal(Dword(bits)) => write!(f, "{bits:#x}"),
            Operand::Special(special) => write!(f, "src_{}", special.name()),
        }
    }
}
