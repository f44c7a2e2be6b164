//! Recorded paths.

use std::collections::BTreeMap;

use wavesim_corpus::Build;
use wavesim_isa::Program;
use wavesim_sim::timing::{Path, TimingOptions, replay};

use crate::{Bench, column, model};

#[test]
fn replaying_the_trace_of_a_run_gives_its_cycles() {
    for case in wavesim_corpus::cases() {
        let bench = Bench {
            program: case.program(Build::STORED).unwrap(),
            launch: case.launch(),
            options: TimingOptions::default(),
        };
        // On one WGP, so that waves compete and slots are used again.
        let mut bench = bench.set("chip.wgps=1");
        let trace = bench.trace();
        let (header, rows) = trace.split_once('\n').unwrap();
        let mut waves: BTreeMap<i64, Vec<&str>> = BTreeMap::new();
        for row in rows.lines().filter(|row| column([*row], 4) == [0]) {
            waves.entry(column([row], 0)[0]).or_default().push(row);
        }
        let rows: Vec<&str> = waves.into_values().flatten().collect();
        let path = Path::from_csv("trace.csv", &format!("{header}\n{}", rows.join("\n")), &bench.program).unwrap();
        let cycles = replay(&bench.program, &path, &bench.options.model.for_target(&bench.program.target));
        for (row, cycle) in rows.iter().zip(cycles) {
            assert_eq!([cycle as i64], *column([*row], 3), "{}: {row}", case.name());
        }
    }
}

fn program() -> Program {
    Program::from_text("k.s", "global_load_b32 v1, v0, s[0:1]\ns_waitcnt vmcnt(0)\nv_exp_f32 v1, v1\nv_exp_f32 v2, v2")
        .unwrap()
}

fn cycles(rows: &str) -> Result<Vec<u64>, String> {
    let path = Path::from_csv("p.csv", &format!("wave,slot,pc,not_before,skipped\n{rows}"), &program());
    path.map(|path| replay(&program(), &path, &model())).map_err(|error| error.to_string())
}

#[test]
fn a_wait_lasts_no_longer_than_the_path_says() {
    assert_eq!(cycles("0,0,0,10,0\n0,0,8,,0\n0,0,12,,0\n0,0,16,,0").unwrap(), [10, 13, 18, 22]);
    assert_eq!(cycles("0,0,0,10,0\n0,0,8,500.0,0\n0,0,12,,1\n0,0,16,,1").unwrap(), [10, 500, 501, 502]);
    assert_eq!(cycles("").unwrap(), []);
}

#[test]
fn waves_take_turns_in_a_slot() {
    assert_eq!(cycles("7,3,12,100,0\n2,3,12,,0").unwrap(), [100, 104]);
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    let cases = [
        ("0,0,4,,0", "p.csv:2: no instruction"),
        ("\n0,0,0,,0\r\n\r\n0,1,8,,0", "p.csv:5: wave 0 was in slot 0"),
        ("0,32,0,,0", "`slot` must be"),
        ("0,0,0,-1,0", "`not_before` must be"),
        ("0,0,0,99999999999999999999,0", "`not_before` must be"),
        ("0,0,,,0", "`pc` is empty"),
        ("0,0,0,,2", "`skipped` must be"),
        ("0,0,0,,0,9", "6 fields"),
    ];
    for (rows, message) in cases {
        let error = cycles(rows).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
