//! Writes a [`Function`] as assembly that LLVM's assembler and linker accept.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Formatter};

use wavesim_isa::{Descriptor, Dword, File, Opcode, Operand, Reg, SourceLine, WaveSize, symbol};

use super::hints::hints_as_instructions;
use super::{Address, Data, Function, Item};

/// Fills the cache lines that instruction prefetch may read past the end with `s_code_end`.
const CODE_END_PADDING: &str = "\t.p2alignl 7, 0xbf9f0000\n\t.fill 96, 4, 0xbf9f0000";

impl Function {
    pub fn to_assembly(&self) -> String {
        Writer::new(self).to_string()
    }

    /// The descriptor, with room for every register that the code names.
    fn updated_descriptor(&self) -> Option<Descriptor> {
        let descriptor = self.descriptor.clone()?;
        let sgprs = self.named_regs().filter(|reg| reg.file == File::Scalar && reg.first < Reg::SGPR_COUNT);
        let sgprs = sgprs.map(|reg| reg.indices().end as u32).fold(descriptor.sgprs, u32::max);
        Some(Descriptor { vgprs: self.vgprs().max(1), sgprs, ..descriptor })
    }
}

struct Writer<'a> {
    function: &'a Function,
    /// A library repeats a kernel's name as `name#2`, which is not part of its symbol.
    name: &'a str,
    /// The label of each block that needs one, and of each data object.
    blocks: Vec<Option<String>>,
    objects: Vec<String>,
    /// The sorted folders and names of the source files, which `.loc` directives number from 1.
    files: Vec<[&'a str; 2]>,
}

impl<'a> Writer<'a> {
    fn new(function: &'a Function) -> Self {
        let name = function.name.split('#').next().unwrap_or_default();
        let mut taken = HashSet::from([name]);
        let mut label = |name: &'a Option<String>, local: String| match name {
            Some(name) if !name.starts_with(".L") && taken.insert(name) => symbol(name).into_owned(),
            _ => local,
        };
        let named: HashSet<usize> =
            function.items().filter_map(|item| item.target).chain(function.addressed_blocks()).collect();
        let blocks = function.blocks.iter().enumerate().map(|(at, block)| {
            (named.contains(&at) || block.symbol.is_some()).then(|| label(&block.symbol, format!(".LBB{at}")))
        });
        let blocks = blocks.collect();
        let objects = function.data.iter().enumerate().map(|(at, data)| label(&data.symbol, format!(".Ldata{at}")));
        let files: BTreeSet<_> = function.items().filter_map(|item| item.origin.as_ref().map(file_of)).collect();
        Self { function, name, blocks, objects: objects.collect(), files: files.into_iter().collect() }
    }

    fn locate(&self, address: Address) -> (&str, i64) {
        match address {
            Address::Block(block) => (self.blocks[block].as_deref().expect("a block that is named has a label"), 0),
            Address::Data { object, offset } => (&self.objects[object], offset),
        }
    }

    fn code(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_kernel = self.function.descriptor.is_some();
        let mut open = is_kernel.then(|| symbol(self.name).into_owned());
        if let Some(name) = &open {
            writeln!(f, "\t.protected {name}\n\t.globl {name}\n\t.p2align 8\n\t.type {name},@function\n{name}:")?;
        }
        let close = |f: &mut Formatter<'_>, name: Option<String>| {
            name.map_or(Ok(()), |name| writeln!(f, "\t.size {name}, .-{name}"))
        };
        let mut origin = None;
        for (block, label) in self.function.blocks.iter().zip(&self.blocks) {
            if let Some(label) = label {
                if is_kernel && block.symbol.is_some() {
                    close(f, open.replace(label.clone()))?;
                    writeln!(f, "\n\t.type {label},@function")?;
                }
                writeln!(f, "{label}:")?;
            }
            let mut past_pc = 0;
            for item in hints_as_instructions(&block.items) {
                self.origin(f, &item, &mut origin)?;
                self.item(f, &item, past_pc)?;
                past_pc = match item.opcode() {
                    Opcode::s_getpc_b64 => 0,
                    _ => past_pc + if item.address_of.is_some() { 8 } else { 4 },
                };
            }
        }
        close(f, open)
    }

    /// Writes a `.loc` directive if the item's source line differs from the `current` one.
    fn origin(&self, f: &mut Formatter<'_>, item: &Item, current: &mut Option<SourceLine>) -> fmt::Result {
        let Some(origin) = item.origin.as_ref().filter(|_| item.origin != *current) else { return Ok(()) };
        current.clone_from(&item.origin);
        writeln!(f, "\t.loc {} {}", self.files.partition_point(|&file| file <= file_of(origin)), origin.line)
    }

    /// Writes one instruction. `past_pc` is its distance in bytes from the end of the last `s_getpc_b64`. Only the two
    /// adds of an address use it, and nothing but one-dword instructions can lie between those.
    fn item(&self, f: &mut Formatter<'_>, item: &Item, past_pc: i64) -> fmt::Result {
        let mut instruction = item.instruction;
        if let Some(address) = item.address_of {
            let constant = usize::from(instruction.src[0].reg().is_some());
            instruction.src[constant] = Operand::Literal(Dword(0));
            let half = if item.opcode() == Opcode::s_add_u32 { "lo" } else { "hi" };
            let (label, offset) = self.locate(address);
            // The relocation measures from the literal, which is one dword into the instruction.
            return writeln!(
                f,
                "\t{}",
                instruction.display_with(&format!("{label}@rel32@{half}{:+}", offset + past_pc + 4))
            );
        }
        match item.target.filter(|_| item.opcode().is_relative_branch()) {
            Some(target) => writeln!(f, "\t{}", instruction.display_with(self.locate(Address::Block(target)).0)),
            None => writeln!(f, "\t{instruction}"),
        }
    }

    fn object(&self, f: &mut Formatter<'_>, data: &Data, label: &str) -> fmt::Result {
        let section = match (data.writable, data.pointers.is_empty()) {
            (true, _) => ".data,\"aw\"",
            (false, true) => ".rodata,\"a\"",
            (false, false) => ".data.rel.ro,\"aw\"",
        };
        writeln!(f, "\t.section {section},@progbits\n\t.p2align {}", data.align.max(1).ilog2())?;
        if !label.starts_with(".L") {
            writeln!(f, "\t.protected {label}\n\t.globl {label}\n\t.type {label},@object")?;
        }
        writeln!(f, "{label}:")?;
        let mut done = 0;
        for &(at, address) in &data.pointers {
            bytes(f, &data.bytes[done..at])?;
            let (target, offset) = self.locate(address);
            writeln!(f, "\t.quad {target}{offset:+}")?;
            done = at + 8;
        }
        bytes(f, &data.bytes[done..])?;
        writeln!(f, "\t.size {label}, {}", data.bytes.len())
    }

    fn header(&self, f: &mut Formatter<'_>, descriptor: Descriptor) -> fmt::Result {
        let Function { target, wave_size, metadata, .. } = self.function;
        f.write_str(&descriptor.to_assembly(self.name, *wave_size))?;
        metadata
            .as_ref()
            .map_or(Ok(()), |metadata| f.write_str(&metadata.to_assembly(self.name, &descriptor, *wave_size, target)))
    }
}

