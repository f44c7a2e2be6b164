//! Traces an unset value back to the place that was never written, and to the instruction that first read it.
//!
//! The unset bits are those in which the twins differ. One origin is kept for each register and each dword of
//! memory, so where two unset values are combined, only one of them is named.

use rustc_hash::FxHashMap;
use wavesim_isa::{File, Instruction, Part, Reg};

use crate::check::breach::{Breach, Sink, UnsetPlace};
use crate::check::facts::{Facts, singles};
use crate::check::finding::Finding;
use crate::exec::{Access, Wave, WaveId, lanes_of};

/// A finding, and the load that fetched its value if that was unset memory and not a register.
pub struct Unset {
    pub finding: Finding,
    pub load: Option<usize>,
}

/// What can hold an unset value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Register(Reg),
    Scc,
    Lds(u64),
    Scratch(u64),
    Global(u64),
}

#[derive(Clone, Copy, Debug)]
struct Origin {
    /// The place that was never written.
    place: Place,
    first_reader: usize,
}

/// An operand that differs between the twins.
#[derive(Clone, Copy, Debug)]
struct Operand {
    reg: Option<Reg>,
    lanes: u64,
    origin: Origin,
}

/// The unset operands of an instruction that is about to run.
pub struct Operands {
    unset: Vec<Operand>,
    active: u64,
}

/// The lanes in which the bits that an instruction takes from `reg` differ; all, for a scalar.
pub fn differing_lanes(facts: &Facts, reg: Reg, [a, b]: [&Wave; 2]) -> u64 {
    let mut registers = reg.indices().map(|index| index as u8);
    if reg.file == File::Scalar {
        return if registers.any(|code| a.scalar(code) != b.scalar(code)) { u64::MAX } else { 0 };
    }
    let width = if facts.class.writes_memory() && facts.opcode().narrow_bytes() == Some(1) { 0xff } else { 0xffff };
    let bits = match reg.part {
        Part::Whole => u32::MAX,
        Part::Lo => width,
        Part::Hi => width << 16,
    };
    let differing = |index, half| {
        let pairs = a.lanes(index, half).iter().zip(b.lanes(index, half)).enumerate();
        pairs.fold(0, |mask, (lane, (a, b))| mask | u64::from((a ^ b) & bits != 0) << lane) << (32 * half)
    };
    let rows = registers.flat_map(|index| (0..facts.wave_size.halves()).map(move |half| (index, half)));
    rows.fold(0, |mask, (index, half)| mask | differing(index, half))
}

/// The dwords that a lane of an access covers.
fn places(access: &Access, lane: usize) -> impl Iterator<Item = Place> + use<> {
    let space = match (access.lds >> lane & 1, access.scratch >> lane & 1) {
        (1, _) => Place::Lds,
        (_, 1) => Place::Scratch,
        _ => Place::Global,
    };
    let (first, bytes) = (access.addresses[lane], u64::from(access.bytes));
    let starts = std::iter::once(first).chain(access.second.map(|distance| first.wrapping_add_signed(distance)));
    starts.flat_map(move |start| (start & !3..start.saturating_add(bytes)).step_by(4).map(space))
}

/// The origin of the unset value in each place that has been given one. Registers and scratch are keyed by wave
/// too.
#[derive(Default)]
pub struct Origins(FxHashMap<(Place, u32), Origin>);

impl Origins {
    fn key(id: WaveId, place: Place) -> (Place, u32) {
        match place {
            Place::Register(reg) => (Place::Register(Reg { part: Part::Whole, ..reg }), id.wave),
            Place::Scc | Place::Scratch(_) => (place, id.wave),
            Place::Lds(_) | Place::Global(_) => (place, 0),
        }
    }

    fn get(&self, id: WaveId, place: Place, reader: &Facts) -> Origin {
        self.0.get(&Self::key(id, place)).copied().unwrap_or(Origin { place, first_reader: reader.index() })
    }

