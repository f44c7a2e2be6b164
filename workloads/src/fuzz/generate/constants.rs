//! The constants of generated functions.
//!
//! | Kind | Is |
//! |---|---|
//! | `#any`, `#edge` | A value that is likely to matter, and one of the few that most often do |
//! | `min`, `max`, `top`, `below_one` | The ends of the signed range, the highest bit's number, and the float below 1 |
//! | `#power`, `#sign` | A power of two, and the sign bit or all the others |
//! | `#low`, `#mask`, `#bytes` | A run of bits from bit 0, a run anywhere, and whole bytes |
//! | `#bit`, `#byte`, `#amount` | A shift, one by whole bytes, and a mask that makes any value a shift |
//! | `#index`, `#classes`, `#lane`, `#dpp`, `#rows`, `#selectors` | Operands of particular instructions |
//!
//! A digit after a kind asks for a second value of it.

use rand::RngExt;
use wavesim_llvm::ir::ScalarType;
use wavesim_meaning::Format;

use super::types::Ty;
use super::{Random, pick};

/// The widths of the fields and the operands of the hardware's instructions.
const FIELDS: [u32; 12] = [1, 4, 7, 8, 8, 15, 16, 16, 23, 24, 31, 32];

pub(in crate::fuzz) fn constant(kind: &str, ty: Ty, random: &mut Random) -> String {
    let kind = if kind.starts_with('#') { kind.trim_end_matches('2') } else { kind };
    let (first, is_splat) = (scalar(kind, ty.scalar, random), random.random_bool(0.7));
    let element =
        |_| format!("{} {}", ty.scalar, if is_splat { first.clone() } else { scalar(kind, ty.scalar, random) });
    if ty.lanes == 1 { first } else { format!("<{}>", (0..ty.lanes).map(element).collect::<Vec<_>>().join(", ")) }
}

fn scalar(kind: &str, ty: ScalarType, random: &mut Random) -> String {
    let Some(format) = Format::of(ty) else {
        let unused = 128 - ty.bits();
        let value = integer(kind, ty.bits(), random) << unused >> unused;
        return if ty.bits() == 1 { (value != 0).to_string() } else { value.to_string() };
    };
    let bits = format.encode(float(kind, format, random));
    match format {
        Format::Half => format!("0xH{bits:04X}"),
        Format::Bfloat => format!("0xR{bits:04X}"),
        _ if format.decode(bits).fract() == 0.0 && format.decode(bits).abs() < 1e6 => {
            format!("{:?}", format.decode(bits))
        }
        _ => format!("0x{:016X}", format.decode(bits).to_bits()),
    }
}

fn integer(kind: &str, width: u32, random: &mut Random) -> i128 {
    let low = |bits: u32| (u128::MAX >> (128 - bits.clamp(1, 128))) as i128;
    let bit = |random: &mut Random| match pick(random, &FIELDS) {
        field if field < width && random.random_bool(0.5) => field,
        _ => random.random_range(0..width),
    };
    match kind {
        "min" => 1 << (width - 1),
        "max" => low(width - 1),
        "top" => (width - 1).into(),
        "#edge" => pick(random, &[0, 0, -1, -1, 1, width.into(), 1 << (width - 1), low(width - 1)]),
        "#power" => 1 << bit(random),
        "#sign" => pick(random, &[1 << (width - 1), low(width - 1), 0x8000_8000, 0x7fff_7fff]),
        "#low" => low(bit(random)),
        "#mask" => low(bit(random)) << bit(random) ^ -i128::from(random.random_ratio(1, 4)),
        "#bytes" => (0..width.div_ceil(8)).fold(0, |mask, _| mask << 8 | pick(random, &[0, 0xff])),
        "#bit" => bit(random).into(),
        "#byte" => (random.random_range(0..width) / 8 * 8).into(),
        "#amount" => (1 << (width.ilog2() - u32::from(width > 4 && random.random_ratio(1, 5)))) - 1,
        "#index" => random.random_range(0..2),
        "#classes" => integer("#mask", 10, random) & 0x3ff,
        "#lane" => random.random_range(0..32),
        "#dpp" => pick(random, &[0xb1, 0x1b, 0x101, 0x10f, 0x111, 0x118, 0x121, 0x140, 0x141, 0x153, 0x165]),
        "#rows" => pick(random, &[15, 15, 15, 5, 10]),
        "#selectors" => (0..4).fold(0, |all, _| all << 8 | random.random_range(0..14)),
        "#any" => match random.random_range(0..10) {
            // These lie around the ends of the constants that an instruction can hold inline.
            0..3 => pick(random, &[-17, -16, -2, 2, 3, 5, 7, 63, 64, 65]),
            3 => pick(random, &[0x3c00, 0x3800, 0xbc00, 0x3f80, 0x3f80_0000, 0x4000_0000, 0x3ff << 52]),
            4 => random.random::<i128>(),
            5 => integer("#any", width, random) << (width / 2) | integer("#any", width, random) & low(width / 2),
            6 => integer("#power", width, random).wrapping_neg(),
            _ => integer(pick(random, &["#edge", "#power", "#low", "#mask"]), width, random),
        },
        literal => literal.parse().expect("a template has only the constants that are listed"),
    }
}

fn float(kind: &str, format: Format, random: &mut Random) -> f64 {
    let sign = pick(random, &[1.0, 1.0, -1.0]);
    match kind {
        "max" => f64::INFINITY,
        "below_one" => format.decode(format.encode(1.0) - 1),
        "#edge" => sign * pick(random, &[0.0, 0.0, 1.0, f64::INFINITY, format.smallest_normal(), format.largest()]),
        "#power" => sign * libm::exp2(random.random_range(-20..20).into()),
        "#any" => match random.random_range(0..8) {
            0..4 => sign * pick(random, &[0.0, 0.5, 1.0, 2.0, 4.0, 3.0, 0.5 / std::f64::consts::PI]),
            4 => sign * random.random_range(0.0..300.0),
            5 => sign * format.decode(random.random_range(1..66)),
            _ => float(pick(random, &["#edge", "#power"]), format, random),
        },
        literal => literal.parse().expect("a template has only the constants that are listed"),
    }
}
