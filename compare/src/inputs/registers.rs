//! Initial registers: those that the user sets, and those that a fragment expects to find.

use std::sync::Arc;

use wavesim_isa::{File, Flags, Part, Program, Reg, RegSet, Type, WaveSize};
use wavesim_sim::Preset;
use wavesim_sim::exec::COMPILED_MODE;

use super::params::{Style, hash};
use super::plan::{Fragment, LDS_BYTES};
use super::trial::{Trial, show_word};
use super::usage::{Cell, Origin, Span, Usage, Uses, is_upper_word};
use super::values::Value;
use crate::error::{Error, Result};
use crate::spec::{LaunchSpec, RegValue, Register};

impl Fragment {
    pub fn new(programs: &[&Program], spec: &LaunchSpec) -> Self {
        let other_mode = surrounding_mode(programs[0]).filter(|_| !spec.regs.contains_key(&Register::Mode));
        let mut fragment = Self {
            named: RegSet::default(),
            relative: false,
            other_mode,
            is_scc_given: spec.regs.contains_key(&Register::Scc),
        };
        for program in programs {
            for instruction in program.code.iter().map(|statement| &statement.instruction) {
                fragment.named |= instruction.reads(program.wave_size) | instruction.writes(program.wave_size);
                if instruction.opcode.has(Flags::RELATIVE) {
                    let vgprs = [instruction.dst, instruction.src[0]].into_iter().filter_map(|operand| operand.vgpr());
                    fragment.named |= vgprs.flat_map(Reg::and_above).collect();
                    fragment.relative = true;
                }
            }
        }
        fragment.named = fragment.named - RegSet::from_iter([Reg::scalar(Reg::EXEC, 2)]);
        fragment
    }
}

/// Guesses the MODE of the code around a fragment, such that the fragment's first write to MODE has an effect.
///
/// If the fragment later changes the same bits again, it is taken to be restoring the value that it found.
/// Otherwise it is taken to have found the opposite of what it sets.
fn surrounding_mode(program: &Program) -> Option<u32> {
    let writes = program.code.iter().filter_map(|statement| statement.instruction.mode_write());
    let mut writes = writes.filter_map(|write| Some((write, write.source.constant(Type::B32)? as u32)));
    let (first, value) = writes.next()?;
    let after_first = first.apply(COMPILED_MODE, value);
    let at_end = writes.fold(after_first, |mode, (write, value)| write.apply(mode, value));
    Some(if (at_end ^ after_first) & first.mask == 0 { first.apply(COMPILED_MODE, !value) } else { at_end })
}

/// Narrows `vcc` and `exec` to their low halves in wave32.
pub(crate) fn for_wave(register: Register, wave: WaveSize) -> Register {
    match register {
        Register::Reg(Reg { file: File::Scalar, first: first @ (Reg::VCC | Reg::EXEC), dwords: 2, .. }) => {
            Register::Reg(Reg::scalar(first, wave.halves() as u8))
        }
        other => other,
    }
}

/// Turns one `--reg` setting into initial values, for a workgroup of `items` work-items.
pub(super) fn given_presets(register: Register, value: RegValue, wave: WaveSize, items: u32) -> Result<Vec<Preset>> {
    let refuse = |why: &str| Err(Error::Usage(format!("cannot set {register} to {value}: {why}")));
    let fits_a_word = |bits: u64| u32::try_from(bits).is_ok() || i32::try_from(bits as i64).is_ok();
    Ok(match (for_wave(register, wave), value) {
        (Register::Reg(reg), _) if reg.part != Part::Whole || reg.dwords > 2 => {
            return refuse("give one or two whole registers");
        }
        (Register::Reg(Reg { file: File::Vector, first, dwords: 1, .. }), RegValue::Id) => {
            vec![Preset::Vector(first, (0..items).collect())]
        }
        (_, RegValue::Id) => return refuse("only a single VGPR can hold the work-item's index"),
        (Register::Scc, RegValue::Bits(bit @ (0 | 1))) => vec![Preset::Scc(bit == 1)],
        (Register::Scc, _) => return refuse("it has one bit"),
        (Register::Reg(Reg { dwords: 1, .. }) | Register::Mode, RegValue::Bits(bits)) if !fits_a_word(bits) => {
            return refuse("it has 32 bits");
        }
        (Register::Mode, RegValue::Bits(bits)) => vec![Preset::Mode(bits as u32)],
        (Register::Reg(reg @ Reg { file: File::Scalar, .. }), RegValue::Bits(bits)) => {
            vec![Preset::Scalar(reg, bits & u64::MAX >> (64 - 32 * reg.dwords))]
        }
        (Register::Reg(reg), RegValue::Bits(bits)) => (0..reg.dwords)
            .map(|dword| Preset::Vector(reg.first + dword, vec![(bits >> (32 * dword)) as u32]))
            .collect(),
    })
}

