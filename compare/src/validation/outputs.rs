//! Holds what the code left in memory and registers against what the IR allows there.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;
use wavesim_isa::signature::{Extension, Home, Signature};
use wavesim_isa::{File, Image, Part, Reg};
use wavesim_llvm::ir::ScalarType;
use wavesim_meaning::{Bits, ExternalCall, Format, Outcome, Place, Scalar, Store, Target, Value, WorkItem};
use wavesim_sim::Preset;
use wavesim_sim::exec::{Channel, Execution, GroupState, Shown, Stream};

use super::environment::{callers_scratch, initial_lds, little_endian, passed_lds};
use super::result::WrongValue;
use super::show;
use super::trial::Validator;
use crate::comparison::Location;
use crate::inputs::Inputs;
use crate::spec::Register;

/// One byte that outlives a run. Those of LDS, scratch and registers are the first workgroup's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Byte {
    Global(u64),
    Lds(u32),
    Scratch {
        item: u32,
        address: u32,
    },
    /// For a scalar register, the item is the first of the wave.
    Register {
        file: File,
        index: u8,
        item: u32,
        byte: u8,
    },
}

/// One scalar that the IR stores or returns.
pub(super) struct Output {
    pub bytes: Vec<Byte>,
    pub ty: ScalarType,
    pub value: Scalar,
    line: u32,
    item: WorkItem,
}

/// The outputs of the IR on one trial, each where the code must leave it.
pub(super) struct Outputs<'a> {
    validator: &'a Validator<'a>,
    inputs: &'a Inputs,
    calls: &'a [ExternalCall],
    pub list: Vec<Output>,
    unjudged: Option<String>,
}

#[derive(Default)]
pub(super) struct Tally {
    /// In bytes.
    pub compared: u64,
    pub open: u64,
    /// In scalars.
    pub wrong: u64,
    pub first: Option<Found>,
    pub unjudged: Option<String>,
}

pub(super) struct Found {
    pub value: WrongValue,
    pub item: Option<WorkItem>,
    /// Where the first byte is that is wrong.
    pub wrong_byte: Location,
}

impl Byte {
    fn plus(self, step: u32) -> Byte {
        match self {
            Byte::Global(address) => Byte::Global(address + u64::from(step)),
            Byte::Lds(address) => Byte::Lds(address + step),
            Byte::Scratch { item, address } => Byte::Scratch { item, address: address + step },
            Byte::Register { file, index, item, byte } => {
                let at = u32::from(byte) + step;
                Byte::Register { file, index: index + (at / 4) as u8, item, byte: (at % 4) as u8 }
            }
        }
    }

    pub fn of_register(reg: Reg, item: u32) -> Byte {
        Byte::Register { file: reg.file, index: reg.first, item, byte: if reg.part == Part::Hi { 2 } else { 0 } }
    }

    /// This byte and those after it.
    pub fn span(self, bytes: u32) -> impl Iterator<Item = Byte> {
        (0..bytes).map(move |step| self.plus(step))
    }
}

impl<'a> Outputs<'a> {
    pub fn new(validator: &'a Validator<'a>, inputs: &'a Inputs, outcome: &'a Outcome) -> Self {
        let mut outputs =
            Outputs { validator, inputs, calls: &outcome.external_calls, list: Vec::new(), unjudged: None };
        outcome.stores.iter().for_each(|store| outputs.add_store(store));
        if let Some(signature) = validator.arguments.signature() {
            let lanes = outputs.lanes();
            let mut results: Vec<_> = outcome.results.iter().filter(|(item, ..)| item.group == 0).collect();
            results.sort_by_key(|(item, ..)| *item);
            results
                .chunk_by(|a, b| a.0.index / lanes == b.0.index / lanes)
                .for_each(|wave| outputs.add_results(signature, wave));
        }
        outputs
    }

    fn lanes(&self) -> u32 {
        self.validator.program.wave_size.lanes() as u32
    }

