//! Puts a candidate's overrides into words, and names what is unusual about them.

use wavesim_isa::Reg;

use super::freedom::WIDEST_ACCESS;
use super::plan::{Contents, Plan};
use super::trial::show_word;
use super::usage::{Cell, Origin, Uses};
use super::values::Inputs;
use crate::spec::{Arg, Bits, Candidate, Element, Input};

/// A size, a stride or an index is huge from here on.
const HUGE: u64 = 1 << 16;

/// Something that an input needs in order to show a difference, and that its author may know never to happen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusual {
    /// The pointers with these names lead into one buffer.
    Overlap([String; 2]),
    /// The pointer with this name is a multiple of no greater power of two.
    Misaligned {
        name: String,
        align: u32,
    },
    /// Only a part of a grid of this size runs, from the workgroup with this id.
    PartOfGrid {
        first: [u32; 3],
        grid: [u32; 3],
    },
    /// The workgroup does not have its usual size.
    Block {
        size: [u32; 3],
        usual: [u32; 3],
    },
    /// The input with this name is a size, a stride or an index.
    Huge {
        name: String,
        value: u64,
    },
    PartialExec(u64),
    /// Lanes have one address in this register.
    SharedAddress(Reg),
}

impl Plan {
    /// What is unusual about the `inputs` that a candidate stands for.
    pub fn unusual(&self, candidate: &Candidate, inputs: &Inputs) -> Vec<Unusual> {
        let launch = &inputs.launch;
        let mut found: Vec<Unusual> =
            self.overlaps(inputs).map(|pair| Unusual::Overlap(pair.map(|pointing| pointing.label))).collect();
        found.extend(self.misaligned_pointers(inputs));
        if self.freedom.grid && launch.grid() != launch.groups {
            found.push(Unusual::PartOfGrid { first: launch.first_group, grid: launch.grid() });
        }
        if candidate.overrides.keys().any(|input| matches!(input, Input::Block(_))) && launch.block != self.block {
            found.push(Unusual::Block { size: launch.block, usual: self.block });
        }
        let (exec, all) = (super::active_lanes(launch), self.wave_size.all_lanes());
        if self.freedom.exec && exec & all != all {
            found.push(Unusual::PartialExec(exec));
        }
        for (&input, &Bits { value, .. }) in &candidate.overrides {
            let (name, origin) = self.identify(inputs, input);
            let uses = self.analysis.of(&origin).uses;
            let is_size = uses.intersects(Uses::ADDRESS | Uses::LOOP | Uses::GUARD) && !uses.intersects(Uses::FLOAT);
            match input {
                Input::Vector(index) if uses.intersects(Uses::ADDRESS) && !self.is_huge_size(&origin, value) => {
                    found.push(Unusual::SharedAddress(Reg::vector(index, 1)));
                }
                _ if is_size && self.is_huge_size(&origin, value) => found.push(Unusual::Huge { name, value }),
                _ => {}
            }
        }
        found.dedup();
        found
    }

    pub fn has_misaligned_pointer(&self, inputs: &Inputs) -> bool {
        self.misaligned_pointers(inputs).next().is_some()
    }

    fn misaligned_pointers(&self, inputs: &Inputs) -> impl Iterator<Item = Unusual> {
        let pointers = self.pointings(inputs).into_iter().filter(|_| self.is_kernel);
        let misaligned = pointers.filter(|at| !at.address.is_multiple_of(WIDEST_ACCESS.into()));
        misaligned.map(|at| Unusual::Misaligned { name: at.label, align: 1 << at.address.trailing_zeros() })
    }

    fn is_huge_size(&self, origin: &Origin, value: u64) -> bool {
        value >= HUGE && !self.is_in_pointer(origin)
    }

