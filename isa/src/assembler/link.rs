//! Lays the sections out, fills in what waited for addresses, and describes the kernels.

use std::collections::HashMap;
use std::sync::Arc;

use super::directives::sized;
use super::lines::Cleaned;
use super::sections::Kind;
use super::symbols::{Evaluator, Location};
use super::{Assembler, AtLine, Fault, Fixup, FixupKind, KernelBlock};
use crate::descriptor::{Directives, RawDescriptor};
use crate::error::{ensure, excerpt, invalid};
use crate::metadata::{Document, KernelRecord};
use crate::origin::calls_in_comment;
use crate::syntax::Expr;
use crate::unit::{EntryPoint, Got, LineMark, Unit};
use crate::{Image, Invalid, LoadOptions, SourceFile, SourceLine, WaveSize, limits};

const BASE: i64 = Image::BASE as i64;

struct Linker<'a> {
    assembler: &'a Assembler,
    /// The offset of each section in the image.
    starts: &'a [u32],
    evaluator: Evaluator<'a>,
    image: Image,
    got: Got,
    unit: Unit,
}

impl Assembler {
    pub(super) fn link(mut self, cleaned: &Cleaned, options: LoadOptions) -> Result<Unit, Fault> {
        if let Some(open) = self.kernels.last().filter(|kernel| kernel.open) {
            return Err(invalid!("this block has no `.end_amdhsa_kernel`")).at_line(open.line);
        }
        let end = if self.kernels.is_empty() { Some(self.end_fragment()?) } else { None };
        let mut unit =
            Unit { notes: std::mem::take(&mut self.notes), given_wave_size: options.wave_size, ..Unit::default() };
        let used = self.feature_uses.iter().map(|(instruction, _)| instruction.required_features()).collect();
        unit.set_target(options.target(self.stated_target, used));
        for (instruction, line) in &self.feature_uses {
            unit.target.admit(instruction).at_line(*line)?;
        }
        let (image, starts) = self.lay_out(&mut unit)?;
        let section_address = |section: usize| BASE + i64::from(starts[section]);
        let evaluator = Evaluator::new(&self.symbols, &section_address);
        let mut linker = Linker { assembler: &self, starts: &starts, evaluator, image, got: Got::default(), unit };

        for fixup in &self.fixups {
            linker.fix(fixup).at_line(fixup.line)?;
        }
        linker.add_names_and_lines();
        let wave = options.wave_size.or(self.wave_shown).or(self.wave_hinted);
        let mut records = read_metadata(&cleaned.metadata)?;
        for block in &self.kernels {
            linker.add_kernel(block, wave.unwrap_or_default(), records.remove(&block.name))?;
        }
        linker.unit.exit = end.map(|end| linker.offset(end));
        linker.add_functions();
        linker.add_origins(&cleaned.inlined);
        if let Some(end) = linker.unit.exit {
            linker.unit.add_fragment(end, &linker.image, wave);
        }
        Ok(Unit { image: Arc::new(linker.image), ..linker.unit })
    }

    /// The file that a comment means, which gives only the end of its path.
    fn file_named(&self, name: &str) -> Arc<SourceFile> {
        let (files, name) = (|| self.files.values(), name.trim_start_matches("./"));
        let found = files().find(|file| file.name == name).or_else(|| files().find(|file| file.path().ends_with(name)));
        found.cloned().unwrap_or_else(|| SourceFile::new("", name).into())
    }

    /// Puts an `s_endpgm` after the last code, in the place of any padding.
    fn end_fragment(&mut self) -> Result<Location, Fault> {
        let last = self.sections.all.iter().rposition(|section| section.kind == Kind::Code && section.content_end > 0);
        // A function that states its size may have no instructions.
        let of_empty_function = || {
            let sized = self.functions.iter().filter(|name| self.sizes.contains_key(*name));
            sized
                .filter_map(|name| self.symbols.label(name))
                .map(|label| label.section)
                .find(|&section| self.sections.all[section].kind == Kind::Code)
        };
        self.sections.current = last.or_else(of_empty_function).ok_or_else(|| invalid!("holds no instructions"))?;
        let section = &mut self.sections.all[self.sections.current];
        section.bytes.truncate(section.content_end as usize);
        self.symbols.move_labels_back(self.sections.here());
        let end = self.sections.here();
        if !end.offset.is_multiple_of(4) {
            return Err(invalid!("the code ends in the middle of an instruction")).at_line(self.line);
        }
        self.sections.append(&crate::encoding::ENDPGM.to_le_bytes())?;
        Ok(end)
    }

