//! `wavesim sweep`, run as a user runs it.

#[path = "../common/mod.rs"]
mod common;
mod folders;
mod gate;
mod page;
mod resume;
mod suites;

use common::Folder;
use serde_json::Value;

/// Two loads, each waited for before the next.
const SERIAL: &str = "\
global_load_b32 v1, v0, s[0:1]
s_waitcnt vmcnt(0)
global_load_b32 v2, v0, s[2:3]
s_waitcnt vmcnt(0)
v_add_nc_u32 v3, v1, v2
";

/// The same, with both in flight.
const OVERLAPPED: &str = "\
global_load_b32 v1, v0, s[0:1]
global_load_b32 v2, v0, s[2:3]
s_waitcnt vmcnt(0)
v_add_nc_u32 v3, v1, v2
";

fn wrong() -> String {
    OVERLAPPED.replace("v_add_nc_u32", "v_sub_nc_u32")
}

/// A folder with these files, which may be in folders of their own.
fn folder(files: &[(&str, &str)]) -> Folder {
    files.iter().fold(Folder::new(), |folder, (name, text)| {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.with(name, text)
    })
}

/// `suite.ron` has one case that overlaps the loads, with these further fields.
fn overlapping(fields: &str) -> Folder {
    let suite = format!(r#"(cases: [(name: "loads", before: (file: "a.s"), after: (file: "b.s"), {fields})])"#);
    folder(&[("a.s", SERIAL), ("b.s", OVERLAPPED), ("suite.ron", &suite)])
}

fn rows(results: &Value) -> &[Value] {
    results["rows"].as_array().unwrap()
}

/// "name: verdict" for each row.
fn verdicts(results: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    rows(results).iter().map(|row| format!("{}: {}", text(&row["name"]), text(&row["verdict"]))).collect()
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}
