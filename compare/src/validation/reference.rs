//! What the IR says about one trial of a comparison, on which the two sides differ.

use rustc_hash::FxHashSet;
use wavesim_meaning::StopKind;
use wavesim_sim::exec::{Channel, Execution};

use super::outputs::{Byte, Outputs};
use super::result::Conformance;
use super::trial::{Validator, says_nothing};
use crate::comparison::Location;
use crate::experiment::Experiment;
use crate::inputs::Inputs;
use crate::spec::Register;

/// The scalars of IR that one trial is worth. A larger one is judged without the IR.
const BUDGET: u64 = 1_000_000;

pub(crate) enum Reference {
    /// BEFORE has no IR, or its meaning on these inputs is not known.
    Silent,
    Undefined,
    Defined(Allowed),
}

/// The outputs in which BEFORE's IR allows what either side gives.
pub(crate) struct Allowed {
    bytes: FxHashSet<Byte>,
    /// The bytes of those in which it allows any value at all.
    open: FxHashSet<Byte>,
    lanes: u32,
    /// Whether that may only be so because a float has a margin.
    pub has_margins: bool,
}

impl Reference {
    /// Whether BEFORE's IR is known to run to its end on these inputs.
    pub fn is_defined(experiment: &Experiment, inputs: &Inputs) -> bool {
        Validator::new(experiment, 0, 0).is_ok_and(|validator| validator.interpret(inputs, None, BUDGET).0.is_ok())
    }

    /// Whether BEFORE's IR is undefined on these inputs, or has poison or undef in an output.
    pub fn leaves_some_output_open(experiment: &Experiment, inputs: &Inputs) -> bool {
        let Ok(validator) = Validator::new(experiment, 0, 0) else { return false };
        match validator.interpret_in_one_order(inputs, BUDGET) {
            Ok(outcome) if outcome.has_unknown_values || outcome.has_margins => false,
            Ok(outcome) => {
                Outputs::new(&validator, inputs, &outcome).list.iter().any(|output| output.value.allows_all())
            }
            Err(stop) => stop.kind == StopKind::Undefined,
        }
    }

    /// Whether BEFORE's IR gives poison or undef to inline assembly on these inputs, if only as one element of a vector.
    pub fn shows_undef_to_asm(experiment: &Experiment, inputs: &Inputs) -> bool {
        let validator = Validator::new(experiment, 0, 0).ok();
        let outcome = validator.and_then(|validator| validator.interpret_in_one_order(inputs, BUDGET).ok());
        outcome.is_some_and(|outcome| outcome.has_open_asm_operands && !outcome.has_unknown_values)
    }

    /// Runs BEFORE's IR. `executions` are those of the two sides on the same inputs.
    pub fn of(experiment: &Experiment, inputs: &Inputs, executions: [&Execution; 2]) -> Reference {
        let [before, after] = [0, 1].map(|side| &*experiment.built[side].program);
        // A wave's instruction stands for many scalars, so this spares runs that would only use up the budget.
        let is_small = executions[0].instructions < BUDGET / 8;
        let validator = experiment.built[0].ir.as_ref().filter(|_| is_small).map(|_| Validator::new(experiment, 0, 0));
        let Some(Ok(validator)) = validator else { return Reference::Silent };
        let can_be_read = executions.iter().all(|execution| execution.fault.is_none())
            && (before.entry.is_kernel() || before.wave_size == after.wave_size);
        match validator.interpret_in_one_order(inputs, BUDGET) {
            // Tests use undefined pointers on purpose, and a comparison has its own ways with them.
            Err(stop) if stop.kind == StopKind::Undefined && !before.idioms.has_undefined_pointer => {
                Reference::Undefined
            }
            Ok(outcome) if can_be_read && !outcome.has_unknown_values => {
                let outputs = Outputs::new(&validator, inputs, &outcome);
                let allowed = outputs.list.iter().filter(|output| {
                    executions.iter().all(|execution| output.value.allows(outputs.value_in(execution, output).least()))
                });
                let open = outputs.list.iter().filter(|output| output.value.allows_all());
                Reference::Defined(Allowed {
                    open: open.flat_map(|output| output.bytes.iter().copied()).collect(),
                    bytes: allowed.flat_map(|output| output.bytes.iter().copied()).collect(),
                    lanes: before.wave_size.lanes() as u32,
                    has_margins: outcome.has_margins,
                })
            }
            _ => Reference::Silent,
        }
    }
}

impl Allowed {
    /// Whether it has all the `differing` bits of the output at a location of BEFORE's `execution`.
    pub fn covers(&self, location: &Location, differing: u64, execution: &Execution) -> bool {
        let first = match *location {
            // The IR tells only what memory holds at the end, and so speaks only for a work-item's last store to a byte.
            Location::SideEffect { stream, index: Some(index), .. } if stream.channel == Channel::Volatile => {
                let [byte, later @ ..] = &execution.side_effects.of(stream)[index..] else { return false };
                let is_replaced = later.iter().any(|other| (other.address, &other.what) == (byte.address, &byte.what));
                return !is_replaced && self.open.contains(&Byte::Global(byte.address));
            }
            Location::Memory { addresses, .. } => Byte::Global(addresses[0]),
            Location::Lds { address } => Byte::Lds(address),
            Location::Scratch { offset, work_item } => Byte::Scratch { item: work_item, address: offset },
            Location::Register { names: [Register::Reg(reg), _], wave, work_item } => {
                Byte::of_register(reg, work_item.unwrap_or(wave * self.lanes))
            }
            _ => return false,
        };
        let mut bytes = first.span(8 - differing.leading_zeros() / 8).zip(differing.to_le_bytes());
        bytes.all(|(byte, differing)| differing == 0 || self.bytes.contains(&byte))
    }
}

impl Conformance {
    /// Holds one side against its own IR, if it has any and that has a result on these inputs.
    pub(crate) fn of(experiment: &Experiment, side: usize, inputs: &Inputs) -> Option<Conformance> {
        let validator = Validator::new(experiment, side, side).ok()?;
        let inputs = &validator.as_taken(inputs.clone());
        let outcome = validator.interpret_in_one_order(inputs, BUDGET).ok()?;
        let execution = validator.execute(&inputs.launch, None);
        match &execution.fault {
            Some(fault) if says_nothing(fault.kind) => None,
            None if Outputs::new(&validator, inputs, &outcome).hold(&execution).wrong == 0 => {
                (!outcome.has_unknown_values).then_some(Conformance::Allowed)
            }
            // Another order of the stores may allow it.
            _ if outcome.has_racing_stores => None,
            _ => Some(Conformance::Miscompiled),
        }
    }
}
