//! `wavesim bisect`, on faults that each stage of its search must find.

use crate::{BYTE_SWAP, LEADING_ZEROS, SIGNED_CHOICE, with_kernel};

/// The call promises falsely that it changes no memory, so the first pass to merge loads goes wrong.
const FALSE_PROMISE: &str = "
define internal void @double(ptr addrspace(1) %at, i32 %old) noinline {
  atomicrmw add ptr addrspace(1) %at, i32 %old monotonic
  ret void
}
define amdgpu_kernel void @reload(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %old = load i32, ptr addrspace(1) %at
  call void @double(ptr addrspace(1) %at, i32 %old) memory(none)
  br label %again
again:
  %reloaded = load i32, ptr addrspace(1) %at
  %tripled = mul i32 %reloaded, 3
  store i32 %tripled, ptr addrspace(1) %at
  ret void
}";

#[test]
fn names_a_pass_that_the_limit_does_not_reach() {
    let Some(folder) = with_kernel(SIGNED_CHOICE) else { return };
    let found = folder.run("bisect kernel.ll --json").expect(1).json();
    assert_eq!(found["pass"], "detect-dead-lanes");
    assert!(
        found["change"].as_str().unwrap().lines().any(|line| line.starts_with("+dead") && line.contains("V_ADD_F16"))
    );
}

#[test]
fn names_a_pass_that_the_limit_reaches_in_a_module_of_several_kernels() {
    let Some(folder) = with_kernel(format!("{LEADING_ZEROS}{FALSE_PROMISE}")) else { return };
    folder.run("bisect kernel.ll --kernel reload").expect(1).says("early-cse: the results change").says("-%reloaded =");
}

#[test]
fn names_instruction_selection() {
    let Some(folder) = with_kernel(LEADING_ZEROS) else { return };
    assert_eq!(folder.run("bisect kernel.ll --json").expect(1).json()["pass"], "amdgpu-isel");
}

#[test]
fn a_reference_that_is_right_only_when_it_optimises_finishes_no_splice() {
    let Some(folder) = with_kernel(include_str!("../../workloads/corpus/miscompiled/byte-swap-i64.ll")) else { return };
    let found = folder.run("bisect kernel.ll --before-flags=-O3 --after-flags=-O0 --block 32 --json").expect(1).json();
    assert_eq!(found["pass"], "amdgpu-isel");
}

#[test]
fn names_a_stretch_where_no_pass_can_be_left_out() {
    let Some(folder) = with_kernel(BYTE_SWAP) else { return };
    folder.run("bisect kernel.ll --block 32").expect(1).says("no single pass").says("register-coalescer");
}

#[test]
fn names_no_pass_where_the_results_agree() {
    let Some(folder) = with_kernel(BYTE_SWAP) else { return };
    let found = folder.run("bisect kernel.ll --flags=-mattr=-real-true16 --json").expect(0).json();
    assert_eq!(found.get("pass"), Some(&serde_json::Value::Null));
}

#[test]
fn a_hazard_counts_as_a_change() {
    let Some(folder) = with_kernel(include_str!("fence-in-loop.ll")) else { return };
    let found = folder.run("bisect kernel.ll --json").expect(1).json();
    assert_eq!(found["comparison"]["verdict"], "hazard");
    assert!(found["pass"].is_string() || !found["suspects"][0].is_null(), "{found}");
}

#[test]
fn searches_between_two_sets_of_flags() {
    let Some(folder) = with_kernel(SIGNED_CHOICE) else { return };
    let found = folder.run("bisect kernel.ll --before-flags=-mattr=-real-true16 --json").expect(1).json();
    assert_eq!(found["pass"], "detect-dead-lanes");
}

#[test]
fn searches_mir_from_where_it_stands() {
    let Some(folder) = with_kernel(SIGNED_CHOICE) else { return };
    let mut llc = std::process::Command::new("llc-22");
    llc.args(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-stop-before=detect-dead-lanes"]);
    let folder = folder.with("kernel.mir", wavesim_testkit::pipe(&mut llc, SIGNED_CHOICE.as_bytes()));
    let line =
        "bisect kernel.mir --before-flags=-start-after=detect-dead-lanes --after-flags=-start-before=detect-dead-lanes";
    folder.run(line).expect(1).says("detect-dead-lanes: the results change");
    folder.run("bisect kernel.mir").expect(0).says("no pass");
}

#[test]
fn finds_the_function_that_changes() {
    let functions = "
        define internal void @double(ptr addrspace(1) %at, i32 %old) noinline {
          atomicrmw add ptr addrspace(1) %at, i32 %old monotonic
          ret void
        }
        define i32 @reload(ptr addrspace(1) %at) {
          %old = load i32, ptr addrspace(1) %at
          call void @double(ptr addrspace(1) %at, i32 %old) memory(none)
          br label %again
        again:
          %reloaded = load i32, ptr addrspace(1) %at
          ret i32 %reloaded
        }";
    let Some(folder) = with_kernel(functions) else { return };
    folder.run("bisect kernel.ll --trials 2").expect(1).says("early-cse: the results change").says("this is `reload`");
}

#[test]
fn refuses_assembly() {
    let Some(folder) = with_kernel("s_endpgm") else { return };
    folder.run("bisect kernel.ll").expect(2).says("needs LLVM IR");
}

#[test]
fn finds_a_fault_that_the_unoptimised_build_shares() {
    let quotient = "
        define i32 @quotient(i16 %a, i16 %b) {
          %x = sext i16 %a to i32
          %y = sext i16 %b to i32
          %q = sdiv i32 %x, %y
          ret i32 %q
        }";
    let Some(folder) = with_kernel(quotient) else { return };
    let found = folder.run("bisect kernel.ll --json --trials 20").expect(1).json();
    assert_eq!([&found["comparison"]["verdict"], &found["validation"]["verdict"]], ["differs"; 2]);
    assert_eq!(found["pass"], "amdgpu-isel", "{found}");
}

#[test]
fn finds_a_fault_of_the_selector_that_every_level_shares() {
    let Some(folder) = with_kernel(include_str!("../../workloads/corpus/miscompiled/odd-wide-vector.ll")) else {
        return;
    };
    folder.run("bisect kernel.ll --trials 4").expect(1).says("amdgpu-isel: the code departs from the IR");
}