    fn add_store(&mut self, Store { target, stored }: &Store) {
        let start = match *target {
            Target::Place(Place::Global(address)) => Byte::Global(address),
            Target::Place(Place::Lds { group: 0, address }) if self.inputs.launch.lds.is_some() => Byte::Lds(address),
            Target::Place(Place::Scratch { owner: WorkItem { group: 0, index }, address })
                if callers_scratch(self.validator).contains(&address) =>
            {
                Byte::Scratch { item: index, address }
            }
            Target::Place(_) => return,
            Target::Variable(ref name, offset) => {
                let mut symbols = self.validator.program.image.symbols.iter();
                let Some((_, start)) =
                    symbols.find(|(symbol, _)| symbol == name || symbol.strip_prefix(".L") == Some(name))
                else {
                    self.unjudged = Some(format!("the IR stores to `@{name}`, which has no symbol in the code"));
                    return;
                };
                Byte::Global(Image::BASE + u64::from(*start) + offset)
            }
        };
        let bytes = start.span(stored.ty.bits().div_ceil(8)).collect();
        self.list.push(Output {
            bytes,
            ty: stored.ty,
            value: stored.value.clone(),
            line: stored.line,
            item: stored.writer,
        });
    }

    fn add_results(&mut self, signature: &Signature, wave: &[&(WorkItem, u32, Value)]) {
        for (position, result) in signature.results.iter().enumerate() {
            let is_scalar = result.registers().any(|reg| reg.file == File::Scalar);
            let is_uniform = || wave.iter().all(|(.., value)| value.get(position) == wave[0].2.get(position));
            for &&(item, line, ref value) in wave.iter().take(if is_scalar { 1 } else { wave.len() }) {
                // Which lane a shader returns in an SGPR is not specified.
                let value = value.get(position).filter(|_| !is_scalar || is_uniform()).unwrap_or(&Scalar::Poison);
                let (ty, value) = match (result.extension, value.bits()) {
                    (Some(extension), Some(bits)) if matches!(result.ty, ScalarType::Int(_)) => {
                        let width = result.defined_bits();
                        (ScalarType::Int(width), bits.resized(width, extension == Extension::Sign).into())
                    }
                    _ => (result.ty, value.clone()),
                };
                let holder = if is_scalar { item.index - item.index % self.lanes() } else { item.index };
                let words = result.homes.iter().filter_map(|home| match *home {
                    Home::Register(reg) => Some(Byte::of_register(reg, holder).span(4)),
                    Home::Stack(_) => None,
                });
                let bytes = words.flatten().take(ty.bits().div_ceil(8) as usize).collect();
                self.list.push(Output { bytes, ty, value, line, item });
            }
        }
    }

    /// The execution must have finished, and kept its first workgroup.
    pub fn hold(&self, execution: &Execution) -> Tally {
        let mut tally = Tally { unjudged: self.unjudged.clone(), ..Tally::default() };
        for output in &self.list {
            let got = self.value_in(execution, output);
            tally.judge(output.ty, &output.value, got.least(), (Some(output.line), Some(output.item)), |wrong_byte| {
                [self.locate(output.bytes[0], output.bytes.len()), self.locate(output.bytes[wrong_byte], 1)]
            });
        }
        let expected: LazyCell<FxHashSet<Byte>, _> =
            LazyCell::new(|| self.list.iter().flat_map(|output| &output.bytes).copied().collect());
        for (byte, old) in self.touched(execution).filter(|(byte, _)| !expected.contains(byte)) {
            let new = self.read(execution, byte);
            if new != old {
                let locate = |_| [self.locate(byte, 1), self.locate(byte, 1)];
                tally.judge(ScalarType::Int(8), &Scalar::new(8, old), &new.into(), (None, None), locate);
            }
        }
        self.hold_calls(execution, &mut tally);
        tally
    }

    /// What the code left in the place of an output.
    pub fn value_in(&self, execution: &Execution, output: &Output) -> Bits {
        let mut word = [0; 8];
        let value = match (output.bytes.first(), word.get_mut(..output.bytes.len())) {
            // A stored scalar lies in one piece, so memory is searched once.
            (Some(&Byte::Global(address)), Some(bytes)) => {
                execution.memory.read(address, bytes);
                u64::from_le_bytes(word).into()
            }
            _ => little_endian(output.bytes.iter().map(|&byte| self.read(execution, byte))),
        };
        Bits::new(output.ty.bits(), value)
    }