    fn lay_out(&self, unit: &mut Unit) -> Result<(Image, Vec<u32>), Invalid> {
        let mut order: Vec<_> =
            self.sections.all.iter().enumerate().filter(|(_, section)| section.kind != Kind::Unloaded).collect();
        order.sort_by_key(|(_, section)| section.kind);
        let (mut image, mut starts) = (Image::default(), vec![0; self.sections.all.len()]);
        for (index, section) in order {
            let start = image.bytes.len().next_multiple_of(section.alignment as usize);
            limits::check_image_size(start as u64)?;
            image.bytes.resize(start, 0);
            image.bytes.extend_from_slice(&section.bytes);
            starts[index] = start as u32;
            let range = Some(start as u32..image.bytes.len() as u32).filter(|range| !range.is_empty());
            image.writable.extend(range.clone().filter(|_| section.kind == Kind::Writable));
            if section.kind == Kind::Code { &mut unit.code } else { &mut unit.data }.extend(range);
        }
        Ok((image, starts))
    }
}

fn read_metadata(blocks: &[(u32, String)]) -> Result<HashMap<String, (u32, KernelRecord)>, Fault> {
    let mut records = HashMap::new();
    for (line, yaml) in blocks {
        let document =
            Document::from_yaml(yaml).map_err(|(offset, cause)| Fault { line: Some(line + offset), cause })?;
        records.extend(document.into_records().into_iter().map(|(name, record)| (name, (*line, record))));
    }
    Ok(records)
}

impl<'a> Linker<'a> {
    fn offset(&self, location: Location) -> u32 {
        self.starts[location.section] + location.offset
    }

