//! What all the trials of an experiment share: the launch's shape, the arguments and the buffers.

use std::ops::Range;
use std::sync::Arc;

use wavesim_isa::{Class, Format, Opcode, Operand, Program, Reg, RegSet, Special, Statement};
use wavesim_sim::memory::RESERVED;
use wavesim_sim::{Launch, Preset};

use super::arguments::{LDS_BYTES, Slot};
use super::recipe::Recipe;
use super::registers::{Fragment, given_presets};
use super::trial::Trial;
use super::usage::{Cell, Origin, Survey, Usage, Uses};
use super::{Buffer, Inputs, Value, data};
use crate::spec::{Arg, Array, Dims, Element, Fill, Init, Register};
use crate::{Error, LaunchSpec, Options, Result, Tolerance};

/// How far an unbounded buffer reaches on each side of its pointer: a 32-bit index into 32-byte elements.
pub(super) const REACH: u64 = 1 << 37;
/// The most work-items in a workgroup.
const MOST_ITEMS: u32 = 1024;
/// The scratch of a fragment that uses any.
const FRAGMENT_SCRATCH: u32 = 8192;

pub(crate) struct Plan {
    pub(super) survey: Survey,
    pub(super) range: data::Range,
    pub(super) groups: [u32; 3],
    pub(super) block: [u32; 3],
    /// Where a trial may have more workgroups, and whether it may fold the workgroup into y and z.
    pub(super) free_axes: [bool; 3],
    pub(super) free_shape: bool,
    pub(super) slots: Vec<Slot>,
    /// The arguments were declared, and not inferred.
    pub(super) has_metadata: bool,
    pub(super) regions: Vec<Region>,
    /// The uses of what loaded pointers lead to, if there are any.
    pub(super) heap: Option<Uses>,
    /// In elements, of the buffers that have a size.
    pub(super) shortest_buffer: Option<u32>,
    pub(super) lds_bytes: u32,
    pub(super) given_registers: RegSet,
    pub(super) notes: Vec<String>,
    pub(super) argument_names: Vec<Option<String>>,
    /// Whether anything is chosen, so that trials differ.
    pub varies: bool,
    pub is_fragment: bool,
    /// Neither the user nor the kernel gave the size of the workgroup.
    pub guessed_block: bool,
    /// A kernel uses LDS, and neither it nor the user says how much.
    pub undeclared_lds: bool,
    /// Absent for a kernel, and where nothing is inferred.
    fragment: Option<Fragment>,
    scratch_bytes: u32,
    fill: Fill,
    presets: Vec<Preset>,
    given: Vec<Value>,
    next_address: u64,
}

/// A buffer, and where its contents come from.
pub(super) struct Region {
    pub buffer: Buffer,
    pub pointer: Origin,
    pub source: Source,
    /// The type that the user or the metadata gives.
    pub declared: Option<Element>,
    /// As the user wrote it.
    pub given: Option<String>,
}

pub(super) enum Source {
    Chosen,
    Zero,
    Iota(Element),
    Bytes(Arc<Vec<u8>>),
}

impl Plan {
    /// One plan for all of `programs`, so that each is given the same inputs.
    pub fn new(programs: &[&Program], spec: &LaunchSpec, options: &Options) -> Result<Self> {
        let is_fragment = programs[0].descriptor.is_none();
        if programs.iter().any(|program| program.descriptor.is_none() != is_fragment) {
            return Err(Error::Usage("one side is a whole kernel and the other a fragment, with no descriptor".into()));
        }
        let fill = spec.fill.unwrap_or_default();
        let infers = !is_fragment || fill == Fill::Garbage;
        let survey = if infers { Survey::new(programs) } else { Survey::default() };
        let block = block(programs, spec)?;
        let is_required = programs.iter().any(|program| required_block(program).is_some());
        let uses_scratch =
            programs.iter().flat_map(|p| &p.code).any(|s| s.instruction.opcode.format() == Format::Scratch);
        let mut plan = Plan {
            range: match options.tolerance {
                _ if options.moderate => data::Range::Moderate,
                tolerance if tolerance != Tolerance::default() => data::Range::StableFloats,
                _ => data::Range::Full,
            },
            groups: spec.groups.map_or([1; 3], |groups| groups.0),
            block,
            free_axes: survey.reads_group_id.map(|read| read && spec.groups.is_none()),
            free_shape: spec.block.is_none()
                && !is_required
                && programs.iter().any(|program| reads_item_y_or_z(program)),
            survey,
            slots: Vec::new(),
            has_metadata: false,
            regions: Vec::new(),
            heap: None,
            shortest_buffer: None,
            lds_bytes: spec.lds.unwrap_or(0),
            given_registers: RegSet::default(),
            notes: programs.iter().find_map(|program| unsuited_block(program, block)).into_iter().collect(),
            argument_names: Vec::new(),
            varies: is_fragment && infers,
            is_fragment,
            guessed_block: spec.block.is_none() && !is_required,
            undeclared_lds: false,
            fragment: (is_fragment && infers).then(|| Fragment::new(programs)),
            scratch_bytes: spec.scratch.unwrap_or(if is_fragment && uses_scratch { FRAGMENT_SCRATCH } else { 0 }),
            fill,
            presets: Vec::new(),
            given: Vec::new(),
            next_address: 1 << 40,
        };
        plan.add_mapped(spec)?;
        plan.add_registers(programs[0], spec)?;
        if is_fragment {
            plan.add_fragment(programs, spec)?;
        } else {
            plan.add_arguments(programs, spec)?;
            plan.add_undeclared_lds(programs, spec);
        }
        plan.add_loaded_pointers()?;
        Ok(plan)
    }

