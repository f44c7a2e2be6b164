//! The operations that terms are made of, what each computes, and what is known of a node's value.

use smallvec::SmallVec;
use wavesim_isa::{Modifiers, Opcode};

use super::memory::Space;
use super::{Term, mask};

pub type Args = SmallVec<[Term; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(u64),
    Variable {
        number: u32,
        is_uniform: bool,
        pointer: Option<Pointer>,
    },
    /// The number of the lane.
    Lane,
    /// A constant, and then pairs of a constant factor and a term. Each term is extended with zeros or cut to fit.
    Sum,
    Product,
    And,
    Or,
    Xor,
    /// The count of a shift has just the bits that it needs.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    CountOnes,
    Slice {
        low: u8,
    },
    /// The parts, from the least significant.
    Concat,
    /// A condition, the value if it holds, and the value if it does not.
    Select,
    Equal,
    /// Unsigned less than.
    Below,
    /// Whether the unsigned sum overflows.
    Carry,
    /// Each lane's own bit of a lane mask.
    LaneBit,
    /// The mask of the lanes in which a condition holds.
    Ballot,
    /// Whether a condition holds in some lane.
    Any,
    /// The value that the first argument has in the lane that the second names.
    Shuffle,
    Apply(Function),
    /// The bytes that a memory holds at an address.
    Load(Space),
    /// A memory after the lanes in which a guard holds have stored, to an address, a value. `piece` is 0 for a store of
    /// its own, and else tells the dwords of one wide store apart.
    Store {
        space: Space,
        piece: u8,
    },
    /// A memory after an instruction that other waves take part in, such as a barrier or an atomic. The other arguments
    /// are its guard and its operands.
    Event(Function),
    /// A dword that an event gives to each lane.
    Returned(u8),
}

/// An instruction without its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub opcode: Opcode,
    pub mods: Modifiers,
    /// MODE for arithmetic, and the immediate for anything else.
    pub setting: u32,
    /// Which of the instruction's results this is.
    pub output: u8,
    pub commutes: bool,
}

impl Function {
    pub fn new(opcode: Opcode, mods: Modifiers, setting: u32) -> Function {
        Function { opcode, mods, setting, output: 0, commutes: false }
    }

    /// Whether the first two arguments are float factors, so that it does not matter which of them is negated.
    pub fn multiplies(self) -> bool {
        use Opcode::*;
        matches!(self.opcode, v_mul_f16 | v_mul_f32 | v_mul_f64 | v_fma_f16 | v_fma_f32 | v_fma_f64)
    }
}

/// The buffer that a kernel's argument points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// The argument's offset, which tells it from the others.
    pub argument: u32,
    /// Whether another argument may lead to bytes of it that are stored to.
    pub is_shared: bool,
    /// A number for the type of its elements, if it cannot overlap a buffer of another type.
    pub element: Option<u8>,
    /// Whether nothing stores to the bytes that it leads to.
    pub is_constant: bool,
}

/// What holds of a node's value for every input.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub zeros: u64,
    pub max: u64,
    pub is_uniform: bool,
    /// The pointer that the value is an offset from.
    pub pointer: Option<Pointer>,
}

impl Op {
    /// The value from those of the arguments, for an operation that needs nothing else.
    pub fn evaluate(self, width: u32, args: &[Term], value: impl Fn(usize) -> u64) -> Option<u64> {
        let all = || (0..args.len()).map(&value);
        let result = match self {
            Op::Constant(value) => value,
            Op::Sum => (1..args.len())
                .step_by(2)
                .fold(value(0), |sum, n| sum.wrapping_add(value(n).wrapping_mul(value(n + 1)))),
            Op::Product => value(0).wrapping_mul(value(1)),
            Op::And => all().fold(u64::MAX, |a, b| a & b),
            Op::Or => all().fold(0, |a, b| a | b),
            Op::Xor => all().fold(0, |a, b| a ^ b),
            Op::ShiftLeft => value(0) << value(1),
            Op::ShiftRight => value(0) >> value(1),
            Op::ShiftRightSigned => ((value(0) << (64 - width)) as i64 >> (64 - width) >> value(1)) as u64,
            Op::CountOnes => value(0).count_ones().into(),
            Op::Slice { low } => value(0) >> low,
            Op::Concat => (0..args.len()).rev().fold(0, |high, n| high << args[n].width() | value(n)),
            Op::Select => value(if value(0) == 1 { 1 } else { 2 }),
            Op::Equal => (value(0) == value(1)).into(),
            Op::Below => (value(0) < value(1)).into(),
            Op::Carry => (value(0) > !value(1) & mask(args[0].width())).into(),
            _ => return None,
        };
        Some(result & mask(width))
    }

