//! The page in a browser, and the user's text in every format.

use super::*;

/// Markup, a formula, a table's border, a code span and a terminal's escape.
const NAME: &str = r#"=1+1 </script><img src=x onerror=\"window.ran=1\"> | `a` & \u{1b}[31m"#;

/// Has a pair with that name, a hazard, and a pair at each of these latencies.
fn swept(latencies: &str) -> Folder {
    let sides = r#"before: (file: "a.s"), after: (file: "b.s")"#;
    let suite = format!(
        r#"(name: "{NAME}", cases: [
            (name: "{NAME}", about: "{NAME}", before: (file: "{NAME}", text: {SERIAL:?}), after: (file: "b.s")),
            (name: "loads", {sides}, axes: {{"dram.latency": "{latencies}"}}),
            (name: "unwaited", before: (file: "a.s"), after: (file: "c.s")),
        ])"#
    );
    let folder = overlapping("").with("suite.ron", suite).with("c.s", OVERLAPPED.replace("vmcnt(0)", "vmcnt(1)"));
    let done = folder.run("sweep suite.ron --out out").expect(1);
    assert!(!done.stdout.contains('\u{1b}'));
    folder
}

#[test]
fn the_users_text_stays_text() {
    let folder = swept("990");
    for file in ["index.html", "trade-off.svg", "stalls.svg"] {
        let markup = text(&folder, &format!("out/{file}"));
        assert!(
            markup.contains("=1+1 &lt;/script&gt;") && !markup.contains("<img") && !markup.contains('\u{1b}'),
            "{file}"
        );
    }
    assert!(text(&folder, "out/results.csv").lines().nth(1).unwrap().starts_with("\"'=1+1 "));
    let cell = "| `` =1+1 </script><img src=x onerror=\"window.ran=1\"> \\| `a` & \u{fffd}[31m `` | equal (proved) |";
    assert!(text(&folder, "out/summary.md").contains(cell));
}

#[test]
fn the_timeline_accounts_for_every_stall() {
    let folder = overlapping("");
    let results = folder.run("sweep suite.ron --json").expect(0).json();
    let timeline: Value = serde_json::from_slice(&folder.read("wavesim-report/cases/loads/timeline.json")).unwrap();
    for (pid, side) in [(1, "before"), (2, "after")] {
        let events = || timeline["traceEvents"].as_array().unwrap().iter().filter(move |event| event["pid"] == pid);
        let waited: u64 =
            events().filter(|event| event["name"] == "vmcnt").map(|event| event["dur"].as_u64().unwrap()).sum();
        assert_eq!(waited, results["rows"][0][side]["stalls"]["vmcnt"]);
        assert_eq!(["b", "e"].map(|phase| events().filter(|event| event["ph"] == phase).count()), [2, 2]);
    }
}

#[test]
fn the_page_works_in_chromium() {
    swept("990..=1009").browse("out/index.html", include_str!("page.js"));
}
