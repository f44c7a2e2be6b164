//! Helpers for building instructions, in the role of LLVM's `BuildMI`.

use wavesim_isa::{File, WaveSize};
use wavesim_llvm::mir::{Function, Inst, Operand, RegClass, RegFlags, RegOperand};

/// Builds `result = NAME sources`.
pub fn op<const N: usize>(name: &str, result: RegOperand, sources: [Operand; N], line: u32) -> Inst {
    Inst::new(name, std::iter::once(written(result)).chain(sources), line)
}

/// `reg` as a result. The `undef` flag of a subregister definition is kept, and all other flags are dropped.
pub fn written(reg: RegOperand) -> Operand {
    let forgets = reg.is_def() && reg.sub.is_some() && reg.is_undef();
    reg.with(if forgets { RegFlags::DEF | RegFlags::UNDEF } else { RegFlags::DEF }).into()
}

/// `reg` as an explicit source.
pub fn read(reg: impl Into<RegOperand>) -> Operand {
    reg.into().as_use().into()
}

pub fn copy(to: RegOperand, from: RegOperand, line: u32) -> Inst {
    op("COPY", to, [read(from)], line)
}

pub fn implicit_def(reg: RegOperand, line: u32) -> Inst {
    op("IMPLICIT_DEF", reg, [], line)
}

/// A new virtual register of `width` 16-bit lanes.
pub fn temporary(function: &mut Function, file: File, width: u8) -> RegOperand {
    function.new_register(RegClass::plain(file, width)).into()
}

/// The name of a scalar opcode at the width of a lane mask: `S_AND_B?` becomes `S_AND_B32`.
pub fn for_wave(name: &str, wave: WaveSize) -> String {
    name.replace('?', &wave.lanes().to_string())
}

/// Replaces every instruction by what `rewrite` appends to the block's new code.
pub fn rewrite(function: &mut Function, mut rewrite: impl FnMut(&mut Function, Inst, &mut Vec<Inst>)) {
    for index in 0..function.blocks.len() {
        let mut code = Vec::new();
        for inst in std::mem::take(&mut function.blocks[index].code) {
            rewrite(function, inst, &mut code);
        }
        function.blocks[index].code = code;
    }
}
