//! Infers which registers hold the results of a function that has no signature.
//!
//! Results fill the VGPRs from v0 up, so the question is how many there are. A value that is computed and never read
//! can only be meant for the caller. Any other VGPR that can carry a result may be one, or may be a temporary.

use wavesim_isa::{CallingConvention, File, Format, Part, Program, Reg, RegSet};

use super::returned::{Field, Returned};
use crate::inputs::Plan;
use crate::spec::Element;

pub fn results(programs: [&Program; 2], plan: &Plan) -> Returned {
    let capable = CallingConvention::DEFAULT.results;
    let unread = programs.map(|program| unread_at_return(program) & capable);
    let [before, after] = unread.map(|set| set.vgprs().last().map_or(0, |last| last + 1));
    // Unoptimised code leaves dead values too, so both sides must agree. A function with no other effect, though, is
    // called for its result.
    let has_result = before > 0 && !has_effects(programs[0]);
    let count = before.min(after).max(u8::from(has_result));
    let written =
        programs.iter().flat_map(|program| program.code.iter().map(|s| s.instruction.writes(program.wave_size)));
    let written = written.fold(RegSet::default(), |all, set| all | set);
    // Only `amdgpu_gfx` returns more than the default convention can, and only after it has filled those registers.
    let is_full = usize::from(count) == capable.vgprs().count();
    let candidates = if is_full { written } else { written & capable };

    let mut returned = Returned::default();
    let mut indices = candidates.vgprs().peekable();
    while let Some(index) = indices.next() {
        let reg = Reg::vector(index, 1);
        let mut add = |place: Reg, element: Element, is_certain: bool| {
            let list = if is_certain { &mut returned.registers } else { &mut returned.possible_registers };
            list.push(Field { place, element, mask: element.mask() });
        };
        let is_double = |&index: &u8| plan.float_in(Reg::vector(index, 1)) == Some(Element::F64);
        let float = plan.float_in(reg).filter(|&element| element != Element::F64);
        let may_be_short = programs.iter().any(|program| writes_only_low_half(program, reg));
        if is_double(&index) && indices.next_if(|next| *next == index + 1 && is_double(next)).is_some() {
            add(Reg::vector(index, 2), Element::F64, index < count);
        } else if may_be_short || float.is_some_and(|element| element.bytes() == 2) {
            let element = float.filter(|element| element.bytes() == 2).unwrap_or(Element::U16);
            add(Reg { part: Part::Lo, ..reg }, element, index < count);
            add(Reg { part: Part::Hi, ..reg }, element, index < count && !may_be_short);
        } else {
            add(reg, float.unwrap_or(Element::U32), index < count);
        }
    }
    returned
}

/// The registers that some path writes and then does not read before it returns.
fn unread_at_return(program: &Program) -> RegSet {
    let mut predecessors = vec![Vec::new(); program.code.len()];
    for index in 0..program.code.len() {
        program.successors(index).for_each(|next| predecessors[next].push(index));
    }
    // For each statement, the registers that some path from it to the return leaves alone.
    let mut untouched = vec![RegSet::default(); program.code.len()];
    let mut work: Vec<(usize, RegSet)> = program.exit().map(|exit| (exit, RegSet::ALL)).into_iter().collect();
    let mut unread = RegSet::default();
    while let Some((index, after)) = work.pop() {
        let new = after - untouched[index];
        if !new.is_empty() {
            untouched[index] |= new;
            let instruction = &program.code[index].instruction;
            let (reads, writes) = (instruction.reads(program.wave_size), instruction.writes(program.wave_size));
            // A reload from the stack at the end restores the caller's value.
            let is_reload = instruction.opcode.format() == Format::Scratch;
            unread |= if is_reload { RegSet::default() } else { new & writes };
            work.extend(predecessors[index].iter().map(|&earlier| (earlier, new - reads - writes)));
        }
    }
    unread
}

fn has_effects(program: &Program) -> bool {
    program
        .code
        .iter()
        .map(|statement| statement.instruction.opcode)
        .any(|opcode| opcode.is_call() || opcode.class().writes_memory())
}

/// Whether the code writes the low half of a VGPR alone, and never the high half alone. The register then probably
/// holds a 16-bit value, with padding above it.
fn writes_only_low_half(program: &Program, reg: Reg) -> bool {
    let written = || program.code.iter().flat_map(|statement| statement.instruction.written_regs(program.wave_size));
    let last = written().filter(|other| other.file == File::Vector && other.overlaps(reg)).last();
    last.is_some_and(|last| last.part == Part::Lo) && !written().any(|other| other == Reg { part: Part::Hi, ..reg })
}
