//! Lays the overrides of a [`Candidate`] over a trial's inputs, and refuses those that the launch does not allow.

use std::ops::Range;
use std::sync::Arc;

use wavesim_isa::signature::{Extension, Home, Scalar, ScalarType};
use wavesim_isa::{CallingConvention, ImplicitInput, Reg};
use wavesim_sim::memory::{Contents, RESERVED};
use wavesim_sim::{Launch, Preset};

use super::data::{self, fill_with};
use super::params::hash;
use super::plan::{Plan, Source};
use super::usage::{Cell, Origin, Uses};
use super::values::{Buffer, Inputs, REACH, Value};
use crate::spec::{Bits, Candidate, Input};

/// The most workgroups that a candidate may run.
const MOST_GROUPS_RUN: u64 = 4096;
const OTHER_MEMORY: &str = "the memory between the buffers";

/// Why a candidate is not a fair input, whatever BEFORE does on it.
pub(crate) type Refusal = String;

impl Plan {
    /// `base` holds the inputs of the candidate's trial. An override that changes nothing is always allowed.
    pub fn overridden(&self, base: &Inputs, candidate: &Candidate) -> Result<Inputs, Refusal> {
        let mut inputs = base.clone();
        for (&input, &bits) in &candidate.overrides {
            if inputs.read(input, bits.bytes) != Some(bits) {
                self.set(&mut inputs, input, bits).map_err(|why| format!("{input} cannot be {bits}: {why}"))?;
            }
        }
        self.check_shape(&base.launch, &inputs.launch)?;
        self.check_arguments(base, &mut inputs)?;
        self.check_call(&base.launch, &inputs.launch)?;
        self.describe_overrides(base, candidate, &mut inputs);
        Ok(inputs)
    }

    fn set(&self, inputs: &mut Inputs, input: Input, bits: Bits) -> Result<(), Refusal> {
        if self.range != data::Range::Full && !self.keeps_range(input, bits) {
            return Err("--moderate and a tolerance both limit the data".into());
        }
        let (launch, word) = (&mut inputs.launch, bits.value as u32);
        match input {
            Input::FirstGroup(axis) => launch.first_group[axis] = word,
            Input::Groups(axis) => launch.groups[axis] = word,
            Input::LaterGroups(axis) => launch.later_groups[axis] = word,
            Input::Block(axis) => launch.block[axis] = word,
            Input::Kernarg(offset) => put(&mut launch.kernarg, offset, bits).ok_or("no explicit argument is there")?,
            Input::Buffer(position) => {
                let address = inputs.buffers.get(position).ok_or("there is no such buffer")?.address;
                self.check_is_chosen(address..address + 1)?;
                let fill = move |_, page: &mut [u8]| fill_with(bits.bytes, 0, page, |_| bits.value);
                launch.memory.refill(address, Contents::Generated(Arc::new(fill)));
            }
            Input::Global(address) => {
                let end = address.checked_add(bits.bytes as u64).filter(|&end| end <= RESERVED);
                self.check_is_chosen(address..end.ok_or("that address is reserved")?)?;
                if !launch.memory.preset(address, &bits.to_bytes()) {
                    inputs.map_other_memory();
                    inputs.launch.memory.preset(address, &bits.to_bytes());
                }
            }
            Input::Lds(address) => {
                let mut lds = launch.lds.as_deref().unwrap_or_default().to_vec();
                put(&mut lds, address.wrapping_sub(launch.lds_start), bits).ok_or("that LDS is no input")?;
                launch.lds = Some(lds.into());
            }
            register => launch.presets.push(self.preset(launch, register, bits.value)?),
        }
        Ok(())
    }

    /// Whether a value is surely within a limited range of data. Floats have too many ways to leave it.
    fn keeps_range(&self, input: Input, bits: Bits) -> bool {
        let is_small_integer = |origin: Origin| {
            let is_float = self.analysis.of(&origin).uses.intersects(Uses::FLOAT);
            !is_float && (bits.value <= 1 << 12 || self.range == data::Range::StableFloats && !self.has_loops())
        };
        match input {
            Input::Kernarg(offset) if self.region_at(offset & !7).is_some() => true,
            Input::Kernarg(offset) => is_small_integer(Origin::Kernarg.field(offset as i32 & !3)),
            Input::Buffer(_) | Input::Global(_) | Input::Lds(_) => false,
            Input::Scalar(code) => is_small_integer(Origin::Register(Cell::Scalar(code))),
            Input::Vector(index) | Input::Lane(index, _) => is_small_integer(Origin::Register(Cell::Vector(index))),
            _ => true,
        }
    }

