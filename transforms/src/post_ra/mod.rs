//! Passes over post-RA code, in which every register is physical.
//!
//! A [`Function`] is read from a program or lowered from MIR, edited, and written as assembly. Waits, hazard fixes,
//! `s_clause` and `s_delay_alu` all depend on the order of instructions, so a pass that reorders code removes them
//! first and works them out again at the end.
//!
//! Nothing here is shared with the simulator or its checker, which can therefore judge these passes.

mod addresses;
mod cfg;
mod cost_model;
mod delays;
mod effects;
mod function;
mod hazards;
mod hints;
mod liveness;
mod memory;
mod overlap;
mod pressure;
mod read;
mod regions;
mod schedule;
mod split_ds2;
mod units;
mod waits;
mod write;

pub use function::{Address, Block, Data, Function, Item, MemoryFacts};
pub(crate) use pressure::live_ranges;
pub use pressure::{Pressure, pressure};

use wavesim_isa::PassReport;

use crate::Pass;

impl Function {
    /// Runs a post-RA pass. The code must already have its waits.
    pub fn run(&mut self, pass: &Pass) -> Result<PassReport, String> {
        let (summary, remarks) = match *pass {
            Pass::Schedule(options) => return Ok(self.schedule(options)),
            Pass::SplitDs2 { order } => self.split_ds2(order)?,
            Pass::OverlapLoads { vgprs } => self.overlap_loads(vgprs),
            Pass::TightenWaits => (self.tighten_waits(), Vec::new()),
            Pass::Coalesce { .. } | Pass::DeadLanes { .. } => {
                let stop =
                    if matches!(pass, Pass::Coalesce { .. }) { "register-coalescer" } else { "detect-dead-lanes" };
                let name = pass.name();
                return Err(format!("`{name}` needs virtual registers: give it MIR from `llc -stop-before={stop}`"));
            }
        };
        Ok(PassReport { pass: pass.to_string(), summary, remarks })
    }
}
