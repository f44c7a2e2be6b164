//! Puts a function, the functions that it may call and the data that they name into one program.

use std::collections::BTreeMap;

use wavesim_isa::Opcode;
use wavesim_isa::mir::{Error, Function, Module};

use super::Lowered;
use super::emit::Code;
use crate::finished::{self, Address, Data};

pub struct Linked {
    pub blocks: Vec<finished::Block>,
    pub data: Vec<Data>,
    /// The sum of all frames, which is enough unless there is recursion.
    pub scratch_bytes: u32,
    /// A called function calls again, so the depth of the stack is not bounded here.
    pub nested_calls: bool,
}

struct Linker<'a, F> {
    module: &'a Module,
    entry: &'a Function,
    lower_callee: F,
    symbols: BTreeMap<String, Address>,
    linked: Linked,
}

pub fn run(
    module: &Module,
    entry: &Function,
    lowered: Lowered,
    lower_callee: impl Fn(Function) -> Result<Lowered, Error>,
) -> Result<Linked, Error> {
    let linked = Linked { blocks: Vec::new(), data: Vec::new(), scratch_bytes: 0, nested_calls: false };
    let mut linker = Linker { module, entry, lower_callee, symbols: BTreeMap::new(), linked };
    linker.place(lowered, None)?;
    Ok(linker.linked)
}

impl<F: Fn(Function) -> Result<Lowered, Error>> Linker<'_, F> {
    fn place(&mut self, lowered: Lowered, symbol: Option<&str>) -> Result<(), Error> {
        let (Code { mut blocks, references }, first) = (lowered.code, self.linked.blocks.len());
        blocks[0].symbol = symbol.map(str::to_owned);
        for item in blocks.iter_mut().flat_map(|block| &mut block.items) {
            item.target = item.target.map(|target| first + target);
            self.linked.nested_calls |= symbol.is_some() && item.instruction.opcode == Opcode::s_swappc_b64;
        }
        self.linked.blocks.append(&mut blocks);
        self.linked.scratch_bytes += lowered.frame_size;
        for reference in references {
            let mut address = self.resolve(&reference.name, reference.line)?;
            if reference.indirect {
                address = self.slot_for(address);
            }
            let item = &mut self.linked.blocks[first + reference.block].items[reference.item];
            match address {
                Address::Block(callee) if item.instruction.opcode == Opcode::s_swappc_b64 => item.target = Some(callee),
                Address::Block(_) => item.address_of = Some(address),
                Address::Data { object, .. } => {
                    item.address_of = Some(Address::Data { object, offset: reference.offset })
                }
            }
        }
        Ok(())
    }

    /// The entry of the global offset table that holds `address`.
    fn slot_for(&mut self, address: Address) -> Address {
        let (data, pointers) = (&mut self.linked.data, vec![(0, address)]);
        let object =
            data.iter().position(|slot| slot.symbol.is_none() && slot.pointers == pointers).unwrap_or_else(|| {
                data.push(Data { bytes: vec![0; 8], align: 8, pointers, ..Data::default() });
                data.len() - 1
            });
        Address::Data { object, offset: 0 }
    }

    fn resolve(&mut self, name: &str, line: u32) -> Result<Address, Error> {
        if let Some(&known) = self.symbols.get(name) {
            return Ok(known);
        }
        if self.module.function_names().contains(&name) {
            let address = Address::Block(self.linked.blocks.len());
            self.symbols.insert(name.to_owned(), address);
            let callee = (self.lower_callee)(self.module.function(Some(name), Some(self.entry.wave_size))?)?;
            self.place(callee, Some(name).filter(|name| *name != self.entry.name).or(Some(&format!("{name}.called"))))?;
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
        for (offset, target) in global.pointers {
            let address = self.resolve(&target, line)?;
            self.linked.data[object].pointers.push((offset, address));
        }
        Ok(Address::Data { object, offset: 0 })
    }
}
