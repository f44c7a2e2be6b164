//! Litmus tests of the memory model, compiled by llc.
//!
//! Each is race-free in LLVM IR, so its code must draw no error. Each wait, invalidation and `glc` of that code is then
//! deleted in turn, and the mutant must be reported unless [`why_harmless`] knows a reason.

mod generate;
mod harmless;

use std::collections::BTreeMap;
use std::process::Command;

use rayon::prelude::*;
use wavesim_isa::{Class, Instruction, LoadOptions, Module, Opcode, Program};
use wavesim_sim::check::{CheckOptions, Doubt, Finding, Rule};
use wavesim_sim::memory::Contents;
use wavesim_sim::{Launch, SimOptions, simulate};

use generate::{Litmus, all};
use harmless::{Step, why_harmless};

const BUFFER: u64 = 0x10000;

impl Litmus {
    fn launch(&self) -> Launch {
        let (groups, waves) = if self.is_agent_scope { (3, 1) } else { (1, 3) };
        let kernarg = [BUFFER; 2].map(u64::to_le_bytes).concat();
        let mut launch =
            Launch { groups: [groups, 1, 1], block: [waves * self.lanes, 1, 1], kernarg, ..Launch::default() };
        launch.memory.map("the buffer", BUFFER, 4096, Contents::Zero).unwrap();
        launch
    }

    fn findings(&self, program: &Program) -> Vec<Finding> {
        let checks = CheckOptions { real_inputs: true, off: vec![Rule::StrongWait], ..CheckOptions::default() };
        let mut options = SimOptions { checks: Some(checks), ..SimOptions::default() };
        options.exec.budget = 100_000;
        let outcome = simulate(program, &self.launch(), &options);
        assert!(outcome.execution.fault.is_none(), "{self:?}: {:?}", outcome.execution.fault);
        outcome.findings
    }
}

/// One run of llc for each wave size, since a file has only one.
fn compile(tests: &[Litmus]) -> Option<Vec<Program>> {
    let llc = wavesim_testkit::tool("llc-22")?;
    let modules: Vec<Module> = [32, 64]
        .par_iter()
        .map(|lanes| {
            let own = tests.iter().enumerate().filter(|(_, litmus)| litmus.lanes == *lanes);
            let kernels: String = own.map(|(number, litmus)| litmus.ir(&format!("k{number}"))).collect();
            let ir = format!("@lds = addrspace(3) global [256 x i32] poison\n{kernels}");
            let flags = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-amdgpu-atomic-optimizer-strategy=None"];
            let assembly = wavesim_testkit::pipe(Command::new(&llc).args(flags), ir.as_bytes());
            Module::load("litmus.s", &assembly, LoadOptions::default()).unwrap()
        })
        .collect();
    let programs = tests.iter().enumerate().map(|(number, litmus)| {
        let program = modules[usize::from(litmus.lanes == 64)].program(Some(&format!("k{number}"))).unwrap();
        Program { has_atomic_loads_or_stores: Some(true), ..program }
    });
    Some(programs.collect())
}

/// What is deleted from an instruction, and what is left of it.
fn mutation(instruction: &Instruction) -> Option<(&'static str, Instruction)> {
    let (class, mut without_glc) = (instruction.opcode.class(), *instruction);
    without_glc.mods.cache.glc = false;
    match class {
        _ if instruction.wait().is_some() => Some(("wait", Instruction::new(Opcode::s_nop))),
        Class::CacheControl => Some(("invalidation", Instruction::new(Opcode::s_nop))),
        Class::VmemLoad if without_glc != *instruction => Some(("glc", without_glc)),
        _ => None,
    }
}

/// Whether `compare` would hold a finding against the mutant: it is an error, or a lost wait that the original does not have.
fn is_reported(mutant: &[Finding], original: &[Finding]) -> bool {
    let is_new = |finding: &Finding| original.iter().all(|known| known.contested.lacks_some_of(&finding.contested));
    let is_lost_wait =
        |finding: &Finding| finding.doubt == Some(Doubt::MayBeRelaxed) && finding.breach.counter().is_some();
    mutant.iter().any(|finding| finding.is_error() || is_lost_wait(finding) && is_new(finding))
}

#[test]
fn race_free_code_is_clean_and_its_mutants_are_not() {
    let tests = all();
    let Some(programs) = compile(&tests) else { return };
    let judge = |(litmus, program): (&Litmus, &Program)| {
        let original = litmus.findings(program);
        assert!(!original.iter().any(Finding::is_error), "{litmus:?}: {original:#?}");
        let waves = Step::of_waves(program, &litmus.launch());
        let mutants = program.code.iter().enumerate().filter_map(|(at, statement)| {
            let (kind, instruction) = mutation(&statement.instruction)?;
            let mut mutant = program.clone();
            mutant.code[at].instruction = instruction;
            let fate = match is_reported(&litmus.findings(&mutant), &original) {
                true => "reported",
                false => why_harmless(litmus, &waves, at)
                    .unwrap_or_else(|| panic!("{litmus:?}: nothing reports the loss of {}", statement.instruction)),
            };
            Some((kind, fate))
        });
        mutants.collect::<Vec<_>>()
    };
    let mut counts = BTreeMap::new();
    for fate in tests.par_iter().zip(&programs).flat_map(judge).collect::<Vec<_>>() {
        *counts.entry(fate).or_insert(0) += 1;
    }
    println!("{} tests; mutants: {counts:#?}", tests.len());
    assert!(["wait", "invalidation", "glc"].iter().all(|&kind| counts[&(kind, "reported")] > 0));
}
