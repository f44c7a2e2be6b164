//! The VGPRs that an instruction reads, laid out for the model of the register banks.

use arrayvec::ArrayVec;

pub(in crate::timing) const BANKS: usize = 4;

/// A value for each entry of the operand cache: by bank, then by operand position. The fourth position is padding, which
/// makes a bank one 64-bit word.
pub(in crate::timing) type Entries<T> = [[T; 4]; BANKS];

/// Marks an entry through which nothing is read. No key in the operand cache has this bit.
pub(in crate::timing) const UNUSED: u16 = 1 << 15;

/// Three operands of four VGPRs each. The decoder takes no more of a wider operand.
const MOST_READS: usize = 12;

/// The reads that [`Reads::by_entry`] has a bit for.
const MOST_BY_ENTRY: usize = 6;

/// A VGPR that is read, and the operand position through which it arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::timing) struct Read {
    pub vgpr: u8,
    pub position: u8,
}

impl Read {
    #[inline(always)]
    pub fn bank(self) -> usize {
        usize::from(self.vgpr) % BANKS
    }
}

#[repr(C, align(32))]
pub(in crate::timing) struct Reads {
    /// Each read in its entry of the operand cache: the VGPR in the low byte, and bit `8 + n` for the `n`th read.
    pub by_entry: Entries<u16>,
    in_order: ArrayVec<Read, MOST_READS>,
    /// Whether `by_entry` holds all the reads. It cannot if two share an entry.
    pub has_entries: bool,
}

impl FromIterator<Read> for Reads {
    fn from_iter<I: IntoIterator<Item = Read>>(reads: I) -> Reads {
        let in_order: ArrayVec<Read, MOST_READS> = reads.into_iter().collect();
        let (mut by_entry, mut has_entries) = ([[UNUSED; 4]; BANKS], in_order.len() <= MOST_BY_ENTRY);
        for (nth, read) in in_order.iter().take(MOST_BY_ENTRY).enumerate() {
            let entry = &mut by_entry[read.bank()][usize::from(read.position)];
            has_entries &= std::mem::replace(entry, 0x100 << nth | u16::from(read.vgpr)) == UNUSED;
        }
        Reads { by_entry, in_order, has_entries }
    }
}

impl Reads {
    #[inline(always)]
    pub fn in_order(&self) -> &[Read] {
        &self.in_order
    }
}
