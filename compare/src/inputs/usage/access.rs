//! The edges and uses that a memory instruction adds to the graph.

use wavesim_isa::{Class, Flags, Format, Instruction, Type};

use super::alu::Writes;
use super::graph::{Access, Cell, Graph};
use super::nodes::Node;
use super::uses::{Uses, Via};

impl Graph {
    pub(super) fn add_access(&mut self, op: &Instruction, writes: &mut Writes) {
        let format = op.opcode.format();
        let mut stored = self.words(op.src[Instruction::DATA]);
        if format == Format::Ds {
            stored.extend(self.words(op.src[Instruction::DATA1]));
        }
        let loaded = self.results(op.dst, writes);
        let offsets: Box<[i32]> = if op.opcode.has(Flags::TWO_ADDRESSES) {
            op.two_offsets().map(|at| at as i32).into()
        } else {
            [op.imm].into()
        };
        let words = stored.len().max(loaded.len()) / offsets.len();
        let bytes = op.opcode.narrow_bytes().unwrap_or(4 * words as u32);
        for (dword, &word) in stored.iter().enumerate() {
            let ty = op.opcode.info().src.first().copied().unwrap_or(Type::B32);
            self.values[word].uses |= Uses::of_float(ty, dword % 2);
        }
        let (loaded, stored) = (loaded.into(), stored.into());
        let mut access = Access { offsets, bytes, loaded, stored, is_coherent: op.is_coherent(), ..Access::default() };
        access.alignment = match op.opcode.class() {
            Class::ScalarLoad => 4,
            Class::VmemAtomic => bytes.min(8),
            _ => 0,
        };
        self.add_address(op, &mut access);
        match format {
            Format::Scratch if access.lane_address.is_none() => self.add_spill(op.imm, &access, writes),
            Format::Scratch => self.pass_through(Graph::SCRATCH, &access),
            Format::Ds => self.pass_through(Graph::LDS, &access),
            _ => {}
        }
        self.accesses.push(access);
    }

    fn add_address(&mut self, op: &Instruction, access: &mut Access) {
        let format = op.opcode.format();
        let mut offset = Uses::OFFSET;
        offset.set(Uses::LOCAL, matches!(format, Format::Ds | Format::Scratch));
        offset.set(Uses::ALIGN_8, access.bytes > 4);
        offset.set(Uses::ALIGN_16, access.bytes > 8);
        let high = if op.mods.idxen { Uses::POINTER | Uses::STRIDED } else { Uses::POINTER };

        let base = self.words(op.src[Instruction::BASE]);
        let lanes = self.words(op.src[Instruction::ADDRESS]);
        let soffset = if format == Format::Ds { Vec::new() } else { self.words(op.src[Instruction::SOFFSET]) };
        self.add_uses(&base, &[offset, high, Uses::RECORDS, Uses::FORMAT]);
        self.add_uses(&soffset, &[offset]);
        self.add_uses(&lanes, &if op.mods.idxen { [Uses::INDEX, offset] } else { [offset, high] });

        access.pointer = base.get(1).or(lanes.get(1)).copied();
        access.lane_address = lanes.first().copied();
        if lanes.iter().chain(&soffset).all(|&word| self.values[word].constant == Some(0)) {
            let adds_constant = op.src[Instruction::SOFFSET].constant(Type::B32).is_some_and(|bytes| bytes != 0);
            access.fixed_base = base.first().copied().filter(|_| !adds_constant);
        }
    }

    fn add_uses(&mut self, words: &[Node], uses: &[Uses]) {
        words.iter().zip(uses).for_each(|(&word, &uses)| self.values[word].uses |= uses);
    }

    /// Treats fixed scratch slots like registers, so that a value keeps its identity across a spill and reload.
    fn add_spill(&mut self, offset: i32, access: &Access, writes: &mut Writes) {
        let slots = (offset..).step_by(4).map(Cell::Spill);
        writes.extend(slots.clone().zip(access.stored.iter().copied()));
        for (slot, &word) in slots.zip(&access.loaded) {
            let spilled = self.read(slot);
            self.edge(spilled, word, Via::Copy);
        }
    }

    /// Connects an access to the one node that stands for all of LDS or of scratch.
    fn pass_through(&mut self, memory: Node, access: &Access) {
        access.stored.iter().for_each(|&word| self.edge(word, memory, Via::Memory));
        access.loaded.iter().for_each(|&word| self.edge(memory, word, Via::Memory));
    }
}
