//! One kernel, decoded and ready to run.

use std::sync::Arc;

use crate::descriptor::Descriptor;
use crate::entry::{Entry, Exit};
use crate::metadata::Metadata;
use crate::opaque::Opaque;
use crate::{Flags, Idioms, Instruction, Place, SourceLine, Target, WaveSize};

/// A kernel, function, shader or fragment, with the functions that it may call.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub target: Target,
    pub wave_size: WaveSize,
    pub entry: Entry,
    /// In address order. One that can fall through is followed by its successor, if it has one.
    pub code: Vec<Statement>,
    /// Index into `code` of the first instruction to run.
    pub start: usize,
    pub opaque: Opaque,
    pub idioms: Idioms,
    pub image: Arc<Image>,
    pub source: Arc<Source>,
    /// Whether its source has atomic or volatile loads or stores, if it was compiled from IR or MIR. A relaxed one is a
    /// plain instruction, so the code alone does not tell.
    pub has_atomic_loads_or_stores: Option<bool>,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
}

/// An instruction of a program, with its address and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub instruction: Instruction,
    /// The offset of the instruction in the image.
    pub address: u32,
    /// The length of its encoding in bytes.
    pub size: u8,
    /// Its line in the assembly file, counted from 1. Code from a binary has none.
    pub line: Option<u32>,
    /// The line of the author's own source that it was compiled from, as `.loc` or DWARF gives it.
    pub origin: Option<Arc<SourceLine>>,
    /// Index of the statement that a branch or call goes to, where that is known without running.
    /// A branch to the very end of its function, which compilers leave for `unreachable`, has none.
    pub target: Option<u32>,
}

/// The file that a program came from.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    /// The text of the file. A code object has none.
    pub text: Option<String>,
}

impl Source {
    pub fn place(&self, line: Option<u32>) -> Place {
        Place::new(&self.name, self.text.as_deref(), line)
    }
}

/// Code, constants and device globals as the GPU sees them, relocated for [`Image::BASE`].
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// The offsets that a kernel may write: its device globals.
    pub writable: Vec<std::ops::Range<u32>>,
    /// Names and offsets of the functions and variables, in address order.
    pub symbols: Vec<(String, u32)>,
    /// The symbols that the file uses and does not define, in the order of their names.
    pub externals: Vec<String>,
}

impl Image {
    pub const BASE: u64 = 0x7e00_0000_0000;
    /// The addresses that undefined symbols are given.
    pub const EXTERNAL: std::ops::Range<u64> = 0x5000_0000_0000..0x7000_0000_0000;

    /// The address of an undefined symbol. It follows from the name alone, so that two files agree on it.
    ///
    /// The high word keeps it 4 GiB from the others in global memory. The low word is an aligned
    /// address in the middle of LDS, since that is all that `@abs32@lo` keeps of an LDS variable.
    pub fn external_address(name: &str) -> u64 {
        let hash = xxhash_rust::xxh3::xxh3_64(name.as_bytes());
        let windows = (Self::EXTERNAL.end - Self::EXTERNAL.start) >> 32;
        Self::EXTERNAL.start + (((hash >> 32) % windows) << 32) + 0x4000 + (hash & 0x7ff0)
    }

    /// Records that a symbol is undefined, and returns its address.
    pub(crate) fn add_external(&mut self, name: &str) -> i64 {
        if let Err(at) = self.externals.binary_search_by(|known| known.as_str().cmp(name)) {
            self.externals.insert(at, name.to_owned());
        }
        Self::external_address(name) as i64
    }
}

impl Program {
    /// The kernel descriptor. Only a kernel has one.
    pub fn descriptor(&self) -> Option<&Descriptor> {
        if let Entry::Kernel { descriptor, .. } = &self.entry { Some(descriptor) } else { None }
    }

    pub fn metadata(&self) -> Option<&Metadata> {
        if let Entry::Kernel { metadata, .. } = &self.entry { metadata.as_ref() } else { None }
    }

    /// The index of the statement that stands for the code after this program, if some path goes on to that.
    pub fn exit(&self) -> Option<usize> {
        self.entry.exits(Exit::ToLaterCode).then(|| self.code.len() - 1)
    }

    /// The bytes of all its statements.
    pub fn code_bytes(&self) -> u64 {
        self.code.iter().map(|statement| u64::from(statement.size)).sum()
    }

    /// How many of the statements the user wrote: all but the [exit](Self::exit).
    pub fn own_len(&self) -> usize {
        self.exit().unwrap_or(self.code.len())
    }

    /// The byte offset of a statement from the entry; negative for a callee placed before it.
    pub fn pc(&self, index: usize) -> i64 {
        i64::from(self.code[index].address) - i64::from(self.code[self.start].address)
    }

    /// The index of the statement at an offset in the image.
    pub fn index_at(&self, address: u32) -> Option<usize> {
        self.code.binary_search_by_key(&address, |statement| statement.address).ok()
    }

    /// The statement that lies directly after this one in memory.
    pub fn following(&self, index: usize) -> Option<usize> {
        let end = self.code[index].address + u32::from(self.code[index].size);
        (self.code.get(index + 1)?.address == end).then_some(index + 1)
    }

    /// Where control can go next within a function. A call continues after itself.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let statement = &self.code[index];
        let opcode = statement.instruction.opcode;
        let target = statement.target.filter(|_| !opcode.is_call()).map(|target| target as usize);
        self.following(index).filter(|_| !opcode.never_continues()).into_iter().chain(target)
    }

    /// Whether M0 selects a register anywhere, so that the code reaches registers which it does not name.
    pub fn indexes_registers(&self) -> bool {
        self.code.iter().any(|statement| statement.instruction.opcode.has(Flags::RELATIVE))
    }

    /// One more than the highest VGPR that the code names.
    pub fn vgprs_used(&self) -> u32 {
        self.code.iter().map(|statement| statement.instruction.vgprs_named()).max().unwrap_or(0)
    }

    /// The VGPRs that a wave is given, before rounding to the allocation granule.
    pub fn vgprs_allocated(&self) -> u32 {
        match self.descriptor() {
            Some(descriptor) => descriptor.vgprs.max(1),
            None => self.vgprs_used().max(1),
        }
    }

    /// How many bytes of arguments the kernel can count on. A size of zero means that none is specified.
    pub fn kernarg_bytes(&self) -> Option<u32> {
        let in_descriptor = self.descriptor().map(|descriptor| descriptor.kernarg_bytes);
        let in_metadata = self.metadata().map(|metadata| metadata.kernarg_bytes);
        in_descriptor.into_iter().chain(in_metadata).filter(|&bytes| bytes > 0).min()
    }

    /// The file and line of a statement.
    pub fn place(&self, index: usize) -> Place {
        self.source.place(self.code[index].line)
    }
}

#[cfg(test)]
mod tests {
    /// Statements are the largest part of the memory that a long program takes.
    #[test]
    fn a_statement_is_small() {
        assert!(size_of::<super::Statement>() <= 120, "{} bytes", size_of::<super::Statement>());
    }
}
