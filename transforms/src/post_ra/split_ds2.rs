//! The `split-ds2` pass: replaces each two-address LDS load or store by two single accesses.
//!
//! The waits stay where they are. A nonzero `lgkmcnt` is raised by the number of operations that the split adds among
//! those that it lets remain outstanding, so it waits for the same accesses as before.

use wavesim_isa::{Class, Dword, Flags, Instruction, Opcode, Operand, Reg, Remark, Type};

use super::cfg::State;
use super::function::Hints;
use super::liveness::Liveness;
use super::memory::Queue;
use super::units::Units;
use super::{Function, Item};
use crate::AddressOrder;
use crate::report::counted;

/// The first byte offset that does not fit in the 16-bit offset field. The offsets of a two-address access are always
/// less than twice this.
const FAR: u32 = 1 << 16;

impl Function {
    /// Runs the pass, and returns its summary and remarks.
    pub(super) fn split_ds2(&mut self, order: AddressOrder) -> Result<(String, Vec<Remark>), String> {
        self.hints_to_annotations();
        let counts = self.raise_counts();
        let needs_spare = |item: &Item| is_split(item) && address_is_far_data(&item.instruction);
        let liveness = self.items().any(needs_spare).then(|| Liveness::of(self));
        let (mut split, mut moves_addresses, mut remarks) = (0, false, Vec::new());
        for (at, block) in self.blocks.iter_mut().enumerate() {
            let live = liveness.as_ref().map(|liveness| liveness.points(at, &block.items));
            for (index, item) in std::mem::take(&mut block.items).into_iter().enumerate() {
                if !is_split(&item) {
                    block.items.push(item);
                    continue;
                }
                let spare = match &live {
                    Some(live) if needs_spare(&item) => Some(spare_vgpr(live[index].active, &item)?),
                    _ => None,
                };
                let [low, high] = halves(&item.instruction);
                let low_holds_address = overwrites_address(&low.0);
                let swap = low_holds_address && order == AddressOrder::AddressLast;
                if low_holds_address {
                    let what = if swap { "that half is loaded last" } else { "the first load overwrites it" };
                    let address = item.instruction.src[Instruction::ADDRESS];
                    remarks
                        .push(item.remark(format!("the address {address} is in the low half of the result: {what}")));
                }
                let sequence = with_far_offsets(if swap { [high, low] } else { [low, high] }, spare);
                moves_addresses |= sequence.len() > 2;
                split += 1;
                block.items.extend(sequence.into_iter().enumerate().map(|(at, instruction)| {
                    let clause = item.hints.clause.filter(|_| instruction.opcode.class().is_lds());
                    let hints = Hints { clause, ..if at == 0 { item.hints } else { Hints::default() } };
                    Item { instruction, hints, ..item.clone() }
                }));
            }
        }
        if moves_addresses {
            self.fix_hazards();
        }
        if liveness.is_some() && order == AddressOrder::AddressLast {
            // The spare VGPR is dead, but a load into it may still be outstanding.
            self.insert_waits();
        }
        Ok((format!("{} split, {} raised", counted(split, "instruction"), counted(counts, "wait count")), remarks))
    }

    /// Raises the counts of the waits to allow for the split, and returns how many changed.
    fn raise_counts(&mut self) -> usize {
        let before: Vec<i32> = self.items().map(|item| item.instruction.imm).collect();
        let largest_count = Queue::Lds.largest_count(self.target.counters);
        self.rewrite(ExtraOperations::at_entry(), |_, items, added| {
            items.iter().map(|item| added.step(item, largest_count)).collect()
        });
        self.items().zip(before).filter(|(item, imm)| item.instruction.imm != *imm).count()
    }
}

fn is_split(item: &Item) -> bool {
    item.opcode().has(Flags::TWO_ADDRESSES) && item.class() != Class::LdsAtomic
}

/// Entry N is the number of operations that the split adds among the last N in the LDS queue, taking the least over all
/// paths. The list is empty where no path leads.
#[derive(Clone, Default, PartialEq)]
struct ExtraOperations(Vec<u8>);

impl State for ExtraOperations {
    fn join(&mut self, other: &Self) {
        if self.0.is_empty() {
            self.0.clone_from(&other.0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(added, other)| *added = (*added).min(*other));
    }
}

impl ExtraOperations {
    fn at_entry() -> Self {
        Self(vec![0; usize::from(wavesim_isa::CounterLimits::HIGHEST) + 1])
    }

