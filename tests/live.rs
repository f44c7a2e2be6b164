//! `wavesim live`.

mod common;

use common::Folder;

const MIR: &str = "\
%0:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
%1:vreg_64 = SUBREG_TO_REG 0, %0, %subreg.sub0
%1.sub1:vreg_64 = V_MOV_B32_e32 9, implicit $exec
S_ENDPGM 0, implicit %1
";

#[test]
fn shows_subranges_before_and_after_a_pass() {
    let folder = Folder::new().with("k.mir", MIR);
    folder.run("live k.mir").expect(0).says("at most 2 VGPRs").says("[32r,32d) [48r,64r)");
    let after = folder.run("live k.mir --passes coalesce --json").expect(0).json();
    let wide = &after["registers"][0];
    assert_eq!(wide["name"], "%1");
    assert_eq!(wide["segments"][0]["start"], "16r");
    assert_eq!(wide["subranges"][1]["mask"], 0xc);
    assert_eq!(after["instructions"][1]["index"], 48);
}

#[test]
fn mir_reads_the_same_however_it_is_saved() {
    let live = |bytes: Vec<u8>| Folder::new().with("k.mir", bytes).run("live k.mir").expect(0).stdout;
    let plain = live(MIR.into());
    for bytes in common::saved_forms(MIR) {
        assert_eq!(live(bytes), plain);
    }
}

#[test]
fn shows_assembly_too() {
    let code = "v_mov_b32 v1, 0\nds_store_b32 v0, v1\n";
    let live = Folder::new().with("k.s", code).run("live k.s --json").expect(0).json();
    let v1 = live["registers"].as_array().unwrap().iter().find(|register| register["name"] == "v1").unwrap();
    assert_eq!(v1["segments"][0]["start"], "0");
    assert_eq!(live["instructions"][1]["vgprs"], 2);
}

#[test]
fn refuses_a_read_with_no_value() {
    let folder = Folder::new().with("k.mir", MIR.replace("SUBREG_TO_REG 0, %0", "SUBREG_TO_REG 0, %5:vgpr_32"));
    folder.run("live k.mir").expect(2).says("k.mir:2").says("%5 has no value");
}
