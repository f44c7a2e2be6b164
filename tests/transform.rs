//! `wavesim transform`, as a user runs it.

mod common;

use common::{Folder, wavesim};

const PAIRED: &str = "ds_load_2addr_b64 v[8:11], v9 offset0:2 offset1:5\ns_wait_dscnt 0\n";
const FRAGMENT: &str = "workloads/reproducers/descriptor-fragment.mir";

#[test]
fn the_code_goes_to_the_file_and_the_report_to_standard_error() {
    let folder = Folder::new().with("k.s", PAIRED);
    let done = folder.run("transform k.s --passes split-ds2 -o out.s").expect(0);
    assert!(done.stdout.is_empty() && done.stderr.contains("split-ds2: 1 instruction split"), "{done:?}");
    let code = "\tds_load_b64 v[10:11], v9 offset:40\n\tds_load_b64 v[8:9], v9 offset:16\n\ts_wait_dscnt 0x0\n";
    assert_eq!(folder.read("out.s"), code.as_bytes());
    assert_eq!(folder.run("transform k.s --passes split-ds2 --json").expect(0).json()["code"], code);
    assert_eq!(folder.run("compare k.s out.s --json").expect(0).json()["verdict"], "equal");
}

#[test]
fn the_output_is_proved_or_said_to_be_wrong() {
    let folder = Folder::new().with("k.s", PAIRED);
    folder.run("transform k.s --passes split-ds2").expect(0).says("equal: proved");
    assert_eq!(folder.run("transform k.s --passes split-ds2 --json").json()["comparison"]["basis"], "proved");
    folder.run("transform k.s --passes split-ds2:order=low-first").expect(0).says("hazard: AFTER has 1 error");
    assert!(folder.run("transform k.s --passes split-ds2 --effort 0 --json").json()["comparison"].is_null());
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Folder::new().with("k.s", PAIRED).with("out.s", "precious");
    folder.run("transform k.s --passes split-ds -o out.s").expect(2).says("did you mean `split-ds2`?");
    folder.run("transform k.s --passes coalesce -o out.s").expect(2).says("needs virtual registers");
    folder.run("transform k.s --emit mir -o out.s").expect(2).says("cannot be written as MIR");
    assert_eq!(folder.read("out.s"), b"precious");
}

#[test]
fn one_kernel_may_not_replace_a_file_of_two() {
    let kernel = |name: &str| {
        format!(
            ".text\n.p2align 8\n{name}:\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel {name}\n\
             .amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
        )
    };
    let folder = Folder::new().with("k.s", kernel("first") + &kernel("second"));
    folder.run("transform k.s --kernel first --passes schedule -o k.s").expect(2).says("would be lost");
    folder.run("transform k.s --kernel first --passes schedule -o first.s").expect(0);
}

#[test]
fn mir_comes_out_as_mir_or_as_assembly() {
    let transform = |emit| {
        let file = "workloads/reproducers/subreg-to-reg.mir";
        wavesim(&["transform", file, "--passes", "coalesce", "--emit", emit]).expect(0).stdout
    };
    assert!(transform("mir").contains("S_ENDPGM") && transform("asm").contains("s_endpgm"));
}

#[test]
fn only_the_faulty_guard_drains_the_loads_before_the_and() {
    for (passes, drains) in [("schedule", false), ("schedule:vopd-guard=any-path", true)] {
        let code = wavesim(&["transform", FRAGMENT, "--passes", passes]).expect(0).stdout;
        let (before_the_and, _) = code.split_once("and_b32").unwrap();
        assert_eq!(before_the_and.contains("vmcnt(0)"), drains, "{code}");
    }
}
