//! Instructions that read or change the wave's own state, send messages, or stop it.

use wavesim_isa::Opcode::*;
use wavesim_isa::{Instruction, Type, message};

use super::mode::Mode;
use super::scalar::{Source, destination};
use super::wave::{Diagnostics, Wave};
use crate::fault::FaultKind;

const MODE: u32 = 1;
const STATUS: u32 = 2;
const HW_ID1: u32 = 23;
const HW_ID2: u32 = 24;
const SHADER_CYCLES: u32 = 29;
/// SIMD 3, WGP 2, shader array 1 and engine 5. The fields differ, so that code which reads the wrong one shows it.
const MADE_UP_ID1: u32 = 3 << 8 | 2 << 10 | 1 << 16 | 5 << 18;
/// Queue 4, pipe 3, micro-engine 1, state 6, workgroup slot 7 and VM 9.
const MADE_UP_ID2: u32 = 4 | 3 << 4 | 1 << 8 | 6 << 12 | 7 << 16 | 9 << 24;
const DEBUG_TRAP: i32 = 3;
/// About how many shader cycles pass in one tick of the 100 MHz real-time clock.
const CYCLES_PER_TICK: u64 = 25;

pub(super) type Halt = (FaultKind, String);

/// Whether [`run`] executes this instruction.
pub(super) fn handles(instruction: &Instruction) -> bool {
    matches!(
        instruction.opcode,
        s_getreg_b32
            | s_setreg_b32
            | s_setreg_imm32_b32
            | s_round_mode
            | s_denorm_mode
            | s_sendmsg
            | s_sendmsghalt
            | s_sendmsg_rtn_b32
            | s_sendmsg_rtn_b64
            | s_trap
            | s_sethalt
            | s_code_end
    )
}

/// Executes the instruction. `wave_in_group` and `now` supply the hardware ids and the clocks.
pub(super) fn run(instruction: &Instruction, wave: &mut Wave, wave_in_group: u32, now: u64) -> Result<(), Halt> {
    if let Some(write) = instruction.mode_write() {
        wave.mode = Mode(write.apply(wave.mode.0, Source::new(write.source, Type::B32).dword(wave)));
        return Ok(());
    }
    let imm = instruction.imm as u32;
    let (register, shift) = (imm & 63, imm >> 6 & 31);
    let field = u32::MAX >> (31 - (imm >> 11 & 31)) << shift;
    let unsupported = |what: String| Err((FaultKind::Unsupported, format!("wavesim does not model {what}")));
    match instruction.opcode {
        s_getreg_b32 => {
            let (value, diagnostic) = match register {
                MODE => (wave.mode.0, Diagnostics::empty()),
                STATUS => (status(wave), Diagnostics::READ_HARDWARE_ID),
                HW_ID1 => (MADE_UP_ID1 | (wave_in_group % 16), Diagnostics::READ_HARDWARE_ID),
                HW_ID2 => (MADE_UP_ID2, Diagnostics::READ_HARDWARE_ID),
                SHADER_CYCLES => (now as u32 & 0xf_ffff, Diagnostics::READ_CLOCK),
                _ => return unsupported(format!("hardware register {register}")),
            };
            wave.diagnostics |= diagnostic;
            wave.set_scalar(destination(instruction.dst), (value & field) >> shift);
        }
        s_setreg_b32 | s_setreg_imm32_b32 => return unsupported(format!("writes to hardware register {register}")),
        s_sendmsg if matches!(instruction.imm, message::DEALLOC_VGPRS | message::INTERRUPT) => {}
        s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => {
            let (value, diagnostic) = match instruction.imm {
                message::GET_REALTIME => (now / CYCLES_PER_TICK, Diagnostics::READ_CLOCK),
                message::GET_DOORBELL => (0, Diagnostics::READ_HARDWARE_ID),
                other => return unsupported(format!("message {other}")),
            };
            wave.diagnostics |= diagnostic;
            match instruction.opcode {
                s_sendmsg_rtn_b64 => wave.set_pair(destination(instruction.dst), value),
                _ => wave.set_scalar(destination(instruction.dst), value as u32),
            }
        }
        s_sendmsg => return unsupported(format!("message {imm}")),
        // With no debugger attached, the wave goes on.
        s_trap if instruction.imm == DEBUG_TRAP => {}
        s_trap => return Err((FaultKind::Trap, format!("the kernel aborts (trap {imm})"))),
        s_sethalt if imm & 1 == 0 => {}
        s_code_end => return Err((FaultKind::WildJump, "the wave runs into the padding after the code".to_owned())),
        _ => return Err((FaultKind::Deadlock, "the wave halts, and nothing can wake it".to_owned())),
    }
    Ok(())
}

/// SCC, EXECZ, VCCZ and VALID; the other bits are zero.
fn status(wave: &Wave) -> u32 {
    u32::from(wave.scc()) | u32::from(wave.exec() == 0) << 9 | u32::from(wave.vcc() == 0) << 10 | 1 << 16
}
