//! The VGPRs that an instruction reads, laid out for the model of the register banks.

use arrayvec::ArrayVec;
use bytemuck::cast;
use wide::{u8x16, u32x4};

/// A VGPR's bank is its number modulo this.
pub(in crate::timing) const BANKS: usize = 4;

/// One read from each bank. Every statement has room for three, so it is stored in bytes and spread out for use.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::timing) struct Round {
    vgprs: [u8; BANKS],
    /// Bit `n` for the instruction's `n`th read, or 0 if the bank has none left. No VALU instruction has more than eight.
    bits: [u8; BANKS],
}

impl Round {
    /// The VGPRs and their bits, with a lane for each bank. Every byte of a lane has the value.
    #[inline]
    pub fn spread(&self) -> [u32x4; 2] {
        let bytes: u8x16 = cast([cast::<_, u64>(*self), 0]);
        let twice = u8x16::unpack_low(bytes, bytes);
        cast([u8x16::unpack_low(twice, twice), u8x16::unpack_high(twice, twice)])
    }
}

/// At most three operands of four consecutive VGPRs, or the six of a VOPD pair. So a bank has at most three reads,
/// unless the pair is illegal.
#[repr(C)]
pub(in crate::timing) struct Reads {
    /// Each VGPR once, in the order of the operands. The last group is filled up with repeats, which spares the host
    /// a loop that it cannot predict.
    pub in_threes: ArrayVec<[u8; 3], 4>,
    pub count: u8,
    /// As many as the most reads from one bank.
    pub rounds: ArrayVec<Round, 3>,
}

impl FromIterator<u8> for Reads {
    fn from_iter<I: IntoIterator<Item = u8>>(vgprs: I) -> Reads {
        let (mut reads, mut depths) =
            (Reads { in_threes: ArrayVec::new(), count: 0, rounds: ArrayVec::new() }, [0; BANKS]);
        for (nth, vgpr) in vgprs.into_iter().enumerate() {
            if nth % 3 == 0 {
                reads.in_threes.push([vgpr; 3]);
            }
            reads.in_threes[nth / 3][nth % 3] = vgpr;
            reads.count += 1;
            let bank = usize::from(vgpr) % BANKS;
            if depths[bank] == reads.rounds.len() && reads.rounds.try_push(Round::default()).is_err() {
                continue;
            }
            let round = &mut reads.rounds[depths[bank]];
            (round.vgprs[bank], round.bits[bank]) = (vgpr, 1u8.unbounded_shl(nth as u32));
            depths[bank] += 1;
        }
        reads
    }
}

impl Reads {
    #[inline]
    pub fn vgprs(&self) -> impl Iterator<Item = u8> {
        self.in_threes.as_flattened()[..self.count.into()].iter().copied()
    }
}
