//! The sizes and alignments of IR types under AMDGPU's data layout.

use std::cell::RefCell;
use std::collections::HashMap;

use wavesim_isa::signature::{DataType, Member, ScalarType};

use super::Module;
use crate::text::{inside, outermost, split_list};

/// The limit on the nesting of types, which also stops a named type that refers to itself.
const DEEPEST: u32 = 16;

/// The most scalars in a type that is passed or returned.
const MOST_SCALARS: u32 = 1 << 14;

/// Splits off the type that a parameter or a constant starts with.
pub(super) fn leading_type(text: &str) -> (&str, &str) {
    let mut spaces = outermost(text).filter(|&(at, c)| c == ' ' && !text[at..].starts_with(" addrspace("));
    text.split_at(spaces.next().map_or(text.len(), |(at, _)| at))
}

/// Computes the layout of the types of one module.
pub(super) struct Types<'a> {
    ir: &'a Module,
    /// The layouts of named types. Without this cache, types that are built from each other could take exponential
    /// time.
    named: RefCell<HashMap<String, (u32, u32)>>,
}

impl<'a> Types<'a> {
    pub fn new(ir: &'a Module) -> Self {
        Types { ir, named: RefCell::default() }
    }

    /// The size and the alignment of a type, in bytes.
    pub fn layout(&self, ty: &str, depth: u32) -> Option<(u32, u32)> {
        let natural = |bytes: u32| bytes.checked_next_power_of_two().map(|size| (size, size));
        let repeated = || {
            let (count, element) = repetition(ty)?;
            let (size, align) = self.layout(element, depth + 1)?;
            Some((size.checked_mul(count)?, align))
        };
        match ty {
            _ if depth > DEEPEST => None,
            _ if ty.ends_with('*') => natural(scalar(ty)?.bits() / 8),
            _ if ty.starts_with("<{") => self.record(inside(inside(ty)?)?, true, depth),
            _ if ty.starts_with('{') => self.record(inside(ty)?, false, depth),
            _ if ty.starts_with('<') => {
                let (count, element) = repetition(ty)?;
                natural(count.checked_mul(scalar(element)?.bits())?.div_ceil(8))
            }
            _ if ty.starts_with('[') => repeated(),
            _ if ty.starts_with('%') => self.named(ty, depth),
            _ => match scalar(ty)? {
                ScalarType::Int(bits) if bits > 64 => Some((bits.div_ceil(64) * 8, 8)),
                other => natural(other.bits().div_ceil(8)),
            },
        }
    }

    /// A type with its scalars and vectors listed. Returns `None` if it is not understood, or has too many.
    pub fn data_type(&self, ty: &str) -> Option<DataType> {
        if ty == "void" {
            return Some(DataType::default());
        }
        let (bytes, align) = self.layout(ty, 0).filter(|&(bytes, _)| bytes <= 4 * MOST_SCALARS)?;
        let mut members = Vec::new();
        self.add_members(ty, 0, &mut members)?;
        Some(DataType { bytes, align, members })
    }

    /// Lists the members of a type that starts at `offset`. The type must have a layout, which bounds its depth.
    fn add_members(&self, ty: &str, offset: u32, members: &mut Vec<Member>) -> Option<()> {
        let packed = ty.starts_with("<{");
        if self.layout(ty, 0)?.0 == 0 {
            return Some(());
        } else if ty.ends_with('*') {
            members.push(Member { offset, ty: scalar(ty)?, elements: None });
        } else if packed || ty.starts_with('{') {
            let mut end = 0_u32;
            for field in split_list(inside(if packed { inside(ty)? } else { ty })?) {
                let (size, align) = self.layout(field, 0)?;
                let start = if packed { end } else { end.next_multiple_of(align) };
                self.add_members(field, offset + start, members)?;
                end = start + size;
            }
        } else if ty.starts_with('[') {
            let (count, element) = repetition(ty)?;
            let (size, _) = self.layout(element, 0)?;
            (0..count).try_for_each(|index| self.add_members(element, offset + index * size, members))?;
        } else if ty.starts_with('%') {
            self.add_members(self.named_type(ty)?, offset, members)?;
        } else if ty.starts_with('<') {
            let (count, element) = repetition(ty)?;
            members.push(Member { offset, ty: scalar(element)?, elements: Some(count) });
        } else {
            members.push(Member { offset, ty: scalar(ty)?, elements: None });
        }
        Some(())
    }

    /// What a named type stands for.
    fn named_type(&self, name: &str) -> Option<&'a str> {
        Some(self.ir.definition(name)?.strip_prefix("type ")?.split(';').next()?.trim())
    }

    fn named(&self, name: &str, depth: u32) -> Option<(u32, u32)> {
        let known = self.named.borrow().get(name).copied();
        known.or_else(|| {
            let layout = self.layout(self.named_type(name)?, depth + 1)?;
            self.named.borrow_mut().insert(name.to_owned(), layout);
            Some(layout)
        })
    }

    /// The size and alignment of a struct with these fields.
    fn record(&self, fields: &str, packed: bool, depth: u32) -> Option<(u32, u32)> {
        let (mut end, mut widest) = (0u32, 1);
        for field in split_list(fields) {
            let (size, align) = self.layout(field, depth + 1)?;
            let align = if packed { 1 } else { align };
            (end, widest) = (end.checked_next_multiple_of(align)?.checked_add(size)?, widest.max(align));
        }
        Some((end.checked_next_multiple_of(widest)?, widest))
    }
}

/// The length and the element type of an array or a vector.
fn repetition(ty: &str) -> Option<(u32, &str)> {
    let (count, element) = inside(ty)?.split_once('x')?;
    Some((count.trim().parse().ok()?, element.trim()))
}

/// Reads an integer, float or pointer type. llc still accepts typed pointers, such as `float addrspace(1)*`.
fn scalar(ty: &str) -> Option<ScalarType> {
    Some(match ty {
        "half" => ScalarType::Half,
        "bfloat" => ScalarType::Bfloat,
        "float" => ScalarType::Float,
        "double" => ScalarType::Double,
        _ if ty.starts_with("ptr") || ty.ends_with('*') => {
            let last = ty.strip_suffix('*').unwrap_or(ty).trim_end().strip_suffix(')');
            let space = last.and_then(|text| text.rsplit_once("addrspace(")?.1.parse().ok());
            ScalarType::Pointer(space.unwrap_or(0))
        }
        _ => ScalarType::Int(ty.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)?),
    })
}
