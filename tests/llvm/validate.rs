//! `wavesim validate`, and what `compare` learns from the IR.

use crate::common::Folder;
use crate::{BYTE_SWAP, LEADING_ZEROS, with_kernel};

/// A folder with `f.ll`, and `f.s` with these instructions as its code. Neither needs LLVM.
fn with_code(ir: &str, code: &str) -> Folder {
    let code = format!("f:\ns_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n{code}\ns_setpc_b64 s[30:31]\n");
    Folder::new().with("f.ll", ir).with("f.s", code)
}

fn binary(ty: &str, operation: &str) -> String {
    format!("define {ty} @f({ty} %a, {ty} %b) {{\n  %r = {operation} {ty} %a, %b\n  ret {ty} %r\n}}\n")
}

#[test]
fn code_must_give_what_the_ir_allows() {
    let cases = [
        (binary("i32", "add"), "v_add_nc_u32 v0, v0, v1", "equal"),
        (binary("i32", "add"), "v_add_nc_i32 v0, v0, v1 clamp", "differs"),
        // An overflow is poison here, so saturating will do.
        (binary("i32", "add nsw"), "v_add_nc_i32 v0, v0, v1 clamp", "equal"),
        (binary("i32", "or"), "v_xor_b32 v0, v0, v1", "differs"),
        (binary("i32", "or disjoint"), "v_xor_b32 v0, v0, v1", "equal"),
        // The bits above a narrow argument are garbage.
        (binary("i8", "lshr"), "v_lshrrev_b32 v0, v1, v0", "differs"),
        (binary("i8", "lshr"), "v_and_b32 v0, 255, v0\nv_lshrrev_b32 v0, v1, v0", "equal"),
        // These differ in the sign of a zero.
        (binary("float", "fsub"), "v_sub_f32 v0, v1, v0\nv_xor_b32 v0, 0x80000000, v0", "differs"),
        (binary("float", "fsub nsz"), "v_sub_f32 v0, v1, v0\nv_xor_b32 v0, 0x80000000, v0", "equal"),
    ];
    for (ir, code, verdict) in cases {
        let result = with_code(&ir, code).run("validate f.ll f.s --json").json();
        assert_eq!(result["verdict"], verdict, "{ir}{code}");
    }
}

#[test]
fn a_product_may_be_fused_only_if_the_ir_says_so() {
    for (flags, status) in [("", 1), ("contract", 0)] {
        let ir = format!(
            "define float @f(float %a, float %b, float %c) {{
              %product = fmul {flags} float %a, %b
              %sum = fadd {flags} float %product, %c
              ret float %sum
            }}"
        );
        let folder = with_code(&ir, "v_fma_f32 v0, v0, v1, v2");
        folder.run("validate f.ll f.s").expect(status);
        folder.run("validate f.ll f.s --flags=-fp-contract=fast").expect(0);
    }
}

