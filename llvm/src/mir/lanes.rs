//! The 16-bit lanes of a register, and the subregister indexes that name them.
//!
//! "Lane" has the meaning of LLVM's `LaneBitmask` here: the smallest part of a register whose liveness is tracked. It
//! is unrelated to the lanes of a wave.

use std::fmt;

/// A set of lanes. Bit 0 is the low half of the register's first dword, bit 1 is its high half, and so on.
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

    /// The span that covers exactly `lanes`, if LLVM has a subregister index for it: one half, or consecutive whole
    /// dwords.
    pub fn of(lanes: Lanes) -> Option<Span> {
        let span = Span { first: lanes.trailing_zeros() as u8, count: lanes.count_ones() as u8 };
        let named = span.count == 1 || (span.first | span.count) & 1 == 0;
        (lanes != 0 && named && span.lanes() == lanes).then_some(span)
    }

    /// The subregister `inner` of this subregister, as a span of the whole register (LLVM's `composeSubRegIndices`).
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

/// Splits a trailing `lo16` or `hi16` from a name, and returns it as 0 or 1.
pub(super) fn split_half(name: &str) -> (&str, Option<u8>) {
    let strip = |suffix, half| name.strip_suffix(suffix).map(|rest: &str| (rest.trim_end_matches('_'), Some(half)));
    strip("lo16", 0).or_else(|| strip("hi16", 1)).unwrap_or((name, None))
}

/// Parses a tuple such as `sgpr4_sgpr5` into its first number and its length.
pub(super) fn consecutive(name: &str, prefix: &str) -> Option<(usize, usize)> {
    let number = |word: &str| word.strip_prefix(prefix)?.parse::<u8>().ok().map(usize::from);
    let numbers = name.split('_').map(number).collect::<Option<Vec<_>>>()?;
    numbers.windows(2).all(|pair| pair[1] == pair[0] + 1).then(|| (numbers[0], numbers.len()))
}

pub(super) fn write_tuple(f: &mut fmt::Formatter<'_>, prefix: &str, first: usize, count: usize) -> fmt::Result {
    (0..count).try_for_each(|n| write!(f, "{}{prefix}{}", if n == 0 { "" } else { "_" }, first + n))
}
