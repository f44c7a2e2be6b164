//! Words for what an `equal` rests on, and for what it does not cover.

use wavesim_compare::comparison::{Claim, Construct, Obstacle, Unproved};
use wavesim_compare::{Basis, Comparison};
use wavesim_isa::Program;

use crate::text::{instruction, place};
use crate::words::{counted, number};

const SIDES: [&str; 2] = ["BEFORE", "AFTER"];

/// How many verdicts have each basis, as in "3 proved, 1 tested".
pub(crate) fn counts(bases: impl Iterator<Item = Basis> + Clone) -> Option<String> {
    let counts = Basis::ALL.map(|basis| (bases.clone().filter(|&other| other == basis).count(), basis.name()));
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    counts.map(|(count, name)| format!("{} {name}", number(count as u64))).reduce(|all, next| format!("{all}, {next}"))
}

/// A verdict with its basis, as in "equal (proved)".
pub(crate) fn verdict(comparison: &Comparison) -> String {
    let name = comparison.verdict.name();
    comparison.basis().map_or_else(|| name.into(), |basis| format!("{name} ({})", basis.name()))
}

/// The inputs that a proof or a bound covers.
pub(crate) fn coverage(comparison: &Comparison) -> Option<String> {
    let launch = &comparison.before.inputs.launch;
    let size = match launch.block {
        _ if !comparison.before.kernel.program.entry.is_kernel() => String::new(),
        [x, 1, 1] => format!(" in workgroups of {x}"),
        [x, y, z] => format!(" in workgroups of {x}x{y}x{z}"),
    };
    let given =
        if comparison.before.inputs.values.iter().any(|value| value.given) { " with the given values" } else { "" };
    match comparison.claim? {
        Claim::Proved => Some(format!("every input{given}{size}")),
        Claim::Bounded { trips, .. } => {
            Some(format!("every input{given}{size} on which no loop makes over {}", counted(trips, "trip")))
        }
        Claim::Tested(_) => None,
    }
}

/// Why a comparison is short of a proof.
pub(crate) fn shortfall_of(comparison: &Comparison) -> Option<String> {
    shortfall(comparison.claim?, comparison.runs().map(|run| &*run.kernel.program))
}

/// Why a claim about two programs is short of a proof.
pub(crate) fn shortfall(claim: Claim, programs: [&Program; 2]) -> Option<String> {
    let at = |side: usize, statement: usize| place(programs[side], statement);
    let obstacle = match claim {
        Claim::Proved => return None,
        Claim::Bounded { obstacle, .. } | Claim::Tested(Unproved::Obstacle(obstacle)) => obstacle,
        Claim::Tested(Unproved::NotTried) => return Some("no proof was asked for".into()),
        Claim::Tested(Unproved::Launches) => return Some("the sides are not launched alike".into()),
        Claim::Tested(Unproved::UnknownMode) => {
            return Some("the code sets MODE, and its first value is not known; give it with --reg".into());
        }
        Claim::Tested(Unproved::StaticFinding { statement }) => {
            return Some(format!(
                "{} may break a rule on a path that no trial took; see `check --static`",
                at(1, statement)
            ));
        }
    };
    Some(match obstacle {
        Obstacle::Effort => "the prover ran out of steps; --effort gives it more".into(),
        Obstacle::Unsupported { side, statement, construct } => {
            let what = match construct {
                Construct::Instruction => &format!("`{}`", instruction(programs[side], statement)),
                Construct::IndexedRegister => "a register that M0 selects",
                Construct::UnknownCallee => "a call or jump to unknown code",
                Construct::Recursion => "recursion",
                Construct::InlineAssembly => "the operands of inline assembly",
                Construct::IrreducibleLoop => "a loop with two entries",
                Construct::GrowingExec => "a loop that gains active lanes",
                Construct::VaryingMode => "a MODE that varies",
                Construct::OutOfRange => "an access beyond the end of scratch",
                Construct::StoreToConstant => "a store to read-only memory",
                Construct::PointerInData => "a pointer among the constants",
                Construct::TooLarge => "this many calls",
            };
            format!("the prover cannot follow {what}, at {}", at(side, statement))
        }
        Obstacle::Ir { line } => format!("the prover cannot follow line {line} of the IR"),
        Obstacle::UnmatchedLoop { side, statement } => {
            format!("the loop at {} was not shown to run in step with one of {}", at(side, statement), SIDES[1 - side])
        }
        Obstacle::Memory => "the stores, atomics and barriers were not shown to be the same".into(),
        Obstacle::Outputs => "the results in registers were not shown to be the same".into(),
        Obstacle::ExtraLoad { statement } => {
            format!("{} may load where the other side does not, and so may fault", at(1, statement))
        }
        Obstacle::WeakerWait { statement } => {
            format!("at {}, AFTER may not have waited for accesses that BEFORE has waited for", at(1, statement))
        }
        Obstacle::Resources => "the sides differ in wave size, or AFTER has less LDS or scratch".into(),
    })
}
