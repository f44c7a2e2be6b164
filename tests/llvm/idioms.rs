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

/// Asserts that `right` is equal to itself in every build, and that `compare` gives up for this `reason` once `from`
/// is replaced by `to`.
#[track_caller]
fn judge_with_doubt(right: &str, from: &str, to: &str, reason: &str) {
    let Some(folder) = with_kernel(right) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --after-flags=-O3 --trials 6").expect(0);
    assert!(right.contains(from));
    folder.with("wrong.ll", right.replace(from, to)).run("compare kernel.ll wrong.ll").expect(3).says(reason);
}

#[test]
fn the_values_that_go_through_an_undefined_pointer_are_compared() {
    let ir = "define void @keep(<2 x i32> %pair) noinline {
          store volatile <2 x i32> %pair, ptr addrspace(1) poison
          ret void
        }
        define amdgpu_kernel void @k(<2 x i32> %pair) {
          %loaded = load volatile <2 x i32>, ptr addrspace(1) poison
          %sum = add <2 x i32> %pair, %loaded
          %stored = shufflevector <2 x i32> %sum, <2 x i32> poison, <2 x i32> <i32 0, i32 1>
          store volatile <2 x i32> %stored, ptr addrspace(1) poison
          ret void
        }";
    judge_with_doubt(ir, "add <2 x i32>", "sub <2 x i32>", "poison or undef");
    judge_with_doubt(ir, "<i32 0, i32 1>", "<i32 1, i32 0>", "poison or undef");
}

#[test]
fn an_undefined_pointer_raises_no_alarm_in_a_callee_or_in_scratch() {
    let ir = "define void @keep(i32 %x) noinline {
          store volatile i32 %x, ptr addrspace(1) poison
          ret void
        }
        define amdgpu_kernel void @calls(i32 %x) {
          call void @keep(i32 %x)
          ret void
        }
        define amdgpu_kernel void @private(i32 %x) {
          store volatile i32 %x, ptr addrspace(5) poison
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("check kernel.ll").expect(0).says("no findings in 3 entries");
}

#[test]
fn a_kernel_may_store_at_null() {
    let ir = "define amdgpu_kernel void @k(i32 %x) {
          %y = mul i32 %x, 3
          store i32 %y, ptr addrspace(1) null
          ret void
        }";
    judge(ir, "%x, 3", "%x, 5", "the memory at null");
}

#[test]
fn a_kernel_that_writes_only_lds_is_compared_on_that() {
    let ir = "@table = addrspace(3) global [1024 x i32] poison
        define amdgpu_kernel void @k(i32 %x) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %at = getelementptr i32, ptr addrspace(3) @table, i32 %id
          %y = add i32 %x, %id
          store i32 %y, ptr addrspace(3) %at
          ret void
        }";
    judge_with_doubt(ir, "add i32", "sub i32", "different values in LDS");
}

#[test]
fn stored_floats_may_be_different_nans() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          store float 0x7FF8000000000000, ptr addrspace(1) %out
          ret void
        }";
    for ir in [ir.to_owned(), ir.replace("store", "store volatile")] {
        let Some(folder) = with_kernel(&ir) else { return };
        let other = |bits| ir.replace("0x7FF8000000000000", bits);
        let folder =
            folder.with("nan.ll", other("0xFFFC000000000000")).with("infinity.ll", other("0x7FF0000000000000"));
        folder.run("compare kernel.ll nan.ll").expect(0);
        folder.run("compare kernel.ll infinity.ll").expect(1);
    }
    let integers = ir.replace("float 0x7FF8000000000000", "i32 -1");
    judge(&integers, "-1", "-2", "differs");
}

#[test]
fn rounding_that_the_ir_leaves_open_is_no_alarm() {
    let ir = "define float @f(float %x) {
          %y = fmul arcp float %x, 3.0
          ret float %y
        }";
    judge_with_doubt(ir, "3.0", "0x4008000020000000", "lets the compiler choose the rounding");
    judge(ir, "3.0", "3.5", "differs");
    judge(&ir.replace("arcp", ""), "3.0", "0x4008000020000000", "differs");
}

#[test]
fn float_atomics_may_be_summed_in_any_order() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(3) %sum) {
          %old = atomicrmw fadd ptr addrspace(3) %sum, float 0x3FB99999A0000000 monotonic
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --block 64").expect(3).says("choose the rounding");
}

