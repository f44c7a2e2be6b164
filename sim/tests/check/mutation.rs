//! Deletes or weakens each wait and hazard cure of the corpus, one at a time.
//!
//! `cargo test -p wavesim-sim --test check mutation -- --nocapture` prints the shares.

use std::collections::BTreeMap;

use wavesim_corpus::{Build, Case};
use wavesim_isa::{Instruction, Opcode, Program, Wait};
use wavesim_sim::check::{CheckOptions, Counter, Finding, Rule, Severity, check_static};
use wavesim_sim::exec::{self, Execution, Writeback};
use wavesim_sim::{Launch, simulate};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mutation {
    DeletedLoadWait,
    WeakenedLoadWait,
    DeletedStoreWait,
    DeletedHazardCure,
}

#[derive(Debug, Default)]
struct Tally {
    mutants: u32,
    /// By a run or by the static check.
    reported: u32,
    by_a_run: u32,
}

fn waitcnt(wait: Wait) -> Instruction {
    Instruction { imm: wait.waitcnt_imm(), ..Instruction::new(Opcode::s_waitcnt) }
}

fn mutations(program: &Program, index: usize) -> Vec<(Mutation, Instruction)> {
    let instruction = &program.code[index].instruction;
    // Any other s_nop pads a loop to its alignment.
    let before_message = program.code.get(index + 1).is_some_and(|next| next.instruction.opcode == Opcode::s_sendmsg);
    let nothing = waitcnt(Wait::default());
    match (instruction.opcode, instruction.wait()) {
        (Opcode::s_waitcnt, Some(wait)) => {
            let weaker = [
                wait.vmcnt.map(|count| Wait { vmcnt: Some(count + 1), ..wait }),
                wait.lgkmcnt.map(|count| Wait { lgkmcnt: Some(count + 1), ..wait }),
            ];
            let weaker = weaker.into_iter().flatten().map(|wait| (Mutation::WeakenedLoadWait, waitcnt(wait)));
            weaker.chain([(Mutation::DeletedLoadWait, nothing)]).collect()
        }
        (Opcode::s_waitcnt_vscnt, _) => vec![(Mutation::DeletedStoreWait, nothing)],
        (Opcode::s_waitcnt_depctr | Opcode::v_nop, _) => vec![(Mutation::DeletedHazardCure, nothing)],
        (Opcode::s_nop, _) if before_message => vec![(Mutation::DeletedHazardCure, nothing)],
        _ => Vec::new(),
    }
}

/// All that a run with loads landing as late as they may leaves in memory, unless it faults.
fn late_result(program: &Program, launch: &Launch) -> Option<Vec<(u64, Vec<u8>)>> {
    let options = exec::ExecOptions { writeback: Writeback::Late, ..Default::default() };
    let Execution { memory, fault, .. } = exec::execute(program, launch, &options, None);
    let contents = memory.written().into_iter().map(|range| {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        memory.read(range.start, &mut bytes);
        (range.start, bytes)
    });
    fault.is_none().then(|| contents.collect())
}

fn mutate(case: &Case, mut program: Program, tallies: &mut BTreeMap<Mutation, Tally>) {
    let launch = case.launch();
    let checks = CheckOptions { off: vec![Rule::UnsetData, Rule::StrongWait], ..CheckOptions::default() };
    let options = wavesim_sim::SimOptions { checks: Some(checks.clone()), ..Default::default() };
    let right = late_result(&program, &launch);
    assert!(right.is_some(), "{} faults", case.name());
    for index in 0..program.code.len() {
        let original = program.code[index].instruction;
        for (mutation, instruction) in mutations(&program, index) {
            program.code[index].instruction = instruction;
            let findings = simulate(&program, &launch, &options).findings;
            if !findings.iter().any(Finding::is_error) {
                let place = format!("{} {:?} line {:?}", case.name(), program.wave_size, program.code[index].line);
                assert!(
                    late_result(&program, &launch) == right,
                    "{mutation:?} at {place} changes the result unreported"
                );
            }
            let tally = tallies.entry(mutation).or_default();
            tally.mutants += 1;
            tally.by_a_run += u32::from(!findings.is_empty());
            tally.reported += u32::from(!findings.is_empty() || !check_static(&program, &checks).is_empty());
        }
        program.code[index].instruction = original;
    }
}

/// The share is that of both wave sizes together, so it is not judged without LLVM.
fn mutants_are_reported(level: u8) {
    let mut tallies = BTreeMap::new();
    for build in Build::ALL.into_iter().filter(|build| build.level == level) {
        for case in wavesim_corpus::cases().iter().filter(|case| case.builds().contains(&build)) {
            let Some(program) = case.program(build) else { return };
            mutate(case, program, &mut tallies);
        }
    }
    println!("-O{level}: {tallies:#?}");
    let deleted = &tallies[&Mutation::DeletedLoadWait];
    assert!(deleted.reported * 10 >= deleted.mutants * 9, "{deleted:?}");
}

#[test]
fn optimised() {
    mutants_are_reported(3);
}

#[test]
#[ignore = "takes minutes"]
fn unoptimised() {
    mutants_are_reported(0);
}

#[test]
fn the_weaker_counts_that_notes_give_are_safe_together() {
    let mut notes = 0;
    for case in wavesim_corpus::cases() {
        let mut program = case.program(Build::STORED).unwrap();
        let right = late_result(&program, &case.launch());
        for note in check_static(&program, &CheckOptions::default()) {
            let (slack, instruction) = (crate::example::slacks(&note).0[0], &mut program.code[note.at].instruction);
            let mut wait = instruction.wait().unwrap();
            *(if slack.counter == Counter::Vmcnt { &mut wait.vmcnt } else { &mut wait.lgkmcnt }) = slack.weakest;
            *instruction = waitcnt(wait);
            notes += 1;
        }
        let findings = check_static(&program, &CheckOptions::default());
        assert!(findings.iter().all(|finding| finding.severity == Severity::Note), "{}: {findings:#?}", case.name());
        assert!(late_result(&program, &case.launch()) == right, "{}", case.name());
    }
    assert!(notes > 0);
}
