//! The memory of a trial, as the IR sees it.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use wavesim_isa::Image;
use wavesim_llvm::ir::ScalarType;
use wavesim_meaning::{Environment, Place, WorkItem};
use wavesim_sim::Launch;
use wavesim_sim::exec::{self, KERNARG, PACKET};

use super::arguments::scratch_words;
use super::edges::{Edges, Site};
use super::trial::Validator;
use crate::inputs::Inputs;

const PAGE: u64 = 256;
/// The most loads that are remembered for the report.
const MOST_LOADS: usize = 1 << 14;

type Segments = [(u64, Vec<u8>); 2];

pub(super) struct SharedMemory<'a> {
    validator: &'a Validator<'a>,
    inputs: &'a Inputs,
    edges: Option<&'a Edges>,
    /// The kernarg segment and the dispatch packet, each after its address.
    segments: LazyCell<Segments, Box<dyn FnOnce() -> Segments + 'a>>,
    pages: FxHashMap<u64, [u8; PAGE as usize]>,
    /// The edge values that were put in global memory, each after its address.
    chosen: Vec<(u64, Vec<u8>)>,
    pub loads: Vec<Load>,
}

/// The first read of a value that was in memory at the start.
pub(super) struct Load {
    pub reader: WorkItem,
    pub line: u32,
    pub ty: ScalarType,
    pub value: BigUint,
}

impl<'a> SharedMemory<'a> {
    pub fn new(validator: &'a Validator<'a>, inputs: &'a Inputs, edges: Option<&'a Edges>) -> Self {
        let (program, launch) = (validator.program, &inputs.launch);
        let segments = move || [(KERNARG, exec::kernarg(program, launch)), (PACKET, exec::packet(program, launch))];
        let (pages, chosen, loads) = Default::default();
        SharedMemory { validator, inputs, edges, segments: LazyCell::new(Box::new(segments)), pages, chosen, loads }
    }

    /// The inputs on which the code sees what the IR has seen.
    pub fn inputs_with_chosen_data(&self) -> Cow<'a, Inputs> {
        let mut inputs = Cow::Borrowed(self.inputs);
        self.chosen.iter().for_each(|(address, bytes)| _ = inputs.to_mut().launch.memory.preset(*address, bytes));
        inputs
    }

    fn in_segment(&self, address: u64, bytes: u64) -> Option<&[u8]> {
        let mut segments = (address >= KERNARG).then(|| self.segments.iter())?;
        segments.find_map(|(start, all)| all.get(address.checked_sub(*start)? as usize..)?.get(..bytes as usize))
    }

    fn global_byte(&mut self, address: u64) -> u8 {
        let page = self.pages.entry(address / PAGE).or_insert_with(|| {
            let mut page = [0; PAGE as usize];
            self.inputs.launch.memory.read(address / PAGE * PAGE, &mut page);
            page
        });
        page[(address % PAGE) as usize]
    }

    /// An edge value for a load from a buffer whose contents the user left open.
    fn choose(&mut self, address: u64, ty: ScalarType, line: u32, reader: WorkItem) -> Option<Vec<u8>> {
        let edges =
            self.edges.filter(|_| self.inputs.buffer_at(address).is_some_and(|buffer| buffer.size.is_none()))?;
        let mut bytes = edges.value(Site::Load { line }, address, ty, reader)?.to_bytes_le();
        bytes.resize(ty.bits().div_ceil(8) as usize, 0);
        self.chosen.push((address, bytes.clone()));
        Some(bytes)
    }
}

/// The number that some bytes make, the lowest first.
pub(super) fn little_endian(bytes: impl ExactSizeIterator<Item = u8>) -> BigUint {
    match bytes.len() {
        ..=8 => bytes.enumerate().fold(0, |word, (at, byte)| word | u64::from(byte) << (8 * at)).into(),
        _ => BigUint::from_bytes_le(&bytes.collect::<Vec<u8>>()),
    }
}

/// The LDS that a kernel's pointer arguments, or a function's, may lead to.
pub(super) fn passed_lds(validator: &Validator, launch: &Launch) -> Range<u32> {
    let own = validator.program.descriptor().map_or(0, |descriptor| descriptor.lds_bytes);
    own..launch.lds_bytes(validator.program)
}

/// The scratch that belongs to the caller, without the arguments on the stack.
pub(super) fn callers_scratch(validator: &Validator) -> Range<u32> {
    validator.experiment.plan.call.as_ref().map_or(0..0, |call| call.callers_scratch.clone())
}

pub(super) fn initial_lds(launch: &Launch, address: u32) -> Option<u8> {
    launch.lds.as_ref()?.get(address.checked_sub(launch.lds_start)? as usize).copied()
}

fn initial_scratch(launch: &Launch, item: u32, address: u32) -> Option<u8> {
    let words = scratch_words(launch, address)?;
    Some(words[(item as usize).checked_rem(words.len())?].to_le_bytes()[address as usize % 4])
}

impl Environment for SharedMemory<'_> {
    fn is_accessible(&mut self, place: Place, bytes: u64, writes: bool) -> bool {
        let launch = &self.inputs.launch;
        let holds = |range: Range<u64>, start: u64| range.start <= start && start.saturating_add(bytes) <= range.end;
        let widened = |range: Range<u32>| range.start.into()..range.end.into();
        match place {
            Place::Global(address) if self.validator.arguments.is_beyond_kernarg(address) => false,
            Place::Global(address) if self.in_segment(address, bytes).is_some() => !writes,
            Place::Global(address) => launch.memory.mapped().any(|range| holds(range, address)),
            Place::Lds { address, .. } => holds(widened(passed_lds(self.validator, launch)), address.into()),
            Place::Scratch { address, .. } => {
                let ranges = [callers_scratch(self.validator), self.validator.arguments.on_stack(launch)];
                ranges.into_iter().any(|range| holds(widened(range), address.into()))
            }
        }
    }

    fn initial(&mut self, place: Place, ty: ScalarType, line: u32, reader: WorkItem) -> Option<BigUint> {
        let (inputs, offsets) = (self.inputs, 0..ty.bits().div_ceil(8));
        let bytes: Vec<u8> = match place {
            Place::Global(address) => match self.in_segment(address, offsets.end.into()) {
                Some(bytes) => bytes.to_vec(),
                None => (self.choose(address, ty, line, reader))
                    .unwrap_or_else(|| offsets.map(|at| self.global_byte(address + u64::from(at))).collect()),
            },
            Place::Lds { address, .. } => {
                offsets.map(|at| initial_lds(&inputs.launch, address + at)).collect::<Option<_>>()?
            }
            Place::Scratch { owner, address } => {
                offsets.map(|at| initial_scratch(&inputs.launch, owner.index, address + at)).collect::<Option<_>>()?
            }
        };
        let value = little_endian(bytes.into_iter());
        if self.loads.len() < MOST_LOADS {
            self.loads.push(Load { reader, line, ty, value: value.clone() });
        }
        Some(value)
    }

    fn address_of(&self, variable: &str) -> Option<u64> {
        let is_used = self.validator.program.image.externals.iter().any(|name| name == variable);
        is_used.then(|| Image::external_address(variable))
    }
}
