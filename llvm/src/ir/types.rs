//! The sizes and alignments of IR types under AMDGPU's data layout.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Module;
use crate::text::{inside, outermost, split_list};

/// The limit on the nesting of types, which also stops a named type that refers to itself.
const DEEPEST: u32 = 16;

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
            _ if ty.starts_with('%') => self.named(ty, depth),
            _ => natural(ty.strip_prefix('i')?.parse::<u32>().ok()?.div_ceil(8)).map(|(size, _)| (size, size.min(8))),
        }
    }

    fn named(&self, name: &str, depth: u32) -> Option<(u32, u32)> {
        let known = self.named.borrow().get(name).copied();
        known.or_else(|| {
            let layout = self.layout(self.ir.definition(name)?.strip_prefix("type ")?, depth + 1)?;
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
