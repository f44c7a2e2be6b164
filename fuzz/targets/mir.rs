#![no_main]

use wavesim_isa::mir::Module;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(module) = Module::parse("input", text) else { return };
    for function in module.function_names().into_iter().filter_map(|name| module.function(Some(name), None).ok()) {
        module.write(&[function]);
    }
});
