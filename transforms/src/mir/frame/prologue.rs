//! The prologue and epilogue of a function, which set up its stack and preserve the callee-saved registers.
//!
//! They follow LLVM's calling convention, so they also suit code whose registers llc has allocated.

use wavesim_isa::{CallingConvention, File, Opcode, Reg, RegSet};
use wavesim_llvm::mir::{Function, Inst, Operand, Pseudo, RegOperand};

use super::{CONVENTION, Frame, scratch_access};
use crate::mir::build::{self, for_wave, op, read};

/// SGPRs pass through this VGPR on their way to and from the stack.
const SPARE_VGPR: Reg = Reg::vector(39, 1);

impl Frame {
    /// Sets up the stack, and saves and restores the registers that the caller relies on. Runs after allocation.
    pub fn add_prologue(&mut self, function: &mut Function) {
        if self.has_prologue || !(self.is_callee || self.makes_calls) {
            return;
        }
        let CallingConvention { stack_pointer, frame_pointer, stack_alignment, .. } = CONVENTION;
        let line = function.insts().next().map_or(0, |inst| inst.line);
        let size = self.size.next_multiple_of(stack_alignment);
        self.size = size;
        if !self.is_callee {
            function.blocks[0].code.insert(0, op("S_MOV_B32", stack_pointer.into(), [Operand::Imm(size.into())], line));
            return;
        }
        let moves_stack = size > 0 || self.makes_calls;
        let saves = Saves::of(function, moves_stack);
        let add = |to: Reg, from: Reg, bytes: i64| op("S_ADD_I32", to.into(), [read(from), Operand::Imm(bytes)], line);
        let (mut prologue, mut epilogue) = (saves.code(function, false, line), saves.code(function, true, line));
        let saved = saves.bytes();
        if moves_stack {
            prologue.extend([
                add(frame_pointer, stack_pointer, saved.into()),
                add(stack_pointer, frame_pointer, size.into()),
            ]);
            epilogue.insert(0, add(stack_pointer, frame_pointer, -i64::from(saved)));
        }
        self.size += saved;
        build::rewrite(function, |_, inst, code| {
            code.extend(epilogue.iter().filter(|_| inst.is(Pseudo::Return)).cloned());
            code.push(inst);
        });
        function.blocks[0].code.splice(0..0, prologue);
    }
}

/// The registers that a called function has to save and restore.
struct Saves {
    /// The VGPRs that `v_writelane_b32` writes. It ignores EXEC, so the caller's inactive lanes must be saved too.
    all_lanes: RegSet,
    /// The other callee-saved registers that the function writes.
    active_lanes: RegSet,
}

impl Saves {
    fn of(function: &Function, moves_stack: bool) -> Saves {
        let physical = |regs: &mut dyn Iterator<Item = &RegOperand>| {
            regs.filter_map(|reg| reg.register.physical()).collect::<RegSet>()
        };
        let results = physical(&mut function.insts().filter(|inst| inst.is(Pseudo::Return)).flat_map(Inst::regs));
        let lane_writes = function.insts().filter(|inst| inst.opcode() == Some(Opcode::v_writelane_b32));
        let all_lanes = physical(&mut lane_writes.flat_map(Inst::defs)) - results;
        let written = physical(&mut function.insts().flat_map(Inst::defs))
            .iter()
            .chain(moves_stack.then_some(CONVENTION.frame_pointer));
        let saved: RegSet =
            written.filter(|&reg| CONVENTION.callee_saved.touches(reg) && reg != CONVENTION.stack_pointer).collect();
        Saves { all_lanes, active_lanes: saved - all_lanes }
    }

    fn bytes(&self) -> u32 {
        (4 * (self.all_lanes | self.active_lanes).iter().count() as u32).next_multiple_of(CONVENTION.stack_alignment)
    }

    /// The code that saves the registers, or with `loads` the code that restores them. It overwrites VCC and the
    /// spare VGPR, which hold nothing at either end of a function.
    fn code(&self, function: &Function, loads: bool, line: u32) -> Vec<Inst> {
        let wave = function.wave_size;
        let mut offsets = (0..).step_by(4);
        let mut access = |vgpr: Reg| {
            let data = if loads { RegOperand::from(vgpr).as_def() } else { vgpr.into() };
            scratch_access(data, 2, Some(read(CONVENTION.stack_pointer)), offsets.next().unwrap_or_default(), line)
        };
        let (mut whole, mut active): (Vec<Inst>, _) = (self.all_lanes.iter().map(&mut access).collect(), Vec::new());
        if !whole.is_empty() {
            whole.insert(0, op(&for_wave("S_OR_SAVEEXEC_B?", wave), Reg::vcc(wave).into(), [Operand::Imm(-1)], line));
            whole.push(build::copy(Reg::exec(wave).into(), Reg::vcc(wave).into(), line));
        }
        for reg in self.active_lanes.iter() {
            match reg.file {
                File::Vector => active.push(access(reg)),
                File::Scalar if loads => {
                    active.extend([access(SPARE_VGPR), op("V_READFIRSTLANE_B32", reg.into(), [read(SPARE_VGPR)], line)])
                }
                File::Scalar => active.extend([build::copy(SPARE_VGPR.into(), reg.into(), line), access(SPARE_VGPR)]),
            }
        }
        if loads { [active, whole].concat() } else { [whole, active].concat() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prologue_overwrites_only_temporaries() {
        let used = RegSet::from_iter([SPARE_VGPR, Reg::scalar(Reg::VCC, 2)]);
        assert_eq!(used - CONVENTION.temporaries(), RegSet::default());
    }
}
