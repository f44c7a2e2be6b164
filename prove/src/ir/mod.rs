//! Symbolic execution of a function of LLVM IR that has no loop and computes on integers, for one work-item.
//!
//! Where the IR leaves a choice that is not followed here, such as the value of `undef` in a sum, one of the allowed
//! values is picked. That can only make a proof fail.

mod intrinsics;
mod memory;
mod operations;

use rustc_hash::FxHashMap;
use wavesim_llvm::ir::{self, BlockId, Body, Function, Instruction, Opcode, Operand, ScalarType, Type};

use crate::machine::Access;
use crate::term::{Term, is_exhausted};

/// The most integers in one value.
const MOST_SCALARS: u64 = 256;

/// An integer, or the bits of a float or a pointer.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub bits: Term,
    pub is_poison: Term,
    /// The condition on which it is `undef` as a whole. That is followed only while the scalar is moved.
    pub is_undef: Term,
}

/// The scalars of a value of any type, in order.
pub type Value = Vec<Scalar>;

impl Scalar {
    pub fn new(bits: Term, is_poison: Term) -> Scalar {
        Scalar { bits, is_poison, is_undef: Term::FALSE }
    }

    fn chosen(condition: Term, then: Scalar, otherwise: Scalar) -> Scalar {
        Scalar {
            bits: condition.select(then.bits, otherwise.bits),
            is_poison: condition.select(then.is_poison, otherwise.is_poison),
            is_undef: condition.select(then.is_undef, otherwise.is_undef),
        }
    }

    fn or_poison(self, condition: Term) -> Scalar {
        Scalar { is_poison: self.is_poison | condition, ..self }
    }
}

impl From<Term> for Scalar {
    fn from(bits: Term) -> Scalar {
        Scalar::new(bits, Term::FALSE)
    }
}

/// The width of each scalar of a type, if terms can hold them.
pub fn widths(ty: &Type) -> Option<Vec<u32>> {
    let members = (ty.scalar_count() <= MOST_SCALARS && !matches!(ty, Type::Opaque(_))).then(|| ty.members())?;
    let each = members.iter().flat_map(|it| std::iter::repeat_n(it.ty.bits(), it.elements.unwrap_or(1) as usize));
    each.map(|width| (width <= 64).then_some(width)).collect()
}

/// One call of a function.
pub struct Call {
    /// The condition on which the work-item takes part.
    is_active: Term,
    /// The condition on which it reaches the current block.
    path: Term,
    locals: FxHashMap<usize, Value>,
    /// The values of the intrinsics that only read the launch, by name.
    pub ids: Vec<(String, Term)>,
    pub memory: Term,
    pub accesses: Vec<Access>,
    /// For an address and a width that are stored to, the condition on which any value would do there.
    pub open_stores: FxHashMap<(Term, u32), Term>,
    /// The condition on which the work-item has undefined behaviour.
    pub is_undefined: Term,
}

impl Call {
    pub fn new(is_active: Term, memory: Term) -> Call {
        let (locals, ids, accesses, open_stores) = Default::default();
        Call { is_active, path: Term::TRUE, locals, ids, memory, accesses, open_stores, is_undefined: Term::FALSE }
    }

    /// Returns the function's result, or else the line of the first instruction that cannot be followed.
    pub fn run(&mut self, function: &Function, arguments: Vec<Value>) -> Result<Value, u32> {
        let Some(Ok(body)) = &function.body else { return Err(function.lines.start as u32 + 1) };
        self.locals.extend(arguments.into_iter().enumerate());
        // For each block, where it can be entered from and on what condition.
        let mut entries: Vec<Vec<(BlockId, Term)>> = vec![Vec::new(); body.blocks.len()];
        let mut returned: Option<Value> = None;
        for id in in_order(body)? {
            let from = std::mem::take(&mut entries[id.0]);
            self.path = from.iter().fold(Term::from(id.0 == 0), |any, &(_, condition)| any | condition);
            for instruction in &body.blocks[id.0].instructions {
                let value = self.step(instruction, &from).filter(|_| !is_exhausted()).ok_or(instruction.line)?;
                match (&instruction.opcode, instruction.result) {
                    (Opcode::Ret, _) => returned = Some(merged(self.path, value, returned)),
                    (Opcode::Br(targets) | Opcode::Switch(targets), _) => {
                        for (target, is_taken) in targets.iter().zip(value) {
                            entries[target.0].push((id, self.path & is_taken.bits));
                        }
                    }
                    (_, Some(local)) => _ = self.locals.insert(local.0, value),
                    _ => {}
                }
            }
        }
        Ok(returned.unwrap_or_default())
    }

