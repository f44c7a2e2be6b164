//! Puts a comparison to the prover, and runs the inputs on which it says that the sides may differ.

use std::borrow::Cow;
use std::cell::LazyCell;

use wavesim_isa::{CallingConvention, File, Program, Reg, Type};
use wavesim_prove::machine::Input as Word;
use wavesim_prove::{Counterexample, Output, OutputLanes, OutputPlace, Problem, Proof};
use wavesim_sim::check::{CheckOptions, Doubt, Finding, Rule, check_static};

use super::basis::{Claim, Unproved};
use super::scope::Scope;
use super::trials::Trials;
use crate::error::Result;
use crate::inputs::{Inputs, active_lanes};
use crate::run::Run;
use crate::spec::{Bits, Candidate, Input, Register};

/// The prover's steps for each unit of effort, which take about a second.
const STEPS: u64 = 20_000_000;
/// The most counterexamples that are run.
pub(crate) const MOST_COUNTEREXAMPLES: usize = 8;
/// The [work](crate::work) of running them, for each unit of effort.
const CONFIRMING_WORK: u64 = 8_000_000;

impl Trials<'_> {
    /// Tries to prove what the trials so far suggest. If a counterexample holds up, it becomes the difference.
    pub(super) fn prove(&mut self, before: &Run) -> Result<Claim> {
        let (experiment, plan, options) = (self.experiment, &self.experiment.plan, self.experiment.options);
        let launch = &experiment.inputs.launch;
        match () {
            _ if options.effort == 0 || experiment.spec.repeat.is_some() => {
                return Ok(Claim::Tested(Unproved::NotTried));
            }
            _ if matches!(plan.launch_of_after(launch), Cow::Owned(_)) => return Ok(Claim::Tested(Unproved::Launches)),
            _ if are_identical(self.programs) => return Ok(Claim::Proved),
            _ if plan.varies_mode() => return Ok(Claim::Tested(Unproved::UnknownMode)),
            _ => {}
        }
        let scope = &self.judge.scope;
        let outcome = wavesim_prove::prove(&Problem {
            grid_is_given: experiment.spec.groups.is_some(),
            arguments: &plan.assumed_arguments(self.programs[0]),
            given: &plan.assumed_registers(launch),
            kept: plan.laid_out_registers(),
            outputs: &[results(scope), preserved(self.programs)].concat(),
            live_scratch: match &scope.returned {
                _ if scope.scratch.contains(&true) => 0..u32::MAX,
                returned => returned.as_ref().map_or(0..0, |returned| returned.live_scratch(launch)),
            },
            end_is_nominal: scope.end_is_nominal,
            solver: options.solver.as_deref(),
            ..Problem::new(self.programs, launch, STEPS * u64::from(options.effort))
        });
        let found = outcome.counterexamples.iter().take(MOST_COUNTEREXAMPLES);
        let candidates = found.flat_map(|found| {
            // The solver looked at one work-item. Others may race with it, and so hide what it found.
            let whole = candidate(found, &experiment.inputs, plan.is_kernel);
            let alone = (0..3).fold(whole.clone(), |alone, axis| alone.with(Input::Block(axis), 1));
            [whole].into_iter().chain((plan.is_kernel && found.item == 0).then_some(alone))
        });
        self.try_candidates(
            candidates.collect(),
            &before.outcome.execution,
            CONFIRMING_WORK * u64::from(options.effort),
        )?;
        let claim = match outcome.proof {
            Proof::Complete => Claim::Proved,
            Proof::Bounded { trips, obstacle } => Claim::Bounded { trips, obstacle },
            Proof::Open(obstacle) => return Ok(Claim::Tested(Unproved::Obstacle(obstacle))),
        };
        let doubt = static_doubt(self.programs, options.checks.clone().unwrap_or_default());
        Ok(doubt.map_or(claim, |statement| Claim::Tested(Unproved::StaticFinding { statement })))
    }
}

/// A statement of AFTER that may break a rule on some path. The prover takes every instruction to do what it says, so
/// there must be none. A warning is let pass only if BEFORE has one of its kind, and so relies on the same.
pub(crate) fn static_doubt([before, after]: [&Program; 2], mut checks: CheckOptions) -> Option<usize> {
    checks.off.push(Rule::StrongWait);
    let of_before = LazyCell::new(|| check_static(before, &checks));
    let is_shared = |own: &Finding| of_before.iter().any(|other| (other.rule, other.doubt) == (own.rule, own.doubt));
    let findings = check_static(after, &checks).into_iter();
    let mut findings = findings.filter(|finding| !matches!(finding.doubt, Some(Doubt::OnlyWithoutLanes)));
    findings.find(|finding| finding.is_error() || !is_shared(finding)).map(|finding| finding.at)
}