#[test]
fn a_wrong_output_comes_with_an_input_that_repeats_it() {
    let folder = with_code(&binary("i32", "ashr"), "v_lshrrev_b32 v0, v1, v0");
    let found = folder.run("validate f.ll f.s --json").expect(1).json()["difference"].take();
    assert_eq!((&found["ir_line"], &found["written_by"]["line"]), (&3.into(), &3.into()));
    let repeat: Vec<&str> = found["repeat"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
    let again = folder.run(&format!("validate f.ll f.s --json {}", repeat.join(" "))).expect(1).json();
    assert_eq!((&again["trials"], &again["difference"]), (&1.into(), &found));
}

#[test]
fn a_store_that_the_ir_does_not_make_is_wrong() {
    let ir = "define void @f(ptr addrspace(1) %at, i16 %x) {\n  store i16 %x, ptr addrspace(1) %at\n  ret void\n}";
    with_code(ir, "global_store_b16 v[0:1], v2, off").run("validate f.ll f.s").expect(0);
    with_code(ir, "global_store_b32 v[0:1], v2, off").run("validate f.ll f.s").expect(1).says("not stored");
}

#[test]
fn a_missing_wait_is_a_hazard() {
    let ir = "define i32 @f(ptr addrspace(1) %at) {\n  %x = load i32, ptr addrspace(1) %at\n  ret i32 %x\n}";
    let code = "global_load_b32 v2, v[0:1], off\nv_mov_b32 v0, v2";
    assert_eq!(with_code(ir, code).run("validate f.ll f.s --json").expect(1).json()["verdict"], "hazard");
}

#[test]
fn what_cannot_be_judged_is_named() {
    let unknown = "define i32 @f() {\n  %r = call i32 @llvm.amdgcn.s.getreg(i32 1)\n  ret i32 %r\n}";
    with_code(unknown, "v_mov_b32 v0, 0").run("validate f.ll f.s").expect(3).says("line 2 uses `llvm.amdgcn.s.getreg`");
    let undefined = binary("i32", "udiv").replace("%a, %b", "%a, 0");
    with_code(&undefined, "v_mov_b32 v0, 0").run("validate f.ll f.s").expect(3).says("line 2 divides by zero");
    let two = binary("i32", "add") + &binary("i32", "sub").replace("@f", "@g");
    with_code(&two, "v_add_nc_u32 v0, v0, v1").run("validate f.ll f.s").expect(3).says("1 inconclusive, 1 equal");
}

#[test]
fn bad_input_is_refused() {
    let folder = with_code(&binary("i32", "frobnicate"), "s_nop 0");
    folder.run("validate f.ll f.s").expect(2).says("f.ll:2");
    folder.run("validate f.s").expect(2).says("needs LLVM IR");
    folder.run("validate f.ll f.ll").expect(2).says("has no code");
}

#[test]
fn the_code_may_be_that_of_filecheck_lines() {
    let test = |opcode: &str| {
        let checks = format!(
            "; GFX11-LABEL: f:\n; GFX11:       ; %bb.0:\n; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n\
             ; GFX11-NEXT:    {opcode} v0, v0, v1\n; GFX11-NEXT:    s_setpc_b64 s[30:31]\n  %r"
        );
        let run = "; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 < %s | FileCheck -check-prefix=GFX11 %s\n";
        Folder::new().with("test.ll", run.to_owned() + &binary("i32", "sub").replacen("  %r", &checks, 1))
    };
    test("v_sub_nc_u32_e32").run("validate test.ll --check-prefix GFX11").expect(0);
    test("v_subrev_nc_u32_e32").run("validate test.ll --check-prefix GFX11").expect(1);
    test("v_subrev_nc_u32_e32").run("validate test.ll test.ll").expect(1);
}

#[test]
fn every_entry_of_a_file_gets_a_verdict_on_any_number_of_threads() {
    let Some(folder) = with_kernel(format!("{LEADING_ZEROS}{BYTE_SWAP}")) else { return };
    let [one, three] =
        [1, 3].map(|n| folder.run(&format!("validate kernel.ll --json --trials 4 --threads {n}")).expect(1));
    assert_eq!(one.stdout, three.stdout);
    let entries = &one.json()["entries"];
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"], &entries[1]["basis"]], ["differs", "equal", "proved"]);
}

#[test]
fn a_function_that_calls_itself_returns_to_its_caller() {
    let ir = "define i32 @f(i32 %n) {
        %low = and i32 %n, 7
        %is_last = icmp eq i32 %low, 0
        br i1 %is_last, label %done, label %again
      again:
        %less = sub i32 %low, 1
        %inner = call i32 @f(i32 %less)
        %mixed = xor i32 %inner, %n
        %more = mul i32 %mixed, 3
        br label %done
      done:
        %result = phi i32 [ 1, %0 ], [ %more, %again ]
        ret i32 %result
      }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("validate kernel.ll --trials 4").expect(0);
}

#[test]
fn bitcode_is_validated() {
    let (Some(folder), Some(assembler)) = (with_kernel(""), wavesim_testkit::tool("llvm-as-22")) else { return };
    let bitcode = wavesim_testkit::pipe(&mut std::process::Command::new(assembler), LEADING_ZEROS.as_bytes());
    let folder = folder.with("kernel.bc", bitcode);
    folder.run("validate kernel.bc").expect(1).says("store i8 %count");
    folder.run("validate kernel.bc --flags=-O0 --trials 2").expect(0);
}

#[test]
fn compare_says_which_side_is_wrong() {
    let Some(folder) = with_kernel(BYTE_SWAP) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --after-flags=-O3").expect(1).says("BEFORE is miscompiled");
    let found = folder.run("compare kernel.ll --after-flags=-O0 --json").expect(1).json();
    assert_eq!(found["difference"]["against_ir"], serde_json::json!({ "before": "allowed", "after": "miscompiled" }));
}

#[test]
fn compare_passes_over_poison_and_undefined_inputs_and_nothing_else() {
    let saturating = "v_add_nc_i32 v0, v0, v1 clamp";
    let assuming = "define i32 @f(i32 %a, i32 %b) {
        %both = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
        %overflows = extractvalue { i32, i1 } %both, 1
        br i1 %overflows, label %never, label %done
      never:
        unreachable
      done:
        %sum = add i32 %a, %b
        ret i32 %sum
      }";
    for (ir, status) in [(&*binary("i32", "add"), 1), (&binary("i32", "add nsw"), 0), (assuming, 0)] {
        let Some(_) = wavesim_testkit::tool("llc-22") else { return };
        with_code(ir, saturating).run("compare f.ll f.s").expect(status);
        with_code(ir, "v_sub_nc_u32 v0, v0, v1").run("compare f.ll f.s").expect(1);
    }
}
