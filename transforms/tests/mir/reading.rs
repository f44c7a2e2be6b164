//! MIR as people paste and reduce it, and MIR that is wrong.

use wavesim_llvm::mir::{Error, is_mir};

use crate::support::{listing, lower, reproducer, to_mir, try_lower};

const BODY: &str = "\
%0:vgpr_32 = COPY $vgpr1
%sum:vgpr_32 = nuw V_ADD_U32_e64 %0, 70, 0, implicit $exec
$vgpr0 = COPY %sum
SI_RETURN implicit $vgpr0
";

#[test]
fn tells_mir_from_other_text() {
    for mir in [BODY, &reproducer("silu-gate.mir"), "GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec"] {
        assert!(is_mir(mir), "{mir}");
    }
    let ir = std::fs::read_to_string(wavesim_testkit::root().join("workloads/reproducers/silu-gate.ll")).unwrap();
    let assembly = lower(&reproducer("silu-gate.mir"), "").assembly;
    let commented = "v_mov_b32 v0, v1 ; $vgpr0 = COPY $vgpr1\n// %0:vgpr_32 = COPY $vgpr1\n; kill: def $vgpr0";
    for other in [&ir, &assembly, commented, "S_ENDPGM", "body:\n  v_nop\n  s_branch body", ""] {
        assert!(!is_mir(other), "{other}");
    }
}

#[test]
fn a_pasted_file_reads_like_the_original() {
    let original = reproducer("silu-gate.mir");
    let each_line = |change: fn(&str) -> String| original.lines().map(|line| change(line) + "\n").collect::<String>();
    let pasted = [
        each_line(|line| line.trim_start().to_owned()),
        original.replace('\n', "\r"),
        each_line(|line| format!("\t{line}  \r")),
        each_line(|line| line.replace("  ", "\u{a0} ")),
        format!("\u{feff}This fails:\n```mir\n{original}```\nAny idea?"),
    ];
    let expected = lower(&original, "");
    for text in pasted {
        assert_eq!(lower(&text, "").assembly, expected.assembly, "{text}");
    }
}

#[test]
fn a_bare_body_and_a_debug_dump_run_as_fragments() {
    let indexed: String = BODY.lines().zip(1..).map(|(line, at)| format!("{}B\t  {line}\n", 16 * at)).collect();
    let dump = format!(
        "# *** IR Dump After Machine Sinking ***:\n# Machine code for function add: IsSSA, TracksLiveness\n\
         Function Live Ins: $vgpr1 in %0\n\n0B\tbb.0 (%ir-block.0):\n\t; predecessors:\n{indexed}\n# End machine code for function add.\n"
    );
    for text in [BODY, &dump, &to_mir(BODY, "")] {
        assert_eq!(listing(&lower(text, "").program), ["v_add_nc_u32_e32 v0, 0x46, v1", "s_endpgm"], "{text}");
    }
}

#[test]
fn writing_changes_nothing_the_second_time() {
    let once = to_mir(&reproducer("silu-gate.mir").replace("implicit killed $vcc,", "implicit killed $vcc_lo,"), "");
    assert!(once.contains("implicit killed $vcc,") && once.contains("$vcc_lo = COPY"), "{once}");
    assert_eq!(to_mir(&once, ""), once);
}

#[test]
fn what_is_not_covered_is_named() {
    for (line, name) in [
        ("%1:vgpr_32 = V_SET_INACTIVE_B32 0, %0, 0, 0, $sgpr0, implicit $exec", "V_SET_INACTIVE_B32"),
        ("%1:agpr_32 = COPY %0", "agpr_32"),
        ("INLINEASM &\"s_nop 0\", 1 /* sideeffect attdialect */", "INLINEASM"),
        (
            "$sgpr0_sgpr1 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @far, target-flags(amdgpu-rel32-hi) @far",
            "far",
        ),
    ] {
        match try_lower(&format!("%0:vgpr_32 = COPY $vgpr0\n{line}\nS_ENDPGM 0"), "") {
            Err(Error::Unsupported(error)) => {
                assert!(error.place.line == Some(2) && error.message.contains(name), "{error}")
            }
            other => panic!("{line}: {other:?}"),
        }
    }
}