#[test]
fn the_address_of_the_code_is_no_alarm() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %pc = call i64 @llvm.amdgcn.s.getpc()
          store i64 %pc, ptr addrspace(1) %out
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0").expect(3).says("differ between builds");
}

#[test]
fn a_volatile_load_of_the_dispatch_packet_may_be_a_scalar_one() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
          %field = getelementptr i8, ptr addrspace(4) %packet, i64 4
          %sizes = load volatile i32, ptr addrspace(4) %field, align 4
          store i32 %sizes, ptr addrspace(1) %out
          ret void
        }";
    judge(ir, "i64 4", "i64 8", "differs");
}

#[test]
fn a_symbol_in_a_dual_issue_pair_is_no_demangled_name() {
    let pair = "v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, table@abs32@lo";
    crate::Folder::new().with("pair.s", pair).run("run pair.s").expect(0);
}

#[test]
fn an_undefined_pointer_is_not_mistaken_for_the_buffer_in_its_register() {
    // At -O0 the undefined address is in the registers that hold `out`.
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
          %high = shl i32 %x, %y
          %field = lshr i32 %high, %y
          store i32 %field, ptr addrspace(1) %out
          store volatile i32 %high, ptr addrspace(1) poison
          ret void
        }";
    judge_with_doubt(ir, "volatile i32 %high", "volatile i32 %field", "poison or undef");
}

#[test]
fn a_kernel_s_pointer_into_scratch_leads_nowhere() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(5) %private) {
          store volatile i32 7, ptr addrspace(5) %private
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("check kernel.ll").expect(0);
}

#[test]
fn a_pointer_is_as_aligned_as_the_ir_says() {
    // -O0 reads the bytes one by one, and -O3 with a scalar load. The assembly keeps the IR from having a meaning.
    let ir = r#"define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
          %bytes = load <16 x i8>, ptr addrspace(1) %in, align 16
          store <16 x i8> %bytes, ptr addrspace(1) %out, align 16
          call void asm "s_nop 0", ""()
          ret void
        }"#;
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --block 1").expect(0);
}

#[test]
fn memory_that_the_ir_never_wrote_is_no_hazard_of_a_build() {
    let ir = "@table = addrspace(3) global [1024 x i32] undef
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %from = getelementptr i32, ptr addrspace(3) @table, i32 %id
          %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
          %x = load i32, ptr addrspace(3) %from
          store i32 %x, ptr addrspace(1) %to
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --block 32").expect(0).says("warning[unset-data]");
    assert!(folder.run("compare kernel.ll --before-flags=-O0 --block 32 --json").json()["basis"].is_string());
    folder.run("check kernel.ll --block 32").expect(1);
}

#[test]
fn an_undefined_argument_is_no_alarm() {
    let ir = "declare amdgpu_gfx i32 @mix(<4 x i32>, i32)
        define amdgpu_ps float @f(i32 inreg %x) {
          %first = call amdgpu_gfx i32 @mix(<4 x i32> undef, i32 %x)
          %second = call amdgpu_gfx i32 @mix(<4 x i32> undef, i32 %first)
          %result = bitcast i32 %second to float
          ret float %result
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0").expect(3).says("passes one to a call");
}

#[test]
fn a_volatile_store_may_be_rounded_as_the_ir_allows() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
          %ratio = fdiv float %a, %b, !fpmath !{float 2.5}
          store volatile float %ratio, ptr addrspace(1) %out
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --block 1").expect(3).says("choose the rounding");
}

#[test]
fn the_order_of_float_atomics_and_the_fate_of_a_signalling_nan_raise_no_alarm() {
    let ir = "declare float @llvm.amdgcn.ds.fadd(ptr addrspace(3), float, i32, i32, i1)
        define amdgpu_kernel void @sums(ptr addrspace(1) %out, ptr addrspace(3) %first, ptr addrspace(3) %second) {
          %old = atomicrmw fadd ptr addrspace(3) %first, float 42.0 monotonic
          %sum = call float @llvm.amdgcn.ds.fadd(ptr addrspace(3) %second, float %old, i32 0, i32 0, i1 false)
          store float %sum, ptr addrspace(1) %out
          ret void
        }
        define <2 x half> @clamps(float %x) {
          %sum = fadd float %x, 1.0
          %halves = bitcast float %sum to <2 x half>
          %above = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %halves, <2 x half> zeroinitializer)
          %within = call <2 x half> @llvm.minnum.v2f16(<2 x half> %above, <2 x half> splat (half 1.0))
          ret <2 x half> %within
        }";
    let Some(folder) = with_kernel(ir) else { return };
    let done = folder.run("compare kernel.ll --before-flags=-O0 --after-flags=-O3 --block 64 --effort 0");
    assert!(matches!(done.status, 0 | 3), "{}{}", done.stdout, done.stderr);
}

