//! What operations mean, as pure functions of one lane's values.
//!
//! Every result is the same on every host: no function here depends on the host's maths library or
//! on the NaN that its processor would produce. Those that are common avoid calls and early
//! returns, so that a loop over them vectorises.

pub(crate) mod divide;
pub(crate) mod dot;
pub(crate) mod float;
pub(crate) mod graphics;
pub(crate) mod integer;
pub(crate) mod nan;
pub(crate) mod soft;
pub(crate) mod transcendental;
pub(crate) mod two_over_pi;

mod format;

pub(crate) use format::{F16, Float};
