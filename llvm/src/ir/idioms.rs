//! Finds the [`Idioms`] of a function and of those that it calls.

use indexmap::IndexSet;
use wavesim_isa::Idioms;

use super::{AtomicOp, CastOp, Flags, Function, Instruction, Module, Opcode, Operand, ScalarType, Value};

/// The intrinsics whose results depend on how long the code has taken, or on where it lies.
const CLOCKS_AND_PC: [&str; 5] = [
    "llvm.readcyclecounter",
    "llvm.readsteadycounter",
    "llvm.amdgcn.s.memtime",
    "llvm.amdgcn.s.memrealtime",
    "llvm.amdgcn.s.getpc",
];
const FAST_MATH_ATTRIBUTES: [&str; 4] =
    ["unsafe-fp-math", "no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math"];

impl Module {
    pub fn idioms(&self, function: &str) -> Idioms {
        let functions = self.reached_from(function);
        let mut instructions = Vec::new();
        functions.iter().flat_map(|function| function.instructions()).for_each(|one| flatten(one, &mut instructions));
        let any = |test: fn(&Instruction) -> bool| instructions.iter().copied().any(test);
        let has_fast_math = functions
            .iter()
            .any(|function| FAST_MATH_ATTRIBUTES.iter().any(|name| function.attributes.text(name) == Some("true")));
        let are_all_undefined = |is_of_kind: fn(&Opcode) -> bool| {
            let is_volatile = |one: &&&Instruction| is_of_kind(&one.opcode) && one.flags.contains(Flags::VOLATILE);
            let addresses = instructions.iter().filter(is_volatile).filter_map(|one| one.operands.last());
            let mut global =
                addresses.filter(|it| it.ty.element().is_some_and(ScalarType::is_global_pointer)).peekable();
            global.peek().is_some() && global.all(|address| matches!(address.value, Value::Undef | Value::Poison))
        };
        // A kernel starts with an empty stack, so without an `alloca` no pointer into scratch can lead anywhere.
        let has_dangling_scratch = self.function(function).is_some_and(|it| it.prefix.has("amdgpu_kernel"))
            && any(accesses_stack)
            && !any(|one| matches!(one.opcode, Opcode::Alloca { .. }));
        Idioms {
            has_undefined_pointer: any(has_undefined_pointer) || has_dangling_scratch,
            has_only_undefined_volatile_loads: are_all_undefined(|opcode| matches!(opcode, Opcode::Load(_))),
            has_only_undefined_volatile_stores: are_all_undefined(|opcode| matches!(opcode, Opcode::Store(_))),
            has_undefined_operand: any(has_undefined_operand),
            accesses_null: any(accesses_null),
            stored_float: self.stored_float(&instructions),
            relaxes_rounding: has_fast_math || any(relaxes_rounding),
            relaxes_special_values: has_fast_math || any(|one| one.flags.intersects(Flags::FAST - Flags::CONTRACT)),
            observes_its_build: any(observes_its_build),
        }
    }

    /// Whether a function, or one that it calls, names a variable in LDS.
    pub fn uses_lds_variables(&self, function: &str) -> bool {
        let mut instructions = Vec::new();
        let functions = self.reached_from(function);
        functions.iter().flat_map(|function| function.instructions()).for_each(|one| flatten(one, &mut instructions));
        let mut operands = instructions.iter().flat_map(|instruction| &instruction.operands);
        operands.any(|operand| matches!(operand.value, Value::Global(_)) && address_space(operand) == Some(3))
    }

    /// A function, and all that it calls directly or through others.
    pub fn reached_from<'a>(&'a self, function: &'a str) -> Vec<&'a Function> {
        let (mut names, mut next) = (IndexSet::from([function]), 0);
        while let Some(&name) = names.get_index(next) {
            let instructions = self.function(name).into_iter().flat_map(Function::instructions);
            names.extend(instructions.filter_map(Instruction::callee));
            next += 1;
        }
        names.into_iter().filter_map(|name| self.function(name)).collect()
    }

    fn stored_float(&self, instructions: &[&Instruction]) -> Option<ScalarType> {
        let mut stored = None;
        for instruction in instructions {
            let ty = match (&instruction.opcode, &instruction.operands[..]) {
                (Opcode::Store(_), [_, address]) if is_in_stack(address) => continue,
                (Opcode::Store(_), [value, _]) | (Opcode::AtomicRmw(..) | Opcode::CmpXchg(_), [_, value, ..]) => {
                    value.ty.element()?
                }
                // These are the older spelling of float atomics on LDS.
                (_, [_, value, ..])
                    if instruction.callee().is_some_and(|name| name.starts_with("llvm.amdgcn.ds.f")) =>
                {
                    value.ty.element()?
                }
                (Opcode::Call(_), _) if self.may_store(instruction) => return None,
                _ => continue,
            };
            if *stored.get_or_insert(ty) != ty {
                return None;
            }
        }
        stored.filter(|ty| !matches!(ty, ScalarType::Int(_) | ScalarType::Pointer(_)))
    }

