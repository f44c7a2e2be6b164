//! Compares what two executions left in memory, and for fragments in LDS and registers.

use std::ops::Range;

use wavesim_isa::{File, Image, Part, Program, Reg, RegSet};
use wavesim_sim::exec::{Execution, GroupState};

use super::{Location, ValueMismatch};
use crate::inputs::{Inputs, Plan, for_wave};
use crate::spec::{Element, Register};
use crate::{Error, Kernel, LaunchSpec, Result, Tolerance};

/// What is compared, and how strictly.
pub struct Judge<'a> {
    programs: [&'a Program; 2],
    /// Single registers, each with its counterpart and the float type that it holds.
    registers: Vec<([Register; 2], Option<Element>)>,
    /// Whether LDS is an output, and the float type in it.
    lds: Option<Option<Element>>,
    tolerance: Tolerance,
    /// Registers that only AFTER writes, where all that BEFORE writes are compared.
    pub clobbered: Vec<Register>,
}

#[derive(Default)]
pub struct Tally {
    pub compared: u64,
    pub tolerated: u64,
    differing: u64,
    first: Option<ValueMismatch>,
}

impl Tally {
    pub fn mismatch(&self) -> Option<ValueMismatch> {
        self.first.clone().map(|first| ValueMismatch { bytes: self.differing, of_bytes: self.compared, ..first })
    }
}

/// Bytes that at least one side wrote, all in one buffer.
struct Stretch<'a> {
    /// On each side. They differ only for a device global.
    starts: [u64; 2],
    len: u64,
    name: &'a str,
    offset: i64,
    element: Option<Element>,
}

impl<'a> Judge<'a> {
    pub fn new(kernels: [&'a Kernel; 2], plan: &Plan, spec: &LaunchSpec, tolerance: Tolerance) -> Result<Self> {
        let programs = kernels.map(|kernel| &*kernel.program);
        if plan.is_fragment && programs[0].wave_size != programs[1].wave_size {
            return Err(Error::Usage("the fragments have different wave sizes; give one with --wave-size".into()));
        }
        let written = programs.map(written_registers);
        let declared = kernels.map(|kernel| kernel.live_out.as_deref());
        let mut clobbered = Vec::new();
        let lists: [Vec<Register>; 2] = match (&spec.live_out, declared) {
            (Some(named), _) => {
                programs.map(|program| named.iter().map(|&name| for_wave(name, program.wave_size)).collect())
            }
            (None, [Some(before), after]) => {
                [before, after.unwrap_or(before)].map(|regs| regs.iter().copied().map(Register::Reg).collect())
            }
            (None, [None, Some(after)]) => [(); 2].map(|()| after.iter().copied().map(Register::Reg).collect()),
            (None, _) if plan.is_fragment => {
                clobbered = members(written[1] - written[0]);
                [members(written[0]), members(written[0])]
            }
            (None, _) => Default::default(),
        };
        let [before, after] = lists.map(|list| list.into_iter().flat_map(single_registers).collect::<Vec<_>>());
        if before.len() != after.len() {
            return Err(Error::Usage(
                "the fragments return different numbers of registers; name them with --live-out".into(),
            ));
        }
        if before.contains(&Register::Mode) {
            return Err(Error::Usage("MODE cannot be compared".into()));
        }
        let float = |register| if let Register::Reg(reg) = register { plan.float_in(reg) } else { None };
        let registers = before.into_iter().zip(after).map(|(before, after)| ([before, after], float(before))).collect();
        Ok(Self { programs, registers, lds: plan.is_fragment.then(|| plan.float_in_lds()), tolerance, clobbered })
    }

    pub fn tally(&self, inputs: &Inputs, executions: [&Execution; 2]) -> Tally {
        let mut tally = Tally::default();
        self.compare_memory(inputs, executions, &mut tally);
        if let [Some(before), Some(after)] = executions.map(|execution| execution.first_group.as_ref()) {
            if let Some(element) = self.lds {
                self.compare_lds(inputs, [before, after], element, &mut tally);
                self.compare_scratch([before, after], &mut tally);
            }
            self.compare_registers(inputs.launch.group_size() as usize, [before, after], &mut tally);
        }
        tally
    }

    fn compare_memory(&self, inputs: &Inputs, executions: [&Execution; 2], tally: &mut Tally) {
        const CHUNK: u64 = 1 << 16;
        let written = executions.map(|execution| execution.memory.written());
        let mut bytes = [Vec::new(), Vec::new()];
        for stretch in in_buffers(inputs, &written).into_iter().chain(self.in_globals(&written)) {
            for start in (0..stretch.len).step_by(CHUNK as usize) {
                for side in 0..2 {
                    bytes[side].resize(CHUNK.min(stretch.len - start) as usize, 0);
                    executions[side].memory.read(stretch.starts[side] + start, &mut bytes[side]);
                }
                tally.compared += bytes[0].len() as u64;
                self.compare_bytes([&bytes[0], &bytes[1]], stretch.element, tally, |at| Location::Memory {
                    addresses: stretch.starts.map(|first| first + start + at),
                    buffer: stretch.name.to_owned(),
                    offset: stretch.offset + (start + at) as i64,
                });
            }
        }
    }

    /// The device globals that both sides have and either wrote. Their addresses depend on the code's size.
    fn in_globals(&self, written: &[Vec<Range<u64>>; 2]) -> Vec<Stretch<'a>> {
        let [before, after] = self.programs.map(|program| globals(&program.image));
        let in_both = before.into_iter().filter_map(|(name, ours)| {
            let (_, theirs) = after.iter().find(|(other, _)| *other == name)?;
            let overlaps = |ranges: &[Range<u64>], with: &Range<u64>| {
                ranges.iter().any(|range| range.start < with.end && with.start < range.end)
            };
            let len = (ours.end - ours.start).min(theirs.end - theirs.start);
            (overlaps(&written[0], &ours) || overlaps(&written[1], theirs)).then_some(Stretch {
                starts: [ours.start, theirs.start],
                len,
                name,
                offset: 0,
                element: None,
            })
        });
        in_both.collect()
    }