    /// The name of an input for reports, and its name in the analysis of how it is used.
    pub(super) fn identify(&self, inputs: &Inputs, input: Input) -> (String, Origin) {
        let data_at = |address: u64| {
            let buffer = inputs.buffer_at(address)?;
            let region = self.regions.iter().find(|region| region.buffer.label == buffer.label);
            Some((buffer, region.map_or(Origin::Untraced, |region| region.pointer.data())))
        };
        let found = match input {
            Input::Kernarg(offset) => {
                let slot = self.slots.iter().find(|slot| (slot.offset..slot.offset + slot.size).contains(&offset));
                slot.map(|slot| (slot.label.clone(), Origin::Kernarg.field(offset as i32 & !3)))
            }
            Input::Buffer(position) => (inputs.buffers.get(position).and_then(|buffer| data_at(buffer.address)))
                .map(|(buffer, data)| (format!("every element of {}", buffer.label), data)),
            Input::Global(address) => data_at(address).map(|(buffer, data)| {
                (format!("byte {} of {}", address.wrapping_sub(buffer.address) as i64, buffer.label), data)
            }),
            Input::Lds(address) => Some((format!("LDS at {address:#x}"), Origin::Lds)),
            Input::Scalar(code) => Some((input.to_string(), Origin::Register(Cell::Scalar(code)))),
            Input::Vector(index) => Some((input.to_string(), Origin::Register(Cell::Vector(index)))),
            Input::Lane(index, item) => {
                Some((format!("v{index} of work-item {item}"), Origin::Register(Cell::Vector(index))))
            }
            _ => None,
        };
        found.unwrap_or_else(|| (input.to_string(), Origin::Kernarg.data().data()))
    }

    /// Brings the descriptions of the inputs up to date with the overrides.
    pub(super) fn describe_overrides(&self, base: &Inputs, candidate: &Candidate, inputs: &mut Inputs) {
        for slot in &self.slots {
            let bytes = slot.offset as usize..(slot.offset + slot.size) as usize;
            let new = &inputs.launch.kernarg[bytes.clone()];
            let text = match slot.contents {
                _ if *new == base.launch.kernarg[bytes] => continue,
                Contents::Chosen { declared, .. } => self.describe_by_value(slot, declared, new),
                _ => describe_pointer(inputs, Bits::from_bytes(new).value),
            };
            inputs.describe(slot.label.clone(), text);
        }
        for (&input, &bits) in &candidate.overrides {
            let (name, origin) = self.identify(inputs, input);
            let uses = self.analysis.of(&origin).uses;
            let text = match (input, uses.float().filter(|float| float.bytes() == bits.bytes)) {
                (Input::FirstGroup(_) | Input::Groups(_) | Input::LaterGroups(_) | Input::Block(_), _) => continue,
                (Input::Kernarg(_), _) => continue,
                (Input::Exec, _) => format!("{:#x}", bits.value),
                (_, Some(element)) => Arg::Scalar { element, bits: bits.value }.to_string(),
                (Input::Scalar(_) | Input::Vector(_) | Input::Lane(..), _) => show_word(bits.value as u32, uses),
                _ => format!("u{}:{bits}", 8 * bits.bytes),
            };
            // The argument of a function is listed under its own name, followed by its register.
            inputs.values.retain(|value| !value.name.ends_with(&format!(" ({name})")));
            inputs.describe(name, text);
        }
    }

    fn describe_by_value(&self, slot: &super::plan::Slot, declared: Option<Element>, bytes: &[u8]) -> String {
        let used = self.analysis.of(&Origin::Kernarg.field(slot.offset as i32)).uses.float();
        let mut types = declared.into_iter().chain(used).chain([Element::U8, Element::U16, Element::I32, Element::I64]);
        match types.find(|element| element.bytes() == bytes.len()) {
            Some(element) => Arg::Scalar { element, bits: Bits::from_bytes(bytes).value }.to_string(),
            None => {
                let words: Vec<String> = bytes.chunks(4).map(|word| Bits::from_bytes(word).to_string()).collect();
                format!("{{{}}}", words.join(", "))
            }
        }
    }
}

fn describe_pointer(inputs: &Inputs, address: u64) -> String {
    match inputs.buffer_at(address).map(|buffer| (address.wrapping_sub(buffer.address) as i64, &buffer.label)) {
        Some((0, label)) => format!("the buffer of {label}"),
        Some((offset, label)) => format!("{address:#x}, at byte {offset} of the buffer of {label}"),
        None => format!("{address:#x}"),
    }
}
