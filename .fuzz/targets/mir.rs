#![no_main]

use wavesim_transforms::{MirInput, Pass, mir};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let input = MirInput { file: "input", text, kernel: None, options: Default::default() };
    let passes = Pass::parse_list("dead-lanes:masks=by-slot,coalesce").unwrap();
    _ = mir::to_mir(input, &passes);
    _ = mir::liveness(input, &[]);
    _ = mir::apply(input, &[]);
});
