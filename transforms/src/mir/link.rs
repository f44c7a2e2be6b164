//! Links a function with the functions that it may call and the globals that they refer to.

use std::collections::HashMap;

use wavesim_isa::LoadOptions;
use wavesim_llvm::mir::{Error, Function, Module};

use super::emit::{Code, Reference};
use super::lower::Lowered;
use crate::post_ra::{self, Address, Data};

pub struct Linked {
    pub blocks: Vec<post_ra::Block>,
    pub data: Vec<Data>,
    /// The sum of all frames, which is enough unless there is recursion.
    pub scratch_bytes: u32,
    /// Whether a called function makes calls of its own. It may then recurse, so the kernel needs a dynamic stack.
    pub nested_calls: bool,
}

struct Linker<'a, F> {
    module: &'a Module,
    entry: &'a Function,
    lower_callee: F,
    symbols: HashMap<String, Address>,
    /// The entries of the global offset table: for each address, the data object that holds it.
    slots: HashMap<Address, usize>,
    /// The relocations that are still to be resolved, as a stack. Resolving them recursively would overflow the host's
    /// stack on a long chain of symbols.
    pending: Vec<Relocation>,
    linked: Linked,
}

/// A place in code or data that needs the address of a symbol.
enum Relocation {
    Code(Reference),
    Data { object: usize, offset: usize, name: String, line: u32 },
}

pub fn run(
    module: &Module,
    entry: &Function,
    lowered: Lowered,
    lower_callee: impl Fn(Function) -> Result<Lowered, Error>,
) -> Result<Linked, Error> {
    let linked = Linked { blocks: Vec::new(), data: Vec::new(), scratch_bytes: 0, nested_calls: false };
    let (symbols, slots, pending) = Default::default();
    let mut linker = Linker { module, entry, lower_callee, symbols, slots, pending, linked };
    linker.place(lowered, None);
    while let Some(relocation) = linker.pending.pop() {
        linker.relocate(relocation)?;
    }
    Ok(linker.linked)
}

impl<F: Fn(Function) -> Result<Lowered, Error>> Linker<'_, F> {
    /// Appends a function's blocks to the program, and queues its relocations.
    fn place(&mut self, lowered: Lowered, symbol: Option<&str>) {
        let (Code { mut blocks, references }, first) = (lowered.code, self.linked.blocks.len());
        blocks[0].symbol = symbol.map(str::to_owned);
        for item in blocks.iter_mut().flat_map(|block| &mut block.items) {
            item.target = item.target.map(|target| first + target);
            self.linked.nested_calls |= symbol.is_some() && item.instruction.opcode.is_call();
        }
        self.linked.blocks.append(&mut blocks);
        self.linked.scratch_bytes = self.linked.scratch_bytes.saturating_add(lowered.frame_size);
        let placed = |reference: Reference| Relocation::Code(Reference { block: first + reference.block, ..reference });
        self.pending.extend(references.into_iter().rev().map(placed));
    }

    fn relocate(&mut self, relocation: Relocation) -> Result<(), Error> {
        match relocation {
            Relocation::Data { object, offset, name, line } => {
                let address = self.resolve(&name, line)?;
                self.linked.data[object].pointers.push((offset, address));
            }
            Relocation::Code(reference) => {
                let address = self.resolve(&reference.name, reference.line)?;
                let address = if reference.indirect { self.slot_for(address) } else { address };
                let item = &mut self.linked.blocks[reference.block].items[reference.item];
                match address {
                    Address::Block(callee) if item.instruction.opcode.is_call() => item.target = Some(callee),
                    _ if item.instruction.opcode.is_call() => {
                        return Err(self
                            .entry
                            .invalid(reference.line, format!("`{}` is not a function", reference.name)));
                    }
                    Address::Block(_) => item.address_of = Some(address),
                    Address::Data { object, .. } => {
                        item.address_of = Some(Address::Data { object, offset: reference.offset })
                    }
                }
            }
        }
        Ok(())
    }

    /// The entry of the global offset table that holds `address`.
    fn slot_for(&mut self, address: Address) -> Address {
        let data = &mut self.linked.data;
        let object = *self.slots.entry(address).or_insert_with(|| {
            data.push(Data { bytes: vec![0; 8], align: 8, pointers: vec![(0, address)], ..Data::default() });
            data.len() - 1
        });
        Address::Data { object, offset: 0 }
    }

    /// The address of a symbol. Its function or global is added to the program when it is first needed.
    fn resolve(&mut self, name: &str, line: u32) -> Result<Address, Error> {
        if let Some(&known) = self.symbols.get(name) {
            return Ok(known);
        }
        if self.module.has_function(name) {
            let address = Address::Block(self.linked.blocks.len());
            self.symbols.insert(name.to_owned(), address);
            let options =
                LoadOptions { chip: Some(self.entry.target), ..LoadOptions::for_wave_size(self.entry.wave_size) };
            let callee = (self.lower_callee)(self.module.function(Some(name), options)?)?;
            self.place(callee, Some(name).filter(|name| *name != self.entry.name).or(Some(&format!("{name}.called"))));
            return Ok(address);
        }
        let missing =
            || self.entry.unsupported(line, format!("the symbol `{name}`, whose value cannot be read from this file,"));
        let global = self.module.global(name).ok_or_else(missing)?;
        let object = self.linked.data.len();
        let symbol = Some(name.to_owned());
        self.symbols.insert(name.to_owned(), Address::Data { object, offset: 0 });
        self.linked.data.push(Data {
            symbol,
            bytes: global.bytes,
            align: global.align,
            writable: global.writable,
            pointers: Vec::new(),
        });
        let pointers = global.pointers.into_iter().rev();
        self.pending.extend(pointers.map(|(offset, name)| Relocation::Data { object, offset, name, line }));
        Ok(Address::Data { object, offset: 0 })
    }
}