    pub fn group_size(&self) -> u32 {
        self.block.iter().product()
    }

    /// Whether some chosen input decides which code runs, or how often.
    pub fn has_sizes(&self) -> bool {
        let is_guard = |usage: &Usage| usage.uses.contains(Uses::GUARD) || !usage.constants.is_empty();
        self.depends_on_scale() || self.varies && !self.is_fragment && self.survey.inputs.values().any(is_guard)
    }

    /// Whether some chosen input sets the length of a loop or an address in LDS, or must suit a buffer's size.
    pub fn depends_on_scale(&self) -> bool {
        let sized = if self.shortest_buffer.is_some() { Uses::ADDRESS } else { Uses::empty() };
        let mut inputs = self.survey.inputs.iter().filter(|(origin, usage)| match origin {
            Origin::Register(Cell::Vector(_)) => usage.uses.contains(Uses::LOOP),
            other => *other != &Origin::Kernarg,
        });
        self.varies && inputs.any(|(_, usage)| usage.uses.intersects(Uses::LOOP | Uses::LOCAL | sized))
    }

    /// The float type that the first program, a fragment, leaves in a register.
    pub fn float_in(&self, reg: Reg) -> Option<Element> {
        self.survey.float_results.get(&Cell::of(reg, 0))?.float()
    }

    pub fn float_in_lds(&self) -> Option<Element> {
        self.survey.of(&Origin::Lds).stored_float()
    }

    pub fn inputs(&self, recipe: Recipe) -> Result<Inputs> {
        let trial = Trial::new(self, recipe);
        let mut values = Vec::new();
        let mut launch = Launch {
            groups: trial.groups,
            block: trial.block,
            kernarg: trial.kernarg(&mut values),
            dynamic_lds_bytes: self.lds_bytes,
            scratch_bytes: self.scratch_bytes,
            fill: match self.fill {
                Fill::Zero => wavesim_sim::Fill::Zero,
                Fill::Garbage => wavesim_sim::Fill::Garbage(recipe.draw(0)),
            },
            ..Launch::default()
        };
        if let Some(fragment) = &self.fragment {
            launch.presets = trial.fragment_presets(fragment, &mut values);
            launch.lds = trial.fragment_lds(self.lds_bytes, &mut values);
        }
        launch.presets.extend(self.presets.iter().cloned());
        values.extend(self.given.iter().cloned());
        let (memory, buffers) = trial.memory(&mut values).map_err(Error::Usage)?;
        launch.memory = memory;
        let argument_names = self.argument_names.clone();
        Ok(Inputs { launch, buffers, argument_names, values, kind: recipe.kind(), notes: self.notes.clone() })
    }

    fn add_mapped(&mut self, spec: &LaunchSpec) -> Result<()> {
        for (address, arg) in &spec.mem {
            let label = format!("memory at {address}");
            let mut region = self.region(label.clone(), Origin::Elsewhere, None, Some(arg))?;
            region.buffer.address = address.0;
            self.regions.push(region);
            self.given.push(Value { name: label, value: arg.to_string(), given: true });
        }
        Ok(())
    }

