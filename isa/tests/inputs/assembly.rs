//! Whole texts: directives, macros, fragments, and text as people paste it.

use wavesim_isa::{ArgumentKind, Image, LoadOptions, Module, Opcode, Program, WaveSize};

use crate::{instructions, llvm, load, program, refusal};

pub const KERNEL: &str = include_str!("kernel.s");
pub const MACROS: &str = include_str!("macros.s");

const FRAGMENT: &str = "v_cmp_eq_u32 vcc_lo, 0, v0\ns_cbranch_vccz skip\nds_load_b32 v1, v0 offset:8\nskip:\n";

/// The index of the first statement with this opcode.
pub fn find(program: &Program, opcode: Opcode) -> usize {
    program.code.iter().position(|statement| statement.instruction.opcode == opcode).unwrap()
}

/// The name of the symbol that a statement goes to.
pub fn callee(program: &Program, index: usize) -> Option<&str> {
    let address = program.code[program.code[index].target? as usize].address;
    program.image.symbols.iter().find(|symbol| symbol.1 == address).map(|symbol| symbol.0.as_str())
}

#[test]
fn a_kernel_comes_with_its_descriptor_metadata_and_lines() {
    let kernel = load(KERNEL).program(Some("scale")).unwrap();
    let descriptor = kernel.descriptor().unwrap();
    assert_eq!((descriptor.vgprs, descriptor.lds_bytes, descriptor.user_sgpr_count), (11, 256, 2));
    assert_eq!(descriptor.mode, 0x3c0);
    let arguments = &kernel.metadata().unwrap().arguments;
    assert_eq!(arguments[1].name.as_deref(), Some("n"));
    assert_eq!(arguments[2].kind, ArgumentKind::Hidden("block_count_x".into()));
    assert_eq!(kernel.place(kernel.start).text.unwrap().trim(), "s_load_b64 s[2:3], s[0:1], 0x0");
    let origin = kernel.code[kernel.start].origin.as_ref().unwrap();
    assert_eq!((&*origin.file.name, origin.line), ("scale.cl", 7));
    assert_eq!(load(KERNEL).program(Some("wide")).unwrap().wave_size, WaveSize::Wave64);
}

#[test]
fn a_program_holds_what_it_can_reach_and_no_padding() {
    let module = load(KERNEL);
    let kernel = module.program(Some("scale")).unwrap();
    let calls = (0..kernel.code.len()).filter(|&index| kernel.code[index].instruction.opcode == Opcode::s_swappc_b64);
    assert_eq!(calls.map(|index| callee(&kernel, index)).collect::<Vec<_>>(), [Some("twice"), Some("tail")]);
    let opcodes: Vec<_> = kernel.code.iter().map(|statement| statement.instruction.opcode).collect();
    assert!(!opcodes.contains(&Opcode::v_sqrt_f32) && !opcodes.contains(&Opcode::s_nop));
    assert_eq!(opcodes.last(), Some(&Opcode::s_endpgm));
    assert_eq!(module.program(Some("wide")).unwrap().code.len(), 2);

    let indirect =
        load(KERNEL.replace("v_readlane_b32 s9, v10, 1", "s_mov_b32 s9, s20")).program(Some("scale")).unwrap();
    assert!(instructions(&indirect).iter().any(|instruction| instruction.opcode == Opcode::v_sqrt_f32));
}

#[test]
fn a_call_has_a_target_only_if_every_path_agrees() {
    let text = |second: &str| {
        let address = |name: &str| {
            format!("s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, {name}@rel32@lo+4\ns_addc_u32 s1, s1, {name}@rel32@hi+12\n")
        };
        let functions = "f: s_setpc_b64 s[2:3]\ng: s_setpc_b64 s[2:3]\n";
        format!(
            "{}s_cbranch_scc0 1f\n{}1: s_swappc_b64 s[2:3], s[0:1]\ns_endpgm\n{functions}",
            address("f"),
            address(second)
        )
    };
    let (agreed, disputed) = (program(text("f")), program(text("g")));
    assert_eq!(callee(&agreed, find(&agreed, Opcode::s_swappc_b64)), Some("f"));
    assert_eq!(callee(&disputed, find(&disputed, Opcode::s_swappc_b64)), None);
}

#[test]
fn a_long_branch_is_followed() {
    let far = program(
        "s_getpc_b64 s[0:1]\n.Lpost: s_add_u32 s0, s0, (far-.Lpost)&4294967295\ns_addc_u32 s1, s1, (far-.Lpost)>>32
         s_setpc_b64 s[0:1]\n.long 0xffffffff\nfar: s_endpgm",
    );
    assert_eq!(callee(&far, 3), Some("far"));
}

