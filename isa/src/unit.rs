//! One image with its kernels: what the assembler and the code object reader both produce.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use crate::encoding::ENDPGM;
use crate::error::{ensure, invalid};
use crate::origin::{Frames, own_lines};
use crate::{
    CallingConvention, Descriptor, Error, Image, Invalid, Metadata, Opcode, Source, SourceLine, Target, WaveSize,
};

/// One translation unit: a text of assembly, or one code object of a library.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    pub target: Target,
    pub image: Arc<Image>,
    pub source: Arc<Source>,
    /// The kernels in address order, or else the one entry point of a fragment.
    pub kernels: Vec<EntryPoint>,
    /// The parts of the image that hold code, in address order.
    pub code: Vec<Range<u32>>,
    /// The parts that hold descriptors, constants and device globals, in address order.
    pub data: Vec<Range<u32>>,
    /// Every function, kernels included, in address order. An empty one comes before another with its address.
    pub functions: Vec<Function>,
    /// For text: where each line's bytes start, in address order.
    pub lines: Vec<LineMark>,
    /// Where the compiler's source line changes, in address order.
    pub origins: Vec<(u32, Option<Arc<SourceLine>>)>,
    /// The places that refer to a symbol which the file does not define.
    pub undefined: Vec<(u32, String)>,
    /// The `s_endpgm` that was put after a fragment.
    pub exit: Option<u32>,
    /// For text: the wave size that the user or a paste has stated.
    pub given_wave_size: Option<WaveSize>,
    pub notes: Vec<String>,
}

/// A place where a program can start: a kernel, or the start of a fragment.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: String,
    pub entry: u32,
    pub wave_size: WaveSize,
    pub descriptor: Option<Descriptor>,
    pub metadata: Option<Metadata>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub extent: Range<u32>,
    /// Whether the file gives the size. Otherwise the function runs up to the next.
    pub sized: bool,
    pub is_kernel: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LineMark {
    pub address: u32,
    pub line: u32,
    /// The wave size that the line is written for, if it shows one.
    pub wave_size: Option<WaveSize>,
}

/// The slots of a global offset table that is added to the end of an image.
#[derive(Default)]
pub(crate) struct Got(HashMap<i64, i64>);

impl Got {
    /// The address of a slot that holds `address`.
    pub fn slot(&mut self, address: i64, image: &mut Image, unit: &mut Unit) -> i64 {
        *self.0.entry(address).or_insert_with(|| {
            // The gap leaves room for a fragment's end, should code come last.
            let start = (image.bytes.len() + 4).next_multiple_of(8);
            image.bytes.resize(start, 0);
            image.bytes.extend(address.to_le_bytes());
            unit.data.push(start as u32..image.bytes.len() as u32);
            Image::BASE as i64 + start as i64
        })
    }
}

impl Unit {
    /// Takes what [`LoadOptions::target`](crate::LoadOptions::target) returns.
    pub fn set_target(&mut self, (target, note): (Target, Option<String>)) {
        self.target = target;
        self.notes.extend(note);
    }

    /// Makes binary code without a descriptor into a fragment, by putting an end after it.
    pub fn make_fragment(&mut self, image: &mut Image, wave: Option<WaveSize>) -> Result<(), Invalid> {
        let last = self.code.last_mut().ok_or_else(|| invalid!("holds no code"))?;
        let end = last.end;
        ensure!(end.is_multiple_of(4), "the code is {} bytes long, which is not a whole number of dwords", last.len());
        ensure!(!self.data.iter().any(|range| range.start < end + 4 && end < range.end), "has no kernel descriptor");
        last.end += 4;
        image.bytes.resize(image.bytes.len().max(last.end as usize), 0);
        image.bytes[end as usize..][..4].copy_from_slice(&ENDPGM.to_le_bytes());
        self.add_fragment(end, image, wave);
        Ok(())
    }

