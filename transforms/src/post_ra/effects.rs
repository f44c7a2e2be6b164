//! What an instruction reads and writes, down to the half of a VGPR.

use wavesim_isa::{Class, DepCtr, Dpp, Flags, Instruction, Opcode, WaveSize};

use super::Item;
use super::units::{SCC, Units};

/// The register units that an instruction reads and writes. A unit that may keep part of its old value in an active
/// lane counts as both.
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

    /// What is live before the instruction in the active lanes, given what is live after it.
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

/// Whether every VALU result has reached its VGPR once `item` has issued.
pub(super) fn drains_valu(item: &Item) -> bool {
    item.class().is_vmem() || item.class().is_lds() || dependency_wait(item).va_vdst == Some(0)
}

/// The fields of an `s_waitcnt_depctr`. Any other instruction waits for none of them.
pub(super) fn dependency_wait(item: &Item) -> DepCtr {
    if item.opcode() == Opcode::s_waitcnt_depctr { DepCtr::from_imm(item.instruction.imm) } else { DepCtr::default() }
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

    /// The units that no other instruction may use until this one completes. A 16-bit load blocks both halves of its
    /// VGPR.
    pub fn claims(&self) -> Units {
        if self.is_load() { self.effects.writes.widened() } else { self.effects.writes }
    }
}
