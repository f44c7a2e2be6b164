//! Moving values between lanes. All lanes read before any writes.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Dpp, Instruction, Type};

use super::ports::{Row, Target};
use crate::exec::host::Host;
use crate::exec::scalar::{Source, destination};
use crate::exec::step::Step;
use crate::exec::wave::{Lanes, Layout, Wave, slot};
use crate::meaning::dpp_source;

/// Each lane takes the value of lane `sources[lane]`, or zero if that is not among `readable`.
/// Also returns the lanes that found their source.
#[inline(always)]
pub(crate) fn permute_lanes(values: &Lanes, sources: &Lanes, readable: u32) -> (Lanes, u32) {
    let (mut moved, mut found) = (Lanes::ZERO, 0);
    for lane in 0..32 {
        let source = sources[lane] & 31;
        let is_found = (readable >> source & 1).wrapping_neg();
        moved[lane] = values[source as usize] & is_found;
        found |= Lanes::BIT[lane] & is_found;
    }
    (moved, found)
}

/// Fills `target` from `source`, and leaves the lanes to be written in [`slot::DPP_LANES`].
pub(super) fn dpp_step(dpp: Dpp, source: Row, target: Target, half: usize, host: Host) -> Step {
    let mask_of = |holds: &dyn Fn(usize) -> bool| (0..32).filter(|&lane| holds(lane)).map(|lane| 1 << lane).sum();
    let sources = Lanes::from_fn(|lane| dpp_source(dpp, lane).unwrap_or(0) as u32);
    let in_range: u32 = mask_of(&|lane| dpp_source(dpp, lane).is_some());
    let keep = Lanes::from_fn(|lane| (in_range >> lane & 1).wrapping_neg());
    let (enabled, missing_is_zero, fetch_inactive) = match dpp {
        Dpp::Eight { fetch_inactive, .. } => (u32::MAX, true, fetch_inactive),
        Dpp::Row { row_mask, bank_mask, bound_ctrl, fetch_inactive, .. } => {
            let enabled = |lane: usize| row_mask >> (2 * half + lane / 16) & bank_mask >> (lane / 4 % 4) & 1 != 0;
            (mask_of(&enabled), bound_ctrl, fetch_inactive)
        }
    };
    host.step(
        #[inline(always)]
        move |wave| {
            let exec = wave.exec_half(half);
            let (moved, found) =
                permute_lanes(source.read(wave), &sources, if fetch_inactive { u32::MAX } else { exec });
            wave.rows[usize::from(target.row)] = Lanes::from_fn(|lane| moved[lane] & keep[lane]);
            wave.set_scalar(
                slot::DPP_LANES,
                exec & enabled & if missing_is_zero { u32::MAX } else { found & in_range },
            );
        },
    )
}

/// The instructions that do not work through the wave one half at a time.
pub(super) fn whole_wave_step(instruction: &Instruction, layout: Layout) -> Option<Step> {
    let vgpr = |operand: wavesim_isa::Operand| operand.vgpr().map(|reg| reg.first);
    let scalar = |n: usize| Source::new(instruction.src[n], Type::B32);
    let (from, to, last_lane) = (vgpr(instruction.src[0]), vgpr(instruction.dst), layout.size.lanes() - 1);
    Some(match instruction.opcode {
        v_readlane_b32 | v_readfirstlane_b32 => {
            let (result, uniform) = (destination(instruction.dst), scalar(0));
            let chosen = (instruction.opcode == v_readlane_b32).then(|| scalar(1));
            Step::new(move |wave| {
                let lane = chosen.map_or_else(|| wave.exec().trailing_zeros().into(), |chosen| chosen.read(wave));
                let lane = lane as usize & last_lane;
                wave.set_scalar(result, from.map_or_else(|| uniform.read(wave) as u32, |from| wave.vgpr(from, lane)));
            })
        }
        v_writelane_b32 => {
            let (to, value, lane) = (to?, scalar(0), scalar(1));
            Step::new(move |wave| wave.set_vgpr(to, lane.read(wave) as usize & last_lane, value.read(wave) as u32))
        }
        v_permlane64_b32 => {
            let (from, to) = (from?, to?);
            Step::new(move |wave| {
                if last_lane == 63 {
                    let halves = [*wave.row(from, 1), *wave.row(from, 0)];
                    for (half, lanes) in halves.iter().enumerate() {
                        let exec = wave.exec_half(half);
                        wave.row_mut(to, half).update(lanes, exec);
                    }
                }
            })
        }
        v_permlane16_b32 | v_permlanex16_b32 => permute_rows(instruction, from?, to?, [scalar(1), scalar(2)]),
        _ => return None,
    })
}

fn permute_rows(instruction: &Instruction, from: u8, to: u8, selectors: [Source; 2]) -> Step {
    let other_row = if instruction.opcode == v_permlanex16_b32 { 16 } else { 0 };
    let (fetch_inactive, missing_is_zero) = (instruction.mods.op_sel & 1 != 0, instruction.mods.op_sel & 2 != 0);
    Step::new(move |wave: &mut Wave| {
        let selectors = selectors.map(|half| half.read(wave) as u32);
        let sources =
            Lanes::from_fn(|lane| lane as u32 & 16 ^ other_row | selectors[lane / 8 % 2] >> (4 * (lane % 8)) & 15);
        for half in 0..wave.layout.size.halves() {
            let exec = wave.exec_half(half);
            let (moved, found) =
                permute_lanes(wave.row(from, half), &sources, if fetch_inactive { u32::MAX } else { exec });
            wave.row_mut(to, half).update(&moved, if missing_is_zero { exec } else { exec & found });
        }
    })
}
