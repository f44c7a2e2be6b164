//! What `coalesce` and `dead-lanes` do, with no LLVM.

use wavesim_transforms::mir;

use crate::support::{input, listing, lower, passes, reproducer, run_fragment, to_mir};

/// The d16 loads and the waits for them, in order.
fn loads_and_waits(mir: &str, passes: &str) -> Vec<String> {
    let lines = listing(&lower(mir, passes).program).into_iter();
    let short = |line: String| match line.starts_with("global_load_d16_hi") {
        true => Some("load".to_owned()),
        false => line.split(' ').find(|word| word.starts_with("vmcnt")).map(str::to_owned),
    };
    lines.filter_map(short).collect()
}

#[test]
fn a_merged_half_serialises_the_loads_and_a_kept_one_does_not() {
    let mir = reproducer("silu-gate.mir");
    assert_eq!(loads_and_waits(&mir, "coalesce:shared-half=merge"), ["load", "vmcnt(0)", "load", "vmcnt(0)"]);
    for passes in ["coalesce:shared-half=keep", "coalesce", ""] {
        assert_eq!(loads_and_waits(&mir, passes), ["load", "load", "vmcnt(1)", "vmcnt(0)"], "{passes}");
    }
    let vgprs = |passes| lower(&mir, passes).program.vgprs_used();
    assert_eq!(vgprs("coalesce:shared-half=keep"), vgprs("coalesce:shared-half=merge") + 1);

    let half_copies = |passes| to_mir(&mir, passes).matches("16:vgpr_32 = COPY").count();
    assert_eq!(["coalesce:shared-half=keep", "coalesce:shared-half=merge"].map(half_copies), [1, 0]);
}

/// Two widened loads, with `busy` other VGPRs live throughout.
fn two_loads(busy: usize, between: &str) -> String {
    let others: String = (0..busy).map(|n| format!(", implicit $vgpr{}", n + 1)).collect();
    format!(
        "%zero:vgpr_16 = V_MOV_B16_t16_e64 0, 0, 0
         %first:vgpr_16 = GLOBAL_LOAD_SHORT_D16_SADDR_t16 $sgpr0_sgpr1, $vgpr0, 0, 0
         undef %a.lo16:vgpr_32 = COPY %zero
         %a.hi16:vgpr_32 = COPY %first
         DS_WRITE_B32_gfx9 $vgpr0, %a, 0, 0
         {between}
         %second:vgpr_16 = GLOBAL_LOAD_SHORT_D16_SADDR_t16 $sgpr2_sgpr3, $vgpr0, 0, 0
         undef %b.lo16:vgpr_32 = COPY %zero
         %b.hi16:vgpr_32 = COPY %second
         DS_WRITE_B32_gfx9 $vgpr0, %b, 4, 0
         S_ENDPGM 0{others}"
    )
}

#[test]
fn loads_in_different_blocks_share_their_half() {
    assert!(to_mir(&two_loads(0, ""), "coalesce:shared-half=keep").contains("COPY"));
    assert!(!to_mir(&two_loads(0, "bb.1:"), "coalesce:shared-half=keep").contains("COPY"));
}

#[test]
fn auto_never_crosses_an_occupancy_step() {
    let vgprs = |busy, passes| lower(&two_loads(busy, ""), passes).program.vgprs_used();
    assert_eq!((vgprs(94, "coalesce:shared-half=merge"), vgprs(94, "coalesce")), (96, 96));
    assert_eq!(loads_and_waits(&two_loads(80, ""), "coalesce"), ["load", "load", "vmcnt(1)", "vmcnt(0)"]);
}

