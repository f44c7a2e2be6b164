//! What the fuzz targets share.

use wavesim_isa::{LoadOptions, Module};
use wavesim_transforms::mir::Liveness;
use wavesim_transforms::{Input, Pass, apply};

/// Loads a file and does all that the commands do with it. An error is fine; a panic is not.
pub fn exercise(bytes: &[u8]) {
    let Ok(module) = Module::load("input", bytes, LoadOptions::default()) else { return };
    for program in module.kernel_names().into_iter().filter_map(|name| module.program(Some(name)).ok()) {
        let successors = (0..program.code.len()).flat_map(|index| program.successors(index));
        assert!(successors.chain([program.start]).all(|index| index < program.code.len()));
        if program.code.len() < 1 << 8 && program.image.bytes.len() < 1 << 16 {
            let passes: Vec<_> = Pass::ALL.into_iter().filter(|pass| !pass.needs_mir()).collect();
            _ = apply(Input::Program(&program), &passes);
            Liveness::of_program(&program, Vec::new());
        }
    }
    // A few bytes can ask for megabytes of padding, and printing that only slows the search.
    if module.code_bytes().is_ok_and(|code| code.len() < 1 << 16) {
        module.disassemble(None).expect("what loads can be printed");
    }
}
