//! The YAML header above a function's body.
//!
//! Pasted MIR has often lost its indentation, and a YAML parser cannot read that. The structure is small and fixed, so
//! it is recovered from the names of the keys instead.

use std::fmt;

use super::Problem;
use crate::text::{split_list, split_outside};

/// The key under which the target keeps what it knows about a function.
pub(super) const INFO: &str = "machineFunctionInfo";

/// The top-level keys that can follow a key with nested entries. Without indentation, only its name shows that such a
/// key is not one more nested entry.
const TOP_LEVEL: [&str; 19] = [
    "name",
    "alignment",
    "tracksRegLiveness",
    "isSSA",
    "noPhis",
    "noVRegs",
    "registers",
    "liveins",
    "calleeSavedRegisters",
    "frameInfo",
    "fixedStack",
    "stack",
    "entry_values",
    "callSites",
    "debugValueSubstitutions",
    "constants",
    "machineFunctionInfo",
    "jumpTable",
    "machineMetadataNodes",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    entries: Vec<Entry>,
}

/// A top-level key, with either a value on its own line or nested entries.
#[derive(Clone, Debug)]
struct Entry {
    key: String,
    value: String,
    children: Vec<Child>,
}

/// A line under a top-level key, with the lines that continue it.
#[derive(Clone, Debug)]
pub(super) struct Child {
    pub text: String,
    pub line: u32,
    last_line: u32,
    /// Its indentation relative to the top-level keys.
    depth: usize,
}

/// An entry of the header's `stack:` list, which the body refers to as `%stack.ID`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackObject {
    pub id: u32,
    pub size: u32,
    pub alignment: u32,
    /// Its offset in the block of local variables, if LLVM has assigned one. Code may depend on the distances between
    /// such objects.
    pub local_offset: Option<u32>,
}

impl Header {
    pub fn parse(lines: &[(u32, &str)]) -> Header {
        let indent = |text: &str| text.len() - text.trim_start().len();
        let mut lines = lines.iter().map(|&(line, text)| (line, indent(text), without_comment(text)));
        let mut entries: Vec<Entry> = Vec::new();
        let mut margin = None;
        while let Some((line, depth, text)) = lines.find(|(.., text)| !text.is_empty()) {
            let (mut open, mut text, mut last_line) = (opened(text), text.to_owned(), line);
            while open > 0 && !text.starts_with("name:") {
                let Some((next, _, more)) = lines.next() else { break };
                last_line = next;
                open += opened(more);
                text.extend([" ", more]);
            }
            let depth = depth.saturating_sub(*margin.get_or_insert(depth));
            let (key, value) = text.split_once(':').unwrap_or((&text, ""));
            match entries.last_mut() {
                Some(parent) if parent.value.is_empty() && (depth > 0 || !TOP_LEVEL.contains(&key)) => {
                    parent.children.push(Child { text, line, last_line, depth });
                }
                _ => entries.push(Entry { key: key.to_owned(), value: value.trim().to_owned(), children: Vec::new() }),
            }
        }
        Header { entries }
    }