/// Whether the two are the same bytes, with the same surroundings.
fn are_identical([before, after]: [&Program; 2]) -> bool {
    let code = |program: &Program| {
        program.code.iter().map(|statement| (statement.instruction, statement.target)).collect::<Vec<_>>()
    };
    before.start == after.start
        && (&before.entry, &before.opaque) == (&after.entry, &after.opaque)
        && before.wave_size == after.wave_size
        && code(before) == code(after)
        && super::have_same_data([before, after])
}

fn results(scope: &Scope) -> Vec<Output> {
    let place = |register: Register| match register {
        Register::Reg(reg) => OutputPlace::Register(reg),
        Register::Scc => OutputPlace::Scc,
        Register::Mode => OutputPlace::Mode,
    };
    let state = scope.registers.iter().map(|(registers, _)| Output {
        places: registers.map(place),
        mask: u64::MAX,
        lanes: OutputLanes::All,
    });
    let results =
        scope.returned.iter().flat_map(|returned| returned.registers.iter().chain(&returned.possible_registers));
    let results = results.map(|field| Output {
        places: [OutputPlace::Register(field.place); 2],
        mask: field.mask,
        lanes: OutputLanes::Active,
    });
    state.chain(results).collect()
}

/// What a function must leave as its caller had it. The static check sees only some of the ways to destroy that.
pub(crate) fn preserved(programs @ [before, _]: [&Program; 2]) -> Vec<Output> {
    if !before.code.iter().any(|statement| CallingConvention::DEFAULT.is_return(&statement.instruction)) {
        return Vec::new();
    }
    let saved = match programs.iter().find_map(|program| program.entry.signature()) {
        Some(signature) if signature.convention.is_shader() => return Vec::new(),
        Some(signature) => {
            CallingConvention::of(signature.convention).callee_saved
                - signature.result_registers().into_iter().collect()
        }
        None => CallingConvention::DEFAULT.callee_saved,
    };
    let vgprs = programs.map(Program::vgprs_used).into_iter().max().unwrap_or(0);
    let exec = Reg::scalar(Reg::EXEC, Type::Mask.dwords(before.wave_size));
    let saved = saved.iter().filter(|reg| reg.file != File::Vector || u32::from(reg.first) < vgprs).chain([exec]);
    let inactive = (0..vgprs).map(|index| Output {
        lanes: OutputLanes::Inactive,
        ..Output::whole(OutputPlace::Register(Reg::vector(index as u8, 1)))
    });
    saved.map(OutputPlace::Register).chain([OutputPlace::Mode]).map(Output::whole).chain(inactive).collect()
}

/// A counterexample as overrides of the first trial.
pub(crate) fn candidate(found: &Counterexample, first: &Inputs, is_kernel: bool) -> Candidate {
    let mut candidate = Candidate::of_trial(0);
    for (&word, &value) in &found.words {
        let lane = 1 << (found.item % first.launch.group_size().clamp(1, 64));
        candidate = match word {
            Word::Kernarg(offset) => {
                let bytes = first.launch.kernarg.len().saturating_sub(offset as usize).min(4);
                candidate.with_bits(Input::Kernarg(offset), Bits::new(value.into(), bytes))
            }
            Word::GroupId(axis) => candidate.with(Input::FirstGroup(axis), value.into()),
            Word::Scalar(code) => candidate.with(Input::Scalar(code), value.into()),
            Word::Vector(index) => candidate.with(Input::Lane(index, found.item), value.into()),
            Word::Scc => candidate.with(Input::Scc, value.into()),
            Word::Exec if value == 0 => candidate.with(Input::Exec, active_lanes(&first.launch) & !lane),
            Word::Exec => candidate,
        };
    }
    let global = words(&found.global).map(|(address, bits)| (Input::Global(address), bits));
    let lds = found.lds.iter().filter(|_| !is_kernel).map(|(&address, &byte)| (u64::from(address), byte)).collect();
    candidate.overrides.extend(global.chain(words(&lds).map(|(address, bits)| (Input::Lds(address as u32), bits))));
    candidate
}

/// Gathers bytes into dwords where all four are there.
fn words(bytes: &std::collections::BTreeMap<u64, u8>) -> impl Iterator<Item = (u64, Bits)> {
    bytes.iter().filter_map(|(&address, &byte)| {
        let dword: Vec<u8> = bytes.range(address & !3..=address | 3).map(|(_, &byte)| byte).collect();
        match dword.len() {
            4 => (address % 4 == 0).then(|| (address, Bits::from_bytes(&dword))),
            _ => Some((address, Bits::from_bytes(&[byte]))),
        }
    })
}
