//! Works out the `s_delay_alu` that each instruction needs, as LLVM's `AMDGPUInsertDelayAlu` does.
//!
//! A delay makes a wave wait for an ALU result before it issues, and not in the pipeline, so other waves can use the
//! ALU meanwhile. It never changes a result, so dependences that cross blocks are ignored.

use wavesim_isa::{Class, Delay, WaveSize};

use super::Item;
use super::cost_model::latency;
use super::effects::{Effects, drains_valu};
use super::units::Units;

/// How far back an `s_delay_alu` can name a producer: in instructions for the VALU and transcendental pipelines, and in
/// cycles for the SALU.
const VALU_REACH: u8 = 4;
const TRANS_REACH: u8 = 3;
const SALU_REACH: u32 = 3;

/// An ALU instruction whose result is not ready yet.
struct InFlight {
    class: Class,
    writes: Units,
    cycles_left: u32,
    /// How many instructions back it is in its own pipeline. The most recent is 1.
    distance: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Pipeline {
    Trans,
    Valu,
    Salu,
}

impl Pipeline {
    fn of(class: Class) -> Option<Self> {
        match class {
            _ if class.is_transcendental() => Some(Pipeline::Trans),
            _ if class.is_valu() => Some(Pipeline::Valu),
            _ => class.is_salu().then_some(Pipeline::Salu),
        }
    }
}

impl InFlight {
    fn delay(&self) -> Option<Delay> {
        match Pipeline::of(self.class)? {
            Pipeline::Trans => (self.distance <= TRANS_REACH).then_some(Delay::Trans(self.distance)),
            Pipeline::Valu => (self.distance <= VALU_REACH).then_some(Delay::Valu(self.distance)),
            Pipeline::Salu => Some(Delay::Salu(self.cycles_left.min(SALU_REACH) as u8)),
        }
    }
}

/// Gives a delay to each instruction of a block that needs one and has none.
pub(super) fn add_delays(items: &mut [Item], wave: WaveSize) {
    let mut in_flight = Vec::new();
    for item in items {
        let delays = issue(item, &Effects::of(item, wave), &mut in_flight);
        if item.hints.delays == [Delay::None; 2] && item.address_of.is_none() {
            item.hints.delays = delays;
            item.hints.shares_delay = true;
        }
    }
}

/// Returns the delays that `item` needs, and updates `in_flight`, which is sorted oldest first.
fn issue(item: &Item, effects: &Effects, in_flight: &mut Vec<InFlight>) -> [Delay; 2] {
    let own = Pipeline::of(item.class());
    if drains_valu(item) {
        in_flight.clear();
    }
    let (mut delays, mut stall) = (Vec::new(), 0);
    // A scalar instruction needs no delay for a VALU result, because the hardware holds it back until the SGPR is
    // written.
    let pipelines: &[Pipeline] = match own {
        Some(Pipeline::Salu) => &[Pipeline::Salu],
        Some(_) => &[Pipeline::Trans, Pipeline::Valu, Pipeline::Salu],
        None => &[],
    };
    for &pipeline in pipelines {
        let feeds = |producer: &&InFlight| {
            Pipeline::of(producer.class) == Some(pipeline) && producer.writes.intersects(&effects.reads)
        };
        if let Some(producer) = in_flight.iter().rev().find(feeds) {
            delays.extend(producer.delay());
            stall = stall.max(producer.cycles_left);
        }
    }
    in_flight.retain_mut(|producer| {
        producer.distance = producer.distance.saturating_add(u8::from(Pipeline::of(producer.class) == own));
        producer.cycles_left = producer.cycles_left.saturating_sub(stall + 1);
        producer.cycles_left > 0
    });
    if own.is_some() {
        // SCC and a carry are forwarded at once, and hardware itself waits for EXEC.
        let carry: Units = item.instruction.carry_out.reg().into_iter().collect();
        let writes = (effects.writes - carry - Units::EXEC).regs().collect();
        in_flight.push(InFlight { class: item.class(), writes, cycles_left: latency(item.class()) - 1, distance: 1 });
    }
    std::array::from_fn(|slot| delays.get(slot).copied().unwrap_or(Delay::None))
}
