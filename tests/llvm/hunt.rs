//! `wavesim reduce` and `wavesim fuzz`.
#![cfg(unix)]

use serde_json::Value;
use wavesim_testkit::tool;

use crate::common::Folder;
use crate::{LEADING_ZEROS, script, with_kernel};

/// Only the kernel keeps this fault's store apart from those of the other work-items.
const NOISY: &str = r#"
define i32 @bystander(i32 %x) {
  ret i32 %x
}
define amdgpu_kernel void @noisy(ptr addrspace(1) %words, i32 %n) {
  %1 = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %words, i32 %1
  %word = load i32, ptr addrspace(1) %at
  %small = icmp ult i32 %1, %n
  br i1 %small, label %"do it", label %2
"do it":
  %nibble = ashr i32 %word, 28 ; This and the next are the fault.
  %field = call i32 @llvm.amdgcn.ubfe.i32(i32 %nibble, i32 0, i32 5)
  %mixed = xor i32 %field, %n
  br label %2
2:
  %result = phi i32 [ %mixed, %"do it" ], [ 7, %0 ]
  store i32 %result, ptr addrspace(1) %at
  ret void
}"#;

/// A folder whose `./llc` has this line of shell between llc and its output.
fn with_faulty_llc(filter: &str) -> Option<Folder> {
    let folder = with_kernel("")?;
    script(&folder, "llc", &format!("llc-22 \"$@\" | {filter}"));
    Some(folder)
}

fn causes<'a>(result: &'a Value, kind: &str) -> Vec<&'a Value> {
    result["causes"].as_array().unwrap().iter().filter(|cause| cause["kind"] == kind).collect()
}

#[test]
fn reduce_leaves_the_fault_alone_as_a_test_that_fails() {
    let (Some(folder), Some(_)) = (with_kernel(NOISY), tool("llvm-reduce-22")) else { return };
    let done = folder.run("reduce kernel.ll -o small.ll --trials 6").expect(0).says("3 of 12 instructions are left");
    assert!(!done.stderr.contains("llvm-reduce"), "{}", done.stderr);
    done.says("- Expected: `").says("in `amdgpu-isel`").says("; <- writes the wrong value");
    folder.run("validate small.ll --flags={run}").expect(1);
    folder.run("validate small.ll --flags=-O0 --trials 6").expect(0);
}

#[test]
fn reduce_lets_no_work_items_race() {
    // This llc breaks only the stores of kernels, so the store has to stay.
    let Some(folder) = with_faulty_llc(r"sed 's/global_store_b8\(.*s\[\)/global_store_b16\1/'") else { return };
    let folder = folder.with("kernel.ll", LEADING_ZEROS.replace("i8 -1", "i8 9"));
    folder.run("reduce kernel.ll --llc ./llc -o small.ll --trials 2").expect(0);
    let result = folder.run("validate small.ll --json --trials 2").expect(0).json();
    assert_eq!(result["set_aside"], serde_json::json!([]));
    let test = String::from_utf8(folder.read("small.ll")).unwrap();
    assert!(test.contains("workitem.id.x") || !test.contains("amdgpu_kernel"), "{test}");
}

#[test]
fn reduce_refuses_right_code_and_keeps_its_input() {
    let Some(folder) = with_kernel(LEADING_ZEROS) else { return };
    folder.run("reduce kernel.ll --flags=-O0 --trials 2 -o small.ll").expect(2).says("nothing to reduce");
    folder.run("reduce kernel.ll -o kernel.ll").expect(2);
    assert!(!folder.path("small.ll").exists() && folder.read("kernel.ll") == LEADING_ZEROS.as_bytes());
}

