//! Files of several kernels, functions and shaders, and the review of a test by its FileCheck lines.

use std::process::Command;

use wavesim_testkit::{pipe, tool};

use crate::common::{Done, Folder};
use crate::with_kernel;

const MIXED: &str = "\
define amdgpu_kernel void @k(i32 %n, ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %r = xor i32 %n, 11
  store i32 %r, ptr addrspace(1) %at
  ret void
}
define i32 @f(i32 %a) {
  %r = xor i32 %a, 22
  ret i32 %r
}
define amdgpu_ps float @s(float %a) {
  %r = fmul float %a, 4.0
  ret float %r
}
";

fn function(name: &str, body: &str) -> String {
    format!("{name}:\ns_waitcnt 0\n{body}\ns_setpc_b64 s[30:31]\n")
}

/// Each entry's name with its verdict, or with `unchanged`.
fn verdicts(done: &Done) -> String {
    let row = |entry: &serde_json::Value| {
        let verdict = if entry["unchanged"] == true { "unchanged" } else { entry["verdict"].as_str().unwrap() };
        format!("{} {verdict}", entry["kernel"].as_str().unwrap())
    };
    done.json()["entries"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(", ")
}

#[test]
fn kernels_functions_and_shaders_share_a_file() {
    let Some(folder) = with_kernel(MIXED) else { return };
    let folder = folder.with("other.ll", MIXED.replace("22", "23"));
    let done = folder.run("compare kernel.ll other.ll --json --arg n=u32:5").expect(1);
    assert_eq!(verdicts(&done), "k equal, f differs, s unchanged");
    assert_eq!(done.json()["verdict"], "differs");
    assert_eq!(verdicts(&folder.run("compare kernel.ll other.ll --json --kernel s").expect(0)), "s equal");
    assert_eq!(folder.run("check kernel.ll --json").expect(0).json()["entries"].as_array().unwrap().len(), 3);

    let text = folder.run("compare kernel.ll other.ll").expect(1);
    assert!(
        text.stdout.starts_with("differs: of 3 entries, 1 differs, 1 equal, 1 unchanged; 1 proved\n"),
        "{}",
        text.stdout
    );
    let (_, saved) = text.stderr.lines().rev().find_map(|line| line.split_once(" are in ")).unwrap();
    assert!(std::fs::read_to_string(saved).unwrap().contains("v0, 23, v0"));

    folder.run("sweep kernel.ll other.ll --out report").expect(1).says("f: ").says("not run: 1 function");
}

#[test]
fn functions_with_plain_labels_are_entries_and_none_is_left_out() {
    let (first, load) = (function("f", "v_mov_b32 v0, 1"), "global_load_b32 v0, v[0:1], off");
    let folder = Folder::new()
        .with("a.s", first.clone() + &function("g", "v_mov_b32 v0, 2"))
        .with("b.s", first.clone() + &function("h", "v_mov_b32 v0, 2"))
        .with("early.s", first + &function("g", &format!("{load}\nv_not_b32 v0, v0")));
    let done = folder.run("compare a.s b.s --json").expect(3);
    assert_eq!(verdicts(&done), "f unchanged, g inconclusive, h inconclusive");
    folder.run("compare a.s b.s").says("only BEFORE has it").says("only AFTER has it");
    folder.run("check --static early.s").expect(1);
    folder.run("check early.s").expect(1);
    folder.run("check early.s --kernel f").expect(0);
}

#[test]
fn a_change_to_a_callee_or_to_data_changes_the_caller() {
    let ir = "\
@table = addrspace(4) constant [2 x i32] [i32 5, i32 6]
define i32 @callee(i32 %a) noinline {
  %r = xor i32 %a, 22
  ret i32 %r
}
define i32 @caller(i32 %a) {
  %r = call i32 @callee(i32 %a)
  ret i32 %r
}
define i32 @reader(i1 %a) {
  %i = zext i1 %a to i32
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}
";
    let Some(folder) = with_kernel(ir) else { return };
    let folder =
        folder.with("code.ll", ir.replace("22", "23")).with("data.ll", ir.replace("i32 5, i32 6", "i32 7, i32 8"));
    assert!(verdicts(&folder.run("compare kernel.ll code.ll --json")).starts_with("callee differs, caller differs"));
    assert!(verdicts(&folder.run("compare kernel.ll data.ll --json")).ends_with("reader differs"));
}

#[test]
fn a_function_that_llc_cannot_compile_costs_only_itself_and_its_callers() {
    let bad = "\
define i32 @bad(i32 %a) {
  %y = call i32 @llvm.amdgcn.permlane16.var(i32 %a, i32 %a, i32 %a, i1 false, i1 false)
  ret i32 %y
}
define i32 @user(i32 %a) {
  %r = call i32 @bad(i32 %a)
  ret i32 %r
}
";
    let Some(folder) = with_kernel(format!("{bad}{MIXED}")) else { return };
    let done = folder.run("compare kernel.ll --after-flags=-O0 --json").expect(3);
    assert_eq!(verdicts(&done), "k equal, f equal, s equal, bad inconclusive, user inconclusive");
    folder.run("run kernel.ll --kernel f").expect(0);
}

