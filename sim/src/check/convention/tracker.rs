//! Follows the values that a function found at its entry through moves, spills and the stack.
//!
//! Only a store through the stack or frame pointer is taken to reach a saved register, and a callee is taken to keep to
//! the convention. Whatever cannot be followed becomes unknown, and never counts as destroyed.

use std::collections::BTreeMap;

use wavesim_isa::{CallingConvention, Class, File, Flags, Format, Instruction, Opcode, Operand, Reg, Type, WaveSize};

use super::values::{Base, Lanes, Mask, Scalar, Share, Vector};
use crate::check::breach::{Breach, NeededWait, Preserved};
use crate::check::facts::{self, Facts, Queue};
use crate::check::finding::Finding;
use crate::check::waits::Pending;
use crate::exec::COMPILED_MODE;

/// What has become of something that the function must preserve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Destroyed { by: u32 },
    Unknown,
}

/// What is known at one point of a function. A register that is absent holds what it did at the entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tracker {
    /// By operand code, each with the statement that wrote it.
    scalars: BTreeMap<u8, (Scalar, u32)>,
    vectors: BTreeMap<u8, Vector>,
    stack: BTreeMap<(Base, u32), Vector>,
    /// The statement that last wrote MODE, and the value that it left if that is known.
    mode: Option<(u32, Option<u32>)>,
    /// Whether a callee was run with inactive lanes switched on. LLVM saves none of the registers that this involves.
    has_whole_wave_call: bool,
    /// Whether every path has waited for the caller's loads, on `vmcnt` and on `lgkmcnt`.
    has_waited: [bool; 2],
    pending: Pending,
}

impl Tracker {
    pub fn step(&mut self, facts: &Facts) {
        self.pending.step(facts, facts::Lanes::Unknown, &mut Vec::new());
        if let Some(wait) = &facts.wait {
            self.has_waited[0] |= wait.vmcnt == Some(0);
            self.has_waited[1] |= wait.lgkmcnt.or(wait.dscnt) == Some(0);
        }
        if let Some(write) = facts.instruction.mode_write() {
            let old = self.mode.map_or(Some(COMPILED_MODE), |(_, mode)| mode);
            let new = old.zip(write.source.constant(Type::B32)).map(|(old, value)| write.apply(old, value as u32));
            self.mode = Some((facts.at, new));
        }
        // Both results are worked out before either is written, since they may overwrite each other's sources.
        let (scalars, exec) = (self.scalar_results(facts), self.scalar(Reg::EXEC).as_mask());
        for (index, source) in self.vector_results(facts) {
            let mut vector = self.vector(index);
            vector.assign(&source, exec, facts.at);
            self.vectors.insert(index, vector);
        }
        self.spill(facts, exec);
        self.scalars.extend(scalars.into_iter().map(|(code, value)| (code, (value, facts.at))));
        if facts.calls() {
            self.call(facts.at, exec);
        }
    }

    /// Merges in the state from another path, and returns whether that changed anything.
    pub fn join(&mut self, other: &Tracker) -> bool {
        let old = self.clone();
        for (&code, &(_, by)) in other.scalars.iter().chain(&old.scalars) {
            let values = [old.scalar(code), other.scalar(code)];
            let is_overwritten = |state: &Tracker| matches!(state.scalar_fate(code), Fate::Destroyed { .. });
            let joined = match values[0].join(values[1]) {
                // A copy of a saved value may have gone out of sight on one path, as it does across a call.
                Scalar::Unknown if values.contains(&Scalar::Unknown) => Scalar::Unknown,
                Scalar::Unknown if is_overwritten(&old) || is_overwritten(other) => Scalar::Mixed(by),
                joined => joined,
            };
            self.scalars.insert(code, (joined, by));
        }
        for &index in old.vectors.keys().chain(other.vectors.keys()) {
            self.vectors.insert(index, old.vector(index).join(&other.vector(index)));
        }
        self.stack.retain(|slot, word| other.stack.get(slot).map(|theirs| *word = word.join(theirs)).is_some());
        self.mode = match (old.mode, other.mode) {
            (Some((by, ours)), Some((_, theirs))) => Some((by, ours.filter(|_| ours == theirs))),
            (Some((by, mode)), None) | (None, Some((by, mode))) => Some((by, mode)),
            (None, None) => None,
        };
        self.has_whole_wave_call |= other.has_whole_wave_call;
        self.has_waited = [0, 1].map(|counter| old.has_waited[counter] && other.has_waited[counter]);
        self.pending.join(&other.pending);
        *self != old
    }

