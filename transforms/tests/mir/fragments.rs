//! Small functions of the kind that a reducer leaves: their inputs and results, and divergence that real kernels seldom
//! have.

use wavesim_isa::{Reg, RegSet};

use crate::support::{listing, lower, run_fragment};

/// Lane N swaps (1, 2) N + 1 times. The PHIs read each other, and lanes leave one by one.
pub const SWAPPING_LOOP: &str = "\
bb.0:
  %id:vgpr_32 = COPY $vgpr0
  %one:vgpr_32 = V_MOV_B32_e32 1
  %two:vgpr_32 = V_MOV_B32_e32 2
  %zero:sreg_32 = S_MOV_B32 0
bb.1:
  %left:sreg_32 = PHI %zero, %bb.0, %gone, %bb.1
  %round:sreg_32 = PHI %zero, %bb.0, %next, %bb.1
  %a:vgpr_32 = PHI %two, %bb.0, %b, %bb.1
  %b:vgpr_32 = PHI %one, %bb.0, %a, %bb.1
  %next:sreg_32 = S_ADD_I32 %round, 1
  %count:vgpr_32 = COPY %next
  %done:sreg_32 = V_CMP_EQ_U32_e64 %round, %id
  %gone:sreg_32 = SI_IF_BREAK %done, %left
  SI_LOOP %gone, %bb.1
bb.2:
  SI_END_CF %gone
  SI_RETURN implicit %a, implicit %b, implicit %count
";

#[test]
fn lanes_that_leave_a_loop_keep_their_values() {
    let lanes = |value: fn(u32) -> u32| (0..32).map(value).collect::<Vec<_>>();
    let expected = [lanes(|lane| 2 - lane % 2), lanes(|lane| 1 + lane % 2), lanes(|lane| lane + 1)];
    assert_eq!(run_fragment(&lower(SWAPPING_LOOP, "")), expected);
}

#[test]
fn a_tied_source_is_copied_without_losing_another_source() {
    let mir = "%a:vgpr_32 = V_MOV_B32_e32 1073741824
               %b:vgpr_32 = V_MOV_B32_e32 1065353216
               %a:vgpr_32 = V_FMAC_F32_e32 %a, %a, %b
               S_ENDPGM 0, implicit %a, implicit %b";
    assert_eq!(run_fragment(&lower(mir, "")), [[5f32.to_bits(); 32], [1f32.to_bits(); 32]]);
}

#[test]
fn overlapping_tuples_are_copied_in_the_safe_order() {
    let mir = "$vgpr1 = V_MOV_B32_e32 1
               $vgpr2 = V_MOV_B32_e32 2
               $vgpr2_vgpr3 = COPY $vgpr1_vgpr2
               $vgpr1_vgpr2 = COPY $vgpr2_vgpr3
               SI_RETURN implicit $vgpr1_vgpr2";
    assert_eq!(run_fragment(&lower(mir, "")), [[1; 32], [2; 32]]);
}

#[test]
fn an_indexed_write_changes_one_element() {
    let mir = "%one:vgpr_32 = V_MOV_B32_e32 1
               %old:vreg_96 = REG_SEQUENCE %one, %subreg.sub0, %one, %subreg.sub1, %one, %subreg.sub2
               $m0 = S_MOV_B32 2
               %new:vreg_96 = V_INDIRECT_REG_WRITE_MOVREL_B32_V3 %old, 7, 3, implicit $m0, implicit $exec
               %read:vgpr_32 = V_MOVRELS_B32_e32 undef %new.sub0, implicit $m0, implicit $exec, implicit %new
               S_ENDPGM 0, implicit %read, implicit %new.sub1, implicit %old.sub2";
    assert_eq!(run_fragment(&lower(mir, "")), [[7; 32], [1; 32], [1; 32]]);
}

#[test]
fn implicit_uses_and_returned_registers_are_waited_for() {
    for (end, after_the_wait) in [("S_NOP 0, implicit $vgpr2", "s_nop 0"), ("SI_RETURN implicit $vgpr2", "s_endpgm")] {
        let lowered = lower(&format!("$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec\n{end}"), "");
        assert_eq!(lowered.live_out, Some(vec![Reg::vector(2, 1)]));
        assert!(!lowered.program.entry.is_kernel());
        assert_eq!(listing(&lowered.program)[1..3], ["s_waitcnt vmcnt(0)", after_the_wait]);
    }
}

#[test]
fn a_result_that_nothing_reads_is_the_output() {
    let lowered = lower("%0:vgpr_32 = COPY $vgpr0\n%1:vgpr_32 = V_LSHLREV_B32_e32 1, %0", "");
    assert_eq!(run_fragment(&lowered), [(0..32).map(|lane| 2 * lane).collect::<Vec<_>>()]);
}

#[test]
fn an_undefined_source_has_one_value_whatever_the_passes() {
    let mir = "%0:vgpr_32 = IMPLICIT_DEF
               %1:vgpr_32 = COPY %0
               %2:vgpr_32 = V_XOR_B32_e64 %1, $vgpr0
               %3:vgpr_32 = V_XOR_B32_e64 undef %9:vgpr_32, %2
               S_ENDPGM 0, implicit %2, implicit %3";
    let results = ["coalesce", "dead-lanes"].map(|passes| run_fragment(&lower(mir, passes)));
    assert_eq!(results[0], results[1]);
    assert_eq!(results[0][1], (0..32).collect::<Vec<_>>());
}

#[test]
fn the_undefined_part_of_a_store_is_given_a_value() {
    let mir = "%0:vgpr_32 = V_MOV_B32_e32 1
               %1:vreg_64 = SUBREG_TO_REG 0, %0, %subreg.sub0
               DS_WRITE_B64_gfx9 $vgpr0, %1, 0, 0";
    let program = lower(mir, "").program;
    let written: RegSet =
        program.code.iter().flat_map(|statement| statement.instruction.written_regs(program.wave_size)).collect();
    assert_eq!(written.vgprs().count(), 2);
}

#[test]
fn waits_are_added_only_before_the_stage_that_has_them() {
    let load = |n| format!("$vgpr{n} = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0\n");
    let wrong_wait = format!("{}{}S_WAITCNT 2039\n$vgpr4 = V_MOV_B32_e32 $vgpr3\nS_ENDPGM 0", load(2), load(3));
    let waits = |mir: &str| {
        listing(&lower(mir, "").program).into_iter().filter(|line| line.starts_with("s_waitcnt")).collect::<Vec<_>>()
    };
    assert_eq!(waits(&wrong_wait), ["s_waitcnt vmcnt(1)"]);
    assert_eq!(waits(&wrong_wait.replace("S_WAITCNT 2039\n", "").replace(&load(2), "")), ["s_waitcnt vmcnt(0)"]);
}

#[test]
fn a_stack_object_may_stand_where_only_a_vgpr_can() {
    let mir = "name: offset_in_frame
stack:
  - { id: 0, size: 128, alignment: 4 }
body: |
  bb.0:
    %0:vgpr_32 = V_ADD_U32_e32 72, %stack.0, implicit $exec
    %1:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec
    %2:vgpr_32 = V_SUB_U32_e32 %0, %1, implicit $exec
    S_NOP 0, implicit %2
";
    assert_eq!(run_fragment(&lower(mir, "")), [vec![72; 32]]);
}
