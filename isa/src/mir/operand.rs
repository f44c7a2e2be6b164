//! Registers, their 16-bit lanes, and the other operands of MIR.

use std::fmt;

use super::Problem;
use crate::{File, Part, Reg, Special};

/// A bit for each 16 bits of a register, from the low half of its first dword.
pub type Lanes = u64;

/// Consecutive 16-bit lanes: a subregister index, or the whole of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub first: u8,
    pub count: u8,
}

impl Span {
    pub const LO16: Span = Span { first: 0, count: 1 };

    pub fn whole(count: u8) -> Span {
        Span { first: 0, count }
    }

    pub fn dwords(first: u8, count: u8) -> Span {
        Span { first: 2 * first, count: 2 * count }
    }

    pub fn end(self) -> u8 {
        self.first + self.count
    }

    pub fn lanes(self) -> Lanes {
        Lanes::MAX >> (64 - self.count) << self.first
    }

    /// The span that `lanes` fills exactly, if LLVM's naming can express it.
    pub fn of(lanes: Lanes) -> Option<Span> {
        let span = Span { first: lanes.trailing_zeros() as u8, count: lanes.count_ones() as u8 };
        let named = span.count == 1 || (span.first | span.count) & 1 == 0;
        (lanes != 0 && named && span.lanes() == lanes).then_some(span)
    }

    /// `inner`, which is counted from the start of this span, counted from the start of the register.
    pub fn compose(self, inner: Span) -> Span {
        Span { first: self.first + inner.first, count: inner.count }
    }

    /// Reads `sub1`, `sub2_sub3`, `lo16` or `sub1_hi16`.
    pub(super) fn parse(name: &str) -> Option<Span> {
        let (dwords, half) = split_half(name);
        let (first, count) = if dwords.is_empty() && half.is_some() { (0, 1) } else { consecutive(dwords, "sub")? };
        match half {
            _ if first + count > 32 => None,
            Some(half) => (count == 1).then_some(Span { first: 2 * first as u8 + half, count: 1 }),
            None => Some(Span::dwords(first as u8, count as u8)),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = ["lo16", "hi16"][usize::from(self.first % 2)];
        match (self.first / 2, self.count) {
            (0, 1) => f.write_str(half),
            (dword, 1) => write!(f, "sub{dword}_{half}"),
            (first, count) => write_tuple(f, "sub", first.into(), (count / 2).into()),
        }
    }
}

fn split_half(name: &str) -> (&str, Option<u8>) {
    let strip = |suffix, half| name.strip_suffix(suffix).map(|rest: &str| (rest.trim_end_matches('_'), Some(half)));
    strip("lo16", 0).or_else(|| strip("hi16", 1)).unwrap_or((name, None))
}

/// The first number and the length of a name such as `sgpr4_sgpr5`.
fn consecutive(name: &str, prefix: &str) -> Option<(usize, usize)> {
    let number = |word: &str| word.strip_prefix(prefix)?.parse::<u8>().ok().map(usize::from);
    let numbers = name.split('_').map(number).collect::<Option<Vec<_>>>()?;
    numbers.windows(2).all(|pair| pair[1] == pair[0] + 1).then(|| (numbers[0], numbers.len()))
}

fn write_tuple(f: &mut fmt::Formatter<'_>, prefix: &str, first: usize, count: usize) -> fmt::Result {
    (0..count).try_for_each(|n| write!(f, "{}{prefix}{}", if n == 0 { "" } else { "_" }, first + n))
}

/// A register class: which file, and how wide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegClass {
    pub name: String,
    pub file: File,
    /// The width in 16-bit lanes.
    pub width: u8,
}

impl RegClass {
    /// The class of ordinary registers of this file and width.
    pub fn plain(file: File, width: u8) -> RegClass {
        let prefix = match file {
            File::Scalar => "sgpr",
            File::Vector if width <= 2 => "vgpr",
            File::Vector => "vreg",
        };
        RegClass { name: format!("{prefix}_{}", 16 * u32::from(width)), file, width }
    }

    /// Whether only v0 to v127 belong to it, as the short 16-bit encodings need.
    pub fn is_low(&self) -> bool {
        self.name.ends_with("_lo128")
    }

    /// Whether its width is that of the wave.
    pub(super) fn is_lane_mask(&self) -> bool {
        self.name.split('_').nth(1) == Some("1")
    }

