//! The types of generated values.

use std::fmt;

use rand::RngExt;
use wavesim_llvm::ir::ScalarType::{self, Bfloat, Double, Float, Half, Int};
use wavesim_llvm::ir::Type;

use super::{Random, pick};

/// The commonest are listed several times.
const INTEGERS: [u32; 20] = [8, 8, 8, 16, 16, 16, 16, 32, 32, 32, 32, 32, 32, 32, 64, 64, 64, 64, ODD, ODD];
const ODD: u32 = 0;
const ODD_WIDTHS: [u32; 14] = [2, 4, 7, 9, 12, 17, 24, 24, 31, 33, 48, 63, 65, 128];
const FLOATS: [ScalarType; 10] = [Half, Half, Half, Bfloat, Float, Float, Float, Float, Double, Double];
pub(super) const WIDEST: u32 = 256;

/// A scalar, or a vector of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub scalar: ScalarType,
    pub lanes: u32,
}

fn integer(random: &mut Random) -> ScalarType {
    Int(Some(pick(random, &INTEGERS)).filter(|&bits| bits != ODD).unwrap_or_else(|| pick(random, &ODD_WIDTHS)))
}

impl Ty {
    pub const BOOL: Ty = Ty::of(Int(1));
    pub const WORD: Ty = Ty::of(Int(32));

    pub const fn of(scalar: ScalarType) -> Ty {
        Ty { scalar, lanes: 1 }
    }

    pub fn from_ir(ty: &Type) -> Option<Ty> {
        let found = Ty { scalar: ty.element()?, lanes: ty.scalar_count() as u32 };
        let is_plain = !matches!(found.scalar, ScalarType::Pointer(_)) && !matches!(ty, Type::Vector(1, _));
        Some(found).filter(|found| is_plain && found.scalar.bits() <= 128 && found.bits() <= WIDEST)
    }

    pub fn any(random: &mut Random) -> Ty {
        let scalar = match random.random_range(0..20) {
            0 => Int(1),
            1..13 => integer(random),
            _ => pick(random, &FLOATS),
        };
        let shapes: &[u32] = if scalar.bits() <= 16 { &[1, 1, 1, 1, 2, 2, 2, 3, 4] } else { &[1, 1, 1, 1, 1, 1, 1, 2] };
        Some(Ty { scalar, lanes: pick(random, shapes) }).filter(|ty| ty.is_usable()).unwrap_or(Ty::of(scalar))
    }

    /// No language has vectors of wide integers that do not fill their words, and llc crashes on most of them.
    fn is_usable(self) -> bool {
        let width = self.scalar.bits();
        self.bits() <= WIDEST && (self.lanes == 1 || width <= 32 || width.is_power_of_two())
    }

    pub fn is_float(self) -> bool {
        !matches!(self.scalar, Int(_))
    }

    pub fn bits(self) -> u32 {
        self.lanes * self.scalar.bits()
    }

    pub fn with(self, scalar: ScalarType) -> Ty {
        Ty { scalar, ..self }
    }

    /// As the name of an intrinsic has it.
    pub fn mangled(self) -> String {
        let letters = if self.scalar == Bfloat { "bf" } else { ["i", "f"][usize::from(self.is_float())] };
        let vector = if self.lanes > 1 { format!("v{}", self.lanes) } else { String::new() };
        format!("{vector}{letters}{}", self.scalar.bits())
    }

    /// The type that a template names, where the template's own is this one. There may be none.
    ///
    /// | Name | Type |
    /// |---|---|
    /// | `T`, `E` | This one, and its element |
    /// | `N`, `W` | A narrower and a wider one of the same kind and shape |
    /// | `B`, `J`, `F` | A condition, any integer and any float of the same shape |
    /// | `I`, `S` | An integer of the same shape and size, and another type of the same size |
    /// | `V`, `C` | A vector of the same elements, and one condition |
    /// | `i8`, `f32` and so on | That element in the same shape. `s32` and `sf32` are one `i32` and one `float` |
    pub fn named(self, name: &str, random: &mut Random) -> Option<Ty> {
        let mut search = |suits: &dyn Fn(Ty) -> bool, make: &dyn Fn(&mut Random) -> Ty| {
            std::iter::repeat_with(|| make(random)).take(24).find(|&ty| suits(ty) && ty.is_usable())
        };
        let (width, float) = (self.scalar.bits(), |random: &mut Random| self.with(pick(random, &FLOATS)));
        let kin = |random: &mut Random| if self.is_float() { float(random) } else { self.with(integer(random)) };
        let regrouped = |random: &mut Random| {
            let scalar = pick(random, &[Int(8), Int(16), Int(16), Int(32), Int(64), Half, Half, Bfloat, Float, Double]);
            Ty { scalar, lanes: self.bits() / scalar.bits() }
        };
        match name {
            "T" => Some(self),
            "E" => Some(Ty::of(self.scalar)),
            "N" => search(&|ty| ty.scalar.bits() < width, &kin),
            "W" => search(&|ty| ty.scalar.bits() > width, &kin),
            "B" => Some(self.with(Int(1))),
            "J" => search(&|_| true, &|random| self.with(integer(random))),
            "F" => search(&|_| true, &float),
            "I" => Some(self.with(Int(width))),
            "S" => search(&|ty| ty != self && ty.bits() == self.bits(), &regrouped),
            "V" => search(&|_| true, &|random| Ty { lanes: pick(random, &[2, 2, 2, 3, 4, 4, 8]), ..self }),
            "C" => Some(Ty::BOOL),
            "s32" => Some(Ty::WORD),
            "sf32" => Some(Ty::of(Float)),
            "f32" => Some(self.with(Float)),
            "f64" => Some(self.with(Double)),
            _ => Some(self.with(Int(name.strip_prefix('i')?.parse().ok()?))),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lanes > 1 { Type::Vector(self.lanes, self.scalar).fmt(f) } else { self.scalar.fmt(f) }
    }
}
