//! Which registers hold a value that is still needed.
//!
//! A vector write reaches only the lanes that EXEC has on, so liveness is kept for two groups of
//! lanes: those that are on at this point, where a write ends a live range, and the others, where
//! it does not. A change of EXEC mixes the groups. Where EXEC provably is as it was at launch,
//! there are no other lanes.

use std::collections::BTreeSet;

use serde::Serialize;
use wavesim_isa::{Flags, Opcode, Operand, Program, Reg, WaveSize};

use super::effects::{Effects, Units, sees_inactive_lanes};
use super::flow::{Flow, State};
use super::{Function, Item};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Live {
    /// In the lanes that are on; scalar registers too.
    pub active: Units,
    inactive: Units,
}

pub(super) struct Liveness {
    wave: WaveSize,
    live_out: Vec<Live>,
    /// For each item, whether every lane is on as it issues.
    all_on: Vec<Vec<bool>>,
    /// VGPRs that hold values in lanes that the launch did not start, as SGPR spills do.
    beyond_launch: Units,
}

impl Liveness {
    pub fn of(function: &Function) -> Self {
        let flow = Flow::of(function);
        let predecessors = flow.predecessors();
        let results: Units = function.live_out.iter().copied().collect();
        let at_exit = Live { active: results, inactive: results & Units::VGPRS };
        let mut liveness = Self {
            wave: function.wave_size,
            live_out: flow.exits.iter().map(|&exits| if exits { at_exit } else { Live::default() }).collect(),
            all_on: where_all_lanes_are_on(function, &flow),
            beyond_launch: written_beyond_launch(function),
        };
        let mut work: BTreeSet<usize> = (0..function.blocks.len()).collect();
        while let Some(block) = work.pop_last() {
            let live_in = liveness.points(block, &function.blocks[block].items)[0];
            for &previous in &predecessors[block] {
                let known = liveness.live_out[previous];
                let merged =
                    Live { active: known.active | live_in.active, inactive: known.inactive | live_in.inactive };
                if merged != known {
                    liveness.live_out[previous] = merged;
                    work.insert(previous);
                }
            }
        }
        liveness
    }

    /// What is live before each item of a block, and after the last.
    pub fn points(&self, block: usize, items: &[Item]) -> Vec<Live> {
        let mut live = self.live_out[block];
        let mut points = vec![live; items.len() + 1];
        for (at, item) in items.iter().enumerate().rev() {
            let effects = Effects::of(item, self.wave);
            if effects.writes_exec() {
                if !only_narrows_exec(item, self.wave) {
                    live.inactive |= live.active & Units::VGPRS;
                }
                live.active |= live.inactive;
            }
            live.active = effects.live_before(live.active);
            if sees_inactive_lanes(&item.instruction) {
                live.inactive |= effects.reads & Units::VGPRS;
            }
            if self.all_on[block][at] {
                live.inactive = live.inactive & self.beyond_launch;
            }
            points[at] = live;
        }
        points
    }
}

fn only_narrows_exec(item: &Item, wave: WaveSize) -> bool {
    use Opcode::*;
    let exec = Operand::from(Reg::exec(wave));
    let [first, second, ..] = item.instruction.src;
    match item.opcode() {
        s_and_saveexec_b32 | s_and_saveexec_b64 => item.instruction.dst != exec,
        s_and_b32 | s_and_b64 => first == exec || second == exec,
        s_and_not1_b32 | s_and_not1_b64 => first == exec,
        opcode => opcode.class().is_valu() && opcode.has(Flags::WRITES_EXEC),
    }
}

fn written_beyond_launch(function: &Function) -> Units {
    let wave = function.wave_size;
    let takes_a_constant =
        |item: &Item| item.instruction.src.iter().any(|src| *src != Operand::None && src.reg().is_none());
    let may_start_lanes =
        |item: &Item| Effects::of(item, wave).writes_exec() && !only_narrows_exec(item, wave) && takes_a_constant(item);
    if function.items().any(may_start_lanes) {
        return Units::VGPRS;
    }
    let lane_writes = function.items().filter(|item| item.opcode() == Opcode::v_writelane_b32);
    lane_writes.filter_map(|item| item.instruction.dst.vgpr()).collect()
}

