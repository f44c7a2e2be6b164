//! Decodes one kernel: all that control can reach from its entry.
//!
//! Following control, rather than sweeping the bytes, keeps data and padding out of a program, and
//! makes a word that cannot be decoded an error only if it can run. The dead code between the
//! instructions of a function is added afterwards, where it decodes.

mod addresses;

use std::collections::{BTreeMap, BTreeSet};

use crate::convention::CallingConvention;
use crate::encoding::CODE_END;
use crate::opaque::{Opaque, asm_comments};
use crate::unit::{EntryPoint, Unit};
use crate::{Boundary, Entry, Error, Exit, Instruction, Invalid, Opcode, Program, Statement, WaveSize, limits};
use addresses::Known;

/// An instruction, and its size in bytes.
type Decoded = (Instruction, usize);

/// The search for all that an entry point can reach.
///
/// It builds the program's statements in place, since a second copy of a long program would double its memory.
struct Walk<'a> {
    unit: &'a Unit,
    wave: WaveSize,
    /// In the order in which they were found. Until the search ends, a `target` is an address and not an index.
    code: Vec<Statement>,
    by_address: BTreeMap<u32, u32>,
    /// By index into `code`, the addresses that the SGPRs are known to hold.
    known: Vec<Known>,
    pending: Vec<(u32, Known)>,
    calls_indirectly: bool,
}

impl Unit {
    pub(crate) fn program(&self, kernel: &EntryPoint) -> Result<Program, Error> {
        let link = CallingConvention::DEFAULT.return_address;
        let known = self.exit.map_or_else(Known::default, |end| Known::with_address(link, end));
        let length = self.likely_length(kernel.entry);
        let mut walk = Walk {
            unit: self,
            wave: kernel.wave_size,
            code: Vec::with_capacity(length),
            by_address: BTreeMap::new(),
            known: Vec::with_capacity(length),
            pending: vec![(kernel.entry, known)],
            calls_indirectly: false,
        };
        while let Some((address, known)) = walk.pending.pop() {
            walk.visit(address, known)?;
            walk.check_size(0)?;
        }
        walk.add_dead_code()?;
        let code = walk.into_statements()?;
        let start = code.partition_point(|statement| statement.address < kernel.entry);
        let asm = asm_comments(self.source.text.as_deref().unwrap_or_default(), &code, start);
        Ok(Program {
            has_atomic_loads_or_stores: None,
            name: kernel.name.clone(),
            target: self.target,
            wave_size: kernel.wave_size,
            entry: self.entry(kernel, &code),
            start,
            opaque: Opaque { asm, ..Opaque::default() },
            idioms: Default::default(),
            image: self.image.clone(),
            source: self.source.clone(),
            notes: self.notes_on(&code),
            code,
        })
    }

    /// How many statements to make room for. Growing a long list would leave its copies in the allocator.
    fn likely_length(&self, entry: u32) -> usize {
        let extent = self.function_at(entry).map(|function| &function.extent).or(self.code_range(entry));
        let Some(extent) = extent else { return 0 };
        let lines_before = |address| self.lines.partition_point(|mark| mark.address < address);
        // Few instructions are longer than 8 bytes, and a fragment's exit has no line.
        let by_lines = lines_before(extent.end) - lines_before(extent.start) + 1;
        by_lines.max(extent.len() / 8).min(limits::PROGRAM_INSTRUCTIONS)
    }

    fn entry(&self, kernel: &EntryPoint, code: &[Statement]) -> Entry {
        /// What llc and the drivers print for a shader, and for nothing else.
        const SHADER_MARKS: [&str; 3] = ["; return to shader part epilog", ".amdgpu_pal_metadata", ".AMDGPU.config"];
        if let Some(descriptor) = kernel.descriptor.clone() {
            return Entry::Kernel { descriptor, metadata: kernel.metadata.clone() };
        }
        let goes_on = code.last().map(|last| last.address) == self.exit;
        let exit = if goes_on { Exit::ToLaterCode } else { Exit::EndsWave };
        let boundary = Boundary { exit, results: None, signature: None };
        let returns = |statement: &Statement| {
            statement.instruction.opcode == Opcode::s_setpc_b64 && statement.target == Some(code.len() as u32 - 1)
        };
        let text = self.source.text.as_deref().unwrap_or_default();
        if goes_on && code.iter().any(returns) {
            Entry::Function(boundary)
        } else if SHADER_MARKS.iter().any(|mark| text.contains(mark)) {
            Entry::Shader(boundary)
        } else {
            Entry::Fragment(boundary)
        }
    }

