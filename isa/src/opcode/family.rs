//! The families of opcodes: what several opcodes have in common that their operand types do not show.

use super::{Flags, Format, Opcode, OpcodeInfo, Type};

/// What an opcode does, as far as code outside its own meaning needs to know. Most opcodes are in no family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    None,
    /// `src0 - src1`.
    Subtract,
    /// `src1 - src0`.
    SubtractReversed,
    /// Returns the least, the greatest or the middle one of its sources.
    MinMax,
    /// Picks one of two sources by a lane mask or by SCC.
    Select,
    Compare(Relation),
    /// Tests whether a float is a NaN, a denormal and so on.
    ClassTest,
    /// A dot product of packed elements, with an addend.
    Dot,
    /// A WMMA, with the type of the elements of A and B, and that of C and D. Integers of any width are `B32`.
    Matrix(Type, Type),
    PermuteLanes,
    /// A load or store of this many bytes, which are fewer than a dword.
    Narrow(u8),
    /// A buffer access that converts this many components by the buffer's format.
    Formatted(u8),
    Atomic(Update),
    ImageStore,
    ImageAtomic,
    /// An image instruction that takes a sampler, and returns the channels that `dmask` selects.
    ImageSample,
    /// An image instruction that takes a sampler, and returns one channel of four texels.
    ImageGather,
}

/// The condition of a compare. Its value has a bit for each outcome that satisfies it: 1 for less, 2 for equal,
/// 4 for greater and 8 for unordered. Integers are never unordered, so their `ne` is `Lg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    False = 0,
    Lt = 1,
    Eq = 2,
    Le = 3,
    Gt = 4,
    Lg = 5,
    Ge = 6,
    Ordered = 7,
    Unordered = 8,
    Nge = 9,
    Nlg = 10,
    Ngt = 11,
    Nle = 12,
    Neq = 13,
    Nlt = 14,
    True = 15,
}

impl Relation {
    /// Whether an outcome satisfies it. As in `partial_cmp`, `None` stands for unordered.
    pub fn holds(self, outcome: Option<std::cmp::Ordering>) -> bool {
        self as u8 >> outcome.map_or(3, |order| order as i8 + 1) & 1 != 0
    }

    /// The relation that holds of the same two values in the other order.
    fn mirrored(self) -> Relation {
        use Relation::*;
        let pairs = [(Lt, Gt), (Le, Ge), (Nlt, Ngt), (Nle, Nge)];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }
}

/// How an atomic makes the new contents of memory from the old ones and its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Update {
    Swap,
    CompareSwap,
    CompareSwapFloat,
    /// Replaces each dword whose data has its top bit set.
    ConditionalSwap,
    Add,
    AddFloat,
    Sub,
    ReverseSub,
    /// Subtracts, and stops at zero.
    SaturatingSub,
    /// Counts up to the data, and then starts again at zero.
    Increment,
    /// Counts down to zero, and then starts again at the data.
    Decrement,
    /// Subtracts the first operand if it can, and otherwise adds the second.
    Wrap,
    And,
    Or,
    Xor,
    /// Clears the bits of the first operand, and sets those of the second.
    MaskedOr,
    MinSigned,
    MinUnsigned,
    MinFloat,
    MaxSigned,
    MaxUnsigned,
    MaxFloat,
}

impl Opcode {
    pub fn family(self) -> Family {
        self.info().family
    }

    /// The bytes that a load or store moves, if they are fewer than a dword.
    pub fn narrow_bytes(self) -> Option<u32> {
        if let Family::Narrow(bytes) = self.family() { Some(bytes.into()) } else { None }
    }

    /// Whether it compares its sources, or tests the class or a bit of one.
    pub fn is_compare(self) -> bool {
        matches!(self.format(), Format::Vopc | Format::Sopc) || matches!(self.family(), Family::Compare(_))
    }

    /// The opcode that gives the same result with its first two sources exchanged.
    pub fn commuted(self) -> Option<Opcode> {
        let family = match self.family() {
            _ if self.has(Flags::COMMUTES) => return Some(self),
            Family::Subtract => Family::SubtractReversed,
            Family::SubtractReversed => Family::Subtract,
            Family::Compare(_) if self.format() == Format::Sopk => return None,
            Family::Compare(relation) if relation.mirrored() == relation => return Some(self),
            Family::Compare(relation) => Family::Compare(relation.mirrored()),
            _ => return None,
        };
        let own = self.info();
        self.sibling(|row| (row.family, row.src, row.dst) == (family, own.src, own.dst))
    }

    /// The same narrow load or store with its data in another part of a VGPR, which is `Lo16` or `Hi16`.
    pub fn on_half(self, half: Type) -> Option<Opcode> {
        self.sibling(|row| row.family == self.family() && row.dst.or(row.src.first().copied()) == Some(half))
    }

    /// The first opcode that passes `test`, among those with this one's format, class and flags.
    fn sibling(self, test: impl Fn(&OpcodeInfo) -> bool) -> Option<Opcode> {
        let own = self.info();
        let is_sibling = |row: &OpcodeInfo| (row.format, row.class, row.flags) == (own.format, own.class, own.flags);
        Opcode::all().find(|other| is_sibling(other.info()) && test(other.info()))
    }
}
