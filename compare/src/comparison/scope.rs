//! What counts as a result, beside global memory: for fragments, the state that later code can see.

use std::ops::Range;

use wavesim_isa::{Class, Entry, Exit, File, Flags, Format, Instruction, Program, Reg, RegSet, Statement};
use wavesim_sim::check::pending_at_end;

use super::inferred;
use super::returned::Returned;
use crate::error::{Error, Result};
use crate::inputs::{Plan, are_bare_functions, for_wave, reaches_out, signature_of};
use crate::spec::{Element, LaunchSpec, Register};

#[derive(Default)]
pub struct Scope {
    /// Single registers, each with its counterpart and the float type that it holds.
    pub registers: Vec<([Register; 2], Option<Element>)>,
    /// Whether LDS is a result, and the float type in it.
    pub lds: Option<Option<Element>>,
    /// Whether LDS is a result even if every wave ends.
    pub lds_outlives_waves: bool,
    /// For a kernel, the part of LDS that is a result.
    pub passed_lds: Option<Range<u32>>,
    /// What a function or a shader gives back to its caller.
    pub returned: Option<Returned>,
    /// For each side, whether later code may read what it stores to scratch.
    pub scratch: [bool; 2],
    /// An `s_endpgm` only closes the text, and the results are taken there. Otherwise nothing is live after it.
    pub end_is_nominal: bool,
    /// Registers that only AFTER writes, where all that BEFORE writes are compared.
    pub clobbered: Vec<Register>,
    /// What is changed and not compared, so that the sides agree only if later code does not read it.
    pub assumed_dead: Vec<String>,
    /// Why the sides may differ for later code, even if their values agree.
    pub unjudged: Option<String>,
}

impl Scope {
    pub fn new(programs: [&Program; 2], plan: &Plan, spec: &LaunchSpec) -> Result<Scope> {
        let named = spec.live_out.as_deref().map(|names| {
            programs.map(|program| names.iter().map(|&name| for_wave(name, program.wave_size)).collect::<Vec<_>>())
        });
        let end_is_nominal = named.as_ref().is_some_and(|names| !names[0].is_empty())
            || programs.iter().any(|program| program.entry.exits(Exit::Nominal));
        let mut scope = Scope { end_is_nominal, ..Scope::default() };
        let signature = signature_of(&programs);
        if signature.is_some() || plan.passed_lds.is_some() || plan.writes_only_own_lds {
            (scope.lds, scope.lds_outlives_waves) = (Some(plan.float_in_lds()), true);
            scope.passed_lds = plan.passed_lds.clone();
        }
        if plan.is_kernel {
            scope.registers = pair_up(named.unwrap_or_default(), plan)?;
            return Ok(scope);
        }
        if programs[0].wave_size != programs[1].wave_size {
            return Err(Error::Usage("the fragments have different wave sizes; give one with --wave-size".into()));
        }
        if programs[0].exit().is_none() && !end_is_nominal {
            return Ok(scope);
        }
        scope.lds = Some(plan.float_in_lds());
        scope.choose_scratch(programs, named.is_some());
        let state = wave_state(programs);
        scope.returned = match signature {
            _ if named.is_some() => None,
            Some(signature) => Some(Returned::of_signature(signature)),
            None => are_bare_functions(&programs).then(|| inferred::results(programs, plan)),
        };
        let has_known_results = scope.returned.is_some();
        if let Some(call) = &plan.call {
            scope.returned.get_or_insert_default().add_scratch(call);
            scope.scratch = [false; 2];
            scope.assumed_dead.clear();
        }
        let lists = match (named, programs.map(|program| program.entry.results())) {
            _ if has_known_results => [state.clone(), state],
            (Some(named), _) => {
                let left_out =
                    state.iter().filter(|register| programs[0].exit().is_some() && !named[0].contains(register));
                scope.assumed_dead.extend(left_out.map(Register::to_string));
                named
            }
            (None, [Some(before), after]) => [before, after.unwrap_or(before)].map(listed),
            (None, [None, Some(after)]) => [after, after].map(listed),
            (None, [None, None]) => {
                let exec = RegSet::from_iter([Reg::exec(programs[0].wave_size)]);
                let [before, after] = programs.map(|program| written_registers(program) - exec);
                scope.clobbered = members(after - before);
                scope.assumed_dead.extend(members(after - before).iter().map(Register::to_string));
                // An indexed move may write any register from the one that it names upward.
                let indexed = indexed_destinations(programs[0]) | indexed_destinations(programs[1]);
                let results = [members(before | (indexed - after)), state].concat();
                [results.clone(), results]
            }
        };
        scope.registers = pair_up(lists, plan)?;
        let [before, after] = programs.map(pending_at_end);
        scope.unjudged = (after - before).iter().next().map(|reg| {
            format!("only AFTER ends with a load into {reg} pending; paste both fragments up to the wait for it")
        });
        Ok(scope)
    }

