//! Calls and returns: of functions with bodies, of those that are only declared, of inline assembly and of intrinsics.

use smallvec::smallvec;
use wavesim_llvm::ir::{self, Call, Function, Instruction, LocalId, ScalarType, Signature};

use super::frame::{Frame, Lanes, lanes_of};
use super::step::in_lane;
use super::{Interpreter, Next};
use crate::intrinsics::buffers::BufferAccess;
use crate::intrinsics::{self, Intrinsic, cross_lane};
use crate::memory::{Intent, stored_size};
use crate::operations::pass_on;
use crate::operations::promises::Promises;
use crate::outcome::{ExternalCall, Result, Stop, StopKind};
use crate::value::{Scalar, Value, scalar_types};

/// Deeper recursion may need more stack than a launch has.
const DEEPEST_CALL: usize = 64;

impl<'m> Interpreter<'m, '_> {
    pub(super) fn call(
        &mut self,
        frames: &mut Vec<Frame<'m>>,
        instruction: &'m Instruction,
        call: &'m Call,
        operands: &[Lanes],
    ) -> Result<Next> {
        let position = frames.len() - 1;
        let (frame, mut next) = (&mut frames[position], Next::Continue);
        let active = frame.active;
        let result = if let Some(name) = instruction.callee().and_then(intrinsics::stem) {
            if name == "amdgcn.s.barrier" {
                // Without a fence the waves meet, but the code need not wait for their accesses.
                self.outcome.has_harmless_races |= !self.is_fenced;
                next = Next::WaitAtBarrier;
            }
            self.intrinsic(frame, name, instruction, operands)?
        } else if let ir::Value::InlineAsm { text, .. } = &call.callee.value {
            let mut scalars = operands.iter().flat_map(|operand| lanes_of(active).flat_map(|lane| operand.get(lane)));
            self.outcome.has_open_asm_operands |= scalars.any(Scalar::allows_all);
            self.inline_asm(text, instruction)?
        } else {
            let callees = self.operand(frame, &call.callee, active)?;
            let mut rest = active;
            while let Some(first) = lanes_of(rest).next() {
                let same = lanes_of(rest).filter(|&lane| callees.get(lane) == callees.get(first));
                let lanes = same.fold(0, |mask, lane| mask | 1 << lane);
                rest &= !lanes;
                let callee = self.callee(&callees.get(first)[0], instruction)?;
                self.call_function(frames, (position, instruction), callee, operands, lanes)?;
            }
            return Ok(next);
        };
        self.deliver(frame, instruction, active, &result)?;
        Ok(next)
    }

    fn callee(&self, pointer: &Scalar, instruction: &Instruction) -> Result<&'m Function> {
        let Scalar::Address(address) = pointer else {
            return Err(Stop::undecided("calls through a pointer that is not that of one of the module's functions"));
        };
        let name = self.memory.objects[address.object].name.as_deref().filter(|_| address.offset == 0);
        let is_called_rightly = |callee: &&Function| {
            let convention =
                |prefix: &'_ ir::Attributes| prefix.names().find(|word| word.starts_with("amdgpu_")).map(str::to_owned);
            let arguments = instruction.operands.iter().map(|operand| &operand.ty);
            callee.result == instruction.ty
                && callee.parameters.iter().map(|parameter| &parameter.ty).eq(arguments)
                && instruction.call().is_some_and(|call| convention(&call.prefix) == convention(&callee.prefix))
        };
        let callee = name.and_then(|name| self.invocation.module.function(name)).filter(is_called_rightly);
        callee.ok_or_else(|| Stop::undecided("calls a function with another type or convention than it has"))
    }

    fn call_function(
        &mut self,
        frames: &mut Vec<Frame<'m>>,
        caller @ (position, instruction): (usize, &'m Instruction),
        callee: &'m Function,
        operands: &[Lanes],
        lanes: u64,
    ) -> Result<()> {
        if callee.body.is_none() {
            let result = self.external(callee, instruction, operands, lanes)?;
            return self.deliver(&mut frames[position], instruction, lanes, &result);
        }
        if frames.len() > DEEPEST_CALL {
            return Err(Stop::new(StopKind::Budget, format!("nests calls more than {DEEPEST_CALL} deep")));
        }
        let mut frame = Frame::new(self.schedule(callee)?, frames[position].liberties, lanes);
        frame.caller = Some(caller);
        let passed = instruction.call().map_or(&[][..], |call| &call.arguments);
        for (at, ((parameter, argument), passed)) in callee.parameters.iter().zip(operands).zip(passed).enumerate() {
            let mut values = lanes_of(lanes).map(|lane| argument.get(lane));
            if parameter.attributes.has("inreg")
                && values.next().is_some_and(|first| values.any(|other| other != first))
            {
                return Err(Stop::undecided("passes a value that differs between lanes as `inreg`"));
            }
            let promises = [passed, &parameter.attributes].map(Promises::of);
            let value = self.each_lane(lanes, |this, lane| {
                let value = argument.get(lane).clone();
                match (parameter.attributes.ty("byval"), parameter.ty.element()) {
                    (Some(object), Some(ty)) => {
                        let (actor, extent) = (this.actor_in(lane), (stored_size(object)?, 1));
                        let copy = this.alloca(&mut frame, object, 1, parameter.attributes.number("align"))?;
                        let from = this.locate(&value[0], ty, extent, Intent::Read, actor)?;
                        let to = this.locate(&copy, ty, extent, Intent::Write, actor)?;
                        this.spend(extent.0)?;
                        this.memory.copy(to, from, extent.0, actor).map(|()| smallvec![copy])
                    }
                    _ => promises.iter().try_fold(value, |value, promises| promises.hold(&parameter.ty, value)),
                }
            })?;
            frame.set(LocalId(at), lanes, value);
        }
        frames.push(frame);
        Ok(())
    }

    pub(super) fn ret(&mut self, frames: &mut [Frame<'m>], value: Option<&Lanes>) -> Result<()> {
        let frame = frames.last().expect("a running wave has a frame");
        let (function, active, caller) = (frame.schedule.function, frame.active, frame.caller);
        let promises = Promises::of(&function.prefix);
        let result =
            self.each_lane(active, |_, lane| match value.map_or_else(Value::new, |value| value.get(lane).clone()) {
                value if value.len() as u64 == function.result.scalar_count() => promises.hold(&function.result, value),
                _ => Err(Stop::new(StopKind::Unknown, "returns another type than its function has")),
            })?;
        if let Some((position, call)) = caller {
            return self.deliver(&mut frames[position], call, active, &result);
        }
        for lane in lanes_of(active).filter(|_| value.is_some()) {
            let (actor, value) = (self.actor_in(lane), result.get(lane));
            if let Some(address) = self.invocation.result_address {
                let (pointer, extent) = (Scalar::new(32, address), (stored_size(&function.result)?, 1));
                let at = self.locate(&pointer, ScalarType::SCRATCH_POINTER, extent, Intent::Write, actor)?;
                self.memory.store(at, &function.result, value, actor)?;
            } else {
                self.outcome.results.push((actor.item, actor.line, value.clone()));
            }
        }
        Ok(())
    }

    /// Gives a call its result, as the attributes, the metadata and the flags of the call leave it.
    fn deliver(&mut self, frame: &mut Frame<'m>, instruction: &Instruction, lanes: u64, result: &Lanes) -> Result<()> {
        let (Some(id), Some(call)) = (instruction.result, instruction.call()) else { return Ok(()) };
        let (rules, types) = (frame.liberties.rules(instruction), scalar_types(&instruction.ty));
        let promises = [Promises::of(&call.prefix), Promises::attached_to(instruction)];
        let result = self.compute(lanes, std::slice::from_ref(result), |_, values| {
            if values[0].len() != types.len() {
                return Err(Stop::unknown("a call with this type of result"));
            }
            let value = values[0].iter().zip(&types).map(|(scalar, &ty)| pass_on(rules, ty, scalar.clone())).collect();
            promises.iter().try_fold(value, |value, promises| promises.hold(&instruction.ty, value))
        })?;
        frame.set(id, lanes, result);
        Ok(())
    }

    /// What unknown code returns.
    fn anything(&mut self, instruction: &Instruction) -> Lanes {
        self.outcome.has_unknown_values |= instruction.result.is_some();
        Lanes::uniform(scalar_types(&instruction.ty).iter().map(|ty| Scalar::any(ty.bits())).collect())
    }

    /// A function that is only declared is taken to leave memory alone. Its arguments are outputs.
    fn external(
        &mut self,
        callee: &Function,
        instruction: &Instruction,
        operands: &[Lanes],
        lanes: u64,
    ) -> Result<Lanes> {
        let types: Vec<ScalarType> =
            instruction.operands.iter().flat_map(|operand| scalar_types(&operand.ty)).collect();
        for lane in lanes_of(lanes) {
            let scalars = operands.iter().flat_map(|operand| operand.get(lane).iter().cloned());
            let arguments: Vec<_> = types.iter().copied().zip(scalars).collect();
            let reaches_stack = |(ty, scalar): &(ScalarType, Scalar)| match scalar {
                Scalar::Address(address) => self.memory.objects[address.object].address_space == 5,
                _ => *ty == ScalarType::SCRATCH_POINTER,
            };
            if arguments.iter().any(reaches_stack) {
                return Err(Stop::unknown(format_args!("`@{}` on a pointer to the stack", callee.name)));
            }
            if Signature::of(callee).may_write_memory() {
                let (caller, callee) = (self.actor_in(lane).item, callee.name.clone());
                self.outcome.external_calls.push(ExternalCall { caller, callee, line: instruction.line, arguments });
            }
        }
        Ok(self.anything(instruction))
    }

    /// Assembly that is only comments, or waits and no-ops, changes nothing but its outputs.
    fn inline_asm(&mut self, text: &str, instruction: &Instruction) -> Result<Lanes> {
        let is_idle = |line: &str| {
            let code = line.split([';', '#']).next().unwrap_or_default().split("//").next().unwrap_or_default().trim();
            code.is_empty() || ["s_nop", "v_nop", "s_waitcnt", "s_sleep"].iter().any(|idle| code.starts_with(idle))
        };
        if text.lines().all(is_idle) { Ok(self.anything(instruction)) } else { Err(Stop::unknown("inline assembly")) }
    }

    fn intrinsic(
        &mut self,
        frame: &Frame<'m>,
        name: &str,
        instruction: &Instruction,
        operands: &[Lanes],
    ) -> Result<Lanes> {
        let (active, nothing) = (frame.active, Lanes::uniform(Value::new()));
        let intrinsic = Intrinsic { name, instruction, rules: frame.liberties.rules(instruction) };
        if let Some(result) = cross_lane::evaluate(&intrinsic, operands, active, self.invocation.wave_size) {
            return result;
        }
        if let Some(access) = BufferAccess::named(name) {
            return self.each_lane(active, |this, lane| {
                this.buffer_access(frame, instruction, access, &in_lane(operands, lane), lane)
            });
        }
        match name {
            _ if intrinsics::has_no_effect(name) => Ok(self.anything(instruction)),
            "amdgcn.wave.barrier" => {
                self.actor.wave_barriers += 1;
                self.outcome.has_harmless_races |= !self.is_fenced;
                Ok(nothing)
            }
            "trap" | "debugtrap" | "ubsantrap" => self.each_lane(active, |_, _| Err(Stop::undecided("traps"))),
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => self
                .each_lane(active, |this, lane| {
                    this.transfer(name, instruction, &in_lane(operands, lane), lane).map(|()| Value::new())
                }),
            "lifetime.start" | "lifetime.end" => self.each_lane(active, |this, lane| {
                if let Some([Scalar::Address(address)]) = operands.last().map(|pointer| &pointer.get(lane)[..]) {
                    this.memory.forget(address.object);
                }
                Ok(Value::new())
            }),
            "amdgcn.is.shared" | "amdgcn.is.private" => self.compute(active, operands, |this, values| {
                let pointer = values.first().and_then(|value| value.first()).unwrap_or(&Scalar::Poison);
                Ok(smallvec![this.memory.is_in_space(pointer, if name.ends_with("shared") { 3 } else { 5 })])
            }),
            "amdgcn.kernarg.segment.ptr" if !frame.schedule.function.is_kernel() => {
                Err(Stop::unknown("`llvm.amdgcn.kernarg.segment.ptr` outside a kernel"))
            }
            _ if operands.is_empty() => self.each_lane(active, |this, lane| {
                let value = intrinsics::launch::read(&intrinsic, this.invocation, this.actor_in(lane).item)?;
                this.outcome.has_unknown_values |= value.exact().is_none();
                Ok(smallvec![value])
            }),
            _ => self.compute(active, operands, |_, values| intrinsic.evaluate(values)),
        }
    }
}
