//! The journal: resuming, reuse and shards.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::*;

const JOURNAL: &str = "out/shard-1-of-1.journal";

#[test]
fn a_sweep_that_is_killed_resumes_to_the_same_results() {
    let folder = overlapping(r#"axes: {"seed": "1..=60"}"#);
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesim"));
    command.args(["sweep", "suite.ron", "--out", "out", "--threads", "1"]).current_dir(folder.path(""));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let lines =
        || std::fs::read(folder.path(JOURNAL)).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count();
    while lines() < 10 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    folder.run("sweep suite.ron --out out").expect(0).says("of 60 pairs were already done");
    folder.run("sweep suite.ron --out whole").expect(0);
    assert_eq!(folder.read("out/results.json"), folder.read("whole/results.json"));
    assert!(folder.read("out/index.html") == folder.read("whole/index.html"));
}

#[test]
fn damaged_records_are_computed_again() {
    let folder = overlapping(r#"axes: {"seed": "1..=4"}"#);
    let whole = folder.run("sweep suite.ron --out out --json").expect(0).stdout;
    let journal = text(&folder, JOURNAL).replacen("\"cycles\":", "\"cycles\":1", 1);
    let into_the_last_record = journal.rfind("\n=").unwrap() - 100;
    let folder = folder.with(JOURNAL, &journal[..into_the_last_record]);
    assert_eq!(folder.run("sweep suite.ron --out out --json").expect(0).says("2 of 4 pairs").stdout, whole);
}

#[test]
fn work_is_reused_only_while_all_its_inputs_are_unchanged() {
    let folder = overlapping(r#"launch: (mem: {"0x1000": "@data.bin"})"#).with("data.bin", [1; 64]);
    let reuses = |folder: &Folder, options: &str| {
        folder.run(&format!("sweep suite.ron --shard 1/1 {options}")).stderr.contains("already done")
    };
    assert!(!reuses(&folder, "") && reuses(&folder, "--threads 1"));
    for options in ["--seed 1", "--trials 3", "--set l2.latency=300", "--ulps 1", "--no-check"] {
        assert!(!reuses(&folder, options) && reuses(&folder, options), "{options}");
    }
    reuses(&folder, "");
    let folder = folder.with("data.bin", [2; 64]);
    assert!(!reuses(&folder, ""));
    folder.with("b.s", wrong()).run("sweep suite.ron").expect(1).says("differs");
}

#[test]
fn merged_shards_give_the_report_of_one_machine() {
    let folder = overlapping(r#"axes: {"dram.latency": "500..=504"}"#);
    folder.run("sweep suite.ron --out whole").expect(0);
    // With more shards than pairs, one is empty.
    for count in [2, 6] {
        for index in (1..=count).rev() {
            folder.run(&format!("sweep suite.ron --shard {index}/{count} --out of{count}/{index}")).expect(0);
        }
        folder.run(&format!("sweep --merge of{count} --out merged")).expect(0);
        assert_eq!(folder.read("merged/results.json"), folder.read("whole/results.json"));
        assert_eq!(text(&folder, "merged/.wavesim-files"), text(&folder, "whole/.wavesim-files"));
    }

    folder.run("sweep --merge of6/1 of6/2 of6/5").expect(2).says("missing: 3, 4, 6");
    folder.run("sweep --merge of2 of2/1").expect(2).says("given twice");
    folder.run("sweep --merge of2/1 of6/2").expect(2).says("one of 2");
    folder.run("sweep --merge a.s").expect(2).says("not the journal");
    folder.run("sweep suite.ron --shard 0/2").expect(2).says("from 1");
    folder.run("sweep suite.ron --shard 2/2 --out seeded --seed 1").expect(0);
    folder.run("sweep --merge of2/1 seeded").expect(2).says("other options");
    let journal = text(&folder, "of2/2/shard-2-of-2.journal");
    let folder = folder.with("cut.journal", &journal[..journal.len() / 2]);
    folder.run("sweep --merge of2/1 cut.journal").expect(2).says("did not finish");
}

#[test]
fn resuming_removes_the_temporary_files_of_a_killed_sweep_and_no_others() {
    let abandoned = ["out/.wavesim-draft-AAAAAAAAAA.tmp", "out/cases/gone/.wavesim-draft-BBBBBBBBBB.tmp"];
    let kept = ["out/.wavesim-draft-CCCCCCCCCC.tmp", "out/.wavesim-backup", "out/.wavesim-draft-mine.tmp"];
    let folder = overlapping("");
    std::fs::create_dir_all(folder.path("out/cases/gone")).unwrap();
    let folder = abandoned.iter().chain(&kept).fold(folder, |folder, name| folder.with(name, "half"));
    let in_use = std::fs::File::open(folder.path(kept[0])).unwrap();
    in_use.lock().unwrap();
    folder.run("sweep suite.ron --out out").expect(0);
    assert!(abandoned.iter().all(|name| !folder.path(name).exists()));
    assert!(kept.iter().all(|name| folder.path(name).exists()));
}