    pub(crate) fn decode_at(&self, address: u32, wave: WaveSize) -> Result<(Instruction, usize), Invalid> {
        let end = self.code_range(address).map_or(address, |range| range.end);
        // A fragment's last instruction may not take the added `s_endpgm` as its literal.
        let end = self.exit.filter(|&implicit| address < implicit).map_or(end, |implicit| implicit.min(end));
        let bytes = self.image.bytes.get(address as usize..end as usize).unwrap_or_default();
        let (instruction, size) = Instruction::decode(bytes, wave)?;
        if !(instruction.opcode.is_split_wait() && self.source.text.is_some()) {
            self.target.admit(&instruction)?;
        }
        Ok((instruction, size))
    }

    fn notes_on(&self, code: &[Statement]) -> Vec<String> {
        let mut notes = self.notes.clone();
        if let Some(later) = code.iter().find(|statement| statement.instruction.opcode.is_split_wait()) {
            let name = later.instruction.opcode.name();
            notes.push(format!("`{name}` is from gfx12 or later; the code runs and is timed as {}", self.target));
        }
        let is_used = |place: u32| {
            let before = &code[..code.partition_point(|statement| statement.address <= place)];
            before.last().is_some_and(|last| place < last.address + u32::from(last.size))
                || self.code_range(place).is_none()
        };
        let undefined: BTreeSet<_> =
            self.undefined.iter().filter(|entry| is_used(entry.0)).map(|entry| &entry.1).collect();
        notes.extend(
            undefined
                .into_iter()
                .map(|name| format!("`{name}` is not defined in the file; it is given an address of its own")),
        );
        notes
    }
}

