//! C's format strings, with OpenCL's vectors. This finds each conversion's argument, and `fish_printf` writes it.

use fish_printf::{Arg, printf_c_locale};

/// A width or a precision is cut to this, so that one conversion cannot fill the host's memory.
const WIDEST: i64 = 4096;

/// The arguments of one call, in order. Each method takes the next, which is a vector if `count` is above 1.
pub(super) trait Arguments {
    fn integers(&mut self, count: usize) -> Option<Vec<u64>>;
    fn floats(&mut self, count: usize) -> Option<Vec<f64>>;
    fn string(&mut self) -> String;
}

/// Arguments as HIP passes them: a number in eight bytes, and a string padded to a multiple of that.
pub(super) struct Words<'a>(pub &'a [u8]);

impl Arguments for Words<'_> {
    fn integers(&mut self, count: usize) -> Option<Vec<u64>> {
        Some(self.0.split_off(..8 * count)?.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect())
    }

    fn floats(&mut self, count: usize) -> Option<Vec<f64>> {
        Some(self.integers(count)?.into_iter().map(f64::from_bits).collect())
    }

    fn string(&mut self) -> String {
        let length = self.0.iter().position(|&byte| byte == 0).map_or(self.0.len(), |end| end + 1);
        until_nul(self.0.split_off(..length.next_multiple_of(8).min(self.0.len())).unwrap_or_default())
    }
}

pub(super) fn until_nul(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// A conversion that is not valid, or has no argument, stays as it was written.
pub(super) fn format(mut rest: &str, arguments: &mut impl Arguments) -> String {
    let mut text = String::new();
    while let Some((plain, mut after)) = rest.split_once('%') {
        text += plain;
        rest = after;
        match conversion(&mut after, arguments) {
            Some(converted) => (text, rest) = (text + &converted, after),
            None => text.push('%'),
        }
    }
    text + rest
}

/// Carries out the conversion that follows a `%`, and moves `rest` past it.
fn conversion(rest: &mut &str, arguments: &mut impl Arguments) -> Option<String> {
    let mut spec = format!("%{}", take(rest, |c| "-+ #0".contains(c)));
    // A negative width is the flag `-`, and a negative precision is none.
    spec.extend(number(rest, arguments).filter(|&width| width != 0).map(|width| width.to_string()));
    if !take(rest, |c| c == '.').is_empty() {
        spec.extend(Some(number(rest, arguments).unwrap_or(0)).filter(|&digits| digits >= 0).map(|n| format!(".{n}")));
    }
    let count = if take(rest, |c| c == 'v').is_empty() { 1 } else { number(rest, arguments)?.clamp(1, 16) as usize };
    let unused_bits = match take(rest, |c| "hljztL".contains(c)) {
        "hh" => 56,
        "h" => 48,
        "" | "hl" => 32,
        _ => 0,
    };
    let mut letters = rest.chars();
    let letter = letters.next()?;
    *rest = letters.as_str();
    let mut integers =
        |value: &dyn Fn(u64) -> Arg<'static>| Some(arguments.integers(count)?.into_iter().map(value).collect());
    let values: Vec<Arg> = match letter {
        '%' => return Some("%".into()),
        'd' | 'i' => integers(&|bits| Arg::SInt((bits << unused_bits) as i64 >> unused_bits, 64))?,
        'u' | 'o' | 'x' | 'X' => integers(&|bits| Arg::UInt(bits << unused_bits >> unused_bits))?,
        'p' => integers(&|bits| Arg::String(format!("{bits:#x}")))?,
        'c' => integers(&|bits| Arg::String(char::from(bits as u8).into()))?,
        's' => vec![Arg::String(arguments.string())],
        // No compiler promises the sign of a NaN.
        'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
            arguments.floats(count)?.into_iter().map(|x| Arg::Float(if x.is_nan() { f64::NAN } else { x })).collect()
        }
        _ => return None,
    };
    spec.push(if "pc".contains(letter) { 's' } else { letter });
    let written = values.into_iter().map(|value| {
        let mut text = String::new();
        printf_c_locale(&mut text, spec.as_str(), &mut [value]).ok().map(|_| text)
    });
    Some(written.collect::<Option<Vec<_>>>()?.join(","))
}

/// A width or a precision, which `*` takes from the arguments.
fn number(rest: &mut &str, arguments: &mut impl Arguments) -> Option<i64> {
    let value = match take(rest, |c| c == '*') {
        "" => take(rest, |c| c.is_ascii_digit()).parse().ok()?,
        _ => i64::from(*arguments.integers(1)?.first()? as i32),
    };
    Some(value.clamp(-WIDEST, WIDEST))
}

fn take<'a>(rest: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
    *rest = after;
    taken
}