impl Trial<'_> {
    /// Chooses a value for each register that the fragment names and the user did not set.
    pub(super) fn fragment_presets(&self, fragment: &Fragment, values: &mut Vec<Value>) -> Vec<Preset> {
        let mut presets = vec![Preset::Scc(self.params.draw(0) & 1 == 1)];
        if let Some(mode) = fragment.other_mode.filter(|_| self.params.number % 2 == 1) {
            presets.push(Preset::Mode(mode));
            values.push(Value::chosen(Register::Mode.to_string(), format!("{mode:#x}")));
        }
        let mut lds_used = 0;
        for reg in (fragment.named - self.plan.given_registers).iter() {
            let origin = Origin::Register(Cell::of(reg, 0));
            let usage = self.plan.analysis.inputs.get(&origin);
            let uses = usage.map_or(Uses::empty(), |usage| usage.uses);
            let text = match (reg.file, usage) {
                (File::Scalar, _) => {
                    let word = match usage {
                        _ if reg.first == Reg::M0 && fragment.relative => self.params.draw(origin.key()) as u32 & 3,
                        _ if reg.first == Reg::M0 && uses.is_empty() => 0,
                        Some(_) => self.scalar(&origin, None),
                        None => self.params.draw(origin.key()) as u32,
                    };
                    presets.push(Preset::Scalar(reg, word.into()));
                    show_word(word, uses)
                }
                (File::Vector, _) => {
                    let (lanes, text) = self.lanes(&origin, &mut lds_used);
                    presets.push(Preset::Vector(reg.first, lanes));
                    text
                }
            };
            let above = origin.beside(1).and_then(|high| self.plan.region_of(&high));
            match (usage, above) {
                (Some(_), Some(region)) => {
                    let pair = Reg { dwords: 2, ..reg };
                    values.push(Value::chosen(pair.to_string(), format!("pointer to a {}", self.describe(region))));
                }
                (Some(_), None) if self.pointer(&origin).is_none() => values.push(Value::chosen(reg.to_string(), text)),
                _ => {}
            }
        }
        presets
    }

    pub(super) fn fragment_lds(&self, bytes: u32, values: &mut Vec<Value>) -> Option<Arc<[u8]>> {
        if bytes == 0 {
            return None;
        }
        let stream = self.stream(&Origin::Lds, None, self.plan.analysis.of(&Origin::Lds).uses);
        let mut lds = vec![0; bytes.min(LDS_BYTES) as usize];
        stream.fill(0, &mut lds);
        values.push(Value::chosen("LDS".into(), stream.describe()));
        Some(lds.into())
    }

    /// Chooses a VGPR's value for each work-item, and describes the choice for reports.
    pub(super) fn lanes(&self, origin: &Origin, lds_used: &mut u32) -> (Vec<u32>, String) {
        let analysis = &self.plan.analysis;
        let (uses, items) = (analysis.of(origin).uses, self.group_size());
        let (style, random) = (self.params.style(origin.key()), self.params.draw(origin.key()));
        let each = |value: &dyn Fn(u32) -> u32| (0..items).map(value).collect::<Vec<u32>>();
        if let Some((low, high, shift)) = self.pointer_halves(origin) {
            let (base, stride) = (self.pointer(&high).unwrap_or(0), stride(analysis.of(&low), items));
            let address = |item| base + u64::from(self.shuffle(&low, item) * stride);
            return (each(&|item| (address(item) >> shift) as u32), String::new());
        }
        if is_upper_word(uses) && (uses.intersects(Uses::STRUCTURE) || style == Style::Small) {
            return (vec![0], "0".into());
        }
        if uses.contains(Uses::OFFSET) {
            let stride = stride(analysis.of(origin), items);
            let has_own_window = uses.contains(Uses::LOCAL) && !self.reads_other_waves(origin);
            let start = if has_own_window { lds_window(analysis.of(origin), stride * items, lds_used) } else { 0 };
            return (each(&|item| start + self.shuffle(origin, item) * stride), linear(start as i32, stride));
        }
        if uses.intersects(Uses::INDEX | Uses::MASKED_INDEX) && !uses.intersects(Uses::FLOAT) {
            let masked = !uses.contains(Uses::INDEX);
            let start = match style {
                _ if uses.intersects(Uses::LOCAL | Uses::LOOP) => 0,
                Style::Bits | Style::Edges if masked => random as u32,
                Style::Bits | Style::Magnitudes => random as u32 >> 12,
                Style::Tiny if uses.contains(Uses::SIGNED) => (items / 2).wrapping_neg(),
                _ => 0,
            };
            return (each(&|item| start.wrapping_add(self.shuffle(origin, item))), linear(start as i32, 1));
        }
        // The two words of a double are drawn from one stream.
        let is_high = uses.contains(Uses::F64_HIGH);
        let source = origin.beside(-1).filter(|_| is_high).unwrap_or_else(|| origin.clone());
        let stream = self.stream(&source, None, uses - Uses::UPPER);
        let shift = if is_high && stream.float().is_some() { 32 } else { 0 };
        (each(&|item| (stream.word(item.into()) >> shift) as u32), stream.describe())
    }

    /// If this VGPR is half of a pointer, returns the low half, the high half, and this one's bit offset (0 or 32).
    fn pointer_halves(&self, origin: &Origin) -> Option<(Origin, Origin, u32)> {
        match self.pointer(origin) {
            Some(_) => Some((origin.beside(-1).unwrap_or(Origin::Untraced), origin.clone(), 32)),
            None => origin.beside(1).filter(|high| self.pointer(high).is_some()).map(|high| (origin.clone(), high, 0)),
        }
    }

    /// The work-item's index. After trial 0 it is rotated by an amount that depends on the register, so that code
    /// which confuses two address registers gives a different result.
    pub(super) fn shuffle(&self, origin: &Origin, item: u32) -> u32 {
        let turn = match self.params.is_typical() {
            _ if self.reads_other_waves(origin) => self.group_size() / 2,
            true => 0,
            false => hash(self.params.draw(origin.key()), 0) as u32 >> 1,
        };
        (item + turn) % self.group_size()
    }

    /// In a concurrent trial, an address that is only loaded from points at what the other half of the workgroup stores.
    fn reads_other_waves(&self, origin: &Origin) -> bool {
        let footprint = &self.plan.analysis.of(origin).footprint;
        self.is_concurrent && !footprint.is_empty() && footprint.iter().all(|span| !span.stores)
    }
}

