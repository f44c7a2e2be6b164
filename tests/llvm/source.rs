//! HIP and OpenCL C as input.

use super::common::saved_forms;
use super::{Folder, with_source};

const TILED: &str = "__global__ void scale(T *out, const T *in) {
  __shared__ T tile[TILE];
  int i = blockIdx.x * TILE + threadIdx.x;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x ^ 1] * FACTOR;
}
";

fn dumped<T: bytemuck::Pod>(folder: &Folder) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&folder.read("out.bin"))
}

#[test]
fn a_whole_hip_program_runs_and_its_kernels_go_by_their_plain_names() {
    let Some(folder) = with_source("program.hip", include_str!("source/program.hip")) else { return };
    let launch =
        "--groups 2 --block 128 --arg in=f32[1024]:iota --arg out=f32[1]:zero --arg n=i32:250 --dump out=out.bin";
    let done = folder.run(&format!("run program.hip --kernel reduce {launch}")).expect(0);
    assert!(
        done.stdout.starts_with("sums::reduce<128> in program.hip") && !done.stdout.contains("error"),
        "{}",
        done.stdout
    );
    assert_eq!(dumped::<f32>(&folder), [499_500.0]);
    folder.run("run program.hip --kernel fill").expect(2).says("`fill(int*, int)` or `fill(float*)`");
    folder.run("run program.hip --kernel fill(float*) --block 32 --dump 0=out.bin").expect(0);
    assert_eq!(dumped::<f32>(&folder)[25], 5.0);
    folder.run("check program.hip --kernel fill(float*) --block 32").expect(0).says(" in fill(float*) (");
}

#[test]
fn opencl_has_its_built_in_functions() {
    let source = "kernel void k(global int *out, global const float *in, local float *shared) {
        size_t id = get_local_id(0);
        float4 four = clamp(vload4(get_global_id(0), in), 2.0f, 200.0f);
        shared[id] = dot(four, (float4)(1, 0, 0, -1));
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(out, convert_int(shared[get_local_size(0) - 1 - id]));
        atomic_max(out + 1, popcount(rotate((uint)id, 31u)) + select(0, 100, get_num_groups(0) == 2) + abs(-3));
    }";
    let Some(folder) = with_source("k.cl", source) else { return };
    let launch = "--groups 2 --block 64 --arg out=i32[2]:zero --arg in=f32[512]:iota --dump out=out.bin";
    folder.run(&format!("run k.cl {launch}")).expect(0).says("wavesim's own header stood in");
    assert_eq!(dumped::<i32>(&folder), [-1 - 3 * 49, 6 + 100 + 3]);
}

#[test]
fn opencl_saturates_and_works_across_a_sub_group() {
    let source = "kernel void k(global int *out) {
        int id = get_local_id(0), sum = sub_group_reduce_add(id), most = sub_group_reduce_max(-id);
        atomic_fetch_add((global atomic_int *)out, 1);
        if (id != 33) return;
        uchar4 bytes = convert_uchar4_sat_rte((float4)(-id, 2.5f, 10 * id, NAN));
        vstore8((int8)(sum, most, get_sub_group_size(), as_int(bytes), convert_int_sat(id * 1e9f), add_sat((char)id, (char)100),
                       mul_hi(id << 16, -65536), 2 * any((int3)(id, 1, 2) > 9) + all((int3)(id, 1, 2) > 9)), 0, out + 1);
    }";
    let Some(folder) = with_source("k.cl", source) else { return };
    folder.run("run k.cl --flags=-cl-std=CL2.0 --block 37 --arg out=i32[9]:zero --dump out=out.bin").expect(0);
    assert_eq!(dumped::<i32>(&folder), [37, (32..37).sum(), -32, 5, 0x00ff_0200, i32::MAX, 127, -33, 2]);
}

