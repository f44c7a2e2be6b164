//! Makes a [`Function`] of a decoded program.

use wavesim_isa::{CallingConvention, Class, Entry, Error, Instruction, Opcode, Program, Reg, RegSet};

use super::addresses::{self, Reference};
use super::effects::Effects;
use super::units::Units;
use super::{Block, Function, Item};

/// The `s_trap` that aborts a kernel.
const ABORT: i32 = 2;

impl Function {
    /// Converts a program. Fails if the code depends on its own addresses in a way that cannot be kept right when it
    /// moves.
    pub fn from_program(program: &Program) -> Result<Self, Error> {
        if let Some(at) = program.code.iter().position(|at| at.instruction.opcode.class() == Class::Graphics) {
            let message = format!("`{}` is a graphics instruction, which no pass knows", program.code[at].instruction);
            return Err(Error { place: program.place(at), message });
        }
        let references = addresses::references(program)?;
        let reached = addresses::Reachable::from(program, &references);
        let mut layout = Layout::of(program, reached.code.iter().copied());
        let address = |offset| reached.address(program, offset, &layout.places);
        layout.function.data = reached.data(program, address);
        for Reference { adds, offset } in references {
            for (block, at) in adds.map(|add| layout.places[add]) {
                layout.function.blocks[block].items[at].address_of = Some(address(offset));
            }
        }
        let mut function = layout.function;
        function.close_open_ends(program, &layout.statements);
        function.mark_kernarg_loads();
        function.hints_to_annotations();
        Ok(function)
    }

    /// Splits a program into blocks for analysis only, with one item for each statement. Also returns the index of each
    /// item's statement.
    pub(super) fn outline(program: &Program) -> (Self, Vec<usize>) {
        let layout = Layout::of(program, std::iter::empty());
        (layout.function, layout.statements)
    }

    /// Adds a trap wherever control would run off the end of a function. Compilers emit such paths for `unreachable`,
    /// and once blocks have moved they would lead into other code.
    fn close_open_ends(&mut self, program: &Program, statements: &[usize]) {
        let trap = self.blocks.len();
        let mut statements = statements.iter();
        let mut trapped = false;
        let mut open_blocks = Vec::new();
        for (at, block) in self.blocks.iter_mut().enumerate() {
            let statement = statements.nth(block.items.len() - 1).expect("each item has a statement");
            let last = block.items.last_mut().expect("blocks start at statements");
            if last.opcode().is_relative_branch() && last.target.is_none() {
                (last.target, trapped) = (Some(trap), true);
            }
            if program.following(*statement).is_none() && last.falls_through() && !last.ends_block() {
                open_blocks.push(at);
            }
        }
        let abort =
            [Instruction { imm: ABORT, ..Instruction::new(Opcode::s_trap) }, Instruction::new(Opcode::s_endpgm)];
        open_blocks.into_iter().for_each(|at| self.blocks[at].items.extend(abort.map(Item::new)));
        if trapped {
            self.blocks.push(Block { items: abort.map(Item::new).into(), symbol: None });
        } else if let Some(last) = self.blocks.last_mut().filter(|_| program.exit().is_some() && program.start == 0) {
            last.items.pop();
        }
    }

    /// Marks scalar loads from the kernarg segment as invariant, so that they can move past stores.
    fn mark_kernarg_loads(&mut self) {
        let Some(descriptor) = self.descriptor.as_ref().filter(|descriptor| descriptor.kernarg_ptr) else { return };
        let first = 4 * u8::from(descriptor.private_segment_buffer)
            + 2 * u8::from(descriptor.dispatch_ptr)
            + 2 * u8::from(descriptor.queue_ptr);
        let (pointer, wave) = (Reg::scalar(first, 2), self.wave_size);
        let written = self.written_before_blocks(Units::default());
        for (block, mut written) in self.blocks.iter_mut().zip(written) {
            for item in &mut block.items {
                let from_kernarg = item.instruction.src[Instruction::BASE] == pointer.into();
                let is_intact = !written.intersects(&pointer.into());
                item.memory.invariant = item.class() == Class::ScalarLoad && from_kernarg && is_intact;
                written |= Effects::of(item, wave).writes;
            }
        }
    }
}

