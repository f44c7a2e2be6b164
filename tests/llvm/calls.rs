//! Functions as LLVM compiles them: the convention's checks and the passes.

use crate::with_kernel;

/// Functions whose prologues and epilogues have something to do.
const DEMANDING: &str = r#"
declare i32 @ext(i32)
define i32 @calls(i32 %x) {
  %y = call i32 @ext(i32 %x)
  %r = add i32 %y, %x
  ret i32 %r
}
declare amdgpu_gfx i32 @gfx_ext(i32)
define amdgpu_gfx i32 @gfx(i32 %x) {
  call void asm sideeffect "", "~{s4},~{s34},~{s50},~{s72},~{v40}"()
  %y = call amdgpu_gfx i32 @gfx_ext(i32 %x)
  %r = add i32 %y, %x
  ret i32 %r
}
define i32 @whole_wave(i32 %x) {
  %a = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %b = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %a, i32 273, i32 15, i32 15, i1 0)
  %y = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %b)
  ret i32 %y
}
define i32 @one_lane(i32 %x) {
  %y = call i32 @llvm.amdgcn.writelane(i32 1, i32 3, i32 %x)
  ret i32 %y
}
define void @realigns(i32 %n) {
  %a = alloca i32, i32 %n, align 64, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}
define i32 @diverges(i32 %x, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "", "~{v40},~{s35},~{s64},~{s30}"()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ %x, %entry ], [ %next, %loop ]
  ret i32 %r
}"#;

const BUILDS: [&str; 4] = ["-O0", "-O3", "-global-isel", "-mattr=+wavefrontsize64"];

#[test]
fn what_llc_emits_keeps_to_the_convention() {
    let Some(folder) = with_kernel(DEMANDING) else { return };
    for name in ["calls", "gfx", "whole_wave", "one_lane", "realigns", "diverges"] {
        for flags in BUILDS {
            folder
                .run(&format!("check --static kernel.ll --kernel {name} --flags={flags}"))
                .expect(0)
                .says("no findings");
        }
    }
}

#[test]
fn compare_blames_what_only_after_does() {
    let function = |body: &str| format!("f:\n{body}\nv_add_nc_u32 v0, v0, v1\ns_setpc_b64 s[30:31]");
    let wait = "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)";
    let folder = crate::Folder::new()
        .with("good.s", function(wait))
        .with("hasty.s", function(""))
        .with("clobbers.s", function(&format!("{wait}\ns_mov_b32 s36, 1")));
    folder.run("compare good.s hasty.s").expect(1).says("error[entry-wait]");
    folder.run("compare good.s clobbers.s").expect(1).says("error[not-restored]");
    folder.run("compare hasty.s hasty.s").expect(0);
    folder.run("compare clobbers.s clobbers.s").expect(0);
}

#[test]
fn a_pass_leaves_alone_a_result_that_the_function_never_names() {
    let function = "f:
        s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
        global_load_b32 v4, v[2:3], off
        s_waitcnt vmcnt(0)
        v_mul_f32 v0, v0, v4
        global_load_b32 v4, v[2:3], off offset:4
        s_waitcnt vmcnt(0)
        v_add_f32 v0, v0, v4
        s_setpc_b64 s[30:31]";
    let folder = crate::Folder::new().with("f.s", function);
    folder.run("transform f.s --passes overlap-loads -o out.s").expect(0);
    let code = String::from_utf8(folder.read("out.s")).unwrap();
    assert!(code.contains("v_add_f32") && !code.contains("v1"), "{code}");
}

#[test]
fn a_tail_call_must_restore_what_a_return_must() {
    let function = |restore: &str| {
        format!(
            ".type f,@function
             f:
             s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
             s_add_i32 s32, s32, 16
             {restore}
             s_getpc_b64 s[0:1]
             s_add_u32 s0, s0, next@rel32@lo+4
             s_addc_u32 s1, s1, next@rel32@hi+12
             s_setpc_b64 s[0:1]"
        )
    };
    let folder =
        crate::Folder::new().with("right.s", function("s_add_i32 s32, s32, -16")).with("wrong.s", function(""));
    folder.run("check --static right.s").expect(0);
    folder.run("check --static wrong.s").expect(1).says("not-restored");
}
