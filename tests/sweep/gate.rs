//! Expectations, thresholds and baselines.

use super::*;

#[test]
fn a_missed_expectation_fails() {
    overlapping("expect: equal, min_gain: 30").run("sweep suite.ron").expect(0);
    overlapping("expect: differs").run("sweep suite.ron").expect(1).says("expected differs");
    overlapping("min_gain: 90").run("sweep suite.ron").expect(1).says("90% is expected");
    overlapping("expect: differs").with("b.s", wrong()).run("sweep suite.ron").expect(0);
    overlapping("").with("a.s", "s_nop 0").with("b.s", "s_nop 1").run("sweep suite.ron").expect(3);
}

#[test]
fn without_a_baseline_a_threshold_is_held_against_before() {
    let folder = folder(&[("old/k.s", OVERLAPPED), ("new/k.s", SERIAL)]);
    folder.run("sweep old new").expect(0);
    folder.run("sweep old new --threshold 500").expect(0);
    folder.run("sweep old new --threshold 5").expect(1).says("slower than before");
}

#[test]
fn a_baseline_catches_slowdowns_and_changed_verdicts_the_worst_first() {
    let names = ["known", "little", "much", "same"];
    let mut folder = folder(&[("old/same.s", ""), ("new/same.s", "")]);
    for name in names {
        folder = folder.with(&format!("old/{name}.s"), SERIAL).with(&format!("new/{name}.s"), OVERLAPPED);
    }
    let folder = folder.with("new/known.s", wrong());
    folder.run("sweep old new --save-baseline base.json").expect(1);
    folder.run("sweep old new --baseline base.json --threshold 0").expect(0);

    let folder = folder.with("new/much.s", SERIAL).with("new/little.s", "s_nop 15\n".repeat(8) + OVERLAPPED);
    let table = folder.run("sweep old new --baseline base.json").expect(1).says("2 regressed").stdout;
    assert!(table.find("much.s").unwrap() < table.find("little.s").unwrap(), "{table}");
    let results = folder.run("sweep old new --baseline base.json --threshold 500 --json").expect(0).json();
    let ratio = |row: &Value| row["after"]["cycles"].as_f64().unwrap() / row["baseline_cycles"].as_f64().unwrap();
    let mean = rows(&results).iter().map(ratio).product::<f64>().powf(0.25);
    assert!(mean > 1.1 && (results["geometric_mean"].as_f64().unwrap() - mean).abs() < 1e-5);

    std::fs::remove_file(folder.path("new/same.s")).unwrap();
    let folder = folder.with("new/known.s", OVERLAPPED);
    let done = folder.run("sweep old new --baseline base.json --threshold 500").expect(1);
    done.says("the baseline has differs").says("Only in the baseline: same.s");
}

#[test]
fn a_baseline_that_cannot_be_used_is_refused() {
    let folder = overlapping("");
    folder.run("sweep suite.ron --save-baseline base.json").expect(0);
    let saved = text(&folder, "base.json");
    let folder = folder.with("newer.json", saved.replace("\"version\": 1", "\"version\": 2"));
    let folder = folder.with("other.json", saved.replace("loads", "stores")).with("cut.json", &saved[..40]);
    folder.run("sweep suite.ron --baseline newer.json").expect(2).says("has version 2");
    folder.run("sweep suite.ron --baseline other.json").expect(2).says("another suite");
    folder.run("sweep suite.ron --baseline cut.json").expect(2).says("line 3");
    folder.run("sweep suite.ron --baseline wavesim-report/results.json").expect(2).says("not a baseline");
    folder.run("sweep suite.ron --save-baseline a.s").expect(2).says("--force");
    assert_eq!(text(&folder, "a.s"), SERIAL);
}

#[test]
fn a_baseline_is_updated_in_place_only_if_the_gate_passes() {
    const IN_PLACE: &str = "sweep suite.ron --baseline base.json --save-baseline ./base.json";
    let folder = crate::overlapping("");
    folder.run("sweep suite.ron --save-baseline base.json --set dram.latency=900").expect(0);
    let slow = folder.read("base.json");
    folder.run(IN_PLACE).expect(0);
    let fast = folder.read("base.json");
    assert_ne!(slow, fast);
    folder.run(&format!("{IN_PLACE} --set dram.latency=900")).expect(1).says("is kept");
    assert_eq!(folder.read("base.json"), fast);
}
