//! Runs the back end's stages in order, from a coalesced function to machine instructions.

use wavesim_llvm::mir::{Error, Function};

use super::allocate::{self, Allocation};
use super::fragment::{self, Fragment};
use super::frame::Frame;
use super::intervals::Intervals;
use super::stage::Stage;
use super::unit::has_virtual_registers;
use super::{control_flow, emit, schedule, ssa, undef, verify};

pub enum Role<'a> {
    /// The function that execution starts in: a kernel, or else the given fragment.
    Entry(Option<&'a mut Fragment>),
    Callee,
}

pub struct Lowered {
    pub code: emit::Code,
    pub frame_size: u32,
    /// The registers that hold a fragment's results.
    pub live_out: Option<Vec<wavesim_isa::Reg>>,
}

/// Takes a function that is coalesced, or already allocated, to physical instructions.
pub fn lower(mut function: Function, stage: Stage, role: Role) -> Result<Lowered, Error> {
    let order_memory =
        stage == Stage::Allocated && !function.insts().any(|inst| inst.form().is_some_and(|form| form.is_soft_wait()));
    let (is_callee, mut fragment) = match role {
        Role::Entry(fragment) => (false, fragment),
        Role::Callee => (true, None),
    };
    let is_virtual = has_virtual_registers(&function);
    ssa::leave(&mut function);
    control_flow::fuse_save_and_mask(&mut function);
    fragment::add_missing_end(&mut function);
    function.renumber();
    let live_out = fragment.as_mut().map(|fragment| fragment.pin_results(&mut function)).transpose()?.flatten();
    undef::materialize(&mut function, fragment)?;
    let mut frame = Frame::lay_out(&mut function, is_callee)?;
    if is_virtual {
        schedule_and_allocate(&mut function, &mut frame)?;
    } else if has_virtual_registers(&function) {
        allocate::run(&mut function, &mut frame, 256)?;
    }
    frame.add_prologue(&mut function);
    let code = emit::run(&function, emit::EmitMode { is_callee, order_memory, optimize: stage == Stage::Allocated })?;
    Ok(Lowered { code, frame_size: frame.size, live_out })
}

/// Schedules and allocates the function. The scheduler only estimates pressure, so the source order is kept if the new
/// order turns out to cost occupancy or spills.
fn schedule_and_allocate(function: &mut Function, frame: &mut Frame) -> Result<Allocation, Error> {
    let limit = function.kernel.as_ref().map_or(256, |kernel| kernel.vgpr_limit);
    function.renumber();
    let (mut unscheduled, mut its_frame) = (function.clone(), frame.clone());
    let needed = schedule::run(function, limit);
    verify::verify(function, &Intervals::of(function))?;
    let scheduled = allocate::run(function, frame, limit)?;
    if scheduled.spills == 0 && scheduled.vgprs <= function.target.occupancy_step(needed, function.wave_size) {
        return Ok(scheduled);
    }
    let price = |allocation: Allocation| {
        (allocation.spills, function.target.occupancy_step(allocation.vgprs, function.wave_size))
    };
    let plain = allocate::run(&mut unscheduled, &mut its_frame, limit)?;
    if price(scheduled) <= price(plain) {
        return Ok(scheduled);
    }
    (*function, *frame) = (unscheduled, its_frame);
    Ok(plain)
}

/// How a coalesced function would be allocated. One that cannot be allocated at all gets the highest cost.
pub fn cost(function: &Function) -> Allocation {
    let mut trial = function.clone();
    let allocation =
        Frame::lay_out(&mut trial, false).and_then(|mut frame| schedule_and_allocate(&mut trial, &mut frame));
    allocation.unwrap_or(Allocation { vgprs: u32::MAX / 2, spills: usize::MAX })
}
