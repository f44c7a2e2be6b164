//! Which registers an instruction reads and writes.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{Class, Dword, File, Flags, Instruction, Opcode, Operand, Reg, Special, WaveSize};

/// A set of whole registers, and SCC. NULL is never a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet {
    pub vector: [u64; 4],
    /// A bit for each scalar register, at the position of its operand code. That includes VCC, M0 and EXEC.
    pub scalar: [u64; 2],
    pub scc: bool,
}

impl RegSet {
    pub const ALL: RegSet = RegSet { vector: [u64::MAX; 4], scalar: [u64::MAX; 2], scc: true };

    pub fn insert(&mut self, reg: Reg) {
        let words: &mut [u64] = match reg.file {
            _ if reg.is_null() => return,
            File::Vector => &mut self.vector,
            File::Scalar => &mut self.scalar,
        };
        for index in reg.indices() {
            if let Some(word) = words.get_mut(index / 64) {
                *word |= 1 << (index % 64);
            }
        }
    }

    /// Whether any register of `reg` is a member.
    pub fn touches(&self, reg: Reg) -> bool {
        self.intersects(&RegSet::from_iter([reg]))
    }

    #[inline]
    pub fn intersects(&self, other: &RegSet) -> bool {
        !(*self & *other).is_empty()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.vector.iter().chain(&self.scalar).fold(0, |any, word| any | word) == 0 && !self.scc
    }

    pub fn vgprs(&self) -> impl Iterator<Item = u8> + use<> {
        members(self.vector)
    }

    pub fn scalars(&self) -> impl Iterator<Item = u8> + use<> {
        members(self.scalar)
    }

    /// Every member but SCC, one register at a time.
    pub fn iter(&self) -> impl Iterator<Item = Reg> + use<> {
        let scalars = self.scalars().map(|index| Reg::scalar(index, 1));
        scalars.chain(self.vgprs().map(|index| Reg::vector(index, 1)))
    }

    #[inline]
    fn combine(self, other: RegSet, op: impl Fn(u64, u64) -> u64) -> RegSet {
        RegSet {
            vector: std::array::from_fn(|i| op(self.vector[i], other.vector[i])),
            scalar: std::array::from_fn(|i| op(self.scalar[i], other.scalar[i])),
            scc: op(self.scc.into(), other.scc.into()) != 0,
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

fn members<const N: usize>(words: [u64; N]) -> impl Iterator<Item = u8> {
    words.into_iter().enumerate().flat_map(|(at, word)| set_bits(word).map(move |bit| (at * 64 + bit) as u8))
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let mut set = RegSet::default();
        regs.into_iter().for_each(|reg| set.insert(reg));
        set
    }
}

impl BitOr for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        *self = *self | other;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a & !b)
    }
}

/// An instruction's write to a field of the MODE register.
#[derive(Clone, Copy, Debug)]
pub struct ModeWrite {
    pub mask: u32,
    /// The source of the new value, whose low bits go into the field.
    pub source: Operand,
}

impl ModeWrite {
    /// MODE afterwards, given the value of the source.
    pub fn apply(self, mode: u32, value: u32) -> u32 {
        mode & !self.mask | value << self.mask.trailing_zeros() & self.mask
    }
}

impl Reg {
    /// This register and every later one of its file, one at a time: all that an indexed move can reach from it.
    pub fn and_above(self) -> impl Iterator<Item = Reg> {
        let last = if self.file == File::Vector { u8::MAX } else { Reg::SGPR_COUNT - 1 };
        (self.first..=last).map(move |first| Reg { first, dwords: 1, ..self })
    }
}

impl Instruction {
    /// Whether EXEC decides which lanes take part.
    pub fn obeys_exec(&self) -> bool {
        let class = self.opcode.class();
        let ignores = class == Class::Wmma || matches!(self.opcode, Opcode::v_readlane_b32 | Opcode::v_writelane_b32);
        (class.is_valu() || class.is_lds() || class.is_vmem()) && !ignores
    }

    /// The registers read, implicit ones too, with the halves that are meant.
    ///
    /// The lanes or the half that a write leaves alone do not count as read.
    pub fn read_regs(&self, wave: WaveSize) -> impl Iterator<Item = Reg> + use<> {
        self.operations().flat_map(move |op| op.read_places(wave)).flatten().filter(|reg| !reg.is_null())
    }

    /// The registers written, implicit ones too, with the halves that are meant.
    pub fn written_regs(&self, wave: WaveSize) -> impl Iterator<Item = Reg> + use<> {
        self.operations().flat_map(move |op| op.written_places(wave)).flatten().filter(|reg| !reg.is_null())
    }

