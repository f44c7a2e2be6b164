//! Code objects, bundles and libraries, made with LLVM's tools, and their disassembly.

use wavesim_isa::{Image, Instruction, LoadOptions, Module, Opcode, Program, UnusedSource, WaveSize};

use crate::assembly::{KERNEL, MACROS, callee};
use crate::{instructions, llvm, load, program, refusal};

/// llvm-mc takes one wave size for a whole file.
pub fn wave32_text() -> String {
    KERNEL.replace("wavefront_size32 0", "wavefront_size32 1")
}

pub fn relocatable_and_linked(text: &str) -> Option<[Vec<u8>; 2]> {
    let object = llvm::object(text, WaveSize::Wave32)?;
    Some([llvm::link(&object)?, object])
}

/// Each statement with its callee, and without the literals that depend on the layout.
fn outline(program: &Program) -> Vec<(String, Option<&str>)> {
    let statements = program.code.iter().enumerate();
    statements
        .map(|(index, statement)| (statement.instruction.display_with("").to_string(), callee(program, index)))
        .collect()
}

#[track_caller]
fn assert_same_kernels(a: &Module, b: &Module) {
    assert_eq!(a.kernel_names(), b.kernel_names());
    for name in a.kernel_names() {
        let [a, b] = [a, b].map(|module| module.program(Some(name)).unwrap());
        assert_eq!(outline(&a), outline(&b));
        assert_eq!((a.descriptor(), a.metadata(), a.wave_size), (b.descriptor(), b.metadata(), b.wave_size));
        let data = |program: &Program| {
            let offset = |name: &str| program.image.symbols.iter().find(|symbol| symbol.0 == name).unwrap().1 as usize;
            let pointer = u64::from_le_bytes(*program.image.bytes[offset("pointer")..].first_chunk().unwrap());
            let writable = program.image.writable.iter().any(|range| range.contains(&(offset("counter") as u32)));
            (program.image.bytes[(pointer - Image::BASE) as usize..][..14].to_vec(), writable)
        };
        assert_eq!(data(&a), data(&b));
    }
}

#[test]
fn an_object_means_what_its_text_means() {
    // Without metadata, an object knows its VGPRs only to the block.
    let text = wave32_text().replace("next_free_vgpr 4", "next_free_vgpr 8");
    let Some(objects) = relocatable_and_linked(&text) else { return };
    objects.iter().for_each(|object| assert_same_kernels(&load(object), &load(&text)));
}

#[test]
fn a_disassembly_assembles_again_here_and_in_llvm() {
    assert_same_kernels(&load(load(KERNEL).disassemble(None).unwrap()), &load(KERNEL));
    let Some(objects) = relocatable_and_linked(&wave32_text()) else { return };
    for module in objects.map(load) {
        let text = module.disassemble(None).unwrap();
        assert_same_kernels(&load(&text), &module);
        assert_same_kernels(&load(&relocatable_and_linked(&text).unwrap()[0]), &module);
        let one = load(module.disassemble(Some("scale")).unwrap());
        assert_eq!(outline(&one.program(None).unwrap()), outline(&module.program(Some("scale")).unwrap()));
    }
}

#[test]
fn bare_code_keeps_its_bytes_through_disassembly() {
    let code = load(MACROS).code_bytes().unwrap();
    let words = code.as_chunks().0.iter().map(|&word| format!("{:08X} ", u32::from_le_bytes(word)));
    for form in [code.clone(), format!("{code:02x?}").into(), words.collect::<String>().into()] {
        let text = Module::load_or_code("test", &form, LoadOptions::default()).unwrap().disassemble(None).unwrap();
        assert_eq!(load(&text).code_bytes().unwrap(), code, "{text}");
    }
}

#[test]
fn an_object_without_a_descriptor_is_a_fragment() {
    let Some(objects) = relocatable_and_linked("v_nop") else { return };
    objects.iter().for_each(|object| assert_eq!(instructions(&program(object)), instructions(&program("v_nop"))));
}

const SOURCE: &str = "kernel void add(global float *x, local int *t, int n) {\n  x[n] += 1;\n}\n";

fn compile(flags: &str) -> Option<Vec<u8>> {
    let flags = format!("-target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 add.cl -o out {flags}");
    llvm::run("clang-22", &flags.split_whitespace().collect::<Vec<_>>(), &[("add.cl", SOURCE.as_bytes())])
}

#[test]
fn compiled_code_has_its_source_lines_in_every_form() {
    let Some(text) = compile("-g -S") else { return };
    // Each form is compiled in a folder of its own.
    let origins = |program: &Program| {
        program.code.iter().map(|statement| statement.origin.as_ref().map(ToString::to_string)).collect::<Vec<_>>()
    };
    let from_text = program(text);
    let store = from_text.code[crate::assembly::find(&from_text, Opcode::global_store_b32)].origin.clone().unwrap();
    assert_eq!((&*store.file.name, store.line), ("add.cl", 2));
    for flags in ["-g -c", "-g", "-gdwarf-4"] {
        let from_object = program(compile(flags).unwrap());
        assert_eq!(origins(&from_object), origins(&from_text), "{flags}");
        assert_eq!(from_object.metadata(), from_text.metadata());
    }
}

#[test]
fn code_object_versions_4_to_6_and_wave64_load() {
    for flags in ["-mcode-object-version=4", "-mcode-object-version=5", "-mwavefrontsize64"] {
        let Some(object) = compile(flags) else { return };
        let (from_object, from_text) = (program(object), program(compile(&format!("{flags} -S")).unwrap()));
        assert_eq!(instructions(&from_object), instructions(&from_text));
        assert_eq!((from_object.wave_size, from_object.metadata()), (from_text.wave_size, from_text.metadata()));
    }
}