#[test]
fn what_is_wrong_is_placed_and_explained() {
    for (line, cause) in [
        ("$vgpr1 = V_ADD_U32_e64 %0, 1, implicit $exec", "4 explicit operands"),
        ("$vgpr1 = V_MOV_B32_e32 %0.sub1, implicit $exec", "has no sub1"),
        ("$vgpr1 = V_MOV_B32_e32 %7, implicit $exec", "%7 is never defined"),
        ("$vgpr1 = V_MOV_B32_e32 %7:vgpr_32, implicit $exec", "%7 has no value"),
        ("$vgpr256 = COPY %0", "not a register"),
        ("$sgpr0 = COPY %0", "cannot be copied"),
        ("%0:sreg_32 = S_MOV_B32 0", "`vgpr_32` above"),
        ("S_BRANCH %bb.3", "no block bb.3"),
        ("$vgpr1 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec", "must have 64 bits"),
        ("$vgpr1 = DS_READ_B32_gfx9 %0, 65536, 0, implicit $exec", "offset"),
        ("$vgpr1 = V_MOV_B32_e32 %stack.0, implicit $exec", "%stack.0"),
        ("$vgpr1 = V_FMAC_F32_e32 %0, %0, $vgpr2, implicit $exec", "the register that it writes"),
        ("$vgpr1 = V_MOV_B32_e32 %0, implicit $exec, %bb.0", "must come last"),
        ("$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 2", "takes no `slc`"),
        ("$vgpr1 = V_MOV_B32_dpp $vgpr1, %0, 304, 15, 15, 0, implicit $exec", "DPP control"),
        ("v_mov_b32 v0, v1", "expected an instruction"),
    ] {
        match try_lower(&format!("%0:vgpr_32 = COPY $vgpr0\n{line}\nS_ENDPGM 0"), "") {
            Err(Error::Invalid(error)) => {
                assert!(error.place.line == Some(2) && error.message.contains(cause), "{error}")
            }
            other => panic!("{line}: {other:?}"),
        }
    }
}

#[test]
fn a_whole_wave_register_is_refused_wherever_it_is_listed() {
    let listed = |id| format!("  - {{ id: {id}, class: vgpr_32, flags: [ WWM_REG ] }}\n");
    let text = format!("name: f\nregisters:\n{}{}body: |\n{BODY}", listed(7), listed(0));
    assert!(matches!(try_lower(&text, ""), Err(Error::Unsupported(error)) if error.place.line == Some(4)));
}

/// A function that takes the address of `@g0`, and then runs `rest`.
fn with_globals(ir: &str, rest: &str) -> String {
    let address = "target-flags(amdgpu-rel32-lo) @g0, target-flags(amdgpu-rel32-hi) @g0";
    format!("--- |\n{ir}\n...\n---\nname: f\nbody: |\n$sgpr0_sgpr1 = SI_PC_ADD_REL_OFFSET {address}\n{rest}\n...\n")
}

#[test]
fn a_long_chain_of_globals_is_linked() {
    let chain: String = (0..20_000).map(|n| format!("@g{n} = constant ptr @g{}\n", (n + 1) % 20_000)).collect();
    assert!(lower(&with_globals(&chain, "S_ENDPGM 0"), "").assembly.contains("g19999:\n\t.quad g0+0"));
}

#[test]
fn a_type_is_laid_out_once_however_often_it_is_named() {
    let level = |n: usize| format!("%t{n} = type {{ {} }}\n", vec![format!("%t{}", n + 1); 100].join(", "));
    let ir = (0..6).map(level).collect::<String>() + "%t6 = type {}\n@g0 = global { %t0, i32 } zeroinitializer";
    assert!(lower(&with_globals(&ir, "S_ENDPGM 0"), "").assembly.contains(".size g0, 4"));
}

#[test]
fn a_call_of_data_is_refused() {
    let text = with_globals("@g0 = global i32 0", "$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @g0, csr_amdgpu");
    assert_eq!(try_lower(&text, "").unwrap_err().to_string(), "t.mir:8: `g0` is not a function");
}

#[test]
fn damaged_mir_never_panics() {
    let mut refused = 0;
    for original in
        [reproducer("silu-gate.mir"), crate::passes::SELECT.to_owned(), crate::fragments::SWAPPING_LOOP.to_owned()]
    {
        let words: Vec<&str> = original.split_inclusive([' ', '\n', '.', ':']).collect();
        for round in 0..400 {
            let (mut damaged, at) = (words.clone(), round * 7919 % words.len());
            damaged[at] = if round % 3 == 0 { "" } else { words[round * 104_729 % words.len()] };
            refused += usize::from(try_lower(&damaged.concat(), "").is_err());
        }
    }
    assert!(refused > 300, "only {refused} were refused, so the damage is too slight to test much");
}

#[test]
fn a_function_has_the_size_limit_of_a_program() {
    let text = format!("bb.0:\n{}", "$vgpr0 = COPY $vgpr1\n".repeat(500_001));
    let error = wavesim_llvm::mir::Module::parse("test", &text)
        .and_then(|module| module.function(None, Default::default()).map(drop));
    assert!(error.unwrap_err().to_string().starts_with("test: the program has over 500000 instructions"));
}
