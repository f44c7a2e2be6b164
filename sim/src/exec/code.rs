//! A program lowered for execution: its steps, and the runs that they form.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use wavesim_isa::Opcode::{self, *};
use wavesim_isa::{Class, Flags, Instruction, Program, Reg, Type, WaveSize};

use super::access::{MemoryOp, RecentPatterns};
use super::control;
use super::mode::Mode;
use super::options::ExecOptions;
use super::scalar::{self, Source};
use super::step::{self, Step};
use super::vector::Lowering;
use super::wave::{Lanes, Layout, Wave, slot};

/// What a statement does after its steps, if it ends a run.
#[derive(Clone)]
pub(super) enum Exit {
    /// The wave goes on to the next statement.
    Next,
    /// Likewise, after a move whose registers M0 selects. It is a run of its own, so that an observer sees that M0.
    IndexedMove,
    Branch {
        condition: Condition,
        target: Option<u32>,
    },
    /// `s_call`, `s_setpc` and `s_swappc`. `link` takes the return address.
    Jump {
        target: Rc<Source>,
        link: u8,
    },
    Memory(Rc<MemoryOp>),
    Control,
    Barrier,
    End,
    Unsupported,
}

/// A branch condition. Every branch tests whether two scalar slots have any bit set, or none, so one piece of code
/// serves all.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    slots: [u8; 2],
    any: bool,
}

impl Condition {
    fn always(holds: bool) -> Condition {
        Condition { slots: [slot::ALL_LANES; 2], any: holds }
    }

    fn scc(set: bool) -> Condition {
        Condition { slots: [slot::SCC; 2], any: set }
    }

    fn lanes(mask: Reg, any: bool) -> Condition {
        Condition { slots: [mask.first, mask.first + mask.dwords - 1], any }
    }

    #[inline(always)]
    pub fn holds(self, wave: &Wave) -> bool {
        (wave.scalar(self.slots[0]) | wave.scalar(self.slots[1]) != 0) == self.any
    }
}

/// The run that starts at a statement.
#[derive(Clone)]
pub(super) struct Block {
    /// Indices into [`Code::steps`].
    pub steps: Range<u32>,
    /// The number of statements.
    pub len: u32,
    /// Whether a statement follows its last one.
    pub continues: bool,
    /// That of its last statement.
    pub exit: Exit,
}

/// Where runs end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Granularity {
    /// Every instruction is a run.
    Instruction,
    /// Runs end wherever timing or an observer could see an effect, as [`Run`](super::Run) describes.
    Observed,
    /// As `Observed`, but an access that is not flat joins the instructions before it. The trace-first driver uses
    /// this.
    Recorded,
    /// Runs end only at an [`Exit`] that is more than going on, since nobody is told of them.
    Unobserved,
}

/// The program lowered for one value of MODE, so that no step has to test it.
pub(super) struct Code {
    pub mode: Mode,
    pub steps: Vec<Step>,
    pub constants: Arc<[Lanes]>,
    /// The run that starts at each statement.
    pub blocks: Vec<Block>,
    /// The rows that a wave needs for its registers and for temporaries.
    pub rows: usize,
}

impl Code {
    /// `base` is the address of the image.
    pub fn new(
        program: &Program,
        base: u64,
        layout: Layout,
        mode: Mode,
        options: &ExecOptions,
        granularity: Granularity,
    ) -> Code {
        let mut lowering = Lowering::new(options, layout, mode);
        let (mut blocks, patterns) = (Vec::with_capacity(program.code.len()), Rc::default());
        lowering.steps.reserve(program.code.len());
        for (index, statement) in program.code.iter().enumerate() {
            let first = lowering.steps.len() as u32;
            let next_address = base + u64::from(statement.address) + u64::from(statement.size);
            let returns = program.exit().is_some_and(|exit| statement.target == Some(exit as u32));
            let is_indexed = statement.instruction.opcode.has(Flags::RELATIVE);
            let exit = match lower(&statement.instruction, statement.target, next_address, &mut lowering, &patterns) {
                // A function pasted as a fragment returns to a caller that is not there.
                Exit::Jump { .. } if returns => {
                    Exit::Branch { condition: Condition::always(true), target: statement.target }
                }
                Exit::Next if is_indexed && granularity != Granularity::Unobserved => Exit::IndexedMove,
                exit => exit,
            };
            let (steps, continues) = (first..lowering.steps.len() as u32, program.following(index).is_some());
            blocks.push(Block { steps, len: 1, continues, exit });
        }
        let exec = Reg::exec(layout.size);
        for index in (1..blocks.len()).rev() {
            let (before, rest) = (&program.code[index - 1].instruction, blocks[index].clone());
            let may_join = match granularity {
                Granularity::Instruction => false,
                Granularity::Observed | Granularity::Recorded => {
                    let joins_access = granularity == Granularity::Recorded
                        && rest.continues
                        && matches!(&rest.exit, Exit::Memory(op) if !op.is_flat);
                    !before.writes(layout.size).touches(exec)
                        && !stands_alone(before.opcode)
                        && (joins_access || !stands_alone(program.code[index].instruction.opcode))
                        && !matches!(rest.exit, Exit::IndexedMove | Exit::Control | Exit::Unsupported)
                }
                Granularity::Unobserved => true,
            };
            if may_join && matches!(blocks[index - 1], Block { exit: Exit::Next, continues: true, .. }) {
                let steps = blocks[index - 1].steps.start..rest.steps.end;
                blocks[index - 1] = Block { steps, len: rest.len + 1, ..rest };
            }
        }
        let mut first = 0;
        while let Some(block) = blocks.get(first) {
            lowering.batch_accumulations(&block.steps);
            first += block.len as usize;
        }
        Code {
            mode,
            rows: layout.register_rows() + lowering.temporaries_needed(),
            steps: lowering.steps,
            constants: lowering.constants.into(),
            blocks,
        }
    }