    /// The bytes that the code may have changed and that are not its own, each with what it held at the start.
    fn touched(&self, execution: &'a Execution) -> impl Iterator<Item = (Byte, u8)> {
        let (launch, image) = (&self.inputs.launch, &self.validator.program.image);
        let global = execution.memory.written().into_iter().flat_map(|range| {
            let mut old = vec![0; (range.end - range.start) as usize];
            match range
                .start
                .checked_sub(Image::BASE)
                .and_then(|start| image.bytes.get(start as usize..)?.get(..old.len()))
            {
                Some(bytes) => old.copy_from_slice(bytes),
                None => launch.memory.read(range.start, &mut old),
            }
            range.map(Byte::Global).zip(old)
        });
        let lds = &first_group(execution).lds;
        let passed = passed_lds(self.validator, launch).filter(|_| launch.lds.is_some());
        let lds = passed.filter_map(move |address| {
            let old = initial_lds(launch, address).filter(|old| lds.get(address as usize) != Some(old))?;
            Some((Byte::Lds(address), old))
        });
        let callers = callers_scratch(self.validator);
        let presets = launch.presets.iter().filter_map(move |preset| match preset {
            Preset::Scratch(address, words) if callers.contains(address) => Some((*address, words)),
            _ => None,
        });
        let (group, lanes) = (first_group(execution), self.lanes());
        // Most words are as they were, which shows a wave at a time.
        let is_kept = move |address: u32, words: &[u32]| {
            let row = (address / 4 * lanes) as usize..((address / 4 + 1) * lanes) as usize;
            words.chunks(lanes as usize).map(Some).eq(group.scratch.iter().map(|wave| wave.get(row.clone())))
        };
        let presets = presets.collect::<BTreeMap<_, _>>().into_iter();
        let scratch =
            presets.filter(move |(address, words)| !is_kept(*address, words)).flat_map(move |(address, words)| {
                let is_changed = move |&(item, &old): &(u32, &u32)| scratch_word(group, lanes, item, address) != old;
                let changed = (0..launch.group_size()).zip(words.iter().cycle()).filter(is_changed);
                changed.flat_map(move |(item, old)| Byte::Scratch { item, address }.span(4).zip(old.to_le_bytes()))
            });
        global.chain(lds).chain(scratch)
    }

    /// The code must call the same declared functions with the same arguments, in each work-item.
    fn hold_calls(&self, execution: &Execution, tally: &mut Tally) {
        let mut streams: BTreeMap<Stream, Vec<&ExternalCall>> = BTreeMap::new();
        let recorded = execution.side_effects.streams.keys().filter(|stream| stream.channel == Channel::Operands);
        streams.extend(recorded.map(|&stream| (stream, Vec::new())));
        for call in self.calls {
            let WorkItem { group, index } = call.caller;
            streams
                .entry(Stream { group: group.into(), work_item: index, channel: Channel::Operands })
                .or_default()
                .push(call);
        }
        if execution.side_effects.is_cut_short() {
            tally.unjudged = Some("there are too many calls to record".into());
            return;
        }
        for (stream, calls) in streams {
            let shown = execution.side_effects.of(stream);
            let is_call = |entry: &Shown| entry.what.starts_with("a call of");
            let starts: Vec<usize> = (0..shown.len()).filter(|&at| is_call(&shown[at])).collect();
            let locate =
                |what: &str, index| [(); 2].map(|()| Location::SideEffect { stream, what: what.into(), index });
            let item = Some(WorkItem { group: stream.group as u32, index: stream.work_item });
            let agrees =
                |&(call, &at): &(&&ExternalCall, &usize)| *shown[at].what == format!("a call of `{}`", call.callee);
            let agreeing = calls.iter().zip(&starts).take_while(agrees).count();
            if agreeing < calls.len().max(starts.len()) {
                let (ty, line) = (ScalarType::Int(32), calls.get(agreeing).map(|call| call.line));
                let made = if agreeing < calls.len() { agreeing } else { starts.len() };
                let locate = |_| locate("the calls of the IR, in their order", None);
                tally.judge(ty, &Scalar::new(32, calls.len() as u64), &made.into(), (line, item), locate);
                continue;
            }
            for (call, start) in calls.iter().zip(starts) {
                let mut at = start + 1;
                for (ty, value) in &call.arguments {
                    let Some(pieces) = shown.get(at..at + ty.bits().div_ceil(64) as usize) else { break };
                    let got =
                        pieces.iter().rev().fold(BigUint::ZERO, |high, piece| high << 64 | BigUint::from(piece.bits));
                    // The simulator records every NaN as the same one.
                    let is_nan =
                        Format::of(*ty).zip(value.to_u64()).is_some_and(|(format, bits)| format.decode(bits).is_nan());
                    let value = if is_nan { &Scalar::Poison } else { value };
                    let locate = |_| locate(&pieces[0].what, Some(at));
                    tally.judge(*ty, value, Bits::new(ty.bits(), got).least(), (Some(call.line), item), locate);
                    at += pieces.len();
                }
                tally.compared += 1;
            }
        }
    }