    fn add_registers(&mut self, program: &Program, spec: &LaunchSpec) -> Result<()> {
        for (&register, &value) in &spec.regs {
            self.presets.extend(given_presets(register, value, program.wave_size, self.group_size())?);
            self.given.push(Value { name: register.to_string(), value: value.to_string(), given: true });
            if let Register::Reg(reg) = register {
                self.given_registers.insert(reg);
            }
        }
        Ok(())
    }

    fn add_fragment(&mut self, programs: &[&Program], spec: &LaunchSpec) -> Result<()> {
        if !spec.args.is_empty() {
            return Err(Error::Usage("a fragment has no arguments; set its inputs with --reg and --mem".into()));
        }
        // A fragment that leaves LDS alone is not charged for it in occupancy.
        let reaches_lds = |s: &Statement| s.instruction.src.contains(&Operand::Special(Special::SharedBase));
        if spec.lds.is_none() && (uses_lds(programs) || programs.iter().flat_map(|p| &p.code).any(reaches_lds)) {
            self.lds_bytes = LDS_BYTES;
        }
        let named = self.fragment.as_ref().map_or(RegSet::default(), |fragment| fragment.named);
        for high in (named - self.given_registers).iter() {
            let name = high.first.checked_sub(1).map_or(high, |first| Reg { first, dwords: 2, ..high });
            self.add_pointer(Origin::Register(Cell::of(high, 0)), format!("the buffer of {name}"))?;
        }
        Ok(())
    }

    fn add_undeclared_lds(&mut self, programs: &[&Program], spec: &LaunchSpec) {
        let declared = programs.iter().filter_map(|program| Some(program.descriptor.as_ref()?.lds_bytes)).max();
        self.undeclared_lds = spec.lds.is_none() && self.lds_bytes == 0 && declared == Some(0) && uses_lds(programs);
        if self.undeclared_lds {
            self.lds_bytes = LDS_BYTES;
        }
    }

    /// Gives a buffer to each pointer that is loaded from a chosen one.
    fn add_loaded_pointers(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some(region) = self.regions.get(next) {
            next += 1;
            if !matches!(region.source, Source::Chosen) {
                continue;
            }
            let (pointer, label) = (region.pointer.clone(), region.buffer.label.clone());
            if self.survey.of(&pointer.data()).uses.contains(Uses::POINTER) {
                *self.heap.get_or_insert_default() |= self.survey.of(&pointer.data().data()).uses;
            }
            let offsets: Vec<i32> = self.survey.fields(&pointer).map(|(offset, _)| offset).collect();
            for offset in offsets {
                let name = format!("the buffer whose pointer is at {:#x} in {label}", offset.wrapping_sub(4));
                self.add_pointer(pointer.field(offset), name)?;
            }
        }
        if self.is_fragment && self.survey.of(&Origin::Lds).uses.contains(Uses::POINTER) {
            self.heap.get_or_insert_default();
        }
        Ok(())
    }

    /// Gives a buffer to an input if it is used as a pointer.
    pub(super) fn add_pointer(&mut self, high: Origin, label: String) -> Result<()> {
        if !self.survey.of(&high).uses.contains(Uses::POINTER) {
            return Ok(());
        }
        let region = self.region(label, high, None, None)?;
        self.place(region)
    }

    pub(super) fn region(
        &mut self,
        label: String,
        pointer: Origin,
        declared: Option<Element>,
        given: Option<&Arg>,
    ) -> Result<Region> {
        let from_array =
            |array: Array| (Some(array.bytes.len() as u64), array.element, array.shape, Source::Bytes(array.bytes));
        let (size, element, shape, source) = match given {
            None => (None, None, Vec::new(), Source::Chosen),
            Some(Arg::File(path)) => from_array(Array::read(path)?),
            Some(Arg::Array(array)) => from_array(array.clone()),
            Some(&Arg::Buffer { element, len, init }) => {
                let source = match init {
                    Init::Random => Source::Chosen,
                    Init::Zero => Source::Zero,
                    Init::Iota => Source::Iota(element),
                };
                (Some(len.saturating_mul(element.bytes() as u64)), Some(element), vec![len], source)
            }
            Some(scalar) => return Err(Error::Usage(format!("{label} needs a buffer or a file, not `{scalar}`"))),
        };
        if size.is_some_and(|size| size > REACH) {
            return Err(Error::Usage(format!("{label} is larger than the limit of {} GiB", REACH >> 30)));
        }
        let declared = element.or(declared);
        if let Some(size) = size {
            let len = (size / declared.map_or(4, Element::bytes) as u64).min(1 << 30) as u32;
            self.shortest_buffer = Some(self.shortest_buffer.map_or(len, |shortest| shortest.min(len)));
        }
        self.varies |= matches!(source, Source::Chosen);
        // The user's word on a type is final; `uint*` in the source may still be a way to move floats.
        let stored = self.survey.of(&pointer.data()).stored_float();
        let known = element.or(declared.filter(|element| element.is_float())).or(stored).or(declared);
        let shape = if element.is_some() { shape } else { Vec::new() };
        let buffer = Buffer { size, element: known, shape, ..Buffer::unbounded(label, 0) };
        Ok(Region { buffer, pointer, source, declared, given: given.map(Arg::to_string) })
    }