    fn check_is_chosen(&self, bytes: Range<u64>) -> Result<(), Refusal> {
        let mut given = self.regions.iter().filter(|region| !matches!(region.source, Source::Chosen));
        let overlaps = |extent: Range<u64>| extent.start < bytes.end && bytes.start < extent.end;
        let found = given.find(|region| overlaps(self.extent(&region.buffer)));
        found.map_or(Ok(()), |region| Err(format!("the contents of {} are given", region.buffer.label)))
    }

    fn preset(&self, launch: &Launch, register: Input, value: u64) -> Result<Preset, Refusal> {
        let fragment = self.fragment.as_ref().ok_or("no register is a chosen input here")?;
        let check = |reg: Reg| match self.given_registers.touches(reg) || self.is_set_by_convention(reg) {
            true => Err(format!("{reg} is fixed")),
            false => Ok(()),
        };
        match register {
            Input::Exec => {
                let exec = value & self.wave_size.all_lanes();
                let is_allowed = exec == self.wave_size.all_lanes() || self.freedom.exec && exec != 0;
                is_allowed
                    .then_some(Preset::Scalar(Reg::exec(self.wave_size), exec))
                    .ok_or("EXEC is fixed, or empty".into())
            }
            Input::Scc if fragment.is_scc_given => Err("SCC is fixed".into()),
            Input::Scalar(code) if code >= Reg::EXEC || code == Reg::M0 && fragment.relative && value > 3 => {
                Err("it is out of range".into())
            }
            Input::Scalar(code) => check(Reg::scalar(code, 1)).map(|()| Preset::Scalar(Reg::scalar(code, 1), value)),
            Input::Vector(index) if !self.freedom.sharing && self.is_address(index) => {
                Err("lanes may not share it".into())
            }
            Input::Vector(index) => check(Reg::vector(index, 1)).map(|()| Preset::Vector(index, vec![value as u32])),
            Input::Lane(index, item) => {
                check(Reg::vector(index, 1))?;
                let lanes = (0..launch.group_size()).map(|item| initial_lane(launch, index, item).unwrap_or(0));
                let mut lanes: Vec<u32> = lanes.collect();
                *lanes.get_mut(item as usize).ok_or("there is no such work-item")? = value as u32;
                Ok(Preset::Vector(index, lanes))
            }
            _ => Ok(Preset::Scc(value != 0)),
        }
    }

    /// Whether a VGPR goes into an address.
    pub(super) fn is_address(&self, vgpr: u8) -> bool {
        self.analysis.of(&Origin::Register(Cell::Vector(vgpr))).uses.intersects(Uses::ADDRESS)
    }

    /// Whether a caller has no choice of what a register holds.
    pub(super) fn is_set_by_convention(&self, reg: Reg) -> bool {
        let Some(call) = &self.call else { return false };
        let (convention, signature) = (CallingConvention::DEFAULT, call.signature.as_ref());
        let is_shader = signature.is_some_and(|signature| signature.convention.is_shader());
        let of_call = [convention.stack_pointer, convention.return_address].into_iter().filter(|_| !is_shader);
        let implicit = signature.into_iter().flat_map(|signature| &signature.implicit_inputs);
        let implicit = implicit.filter(|(input, _)| *input != ImplicitInput::WorkgroupIdX).map(|&(_, reg)| reg);
        // Code that came with no signature may still take the ids of its work-items where the convention has them.
        let ids = signature.is_none().then_some(Reg::vector(31, 1));
        of_call.chain(implicit).chain(ids).any(|fixed| fixed.overlaps(reg))
    }