    fn read(&self, execution: &Execution, byte: Byte) -> u8 {
        let (group, lanes) = (|| first_group(execution), self.lanes());
        match byte {
            Byte::Global(address) => {
                let mut bytes = [0];
                execution.memory.read(address, &mut bytes);
                bytes[0]
            }
            Byte::Lds(address) => group().lds.get(address as usize).copied().unwrap_or(0),
            Byte::Scratch { item, address } => {
                scratch_word(group(), lanes, item, address).to_le_bytes()[address as usize % 4]
            }
            Byte::Register { file, index, item, byte } => {
                let wave = &group().waves[(item / lanes) as usize];
                let word = match file {
                    File::Vector if usize::from(index) >= wave.vgpr_count() => 0,
                    File::Vector => wave.vgpr(index, (item % lanes) as usize),
                    File::Scalar => wave.scalar(index),
                };
                word.to_le_bytes()[usize::from(byte)]
            }
        }
    }

    /// The place of `bytes` bytes, for a report.
    fn locate(&self, first: Byte, bytes: usize) -> Location {
        match first {
            Byte::Global(address) => {
                let mut symbols =
                    self.validator.program.image.symbols.iter().map(|(name, at)| (name, Image::BASE + u64::from(*at)));
                let buffer = self.inputs.buffer_at(address).map(|buffer| (&buffer.label, buffer.address));
                let (buffer, start) = buffer.or_else(|| symbols.rfind(|&(_, start)| start <= address)).unzip();
                let offset = address.wrapping_sub(start.unwrap_or(0)) as i64;
                Location::Memory {
                    addresses: [address; 2],
                    buffer: buffer.map_or("memory".into(), Clone::clone),
                    offset,
                }
            }
            Byte::Lds(address) => Location::Lds { address },
            Byte::Scratch { item, address } => Location::Scratch { offset: address, work_item: item },
            Byte::Register { file, index, item, byte } => {
                let part = if bytes > 2 || file == File::Scalar {
                    Part::Whole
                } else if byte < 2 {
                    Part::Lo
                } else {
                    Part::Hi
                };
                let reg = Reg { file, first: index, dwords: bytes.div_ceil(4) as u8, part };
                let work_item = (file == File::Vector).then_some(item);
                Location::Register { names: [Register::Reg(reg); 2], wave: item / self.lanes(), work_item }
            }
        }
    }
}

impl Tally {
    /// `origin` is the line and the work-item that give the output. `locate` is told which byte is wrong, and returns
    /// the place of the output and of that byte.
    fn judge(
        &mut self,
        ty: ScalarType,
        allowed: &Scalar,
        got: &BigUint,
        (line, item): (Option<u32>, Option<WorkItem>),
        locate: impl FnOnce(usize) -> [Location; 2],
    ) {
        let counter = if allowed.allows_all() { &mut self.open } else { &mut self.compared };
        *counter += u64::from(ty.bits().div_ceil(8));
        if allowed.allows(got) {
            return;
        }
        self.wrong += 1;
        self.first.get_or_insert_with(|| {
            let differing = allowed.bits().and_then(|bits| ((got | bits.free()) ^ bits.greatest()).trailing_zeros());
            let [location, wrong_byte] = locate(differing.unwrap_or(0) as usize / 8);
            let (expected, bits) = (show::set(ty, allowed), got.clone());
            let value =
                WrongValue { location, ty, expected, got: show::value(ty, got), bits, line, writer: None, count: 0 };
            Found { value, item, wrong_byte }
        });
    }
}

fn first_group(execution: &Execution) -> &GroupState {
    execution.first_group.as_ref().expect("a finished run keeps the state that is compared")
}

fn scratch_word(group: &GroupState, lanes: u32, item: u32, address: u32) -> u32 {
    group.scratch_dword((item / lanes) as usize, (address / 4 * lanes + item % lanes) as usize)
}