    /// Whether a call may store something that no `store` of the module shows.
    fn may_store(&self, call: &Instruction) -> bool {
        match call.callee() {
            Some(name) if name.starts_with("llvm.") => {
                ["store", "atomic", "scatter", "llvm.mem", "lds", ".ds."].iter().any(|part| name.contains(part))
            }
            Some(name) => self.function(name).is_some_and(|callee| matches!(callee.body, Some(Err(_)))),
            None => call.call().is_none_or(|call| match &call.callee.value {
                Value::InlineAsm { text, .. } => text.contains("store") || text.contains("atomic"),
                _ => true,
            }),
        }
    }
}

/// Lists an instruction and the constant expressions within it.
fn flatten<'a>(instruction: &'a Instruction, all: &mut Vec<&'a Instruction>) {
    all.push(instruction);
    for operand in &instruction.operands {
        if let Value::Expression(expression) = &operand.value {
            flatten(expression, all);
        }
    }
}

fn address_space(operand: &Operand) -> Option<u32> {
    if let ScalarType::Pointer(space) = operand.ty.element()? { Some(space) } else { None }
}

fn is_in_stack(operand: &Operand) -> bool {
    operand.ty.element() == Some(ScalarType::SCRATCH_POINTER)
}

fn accesses_stack(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Load(_) | Opcode::Store(_) | Opcode::Cast(CastOp::AddrSpaceCast))
        && instruction.operands.last().is_some_and(is_in_stack)
}

fn has_undefined_pointer(instruction: &Instruction) -> bool {
    let mut undefined = instruction.operands.iter().filter(|one| matches!(one.value, Value::Undef | Value::Poison));
    match instruction.opcode {
        Opcode::GetElementPtr(_) | Opcode::Cast(CastOp::IntToPtr) => undefined.next().is_some(),
        // A vector of pointers is built up from `poison`, which is then overwritten.
        Opcode::InsertElement | Opcode::ShuffleVector => false,
        Opcode::Cast(CastOp::AddrSpaceCast) if is_invalid_cast(instruction) => true,
        _ => undefined.any(|operand| address_space(operand).is_some()),
    }
}

/// Vector operations are left out, and so are the intrinsics that often have an operand that is not read.
fn has_undefined_operand(instruction: &Instruction) -> bool {
    const WITH_FALLBACK: [&str; 5] = [".dpp", ".permlane", ".writelane", ".set.inactive", "llvm.masked."];
    let reads_all = match instruction.opcode {
        Opcode::Br(_) | Opcode::Switch(_) => true,
        _ => instruction.callee().is_some_and(|name| !WITH_FALLBACK.iter().any(|part| name.contains(part))),
    };
    reads_all && instruction.operands.iter().any(|operand| matches!(operand.value, Value::Undef | Value::Poison))
}

/// LDS and scratch can be cast only to and from flat addresses. Any other cast gives `poison`.
fn is_invalid_cast(cast: &Instruction) -> bool {
    let ends = [cast.ty.element(), cast.operands.first().and_then(|operand| operand.ty.element())];
    let is_local = [ScalarType::LDS_POINTER, ScalarType::SCRATCH_POINTER].iter().any(|&ty| ends.contains(&Some(ty)));
    is_local && !ends.contains(&Some(ScalarType::Pointer(0)))
}

fn accesses_null(instruction: &Instruction) -> bool {
    let address = match instruction.opcode {
        Opcode::Store(_) => instruction.operands.get(1),
        Opcode::Load(_) | Opcode::AtomicRmw(..) | Opcode::CmpXchg(_) | Opcode::GetElementPtr(_) => {
            instruction.operands.first()
        }
        _ => None,
    };
    address.filter(|address| address.ty.element().is_some_and(ScalarType::is_global_pointer)).is_some_and(|address| {
        match &address.value {
            Value::Expression(expression) => expression.opcode == Opcode::Cast(CastOp::IntToPtr),
            value => *value == Value::Zero,
        }
    })
}

fn relaxes_rounding(instruction: &Instruction) -> bool {
    let calls = |prefix| instruction.callee().is_some_and(|name| name.starts_with(prefix));
    instruction.flags.intersects(Flags::CONTRACT | Flags::ARCP | Flags::AFN | Flags::REASSOC)
        || instruction.attached("fpmath").is_some()
        || matches!(instruction.opcode, Opcode::AtomicRmw(AtomicOp::FAdd | AtomicOp::FSub, _))
        || calls("llvm.fmuladd.")
        || calls("llvm.amdgcn.ds.fadd")
}

fn observes_its_build(instruction: &Instruction) -> bool {
    let is_asm = instruction.call().is_some_and(|call| matches!(call.callee.value, Value::InlineAsm { .. }));
    is_asm && instruction.operands.iter().any(is_in_stack)
        || instruction.callee().is_some_and(|name| CLOCKS_AND_PC.contains(&name))
}