/// A program split into blocks, with the mapping between its statements and the function's items.
struct Layout {
    function: Function,
    /// The statement that each item came from, in the order of the function's items.
    statements: Vec<usize>,
    /// The block of each statement, and its position there.
    places: Vec<(usize, usize)>,
}

impl Layout {
    /// Splits a program into blocks, with the entry first. The `labelled` statements start a block although no branch
    /// names them.
    fn of(program: &Program, labelled: impl Iterator<Item = usize>) -> Self {
        let code = &program.code;
        let mut symbols = vec![None; code.len()];
        for (name, offset) in program.image.symbols.iter().filter(|(name, _)| !name.starts_with(".L")) {
            if let Some(at) = program.index_at(*offset).filter(|&at| at != program.start) {
                symbols[at] = Some(name.clone());
            }
        }
        let mut starts = vec![false; code.len()];
        let targets = code.iter().filter_map(|statement| statement.target).map(|target| target as usize);
        targets.chain(labelled).chain([program.start]).for_each(|at| starts[at] = true);

        let statements: Vec<usize> = (program.start..code.len()).chain(0..program.start).collect();
        let mut places = vec![(0, 0); code.len()];
        let mut blocks: Vec<Block> = Vec::new();
        for &at in &statements {
            let previous = blocks.last().and_then(|block| block.items.last());
            let is_run_into =
                at > 0 && program.following(at - 1).is_some() && previous.is_some_and(Item::falls_through);
            if starts[at] || !is_run_into || previous.is_some_and(Item::ends_block) {
                blocks.push(Block { items: Vec::new(), symbol: symbols[at].take().filter(|_| !is_run_into) });
            }
            let block = blocks.len() - 1;
            places[at] = (block, blocks[block].items.len());
            let statement = &code[at];
            let item = Item {
                line: statement.line,
                origin: statement.origin.as_deref().cloned(),
                ..Item::new(statement.instruction)
            };
            blocks[block].items.push(item);
        }
        for (statement, &(block, at)) in code.iter().zip(&places) {
            let returns = CallingConvention::DEFAULT.is_return(&statement.instruction);
            let ends_fragment = |&target: &u32| returns && program.exit() == Some(target as usize);
            let target = statement.target.filter(|target| !ends_fragment(target));
            blocks[block].items[at].target = target.map(|target| places[target as usize].0);
        }

        let mut function = Function {
            name: program.name.clone(),
            target: program.target,
            wave_size: program.wave_size,
            blocks,
            descriptor: program.descriptor().cloned(),
            metadata: program.metadata().cloned(),
            ..Function::default()
        };
        if function.descriptor.is_none() {
            // What follows a fragment is not known, so it may read any register that the fragment names.
            let named = function.named_regs().collect::<Units>().widened();
            function.live_out = named.regs().chain(passed_through(program).iter()).collect();
        }
        Self { function, statements, places }
    }
}

/// The registers that a function or shader may hand on to later code without ever naming them.
fn passed_through(program: &Program) -> RegSet {
    let signature = program.entry.signature();
    let convention =
        signature.map_or(&CallingConvention::DEFAULT, |signature| CallingConvention::of(signature.convention));
    let saved = match program.entry {
        Entry::Function(_) => convention.callee_saved,
        Entry::Shader(_) if program.exit().is_some() => RegSet::default(),
        _ => return RegSet::default(),
    };
    // Without a list of the results, any register may hold one: `amdgpu_gfx` and shaders return far more than 32.
    let everything =
        RegSet::from_iter([Reg::scalar(0, Reg::SGPR_COUNT)].into_iter().chain(Reg::vector(0, 1).and_above()));
    program.entry.results().map_or(everything, |results| saved | results.iter().copied().collect())
}