    fn compare_lds(&self, inputs: &Inputs, groups: [&GroupState; 2], element: Option<Element>, tally: &mut Tally) {
        const BLOCK: usize = 256;
        let initial = inputs.launch.lds.as_deref().unwrap_or_default();
        for (number, (before, after)) in groups[0].lds.chunks(BLOCK).zip(groups[1].lds.chunks(BLOCK)).enumerate() {
            let start = number * BLOCK;
            let old = initial.get(start..start + before.len()).unwrap_or(&[0; BLOCK][..before.len()]);
            if before != old || after != old {
                let words = before.chunks(4).zip(after.chunks(4)).zip(old.chunks(4));
                tally.compared +=
                    4 * words.filter(|((before, after), old)| before != old || after != old).count() as u64;
                self.compare_bytes([before, after], element, tally, |at| Location::Lds {
                    address: start as u32 + at as u32,
                });
            }
        }
    }

    /// As far as BEFORE touched it: like a register, scratch that only AFTER uses is its own affair.
    fn compare_scratch(&self, groups: [&GroupState; 2], tally: &mut Tally) {
        let lanes = self.programs[0].wave_size.lanes();
        if !self.programs.iter().all(|program| program.code.iter().any(|s| is_scratch_store(&s.instruction))) {
            return;
        }
        for (wave, (before, after)) in groups[0].scratch.iter().zip(&groups[1].scratch).enumerate() {
            for (index, (&before, &after)) in before.iter().zip(after).enumerate() {
                let work_item = (wave * lanes + index % lanes) as u32;
                let location = || Location::Scratch { offset: (index / lanes * 4) as u32, work_item };
                tally.compared += 4;
                self.compare_element([before.into(), after.into()], Element::U32, tally, location);
            }
        }
    }

    fn compare_registers(&self, items: usize, groups: [&GroupState; 2], tally: &mut Tally) {
        let lanes = self.programs.map(|program| program.wave_size.lanes());
        let read = |side: usize, register: Register, item: usize| {
            let wave = &groups[side].waves[item / lanes[side]];
            match register {
                Register::Reg(Reg { file: File::Vector, first, part, .. }) => {
                    let held = usize::from(first) < wave.vgpr_count();
                    let word = if held { wave.vgpr(first, item % lanes[side]) } else { 0 };
                    [word, word & 0xffff, word >> 16][part as usize]
                }
                Register::Reg(reg) => wave.scalar(reg.first),
                _ => wave.scc().into(),
            }
        };
        let mut rest = self.registers.as_slice();
        while let Some(&(names, float)) = rest.first() {
            // A double takes two registers.
            let is_double = float == Some(Element::F64) && rest.get(1).is_some_and(|next| next.1 == float);
            let (now, later) = rest.split_at(1 + usize::from(is_double));
            rest = later;
            let is_vector = matches!(names[0], Register::Reg(reg) if reg.file == File::Vector);
            let is_half = matches!(names[0], Register::Reg(reg) if reg.part != Part::Whole);
            let width = if is_half { 2 } else { 4 * now.len() };
            let step = if is_vector { 1 } else { lanes[0] };
            for item in (0..items).step_by(step) {
                let bytes = [0, 1].map(|side| {
                    let words = now.iter().rev().map(|(names, _)| read(side, names[side], item));
                    words.fold(0, |bits, word| bits << 32 | u64::from(word)).to_le_bytes()
                });
                tally.compared += width as u64;
                let element = float.filter(|element| element.bytes() <= width);
                self.compare_bytes([&bytes[0][..width], &bytes[1][..width]], element, tally, |at| Location::Register {
                    names: names.map(|name| narrowed(name, element, at)),
                    work_item: is_vector.then_some(item as u32),
                    wave: (item / lanes[0]) as u32,
                });
            }
        }
    }

