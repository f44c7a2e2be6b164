//! Arguments, data files and launch files.

use crate::common::{Folder, saved_forms};
use crate::kernels::scale;

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn folder() -> Folder {
    Folder::new().with("k.s", scale()).with("x.bin", floats(&[1.0, 2.0, 3.0, 4.0]))
}

const SCALARS: &str = "--arg n=i32:4 --arg 3=f32:-0.5";
const RESULT: [f32; 4] = [-0.5, -1.0, -1.5, -2.0];

/// Such a file is mapped, not read.
#[test]
fn a_large_file_can_be_both_an_input_and_its_own_dump() {
    let count = 5 << 20;
    let data = [floats(&[1.0, 2.0, 3.0, 4.0]), vec![7; 4 * (count - 4)]].concat();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({count},), }}\n");
    for (name, file) in [("x.bin", data.clone()), ("x.npy", npy(&header, &data))] {
        let folder = folder().with(name, file);
        folder.run(&format!("run k.s --arg x=@{name} --arg y=@{name} {SCALARS} --dump y={name}")).expect(0);
        assert!(folder.read(name).ends_with(&[&floats(&RESULT), &data[16..]].concat()), "{name}");
    }
}

#[test]
fn raw_and_numpy_files_go_in_and_out() {
    let big_endian: Vec<u8> = [1.0_f32, 2.0, 3.0, 4.0].iter().flat_map(|value| value.to_be_bytes()).collect();
    let folder =
        folder().with("x.npy", npy("{'descr': '>f4', 'fortran_order': False, 'shape': (2, 2), }\n", &big_endian));
    folder.run(&format!("run k.s --arg x=@x.bin {SCALARS} --dump y=y.bin")).expect(0);
    assert_eq!(folder.read("y.bin"), floats(&RESULT));

    folder.run(&format!("run k.s --arg x=@x.npy --arg y=@x.npy {SCALARS} --dump 1=y.npy")).expect(0);
    let written = folder.read("y.npy");
    let (header, data) = written.split_at(128);
    let header = String::from_utf8_lossy(header).replace(' ', "");
    assert!(header.contains("{'descr':'<f4','fortran_order':False,'shape':(2,2"), "{header}");
    assert_eq!(data, floats(&RESULT));
}

#[test]
fn damaged_numpy_files_are_refused() {
    for (file, complaint) in [
        (npy("{'descr': '<f4', 'fortran_order': False, 'shape': (9,), }", &[0; 8]), "promises 36 bytes"),
        (npy("{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296), }", &[]), "x.npy"),
        (npy("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,), }", &[0; 4]), "records"),
        (npy("{'descr': '<U1', 'fortran_order': False, 'shape': (1,), }", &[0; 4]), "`<U1`"),
        (npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", &[0; 8]), "`|O`"),
        (b"\x93NUMPY\x01\x00\xff".to_vec(), "cut short"),
        (b"1, 2, 3".to_vec(), "not a NumPy file"),
    ] {
        folder().with("x.npy", file).run("run k.s --arg x=@x.npy").expect(2).says("x.npy").says(complaint);
    }
}

#[test]
fn a_launch_file_reads_the_same_however_it_is_saved_and_options_override_it() {
    let text = r#"( // A comment ends with its line.
        version: 1,
        block: [32],
        args: {"x": "@x.bin", "n": "i32:4", "scale": "f32:7"},
        dump: {"y": "y.bin"},
    )"#;
    for bytes in saved_forms(text) {
        let folder = folder().with("l.ron", bytes);
        folder.run("run k.s --launch l.ron --arg scale=f32:-0.5").expect(0);
        assert_eq!(folder.read("y.bin"), floats(&RESULT));
    }
}

#[test]
fn mistakes_in_a_launch_file_are_named() {
    let run = |text: &str| folder().with("l.ron", text).run("run k.s --launch l.ron").expect(2);
    run("(version: 2, novelty: 1)").says("version 2");
    run("Launch(novelty: new, args: {}, version: 3)").says("version 3");
    run("(\nblok: [32])").says("l.ron:2").says("`block`");
    run("(\n\nargs: {\"n\": \"u8:300\"})").says("l.ron:3").says("300 does not fit in u8");
}

#[test]
fn arguments_that_do_not_suit_the_kernel_are_refused() {
    for (options, complaint) in [
        ("--arg scal=f32:1", "did you mean `scale`?"),
        ("--arg 4=u32:1", "0 (x), 1 (y), 2 (n), 3 (scale)"),
        ("--arg n=u64:1", "has 4 bytes"),
        ("--arg n=f32[4]", "is a buffer"),
        ("--arg x=u32:1", "is a pointer"),
        ("--arg n=5", "has no type"),
        ("--arg n=u32:1 --arg 2=u32:2", "both by name and by position"),
        ("--dump n=n.bin", "not a buffer"),
        ("--block 64,64", "1 to 1024"),
        ("--reg s3=id", "VGPR"),
    ] {
        folder().run(&format!("run k.s {options}")).expect(2).says(complaint);
    }
}

#[test]
fn a_fault_leaves_an_old_dump_alone() {
    let folder = folder().with("y.bin", "old");
    folder.run("run k.s --arg x=@x.bin --arg n=i32:5 --dump y=y.bin").expect(3).says("argument 0 (x)");
    assert_eq!(folder.read("y.bin"), b"old");
}

#[test]
fn a_trace_has_a_row_for_each_instruction() {
    let folder = folder();
    let result = folder.run("run k.s --json --trace t.csv").expect(0).json();
    let trace = String::from_utf8(folder.read("t.csv")).unwrap();
    assert_eq!(result["instructions"], trace.lines().count() - 1);
}

#[test]
fn lds_that_is_used_but_not_declared_is_supplied_with_a_note() {
    let body = "v_lshlrev_b32 v1, 2, v0 / ds_store_b32 v1, v0 offset:128 / s_waitcnt lgkmcnt(0)";
    let done = Folder::new().with("k.s", crate::bare_kernel(body)).run("run k.s --json").expect(0).says("--lds");
    assert_eq!(done.json()["launch"]["lds_bytes"], 256);
}
