//! One image with its kernels: what the assembler and the code object reader both produce.

use std::ops::Range;
use std::sync::Arc;

use crate::{Descriptor, Error, Image, Metadata, Source, SourceLine, WaveSize};

#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub image: Arc<Image>,
    pub source: Arc<Source>,
    pub kernels: Vec<Kernel>,
    /// The parts of the image that hold code, in address order.
    pub code: Vec<Range<u32>>,
    /// In address order, kernels included.
    pub functions: Vec<Function>,
    /// For text: where each line's bytes start, in address order.
    pub lines: Vec<LineMark>,
    /// Where the compiler's source line changes, in address order.
    pub origins: Vec<(u32, Option<SourceLine>)>,
    /// The places that refer to a symbol which the file does not define, and take it as zero.
    pub undefined: Vec<(u32, String)>,
    /// The `s_endpgm` that was put after a fragment.
    pub implicit_end: Option<u32>,
    /// Whether nothing said which wave size the code is for.
    pub wave_size_guessed: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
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

impl Unit {
    /// Sets `functions` from names, starts and sizes. `code` and `kernels` must be set.
    pub fn define_functions(&mut self, mut declared: Vec<(String, u32, Option<u32>)>) {
        let mut entries: Vec<_> = self.kernels.iter().filter(|kernel| kernel.descriptor.is_some()).collect();
        entries.sort_by_key(|kernel| kernel.entry);
        declared.extend(entries.iter().map(|kernel| (kernel.name.clone(), kernel.entry, None)));
        declared.sort_by(|a, b| (a.1, a.2.is_none(), &a.0).cmp(&(b.1, b.2.is_none(), &b.0)));
        declared.dedup_by_key(|function| function.1);
        let next_starts: Vec<_> = declared.iter().skip(1).map(|function| function.1).chain([u32::MAX]).collect();
        let functions = declared.into_iter().zip(next_starts).filter_map(|((name, start, size), next)| {
            let limit = self.code_range(start)?.end.min(next);
            let end = size.filter(|&size| size > 0).map(|size| start.saturating_add(size)).filter(|&end| end <= limit);
            let is_kernel = entries.binary_search_by_key(&start, |kernel| kernel.entry).is_ok();
            Some(Function { name, extent: start..end.unwrap_or(limit), sized: end.is_some(), is_kernel })
        });
        self.functions = functions.collect();
    }

    pub fn code_range(&self, address: u32) -> Option<&Range<u32>> {
        self.code.get(self.code.partition_point(|range| range.end <= address)).filter(|range| range.contains(&address))
    }

    pub fn function_at(&self, address: u32) -> Option<&Function> {
        let after = self.functions.partition_point(|function| function.extent.start <= address);
        self.functions[..after].last().filter(|function| function.extent.contains(&address))
    }

    pub fn line_at(&self, address: u32) -> Option<&LineMark> {
        self.lines[..self.lines.partition_point(|mark| mark.address <= address)].last()
    }

    pub fn origin_at(&self, address: u32) -> Option<SourceLine> {
        self.origins[..self.origins.partition_point(|origin| origin.0 <= address)].last()?.1.clone()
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
