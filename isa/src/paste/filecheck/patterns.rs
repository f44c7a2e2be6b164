//! FileCheck's `{{regex}}` and `[[VARIABLE]]`, where they can stand for only one text.

use std::collections::HashMap;

use crate::paste::pattern;

/// The virtual registers that MIR checks name, as in `[[COPY:%[0-9]+]]`. Their numbers do not matter.
#[derive(Default)]
pub(super) struct Variables {
    numbers: HashMap<String, usize>,
    definitions: usize,
}

impl Variables {
    /// The text that a check matches, without its comment, or else the first pattern that leaves it open.
    pub fn literal(&mut self, check: &str) -> Result<String, String> {
        let token = pattern!(r"\{\{(.*?)\}\}|\[\[(\w+)(:%\[0-9\]\+)?\]\]|\[\[[\w#@$].*?\]\]|%\d+\b|;.*|//.*");
        let (mut text, mut end) = (String::new(), 0);
        for found in token.captures_iter(check) {
            let whole = found.get(0).expect("a match has an extent");
            text += &check[end..whole.start()];
            end = whole.end();
            let known = match (found.get(1), found.get(2)) {
                (Some(regex), _) => only_match(regex.as_str()),
                (_, Some(name)) => self.register(name.as_str(), found.get(3).is_some()),
                _ if whole.as_str().starts_with([';', '/']) => Some(String::new()),
                // A register that is used before its definition keeps its number, which the definition has lost.
                _ if whole.as_str().starts_with('%') && self.definitions == 0 => Some(whole.as_str().to_owned()),
                _ => None,
            };
            text += &known.ok_or_else(|| whole.as_str().to_owned())?;
        }
        Ok(text + &check[end..])
    }

    fn register(&mut self, name: &str, is_definition: bool) -> Option<String> {
        // Outside SSA form a register is defined again under the same name.
        if is_definition && !self.numbers.contains_key(name) {
            self.numbers.insert(name.to_owned(), self.definitions);
            self.definitions += 1;
        }
        self.numbers.get(name).map(|number| format!("%{number}"))
    }
}

/// What an anchor, white space or an escaped character matches.
fn only_match(regex: &str) -> Option<String> {
    let regex = regex.trim_start_matches('^').trim_end_matches('$');
    if pattern!(r"^(?:(?: |\\s|\\t|\[ ?\\?t?\]|\[\[:(?:space|blank):\]\])[*+]?)+$").is_match(regex) {
        return Some(" ".to_owned());
    }
    pattern!(r"^(?:[\w ,:-]|\\\W)*$").is_match(regex).then(|| regex.replace('\\', ""))
}