    /// A lane mask is given the width that it has in wave32.
    pub(super) fn parse(name: &str) -> Result<RegClass, Problem> {
        let unsupported = || Problem::Unsupported(format!("the register class `{name}`"));
        let mut words = name.trim_start_matches("ccr_").trim_start_matches("gfx_ccr_").split('_');
        let file = match words.next() {
            Some("sgpr" | "sreg") => File::Scalar,
            Some("vgpr" | "vreg" | "av") => File::Vector,
            _ => return Err(unsupported()),
        };
        let width = match words.next().and_then(|bits| bits.parse::<u32>().ok()) {
            Some(1) if file == File::Scalar => 2,
            Some(16) if file == File::Vector => 1,
            Some(bits @ 32..=1024) if bits % 32 == 0 => (bits / 16) as u8,
            _ => return Err(unsupported()),
        };
        Ok(RegClass { name: name.to_owned(), file, width })
    }
}

/// A virtual register: an index into [`Function::registers`](super::Function::registers).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

impl VReg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    Virtual(VReg),
    Physical(Reg),
    Scc,
    /// One that is never allocated or followed, such as `$mode` or `$src_shared_base`.
    Other(&'static str),
}

const NAMED: [(&str, Reg); 9] = [
    ("vcc", Reg::scalar(Reg::VCC, 2)),
    ("vcc_lo", Reg::scalar(Reg::VCC, 1)),
    ("vcc_hi", Reg::scalar(Reg::VCC + 1, 1)),
    ("exec", Reg::scalar(Reg::EXEC, 2)),
    ("exec_lo", Reg::scalar(Reg::EXEC, 1)),
    ("exec_hi", Reg::scalar(Reg::EXEC + 1, 1)),
    ("m0", Reg::scalar(Reg::M0, 1)),
    ("sgpr_null", Reg::scalar(Reg::NULL, 1)),
    ("sgpr_null64", Reg::scalar(Reg::NULL, 2)),
];

const OTHERS: [(&str, Option<Special>); 15] = [
    ("mode", None),
    ("flat_scr", None),
    ("noreg", None),
    ("sp_reg", None),
    ("fp_reg", None),
    ("private_rsrc_reg", None),
    ("src_scc", Some(Special::Scc)),
    ("src_shared_base", Some(Special::SharedBase)),
    ("src_shared_base_lo", Some(Special::SharedBase)),
    ("src_shared_limit", Some(Special::SharedLimit)),
    ("src_shared_limit_lo", Some(Special::SharedLimit)),
    ("src_private_base", Some(Special::PrivateBase)),
    ("src_private_base_lo", Some(Special::PrivateBase)),
    ("src_private_limit", Some(Special::PrivateLimit)),
    ("src_private_limit_lo", Some(Special::PrivateLimit)),
];

impl Register {
    pub fn virt(self) -> Option<VReg> {
        if let Register::Virtual(vreg) = self { Some(vreg) } else { None }
    }

    pub fn physical(self) -> Option<Reg> {
        if let Register::Physical(reg) = self { Some(reg) } else { None }
    }

    /// The read-only source that this register stands for.
    pub(super) fn special(self) -> Option<Special> {
        OTHERS.iter().find(|(name, _)| self == Register::Other(name))?.1
    }

    /// Reads the name that follows a `$`.
    pub(super) fn parse(name: &str) -> Option<Register> {
        let named = || NAMED.iter().find(|(known, _)| *known == name).map(|&(_, reg)| reg);
        let other = || OTHERS.iter().find(|(known, _)| *known == name).map(|&(known, _)| Register::Other(known));
        let scc = (name == "scc").then_some(Register::Scc);
        numbered(name).or_else(named).map(Register::Physical).or_else(other).or(scc)
    }
}

fn numbered(name: &str) -> Option<Reg> {
    let (dwords, half) = split_half(name);
    let (prefix, file, base, limit) = match dwords.get(..4)? {
        "vgpr" => ("vgpr", File::Vector, 0, 256),
        "sgpr" => ("sgpr", File::Scalar, 0, Reg::SGPR_COUNT.into()),
        "ttmp" => ("ttmp", File::Scalar, Reg::TTMP, 16),
        _ => return None,
    };
    let (first, count) = consecutive(dwords, prefix)?;
    let part = match half {
        Some(1) if file == File::Scalar => return None,
        Some(half) if file == File::Vector => [Part::Lo, Part::Hi][usize::from(half)],
        _ => Part::Whole,
    };
    let fits = first + count <= limit && count <= if half.is_some() { 1 } else { 32 };
    fits.then(|| Reg { file, first: base + first as u8, dwords: count as u8, part })
}

/// Prints a physical register as MIR spells it.
pub(super) struct Spelt(pub Reg);

