//! Source lines from DWARF.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use gimli::{AttributeValue, DwarfSections, EndianSlice, SectionId};
use object::LittleEndian as Le;
use object::read::elf::SectionHeader;

use super::elf::{File, Layout};
use super::relocate::Relocator;
use crate::error::{ensure, invalid};
use crate::origin::Frames;
use crate::{Image, Invalid, SourceFile, SourceLine};

impl From<gimli::Error> for Invalid {
    fn from(error: gimli::Error) -> Self {
        invalid!("the debug information is damaged ({error})")
    }
}

type Reader<'a> = EndianSlice<'a, gimli::LittleEndian>;

/// The most frames that are kept of one row, on average. Real code stays far below this.
const MOST_FRAMES: usize = 256;

/// Where the source line changes, in address order.
pub fn origins(file: &File, layout: &Layout) -> Result<Vec<(u32, Frames)>, Invalid> {
    let sections = DwarfSections::load(|id| section(file, layout, id))?;
    let dwarf = sections.borrow(|bytes| EndianSlice::new(bytes, gimli::LittleEndian));
    let base = if file.is_relocatable() { Image::BASE } else { 0 };
    let offset = |address: u64| u32::try_from(address.wrapping_sub(base)).ok();
    let (mut rows, mut calls) = (Vec::new(), Vec::new());
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = &unit.line_program else { continue };
        let files = files(&dwarf, &unit, program.header())?;
        let line_in = |file: u64, line: u64| Some(SourceLine { file: files.get(&file)?.clone(), line: line as u32 });
        let mut table = program.clone().rows();
        while let Some((_, row)) = table.next_row()? {
            let line = line_in(row.file_index(), row.line().map_or(0, u64::from)).filter(|_| !row.end_sequence());
            rows.extend(offset(row.address()).map(|address| (address, Frames::from_iter(line))));
        }
        let mut entries = unit.entries();
        while let Some(entry) = entries.next_dfs()? {
            let number = |name| match entry.attr_value(name)? {
                AttributeValue::FileIndex(index) => Some(index),
                other => other.udata_value(),
            };
            let site = number(gimli::DW_AT_call_file).zip(number(gimli::DW_AT_call_line));
            let site = site.filter(|_| entry.tag() == gimli::DW_TAG_inlined_subroutine);
            let Some(site) = site.and_then(|(file, line)| line_in(file, line)) else { continue };
            let mut ranges = dwarf.die_ranges(&unit, entry)?;
            while let Some(range) = ranges.next()? {
                calls.extend(offset(range.begin).zip(offset(range.end)).map(|(start, end)| (start, end, site.clone())));
            }
        }
    }
    // Where one sequence ends and another starts, the start counts.
    rows.sort_by_key(|(address, frames)| (*address, frames.len()));
    let mut room = MOST_FRAMES * rows.len();
    // A call is listed before those that were inlined into it.
    for (start, end, site) in calls.into_iter().rev() {
        let first = rows.partition_point(|row| row.0 < start);
        for (_, frames) in rows[first..].iter_mut().take_while(|row| row.0 < end) {
            room = room.checked_sub(1).ok_or_else(|| invalid!("calls are inlined more than {MOST_FRAMES} deep"))?;
            frames.push(site.clone());
        }
    }
    Ok(rows)
}

/// The files of a line table, by their numbers.
fn files<'a>(
    dwarf: &gimli::Dwarf<Reader<'a>>,
    unit: &gimli::Unit<Reader<'a>>,
    header: &gimli::LineProgramHeader<Reader<'a>>,
) -> Result<HashMap<u64, Arc<SourceFile>>, Invalid> {
    let string = |value| dwarf.attr_string(unit, value).map(|string| string.to_string_lossy().into_owned());
    let compiled_in = unit.comp_dir.map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default();
    let mut files = HashMap::new();
    for number in 0..=header.file_names().len() as u64 {
        let Some(entry) = header.file(number) else { continue };
        let folder = entry.directory(header).map(string).transpose()?.unwrap_or_default();
        let folder = if folder == compiled_in { folder.into() } else { Path::new(&compiled_in).join(folder) };
        files.insert(number, Arc::new(SourceFile::new(folder.to_string_lossy(), string(entry.path_name())?)));
    }
    Ok(files)
}

fn section(file: &File, layout: &Layout, id: SectionId) -> Result<Vec<u8>, Invalid> {
    use SectionId::*;
    let needed =
        matches!(id, DebugInfo | DebugAbbrev | DebugLine | DebugLineStr | DebugStr | DebugStrOffsets | DebugAddr)
            || matches!(id, DebugRanges | DebugRngLists);
    let Some((index, section)) = file.sections.section_by_name(Le, id.name().as_bytes()).filter(|_| needed) else {
        return Ok(Vec::new());
    };
    ensure!(!section.sh_flags(Le).contains(object::elf::SHF_COMPRESSED), "the debug information is compressed");
    Relocator::new(file, layout).debug_section(index)
}