#[test]
fn pointers_in_data_are_relocated_and_globals_are_writable() {
    let image = load(KERNEL).program(Some("scale")).unwrap().image;
    let offset = |name: &str| image.symbols.iter().find(|symbol| symbol.0 == name).unwrap().1;
    let pointer = u64::from_le_bytes(*image.bytes[offset("pointer") as usize..].first_chunk().unwrap());
    assert_eq!(pointer, Image::BASE + u64::from(offset("table")) + 4);
    let writable = |name: &str| image.writable.iter().any(|range| range.contains(&offset(name)));
    assert_eq!(["table", "pointer", "counter"].map(writable), [false, true, true]);
}

#[test]
fn a_fragment_ends_where_control_runs_off() {
    let fragment = program(FRAGMENT);
    assert!(fragment.exit().is_some() && !fragment.entry.is_kernel());
    assert_eq!((fragment.code[1].target, fragment.code[3].line), (Some(3), None));
    assert!(program("v_nop\ns_endpgm").exit().is_none());
    for (text, kind) in [
        ("v_nop", "fragment"),
        ("s_setpc_b64 s[30:31]", "function"),
        ("v_nop\n; return to shader part epilog", "shader"),
    ] {
        assert_eq!(program(text).entry.kind(), kind);
    }
    let function = program(".type f,@function\nf: v_nop\ns_setpc_b64 s[30:31]\n.size f, .-f\n.fill 9, 4, 0xbf9f0000");
    assert_eq!((function.name.as_str(), function.exit().is_some(), function.code[1].target), ("f", true, Some(2)));
}

#[test]
fn a_fragment_shows_its_wave_size() {
    let wave = |text: &str| program(text).wave_size.lanes();
    assert_eq!(wave("v_cndmask_b32 v0, v1, v2, vcc"), 64);
    assert_eq!(wave("s_and_saveexec_b64 s[0:1], s[2:3]"), 64);
    assert_eq!(wave("s_mov_b64 exec, -1\nv_cmp_eq_u32 s0, 0, v0"), 32);
    assert_eq!(wave("v_add_co_u32 v0, null, v1, v2"), 32);
    let forced = Module::load("test", FRAGMENT.as_bytes(), LoadOptions::for_wave_size(WaveSize::Wave64));
    assert_eq!(
        forced.unwrap().program(None).unwrap_err().to_string(),
        "test:1: this is wave32 code, in a wave64 program"
    );
}

#[test]
fn later_waits_run_with_a_note_but_have_no_bytes() {
    let module = load("s_wait_dscnt 0x0");
    let fragment = module.program(None).unwrap();
    assert_eq!(fragment.code[0].instruction.wait().unwrap().dscnt, Some(0));
    assert!(fragment.notes[0].contains("timed as gfx1100"));
    assert!(module.code_bytes().unwrap_err().to_string().starts_with("test:1: `s_wait_dscnt` is from gfx12"));
}

#[test]
fn macros_and_directives_give_llvms_bytes() {
    let Some(object) = llvm::object(MACROS, WaveSize::Wave32) else { return };
    assert_eq!(load(MACROS).code_bytes().unwrap(), llvm::section(&object, ".text").unwrap());
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let marked = format!("\u{feff}{FRAGMENT}");
    let variants: [Vec<u8>; 12] = [
        FRAGMENT.replace("v0", "\x1b[1;36mv0\x1b[0m").into(),
        marked.replace('\n', "\r\n").into(),
        FRAGMENT.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        format!("{marked}{}", "\u{feff}; a second file\n").into(),
        FRAGMENT.to_uppercase().into(),
        FRAGMENT.replace(' ', "\u{a0}").into(),
        FRAGMENT.replacen('\n', " ; a\n", 1).replace("v0\n", "v0 // b\n").replace("8\n", "8 # c\n/* d\n*/").into(),
        format!("It fails with:\n\n```asm\n{FRAGMENT}```\nWhy?").into(),
        [b"; caf\xe9\n", FRAGMENT.as_bytes()].concat(),
        FRAGMENT.trim_end().into(),
    ];
    for variant in variants {
        assert_eq!(instructions(&program(&variant)), instructions(&program(FRAGMENT)), "{}", variant.escape_ascii());
    }
    let utf32: Vec<u8> = marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    for unreadable in [utf16(FRAGMENT, u16::to_le_bytes), utf32] {
        assert!(refusal(unreadable).ends_with("save it as UTF-8"));
    }
}

#[test]
fn an_objdump_listing_can_be_edited() {
    let Some(object) = llvm::object(&format!("start:\n{}s_endpgm", FRAGMENT.replace("skip", ".L1")), WaveSize::Wave32)
    else {
        return;
    };
    for flags in [&["-d", "in"][..], &["-d", "--symbolize-operands", "in"]] {
        let listing = String::from_utf8(llvm::run("llvm-objdump-22", flags, &[("in", &object)]).unwrap()).unwrap();
        assert_eq!(instructions(&program(&listing)), instructions(&program(FRAGMENT)));
        let edited = program(listing.replace("\tds_load", "\tv_nop\n\tds_load"));
        assert_eq!((edited.name.as_str(), edited.code[1].target), ("start", Some(4)));
    }
}

