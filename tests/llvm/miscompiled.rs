//! The functions that LLVM 22 compiles wrongly, each with two builds that show it.

use crate::common::wavesim;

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
