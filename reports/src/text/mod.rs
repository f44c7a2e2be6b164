//! Results as text for a terminal. A report fits a screen unless its details are asked for.

mod bisection;
mod comparison;
mod diagnostics;
mod entries;
mod fuzz;
mod page;
mod passes;
mod profile;
mod reproducers;
mod run;
mod validation;

pub use crate::words::printable;
pub use bisection::bisection;
pub use comparison::comparison;
pub(crate) use comparison::location;
pub use diagnostics::{fault, input_error, message};
pub(crate) use diagnostics::{instruction, place};
pub use entries::{entries, verdicts};
pub use fuzz::campaign;
pub use page::Format;
pub use passes::passes;
pub use reproducers::reproducers;
pub use run::{checked, examined, run};
pub use validation::validated_entries;
