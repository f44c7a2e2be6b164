//! Timing: the cycle in which each instruction issues, and why not sooner.

use std::collections::BTreeMap;

use wavesim_isa::Program;

use crate::exec::Machine;
use crate::{Fault, FaultKind, Launch};

#[derive(Clone, Debug, Default)]
pub struct Options {}

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// From launch to the last wave's end.
    pub cycles: u64,
    /// Wave-cycles by cause.
    pub stalls: BTreeMap<&'static str, u64>,
}

pub fn time(
    _program: &Program,
    _launch: &Launch,
    _options: &Options,
    _machine: &mut Machine<'_>,
) -> Result<Timing, Fault> {
    Err(Fault { kind: FaultKind::Unsupported, at: 0, message: "no timing yet".into() })
}
