//! Source lines from DWARF.

use std::collections::HashMap;
use std::sync::Arc;

use gimli::{DwarfSections, EndianSlice, SectionId};
use object::LittleEndian as Le;
use object::read::elf::SectionHeader;

use super::elf::{File, Layout};
use super::relocate::Relocator;
use crate::error::{ensure, invalid};
use crate::{Image, Invalid, SourceLine};

impl From<gimli::Error> for Invalid {
    fn from(error: gimli::Error) -> Self {
        invalid!("the debug information is damaged ({error})")
    }
}

/// Where the source line changes, in address order.
pub fn origins(file: &File, layout: &Layout) -> Result<Vec<(u32, Option<SourceLine>)>, Invalid> {
    let sections = DwarfSections::load(|id| section(file, layout, id))?;
    let dwarf = sections.borrow(|bytes| EndianSlice::new(bytes, gimli::LittleEndian));
    let base = if file.is_relocatable() { Image::BASE } else { 0 };
    let mut origins = Vec::new();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = unit.line_program.clone() else { continue };
        let mut names: HashMap<u64, Arc<str>> = HashMap::new();
        let mut rows = program.rows();
        while let Some((header, row)) = rows.next_row()? {
            let Ok(address) = u32::try_from(row.address().wrapping_sub(base)) else { continue };
            let mut origin = None;
            if let (Some(line), Some(entry), false) = (row.line(), row.file(header), row.end_sequence()) {
                let name = dwarf.attr_string(&unit, entry.path_name())?;
                let file = names.entry(row.file_index()).or_insert_with(|| name.to_string_lossy().into()).clone();
                origin = Some(SourceLine { file, line: line.get() as u32 });
            }
            origins.push((address, !row.end_sequence(), origin));
        }
    }
    // Where one sequence ends and another starts, the start counts.
    origins.sort_by_key(|&(address, within, _)| (address, within));
    Ok(origins.into_iter().map(|(address, _, origin)| (address, origin)).collect())
}

fn section(file: &File, layout: &Layout, id: SectionId) -> Result<Vec<u8>, Invalid> {
    use SectionId::*;
    let needed =
        matches!(id, DebugInfo | DebugAbbrev | DebugLine | DebugLineStr | DebugStr | DebugStrOffsets | DebugAddr);
    let Some((index, section)) = file.sections.section_by_name(Le, id.name().as_bytes()).filter(|_| needed) else {
        return Ok(Vec::new());
    };
    ensure!(!section.sh_flags(Le).contains(object::elf::SHF_COMPRESSED), "the debug information is compressed");
    Relocator::new(file, layout).debug_section(index)
}
