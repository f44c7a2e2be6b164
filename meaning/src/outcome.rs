//! What a run of IR gives.

use wavesim_llvm::ir::ScalarType;

use crate::invocation::{Place, WorkItem};
use crate::value::{Scalar, Value};

/// All that a function's caller can observe.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The final contents of the memory that was stored to, in the order of their addresses.
    pub stores: Vec<Store>,
    /// The result of each work-item that took part, after the line of its `ret`.
    pub results: Vec<(WorkItem, u32, Value)>,
    /// Each work-item's calls are in the order in which it made them.
    pub external_calls: Vec<ExternalCall>,
    /// Whether some float has a margin for its rounding, so that what follows from it may be a larger set than the IR allows.
    pub has_margins: bool,
    /// Whether some value that is not known here, such as the result of a declared function, was taken to be any.
    pub has_unknown_values: bool,
    /// Whether inline assembly was given a scalar that may have any value.
    pub has_open_asm_operands: bool,
    /// Whether work-items met in memory in an order that the IR does not fix, and that does not change the outputs.
    pub has_harmless_races: bool,
    /// Whether the outputs are those of one order only. See [`RacingStores`](crate::RacingStores).
    pub has_racing_stores: bool,
    /// The number of scalars that were computed.
    pub work: u64,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub target: Target,
    pub stored: Stored,
}

/// Where an output lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Place(Place),
    /// A byte offset in one of the module's variables in global memory.
    Variable(String, u64),
}

/// A scalar in memory. It takes whole bytes, and the bits that it leaves over may hold anything.
#[derive(Clone, Debug)]
pub struct Stored {
    pub ty: ScalarType,
    pub value: Scalar,
    /// The line of the instruction that stored it, and the work-item that ran that.
    pub line: u32,
    pub writer: WorkItem,
}

/// A call of a function that is only declared, and that may have side effects.
#[derive(Clone, Debug)]
pub struct ExternalCall {
    pub caller: WorkItem,
    pub callee: String,
    pub line: u32,
    pub arguments: Vec<(ScalarType, Scalar)>,
}

/// Why a run has no outcome.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} {message}")]
pub struct Stop {
    pub kind: StopKind,
    /// What the instruction does, such as "divides by zero".
    pub message: String,
    pub line: u32,
    pub work_item: Option<WorkItem>,
    /// The number of scalars that were computed until then.
    pub work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StopKind {
    /// The behaviour is undefined, so any code is right on these inputs.
    Undefined,
    /// The outputs depend on the order of the work-items.
    Race,
    /// What happens next depends on something that the IR leaves open.
    Undecided,
    /// The IR uses something whose meaning is not known here.
    Unknown,
    /// The run used up its budget.
    Budget,
}

impl StopKind {
    pub fn name(self) -> &'static str {
        ["undefined", "race", "undecided", "unknown", "budget"][self as usize]
    }
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

impl Stop {
    /// The interpreter adds the line, the work-item and the work.
    pub(crate) fn new(kind: StopKind, message: impl Into<String>) -> Stop {
        Stop { kind, message: message.into(), line: 0, work_item: None, work: 0 }
    }

    pub(crate) fn undefined(message: impl Into<String>) -> Stop {
        Stop::new(StopKind::Undefined, message)
    }

    pub(crate) fn undecided(message: impl Into<String>) -> Stop {
        Stop::new(StopKind::Undecided, message)
    }

    pub(crate) fn unknown(what: impl std::fmt::Display) -> Stop {
        Stop::new(StopKind::Unknown, format!("uses {what}, whose meaning wavesim does not know"))
    }
}