/// The scalar registers that may lack a lane of the launch's EXEC.
#[derive(Clone, Default, PartialEq)]
struct Partial(Units);

impl State for Partial {
    fn join(&mut self, other: &Self) {
        self.0 |= other.0;
    }
}

impl Partial {
    fn is_full(&self, operand: Operand, wave: WaveSize) -> bool {
        let is_mask = |reg: Reg| usize::from(reg.dwords) == wave.halves() && !reg.is_null();
        operand.reg().is_some_and(|reg| is_mask(reg) && !self.0.intersects(&reg.into()))
    }

    fn step(&mut self, item: &Item, wave: WaveSize) {
        use Opcode::*;
        let [first, second, ..] = item.instruction.src;
        let full = match item.opcode() {
            s_mov_b32 | s_mov_b64 => self.is_full(first, wave),
            s_or_b32 | s_or_b64 => self.is_full(first, wave) || self.is_full(second, wave),
            s_and_saveexec_b32 | s_and_saveexec_b64 => self.is_full(Reg::exec(wave).into(), wave),
            _ => false,
        };
        self.0 |= Effects::of(item, wave).writes;
        self.0 -= item.instruction.dst.reg().into_iter().filter(|_| full).collect();
    }
}

fn where_all_lanes_are_on(function: &Function, flow: &Flow) -> Vec<Vec<bool>> {
    let wave = function.wave_size;
    let scalars = Units::from(Reg::scalar(0, Reg::EXEC));
    let run = |block: usize, state: &mut Partial| -> Vec<bool> {
        let all_on = |item| {
            let on = state.is_full(Reg::exec(wave).into(), wave);
            state.step(item, wave);
            on
        };
        function.blocks[block].items.iter().map(all_on).collect()
    };
    let states = flow.forward(Partial(scalars), |block, state| drop(run(block, state)));
    states.into_iter().enumerate().map(|(block, mut state)| run(block, &mut state)).collect()
}

/// The registers in use as an instruction issues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pressure {
    pub vgprs: u32,
    pub sgprs: u32,
}

/// The units that may have been given a value.
#[derive(Clone, Default, PartialEq)]
struct Written(Units);

impl State for Written {
    fn join(&mut self, other: &Self) {
        self.0 |= other.0;
    }
}

/// One entry for each statement of `program.code`: the larger of what is live before it, and of
/// what is live after it with its results. A VGPR counts if either half does.
pub fn pressure(program: &Program) -> Vec<Pressure> {
    let (function, statements) = Function::outline(program);
    let wave = function.wave_size;
    let liveness = Liveness::of(&function);
    let named: Units = function.named_regs().collect();
    // A VGPR that only some lanes write looks live from the start, where a kernel has only v0.
    let given = if function.descriptor.is_some() { Units::from(Reg::vector(0, 1)) | Units::SGPRS } else { named };
    let written = Flow::of(&function).forward(Written(given), |block, written| {
        function.blocks[block].items.iter().for_each(|item| written.0 |= Effects::of(item, wave).writes);
    });
    let allocated: Units = (0..function.vgprs().min(256)).map(|index| Reg::vector(index as u8, 1)).collect();
    let mut pressure = vec![Pressure::default(); program.code.len()];
    let mut statements = statements.into_iter();
    for (at, (block, Written(mut written))) in function.blocks.iter().zip(written).enumerate() {
        let points = liveness.points(at, &block.items);
        for ((item, live), statement) in block.items.iter().zip(points.windows(2)).zip(&mut statements) {
            let writes = Effects::of(item, wave).writes;
            let before = (live[0].active | live[0].inactive) & written;
            written |= writes;
            let after = (live[1].active | live[1].inactive | writes) & written;
            let most = |file: Units| (before.widened() & file).len().max((after.widened() & file).len());
            pressure[statement] = Pressure { vgprs: most(allocated) / 2, sgprs: most(Units::SGPRS & named) };
        }
    }
    pressure
}
