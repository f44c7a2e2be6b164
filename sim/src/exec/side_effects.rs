//! What a program shows to code that is not there, and what it gets back: calls of functions that are only declared,
//! the operands of inline assembly, volatile accesses, and stores through undefined pointers.
//!
//! They are recorded for each work-item, because two builds may take the sides of a divergent branch in either order.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use wavesim_isa::opaque::{AsmComment, Callee};
use wavesim_isa::signature::{Extension, Home, Scalar, ScalarType};
use wavesim_isa::{CallingConvention, Class, File, Image, Instruction, Part, Program, Reg, RegSet};

use super::apertures::PRIVATE_APERTURE;
use super::events::Access;
use super::wave::{Wave, lanes_of};
use crate::memory::RESERVED;

/// The most values that one dispatch records.
const MOST_VALUES: usize = 1 << 20;

/// One value that a work-item has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// What it is, in words that are the same for every build.
    pub what: Arc<str>,
    pub bits: u64,
    /// Inline assembly does not state the types of its operands.
    pub ty: Option<ScalarType>,
    /// For a byte of a volatile access. For one of a stray store, it is the offset within that store.
    pub address: u64,
    /// The statement that showed it, or the one after the comment that did.
    pub at: u32,
}

impl Shown {
    pub const LOADED_BYTE: &str = "a byte of a volatile load";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    /// Calls and inline assembly.
    Operands,
    /// The bytes of volatile accesses to global memory.
    Volatile,
    /// The bytes of stores through `poison` or `undef`, which reached no memory.
    Stray,
    /// Lines of text. [`Printed`](super::Printed) holds them for the whole dispatch, so nothing is recorded here.
    Printed,
}

/// One work-item's side effects of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stream {
    pub group: u64,
    pub work_item: u32,
    pub channel: Channel,
}

#[derive(Debug, Default)]
pub struct SideEffects {
    pub streams: BTreeMap<Stream, Vec<Shown>>,
    values: usize,
    /// How many values may be recorded. Any more are only counted.
    room: usize,
}

/// A wave at one of its statements.
pub(super) struct Site<'a> {
    pub program: &'a Program,
    pub group: u64,
    pub wave_in_group: u32,
    pub at: usize,
}

/// Whether a program has side effects to record, so that it must be run one instruction at a time.
pub(crate) fn has_side_effects(program: &Program) -> bool {
    let has_volatile = program.code.iter().any(|statement| is_volatile(&statement.instruction));
    has_volatile
        || program.idioms.has_undefined_pointer
        || !program.opaque.asm.is_empty()
        || !program.opaque.callees.is_empty()
}

/// LLVM marks a volatile access with `dlc`. A nontemporal one has `slc` too.
fn is_volatile(instruction: &Instruction) -> bool {
    let cache = instruction.mods.cache;
    cache.dlc && !cache.slc && matches!(instruction.opcode.class(), Class::VmemLoad | Class::VmemStore)
}

/// Whether an access is known to go through `poison` or `undef`, whatever address it has.
pub(super) fn has_undefined_address(program: &Program, access: &Instruction) -> bool {
    is_volatile(access)
        && match access.opcode.class() {
            Class::VmemStore => program.idioms.has_only_undefined_volatile_stores,
            _ => program.idioms.has_only_undefined_volatile_loads,
        }
}

impl SideEffects {
    pub(super) fn new(is_kept: bool) -> SideEffects {
        SideEffects { room: if is_kept { MOST_VALUES } else { 0 }, ..SideEffects::default() }
    }

    pub fn of(&self, stream: Stream) -> &[Shown] {
        self.streams.get(&stream).map_or(&[], Vec::as_slice)
    }

    /// Whether some values are missing: there were too many, or they were not to be kept.
    pub fn is_cut_short(&self) -> bool {
        self.values > self.room
    }

    /// How many values the dispatch has shown.
    pub fn count(&self) -> usize {
        self.values
    }

    fn record(&mut self, site: &Site, lane: usize, channel: Channel, shown: impl ExactSizeIterator<Item = Shown>) {
        self.values += shown.len();
        if !self.is_cut_short() {
            let work_item = site.wave_in_group * site.program.wave_size.lanes() as u32 + lane as u32;
            self.streams.entry(Stream { group: site.group, work_item, channel }).or_default().extend(shown);
        }
    }

    /// Carries out the comments of inline assembly that a wave has passed on its way from statement `from`.
    pub(super) fn pass_comments(&mut self, site: &Site, from: Option<u32>, wave: &mut Wave) {
        let all = &site.program.opaque.asm;
        let here = all[all.partition_point(|comment| (comment.next as usize) < site.at)..].iter();
        for comment in here.take_while(|comment| comment.next as usize == site.at) {
            if comment.from.contains(&from) {
                self.inline_asm(site, comment, wave);
            }
        }
    }

