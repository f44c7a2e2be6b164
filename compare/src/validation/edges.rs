//! Values at which compilers go wrong, for each type of the IR.
//!
//! Each is a hash of the seed, the trial, the work-item and the place where the IR reads it, so a trial can be repeated
//! alone.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use wavesim_llvm::ir::{Function, Operand, ScalarType, Value};
use wavesim_meaning::{Bits, Format, WorkItem};

use crate::experiment::Experiment;
use crate::inputs::hash;

/// The widths at which a back end splits, narrows or converts an integer.
const WIDTHS: [u32; 14] = [1, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 53, 64];

/// Where the IR reads a value.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Parameter(usize),
    Load { line: u32 },
}

/// Which sites get edge values in one trial. Sizes and descriptors seldom survive them, so some trials spare those.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Everything,
    AllButIntegerParameters,
    HalfOfTheSites,
}

pub(super) struct Edges {
    key: u64,
    reach: Reach,
    /// The function's own constants, around which its behaviour may change.
    constants: Vec<(ScalarType, BigUint)>,
    /// How often each work-item has drawn its values again.
    redraws: BTreeMap<WorkItem, u64>,
}

impl Edges {
    /// Returns `None` for a trial that keeps the plan's data.
    pub fn of_trial(experiment: &Experiment, function: &Function, trial: u32) -> Option<Edges> {
        let key = hash(experiment.options.seed, !u64::from(trial));
        let reach = match trial % 7 {
            _ if experiment.options.moderate => return None,
            0 | 3 => return None,
            4 => Reach::AllButIntegerParameters,
            6 => Reach::HalfOfTheSites,
            _ => Reach::Everything,
        };
        let mut constants = Vec::new();
        function
            .instructions()
            .flat_map(|instruction| &instruction.operands)
            .for_each(|it| collect(it, &mut constants));
        Some(Edges { key, reach, constants, redraws: BTreeMap::new() })
    }

    /// Gives a work-item other values, because the IR is undefined on those that it had.
    pub fn redraw(&mut self, item: WorkItem) {
        *self.redraws.entry(item).or_default() += 1;
    }

    /// The value of one scalar, unless the site keeps its own. `index` tells the scalars of a site apart.
    pub fn value(&self, site: Site, index: u64, ty: ScalarType, item: WorkItem) -> Option<BigUint> {
        let (site_key, is_parameter) = match site {
            Site::Parameter(position) => (hash(self.key, position as u64), true),
            Site::Load { line } => (hash(!self.key, line.into()), false),
        };
        let is_spared = match self.reach {
            Reach::Everything => false,
            Reach::AllButIntegerParameters => is_parameter && matches!(ty, ScalarType::Int(_)),
            Reach::HalfOfTheSites => site_key & 1 == 0,
        };
        if is_spared || matches!(ty, ScalarType::Pointer(_)) {
            return None;
        }
        let redraws = self.redraws.get(&item).copied().unwrap_or(0);
        let item_key = hash(hash(self.key, redraws), u64::from(item.group) << 32 | u64::from(item.index));
        let mut own = Random(hash(hash(site_key, item_key), index));
        // Sometimes the values of a work-item are equal, or neighbours.
        let (mut random, step) = match own.below(12) {
            0 => (Random(item_key), 0),
            1 => (Random(item_key), own.pick(&[-1, 1])),
            _ => (own, 0),
        };
        let value = match Format::of(ty) {
            Some(format) => self.float(ty, format, &mut random).into(),
            None => self.integer(ty.bits(), &mut random),
        };
        Some(Bits::from_signed(ty.bits(), value + step).least().clone())
    }

