//! What goes wrong is told with its file and line, and with its own exit status.

use crate::common::Folder;
use crate::{expect, lines};

#[test]
fn bad_input_is_status_2_and_no_answer_is_status_3() {
    let barrier = "v_cmp_lt_u32 vcc_lo, 31, v0 / s_cbranch_vccz .Lwait / .Lspin: s_branch .Lspin / .Lwait: s_barrier";
    for (text, status, place) in [
        ("s_nop 0 / v_frobnicate_b32 v0, v1", 2, "a.s:2"),
        ("s_nop 0 / s_nop 0 / v_add_f32 v0, v1, q7", 2, "a.s:3"),
        ("v_mov_b32 v0, 8 / v_mov_b32 v1, 0 / global_load_b32 v2, v[0:1], off", 3, "a.s:3"),
        ("s_nop 0 / .L: s_branch .L", 3, "a.s:2"),
        (".L: s_add_u32 s0, s0, 1 / s_branch .L", 3, "a.s:"),
        (barrier, 3, "a.s:"),
    ] {
        let folder = Folder::new().with("a.s", lines(text));
        for command in ["run a.s", "check a.s", "compare a.s a.s"] {
            folder.run(&format!("{command} --block 64 --reg v0=id --budget 100000")).expect(status).says(place);
        }
    }
}

#[test]
fn a_missing_file_is_named() {
    Folder::new().run("run gone.s").expect(2).says("gone.s: cannot read: no such file");
}

#[test]
fn a_fault_on_one_side_decides_the_verdict() {
    let sound = "v_mov_b32 v0, 8 / v_mov_b32 v1, 0";
    let wild = format!("{sound} / global_store_b32 v[0:1], v0, off");
    expect("differs", sound, &wild);
    expect("inconclusive", &wild, sound).says("BEFORE did not finish");
    expect("inconclusive", &wild, &wild);
}

#[test]
fn a_static_check_goes_on_past_a_bad_file() {
    let racy = lines("global_load_b32 v1, v0, s[0:1] / v_mov_b32 v2, v1");
    let folder = Folder::new().with("racy.s", racy).with("fine.s", "s_nop 0").with("bad.s", "what is this");
    folder.run("check --static fine.s").expect(0).says("no findings");
    folder.run("check --static fine.s racy.s").expect(1).says("racy.s:2");
    folder.run("check --static racy.s --allow missing-wait").expect(0);
    let result = folder.run("check --static bad.s racy.s fine.s --json").expect(2).json();
    assert_eq!(result["kernels"][0]["findings"][0]["rule"], "missing-wait");
    assert_eq!(result["kernels"][1]["findings"], serde_json::json!([]));
    assert_eq!(result["errors"][0]["file"], "bad.s");
}
