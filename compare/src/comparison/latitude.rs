//! Differences that two right builds of one IR may have. They make a comparison inconclusive, and raise no alarm.

use super::result::{Location, Mismatch, ValueMismatch};
use crate::experiment::Experiment;
use crate::options::Tolerance;

pub(super) const UNDEFINED_POINTER: &str = "the IR takes poison or undef for a pointer, so the sides may access any addresses; pass the pointer as an argument";

/// Floats that are no further apart than either of these are taken to differ by rounding.
const ROUNDING_ULPS: u64 = 4;
const ROUNDING_SHARE: f64 = 1e-5;

/// Why a difference does not show AFTER to be wrong, if there is a reason.
pub(super) fn excuse(experiment: &Experiment<'_>, mismatch: &Mismatch) -> Option<&'static str> {
    let (idioms, options) = (experiment.built[0].program.idioms, experiment.options);
    let value = match mismatch {
        _ if idioms.has_undefined_pointer => return Some(UNDEFINED_POINTER),
        Mismatch::Value(value) => value,
        Mismatch::Fault(_) => return None,
    };
    Some(match () {
        _ if experiment.plan.writes_only_own_lds && matches!(value.location, Location::Lds { .. }) => {
            "the kernels leave different values in LDS, which nothing reads after them; store the values to a buffer"
        }
        _ if idioms.observes_its_build => {
            "the outputs differ, but the IR reads a clock, its own address or one in its stack, which differ between builds"
        }
        _ if idioms.relaxes_rounding && options.tolerance == Tolerance::default() && is_rounding(value) => {
            "a float differs in its last bits, and the IR lets the compiler choose the rounding; give --ulps or --rtol"
        }
        _ if idioms.relaxes_special_values && !options.moderate && is_special(value) => {
            "a NaN, an infinity or the sign of a zero differs, and the IR's fast-math flags allow that; give --moderate"
        }
        _ => return None,
    })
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
