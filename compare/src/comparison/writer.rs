//! Finds the instruction that last wrote a differing value, by running the trial again with an observer.

use std::ops::Range;

use wavesim_isa::{Class, File, Part, Program, Reg};
use wavesim_sim::exec::{Access, Channel, Execution, GroupSlot, Observer, Run, Wave, WaveId};

use super::result::{Location, ValueMismatch, Writer};
use crate::coverage::lanes;
use crate::spec::Register;

pub struct WriterSearch<'a> {
    program: &'a Program,
    side: usize,
    location: &'a Location,
    /// The offset, within the element, of the first byte that differs.
    byte: u64,
    /// The workgroup in each slot.
    groups: Vec<u64>,
    pub found: Option<Writer>,
}

impl<'a> WriterSearch<'a> {
    pub fn new(program: &'a Program, side: usize, mismatch: &'a ValueMismatch) -> Self {
        let byte = u64::from((mismatch.values[0] ^ mismatch.values[1]).trailing_zeros() % 64 / 8);
        Self { program, side, location: &mismatch.location, byte, groups: Vec::new(), found: None }
    }

    /// Looks for what wrote the first byte at a location.
    pub fn of_byte(program: &'a Program, side: usize, location: &'a Location) -> Self {
        Self { program, side, location, byte: 0, groups: Vec::new(), found: None }
    }

    /// The store of the byte, if the location is among the volatile accesses. The execution has recorded those itself.
    pub fn volatile_store(&self, execution: &Execution) -> Option<Writer> {
        let Location::SideEffect { stream, index: Some(index), .. } = *self.location else { return None };
        let byte = execution.side_effects.of(stream).get(index).filter(|_| stream.channel != Channel::Operands)?;
        let (item, width) = (stream.work_item, self.program.wave_size.lanes() as u32);
        Some(Writer { at: byte.at as usize, group: stream.group, wave: item / width, lane: Some(item % width) })
    }

    /// If instruction `at` stored to the differing byte, returns it with the last lane in `mask` that did.
    fn store(&self, at: usize, access: &Access, mask: u64, address: u64) -> Option<(usize, Option<u32>)> {
        let class = self.program.code[at].instruction.opcode.class();
        let stores = matches!(class, Class::VmemStore | Class::VmemAtomic | Class::LdsStore | Class::LdsAtomic);
        let covers = |start: u64| (address + self.byte).wrapping_sub(start) < access.bytes.into();
        let hits = |&lane: &usize| {
            let first = access.addresses[lane];
            covers(first) || access.second.is_some_and(|distance| covers(first.wrapping_add_signed(distance)))
        };
        lanes(if stores { mask } else { 0 }).rfind(hits).map(|lane| (at, Some(lane as u32)))
    }

    /// The last of `statements` that wrote the differing part of a register. `is_active` is the lane's EXEC bit.
    fn register_write(&self, statements: Range<usize>, register: Register, is_active: bool) -> Option<usize> {
        let wave = self.program.wave_size;
        statements.rev().find(|&at| {
            let instruction = &self.program.code[at].instruction;
            let wanted = match register {
                Register::Reg(wanted) => wanted,
                Register::Scc => return instruction.writes(wave).scc,
                Register::Mode => return instruction.mode_write().is_some(),
            };
            let half = match wanted.part {
                Part::Whole if self.byte % 4 < 2 => Part::Lo,
                Part::Whole => Part::Hi,
                half => half,
            };
            let hits = |reg: Reg| reg.overlaps(wanted) && (reg.part == Part::Whole || reg.part == half);
            (is_active || wanted.file == File::Scalar || !instruction.obeys_exec())
                && instruction.written_regs(wave).any(hits)
        })
    }
}

impl Observer for WriterSearch<'_> {
    fn group_started(&mut self, slot: GroupSlot, group: u64, _waves: &[Wave]) {
        self.groups.resize(self.groups.len().max(slot.0 as usize + 1), 0);
        self.groups[slot.0 as usize] = group;
    }

    fn ran(&mut self, id: WaveId, run: &Run, access: Option<&Access>, _wave: &Wave) {
        let (first, group) = (run.first as usize, self.groups[id.group.0 as usize]);
        let width = self.program.wave_size.lanes() as u32;
        let write = match (self.location, access) {
            (Location::Memory { addresses, .. }, Some(access)) => {
                self.store(first, access, access.global, addresses[self.side])
            }
            _ if group != 0 => None,
            (&Location::Lds { address }, Some(access)) => self.store(first, access, access.lds, address.into()),
            (&Location::Scratch { offset, work_item }, Some(access)) if work_item / width == id.wave => {
                self.store(first, access, access.scratch & 1 << (work_item % width), offset.into())
            }
            (&Location::Register { names, work_item, wave }, _) if wave == id.wave => {
                let lane = work_item.map(|item| item % width);
                let is_active = lane.is_none_or(|lane| run.exec >> lane & 1 == 1);
                self.register_write(first..first + run.len as usize, names[self.side], is_active).map(|at| (at, lane))
            }
            _ => None,
        };
        self.found = write.map(|(at, lane)| Writer { at, group, wave: id.wave, lane }).or(self.found);
    }
}
