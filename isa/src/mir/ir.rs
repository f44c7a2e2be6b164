//! The little of LLVM IR that MIR depends on: the layout of types, and the values of globals.

use super::{outermost, split_list};

/// Types may nest, and name each other, only this deep.
const DEEPEST: u32 = 16;
const LARGEST_GLOBAL: u32 = 1 << 26;

/// What follows `name = ` at the top level of the IR.
pub(super) fn definition<'a>(ir: &[&'a str], name: &str) -> Option<&'a str> {
    ir.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "))
}

/// The text without its first and last bracket.
pub(super) fn inside(text: &str) -> Option<&str> {
    text.get(1..text.len().checked_sub(1)?).map(str::trim)
}

/// Splits off the type that a parameter or a constant starts with.
pub(super) fn leading_type(text: &str) -> (&str, &str) {
    let mut spaces = outermost(text).filter(|&(at, c)| c == ' ' && !text[at..].starts_with(" addrspace("));
    text.split_at(spaces.next().map_or(text.len(), |(at, _)| at))
}

/// The lines of the IR, in which named types are looked up.
#[derive(Clone, Copy)]
pub(super) struct Types<'a>(pub &'a [&'a str]);

impl Types<'_> {
    /// The size and the alignment of a type, in bytes.
    pub fn layout(self, ty: &str, depth: u32) -> Option<(u32, u32)> {
        let natural = |bytes: u32| bytes.checked_next_power_of_two().map(|size| (size, size));
        let repeated = || {
            let (count, element) = inside(ty)?.split_once(" x ")?;
            let (size, align) = self.layout(element.trim(), depth + 1)?;
            Some((size.checked_mul(count.trim().parse().ok()?)?, align))
        };
        match ty {
            _ if depth > DEEPEST => None,
            "half" | "bfloat" => natural(2),
            "float" | "ptr addrspace(3)" | "ptr addrspace(5)" | "ptr addrspace(6)" => natural(4),
            "ptr addrspace(8)" => natural(16),
            _ if ty == "double" || ty.starts_with("ptr") => natural(8),
            _ if ty.starts_with("<{") => self.record(inside(inside(ty)?)?, true, depth),
            _ if ty.starts_with('{') => self.record(inside(ty)?, false, depth),
            _ if ty.starts_with('<') => natural(repeated()?.0),
            _ if ty.starts_with('[') => repeated(),
            _ if ty.starts_with('%') => self.layout(definition(self.0, ty)?.strip_prefix("type ")?, depth + 1),
            _ => natural(ty.strip_prefix('i')?.parse::<u32>().ok()?.div_ceil(8)).map(|(size, _)| (size, size.min(8))),
        }
    }

    fn record(self, fields: &str, packed: bool, depth: u32) -> Option<(u32, u32)> {
        let (mut end, mut widest) = (0u32, 1);
        for field in split_list(fields) {
            let (size, align) = self.layout(field, depth + 1)?;
            let align = if packed { 1 } else { align };
            (end, widest) = (end.checked_next_multiple_of(align)?.checked_add(size)?, widest.max(align));
        }
        Some((end.checked_next_multiple_of(widest)?, widest))
    }
}

/// A constant table or a device variable, with its initial value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    pub bytes: Vec<u8>,
    pub align: u32,
    pub writable: bool,
    /// The symbols whose addresses are among the bytes, by offset.
    pub pointers: Vec<(usize, String)>,
}

impl Global {
    pub(super) fn read(ir: &[&str], name: &str) -> Option<Global> {
        let text = definition(ir, &format!("@{name}")).or_else(|| definition(ir, &format!("@\"{name}\"")))?;
        let items = split_list(text);
        let words = format!(" {}", items.first()?);
        let after = |keyword| words.find(keyword).map(|at| (at, &words[at + str::len(keyword)..]));
        let (at, constant) = after(" global ").into_iter().chain(after(" constant ")).min()?;
        let (size, natural) =
            Types(ir).layout(leading_type(constant).0, 0).filter(|&(size, _)| size <= LARGEST_GLOBAL)?;
        let stated = items.iter().find_map(|item| item.strip_prefix("align ")?.parse::<u32>().ok());
        let align = stated.filter(|align| align.is_power_of_two()).unwrap_or(natural).min(4096);
        let writable = words[at..].starts_with(" global ");
        let mut global = Global { bytes: vec![0; size as usize], align, writable, pointers: Vec::new() };
        global.fill(Types(ir), constant, 0, 0)?;
        Some(global)
    }

    /// Writes a constant, given as `type value`, from `start`.
    fn fill(&mut self, types: Types, constant: &str, start: usize, depth: u32) -> Option<()> {
        let (ty, value) = leading_type(constant);
        let (value, size) = (value.trim(), types.layout(ty, depth)?.0 as usize);
        let bytes = match value {
            "zeroinitializer" | "undef" | "poison" | "null" => return Some(()),
            _ if value.starts_with("<{") => return self.fill_each(types, inside(inside(value)?)?, start, true, depth),
            _ if value.starts_with(['[', '{', '<']) => {
                return self.fill_each(types, inside(value)?, start, false, depth);
            }
            _ if value.starts_with('@') && size == 8 => {
                self.pointers.push((start, value[1..].trim_matches('"').to_owned()));
                vec![0; size]
            }
            _ if value.starts_with("c\"") => string(value.get(2..value.len() - 1)?)?,
            _ => scalar(ty, value)?.to_le_bytes().get(..size)?.to_vec(),
        };
        self.bytes.get_mut(start..start + bytes.len())?.copy_from_slice(&bytes);
        Some(())
    }

    fn fill_each(&mut self, types: Types, list: &str, start: usize, packed: bool, depth: u32) -> Option<()> {
        let mut offset = 0usize;
        for element in split_list(list) {
            let (size, align) = types.layout(leading_type(element).0, depth + 1)?;
            offset = offset.next_multiple_of(if packed { 1 } else { align as usize });
            self.fill(types, element, start + offset, depth + 1)?;
            offset += size as usize;
        }
        Some(())
    }
}

fn string(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (byte, length) =
            if escaped.starts_with('\\') { (b'\\', 1) } else { (u8::from_str_radix(escaped.get(..2)?, 16).ok()?, 2) };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}

/// The bits of a number. A float is written as the double of the same value, or as its own 16 bits.
fn scalar(ty: &str, value: &str) -> Option<u128> {
    let hex = |prefix| u64::from_str_radix(value.strip_prefix(prefix)?, 16).ok();
    let double = || hex("0x").map(f64::from_bits).or_else(|| value.parse().ok());
    Some(match (ty, value) {
        ("half" | "bfloat", _) => hex("0xH").or_else(|| hex("0xR"))?.into(),
        ("float", _) => (double()? as f32).to_bits().into(),
        ("double", _) => double()?.to_bits().into(),
        (_, "true") => 1,
        (_, "false") => 0,
        _ => value.parse::<i128>().ok()? as u128,
    })
}
