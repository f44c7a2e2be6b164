//! Programs that would not fit in memory.

use wavesim_isa::{LoadOptions, Module, WaveSize};

use crate::{llvm, load, program, refusal};

const TOO_MANY: &str = "test: the program has over 500000 instructions";

fn nops(count: usize) -> String {
    format!(".fill {count}, 4, 0x7e000000\n")
}

#[test]
fn a_program_is_refused_from_the_stated_size() {
    assert_eq!(program(nops(499_999)).code.len(), 500_000);
    assert!(refusal(nops(500_000)).starts_with(TOO_MANY));
}

#[test]
fn dead_code_and_code_objects_have_the_same_limit() {
    assert!(refusal(format!("s_endpgm\n{}", nops(600_000))).starts_with(TOO_MANY));
    let Some(object) = llvm::object(&nops(600_000), WaveSize::Wave32) else { return };
    assert!(refusal(object).starts_with(TOO_MANY));
}

#[test]
fn too_much_code_is_not_listed() {
    let raw = Module::from_code("test", &vec![0x7e; 17 << 20], LoadOptions::default()).unwrap();
    let text = load(nops(17 << 18));
    for error in [raw.disassemble(None).err(), text.encodings().err(), text.code_bytes().err()] {
        assert!(error.unwrap().message.starts_with("the code takes over 16 MiB"));
    }
}

#[test]
fn too_many_lines_are_refused() {
    assert_eq!(refusal("\n".repeat(8_000_001)), "test: the text has over 8000000 lines, which is the limit");
}
