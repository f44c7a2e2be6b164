//! Lays out the stack frame in scratch memory, and replaces references to stack objects by addresses.
//!
//! A kernel's frame starts at scratch address 0. A called function's frame starts at the frame pointer, above the
//! registers that it saves. The stack grows upward, and the stack pointer is its top.

mod prologue;

use std::collections::BTreeMap;

use wavesim_isa::{CallingConvention, File, Format, Instruction, Reg};
use wavesim_llvm::mir::{Error, Field, Function, Inst, Operand, Pseudo, RegOperand, Span};

use super::build::{self, op, read, written};

/// The only calling convention that the back end implements.
pub const CONVENTION: CallingConvention = CallingConvention::DEFAULT;

/// The largest immediate offset of a scratch instruction.
const LARGEST_OFFSET: i64 = 4095;
/// The limit on a frame in bytes for each work-item. The hardware allows slightly less.
const LARGEST_FRAME: u32 = 1 << 18;

#[derive(Clone, Debug)]
pub struct Frame {
    pub size: u32,
    is_callee: bool,
    makes_calls: bool,
    /// Whether LLVM has already written the prologue.
    has_prologue: bool,
}

impl Frame {
    /// Lays out the stack objects, and replaces the operands and spills that name them.
    pub fn lay_out(function: &mut Function, is_callee: bool) -> Result<Frame, Error> {
        let makes_calls = function.insts().any(|inst| inst.is(Pseudo::Call));
        let mut frame = Frame {
            size: function.frame_size.unwrap_or(0),
            is_callee,
            makes_calls,
            has_prologue: function.frame_size.is_some(),
        };
        let named = function.insts().flat_map(|inst| &inst.operands);
        let mut offsets: BTreeMap<u32, u32> = named.filter_map(|operand| Some((stack_id(operand)?, 0))).collect();
        if offsets.is_empty() {
            return Ok(frame);
        }
        // Code may reach one local variable from the address of another, so they keep their distances.
        let locals = function.stack.iter().filter_map(|object| Some(object.local_offset?.saturating_add(object.size)));
        let widest = function.stack.iter().map(|object| object.alignment).max().unwrap_or(1);
        let block = frame.reserve(function, locals.max().unwrap_or(0), widest)?;
        for object in &function.stack {
            if let Some(offset) = offsets.get_mut(&object.id) {
                *offset = object
                    .local_offset
                    .map_or_else(|| frame.reserve(function, object.size, object.alignment), |at| Ok(block + at))?;
            }
        }
        frame.replace_operands(function, &offsets);
        Ok(frame)
    }

    /// Adds an object to the frame, and returns its offset.
    pub fn reserve(&mut self, function: &Function, bytes: u32, alignment: u32) -> Result<u32, Error> {
        if self.is_callee && alignment > CONVENTION.stack_alignment {
            return Err(
                function.unsupported(0, format!("a stack object aligned to {alignment} bytes in a called function"))
            );
        }
        let start = self.size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
        self.size = start.saturating_add(bytes);
        if self.size > LARGEST_FRAME {
            return Err(function.invalid(0, format!("the stack objects of {} do not fit in scratch", function.name)));
        }
        Ok(start)
    }

    /// The registers that the allocator must leave alone.
    pub fn reserved(&self) -> impl Iterator<Item = Reg> + use<> {
        let uses_stack = self.is_callee || self.makes_calls;
        [CONVENTION.return_address, CONVENTION.stack_pointer, CONVENTION.frame_pointer]
            .into_iter()
            .filter(move |_| uses_stack)
    }

    fn replace_operands(&self, function: &mut Function, offsets: &BTreeMap<u32, u32>) {
        let mut at_entry = Vec::new();
        build::rewrite(function, |function, mut inst, code| {
            while let Some((at, offset)) =
                inst.operands.iter().enumerate().find_map(|(at, operand)| Some((at, offsets[&stack_id(operand)?])))
            {
                if matches!(inst.pseudo(), Some(Pseudo::Spill | Pseudo::Reload)) {
                    let offset = offset.wrapping_add(inst.operands[3].imm().unwrap_or(0) as u32);
                    return self.transfer(function, inst.reg(0), offset, inst.line, code);
                }
                if !self.fold_into_access(&mut inst, at, offset) {
                    // A callee adds the offset to its frame pointer, which clobbers SCC. It does so at the entry, the
                    // only place where SCC is sure to be dead.
                    let needs_register = is_scratch(&inst) || inst.operands.iter().any(is_literal);
                    inst.operands[at] = match self.is_callee {
                        false if !needs_register => Operand::Imm(offset.into()),
                        false => self.address(function, offset, inst.line, code),
                        true => self.address(function, offset, inst.line, &mut at_entry),
                    };
                    if takes_only_a_vgpr(&inst, at) {
                        let vgpr = build::temporary(function, File::Vector, 2);
                        let address = std::mem::replace(&mut inst.operands[at], read(vgpr));
                        code.push(op("V_MOV_B32_e32", vgpr, [address], inst.line));
                    }
                }
            }
            code.push(inst);
        });
        function.blocks[0].code.splice(0..0, at_entry);
    }

