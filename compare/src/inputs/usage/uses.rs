//! What a value is used for, and how that carries back through the instruction that made it.

use wavesim_isa::Type;

use crate::spec::Element;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u32 {
        /// The high word of a pointer.
        const POINTER = 1;
        /// Contributes to the high word of an address without being the pointer, as a 64-bit offset does.
        const TO_HIGH = 1 << 1;
        /// Added to an address as it is, so it counts bytes.
        const OFFSET = 1 << 2;
        /// Scaled on its way into an address.
        const INDEX = 1 << 3;
        /// Only a few of its bits reach an address, so any value is safe.
        const MASKED_INDEX = 1 << 4;
        /// The address is in LDS or scratch, which are small.
        const LOCAL = 1 << 5;
        /// The access is wider than 4 bytes (or than 8, for `ALIGN_16`), so the offset should be aligned.
        const ALIGN_8 = 1 << 6;
        const ALIGN_16 = 1 << 7;
        /// Word 2 of a buffer descriptor, which holds the number of records.
        const RECORDS = 1 << 8;
        /// Word 3 of a buffer descriptor, which holds the format.
        const FORMAT = 1 << 9;
        /// Word 1 of a buffer descriptor that is accessed with `idxen`, and so needs a stride.
        const STRIDED = 1 << 10;
        /// Decides when a loop ends.
        const LOOP = 1 << 11;
        /// Compared with something that is not a constant.
        const GUARD = 1 << 12;
        /// Read as a signed number, so negative values are worth trying.
        const SIGNED = 1 << 13;
        /// The high word of a 64-bit integer.
        const UPPER = 1 << 14;
        /// A shift amount, or the position or width of a bit field.
        const SHIFT = 1 << 15;
        const DIVISOR = 1 << 16;
        const LANE_MASK = 1 << 17;
        const F16 = 1 << 18;
        const BF16 = 1 << 19;
        const F32 = 1 << 20;
        const F64_LOW = 1 << 21;
        const F64_HIGH = 1 << 22;

        const ADDRESS = Self::OFFSET.bits() | Self::INDEX.bits();
        const FLOAT = Self::F16.bits() | Self::BF16.bits() | Self::F32.bits()
            | Self::F64_LOW.bits() | Self::F64_HIGH.bits();
        /// The uses for which a random value would cause a fault or an endless loop.
        const STRUCTURE = Self::ADDRESS.bits() | Self::POINTER.bits() | Self::TO_HIGH.bits()
            | Self::LOOP.bits() | Self::RECORDS.bits() | Self::FORMAT.bits();
    }
}

impl Uses {
    /// The use of word `dword` of an operand of this type, if it is a float.
    pub fn of_float(ty: Type, dword: usize) -> Uses {
        match ty {
            Type::F16 | Type::PkF16 | Type::WordF16 => Uses::F16,
            Type::Bf16 | Type::PkBf16 => Uses::BF16,
            Type::F32 => Uses::F32,
            Type::F64 if dword == 0 => Uses::F64_LOW,
            Type::F64 => Uses::F64_HIGH,
            _ => Uses::empty(),
        }
    }

    /// The float type, if there is exactly one.
    pub fn float(self) -> Option<Element> {
        match self & Uses::FLOAT {
            Uses::F16 => Some(Element::F16),
            Uses::BF16 => Some(Element::Bf16),
            Uses::F32 => Some(Element::F32),
            floats if !floats.is_empty() && (Uses::F64_LOW | Uses::F64_HIGH).contains(floats) => Some(Element::F64),
            _ => None,
        }
    }

    /// The uses of a 16-bit value. One that becomes the top half of an f32 is a bf16.
    pub fn as_half(self) -> Uses {
        self.replace(Uses::F32, Uses::BF16)
    }

    /// What a byte offset must be a multiple of.
    pub fn alignment(self) -> u32 {
        match self {
            _ if self.contains(Uses::ALIGN_16) => 16,
            _ if self.contains(Uses::ALIGN_8) => 8,
            _ => 4,
        }
    }

    fn replace(self, old: Uses, new: Uses) -> Uses {
        if self.intersects(old) { (self - old) | new } else { self }
    }
}

/// How a value goes into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    Copy,
    /// A constant is added.
    Plus(i32),
    /// Another value is added.
    Sum,
    /// Some bits are set or cleared, and the rest stay in place.
    Logic,
    /// Moved between the halves of a word.
    Halves,
    /// Any other integer arithmetic.
    Scale,
    /// Cut down to a few bits.
    Bound,
    Compare,
    Float,
    /// Stored to LDS or scratch, and loaded again.
    Memory,
}

impl Via {
    /// Whether the result is still a pointer if the operand is one.
    pub fn keeps_pointer(self) -> bool {
        matches!(self, Via::Copy | Via::Plus(_) | Via::Sum | Via::Logic)
    }

    /// What is known of a result's float type, from that of an operand.
    pub fn forward(self, floats: Uses) -> Uses {
        match self {
            Via::Copy | Via::Logic | Via::Memory => floats,
            Via::Halves => floats.as_half(),
            _ => Uses::empty(),
        }
    }

    /// The uses of an operand, from those of the result.
    pub fn back(self, uses: Uses) -> Uses {
        let whole = Uses::LANE_MASK | Uses::FORMAT;
        let changed = uses - whole - Uses::STRIDED - Uses::ALIGN_8 - Uses::ALIGN_16 - Uses::SHIFT - Uses::DIVISOR;
        let scaled = (changed - Uses::UPPER).replace(Uses::OFFSET, Uses::INDEX).replace(Uses::RECORDS, Uses::GUARD);
        let bounded = (scaled - Uses::POINTER - Uses::TO_HIGH - Uses::LOCAL).replace(Uses::INDEX, Uses::MASKED_INDEX);
        match self {
            Via::Copy | Via::Logic => uses,
            Via::Plus(_) | Via::Sum => uses - whole - Uses::FLOAT,
            Via::Scale => (scaled - Uses::FLOAT).replace(Uses::POINTER, Uses::TO_HIGH),
            Via::Halves => bounded.as_half() - Uses::F64_LOW - Uses::F64_HIGH,
            Via::Bound => bounded - Uses::FLOAT,
            Via::Compare => uses & Uses::LOOP,
            Via::Float => uses & Uses::DIVISOR,
            Via::Memory => uses - Uses::POINTER - Uses::TO_HIGH - whole,
        }
    }
}

/// Whether a word is the high half of a 64-bit integer.
pub fn is_upper_word(uses: Uses) -> bool {
    uses.contains(Uses::UPPER) || uses.contains(Uses::TO_HIGH) && !uses.intersects(Uses::ADDRESS)
}
