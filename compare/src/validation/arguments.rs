//! Where a launch has the arguments of the IR: in the kernarg segment, or in registers and on the stack.

use std::ops::Range;

use num_bigint::BigUint;
use wavesim_isa::signature::{self, Extension, Home, Signature};
use wavesim_isa::{ArgumentKind, CallingConvention, File, ImplicitInput, Program, Reg};
use wavesim_llvm::ir::{self, Function, ScalarType};
use wavesim_meaning::{Bits, ImplicitInputs, Scalar, Value, WorkItem, scalar_types};
use wavesim_sim::exec::{KERNARG, PACKET, PRIVATE_APERTURE, SHARED_APERTURE};
use wavesim_sim::{Launch, Preset};

use super::edges::{Edges, Site};
use super::environment::little_endian;
use crate::experiment::Experiment;
use crate::inputs::{active_lanes, preset_scalar};

pub(super) struct Arguments<'a> {
    program: &'a Program,
    function: &'a Function,
    /// For each parameter.
    places: Vec<Passed<'a>>,
    /// The pointer to where a large result goes.
    result_pointer: Option<&'a signature::Scalar>,
    /// Where a kernel's hidden arguments start.
    hidden_offset: u32,
}

enum Passed<'a> {
    /// From this offset on. `is_fixed` tells whether the user gave its value.
    InKernarg {
        offset: u32,
        is_fixed: bool,
    },
    /// It is a pointer to this offset of the kernarg segment.
    ByReference(u32),
    Scalars {
        scalars: &'a [signature::Scalar],
        is_fixed: bool,
    },
    /// It is a pointer to these, which lie on the stack.
    Copied(&'a [signature::Scalar]),
}