    pub fn fate(&self, what: Preserved, wave_size: WaveSize) -> Fate {
        let of_lanes = |reg: Reg, group: usize| match self.vector(reg.first).groups[group] {
            Lanes::Entry(index) if index == reg.first => Fate::Kept,
            Lanes::Written(by) => Fate::Destroyed { by },
            _ => Fate::Unknown,
        };
        match what {
            Preserved::Register(reg) if reg.file == File::Scalar => self.scalar_fate(reg.first),
            Preserved::Register(reg) => of_lanes(reg, 0),
            Preserved::InactiveLanes(_) if self.has_whole_wave_call => Fate::Kept,
            Preserved::InactiveLanes(reg) => of_lanes(reg, 1),
            Preserved::Exec => {
                let mut fates = Reg::exec(wave_size).indices().map(|code| self.exec_fate(code as u8));
                fates.find(|&fate| fate != Fate::Kept).unwrap_or(Fate::Kept)
            }
            Preserved::Mode => match self.mode {
                None | Some((_, Some(COMPILED_MODE))) => Fate::Kept,
                Some((by, Some(_))) => Fate::Destroyed { by },
                Some((_, None)) => Fate::Unknown,
            },
        }
    }

    /// The finding if a statement reads an argument that the caller may still be loading.
    pub fn early_use(&self, facts: &Facts) -> Option<Finding> {
        let arguments = CallingConvention::DEFAULT.arguments;
        let argument = facts.read_regs().filter(|&reg| arguments.touches(reg)).find(|reg| match reg.file {
            File::Scalar => !self.has_waited[1] && !self.scalars.contains_key(&reg.first),
            File::Vector => self.has_waited != [true; 2] && !self.vectors.contains_key(&reg.first),
        })?;
        Some(facts.finding(Breach::ArgumentBeforeWait { argument }))
    }

    /// Counts the caller's loads as complete, so that one missing wait is reported only once.
    pub fn forgive_early_use(&mut self) {
        self.has_waited = [true; 2];
    }

    /// The finding if anything but a store to memory may be pending at this return.
    pub fn pending_at_return(&self, facts: &Facts) -> Option<Finding> {
        let pending = || self.pending.operations().iter().filter(|operation| operation.queue != Queue::Stores);
        let operation = pending().max_by_key(|operation| operation.result.is_some())?;
        let zero_if = |is_vector: bool| pending().any(|op| (op.queue == Queue::Loads) == is_vector).then_some(0);
        let needed = NeededWait { vmcnt: zero_if(true), lgkmcnt: zero_if(false) };
        Some(
            facts
                .finding(Breach::PendingAtReturn { loaded: operation.result, needed })
                .with_other(operation.at as usize),
        )
    }

    /// Whether the function has worked out or loaded what a scalar register holds, so that it is no copy of the return
    /// address.
    pub fn is_computed(&self, reg: Reg) -> bool {
        matches!(self.scalar(reg.first), Scalar::Sum(Base::Computed(_), _))
    }

    fn scalar_fate(&self, code: u8) -> Fate {
        match self.scalars.get(&code) {
            None => Fate::Kept,
            Some((value, _)) if *value == Scalar::Sum(Base::Entry(code), 0) => Fate::Kept,
            Some((Scalar::Unknown, _)) => Fate::Unknown,
            Some(&(_, by)) => Fate::Destroyed { by },
        }
    }

    fn exec_fate(&self, code: u8) -> Fate {
        match self.scalars.get(&code).map(|&(value, by)| (value, value.as_mask().0, by)) {
            None | Some((_, [Share::All, Share::None], _)) => Fate::Kept,
            Some((_, [Share::None | Share::Some, _] | [_, Share::All], by)) => Fate::Destroyed { by },
            Some(_) => Fate::Unknown,
        }
    }

    fn scalar(&self, code: u8) -> Scalar {
        let at_entry = if code >= Reg::EXEC { Scalar::Mask(Mask::AT_ENTRY) } else { Scalar::Sum(Base::Entry(code), 0) };
        self.scalars.get(&code).map_or(at_entry, |&(value, _)| value)
    }

