//! Passes over code with physical registers.
//!
//! A [`Function`] is read from a program or lowered from MIR, edited, and written as assembly. A
//! pass that reorders first takes out the waits, hazard cures and hints, which all depend on the
//! order, and puts new ones in when it is done.

mod addresses;
mod clock;
mod delays;
mod effects;
mod flow;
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

use crate::{Pass, PassReport};

impl Function {
    /// Runs a pass that works on physical registers. The code must have its waits.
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
