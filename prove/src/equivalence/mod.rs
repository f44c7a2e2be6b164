//! The attempts at a proof, from the cheapest on, and what each of them has to show.

mod counterexample;
mod induction;
mod invariant;
mod obligations;
mod refinement;
mod unroll;

use wavesim_isa::{Format, Program};

pub use counterexample::Counterexample;
pub use refinement::Specification;

use crate::machine::{Flow, Halt, Inputs, Machine, Scratch};
use crate::solver::Judge;
use crate::term::{Term, is_exhausted, spent, with_terms};
use crate::{Construct, Obstacle, Outcome, Problem, Proof};

/// The bounds on the trips of a loop that unrolling tries, while the steps last.
const BOUNDS: [u32; 3] = [2, 4, 16];
/// A deeper unrolling is tried only if this many times the steps of the last one are left.
const GROWTH: u64 = 8;

#[derive(Clone, Copy)]
enum Method<'a> {
    /// Induction, in which only terms of the same form are equal.
    Forms,
    Induction,
    Unrolling {
        trips: u32,
    },
    Refinement(Specification<'a>),
}

/// Both programs in one attempt.
struct Pair<'a> {
    problem: &'a Problem<'a>,
    inputs: &'a Inputs,
    machines: [Machine<'a>; 2],
    judge: Judge<'a>,
}

struct Prover<'a> {
    problem: &'a Problem<'a>,
    flows: [Flow; 2],
    scratch: Scratch,
    counterexamples: Vec<Counterexample>,
    steps: u64,
}

pub fn prove(problem: &Problem<'_>) -> Outcome {
    with_prover(problem, |prover| prover.prove())
}

/// Proves that code does only what its IR allows. Both programs of the problem are that code, and its outputs are only
/// what a function must preserve.
pub fn prove_refinement(problem: &Problem<'_>, specification: Specification<'_>) -> Outcome {
    with_prover(problem, |prover| {
        prover.attempt(Method::Refinement(specification), problem.steps).map_or_else(Proof::Open, |_| Proof::Complete)
    })
}

fn with_prover(problem: &Problem<'_>, work: impl FnOnce(&mut Prover<'_>) -> Proof) -> Outcome {
    let flows = match flows(problem) {
        Ok(flows) => flows,
        Err(obstacle) => return Outcome { proof: Proof::Open(obstacle), counterexamples: Vec::new() },
    };
    let mut code = problem.programs.iter().flat_map(|program| &program.code);
    let has_flat = code.any(|statement| statement.instruction.opcode.format() == Format::Flat);
    let scratch = if has_flat { Scratch::Shared } else { Scratch::Slots };
    let mut prover = Prover { problem, flows, scratch, counterexamples: Vec::new(), steps: 0 };
    let proof = work(&mut prover);
    Outcome { proof, counterexamples: if proof == Proof::Complete { Vec::new() } else { prover.counterexamples } }
}

fn flows(problem: &Problem<'_>) -> Result<[Flow; 2], Obstacle> {
    let [before, after] = problem.programs;
    if before.wave_size != after.wave_size || problem.launch.lds_bytes(after) < problem.launch.lds_bytes(before) {
        return Err(Obstacle::Resources);
    }
    let flow = |side: usize, program: &Program| {
        let comment = program.opaque.asm.first().map(|comment| (comment.next as usize, Construct::InlineAssembly));
        let flow = comment.map_or_else(|| Flow::new(program), Err);
        flow.map_err(|(statement, construct)| Obstacle::Unsupported { side, statement, construct })
    };
    Ok([flow(0, before)?, flow(1, after)?])
}

impl Prover<'_> {
    fn left(&self) -> u64 {
        self.problem.steps.saturating_sub(self.steps)
    }

    fn prove(&mut self) -> Proof {
        let has_loops = self.flows.iter().any(Flow::has_loops);
        let is_final = |obstacle: Obstacle| match obstacle {
            Obstacle::Unsupported { construct, .. } => {
                !matches!(construct, Construct::GrowingExec | Construct::VaryingMode)
            }
            _ => matches!(obstacle, Obstacle::Effort | Obstacle::Resources),
        };
        let obstacle = match self.attempt(Method::Forms, self.left()) {
            Err(obstacle) if is_final(obstacle) => return Proof::Open(obstacle),
            Err(_) => self.attempt(Method::Induction, self.left() / if has_loops { 2 } else { 1 }).err(),
            Ok(_) => None,
        };
        let Some(obstacle) = obstacle else { return Proof::Complete };
        let (mut proof, mut last) = (Proof::Open(obstacle), 0);
        for trips in BOUNDS.into_iter().filter(|_| has_loops) {
            let before = self.steps;
            if self.left() <= GROWTH * last {
                break;
            }
            match self.attempt(Method::Unrolling { trips }, self.left()) {
                Ok(Coverage::All) => return Proof::Complete,
                Ok(Coverage::Part) => proof = Proof::Bounded { trips, obstacle },
                Ok(Coverage::Nothing) => {}
                Err(_) => break,
            }
            last = self.steps - before;
        }
        proof
    }

    fn attempt(&mut self, method: Method<'_>, steps: u64) -> Result<Coverage, Obstacle> {
        let Prover { problem, ref flows, scratch, .. } = *self;
        let (result, found, spent) = with_terms(problem.programs[0].wave_size, steps, || {
            let inputs = Inputs::new(problem);
            let machines = [0, 1]
                .map(|side| Machine::new(side, problem.programs[side], &flows[side], problem.launch, &inputs, scratch));
            let mut judge =
                if matches!(method, Method::Forms) { Judge::by_form() } else { Judge::with_solver(problem.solver) };
            judge.facts.extend(inputs.facts.iter().filter(|&&fact| fact != Term::TRUE));
            let mut pair = Pair { problem, inputs: &inputs, machines, judge };
            let result = match method {
                Method::Unrolling { trips } => pair.unroll(trips),
                Method::Refinement(specification) => pair.refine(specification),
                _ => pair.induct().map(|()| Coverage::All),
            };
            let result = result.and_then(|coverage| match coverage {
                Coverage::Nothing => Ok(coverage),
                _ => pair.compare_ends(scratch).map(|()| coverage),
            });
            let result = result.map_err(|halt| if is_exhausted() { Obstacle::Effort.into() } else { halt });
            let found = if result.is_err() { pair.counterexamples() } else { Vec::new() };
            (result, found, spent())
        });
        self.steps += spent;
        // What unrolling finds starts from real inputs, and not from an invariant, so it goes first.
        self.counterexamples.retain(|earlier| !found.contains(earlier));
        self.counterexamples.splice(..0, found);
        match result {
            Err(Halt::ScratchIsIndexed) => {
                self.scratch = Scratch::Memory;
                self.attempt(method, steps.saturating_sub(spent))
            }
            Err(Halt::Obstacle(obstacle)) => Err(obstacle),
            Ok(coverage) => Ok(coverage),
        }
    }
}

/// The inputs that an attempt has followed to the end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    All,
    Part,
    Nothing,
}
