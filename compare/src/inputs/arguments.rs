//! The explicit arguments of a kernel: where each lies, and what it holds in a trial.

use wavesim_isa::{Argument, ArgumentKind, Program};

use super::plan::{Contents, LDS_BYTES, Plan, Region, Slot};
use super::trial::{Trial, show_word};
use super::types;
use super::usage::{Origin, UsageAnalysis, Uses};
use super::values::{Value, position};
use crate::error::{Error, Result};
use crate::spec::{Arg, Array, Element, LaunchSpec};

/// This is far above what any runtime passes. It keeps a damaged file from asking for gigabytes.
const MOST_KERNARG_BYTES: u32 = 1 << 20;

/// The explicit arguments that the metadata lists, if it lists any.
fn explicit(program: &Program) -> Option<Vec<Argument>> {
    let arguments = program.metadata()?.arguments.iter();
    let arguments: Vec<_> =
        arguments.filter(|argument| !matches!(argument.kind, ArgumentKind::Hidden(_))).cloned().collect();
    // An empty list proves nothing: reduced MIR lists no arguments, and still loads some.
    (!arguments.is_empty()).then_some(arguments)
}

/// Infers the arguments of a kernel that has no metadata. One that the user gives takes its size from its value.
/// The rest become pointers or 32-bit values, according to how the code uses them.
fn inferred(analysis: &UsageAnalysis, spec: &LaunchSpec) -> Vec<Argument> {
    let fields = analysis.fields(&Origin::Kernarg).map(|(offset, _)| offset.saturating_add(4).max(0) as u32);
    let end = fields.filter(|&end| end <= MOST_KERNARG_BYTES).max().unwrap_or(0);
    let given = spec.args.keys().chain(spec.dump.keys()).filter_map(|key| key.parse::<u8>().ok());
    let count = given.max().map_or(0, |last| usize::from(last) + 1);
    let usage = |offset: u32| analysis.inputs.get(&Origin::Kernarg.field(offset as i32));
    let mut arguments: Vec<Argument> = Vec::new();
    let mut offset = 0_u32;
    while offset < end || arguments.len() < count {
        let aligned = offset.next_multiple_of(8);
        let uses = |offset| usage(offset).map_or(Uses::empty(), |usage| usage.uses);
        let unused = |offset| uses(offset).is_empty() && usage(offset).is_none_or(|usage| usage.constants.is_empty());
        let points = uses(aligned + 4).contains(Uses::POINTER) || usage(aligned).or(usage(aligned + 4)).is_none();
        let (size, kind) = match spec.args.get(&arguments.len().to_string()) {
            Some(Arg::Scalar { element, .. }) => (element.bytes() as u32, ArgumentKind::Value),
            Some(_) => (8, ArgumentKind::Pointer),
            None if points && (aligned == offset || unused(offset & !3) && aligned < end) => (8, ArgumentKind::Pointer),
            None => (4, ArgumentKind::Value),
        };
        offset = offset.next_multiple_of(size);
        arguments.push(Argument { name: None, type_name: None, offset, size, kind, promises: Default::default() });
        offset += size;
    }
    arguments
}

