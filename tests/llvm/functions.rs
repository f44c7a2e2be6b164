//! Functions and shaders are compared by their signatures.

use crate::common::{Done, Folder};
use crate::with_kernel;

const LEVELS: &str = "compare kernel.ll --functional --before-flags=-O0 --after-flags=-O3";

/// Each of these has one `xor` that a result depends on.
const FUNCTIONS: &str = r#"
define i1 @flag(i1 %a, i1 %b) {
  %r = xor i1 %a, %b
  ret i1 %r
}
define signext i8 @extended(i8 signext %a, i8 inreg %b) {
  %x = xor i8 %a, %b
  %r = ashr i8 %x, 1
  ret i8 %r
}
define amdgpu_gfx { half, <3 x i16> } @packed(half %h, <3 x i16> %a, <3 x i16> %b) {
  %x = xor <3 x i16> %a, %b
  %s = insertvalue { half, <3 x i16> } poison, half %h, 0
  %r = insertvalue { half, <3 x i16> } %s, <3 x i16> %x, 1
  ret { half, <3 x i16> } %r
}
define fastcc i64 @on_stack(<31 x i32> %filler, ptr addrspace(1) %p, ptr addrspace(5) byval(i64) %copy) {
  %a = load i64, ptr addrspace(1) %p
  %b = load i64, ptr addrspace(5) %copy
  %r = xor i64 %a, %b
  ret i64 %r
}
define void @in_sret(ptr addrspace(5) sret({ i8, i32 }) %out, i8 %a, i8 %b) {
  %r = xor i8 %a, %b
  store i8 %r, ptr addrspace(5) %out
  ret void
}
define <33 x i32> @demoted(i32 %a, i32 %b) {
  %x = xor i32 %a, %b
  %r = insertelement <33 x i32> zeroinitializer, i32 %x, i32 32
  ret <33 x i32> %r
}
define void @in_lds(ptr addrspace(3) %p, i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = xor i32 %a, %id
  store i32 %r, ptr addrspace(3) %p
  ret void
}
define amdgpu_ps { i32, float } @pixel(float %unused, float %x, i32 inreg %a, i32 inreg %b) {
  %dead = fadd float %unused, 1.0
  %i = xor i32 %a, %b
  %s = insertvalue { i32, float } poison, i32 %i, 0
  %r = insertvalue { i32, float } %s, float %x, 1
  ret { i32, float } %r
}
define amdgpu_gfx i1 @behind_pointer(ptr addrspace(5) byval({ i8, i1 }) %p, i1 zeroext %b) {
  %s = load { i8, i1 }, ptr addrspace(5) %p
  %a = extractvalue { i8, i1 } %s, 1
  %r = xor i1 %a, %b
  ret i1 %r
}
define void @at_null(<4 x i32> %v, i32 %index, i32 %count) {
entry:
  %a = extractelement <4 x i32> %v, i32 %index
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  %r = xor i32 %a, %next
  store i32 %r, ptr addrspace(1) null
  ret void
}
define amdgpu_kernel void @passed_lds(ptr addrspace(3) %p, i32 %a) "amdgpu-flat-work-group-size"="1,32" {
  %old = load i32, ptr addrspace(3) %p
  %r = xor i32 %old, %a
  store i32 %r, ptr addrspace(3) %p
  ret void
}
"#;

fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS
        .lines()
        .filter(|line| line.starts_with("define"))
        .filter_map(|line| line.split('@').nth(1)?.split('(').next())
}

fn verdict(done: Done) -> String {
    done.json()["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn two_builds_of_a_function_are_equal() {
    let Some(folder) = with_kernel(FUNCTIONS) else { return };
    for name in names() {
        assert_eq!(verdict(folder.run(&format!("{LEVELS} --kernel {name} --json"))), "equal", "{name}");
    }
}

#[test]
fn a_changed_result_differs_wherever_it_is_returned() {
    let Some(folder) = with_kernel(FUNCTIONS) else { return };
    let folder = folder.with("changed.ll", FUNCTIONS.replace("= xor", "= or"));
    for name in names() {
        let done = folder.run(&format!("compare kernel.ll changed.ll --functional --kernel {name} --json"));
        assert_eq!(verdict(done), "differs", "{name}");
    }
}

/// Assembly for a function `f` with this body.
fn function(body: &str) -> String {
    format!("f:\ns_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n{body}\ns_setpc_b64 s[30:31]\n")
}

#[test]
fn one_signature_serves_both_sides() {
    let Some(folder) = with_kernel("define i32 @f(i8 %a) {\n%r = zext i8 %a to i32\nret i32 %r\n}") else { return };
    let folder = folder
        .with("right.s", function("v_mov_b32 v1, 0xff\nv_and_b32 v0, v0, v1"))
        .with("trusts-padding.s", function("s_nop 0"));
    folder.run("compare kernel.ll right.s").expect(0);
    folder.run("compare kernel.ll trusts-padding.s").expect(1).says("differs").says("%a (v0)");
}

#[test]
fn a_function_is_also_called_with_lanes_inactive() {
    let ir = "define i32 @f(i32 %a) {\n%r = call i32 @llvm.amdgcn.readfirstlane(i32 %a)\nret i32 %r\n}";
    let Some(folder) = with_kernel(ir) else { return };
    let folder = folder.with("lane-0.s", function("v_readlane_b32 s0, v0, 0\nv_mov_b32 v0, s0"));
    folder.run("compare kernel.ll lane-0.s").expect(1).says("--reg exec=-1");
    folder.run("compare kernel.ll lane-0.s --reg exec=-1").expect(0);
}

#[test]
fn an_undefined_pointer_raises_no_alarm() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n%v = load i32, ptr addrspace(1) poison\n\
              %w = load volatile i32, ptr addrspace(1) poison\nstore i32 %w, ptr addrspace(1) %p\nret void\n}";
    let Some(folder) = with_kernel(ir) else { return };
    let done = folder.run(LEVELS).says("poison or undef");
    assert_ne!(done.status, 1, "{}", done.stdout);
}

#[test]
fn with_no_signature_only_certain_results_differ() {
    let folder = Folder::new()
        .with("before.s", function("v_add_nc_u32 v2, v0, v1\nv_mul_lo_u32 v0, v2, v2"))
        .with("sgpr.s", function("s_mov_b32 s4, 1\nv_add_nc_u32 v2, v0, v1\nv_mul_lo_u32 v0, v2, v2"))
        .with("renamed.s", function("v_add_nc_u32 v1, v0, v1\nv_mul_lo_u32 v0, v1, v1"))
        .with("wrong.s", function("v_sub_nc_u32 v2, v0, v1\nv_mul_lo_u32 v0, v2, v2"));
    folder.run("compare before.s sgpr.s").expect(0);
    folder.run("compare before.s renamed.s").expect(3).says("v1 differs").says("--live-out");
    folder.run("compare before.s renamed.s --live-out v0").expect(0);
    folder.run("compare before.s wrong.s").expect(1).says("v0 of work-item");
}