    /// Finds a free address for a region.
    pub(super) fn place(&mut self, mut region: Region) -> Result<()> {
        loop {
            // The odd number of pages keeps buffers from sharing cache sets.
            region.buffer.address = self.next_address + self.regions.len() as u64 * 0x21 * 4096;
            self.next_address += 2 * REACH + (1 << 32);
            let extent = self.extent(&region.buffer);
            if extent.end > RESERVED {
                return Err(Error::Usage(format!("there is no room for {}: too many buffers", region.buffer.label)));
            }
            let mut taken = self.regions.iter().map(|other| self.extent(&other.buffer));
            if !taken.any(|other| other.start < extent.end && extent.start < other.end) {
                self.regions.push(region);
                return Ok(());
            }
        }
    }

    pub(super) fn extent(&self, buffer: &Buffer) -> Range<u64> {
        match buffer.size {
            Some(size) => buffer.address..buffer.address.saturating_add(size),
            None => buffer.address - REACH..buffer.address + REACH,
        }
    }

    pub(super) fn region_of(&self, high: &Origin) -> Option<&Region> {
        self.regions.iter().find(|region| region.pointer == *high)
    }
}

fn uses_lds(programs: &[&Program]) -> bool {
    let mut opcodes = programs.iter().flat_map(|program| &program.code).map(|statement| statement.instruction.opcode);
    opcodes.any(|opcode| opcode.class().is_lds() && opcode.class() != Class::LdsPermute && opcode != Opcode::ds_nop)
}

fn required_block(program: &Program) -> Option<[u32; 3]> {
    program.metadata.as_ref()?.required_block
}

/// The workgroup that the user or the metadata requires, else the largest allowed, else one wave.
fn block(programs: &[&Program], spec: &LaunchSpec) -> Result<[u32; 3]> {
    let required: Vec<[u32; 3]> = programs.iter().filter_map(|program| required_block(program)).collect();
    let most = programs.iter().filter_map(|program| program.metadata.as_ref()?.max_block).min();
    let wave = programs.iter().map(|program| program.wave_size.lanes() as u32).max().unwrap_or(32);
    let block = match (spec.block, required.as_slice()) {
        (Some(block), _) => block.0,
        (None, [first, second]) if first != second => {
            return Err(Error::Usage(format!(
                "the kernels require different workgroups, {first:?} and {second:?}; choose one with --block"
            )));
        }
        (None, [first, ..]) => *first,
        (None, []) => [most.unwrap_or(wave), 1, 1],
    };
    match block.iter().fold(1_u32, |items, &size| items.saturating_mul(size)) {
        1..=MOST_ITEMS => Ok(block),
        items => Err(Error::Usage(format!("a workgroup has 1 to {MOST_ITEMS} work-items, not {items}"))),
    }
}

/// The compiler may have counted on the size that the metadata gives.
fn unsuited_block(program: &Program, block: [u32; 3]) -> Option<String> {
    let metadata = program.metadata.as_ref()?;
    let compiled_for = match (metadata.required_block, metadata.max_block) {
        (Some(required), _) if required != block => Dims(required).to_string(),
        (_, Some(most)) if most < block.iter().product() => format!("at most {most}"),
        _ => return None,
    };
    Some(format!("the kernel was compiled for workgroups of {compiled_for}, not {}", Dims(block)))
}

/// Whether the code takes the y or z field out of the packed work-item id.
fn reads_item_y_or_z(program: &Program) -> bool {
    let has_them = program.descriptor.as_ref().is_some_and(|descriptor| descriptor.workitem_id_dims > 1);
    has_them
        && program.code.iter().map(|statement| &statement.instruction).any(|instruction| {
            matches!(instruction.opcode, Opcode::v_bfe_u32 | Opcode::v_lshrrev_b32)
                && instruction.src.iter().any(|operand| matches!(operand, Operand::Int(10 | 20)))
        })
}