impl Walk<'_> {
    /// Refuses a program that would be too large with `more` instructions.
    fn check_size(&self, more: usize) -> Result<(), Error> {
        limits::check_program_size(self.code.len() + more).map_err(|cause| cause.in_file(&self.unit.source.name))
    }

    fn visit(&mut self, address: u32, mut known: Known) -> Result<(), Error> {
        let index = match self.by_address.get(&address).map(|&index| index as usize) {
            Some(index) => {
                let earlier = &mut self.known[index];
                if !earlier.meet(&known) {
                    return Ok(());
                }
                known = earlier.clone();
                index
            }
            None => {
                let decoded =
                    self.unit.decode_at(address, self.wave).map_err(|cause| self.unit.error_at(address, cause))?;
                self.known.push(known.clone());
                self.add(address, decoded)
            }
        };
        let Statement { instruction, size, .. } = self.code[index];
        let (opcode, next) = (instruction.opcode, address + u32::from(size));
        let target = self.target(address, &instruction, &known)?;
        self.code[index].target = target;
        let is_external = known.is_external(instruction.src[0]);
        known.step(&instruction, next, &self.unit.image, self.wave);

        let calls = opcode.is_call();
        let jumps_afar = opcode == Opcode::s_setpc_b64 && !CallingConvention::DEFAULT.is_return(&instruction);
        match target {
            Some(target) => self.pending.push((target, if calls { Known::default() } else { known.clone() })),
            None if calls || jumps_afar => {
                if !is_external {
                    self.add_indirect_callees();
                }
                // After a tail call of a function that is only declared, control comes back to the caller.
                let exit = self.unit.exit.filter(|_| jumps_afar && !self.unit.image.externals.is_empty());
                self.pending.extend(exit.map(|exit| (exit, Known::default())));
            }
            None => {}
        }
        let leaves = opcode.never_continues() || opcode == Opcode::s_code_end;
        if !leaves && !self.is_end_of_code(address, next) && !self.is_end_marker(next) {
            self.pending.push((next, known));
        }
        Ok(())
    }

    fn add(&mut self, address: u32, (instruction, size): Decoded) -> usize {
        let (index, target) = (self.code.len(), instruction.branch_target(address));
        self.by_address.insert(address, index as u32);
        self.code.push(Statement { instruction, address, size: size as u8, line: None, origin: None, target });
        index
    }

    fn target(&self, address: u32, instruction: &Instruction, known: &Known) -> Result<Option<u32>, Error> {
        let is_code = |target: &u32| target.is_multiple_of(4) && self.unit.code_range(*target).is_some();
        if instruction.opcode.is_indirect_jump() {
            return Ok(known.offset_in(instruction.src[0]).filter(is_code));
        }
        match instruction.branch_target(address) {
            _ if !instruction.opcode.is_relative_branch() => Ok(None),
            Some(target) if instruction.opcode != Opcode::s_call_b64 && self.is_end_of_code(address, target) => {
                Ok(None)
            }
            Some(target) if is_code(&target) => Ok(Some(target)),
            _ => Err(self.unit.error_at(address, format_args!("`{instruction}` goes outside the code"))),
        }
    }

    /// Whether `address` is just past the function or the section that holds `from`.
    fn is_end_of_code(&self, from: u32, address: u32) -> bool {
        let unit = self.unit;
        let ends_function = unit.function_at(from).is_some_and(|function| {
            let kernel_follows = || unit.function_at(address).is_some_and(|next| next.is_kernel);
            function.extent.end == address && (function.sized || kernel_follows())
        });
        Some(address) != unit.exit && (ends_function || unit.code_range(from).is_some_and(|range| range.end == address))
    }

    fn is_end_marker(&self, address: u32) -> bool {
        self.unit.image.bytes[address as usize..].starts_with(&CODE_END.to_le_bytes())
    }

    fn add_indirect_callees(&mut self) {
        if !std::mem::replace(&mut self.calls_indirectly, true) {
            let callees =
                self.unit.functions.iter().filter(|function| !function.is_kernel && !function.extent.is_empty());
            self.pending.extend(callees.map(|function| (function.extent.start, Known::default())));
        }
    }

    fn add_dead_code(&mut self) -> Result<(), Error> {
        let next_starts = self.by_address.keys().skip(1).copied().chain([u32::MAX]);
        let gaps: Vec<_> = (self.by_address.iter().zip(next_starts))
            .map(|((&address, &index), next_start)| {
                (address, address + u32::from(self.code[index as usize].size), next_start)
            })
            .filter(|(_, end, next_start)| end < next_start)
            .collect();
        for (before, start, next_start) in gaps {
            let unit = self.unit;
            let extent = unit.function_at(before).map(|function| &function.extent).or(unit.code_range(before));
            let end = extent.map_or(start, |extent| extent.end).min(unit.exit.unwrap_or(u32::MAX));
            let mut dead = self.sweep(start, end.min(next_start))?.unwrap_or_default();
            if end < next_start || unit.function_at(next_start).is_some_and(|next| next.extent.start == next_start) {
                let is_padding = |opcode| matches!(opcode, Opcode::s_nop | Opcode::s_code_end);
                while dead.pop_if(|(_, (instruction, _))| is_padding(instruction.opcode)).is_some() {}
            }
            for (address, decoded) in dead {
                self.add(address, decoded);
            }
        }
        Ok(())
    }

    /// The instructions that fill a range exactly, if there are such.
    fn sweep(&self, mut address: u32, end: u32) -> Result<Option<Vec<(u32, Decoded)>>, Error> {
        let mut found = Vec::new();
        while address < end {
            let Ok(decoded) = self.unit.decode_at(address, self.wave) else { return Ok(None) };
            found.push((address, decoded));
            self.check_size(found.len())?;
            address += decoded.1 as u32;
        }
        Ok((address == end).then_some(found))
    }

    fn into_statements(self) -> Result<Vec<Statement>, Error> {
        let Walk { unit, wave, mut code, by_address, .. } = self;
        let addresses: Vec<u32> = by_address.into_keys().collect();
        code.sort_unstable_by_key(|statement| statement.address);
        for (at, statement) in code.iter_mut().enumerate() {
            let Statement { instruction, address, size, target, .. } = *statement;
            if addresses.get(at + 1).is_some_and(|&next| next < address + u32::from(size)) {
                return Err(unit.error_at(address, format_args!("a branch goes into the middle of `{instruction}`")));
            }
            let mark = unit.line_at(address).filter(|_| Some(address) != unit.exit);
            if let Some(written) = mark.and_then(|mark| mark.wave_size).filter(|&written| written != wave) {
                let (written, actual) = (written.lanes(), wave.lanes());
                return Err(
                    unit.error_at(address, format_args!("this is wave{written} code, in a wave{actual} program"))
                );
            }
            statement.target =
                target.and_then(|target| addresses.binary_search(&target).ok()).map(|index| index as u32);
            (statement.line, statement.origin) = (mark.map(|mark| mark.line), unit.origin_at(address));
        }
        code.shrink_to_fit();
        Ok(code)
    }
}
