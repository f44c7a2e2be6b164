//! Turns a file, as an editor or a shell saved it, into text.

use crate::Error;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, drops colour codes, and ends each line with `\n`.
///
/// A byte that is not valid becomes U+FFFD, so a stray accent in a comment does not fail the file.
pub fn decode_text(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let mut text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
    if text.contains('\0') {
        return Err(Error::in_file(
            name,
            "holds binary data, not text; if it is UTF-32, or UTF-16 with no byte-order mark, save it as UTF-8",
        ));
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.contains("\x1b[") {
        text = anstream::adapter::strip_str(&text).to_string();
    }
    // DOS tools end a file with this mark.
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
