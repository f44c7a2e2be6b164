//! The intrinsics through which the lanes of a wave see each other. What an inactive lane holds is not known.

use std::convert::Infallible;

use smallvec::smallvec;
use wavesim_llvm::ir::{BinaryOp, Flags, FloatPredicate, IntPredicate};

use super::{Intrinsic, integers};
use crate::interpreter::{Lanes, lanes_of};
use crate::operations::{float, integer};
use crate::outcome::Result;
use crate::value::{Format, Scalar, Value, regroup, scalar_types};

struct Wave<'a> {
    intrinsic: &'a Intrinsic<'a>,
    operands: &'a [Lanes],
    active: u64,
    size: usize,
}

/// Returns `None` for an intrinsic of another kind.
pub(crate) fn evaluate(intrinsic: &Intrinsic, operands: &[Lanes], active: u64, size: u32) -> Option<Result<Lanes>> {
    let wave = Wave { intrinsic, operands, active, size: size as usize };
    let first = lanes_of(active).next()?;
    if operands.iter().any(|operand| operand.get(first).is_empty()) {
        return None;
    }
    let each = |value: &dyn Fn(usize) -> Option<Value>| {
        let Ok(lanes) =
            Lanes::try_from_fn::<Infallible>(active, |lane| Ok(value(lane).unwrap_or_else(|| wave.anything())));
        lanes
    };
    let name = intrinsic.name.strip_prefix("amdgcn.")?;
    Some(Ok(match (name, operands.len()) {
        ("ballot", 1) => wave.ballot(|lane| wave.scalar(0, lane).clone())?,
        ("icmp" | "fcmp", 3) => {
            let (number, format) = (wave.uniform(2)? as usize, intrinsic.operand_type(0).and_then(Format::of));
            let pair = |lane| [wave.scalar(0, lane), wave.scalar(1, lane)];
            match (format, FloatPredicate::ALL.get(number), IntPredicate::ALL.get(number.wrapping_sub(32))) {
                (Some(format), Some(&predicate), _) => {
                    wave.ballot(|lane| float::compare(predicate, intrinsic.rules, format, pair(lane)))?
                }
                (None, _, Some(&predicate)) => {
                    wave.ballot(|lane| integer::compare(predicate, Flags::empty(), pair(lane)[0], pair(lane)[1]))?
                }
                _ => each(&|_| None),
            }
        }
        ("if" | "else" | "if.break" | "loop", _) => each(&|lane| wave.control_flow(name, lane)),
        ("inverse.ballot", 1) => each(&|lane| Some(smallvec![Scalar::bool(wave.uniform(0)? >> lane & 1 == 1)])),
        ("mbcnt.lo" | "mbcnt.hi", 2) => each(&|lane| {
            let below = ((1_u64 << lane) - 1) >> if name == "mbcnt.hi" { 32 } else { 0 };
            let count = (wave.number(0, lane)? & below).count_ones();
            Some(smallvec![Scalar::new(32, wave.number(1, lane)? + u64::from(count))])
        }),
        ("readfirstlane", 1) => each(&|_| wave.read(0, first)),
        ("readlane", 2) => each(&|_| wave.read(0, wave.uniform(1)? as usize)),
        ("writelane", 3) => each(&|lane| match wave.uniform(1).filter(|&target| target < size.into())? as usize {
            target if target != lane => wave.read(2, lane),
            _ => wave.read(0, lane).filter(|_| wave.is_uniform(0)),
        }),
        ("permlane64", 1) => each(&|lane| wave.read(0, (lane ^ 32) % wave.size)),
        ("permlane16" | "permlanex16", 6) => each(&|lane| {
            let selectors = wave.uniform(2)? | wave.uniform(3)? << 32;
            let row = (lane & !15) ^ if name == "permlanex16" { 16 } else { 0 };
            wave.read(1, row + (selectors >> (4 * (lane % 16)) & 15) as usize)
        }),
        ("mov.dpp8", 2) => {
            each(&|lane| wave.read(0, (lane & !7) + (wave.uniform(1)? >> (3 * (lane % 8)) & 7) as usize))
        }
        ("mov.dpp", 5) => each(&|lane| wave.dpp(0, lane, None)),
        ("update.dpp", 6) => each(&|lane| wave.dpp(1, lane, wave.read(0, lane))),
        ("ds.swizzle", 2) => each(&|lane| wave.read(0, swizzled(wave.uniform(1)? as usize, lane)?)),
        // In a wave of 64, each half permutes its own lanes.
        ("ds.bpermute", 2) => each(&|lane| wave.read(1, wave.addressed(lane)?)),
        ("ds.permute", 2) => each(&|lane| {
            let targets: Vec<_> =
                lanes_of(active).map(|from| Some((from, wave.addressed(from)?))).collect::<Option<_>>()?;
            let sender = targets.into_iter().rfind(|&(_, to)| to == lane);
            sender.map_or_else(|| Some(wave.zero()), |(from, _)| wave.read(1, from))
        }),
        (_, 2) => {
            let result = wave.reduce(name.strip_prefix("wave.reduce.")?)?;
            Lanes::uniform(smallvec![result])
        }
        _ => return None,
    }))
}