    fn vector(&self, index: u8) -> Vector {
        self.vectors.get(&index).cloned().unwrap_or_else(|| Vector::uniform(Lanes::Entry(index)))
    }

    /// One dword of a scalar operand.
    fn operand(&self, operand: Operand, dword: u8) -> Scalar {
        match (operand.reg(), operand.constant(Type::B64)) {
            (Some(reg), _) if reg.is_null() => Scalar::Sum(Base::Zero, 0),
            (Some(reg), _) if reg.file == File::Scalar => self.scalar(reg.first + dword),
            (None, Some(bits)) => Scalar::Sum(Base::Zero, (bits >> (32 * dword.min(1))) as u32),
            _ => Scalar::Unknown,
        }
    }

    /// The new value of each scalar register that a statement writes.
    fn scalar_results(&self, facts: &Facts) -> Vec<(u8, Scalar)> {
        let written = facts.written_regs().filter(|reg| reg.file == File::Scalar);
        let dwords = written.flat_map(|reg| (0..reg.dwords).map(move |dword| (reg.first + dword, dword)));
        let computed = Scalar::Sum(Base::Computed(facts.at), 0);
        dwords.map(|(code, dword)| (code, self.scalar_result(facts, code, dword).unwrap_or(computed))).collect()
    }

    /// Returns `None` for a value that the statement computes anew.
    fn scalar_result(&self, facts: &Facts, code: u8, dword: u8) -> Option<Scalar> {
        use Opcode::*;
        let Instruction { opcode, src, imm, .. } = *facts.instruction;
        let [a, b] = [src[0], src[1]].map(|operand| self.operand(operand, dword));
        let exec = self.scalar(Reg::EXEC + dword.min(1));
        if opcode.has(Flags::WRITES_EXEC) && code < Reg::EXEC {
            return Some(exec);
        }
        let (mask, other, exec) = (a.as_mask(), b.as_mask(), exec.as_mask());
        let is_mask = |value| matches!(value, Scalar::Mask(_));
        let has_mask = is_mask(a) || is_mask(b) || code >= Reg::EXEC;
        Some(match opcode {
            s_mov_b32 | s_mov_b64 => a,
            s_add_i32 | s_add_u32 => a.plus(b)?,
            s_sub_i32 | s_sub_u32 => {
                a.plus(Scalar::Sum(Base::Zero, (src[1].constant(Type::B32)? as u32).wrapping_neg()))?
            }
            s_addk_i32 => self.scalar(code).plus(Scalar::Sum(Base::Zero, imm as i16 as u32))?,
            s_and_b32 | s_and_b64 if has_mask => Scalar::Mask(mask.and(other)),
            s_and_not1_b32 | s_and_not1_b64 if has_mask => Scalar::Mask(mask.and(other.not())),
            s_or_b32 | s_or_b64 if has_mask => Scalar::Mask(mask.or(other)),
            s_xor_b32 | s_xor_b64 if has_mask => Scalar::Mask(mask.xor(other)),
            s_not_b32 | s_not_b64 if has_mask => Scalar::Mask(mask.not()),
            s_and_saveexec_b32 | s_and_saveexec_b64 if mask == Mask([Share::All; 2]) => Scalar::Mask(exec),
            s_and_saveexec_b32 | s_and_saveexec_b64 => Scalar::Mask(exec.and(mask).narrowed()),
            s_or_saveexec_b32 | s_or_saveexec_b64 => Scalar::Mask(exec.or(mask)),
            s_xor_saveexec_b32 | s_xor_saveexec_b64 => Scalar::Mask(exec.xor(mask)),
            _ if code >= Reg::EXEC && facts.class.is_valu() => Scalar::Mask(exec.narrowed()),
            v_readlane_b32 => self.spill_read_by(facts.instruction).map_or(Scalar::Unknown, |(value, _)| value),
            // These may bring back a value that was put aside in a way that is not followed.
            v_readfirstlane_b32 | s_xor_b32 | s_xor_b64 | s_cselect_b32 | s_cselect_b64 => Scalar::Unknown,
            _ if code >= Reg::EXEC || opcode.has(Flags::RELATIVE) => Scalar::Unknown,
            _ => return None,
        })
    }

    fn spill_read_by(&self, readlane: &Instruction) -> Option<(Scalar, u32)> {
        let lane = readlane.src[1].constant(Type::B32)? as u32;
        self.vectors.get(&readlane.src[0].vgpr()?.first)?.spills.get(&lane).copied()
    }