#[test]
fn an_objdump_listing_keeps_its_distances_across_zeros() {
    let text = "f: s_call_b64 s[0:1], g\ns_endpgm\n.zero 64\ng: s_setpc_b64 s[0:1]";
    let Some(object) = llvm::object(text, WaveSize::Wave32) else { return };
    let listing = llvm::run("llvm-objdump-22", &["-d", "in"], &[("in", &object)]).unwrap();
    assert_eq!(load(listing).code_bytes().unwrap(), load(text).code_bytes().unwrap());
}

#[test]
fn other_targets_are_named() {
    let text = |target: &str| format!(".amdgcn_target \"{target}\"\ns_endpgm");
    assert!(program(text("amdgpu11.00-amd-amdhsa-unknown-gfx1100")).notes.is_empty());
    assert!(refusal(text("amdgcn-amd-amdhsa--gfx90a:xnack-")).starts_with("test:1: the code is for gfx90a,"));
}

#[test]
fn a_mistake_is_reported_with_its_line_and_cause() {
    let mistakes = [
        ("v_nop\nv_ad_f32 v0, v1, v2", "test:2: unknown instruction `v_ad_f32`; did you mean `v_add_f32`?"),
        ("v_add_f32 v0, v1", "test:1: `v_add_f32` takes 3 operands, not 2"),
        ("ds_load_b64 v0, v1", "test:1: expected 2 VGPRs, found `v0`"),
        ("v_mov_b32 v0, vO", "test:1: `vO` is not a register, and is not defined"),
        ("v_nop\n  ...\nv_nop", "test:2: `...` marks code that was left out"),
        ("loop: s_branch lop", "test:1: `lop` is not a register, and is not defined; did you mean `loop`?"),
        ("a:\na: v_nop", "test:2: `a` is defined twice"),
        ("s_branch 100", "test:1: `s_branch 100` goes outside the code"),
        ("s_cbranch_scc0 1\nv_mov_b32 v0, 0xbf800001", "test:2: a branch goes into the middle of"),
        ("v_nop\n.long 0xffffffff", "test:2: 0xffffffff is not a gfx11 instruction"),
        (".long 0x7e0002ff", "test:1: the code ends in the middle of the `v_mov_b32`"),
        (".p2algn 2", "test:1: unknown directive `.p2algn`; did you mean `.p2align`?"),
        (".data\nv_nop", "test:2: this instruction is not in a code section"),
        (".quad x\n.section .mine\nx:", "test:1: `x` is in a section that is not loaded"),
        ("v_nop\n.if 1", "test:2: this `.if` has no `.endif`"),
        ("; nothing", "test: holds no instructions"),
        ("```\nv_nop\n```\n```\nv_nop\n```", "test:4: a second fenced block"),
        (
            "v_nop\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.end_amdhsa_kernel",
            "test:2: there is no code at a label `k:`",
        ),
        (
            "v_nop\n.amdgpu_metadata\namdhsa.kernels:\n  - .vgpr_count: x\n.end_amdgpu_metadata",
            "test:4: the metadata is not valid",
        ),
        (KERNEL, "test: holds 2 kernels; choose one with --kernel: scale, wide"),
    ];
    for (text, expected) in mistakes {
        let message = refusal(text);
        assert!(message.starts_with(expected), "{message}");
    }
    let misspelt = load(KERNEL).program(Some("scael")).unwrap_err();
    assert_eq!(misspelt.message, "has no kernel `scael`; did you mean `scale`?");
}

#[test]
fn an_undefined_function_gets_a_note() {
    let text = "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, sinf@rel32@lo+4\ns_addc_u32 s1, s1, sinf@rel32@hi+12";
    assert_eq!(program(text).notes, ["`sinf` is not defined in the file; it is given an address of its own"]);
}

#[test]
fn the_reference_kernels_load() {
    let Some(traces) = wavesim_testkit::shared("hardware/traces") else { return };
    let folders = std::fs::read_dir(traces).unwrap().map(|entry| entry.unwrap().path());
    // The "discover" kernels try opcodes that gfx1100 does not have.
    let kernels =
        folders.filter(|folder| !folder.to_string_lossy().contains("discover")).map(|folder| folder.join("kernel.s"));
    let sizes: Vec<_> =
        kernels.filter_map(|path| std::fs::read(path).ok()).map(|text| program(text).code.len()).collect();
    assert!(sizes.len() > 100 && !sizes.contains(&0));
}
