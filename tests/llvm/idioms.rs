//! The idioms of LLVM's tests: callees that are only declared, inline assembly, and volatile accesses.

use crate::with_kernel;

/// Asserts that `right` is equal to itself in every build, and differs once `from` is replaced by `to`.
#[track_caller]
fn judge(right: &str, from: &str, to: &str, difference: &str) {
    let Some(folder) = with_kernel(right) else { return };
    for flags in ["-O3", "-global-isel"] {
        folder.run(&format!("compare kernel.ll --before-flags=-O0 --after-flags={flags} --trials 6")).expect(0);
    }
    assert!(right.contains(from));
    folder.with("wrong.ll", right.replace(from, to)).run("compare kernel.ll wrong.ll").expect(1).says(difference);
}

const CALLS: &str = "
declare i32 @ext(i32, i8)
declare void @sink(<34 x i32>)
define i32 @f(i32 %x, i8 %narrow) {
  %y = call i32 @ext(i32 %x, i8 %narrow)
  %wide = insertelement <34 x i32> zeroinitializer, i32 %y, i32 33
  call void @sink(<34 x i32> %wide)
  %r = add i32 %y, %x
  ret i32 %r
}";

#[test]
fn a_call_and_its_arguments_are_outputs() {
    judge(CALLS, "i32 %y, i32 33", "i32 %x, i32 33", "argument %0[33] of `sink`");
    judge(CALLS, "call void @sink(<34 x i32> %wide)", "", "a call of `sink`");
}

#[test]
fn a_callee_returns_a_function_of_its_arguments() {
    let pure = "declare i32 @ext(i32) memory(none) nounwind willreturn
        define i32 @f(i32 %x, i32 %y) {
          %a = call i32 @ext(i32 %x)
          %b = call i32 @ext(i32 %x)
          %r = add i32 %a, %b
          ret i32 %r
        }";
    judge(pure, "%b = call i32 @ext(i32 %x)", "%b = call i32 @ext(i32 %y)", "differs");
}

#[test]
fn a_tail_call_returns_to_the_caller() {
    let tail = "declare float @ext(float)
        define float @f(float %x) {
          %twice = fmul float %x, 2.0
          %y = tail call float @ext(float %twice)
          ret float %y
        }";
    judge(tail, "2.0", "4.0", "differs");
}

#[test]
fn what_a_callee_does_to_the_stack_is_unknown() {
    let ir = "declare void @fill(ptr addrspace(5))
        define i32 @f() {
          %slot = alloca i32, addrspace(5)
          call void @fill(ptr addrspace(5) %slot)
          %x = load i32, ptr addrspace(5) %slot
          ret i32 %x
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0").expect(3).says("`fill` is only declared");
}

#[test]
fn the_operands_of_inline_assembly_are_outputs() {
    let ir = r#"define amdgpu_kernel void @k(i32 %x) {
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %given = call i32 asm sideeffect "; def $0", "=s"()
          %odd = trunc i32 %id to i1
          br i1 %odd, label %some, label %all
        some:
          %y = mul i32 %given, 5
          call void asm sideeffect "; use $0", "v"(i32 %y)
          br label %all
        all:
          call void asm sideeffect "; use $0, $1", "s,v"(i32 %x, i32 %id)
          ret void
        }"#;
    judge(ir, "%given, 5", "%given, 6", "operand 0 of `; use $`");
}

#[test]
fn a_volatile_access_counts_even_if_it_leaves_no_trace() {
    let ir = "define void @f(ptr addrspace(1) %p, <8 x i32> %x, i32 %y) {
          %unused = load volatile i32, ptr addrspace(1) %p
          store volatile i32 7, ptr addrspace(1) %p
          store volatile <8 x i32> %x, ptr addrspace(1) %p
          ret void
        }";
    judge(ir, "i32 7", "i32 8", "a volatile store");
    judge(ir, "%unused = load volatile i32, ptr addrspace(1) %p", "", "a volatile load");
}

#[test]
fn a_flag_may_be_polled_any_number_of_times() {
    let polling = |times: u32| {
        format!(
            "s_mov_b32 s4, {times}
             .Lagain:
             global_load_b32 v2, v[0:1], off glc dlc
             s_waitcnt vmcnt(0)
             s_sub_u32 s4, s4, 1
             s_cmp_lg_u32 s4, 0
             s_cbranch_scc1 .Lagain"
        )
    };
    crate::Folder::new().with("a.s", polling(1)).with("b.s", polling(3)).run("compare a.s b.s").expect(0);
}
