//! The statements on which a search spends its effort.

use std::collections::HashMap;

use wavesim_isa::{Instruction, Modifiers, Opcode, Operand, Program};

use crate::comparison::changes::has_effect;

/// An operation without its registers, which the register allocator and the scheduler leave as it is.
type Operation = (Opcode, Modifiers, [Option<Operand>; 4]);

pub(super) struct Focus {
    /// The statements of each side, in order.
    pub statements: [Vec<usize>; 2],
    /// Whether one side has operations that the other lacks. If not, they differ only in order and in registers.
    pub has_new_operations: bool,
}

impl Focus {
    /// Takes the changed statements that have new operations, or all of them if none has.
    pub fn new(programs: [&Program; 2], changed: &[Vec<usize>; 2]) -> Self {
        let instruction = |side: usize, at: usize| &programs[side].code[at].instruction;
        let effective = [0, 1].map(|side| {
            changed[side].iter().copied().filter(|&at| has_effect(instruction(side, at))).collect::<Vec<usize>>()
        });
        let mut counts: HashMap<Operation, [usize; 2]> = HashMap::new();
        for (side, statements) in effective.iter().enumerate() {
            for operation in statements.iter().flat_map(|&at| operations(instruction(side, at))) {
                counts.entry(operation).or_default()[side] += 1;
            }
        }
        let new = [0, 1].map(|side| {
            let is_new = |operation| counts[&operation][side] > counts[&operation][1 - side];
            let statements = effective[side].iter().copied();
            statements.filter(|&at| operations(instruction(side, at)).any(is_new)).collect::<Vec<usize>>()
        });
        let has_new_operations = new.iter().any(|statements| !statements.is_empty());
        // A few statements that differ only in their registers are an edit, and not the work of an allocator.
        let is_edit = effective.iter().all(|statements| statements.len() <= 4);
        Self {
            statements: if has_new_operations { new } else { effective },
            has_new_operations: has_new_operations || is_edit,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.statements.iter().all(Vec::is_empty)
    }

    /// How many statements lie between this one and the nearest in focus on its side, if that has any.
    pub fn distance(&self, side: usize, at: usize) -> Option<usize> {
        let statements = &self.statements[side];
        let next = statements.partition_point(|&other| other < at);
        statements.iter().skip(next.saturating_sub(1)).take(2).map(|other| other.abs_diff(at)).min()
    }
}

fn operations(instruction: &Instruction) -> impl Iterator<Item = Operation> + use<> {
    instruction
        .operations()
        .map(|op| (op.opcode, op.mods, op.src.map(|source| source.reg().is_none().then_some(source))))
}
