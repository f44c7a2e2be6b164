//! Passes over LLVM MIR, and a small back end that turns MIR into machine code without llc.
//!
//! The back end runs only the stages that the input has not been through: dead lane detection, leaving SSA form,
//! coalescing, scheduling, register allocation, frame lowering, and then the stages in [`crate::post_ra`]. A pass that
//! the user names replaces the default of the same name.

mod allocate;
mod build;
mod coalesce;
mod control_flow;
mod copies;
mod dead_code;
mod dead_lanes;
mod dependences;
mod emit;
mod flags;
mod fragment;
mod frame;
mod interval_map;
mod intervals;
mod link;
mod live;
mod lower;
mod memory_model;
mod pressure;
mod schedule;
mod shared_half;
mod shrink;
mod spill;
mod ssa;
mod stage;
mod undef;
mod unit;
mod values;
mod verify;

use wavesim_isa::{Descriptor, LoadOptions, PassReport};
use wavesim_llvm::mir::{Error, Function, Module, Register};

pub use live::{LiveInstruction, LiveRegister, LiveSegment, LiveSubrange, Liveness};

use self::fragment::Fragment;
use self::intervals::Intervals;
use self::lower::{Role, cost, lower};
use self::stage::Stage;
use self::unit::has_virtual_registers;
use crate::{LaneMasks, Pass, SharedHalf, Transformed, post_ra};

/// A text of MIR, and which function of it to take.
#[derive(Clone, Copy, Debug)]
pub struct MirInput<'a> {
    /// The file's name, for messages.
    pub file: &'a str,
    pub text: &'a str,
    /// The name of the function, if the file has several.
    pub kernel: Option<&'a str>,
    pub options: LoadOptions,
}

/// Runs `passes` and the rest of the back end, and links the function with the callees and globals that it uses.
pub fn apply(input: MirInput<'_>, passes: &[Pass]) -> Result<Transformed, Error> {
    let module = Module::parse(input.file, input.text)?;
    let mut function = read(&module, input)?;
    let (on_mir, on_post_ra) = split(&function, passes)?;
    let mut fragment = (!fragment::is_kernel(&function)).then(|| Fragment::new(&mut function));
    let stage = Stage::of(&function);
    // Whoever wrote MIR with physical registers has chosen its order, and wants to know what that order costs.
    let keeps_order = !has_virtual_registers(&function);
    let mut reports = run_with_defaults(&mut function, on_mir)?;
    let lowered = lower(function.clone(), stage, Role::Entry(fragment.as_mut()))?;
    let live_out = lowered.live_out.clone();
    let linked = link::run(&module, &function, lowered, |mut callee| {
        verify::verify(&callee, &Intervals::of(&callee))?;
        run_with_defaults(&mut callee, &[])?;
        lower(callee, stage, Role::Callee)
    })?;

    let kernel = function.kernel.clone().filter(|_| fragment.is_none());
    let mut code = post_ra::Function {
        name: function.name.clone(),
        target: function.target,
        wave_size: function.wave_size,
        blocks: linked.blocks,
        data: linked.data,
        descriptor: kernel.as_ref().map(|kernel| Descriptor {
            scratch_bytes: linked.scratch_bytes,
            scratch_enabled: linked.scratch_bytes > 0 || linked.nested_calls,
            dynamic_stack: linked.nested_calls,
            ..kernel.descriptor.clone()
        }),
        metadata: kernel.and_then(|kernel| kernel.metadata),
        live_out: live_out.clone().unwrap_or_default(),
    };
    let notes = stage::complete(&mut code, stage, keeps_order, on_post_ra, &mut reports)
        .map_err(|message| function.invalid(0, message))?;
    let mut transformed = Transformed::new(&Pass::label(input.file, passes), &code, reports).map_err(Error::Invalid)?;
    transformed.program.notes.extend(function.target_note.into_iter().chain(notes));
    transformed.live_out = live_out;
    Ok(transformed)
}

