//! Applies relocations, as "Relocation Records" in LLVM's AMDGPU guide defines them.

use object::elf;
use object::read::elf::{Rela, SectionHeader, Sym};
use object::{LittleEndian as Le, SectionIndex, SymbolIndex};

use super::elf::{File, Layout, Symbols};
use crate::error::{bail, invalid};
use crate::unit::{Got, Unit};
use crate::{Image, Invalid};

const BASE: i64 = Image::BASE as i64;

/// Which bytes a relocation writes, and how its value is cut to fit them.
#[derive(Clone, Copy)]
enum Form {
    Low,
    High,
    Whole,
    /// The distance of a branch, in dwords.
    Branch,
}

/// How a relocation's value is computed from its symbol and its place.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Absolute,
    Relative,
    /// The distance to a slot that holds the symbol's address.
    Slot,
    /// The addend is an offset in the image.
    InImage,
}

struct Relocation {
    /// Within its section in a relocatable object, and otherwise within the image.
    offset: u64,
    form: Form,
    value: Value,
    addend: i64,
    /// The symbol's address, or its name if the file does not define it.
    symbol: Result<i64, String>,
}

pub struct Relocator<'r, 'a> {
    file: &'r File<'a>,
    layout: &'r Layout,
}

impl<'r, 'a> Relocator<'r, 'a> {
    pub fn new(file: &'r File<'a>, layout: &'r Layout) -> Self {
        Self { file, layout }
    }

    pub fn apply_to_image(&self, image: &mut Image, unit: &mut Unit) -> Result<(), Invalid> {
        let mut got = Got::default();
        for (index, section) in self.file.sections.enumerate() {
            let start = match self.file.is_relocatable() {
                true => self.layout.start(section.info_link(Le)),
                false => section.sh_flags(Le).contains(elf::SHF_ALLOC).then_some(0),
            };
            let Some(start) = start else { continue };
            for relocation in self.relocations(index)? {
                let at = relocation.offset.saturating_add(start.into());
                let mut address = relocation.symbol.clone().unwrap_or_else(|name| {
                    let address = image.add_external(&name);
                    unit.undefined.push((at as u32, name));
                    address
                });
                if relocation.value == Value::Slot {
                    address = got.slot(address, image, unit);
                }
                relocation.write(&mut image.bytes, at, address)?;
            }
        }
        Ok(())
    }

    /// A copy of a debug section with its relocations applied.
    pub fn debug_section(&self, target: SectionIndex) -> Result<Vec<u8>, Invalid> {
        let mut bytes = self.file.sections.section(target)?.data(Le, self.file.bytes)?.to_vec();
        let tables = self.file.sections.enumerate().filter(|(_, section)| section.info_link(Le) == target);
        for (index, _) in tables.filter(|_| self.file.is_relocatable()) {
            for relocation in self.relocations(index)? {
                relocation.write(&mut bytes, relocation.offset, relocation.symbol.clone().unwrap_or(0))?;
            }
        }
        Ok(bytes)
    }

    fn relocations(&self, index: SectionIndex) -> Result<Vec<Relocation>, Invalid> {
        let File { bytes, sections, .. } = self.file;
        let Some((entries, link)) = sections.section(index)?.rela(Le, *bytes)? else { return Ok(Vec::new()) };
        let symbols = sections.symbol_table_by_index(Le, *bytes, link)?;
        let relocations = entries.iter().filter(|entry| entry.r_type(Le, false).0 != 0).map(|entry| {
            let (value, form) = match entry.r_type(Le, false).0 {
                1 | 6 => (Value::Absolute, Form::Low),
                2 => (Value::Absolute, Form::High),
                3 => (Value::Absolute, Form::Whole),
                4 | 10 => (Value::Relative, Form::Low),
                11 => (Value::Relative, Form::High),
                5 => (Value::Relative, Form::Whole),
                7 | 8 => (Value::Slot, Form::Low),
                9 => (Value::Slot, Form::High),
                13 => (Value::InImage, Form::Whole),
                14 => (Value::Relative, Form::Branch),
                other => bail!("the ELF file has a relocation of unknown type {other}"),
            };
            let symbol = entry.symbol(Le, false).map_or(Ok(Ok(0)), |index| self.address(&symbols, index))?;
            Ok(Relocation { offset: entry.r_offset(Le), form, value, addend: entry.r_addend(Le), symbol })
        });
        relocations.collect()
    }

    fn address(&self, table: &Symbols, index: SymbolIndex) -> Result<Result<i64, String>, Invalid> {
        let symbol = table.symbol(index)?;
        Ok(match self.file.symbol_offset(table, index, self.layout)? {
            Some(offset) => Ok(BASE + i64::from(offset)),
            None if symbol.is_absolute(Le) || table.symbol_section(Le, symbol, index)?.is_some() => {
                Ok(symbol.st_value(Le) as i64)
            }
            None => Err(String::from_utf8_lossy(table.symbol_name(Le, symbol)?).into_owned()),
        })
    }
}

impl Relocation {
    fn write(&self, bytes: &mut [u8], at: u64, address: i64) -> Result<(), Invalid> {
        let origin = match self.value {
            Value::Absolute => 0,
            Value::Relative | Value::Slot => BASE.wrapping_add(at as i64),
            Value::InImage => -BASE,
        };
        let value = address.wrapping_add(self.addend).wrapping_sub(origin);
        let (value, size) = match self.form {
            Form::Low => (value, 4),
            Form::High => (value >> 32, 4),
            Form::Whole => (value, 8),
            Form::Branch => (value.wrapping_sub(4) / 4, 2),
        };
        let place = usize::try_from(at).ok().and_then(|at| bytes.get_mut(at..)?.get_mut(..size));
        place
            .ok_or_else(|| invalid!("the ELF file is damaged: a relocation is outside its section"))?
            .copy_from_slice(&value.to_le_bytes()[..size]);
        Ok(())
    }
}
