//! Converts allocated MIR to the blocks of a [`post_ra::Function`](crate::post_ra::Function), expanding the
//! pseudo-instructions that remain.

use wavesim_isa::{File, Instruction, Opcode};
use wavesim_llvm::mir::{Error, Function, Inst, Operand, Problem, Pseudo, Span, Symbol, SymbolPart};

use super::build::{op, read};
use super::frame::CONVENTION;
use super::shrink::shrink;
use super::{copies, fragment, memory_model};
use crate::post_ra::{Block, Item, MemoryFacts};

/// A function's code, with branch targets counted from its own first block.
#[derive(Default)]
pub struct Code {
    pub blocks: Vec<Block>,
    pub references: Vec<Reference>,
}

/// An item that calls a symbol or computes its address.
pub struct Reference {
    pub block: usize,
    pub item: usize,
    pub name: String,
    pub offset: i64,
    /// Whether it wants the symbol's entry in the global offset table.
    pub indirect: bool,
    pub line: u32,
}

/// What emission has to do for one function, which depends on its role and on how far llc had taken it.
#[derive(Clone, Copy)]
pub struct EmitMode {
    /// Whether a return jumps back to a caller. Otherwise it ends the wave.
    pub is_callee: bool,
    /// Whether atomic and volatile accesses still need the waits and cache bits of the memory model.
    pub order_memory: bool,
    /// Whether to shrink encodings and drop needless branches. Code that already has its waits is kept as it is.
    pub optimize: bool,
}

pub fn run(function: &Function, mode: EmitMode) -> Result<Code, Error> {
    let mut emitter = Emitter { function, mode, code: Code::default() };
    let mut starts = Vec::new();
    for (index, block) in function.blocks.iter().enumerate() {
        emitter.start_block();
        starts.push(emitter.code.blocks.len() - 1);
        let insts = if mode.optimize { without_needless_branch(&block.code, index + 1) } else { block.code.clone() };
        insts
            .iter()
            .try_for_each(|inst| emitter.add(inst).map_err(|problem| problem.at(&function.source, inst.line)))?;
    }
    let mut code = emitter.code;
    code.blocks
        .iter_mut()
        .flat_map(|block| &mut block.items)
        .for_each(|item| item.target = item.target.map(|target| starts[target]));
    Ok(code)
}

/// Removes an unconditional branch to the next block. If the conditional branch before it goes there instead, that one
/// is inverted to replace both.
fn without_needless_branch(code: &[Inst], next: usize) -> Vec<Inst> {
    const OPPOSITES: [(&str, &str); 3] = [("SCC0", "SCC1"), ("VCCZ", "VCCNZ"), ("EXECZ", "EXECNZ")];
    let mut code = code.to_vec();
    let target = |inst: &Inst| inst.operands.first().and_then(Operand::block);
    let Some(jump) = code.pop_if(|last| last.opcode() == Some(Opcode::s_branch)) else { return code };
    let opposite = |inst: &Inst| {
        let condition = inst.name.strip_prefix("S_CBRANCH_").filter(|_| target(inst) == Some(next))?;
        OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|&(from, _)| from == condition).map(|(_, to)| to)
    };
    match code.last_mut().and_then(|last| Some((opposite(last)?, last))) {
        _ if target(&jump) == Some(next) => {}
        Some((condition, last)) => {
            *last = Inst::new(&format!("S_CBRANCH_{condition}"), [jump.operands[0].clone()], last.line)
        }
        None => code.push(jump),
    }
    code
}

struct Emitter<'a> {
    function: &'a Function,
    mode: EmitMode,
    code: Code,
}