/// Runs `passes` and nothing else, and writes MIR that llc can resume.
///
/// llc resumes a whole file from one stage, so the passes run on every function. If the input names one, only its
/// reports are returned, and any other function that cannot be read is left as it is.
pub fn to_mir(input: MirInput<'_>, passes: &[Pass]) -> Result<(String, Vec<PassReport>), Error> {
    let module = Module::parse(input.file, input.text)?;
    if let Some(pass) = passes.iter().find(|pass| !pass.needs_mir()) {
        let message = format!("`{}` gives post-RA code, which can be written as assembly but not as MIR", pass.name());
        return Err(Error::Invalid(wavesim_isa::Error::in_file(input.file, message)));
    }
    let transform = |name| {
        let mut function = read(&module, MirInput { kernel: Some(name), ..input })?;
        run_passes(&mut function, passes).map(|reports| (function, reports))
    };
    let (asked, others) = match input.kernel {
        Some(name) => (vec![name], module.function_names().into_iter().filter(|other| *other != name).collect()),
        None => (module.function_names(), Vec::new()),
    };
    let (mut functions, reports): (Vec<_>, Vec<_>) = asked.into_iter().map(transform).collect::<Result<_, _>>()?;
    functions.extend(others.into_iter().filter_map(|name| Some(transform(name).ok()?.0)));
    Ok((module.write(&functions), reports.concat()))
}

/// The live ranges and the pressure after `passes`, all of which must work on MIR.
pub fn liveness(input: MirInput<'_>, passes: &[Pass]) -> Result<Liveness, Error> {
    let mut function = read(&Module::parse(input.file, input.text)?, input)?;
    let reports = run_passes(&mut function, passes)?;
    Ok(Liveness::of(&function, reports))
}

/// Parses and verifies the chosen function, and works out its live-in registers if it does not list them.
fn read(module: &Module, input: MirInput<'_>) -> Result<Function, Error> {
    let mut function = module.function(input.kernel, input.options)?;
    let intervals = Intervals::of(&function);
    verify::verify(&function, &intervals)?;
    if function.blocks[0].live_ins.is_empty() {
        let live_ins = fragment::live_ins(&function, &intervals);
        function.blocks[0].live_ins = live_ins.iter().map(|reg| (Register::Physical(reg), None)).collect();
    }
    Ok(function)
}

/// Splits `passes` into those on virtual registers and the post-RA ones, which must all come later.
fn split<'a>(function: &Function, passes: &'a [Pass]) -> Result<(&'a [Pass], &'a [Pass]), Error> {
    let (early, late) = passes.split_at(passes.iter().take_while(|pass| pass.needs_mir()).count());
    match late.iter().find(|pass| pass.needs_mir()) {
        Some(pass) => Err(function.invalid(
            0,
            format!("`{}` needs virtual registers, so it must come before `{}`", pass.name(), late[0].name()),
        )),
        None => Ok((early, late)),
    }
}

fn run_passes(function: &mut Function, passes: &[Pass]) -> Result<Vec<PassReport>, Error> {
    passes.iter().map(|pass| run_pass(function, pass)).collect()
}

/// Runs `named`, with the default `dead-lanes` before it and the default `coalesce` after it unless they are named.
/// Only the named passes are reported.
fn run_with_defaults(function: &mut Function, named: &[Pass]) -> Result<Vec<PassReport>, Error> {
    let unless_named =
        |default: Pass| named.iter().all(|pass| pass.name() != default.name()).then_some((default, false));
    let first = unless_named(Pass::DeadLanes { masks: LaneMasks::default() });
    let last = unless_named(Pass::Coalesce { shared_half: SharedHalf::default() });
    let mut reports = Vec::new();
    for (pass, is_named) in first.into_iter().chain(named.iter().map(|&pass| (pass, true))).chain(last) {
        let report = run_pass(function, &pass)?;
        reports.extend(is_named.then_some(report));
        if matches!(pass, Pass::DeadLanes { .. }) {
            dead_code::remove(function);
        }
    }
    Ok(reports)
}

/// Runs one pass on virtual registers, and verifies the result.
fn run_pass(function: &mut Function, pass: &Pass) -> Result<PassReport, Error> {
    let (summary, remarks) = match *pass {
        _ if !has_virtual_registers(function) => {
            ("nothing to do: the registers are already allocated".to_owned(), Vec::new())
        }
        Pass::DeadLanes { masks } => dead_lanes::run(function, masks),
        Pass::Coalesce { shared_half } => coalesce::run(function, shared_half, cost),
        _ => return Err(function.invalid(0, format!("`{}` works on post-RA code", pass.name()))),
    };
    verify::verify(function, &Intervals::of(function)).map_err(|error| {
        let wavesim_isa::Error { place, message } = error.into();
        Error::Invalid(wavesim_isa::Error { place, message: format!("after `{pass}`: {message}") })
    })?;
    Ok(PassReport { pass: pass.to_string(), summary, remarks })
}