    fn inline_asm(&mut self, site: &Site, comment: &AsmComment, wave: &mut Wave) {
        let mut words: Vec<(Reg, Arc<str>)> = Vec::new();
        for (operand, reg) in comment.registers.iter().enumerate() {
            for dword in 0..reg.dwords {
                let what = format!("word {dword} of operand {operand} of `; {}`", comment.template);
                words.push((Reg { first: reg.first + dword, dwords: 1, ..*reg }, what.into()));
            }
        }
        if comment.defines {
            // Statements without side effects may be reordered, so a value cannot depend on how many came before.
            for (reg, what) in &words {
                write(wave, *reg, |lane| hash((what, if reg.file == File::Vector { lane } else { 0 })) as u32);
            }
        } else if !words.is_empty() {
            for lane in lanes_of(wave.exec()) {
                let show = |(reg, what): &(Reg, Arc<str>)| {
                    let bits = read(wave, *reg, lane).into();
                    Shown { what: what.clone(), bits, ty: None, address: 0, at: site.at as u32 }
                };
                self.record(site, lane, Channel::Operands, words.iter().map(show));
            }
        }
    }

    /// Stands in for a callee: records the arguments, and gives each result, and each register that the convention lets
    /// it overwrite, a value that follows from them. `stack` is the wave's scratch.
    pub(super) fn call(&mut self, site: &Site, callee: &Callee, stack: &[u32], wave: &mut Wave) -> Result<(), String> {
        let Callee { name, signature, has_side_effects } = callee;
        let call: Arc<str> = format!("a call of `{name}`").into();
        let labels: Vec<Arc<str>> =
            signature.arguments.iter().map(|scalar| format!("argument {} of `{name}`", scalar.name).into()).collect();
        let mut seeds = [0; 64];
        for lane in lanes_of(wave.exec()) {
            let show =
                |what: &Arc<str>, bits, ty| Shown { what: what.clone(), bits, ty, address: 0, at: site.at as u32 };
            let mut values = vec![show(&call, 0, None)];
            for (scalar, what) in signature.arguments.iter().zip(&labels) {
                for bits in argument(site.program, scalar, stack, wave, lane) {
                    let is_flat_stack = scalar.ty == ScalarType::Pointer(0) && bits >> 32 == PRIVATE_APERTURE >> 32;
                    if scalar.ty == ScalarType::SCRATCH_POINTER || is_flat_stack {
                        return Err(format!("`{name}` is only declared, and what it does to the stack is not known"));
                    }
                    values.push(show(what, bits, Some(scalar.ty)));
                }
            }
            seeds[lane] = values.iter().fold(hash(name), |seed, value| hash((seed, value.bits)));
            if *has_side_effects {
                self.record(site, lane, Channel::Operands, values.into_iter());
            }
        }
        let jump = site.program.code[site.at].instruction.src[0].reg();
        let clobbered = CallingConvention::of(signature.convention).clobbered() - jump.into_iter().collect::<RegSet>();
        let vgprs = wave.vgpr_count();
        for reg in clobbered.iter().filter(|reg| reg.file == File::Scalar || usize::from(reg.first) < vgprs) {
            write(wave, reg, |lane| hash((name, reg.first, lane)) as u32);
        }
        for (index, scalar) in signature.results.iter().enumerate() {
            for (word, home) in scalar.homes.iter().enumerate() {
                if let Home::Register(reg) = *home {
                    write(wave, reg, |lane| result(scalar, hash((seeds[lane], index, word))));
                }
            }
        }
        Ok(())
    }

    /// Records the access that a wave has just made, if it is volatile. The `stray` lanes are those of a store that
    /// reached no memory, which are recorded in any case.
    pub(super) fn access(&mut self, site: &Site, access: &Access, stray: u64, wave: &Wave) {
        let instruction = &site.program.code[site.at].instruction;
        let lanes = if is_volatile(instruction) { access.global } else { stray };
        if lanes == 0 {
            return;
        }
        if self.is_cut_short() {
            self.values += (lanes.count_ones() * access.bytes) as usize;
            return;
        }
        let is_store = instruction.opcode.class() == Class::VmemStore;
        let what: Arc<str> = if is_store { "a byte of a volatile store" } else { Shown::LOADED_BYTE }.into();
        // A compiler may read the arguments and the dispatch packet with a scalar load, which has no mark for volatile.
        let is_of_launch = |lane: usize| !is_store && (RESERVED..Image::BASE).contains(&access.addresses[lane]);
        for lane in lanes_of(lanes).filter(|&lane| !is_of_launch(lane)) {
            let data = if is_store { stored(site.program, instruction, access.bytes, wave, lane) } else { 0 };
            let (channel, start) =
                if stray >> lane & 1 == 1 { (Channel::Stray, 0) } else { (Channel::Volatile, access.addresses[lane]) };
            let bytes = (0..access.bytes).zip(data.to_le_bytes()).map(|(offset, byte)| {
                let (address, ty) = (start.wrapping_add(offset.into()), Some(ScalarType::Int(8)));
                Shown { what: what.clone(), bits: byte.into(), ty, address, at: site.at as u32 }
            });
            self.record(site, lane, channel, bytes);
        }
    }

