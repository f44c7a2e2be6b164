//! How a function or a shader is called: its stack, its active lanes, and the memory that its pointers lead to.
//!
//! Each work-item's scratch starts with the objects that the arguments point to, which stand for the caller's frame.
//! The stack pointer lies above them, then the arguments that are passed on the stack, and then the callee's frame.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use wavesim_isa::signature::{Home, Scalar, ScalarType, Signature};
use wavesim_isa::{CallingConvention, Entry, Format, Instruction, Program, Reg, WaveSize};
use wavesim_sim::{Fill, Launch, Preset};

use super::params::hash;
use super::plan::{LDS_BYTES, Plan, Region, Source};
use super::usage::{Origin, Uses};
use super::values::Buffer;
use crate::error::{Error, Result};
use crate::spec::{LaunchSpec, Register};

/// The scratch above the stack pointer. It costs nothing until it is touched.
const STACK_BYTES: u32 = 160 << 10;
/// With the stack, this is all the scratch that a work-item can have.
const MOST_ARGUMENT_BYTES: u32 = 96 << 10;
/// The scratch that is left free around each object, so that a store just outside one is seen.
const GUARD_BYTES: u32 = 256;
/// The scratch behind a pointer to an object of unknown size.
const OBJECT_BYTES: u32 = 2048;
/// A shader's own frame starts at 0, so the objects that it is passed start here.
const SHADER_FRAME_BYTES: u32 = 4096;
/// The LDS that is left for the code's own variables, below what its arguments point to.
const OWN_LDS_BYTES: u32 = 4096;
/// Where 32-bit pointers to constant memory lead.
const SHORT_CONSTANTS: Range<u64> = 1 << 28..1 << 30;

/// What all the trials of a function or a shader share.
pub(crate) struct Call {
    /// This is `None` for a function that came as assembly. Any register may then be an argument.
    pub signature: Option<Signature>,
    pub wave_size: WaveSize,
    /// The scratch that belongs to the caller. A function's stack pointer is its end.
    pub callers_scratch: Range<u32>,
    /// For each argument that is a 32-bit pointer, by its position, the addresses that are set aside for it.
    pub objects: BTreeMap<usize, Range<u32>>,
    /// Whether the code may go far from a pointer, because it has loops, calls, or indices among its arguments.
    pub(super) strays: bool,
    /// Whether trials may choose EXEC.
    pub(super) chooses_exec: bool,
    /// The pairs of VGPRs in which BEFORE and AFTER take one input. Pixel shaders leave out the inputs that they do
    /// not use, and two builds may disagree on those.
    moved: Vec<(u8, u8)>,
}

/// The signature of a comparison. If only one side has one, it serves both.
pub(crate) fn signature_of<'p>(programs: &[&'p Program]) -> Option<&'p Signature> {
    programs.iter().find_map(|program| program.entry.signature())
}

/// Whether these are functions of which nothing is known but their calling convention.
pub(crate) fn are_bare_functions(programs: &[&Program]) -> bool {
    programs.iter().all(|program| matches!(&program.entry, Entry::Function(boundary) if boundary.results.is_none()))
}

impl Plan {
    /// Plans the call, if the programs are functions or shaders that are called by a known convention.
    pub(super) fn add_call(&mut self, programs: &[&Program], spec: &LaunchSpec) -> Result<()> {
        let signature = signature_of(programs);
        let Some(fragment) = self.fragment.as_mut().filter(|_| signature.is_some() || are_bare_functions(programs))
        else {
            return Ok(());
        };
        fragment.other_mode = None;
        let arguments = signature.map_or(&[][..], |signature| &signature.arguments);
        let is_shader = signature.is_some_and(|signature| signature.convention.is_shader());
        let start = if is_shader { SHADER_FRAME_BYTES } else { 0 };
        let (mut objects, mut end) = scratch_objects(arguments, start);
        if end + signature.map_or(0, |signature| signature.stack_bytes) > MOST_ARGUMENT_BYTES {
            let name = &programs[0].name;
            return Err(Error::Usage(format!(
                "the arguments of `{name}` need more than {MOST_ARGUMENT_BYTES} bytes of scratch"
            )));
        }
        objects.extend(shares(arguments, ScalarType::LDS_POINTER, OWN_LDS_BYTES..LDS_BYTES));
        if is_shader && end == start + GUARD_BYTES {
            end = start;
        }
        self.add_short_constants(arguments, &mut objects);
        if signature.is_none() && has_scratch_pointers(programs) {
            end += 4 * OBJECT_BYTES;
        }
        for argument in arguments.iter().filter(|argument| argument.ty.is_global_pointer()) {
            if let Some(&high) = argument.homes.get(1) {
                self.analysis.inputs.entry(Origin::of_home(high)).or_default().uses |= Uses::POINTER;
                self.add_pointer(Origin::of_home(high), format!("the buffer of {}", argument.name))?;
            }
        }
        self.scratch_bytes = spec.scratch.unwrap_or(end + STACK_BYTES);
        let wave_size = programs[0].wave_size;
        let exec_is_given = spec.regs.keys().any(
            |name| matches!(name, Register::Reg(reg) if reg.first >= Reg::EXEC && reg.overlaps(Reg::exec(wave_size))),
        );
        self.call = Some(Call {
            signature: signature.cloned(),
            wave_size,
            callers_scratch: start..end,
            objects,
            strays: self.has_indices(arguments) || programs.iter().any(|program| loops_or_calls(program)),
            chooses_exec: !exec_is_given && self.group_size().is_multiple_of(wave_size.lanes() as u32),
            moved: moved_inputs(programs)?,
        });
        Ok(())
    }

