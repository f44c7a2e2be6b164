//! The exit status.

use crate::{Error, ErrorKind, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine = 0,
    /// A difference, a hazard or a regression was found.
    Found = 1,
    BadInput = 2,
    NoAnswer = 3,
}

impl Status {
    pub fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Equal | Verdict::Fixed => Self::Fine,
            Verdict::Hazard | Verdict::Differs => Self::Found,
            Verdict::Inconclusive => Self::NoAnswer,
        }
    }

    pub fn of_error(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::BadInput => Self::BadInput,
            ErrorKind::NoAnswer => Self::NoAnswer,
        }
    }
}