#[test]
fn undef_in_float_arithmetic_leaves_only_its_own_element_open() {
    let ir = |known: &str, open: &str| {
        format!(
            "define <2 x float> @f(<2 x float> %x, <2 x float> %y, i1 %c) {{
               %chosen = select i1 %c, <2 x float> <float {known}, float {open}>, <2 x float> %y
               %sum = fadd <2 x float> %chosen, %x
               ret <2 x float> %sum
             }}"
        )
    };
    let Some(folder) = with_kernel(ir("1.0", "undef")) else { return };
    let folder = folder.with("refined.ll", ir("1.0", "2.0")).with("wrong.ll", ir("4.0", "2.0"));
    folder.run("compare kernel.ll refined.ll --effort 0").expect(0).says("the IR allows both values");
    folder.run("compare kernel.ll wrong.ll --effort 0").expect(1).says("First difference: v0");
}

/// An index past the end gives poison, for which one build stores a register that it never wrote.
#[test]
fn a_store_of_poison_is_no_alarm_even_if_it_is_volatile() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out, <2 x i64> %pair, i32 %index) {
          %element = extractelement <2 x i64> %pair, i32 %index
          store volatile i64 %element, ptr addrspace(1) %out
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    let options = "--block 32 --effort 0";
    folder.run(&format!("compare kernel.ll --after-flags=-O0 {options}")).expect(0).says("warning[unset-data]");
    let with_earlier =
        |value| ir.replace("store", &format!("store volatile i64 {value}, ptr addrspace(1) %out\nstore"));
    let folder = folder.with("one.ll", with_earlier(1)).with("two.ll", with_earlier(2));
    folder.run(&format!("compare one.ll two.ll {options}")).expect(1).says("lane 0  global_store_b64");
}

/// A load of an `i7` is poison if the byte has its top bit set.
#[test]
fn the_ir_excuses_poison_where_all_lanes_store_to_one_place() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
          %loaded = load i7, ptr addrspace(1) %from
          %most = call i7 @llvm.umax.i7(i7 %loaded, i7 5)
          store i7 %most, ptr addrspace(1) %out
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --after-flags=-global-isel --block 32 --effort 0").expect(0);
    folder.with("wrong.ll", ir.replace("umax", "umin")).run("compare kernel.ll wrong.ll --block 32").expect(1);
}

#[test]
fn racing_volatile_stores_may_be_rounded_as_the_ir_allows() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
          store volatile float %a, ptr addrspace(1) %out
          %ratio = fdiv arcp float %a, %b, !fpmath !{float 2.5}
          store volatile float %ratio, ptr addrspace(1) %out
          ret void
        }";
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --block 32").expect(3).says("choose the rounding");
}

#[test]
fn reading_no_channel_of_an_image_gives_poison() {
    let ir = "define amdgpu_ps <2 x float> @f(<8 x i32> inreg %image, i32 %level, float %x) {
          %none = call float @llvm.amdgcn.image.getresinfo.1d.f32.i32(i32 0, i32 %level, <8 x i32> %image, i32 0, i32 0)
          %first = insertelement <2 x float> poison, float %none, i32 0
          %both = insertelement <2 x float> %first, float %x, i32 1
          ret <2 x float> %both
        }";
    let Some(folder) = with_kernel(ir) else { return };
    assert_eq!(folder.run("validate kernel.ll --json").expect(0).json()["verdict"], "equal");
}

#[test]
fn an_operand_of_inline_assembly_may_be_partly_undefined() {
    let ir = r#"define void @f(i16 %x) {
          %high_only = insertelement <2 x i16> undef, i16 %x, i32 1
          call void asm sideeffect "; use $0", "v"(<2 x i16> %high_only)
          ret void
        }"#;
    let Some(folder) = with_kernel(ir) else { return };
    folder.run("compare kernel.ll --before-flags=-mattr=-real-true16").expect(3).says("leaves a part of one undefined");
}
