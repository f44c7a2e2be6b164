//! The functions that LLVM 22 compiles wrongly.

use crate::common::wavesim;

/// Each has a right build and a wrong one.
const CASES: [(&str, &str, &str); 17] = [
    ("clamped-pack", "-O0", "-O3"),
    ("float-to-flag", "-global-isel", "-O3"),
    ("gisel-divergent-phi", "-O3", "-global-isel"),
    ("gisel-field-of-32", "-O3", "-global-isel"),
    ("gisel-high-half", "-O3", "-global-isel"),
    ("gisel-lds-in-callee", "-O3", "-global-isel"),
    ("gisel-sign-extend-i40", "-O3", "-global-isel"),
    ("gisel-wide-index", "-O3", "-global-isel"),
    ("gisel-wide-volatile", "-O3", "-global-isel"),
    ("insert-past-the-end", "-O3", "-O0"),
    ("lost-gds-swap", "-O0", "-O3"),
    ("low-field-of-signed", "-O0", "-O3"),
    ("median-as-clamp", "-O0", "-O3"),
    ("negated-legacy-product", "-O0", "-O3"),
    ("negated-median", "-O0", "-O3"),
    ("negated-sine", "-O0", "-O3"),
    ("odd-wide-vector", "-global-isel", "-O3"),
];

#[test]
fn each_reproducer_differs_from_a_right_build() {
    let Some(_) = wavesim_testkit::tool("llc-22") else { return };
    for (name, right, wrong) in CASES {
        let file = format!("workloads/corpus/miscompiled/{name}.ll");
        let flags = [format!("--before-flags={right}"), format!("--after-flags={wrong}")];
        let result = wavesim(&["compare", &file, &flags[0], &flags[1], "--json"]).expect(1).json();
        assert_eq!(result["verdict"], "differs", "{name}");
    }
}

#[test]
fn each_row_of_the_table_differs_from_its_ir() {
    /// The meaning has no extents of volatile loads, no GDS, and a margin around a sine.
    const ONLY_BY_COMPARISON: [&str; 3] = ["gisel-wide-volatile.ll", "lost-gds-swap.ll", "negated-sine.ll"];
    let Some(_) = wavesim_testkit::tool("llc-22") else { return };
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("workloads/corpus/miscompiled");
    let table = std::fs::read_to_string(folder.join("README.md")).unwrap();
    for entry in folder.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(".ll") {
            continue;
        }
        let row = table.lines().find(|line| line.contains(&format!("]({name}) |")));
        let flags = row.unwrap_or_else(|| panic!("{name} has no row")).split('|').nth(2).unwrap();
        let flags = format!("--flags={}", flags.trim().trim_matches('`'));
        if !ONLY_BY_COMPARISON.contains(&&*name) {
            wavesim(&["validate", &format!("workloads/corpus/miscompiled/{name}"), &flags]).expect(1);
        }
    }
}
