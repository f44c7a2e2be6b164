//! What an instruction reads and writes, down to the half of a VGPR.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use wavesim_isa::{Class, Dpp, File, Flags, Instruction, Opcode, Part, Reg, WaveSize};

use super::Item;

/// A set of *units*: the 512 halves of the VGPRs, then the 128 scalar registers, then SCC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Units([u64; 11]);

const FIRST_SCALAR: usize = 512;
const SCC: usize = FIRST_SCALAR + 128;

impl Units {
    pub const COUNT: usize = SCC + 1;
    pub const VGPRS: Units = Units([!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0]);
    /// s0 to s105: the scalar registers with no special meaning.
    pub const SGPRS: Units = Units([0, 0, 0, 0, 0, 0, 0, 0, !0, (1 << (Reg::SGPR_COUNT - 64)) - 1, 0]);
    pub const EXEC: Units = Units([0, 0, 0, 0, 0, 0, 0, 0, 0, 3 << (Reg::EXEC - 64), 0]);

    pub fn first_vgprs(count: u32) -> Self {
        (0..=u8::MAX).take(count as usize).map(|index| Reg::vector(index, 1)).collect()
    }

    fn insert(&mut self, unit: usize) {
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
        self.0.into_iter().enumerate().flat_map(|(at, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(at * 64 + bit)
            })
        })
    }

    /// With the other half of every VGPR that has one half in the set.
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

/// A unit that may keep some of its old value in an active lane is both read and written.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effects {
    pub reads: Units,
    pub writes: Units,
}

impl Effects {
    pub fn of(item: &Item, wave: WaveSize) -> Self {
        let instruction = &item.instruction;
        let kept = instruction.dst.vgpr().filter(|_| reads_destination(instruction));
        let mut reads: Units = instruction.read_regs(wave).chain(kept).chain(item.implicit_reads.clone()).collect();
        let mut writes: Units = instruction.written_regs(wave).collect();
        if instruction.reads(wave).scc {
            reads.insert(SCC);
        }
        if item.opcode().has(Flags::WRITES_SCC) {
            writes.insert(SCC);
        }
        if item.opcode().has(Flags::RELATIVE) {
            let file = if item.class().is_valu() { Units::VGPRS } else { Units::SGPRS };
            reads |= file;
            writes |= file;
        }
        Self { reads, writes }
    }

    pub fn touched(&self) -> Units {
        self.reads | self.writes
    }

    pub fn writes_exec(&self) -> bool {
        self.writes.intersects(&Units::EXEC)
    }

    /// What is live before the instruction, in the lanes that run it.
    pub fn live_before(&self, live_after: Units) -> Units {
        (live_after - self.writes) | self.reads
    }
}

/// Whether the old destination is an input, or an active lane can be left with bits of it.
pub(super) fn reads_destination(instruction: &Instruction) -> bool {
    use Opcode::*;
    let skips_lanes = matches!(instruction.dpp,
        Some(Dpp::Row { row_mask, bank_mask, bound_ctrl, .. }) if !bound_ctrl || row_mask & bank_mask != 0xf);
    let skips_halves = matches!(
        instruction.opcode,
        v_wmma_f16_16x16x16_f16 | v_wmma_bf16_16x16x16_bf16 | buffer_load_d16_format_xyz | tbuffer_load_d16_format_xyz
    );
    instruction.opcode.has(Flags::READS_DST) || skips_lanes || skips_halves || instruction.mods.tfe
}

/// Whether the instruction can see the VGPRs of lanes that EXEC has switched off.
pub(super) fn sees_inactive_lanes(instruction: &Instruction) -> bool {
    use Opcode::*;
    let fetches = matches!(
        instruction.dpp,
        Some(Dpp::Row { fetch_inactive: true, .. } | Dpp::Eight { fetch_inactive: true, .. })
    );
    let picks_a_lane = matches!(instruction.opcode, v_readlane_b32 | v_writelane_b32 | v_readfirstlane_b32);
    fetches || picks_a_lane || is_permlane(instruction.opcode) || instruction.opcode.class() == Class::Wmma
}

pub(super) fn is_permlane(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::v_permlane16_b32 | Opcode::v_permlanex16_b32 | Opcode::v_permlane64_b32)
}

/// An item with its effects worked out.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub item: Item,
    pub effects: Effects,
}

impl Node {
    pub fn new(item: Item, wave: WaveSize) -> Self {
        Self { effects: Effects::of(&item, wave), item }
    }

    /// Whether it is a memory instruction with a result, which arrives later.
    pub fn is_load(&self) -> bool {
        self.item.class().is_memory() && !self.effects.writes.is_empty()
    }

    /// The units that nothing else may use until the instruction is done. A load of one half holds
    /// up the whole VGPR.
    pub fn claims(&self) -> Units {
        if self.is_load() { self.effects.writes.widened() } else { self.effects.writes }
    }
}
