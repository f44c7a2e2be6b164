//! The pointer arguments of a kernel or a function, and where they point on one input.

use wavesim_isa::File;
use wavesim_isa::signature::{Scalar, ScalarType};

use super::freedom::Pointer;
use super::overrides::argument_value;
use super::plan::Plan;
use super::usage::Origin;
use super::values::{Inputs, REACH};
use crate::spec::{Bits, Candidate, Input};

/// Two pointers into LDS count as overlapping if they are nearer than this. The trials keep them further apart.
const NEAR_IN_LDS: u64 = 256;

/// A pointer argument and its value. For a function, that is the value in the first work-item.
#[derive(Clone)]
pub(super) struct Pointing {
    pub label: String,
    pub pointer: Pointer,
    pub address: u64,
    pub is_in_lds: bool,
    /// Whether the code stores through it.
    pub is_written: bool,
    /// Its place in the kernarg segment, or its registers from the lowest.
    inputs: Vec<Input>,
}

impl Pointing {
    /// Overrides the pointer.
    pub fn point(&self, candidate: Candidate, address: u64) -> Candidate {
        match self.inputs[..] {
            [whole @ Input::Kernarg(_)] => candidate.with_bits(whole, Bits::new(address, 8)),
            _ => {
                self.inputs.iter().zip([0, 32]).fold(candidate, |all, (&word, shift)| all.with(word, address >> shift))
            }
        }
    }

    fn is_near(&self, other: &Pointing) -> bool {
        let reach = if self.is_in_lds { NEAR_IN_LDS } else { REACH };
        self.is_in_lds == other.is_in_lds && self.address.abs_diff(other.address) < reach
    }
}

impl Plan {
    /// The pointer arguments that the user did not give.
    pub(super) fn pointings(&self, inputs: &Inputs) -> Vec<Pointing> {
        let of_kernel = self.kernel_arguments().zip(&self.slots).filter_map(|(argument, slot)| {
            Some(Pointing {
                pointer: argument.pointer.filter(|_| !argument.is_fixed)?,
                label: slot.label.clone(),
                address: inputs.read(Input::Kernarg(slot.offset), 8)?.value,
                is_in_lds: false,
                is_written: self.analysis.of(&self.region_at(slot.offset)?.pointer.data()).is_written,
                inputs: vec![Input::Kernarg(slot.offset)],
            })
        });
        let signature = self.call.as_ref().and_then(|call| call.signature.as_ref());
        let parameters = signature.into_iter().flat_map(|signature| &signature.arguments);
        of_kernel.chain(parameters.filter_map(|parameter| self.pointing_of(parameter, inputs))).collect()
    }

    fn pointing_of(&self, parameter: &Scalar, inputs: &Inputs) -> Option<Pointing> {
        let is_in_lds = parameter.ty == ScalarType::LDS_POINTER;
        let is_given = parameter.registers().any(|reg| self.given_registers.touches(reg));
        if is_given || !is_in_lds && !parameter.ty.is_global_pointer() {
            return None;
        }
        let data = if is_in_lds { Origin::Lds } else { Origin::of_home(*parameter.homes.get(1)?).data() };
        let words = parameter.registers().map(|reg| match reg.file {
            File::Scalar => Input::Scalar(reg.first),
            File::Vector => Input::Lane(reg.first, 0),
        });
        Some(Pointing {
            label: parameter.name.clone(),
            pointer: self.pointer_parameter(parameter),
            address: argument_value(&inputs.launch, parameter, 0).filter(|_| !parameter.homes.is_empty())?,
            is_in_lds,
            is_written: self.analysis.of(&data).is_written,
            inputs: words.collect(),
        })
    }

    /// The pairs of pointer arguments that are near enough for an index to lead from one to the other.
    pub(super) fn overlaps(&self, inputs: &Inputs) -> impl Iterator<Item = [Pointing; 2]> + use<> {
        let all = self.pointings(inputs);
        let pairs = (0..all.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let near: Vec<[usize; 2]> = pairs.filter(|&[a, b]| all[a].is_near(&all[b])).collect();
        near.into_iter().map(move |pair| pair.map(|at| all[at].clone()))
    }
}
