//! Reads instructions and constant expressions, and works out the types of their results.

use super::Result;
use super::lexer::Kind;
use super::parser::Parser;
use crate::ir::{
    Access, AtomicOp, BinaryOp, BlockId, Call, CastOp, Flags, FloatOp, FloatPredicate, Instruction, IntPredicate,
    Opcode, Operand, Ordering, ScalarType, Type,
};

/// The words that start an instruction and are not in one of the tables of operations.
const OTHER_OPCODES: &str = "alloca atomicrmw br call callbr cmpxchg extractelement extractvalue fcmp fence fneg freeze \
    getelementptr icmp indirectbr insertelement insertvalue invoke landingpad load musttail notail phi resume ret \
    select shufflevector store switch tail unreachable va_arg";

pub(super) fn is_opcode(word: &str) -> bool {
    BinaryOp::from_keyword(word).is_some()
        || FloatOp::from_keyword(word).is_some()
        || CastOp::from_keyword(word).is_some()
        || OTHER_OPCODES.split(' ').any(|opcode| opcode == word)
}

/// An opcode, its operands and the type of its result.
type Operation = (Opcode, Vec<Operand>, Type);

impl Parser<'_, '_> {
    pub fn instruction(&mut self) -> Result<Instruction> {
        ["tail", "musttail", "notail"].iter().any(|marker| self.eat(marker));
        let (line, word, flags) = (self.line(), self.opcode()?, self.flags());
        let (opcode, operands, ty) = match word.as_str() {
            "alloca" | "load" | "store" | "atomicrmw" | "cmpxchg" | "fence" => self.memory_operation(&word)?,
            "br" | "switch" | "ret" | "unreachable" | "phi" => self.control_operation(&word)?,
            "call" => self.call()?,
            _ => self.pure_operation(&word, false)?,
        };
        let mut metadata = Vec::new();
        while self.eat(",") {
            metadata.push(self.attachment().ok_or_else(|| self.expected("metadata"))?);
        }
        Ok(Instruction { result: None, ty, opcode, operands, flags, metadata, line })
    }

    pub fn expression(&mut self) -> Result<Instruction> {
        let (line, word, flags) = (self.line(), self.opcode()?, self.flags());
        let (opcode, operands, ty) = self.pure_operation(&word, true)?;
        self.expect(")")?;
        Ok(Instruction { result: None, ty, opcode, operands, flags, metadata: Vec::new(), line })
    }

    fn opcode(&mut self) -> Result<String> {
        self.take_word(|word| is_opcode(word).then(|| word.to_owned())).ok_or_else(|| self.expected("an instruction"))
    }

    fn flags(&mut self) -> Flags {
        std::iter::from_fn(|| self.take_word(|word| Flags::from_name(&word.to_ascii_uppercase()))).collect()
    }

    fn keyword<T>(&mut self, what: &str, read: fn(&str) -> Option<T>) -> Result<T> {
        self.take_word(read).ok_or_else(|| self.expected(what))
    }

    /// Takes a comma, unless metadata or an alignment follows it.
    fn continues(&mut self) -> bool {
        let ends =
            self.peek(1).is_some_and(|next| next.kind == Kind::Metadata || next.is("align") || next.is("addrspace"));
        !ends && self.eat(",")
    }

    fn operands(&mut self, count: usize) -> Result<Vec<Operand>> {
        let operand = |at| if at > 0 { self.expect(",").and_then(|()| self.operand()) } else { self.operand() };
        (0..count).map(operand).collect()
    }

    /// Two operands of one type, which only a constant expression repeats.
    fn pair(&mut self, is_constant: bool) -> Result<(Vec<Operand>, Type)> {
        let left = self.operand()?;
        self.expect(",")?;
        let ty = left.ty.clone();
        self.require(ty.element().is_some(), "a scalar or a vector")?;
        let right = if is_constant { self.operand()? } else { self.operand_of(ty.clone())? };
        self.require(right.ty == ty, "two operands of one type")?;
        Ok((vec![left, right], ty))
    }

