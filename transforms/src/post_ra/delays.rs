//! Inserts `s_delay_alu`, so that a wave waits for an ALU result before it issues and other waves
//! can use the ALU meanwhile. It changes no result, so each block is looked at alone.

use wavesim_isa::{Class, Delay, WaveSize};

use super::clock::latency;
use super::effects::Effects;
use super::hazards::drains_valu;
use super::units::Units;
use super::{Function, Item};

/// The furthest producers that an `s_delay_alu` can name.
const VALU_REACH: u8 = 4;
const TRANS_REACH: u8 = 3;
const SALU_REACH: u32 = 3;

/// An ALU instruction whose result is not ready yet.
struct InFlight {
    class: Class,
    writes: Units,
    cycles_left: u32,
    /// 1 for the most recent instruction of its pipeline.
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

impl Function {
    /// Gives a delay to each ALU instruction that needs one and has none.
    pub fn insert_delays(&mut self) {
        self.lift_hints();
        self.blocks.iter_mut().for_each(|block| add_delays(&mut block.items, self.wave_size));
    }
}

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

/// The delays that `item` needs. `in_flight` is oldest first.
fn issue(item: &Item, effects: &Effects, in_flight: &mut Vec<InFlight>) -> [Delay; 2] {
    let own = Pipeline::of(item.class());
    if drains_valu(item) {
        in_flight.clear();
    }
    let (mut delays, mut stall) = (Vec::new(), 0);
    // Hardware itself holds a scalar instruction until vector results reach their SGPRs.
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