    fn choose_scratch(&mut self, programs: [&Program; 2], results_are_named: bool) {
        let stores = programs.map(stores_outside_frame);
        if !results_are_named {
            self.scratch = stores;
            return;
        }
        self.scratch = [stores == [true; 2], false];
        if stores[0] != stores[1] {
            self.assumed_dead.push("scratch".into());
        }
    }
}

/// Whether both programs are declared to return nothing, and have no instruction whose effect could outlast them.
pub fn return_nothing(programs: [&Program; 2]) -> bool {
    let is_kernel = programs[0].entry.is_kernel();
    let is_void = is_kernel || signature_of(&programs).is_some_and(|signature| signature.results.is_empty());
    let writes_lds =
        |statement: &Statement| matches!(statement.instruction.opcode.class(), Class::LdsStore | Class::LdsAtomic);
    let keeps_to_itself =
        |program: &&Program| !reaches_out(program) && (is_kernel || !program.code.iter().any(writes_lds));
    is_void && programs.iter().all(keeps_to_itself)
}

/// Whether a fragment stores to scratch other than the stack frame of a function, which is dead once that returns.
fn stores_outside_frame(program: &Program) -> bool {
    let has_results = program.entry.results().is_some_and(|results| !results.is_empty());
    let has_frame = has_results || matches!(program.entry, Entry::Function(_));
    let instructions = program.code.iter().map(|statement| &statement.instruction);
    let mut stores =
        instructions.filter(|op| op.opcode.format() == Format::Scratch && op.opcode.class() == Class::VmemStore);
    stores.any(|store| !has_frame || store.src[Instruction::ADDRESS].vgpr().is_some())
}

/// EXEC and MODE, if either side writes them. Every later instruction reads both, so they are never dead.
fn wave_state(programs: [&Program; 2]) -> Vec<Register> {
    let exec = Reg::exec(programs[0].wave_size);
    let writes_exec = programs.iter().any(|program| written_registers(program).touches(exec));
    let mut statements = programs.iter().flat_map(|program| &program.code);
    let writes_mode = statements.any(|statement| statement.instruction.mode_write().is_some());
    writes_exec.then_some(Register::Reg(exec)).into_iter().chain(writes_mode.then_some(Register::Mode)).collect()
}

fn written_registers(program: &Program) -> RegSet {
    program.code.iter().fold(RegSet::default(), |set, statement| set | statement.instruction.writes(program.wave_size))
}

fn indexed_destinations(program: &Program) -> RegSet {
    let instructions = program.code.iter().map(|statement| &statement.instruction);
    let indexed = instructions.filter(|op| op.opcode.has(Flags::RELATIVE) && op.relative_offsets(u32::MAX)[1] != 0);
    indexed.flat_map(|op| op.written_regs(program.wave_size)).flat_map(Reg::and_above).collect()
}

fn listed(regs: &[Reg]) -> Vec<Register> {
    regs.iter().copied().map(Register::Reg).collect()
}

/// VGPRs come first, as the likeliest to be the point of a fragment.
fn members(set: RegSet) -> Vec<Register> {
    let regs = set.vgprs().map(|index| Reg::vector(index, 1)).chain(set.scalars().map(|index| Reg::scalar(index, 1)));
    regs.map(Register::Reg).chain(set.scc.then_some(Register::Scc)).collect()
}

fn pair_up(lists: [Vec<Register>; 2], plan: &Plan) -> Result<Vec<([Register; 2], Option<Element>)>> {
    let [before, after] = lists.map(|list| list.into_iter().flat_map(single_registers).collect::<Vec<_>>());
    if before.len() != after.len() {
        let message = "the fragments return different numbers of registers; name them with --live-out";
        return Err(Error::Usage(message.into()));
    }
    let float = |register| match register {
        Register::Reg(reg) if reg.file == File::Vector || reg.first < Reg::EXEC => plan.float_in(reg),
        _ => None,
    };
    Ok(before.into_iter().zip(after).map(|(before, after)| ([before, after], float(before))).collect())
}

fn single_registers(register: Register) -> Vec<Register> {
    match register {
        Register::Reg(reg) => {
            (0..reg.dwords).map(|dword| Register::Reg(Reg { first: reg.first + dword, dwords: 1, ..reg })).collect()
        }
        other => vec![other],
    }
}