    /// `locate` is given the offset of an element that differs.
    fn compare_bytes(
        &self,
        bytes: [&[u8]; 2],
        element: Option<Element>,
        tally: &mut Tally,
        locate: impl Fn(u64) -> Location,
    ) {
        if bytes[0] == bytes[1] {
            return;
        }
        let candidates = element.into_iter().chain([Element::U32, Element::U16]);
        let element =
            { candidates }.find(|element| bytes[0].len().is_multiple_of(element.bytes())).unwrap_or(Element::U8);
        let size = element.bytes();
        for (index, pair) in bytes[0].chunks(size).zip(bytes[1].chunks(size)).enumerate() {
            let values =
                [pair.0, pair.1].map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
            self.compare_element(values, element, tally, || locate((index * size) as u64));
        }
    }

    fn compare_element(&self, values: [u64; 2], element: Element, tally: &mut Tally, locate: impl Fn() -> Location) {
        if values[0] == values[1] {
            return;
        }
        if element.is_float() && self.tolerance.allows(element, values) {
            tally.tolerated += 1;
            return;
        }
        tally.differing += element.bytes() as u64;
        let new = || ValueMismatch { location: locate(), element, values, writers: [None; 2], bytes: 0, of_bytes: 0 };
        tally.first.get_or_insert_with(new);
    }
}

impl Tolerance {
    /// Whether two floats with different bits count as equal. Two NaNs always do.
    fn allows(&self, element: Element, bits: [u64; 2]) -> bool {
        let [a, b] = bits.map(|bits| element.decode(bits));
        if !a.is_finite() || !b.is_finite() || *self == Tolerance::default() {
            return a.is_nan() && b.is_nan();
        }
        let gap = (a - b).abs();
        element.ulps_apart(bits) <= self.ulps || gap <= self.absolute || gap <= self.relative * a.abs().max(b.abs())
    }
}

/// What either side wrote to the buffers, in whole elements.
fn in_buffers<'a>(inputs: &'a Inputs, written: &[Vec<Range<u64>>; 2]) -> Vec<Stretch<'a>> {
    let mut ranges: Vec<&Range<u64>> = written.iter().flatten().collect();
    ranges.sort_by_key(|range| range.start);
    let mut stretches: Vec<Stretch<'a>> = Vec::new();
    for range in ranges.into_iter().filter(|range| range.start < wavesim_sim::memory::RESERVED) {
        let Some(buffer) = inputs.buffer_at(range.start) else { continue };
        let size = buffer.element.map_or(1, Element::bytes) as i64;
        let [start, end] = [range.start, range.end].map(|address| address.wrapping_sub(buffer.address) as i64);
        let (start, end) = (start - start.rem_euclid(size), end + (-end).rem_euclid(size));
        match stretches.last_mut() {
            Some(last) if last.name == buffer.label && start <= last.offset + last.len as i64 => {
                last.len = last.len.max((end - last.offset) as u64);
            }
            _ => stretches.push(Stretch {
                starts: [buffer.address.wrapping_add_signed(start); 2],
                len: (end - start) as u64,
                name: &buffer.label,
                offset: start,
                element: buffer.element,
            }),
        }
    }
    stretches
}

/// The writable symbols of an image, each reaching to the next.
fn globals(image: &Image) -> Vec<(&str, Range<u64>)> {
    let extents = image.symbols.iter().filter_map(|(name, start)| {
        let section = image.writable.iter().find(|range| range.contains(start))?;
        let next = image.symbols.get(image.symbols.partition_point(|(_, other)| other <= start));
        let end = next.map_or(section.end, |(_, next)| section.end.min(*next));
        Some((name.as_str(), Image::BASE + u64::from(*start)..Image::BASE + u64::from(end)))
    });
    extents.collect()
}

pub fn is_scratch_store(instruction: &wavesim_isa::Instruction) -> bool {
    let opcode = instruction.opcode;
    opcode.format() == wavesim_isa::Format::Scratch && opcode.class() == wavesim_isa::Class::VmemStore
}

fn written_registers(program: &Program) -> RegSet {
    program.code.iter().fold(RegSet::default(), |set, statement| set | statement.instruction.writes(program.wave_size))
}

/// VGPRs come first, as the likeliest to be the point of a fragment.
fn members(set: RegSet) -> Vec<Register> {
    let regs = set.vgprs().map(|index| Reg::vector(index, 1)).chain(set.scalars().map(|index| Reg::scalar(index, 1)));
    regs.map(Register::Reg).chain(set.scc.then_some(Register::Scc)).collect()
}

fn single_registers(register: Register) -> Vec<Register> {
    match register {
        Register::Reg(reg) => {
            (0..reg.dwords).map(|dword| Register::Reg(Reg { first: reg.first + dword, dwords: 1, ..reg })).collect()
        }
        other => vec![other],
    }
}

/// The half or pair of registers that holds an element at byte `at`.
fn narrowed(register: Register, element: Option<Element>, at: u64) -> Register {
    match (register, element.map(Element::bytes)) {
        (Register::Reg(reg), Some(2)) if reg.file == File::Vector && reg.part == Part::Whole => {
            Register::Reg(Reg { part: if at == 0 { Part::Lo } else { Part::Hi }, ..reg })
        }
        (Register::Reg(reg), Some(8)) => Register::Reg(Reg { dwords: 2, ..reg }),
        _ => register,
    }
}