    /// Adds the one kernel of a fragment, which starts with the code and ends at `end`.
    pub fn add_fragment(&mut self, end: u32, image: &Image, wave: Option<WaveSize>) {
        let entry = self.code[0].start;
        let label = || image.symbols.iter().find(|symbol| symbol.1 == entry).map(|symbol| &symbol.0);
        let name = self.function_at(entry).map(|function| &function.name).or_else(label);
        let name = name.map_or("fragment", String::as_str).to_owned();
        self.kernels.push(EntryPoint {
            name,
            entry,
            wave_size: wave.unwrap_or_default(),
            descriptor: None,
            metadata: None,
        });
        self.note_several_functions();
        self.exit = Some(end);
    }

    pub fn note_several_functions(&mut self) {
        if let count @ 2.. = self.functions.len() {
            self.notes.push(format!(
                "the file has {count} functions and no kernel; the first is taken, or the one that --kernel names"
            ));
        }
    }

    /// This unit as a fragment that is entered at one of its functions, which is not a kernel.
    ///
    /// A function jumps to its return address, so its exit can lie after all the code, and any callee stays in reach.
    /// A shader returns by running off its end, so its exit replaces whatever follows it.
    pub fn entered_at(&self, function: &Function) -> (Unit, EntryPoint) {
        let wave_size = self.wave_size_of(function);
        let (name, entry) = (function.name.clone(), function.extent.start);
        let kernel = EntryPoint { name, entry, wave_size, descriptor: None, metadata: None };
        let mut unit = self.clone();
        unit.notes.retain(|note| !note.contains("functions and no kernel"));
        let end = function.extent.end;
        if function.sized && self.exit.is_none_or(|exit| end < exit) && !self.jumps_to_caller(function, wave_size) {
            unit.functions.retain(|other| other.extent.start < end);
            unit.code.retain(|range| range.start <= function.extent.start);
            unit.code.last_mut().into_iter().for_each(|last| last.end = end + 4);
            unit.put_exit(end);
        } else if self.exit.is_none() {
            let exit = self.image.bytes.len().next_multiple_of(4) as u32;
            unit.code.push(exit..exit + 4);
            unit.put_exit(exit);
        }
        (unit, kernel)
    }

    /// A file may mix the two sizes, so what a function's own lines show comes before what the file's do.
    fn wave_size_of(&self, function: &Function) -> WaveSize {
        let first = self.lines.partition_point(|mark| mark.address < function.extent.start);
        let mut own = self.lines[first..].iter().take_while(|mark| mark.address < function.extent.end);
        let of_file = self.kernels.first().map(|kernel| kernel.wave_size);
        self.given_wave_size.or_else(|| own.find_map(|mark| mark.wave_size)).or(of_file).unwrap_or_default()
    }

    /// Whether a function has a return, or ends with a tail call.
    fn jumps_to_caller(&self, function: &Function, wave: WaveSize) -> bool {
        let (mut address, mut last) = (function.extent.start, None);
        while let Some((instruction, size)) =
            self.decode_at(address, wave).ok().filter(|_| address < function.extent.end)
        {
            if CallingConvention::DEFAULT.is_return(&instruction) {
                return true;
            }
            (address, last) = (address + size as u32, Some(instruction.opcode));
        }
        last == Some(Opcode::s_setpc_b64)
    }

    fn put_exit(&mut self, address: u32) {
        let (bytes, start) = (&mut Arc::make_mut(&mut self.image).bytes, address as usize);
        bytes.resize(bytes.len().max(start + 4), 0);
        bytes[start..start + 4].copy_from_slice(&ENDPGM.to_le_bytes());
        self.exit = Some(address);
    }

    /// Where the user's own code ends.
    pub fn code_end(&self) -> u32 {
        self.exit.or(self.code.last().map(|last| last.end)).unwrap_or(0)
    }

