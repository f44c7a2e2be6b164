//! The inputs that a search may turn up or down, each with the values that are worth trying for it.

use wavesim_isa::{File, Reg};

use super::data::{float_edges, integer_edges};
use super::params::Random;
use super::plan::{Contents, Plan, Region, Source};
use super::usage::{Cell, Origin, Uses, is_upper_word};
use super::values::Inputs;
use crate::spec::{Bits, Candidate, Element, Input};

/// The most words of one struct that are varied.
const MOST_MEMBERS: usize = 32;
/// A 64-bit size or offset has at most this many bits, since a greater one leaves its buffer.
const WIDEST_SIZE: u64 = 35;

/// One number among the inputs: a scalar, the id of a workgroup, an element of a buffer or all of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dial {
    pub input: Input,
    /// A float type, or an unsigned integer of the input's size.
    pub element: Element,
    pub(super) uses: Uses,
    /// The constants that the programs compare it with.
    constants: Vec<u32>,
}

impl Dial {
    pub fn set(&self, candidate: Candidate, value: u64) -> Candidate {
        // A byte offset stays aligned, as it does in the trials.
        let is_offset = self.uses.contains(Uses::OFFSET) && !self.uses.intersects(Uses::LOOP | Uses::GUARD);
        let value = if is_offset { value & !u64::from(self.uses.alignment() - 1) } else { value };
        candidate.with_bits(self.input, Bits::new(value, self.element.bytes()))
    }

    /// The same kind of number in another place, such as one lane of a register.
    pub fn moved_to(self, input: Input) -> Dial {
        Dial { input, ..self }
    }

    pub fn counts_trips(&self) -> bool {
        self.uses.contains(Uses::LOOP) && !self.element.is_float()
    }

    /// Whether it is one number for the whole launch, and not data.
    pub fn is_scalar(&self) -> bool {
        matches!(self.input, Input::Kernarg(_) | Input::Scalar(_))
    }

    /// The values at which behaviour is likeliest to change.
    pub fn edges(&self) -> Vec<u64> {
        match self.element.is_float() {
            true => float_edges(self.element, &self.constants),
            false => integer_edges(self.element.bytes(), &self.constants),
        }
    }

    /// Any value, with every order of magnitude about as likely as any other.
    pub fn draw(&self, random: &mut Random) -> u64 {
        let bits = 8 * self.element.bytes() as u64;
        if self.element.is_float() {
            let value = match random.below(4) {
                0 => random.pick(&self.edges()),
                1 => random.bits(),
                _ => {
                    let (fraction, scale) = (random.below(1 << 24) as f64 / f64::from(1 << 23) - 1.0, random.below(24));
                    self.element.encode(fraction * f64::from(1 << scale) / 256.0)
                }
            };
            // A compiler is free to quiet a signalling NaN or not.
            let is_nan = self.element.decode(value & self.element.mask()).is_nan();
            return if is_nan { self.element.encode(f64::NAN) } else { value };
        }
        let width = if self.uses.intersects(Uses::STRUCTURE) { bits.min(WIDEST_SIZE) } else { bits };
        match random.below(if self.counts_trips() { 16 } else { 8 }) {
            0 | 1 => random.pick(&self.edges()),
            2 => !random.magnitude(width),
            3 => (1 << random.below(width)) + random.below(3) - 1,
            4..=6 => random.magnitude(width),
            7..=10 => 32 * random.below(9),
            _ => random.magnitude(9),
        }
    }
}

impl Plan {
    /// The scalars, the registers and the whole buffers whose values are chosen, apart from pointers.
    pub fn dials(&self) -> Vec<Dial> {
        let mut dials = Vec::new();
        for slot in &self.slots {
            let Contents::Chosen { declared, boolean: false } = slot.contents else { continue };
            let origin = |offset: u32| Origin::Kernarg.field(offset as i32 & !3);
            let is_one_number = match slot.size {
                8 if declared.is_none() => self.is_low_word(&origin(slot.offset)),
                size => size <= 4 || declared.is_some_and(|element| element.bytes() == size as usize),
            };
            let bytes = if is_one_number && slot.size.is_power_of_two() { slot.size } else { 4 };
            let offsets = (slot.offset..slot.offset + slot.size / bytes * bytes).step_by(bytes as usize);
            let dial = |offset| self.dial(Input::Kernarg(offset), &origin(offset), declared, bytes as usize);
            dials.extend(offsets.take(MOST_MEMBERS).filter_map(dial));
        }
        for reg in self.chosen_registers() {
            let input = if reg.file == File::Vector { Input::Vector(reg.first) } else { Input::Scalar(reg.first) };
            let origin = Origin::Register(Cell::of(reg, 0));
            // The trials know how a descriptor is made, and where in LDS there is room.
            if !self.analysis.of(&origin).uses.intersects(Uses::FORMAT | Uses::RECORDS | Uses::LOCAL) {
                dials.extend(self.dial(input, &origin, None, 4));
            }
        }
        let buffers = self.regions.iter().enumerate();
        dials.extend(buffers.filter_map(|(position, region)| self.dial_of_data(Input::Buffer(position), region)));
        dials
    }

