//! A diff of two programs' instructions, which tells a comparison what its trials need to reach.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp};
use wavesim_isa::{Class, Instruction, Program};

/// The statements of each side that have no counterpart, or that branch to somewhere else.
pub fn changed(programs: [&Program; 2]) -> [Vec<usize>; 2] {
    let mut numbers: HashMap<Instruction, usize> = HashMap::new();
    let codes = programs.map(|program| {
        let numbered = program.code.iter().map(|statement| {
            // A branch's distance changes with whatever lies between; its target is compared below.
            let imm = if statement.target.is_some() { 0 } else { statement.instruction.imm };
            let next = numbers.len();
            *numbers.entry(Instruction { imm, ..statement.instruction }).or_insert(next)
        });
        numbered.collect::<Vec<usize>>()
    });
    let matches = similar::capture_diff_slices(Algorithm::Patience, &codes[0], &codes[1]).into_iter();
    let pairs: Vec<[usize; 2]> = matches
        .flat_map(|op| match op {
            DiffOp::Equal { old_index, new_index, len } => (old_index..old_index + len).zip(new_index..),
            _ => (0..0).zip(0..),
        })
        .map(Into::into)
        .collect();
    let lands_at = |side: usize, index: usize| {
        programs[side].code[index].target.map(|target| pairs.partition_point(|pair| pair[side] < target as usize))
    };
    let same: Vec<[usize; 2]> = pairs.iter().copied().filter(|&[a, b]| lands_at(0, a) == lands_at(1, b)).collect();
    [0, 1].map(|side| {
        let is_new = |index: &usize| same.binary_search_by_key(index, |pair| pair[side]).is_err();
        (0..codes[side].len()).filter(is_new).collect()
    })
}

/// Whether an instruction can change a computed value, and not only the timing.
pub fn has_effect(instruction: &Instruction) -> bool {
    !matches!(instruction.opcode.class(), Class::Wait | Class::Control | Class::CacheControl)
        || instruction.mode_write().is_some()
}
