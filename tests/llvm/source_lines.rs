//! The profile by line of source, and the lines that faults and findings name.

use std::process::Command;

use serde_json::Value;

use super::{Folder, line_with, with_source};

const KERNEL: &str = r#"#include "library/maths.h"
#include "own.h"
extern "C" __attribute__((global)) void k(float *out, const float *in) {
  int i = __builtin_amdgcn_workitem_id_x();
  float x = in[i]; // loads
  float y = library_cube(x); // calls the library
  out[i] = own_root(y);
}
"#;

fn project() -> Option<Folder> {
    let function =
        |name, body| format!("__attribute__((device)) inline float {name}(float x) {{\n  return {body};\n}}\n");
    let folder = with_source("k.hip", KERNEL)?.with("own.h", function("own_root", "__builtin_sqrtf(x)"));
    std::fs::create_dir(folder.path("library")).unwrap();
    Some(folder.with("library/maths.h", function("library_cube", "x * x * x + 1")))
}

fn compile(folder: &Folder, flags: &str) {
    let mut clang = Command::new("clang-22");
    clang.args([
        "-xhip",
        "--offload-arch=gfx1100",
        "--cuda-device-only",
        "--no-gpu-bundle-output",
        "-nogpulib",
        "-nogpuinc",
    ]);
    wavesim_testkit::pipe(clang.args(["-O3", "-g", "k.hip"]).args(flags.split(' ')).current_dir(folder.path("")), b"");
}

fn line<'a>(run: &'a Value, file: &str, number: u64) -> &'a Value {
    let is_it = |row: &&Value| row["file"].as_str().unwrap().ends_with(file) && row["line"] == number;
    run["source_lines"].as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{}", run["source_lines"]))
}

#[test]
fn every_form_of_the_code_charges_the_authors_own_lines() {
    let Some(folder) = project() else { return };
    for flags in ["-S -o k.s", "-o k.hsaco", "-gdwarf-4 -c -o k.o", "-S -fno-verbose-asm -o bare.s"] {
        compile(&folder, flags);
    }
    for input in ["k.hip", "k.s", "k.hsaco", "k.o", "bare.s", "k.s --passes tighten-waits"] {
        let run = folder.run(&format!("run {input} --block 32 --json")).expect(0).json();
        let rows = run["source_lines"].as_array().unwrap();
        let sum = |key: &str| rows.iter().map(|row| row[key].as_u64().unwrap()).sum::<u64>();
        let stalls: u64 = run["stalls"].as_object().unwrap().values().map(|cycles| cycles.as_u64().unwrap()).sum();
        assert_eq!(
            (sum("instructions"), sum("stall_cycles")),
            (run["instructions"].as_u64().unwrap(), stalls),
            "{input}"
        );
        assert!(rows.iter().all(|row| !row["file"].as_str().unwrap().contains("maths.h")), "{input}");
        assert!(line(&run, "own.h", 2)["instructions"].as_u64() > Some(0));

        let load = line(&run, "k.hip", line_with(KERNEL, "// loads"));
        assert_eq!(
            (&load["stalls"]["vmcnt"], &load["text"]),
            (&run["stalls"]["vmcnt"], &"float x = in[i]; // loads".into())
        );
        // Without its comments, assembly does not say where a function was called.
        if input != "bare.s" {
            assert!(line(&run, "k.hip", line_with(KERNEL, "// calls"))["instructions"].as_u64() >= Some(2), "{input}");
        }
    }
}

#[test]
fn the_text_the_page_and_the_timeline_have_the_lines() {
    let Some(folder) = project() else { return };
    folder.run("run k.hip --block 32 --report out").expect(0).says("k.hip:5  float x = in[i]; // loads");
    assert!(String::from_utf8(folder.read("out/index.html")).unwrap().contains("float y = library_cube(x);"));
    let timeline: Value = serde_json::from_slice(&folder.read("out/timeline.json")).unwrap();
    let events = timeline["traceEvents"].as_array().unwrap();
    let time_of = |name: &str| {
        events.iter().filter(|event| event["name"] == name).map(|event| event["dur"].as_u64().unwrap()).sum::<u64>()
    };
    assert!(time_of("k.hip:5") >= time_of("vmcnt") && time_of("vmcnt") > 0);
}

#[test]
fn a_fault_and_a_race_name_the_line_and_the_argument() {
    let Some(folder) = project() else { return };
    let fault = folder.run("run k.hip --block 32 --arg in=f32[8]").expect(3);
    fault.says("--> k.hip:5").says("float x = in[i];").says("in argument 1 (in), which has 32 bytes");

    let racy = "__global__ void k(int *total) {\n  total[2] += threadIdx.x;\n}\n";
    let folder = folder.with("racy.hip", racy);
    let line = "run racy.hip --groups 2 --block 64 --arg total=i32[4]:zero";
    folder.run(line).says("--> racy.hip:2").says("offset 8 in argument 0 (total)");
    let found = &folder.run(&format!("{line} --json")).json()["findings"][0];
    assert_eq!(
        (&found["source"]["line"], &found["argument"], &found["offset"]),
        (&2.into(), &"argument 0 (total)".into(), &8.into())
    );
}

#[test]
fn only_files_of_source_are_read_into_a_report() {
    let code = ".file 1 \"notes.txt\"\n.loc 1 1\nv_mov_b32 v1, 1\n";
    let run = Folder::new().with("notes.txt", "private").with("k.s", code).run("run k.s --json").expect(0).json();
    assert_eq!(line(&run, "notes.txt", 1)["text"], Value::Null);
}