impl<'a> Arguments<'a> {
    pub fn new(experiment: &Experiment, program: &'a Program, function: &'a Function) -> Result<Self, &'static str> {
        let mut all = Arguments { program, function, places: Vec::new(), result_pointer: None, hidden_offset: 0 };
        match (function.is_kernel(), program.entry.is_kernel(), program.entry.signature()) {
            (true, true, _) => all.find_in_kernarg(experiment)?,
            (false, false, Some(signature)) if experiment.plan.call.is_some() => {
                all.find_in_signature(signature, !experiment.spec.regs.is_empty())?;
            }
            (true, false, _) => return Err("its code has no kernel descriptor"),
            (false, true, _) => return Err("its code is a kernel, and its IR is not"),
            (false, false, Some(_)) => return Err("--fill zero leaves its arguments and its stack unset"),
            (false, false, None) => return Err("its calling convention or one of its types is not known"),
        }
        Ok(all)
    }

    fn find_in_kernarg(&mut self, experiment: &Experiment) -> Result<(), &'static str> {
        let declared = ir::Signature::of(self.function).arguments().ok_or("the type of an argument is not known")?;
        let listed = self.program.metadata().map_or(&[][..], |metadata| &metadata.arguments);
        let is_explicit = |argument: &&wavesim_isa::Argument| !matches!(argument.kind, ArgumentKind::Hidden(_));
        // Without an operating system in the triple, the sizes of the grid come before the arguments.
        let start = listed.iter().find(is_explicit).map_or(0, |first| first.offset);
        for (argument, parameter) in declared.iter().zip(&self.function.parameters) {
            let offset = start + argument.offset;
            let is_fixed = experiment.plan.kernel_arguments().any(|slot| slot.offset == offset && slot.is_fixed);
            let is_reference = parameter.attributes.has("byref");
            self.places.push(if is_reference {
                Passed::ByReference(offset)
            } else {
                Passed::InKernarg { offset, is_fixed }
            });
            self.hidden_offset = (offset + argument.size).next_multiple_of(8);
        }
        Ok(())
    }

    fn find_in_signature(&mut self, signature: &'a Signature, is_fixed: bool) -> Result<(), &'static str> {
        const MISMATCH: &str = "its code takes other arguments than its IR";
        let mut rest = &signature.arguments[..];
        if signature.results.is_empty() && self.function.result.scalar_count() > 0 {
            self.result_pointer = Some(rest.split_off_first().ok_or(MISMATCH)?);
        }
        for parameter in &self.function.parameters {
            let is_copied = parameter.attributes.has("byval") && rest.first().is_none_or(|next| next.pointee.is_none());
            let own = |scalar: &&signature::Scalar| {
                let after_name = scalar.name.strip_prefix('%').and_then(|name| name.strip_prefix(&*parameter.name));
                after_name.is_some_and(|index| index.is_empty() || index.starts_with('['))
            };
            let scalars = rest.split_off(..rest.iter().take_while(own).count()).ok_or(MISMATCH)?;
            if !is_copied && !scalars.iter().map(|scalar| scalar.ty).eq(scalar_types(&parameter.ty)) {
                return Err(MISMATCH);
            }
            self.places.push(if is_copied { Passed::Copied(scalars) } else { Passed::Scalars { scalars, is_fixed } });
        }
        Ok(())
    }

    /// The offsets of the parameters that a kernel is passed by value.
    pub fn kernarg_offsets(&self) -> Vec<u32> {
        let offset = |place: &Passed| if let Passed::InKernarg { offset, .. } = *place { Some(offset) } else { None };
        self.places.iter().filter_map(offset).collect()
    }

    pub fn signature(&self) -> Option<&'a Signature> {
        self.program.entry.signature()
    }

    /// Gives a value to the inputs that the IR may read although the code does not.
    pub fn complete(&self, launch: &mut Launch) {
        let implicit = self.signature().map_or(&[][..], |signature| &signature.implicit_inputs);
        for &(input, reg) in implicit.iter().filter(|(input, _)| WORKGROUP_IDS.contains(input)) {
            if preset_scalar(launch, reg.first).is_none() {
                launch.presets.push(Preset::Scalar(reg, input as u64));
            }
        }
    }

    /// For each parameter, its value in each work-item, or one value for all.
    pub fn values(&self, launch: &Launch) -> Vec<Vec<Value>> {
        let one = |ty: &ir::Type, address: u64| {
            vec![Value::from_iter(ty.element().map(|ty| Scalar::new(ty.bits(), address)))]
        };
        let values = |(place, parameter): (&Passed, &ir::Parameter)| match *place {
            Passed::InKernarg { offset, .. } => vec![in_kernarg(launch, offset, &parameter.ty)],
            Passed::ByReference(offset) => one(&parameter.ty, KERNARG + u64::from(offset)),
            Passed::Copied(scalars) => one(&parameter.ty, (stack_pointer(launch) + offset_on_stack(scalars)).into()),
            Passed::Scalars { scalars, .. } => {
                let each: Vec<Vec<Scalar>> = scalars.iter().map(|scalar| passed(launch, scalar)).collect();
                let of_item = |item: usize| each.iter().map(|values| values[item].clone()).collect();
                (0..launch.group_size() as usize).map(of_item).collect()
            }
        };
        self.places.iter().zip(&self.function.parameters).map(values).collect()
    }

    pub fn result_address(&self, launch: &Launch) -> Option<u32> {
        Some(passed(launch, self.result_pointer?)[0].to_u64()? as u32)
    }

    /// Whether an address lies after a kernel's last hidden argument. A launch maps it if the code reads it.
    pub fn is_beyond_kernarg(&self, address: u64) -> bool {
        const HIDDEN_BYTES: u64 = 256;
        self.function.is_kernel() && (KERNARG + u64::from(self.hidden_offset) + HIDDEN_BYTES..PACKET).contains(&address)
    }

    /// The scratch that holds the arguments on the stack, which a function may overwrite.
    pub fn on_stack(&self, launch: &Launch) -> Range<u32> {
        let start = stack_pointer(launch);
        // With `amdgpu_gfx`, a `byval` object may reach beyond the bytes that are set aside for the arguments.
        let ends = self.places.iter().zip(&self.function.parameters).filter_map(|(place, parameter)| {
            let (bytes, _) = parameter.attributes.ty("byval")?.layout()?;
            let Passed::Copied(scalars) = place else { return None };
            Some(offset_on_stack(scalars) + bytes as u32)
        });
        start..start + ends.fold(self.signature().map_or(0, |signature| signature.stack_bytes), u32::max)
    }

    pub fn implicit_inputs(&self, launch: &Launch) -> ImplicitInputs {
        let shared = ImplicitInputs {
            dynamic_lds_bytes: launch.dynamic_lds_bytes,
            lds_aperture: SHARED_APERTURE,
            scratch_aperture: PRIVATE_APERTURE,
            ..ImplicitInputs::default()
        };
        let Some(signature) = self.signature() else {
            let [across, down, _] = launch.block;
            let id = |item: u32| [item % across, item / across % down, item / across / down];
            return ImplicitInputs {
                item_ids: Some((0..launch.group_size()).map(id).collect()),
                first_group: launch.first_group.map(Some),
                dispatch_id: Some(0),
                dispatch_packet: Some(PACKET),
                kernel_arguments: Some(KERNARG),
                hidden_arguments: Some(KERNARG + u64::from(self.hidden_offset)),
                ..shared
            };
        };
        let register =
            |wanted| signature.implicit_inputs.iter().find(|(input, _)| *input == wanted).map(|&(_, reg)| reg);
        let scalar = |input| {
            let words = register(input)?.indices().rev().map(|index| scalar_word(launch, index as u8));
            words.into_iter().try_fold(0, |value, word| Some(value << 32 | u64::from(word?)))
        };
        let ids = register(ImplicitInput::WorkitemIds).and_then(|reg| words_at(launch, Home::Register(reg)));
        ImplicitInputs {
            item_ids: ids.map(|ids| ids.into_iter().map(|packed| [0, 10, 20].map(|at| packed >> at & 0x3ff)).collect()),
            first_group: WORKGROUP_IDS.map(|input| scalar(input).map(|id| id as u32)),
            dispatch_id: scalar(ImplicitInput::DispatchId),
            dispatch_packet: scalar(ImplicitInput::DispatchPtr),
            queue: scalar(ImplicitInput::QueuePtr),
            hidden_arguments: scalar(ImplicitInput::ImplicitArgPtr),
            ..shared
        }
    }

    /// Puts edge values in the place of the integers and floats that `edges` picks.
    pub fn replace(&self, launch: &mut Launch, edges: &Edges) {
        let first = WorkItem { group: 0, index: active_lanes(launch).trailing_zeros() };
        for (position, (place, parameter)) in self.places.iter().zip(&self.function.parameters).enumerate() {
            let site = Site::Parameter(position);
            match *place {
                Passed::InKernarg { offset, is_fixed: false } => {
                    for (index, (start, ty)) in (0..).zip(fields(&parameter.ty)) {
                        let Some(value) = edges.value(site, index, ty, first) else { continue };
                        let bytes = value.to_bytes_le().into_iter().chain(std::iter::repeat(0));
                        let place = launch.kernarg.iter_mut().skip((offset + start) as usize);
                        place.zip(bytes).take(ty.bits().div_ceil(8) as usize).for_each(|(old, new)| *old = new);
                    }
                }
                Passed::Scalars { scalars, is_fixed: false } => {
                    for (index, scalar) in (0..).zip(scalars) {
                        let is_uniform = scalar.registers().any(|reg| reg.file == File::Scalar);
                        let item = |index| if is_uniform { first } else { WorkItem { group: 0, index } };
                        let values = (0..launch.group_size()).map(|at| edges.value(site, index, scalar.ty, item(at)));
                        values.collect::<Option<Vec<_>>>().into_iter().for_each(|values| pass(launch, scalar, &values));
                    }
                }
                _ => {}
            }
        }
    }
}