impl Plan {
    pub(super) fn add_arguments(&mut self, programs: &[&Program], spec: &LaunchSpec) -> Result<()> {
        let lists: Vec<Vec<Argument>> = programs.iter().filter_map(|program| explicit(program)).collect();
        if let [first, second] = lists.as_slice()
            && first.iter().zip(second).any(|(a, b)| (a.offset, a.size) != (b.offset, b.size))
        {
            self.unjudged = Some("the kernels declare different arguments, and both were given the same bytes".into());
        }
        let longest = lists.into_iter().reduce(|first, second| if second.len() > first.len() { second } else { first });
        self.has_metadata = longest.is_some();
        let mut arguments = longest.unwrap_or_else(|| inferred(&self.analysis, spec));
        // BEFORE is the specification, so what only AFTER is promised does not hold.
        for (argument, own) in arguments.iter_mut().zip(explicit(programs[0]).unwrap_or_default()) {
            argument.promises = own.promises;
        }
        if arguments.iter().any(|argument| argument.offset.saturating_add(argument.size) > MOST_KERNARG_BYTES) {
            return Err(Error::Usage(format!("the metadata has more than {MOST_KERNARG_BYTES} bytes of arguments")));
        }
        let names: Vec<Option<&str>> = arguments.iter().map(|argument| argument.name.as_deref()).collect();
        let mut given = vec![None; arguments.len()];
        for (key, arg) in &spec.args {
            if given[position(key, &names)?].replace(arg).is_some() {
                return Err(Error::Usage(format!("argument `{key}` is given both by name and by position")));
            }
        }
        let descriptors = programs.iter().filter_map(|program| program.descriptor());
        let fixed_lds = descriptors.map(|descriptor| descriptor.lds_bytes).max().unwrap_or(0);
        let sharers =
            arguments.iter().filter(|argument| matches!(argument.kind, ArgumentKind::DynamicLds { .. })).count();
        let by_default = (16 * self.group_size()).max(4096) * sharers as u32;
        let lds_share = spec.lds.unwrap_or(by_default.min(LDS_BYTES.saturating_sub(fixed_lds))) / sharers.max(1) as u32;
        let mut lds_end = fixed_lds;
        let type_names = types::type_names(&programs[0].name, &arguments);
        for (index, (argument, given)) in arguments.iter().zip(given).enumerate() {
            let label =
                argument.name.as_ref().map_or(format!("argument {index}"), |name| format!("argument {index} ({name})"));
            let contents = match argument.kind {
                ArgumentKind::DynamicLds { align } => lds_argument(&mut lds_end, align, lds_share & !15, given),
                _ => self.argument(index, argument, type_names[index].as_deref(), &label, given)?,
            };
            self.slots.push(Slot { label, offset: argument.offset, size: argument.size, contents });
        }
        let smallest = programs.iter().filter_map(|program| Some(program.descriptor()?.lds_bytes)).min();
        let for_arguments = if sharers > 0 { lds_end - smallest.unwrap_or(0) } else { 0 };
        self.lds_bytes = spec.lds.unwrap_or(0).max(for_arguments);
        if sharers > 0 && !is_opencl_workspace(&arguments) {
            self.passed_lds = Some(fixed_lds..lds_end.clamp(fixed_lds, LDS_BYTES.max(fixed_lds)));
            self.varies = true;
        }
        self.argument_names = arguments.into_iter().map(|argument| argument.name).collect();
        Ok(())
    }

    /// The array that the user gave for a pointer, if any. It is an error if the kernel would misread its type.
    fn given_array(
        &mut self,
        label: &str,
        type_name: Option<&str>,
        pointer: &Origin,
        given: Option<&Arg>,
    ) -> Result<Option<Array>> {
        let Some(Arg::Array(array)) = given else { return Ok(None) };
        let what = array.file.as_ref().map_or("its array".to_owned(), |path| path.display().to_string());
        let notes = types::check_array(label, &what, array, type_name, self.analysis.of(&pointer.data()));
        self.notes.extend(notes.map_err(Error::Usage)?);
        Ok(Some(array.clone()))
    }

