//! The instructions and intrinsics that touch memory, in one lane.

use smallvec::smallvec;
use wavesim_llvm::ir::{Access, AtomicOp, Flags, Instruction, IntPredicate, Opcode, ScalarType, Type};

use super::Interpreter;
use super::frame::Frame;
use crate::intrinsics::buffers::{BufferAccess, BufferOp, Resource};
use crate::intrinsics::{atomic, commutes};
use crate::memory::{Actor, Intent, Location, Object, stored_size};
use crate::operations::promises::Promises;
use crate::operations::{element_type, integer, select};
use crate::outcome::{Result, Stop};
use crate::value::{Scalar, Value, scalar_types};

const GLOBAL_POINTER: ScalarType = ScalarType::Pointer(1);

impl<'m> Interpreter<'m, '_> {
    pub(super) fn access(
        &mut self,
        frame: &mut Frame<'m>,
        instruction: &Instruction,
        operands: &[&Value],
        lane: usize,
    ) -> Result<Value> {
        let (actor, ty) = (self.actor_in(lane), &instruction.ty);
        let locate = |this: &mut Self, pointer: usize, ty: &Type, access: &Access, intent| {
            let natural = ty.layout().map_or(1, |(_, align)| align);
            let extent = (stored_size(ty)?, access.align.unwrap_or(natural));
            this.spend(extent.0 / 4)?;
            let space = element_type(&instruction.operands[pointer].ty)?;
            this.locate(&operands[pointer][0], space, extent, intent, actor)
        };
        match (&instruction.opcode, operands) {
            (Opcode::Alloca { object, align }, _) => {
                let count = operands.first().map_or(Ok(1), |count| count[0].decide_u64("takes a size from"))?;
                Ok(smallvec![self.alloca(frame, object, count, *align)?])
            }
            (Opcode::Load(access), _) => {
                let is_constant = matches!(instruction.operands[0].ty, Type::Scalar(ScalarType::Pointer(4 | 6)));
                let is_invariant = is_constant || instruction.attached("invariant.load").is_some();
                let intent = if is_invariant { Intent::ReadInvariant } else { Intent::Read };
                let at = locate(self, 0, ty, access, intent)?;
                Promises::attached_to(instruction).hold(ty, self.memory.load(at, ty, intent, actor)?)
            }
            (Opcode::Store(access), [value, _]) => {
                let ty = &instruction.operands[0].ty;
                let at = locate(self, 1, ty, access, Intent::Write)?;
                self.memory.store(at, ty, value, actor).map(|()| Value::new())
            }
            (Opcode::AtomicRmw(op, access), [_, value]) => {
                let at = locate(self, 0, ty, access, Intent::Write)?;
                self.update(frame, instruction, *op, at, value, actor)
            }
            (Opcode::CmpXchg(access), [_, expected, new]) => {
                let ty = &instruction.operands[1].ty;
                let at = locate(self, 0, ty, access, Intent::Write)?;
                // A weak one may fail for no reason, but the loop around it then tries again.
                self.exchange(at, element_type(ty)?, &expected[0], &new[0], actor)
            }
            _ => Err(Stop::unknown("this access")),
        }
    }

    pub(super) fn alloca(
        &mut self,
        frame: &mut Frame<'m>,
        ty: &Type,
        count: u64,
        align: Option<u64>,
    ) -> Result<Scalar> {
        /// No work-item has more scratch, and the code would run out of stack long before.
        const MOST_BYTES: u64 = 1 << 18;
        /// The stack that a launch is sure to have for sizes that the compiler does not know.
        const MOST_ELEMENTS: u64 = 1 << 8;
        let (size, natural) = ty.layout().ok_or_else(|| Stop::unknown("an `alloca` of this type"))?;
        let size = size.checked_mul(count).filter(|&size| size <= MOST_BYTES && count <= MOST_ELEMENTS);
        let size = size.ok_or_else(|| Stop::undecided("allocates more than the stack is sure to hold"))?;
        let object = Object { size, address_space: 5, ..Object::default() };
        let address = self.memory.allocate(object, align.unwrap_or(natural));
        frame.allocas.push(address.object);
        Ok(Scalar::Address(address))
    }

    /// As [`Memory::locate`](crate::memory::Memory::locate), and also for a pointer into a buffer.
    pub(super) fn locate(
        &mut self,
        pointer: &Scalar,
        ty: ScalarType,
        extent: (u64, u64),
        intent: Intent,
        actor: Actor,
    ) -> Result<Location> {
        let high_bits = || self.invocation.function.attributes.text("amdgpu-32bit-address-high-bits");
        if ty == ScalarType::SHORT_CONSTANT_POINTER && high_bits().is_some_and(|bits| !matches!(bits, "0" | "0x0")) {
            return Err(Stop::unknown("a 32-bit pointer with high bits"));
        }
        // `amdgpu_gfx` puts a `byval` object at the next word of the stack, whatever alignment the IR relies on.
        let has_copies = || self.invocation.function.parameters.iter().any(|it| it.attributes.has("byval"));
        let is_passed = ty == ScalarType::SCRATCH_POINTER && !matches!(pointer, Scalar::Address(_));
        let extent = if is_passed && has_copies() { (extent.0, extent.1.min(4)) } else { extent };
        if ty != ScalarType::Pointer(7) {
            return self.memory.locate(pointer, ty, extent, intent, actor);
        }
        let resource = Resource::new(&(pointer.decide("takes its address from")? >> 32));
        let offset = pointer.decide_u64("takes its address from")? % (1 << 32);
        let address = resource.address(None, offset, extent.0)?;
        let address = address.ok_or_else(|| Stop::undecided("accesses memory beyond its buffer"))?;
        self.memory.locate(&Scalar::new(64, address), GLOBAL_POINTER, extent, intent, actor)
    }

    fn update(
        &mut self,
        frame: &Frame<'m>,
        instruction: &Instruction,
        op: AtomicOp,
        at: Location,
        value: &Value,
        actor: Actor,
    ) -> Result<Value> {
        // The hardware's float atomics flush denormals, whatever the mode.
        let (rules, ty) = (frame.liberties.rules(instruction).flushing(), element_type(&instruction.ty)?);
        let is_used = instruction.result.is_some_and(|id| frame.schedule.is_used[id.0]);
        let hides = self.hides_updates && is_used && commutes(op);
        self.has_shown_update |= is_used && commutes(op);
        self.outcome.has_unknown_values |= hides;
        let element = |(index, operand): (u64, &Scalar)| {
            let at = at.plus(index * u64::from(ty.bits() / 8));
            let commuting = Some(op).filter(|&op| commutes(op));
            let old = self.memory.update(at, ty, commuting, actor, |old| atomic(op, rules, ty, old, operand))?;
            Ok(if hides { Scalar::any(ty.bits()) } else { old })
        };
        (0..).zip(value).map(element).collect()
    }

    /// Returns the old value, and whether it was the expected one.
    fn exchange(
        &mut self,
        at: Location,
        ty: ScalarType,
        expected: &Scalar,
        new: &Scalar,
        actor: Actor,
    ) -> Result<Value> {
        let is_expected = |old: &Scalar| integer::compare(IntPredicate::Eq, Flags::empty(), old, expected);
        let old = self.memory.update(at, ty, None, actor, |old| Ok(select(&is_expected(old), [new, old], ty)))?;
        let success = is_expected(&old);
        Ok(smallvec![old, success])
    }

    /// `memcpy`, `memmove` or `memset`, whose operands are a destination, a source or a byte, and a length.
    pub(super) fn transfer(
        &mut self,
        name: &str,
        instruction: &Instruction,
        operands: &[&Value],
        lane: usize,
    ) -> Result<()> {
        let actor = self.actor_in(lane);
        let [[to], [from], [length], ..] = operands.iter().map(|value| &value[..]).collect::<Vec<_>>()[..] else {
            return Err(Stop::unknown(format_args!("`llvm.{name}` with these operands")));
        };
        let bytes = length.decide_u64("takes a length from")?;
        self.spend(bytes)?;
        if bytes == 0 {
            return Ok(());
        }
        let mut locate = |at: usize, pointer, intent| {
            let align = instruction.call().and_then(|call| call.arguments[at].number("align")).unwrap_or(1);
            self.locate(pointer, element_type(&instruction.operands[at].ty)?, (bytes, align.max(1)), intent, actor)
        };
        let to = locate(0, to, Intent::Write)?;
        if name.starts_with("memset") {
            return self.memory.fill(to, bytes, from, actor);
        }
        let from = locate(1, from, Intent::Read)?;
        if name.starts_with("memcpy") && from.distance(to).is_some_and(|distance| (1..bytes).contains(&distance)) {
            return Err(Stop::undefined("copies between ranges that overlap"));
        }
        self.memory.copy(to, from, bytes, actor)
    }

    pub(super) fn buffer_access(
        &mut self,
        frame: &Frame<'m>,
        instruction: &Instruction,
        access: BufferAccess,
        operands: &[&Value],
        lane: usize,
    ) -> Result<Value> {
        let actor = self.actor_in(lane);
        let ty = if access.op == BufferOp::Store { &instruction.operands[0].ty } else { &instruction.ty };
        let bytes = stored_size(ty)?;
        let Some(address) = access.address(operands, bytes)? else {
            return Ok(scalar_types(&instruction.ty).iter().map(|ty| Scalar::new(ty.bits(), 0_u32)).collect());
        };
        let (intent, align) = match access.op {
            BufferOp::Load => (Intent::Read, bytes.next_power_of_two().min(4)),
            BufferOp::ScalarLoad => (Intent::ReadInvariant, 4),
            BufferOp::Store => (Intent::Write, bytes.next_power_of_two().min(4)),
            BufferOp::Update(_) | BufferOp::Exchange => (Intent::Write, bytes),
        };
        let at = self.memory.locate(&Scalar::new(64, address), GLOBAL_POINTER, (bytes, align), intent, actor)?;
        match access.op {
            BufferOp::Load | BufferOp::ScalarLoad => self.memory.load(at, ty, intent, actor),
            BufferOp::Store => self.memory.store(at, ty, operands[0], actor).map(|()| Value::new()),
            BufferOp::Update(op) => self.update(frame, instruction, op, at, operands[0], actor),
            BufferOp::Exchange => {
                Ok(self.exchange(at, element_type(ty)?, &operands[1][0], &operands[0][0], actor)?[..1].into())
            }
        }
    }
}
