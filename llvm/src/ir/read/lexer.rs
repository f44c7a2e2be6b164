//! Cuts a text of IR into tokens.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, a type's name or a number.
    Word,
    /// A name that a colon follows.
    Label,
    String,
    /// A name after `%`.
    Local,
    /// A name after `@`.
    Global,
    /// A name or a number after `!`.
    Metadata,
    /// A name or a number after `#`: a group of attributes, or a debug record.
    Hash,
    /// Any other single character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its sigil, quotes or colon.
    pub text: &'a str,
    /// As it is written.
    pub spelling: &'a str,
    /// Counted from 1.
    pub line: u32,
}

impl Token<'_> {
    /// Whether it is this keyword or mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && self.text == text
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> i32 {
        match (self.kind, self.text) {
            (Kind::Mark, "(" | "[" | "{" | "<") => 1,
            (Kind::Mark, ")" | "]" | "}" | ">") => -1,
            _ => 0,
        }
    }
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            ';' => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ if first.is_whitespace() || first == '\u{feff}' => first.len_utf8(),
            _ => {
                let (kind, text, length) = token(rest, first);
                tokens.push(Token { kind, text, spelling: &rest[..length], line });
                length
            }
        };
        line += rest[..length].bytes().filter(|&byte| byte == b'\n').count() as u32;
        rest = &rest[length..];
    }
    tokens
}

/// The kind, the text and the length of the token that `text` starts with.
fn token(text: &str, first: char) -> (Kind, &str, usize) {
    let after_sigil = |kind| name(&text[1..]).map(|(name, length)| (kind, name, length + 1));
    let found = match first {
        '%' => after_sigil(Kind::Local),
        '@' => after_sigil(Kind::Global),
        '#' => after_sigil(Kind::Hash),
        '!' if text[1..].starts_with('"') => None,
        '!' => after_sigil(Kind::Metadata),
        _ => name(text).map(|(name, length)| match first {
            _ if text[length..].starts_with(':') => (Kind::Label, name, length + 1),
            '"' => (Kind::String, name, length),
            _ => (Kind::Word, name, length),
        }),
    };
    found.unwrap_or((Kind::Mark, &text[..first.len_utf8()], first.len_utf8()))
}

/// The bare or quoted name that `text` starts with, and its length as written.
fn name(text: &str) -> Option<(&str, usize)> {
    if let Some(quoted) = text.strip_prefix('"') {
        return quoted.find('"').map(|end| (&quoted[..end], end + 2));
    }
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-+$._".contains(c)).unwrap_or(text.len());
    (end > 0).then(|| (&text[..end], end))
}

/// Decodes the escapes of a string. A backslash that starts none stands for itself.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let hex = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (byte, length) = hex.map_or((b'\\', usize::from(escaped.starts_with('\\'))), |byte| (byte, 2));
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    bytes
}
