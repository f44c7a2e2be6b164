//! Spills virtual registers, with a store after every definition and a reload before every use.
//!
//! VGPRs go to scratch. A store or reload runs under the same EXEC as the instruction that it serves, so each lane
//! keeps its own value through divergent code. SGPRs go to single lanes of a VGPR, with `v_writelane_b32`. That ignores
//! EXEC, so such a VGPR is reserved for the whole function.

use std::collections::BTreeMap;

use wavesim_isa::{File, Flags};
use wavesim_llvm::mir::{Error, Function, Inst, Operand, Pseudo, RegClass, RegFlags, RegOperand, Span, VReg};

use super::build::{self, op, read};
use super::frame::Frame;

pub struct Spiller {
    /// Virtual registers from this index on were created by spilling, and must not be spilled themselves.
    first_temporary: usize,
    /// The VGPRs whose lanes hold spilled SGPRs.
    lane_holders: Vec<VReg>,
    lanes_used: usize,
    count: usize,
}

/// Where a spilled register is kept.
#[derive(Clone, Copy)]
enum Home {
    /// A byte offset in the frame.
    Scratch(u32),
    /// The first of its lanes, counted across all the VGPRs that hold spilled SGPRs.
    Lanes(usize),
}

impl Spiller {
    pub fn new(function: &Function) -> Self {
        Spiller { first_temporary: function.registers.len(), lane_holders: Vec::new(), lanes_used: 0, count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn lane_holders(&self) -> &[VReg] {
        &self.lane_holders
    }

    pub fn may_spill(&self, vreg: VReg) -> bool {
        vreg.index() < self.first_temporary
    }

    pub fn spill(&mut self, function: &mut Function, frame: &mut Frame, victims: &[VReg]) -> Result<(), Error> {
        let mut homes = BTreeMap::new();
        for &vreg in victims {
            let RegClass { file, width, .. } = *function.class(vreg);
            let home = match file {
                File::Vector => Home::Scratch(frame.reserve(function, 2 * u32::from(width), 4)?),
                File::Scalar => Home::Lanes(self.reserve_lanes(function, usize::from(width) / 2)),
            };
            homes.insert(vreg, home);
        }
        self.count += victims.len();
        build::rewrite(function, |function, inst, code| self.rewrite(function, frame, &homes, inst, code));
        Ok(())
    }

    fn reserve_lanes(&mut self, function: &mut Function, count: usize) -> usize {
        self.lanes_used += count;
        while self.lane_holders.len() * function.wave_size.lanes() < self.lanes_used {
            self.lane_holders.push(function.new_register(RegClass::plain(File::Vector, 2)));
        }
        self.lanes_used - count
    }

    fn rewrite(
        &self,
        function: &mut Function,
        frame: &Frame,
        homes: &BTreeMap<VReg, Home>,
        mut inst: Inst,
        code: &mut Vec<Inst>,
    ) {
        let home = |reg: &RegOperand| homes.get(&reg.register.virt()?).copied();
        if inst.is(Pseudo::ImplicitDef) && home(&inst.reg(0)).is_some() {
            return;
        }
        // Operands that name the same lanes share a temporary, which keeps them tied.
        let mut temporaries: Vec<(RegOperand, RegOperand, bool)> = Vec::new();
        let (line, mut stores) = (inst.line, Vec::new());
        let indexed = inst.opcode().is_some_and(|opcode| opcode.has(Flags::RELATIVE));
        for reg in inst.regs_mut() {
            let (Some(home), Some(vreg)) = (home(reg), reg.register.virt()) else { continue };
            // The element that an indexed move names has to stay within its tuple.
            let element = reg.sub.take_if(|_| indexed && !reg.flags.contains(RegFlags::DEF));
            let span = function.span(reg);
            let known = temporaries.iter().position(|(spilled, ..)| spilled.same_place(reg)).unwrap_or_else(|| {
                let class = function.class(vreg);
                let class =
                    if span.count == class.width { class.clone() } else { RegClass::plain(class.file, span.count) };
                temporaries.push((*reg, function.new_register(class).into(), false));
                temporaries.len() - 1
            });
            let (_, temporary, loaded) = &mut temporaries[known];
            if reg.is_def() {
                self.transfer(function, frame, (home, span), temporary.as_use(), line, &mut stores);
            } else if reg.is_read() && !std::mem::replace(loaded, true) {
                self.transfer(function, frame, (home, span), temporary.as_def(), line, code);
            }
            let flags = if reg.is_def() { reg.flags - RegFlags::UNDEF - RegFlags::DEAD } else { reg.flags };
            *reg = RegOperand { sub: element, flags, ..*temporary };
        }
        code.push(inst);
        code.append(&mut stores);
    }

    /// Loads `temporary` if it is a result, and otherwise stores it.
    fn transfer(
        &self,
        function: &mut Function,
        frame: &Frame,
        from: (Home, Span),
        temporary: RegOperand,
        line: u32,
        code: &mut Vec<Inst>,
    ) {
        let (home, span) = from;
        let first = match home {
            Home::Scratch(offset) => {
                return frame.transfer(function, temporary, offset + 2 * u32::from(span.first), line, code);
            }
            Home::Lanes(first) => first + usize::from(span.first / 2),
        };
        let lanes = function.wave_size.lanes();
        for dword in 0..span.count.div_ceil(2) {
            let at = first + usize::from(dword);
            let (holder, lane) = (RegOperand::from(self.lane_holders[at / lanes]), Operand::Imm((at % lanes) as i64));
            let sgpr = function.part(temporary, Span::dwords(dword, 1));
            code.push(match temporary.is_def() {
                true => op("SI_RESTORE_S32_FROM_VGPR", sgpr, [read(holder), lane], line),
                false => op("SI_SPILL_S32_TO_VGPR", holder, [read(sgpr), lane, read(holder)], line),
            });
        }
    }
}
