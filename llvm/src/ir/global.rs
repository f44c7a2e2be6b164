//! The initial values of global variables.

use super::Module;
use super::types::{Types, leading_type};
use crate::text::{inside, split_list};

/// The size in bytes above which a global is not read.
const LARGEST_GLOBAL: u32 = 1 << 26;

/// A constant table or a device variable, with its initial value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    pub bytes: Vec<u8>,
    pub align: u32,
    pub writable: bool,
    /// The relocations: each is the offset of a 64-bit pointer in `bytes`, and the symbol that it points to.
    pub pointers: Vec<(usize, String)>,
}

impl Global {
    /// Reads the global of this name. Returns `None` if there is none, or if its type or initializer is not understood.
    pub fn read(ir: &Module, name: &str) -> Option<Global> {
        let text = ir.definition(&format!("@{name}")).or_else(|| ir.definition(&format!("@\"{name}\"")))?;
        let items = split_list(text);
        let words = format!(" {}", items.first()?);
        let after = |keyword| words.find(keyword).map(|at| (at, &words[at + str::len(keyword)..]));
        let (at, constant) = after(" global ").into_iter().chain(after(" constant ")).min()?;
        let types = Types::new(ir);
        let (size, natural) = types.layout(leading_type(constant).0, 0).filter(|&(size, _)| size <= LARGEST_GLOBAL)?;
        let stated = items.iter().find_map(|item| item.strip_prefix("align ")?.parse::<u32>().ok());
        let align = stated.filter(|align| align.is_power_of_two()).unwrap_or(natural).min(4096);
        let writable = words[at..].starts_with(" global ");
        let mut global = Global { bytes: vec![0; size as usize], align, writable, pointers: Vec::new() };
        global.fill(&types, constant, 0, 0)?;
        Some(global)
    }

    /// Writes a constant, spelled `type value`, at byte offset `start`.
    fn fill(&mut self, types: &Types, constant: &str, start: usize, depth: u32) -> Option<()> {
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

    /// Writes the elements of an array, a vector or a struct.
    fn fill_each(&mut self, types: &Types, list: &str, start: usize, packed: bool, depth: u32) -> Option<()> {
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

/// Decodes the contents of a `c"..."` constant.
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

/// The bits of a numeric constant. LLVM prints a `float` as the `double` of the same value, and a `half` or `bfloat` as
/// its own 16 bits.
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