const WORKGROUP_IDS: [ImplicitInput; 3] =
    [ImplicitInput::WorkgroupIdX, ImplicitInput::WorkgroupIdY, ImplicitInput::WorkgroupIdZ];

pub(super) fn stack_pointer(launch: &Launch) -> u32 {
    scalar_word(launch, CallingConvention::DEFAULT.stack_pointer.first).unwrap_or(0)
}

fn offset_on_stack(object: &[signature::Scalar]) -> u32 {
    if let Some(Home::Stack(offset)) = object.first().map(|first| first.homes[0]) { offset } else { 0 }
}

/// The scalars of a type as they lie in memory, where a vector of partial bytes is one integer.
fn fields(ty: &ir::Type) -> Vec<(u32, ScalarType)> {
    signature::DataType { members: ty.members(), ..Default::default() }.fields().collect()
}

fn in_kernarg(launch: &Launch, offset: u32, ty: &ir::Type) -> Value {
    let mut value = Value::new();
    for member in ty.members() {
        let (count, width) = (member.elements.unwrap_or(1), member.ty.bits());
        let bytes =
            launch.kernarg.iter().skip((offset + member.offset) as usize).take((count * width).div_ceil(8) as usize);
        let whole = BigUint::from_bytes_le(&bytes.copied().collect::<Vec<u8>>());
        // The host stores a type that does not fill its bytes with zeros above it, and code may rely on that.
        let is_valid = whole.bits() <= u64::from(count * width);
        value.extend(
            (0..count).map(|at| if is_valid { Scalar::new(width, &whole >> (at * width)) } else { Scalar::Poison }),
        );
    }
    value
}

