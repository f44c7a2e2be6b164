//! Diffs and tests as the inputs of commands.

use crate::common::{Done, Folder};

const HUNK: &str = "\
@@ -1,4 +1,4 @@
 \tds_load_b32 v2, v1
 \ts_waitcnt lgkmcnt(0)
-\tv_add_f32_e32 v2, v2, v2
+\tv_mul_f32_e32 v2, 2.0, v2
";

const CHECKS: &str = "\
diff --git a/f.ll b/f.ll
index 1111111..2222222 100644
--- a/f.ll
+++ b/f.ll
@@ -10,3 +10,3 @@ define i32 @f(i32 %x) {
 ; GFX10:       ; %bb.0:
-; GFX10-NEXT:    v_lshlrev_b32_e32 v0, 1, v0
+; GFX10-NEXT:    v_lshlrev_b32_e32 v0, 2, v0
@@ -20,8 +20,8 @@ define i32 @f(i32 %x) {
 ; GFX10-NEXT:    s_setpc_b64 s[30:31]
 ;
 ; GFX11-LABEL: f:
 ; GFX11:       ; %bb.0:
-; GFX11-NEXT:    v_lshlrev_b32_e32 v0, 1, v0
+; GFX11-NEXT:    v_add_nc_u32_e32 v0, v0, v0
 ; GFX11-NEXT:    s_setpc_b64 s[30:31]
   %y = shl i32 %x, 1
   ret i32 %y
";

fn on(text: &str, command: &str) -> Done {
    Folder::new().with("paste", text).run(command)
}

#[track_caller]
fn verdict(diff: &str, options: &str) -> String {
    on(diff, &format!("compare paste --json {options}")).json()["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn a_diff_is_compared_in_each_of_its_forms() {
    let each_line = |mark: &str| HUNK.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let forms = [
        HUNK.to_owned(),
        HUNK.split_once('\n').unwrap().1.to_owned(),
        format!("--- a.s\t2026-01-01\n+++ b.s\t2026-01-02\n{HUNK}\\ No newline at end of file\n"),
        format!(
            "Subject: [PATCH] Fold\n\n- v_add is slow\n---\n\
             diff --git a/k.s b/k.s\n--- a/k.s\n+++ b/k.s\n{HUNK}-- \n2.43.0\n"
        ),
        format!("Is this right?\n```diff\n{HUNK}```\n"),
        each_line("> "),
        each_line("    "),
    ];
    for diff in forms {
        assert_eq!(verdict(&diff, "--moderate"), "equal", "{diff}");
        assert_eq!(verdict(&diff.replace("2.0,", "4.0,"), ""), "differs", "{diff}");
    }
}

#[test]
fn a_finding_in_a_diff_has_its_side_and_line() {
    let diff = HUNK.replace(" \ts_waitcnt", "-\ts_waitcnt");
    on(&diff, "compare paste")
        .expect(1)
        .says("hazard")
        .says("paste (after):5")
        .says("only the lines that the diff shows");
}

#[test]
fn hunks_are_not_joined() {
    on(&HUNK.repeat(2), "compare paste").expect(2).says("2 hunks").says("paste:6");
    on(CHECKS, "compare paste").expect(2).says("--check-prefix");
}

#[test]
fn a_diff_of_checks_compares_what_they_expect() {
    assert_eq!(verdict(CHECKS, "--check-prefix GFX11"), "equal");
    assert_eq!(verdict(CHECKS, "--check-prefix GFX10"), "differs");
    assert_eq!(verdict(&CHECKS[CHECKS.rfind("@@ -").unwrap()..], ""), "equal");
}

#[test]
fn a_change_that_cannot_be_run_is_not_called_equal() {
    let of_ir = "@@ -1,3 +1,3 @@\n ; GFX11-NEXT: s_setpc_b64 s[30:31]\n-  %y = shl i32 %x, 1\n+  %y = shl i32 %x, 2\n";
    on(of_ir, "compare paste").expect(2).says("a piece of LLVM IR");
    on(&format!("{HUNK} s_cbranch_scc0 .LBB0_2\n"), "compare paste").expect(2).says("does not show `.LBB0_2`");
    let after_the_end =
        "@@ -1,3 +1,3 @@\n v_mov_b32 v1, 0\n s_setpc_b64 s[30:31]\n g:\n-v_mov_b32 v0, 1\n+v_mov_b32 v0, 2\n";
    for diff in [after_the_end.to_owned(), after_the_end.replace(" g:", " g(int):").replace("@@\n", "@@\n f(int):\n")] {
        assert_ne!(on(&diff, "compare paste").status, 0, "{diff}");
    }
}

#[test]
fn a_diff_is_not_run() {
    for command in ["run paste", "check paste", "asm paste"] {
        on(HUNK, command).expect(2).says("this is a diff");
    }
}

#[test]
fn the_library_takes_a_diff_as_both_kernels() {
    let diff = wavesim::Kernel::new("change.diff", HUNK.replace("2.0,", "4.0,"));
    let comparison = wavesim::compare(&diff, &diff, &wavesim::Options::new()).unwrap();
    assert_eq!(comparison.verdict(), wavesim::Verdict::Differs);
}

#[test]
fn a_whole_mir_test_is_mir_unless_its_checks_are_asked_for() {
    let test = "\
---
name: f
body: |
  bb.0:
    ; GCN-LABEL: name: f
    ; GCN: [[A:%[0-9]+]]:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    ; GCN-NEXT: {{  $}}
    ; GCN-NEXT: [[B:%[0-9]+]]:vgpr_32 = V_NOT_B32_e32 [[A]], implicit $exec
    ; GCN-NEXT: S_ENDPGM 0, implicit [[B]]
    %0:vgpr_32 = V_MOV_B32_e32 5, implicit $exec
    S_ENDPGM 0, implicit %0
...
";
    let quoted: String = test.lines().map(|line| format!("> {line}\n")).collect();
    for text in [test, &quoted] {
        on(text, "live paste").expect(0).says("V_MOV_B32_e32 5");
        on(text, "live paste --check-prefix GCN").expect(0).says("V_NOT_B32_e32 %0");
    }
}

#[test]
fn a_whole_ir_test_is_compiled_unless_its_checks_are_asked_for() {
    let test =
        "define amdgpu_kernel void @f() {\n; A-LABEL: f:\n; A-NEXT: s_nop 7\n; A-NEXT: s_endpgm\n  ret void\n}\n";
    on(test, "live paste --check-prefix A").expect(0).says("s_nop 7");
    on(test, "live paste --llc missing-llc").expect(2).says("missing-llc");
}