    #[inline(always)]
    pub fn run_steps(&self, block: &Block, wave: &mut Wave) {
        if !block.steps.is_empty() {
            step::run(&self.steps[..block.steps.end as usize], block.steps.start as usize, wave);
        }
    }
}

/// Whether other waves can see the instruction's effect, so that lockstep must execute it in the cycle in which it
/// issues.
fn stands_alone(opcode: Opcode) -> bool {
    opcode.class().is_memory() || matches!(opcode.class(), Class::CacheControl | Class::Barrier | Class::End)
}

fn lower(
    instruction: &Instruction,
    target: Option<u32>,
    next_address: u64,
    lowering: &mut Lowering,
    patterns: &Rc<RecentPatterns>,
) -> Exit {
    let class = instruction.opcode.class();
    let lowered = |done: bool| if done { Exit::Next } else { Exit::Unsupported };
    match class {
        _ if instruction.mods.gds || instruction.mods.tfe => Exit::Unsupported,
        _ if control::handles(instruction) => Exit::Control,
        _ if class.is_valu() => lowered(lowering.instruction(instruction).is_ok()),
        _ if class.is_memory() => MemoryOp::new(instruction, lowering.host, lowering.canonical_nans, patterns)
            .map_or(Exit::Unsupported, |op| Exit::Memory(Rc::new(op))),
        Class::SaluFloat => {
            let step = scalar::float::step(instruction, lowering.mode, lowering.canonical_nans);
            lowered(step.map(|step| lowering.steps.push(step)).is_some())
        }
        Class::Salu | Class::SaluMul => {
            lowered(scalar::step(instruction, next_address).map(|step| lowering.steps.push(step)).is_some())
        }
        Class::Branch => branch(instruction, target, next_address, lowering.layout.size),
        Class::Barrier => Exit::Barrier,
        Class::End => Exit::End,
        // These affect only timing, since caches here are always coherent.
        Class::Wait | Class::CacheControl | Class::Control => lowered(instruction.opcode != s_setkill),
        _ => Exit::Unsupported,
    }
}

fn branch(instruction: &Instruction, target: Option<u32>, next_address: u64, size: WaveSize) -> Exit {
    let link = scalar::destination(instruction.dst);
    let condition = match instruction.opcode {
        s_setpc_b64 | s_swappc_b64 => {
            return Exit::Jump { target: Source::new(instruction.src[0], Type::B64).into(), link };
        }
        s_call_b64 => {
            let target = next_address.wrapping_add_signed(4 * i64::from(instruction.imm as i16));
            return Exit::Jump { target: Source::Constant(target).into(), link };
        }
        s_branch => Condition::always(true),
        s_cbranch_scc0 => Condition::scc(false),
        s_cbranch_scc1 => Condition::scc(true),
        s_cbranch_vccz => Condition::lanes(Reg::vcc(size), false),
        s_cbranch_vccnz => Condition::lanes(Reg::vcc(size), true),
        s_cbranch_execz => Condition::lanes(Reg::exec(size), false),
        s_cbranch_execnz => Condition::lanes(Reg::exec(size), true),
        // No debugger is attached.
        s_cbranch_cdbgsys | s_cbranch_cdbguser | s_cbranch_cdbgsys_or_user | s_cbranch_cdbgsys_and_user => {
            Condition::always(false)
        }
        _ => return Exit::Unsupported,
    };
    Exit::Branch { condition, target }
}

/// Why an instruction stops a run.
pub(super) fn why_unsupported(instruction: &Instruction) -> String {
    let reason = match instruction.opcode {
        _ if instruction.mods.gds => "GDS is not modelled",
        _ if instruction.mods.tfe => "texture-fail results (`tfe`) are not modelled",
        s_rfe_b64 | s_setkill => "trap handlers are not modelled",
        opcode if opcode.class() == Class::Graphics => "images, exports, interpolation and GDS are not modelled",
        _ => "these operands have no meaning for it",
    };
    format!("wavesim cannot execute `{}`: {reason}", instruction.opcode.name())
}

/// Whether the last bits of this opcode's result may not be the card's. Nobody has published a model of the f64
/// transcendentals, and the sources disagree on whether a mixed fma rounds an f16 result once or twice.
pub(super) fn is_approximate(opcode: Opcode) -> bool {
    opcode.class() == Class::TransDouble || matches!(opcode, v_fma_mixlo_f16 | v_fma_mixhi_f16)
}