    fn require(&self, holds: bool, what: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(format!("the operation before this takes {what}"))) }
    }

    /// Reads an operation that may also be a constant expression, up to the closing bracket of one.
    fn pure_operation(&mut self, word: &str, is_constant: bool) -> Result<Operation> {
        let with_pair = match word {
            "icmp" => Some(Opcode::ICmp(self.keyword("a predicate", IntPredicate::from_keyword)?)),
            "fcmp" => Some(Opcode::FCmp(self.keyword("a predicate", FloatPredicate::from_keyword)?)),
            _ => BinaryOp::from_keyword(word).map(Opcode::Binary).or(FloatOp::from_keyword(word).map(Opcode::Float)),
        };
        if is_constant {
            if self.eat("inrange") {
                self.skip();
            }
            self.expect("(")?;
        }
        if let Some(opcode) = with_pair {
            let (operands, ty) = self.pair(is_constant)?;
            let compares = matches!(opcode, Opcode::ICmp(_) | Opcode::FCmp(_));
            return Ok((opcode, operands, if compares { ty.with_element(ScalarType::Int(1)) } else { ty }));
        }
        if let Some(cast) = CastOp::from_keyword(word) {
            let operands = self.operands(1)?;
            self.expect("to")?;
            let ty = self.ty()?;
            let bits = |ty: &Type| ty.element().map(|element| ty.scalar_count() * u64::from(element.bits()));
            let size = |ty: &Type| if cast == CastOp::Bitcast { bits(ty) } else { bits(ty).map(|_| ty.scalar_count()) };
            self.require(size(&ty).is_some() && size(&ty) == size(&operands[0].ty), "types of one size")?;
            return Ok((Opcode::Cast(cast), operands, ty));
        }
        let (opcode, count) = match word {
            "getelementptr" => return self.element_pointer(),
            "extractvalue" | "insertvalue" => return self.member_operation(word == "insertvalue"),
            "fneg" => (Opcode::FNeg, 1),
            "freeze" => (Opcode::Freeze, 1),
            "select" => (Opcode::Select, 3),
            "extractelement" => (Opcode::ExtractElement, 2),
            "insertelement" => (Opcode::InsertElement, 3),
            "shufflevector" => (Opcode::ShuffleVector, 3),
            _ => return Err(self.error(format!("`{word}` is not supported"))),
        };
        let operands = self.operands(count)?;
        let types: Vec<&Type> = operands.iter().map(|operand| &operand.ty).collect();
        let ty = match (&opcode, &types[..]) {
            (Opcode::FNeg | Opcode::Freeze, &[ty]) => ty.clone(),
            (Opcode::Select, &[condition, ty, other])
                if ty == other && [Type::BOOL, ty.with_element(ScalarType::Int(1))].contains(condition) =>
            {
                ty.clone()
            }
            (Opcode::ExtractElement, [Type::Vector(_, element), Type::Scalar(_)]) => Type::Scalar(*element),
            (Opcode::InsertElement, &[ty @ Type::Vector(_, element), Type::Scalar(new), Type::Scalar(_)])
                if element == new =>
            {
                ty.clone()
            }
            (Opcode::ShuffleVector, &[ty @ Type::Vector(_, element), other, Type::Vector(count, _)]) if ty == other => {
                Type::Vector(*count, *element)
            }
            _ => return Err(self.error(format!("the operands of `{word}` have the wrong types"))),
        };
        Ok((opcode, operands, ty))
    }

    fn element_pointer(&mut self) -> Result<Operation> {
        let object = self.ty()?;
        let mut operands = Vec::new();
        while self.continues() {
            operands.push(self.operand()?);
        }
        let pointer = operands.first().and_then(|base| base.ty.element()).ok_or_else(|| self.expected("a pointer"))?;
        let vector = operands.iter().find(|operand| matches!(operand.ty, Type::Vector(..)));
        let ty = vector.map_or(Type::Scalar(pointer), |vector| vector.ty.with_element(pointer));
        let has_shape = |operand: &Operand| [1, ty.scalar_count()].contains(&operand.ty.scalar_count());
        self.require(operands.iter().all(has_shape), "vectors of one length")?;
        Ok((Opcode::GetElementPtr(object), operands, ty))
    }

    fn member_operation(&mut self, inserts: bool) -> Result<Operation> {
        let operands = self.operands(1 + usize::from(inserts))?;
        let mut path = Vec::new();
        while self.continues() {
            path.push(self.number()?);
        }
        let whole = operands[0].ty.clone();
        let member = path.iter().try_fold(&whole, |ty, &index| ty.member(index)).cloned();
        match member.filter(|member| !inserts || *member == operands[1].ty) {
            Some(_) if inserts => Ok((Opcode::InsertValue(path), operands, whole)),
            Some(member) => Ok((Opcode::ExtractValue(path), operands, member)),
            None => Err(self.error("the aggregate has no such member")),
        }
    }

    fn memory_operation(&mut self, word: &str) -> Result<Operation> {
        Ok(match word {
            "alloca" => {
                let object = self.ty()?;
                let count = if self.continues() { self.operands(1)? } else { Vec::new() };
                let align = self.access()?.align;
                let space = if self.sees_at(1, "addrspace") && self.eat(",") { self.address_space()? } else { None };
                (Opcode::Alloca { object, align }, count, Type::Scalar(ScalarType::Pointer(space.unwrap_or(0))))
            }
            "load" => {
                let ty = self.ty()?;
                self.expect(",")?;
                let pointer = self.operands(1)?;
                (Opcode::Load(self.access()?), pointer, ty)
            }
            "store" => {
                let operands = self.operands(2)?;
                (Opcode::Store(self.access()?), operands, Type::Void)
            }
            "atomicrmw" => {
                let (op, operands) = (self.keyword("an operation", AtomicOp::from_keyword)?, self.operands(2)?);
                let ty = operands[1].ty.clone();
                (Opcode::AtomicRmw(op, self.access()?), operands, ty)
            }
            "cmpxchg" => {
                let operands = self.operands(3)?;
                self.require(operands[1].ty == operands[2].ty, "two values of one type")?;
                let ty = Type::structure(vec![operands[1].ty.clone(), Type::BOOL], false);
                (Opcode::CmpXchg(self.access()?), operands, ty)
            }
            _ => {
                let ordering = self.access()?.ordering.ok_or_else(|| self.expected("an ordering"))?;
                (Opcode::Fence(ordering), Vec::new(), Type::Void)
            }
        })
    }

    /// Reads the scope, the orderings and the alignment, as far as they are there.
    fn access(&mut self) -> Result<Access> {
        if self.eat("syncscope") {
            self.skip();
        }
        let ordering = |word: &str| match word {
            "unordered" => Some(Ordering::Monotonic),
            _ => Ordering::ALL.iter().find(|(name, _)| *name == word).map(|&(_, ordering)| ordering),
        };
        let ordering = std::iter::from_fn(|| self.take_word(ordering)).max();
        let is_aligned = self.sees_at(1, "align") && self.eat(",") && self.eat("align");
        Ok(Access { align: is_aligned.then(|| self.alignment()).transpose()?, ordering })
    }

    fn block(&mut self) -> Result<BlockId> {
        let (line, name) = (self.line(), self.take(Kind::Local).ok_or_else(|| self.expected("a block"))?);
        self.blocks.refer(name, &Type::Void, line).map(BlockId)
    }

    /// Reads `, label %name`.
    fn target(&mut self) -> Result<BlockId> {
        self.expect(",")?;
        self.expect("label")?;
        self.block()
    }

    fn control_operation(&mut self, word: &str) -> Result<Operation> {
        let (mut operands, mut blocks) = (Vec::new(), Vec::new());
        let opcode = match word {
            "unreachable" => Opcode::Unreachable,
            "ret" => {
                let ty = self.ty()?;
                if ty != Type::Void {
                    operands.push(self.operand_of(ty)?);
                }
                Opcode::Ret
            }
            "br" if self.eat("label") => Opcode::Br(vec![self.block()?]),
            "br" => {
                operands.push(self.operand()?);
                self.require(operands[0].ty == Type::BOOL, "an i1")?;
                Opcode::Br(vec![self.target()?, self.target()?])
            }
            "switch" => {
                operands.push(self.operand()?);
                blocks.push(self.target()?);
                self.expect("[")?;
                while !self.eat("]") {
                    operands.push(self.operand()?);
                    blocks.push(self.target()?);
                }
                Opcode::Switch(blocks)
            }
            _ => {
                let ty = self.ty()?;
                while self.eat("[") {
                    operands.push(self.operand_of(ty.clone())?);
                    self.expect(",")?;
                    blocks.push(self.block()?);
                    self.expect("]")?;
                    self.continues();
                }
                return Ok((Opcode::Phi(blocks), operands, ty));
            }
        };
        Ok((opcode, operands, Type::Void))
    }

    fn call(&mut self) -> Result<Operation> {
        let (prefix, ty) = (self.attributes()?, self.ty()?);
        let space = prefix.text("addrspace").and_then(|space| space.parse().ok()).unwrap_or(0);
        let callee = self.operand_of(Type::Scalar(ScalarType::Pointer(space)))?;
        self.expect("(")?;
        let arguments = self.list(")", |parser| {
            let (ty, attributes) = (parser.ty()?, parser.attributes()?);
            Ok((attributes, parser.operand_of(ty)?))
        })?;
        let (arguments, operands) = arguments.into_iter().unzip();
        let attributes = self.attributes()?;
        // These are the operand bundles.
        if self.sees("[") {
            self.skip();
        }
        Ok((Opcode::Call(Call { callee, prefix, arguments, attributes }.into()), operands, ty))
    }
}