#[test]
fn every_entry_is_transformed() {
    let Some(folder) = with_kernel(MIXED) else { return };
    folder.run("transform kernel.ll --passes tighten-waits -o out.s").expect(0);
    let checked = folder.run("check out.s --json").expect(0).json();
    let names: Vec<_> = checked["entries"].as_array().unwrap().iter().map(|entry| &entry["kernel"]).collect();
    assert_eq!(names, ["k", "f", "s"]);
    pipe(
        Command::new(tool("llvm-mc-22").unwrap()).args(["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"]),
        &folder.read("out.s"),
    );
}

#[test]
fn flags_come_from_run_lines_and_override_the_chip_of_the_ir() {
    let runs = "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s\n\
                ; RUN: llc -mtriple=amdgcn -mcpu=gfx1151 \\\n; RUN: -O1 -o - %s | FileCheck %s\n";
    let foreign = MIXED.replace("%a) {", r#"%a) "target-cpu"="gfx950" "target-features"="+gfx950-insts" {"#);
    let Some(folder) = with_kernel(format!("{runs}{foreign}")) else { return };
    let done = folder.run("run kernel.ll --kernel f --flags={run} --json").expect(0).says("-mcpu=gfx1151 -O1`");
    assert_eq!(done.json()["chip"], "gfx1151");
    folder.run("run kernel.ll --kernel f").expect(2).says("the target is gfx950");
}

/// [`MIXED`] with checks as `update_llc_test_checks.py` writes them.
fn test_with_checks(triple: &str) -> Option<String> {
    let flags = [&format!("-mtriple={triple}"), "-mcpu=gfx1100"];
    let assembly = String::from_utf8(pipe(Command::new(tool("llc-22")?).args(flags), MIXED.as_bytes())).unwrap();
    let mut test = format!("; RUN: llc {} < %s | FileCheck -check-prefix=GFX11 %s\n", flags.join(" "));
    for line in MIXED.lines() {
        test += &format!("{line}\n");
        let Some((_, rest)) = line.split_once('@').filter(|_| line.starts_with("define")) else { continue };
        let label = format!("{}:", rest.split('(').next().unwrap());
        test += &format!("; GFX11-LABEL: {label}\n; GFX11: ; %bb.0:\n");
        let code = assembly.lines().skip_while(|line| !line.starts_with(&label)).skip(2);
        for line in code.take_while(|line| !line.trim().starts_with('.')) {
            test += &format!("; GFX11-NEXT: {}\n", line.trim());
        }
    }
    Some(test)
}

#[test]
fn a_test_is_reviewed_by_its_checks_with_no_compiler() {
    for triple in ["amdgcn", "amdgcn-amd-amdpal"] {
        let Some(old) = test_with_checks(triple) else { return };
        let edit = |line: &str| match line.starts_with("; GFX11") {
            true => line.replace(", 11", ", 12").replace("v0, 22, v0", "v0, 22, v0\n; GFX11-NEXT: v_mov_b32 v1, 0"),
            false => line.to_owned(),
        };
        let new: String = old.lines().map(|line| edit(line) + "\n").collect();
        let change = |line: &str| match edit(line) {
            same if same == line => format!(" {line}\n"),
            other => format!("-{line}\n+{}\n", other.replace('\n', "\n+")),
        };
        let diff = format!("--- a/t.ll\n+++ b/t.ll\n@@ -1 +1 @@\n{}", old.lines().map(change).collect::<String>());
        let folder = Folder::new().with("old.ll", old).with("new.ll", new).with("change.diff", diff);
        for sides in ["old.ll new.ll --check-prefix GFX11", "old.ll new.ll", "change.diff"] {
            let done = folder.run(&format!("compare {sides} --json")).expect(1);
            assert_eq!(verdicts(&done), "k differs, f equal, s unchanged", "{sides}");
            assert_eq!(done.json()["difference"]["buffer"], "argument 1 (p)");
        }
    }
}

#[test]
fn a_function_with_no_usable_checks_is_in_doubt_only_if_it_changes() {
    let test = |value: u32, pattern: &str| {
        let function = |name: &str, code: &str| {
            format!(
                "define i32 @{name}() {{\n; GCN-LABEL: {name}:\n; GCN-NEXT: s_waitcnt 0\n; GCN-NEXT: {code}\n\
                 ; GCN-NEXT: s_setpc_b64 s[30:31]\n  ret i32 1\n}}\n"
            )
        };
        function("f", &format!("v_min_u32 v0, 1, {value}")) + &function("g", pattern)
    };
    let folder = Folder::new()
        .with("old.ll", test(2, "v_mov_b32 v0, {{.*}}"))
        .with("same.ll", test(3, "v_mov_b32 v0, {{.*}}"))
        .with("other.ll", test(3, "v_not_b32 v0, {{.*}}"));
    assert_eq!(verdicts(&folder.run("compare old.ll same.ll --json").expect(0)), "f equal, g unchanged");
    assert_eq!(verdicts(&folder.run("compare old.ll other.ll --json").expect(3)), "f equal, g inconclusive");
}

#[test]
fn checks_for_another_chip_are_not_taken_for_the_selected_ones() {
    let test = "\
; RUN: llc -mcpu=gfx900 < %s | FileCheck -check-prefix=GFX9 %s
; RUN: llc -mcpu=gfx1100 < %s | FileCheck -check-prefix=GFX11 %s
define void @f() {
; GFX9-LABEL: f:
; GFX9-NEXT: s_setpc_b64 s[30:31]
  ret void
}
";
    Folder::new()
        .with("t.ll", test)
        .run("run t.ll --check-prefix GFX11")
        .expect(2)
        .says("no FileCheck lines for GFX11");
}

#[test]
fn the_cases_of_a_sweep_do_not_share_the_code_of_different_checks() {
    let checks = |prefix: &str, name: &str, value: u32| {
        format!("; {prefix}-LABEL: {name}:\n; {prefix}-NEXT: v_mov_b32 v0, {value}\n")
    };
    let file =
        |values: [u32; 3]| checks("A", "f", values[0]) + &checks("B", "f", values[1]) + &checks("A", "g", values[2]);
    let case = |prefix: &str, kernel: &str, expect: &str| {
        format!(
            r#"(name: "{prefix}{kernel}", before: (file: "old"), after: (file: "new"), expect: {expect},
                launch: (check_prefix: "{prefix}", kernel: "{kernel}")),"#
        )
    };
    let cases = [case("A", "f", "equal"), case("B", "f", "differs"), case("A", "g", "differs")].concat();
    let folder = Folder::new().with("old", file([1, 2, 3])).with("new", file([1, 4, 5]));
    let folder = folder.with("suite.ron", format!("(cases: [{cases}])"));
    folder.run("sweep suite.ron --threads 1 --out report").expect(0).says("3 passed");
}