#[test]
fn hip_rounds_in_the_direction_that_is_asked_for() {
    let source = "__global__ void k(int4 *out, float x) {
        *out = make_int4(__float2int_rn(x), __float2int_rd(x), __double2ll_ru(x), lroundf(x));
    }";
    let Some(folder) = with_source("k.hip", source) else { return };
    folder.run("run k.hip --block 1 --arg x=f32:-2.5 --dump out=out.bin").expect(0);
    assert_eq!(dumped::<i32>(&folder), [-2, -3, -2, -3]);
}

#[test]
fn two_files_or_two_sets_of_macros_are_compared() {
    let Some(folder) = with_source("a.hip", TILED) else { return };
    let folder = folder
        .with("b.hip", TILED.replace("* FACTOR", "+ tile[threadIdx.x ^ 1]"))
        .with("racy.hip", TILED.replace("__syncthreads();", "").replace("^ 1", "^ 32"));
    let compare = |rest: &str| folder.run(&format!("compare {rest} -DT=int -D TILE=64 --block 64"));
    compare("a.hip b.hip -DFACTOR=2").expect(0);
    compare("a.hip b.hip --flags=-DFACTOR=3").expect(1).says("differs");
    compare("a.hip --before-flags=-DFACTOR=2 --after-flags=-DFACTOR=4").expect(1).says("differs");
    compare("a.hip racy.hip -DFACTOR=2").expect(1).says("hazard").says("--> racy.hip:6");
}

#[test]
fn a_sweep_varies_the_tile_with_the_launch() {
    let side = |tile| format!(r#"(flags: "-DT=int -DFACTOR=3 -DTILE={tile}", block: "{tile}", groups: "1024/{tile}")"#);
    let suite = format!(
        r#"(cases: [(name: "tile", both: (file: "k.hip"), before: {}, after: {}, axes: {{"tile": [64, 256]}})])"#,
        side("32"),
        side("{tile}")
    );
    let Some(folder) = with_source("k.hip", TILED) else { return };
    let results = folder.with("suite.ron", suite).run("sweep suite.ron --json").expect(0).json();
    let rows = results["rows"].as_array().unwrap();
    assert!(rows.len() == 2 && rows.iter().all(|row| row["verdict"] == "equal"), "{results}");
    assert_ne!(rows[0]["after"]["cycles"], rows[1]["after"]["cycles"]);
}

#[test]
fn source_is_known_by_its_text_however_it_is_saved() {
    let source = "__global__ void k(int *out) {\n  out[threadIdx.x] = blockDim.x;\n}\n";
    let Some(folder) = with_source("unused", "") else { return };
    for saved in saved_forms(source) {
        folder
            .run_with(&["run", "-", "--block", "3", "--dump", "out=out.bin"], &saved)
            .expect(0)
            .says("out[threadIdx.x] =");
        assert_eq!(dumped::<i32>(&folder), [3; 3]);
    }
}

#[test]
fn a_file_with_its_own_definitions_needs_no_header() {
    let source = "#define __global__ __attribute__((global))
        struct dim3 { int x; };
        extern \"C\" __global__ void k(int *out) { out[__builtin_amdgcn_workitem_id_x()] = dim3{7}.x; }";
    let Some(folder) = with_source("k.hip", source) else { return };
    assert!(!folder.run("run k.hip --block 1 --dump 0=out.bin").expect(0).stderr.contains("own header"));
    assert_eq!(dumped::<i32>(&folder), [7]);
}

#[test]
fn mistakes_are_named() {
    for (name, source, message) in [
        ("k.hip", "__global__ void k(int *p) {\n  *p = nothing;\n}", "k.hip:2"),
        ("k.hip", "__device__ int f();\n__global__ void k(int *p) { *p = f(); }", "calls `f`, which is not defined"),
        ("k.hip", "template <int N> __global__ void k(int *p) { *p = N; }", "has no kernel"),
        ("k.hip", "#include <rocwmma/rocwmma.hpp>\n", "ROCm was not found"),
        ("k.cl", "kernel void k(global float *p) { *p = lgamma(*p); }", "calls `lgamma`, which is not defined"),
    ] {
        let Some(folder) = with_source(name, source) else { return };
        folder.run(&format!("run {name} --flags=-nogpulib")).expect(2).says(message);
    }
}
