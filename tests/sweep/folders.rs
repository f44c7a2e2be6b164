//! Folders of kernels, and the folder that the report goes into.

use super::*;

fn kernel(name: &str, value: u32) -> String {
    format!(
        "define amdgpu_kernel void @{name}(ptr addrspace(1) %p) {{\n store i32 {value}, ptr addrspace(1) %p\n ret void\n}}\n"
    )
}

#[test]
fn kernels_pair_by_name_and_a_bad_one_costs_one_row() {
    let folder = folder(&[
        ("old/fine.s", SERIAL),
        ("new/fine.amdgcn", OVERLAPPED),
        ("old/deep/wrong.s", SERIAL),
        ("new/deep/wrong.s", &wrong()),
        ("old/broken.s", SERIAL),
        ("new/broken.s", "s_nop 0\nv_nonsense v0\n"),
        ("old/dropped.s", SERIAL),
        ("new/added.s", SERIAL),
        ("new/notes.txt", "not a kernel"),
    ]);
    let results = folder.run("sweep old new --json").expect(1).json();
    assert_eq!(verdicts(&results), ["broken.s: error", "deep/wrong.s: differs", "fine.s: equal"]);
    assert!(results["rows"][0]["reason"].as_str().unwrap().contains("broken.s:2"));
    assert_eq!(results["unpaired"], serde_json::json!(["dropped.s (only before)", "added.s (only after)"]));
    folder.run("sweep old new").says("Without a partner: dropped.s");

    std::fs::remove_dir_all(folder.path("new/deep")).unwrap();
    folder.run("sweep old new").expect(2).says("1 error, 1 passed");
}

#[test]
fn a_launch_file_beside_a_kernel_is_used() {
    let folder = folder(&[("old/k.s", SERIAL), ("new/k.s", OVERLAPPED), ("old/k.ron", "(block: [96])")]);
    let results = folder.run("sweep old new --json").expect(0).json();
    let alone = folder.run("run old/k.s --json").expect(0).json();
    assert_eq!(results["rows"][0]["before"]["instructions"], 3 * alone["instructions"].as_u64().unwrap());
}

#[test]
fn folders_that_give_nothing_to_compare_are_refused() {
    let folder = folder(&[("old/a.s", SERIAL), ("new/b.s", SERIAL), ("empty/notes.txt", "")]);
    folder.run("sweep old new").expect(2).says("no kernel has a partner");
    folder.run("sweep old empty").expect(2).says("no file in this folder");
    folder.run("sweep old absent").expect(2).says("absent: no such file");
    folder.run("sweep old").expect(2).says("give a second folder");
    folder.run("sweep old --passes shedule").expect(2).says("`schedule`");
    folder.run("sweep --passes schedule").expect(2).says("a suite has its own");
}

#[cfg(unix)]
#[test]
fn a_folder_of_ir_goes_through_two_llc_builds_and_a_rebuilt_one_is_noticed() {
    use std::os::unix::fs::PermissionsExt;
    let Some(llc) = wavesim_testkit::tool("llc-22") else { return };
    let script = format!("#!/bin/sh\nsed -f edit.sed | {} \"$@\"\n", llc.display());
    let folder =
        folder(&[("ir/k.ll", &(kernel("first", 1) + &kernel("second", 2))), ("llc", &script), ("edit.sed", "")]);
    std::fs::set_permissions(folder.path("llc"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let line = format!("sweep ir --before-llc {} --after-llc ./llc --json", llc.display());
    assert_eq!(verdicts(&folder.run(&line).expect(0).json()), ["k.ll:first: equal", "k.ll:second: equal"]);
    // The script stays as it is, as an llc does whose shared library is rebuilt.
    let folder = folder.with("edit.sed", "s/i32 2/i32 3/");
    assert_eq!(verdicts(&folder.run(&line).expect(1).json()), ["k.ll:first: equal", "k.ll:second: differs"]);
}

#[test]
fn only_files_that_wavesim_wrote_are_replaced_or_removed() {
    let folder = overlapping("").with("index.html", "mine").with("stalls.svg", "mine too");
    folder.run("sweep suite.ron --out .").expect(2).says("index.html").says("--force");
    assert_eq!(text(&folder, "index.html"), "mine");
    std::fs::remove_file(folder.path("index.html")).unwrap();
    folder.run("sweep suite.ron --out .").expect(2).says("stalls.svg");
    assert_eq!(text(&folder, "stalls.svg"), "mine too");
    folder.run("sweep suite.ron --out . --force").expect(0);

    let renamed = text(&folder, "suite.ron").replace("loads", "other");
    let folder = folder.with("suite.ron", renamed).with("cases/loads/stalls.svg", "edited");
    folder.run("sweep suite.ron --out .").expect(0);
    assert!(folder.path("cases/other/stalls.png").exists() && !folder.path("cases/loads/stalls.png").exists());
    assert_eq!(text(&folder, "cases/loads/stalls.svg"), "edited");

    let folder = folder.with("shard-1-of-1.journal", "my diary");
    folder.run("sweep suite.ron --out .").expect(2).says("not the journal");
    assert_eq!(text(&folder, "shard-1-of-1.journal"), "my diary");
}