    fn add_short_constants(&mut self, arguments: &[Scalar], objects: &mut BTreeMap<usize, Range<u32>>) {
        let Range { start, end } = SHORT_CONSTANTS;
        let shares = shares(arguments, ScalarType::SHORT_CONSTANT_POINTER, start as u32..end as u32);
        if !shares.is_empty() {
            self.add_fixed_buffer("constant memory", SHORT_CONSTANTS);
        }
        objects.extend(shares);
    }

    pub(super) fn add_fixed_buffer(&mut self, label: &str, Range { start, end }: Range<u64>) {
        let buffer = Buffer { size: Some(end - start), ..Buffer::unbounded(label.into(), start) };
        let pointer = Origin::Fixed(start);
        self.regions.push(Region { buffer, pointer, source: Source::Chosen, declared: None, given: None });
    }

    /// Whether anything but a pointer argument goes into an address.
    fn has_indices(&self, arguments: &[Scalar]) -> bool {
        let pointers = arguments.iter().filter(|argument| matches!(argument.ty, ScalarType::Pointer(_)));
        let stack = CallingConvention::DEFAULT.stack_pointer;
        let homes = pointers.flat_map(|pointer| pointer.homes.iter().copied()).chain([Home::Register(stack)]);
        let pointers: Vec<Origin> = homes.map(Origin::of_home).collect();
        let mut others = self.analysis.inputs.iter().filter(|(origin, _)| !pointers.contains(origin));
        others.any(|(_, usage)| usage.uses.intersects(Uses::ADDRESS | Uses::MASKED_INDEX))
    }

    /// A trial's launch as AFTER takes it.
    pub fn launch_of_after<'l>(&self, launch: &'l Launch) -> Cow<'l, Launch> {
        let mut after = self.after.apply(launch);
        for &(from, to) in self.call.iter().flat_map(|call| &call.moved) {
            let values = launch.presets.iter().rev().find_map(|preset| match preset {
                Preset::Vector(index, values) if *index == from => Some(values.clone()),
                _ => None,
            });
            after.to_mut().presets.extend(values.map(|values| Preset::Vector(to, values)));
        }
        after
    }

    /// Changes all that a callee may not rely on: inactive lanes, padding, its own frame, and registers with no input.
    /// `key` selects the new garbage, and 0 inverts the old.
    pub fn change_garbage(&self, launch: &mut Launch, key: u64) {
        let Some(call) = &self.call else { return };
        if let (Fill::Garbage(seed), Some(_)) = (&mut launch.fill, &call.signature) {
            *seed = hash(*seed, key);
        }
        let (active, lanes, items) = (active_lanes(launch), call.wave_size.lanes(), launch.group_size() as usize);
        let noise = |counter: usize| if key == 0 { u32::MAX } else { hash(key, counter as u64) as u32 };
        let defined = |reg: Reg| if self.given_registers.touches(reg) { u32::MAX } else { call.input_bits(reg) };
        for (number, preset) in launch.presets.iter_mut().enumerate() {
            match preset {
                Preset::Scalar(reg, value) if reg.first < Reg::EXEC => {
                    *value ^= u64::from(noise(number) & !defined(*reg))
                }
                Preset::Vector(index, values) => {
                    let defined = defined(Reg::vector(*index, 1));
                    let changed = values.iter().cycle().take(items).enumerate().map(|(item, value)| {
                        let kept = if active >> (item % lanes) & 1 == 1 { defined } else { 0 };
                        value ^ noise(number * items + item) & !kept
                    });
                    *values = changed.collect();
                }
                _ => {}
            }
        }
    }
}

