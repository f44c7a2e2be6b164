//! The `swizzle(...)` spelling of the offset of `ds_swizzle_b32`.

use std::fmt;

use super::{Cursor, Scope};
use crate::Invalid;
use crate::error::{bail, ensure, excerpt};

const QUAD_PERM: i64 = 0x8000;
const ROTATE: i64 = 0xc000;
const FFT: i64 = 0xe000;

/// A lane reads from `((lane & and) | or) ^ xor`.
fn bitmask(and: i64, or: i64, xor: i64) -> i64 {
    and | or << 5 | xor << 10
}

pub(super) fn print(offset: i32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let offset = i64::from(offset);
    let (and, or, xor) = (offset & 31, offset >> 5 & 31, offset >> 10 & 31);
    let power_of_two = |value: i64| value.count_ones() == 1;
    if offset & !31 == FFT {
        write!(f, "swizzle(FFT,{and})")
    } else if offset & !0x7e0 == ROTATE {
        write!(f, "swizzle(ROTATE,{},{or})", xor & 1)
    } else if offset & !0xff == QUAD_PERM {
        let [a, b, c, d] = [0, 2, 4, 6].map(|shift| offset >> shift & 3);
        write!(f, "swizzle(QUAD_PERM,{a},{b},{c},{d})")
    } else if offset >= QUAD_PERM {
        write!(f, "{offset}")
    } else if and == 31 && or == 0 && power_of_two(xor) {
        write!(f, "swizzle(SWAP,{xor})")
    } else if and == 31 && or == 0 && xor > 0 && power_of_two(xor + 1) {
        write!(f, "swizzle(REVERSE,{})", xor + 1)
    } else if and < 31 && power_of_two(32 - and) && or < 32 - and && xor == 0 {
        write!(f, "swizzle(BROADCAST,{},{or})", 32 - and)
    } else if or & and == 0 && xor & !and == 0 {
        let letter = |bit: i64| ["01", "pi"][(and >> bit & 1) as usize].as_bytes()[((or | xor) >> bit & 1) as usize];
        write!(f, "swizzle(BITMASK_PERM,\"{}\")", (0..5).rev().map(letter).map(char::from).collect::<String>())
    } else {
        write!(f, "{offset}")
    }
}

/// Reads what follows `swizzle(`.
pub(super) fn parse(cursor: &mut Cursor, scope: &dyn Scope) -> Result<i64, Invalid> {
    let mode = cursor.word().to_ascii_uppercase();
    let mut next = |what: &str, range| cursor.expect(",").and_then(|()| cursor.constant_in(scope, what, range));
    let group = |size: i64| if size.count_ones() == 1 { Ok(size) } else { bail!("{size} is not a power of two") };
    let offset = match mode.as_str() {
        "FFT" => FFT | next("the pattern", 0..=31)?,
        "ROTATE" => ROTATE | next("the direction", 0..=1)? << 10 | next("the distance", 0..=31)? << 5,
        "QUAD_PERM" => {
            (0..4).try_fold(QUAD_PERM, |offset, at| next("a lane", 0..=3).map(|lane| offset | lane << (2 * at)))?
        }
        "SWAP" => bitmask(31, 0, group(next("the group size", 1..=16)?)?),
        "REVERSE" => bitmask(31, 0, group(next("the group size", 2..=32)?)? - 1),
        "BROADCAST" => {
            let size = group(next("the group size", 2..=32)?)?;
            bitmask(32 - size, next("the lane", 0..=size - 1)?, 0)
        }
        "BITMASK_PERM" => {
            cursor.expect(",")?;
            let mask = cursor.quoted()?.to_ascii_lowercase();
            ensure!(
                mask.len() == 5 && mask.chars().all(|c| "01pi".contains(c)),
                "the mask must be five of 0, 1, p and i"
            );
            let bits = |letters: &str| mask.chars().fold(0, |bits, c| bits << 1 | i64::from(letters.contains(c)));
            bitmask(bits("pi"), bits("1"), bits("i"))
        }
        _ => bail!("unknown swizzle `{}`", excerpt(&mode)),
    };
    cursor.expect(")").map(|()| offset)
}
