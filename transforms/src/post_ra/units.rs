//! Sets of physical registers, down to the half of a VGPR.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use wavesim_isa::{File, Part, Reg, set_bits};

/// A set of register units, which as in LLVM are the smallest parts of registers that are tracked. They are numbered as
/// the 512 halves of the VGPRs, then the 128 scalar registers, then SCC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Units([u64; 11]);

const FIRST_SCALAR: usize = 512;
pub(super) const SCC: usize = FIRST_SCALAR + 128;

impl Units {
    pub const COUNT: usize = SCC + 1;
    pub const VGPRS: Units = Units([!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0]);
    /// s0 to s105: the scalar registers with no special meaning.
    pub const SGPRS: Units = Units([0, 0, 0, 0, 0, 0, 0, 0, !0, (1 << (Reg::SGPR_COUNT - 64)) - 1, 0]);
    pub const EXEC: Units = Units([0, 0, 0, 0, 0, 0, 0, 0, 0, 3 << (Reg::EXEC - 64), 0]);

    pub fn first_vgprs(count: u32) -> Self {
        (0..=u8::MAX).take(count as usize).map(|index| Reg::vector(index, 1)).collect()
    }

    pub fn insert(&mut self, unit: usize) {
        self.0[unit / 64] |= 1 << (unit % 64);
    }

    pub fn contains(&self, unit: usize) -> bool {
        self.0[unit / 64] >> (unit % 64) & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn intersects(&self, other: &Units) -> bool {
        !(*self & *other).is_empty()
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        self.0.into_iter().enumerate().flat_map(|(at, word)| set_bits(word).map(move |bit| at * 64 + bit))
    }

    /// The set with both halves of every VGPR that has at least one half in it.
    pub fn widened(mut self) -> Self {
        const LOW_HALVES: u64 = 0x5555_5555_5555_5555;
        for word in &mut self.0[..FIRST_SCALAR / 64] {
            *word = ((*word | *word >> 1) & LOW_HALVES) * 3;
        }
        self
    }

    /// The members as single registers or halves, without SCC.
    pub fn regs(self) -> impl Iterator<Item = Reg> {
        self.iter().filter_map(move |unit| {
            let half = |part| Reg { part, ..Reg::vector((unit / 2) as u8, 1) };
            match unit {
                SCC => None,
                FIRST_SCALAR.. => Some(Reg::scalar((unit - FIRST_SCALAR) as u8, 1)),
                _ if self.contains(unit ^ 1) => (unit % 2 == 0).then(|| half(Part::Whole)),
                _ => Some(half(if unit % 2 == 0 { Part::Lo } else { Part::Hi })),
            }
        })
    }

    fn combine(self, other: Units, op: impl Fn(u64, u64) -> u64) -> Units {
        Units(std::array::from_fn(|at| op(self.0[at], other.0[at])))
    }
}

impl FromIterator<Reg> for Units {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let mut units = Units::default();
        for reg in regs.into_iter().filter(|reg| !reg.is_null()) {
            for index in reg.indices() {
                match reg.file {
                    File::Scalar if index < 128 => units.insert(FIRST_SCALAR + index),
                    File::Vector if index < 256 => {
                        units.insert(2 * index + usize::from(reg.part == Part::Hi));
                        units.insert(2 * index + usize::from(reg.part != Part::Lo));
                    }
                    _ => {}
                }
            }
        }
        units
    }
}

impl From<Reg> for Units {
    fn from(reg: Reg) -> Self {
        Units::from_iter([reg])
    }
}

impl BitOr for Units {
    type Output = Units;
    fn bitor(self, other: Units) -> Units {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for Units {
    type Output = Units;
    fn bitand(self, other: Units) -> Units {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for Units {
    type Output = Units;
    fn sub(self, other: Units) -> Units {
        self.combine(other, |a, b| a & !b)
    }
}

impl BitOrAssign for Units {
    fn bitor_assign(&mut self, other: Units) {
        *self = *self | other;
    }
}

impl SubAssign for Units {
    fn sub_assign(&mut self, other: Units) {
        *self = *self - other;
    }
}