impl Call {
    /// The bits of a register that the caller gives a meaning to.
    fn input_bits(&self, reg: Reg) -> u32 {
        let Some(signature) = &self.signature else { return u32::MAX };
        let convention = CallingConvention::DEFAULT;
        let fixed = [convention.stack_pointer, convention.return_address].into_iter();
        let fixed = fixed.filter(|_| !signature.convention.is_shader());
        if fixed.chain(signature.implicit_inputs.iter().map(|&(_, reg)| reg)).any(|other| other.overlaps(reg)) {
            return u32::MAX;
        }
        let words = signature.arguments.iter().flat_map(Scalar::words);
        words
            .filter(|word| matches!(word.home, Home::Register(own) if own.overlaps(reg)))
            .fold(0, |bits, word| bits | word.mask)
    }
}

/// The value that a launch gives to a scalar register or a pair, if it gives one.
pub(crate) fn preset_scalar(launch: &Launch, first: u8) -> Option<u64> {
    launch.presets.iter().rev().find_map(|preset| match preset {
        Preset::Scalar(reg, value) if reg.first == first => Some(*value),
        _ => None,
    })
}

/// The lanes that are active at the call, of those that exist.
pub(crate) fn active_lanes(launch: &Launch) -> u64 {
    preset_scalar(launch, Reg::EXEC).unwrap_or(u64::MAX)
}

/// Lays out the objects that the pointers into scratch lead to, and returns them with the first free address.
fn scratch_objects(arguments: &[Scalar], start: u32) -> (BTreeMap<usize, Range<u32>>, u32) {
    let mut end = start + GUARD_BYTES;
    let pointers = arguments.iter().enumerate().filter(|(_, argument)| argument.ty == ScalarType::SCRATCH_POINTER);
    let objects = pointers.map(|(position, argument)| {
        let address = end.next_multiple_of(argument.align);
        let object = address..address + argument.pointee.as_ref().map_or(OBJECT_BYTES, |pointee| pointee.bytes);
        end = object.end.next_multiple_of(GUARD_BYTES) + GUARD_BYTES;
        (position, object)
    });
    (objects.collect(), end)
}

/// Divides a range of addresses equally among the arguments of one type.
fn shares(arguments: &[Scalar], ty: ScalarType, room: Range<u32>) -> BTreeMap<usize, Range<u32>> {
    let positions: Vec<usize> = (0..arguments.len()).filter(|&position| arguments[position].ty == ty).collect();
    let share = (room.len() / positions.len().max(1)) as u32 & !255;
    let starts = (0..).map(|number| room.start + number * share);
    positions.into_iter().zip(starts).map(|(position, start)| (position, start..start + share)).collect()
}

/// Whether any scratch is addressed through a VGPR, which may be a pointer from the caller.
fn has_scratch_pointers(programs: &[&Program]) -> bool {
    let mut instructions = programs.iter().flat_map(|program| &program.code).map(|statement| &statement.instruction);
    instructions.any(|op| op.opcode.format() == Format::Scratch && op.src[Instruction::ADDRESS].vgpr().is_some())
}

fn loops_or_calls(program: &Program) -> bool {
    program.code.iter().enumerate().any(|(index, statement)| {
        statement.instruction.opcode.is_call() || statement.target.is_some_and(|target| target as usize <= index)
    })
}

/// The VGPRs that hold one input on the two sides, where they differ. Any other disagreement between two signatures
/// is an error, since no caller could call both.
fn moved_inputs(programs: &[&Program]) -> Result<Vec<(u8, u8)>> {
    let signatures: Vec<&Signature> = programs.iter().filter_map(|program| program.entry.signature()).collect();
    let [before, after] = signatures[..] else { return Ok(Vec::new()) };
    let homes = |scalars: &[Scalar]| scalars.iter().flat_map(|scalar| scalar.homes.clone()).collect::<Vec<Home>>();
    let types = |scalars: &[Scalar]| scalars.iter().map(|scalar| scalar.ty).collect::<Vec<ScalarType>>();
    let is_pixel_shader = before.convention == wavesim_isa::signature::Convention::PixelShader;
    let same_inputs = homes(&before.arguments) == homes(&after.arguments) && !is_pixel_shader
        || is_pixel_shader && types(&before.arguments) == types(&after.arguments);
    if !same_inputs || homes(&before.results) != homes(&after.results) {
        let name = &programs[0].name;
        return Err(Error::Usage(format!(
            "the two versions of `{name}` pass their arguments or results in different places"
        )));
    }
    let pairs = before.arguments.iter().zip(&after.arguments).flat_map(|(a, b)| a.registers().zip(b.registers()));
    Ok(pairs.filter(|(a, b)| a != b).map(|(a, b)| (a.first, b.first)).collect())
}
