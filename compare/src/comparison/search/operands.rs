//! How far the operands of one instruction are from where a search wants them.

use wavesim_isa::{Family, File, Flags, Format, Instruction, Part, Type};
use wavesim_sim::exec::{Observer, SharedMemory, Wave, WaveId};

use crate::spec::Element;

/// Where the operands of an operation should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// The sources in these slots are equal.
    Meet([usize; 2]),
    /// The integer in this slot has just its top bit set, from where signed and unsigned arithmetic part ways.
    TopBit(usize),
}

impl Aim {
    /// The boundaries of an operation that chooses by the order of its sources.
    pub fn boundaries(op: &Instruction) -> Vec<Aim> {
        match op.opcode.family() {
            Family::MinMax if op.opcode.info().src.len() == 3 => vec![Aim::Meet([0, 1]), Aim::Meet([0, 2])],
            Family::Compare(_) | Family::MinMax => vec![Aim::Meet([0, 1])],
            _ => Vec::new(),
        }
    }

    /// The top bits of the integers that an operation takes from registers.
    pub fn top_bits(op: &Instruction) -> Vec<Aim> {
        let is_arithmetic = op.opcode.class().is_valu() || op.opcode.class().is_salu();
        let types = op.opcode.info().src.iter().zip(op.src).enumerate().filter(|_| is_arithmetic);
        let integers = types.filter(|(_, (ty, source))| {
            matches!(ty, Type::B16 | Type::B32 | Type::B64 | Type::I64) && source.reg().is_some()
        });
        integers.map(|(slot, _)| Aim::TopBit(slot)).collect()
    }

    pub fn slots(self) -> Vec<usize> {
        match self {
            Aim::Meet(slots) => slots.into(),
            Aim::TopBit(slot) => vec![slot],
        }
    }

    /// A signed distance, which is zero at the aim. `values` are those of its [slots](Self::slots). A NaN has none.
    pub fn gap(self, values: &[Option<Value>]) -> Option<i128> {
        let rank = |(element, bits): Value| (!element.decode(bits).is_nan()).then(|| element.rank(bits));
        match self {
            Aim::Meet(_) => Some(rank(values[0]?)? - rank(values[1]?)?),
            Aim::TopBit(_) => values[0].map(|(element, bits)| i128::from(bits) - (1 << (8 * element.bytes() - 1))),
        }
    }
}

/// The type and the bits of an operand.
pub(super) type Value = (Element, u64);

/// The value of a source, after its modifiers. Of a packed source, it is the low half.
fn source(op: &Instruction, slot: usize, wave: &Wave, lane: usize) -> Option<Value> {
    let ty = op.opcode.info().src.get(slot).copied().unwrap_or(Type::B32);
    let element = match (ty, op.opcode.has(Flags::SIGNED)) {
        (Type::F16 | Type::PkF16 | Type::WordF16, _) => Element::F16,
        (Type::F32, _) => Element::F32,
        (Type::F64, _) => Element::F64,
        (Type::B16 | Type::PkB16, is_signed) => [Element::U16, Element::I16][usize::from(is_signed)],
        (Type::B64 | Type::I64, is_signed) => [Element::U64, Element::I64][usize::from(is_signed)],
        (_, is_signed) => [Element::U32, Element::I32][usize::from(is_signed)],
    };
    let mut bits = match op.src[slot].reg() {
        _ if slot == 1 && op.opcode.format() == Format::Sopk => op.sopk_constant() as u64,
        Some(reg) => {
            let word = |index: usize| {
                if reg.file == File::Vector { wave.vgpr(index as u8, lane) } else { wave.scalar(index as u8) }
            };
            let whole = reg.indices().take(2).zip([0, 32]).map(|(index, at)| u64::from(word(index)) << at).sum::<u64>();
            if reg.part == Part::Hi { whole >> 16 } else { whole }
        }
        None => op.src[slot].constant(ty)?,
    } & element.mask();
    if element.is_float() {
        let top = 8 * element.bytes() - 1;
        bits = bits & !(u64::from(op.mods.abs >> slot & 1) << top) ^ u64::from(op.mods.neg >> slot & 1) << top;
    }
    Some((element, bits))
}

/// One execution of a statement, in one lane of the first workgroup.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instance {
    pub at: usize,
    pub wave: u32,
    /// How often the wave has executed the statement before.
    pub earlier: usize,
    pub lane: usize,
}

/// One source of one instance of an operation.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub instance: Instance,
    pub op: Instruction,
    pub slot: usize,
}

/// Reads some sources as a run passes them.
pub(super) struct OperandObserver<'a> {
    watches: &'a [Watch],
    /// How often the run has passed each.
    passed: Vec<usize>,
    /// One stays `None` if the run does not reach its instance, or the lane is not active there.
    pub values: Vec<Option<Value>>,
}

impl<'a> OperandObserver<'a> {
    pub fn new(watches: &'a [Watch]) -> Self {
        Self { watches, passed: vec![0; watches.len()], values: vec![None; watches.len()] }
    }
}

impl Observer for OperandObserver<'_> {
    fn stepwise(&self) -> bool {
        true
    }

    fn before(&mut self, id: WaveId, index: usize, wave: &Wave, _memory: &mut SharedMemory<'_>) {
        for (position, Watch { instance, op, slot }) in self.watches.iter().enumerate() {
            if (index, id.wave) != (instance.at, instance.wave) {
                continue;
            }
            let is_active = !op.obeys_exec() || wave.exec() >> instance.lane & 1 == 1;
            if self.passed[position] == instance.earlier && is_active {
                self.values[position] = source(op, *slot, wave, instance.lane);
            }
            self.passed[position] += 1;
        }
    }
}
