//! Reading a program for the passes, writing it back as assembly, and measuring its register pressure.

use wavesim_corpus::Build;
use wavesim_transforms::post_ra::{Function, pressure};

use crate::support::{checked, fragment, transform};

#[test]
fn with_no_pass_a_kernel_comes_back_as_it_was() {
    for case in wavesim_corpus::cases() {
        let before = case.program(Build::STORED).unwrap();
        let after = transform(&before, "").program;
        assert_eq!((before.descriptor(), before.metadata()), (after.descriptor(), after.metadata()), "{}", case.name());
        if !before.code.iter().any(|statement| statement.instruction.opcode.name() == "s_getpc_b64") {
            let code = |program: &wavesim_isa::Program| {
                program.code.iter().map(|at| (at.instruction, at.origin.clone())).collect::<Vec<_>>()
            };
            let difference = code(&before).into_iter().zip(code(&after)).find(|(before, after)| before != after);
            assert_eq!(difference, None, "{}", case.name());
        }
    }
}

#[test]
fn a_table_is_still_found_after_the_code_has_grown() {
    let before = fragment(
        "s_getpc_b64 s[4:5]
         s_add_u32 s4, s4, table@rel32@lo+8
         s_addc_u32 s5, s5, table@rel32@hi+16
         ds_load_2addr_b32 v[2:3], v0 offset1:1
         s_load_b32 s6, s[4:5], 0x0
         s_waitcnt lgkmcnt(0)
         s_mov_b64 s[4:5], 0
         .section .rodata
         table: .long 1, 2, 3",
    );
    assert!(checked(&before, "split-ds2").assembly.contains("table@rel32@lo+8"));
}

#[test]
fn an_address_that_cannot_be_followed_is_refused() {
    let error =
        Function::from_program(&fragment("s_nop 0\n s_getpc_b64 s[4:5]\n s_load_b32 s6, s[4:5], 0x40")).unwrap_err();
    assert_eq!(error.place.line, Some(2));
    assert!(error.message.contains("s_getpc_b64"));
}

#[test]
fn a_write_in_some_lanes_does_not_end_a_live_range() {
    let vgprs = |change_of_exec: &str| {
        let text = format!(
            "s_mov_b32 s4, exec_lo
             v_mov_b32 v1, 1
             v_mov_b32 v2, 2
             {change_of_exec}
             v_mov_b32 v1, v2
             s_or_b32 exec_lo, exec_lo, s4
             v_mov_b32 v2, v1"
        );
        pressure(&fragment(&text)).iter().map(|pressure| pressure.vgprs).take(4).collect::<Vec<_>>()
    };
    assert_eq!(vgprs("s_nop 0"), [0, 1, 1, 1]);
    assert_eq!(vgprs("s_and_b32 exec_lo, exec_lo, s5"), [0, 1, 2, 2]);
}