impl fmt::Display for Spelt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reg { file, first, dwords, part } = self.0;
        f.write_str("$")?;
        if let Some((name, _)) = NAMED.iter().find(|(_, reg)| *reg == self.0) {
            return f.write_str(name);
        }
        let (prefix, first) = match file {
            File::Vector => ("vgpr", first),
            File::Scalar if first >= Reg::TTMP => ("ttmp", first - Reg::TTMP),
            File::Scalar => ("sgpr", first),
        };
        write_tuple(f, prefix, first.into(), dwords.into())?;
        f.write_str(match part {
            Part::Whole => "",
            Part::Lo => "_lo16",
            Part::Hi => "_hi16",
        })
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RegFlags: u8 {
        const DEF = 1;
        const IMPLICIT = 1 << 1;
        /// On a read: no value is needed. On a write of a subregister: the other lanes have none.
        const UNDEF = 1 << 2;
        const DEAD = 1 << 3;
        const KILLED = 1 << 4;
        /// Written before the sources have been read.
        const EARLY_CLOBBER = 1 << 5;
        const RENAMABLE = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegOperand {
    pub register: Register,
    /// Only a virtual register has one.
    pub sub: Option<Span>,
    pub flags: RegFlags,
}

impl RegOperand {
    pub fn is_def(&self) -> bool {
        self.flags.contains(RegFlags::DEF)
    }

    pub fn is_implicit(&self) -> bool {
        self.flags.contains(RegFlags::IMPLICIT)
    }

    pub fn is_undef(&self) -> bool {
        self.flags.contains(RegFlags::UNDEF)
    }

    /// Whether it is a source whose value matters.
    pub fn is_read(&self) -> bool {
        !self.flags.intersects(RegFlags::DEF | RegFlags::UNDEF)
    }

    /// The same register with exactly these flags.
    pub fn with(self, flags: RegFlags) -> RegOperand {
        RegOperand { flags, ..self }
    }

    pub fn as_def(self) -> RegOperand {
        self.with(RegFlags::DEF)
    }

    /// As an explicit source. A source that was `undef` stays so.
    pub fn as_use(self) -> RegOperand {
        self.with(if self.is_def() { RegFlags::empty() } else { self.flags & RegFlags::UNDEF })
    }

    /// Whether both name the same bits.
    pub fn same_place(&self, other: &RegOperand) -> bool {
        (self.register, self.sub) == (other.register, other.sub)
    }
}

impl From<Register> for RegOperand {
    fn from(register: Register) -> Self {
        RegOperand { register, sub: None, flags: RegFlags::empty() }
    }
}

impl From<VReg> for RegOperand {
    fn from(vreg: VReg) -> Self {
        Register::Virtual(vreg).into()
    }
}

impl From<Reg> for RegOperand {
    fn from(reg: Reg) -> Self {
        Register::Physical(reg).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(RegOperand),
    Imm(i64),
    /// An index into [`Function::blocks`](super::Function::blocks).
    Block(usize),
    /// `%subreg.sub0`.
    SubIndex(Span),
    /// The address of the stack object with this id.
    Stack(u32),
    /// A symbol, a register mask or a string, as it was written.
    Other(String),
}

/// An operand such as `target-flags(amdgpu-rel32-lo) @table + 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub offset: i64,
    pub part: SymbolPart,
    /// It means a slot that holds the symbol's address.
    pub indirect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolPart {
    Whole,
    /// Of the distance from the instruction.
    Low,
    High,
}

impl Operand {
    pub fn symbol(&self) -> Option<Symbol<'_>> {
        let Operand::Other(text) = self else { return None };
        let (flags, rest) = text.split_once('@')?;
        let part = match flags.trim_end() {
            "" => SymbolPart::Whole,
            flags if flags.ends_with("rel32-lo)") => SymbolPart::Low,
            flags if flags.ends_with("rel32-hi)") => SymbolPart::High,
            _ => return None,
        };
        let (name, offset) = super::split_outside(rest, " ").unwrap_or((rest, "0"));
        let offset = offset.replace(' ', "").parse::<i32>().ok()?.into();
        Some(Symbol { name: name.trim_matches('"'), offset, part, indirect: flags.contains("gotpcrel") })
    }

    pub fn reg(&self) -> Option<&RegOperand> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    pub fn reg_mut(&mut self) -> Option<&mut RegOperand> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    pub fn imm(&self) -> Option<i64> {
        if let Operand::Imm(value) = self { Some(*value) } else { None }
    }

    pub fn block(&self) -> Option<usize> {
        if let Operand::Block(index) = self { Some(*index) } else { None }
    }
}

impl From<RegOperand> for Operand {
    fn from(reg: RegOperand) -> Self {
        Operand::Reg(reg)
    }
}