    /// Decides what an argument holds, and places its buffer if it has one.
    fn argument(
        &mut self,
        index: usize,
        argument: &Argument,
        type_name: Option<&str>,
        label: &str,
        given: Option<&Arg>,
    ) -> Result<Contents> {
        let declared = argument.type_name.as_deref().and_then(Element::of_source_type);
        let high = Origin::Kernarg.field(argument.offset as i32 + 4);
        let fixed = |bytes: &[u8], arg: &Arg| match bytes.len() == argument.size as usize {
            true => Ok(Contents::Fixed { bytes: bytes.to_vec(), text: arg.to_string(), given: true }),
            false if argument.kind == ArgumentKind::Pointer => {
                Err(Error::Usage(format!("{label} is a pointer, but `{arg}` is a scalar; give it like f32[1024]")))
            }
            false => Err(Error::Usage(format!("{label} has {} bytes, but `{arg}` has {}", argument.size, bytes.len()))),
        };
        // Some producers pass a pointer as a 64-bit value.
        let used_as_pointer = argument.size == 8 && self.analysis.of(&high).uses.contains(Uses::POINTER);
        match (given, argument.kind == ArgumentKind::Pointer || used_as_pointer) {
            (Some(arg @ Arg::Scalar { element, bits }), _) => {
                self.notes.extend(types::misread_scalar(label, *element, *bits, type_name));
                fixed(&bits.to_le_bytes()[..element.bytes()], arg)
            }
            (_, true) | (Some(Arg::Buffer { .. }), false) if argument.size == 8 => {
                let array = self.given_array(label, type_name, &high, given)?;
                let view = array.as_ref().and_then(|array| array.view);
                let mut region =
                    self.region(label.to_owned(), high, declared, array.map(Arg::Array).as_ref().or(given))?;
                region.given = given.map(Arg::to_string);
                (region.buffer.index, region.buffer.name) = (Some(index), argument.name.clone());
                match view {
                    Some(view) => self.place_view(region, view)?,
                    None => self.place(region)?,
                }
                Ok(Contents::Pointer(self.pointer_argument(argument, type_name, given.is_some())))
            }
            (Some(arg @ Arg::Buffer { .. }), _) => {
                Err(Error::Usage(format!("{label} is a value of {} bytes, but `{arg}` is a buffer", argument.size)))
            }
            (Some(Arg::File(path)), _) => Err(Error::unread(path)),
            (Some(arg @ Arg::Array(array)), _) => fixed(&array.bytes, arg),
            (None, _) => {
                for offset in (argument.offset.next_multiple_of(4) + 4..argument.offset + argument.size).step_by(4) {
                    let name = format!("the pointer at byte {} of {label}", offset - 4 - argument.offset);
                    self.add_pointer(Origin::Kernarg.field(offset as i32), name)?;
                }
                self.varies = true;
                // A byte of no known type is a flag if it is compared with nothing but 0 and 1.
                let constants = &self.analysis.of(&Origin::Kernarg.field(argument.offset as i32 & !3)).constants;
                let is_flag = declared.is_none() && constants.last().is_some_and(|&greatest| greatest < 2);
                Ok(Contents::Chosen { declared, boolean: argument.size == 1 && (type_name == Some("bool") || is_flag) })
            }
        }
    }
}

/// Whether the LDS arguments are OpenCL's `local` ones, which the host can neither fill nor read. Only OpenCL gives
/// the names of types. A kernel with no pointer to global memory has nowhere else to put its results.
fn is_opencl_workspace(arguments: &[Argument]) -> bool {
    arguments.iter().any(|argument| argument.kind == ArgumentKind::Pointer && argument.type_name.is_some())
}

/// Allocates the LDS that an argument points to.
fn lds_argument(end: &mut u32, align: u32, share: u32, given: Option<&Arg>) -> Contents {
    let size = match given {
        Some(Arg::Buffer { element, len, .. }) => len.saturating_mul(element.bytes() as u64),
        Some(Arg::Scalar { bits, .. }) => *bits,
        _ => share.into(),
    };
    let start = end.checked_next_multiple_of(align.max(1)).unwrap_or(u32::MAX);
    *end = start.saturating_add(size.try_into().unwrap_or(u32::MAX));
    Contents::Fixed { bytes: start.to_le_bytes().into(), text: format!("{size} bytes of LDS"), given: given.is_some() }
}