pub fn object_for(chip: &str) -> Option<Vec<u8>> {
    let text = "k: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel";
    let text = if chip.starts_with("gfx11") { text } else { "s_endpgm" };
    let flags = ["-triple=amdgcn-amd-amdhsa", &format!("-mcpu={chip}"), "-filetype=obj", "in", "-o", "out"];
    llvm::run("llvm-mc-22", &flags, &[("in", text.as_bytes())])
}

#[test]
fn an_object_for_another_chip_names_it() {
    for chip in ["gfx803", "gfx90a", "gfx950", "gfx1030", "gfx1201", "gfx1250", "gfx12-generic", "gfx9-4-generic"] {
        let Some(object) = object_for(chip) else { return };
        assert!(refusal(object).starts_with(&format!("test: the code is for {chip},")), "{chip}");
    }
}

pub fn bundle(chips: &[&str], flags: &[&str]) -> Option<Vec<u8>> {
    let objects: Vec<_> = chips.iter().map(|chip| object_for(chip)).collect::<Option<_>>()?;
    let files: Vec<_> = chips.iter().copied().zip(objects.iter().map(Vec::as_slice)).collect();
    let each =
        chips.iter().flat_map(|chip| [format!("--targets=hipv4-amdgcn-amd-amdhsa--{chip}"), format!("--input={chip}")]);
    let each: Vec<_> = each.collect();
    let args =
        ["--type=bc", "--output=out"].into_iter().chain(each.iter().map(String::as_str)).chain(flags.iter().copied());
    llvm::run("clang-offload-bundler-22", &args.collect::<Vec<_>>(), &files)
}

#[test]
fn bundles_give_their_best_object() {
    for flags in [&[][..], &["--compress"]] {
        let Some(bytes) = bundle(&["gfx1030", "gfx1101", "gfx1100"], flags) else { return };
        assert_eq!(program(bytes).target.chip, "gfx1100");
    }
    let refused = refusal(bundle(&["gfx1030", "gfx1201"], &[]).unwrap());
    assert_eq!(refused, "test: holds no kernel for a chip that is simulated; it has code for gfx1030, gfx1201");
}

#[test]
fn a_bundle_may_be_compressed_with_zlib() {
    let Some(plain) = bundle(&["gfx1100"], &[]) else { return };
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
    let sizes = [24 + packed.len() as u32, plain.len() as u32].map(u32::to_le_bytes).concat();
    assert_eq!(program([b"CCOB\x02\0\0\0", &sizes[..], &[0; 8], &packed].concat()).name, "k");
}

#[test]
fn a_host_library_gives_the_kernels_of_all_its_bundles() {
    let Some(plain) = bundle(&["gfx1100"], &[]) else { return };
    let bundles = [plain, vec![0; 100], bundle(&["gfx11-generic"], &["--compress"]).unwrap()].concat();
    let host = |text: &str| {
        let flags = ["-triple=x86_64-linux-gnu", "-filetype=obj", "in", "-o", "out"];
        llvm::run("llvm-mc-22", &flags, &[("in", text.as_bytes()), ("bundles", &bundles)]).unwrap()
    };
    let library = load(host(".section .hip_fatbin,\"a\"\n.incbin \"bundles\""));
    assert_eq!(library.kernel_names(), ["k", "k#2"]);
    assert_eq!(["k", "k#2"].map(|name| library.program(Some(name)).unwrap().target.chip), ["gfx1100", "gfx11-generic"]);
    assert_eq!(load(library.disassemble(None).unwrap()).kernel_names(), ["k", "k.2"]);
    assert!(refusal(host("ret")).contains("no GPU code"));
}

/// See docs/inputs.md for how to run it.
#[test]
#[ignore = "needs WAVESIM_LIBRARIES, a folder of HIP libraries"]
fn every_instruction_of_real_libraries_encodes_to_its_bytes() {
    let folder = std::env::var_os("WAVESIM_LIBRARIES").expect("WAVESIM_LIBRARIES names a folder");
    let mut total = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let library = load(std::fs::read(entry.unwrap().path()).unwrap());
        let code = library.code_bytes().unwrap();
        let (mut rest, mut conventions) = (&code[..], vec![UnusedSource::S0, UnusedSource::InlineZero]);
        while let Some(word) = rest.first_chunk::<4>() {
            // The linker fills the gaps between functions with zeros.
            if *word == [0; 4] {
                rest = &rest[4..];
                continue;
            }
            let (instruction, size) = Instruction::decode(rest, WaveSize::Wave32).unwrap();
            let bytes = rest.split_off(..size).unwrap();
            conventions.retain(|&unused| *instruction.encode_with(unused).unwrap() == *bytes);
            assert!(!conventions.is_empty(), "{instruction} was {bytes:02x?}");
            total += usize::from(instruction.opcode != Opcode::s_code_end);
        }
        let again = load(library.disassemble(None).unwrap());
        for (name, printed) in library.kernel_names().into_iter().zip(again.kernel_names()) {
            let (a, b) = (library.program(Some(name)).unwrap(), again.program(Some(printed)).unwrap());
            assert_eq!((outline(&a), a.descriptor(), a.metadata()), (outline(&b), b.descriptor(), b.metadata()));
        }
    }
    assert!(total > 0);
    println!("{total} instructions");
}
