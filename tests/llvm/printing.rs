//! `printf` and assertions. The hostcall protocol, which needs ROCm's library, is tested with Triton's.

use std::process::Command;

use serde_json::Value;

use super::{Folder, with_source};

fn printed(folder: &Folder, line: &str) -> Vec<String> {
    let run = folder.run(&format!("run {line} --json")).expect(0).json();
    assert_eq!(run["findings"], Value::Array(vec![]));
    serde_json::from_value(run["printed"].clone()).unwrap()
}

#[test]
fn formats_are_those_of_the_hosts_c_library() {
    let calls = r#"
        printf("%d %i %u %x %#o %c|%5d|%-5d|%05d|%+d|%%\n", -7, 8, -1, 255, 8, 'a', 42, 42, -42, 1);
        printf("%hhd %hu %ld %lx\n", 300, 70000, -5000000000l, -1l);
        printf("%f %.2f %e %g %G %10.3f|%-8.1e|%a\n", 1.5, 2.675, 12345.678, 0.0001, 1e-10, -3.14159, 250.0, 0.75);
        printf("%s: %8s|%-4s|%.2s\n", "a string that is longer than the fifty-six bytes of one packet", "right", "l", "cut");
        printf("%f %g, ", 1.0 / 0.0, -0.0);
        printf("one line in two calls\n");
    "#;
    let Some(folder) = with_source("k.hip", format!("__global__ void k() {{{calls}}}")) else { return };
    let folder = folder
        .with("k.cl", format!("kernel void k() {{{calls}}}"))
        .with("host.c", format!("#include <stdio.h>\nint main() {{{calls}}}"));
    wavesim_testkit::pipe(Command::new("cc").args(["-w", "host.c", "-o", "host"]).current_dir(folder.path("")), b"");
    let expected = String::from_utf8(wavesim_testkit::pipe(&mut Command::new(folder.path("host")), b"")).unwrap();
    for file in ["k.hip", "k.cl"] {
        assert_eq!(printed(&folder, &format!("{file} --block 1")), expected.lines().collect::<Vec<_>>(), "{file}");
    }
}

#[test]
fn opencl_prints_vectors() {
    let source = r#"kernel void k(float x) { printf("%.1v4hlf %v3hld %v2hhx %f\n", (float4)(x), (int3)(1, -2, 3), (uchar2)(250, 1), x); }"#;
    let Some(folder) = with_source("k.cl", source) else { return };
    assert_eq!(printed(&folder, "k.cl --block 1 --arg x=f32:0.5"), ["0.5,0.5,0.5,0.5 1,-2,3 fa,1 0.500000"]);
}

#[test]
fn lines_come_by_workgroup_barrier_and_wave_in_every_mode() {
    let source = r#"__global__ void k() {
        if (threadIdx.x % 31 == 1) printf("%d before %d\n", blockIdx.x, threadIdx.x);
        __syncthreads();
        if (threadIdx.x == 0) printf("%d after\n", blockIdx.x);
    }"#;
    let Some(folder) = with_source("k.hip", source) else { return };
    let of_group = |group| ["before 1", "before 32", "before 63", "after"].map(|rest| format!("{group} {rest}"));
    let expected: Vec<String> = (0..20).flat_map(of_group).collect();
    for mode in ["", "--functional", "--jitter 200", "--wave-size 64", "--passes schedule"] {
        assert_eq!(printed(&folder, &format!("k.hip --groups 20 --block 64 {mode}")), expected, "{mode}");
    }
    folder.run("run k.hip --block 64").says("Printed\n  0 before 1\n");
}

#[test]
fn what_is_printed_is_compared() {
    let source = r#"__global__ void k(int *out) { out[threadIdx.x] = 1; printf("lane %d\n", threadIdx.x + SHIFT); }"#;
    let Some(folder) = with_source("k.hip", source) else { return };
    folder.run("compare k.hip --block 4 -DSHIFT=0 --after-flags=-O1").expect(0);
    folder
        .run("compare k.hip --block 4 --before-flags=-DSHIFT=0 --after-flags=-DSHIFT=1")
        .expect(1)
        .says("printed line `lane 0`");
}

const ASSERTING: &str = "#include <hip/hip_runtime.h>
__global__ void k(int *out, int n) {
#ifdef CONDITION
  assert(CONDITION);
#endif
  if (threadIdx.x < n) out[threadIdx.x] = VALUE;
}
";

#[test]
fn a_failed_assertion_is_a_fault_at_its_line() {
    let Some(folder) = with_source("k.hip", ASSERTING) else { return };
    let failed = folder.run("run k.hip -DCONDITION=n>8 -DVALUE=1 --block 32 --arg n=i32:3").expect(3);
    failed.says("Device-side assertion `CONDITION' failed").says("--> k.hip:4");
}

#[test]
fn made_up_inputs_that_trip_an_assertion_are_set_aside() {
    let Some(folder) = with_source("k.hip", ASSERTING) else { return };
    let compare = |before: &str, after: &str| {
        folder
            .run_with(
                &["compare", "k.hip", "--block=32", "--json", "--before-flags", before, "--after-flags", after],
                b"",
            )
            .json()
    };
    // The sides agree only where the assertion holds.
    let odd = compare("-DCONDITION=n%2==1 -DVALUE=1", "-DVALUE=n%2");
    assert!(
        odd["verdict"] == "equal" && odd["trials_discarded"].as_u64() > Some(0) && odd["before"]["fault"].is_null(),
        "{odd}"
    );
    assert_eq!(compare("-DVALUE=1", "-DCONDITION=n%2==1 -DVALUE=1")["verdict"], "differs");
    assert_eq!(compare("-DCONDITION=n*n==15129 -DVALUE=1", "-DVALUE=2")["verdict"], "inconclusive");
}