impl Trial<'_> {
    /// Builds the kernarg segment, and appends a description of each argument to `values`.
    pub(super) fn kernarg(&self, values: &mut Vec<Value>) -> Vec<u8> {
        let slots = &self.plan.slots;
        let mut kernarg = vec![0; slots.iter().map(|slot| slot.offset + slot.size).max().unwrap_or(0) as usize];
        for slot in slots {
            let region = self.plan.region_of(&Origin::Kernarg.field(slot.offset as i32 + 4));
            let (bytes, value, given) = match (&slot.contents, region) {
                (Contents::Fixed { bytes, text, given }, _) => (bytes.clone(), text.clone(), *given),
                (Contents::Chosen { declared, boolean }, _) => {
                    let (bytes, text) = self.by_value(slot, *declared, *boolean);
                    (bytes, text, false)
                }
                (Contents::Pointer(_), Some(region @ Region { given, .. })) => {
                    (self.address(region).to_le_bytes().into(), self.describe(region), given.is_some())
                }
                (Contents::Pointer(_), None) => unreachable!("a pointer argument has a region"),
            };
            let place = &mut kernarg[slot.offset as usize..][..slot.size as usize];
            place.iter_mut().zip(bytes).for_each(|(byte, value)| *byte = value);
            values.push(Value { name: slot.label.clone(), value, given });
        }
        kernarg
    }

    /// Chooses a scalar or a struct that is passed by value, and returns its bytes and its description.
    fn by_value(&self, slot: &Slot, declared: Option<Element>, boolean: bool) -> (Vec<u8>, String) {
        let origin = |offset: u32| Origin::Kernarg.field(offset as i32 & !3);
        let usage = self.plan.analysis.of(&origin(slot.offset));
        if slot.size < 4 {
            let own = Origin::Kernarg.field(slot.offset as i32);
            let guess = if slot.size == 2 { usage.uses.as_half().float().unwrap_or(Element::U16) } else { Element::U8 };
            let element = declared.unwrap_or(guess);
            let bits = match element {
                _ if boolean => u64::from(self.params.is_typical() || self.params.draw(own.key()) & 1 == 1),
                _ if element.is_float() => self.stream(&own, Some(element), Uses::empty()).word(0),
                _ if usage.uses.intersects(Uses::STRUCTURE | Uses::GUARD) => {
                    self.scalar(&origin(slot.offset), None).into()
                }
                _ => self.scalar(&own, Some(element)).into(),
            } & element.mask();
            return (bits.to_le_bytes().into(), Arg::Scalar { element, bits }.to_string());
        }
        let offsets = (slot.offset..slot.offset + slot.size).step_by(4);
        let words: Vec<u32> = match declared {
            Some(Element::F64) => offsets.map(|offset| self.half_of_double(offset)).collect(),
            _ => offsets.map(|offset| self.scalar(&origin(offset), declared.filter(|e| e.bytes() <= 4))).collect(),
        };
        let scalar = |element: Element, bits| Arg::Scalar { element, bits }.to_string();
        let whole = declared.or(usage.uses.float()).filter(|element| element.bytes() == slot.size as usize);
        let text = match words[..] {
            [word] => scalar(whole.unwrap_or(Element::I32), word.into()),
            [low, high] => scalar(whole.unwrap_or(Element::I64), u64::from(high) << 32 | u64::from(low)),
            _ => self.describe_struct(slot, &words),
        };
        (words.iter().flat_map(|word| word.to_le_bytes()).collect(), text)
    }

    fn half_of_double(&self, offset: u32) -> u32 {
        let bits = self.stream(&Origin::Kernarg.field(offset as i32 & !7), Some(Element::F64), Uses::empty()).word(0);
        (bits >> (8 * (offset & 4))) as u32
    }

    fn describe_struct(&self, slot: &Slot, words: &[u32]) -> String {
        const SHOWN: usize = 12;
        let members = words.iter().zip((slot.offset as i32..).step_by(4)).filter_map(|(&word, offset)| {
            match [offset, offset + 4].map(|offset| self.pointer(&Origin::Kernarg.field(offset))) {
                [Some(_), _] => None,
                [_, Some(_)] => Some("pointer".to_owned()),
                _ => Some(show_word(word, self.plan.analysis.of(&Origin::Kernarg.field(offset)).uses)),
            }
        });
        let mut members: Vec<String> = members.take(SHOWN + 1).collect();
        if let Some(last) = members.get_mut(SHOWN) {
            *last = "...".into();
        }
        format!("{{{}}}", members.join(", "))
    }
}