    /// An SGPR that holds the address of `offset` in the frame.
    fn address(&self, function: &mut Function, offset: u32, line: u32, code: &mut Vec<Inst>) -> Operand {
        let (address, offset) = (build::temporary(function, File::Scalar, 2), Operand::Imm(offset.into()));
        code.push(match self.is_callee {
            true => op("S_ADD_I32", address, [read(CONVENTION.frame_pointer), offset], line),
            false => op("S_MOV_B32", address, [offset], line),
        });
        read(address)
    }

    /// Folds a stack object's offset into the immediate of a scratch access whose scalar base is that object. Returns
    /// whether it could.
    fn fold_into_access(&self, inst: &mut Inst, at: usize, offset: u32) -> bool {
        let Some(form) =
            inst.form().filter(|form| is_scratch(inst) && form.fields[at] == Field::Src(Instruction::BASE))
        else {
            return false;
        };
        let Some(imm) = form.position(Field::Imm) else { return false };
        let total = inst.operands[imm].imm().map(|own| own.saturating_add(offset.into()));
        let Some(total) = total.filter(|total| (0..=LARGEST_OFFSET).contains(total)) else { return false };
        inst.operands[imm] = Operand::Imm(total);
        inst.operands[at] = read(CONVENTION.frame_pointer);
        if !self.is_callee {
            inst.operands.remove(at);
            inst.rename(&inst.name.replace("_SADDR", "_ST").replace("_SVS", ""));
        }
        true
    }

    /// Loads VGPRs from the frame if `data` is a result, and otherwise stores them.
    pub fn transfer(&self, function: &mut Function, data: RegOperand, offset: u32, line: u32, code: &mut Vec<Inst>) {
        let width = function.span(&data).count;
        for first in (0..width).step_by(8) {
            let piece = Span { first, count: (width - first).min(8) };
            let offset = offset.wrapping_add(2 * u32::from(first));
            let (base, offset) = match self.is_callee {
                _ if i64::from(offset) > LARGEST_OFFSET => (Some(self.far_address(function, offset, line, code)), 0),
                true => (Some(read(CONVENTION.frame_pointer)), offset),
                false => (None, offset),
            };
            code.push(scratch_access(function.part(data, piece), piece.count, base, offset, line));
        }
    }

    /// Like [`Self::address`], but safe where SCC may be live, because a callee adds in the VALU.
    fn far_address(&self, function: &mut Function, offset: u32, line: u32, code: &mut Vec<Inst>) -> Operand {
        if !self.is_callee {
            return self.address(function, offset, line, code);
        }
        let (vector, scalar) =
            (build::temporary(function, File::Vector, 2), build::temporary(function, File::Scalar, 2));
        code.push(op(
            "V_ADD_U32_e64",
            vector,
            [read(CONVENTION.frame_pointer), Operand::Imm(offset.into()), Operand::Imm(0)],
            line,
        ));
        code.push(op("V_READFIRSTLANE_B32", scalar, [read(vector)], line));
        read(scalar)
    }
}

fn stack_id(operand: &Operand) -> Option<u32> {
    if let Operand::Stack(id) = operand { Some(*id) } else { None }
}

fn is_scratch(inst: &Inst) -> bool {
    inst.opcode().is_some_and(|opcode| opcode.format() == Format::Scratch)
}

/// Whether the operand is the second source of a 32-bit encoding, which can only be a VGPR.
fn takes_only_a_vgpr(inst: &Inst, at: usize) -> bool {
    inst.name.ends_with("_e32") && inst.form().is_some_and(|form| form.fields.get(at) == Some(&Field::Src(1)))
}

fn is_literal(operand: &Operand) -> bool {
    operand.imm().is_some_and(|value| !(-16..=64).contains(&value))
}

/// A scratch load if `data` is a result, and otherwise a store.
fn scratch_access(data: RegOperand, lanes: u8, base: Option<Operand>, offset: u32, line: u32) -> Inst {
    let (direction, mode) = (if data.is_def() { "LOAD" } else { "STORE" }, if base.is_some() { "SADDR" } else { "ST" });
    let name = match lanes {
        1 if data.is_def() => format!("SCRATCH_LOAD_SHORT_D16_{mode}_t16"),
        1 => format!("SCRATCH_STORE_SHORT_{mode}_t16"),
        2 => format!("SCRATCH_{direction}_DWORD_{mode}"),
        _ => format!("SCRATCH_{direction}_DWORDX{}_{mode}", lanes / 2),
    };
    let data = if data.is_def() { written(data.as_def()) } else { read(data) };
    Inst::new(&name, [data].into_iter().chain(base).chain([Operand::Imm(offset.into()), Operand::Imm(0)]), line)
}