#[test]
fn fuzz_finds_a_planted_fault_once_and_passes_over_it_when_it_is_known() {
    let Some(folder) = with_faulty_llc("sed s/v_xor_b32/v_or_b32/") else { return };
    let found = folder.run("fuzz --llc ./llc --flags=-O3 --functions 64 --out first --json").expect(1).json();
    let test = |cause: &Value| format!("first/{}", cause["test"].as_str().unwrap());
    let planted = causes(&found, "miscompile").into_iter().filter(|cause| {
        folder.run(&format!("validate {} --llc ./llc", test(cause))).expect(1);
        folder.run(&format!("validate {} --trials 8", test(cause))).status == 0
    });
    assert!(planted.count() > 0, "{found}");
    let again =
        folder.run("fuzz --llc ./llc --flags=-O3 --functions 64 --out second --known first --json").expect(0).json();
    assert_eq!(again["wrong"], found["wrong"]);
}

#[test]
fn fuzz_gives_the_same_whether_it_is_resumed_or_sharded() {
    // This llc gives no code, which makes the campaign quick. Its failure names the function that has an `fneg`.
    let Some(folder) = with_kernel("") else { return };
    let crash = r#"name=$(awk -F'[@(]' '/^define/ { name = $2 } / = fneg / { print name; exit }' $ir)
        [ -z "$name" ] || { echo "Running pass 'Negate' on function '@$name'" >&2; kill -s ABRT $$; }"#;
    script(&folder, "llc", &format!("ir=$(mktemp -p .); cat > $ir\n{crash}\necho s_endpgm"));
    let fuzz = |more: &str| folder.run(&format!("fuzz --llc ./llc --flags=-O3 --json {more}")).expect(1).json();
    let whole = fuzz("--functions 150 --out whole --threads 1");
    assert_eq!((causes(&whole, "crash").len(), &whole["functions"]), (1, &192.into()));
    assert!(
        String::from_utf8(folder.read(&format!("whole/{}", whole["causes"][0]["test"].as_str().unwrap())))
            .unwrap()
            .contains("fneg")
    );

    fuzz("--functions 70 --out resumed");
    assert_eq!(fuzz("--functions 150 --out resumed --threads 3"), whole);
    fuzz("--functions 150 --out parts --shard 1/2");
    fuzz("--functions 150 --out parts --shard 2/2");
    assert_eq!(folder.run("fuzz --merge parts --out merged --json").expect(1).json(), whole);
    folder.run("fuzz --llc ./llc --flags=-O3 --seed 1 --out whole").expect(2).says("another seed");
    folder.run("fuzz --merge parts whole --out merged").expect(2).says("not two shards of one campaign");
}

#[test]
fn fuzz_outlives_an_llc_that_hangs() {
    let Some(folder) = with_kernel("") else { return };
    script(&folder, "llc", "if grep -q '@f1('; then exec sleep 100; fi; echo s_endpgm");
    let found =
        folder.run("fuzz --llc ./llc --flags=-O3 --functions 2 --llc-limit 2 --out finds --json").expect(1).json();
    assert_eq!((&found["failed"], &causes(&found, "hang")[0]["test"]), (&1.into(), &"1-hang.ll".into()));
}

#[test]
fn fuzz_mutates_the_users_tests() {
    // No generated function has this intrinsic, and the test's own constant is compiled rightly.
    let Some(folder) = with_faulty_llc("sed '/v_msad_u8 v0, v0, v1, v2/!s/v_msad_u8/v_sad_u8/'") else { return };
    let test = "define i32 @masked(i32 %a, i32 %b, i32 %c) {
        %sum = call i32 @llvm.amdgcn.msad.u8(i32 %a, i32 %b, i32 %c)
        ret i32 %sum
      }";
    let line = "fuzz --llc ./llc --flags=-O3 --mutate test.ll --functions 72 --shard 2/2 --out finds --json";
    let found = folder.with("test.ll", test).run(line).expect(1).json();
    assert!(causes(&found, "miscompile").iter().any(|cause| cause["features"][0] == "amdgcn.msad.u8"), "{found}");
}

#[test]
fn fuzz_refuses_flags_that_llc_does() {
    let Some(folder) = with_kernel("") else { return };
    folder.run("fuzz --out finds --flags=-no-such-flag").expect(2).says("no-such-flag");
    folder.run("fuzz --out finds --mutate absent").expect(2).says("absent");
    assert!(!folder.path("finds").exists());
}
