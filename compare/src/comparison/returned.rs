//! What a function or a shader hands back to its caller: its results in the active lanes, and the caller's scratch.

use std::collections::BTreeMap;
use std::ops::Range;

use wavesim_isa::signature::{Home, Scalar, ScalarType, Signature};
use wavesim_isa::{CallingConvention, File, Part, Reg};
use wavesim_sim::exec::Execution;
use wavesim_sim::{Launch, Preset};

use super::outputs::{Sample, Trial};
use super::result::Location;
use crate::inputs::{Call, active_lanes, preset_scalar};
use crate::spec::{Element, Register};

/// A result, or up to 64 bits of one.
pub struct Field<Place> {
    pub place: Place,
    pub element: Element,
    /// The bits that are not padding.
    pub mask: u64,
}

#[derive(Default)]
pub struct Returned {
    pub registers: Vec<Field<Reg>>,
    /// The registers that may hold results or temporaries, in a function that has no signature.
    pub possible_registers: Vec<Field<Reg>>,
    /// The scratch that belongs to the caller.
    callers_scratch: Range<u32>,
    /// The objects in that scratch whose types are known, and the offsets of their fields.
    objects: Vec<Range<u32>>,
    fields: Vec<Field<u32>>,
}

impl Returned {
    /// The registers that a signature returns.
    pub fn of_signature(signature: &Signature) -> Returned {
        Returned { registers: signature.results.iter().flat_map(register_fields).collect(), ..Returned::default() }
    }

    /// The scratch that belongs to the caller in a launch. The user may have moved the stack pointer of a function.
    pub fn live_scratch(&self, launch: &Launch) -> Range<u32> {
        let Range { start, end } = self.callers_scratch;
        let stack_pointer = preset_scalar(launch, CallingConvention::DEFAULT.stack_pointer.first);
        start..stack_pointer.filter(|_| start == 0 && end > 0).map_or(end, |given| given as u32)
    }

    /// Adds the scratch that a call sets aside for the caller.
    pub fn add_scratch(&mut self, call: &Call) {
        self.callers_scratch = call.callers_scratch.clone();
        let arguments = call.signature.iter().flat_map(|signature| signature.arguments.iter().enumerate());
        for (position, argument) in arguments.filter(|(_, argument)| argument.ty == ScalarType::SCRATCH_POINTER) {
            let (Some(pointee), Some(object)) = (&argument.pointee, call.objects.get(&position)) else { continue };
            self.objects.push(object.clone());
            for (offset, ty) in pointee.fields() {
                let pieces = pieces(ty, ty.bits()).zip((object.start + offset..).step_by(8));
                self.fields.extend(pieces.map(|((element, mask), place)| Field { place, element, mask }));
            }
        }
    }
}

/// Cuts the low `bits` of a scalar into pieces of at most 64, each with the type to show it in and its mask.
fn pieces(ty: ScalarType, bits: u32) -> impl Iterator<Item = (Element, u64)> {
    (0..bits).step_by(64).map(move |first| {
        let width = (bits - first).min(64);
        let ty = if width == ty.bits() { ty } else { ScalarType::Int(width) };
        (Element::of_scalar(ty), u64::MAX >> (64 - width))
    })
}

fn register_fields(result: &Scalar) -> impl Iterator<Item = Field<Reg>> + '_ {
    pieces(result.ty, result.defined_bits()).zip(result.homes.chunks(2)).filter_map(|((element, mask), homes)| {
        let Home::Register(reg) = homes[0] else { return None };
        let is_low_half = element.bytes() == 2 && reg.file == File::Vector && reg.part == Part::Whole;
        let place = Reg { dwords: homes.len() as u8, part: if is_low_half { Part::Lo } else { reg.part }, ..reg };
        Some(Field { place, element, mask })
    })
}