impl Emitter<'_> {
    fn start_block(&mut self) {
        if self.code.blocks.last().is_none_or(|last| !last.items.is_empty()) {
            self.code.blocks.push(Block::default());
        }
    }

    fn add(&mut self, inst: &Inst) -> Result<(), Problem> {
        let (function, line) = (self.function, inst.line);
        match inst.pseudo() {
            None => self.add_real(inst)?,
            Some(Pseudo::ImplicitDef | Pseudo::Marker | Pseudo::Boundary) => {}
            Some(Pseudo::Copy | Pseudo::Move64) => {
                copies::expand(function, inst)?.iter().try_for_each(|inst| self.add_real(inst))?
            }
            Some(Pseudo::Fence) => self.add_ordering(memory_model::fence(function, inst), line),
            Some(Pseudo::IndexedWrite) => self.add_indexed_write(inst)?,
            Some(Pseudo::Address) => self.add_address(inst)?,
            Some(Pseudo::Call) => self.add_call(inst)?,
            Some(Pseudo::Return) if self.mode.is_callee => {
                self.add_real(&Inst::new("S_SETPC_B64", [read(CONVENTION.return_address)], line))?
            }
            Some(Pseudo::Return) => {
                let results = inst.regs().filter(|reg| reg.is_implicit()).map(|&reg| reg.into());
                self.add_real(&Inst::new("S_ENDPGM", [Operand::Imm(0)].into_iter().chain(results), line))?;
            }
            Some(_) => return Err(Problem::Unsupported(format!("`{}` after register allocation", inst.name))),
        }
        Ok(())
    }

    fn push(&mut self, item: Item) {
        let ends = item.ends_block();
        self.code.blocks.last_mut().expect("a block has been started").items.push(item);
        if ends {
            self.start_block();
        }
    }

    /// Adds instructions of the memory model. Their waits are marked as fences, so that no later pass weakens them.
    fn add_ordering(&mut self, instructions: Vec<Instruction>, line: u32) {
        for instruction in instructions {
            let mut item = Item::new(instruction);
            (item.line, item.fence) = (Some(line), instruction.wait().is_some());
            self.push(item);
        }
    }

    /// Records that the next item refers to `symbol`, for the linker to resolve. `bias` is the part of the symbol's
    /// offset that only corrects for the position of the literal.
    fn refer(&mut self, symbol: Symbol, bias: i64, line: u32) {
        let block = self.code.blocks.len() - 1;
        let (item, name) = (self.code.blocks[block].items.len(), symbol.name.to_owned());
        self.code.references.push(Reference {
            block,
            item,
            name,
            offset: symbol.offset - bias,
            indirect: symbol.indirect,
            line,
        });
    }

    fn add_real(&mut self, inst: &Inst) -> Result<(), Problem> {
        let (function, wave) = (self.function, self.function.wave_size);
        let mut instruction = match inst.operands.get(2).and_then(Operand::symbol) {
            Some(symbol)
                if symbol.part != SymbolPart::Whole
                    && matches!(inst.opcode(), Some(Opcode::s_add_u32 | Opcode::s_addc_u32)) =>
            {
                // LLVM's offset includes the distance of this literal from the end of the `s_getpc_b64`. The
                // placeholder below keeps the operand a literal until it is linked.
                self.refer(symbol, if symbol.part == SymbolPart::Low { 4 } else { 12 }, inst.line);
                let mut plain = inst.clone();
                plain.operands[2] = Operand::Imm(i32::MAX.into());
                plain.to_instruction(&function.target, wave)?
            }
            _ => inst.to_instruction(&function.target, wave)?,
        };
        let sequence =
            if self.mode.order_memory { memory_model::around_access(function, inst) } else { Default::default() };
        let cache = &mut instruction.mods.cache;
        (cache.glc, cache.slc, cache.dlc) =
            (cache.glc | sequence.cache.glc, cache.slc | sequence.cache.slc, cache.dlc | sequence.cache.dlc);

        let mut item = Item::new(if self.mode.optimize { shrink(instruction, wave) } else { instruction });
        item.line = Some(inst.line).filter(|&line| line > 0);
        item.target = inst.operands.iter().find_map(Operand::block);
        item.fence = self.mode.optimize && instruction.wait().is_some();
        item.memory = MemoryFacts {
            invariant: !inst.memory.is_empty()
                && inst.memory.iter().all(|access| access.invariant)
                && !fragment::stores(inst),
            ordered: inst.memory.iter().any(|access| access.is_ordered()),
        };
        let observed = inst.regs().filter(|reg| fragment::observes(inst) && fragment::is_result(reg));
        item.implicit_reads = observed.filter_map(|reg| reg.register.physical()).collect();

        self.add_ordering(sequence.before, inst.line);
        self.push(item);
        self.add_ordering(sequence.after, inst.line);
        Ok(())
    }

    fn add_indexed_write(&mut self, inst: &Inst) -> Result<(), Problem> {
        // The last operand is LLVM's internal number for the subregister that M0 counts from.
        const SUB0: i64 = 3;
        if inst.operands[3] != Operand::Imm(SUB0) {
            return Err(Problem::Unsupported(format!("`{}` from an element other than the first", inst.name)));
        }
        let first = self.function.part(inst.reg(0), Span::dwords(0, 1));
        let name = if self.function.file(&first) == File::Vector { "V_MOVRELD_B32_e32" } else { "S_MOVRELD_B32" };
        self.add_real(&Inst::new(name, [read(first), inst.operands[2].clone()], inst.line))
    }

    fn add_address(&mut self, inst: &Inst) -> Result<(), Problem> {
        let (result, line) = (inst.reg(0), inst.line);
        self.add_real(&op("S_GETPC_B64", result, [], line))?;
        for (dword, name) in [(0, "S_ADD_U32"), (1, "S_ADDC_U32")] {
            let symbol =
                inst.operands[1].symbol().ok_or_else(|| Problem::Unsupported("this kind of address".into()))?;
            let half = self.function.part(result, Span::dwords(dword, 1));
            self.refer(symbol, 0, line);
            self.add_real(&op(name, half, [read(half), Operand::Imm(i32::MAX.into())], line))?;
        }
        Ok(())
    }

    fn add_call(&mut self, inst: &Inst) -> Result<(), Problem> {
        if inst.operands[3] != Operand::Other(CONVENTION.register_mask.into()) {
            return Err(Problem::Unsupported("a call with another convention than the default".into()));
        }
        if let Some(callee) = inst.operands[2].symbol() {
            self.refer(callee, 0, inst.line);
        }
        self.add_real(&op("S_SWAPPC_B64", inst.reg(0), [read(inst.reg(1))], inst.line))
    }
}