impl Wave<'_> {
    fn scalar(&self, operand: usize, lane: usize) -> &Scalar {
        &self.operands[operand].get(lane)[0]
    }

    fn number(&self, operand: usize, lane: usize) -> Option<u64> {
        self.scalar(operand, lane).to_u64()
    }

    fn is_uniform(&self, operand: usize) -> bool {
        let mut values = lanes_of(self.active).map(|lane| self.operands[operand].get(lane));
        values.next().is_some_and(|first| values.all(|other| other == first))
    }

    /// An operand that must be the same in every lane.
    fn uniform(&self, operand: usize) -> Option<u64> {
        self.number(operand, lanes_of(self.active).next()?).filter(|_| self.is_uniform(operand))
    }

    fn read(&self, operand: usize, lane: usize) -> Option<Value> {
        (lane < self.size && self.active >> lane & 1 == 1).then(|| self.operands[operand].get(lane).clone())
    }

    fn anything(&self) -> Value {
        scalar_types(&self.intrinsic.instruction.ty).iter().map(|ty| Scalar::any(ty.bits())).collect()
    }

    fn zero(&self) -> Value {
        scalar_types(&self.intrinsic.instruction.ty).iter().map(|ty| Scalar::new(ty.bits(), 0_u32)).collect()
    }

    fn ballot(&self, condition: impl Fn(usize) -> Scalar) -> Option<Lanes> {
        let width = self.intrinsic.instruction.ty.element()?.bits();
        let bit = |lane| if lane < 64 && self.active >> lane & 1 == 1 { condition(lane) } else { Scalar::bool(false) };
        Some(Lanes::uniform(regroup(&(0..width as usize).map(bit).collect::<Value>(), 1, width)))
    }

    /// The back end's own branches, which keep in masks the lanes that wait for the other arm or have left a loop.
    fn control_flow(&self, name: &str, lane: usize) -> Option<Value> {
        let width = scalar_types(&self.intrinsic.instruction.ty).last()?.bits();
        let holds =
            |lane| Some(self.number(0, lane)? >> if matches!(name, "else" | "loop") { lane } else { 0 } & 1 == 1);
        let mask =
            lanes_of(self.active).filter(|&lane| holds(lane) == Some(true)).fold(0, |mask, lane| mask | 1 << lane);
        Some(match name {
            "loop" => smallvec![Scalar::bool(holds(lane)?)],
            "if.break" => smallvec![Scalar::new(width, holds(lane).and(self.number(1, lane))? | mask)],
            _ => smallvec![Scalar::bool(holds(lane)?), Scalar::new(width, self.active & !mask)],
        })
    }

    /// The lane that the byte address in operand 0 names.
    fn addressed(&self, lane: usize) -> Option<usize> {
        let address = self.number(0, lane).filter(|address| address % 4 == 0)?;
        Some((lane & 32) + (address / 4 % 32) as usize)
    }

    /// The source is operand `source`. The control, the masks of rows and banks, and `bound_ctrl` follow it.
    fn dpp(&self, source: usize, lane: usize, old: Option<Value>) -> Option<Value> {
        let setting = |at: usize| self.uniform(source + at).map(|value| value as usize);
        let (control, row, place) = (setting(1)?, lane & !15, lane % 16);
        if setting(2)? >> (lane / 16) & 1 == 0 || setting(3)? >> (place / 4) & 1 == 0 {
            return old;
        }
        let by = control % 16;
        let from = match control {
            0..=0xff => Some((place & !3) + (control >> (2 * (place % 4)) & 3)),
            0x101..=0x10f => Some(place + by).filter(|&from| from < 16),
            0x111..=0x11f => place.checked_sub(by),
            0x121..=0x12f => Some((place + 16 - by) % 16),
            0x140 => Some(15 - place),
            0x141 => Some(place ^ 7),
            0x150..=0x15f => Some(by),
            0x160..=0x16f => Some(place ^ by),
            _ => return None,
        };
        let fetched = from.and_then(|from| self.read(source, row + from));
        fetched.or(if setting(4)? == 1 { Some(self.zero()) } else { old })
    }

    fn reduce(&self, name: &str) -> Option<Scalar> {
        let width = self.intrinsic.instruction.ty.element()?.bits();
        let values = lanes_of(self.active).map(|lane| self.scalar(0, lane));
        let combine = |sum: Scalar, next: &Scalar| match (name, BinaryOp::from_keyword(name)) {
            (_, Some(op)) => integer::binary(op, Flags::empty(), &sum, next).ok(),
            ("min", _) => integers::evaluate("smin", &[&sum, next], width, 0),
            ("max", _) => integers::evaluate("smax", &[&sum, next], width, 0),
            _ => integers::evaluate(name, &[&sum, next], width, 0),
        };
        let start = if matches!(name, "add" | "sub" | "xor") {
            Scalar::new(width, 0_u32)
        } else {
            values.clone().next()?.clone()
        };
        values.into_iter().try_fold(start, combine)
    }
}

/// The lane that `ds.swizzle` reads, in its modes of bit masks and of quads.
fn swizzled(pattern: usize, lane: usize) -> Option<usize> {
    match pattern >> 8 {
        0..0x80 => Some(lane & 32 | (lane & pattern & 31 | pattern >> 5 & 31) ^ pattern >> 10 & 31),
        0x80 => Some((lane & !3) + (pattern >> (2 * (lane % 4)) & 3)),
        _ => None,
    }
}
