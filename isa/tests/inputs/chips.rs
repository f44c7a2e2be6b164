//! Which chip a file is for, and what each chip accepts.

use wavesim_isa::{Feature, Instruction, LoadOptions, Module, Opcode, Program, Target, WaveSize};

use crate::{llvm, load, objects, program, refusal};

fn for_chip(bytes: impl AsRef<[u8]>, chip: &str) -> Result<Program, String> {
    let options = LoadOptions { chip: Target::named(chip), ..LoadOptions::default() };
    let module = Module::load_or_code("test", bytes.as_ref(), options);
    module.and_then(|module| module.program(None)).map_err(|error| error.to_string())
}

#[test]
fn each_chip_accepts_what_llvm_mc_accepts_for_it() {
    let wave = WaveSize::Wave32;
    let sampled = crate::encoding::valid_instructions(wave, 2).into_iter();
    // All that some chip lacks, and a share of the rest.
    let picked = sampled.enumerate().filter(|(nth, instruction)| {
        instruction.opcode.class() != wavesim_isa::Class::Graphics
            && (nth % 8 == 0 || !instruction.required_features().is_empty())
    });
    let written = ["v_add_f32 v0, v1, s2 row_shl:1", "v_cmp_lt_f32 s0, v1, 1 dpp8:[0,1,2,3,4,5,6,7]"];
    let written = written.map(|text| Instruction::parse(text, wave).unwrap());
    let instructions: Vec<_> = picked.map(|(_, instruction)| instruction).chain(written).collect();
    let used: Feature = instructions.iter().map(Instruction::required_features).collect();
    assert_eq!(used, Feature::all() - Feature::SPLIT_WAITS);
    let lines: Vec<_> = instructions.iter().map(Instruction::to_string).collect();
    for target in Target::ALL {
        let Some(results) = llvm::assemble_for(target.chip, &lines, wave) else { return };
        for (instruction, theirs) in instructions.iter().zip(results) {
            assert_eq!(target.admit(instruction).is_ok(), theirs.is_some(), "{instruction} on {target}");
        }
    }
}

#[test]
fn text_objects_and_listings_keep_their_chip() {
    for &target in Target::ALL {
        let text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{target}\"\ns_endpgm");
        let Some(object) = objects::object_for(target.chip) else { return };
        for module in [load(text), load(object)] {
            let read = module.program(None).unwrap();
            assert_eq!((read.target, read.notes), (target, Vec::new()));
            assert_eq!(program(module.disassemble(None).unwrap()).target.chip, target.chip);
        }
    }
}

#[test]
fn code_that_names_no_chip_is_for_the_first_that_can_run_it() {
    assert_eq!(program("s_add_u32 s0, s1, s2").target, Target::default());
    for text in ["s_add_f32 s0, s1, s2", "v_add_f32 v0, v1, 1.0 row_shl:1"] {
        let bytes = load(text).code_bytes().unwrap();
        for read in
            [program(text), Module::from_code("test", &bytes, LoadOptions::default()).unwrap().program(None).unwrap()]
        {
            assert_eq!((read.target.chip, read.target.is_assumed), ("gfx1151", true));
            assert!(read.notes[0].contains("runs as gfx1151"));
        }
        assert_eq!(for_chip(text, "gfx1152").unwrap().target.chip, "gfx1152");
    }
}

#[test]
fn an_instruction_that_the_chip_lacks_is_refused_at_its_place() {
    let needs = "that needs gfx1150 or gfx1151 or gfx1152 or gfx1153";
    let named_later = "s_endpgm\ns_mul_f16 s0, s1, s2\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1102\"";
    assert_eq!(refusal(named_later), format!("test:2: gfx1102 has no `s_mul_f16`; {needs}"));
    assert_eq!(
        for_chip("v_add_f32 v0, v1, s2 row_shl:1", "gfx1100").unwrap_err(),
        format!("test:1: with DPP, `s2` must be a VGPR on gfx1100; {needs}")
    );
    let bytes = load("s_nop 0\ns_ceil_f32 s0, s1").code_bytes().unwrap();
    let refused = for_chip(bytes, "gfx1101").unwrap_err();
    assert_eq!(refused, format!("test: at offset 0x4: gfx1101 has no `s_ceil_f32`; {needs}"));
    let two = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1151\"\ns_endpgm";
    assert!(refusal(two).starts_with("test:2: the text is already for gfx1100"));
}

#[test]
fn the_option_overrides_the_file_and_says_so() {
    let read = for_chip(".amdgcn_target \"amdgcn-amd-amdhsa--gfx11-generic\"\ns_endpgm", "gfx1150").unwrap();
    assert_eq!((read.target.chip, read.code[0].instruction.opcode), ("gfx1150", Opcode::s_endpgm));
    assert!(read.notes[0].starts_with("the code is for gfx11-generic, and runs as gfx1150"));
}

#[test]
fn the_option_picks_from_a_bundle() {
    let Some(bundle) = objects::bundle(&["gfx1151", "gfx11-generic", "gfx1100"], &[]) else { return };
    assert_eq!(
        program(&bundle).notes,
        ["the code for gfx1100 was taken; --chip picks that for gfx11-generic or gfx1151"]
    );
    assert!(for_chip(&bundle, "gfx1151").unwrap().notes.is_empty());
    assert!(for_chip(&bundle, "gfx1103").unwrap().notes[0].starts_with("the code is for gfx11-generic,"));
    let refused = for_chip(objects::bundle(&["gfx1100"], &[]).unwrap(), "gfx1151").unwrap_err();
    assert_eq!(refused, "test: holds no kernel for gfx1151; it has code for gfx1100");
}
