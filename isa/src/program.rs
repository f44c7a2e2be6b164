//! One kernel, decoded and ready to run.

use std::sync::Arc;

use crate::{Flags, Instruction, Place, WaveSize};

/// A kernel with the functions that it may call, or a fragment.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub wave_size: WaveSize,
    /// Absent for a fragment.
    pub descriptor: Option<Descriptor>,
    pub metadata: Option<Metadata>,
    /// In address order. One that can fall through is followed by its successor, if it has one.
    pub code: Vec<Statement>,
    /// Index into `code` of the first instruction to run.
    pub entry: usize,
    /// The last statement is an `s_endpgm` that the user did not write: a fragment's end. A
    /// fragment that returns through `s[30:31]`, as a function does, expects its address there.
    pub implicit_end: bool,
    pub image: Arc<Image>,
    pub source: Arc<Source>,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
}

/// An instruction in its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub instruction: Instruction,
    /// Offset in the image.
    pub address: u32,
    /// Encoded length in bytes.
    pub size: u8,
    /// Line of the assembly file, from 1.
    pub line: Option<u32>,
    /// Where the compiler's input had it, from `.loc` or DWARF.
    pub origin: Option<SourceLine>,
    /// Index of the statement that a branch or call goes to, where that is known without running.
    /// A branch to the very end of its function, which compilers leave for `unreachable`, has none.
    pub target: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: Arc<str>,
    pub line: u32,
}

/// The file that a program came from.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    /// Absent for a code object.
    pub text: Option<String>,
}

impl Source {
    pub(crate) fn place(&self, line: Option<u32>) -> Place {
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

/// The fields of a kernel descriptor that decide how a wave starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    /// For each work-item.
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    pub dynamic_stack: bool,
    /// The VGPRs asked for: exact where the file says, else a multiple of the encoding's block.
    pub vgprs: u32,
    /// The SGPRs asked for, where the file says. Every wave is given all of them.
    pub sgprs: u32,
    /// Initial value of the MODE register.
    pub mode: u32,
    pub wgp_mode: bool,
    pub scratch_enabled: bool,
    /// The system SGPRs start here, whatever user SGPRs are enabled.
    pub user_sgpr_count: u8,
    pub private_segment_buffer: bool,
    pub dispatch_ptr: bool,
    pub queue_ptr: bool,
    pub kernarg_ptr: bool,
    pub dispatch_id: bool,
    pub flat_scratch_init: bool,
    pub private_segment_size: bool,
    pub workgroup_id: [bool; 3],
    pub workgroup_info: bool,
    /// How many dimensions of the work-item id are packed into v0, 1..=3.
    pub workitem_id_dims: u8,
    /// Bytes of code fetched before launch.
    pub prefetch_bytes: u32,
    pub memory_ordered: bool,
    pub forward_progress: bool,
    /// A bit for each kind of arithmetic exception that traps.
    pub exceptions: u8,
}

/// What the compiler recorded about a kernel's arguments and launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    /// Explicit and hidden, in offset order.
    pub arguments: Vec<Argument>,
    pub required_block: Option<[u32; 3]>,
    pub max_block: Option<u32>,
    /// The size of the arguments, from which the runtime allocates them. Zero if it is not given.
    pub kernarg_bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: Option<String>,
    /// The source language's type, such as `float*`.
    pub type_name: Option<String>,
    pub offset: u32,
    pub size: u32,
    pub kind: ArgumentKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Pointer,
    Value,
    /// The address of LDS that the launch allocates, with its alignment.
    DynamicLds {
        align: u32,
    },
    /// Filled in by the runtime. The name has no `hidden_` prefix: `block_count_x`.
    Hidden(String),
    /// An image, sampler, pipe or queue.
    Other(String),
}

impl Program {
    /// The byte offset of a statement from the entry; negative for a callee placed before it.
    pub fn pc(&self, index: usize) -> i64 {
        i64::from(self.code[index].address) - i64::from(self.code[self.entry].address)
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
        match &self.descriptor {
            Some(descriptor) => descriptor.vgprs.max(1),
            None => self.vgprs_used().max(1),
        }
    }

    /// How many bytes of arguments the kernel can count on. A size of zero means that none is specified.
    pub fn kernarg_bytes(&self) -> Option<u32> {
        let in_descriptor = self.descriptor.as_ref().map(|descriptor| descriptor.kernarg_bytes);
        let in_metadata = self.metadata.as_ref().map(|metadata| metadata.kernarg_bytes);
        in_descriptor.into_iter().chain(in_metadata).filter(|&bytes| bytes > 0).min()
    }

    /// The file and line of a statement.
    pub fn place(&self, index: usize) -> Place {
        self.source.place(self.code[index].line)
    }
}