    /// Sets `functions` from names, starts and sizes. `code` and `kernels` must be set.
    pub fn define_functions(&mut self, mut declared: Vec<(String, u32, Option<u32>)>) {
        self.kernels.sort_by_key(|kernel| kernel.entry);
        let entries = &self.kernels;
        let mut functions = self.take_empty_functions(&mut declared);
        declared.extend(entries.iter().map(|kernel| (kernel.name.clone(), kernel.entry, None)));
        declared.sort_by(|a, b| (a.1, a.2.is_none(), &a.0).cmp(&(b.1, b.2.is_none(), &b.0)));
        declared.dedup_by_key(|function| function.1);
        let next_starts: Vec<_> = declared.iter().skip(1).map(|function| function.1).chain([u32::MAX]).collect();
        let with_code = declared.into_iter().zip(next_starts).filter_map(|((name, start, size), next)| {
            let limit = self.code_range(start)?.end.min(next);
            let end = size.filter(|&size| size > 0).map(|size| start.saturating_add(size)).filter(|&end| end <= limit);
            let is_kernel = entries.binary_search_by_key(&start, |kernel| kernel.entry).is_ok();
            Some(Function { name, extent: start..end.unwrap_or(limit), sized: end.is_some(), is_kernel })
        });
        functions.extend(with_code);
        functions.sort_by_key(|function| function.extent.start);
        self.functions = functions;
    }

    /// Takes out the functions without an instruction, such as a shader that returns its argument. Each has the address of
    /// whatever follows it, and must not take that code for its own. In an object a size of 0 may also mean that none was
    /// given, so it counts only where a sized function or the end of the code does follow.
    fn take_empty_functions(&self, declared: &mut Vec<(String, u32, Option<u32>)>) -> Vec<Function> {
        let sized = declared.iter().filter(|(.., size)| size.is_some_and(|size| size > 0)).map(|&(_, start, _)| start);
        let ends = self.code.iter().map(|range| range.end).chain(self.exit);
        let boundaries: HashSet<u32> = sized.chain(ends).collect();
        let is_kernel = |name: &str| self.kernels.iter().any(|kernel| kernel.name == name);
        let empty = declared
            .extract_if(.., |(name, start, size)| *size == Some(0) && boundaries.contains(start) && !is_kernel(name));
        empty.map(|(name, start, _)| Function { name, extent: start..start, sized: true, is_kernel: false }).collect()
    }

    pub fn code_range(&self, address: u32) -> Option<&Range<u32>> {
        range_at(&self.code, address)
    }

    pub fn is_data(&self, address: u32) -> bool {
        range_at(&self.data, address).is_some()
    }

    pub fn function_at(&self, address: u32) -> Option<&Function> {
        let after = self.functions.partition_point(|function| function.extent.start <= address);
        self.functions[..after].last().filter(|function| function.extent.contains(&address))
    }

    pub fn line_at(&self, address: u32) -> Option<&LineMark> {
        self.lines[..self.lines.partition_point(|mark| mark.address <= address)].last()
    }

    /// Sets `origins` from marks in address order. `functions` must be set.
    pub fn define_origins(&mut self, marks: Vec<(u32, Frames)>) {
        let starts: Vec<u32> = self.functions.iter().map(|function| function.extent.start).collect();
        self.origins = own_lines(marks, &starts);
    }

    pub fn origin_at(&self, address: u32) -> Option<Arc<SourceLine>> {
        let (start, line) = self.origins[..self.origins.partition_point(|origin| origin.0 <= address)].last()?;
        // A function without debug information does not continue the last line of the one before it.
        line.clone().filter(|_| self.function_at(address).is_none_or(|function| function.extent.start <= *start))
    }

    /// An error that names the line at `address`, or else its function and offset.
    pub fn error_at(&self, address: u32, message: impl std::fmt::Display) -> Error {
        let file = &self.source.name;
        match (&self.source.text, self.line_at(address), self.function_at(address)) {
            (Some(text), Some(mark), _) => Error::at_line(file, text, mark.line, message.to_string()),
            (.., Some(Function { name, extent, .. })) => {
                Error::in_file(file, format!("at {name}+{:#x}: {message}", address - extent.start))
            }
            _ => Error::in_file(file, format!("at offset {address:#x}: {message}")),
        }
    }
}

fn range_at(ranges: &[Range<u32>], address: u32) -> Option<&Range<u32>> {
    ranges.get(ranges.partition_point(|range| range.end <= address)).filter(|range| range.contains(&address))
}
