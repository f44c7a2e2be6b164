//! Loads a code object, linked or relocatable, as the ROCm loader would.

use std::sync::Arc;

use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as Le, SectionIndex, SymbolIndex};

use super::dwarf;
use super::relocate::Relocator;
use crate::descriptor::RawDescriptor;
use crate::error::{ensure, excerpt, invalid};
use crate::metadata::{Document, KernelRecord};
use crate::unit::{EntryPoint, Unit};
use crate::{Feature, Image, Invalid, LoadOptions, Source, Target, limits, target};

type Header = FileHeader64<Le>;
pub type Section = SectionHeader64<Le>;
pub type Symbols<'a> = SymbolTable<'a, Header>;

const METADATA_NOTE: u32 = 32;

impl From<object::Error> for Invalid {
    fn from(error: object::Error) -> Self {
        invalid!("the ELF file is cut short or damaged: {error}")
    }
}

pub struct File<'a> {
    pub bytes: &'a [u8],
    header: &'a Header,
    pub sections: SectionTable<'a, Header>,
}

/// The offset in the image of each section that is loaded.
pub struct Layout(Vec<Option<u32>>);

impl Layout {
    pub fn start(&self, section: SectionIndex) -> Option<u32> {
        *self.0.get(section.0)?
    }
}

/// A symbol that is in the image.
struct Symbol {
    name: String,
    offset: u32,
    size: u64,
    is_function: bool,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Invalid> {
        ensure!(bytes.get(4..6).is_none_or(|kind| kind == [2, 1]), "is not a 64-bit, little-endian ELF file");
        let header = Header::parse(bytes)?;
        Ok(File { bytes, header, sections: header.sections(Le, bytes)? })
    }

    pub fn is_for_gpu(&self) -> bool {
        self.header.e_machine(Le) == elf::EM_AMDGPU
    }

    pub fn is_relocatable(&self) -> bool {
        self.header.e_type(Le) == elf::ET_REL
    }

