//! What the fuzz targets share.

use wavesim_isa::{LoadOptions, Module};

/// Loads a file and does all that the commands do with it. An error is fine; a panic is not.
pub fn exercise(bytes: &[u8]) {
    let Ok(module) = Module::load("input", bytes, LoadOptions::default()) else { return };
    for program in module.kernel_names().into_iter().filter_map(|name| module.program(Some(name)).ok()) {
        let successors = (0..program.code.len()).flat_map(|index| program.successors(index));
        assert!(successors.chain([program.entry]).all(|index| index < program.code.len()));
    }
    // A few bytes can ask for megabytes of padding, and printing that only slows the search.
    if module.code_bytes().is_ok_and(|code| code.len() < 1 << 16) {
        module.disassemble(None).expect("what loads can be printed");
    }
}