    fn write(&mut self, at: u32, bytes: &[u8]) {
        self.image.bytes[at as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn fix(&mut self, fixup: &'a Fixup) -> Result<(), Invalid> {
        let at = self.offset(fixup.at);
        let place = BASE + i64::from(at);
        let bytes = match fixup.kind {
            FixupKind::Branch => branch_distance(self.evaluator.value(&fixup.expr)?, place)?,
            FixupKind::ListedBranch(listed) => {
                let target = self.assembler.listed.get(&listed).map(|&target| BASE + i64::from(self.offset(target)));
                branch_distance(
                    target.ok_or_else(|| invalid!("the branch goes to {listed:#x}, which is not in the listing"))?,
                    place,
                )?
            }
            FixupKind::Data(size) => sized(self.relocated(fixup, size)?, size)?,
            FixupKind::Literal => {
                let value = self.relocated(fixup, 4)?;
                // As in LLVM, a bare address in a literal is relative to the literal.
                let is_address = (BASE..=BASE + self.image.bytes.len() as i64).contains(&value);
                sized(if is_address { value - place } else { value }, 4)?
            }
        };
        self.write(at, &bytes);
        Ok(())
    }

    /// The value of a fixup's expression, with its specifier applied.
    fn relocated(&mut self, fixup: &'a Fixup, size: usize) -> Result<i64, Invalid> {
        let at = self.offset(fixup.at);
        let Some((name, specifier)) = fixup.expr.specified() else {
            return match (&fixup.expr, size) {
                (Expr::Symbol(name, _), 8) => self.address(name, at),
                _ => self.evaluator.value(&fixup.expr),
            };
        };
        let mut address = self.address(name, at)?;
        if specifier.got {
            address = self.got.slot(address, &mut self.image, &mut self.unit);
        }
        let place = if specifier.relative { BASE + i64::from(at) } else { 0 };
        let value = self.evaluator.value_with(&fixup.expr, Some(address))?.wrapping_sub(place);
        let value = if specifier.high { value >> 32 } else { value };
        Ok(if size == 4 { (value as u32).into() } else { value })
    }

    /// The address of a symbol that a linker could have supplied.
    fn address(&mut self, name: &str, used_at: u32) -> Result<i64, Invalid> {
        let section = self.assembler.symbols.label(name).map(|label| &self.assembler.sections.all[label.section]);
        let loaded = section.is_none_or(|section| section.kind != Kind::Unloaded);
        ensure!(loaded, "`{}` is in a section that is not loaded; give the section the flag \"a\"", excerpt(name));
        if self.assembler.symbols.is_defined(name) {
            return self.evaluator.symbol(name, None, 0);
        }
        self.unit.undefined.push((used_at, name.to_owned()));
        Ok(self.image.add_external(name))
    }

    fn add_names_and_lines(&mut self) {
        let assembler = self.assembler;
        let is_loaded = |location: &Location| assembler.sections.all[location.section].kind != Kind::Unloaded;
        let labels = assembler.symbols.named_labels().filter(|(_, location)| is_loaded(location));
        let mut symbols: Vec<_> = labels.map(|(name, location)| (name.to_owned(), self.offset(location))).collect();
        symbols.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        self.image.symbols = symbols;

        let marks =
            assembler.marks.iter().map(|&(at, line, wave_size)| LineMark { address: self.offset(at), line, wave_size });
        self.unit.lines = marks.collect();
        self.unit.lines.sort_by_key(|mark| mark.address);
    }

    fn add_origins(&mut self, inlined: &HashMap<u32, &str>) {
        let assembler = self.assembler;
        let mut by_name = HashMap::new();
        let mut marks = Vec::new();
        for (at, origin, line) in &assembler.origins {
            let calls = inlined.get(line).into_iter().flat_map(|comment| calls_in_comment(comment));
            let calls = calls.map(|(name, line)| {
                let file = by_name.entry(name).or_insert_with(|| assembler.file_named(name));
                SourceLine { file: file.clone(), line }
            });
            if assembler.sections.all[at.section].kind != Kind::Unloaded {
                marks.push((self.offset(*at), origin.iter().cloned().chain(calls).collect()));
            }
        }
        marks.sort_by_key(|mark| mark.0);
        self.unit.define_origins(marks);
    }

    fn add_kernel(
        &mut self,
        block: &KernelBlock,
        wave: WaveSize,
        record: Option<(u32, KernelRecord)>,
    ) -> Result<(), Fault> {
        let mut directives = Directives::default();
        for (name, expr, line) in &block.fields {
            self.evaluator.value(expr).and_then(|value| directives.set(name, value)).at_line(*line)?;
        }
        let (mut raw, descriptor) = directives.finish(wave).at_line(block.line)?;
        let label = self.assembler.symbols.label(&block.name).map(|label| self.offset(label));
        let entry = label.filter(|&entry| entry.is_multiple_of(4) && self.unit.code_range(entry).is_some());
        let entry = entry
            .ok_or_else(|| invalid!("there is no code at a label `{}:`", excerpt(&block.name)))
            .at_line(block.line)?;
        let at = self.offset(block.at);
        raw.0[RawDescriptor::ENTRY].copy_from_slice(&(i64::from(entry) - i64::from(at)).to_le_bytes());
        self.write(at, &raw.0);
        let metadata = record.map(|(line, record)| record.into_metadata().at_line(line)).transpose()?;
        let name = block.name.clone();
        self.unit.kernels.push(EntryPoint {
            name,
            entry,
            wave_size: raw.wave_size(),
            descriptor: Some(descriptor),
            metadata,
        });
        Ok(())
    }

    fn add_functions(&mut self) {
        let assembler = self.assembler;
        let declared = assembler.functions.iter().filter_map(|name| {
            let size = assembler.sizes.get(name).and_then(|size| self.evaluator.value(size).ok()?.try_into().ok());
            Some((name.clone(), self.offset(assembler.symbols.label(name)?), size))
        });
        let declared = declared.collect();
        self.unit.define_functions(declared);
    }
}

fn branch_distance(target: i64, place: i64) -> Result<Vec<u8>, Invalid> {
    let bytes = target.wrapping_sub(place + 4);
    let dwords = i16::try_from(bytes / 4).ok().filter(|_| bytes % 4 == 0);
    let dwords = dwords.ok_or_else(|| invalid!("the target is out of the branch's reach, or not on a dword"))?;
    Ok(dwords.to_le_bytes().into())
}