    fn check_shape(&self, base: &Launch, launch: &Launch) -> Result<(), Refusal> {
        let is_new_block = launch.block != base.block;
        if is_new_block && !self.freedom.most_items.is_some_and(|most| (1..=most).contains(&launch.group_size())) {
            return Err("the launch or the metadata does not allow that size of a workgroup".into());
        }
        let grid_of = |launch: &Launch| (launch.first_group, launch.groups, launch.later_groups);
        let fits = |axis: usize| {
            let parts = [launch.first_group[axis], launch.groups[axis], launch.later_groups[axis]];
            parts.into_iter().map(u64::from).sum::<u64>() <= self.most_groups(axis, launch.block[axis]).into()
        };
        match grid_of(launch) == grid_of(base) {
            true => super::check_grid(launch.grid(), launch.block),
            false if !self.freedom.grid => Err("the grid is fixed".into()),
            false if !(1..=MOST_GROUPS_RUN).contains(&launch.group_count()) => {
                Err(format!("from 1 to {MOST_GROUPS_RUN} workgroups must run"))
            }
            false if !(0..3).all(fits) => Err("the grid is too large".into()),
            false => Ok(()),
        }
    }

    fn check_arguments(&self, base: &Inputs, inputs: &mut Inputs) -> Result<(), Refusal> {
        for (argument, slot) in self.kernel_arguments().zip(&self.slots) {
            let bytes = argument.offset as usize..(argument.offset + argument.size) as usize;
            let (old, new) = (&base.launch.kernarg[bytes.clone()], &inputs.launch.kernarg[bytes.clone()]);
            if old == new {
                continue;
            }
            let refuse = |why: &str| Err(format!("{} {why}", slot.label));
            let value = Bits::from_bytes(&new[..new.len().min(8)]).value;
            let moves_member = |at: usize| {
                self.region_at(at as u32).is_some()
                    && base.launch.kernarg.get(at..at + 8) != inputs.launch.kernarg.get(at..at + 8)
            };
            match argument.pointer {
                _ if argument.is_fixed => return refuse("is fixed"),
                _ if argument.is_bool && value > 1 => return refuse("is a bool"),
                None if bytes.step_by(4).any(moves_member) => return refuse("has a pointer, which stays where it is"),
                Some(pointer) if !value.is_multiple_of(pointer.align.into()) => {
                    return refuse(&format!("is a multiple of {}", pointer.align));
                }
                Some(_) if value >= RESERVED || value == 0 => return refuse("cannot point there"),
                Some(_) if inputs.buffer_at(value).is_none() => inputs.map_other_memory(),
                _ => {}
            }
        }
        let forbidden = self.overlaps(inputs).find(|[a, b]| !a.pointer.may_overlap(&b.pointer));
        forbidden.map_or(Ok(()), |[a, b]| Err(format!("{} and {} may not overlap", a.label, b.label)))
    }

    /// Holds the arguments of a function to their declared types.
    fn check_call(&self, base: &Launch, launch: &Launch) -> Result<(), Refusal> {
        let signature = self.call.as_ref().and_then(|call| call.signature.as_ref());
        let arguments = signature.filter(|_| launch.presets.len() > base.presets.len()).map(|it| &it.arguments);
        for argument in arguments.into_iter().flatten() {
            for item in 0..launch.group_size() {
                let [old, new] = [base, launch].map(|launch| argument_value(launch, argument, item));
                if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new)
                    && !suits(argument, old, new)
                {
                    return Err(format!("{} cannot be {new:#x}", argument.name));
                }
            }
        }
        Ok(())
    }
}

/// Whether an argument may have a value, where `old` is one that it may have.
fn suits(argument: &Scalar, old: u64, value: u64) -> bool {
    let bits = argument.ty.bits().min(64);
    let (unused, defined) = (64 - bits, u64::MAX >> (64 - argument.defined_bits().min(64)));
    let (unsigned, signed) = (value << unused >> unused, (value << unused) as i64 >> unused);
    let is_extended = match argument.extension {
        Some(Extension::Zero) => value & defined == unsigned,
        Some(Extension::Sign) => value & defined == signed as u64 & defined,
        None => true,
    };
    let is_in_range = argument
        .range
        .as_ref()
        .is_none_or(|range| (i128::from(unsigned) - range.start).rem_euclid(1 << bits) < range.end - range.start);
    match argument.ty {
        // The trials lay out what 32-bit pointers lead to, among the stack and the variables in LDS.
        ScalarType::Pointer(_) if argument.ty != ScalarType::LDS_POINTER && bits == 32 => false,
        ScalarType::Pointer(_) => {
            value.is_multiple_of(argument.align.into()) && !(argument.is_restrict && old.abs_diff(value) > REACH)
        }
        _ => is_extended && is_in_range,
    }
}

