//! Differences that two right builds of one IR may have. They make a comparison inconclusive, and raise no alarm.

use wavesim_llvm::ir::{Function, Instruction};
use wavesim_sim::check::{Doubt, Finding, Rule};
use wavesim_sim::exec::Channel;

use super::result::{Difference, Location, Mismatch, ValueMismatch};
use crate::built::BuiltProgram;
use crate::experiment::Experiment;
use crate::options::Tolerance;
use crate::run::Run;
use crate::validation::{Conformance, Reference};

pub(super) const UNDEFINED_POINTER: &str = "the IR takes poison or undef for a pointer, so the sides may access any addresses; pass the pointer as an argument";

/// Floats that are no further apart than either of these are taken to differ by rounding.
const ROUNDING_ULPS: u64 = 4;
const ROUNDING_SHARE: f64 = 1e-5;

/// Why a difference does not show AFTER to be wrong, if there is a reason.
pub(super) fn excuse(experiment: &Experiment<'_>, difference: &Difference) -> Option<&'static str> {
    let (idioms, options) = (experiment.built[0].program.idioms, experiment.options);
    let is_miscompiled = difference.conformance.contains(&Some(Conformance::Miscompiled));
    let value = match &difference.what {
        _ if idioms.has_undefined_pointer => return Some(UNDEFINED_POINTER),
        _ if idioms.has_undefined_operand && experiment.has_one_ir() && !is_miscompiled => {
            return Some("the outputs differ, but the IR branches on poison or undef, or passes one to a call");
        }
        Mismatch::Value(value) => value,
        Mismatch::Fault(_) => return None,
    };
    let both_are_allowed = difference.conformance == [Some(Conformance::Allowed); 2] && experiment.has_one_ir();
    // The bytes of a volatile store have no type, so only the IR can tell that they differ by rounding.
    let is_rounded_store = matches!(value.location, Location::SideEffect { index: Some(_), .. })
        && idioms.stored_float.is_some()
        && both_are_allowed;
    let differs_by_rounding = is_rounding(value) || is_rounded_store;
    let is_undefined_operand = || {
        matches!(value.location, Location::SideEffect { stream, index: Some(_), .. } if stream.channel == Channel::Operands)
            && both_are_allowed
            && experiment
                .inputs_of(difference.trial)
                .is_ok_and(|inputs| Reference::shows_undef_to_asm(experiment, &inputs))
    };
    Some(match () {
        _ if is_undefined_operand() => {
            "an operand of inline assembly differs, but the IR leaves a part of one undefined"
        }
        _ if experiment.plan.writes_only_own_lds && matches!(value.location, Location::Lds { .. }) => {
            "the kernels leave different values in LDS, which nothing reads after them; store the values to a buffer"
        }
        _ if idioms.observes_its_build => {
            "the outputs differ, but the IR reads a clock, its own address or one in its stack, which differ between builds"
        }
        _ if idioms.relaxes_rounding && options.tolerance == Tolerance::default() && differs_by_rounding => {
            "a float differs in its last bits, and the IR lets the compiler choose the rounding; give --ulps or --rtol"
        }
        _ if idioms.relaxes_special_values && !options.moderate && is_special(value) => {
            "a NaN, an infinity or the sign of a zero differs, and the IR's fast-math flags allow that; give --moderate"
        }
        _ if both_are_allowed && !differs_by_rounding && calls_minnum_or_maxnum(experiment.built[0]) => {
            "the outputs differ, but the IR allows both results, as it does for a maximum with a signalling NaN"
        }
        _ => return None,
    })
}

/// IR may read memory that it never wrote, or index past an array. Every build then has findings about its data, which
/// are no fault of the compiler.
pub(super) fn doubt_what_the_ir_causes(experiment: &Experiment<'_>, runs: &mut [Run; 2]) {
    let is_undefined = |finding: &Finding| matches!(finding.rule, Rule::UnsetData | Rule::OutOfRange);
    let is_shared = runs.iter().all(|run| run.outcome.findings.iter().any(is_undefined));
    if experiment.has_one_ir() && (is_shared || experiment.built[0].program.idioms.has_undefined_operand) {
        // Waves that store undefined values to one address store different ones, which shows as a race.
        let is_effect = |finding: &Finding| finding.rule == Rule::GlobalRace && finding.breach.depends_on_inputs();
        let findings = runs.iter_mut().flat_map(|run| &mut run.outcome.findings);
        findings.filter(|it| is_undefined(it) || is_effect(it)).for_each(|it| it.doubt_with(Doubt::UndefinedInIr));
    }
}

/// These may or may not ignore a signalling NaN. Elsewhere, the IR's meaning may allow two results only because it is
/// less exact than a comparison, as for a sine or the extent of a volatile load.
fn calls_minnum_or_maxnum(built: &BuiltProgram) -> bool {
    let functions = built.ir.iter().flat_map(|ir| ir.module.reached_from(&built.program.name));
    let mut callees = functions.flat_map(Function::instructions).filter_map(Instruction::callee);
    callees.any(|name| name.starts_with("llvm.minnum.") || name.starts_with("llvm.maxnum."))
}

fn floats(mismatch: &ValueMismatch) -> Option<[f64; 2]> {
    mismatch.element.is_float().then(|| mismatch.values.map(|bits| mismatch.element.decode(bits)))
}

fn is_rounding(mismatch: &ValueMismatch) -> bool {
    floats(mismatch).filter(|_| !is_special(mismatch)).is_some_and(|[a, b]| {
        mismatch.element.ulps_apart(mismatch.values) <= ROUNDING_ULPS || (a - b).abs() <= ROUNDING_SHARE * a.abs()
    })
}

fn is_special(mismatch: &ValueMismatch) -> bool {
    floats(mismatch).is_some_and(|[a, b]| !a.is_finite() || !b.is_finite() || a == b)
}