    /// Whether a lane's result depends on the arguments in other lanes.
    pub fn crosses_lanes(self) -> bool {
        match self {
            Op::Ballot | Op::Any | Op::Shuffle | Op::Store { .. } | Op::Event(_) | Op::Returned(_) => true,
            Op::Apply(function) => {
                matches!(function.opcode.class(), wavesim_isa::Class::Wmma | wavesim_isa::Class::LdsPermute)
            }
            _ => false,
        }
    }

    /// Whether the solver takes the result for an unknown of its own.
    pub fn is_opaque(self) -> bool {
        matches!(self, Op::Variable { .. } | Op::Apply(_) | Op::Load(_) | Op::Returned(_) | Op::Shuffle)
            || self.is_memory()
    }

    pub fn is_memory(self) -> bool {
        matches!(self, Op::Store { .. } | Op::Event(_))
    }
}

impl Known {
    pub fn of(op: Op, width: u32, args: &[Term]) -> Known {
        let known: SmallVec<[Known; 4]> = args.iter().map(|arg| arg.known()).collect();
        let (zeros, max) = bounds(op, width, args, &known);
        let max = max.min(!zeros & mask(width));
        let zeros = (zeros | !u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0)) & mask(width);
        let is_uniform = match op {
            Op::Variable { is_uniform, .. } => is_uniform,
            Op::Ballot | Op::Any | Op::Event(_) => true,
            Op::Store { space, .. } => space != Space::Private && known[0].is_uniform,
            Op::Shuffle => known[1].is_uniform,
            Op::Lane | Op::LaneBit | Op::Returned(_) | Op::Load(Space::Private | Space::Flat) => false,
            _ => !op.crosses_lanes() && known.iter().all(|arg| arg.is_uniform),
        };
        let mut pointers = known.iter().filter_map(|arg| arg.pointer);
        let pointer = match op {
            Op::Variable { pointer, .. } => pointer,
            Op::Select => known[1].pointer.filter(|_| known[1].pointer == known[2].pointer),
            Op::Sum | Op::Concat | Op::Slice { .. } if width >= 16 => {
                pointers.next().filter(|&first| pointers.all(|other| other == first))
            }
            _ => None,
        };
        Known { zeros, max, is_uniform, pointer }
    }
}

/// The bits that are always zero, and an upper bound.
fn bounds(op: Op, width: u32, args: &[Term], known: &[Known]) -> (u64, u64) {
    let low_zeros = |count: u32| if count == 0 { 0 } else { mask(count.min(64)) };
    let trailing = |n: usize| known[n].zeros.trailing_ones();
    let zeros = || known.iter().map(|arg| arg.zeros);
    match op {
        Op::Constant(value) => (!value, value),
        Op::Sum => {
            let pairs = || (1..args.len()).step_by(2);
            let max =
                pairs().fold(known[0].max, |sum, n| sum.saturating_add(known[n].max.saturating_mul(known[n + 1].max)));
            (low_zeros(pairs().map(|n| trailing(n) + trailing(n + 1)).fold(trailing(0), u32::min)), max)
        }
        Op::Product => (low_zeros(trailing(0) + trailing(1)), known[0].max.saturating_mul(known[1].max)),
        Op::And => (zeros().fold(0, |a, b| a | b), known.iter().map(|arg| arg.max).fold(u64::MAX, u64::min)),
        Op::Or | Op::Xor => (zeros().fold(u64::MAX, |a, b| a & b), u64::MAX),
        Op::ShiftLeft => (low_zeros(trailing(0)), known[0].max.saturating_mul(1 << known[1].max)),
        Op::ShiftRight => (0, known[0].max),
        Op::CountOnes => (0, (!known[0].zeros & mask(width)).count_ones().into()),
        Op::Slice { low } => (known[0].zeros >> low, known[0].max >> low),
        Op::Concat => args.iter().zip(known).rev().fold((0, 0), |(zeros, max), (part, known)| {
            (zeros << part.width() | known.zeros, max << part.width() | known.max)
        }),
        Op::Select => (known[1].zeros & known[2].zeros, known[1].max.max(known[2].max)),
        Op::Shuffle => (known[0].zeros, known[0].max),
        _ => (0, u64::MAX),
    }
}
