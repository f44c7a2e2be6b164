//! Damaged and outsized input gets an error or loads: never a panic or a hang.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use wavesim_isa::{LoadOptions, Module};

use crate::assembly::{KERNEL, MACROS};
use crate::{objects, refusal};

/// Does all that the commands do with a file. Returns whether it loaded.
fn exercise(bytes: &[u8]) -> bool {
    let module = match Module::load_or_code("test", bytes, LoadOptions::default()) {
        Ok(module) => module,
        Err(error) => {
            assert!(error.place.file == "test" && !error.message.is_empty());
            return false;
        }
    };
    for program in module.kernel_names().into_iter().filter_map(|name| module.program(Some(name)).ok()) {
        assert!(program.start < program.code.len());
        assert!(
            (0..program.code.len()).flat_map(|index| program.successors(index)).all(|next| next < program.code.len())
        );
    }
    module.disassemble(None).is_ok()
}

/// Applies up to four edits to copies of `original`, each of which replaces a few bytes.
fn damage(original: &[u8], replacement: impl Strategy<Value = (usize, Vec<u8>)>) {
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(1100), failure_persistence: None, ..Config::default() };
    let loaded = std::cell::Cell::new(0);
    let edits = prop::collection::vec((any::<Index>(), replacement), 1..5);
    let result = TestRunner::new(config).run(&edits, |edits| {
        let mut bytes = original.to_vec();
        for (at, (length, replacement)) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + length).min(bytes.len()), replacement);
        }
        loaded.set(loaded.get() + usize::from(exercise(&bytes)));
        Ok(())
    });
    result.unwrap();
    assert!(loaded.get() > 0, "the damage never let a reader get far");
}

fn overwrite() -> impl Strategy<Value = (usize, Vec<u8>)> {
    prop::collection::vec(prop_oneof![any::<u8>(), Just(0), Just(0xff), Just(0x80)], 1..5)
        .prop_map(|bytes| (bytes.len(), bytes))
}

#[test]
fn damaged_text() {
    let tokens = vec![
        "",
        "\n",
        " ",
        "(",
        "[",
        "\"",
        "\\",
        "-",
        ",",
        ":",
        "@",
        "é",
        "0",
        "99999999999",
        ".endm\n",
        "v[",
        "/*",
        ".",
    ];
    for text in [KERNEL, MACROS] {
        damage(text.as_bytes(), (0..6usize, prop::sample::select(tokens.clone()).prop_map(Vec::from)));
    }
}

#[test]
fn damaged_machine_code() {
    damage(&crate::load(KERNEL).code_bytes().unwrap()[..400], overwrite());
}

#[test]
fn damaged_and_truncated_binaries() {
    let Some(objects) = objects::relocatable_and_linked(&objects::wave32_text()) else { return };
    let bundles = [&[][..], &["--compress"]].map(|flags| objects::bundle(&["gfx1100"], flags).unwrap());
    for binary in objects.iter().chain(&bundles) {
        damage(binary, overwrite());
        for length in (24..binary.len()).step_by(7) {
            assert!(refusal(&binary[..length]).contains("cut short"), "at {length}");
        }
    }
}

#[test]
fn outsized_input_is_refused() {
    let doubling: String = (0..60).map(|n| format!(".set a{n}, a{0} + a{0}\n", n + 1)).collect();
    let cases = [
        (".rept 1000000000\nv_nop\n.endr".to_owned(), "the count of a `.rept`"),
        (".rept 100000\n.rept 100000\n.endr\n.endr".to_owned(), "expand to over 2000000 lines"),
        (".macro m\nm\n.endm\nm".to_owned(), "nested more than 64 deep"),
        (
            ".macro m a\nm \\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\\a\n.endm\nm x".to_owned(),
            "expand to over 128 MiB",
        ),
        (".zero 4000000000".to_owned(), "over 256 MiB"),
        (format!("s_nop {}", "(".repeat(100_000)), "nested more than 64 deep"),
        (format!("s_mov_b32 s0, x{}", "+x".repeat(100_000)), "over 1000 terms"),
        (".set a, b\n.set b, a\ns_mov_b32 s0, a".to_owned(), "in terms of itself"),
        (format!("{doubling}.set a60, 1\ns_mov_b32 s0, a0"), "does not fit"),
        (
            format!("v_nop\n.amdgpu_metadata\nx: {}\n.end_amdgpu_metadata", "[".repeat(100_000)),
            "nested more than 64 deep",
        ),
    ];
    for (text, expected) in cases {
        let message = refusal(&text);
        assert!(message.contains(expected), "{message}");
    }
    let bomb = [&b"CCOB\x03\0\x01\0"[..], &32u64.to_le_bytes(), &u64::MAX.to_le_bytes(), &[0; 8]].concat();
    assert!(refusal(bomb).contains("over the limit of 2 GiB"));
}