    /// What a statement writes to each VGPR, in the lanes that EXEC selects.
    fn vector_results(&self, facts: &Facts) -> Vec<(u8, Vector)> {
        let mut results = Vec::new();
        for op in facts.instruction.operations().filter(|op| op.opcode != Opcode::v_writelane_b32) {
            let is_copy = op.opcode == Opcode::v_mov_b32 && op.dpp.is_none();
            for reg in op.written_regs(facts.wave_size).filter(|reg| reg.file == File::Vector) {
                let source = |dword: u8| match op.src[0].vgpr() {
                    Some(source) if is_copy => Some(self.vector(source.first)),
                    _ if op.opcode.format() == Format::Scratch => self.stack.get(&self.slot(&op, dword)?).cloned(),
                    _ if op.opcode.has(Flags::WRITES_SRC0) || op.opcode.has(Flags::RELATIVE) => None,
                    _ if op.opcode.format() == Format::Mubuf => None,
                    _ => Some(Vector::uniform(Lanes::Written(facts.at))),
                };
                let unknown = || Vector::uniform(Lanes::Unknown);
                results.extend((0..reg.dwords).map(|dword| (reg.first + dword, source(dword).unwrap_or_else(unknown))));
            }
        }
        results
    }

    /// The word of the stack that a scratch access reaches, if its address is known.
    fn slot(&self, access: &Instruction, dword: u8) -> Option<(Base, u32)> {
        match (access.src[Instruction::ADDRESS], self.operand(access.src[Instruction::BASE], 0)) {
            (Operand::None, Scalar::Sum(base, offset)) => {
                Some((base, offset.wrapping_add_signed(access.imm + 4 * i32::from(dword))))
            }
            _ => None,
        }
    }

    /// Follows a value into the stack, or into one lane of a VGPR.
    fn spill(&mut self, facts: &Facts, exec: Mask) {
        let instruction = facts.instruction;
        let is_stack_store = facts.class == Class::VmemStore && facts.opcode().format() == Format::Scratch;
        if let Some(data) = instruction.src[Instruction::DATA].vgpr().filter(|_| is_stack_store) {
            for dword in 0..data.dwords {
                let Some(slot) = self.slot(instruction, dword) else { return };
                let source = self.vector(data.first + dword);
                self.stack.entry(slot).or_insert(Vector::uniform(Lanes::Unknown)).assign(&source, exec, facts.at);
            }
        } else if let (Opcode::v_writelane_b32, Some(reg)) = (facts.opcode(), instruction.dst.vgpr()) {
            let (mut vector, value) = (self.vector(reg.first), self.operand(instruction.src[0], 0));
            match instruction.src[1].constant(Type::B32) {
                Some(lane) => _ = vector.spills.insert(lane as u32, (value, facts.at)),
                None => vector.spills.clear(),
            }
            vector.groups[0] = Lanes::Written(facts.at);
            self.vectors.insert(reg.first, vector);
        } else if let (Opcode::v_readlane_b32, Some(reg)) = (facts.opcode(), instruction.dst.reg())
            && let Some((Scalar::Sum(Base::Entry(saved), 0), by)) = self.spill_read_by(instruction)
            && saved == reg.first
            && let Some(vector) = instruction.src[0].vgpr().and_then(|reg| self.vectors.get_mut(&reg.first))
        {
            // `v_writelane_b32` ignores EXEC. LLVM saves the inactive lanes for a spill but not for the intrinsic, and
            // only the reload tells the two apart.
            vector.groups[1] = Lanes::Written(by);
        }
    }

    /// A callee may overwrite any register that is not callee-saved, unless the compiler has seen that it does not.
    fn call(&mut self, at: u32, exec: Mask) {
        let clobbered = CallingConvention::DEFAULT.clobbered() | CallingConvention::GFX.clobbered();
        for (_, value) in self.scalars.iter_mut().filter(|(code, _)| clobbered.touches(Reg::scalar(**code, 1))) {
            *value = (Scalar::Unknown, at);
        }
        for (_, vector) in self.vectors.iter_mut().filter(|(index, _)| clobbered.touches(Reg::vector(**index, 1))) {
            vector.groups[0] = Lanes::Unknown;
        }
        self.has_whole_wave_call |= exec.0[1] != Share::None;
        self.has_waited = [true; 2];
        self.pending.call_unknown();
    }
}