impl fmt::Display for Writer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let descriptor = self.function.updated_descriptor();
        if self.function.wave_size == WaveSize::Wave64 {
            writeln!(f, "; Wave64 code: llvm-mc needs -mattr=+wavefrontsize64.")?;
        }
        f.write_str(&self.function.target.directive(descriptor.is_some()))?;
        if descriptor.is_some() {
            writeln!(f, "\t.text")?;
        }
        for (number, file) in (1..).zip(&self.files) {
            let escape = |byte: u8| match byte {
                b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            let parts = file.iter().skip(usize::from(file[0].is_empty()));
            let quoted = parts.map(|part| format!(" \"{}\"", part.bytes().map(escape).collect::<String>()));
            writeln!(f, "\t.file {number}{}", quoted.collect::<String>())?;
        }
        self.code(f)?;
        if descriptor.is_some() {
            writeln!(f, "{CODE_END_PADDING}")?;
        }
        self.function.data.iter().zip(&self.objects).try_for_each(|(data, label)| self.object(f, data, label))?;
        descriptor.map_or(Ok(()), |descriptor| self.header(f, descriptor))
    }
}

/// Writes data as `.byte` lines, with `.zero` for runs of zeros.
fn bytes(f: &mut Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    let rows: Vec<&[u8]> = bytes.chunks(16).collect();
    let is_zero = |row: &[u8]| row.iter().all(|&byte| byte == 0);
    for run in rows.chunk_by(|a, b| is_zero(a) && is_zero(b)) {
        if is_zero(run[0]) {
            writeln!(f, "\t.zero {}", run.iter().map(|row| row.len()).sum::<usize>())?;
        } else {
            writeln!(f, "\t.byte {}", run[0].iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(", "))?;
        }
    }
    Ok(())
}

fn file_of(origin: &SourceLine) -> [&str; 2] {
    [&origin.file.folder, &origin.file.name]
}
