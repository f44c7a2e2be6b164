//! Reads the tokens of one line.

use crate::Invalid;
use crate::error::{bail, ensure, excerpt, invalid};

/// A position in a line. It is always at a token or at the end; copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    rest: &'a str,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_ascii() }
    }

    pub fn rest(self) -> &'a str {
        self.rest
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    pub fn at(self, token: &str) -> bool {
        self.rest.starts_with(token)
    }

    pub fn at_digit(self) -> bool {
        self.rest.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Takes the next `length` bytes.
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        taken
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.take(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Invalid> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn expect_end(self) -> Result<(), Invalid> {
        if self.is_empty() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    pub fn unexpected(self, expected: &str) -> Invalid {
        match self.rest {
            "" => invalid!("expected {expected}, but the line ends"),
            rest => invalid!("expected {expected}, found `{}`", excerpt(rest)),
        }
    }

    /// A name or a number; empty if neither comes next.
    pub fn word(&mut self) -> &'a str {
        self.take(self.rest.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(self.rest.len()))
    }

    /// Takes this word, in upper or lower case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|ahead| ahead.word().eq_ignore_ascii_case(word).then_some(())).is_some()
    }

    /// Takes `name(`.
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.attempt(|ahead| (ahead.eat_word(name) && ahead.eat("(")).then_some(())).is_some()
    }

    /// Runs `read`, and stays in place if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// A symbol's name, which may be in quotes.
    pub fn name(&mut self) -> Result<&'a str, Invalid> {
        match if self.at("\"") { self.quoted()? } else { self.word() } {
            "" => Err(self.unexpected("a name")),
            name => Ok(name),
        }
    }

    /// What is between double quotes, with its escapes as written.
    pub fn quoted(&mut self) -> Result<&'a str, Invalid> {
        ensure!(self.at("\""), "{}", self.unexpected("a string in quotes"));
        let mut bytes = self.rest.bytes().enumerate().skip(1);
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'"' => return Ok(&self.take(at + 1)[1..at]),
                b'\\' => _ = bytes.next(),
                _ => {}
            }
        }
        bail!("the string has no closing quote")
    }

    /// The bytes of a string in quotes, with its escapes decoded.
    pub fn string(&mut self) -> Result<Vec<u8>, Invalid> {
        let mut rest = self.quoted()?.as_bytes();
        let mut bytes = Vec::new();
        while let Some((&byte, after)) = rest.split_first() {
            let (byte, after) = if byte == b'\\' { escape(after)? } else { (byte, after) };
            bytes.push(byte);
            rest = after;
        }
        Ok(bytes)
    }

    /// A number with a point or an exponent.
    pub fn float(&mut self) -> Option<f64> {
        let bytes = self.rest.as_bytes();
        let in_number = |at: usize| match bytes[at] {
            b'+' | b'-' => at > 0 && matches!(bytes[at - 1], b'e' | b'E'),
            byte => is_word_byte(byte),
        };
        let text = &self.rest[..(0..bytes.len()).find(|&at| !in_number(at)).unwrap_or(bytes.len())];
        let numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.contains(['.', 'e', 'E']);
        let value = text.parse().ok().filter(|_| numeric)?;
        self.take(text.len());
        Some(value)
    }
}

/// The byte that an escape stands for, and what follows it.
fn escape(text: &[u8]) -> Result<(u8, &[u8]), Invalid> {
    let (radix, most, digits) = match text {
        [b'0'..=b'7', ..] => (8, 3, text),
        [b'x' | b'X', digits @ ..] => (16, usize::MAX, digits),
        [b'n', rest @ ..] => return Ok((b'\n', rest)),
        [b't', rest @ ..] => return Ok((b'\t', rest)),
        [b'r', rest @ ..] => return Ok((b'\r', rest)),
        [b'b', rest @ ..] => return Ok((8, rest)),
        [b'f', rest @ ..] => return Ok((12, rest)),
        [byte @ (b'"' | b'\\'), rest @ ..] => return Ok((*byte, rest)),
        _ => bail!("the string has an unknown escape"),
    };
    let values = digits.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
    let (count, value) = values.fold((0, 0u32), |(count, value), digit| (count + 1, value.wrapping_mul(radix) + digit));
    Ok((value as u8, &digits[count..]))
}
