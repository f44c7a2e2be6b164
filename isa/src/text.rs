//! Turns a file, as an editor or a shell saved it, into text.

use crate::Error;

/// Starts a terminal's colour code.
const ESCAPE: &str = "\x1b[";

/// Decodes UTF-8, UTF-16 or UTF-32, drops byte-order marks and colour codes, and ends each line with `\n`.
///
/// Text that is not valid UTF-8 is taken as Latin-1, which keeps a stray accent in a comment from
/// failing the file. Binary data is an error.
pub fn decode_text(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes),
        _ => Some(match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => utf8_or_latin1(bytes),
        }),
    };
    let mut text = text.ok_or_else(|| Error::in_file(name, "starts as UTF-16 or UTF-32 text, but is damaged"))?;
    if text.contains('\0') {
        return Err(Error::in_file(name, "holds binary data, not text"));
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.contains(ESCAPE) {
        text = without_colours(&text);
    }
    if !text.is_ascii() {
        // Files that were joined keep a mark at the start of each part.
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    if text.ends_with('\u{1a}') {
        text.pop();
    }
    Ok(text)
}

/// The bytes of a text that is nothing but bytes (`0x7e`, `7e`) and dwords (`BFB00000`) in hexadecimal.
pub(crate) fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for number in text.split(|c: char| c.is_whitespace() || ",[]".contains(c)).filter(|number| !number.is_empty()) {
        let digits = number.strip_prefix("0x").or(number.strip_prefix("0X")).unwrap_or(number);
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| matches!(digits.len(), 1 | 2 | 8))?;
        bytes.extend(&value.to_le_bytes()[..digits.len().div_ceil(2)]);
    }
    Some(bytes)
}

fn without_colours(text: &str) -> String {
    let mut parts = text.split(ESCAPE);
    let first = parts.next();
    let plain = parts.map(|part| {
        let end = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        end.strip_prefix(['m', 'K']).unwrap_or(part)
    });
    first.into_iter().chain(plain).collect()
}

fn utf8_or_latin1(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte)))).collect()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (units, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(units.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks() else { return None };
    units.iter().map(|&bytes| char::from_u32(unit(bytes))).collect()
}