    fn step(&mut self, item: &Item, largest_count: u8) -> Item {
        let mut item = item.clone();
        // A flat access may go to LDS, and then takes one of the places that a count allows.
        let is_counted = item.class().is_lds() || item.opcode().format() == wavesim_isa::Format::Flat;
        if is_counted && self.0.pop().is_some() {
            self.0.iter_mut().for_each(|added| *added += u8::from(is_split(&item)));
            self.0.insert(0, 0);
        }
        let count = item.wait().and_then(|wait| wait.lgkmcnt.or(wait.dscnt)).unwrap_or(0);
        let added = self.0.get(usize::from(count)).copied().unwrap_or(0);
        let raise = i32::from((count + added).min(largest_count) - count);
        item.instruction.imm += if item.opcode() == Opcode::s_waitcnt { raise << 4 } else { raise };
        item
    }
}

/// The two plain accesses, each with its offset in bytes.
fn halves(paired: &Instruction) -> [(Instruction, u32); 2] {
    let info = paired.opcode.info();
    let wide = info.dst == Some(Type::B128) || info.src.first() == Some(&Type::B64);
    let dwords = if wide { 2 } else { 1 };
    let offsets = paired.two_offsets();
    [0, 1].map(|half| {
        let mut single = Instruction { imm: (offsets[half] % FAR) as i32, ..*paired };
        single.src[Instruction::DATA1] = Operand::None;
        if let Some(result) = paired.dst.reg() {
            single.opcode = if wide { Opcode::ds_load_b64 } else { Opcode::ds_load_b32 };
            single.dst = Reg::vector(result.first + half as u8 * dwords, dwords).into();
        } else {
            single.opcode = if wide { Opcode::ds_store_b64 } else { Opcode::ds_store_b32 };
            single.src[Instruction::DATA] = paired.src[Instruction::DATA + half];
        }
        (single, offsets[half])
    })
}

fn holds_address(access: &Instruction, operand: Operand) -> bool {
    operand.reg().zip(access.src[Instruction::ADDRESS].reg()).is_some_and(|(reg, address)| reg.overlaps(address))
}

fn overwrites_address(access: &Instruction) -> bool {
    holds_address(access, access.dst)
}

/// Whether a half whose offset does not fit stores its own address register. The excess offset cannot then be added to
/// that register in place.
fn address_is_far_data(paired: &Instruction) -> bool {
    halves(paired).iter().any(|(half, offset)| *offset >= FAR && holds_address(half, half.src[Instruction::DATA]))
}

fn spare_vgpr(live: Units, item: &Item) -> Result<Reg, String> {
    let spare = (0..=u8::MAX).map(|index| Reg::vector(index, 1)).find(|&reg| !live.intersects(&reg.into()));
    spare.ok_or_else(|| format!("{} needs a VGPR for an offset past 16 bits, and none is free", item.describe()))
}

/// The two accesses in order. If an offset does not fit, [`FAR`] is added to the address before the access and
/// subtracted after it, or the sum goes to `spare`.
fn with_far_offsets(halves: [(Instruction, u32); 2], spare: Option<Reg>) -> Vec<Instruction> {
    let address = halves[0].0.src[Instruction::ADDRESS];
    let moved = spare.map_or(address, Operand::from);
    let add = |amount: u32| Instruction {
        dst: moved,
        src: [Operand::Literal(Dword(amount)), address, Operand::None, Operand::None],
        ..Instruction::new(Opcode::v_add_nc_u32)
    };
    let mut sequence = Vec::new();
    for run in halves.chunk_by(|a, b| a.1 / FAR == b.1 / FAR) {
        let is_far = run[0].1 >= FAR;
        sequence.extend(is_far.then(|| add(FAR)));
        for &(mut access, _) in run {
            access.src[Instruction::ADDRESS] = if is_far { moved } else { address };
            sequence.push(access);
        }
        let address_survives = spare.is_none() && !run.iter().any(|(access, _)| overwrites_address(access));
        sequence.extend((is_far && address_survives).then(|| add(FAR.wrapping_neg())));
    }
    sequence
}
