//! Takes real kernels from each stage of llc through our back end, and checks that they give the host's answer.

use wavesim_corpus::stage::{ALLOCATED, BEFORE_COALESCER, COALESCED, FINAL, SCHEDULED, SSA, SSA_FAKE16, WITH_WAITS};
use wavesim_corpus::{Build, Case};
use wavesim_isa::Program;

use crate::support::{for_each_mir, judge, llc, to_mir, try_lower};

fn gives_the_answer(case: &Case, mir: &str, passes: &str) -> Result<(), String> {
    judge(case, &try_lower(mir, passes).map_err(|error| error.to_string())?.program)
}

#[test]
fn from_ssa_form() {
    for_each_mir(1, &[SSA], |case, _, mir| gives_the_answer(case, mir, ""));
    for_each_mir(6, &[SSA_FAKE16], |case, _, mir| gives_the_answer(case, mir, ""));
}

#[test]
fn from_before_and_after_the_coalescer() {
    for_each_mir(2, &[BEFORE_COALESCER], |case, _, mir| gives_the_answer(case, mir, "coalesce:shared-half=merge"));
    for_each_mir(3, &[COALESCED], |case, _, mir| gives_the_answer(case, mir, ""));
}

#[test]
fn from_after_allocation_and_after_waits() {
    let stops = [ALLOCATED, SCHEDULED, WITH_WAITS];
    for_each_mir(3, &stops, |case, _, mir| gives_the_answer(case, mir, ""));
}

#[test]
fn from_the_last_stage() {
    for_each_mir(7, &[FINAL], |case, _, mir| gives_the_answer(case, mir, ""));
}

#[test]
fn what_we_write_reads_back_to_the_answer() {
    for_each_mir(7, &[SSA], |case, _, mir| gives_the_answer(case, &to_mir(mir, "dead-lanes,coalesce"), ""));
}

#[test]
fn with_too_few_registers() {
    for_each_mir(5, &[SSA], |case, _, mir| {
        let tight = mir.replace("attributes #0 = {", "attributes #0 = { \"amdgpu-num-vgpr\"=\"12\"");
        let wide = ["WMMA", "SI_CALL"].iter().any(|name| mir.contains(name));
        gives_the_answer(case, if wide { mir } else { &tight }, "")
    });
}

fn resumes(case: &Case, build: Build, written: &str, start: &str) -> Result<(), String> {
    let Some(assembly) = llc(written, build, &format!("-verify-machineinstrs {start}")) else { return Ok(()) };
    let mut program = Program::from_text("resumed.s", &assembly?).map_err(|error| error.to_string())?;
    // Whenever llc-22 resumes MIR, even its own, it leaves the padding out of the count of user SGPRs.
    let padded = case.program(build).unwrap().descriptor().unwrap().user_sgpr_count;
    let wavesim_isa::Entry::Kernel { descriptor, .. } = &mut program.entry else { panic!("not a kernel") };
    descriptor.user_sgpr_count = padded;
    judge(case, &program)
}

#[test]
fn llc_resumes_what_we_write() {
    for_each_mir(5, &[SSA], |case, build, mir| {
        resumes(case, build, &to_mir(mir, "dead-lanes"), "-start-after=detect-dead-lanes")?;
        resumes(case, build, &to_mir(mir, "dead-lanes,coalesce"), "-start-after=register-coalescer")
    });
    for_each_mir(7, &[BEFORE_COALESCER], |case, build, mir| {
        let unindented: String = mir.lines().map(|line| format!("{}\n", line.trim_start())).collect();
        resumes(case, build, &to_mir(&unindented, "coalesce"), "-start-after=register-coalescer")
    });
    for_each_mir(7, &[SCHEDULED], |case, build, mir| {
        resumes(case, build, &to_mir(mir, ""), "-start-after=postmisched")
    });
}

#[test]
fn llc_resumes_a_waterfall_loop() {
    let case = wavesim_corpus::case("indirect_calls");
    let Some(mir) = case.mir(Build::STORED, SSA) else { return };
    resumes(&case, Build::STORED, &to_mir(&mir, "coalesce"), "-start-after=register-coalescer").unwrap();
}

#[test]
fn llc_resumes_a_frame_with_gaps_in_its_ids() {
    let case = wavesim_corpus::case("recursion");
    let Some(mir) = case.mir(Build::STORED, SCHEDULED) else { return };
    resumes(&case, Build::STORED, &to_mir(&mir, ""), "-start-after=postmisched").unwrap();
}
