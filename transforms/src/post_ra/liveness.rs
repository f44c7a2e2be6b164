//! Liveness of physical registers, taking EXEC into account.
//!
//! A vector instruction writes only the active lanes, so it does not kill the value that a VGPR holds in the others.
//! Liveness is therefore tracked separately for the active and the inactive lanes, and a change of EXEC merges the two
//! sets. Where EXEC is provably the same as at launch, there are no inactive lanes to track.

use wavesim_isa::{Flags, Opcode, Operand, Reg, WaveSize};

use super::cfg::{Cfg, State};
use super::effects::{Effects, sees_inactive_lanes};
use super::units::Units;
use super::{Function, Item};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Live {
    /// The VGPRs that are live in the active lanes, and all live scalar registers.
    pub active: Units,
    /// The VGPRs that are live in the inactive lanes.
    inactive: Units,
}

impl Live {
    pub fn in_any_lane(&self) -> Units {
        self.active | self.inactive
    }
}

impl State for Live {
    fn join(&mut self, other: &Self) {
        self.active |= other.active;
        self.inactive |= other.inactive;
    }
}

pub(super) struct Liveness {
    wave: WaveSize,
    live_out: Vec<Live>,
    /// For each item of each block, whether every lane that was launched is active when it issues.
    all_on: Vec<Vec<bool>>,
    /// The VGPRs that may hold values in lanes that were never launched, as they do when SGPRs are spilled to them.
    beyond_launch: Units,
}

impl Liveness {
    pub fn of(function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let results: Units = function.live_out.iter().copied().collect();
        let at_exit = Live { active: results, inactive: results & Units::VGPRS };
        let mut liveness = Self {
            wave: function.wave_size,
            live_out: Vec::new(),
            all_on: where_all_lanes_are_on(function, &cfg),
            beyond_launch: written_beyond_launch(function),
        };
        liveness.live_out =
            cfg.backward(at_exit, |block, live| *live = liveness.walk(block, &function.blocks[block].items, *live)[0]);
        liveness
    }

    /// What is live before each item of a block, and after the last.
    pub fn points(&self, block: usize, items: &[Item]) -> Vec<Live> {
        self.walk(block, items, self.live_out[block])
    }

    fn walk(&self, block: usize, items: &[Item], mut live: Live) -> Vec<Live> {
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

/// Whether a write of EXEC can only switch lanes off.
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

/// The VGPRs that may be written in lanes that were never launched: all of them if the code can switch such lanes on,
/// and otherwise the destinations of `v_writelane_b32`.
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

/// The scalar registers that are not known to hold a full mask, with every lane that was launched.
struct PartialMasks<'a>(&'a mut Units);

impl PartialMasks<'_> {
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
        *self.0 |= Effects::of(item, wave).writes;
        *self.0 -= item.instruction.dst.reg().into_iter().filter(|_| full).collect();
    }
}

fn where_all_lanes_are_on(function: &Function, cfg: &Cfg) -> Vec<Vec<bool>> {
    let wave = function.wave_size;
    let scalars = Units::from(Reg::scalar(0, Reg::EXEC));
    let run = |block: usize, partial: &mut Units| -> Vec<bool> {
        let mut state = PartialMasks(partial);
        let all_on = |item| {
            let on = state.is_full(Reg::exec(wave).into(), wave);
            state.step(item, wave);
            on
        };
        function.blocks[block].items.iter().map(all_on).collect()
    };
    let states = cfg.forward(scalars, |block, state| drop(run(block, state)));
    states.into_iter().enumerate().map(|(block, mut state)| run(block, &mut state)).collect()
}