#[test]
fn the_callable_copy_of_an_opencl_kernel_is_no_entry() {
    let Some(clang) = tool("clang-22") else { return };
    let source = "kernel void k(global int *out) { local int word; word = out[1]; __builtin_amdgcn_s_barrier(); *out = word + N; }";
    let compile = |define: &str| {
        let flags = "-x cl -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O3 -S -o - -";
        String::from_utf8(pipe(Command::new(&clang).arg(define).args(flags.split(' ')), source.as_bytes())).unwrap()
    };
    let [before, after] = ["-DN=1", "-DN=2"].map(compile);
    assert!(before.contains("__clang_ocl_kern_imp_k:"));
    let folder = Folder::new().with("a.s", before).with("b.s", after);
    folder.run("compare a.s b.s").says("are not run on their own");
    let result = folder.run("compare a.s b.s --json").expect(1).json();
    assert_eq!(result["entries"].as_array().unwrap().len(), 1);
}

/// A shader that returns its argument has no instruction, and so has the address of whatever follows it.
#[test]
fn an_empty_shader_does_not_take_the_code_of_the_next() {
    let empty = |name: &str| format!("define amdgpu_vs float @{name}(float %x) {{ ret float %x }}\n");
    let adds = "define amdgpu_vs float @adds(float %x) {\n%y = fadd float %x, 1.0\nret float %y\n}\n";
    let ir = empty("a_first") + adds + &empty("last");
    let Some(folder) = with_kernel(&ir) else { return };
    let mut llc = Command::new(tool("llc-22").unwrap());
    let object = pipe(llc.args(["-mtriple=amdgcn", "-mcpu=gfx1100", "-filetype=obj"]), ir.as_bytes());
    let folder = folder.with("kernel.o", object).with("alone.ll", empty("alone"));
    for code in ["", "kernel.o"] {
        folder.run(&format!("validate kernel.ll {code}")).expect(0).says("of 3 entries, 3 equal");
    }
    folder.run("disasm kernel.o").expect(0).says("adds:\n\tv_add_f32");
    folder.run("validate alone.ll").expect(0);
    folder.with("wrong.ll", ir.replace("1.0", "2.0")).run("compare kernel.ll wrong.ll").expect(1).says("adds");
}

#[test]
fn the_shaders_of_a_file_may_have_different_wave_sizes() {
    let shader = |lanes: u32| {
        format!(
            r#"define amdgpu_cs float @wave{lanes}(float %x) "target-features"="+wavefrontsize{lanes}" {{
                 %is_large = fcmp ogt float %x, 0.25
                 %chosen = select i1 %is_large, float %x, float 3.0
                 ret float %chosen
               }}
            "#
        )
    };
    let Some(folder) = with_kernel(&(shader(64) + &shader(32))) else { return };
    folder.run("validate kernel.ll").expect(0).says("of 2 entries, 2 equal");
    for lanes in [32, 64] {
        folder.run(&format!("run kernel.ll --kernel wave{lanes}")).expect(0).says(&format!(", wave{lanes}\n"));
    }
}
