//! LLVM's default calling convention: what a call clobbers, and what a callee saves.
//!
//! The callee-saved registers are LLVM's, so code that llc has already allocated can be given its
//! prologue here.

use wavesim_isa::{File, Opcode, Reg, RegSet};
use wavesim_llvm::mir::{Function, Inst, Operand, Pseudo, RegOperand};

use super::{FRAME_POINTER, Frame, STACK_ALIGNMENT, STACK_POINTER, scratch_access};
use crate::mir::build::{self, for_wave, op, read};

/// Neither an argument, nor a result, nor callee-saved.
const SPARE_VGPR: Reg = Reg::vector(39, 1);

fn is_callee_saved(reg: Reg) -> bool {
    match (reg.file, reg.first) {
        (File::Vector, index) => index >= 40 && index % 16 >= 8,
        (File::Scalar, 30..40 | 96..Reg::SGPR_COUNT) => true,
        (File::Scalar, index) => (48..96).contains(&index) && index % 16 < 8,
    }
}

pub fn clobbered_by_calls() -> impl Iterator<Item = Reg> {
    let scalars = (0..Reg::TTMP).map(|index| Reg::scalar(index, 1));
    scalars.chain((0..=255).map(|index| Reg::vector(index, 1))).filter(|&reg| !is_callee_saved(reg))
}

impl Frame {
    /// After allocation: sets up the stack, and saves and restores what the caller relies on.
    pub fn add_prologue(&mut self, function: &mut Function) {
        if self.finished || !(self.is_callee || self.makes_calls) {
            return;
        }
        let line = function.insts().next().map_or(0, |inst| inst.line);
        let size = self.size.next_multiple_of(STACK_ALIGNMENT);
        self.size = size;
        if !self.is_callee {
            function.blocks[0].code.insert(0, op("S_MOV_B32", STACK_POINTER.into(), [Operand::Imm(size.into())], line));
            return;
        }
        let moves_stack = size > 0 || self.makes_calls;
        let saves = Saves::of(function, moves_stack);
        let add = |to: Reg, from: Reg, bytes: i64| op("S_ADD_I32", to.into(), [read(from), Operand::Imm(bytes)], line);
        let (mut prologue, mut epilogue) = (saves.code(function, false, line), saves.code(function, true, line));
        let saved = saves.bytes();
        if moves_stack {
            prologue.extend([
                add(FRAME_POINTER, STACK_POINTER, saved.into()),
                add(STACK_POINTER, FRAME_POINTER, size.into()),
            ]);
            epilogue.insert(0, add(STACK_POINTER, FRAME_POINTER, -i64::from(saved)));
        }
        self.size += saved;
        build::rewrite(function, |_, inst, code| {
            code.extend(epilogue.iter().filter(|_| inst.is(Pseudo::Return)).cloned());
            code.push(inst);
        });
        function.blocks[0].code.splice(0..0, prologue);
    }
}

/// What a called function has to put back.
struct Saves {
    /// Written regardless of EXEC, so the caller's inactive lanes are at risk too.
    all_lanes: RegSet,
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
        let written =
            physical(&mut function.insts().flat_map(Inst::defs)).iter().chain(moves_stack.then_some(FRAME_POINTER));
        let saved: RegSet = written.filter(|&reg| is_callee_saved(reg) && reg != STACK_POINTER).collect();
        Saves { all_lanes, active_lanes: saved - all_lanes }
    }

    fn bytes(&self) -> u32 {
        (4 * (self.all_lanes | self.active_lanes).iter().count() as u32).next_multiple_of(STACK_ALIGNMENT)
    }

    /// The stores, or the loads. VCC and the spare VGPR are free at both ends of a function.
    fn code(&self, function: &Function, loads: bool, line: u32) -> Vec<Inst> {
        let wave = function.wave_size;
        let mut offsets = (0..).step_by(4);
        let mut access = |vgpr: Reg| {
            let data = if loads { RegOperand::from(vgpr).as_def() } else { vgpr.into() };
            scratch_access(data, 2, Some(read(STACK_POINTER)), offsets.next().unwrap_or_default(), line)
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
