//! The inputs of a launch: those that were given, and those chosen to suit the code.

use wavesim_sim::Launch;

use crate::spec::Element;

/// Everything that one trial starts from.
#[derive(Clone, Debug)]
pub struct Inputs {
    pub launch: Launch,
    pub buffers: Vec<Buffer>,
    /// Each argument or live-in register, for reports.
    pub values: Vec<Value>,
    /// What kind of data this trial has: "edge values".
    pub kind: &'static str,
    pub notes: Vec<String>,
}

/// A buffer in global memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// For reports: "argument 1 (dst)".
    pub label: String,
    /// Its position among the explicit arguments, if it is one.
    pub index: Option<usize>,
    pub name: Option<String>,
    /// What the kernel's pointer holds.
    pub address: u64,
    /// In bytes. Absent if the buffer is unbounded.
    pub size: Option<u64>,
    pub element: Option<Element>,
    pub shape: Vec<u64>,
}

/// One input, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub name: String,
    pub value: String,
    /// By the user, and not chosen.
    pub given: bool,
}