    /// A wide access is made in pieces, in an order that the compiler chooses. So each stretch of loads or of stores
    /// within one buffer is sorted by address, which keeps the order of those that overlap.
    pub(super) fn finished(mut self) -> SideEffects {
        if self.is_cut_short() {
            return self;
        }
        for (_, bytes) in self.streams.iter_mut().filter(|(stream, _)| stream.channel == Channel::Volatile) {
            for stretch in bytes.chunk_by_mut(|a, b| a.what == b.what && a.address.abs_diff(b.address) < 1 << 30) {
                stretch.sort_by_key(|byte| byte.address);
            }
        }
        self
    }
}

/// One lane's value of an argument, 64 bits at a time, without the bits in which two right builds may differ.
fn argument(program: &Program, scalar: &Scalar, stack: &[u32], wave: &Wave, lane: usize) -> Vec<u64> {
    let word = |home: &Home| match *home {
        Home::Register(reg) => read(wave, reg, lane),
        Home::Stack(offset) => {
            let address = wave.scalar(CallingConvention::DEFAULT.stack_pointer.first).wrapping_add(offset) as usize;
            stack.get(address / 4 * program.wave_size.lanes() + lane).map_or(0, |word| word >> (8 * (address % 4)))
        }
    };
    let value = |(index, homes): (usize, &[Home])| {
        let bits = homes.iter().rev().fold(0, |bits, home| bits << 32 | u64::from(word(home)));
        let bits = bits & u64::MAX >> (64 - (scalar.defined_bits() - 64 * index as u32).min(64));
        if scalar.ty.is_global_pointer() { by_symbol(&program.image, bits) } else { with_one_nan(scalar.ty, bits) }
    };
    scalar.homes.chunks(2).enumerate().map(value).collect()
}

/// The bytes that one lane stores. If they are known to be floats, all NaNs are made the same.
fn stored(program: &Program, store: &Instruction, bytes: u32, wave: &Wave, lane: usize) -> u128 {
    let Some(data) = store.src[Instruction::DATA].vgpr() else { return 0 };
    let words = data.indices().rev().fold(0, |bits, vgpr| bits << 32 | u128::from(wave.vgpr(vgpr as u8, lane)));
    let bits = if store.opcode.name().contains("d16_hi") || data.part == Part::Hi { words >> 16 } else { words };
    let Some(ty) = program.idioms.stored_float.filter(|ty| (8 * bytes).is_multiple_of(ty.bits())) else { return bits };
    let element = |first: u32| with_one_nan(ty, (bits >> first) as u64 & u64::MAX >> (64 - ty.bits()));
    (0..8 * bytes).step_by(ty.bits() as usize).map(|first| u128::from(element(first)) << first).sum()
}

/// Gives every NaN the same bits, since no compiler promises which one comes out.
fn with_one_nan(ty: ScalarType, bits: u64) -> u64 {
    let infinity = match ty {
        ScalarType::Half => 0x7c00,
        ScalarType::Bfloat => 0x7f80,
        ScalarType::Float => 0x7f80_0000,
        ScalarType::Double => 0x7ff0 << 48,
        _ => return bits,
    };
    let magnitude = u64::MAX >> (65 - ty.bits());
    if bits & magnitude > infinity { magnitude } else { bits }
}

/// Replaces an address in the image, which depends on the size of the code, by one that follows from its symbol.
fn by_symbol(image: &Image, address: u64) -> u64 {
    let Some(offset) = address.checked_sub(Image::BASE).filter(|&offset| offset <= image.bytes.len() as u64) else {
        return address;
    };
    let symbol = image.symbols.iter().rfind(|(_, start)| u64::from(*start) <= offset);
    symbol.map_or(Image::BASE, |(name, start)| Image::external_address(name) + offset - u64::from(*start))
}

/// One word of a result, extended as its declaration promises.
fn result(scalar: &Scalar, random: u64) -> u32 {
    let padding = 32u32.saturating_sub(scalar.ty.bits());
    match scalar.extension {
        Some(Extension::Zero) => random as u32 >> padding,
        Some(Extension::Sign) => (random as i32 >> padding) as u32,
        None => random as u32,
    }
}

fn read(wave: &Wave, reg: Reg, lane: usize) -> u32 {
    let word = if reg.file == File::Vector { wave.vgpr(reg.first, lane) } else { wave.scalar(reg.first) };
    [word, word & 0xffff, word >> 16][reg.part as usize]
}

/// Writes an SGPR, or the active lanes of a VGPR.
fn write(wave: &mut Wave, reg: Reg, value: impl Fn(usize) -> u32) {
    let merge = |old: u32, new: u32| [new, old & !0xffff | new & 0xffff, old & 0xffff | new << 16][reg.part as usize];
    match reg.file {
        File::Scalar => wave.set_scalar(reg.first, merge(wave.scalar(reg.first), value(0))),
        File::Vector => {
            for lane in lanes_of(wave.exec()) {
                wave.set_vgpr(reg.first, lane, merge(wave.vgpr(reg.first, lane), value(lane)));
            }
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    // The hasher alone leaves the low bits of similar inputs alike.
    let bits = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits ^ bits >> 32
}
