//! What the verdict of a comparison rests on: the first difference, or else what the trials covered.

use std::fmt;

use wavesim_compare::comparison::{self as inner, Comparison};
use wavesim_compare::spec;
use wavesim_compare::validation::Conformance;

use super::findings::{Fault, Instruction};
use super::summary::InputValue;
use crate::library::names::ElementType;

/// The first difference that a comparison found, and the trial that showed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The trial, counted from 0.
    pub trial: u32,
    /// That trial's workgroups in the grid.
    pub groups: [u32; 3],
    /// The id of the first of them. The grid also has the earlier ones, which did not run.
    pub first_group: [u32; 3],
    /// That trial's work-items in a workgroup.
    pub block: [u32; 3],
    /// That trial's inputs.
    pub inputs: Vec<InputValue>,
    /// The flags that repeat this run alone, when they are added to the comparison's own.
    pub repeat: Vec<String>,
    /// For each kernel, whether its result is one that its own IR does not allow. It is `None` where no IR tells.
    pub is_miscompiled: [Option<bool>; 2],
    /// What differs.
    pub mismatch: Mismatch,
}

/// The ways in which two kernels can differ on a trial.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// An output has different values. If they are the same, only the second kernel stores there.
    Value(Box<ValueMismatch>),
    /// The second kernel stopped where the first ran to its end.
    Fault(Fault),
}

/// The first element of the outputs that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueMismatch {
    /// Where the element is.
    pub location: Location,
    /// What the first kernel left there.
    pub before: Value,
    /// What the second kernel left there.
    pub after: Value,
    /// How many bytes of all outputs differ on this trial.
    pub bytes: u64,
}

/// Where an output is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// It is in global memory.
    #[non_exhaustive]
    Global {
        /// The argument or the device global that it belongs to.
        buffer: String,
        /// Its offset in bytes from the buffer's address.
        offset: i64,
        /// Its address in the second kernel's run.
        address: u64,
    },
    /// It is shown to a function that is only declared or to inline assembly, or is part of a volatile access.
    #[non_exhaustive]
    SideEffect {
        /// Which value it is, in words.
        what: String,
        /// The work-item's index in its workgroup.
        work_item: u32,
    },
    /// It is in LDS.
    #[non_exhaustive]
    Lds {
        /// Its address.
        address: u32,
    },
    /// It is in the scratch memory of a work-item.
    #[non_exhaustive]
    Scratch {
        /// Its offset in bytes.
        offset: u32,
        /// The work-item's index in its workgroup.
        work_item: u32,
    },
    /// It is in a register at the end of a fragment.
    #[non_exhaustive]
    Register {
        /// The register's name in the first kernel.
        before: String,
        /// Its name in the second, which is another only where a register allocator chose them.
        after: String,
        /// The wave's index in its workgroup.
        wave: u32,
        /// For a VGPR, the work-item's index in its workgroup.
        work_item: Option<u32>,
    },
}

/// What one kernel left in an element of an output. It displays as a number of its type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// The element's type, as far as it is known.
    pub element: ElementType,
    /// Its bits.
    pub bits: u64,
    /// What wrote it last, if anything did.
    pub writer: Option<Writer>,
}

/// An instruction that wrote an output, and the lane in which it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Writer {
    /// The instruction.
    pub instruction: Instruction,
    /// The workgroup's index in the grid.
    pub group: u64,
    /// The wave's index in its workgroup.
    pub wave: u32,
    /// The lane, unless the instruction is scalar.
    pub lane: Option<u32>,
}

/// What the trials of a comparison covered, and the conditions under which its verdict holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// The trials whose outputs were compared.
    pub trials: u32,
    /// The further inputs that were compared, each a trial with some of its values overridden.
    pub variations: u32,
    /// The trials that were set aside because the first kernel did not finish, or has no defined result on them.
    pub trials_discarded: u32,
    /// The trials on which the second kernel matches another legal outcome of the first than the one tried first.
    pub other_outcomes: u32,
    /// The bytes that were compared over all trials.
    pub bytes_compared: u64,
    /// The floats whose bits differ, but which are both NaN or within the tolerance.
    pub floats_tolerated: u64,
    /// The elements that differ only through the sign or payload of a NaN.
    pub nan_dependent: u64,
    /// How much of the first kernel ran.
    pub before: Coverage,
    /// How much of the second kernel ran.
    pub after: Coverage,
    /// What a fragment changes without its being compared. The verdict holds only if later code reads none of it.
    pub assumed_dead: Vec<String>,
    /// A load of the second kernel that goes beyond all that the first touches in its buffer. It is a warning.
    pub stray_load: Option<Instruction>,
    /// Why the outputs are inconclusive, and what would help.
    pub reason: Option<String>,
    /// With [timed writeback](crate::Writeback::Timed), how often the second kernel went wrong.
    pub witness: Option<Witness>,
}