fn linear(start: i32, stride: u32) -> String {
    match (start, stride) {
        (0, 1) => "id".into(),
        (0, _) => format!("{stride} * id"),
        (_, 1) => format!("id + {start}"),
        _ => format!("{stride} * id + {start}"),
    }
}

/// The least distance between lanes' addresses at which no lane touches what another stores.
///
/// A compiler orders accesses as one lane sees them, so equivalent code may differ where lanes overlap.
fn stride(address: &Usage, items: u32) -> u32 {
    let alignment = address.uses.alignment();
    let collides = |stride: u32, a: &Span, b: &Span| {
        let (stride, gap) = (i64::from(stride), i64::from(b.offset) - i64::from(a.offset));
        let nearest =
            (gap - i64::from(a.bytes)).div_euclid(stride) + 1..=(gap + i64::from(b.bytes) - 1).div_euclid(stride);
        nearest.into_iter().any(|lanes| lanes != 0 && lanes.abs() < i64::from(items))
    };
    let spans = &address.footprint;
    let is_clear = |&stride: &u32| {
        !spans.iter().filter(|span| span.stores).any(|store| spans.iter().any(|other| collides(stride, store, other)))
    };
    (alignment..=LDS_BYTES / 4 / items).step_by(alignment as usize).find(is_clear).unwrap_or(alignment)
}

/// Picks the LDS address at which an address register starts. While there is room, each register gets a range of
/// its own.
fn lds_window(address: &Usage, lanes_span: u32, used: &mut u32) -> u32 {
    let below =
        address.footprint.iter().map(|span| span.offset.min(0).unsigned_abs()).max().unwrap_or(0).min(LDS_BYTES);
    let reach = address.footprint.iter().map(|span| span.offset.max(0) as u32 + span.bytes).max().unwrap_or(0);
    let size = below.saturating_add(reach).saturating_add(lanes_span).min(LDS_BYTES).next_multiple_of(256);
    let start = if *used + size <= LDS_BYTES { *used } else { 0 };
    *used = (*used).max(start + size);
    start + below.next_multiple_of(16)
}
