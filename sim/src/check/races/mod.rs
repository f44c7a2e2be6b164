//! Races: two accesses to the same bytes, one of which changes them, that nothing puts in order.

mod global;
mod lds;
mod roles;
mod shadow;
mod targets;

pub use global::GlobalRaces;
pub use lds::LdsRaces;