/// How much of one kernel ran in the trials of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The share of its instructions that ran with a lane active, from 0 to 1.
    pub share_executed: f64,
    /// The instructions that the other kernel lacks and that could alter a result, but which never ran.
    pub changed_not_run: Vec<Instruction>,
}

/// The outcomes of trials in which waves were delayed on purpose. These are not the rates that a card would show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// The trials with the right outputs.
    pub right: u32,
    /// The trials with wrong outputs.
    pub wrong: u32,
    /// The trials that went wrong after reading a register that a load had filled only in part.
    pub torn: u32,
    /// A seed with which the first trial fails.
    pub seed: Option<u64>,
}

impl Difference {
    pub(crate) fn of(comparison: &Comparison) -> Option<Self> {
        let inner::Difference { trial, values, groups, first_group, block, repeat, conformance, what, .. } =
            comparison.difference.as_ref()?;
        let mismatch = match what {
            inner::Mismatch::Value(mismatch) => Mismatch::Value(Box::new(ValueMismatch::of(comparison, mismatch))),
            inner::Mismatch::Fault(fault) => Mismatch::Fault(Fault::new(&comparison.after.kernel.program, fault)),
        };
        let inputs = values.iter().map(InputValue::of).collect();
        Some(Self {
            trial: *trial,
            groups: *groups,
            first_group: *first_group,
            block: *block,
            inputs,
            repeat: repeat.clone(),
            is_miscompiled: conformance.map(|side| side.map(|it| it == Conformance::Miscompiled)),
            mismatch,
        })
    }
}

impl ValueMismatch {
    fn of(comparison: &Comparison, mismatch: &inner::ValueMismatch) -> Self {
        let [before, after] = [0, 1].map(|side| Value {
            element: mismatch.element.into(),
            bits: mismatch.values[side],
            writer: mismatch.writers[side].map(|writer| Writer::of(&comparison.runs()[side].kernel.program, writer)),
        });
        Self { location: Location::of(&mismatch.location), before, after, bytes: mismatch.bytes }
    }
}

impl Location {
    pub(super) fn of(location: &inner::Location) -> Self {
        match location.clone() {
            inner::Location::Memory { addresses: [_, address], buffer, offset } => {
                Location::Global { buffer, offset, address }
            }
            inner::Location::SideEffect { stream, what, index } => Location::SideEffect {
                what: wavesim_compare::describe_side_effect(&stream, &what, &index),
                work_item: stream.work_item,
            },
            inner::Location::Lds { address } => Location::Lds { address },
            inner::Location::Scratch { offset, work_item } => Location::Scratch { offset, work_item },
            inner::Location::Register { names: [before, after], wave, work_item } => {
                Location::Register { before: before.to_string(), after: after.to_string(), wave, work_item }
            }
        }
    }
}

impl Writer {
    pub(super) fn of(program: &wavesim_isa::Program, inner::Writer { at, group, wave, lane }: inner::Writer) -> Self {
        Self { instruction: Instruction::at(program, at), group, wave, lane }
    }
}

impl Value {
    /// The number that the bits stand for. A 64-bit integer may be rounded.
    pub fn to_f64(&self) -> f64 {
        spec::Element::from(self.element).decode(self.bits)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spec::Element::from(self.element).show(self.bits))
    }
}

impl Evidence {
    pub(crate) fn of(comparison: &Comparison) -> Self {
        let evidence = &comparison.evidence;
        let [before, after] = [0, 1].map(|side| {
            let at = |&index: &usize| Instruction::at(&comparison.runs()[side].kernel.program, index);
            let changed_not_run = evidence.changed_not_run[side].iter().map(at).collect();
            Coverage { share_executed: evidence.share_executed(side), changed_not_run }
        });
        Self {
            trials: evidence.trials,
            variations: evidence.variations,
            trials_discarded: evidence.discarded,
            other_outcomes: evidence.other_outcomes,
            bytes_compared: evidence.bytes_compared,
            floats_tolerated: evidence.tolerated,
            nan_dependent: evidence.nan_dependent,
            before,
            after,
            assumed_dead: comparison.assumed_dead.clone(),
            stray_load: evidence
                .stray_load
                .as_ref()
                .map(|load| Instruction::at(&comparison.after.kernel.program, load.at)),
            reason: comparison.reason.clone(),
            witness: (comparison.witness).map(|inner::Witness { right, wrong, torn, seed }| Witness {
                right,
                wrong,
                torn,
                seed,
            }),
        }
    }
}