impl Trial<'_> {
    /// Compares what one wave returns.
    pub(super) fn compare_returned(&mut self, returned: &Returned, executions: [&Execution; 2], wave: usize) {
        let Some(group) = &executions[0].first_group else { return };
        // A shader may also discard lanes, and what those hold does not matter.
        let active = active_lanes(&self.inputs.launch) & group.waves[wave].exec();
        let (lanes, items) = (self.lanes(), self.inputs.launch.group_size() as usize);
        let active_items =
            (wave * lanes..items.min((wave + 1) * lanes)).filter(|item| active >> (item % lanes) & 1 == 1);
        let samples = |field: &Field<Reg>| {
            let &Field { place, element, mask } = field;
            let is_vector = place.file == File::Vector;
            active_items.clone().take(if is_vector { lanes } else { 1 }).map(move |item| {
                let (names, work_item) = ([Register::Reg(place); 2], is_vector.then_some(item as u32));
                Sample {
                    location: Location::Register { names, wave: wave as u32, work_item },
                    element,
                    lanes,
                    mask,
                    is_of_stores: false,
                }
            })
        };
        for sample in returned.registers.iter().flat_map(samples) {
            self.tally.compared += sample.element.bytes() as u64;
            self.compare_sample([0, 1].map(|side| sample.read(side, executions[side])), sample);
        }
        for field in &returned.possible_registers {
            for sample in samples(field) {
                self.tally.compared += sample.element.bytes() as u64;
                if self.tally.unjudged.is_none()
                    && !self.judge.agree(&sample, executions)
                    && (self.excuse)(&sample).is_none()
                {
                    self.doubt(format!(
                        "{} differs, and with no signature it may be a result or a temporary; name the results with \
                         --live-out, or compare the IR",
                        field.place
                    ));
                }
            }
        }
        self.compare_callers_scratch(returned, executions, wave);
    }

    fn compare_callers_scratch(&mut self, returned: &Returned, executions: [&Execution; 2], wave: usize) {
        let [Some(before), Some(after)] = executions.map(|execution| execution.first_group.as_ref()) else { return };
        let lanes = self.lanes();
        let sample = |offset: u32, lane: usize, element: Element, mask: u64| Sample {
            location: Location::Scratch { offset, work_item: (wave * lanes + lane) as u32 },
            element,
            lanes,
            mask,
            is_of_stores: false,
        };
        for (field, lane) in returned.fields.iter().flat_map(|field| (0..lanes).map(move |lane| (field, lane))) {
            let sample = sample(field.place, lane, field.element, field.mask);
            self.tally.compared += field.element.bytes() as u64;
            self.compare_sample([0, 1].map(|side| sample.read(side, executions[side])), sample);
        }
        let Range { start, end } = returned.live_scratch(&self.inputs.launch);
        let presets = self.inputs.launch.presets.iter().filter_map(|preset| match preset {
            Preset::Scratch(offset, words) => Some((*offset, words)),
            _ => None,
        });
        let presets: BTreeMap<u32, &Vec<u32>> = presets.collect();
        let touched = before.scratch[wave].len().max(after.scratch[wave].len());
        for index in start as usize / 4 * lanes..touched.min(end as usize / 4 * lanes) {
            let values = [before, after].map(|group| group.scratch_dword(wave, index));
            let (offset, item) = ((index / lanes * 4) as u32, wave * lanes + index % lanes);
            let initial = presets
                .get(&offset)
                .map_or_else(|| before.initial_scratch_dword(index), |words| words[item % words.len()]);
            if values != [initial; 2] {
                let is_untyped = |byte: &u32| !returned.objects.iter().any(|object| object.contains(&(offset + byte)));
                let mask = (0..4).filter(is_untyped).fold(0, |mask, byte| mask | 0xff << (8 * byte));
                self.tally.compared += u64::from(u64::count_ones(mask) / 8);
                let values = values.map(|value| u64::from(value) & mask);
                self.compare_sample(values, sample(offset, index % lanes, Element::U32, mask));
            }
        }
    }
}