    pub fn of_operands(&self, id: WaveId, facts: &Facts, waves: [&Wave; 2]) -> Operands {
        let registers = facts.read_regs().flat_map(singles).filter_map(|reg| {
            let lanes = Some(differing_lanes(facts, reg, waves)).filter(|&lanes| lanes != 0)?;
            Some(Operand { reg: Some(reg), lanes, origin: self.get(id, Place::Register(reg), facts) })
        });
        let scc = facts.reads.scc && waves[0].scc() != waves[1].scc();
        let scc = scc.then(|| Operand { reg: None, lanes: u64::MAX, origin: self.get(id, Place::Scc, facts) });
        let active = if facts.instruction.obeys_exec() { waves[0].exec() | waves[1].exec() } else { u64::MAX };
        Operands { unset: registers.chain(scc).collect(), active }
    }

    /// Passes origins on to what an instruction has just written.
    pub fn follow(&mut self, id: WaveId, facts: &Facts, operands: &Operands, waves: [&Wave; 2], access: &Access) {
        let touched = if facts.accesses_memory() { access.global | access.lds | access.scratch } else { 0 };
        let data = |slot: usize| facts.instruction.src[slot].vgpr().filter(|_| touched != 0);
        for reg in [Instruction::DATA, Instruction::DATA1].into_iter().filter_map(data) {
            for operand in operands.within(reg) {
                for place in lanes_of(operand.lanes & touched).flat_map(|lane| places(access, lane)) {
                    self.0.insert(Self::key(id, place), operand.origin);
                }
            }
        }
        for (dword, reg) in facts.written_regs().flat_map(singles).enumerate() {
            let differing = differing_lanes(facts, reg, waves);
            let loaded = lanes_of(differing & touched).next().and_then(|lane| places(access, lane).nth(dword));
            let origin = loaded.map(|place| self.get(id, place, facts));
            let origin = origin.or_else(|| operands.origin_in(differing & operands.active));
            self.0.extend(origin.map(|origin| (Self::key(id, Place::Register(reg)), origin)));
        }
        if facts.writes.scc {
            self.0.extend(operands.origin_in(u64::MAX).map(|origin| (Self::key(id, Place::Scc), origin)));
        }
    }
}

impl Operands {
    fn within(&self, reg: Reg) -> impl Iterator<Item = &Operand> {
        self.unset.iter().filter(move |operand| operand.reg.is_some_and(|single| single.overlaps(reg)))
    }

    /// The origin of an operand that is unset in these lanes. Failing that, any unset operand will do, since some
    /// instructions move data across lanes.
    fn origin_in(&self, lanes: u64) -> Option<Origin> {
        let operand = self.unset.iter().find(|operand| operand.lanes & lanes & self.active != 0);
        operand.or(self.unset.first()).filter(|_| lanes != 0).map(|operand| operand.origin)
    }

    /// Makes the finding for an instruction at which unset data reached `sink` in the `differing` lanes.
    pub fn describe(&self, facts: &Facts, sink: Sink, differing: u64) -> Unset {
        let data = facts.instruction.src[Instruction::DATA].vgpr();
        let is_data = |operand: &Operand| operand.reg.zip(data).is_some_and(|(reg, data)| reg.overlaps(data));
        let mut suspects = self.unset.iter().filter(|operand| is_data(operand) == (sink == Sink::StoredValue));
        let suspect = suspects.find(|operand| operand.lanes & differing & self.active != 0);
        let origin = suspect.map(|operand| operand.origin).or_else(|| self.origin_in(differing));
        let lane = (suspect.map_or(u64::MAX, |operand| operand.lanes) & differing & self.active).trailing_zeros();
        let lane = Some(lane).filter(|&lane| lane < u64::BITS && facts.instruction.obeys_exec());
        let source = origin.and_then(|origin| match origin.place {
            Place::Register(reg) => Some(UnsetPlace::Register(reg)),
            Place::Scc => Some(UnsetPlace::Scc),
            Place::Lds(address) => Some(UnsetPlace::Lds(address)),
            Place::Scratch(address) => Some(UnsetPlace::Scratch(address)),
            Place::Global(_) => None,
        });
        let reader = origin.map(|origin| origin.first_reader);
        let from_memory = matches!(source, Some(UnsetPlace::Lds(_) | UnsetPlace::Scratch(_)));
        let other = reader.filter(|&reader| reader != facts.index());
        let finding = Finding { other, ..facts.finding(Breach::UnsetData { sink, lane, source }) };
        Unset { finding, load: reader.filter(|_| from_memory) }
    }
}
