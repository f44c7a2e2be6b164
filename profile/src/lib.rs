//! Why a run is slow, in its author's terms.
//!
//! [`Charges`] and [`source_lines`] regroup what the timing model has counted, and [`Roofline`] sets the arithmetic
//! against the traffic. [`hints`] goes further: it looks for known kinds of waste, and times the run again without each.
//! All of these are values, for which `reports` has the words.

mod hints;
mod lines;
mod loops;
mod roofline;

pub use hints::{Evidence, Hint, Padding, Saving, hints};
pub use lines::{Charges, LineProfile, line_of, source_lines};
pub use loops::{Loop, loops};
pub use roofline::Roofline;
