//! What the IR says about one trial of a comparison, on which the two sides differ.

use std::collections::HashMap;

use wavesim_meaning::{Scalar, StopKind};
use wavesim_sim::exec::Execution;

use super::outputs::{Byte, Outputs};
use super::result::Conformance;
use super::trial::Validator;
use crate::comparison::Location;
use crate::experiment::Experiment;
use crate::inputs::Inputs;
use crate::spec::Register;

/// The scalars of IR that one trial is worth. A larger one is judged without the IR.
const BUDGET: u64 = 2_000_000;

pub(crate) enum Reference {
    /// BEFORE has no IR, or its meaning on these inputs is not known.
    Silent,
    Undefined,
    /// The bits of BEFORE's outputs that are poison or undef, and the size of a wave.
    Open(OpenBits),
}

pub(crate) struct OpenBits {
    bits: HashMap<Byte, u8>,
    lanes: u32,
}

/// Calls `then` with one side's IR and the inputs as that side takes them, if the side has IR that can be run.
fn with_ir<T>(
    experiment: &Experiment,
    side: usize,
    inputs: &Inputs,
    then: impl FnOnce(&Validator, &Inputs) -> Option<T>,
) -> Option<T> {
    let validator = Validator::new(experiment, side, experiment.built[side].ir.as_deref()?).ok()?;
    then(&validator, &Inputs { launch: experiment.launch(side, &inputs.launch).into_owned(), ..inputs.clone() })
}

impl Reference {
    /// Runs BEFORE's IR.
    pub fn of(experiment: &Experiment, inputs: &Inputs) -> Reference {
        let run = |validator: &Validator, inputs: &Inputs| match validator.interpret(inputs, None, BUDGET).0 {
            // Tests use undefined pointers on purpose, and a comparison has its own ways with them.
            Err(stop) if stop.kind == StopKind::Undefined => {
                (!experiment.built[0].has_undefined_pointer).then_some(Reference::Undefined)
            }
            Err(_) => None,
            Ok(outcome) => {
                let mut bits = HashMap::new();
                for output in Outputs::new(validator, inputs, &outcome).list {
                    // A loose set may hold far more than the IR allows, so only poison can be trusted then.
                    let open = match output.value.bits() {
                        None => vec![u8::MAX; output.bytes.len()],
                        Some(_) if outcome.is_loose || matches!(output.value, Scalar::Floats(_)) => continue,
                        Some(known) => known.free().to_bytes_le(),
                    };
                    bits.extend(output.bytes.into_iter().zip(open));
                }
                Some(Reference::Open(OpenBits { bits, lanes: validator.program.wave_size.lanes() as u32 }))
            }
        };
        with_ir(experiment, 0, inputs, run).unwrap_or(Reference::Silent)
    }

    /// Whether the IR leaves open all the `differing` bits of the output at a location.
    pub fn leaves_open(&self, location: &Location, differing: u64) -> bool {
        let Reference::Open(OpenBits { bits, lanes }) = self else { return false };
        let first = match *location {
            Location::Memory { addresses, .. } => Byte::Global(addresses[0]),
            Location::Lds { address } => Byte::Lds(address),
            Location::Scratch { offset, work_item } => Byte::Scratch { item: work_item, address: offset },
            Location::Register { names: [Register::Reg(reg), _], wave, work_item } => {
                Byte::of_register(reg, work_item.unwrap_or(wave * lanes))
            }
            _ => return false,
        };
        let mut bytes = first.span(8 - differing.leading_zeros() / 8).zip(differing.to_le_bytes());
        bytes.all(|(byte, differing)| differing & !bits.get(&byte).copied().unwrap_or(0) == 0)
    }
}

impl Conformance {
    /// Holds one side against its own IR. `execute` runs that side, and must keep its first workgroup.
    pub(crate) fn of(
        experiment: &Experiment,
        side: usize,
        inputs: &Inputs,
        execute: impl FnOnce() -> Execution,
    ) -> Option<Conformance> {
        with_ir(experiment, side, inputs, |validator, inputs| {
            let outcome = validator.interpret(inputs, None, BUDGET).0.ok()?;
            let execution = execute();
            let is_right = execution.fault.is_none() && Outputs::new(validator, inputs, &outcome).hold(&execution).wrong == 0;
            Some(if is_right { Conformance::Allowed } else { Conformance::Miscompiled })
        })
    }
}