fn scalar_word(launch: &Launch, index: u8) -> Option<u32> {
    launch.presets.iter().rev().find_map(|preset| match preset {
        Preset::Scalar(reg, value) if reg.indices().contains(&index.into()) => {
            Some((value >> (32 * (index - reg.first))) as u32)
        }
        _ => None,
    })
}

/// The aligned word around a home, in each work-item.
fn words_at(launch: &Launch, home: Home) -> Option<Vec<u32>> {
    let items = launch.group_size() as usize;
    let words = match home {
        Home::Register(reg) if reg.file == File::Scalar => return Some(vec![scalar_word(launch, reg.first)?; items]),
        Home::Register(reg) => launch.presets.iter().rev().find_map(|preset| match preset {
            Preset::Vector(index, words) if *index == reg.first => Some(&words[..]),
            _ => None,
        }),
        Home::Stack(offset) => scratch_words(launch, stack_pointer(launch) + offset),
    };
    Some(words.filter(|words| !words.is_empty())?.iter().copied().cycle().take(items).collect())
}

/// What a launch puts in the aligned word of scratch around an address. A shorter list repeats over the work-items.
pub(super) fn scratch_words(launch: &Launch, address: u32) -> Option<&[u32]> {
    launch.presets.iter().rev().find_map(|preset| match preset {
        Preset::Scratch(offset, words) if *offset == address & !3 => Some(&words[..]),
        _ => None,
    })
}

/// The value of an argument in each work-item. It is `undef` if the launch does not pass it.
fn passed(launch: &Launch, scalar: &signature::Scalar) -> Vec<Scalar> {
    let words = scalar.words().map(|word| Some((words_at(launch, word.home)?, word.shift())));
    let words = words.collect::<Option<Vec<_>>>().filter(|words| !words.is_empty());
    let value = |item: usize| {
        let words = words.as_ref()?;
        let byte = |at: usize| (words[at / 4].0[item] >> words[at / 4].1).to_le_bytes()[at % 4];
        Some(Scalar::new(scalar.ty.bits(), little_endian((0..4 * words.len()).map(byte))))
    };
    (0..launch.group_size() as usize).map(|item| value(item).unwrap_or_else(|| Scalar::any(scalar.ty.bits()))).collect()
}

/// Gives an argument a value for each work-item, and keeps the garbage in its padding.
fn pass(launch: &mut Launch, scalar: &signature::Scalar, values: &[BigUint]) {
    let is_signed = scalar.extension == Some(Extension::Sign);
    let extended =
        |value: &BigUint| Bits::new(scalar.ty.bits(), value.clone()).resized(scalar.defined_bits(), is_signed);
    let values: Vec<Bits> = values.iter().map(extended).collect();
    for (position, word) in scalar.words().enumerate() {
        let Some(mut words) = words_at(launch, word.home) else { continue };
        for (old, value) in words.iter_mut().zip(&values) {
            let new = value.least().iter_u32_digits().nth(position).unwrap_or(0);
            *old = *old & !word.mask | new << word.shift() & word.mask;
        }
        launch.presets.push(match word.home {
            Home::Register(reg) if reg.file == File::Scalar => {
                Preset::Scalar(Reg::scalar(reg.first, 1), words[0].into())
            }
            Home::Register(reg) => Preset::Vector(reg.first, words),
            Home::Stack(offset) => Preset::Scratch((stack_pointer(launch) + offset) & !3, words),
        });
    }
}
