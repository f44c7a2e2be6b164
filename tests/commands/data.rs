//! Data is read as what it is, or refused.

use wavesim::ElementType::U32;

use crate::common::Folder;
use crate::kernels::scale;
use crate::launches::npy;

/// 64 zeros of a NumPy type such as `f8`.
fn zeros(kind: &str) -> Vec<u8> {
    let header = format!("{{'descr': '<{kind}', 'fortran_order': False, 'shape': (64,), }}");
    npy(&header, &vec![0; 64 * kind[1..].parse::<usize>().unwrap()])
}

fn typed(type_name: &str) -> String {
    scale().replace(".name: x,", &format!(".name: x, .type_name: '{type_name}',"))
}

fn run(kernel: &str, name: &str, data: &[u8]) -> crate::common::Done {
    Folder::new().with("k.s", kernel).with(name, data).run(&format!("run k.s --arg x=@{name} --arg n=i32:1"))
}

#[test]
fn an_array_of_another_type_is_refused_with_the_cure() {
    for (type_name, kind, cure) in [
        ("float*", "f8", "float32"),
        ("float4*", "f8", "float32"),
        ("float*", "i4", "float32"),
        ("double*", "f4", "float64"),
        ("half*", "f4", "float16"),
        ("int*", "i8", "int32"),
        ("uint*", "i8", "uint32"),
        ("int*", "f4", "int32"),
    ] {
        run(&typed(type_name), "x.npy", &zeros(kind)).expect(2).says(type_name).says(&format!("numpy.{cure}"));
    }
}

#[test]
fn bits_bytes_and_other_signs_pass() {
    for (type_name, kind) in [
        ("__bf16*", "u2"),
        ("ushort*", "f2"),
        ("float*", "u1"),
        ("float4*", "f4"),
        ("uint*", "i4"),
        ("uint*", "f4"),
        ("char*", "f8"),
        ("void*", "f4"),
        ("struct particle*", "f8"),
        ("float**", "u8"),
    ] {
        run(&typed(type_name), "x.npy", &zeros(kind)).expect(0);
    }
}

#[test]
fn the_name_of_a_hip_kernel_gives_its_types() {
    let kernel = scale().replace("k:\n", "NAME:\n").replace("_kernel k", "_kernel NAME").replace(": k", ": NAME");
    for name in ["_Z5scalePKfPfif", "_Z5scaleIfEvPKT_PS0_iS0_"] {
        let kernel = kernel.replace("NAME", name);
        run(&kernel, "x.npy", &zeros("f8")).expect(2).says("float const*");
        run(&kernel, "x.npy", &zeros("f4")).expect(0);
    }
}

#[test]
fn a_type_that_only_the_code_shows_gets_a_note() {
    run(&scale(), "x.npy", &zeros("f8")).expect(0).says("holds f64, but the code uses it as f32");
    assert_eq!(run(&scale(), "x.npy", &zeros("f4")).expect(0).stderr, "");
}

#[test]
fn other_formats_are_not_taken_for_raw_bytes() {
    for (name, data, complaint) in [
        ("x.npz", &b"PK\x03\x04...."[..], "numpy.load"),
        ("x", b"PK\x03\x04....", "numpy.load"),
        ("x.CSV", b"1,2,3,4\n", "numpy.loadtxt"),
        ("x.txt", b"\xef\xbb\xbfx y\r\n1.0 2e3\r\n-4 nan\r\n", "numpy.loadtxt"),
        ("x.pt", b"PK\x03\x04....", "torch.load"),
        ("x.dat", b"\x02\0\0\0\0\0\0\0{\"x\":0}", "safetensors"),
        ("x.p", b"\x80\x04\x95\0\0\0\0\0", "pickle"),
    ] {
        run(&scale(), name, data).expect(2).says(name).says(complaint);
    }
    run(&scale(), "x.bin", b"1,2,3,4\n").expect(0).says("is read as raw bytes");
    assert_eq!(run(&typed("char*"), "x.txt", b"Some words to hash.\n").expect(0).stderr, "");
}

#[test]
fn fortran_order_is_kept_on_the_way_in_and_out() {
    let data: Vec<u8> = (1..=6).flat_map(|value| (value as f32).to_le_bytes()).collect();
    let file = npy("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }", &data);
    let folder = Folder::new().with("k.s", scale()).with("x.npy", file);
    let line = "run k.s --arg x=@x.npy --arg n=i32:6 --arg scale=f32:1 --dump y=y.bin --dump x=again.npy";
    folder.run(line).expect(0).says("column by column");
    assert_eq!(folder.read("y.bin"), data);
    let again = folder.read("again.npy");
    assert!(again.ends_with(&data) && String::from_utf8_lossy(&again).contains("'fortran_order': True"));
}

#[test]
fn the_library_keeps_the_bits_of_scalars_and_the_overlap_of_views() {
    let body = "s_load_b128 s[4:7], s[0:1], 0 / s_load_b32 s8, s[0:1], 16 / s_waitcnt lgkmcnt(0) / v_mov_b32 v1, s8 / \
                global_store_b32 v0, v1, s[4:5] / global_store_b32 v0, v1, s[6:7] offset:-4";
    let (kernel, nan) = (wavesim::Kernel::new("k.s", crate::kernel("x:* y:* a:4", body)), 0xffc1_2345);
    let options = wavesim::Options::new().block([1, 1, 1]).arg("a", f32::from_bits(nan));
    let run = wavesim::run(&kernel, &options.views(vec![0; 16], [("x", U32, 0), ("y", U32, 12)])).unwrap();
    assert_eq!(run.output::<u32>("y").unwrap(), [nan, 0, nan, 0]);
}

#[test]
fn an_integer_for_a_float_gets_a_note() {
    let saxpy = |a: &str| crate::common::wavesim(&["run", "workloads/corpus/assembly/saxpy.s", "--arg", a]).expect(0);
    saxpy("a=i32:2").says("reads i32:2 as 3e-45");
    assert_eq!(saxpy("a=u32:0x40000000").stderr, "");
}