/// The low 64 bits of an argument that is passed in registers.
pub(super) fn argument_value(launch: &Launch, argument: &Scalar, item: u32) -> Option<u64> {
    argument.words().take(2).zip([0, 32]).try_fold(0, |value, (word, at)| {
        let Home::Register(reg) = word.home else { return None };
        let bits = match reg.file {
            wavesim_isa::File::Scalar => super::preset_scalar(launch, reg.first)? as u32,
            wavesim_isa::File::Vector => initial_lane(launch, reg.first, item)?,
        };
        Some(value | u64::from((bits & word.mask) >> word.shift()) << at)
    })
}

/// What a launch puts in a VGPR of a work-item, if anything.
pub(super) fn initial_lane(launch: &Launch, index: u8, item: u32) -> Option<u32> {
    launch.presets.iter().rev().find_map(|preset| match preset {
        Preset::Vector(own, lanes) if *own == index => lanes.get((item as usize).checked_rem(lanes.len())?).copied(),
        _ => None,
    })
}

fn put(bytes: &mut [u8], offset: u32, bits: Bits) -> Option<()> {
    bytes.get_mut(offset as usize..)?.get_mut(..bits.bytes)?.copy_from_slice(&bits.to_bytes());
    Some(())
}

impl Inputs {
    /// The present value of an input, if it has a single one. `bytes` is its size.
    pub fn read(&self, input: Input, bytes: usize) -> Option<Bits> {
        let launch = &self.launch;
        let within = |all: &[u8], offset: u32| Some(Bits::from_bytes(all.get(offset as usize..)?.get(..bytes)?).value);
        let value = match input {
            Input::FirstGroup(axis) => launch.first_group[axis].into(),
            Input::Groups(axis) => launch.groups[axis].into(),
            Input::LaterGroups(axis) => launch.later_groups[axis].into(),
            Input::Block(axis) => launch.block[axis].into(),
            Input::Kernarg(offset) => within(&launch.kernarg, offset)?,
            Input::Global(address) => {
                self.buffer_at(address)?;
                let mut read = [0; 8];
                launch.memory.read(address, &mut read[..bytes]);
                u64::from_le_bytes(read)
            }
            Input::Lds(address) => within(launch.lds.as_deref()?, address.checked_sub(launch.lds_start)?)?,
            Input::Scalar(code) => super::preset_scalar(launch, code)?,
            Input::Lane(index, item) => initial_lane(launch, index, item)?.into(),
            Input::Exec => super::active_lanes(launch),
            Input::Buffer(_) | Input::Vector(_) | Input::Scc => return None,
        };
        Some(Bits::new(value, bytes))
    }

    /// Maps all the addresses that no buffer has, so that a pointer may have any value.
    fn map_other_memory(&mut self) {
        let taken: Vec<Range<u64>> = self.launch.memory.mapped().collect();
        let starts = [0].into_iter().chain(taken.iter().map(|range| range.end));
        let ends = taken.iter().map(|range| range.start).chain([RESERVED]);
        for (start, end) in starts.zip(ends).filter(|(start, end)| start < end) {
            let fill = |offset, page: &mut [u8]| fill_with(8, offset as i64, page, |index| hash(0, index));
            if self.launch.memory.map(OTHER_MEMORY, start, end - start, Contents::Generated(Arc::new(fill))).is_ok() {
                let label = format!("{OTHER_MEMORY}, from {start:#x}");
                self.buffers.push(Buffer { size: Some(end - start), ..Buffer::unbounded(label, start) });
            }
        }
    }

    /// Replaces the description of an input, or adds one.
    pub(super) fn describe(&mut self, name: String, value: String) {
        match self.values.iter_mut().find(|known| known.name == name) {
            Some(known) => known.value = value,
            None => self.values.push(Value::chosen(name, value)),
        }
    }
}
