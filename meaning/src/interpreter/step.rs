//! One instruction, for the active lanes of a wave.

use smallvec::SmallVec;
use wavesim_llvm::ir::{Instruction, Opcode, Operand};

use super::frame::{Frame, Lanes};
use super::{Interpreter, Next};
use crate::memory::element_pointer;
use crate::operations::{self, Liberties, element, element_type, pass_on};
use crate::outcome::{Result, Stop, StopKind};
use crate::value::{Scalar, Value, try_value_from_fn};

/// The operands of an instruction in one lane.
pub(super) fn in_lane(operands: &[Lanes], lane: usize) -> SmallVec<[&Value; 4]> {
    operands.iter().map(|operand| operand.get(lane)).collect()
}

impl<'m> Interpreter<'m, '_> {
    pub(super) fn step(&mut self, frames: &mut Vec<Frame<'m>>, instruction: &'m Instruction) -> Result<Next> {
        let frame = frames.last_mut().expect("a running wave has a frame");
        let (active, liberties) = (frame.active, frame.liberties);
        let operands = instruction.operands.iter().map(|operand| self.operand(frame, operand, active));
        let operands = operands.collect::<Result<Vec<Lanes>>>()?;
        let result = match &instruction.opcode {
            Opcode::Call(call) => return self.call(frames, instruction, call, &operands),
            Opcode::Ret => return self.ret(frames, operands.first()).map(|()| Next::Continue),
            Opcode::Unreachable => self.each_lane(active, |_, _| Err(Stop::undefined("reaches `unreachable`")))?,
            Opcode::Br(targets) | Opcode::Switch(targets) => self.each_lane(active, |_, lane| {
                frame.branch(lane, targets[target(&instruction.opcode, &in_lane(&operands, lane))?]);
                Ok(Value::new())
            })?,
            Opcode::Fence(_) => {
                self.is_fenced = true;
                return Ok(Next::Continue);
            }
            Opcode::Alloca { .. } | Opcode::Load(_) | Opcode::Store(_) | Opcode::AtomicRmw(..) | Opcode::CmpXchg(_) => {
                self.each_lane(active, |this, lane| this.access(frame, instruction, &in_lane(&operands, lane), lane))?
            }
            _ => self.compute(active, &operands, |this, values| this.evaluate(instruction, values, liberties))?,
        };
        instruction.result.into_iter().for_each(|id| frame.set(id, active, result.clone()));
        Ok(Next::Continue)
    }

    pub(super) fn operand(&mut self, frame: &Frame<'m>, operand: &'m Operand, mask: u64) -> Result<Lanes> {
        let Some(id) = operand.local() else { return self.constant(operand).map(Lanes::uniform) };
        let message = || format!("uses `%{}` before it is computed", frame.schedule.body.names[id.0]);
        frame.get(id, mask).ok_or_else(|| Stop::new(StopKind::Unknown, message()))
    }

    /// Applies a function of the operands alone: once if they are uniform, and else in each lane.
    pub(super) fn compute(
        &mut self,
        mut mask: u64,
        operands: &[Lanes],
        function: impl Fn(&Self, &[&Value]) -> Result<Value>,
    ) -> Result<Lanes> {
        if operands.iter().all(|operand| matches!(operand, Lanes::Uniform(_))) {
            mask &= mask.wrapping_neg();
        }
        self.each_lane(mask, |this, lane| {
            let operands = in_lane(operands, lane);
            let value = function(this, &operands)?;
            for (at, _) in value.iter().enumerate().filter(|(_, scalar)| is_interval(scalar)) {
                this.has_intervals = true;
                this.outcome.has_margins = this.outcome.has_margins || !is_open_by_operands(&value, at, &operands);
            }
            Ok(value)
        })
    }

    pub(super) fn evaluate(
        &self,
        instruction: &Instruction,
        operands: &[&Value],
        liberties: Liberties,
    ) -> Result<Value> {
        let Opcode::GetElementPtr(object) = &instruction.opcode else {
            return operations::evaluate(
                instruction,
                operands,
                liberties.rules(instruction),
                &self.invocation.implicit,
            );
        };
        let ty = element_type(&instruction.ty)?;
        let pointer = |at| {
            let scalars: SmallVec<[&Scalar; 4]> = operands.iter().map(|operand| element(operand, at)).collect();
            element_pointer(&self.memory.objects, object, instruction.flags, ty, scalars[0], &scalars[1..])
        };
        try_value_from_fn(instruction.ty.scalar_count() as usize, pointer)
    }

    /// Runs the phis at the start of a block. All read their operands before any is written.
    pub(super) fn phis(&mut self, frame: &mut Frame<'m>) -> Result<()> {
        let mut results = Vec::new();
        while let Some((phi @ Instruction { opcode: Opcode::Phi(sources), .. }, rest)) = frame.rest.split_first() {
            (frame.rest, self.actor.line) = (rest, phi.line);
            let rules = frame.liberties.rules(phi);
            let result = self.each_lane(frame.active, |this, lane| {
                let at = sources.iter().position(|&source| source == frame.previous[lane]);
                let at = at.ok_or_else(|| Stop::new(StopKind::Unknown, "has no value for the block before it"))?;
                let value = this.operand(frame, &phi.operands[at], 1 << lane)?.get(lane).clone();
                Ok(match phi.ty.element() {
                    Some(ty) => value.into_iter().map(|scalar| pass_on(rules, ty, scalar)).collect(),
                    None => value,
                })
            })?;
            results.extend(phi.result.map(|id| (id, result)));
        }
        results.into_iter().for_each(|(id, result)| frame.set(id, frame.active, result));
        Ok(())
    }
}

/// The position of the target that a lane takes.
fn target(opcode: &Opcode, operands: &[&Value]) -> Result<usize> {
    let Some((condition, cases)) = operands.split_first() else { return Ok(0) };
    let condition = condition.first().unwrap_or(&Scalar::Poison);
    let value = condition.decide("branches on")?;
    Ok(match opcode {
        Opcode::Br(_) => usize::from(!value.bit(0)),
        _ => cases.iter().position(|case| case.first() == Some(condition)).map_or(0, |at| at + 1),
    })
}

fn is_interval(scalar: &Scalar) -> bool {
    matches!(scalar, Scalar::Floats(set) if set.is_spread())
}

/// Whether an element of a result has several values because an operand has, as `undef` does, and not from rounding.
fn is_open_by_operands(result: &Value, at: usize, operands: &[&Value]) -> bool {
    let is_open =
        |scalar: &Scalar| is_interval(scalar) || matches!(scalar, Scalar::Bits(bits) if bits.exact().is_none());
    operands.iter().any(|operand| {
        let feeding = if operand.len() == result.len() { &operand[at..=at] } else { &operand[..] };
        feeding.iter().any(is_open) || operand.contains(&result[at])
    })
}