    pub fn reads(&self, wave: WaveSize) -> RegSet {
        let mut set = RegSet { scc: self.opcode.has(Flags::READS_SCC), ..RegSet::default() };
        for op in self.operations() {
            set.scc |= op.src.contains(&Operand::Special(Special::Scc));
            op.read_places(wave).iter().flatten().for_each(|&reg| set.insert(reg));
        }
        set
    }

    pub fn writes(&self, wave: WaveSize) -> RegSet {
        let mut set = RegSet { scc: self.opcode.has(Flags::WRITES_SCC), ..RegSet::default() };
        for op in self.operations() {
            op.written_places(wave).iter().flatten().for_each(|&reg| set.insert(reg));
        }
        set
    }

    /// The field of MODE that it sets, if it sets one.
    pub fn mode_write(&self) -> Option<ModeWrite> {
        const MODE: u32 = 1;
        let imm = self.imm as u32;
        let (first_bit, width, source) = match self.opcode {
            Opcode::s_round_mode => (0, 4, Operand::Literal(Dword(imm))),
            Opcode::s_denorm_mode => (4, 4, Operand::Literal(Dword(imm))),
            Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32 if imm & 63 == MODE => {
                (imm >> 6 & 31, (imm >> 11 & 31) + 1, self.src[0])
            }
            _ => return None,
        };
        Some(ModeWrite { mask: u32::MAX >> (32 - width) << first_bit, source })
    }

    /// What an indexed move adds to the numbers of its source and its destination, for this value of M0.
    pub fn relative_offsets(&self, m0: u32) -> [u32; 2] {
        use Opcode::*;
        match self.opcode {
            s_movrels_b32 | s_movrels_b64 | v_movrels_b32 => [m0, 0],
            s_movreld_b32 | s_movreld_b64 | v_movreld_b32 => [0, m0],
            v_movrelsd_b32 => [m0, m0],
            s_movrelsd_2_b32 | v_movrelsd_2_b32 | v_swaprel_b32 => [m0 & 0x3ff, m0 >> 16 & 0x3ff],
            _ => [0, 0],
        }
    }

    /// An indexed move with the registers that this value of M0 selects. One past the end of its file is left out.
    pub fn indexed_by(&self, m0: u32) -> Instruction {
        let moved = |operand: Operand, offset: u32| match operand.reg() {
            Some(reg) if offset != 0 => {
                let count = if reg.file == File::Vector { 256 } else { Reg::SGPR_COUNT.into() };
                let first = u64::from(reg.first) + u64::from(offset);
                let fits = first + u64::from(reg.dwords) <= count;
                if fits { Reg { first: first as u8, ..reg }.into() } else { Operand::None }
            }
            _ => operand,
        };
        let ([from, to], mut indexed) = (self.relative_offsets(m0), *self);
        (indexed.src[0], indexed.dst) = (moved(self.src[0], from), moved(self.dst, to));
        indexed
    }

    /// One more than the highest VGPR that it names.
    pub(crate) fn vgprs_named(&self) -> u32 {
        let end = |operand: &Operand| operand.vgpr().map_or(0, |reg| reg.indices().end as u32);
        let highest = |dst: &Operand, src: &[Operand]| src.iter().map(end).fold(end(dst), u32::max);
        highest(&self.dst, &self.src).max(self.dual.as_ref().map_or(0, |y| highest(&y.dst, &y.src)))
    }

    fn read_places(&self, wave: WaveSize) -> [Option<Reg>; 8] {
        let when = |flags, reg| self.opcode.has(flags).then_some(reg);
        let [a, b, c, d] = &self.src;
        [
            a.reg(),
            b.reg(),
            c.reg(),
            d.reg(),
            self.dst.reg().filter(|_| self.opcode.has(Flags::READS_DST)),
            when(Flags::READS_VCC, Reg::vcc(wave)),
            when(Flags::READS_M0, Reg::scalar(Reg::M0, 1)),
            (self.obeys_exec() || self.opcode.has(Flags::READS_EXEC)).then(|| Reg::exec(wave)),
        ]
    }

    fn written_places(&self, wave: WaveSize) -> [Option<Reg>; 4] {
        [
            self.dst.reg(),
            self.carry_out.reg(),
            self.src[0].reg().filter(|_| self.opcode.has(Flags::WRITES_SRC0)),
            self.opcode.has(Flags::WRITES_EXEC).then(|| Reg::exec(wave)),
        ]
    }
}
