//! Files: reading them within limits, and writing them so that nothing is lost.
//!
//! An output appears whole or not at all ([`Draft`]), and never replaces an input ([`Ledger`]).
//! [`run`], [`check`] and [`compare`] make an experiment whose data comes from files and goes to them.

mod array;
mod draft;
mod error;
mod experiments;
mod io;
mod launch;
mod ledger;
mod mapped;
mod npy;
mod source;

pub use draft::{Draft, remove_abandoned_drafts};
pub use error::{STDIN, cannot, is_standard_stream};
pub use experiments::{check, compare, run, validate};
pub use io::{parse_ron, read, read_data, read_model, read_text, write, write_with};
pub use launch::{launch_ledger, read_launch, with_data};
pub use ledger::{Ledger, is_same};
pub use mapped::allow_mapping;
pub use source::Source;
