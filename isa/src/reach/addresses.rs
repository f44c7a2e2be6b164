//! Follows addresses through scalar registers, to find where calls and long branches go.
//!
//! Only values that stem from the program counter are tracked: through additions, moves, loads
//! from the GOT and the VGPR lanes that SGPRs are spilt to. A call is taken to keep whatever its
//! caller goes on using.

use std::rc::Rc;

use crate::{CallingConvention, File, Flags, Image, Instruction, Opcode, Operand, Reg, Type, WaveSize};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Scalar(u8),
    Lane { vgpr: u8, lane: u8 },
    Carry,
}

/// The values that are the same on every path seen so far. Few instructions change them, so statements share the list.
#[derive(Clone, Default)]
pub struct Known(Rc<[(Holder, u32)]>);

impl Known {
    /// `pair` holds the address of `offset` in the image.
    pub fn with_address(pair: Reg, offset: u32) -> Known {
        Known(spread(pair.into(), Image::BASE + u64::from(offset)).collect())
    }

    /// Keeps what `other` agrees with, and says whether anything was lost.
    pub fn meet(&mut self, other: &Known) -> bool {
        self.update(|fact| other.0.contains(fact), Vec::new())
    }

    /// Keeps some facts and adds others, and says whether that changed anything.
    fn update(&mut self, keeps: impl Fn(&(Holder, u32)) -> bool, learnt: Vec<(Holder, u32)>) -> bool {
        let changes = !learnt.is_empty() || !self.0.iter().all(&keeps);
        if changes {
            self.0 = self.0.iter().copied().filter(keeps).chain(learnt).collect();
        }
        changes
    }

    /// The offset in the image that a pair of SGPRs points to.
    pub fn offset_in(&self, pair: Operand) -> Option<u32> {
        self.pair(pair)?.checked_sub(Image::BASE)?.try_into().ok()
    }

    /// Whether a pair of SGPRs holds the address of a symbol that the file does not define.
    pub fn is_external(&self, pair: Operand) -> bool {
        self.pair(pair).is_some_and(|address| Image::EXTERNAL.contains(&address))
    }

    /// Applies an instruction; `next` is the offset of the one after it.
    pub fn step(&mut self, instruction: &Instruction, next: u32, image: &Image, wave: WaveSize) {
        if self.0.is_empty() && instruction.opcode != Opcode::s_getpc_b64 {
            return;
        }
        let learnt = self.results(instruction, next, image).unwrap_or_default();
        let one_lane =
            lane(instruction.dst, instruction.src[1]).filter(|_| instruction.opcode == Opcode::v_writelane_b32);
        let (written, link) = (instruction.writes(wave), CallingConvention::DEFAULT.return_address);
        let writes_by_index = instruction.opcode.has(Flags::RELATIVE) && instruction.relative_offsets(u32::MAX)[1] != 0;
        let keeps = |&(holder, _): &(Holder, u32)| match holder {
            // The return address is reserved, so it is never part of a vector that M0 indexes.
            Holder::Scalar(index) if link.overlaps(Reg::scalar(index, 1)) => !written.touches(Reg::scalar(index, 1)),
            _ if writes_by_index => false,
            Holder::Scalar(index) => !written.touches(Reg::scalar(index, 1)),
            Holder::Lane { .. } if one_lane.is_some() => Some(holder) != one_lane,
            Holder::Lane { vgpr, .. } => !written.touches(Reg::vector(vgpr, 1)),
            Holder::Carry => !written.scc,
        };
        self.update(keeps, learnt);
    }

    fn results(&self, instruction: &Instruction, next: u32, image: &Image) -> Option<Vec<(Holder, u32)>> {
        use Opcode::*;
        let Instruction { opcode, dst, src: [a, b, ..], .. } = *instruction;
        let value = match opcode {
            s_getpc_b64 => Image::BASE + u64::from(next),
            s_mov_b32 => self.scalar(a, 0)?.into(),
            s_mov_b64 => self.pair(a)?,
            v_readlane_b32 => self.get(lane(a, b)?)?.into(),
            v_writelane_b32 => return Some(vec![(lane(dst, b)?, self.scalar(a, 0)?)]),
            s_load_b64 if instruction.src[Instruction::SOFFSET] == Operand::None => {
                let at = self.offset_in(instruction.src[Instruction::BASE])?.checked_add_signed(instruction.imm)?;
                let constant = !image.writable.iter().any(|range| range.contains(&at));
                u64::from_le_bytes(*image.bytes.get(at as usize..).filter(|_| constant)?.first_chunk()?)
            }
            s_add_u32 | s_addc_u32 | s_sub_u32 | s_subb_u32 => {
                self.scalar(a, 0).or(self.scalar(b, 0))?;
                let term = |operand: Operand| operand.constant(Type::B32).or(self.scalar(operand, 0).map(u64::from));
                let carry = if opcode.has(Flags::READS_SCC) { self.get(Holder::Carry)?.into() } else { 0 };
                let (a, b) = (term(a)?, term(b)? + carry);
                let sum = if matches!(opcode, s_add_u32 | s_addc_u32) { a + b } else { a.wrapping_sub(b) };
                return Some(spread(dst, sum).chain([(Holder::Carry, (sum >> 32) as u32 & 1)]).collect());
            }
            _ => return None,
        };
        Some(spread(dst, value).collect())
    }

    fn get(&self, holder: Holder) -> Option<u32> {
        self.0.iter().find(|fact| fact.0 == holder).map(|fact| fact.1)
    }

    fn scalar(&self, operand: Operand, dword: u8) -> Option<u32> {
        self.get(Holder::Scalar(operand.reg().filter(|reg| reg.file == File::Scalar)?.first + dword))
    }

    fn pair(&self, operand: Operand) -> Option<u64> {
        Some(u64::from(self.scalar(operand, 0)?) | u64::from(self.scalar(operand, 1)?) << 32)
    }
}

fn lane(vgpr: Operand, lane: Operand) -> Option<Holder> {
    let Operand::Int(lane @ 0..) = lane else { return None };
    Some(Holder::Lane { vgpr: vgpr.vgpr()?.first, lane: lane as u8 })
}

/// The dwords of `value` in the registers of `dst`.
fn spread(dst: Operand, value: u64) -> impl Iterator<Item = (Holder, u32)> {
    let registers = dst.reg().filter(|reg| !reg.is_null()).map_or(0..0, Reg::indices);
    registers.zip([value as u32, (value >> 32) as u32]).map(|(index, dword)| (Holder::Scalar(index as u8), dword))
}
