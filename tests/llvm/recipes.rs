//! The recipes in docs/llvm.md work as they are printed there.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Output};

use wavesim_testkit::tool;

use crate::common::Folder;
use crate::{LEADING_ZEROS, script, with_kernel};

/// The code block of the manual that has this text.
fn recipe(text: &str) -> &'static str {
    let mut blocks = include_str!("../../docs/llvm.md").split("```").skip(1).step_by(2);
    blocks.find(|block| block.contains(text)).and_then(|block| block.split_once('\n')).expect("the manual has it").1
}

/// Runs commands with wavesim, LLVM 22's unversioned tools and the folder's `bin` on `PATH`.
fn shell(folder: &Folder, commands: &str) -> Output {
    let llc = tool("llc-22").expect("LLVM was found before").canonicalize().unwrap();
    let programs = [&folder.path("bin/any"), Path::new(env!("CARGO_BIN_EXE_wavesim")), &llc];
    let front = programs.map(|program| program.parent().unwrap().display().to_string()).join(":");
    let mut shell = Command::new("sh");
    shell.env_clear().env("PATH", format!("{front}:{}", std::env::var("PATH").unwrap()));
    shell.args(["-ec", commands]).current_dir(folder.path("")).output().unwrap()
}

#[track_caller]
fn succeed(folder: &Folder, commands: &str) -> String {
    let output = shell(folder, commands);
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    printed
}

#[test]
fn llvm_reduce_keeps_the_fault_and_drops_the_rest() {
    let padded = LEADING_ZEROS.replace("  store i8 %count", "  %noise = xor i8 %count, 85\n  store i8 %noise");
    let (Some(folder), Some(_)) = (with_kernel(padded), tool("llvm-reduce-22")) else { return };
    script(&folder, "interesting.sh", recipe("test $? = 1"));
    // One kind of reduction is enough here, and takes a tenth of the time of all.
    succeed(
        &folder,
        &format!("{} --delta-passes=operands-skip,instructions --max-pass-iterations=1", recipe("--test=").trim()),
    );
    let reduced = String::from_utf8(folder.read("reduced.ll")).unwrap();
    assert!(reduced.contains("call i8 @llvm.ctlz") && !reduced.contains("xor"), "{reduced}");
}

#[test]
fn git_bisect_finds_the_commit_and_skips_a_broken_one() {
    let (Some(folder), Some(_)) = (with_kernel(LEADING_ZEROS), tool("git")) else { return };
    // In this stand-in for LLVM's repository, a commit is a set of flags for llc.
    script(&folder, "bin/ninja", "true");
    script(&folder, "build/bin/llc", r#"exec llc "$@" $(cat flags)"#);
    script(&folder, "step.sh", recipe("ninja"));
    let history = "
        git init -q
        git config user.name test && git config user.email test@example.invalid
        for flags in -O0 '-O0 -asm-verbose' -broken '-O0 -asm-verbose=0' -O2 -O3; do
            echo $flags > flags && git add flags && git commit -qm \"Use $flags\"
        done
        llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 kernel.ll -o good.s
        git bisect start HEAD HEAD~5";
    succeed(&folder, history);
    succeed(&folder, recipe("git bisect run"));
    let log = succeed(&folder, "git bisect log");
    assert!(log.contains("git bisect skip") && log.trim_end().ends_with("Use -O2"), "{log}");
}

#[test]
fn a_lit_test_fails_only_for_the_miscompiled_kernel() {
    let Some(folder) = with_kernel(format!("{}{LEADING_ZEROS}", recipe("RUN:"))) else { return };
    if !shell(&folder, "lit --version").status.success() {
        return wavesim_testkit::skip("lit").unwrap_or_default();
    }
    let right = format!("{}{}", recipe("RUN:"), LEADING_ZEROS.replace("i8 -1", "i8 9"));
    let config =
        "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\nconfig.name = 'it'";
    let folder = folder.with("right.ll", right).with("lit.cfg", config);
    let printed = succeed(&folder, "! lit -v .");
    assert!(
        ["FAIL: it :: kernel.ll", "differs", "PASS: it :: right.ll"].iter().all(|text| printed.contains(text)),
        "{printed}"
    );
}