#[test]
fn subreg_to_reg_moves_the_main_range_back_with_its_subrange() {
    let mir = "%0:vgpr_32 = V_MOV_B32_e32 7
               %1:vreg_64 = SUBREG_TO_REG 0, %0, %subreg.sub0
               %1.sub1:vreg_64 = V_MOV_B32_e32 9
               S_ENDPGM 0, implicit %1";
    let starts = |list| {
        let liveness = mir::liveness(input(mir), &passes(list)).unwrap();
        let wide = liveness.registers.iter().find(|register| register.name == "%1").unwrap();
        (liveness.registers.len(), wide.segments[0].start.clone(), wide.subranges[0].segments[0].start.clone())
    };
    assert_eq!(starts(""), (2, "32r".into(), "32r".into()));
    assert_eq!(starts("coalesce"), (1, "16r".into(), "16r".into()));
}

/// The low half of the result is x + 1 below lane 20, and otherwise x; a whole register fills the slot.
pub const SELECT: &str = "\
bb.0:
  %id:vgpr_32 = COPY $vgpr0
  %x:vgpr_16 = V_MOV_B16_t16_e64 0, 16384, 0
  %none:vgpr_16 = IMPLICIT_DEF
  %plain:vgpr_32 = REG_SEQUENCE %x, %subreg.lo16, %none, %subreg.hi16
  %low:sreg_32 = V_CMP_GT_U32_e64 20, %id
  %saved:sreg_32 = SI_IF %low, %bb.2
bb.1:
  %sum:vgpr_16 = V_ADD_F16_t16_e64 0, 15360, 0, %x, 0, 0, 0
  %bumped:vgpr_32 = REG_SEQUENCE %sum, %subreg.lo16, %none, %subreg.hi16
bb.2:
  %chosen:vgpr_32 = PHI %plain, %bb.0, %bumped, %bb.1
  SI_END_CF %saved
  %wide:vgpr_32 = REG_SEQUENCE %chosen, %subreg.lo16, %none, %subreg.hi16
  %result:vgpr_32 = V_AND_B32_e64 65535, %wide
  DS_WRITE_B32_gfx9 %id, %result, 0, 0
  S_ENDPGM 0, implicit %result
";

#[test]
fn by_slot_deletes_a_live_add_and_says_so() {
    let expected: Vec<u32> = (0..32).map(|lane| if lane < 20 { 0x4200 } else { 0x4000 }).collect();
    let named_half = SELECT.replace("%chosen, %subreg", "%chosen.lo16, %subreg");
    for (mir, passes) in [(SELECT, ""), (SELECT, "dead-lanes"), (&named_half, "dead-lanes:masks=by-slot")] {
        assert_eq!(run_fragment(&lower(mir, passes)), std::slice::from_ref(&expected), "{passes}");
    }

    let faulty = lower(SELECT, "dead-lanes:masks=by-slot");
    assert_ne!(run_fragment(&faulty), [expected]);
    assert!(!faulty.assembly.contains("v_add_f16"));
    assert!(to_mir(SELECT, "dead-lanes:masks=by-slot").contains("dead %sum:vgpr_16 = V_ADD_F16"));
    let summary = &faulty.reports[0].summary;
    assert!(
        summary.contains("V_ADD_F16_t16_e64 at line 9") && summary.contains("DS_WRITE_B32_gfx9 at line 16"),
        "{summary}"
    );
}

#[test]
fn lanes_flow_through_insert_subreg() {
    let mir = "%a:vgpr_32 = V_MOV_B32_e32 1
               %b:vgpr_32 = V_MOV_B32_e32 2
               %c:vgpr_32 = V_MOV_B32_e32 3
               %pair:vreg_64 = REG_SEQUENCE %a, %subreg.sub0, %b, %subreg.sub1
               %new:vreg_64 = INSERT_SUBREG %pair, %c, %subreg.sub1
               S_ENDPGM 0, implicit %new";
    let marked = to_mir(mir, "dead-lanes");
    assert!(marked.matches("dead ").count() == 1 && marked.contains("dead %b"), "{marked}");
    assert_eq!(run_fragment(&lower(mir, "dead-lanes")), [[1; 32], [3; 32]]);
}
