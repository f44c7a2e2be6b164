//! Reads the `printf` buffer, which OpenCL uses, and HIP with `-mprintf-kind=buffered`.
//!
//! It starts with the bytes in use and the capacity. Records follow, and name their formats in the metadata:
//!
//! | | Format | Record |
//! |---|---|---|
//! | OpenCL | `id:count:size:size:text` | The id, then each argument in its size |
//! | HIP | `0:0:hash,text` | Its length and flags, the hash or else the text, then eight bytes for each argument |

use super::format::{Arguments, Words, format, until_nul};
use super::{MOST_BYTES_OF_WAVE, Output, PRINTF_BUFFER, read};
use crate::memory::{Contents, Memory};

const RECORDS: u64 = PRINTF_BUFFER + 8;
const CAPACITY: u32 = MOST_BYTES_OF_WAVE as u32;
/// A record that does not fit leaves no trace, so a buffer with less room than this is taken to have lost some.
const NEARLY_FULL: u32 = CAPACITY - 4096;
/// The flag of a HIP record whose format is a constant.
const HAS_HASH: u32 = 2;

pub(super) fn map(memory: &mut Memory) {
    let contents = Contents::Bytes([0, CAPACITY].map(u32::to_le_bytes).concat().into());
    memory.map("the printf buffer", PRINTF_BUFFER, CAPACITY.into(), contents).expect("a new mailbox is empty");
}

/// Prints the records, and empties the buffer.
pub(super) fn drain(memory: &mut Memory, formats: &[String], output: &mut Output) {
    let used = u32::from_le_bytes(read(memory, PRINTF_BUFFER)).min(CAPACITY);
    let mut bytes = vec![0; used as usize];
    memory.read(RECORDS, &mut bytes);
    memory.preset(PRINTF_BUFFER, &[0; 4]);
    let is_hip = formats.iter().all(|format| format.starts_with("0:0:"));
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        match if is_hip { hip_record(&mut rest, formats) } else { opencl_record(&mut rest, formats) } {
            Some(text) => output.push(&text),
            None => return output.push("(a printf whose format is not in the file's metadata)\n"),
        }
    }
    output.is_cut_short |= used > NEARLY_FULL;
}

fn hip_record(rest: &mut &[u8], formats: &[String]) -> Option<String> {
    let control = u32::from_le_bytes(*rest.first_chunk()?);
    let mut words = Words(rest.split_off(..(control >> 2) as usize)?.get(4..)?);
    if control & HAS_HASH == 0 {
        return Some(format(&words.string(), &mut words));
    }
    let hash = words.integers(1)?[0];
    let mut known = formats.iter().filter_map(|format| format.strip_prefix("0:0:")?.split_once(','));
    let (_, text) = known.find(|(digits, _)| u64::from_str_radix(digits, 16) == Ok(hash))?;
    Some(format(text, &mut words))
}

fn opencl_record(rest: &mut &[u8], formats: &[String]) -> Option<String> {
    let id = format!("{}:", u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?));
    let mut text = formats.iter().find_map(|format| format.strip_prefix(&id))?;
    let mut number = || {
        let (digits, after) = text.split_once(':')?;
        text = after;
        digits.parse::<usize>().ok()
    };
    let arguments: Vec<&[u8]> = (0..number()?).map(|_| rest.split_off(..number()?)).collect::<Option<_>>()?;
    Some(format(&unescaped(text), &mut Sized(arguments.into_iter())))
}

/// Undoes the escapes of the metadata, where a colon is `\72`.
fn unescaped(text: &str) -> String {
    const ESCAPES: [(&str, &str); 7] = [
        ("\\72", ":"),
        ("\\n", "\n"),
        ("\\r", "\r"),
        ("\\a", "\x07"),
        ("\\b", "\x08"),
        ("\\f", "\x0c"),
        ("\\v", "\x0b"),
    ];
    ESCAPES.iter().fold(text.to_owned(), |text, (escape, plain)| text.replace(escape, plain))
}

/// OpenCL's arguments, whose sizes tell their types.
struct Sized<'a>(std::vec::IntoIter<&'a [u8]>);

impl Sized<'_> {
    /// The elements of the next argument, each with its size. A vector of three takes the room of four.
    fn elements(&mut self, count: usize) -> Option<impl Iterator<Item = (u64, usize)>> {
        let bytes = self.0.next()?;
        let size = (bytes.len() / count.next_power_of_two()).clamp(1, 8);
        let bits = |element: &[u8]| element.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Some(bytes.chunks(size).take(count).map(move |element| (bits(element), size)))
    }
}

impl Arguments for Sized<'_> {
    fn integers(&mut self, count: usize) -> Option<Vec<u64>> {
        Some(self.elements(count)?.map(|(bits, _)| bits).collect())
    }

    fn floats(&mut self, count: usize) -> Option<Vec<f64>> {
        let value = |(bits, size): (u64, usize)| match size {
            8 => f64::from_bits(bits),
            2 => half::f16::from_bits(bits as u16).into(),
            _ => f32::from_bits(bits as u32).into(),
        };
        Some(self.elements(count)?.map(value).collect())
    }

    fn string(&mut self) -> String {
        until_nul(self.0.next().unwrap_or_default())
    }
}