    fn undefined_if(&mut self, condition: Term) {
        self.is_undefined = self.is_undefined | self.is_active & self.path & condition;
    }

    /// The value of an instruction. That of a branch is the condition for each of its targets.
    fn step(&mut self, instruction: &Instruction, from: &[(BlockId, Term)]) -> Option<Value> {
        if let Opcode::Phi(blocks) = &instruction.opcode {
            return from.iter().try_fold(None, |value, &(block, condition)| {
                let incoming = &instruction.operands[blocks.iter().position(|&other| other == block)?];
                Some(Some(merged(condition.assuming(self.path), self.operand(incoming)?, value)))
            })?;
        }
        let operands: Vec<Value> = instruction.operands.iter().map(|it| self.operand(it)).collect::<Option<_>>()?;
        match (&instruction.opcode, &operands[..]) {
            (Opcode::Ret, _) => Some(operands.concat()),
            (Opcode::Br(_), []) => Some(vec![Term::TRUE.into()]),
            (Opcode::Br(_), [condition]) => {
                self.undefined_if(condition[0].is_poison);
                Some(vec![condition[0].bits.into(), (!condition[0].bits).into()])
            }
            (Opcode::Switch(_), [chosen, cases @ ..]) => {
                self.undefined_if(chosen[0].is_poison);
                let matches = Vec::from_iter(cases.iter().map(|case| chosen[0].bits.equals(case[0].bits)));
                let is_default = matches.iter().fold(Term::TRUE, |none, &is_case| none & !is_case);
                Some([is_default].into_iter().chain(matches).map(Scalar::from).collect())
            }
            (Opcode::Unreachable, _) => {
                self.undefined_if(Term::TRUE);
                Some(Vec::new())
            }
            (Opcode::Load(_) | Opcode::Store(_) | Opcode::GetElementPtr(_), _) => {
                self.on_memory(instruction, &operands)
            }
            (Opcode::Call(_), _) => self.intrinsic(instruction, &operands),
            _ => self.operation(instruction, &operands),
        }
    }

    fn operand(&mut self, operand: &Operand) -> Option<Value> {
        let widths = widths(&operand.ty)?;
        let zeros = || widths.iter().map(|&width| Scalar::from(Term::constant(width, 0)));
        Some(match &operand.value {
            ir::Value::Local(local) => self.locals.get(&local.0)?.clone(),
            ir::Value::Bits(_) => vec![Term::constant(*widths.first()?, operand.bits()?).into()],
            // In LDS and scratch, the null pointer need not be zero.
            ir::Value::Zero if matches!(operand.ty.element(), Some(ScalarType::Pointer(2 | 3 | 5))) => return None,
            ir::Value::Zero => zeros().collect(),
            ir::Value::Undef => zeros().map(|zero| Scalar { is_undef: Term::TRUE, ..zero }).collect(),
            ir::Value::Poison => zeros().map(|zero| zero.or_poison(Term::TRUE)).collect(),
            ir::Value::Aggregate(members) => {
                members.iter().map(|member| self.operand(member)).collect::<Option<Vec<_>>>()?.concat()
            }
            ir::Value::Splat(element) => self.operand(element)?.repeat(widths.len()),
            _ => return None,
        })
        .filter(|value: &Value| value.iter().map(|scalar| scalar.bits.width()).eq(widths.iter().copied()))
    }
}

/// `value` where `condition` holds, and elsewhere the other value, if there is one.
fn merged(condition: Term, value: Value, other: Option<Value>) -> Value {
    let Some(other) = other else { return value };
    value.into_iter().zip(other).map(|(then, otherwise)| Scalar::chosen(condition, then, otherwise)).collect()
}

/// The blocks that can be reached, each after all that lead to it, or else the line of a branch that closes a loop.
fn in_order(body: &Body) -> Result<Vec<BlockId>, u32> {
    let (mut order, mut stack) = (Vec::new(), vec![BlockId(0)]);
    let (mut is_open, mut is_done) = (vec![false; body.blocks.len()], vec![false; body.blocks.len()]);
    while let Some(&id) = stack.last() {
        is_open[id.0] = true;
        let block = &body.blocks[id.0];
        match block.successors().iter().rev().find(|next| !is_done[next.0]) {
            Some(next) if is_open[next.0] => return Err(block.instructions.last().map_or(0, |branch| branch.line)),
            Some(&next) => stack.push(next),
            None => {
                is_done[id.0] = true;
                order.extend(stack.pop());
            }
        }
    }
    order.reverse();
    Ok(order)
}
