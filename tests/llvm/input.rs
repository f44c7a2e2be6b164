//! LLVM IR, bitcode and MIR as input, and how llc is found and run.

use std::process::Command;

use wavesim_corpus::Build;
use wavesim_isa::Program;
use wavesim_testkit::{pipe, tool};
use wavesim_toolchain::{Kind, Llc, kind};

use crate::common::saved_forms;
use crate::{BYTE_SWAP, SIGNED_CHOICE, with_kernel};

#[test]
fn kinds_are_told_by_content() {
    assert_eq!(kind(BYTE_SWAP.as_bytes()), Some(Kind::Ir));
    assert_eq!(kind(b"--- |\n  define void @f() { ret void }\n...\nname: f\nbody: |\n  bb.0:"), Some(Kind::Mir));
    assert_eq!(kind(b"; define void @f()\ns_endpgm"), None);
    assert_eq!(kind(b"\x7fELF\x02\x01\x01\0\ndefine void @f()"), None);
}

#[test]
fn every_form_of_one_module_gives_the_same_result() {
    let Some(llvm_as) = tool("llvm-as-22") else { return };
    let forms = [
        pipe(&mut Command::new(llvm_as), BYTE_SWAP.as_bytes()),
        format!("\u{feff}```llvm\n{BYTE_SWAP}```\n").into(),
        format!("target triple = \"amdgpu11.00-amd-amdhsa\"\n{BYTE_SWAP}").into(),
    ];
    for form in forms.into_iter().chain(saved_forms(BYTE_SWAP)) {
        let Some(folder) = with_kernel(form) else { return };
        let folder = folder.with("in.bin", b"desrever");
        folder.run("run kernel.ll --block 1 --arg 0=@in.bin --dump 0=out.bin").expect(0);
        assert_eq!(folder.read("out.bin"), b"reversed");
    }
}

#[test]
fn two_sets_of_flags_are_compared() {
    let Some(folder) = with_kernel(BYTE_SWAP) else { return };
    let before = "--before-flags=-mtriple=amdgpu11.00-amd-amdhsa";
    folder.run_with(&["compare", "kernel.ll", before, "--after-flags=-O0"], b"").expect(1).says("bytes differ");
    folder.run_with(&["compare", "kernel.ll", before, "--after-flags=-O0 -mattr='-real-true16'"], b"").expect(0);
}

#[test]
fn what_cannot_be_compiled_is_refused_with_its_cause() {
    let with_cpu = BYTE_SWAP.replace("%words) {", "%words) \"target-cpu\"=\"gfx942\" {");
    for (ir, options, message) in [
        (BYTE_SWAP.replace("load i64", "lode i64"), "", "kernel.ll:8"),
        (format!("target triple = \"x86_64-linux-gnu\"\n{BYTE_SWAP}"), "", "the target is x86_64-linux-gnu"),
        (format!("target triple = \"amdgpu12.50-amd-amdhsa\"\n{BYTE_SWAP}"), "", "the target is gfx1250"),
        (with_cpu, "", "the target is gfx942"),
        (BYTE_SWAP.into(), "--flags=-no-such-flag", "Unknown command line argument"),
        (BYTE_SWAP.into(), "--flags=-O3'", "not closed"),
        (BYTE_SWAP.into(), "--llc ./absent", "cannot run ./absent"),
    ] {
        let Some(folder) = with_kernel(ir) else { return };
        folder.run(&format!("run kernel.ll {options}")).expect(2).says(message);
    }
}

#[test]
fn llc_resumes_mir_at_the_stage_that_it_is_in() {
    let stops = [
        "detect-dead-lanes",
        "register-coalescer",
        "prologepilog",
        "postmisched",
        "si-mode-register",
        "livedebugvalues",
    ];
    for case in ["silu_gate", "insertion_sort"].map(wavesim_corpus::case) {
        for stop in stops {
            let Some(mir) = case.llc(Build::STORED, &format!("-stop-before={stop}")) else { return };
            let assembly = Llc::find(None).unwrap().compile(stop, mir.as_bytes()).unwrap().text;
            let program = Program::from_text(stop, &assembly).unwrap();
            let execution = wavesim_sim::exec::execute(&program, &case.launch(), &Default::default(), None);
            assert_eq!(case.verify(&execution), Ok(()), "{stop}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_first_usable_llc_on_the_path_is_taken() {
    let folder = crate::Folder::new().with("kernel.ll", SIGNED_CHOICE);
    for (name, version) in [("old/llc", 14), ("new/llc", 17), ("new/llc-19", 19), ("later/llc", 23)] {
        let body = format!(
            "[ $1 = --version ] && echo LLVM version {version}.0.0 amdgcn || {{ echo I am {name} >&2; exit 1; }}"
        );
        crate::script(&folder, name, &body);
    }
    let complaint = |path: &[&str], named: &str| {
        let mut wavesim = Command::new(env!("CARGO_BIN_EXE_wavesim"));
        wavesim.env("PATH", std::env::join_paths(path.iter().map(|name| folder.path(name))).unwrap());
        let output = wavesim.env("WAVESIM_LLC", named).current_dir(folder.path("")).args(["run", "kernel.ll"]).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert!(complaint(&["old", "new", "later"], "").contains("I am new/llc-19"));
    assert!(complaint(&["new"], "later/llc").contains("I am later/llc"));
    assert!(complaint(&["old"], "").contains("no llc that knows gfx1100"));
}

#[cfg(unix)]
#[test]
fn an_llc_that_hangs_is_stopped() {
    let folder = crate::Folder::new();
    crate::script(&folder, "llc", "exec sleep 600");
    let llc = Llc { program: folder.path("llc"), flags: Vec::new(), time_limit: std::time::Duration::from_millis(50) };
    let error = llc.compile("kernel.ll", SIGNED_CHOICE.as_bytes()).unwrap_err();
    assert!(matches!(error, wavesim_toolchain::LlcError::TimedOut { .. }), "{error}");
}

#[test]
fn bitcode_has_its_signatures() {
    let Some(llvm_as) = tool("llvm-as-22") else { return };
    let ir = "define i1 @less(i32 %a, i32 %b) {\n%r = icmp slt i32 %a, %b\nret i1 %r\n}";
    let Some(folder) = with_kernel(pipe(&mut Command::new(llvm_as), ir.as_bytes())) else { return };
    folder.run("compare kernel.ll --before-flags=-O0 --details").expect(0).says("%a (v0)");
}