    fn integer(&self, width: u32, random: &mut Random) -> BigInt {
        let power = |exponent: u32| BigInt::from(1) << exponent;
        let narrower = |random: &mut Random| {
            let fitting = WIDTHS.partition_point(|&other| other < width).max(1);
            random.pick(&WIDTHS[..fitting])
        };
        let magnitude = match random.below(16) {
            0..3 => return random.pick(&[-1, -1, 0, 1]).into(),
            3..6 => return power(width - 1) + random.pick(&[0, 0, 0, -1, -1, 1]),
            6..9 => power(narrower(random)) + random.pick(&[0, -1, -1, 1]),
            9 => return random.below(u64::from(width) + 2).into(),
            10 => {
                self.constant(random, |ty| Format::of(ty).is_none()).unwrap_or_default() + random.pick(&[0, 0, -1, 1])
            }
            // Its halves are edges of their own, as for a carry or a packed pair.
            11 if width >= 16 => {
                (self.integer(width - width / 2, random) << (width / 2)) + self.integer(width / 2, random)
            }
            // It lies at or next to the midpoint of two floats.
            12 => {
                let (precision, shift) = (random.pick(&[8, 11, 24, 53]).min(width), random.below(width.into()) as u32);
                let shift = shift.min(width.saturating_sub(precision + 1));
                (((random.bits(precision) | power(precision - 1)) * 2 + 1) << shift) + random.pick(&[0, -1, 1])
            }
            13 => return random.bits(width),
            _ => {
                let length = 1 + random.below(width.into()) as u32;
                random.bits(length)
            }
        };
        if random.below(3) == 0 { -magnitude } else { magnitude }
    }

    fn float(&self, ty: ScalarType, format: Format, random: &mut Random) -> u64 {
        let (sign, fraction) = (1 << (format.width() - 1), format.precision() - 1);
        let infinity = format.encode(f64::INFINITY);
        let other = random.pick(&[Format::Half, Format::Bfloat, Format::Single, format]);
        let near =
            |value: f64, random: &mut Random| format.encode(value).wrapping_add_signed(random.pick(&[0, 0, -1, 1]));
        let moderate = |random: &mut Random| {
            (1.0 + random.next() as f64 / u64::MAX as f64) * libm::exp2(random.below(9) as f64 - 4.0)
        };
        let magnitude = match random.below(20) {
            0 | 1 => 0,
            2 => infinity,
            3 => infinity | random.pick(&[1 << (fraction - 1), 1 << (fraction - 1), 1, (1 << fraction) - 1]),
            4 | 5 => near(random.pick(&[0.5, 1.0, 1.0, 2.0]), random),
            6 => near(random.below(12) as f64 / 2.0, random),
            7 | 8 => near(libm::exp2(random.pick(&WIDTHS).into()) - random.pick(&[0.0, 0.0, 1.0, 0.5]), random),
            // These are the ends of its own range and of the ranges that it may be converted to.
            9 | 10 => {
                let least = other.decode(1);
                let overflowing = other.largest() + libm::exp2((other.max_exponent() - other.precision()).into());
                near(random.pick(&[least / 2.0, least, other.smallest_normal(), other.largest(), overflowing]), random)
            }
            11 | 12 => {
                let below = other.encode(moderate(random));
                near((other.decode(below) + other.decode(below + 1)) / 2.0, random)
            }
            13 => {
                let constant = self.constant(random, |other| other == ty).and_then(|bits| u64::try_from(bits).ok());
                near(format.decode(constant.unwrap_or(0)), random)
            }
            14 => random.next() >> (64 - fraction) >> random.below(fraction as u64),
            15 | 16 => random.next(),
            _ => format.encode(moderate(random)),
        };
        magnitude & (sign - 1) | if random.below(2) == 0 { sign } else { 0 }
    }

    fn constant(&self, random: &mut Random, suits: impl Fn(ScalarType) -> bool) -> Option<BigInt> {
        let mut suitable = self.constants.iter().filter(|(ty, _)| suits(*ty));
        let count = suitable.clone().count() as u64;
        let (ty, bits) = suitable.nth(random.below(count.max(1)) as usize)?;
        Some(if Format::of(*ty).is_some() { bits.clone().into() } else { Bits::new(ty.bits(), bits.clone()).signed() })
    }
}

fn collect(operand: &Operand, constants: &mut Vec<(ScalarType, BigUint)>) {
    const MOST_CONSTANTS: usize = 256;
    match &operand.value {
        Value::Bits(bits) if constants.len() < MOST_CONSTANTS => {
            constants.extend(operand.ty.element().map(|ty| (ty, bits.clone())).filter(|new| !constants.contains(new)));
        }
        Value::Aggregate(members) => members.iter().for_each(|member| collect(member, constants)),
        Value::Splat(element) => collect(element, constants),
        _ => {}
    }
}

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = hash(self.0, 0);
        self.0
    }

    fn below(&mut self, end: u64) -> u64 {
        self.next() % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn bits(&mut self, count: u32) -> BigInt {
        let words = BigUint::new((0..count.div_ceil(32)).map(|_| self.next() as u32).collect());
        (words >> (count.next_multiple_of(32) - count)).into()
    }
}
