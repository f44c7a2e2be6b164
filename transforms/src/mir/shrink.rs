//! Switches vector instructions to their 32-bit encodings where the operands allow, as LLVM's `SIShrinkInstructions`
//! does. Only those encodings can be dual-issued.

use wavesim_isa::{Format, Instruction, Modifiers, Opcode, Operand, Part, Reg, Type, WaveSize};

pub fn shrink(original: Instruction, wave: WaveSize) -> Instruction {
    let mut long = original;
    if long.opcode == Opcode::v_fma_f32 && long.src[2] == long.dst {
        long = Instruction { opcode: Opcode::v_fmac_f32, promoted: true, ..long };
        long.src[2] = Operand::None;
    }
    if !long.promoted || long.dpp.is_some() || long.mods != Modifiers::default() {
        return original;
    }
    let short = Instruction { promoted: false, ..long };
    [Some(short), commuted(short)].into_iter().flatten().find(|short| is_encodable(short, wave)).unwrap_or(original)
}

/// Whether the operands fit the 32-bit encoding: every lane mask is VCC, the second source is a VGPR, and no 16-bit
/// operand is above v127.
fn is_encodable(short: &Instruction, wave: WaveSize) -> bool {
    let info = short.opcode.info();
    let masks = [
        (info.dst == Some(Type::Mask), short.dst),
        (short.carry_out != Operand::None, short.carry_out),
        (info.src.len() == 3, short.src[2]),
    ];
    let reachable = |operand: &Operand| operand.vgpr().is_none_or(|reg| reg.part == Part::Whole || reg.first < 128);
    masks.iter().all(|&(is_mask, operand)| !is_mask || operand == Reg::vcc(wave).into())
        && (info.format == Format::Vop1 || short.src[1].vgpr().is_some())
        && short.src.iter().chain([&short.dst]).all(reachable)
}

/// The same operation with its first two sources exchanged.
fn commuted(instruction: Instruction) -> Option<Instruction> {
    let mut swapped = Instruction { opcode: instruction.opcode.commuted()?, ..instruction };
    swapped.src.swap(0, 1);
    Some(swapped)
}
