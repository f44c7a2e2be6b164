//! The bytes that are being assembled.

use std::collections::HashMap;

use super::symbols::Location;
use crate::{Invalid, limits};

/// The kinds of section, in the order in which they are laid out in the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Code,
    Constant,
    Writable,
    /// Debug information and notes, which the GPU never sees.
    Unloaded,
}

pub struct Section {
    pub kind: Kind,
    pub bytes: Vec<u8>,
    pub alignment: u32,
    /// Where the last bytes that are not padding end.
    pub content_end: u32,
}

#[derive(Default)]
pub struct Sections {
    pub all: Vec<Section>,
    by_name: HashMap<String, usize>,
    pub current: usize,
    pub previous: usize,
    /// The sections that `.pushsection` has left, for `.popsection` to return to.
    pub stack: Vec<usize>,
    total: usize,
}

impl Kind {
    /// From the flags of a `.section` if it has any, else from its name.
    pub fn of(name: &str, flags: Option<&str>) -> Kind {
        let is = |prefix: &str| name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let has = |flag| flags.is_some_and(|flags| flags.contains(flag));
        match () {
            _ if has('x') || is(".text") => Kind::Code,
            _ if is(".rodata") || is(".data.rel.ro") => Kind::Constant,
            _ if has('a') && has('w') || is(".data") || is(".bss") => Kind::Writable,
            _ if has('a') => Kind::Constant,
            _ => Kind::Unloaded,
        }
    }
}

impl Sections {
    /// Makes a section current, and says whether it is new.
    pub fn enter(&mut self, name: &str, kind: Kind) -> bool {
        let count = self.all.len();
        let index = *self.by_name.entry(name.to_owned()).or_insert(count);
        if index == count {
            self.all.push(Section { kind, bytes: Vec::new(), alignment: 4, content_end: 0 });
        }
        self.previous = std::mem::replace(&mut self.current, index);
        index == count
    }

    pub fn kind(&self) -> Kind {
        self.all[self.current].kind
    }

    pub fn here(&self) -> Location {
        Location { section: self.current, offset: self.all[self.current].bytes.len() as u32 }
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Invalid> {
        self.pad(bytes, bytes.len() as u64)?;
        self.mark_content();
        Ok(())
    }

    pub fn mark_content(&mut self) {
        self.all[self.current].content_end = self.here().offset;
    }

    /// Appends `length` bytes of a repeated pattern.
    pub fn pad(&mut self, pattern: &[u8], length: u64) -> Result<(), Invalid> {
        limits::check_image_size(self.total as u64 + length)?;
        self.total += length as usize;
        self.all[self.current].bytes.extend(pattern.iter().cycle().take(length as usize));
        Ok(())
    }

    /// Pads to a multiple of `alignment`, unless that takes more than `most` bytes.
    pub fn align(&mut self, alignment: u32, pattern: Option<&[u8]>, most: u64) -> Result<(), Invalid> {
        let section = &mut self.all[self.current];
        section.alignment = section.alignment.max(alignment);
        let length = u64::from(self.here().offset.wrapping_neg() % alignment);
        match pattern {
            _ if length > most => Ok(()),
            Some(pattern) => self.pad(pattern, length),
            None if self.kind() == Kind::Code => {
                self.pad(&[0], length % 4).and_then(|()| self.pad(&crate::encoding::NOP.to_le_bytes(), length & !3))
            }
            None => self.pad(&[0], length),
        }
    }
}