    pub fn section_data(&self, name: &str) -> Result<Option<&'a [u8]>, Invalid> {
        let found = self.sections.section_by_name(Le, name.as_bytes());
        Ok(found.map(|(_, section)| section.data(Le, self.bytes)).transpose()?)
    }

    pub fn has_kernels(&self) -> Result<bool, Invalid> {
        let table = self.symbol_table()?;
        Ok(table.iter().any(|symbol| table.symbol_name(Le, symbol).is_ok_and(|name| name.ends_with(b".kd"))))
    }

    pub fn load(&self, name: &str, options: LoadOptions) -> Result<Unit, Invalid> {
        let mut unit = Unit { source: Arc::new(Source { name: name.to_owned(), text: None }), ..Unit::default() };
        let stated = Target::stated(&target::chip_of_elf(self.header.e_flags(Le).0 as u8))?;
        unit.set_target(options.target(Some(stated), Feature::empty()));
        let mut image = Image::default();
        let layout = self.lay_out(&mut image, &mut unit)?;
        Relocator::new(self, &layout).apply_to_image(&mut image, &mut unit)?;

        let symbols = self.symbols(&layout)?;
        let mut records = self.metadata()?.into_records();
        for symbol in &symbols {
            if let Some(name) = symbol.name.strip_suffix(".kd") {
                let kernel = kernel(name, symbol.offset, records.remove(name), &image, &unit);
                unit.kernels.push(kernel.map_err(|cause| invalid!("kernel `{}`: {cause}", excerpt(name)))?);
            }
        }
        let functions = symbols.iter().filter(|symbol| symbol.is_function);
        unit.define_functions(
            functions.map(|symbol| (symbol.name.clone(), symbol.offset, symbol.size.try_into().ok())).collect(),
        );
        image.symbols = symbols.into_iter().map(|symbol| (symbol.name, symbol.offset)).collect();
        if unit.kernels.is_empty() {
            unit.make_fragment(&mut image, options.wave_size)?;
        }
        match dwarf::origins(self, &layout) {
            Ok(marks) => unit.define_origins(marks),
            Err(cause) => unit.notes.push(format!("source lines are not shown: {cause}")),
        }
        Ok(Unit { image: Arc::new(image), ..unit })
    }

    /// A linked object keeps its addresses; a relocatable one's sections go one after another.
    fn lay_out(&self, image: &mut Image, unit: &mut Unit) -> Result<Layout, Invalid> {
        let mut starts = vec![None; self.sections.len()];
        let holds_bytes = |section: &Section| {
            [elf::SHT_PROGBITS, elf::SHT_NOBITS, elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY]
                .contains(&section.sh_type(Le))
        };
        let has = |section: &Section, flag| section.sh_flags(Le).contains(flag);
        let mut loaded: Vec<_> = self
            .sections
            .enumerate()
            .filter(|(_, section)| has(section, elf::SHF_ALLOC) && holds_bytes(section))
            .collect();
        loaded.sort_by_key(|(_, section)| section.sh_addr(Le));
        for (index, section) in loaded {
            let used = image.bytes.len() as u64;
            // A fragment's end needs a free dword after its code.
            let free = (used + 4).next_multiple_of(section.sh_addralign(Le).clamp(4, 1 << 16));
            let start = if self.is_relocatable() { free } else { section.sh_addr(Le) };
            let end = start.saturating_add(section.sh_size(Le));
            limits::check_image_size(end)?;
            starts[index.0] = Some(start as u32);
            if start == end {
                continue;
            }
            ensure!(start >= used, "the ELF file is damaged: its sections overlap");
            image.bytes.resize(start as usize, 0);
            image.bytes.extend_from_slice(section.data(Le, self.bytes)?);
            image.bytes.resize(end as usize, 0);

            let range = start as u32..end as u32;
            let name = self.sections.section_name(Le, section)?;
            if has(section, elf::SHF_EXECINSTR) {
                ensure!(start.is_multiple_of(4), "the ELF file is damaged: its code is not aligned");
                unit.code.push(range);
            } else if !name.starts_with(b".eh_frame") && name != b".relro_padding" {
                let only_relocated = name.starts_with(b".got") || name.starts_with(b".data.rel.ro");
                image.writable.extend((has(section, elf::SHF_WRITE) && !only_relocated).then(|| range.clone()));
                unit.data.push(range);
            }
        }
        Ok(Layout(starts))
    }

    fn symbol_table(&self) -> Result<Symbols<'a>, Invalid> {
        let full = self.sections.symbols(Le, self.bytes, elf::SHT_SYMTAB)?;
        Ok(if full.is_empty() { self.sections.symbols(Le, self.bytes, elf::SHT_DYNSYM)? } else { full })
    }

    /// The offset in the image of a symbol in a loaded section.
    pub fn symbol_offset(&self, table: &Symbols, index: SymbolIndex, layout: &Layout) -> Result<Option<u32>, Invalid> {
        let symbol = table.symbol(index)?;
        let start = table.symbol_section(Le, symbol, index)?.and_then(|section| layout.start(section));
        let value = u32::try_from(symbol.st_value(Le)).ok();
        Ok(start
            .zip(value)
            .and_then(|(start, value)| if self.is_relocatable() { start.checked_add(value) } else { Some(value) }))
    }

    /// The named symbols that lie in the image, in address order.
    fn symbols(&self, layout: &Layout) -> Result<Vec<Symbol>, Invalid> {
        let table = self.symbol_table()?;
        let mut symbols = Vec::new();
        for (index, symbol) in table.enumerate().skip(1) {
            let name = String::from_utf8_lossy(table.symbol_name(Le, symbol)?).into_owned();
            if let Some(offset) = self.symbol_offset(&table, index, layout)?.filter(|_| !name.is_empty()) {
                let is_function = symbol.st_type() == elf::STT_FUNC;
                symbols.push(Symbol { name, offset, size: symbol.st_size(Le), is_function });
            }
        }
        symbols.sort_by(|a, b| (a.offset, &a.name).cmp(&(b.offset, &b.name)));
        Ok(symbols)
    }

    /// Reads the metadata notes. Objects that were linked together have one each, and they are merged.
    fn metadata(&self) -> Result<Document, Invalid> {
        let mut document = Document::default();
        for section in self.sections.iter() {
            for note in section.notes(Le, self.bytes)?.into_iter().flatten() {
                let note = note?;
                if note.name() == b"AMDGPU" && note.n_type(Le).0 == METADATA_NOTE {
                    document.append(Document::from_message_pack(note.desc())?);
                }
            }
        }
        Ok(document)
    }
}

fn kernel(
    name: &str,
    at: u32,
    record: Option<KernelRecord>,
    image: &Image,
    unit: &Unit,
) -> Result<EntryPoint, Invalid> {
    let bytes = image.bytes.get(at as usize..).and_then(<[u8]>::first_chunk);
    let raw = RawDescriptor(*bytes.ok_or_else(|| invalid!("its descriptor is cut short"))?);
    let entry = u32::try_from(i64::from(at).saturating_add(raw.entry_distance())).ok();
    let entry = entry.filter(|&entry| entry.is_multiple_of(4) && unit.code_range(entry).is_some());
    let (vgprs, sgprs) = record.as_ref().map_or((None, 0), |record| (record.vgprs, record.sgprs));
    Ok(EntryPoint {
        name: name.to_owned(),
        entry: entry.ok_or_else(|| invalid!("its descriptor does not point into the code"))?,
        wave_size: raw.wave_size(),
        descriptor: Some(raw.decode(vgprs, sgprs)),
        metadata: record.map(KernelRecord::into_metadata).transpose()?,
    })
}