    /// The id of the first workgroup along an axis, if it is free and the code reads it.
    pub fn dial_of_group(&self, axis: usize) -> Option<Dial> {
        let dial = Dial { input: Input::FirstGroup(axis), element: Element::U32, uses: Uses::INDEX, constants: vec![] };
        (self.freedom.grid && self.free_axes[axis]).then_some(dial)
    }

    /// The dials for the element at an address, and for every element of its buffer.
    pub fn dials_at(&self, inputs: &Inputs, address: u64) -> Option<[Dial; 2]> {
        let label = &inputs.buffer_at(address)?.label;
        let (position, region) = self.regions.iter().enumerate().find(|(_, region)| region.buffer.label == *label)?;
        let all = self.dial_of_data(Input::Buffer(position), region)?;
        Some([Dial { input: Input::Global(address & !(all.element.bytes() as u64 - 1)), ..all.clone() }, all])
    }

    /// The registers that a fragment or a function reads, and that neither the user nor the convention fixes.
    pub(super) fn chosen_registers(&self) -> Vec<Reg> {
        let named = self.fragment.iter().flat_map(|fragment| (fragment.named - self.given_registers).iter());
        let arguments = self.call.as_ref().and_then(|call| call.signature.as_ref()).map(|it| it.argument_registers());
        let is_input = |reg: &Reg| {
            self.analysis.inputs.contains_key(&Origin::Register(Cell::of(*reg, 0)))
                && arguments.as_ref().is_none_or(|arguments| arguments.contains(reg))
        };
        named.filter(|reg| is_input(reg) && !self.is_set_by_convention(*reg)).collect()
    }

    /// Whether a word is one half of a pointer.
    pub(super) fn is_in_pointer(&self, origin: &Origin) -> bool {
        self.region_of(origin).is_some() || origin.beside(1).is_some_and(|high| self.region_of(&high).is_some())
    }

    fn is_low_word(&self, origin: &Origin) -> bool {
        let above = origin.beside(1).map_or(Uses::empty(), |high| self.analysis.of(&high).uses);
        is_upper_word(above) || above.contains(Uses::F64_HIGH)
    }

    fn dial_of_data(&self, input: Input, region: &Region) -> Option<Dial> {
        let data = region.pointer.data();
        let usage = self.analysis.of(&data);
        let loaded = usage.narrowest.filter(|_| matches!(region.source, Source::Chosen))?;
        let by_use = if usage.uses.contains(Uses::UPPER) { 8 } else { loaded.min(4) as usize };
        let bytes = region.declared.or(usage.uses.float()).map_or(by_use, Element::bytes);
        self.dial(input, &data, region.declared, bytes).filter(|dial| !dial.uses.contains(Uses::POINTER))
    }

    fn dial(&self, input: Input, origin: &Origin, declared: Option<Element>, bytes: usize) -> Option<Dial> {
        let usage = self.analysis.inputs.get(origin).filter(|_| !self.is_in_pointer(origin))?;
        let used = if bytes == 2 { usage.uses.as_half() } else { usage.uses }.float();
        let floats = declared.into_iter().chain(used).filter(|element| element.is_float());
        let mut types = floats.chain([Element::U8, Element::U16, Element::U32, Element::U64]);
        let constants = if usage.constants.is_empty() { &self.analysis.constants } else { &usage.constants };
        let element = types.find(|element| element.bytes() == bytes)?;
        Some(Dial { input, element, uses: usage.uses, constants: constants.clone() })
    }
}