    /// The number of each nested line, with the indentation that llc would give it.
    pub fn depths(&self) -> impl Iterator<Item = (u32, usize)> {
        self.entries.iter().flat_map(|entry| &entry.children).flat_map(|child| {
            let depth = usual_depth(&child.text);
            (child.line..=child.last_line).map(move |line| (line, if line == child.line { depth } else { depth + 4 }))
        })
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| unquoted(&entry.value))
    }

    pub fn children(&self, key: &str) -> &[Child] {
        self.entry(key).map_or(&[], |entry| &entry.children)
    }

    /// The value of `key` at any depth under `parent`.
    pub fn nested(&self, parent: &str, key: &str) -> Option<&str> {
        let inline = self.entry(parent).and_then(|entry| field(&entry.value, key));
        inline.or_else(|| self.children(parent).iter().find_map(|child| field(&child.text, key)))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        match self.entries.iter_mut().find(|entry| entry.key == key) {
            Some(entry) => entry.value = value.to_owned(),
            None => self.entries.push(Entry { key: key.to_owned(), value: value.to_owned(), children: Vec::new() }),
        }
    }

    /// Drops every mention of a virtual register, because passes remove registers and change their classes.
    pub fn forget_virtual_registers(&mut self) {
        self.entries.retain(|entry| entry.key != "registers");
        let live_ins = self.entries.iter_mut().filter(|entry| entry.key == "liveins");
        for child in live_ins.flat_map(|entry| &mut entry.children) {
            if let Some(reg) = field(&child.text, "reg").filter(|_| child.text.contains('{')) {
                child.text = format!("- {{ reg: '{reg}' }}");
            }
        }
    }

    /// Drops `scavengeFI`. llc prints it as a stack object's id but reads it as a position in the list, so it misreads
    /// its own output when the ids have gaps.
    pub fn forget_scavenging_slot(&mut self) {
        for entry in &mut self.entries {
            entry.children.retain(|child| !child.text.starts_with("scavengeFI:"));
        }
    }

    /// The size of the stack frame, if LLVM has laid it out. Until it has, `stackSize` is 0 and `maxCallFrameSize` is
    /// all ones.
    pub fn frame_size(&self) -> Option<u32> {
        let number = |key| self.nested("frameInfo", key).and_then(|size| size.parse::<u32>().ok());
        let size = number("stackSize").unwrap_or(0);
        (size > 0 || number("maxCallFrameSize").is_some_and(|size| size != u32::MAX)).then_some(size)
    }

    pub fn stack(&self) -> Result<Vec<StackObject>, (u32, Problem)> {
        let object = |child: &Child| {
            let number = |key| field(&child.text, key).and_then(|value| value.parse::<u32>().ok());
            if field(&child.text, "type") == Some("variable-sized") {
                return Err((child.line, Problem::Unsupported("a stack object of variable size".into())));
            }
            let needs = || (child.line, Problem::Invalid("a stack object needs an `id` and a `size`".into()));
            let (id, size) = number("id").zip(number("size")).ok_or_else(needs)?;
            let alignment = number("alignment").unwrap_or(4).max(1);
            Ok(StackObject { id, size, alignment, local_offset: number("local-offset") })
        };
        self.children("stack").iter().map(object).collect()
    }
}

/// The value of `key` in a line such as `key: value` or `- { key: value, other: value }`.
pub(super) fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches("- ").trim();
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
    let mut pairs = split_list(inner).into_iter().filter_map(|pair| pair.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| unquoted(value.trim()))
}

/// How many more brackets a line opens than it closes.
fn opened(text: &str) -> isize {
    text.matches(['{', '[']).count() as isize - text.matches(['}', ']']).count() as isize
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(['\'', '"'])
}

fn without_comment(text: &str) -> &str {
    let text = text.trim();
    if text.starts_with('#') { "" } else { split_outside(text, " #").map_or(text, |(kept, _)| kept.trim_end()) }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Entry { key, value, children } in &self.entries {
            writeln!(f, "{}", format!("{:16} {value}", format!("{key}:")).trim_end())?;
            let flat = children.windows(2).all(|pair| pair[0].depth == pair[1].depth);
            for child in children {
                let depth = if flat { usual_depth(&child.text) } else { child.depth.max(2) };
                writeln!(f, "{:depth$}{}", "", child.text)?;
            }
        }
        Ok(())
    }
}

/// Restores the indentation of a line that has lost it. Only the entries of `argumentInfo` and `mode` are nested two
/// levels deep.
fn usual_depth(text: &str) -> usize {
    let argument = !text.starts_with('-') && (text.contains("reg:") || text.contains("{ offset:"));
    let mode = ["ieee:", "dx10-clamp:", "fp32-", "fp64-"].iter().any(|key| text.starts_with(key));
    if (argument && !text.starts_with("argumentInfo")) || mode { 4 } else { 2 }
}
