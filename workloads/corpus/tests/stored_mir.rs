//! The checked-in MIR is what llc makes of today's kernels.

use wavesim_corpus::{STORED_MIR, case};

const REMEDY: &str = "run `cargo run -p wavesim-corpus --example store`";

#[test]
fn is_made_from_todays_source() {
    for (name, _) in STORED_MIR {
        let case = case(name);
        assert!(case.stored_mir().starts_with(&case.stored_heading().unwrap()), "{name} has changed; {REMEDY}");
    }
}

#[test]
fn is_what_llc_prints() {
    for (name, build) in STORED_MIR {
        let case = case(name);
        let (stored, Some(fresh)) = (case.stored_mir(), case.fresh_mir(build)) else { return };
        // Another release of LLVM 22 may rightly give other code.
        let version = stored.lines().nth(1).unwrap();
        if fresh.lines().nth(1) != Some(version) {
            return wavesim_testkit::report_skip(version);
        }
        let difference = stored.lines().zip(fresh.lines()).find(|(stored, fresh)| stored != fresh);
        assert!(stored == fresh, "the MIR of {name} is not llc's, first at {difference:?}; {REMEDY}");
    }
}
