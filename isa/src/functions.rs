//! The functions of a file, beside its kernels: which there are, and which of them only serve a kernel.

use std::collections::HashSet;

use crate::unit::Unit;
use crate::{CallingConvention, Module, Opcode, Statement};

/// A kernel, function, shader or fragment of a file, which [`Module::program`] decodes by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryName {
    pub name: String,
    pub is_kernel: bool,
    /// Whether a kernel of the file calls it, so that it is a part of that kernel's program too.
    pub is_called_by_kernel: bool,
}

impl Module {
    /// Every entry: the kernels in the order of the file, and then the functions and shaders.
    pub fn entry_names(&self) -> Vec<EntryName> {
        let is_kernel = self.units.iter().flat_map(|unit| &unit.kernels).map(|kernel| kernel.descriptor.is_some());
        let mut entries: Vec<_> = (self.kernel_names().into_iter().zip(is_kernel))
            .map(|(name, is_kernel)| EntryName { name: name.to_owned(), is_kernel, is_called_by_kernel: false })
            .collect();
        let mut seen: HashSet<String> = entries.iter().map(|entry| entry.name.clone()).collect();
        for unit in self.units.iter().filter(|unit| unit.functions.iter().any(|function| !function.is_kernel)) {
            let called = unit.called_by_kernels();
            let others = unit.functions.iter().filter(|function| !function.is_kernel);
            entries.extend(others.filter(|function| seen.insert(function.name.clone())).map(|function| EntryName {
                name: function.name.clone(),
                is_kernel: false,
                is_called_by_kernel: !function.extent.is_empty() && called.contains(&function.extent.start),
            }));
        }
        entries
    }
}

impl Unit {
    /// The addresses that kernels call or jump to.
    fn called_by_kernels(&self) -> HashSet<u32> {
        let kernels = self.kernels.iter().filter(|kernel| kernel.descriptor.is_some());
        let mut called = HashSet::new();
        for program in kernels.filter_map(|kernel| self.program(kernel).ok()) {
            let code = &program.code;
            if self.image.externals.is_empty() {
                // A call through a pointer has to go to one of the file's functions, and the program has them all.
                called.extend(code.iter().map(|statement| statement.address));
            } else {
                called.extend(code.iter().filter_map(|statement| Some(code[statement.target? as usize].address)));
            }
        }
        called
    }

    /// Splits assembly that declares no functions at each label that control cannot get to from the code before it.
    pub(crate) fn find_undeclared_functions(&mut self) {
        let [fragment] = &self.kernels[..] else { return };
        let is_name = |name: &str| ![".", "BB", "label_"].iter().any(|local| name.starts_with(local));
        let labels: Vec<_> =
            self.image.symbols.iter().filter(|(name, address)| is_name(name) && *address > fragment.entry).collect();
        if fragment.descriptor.is_some() || !self.functions.is_empty() || labels.is_empty() {
            return;
        }
        let Ok(program) = self.program(fragment) else { return };
        let code = &program.code[..program.own_len()];
        let returns = |statement: &Statement| CallingConvention::DEFAULT.is_return(&statement.instruction);
        // A jump through a table of addresses may go to any label.
        let jumps_anywhere = code.iter().any(|statement| {
            statement.instruction.opcode == Opcode::s_setpc_b64 && statement.target.is_none() && !returns(statement)
        });
        let targets: HashSet<_> = code.iter().filter_map(|statement| statement.target).collect();
        let starts_function = |address: u32| {
            let Some(index) = program.index_at(address).filter(|&index| index < code.len()) else { return false };
            let is_padding = |opcode| matches!(opcode, Opcode::s_nop | Opcode::s_code_end);
            let previous = code[..index].iter().rfind(|statement| !is_padding(statement.instruction.opcode));
            !targets.contains(&(index as u32))
                && previous
                    .is_some_and(|last| returns(last) || last.instruction.opcode == Opcode::s_endpgm && !jumps_anywhere)
        };
        let found = labels.into_iter().filter(|(_, address)| starts_function(*address));
        let found: Vec<_> = found.map(|(name, address)| (name.clone(), *address, None)).collect();
        if !found.is_empty() {
            self.define_functions(found);
            self.functions.iter_mut().for_each(|function| function.is_kernel = false);
            self.note_several_functions();
        }
    }
}
