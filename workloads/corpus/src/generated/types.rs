//! The types of generated kernels: their operations, and values that reach the corners of each.

use crate::data::{Float, Random};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Integer,
    Real,
    IntegerPair,
    RealPair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub name: &'static str,
    pub class: Class,
    pub bytes: usize,
}

const fn of(name: &'static str, class: Class, bytes: usize) -> Type {
    Type { name, class, bytes }
}

pub(super) const U32: Type = of("u32", Class::Integer, 4);

pub(super) const TYPES: [Type; 14] = [
    of("i8", Class::Integer, 1),
    of("u8", Class::Integer, 1),
    of("i16", Class::Integer, 2),
    of("u16", Class::Integer, 2),
    of("i32", Class::Integer, 4),
    U32,
    of("i64", Class::Integer, 8),
    of("u64", Class::Integer, 8),
    of("f16", Class::Real, 2),
    of("f32", Class::Real, 4),
    of("f64", Class::Real, 8),
    of("i16x2", Class::IntegerPair, 4),
    of("u16x2", Class::IntegerPair, 4),
    of("f16x2", Class::RealPair, 4),
];

// Templates for expressions; `Writer::fill` describes their placeholders. They avoid the LLVM bugs that are kept in
// `miscompiled/`.
const INTEGER: &[&str] = &[
    "{x} + {x}",
    "{x} - {x}",
    "{x} * {x}",
    "{x} * {x} + {x}",
    "{x} & {x}",
    "{x} | {x}",
    "{x} ^ ~{x}",
    "({x} & {literal}) | ({x} & ~{literal})",
    "{x} << ({x} & (BITS<{type}> - 1))",
    "{x} >> ({x} & (BITS<{type}> - 1))",
    "({x} << {bit}) + {x}",
    "({x} >> {bit}) & {literal}",
    "({x} >> {bit}) * ({x} >> {bit})",
    "quotient({x}, {x})",
    "rest({x}, {x})",
    "quotient({x}, {literal})",
    "least({x}, {x})",
    "greatest({x}, greatest({x}, {x}))",
    "least(greatest({x}, {literal}), {literal})",
    "add_sat({x}, {x})",
    "sub_sat({x}, {x})",
    "funnel({x}, {x}, {x})",
    "high_product({x}, {x})",
    "{x} + carries({x}, {x})",
    "__builtin_popcountg(plain({x}))",
    "__builtin_clzg(plain({x}), BITS<{type}> < 32 ? BITS<{type}> : -1)",
    "__builtin_ctzg(plain({x}), BITS<{type}>)",
    "__builtin_elementwise_bitreverse({x})",
    "__builtin_bswap32({x})",
    "{x} - ({if})",
];

const REAL: &[&str] = &[
    "{x} + {x}",
    "{x} - {x}",
    "{x} * {x}",
    "{x} / {x}",
    "-{x} * __builtin_elementwise_abs({x})",
    "fused({x}, {x}, {x})",
    "fused({x}, {literal}, -{x})",
    "least({x}, {x})",
    "greatest({x}, least({x}, {x}))",
    "least(greatest({x} + {x}, {type}(0)), {type}(1))",
    "with_sign({x}, {x})",
    "__builtin_elementwise_sqrt(__builtin_elementwise_abs({x}))",
    "__builtin_elementwise_floor({x})",
    "__builtin_elementwise_ceil({x})",
    "__builtin_elementwise_trunc({x})",
    "__builtin_elementwise_rint({x})",
    "__builtin_elementwise_round({x})",
];

const INTEGER_PAIR: &[&str] = &[
    "{x} + {x}",
    "{x} - {x}",
    "{x} * {x} + {x}",
    "{x} ^ {x}",
    "{x} << ({x} & 15)",
    "{x} >> ({x} & 15)",
    "least({x}, {x})",
    "greatest({x}, {x})",
    "add_sat({x}, {x})",
    "sub_sat({x}, {x})",
];

const REAL_PAIR: &[&str] =
    &["{x} + {x}", "{x} - {x}", "{x} * {x}", "fused({x}, -{x}, {x})", "least({x}, {x})", "greatest({x}, {x})"];

const ANY_SCALAR: &[&str] = &[
    "convert<{type}>({scalar})",
    "convert<{type}>({scalar})",
    "convert<{type}>({pair}.y)",
    "same_bits<{type}>({same size})",
];

const ANY_PAIR: &[&str] = &["{x}.yx", "{x}.xx", "{type}{{element}, {element}}", "{type}{{x}.y, {element}}"];

impl Type {
    pub fn is_pair(self) -> bool {
        matches!(self.class, Class::IntegerPair | Class::RealPair)
    }

    /// The type of each half of a pair. A scalar type is its own element.
    pub fn element(self) -> Type {
        let name = self.name.trim_end_matches("x2");
        TYPES.into_iter().find(|scalar| scalar.name == name).expect("every pair has its scalar")
    }

    /// Picks a template for an expression of this type.
    pub fn form(self, random: &mut Random) -> &'static str {
        let forms = match (random.within(0..10), self.class) {
            (0, _) => &["{if} ? {x} : {x}"],
            (1..4, _) if self.is_pair() => ANY_PAIR,
            (1..4, _) => ANY_SCALAR,
            (_, Class::Integer) => INTEGER,
            (_, Class::Real) => REAL,
            (_, Class::IntegerPair) => INTEGER_PAIR,
            (_, Class::RealPair) => REAL_PAIR,
        };
        random.pick(forms)
    }

    /// The bits of a random value, biased towards edge cases.
    pub fn sample(self, random: &mut Random) -> u64 {
        let bits = 8 * self.bytes as u32;
        let value = match self.class {
            Class::IntegerPair | Class::RealPair => self.element().sample(random) << 16 | self.element().sample(random),
            Class::Integer => match random.within(0..5) {
                0 => random.within(-16..65i64) as u64,
                1 => (1u64 << random.within(0..bits)) - random.within(0..2),
                2 => random.within(0..u64::MAX) >> (64 - bits + random.within(0..bits)),
                _ => random.within(0..u64::MAX),
            },
            Class::Real => self.sample_real(random),
        };
        value & (u64::MAX >> (64 - bits))
    }

    fn sample_real(self, random: &mut Random) -> u64 {
        let (format, exponents) = match self.bytes {
            2 => (Float::F16, -25..17),
            4 => (Float::F32, -150..129),
            _ => (Float::F64, -1075..1024),
        };
        let sign = random.pick(&[1.0, -1.0]);
        let magnitude = match random.within(0..16) {
            0 => random.pick(&[0.0, 0.0, f64::INFINITY, f64::NAN]),
            1..4 => random.pick(&[0.5, 1.0, 1.5, 2.0, 2.5, 4.0]),
            4..6 => libm::ldexp(random.within(1.0..2.0), random.within(exponents)),
            _ => libm::ldexp(random.within(1.0..2.0), random.within(-4..8)),
        };
        let mut bytes = format.encode(libm::copysign(magnitude, sign));
        bytes.resize(8, 0);
        bytemuck::pod_read_unaligned(&bytes)
    }
}
