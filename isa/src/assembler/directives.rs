//! The directives that place data, switch sections and describe kernels.

use super::sections::Kind;
use super::symbols::Symbols;
use super::{Assembler, Fixup, FixupKind, KernelBlock};
use crate::error::{bail, ensure, excerpt, invalid};
use crate::spelling::suggestion;
use crate::syntax::{Cursor, Expr};
use crate::{Invalid, SourceFile, SourceLine, Target, target};

type Handler = fn(&mut Assembler, &mut Cursor) -> Result<(), Invalid>;

/// The directives that add bytes. In a section that is not loaded, such as debug information, they are skipped unread.
const DATA: &[(&[&str], Handler)] = &[
    (&[".long", ".int", ".4byte"], |a, cursor| a.integers(cursor, 4)),
    (&[".byte"], |a, cursor| a.integers(cursor, 1)),
    (&[".short", ".hword", ".2byte"], |a, cursor| a.integers(cursor, 2)),
    (&[".quad", ".8byte"], |a, cursor| a.integers(cursor, 8)),
    (&[".float", ".single"], |a, cursor| a.floats(cursor, |value| (value as f32).to_le_bytes().into())),
    (&[".double"], |a, cursor| a.floats(cursor, |value| value.to_le_bytes().into())),
    (&[".ascii"], |a, cursor| a.strings(cursor, &[])),
    (&[".asciz", ".string"], |a, cursor| a.strings(cursor, &[0])),
    (&[".zero", ".space", ".skip"], Assembler::space),
    (&[".fill"], Assembler::fill),
    (&[".p2align"], |a, cursor| a.align(cursor, true, 1)),
    (&[".p2alignw"], |a, cursor| a.align(cursor, true, 2)),
    (&[".p2alignl"], |a, cursor| a.align(cursor, true, 4)),
    (&[".align", ".balign"], |a, cursor| a.align(cursor, false, 1)),
    (&[".balignl"], |a, cursor| a.align(cursor, false, 4)),
    (&[".uleb128", ".sleb128"], |_, _| bail!("LEB128 numbers are supported only in debug sections")),
];

const OTHERS: &[(&[&str], Handler)] = &[
    (&[".set", ".equ", ".equiv"], Assembler::set),
    (&[".loc"], Assembler::loc),
    (&[".file"], Assembler::file),
    (&[".text"], |a, _| a.enter(".text", None)),
    (&[".rodata"], |a, _| a.enter(".rodata", None)),
    (&[".data"], |a, _| a.enter(".data", None)),
    (&[".bss"], |a, _| a.enter(".bss", None)),
    (&[".section"], Assembler::section),
    (&[".pushsection"], Assembler::push_section),
    (&[".popsection"], Assembler::pop_section),
    (&[".previous"], Assembler::previous_section),
    (&[".type"], Assembler::symbol_type),
    (&[".size"], Assembler::size),
    (&[".comm", ".lcomm"], Assembler::common),
    (&[".amdgcn_target", ".amd_amdgpu_isa"], Assembler::target),
    (&[".amdhsa_kernel"], Assembler::open_kernel),
    (&[".error", ".err"], |_, cursor| bail!("the text stops itself with an error: {}", excerpt(cursor.rest()))),
    (&[".include", ".incbin"], |_, _| bail!("other files are not read; put their contents here")),
    (&[".amd_kernel_code_t"], |_, _| bail!("this is the old kernel header; compile for `amdgcn-amd-amdhsa`")),
    (&[".endm", ".endmacro", ".endr", ".exitm", ".end_amdhsa_kernel", ".end_amdgpu_metadata"], |_, _| {
        bail!("no such block is open here")
    }),
];

/// Directives that are skipped, because they say nothing about how the code runs.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    ".globl", ".global", ".protected", ".hidden", ".internal", ".local", ".weak", ".extern", ".ident", ".addrsig",
    ".addrsig_sym", ".amdhsa_code_object_version", ".amdgpu_lds", ".amdgpu_hsa_kernel", ".cg_profile", ".warning",
    ".print", ".no_dead_strip",
];

const MOST_ALIGNMENT_BITS: i64 = 16;

impl Assembler {
    pub(super) fn directive(&mut self, name: &str, mut cursor: Cursor) -> Result<(), Invalid> {
        if self.kernels.last().is_some_and(|kernel| kernel.open) {
            return self.kernel_field(name, cursor);
        }
        let find =
            |table: &[(&[&str], Handler)]| table.iter().find(|entry| entry.0.contains(&name)).map(|entry| entry.1);
        let handler = match (find(DATA), find(OTHERS)) {
            (Some(_), _) if self.sections.kind() == Kind::Unloaded => return Ok(()),
            (Some(handler), _) => {
                self.mark_line(None);
                handler
            }
            (_, Some(handler)) => handler,
            _ if IGNORED.contains(&name) || name.starts_with(".cfi_") => return Ok(()),
            _ if name.starts_with(".amdhsa_") => bail!("`{}` belongs in an `.amdhsa_kernel` block", excerpt(name)),
            _ => {
                let known = DATA.iter().chain(OTHERS).flat_map(|entry| entry.0).chain(IGNORED).copied();
                bail!("unknown directive `{}`{}", excerpt(name), suggestion(name, known))
            }
        };
        handler(self, &mut cursor)?;
        cursor.expect_end()
    }

    fn integers(&mut self, cursor: &mut Cursor, size: usize) -> Result<(), Invalid> {
        each_item(cursor, |cursor| {
            self.symbols.here = self.sections.here();
            let value = match cursor.expression(&self.symbols)? {
                Expr::Number(value) => value,
                expr => {
                    self.fixups.push(Fixup {
                        at: self.sections.here(),
                        kind: FixupKind::Data(size),
                        expr,
                        line: self.line,
                    });
                    0
                }
            };
            self.sections.append(&sized(value, size)?)
        })
    }

    fn floats(&mut self, cursor: &mut Cursor, to_bytes: fn(f64) -> Vec<u8>) -> Result<(), Invalid> {
        each_item(cursor, |cursor| {
            let sign = if cursor.eat("-") { -1.0 } else { 1.0 };
            let value = cursor.float().or_else(|| cursor.attempt(|ahead| ahead.word().parse().ok()));
            self.sections.append(&to_bytes(sign * value.ok_or_else(|| cursor.unexpected("a number"))?))
        })
    }

    fn strings(&mut self, cursor: &mut Cursor, terminator: &[u8]) -> Result<(), Invalid> {
        each_item(cursor, |cursor| self.sections.append(&[&cursor.string()?, terminator].concat()))
    }

    /// The value after the next comma, if there is one.
    fn optional(&self, cursor: &mut Cursor) -> Result<Option<i64>, Invalid> {
        (cursor.eat(",") && !cursor.at(",")).then(|| cursor.constant(&self.symbols)).transpose()
    }

    fn space(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let length = cursor.constant_in(&self.symbols, "the size", 0..=u32::MAX.into())?;
        let byte = self.optional(cursor)?.unwrap_or(0);
        self.sections.pad(&[byte as u8], length as u64)
    }

    fn fill(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let count = cursor.constant_in(&self.symbols, "the count", 0..=u32::MAX.into())?;
        let size = self.optional(cursor)?.unwrap_or(1).clamp(0, 8);
        let value = self.optional(cursor)?.unwrap_or(0) as u32;
        self.sections.pad(&u64::from(value).to_le_bytes()[..size as usize], (count * size) as u64)?;
        if value != crate::encoding::CODE_END {
            self.sections.mark_content();
        }
        Ok(())
    }

    fn align(&mut self, cursor: &mut Cursor, as_power: bool, fill_size: usize) -> Result<(), Invalid> {
        let alignment = match as_power {
            true => 1 << cursor.constant_in(&self.symbols, "the power of two", 0..=MOST_ALIGNMENT_BITS)?,
            false => cursor.constant_in(&self.symbols, "the alignment", 0..=1 << MOST_ALIGNMENT_BITS)?.max(1) as u32,
        };
        ensure!(alignment.is_power_of_two(), "the alignment must be a power of two, not {alignment}");
        let fill = self.optional(cursor)?.filter(|&fill| fill != 0).map(|fill| sized(fill, fill_size)).transpose()?;
        let most = self.optional(cursor)?.map_or(u64::MAX, |most| most as u64);
        self.sections.align(alignment, fill.as_deref(), most)
    }

    fn set(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.name()?;
        cursor.expect(",")?;
        self.symbols.assign(name, cursor.expression(&self.symbols)?)
    }

    /// `.file 1 "folder" "name"`, which `.loc` refers to.
    fn file(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        if let Ok(number) = cursor.word().parse() {
            let first = cursor.string()?;
            let [folder, name] = if cursor.at("\"") { [first, cursor.string()?] } else { [Vec::new(), first] };
            // File 0 names the folder that the compiler ran in.
            let compiled_in = self.files.get(&0).map_or("", |file| &file.folder);
            let folder = std::path::Path::new(compiled_in).join(&*String::from_utf8_lossy(&folder));
            let file = SourceFile::new(folder.to_string_lossy(), String::from_utf8_lossy(&name));
            self.files.insert(number, file.into());
        }
        skip_rest(cursor)
    }

    fn loc(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let mut number = || cursor.word().parse::<u32>().map_err(|_| invalid!("`.loc` takes a file number and a line"));
        let (file, line) = (number()?, number()?);
        let origin = self.files.get(&file).map(|file| SourceLine { file: file.clone(), line });
        self.origins.push((self.sections.here(), origin, self.line));
        skip_rest(cursor)
    }

    pub(super) fn enter(&mut self, name: &str, flags: Option<&str>) -> Result<(), Invalid> {
        if self.sections.enter(name, Kind::of(name, flags)) {
            self.symbols.define_label(&Symbols::section_start(self.sections.current), self.sections.here())?;
        }
        Ok(())
    }

    fn section(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let unquoted_length = cursor.rest().find([',', ' ', '\t']).unwrap_or(cursor.rest().len());
        let name = if cursor.at("\"") { cursor.quoted()? } else { cursor.take(unquoted_length) };
        let flags = if cursor.eat(",") && cursor.at("\"") { Some(cursor.quoted()?) } else { None };
        self.enter(name, flags).and_then(|()| skip_rest(cursor))
    }

    fn push_section(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        self.sections.stack.push(self.sections.current);
        self.section(cursor)
    }

    fn pop_section(&mut self, _: &mut Cursor) -> Result<(), Invalid> {
        self.sections.current = self.sections.stack.pop().ok_or_else(|| invalid!("there was no `.pushsection`"))?;
        Ok(())
    }

    fn previous_section(&mut self, _: &mut Cursor) -> Result<(), Invalid> {
        std::mem::swap(&mut self.sections.current, &mut self.sections.previous);
        Ok(())
    }

    /// Runs `add` with the section `name` as the current one, and then returns to the previous section.
    pub(super) fn in_section(
        &mut self,
        name: &str,
        add: impl FnOnce(&mut Self) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let before = (self.sections.current, self.sections.previous);
        self.enter(name, None).and_then(|()| add(self))?;
        (self.sections.current, self.sections.previous) = before;
        Ok(())
    }

    fn symbol_type(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.name()?;
        if cursor.rest().to_ascii_lowercase().contains("func") {
            self.functions.push(name.to_owned());
        }
        skip_rest(cursor)
    }

    fn size(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.name()?;
        cursor.expect(",")?;
        self.sizes.insert(name.to_owned(), cursor.expression(&self.symbols)?);
        Ok(())
    }

    fn common(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.name()?;
        cursor.expect(",")?;
        let size = cursor.constant_in(&self.symbols, "the size", 0..=u32::MAX.into())?;
        let alignment = self.optional(cursor)?.unwrap_or(1).clamp(1, 1 << MOST_ALIGNMENT_BITS) as u32;
        self.in_section(".bss", |a| {
            a.sections.align(alignment.next_power_of_two(), None, u64::MAX)?;
            a.symbols.define_label(name, a.sections.here())?;
            a.sections.pad(&[0], size as u64)
        })
    }

    fn target(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.quoted()?;
        let chip = target::chip_of(name).ok_or_else(|| invalid!("the target `{}` names no chip", excerpt(name)))?;
        let target = Target::stated(chip)?;
        let first = *self.stated_target.get_or_insert(target);
        ensure!(first == target, "the text is already for {first}, and cannot be for {target} too");
        Ok(())
    }

    fn open_kernel(&mut self, cursor: &mut Cursor) -> Result<(), Invalid> {
        let name = cursor.name()?;
        let section = if self.sections.kind() == Kind::Constant { ".rodata" } else { ".rodata.descriptors" };
        self.in_section(section, |a| {
            a.sections.align(64, None, u64::MAX)?;
            let at = a.sections.here();
            a.symbols.define_label(&format!("{name}.kd"), at)?;
            a.kernels.push(KernelBlock { name: name.to_owned(), at, line: a.line, fields: Vec::new(), open: true });
            a.sections.append(&[0; 64])
        })
    }

    fn kernel_field(&mut self, name: &str, mut cursor: Cursor) -> Result<(), Invalid> {
        let kernel = self.kernels.last_mut().expect("a kernel block is open");
        match name.strip_prefix(".amdhsa_") {
            Some(field) => kernel.fields.push((field.to_owned(), cursor.expression(&self.symbols)?, self.line)),
            None if name == ".end_amdhsa_kernel" => kernel.open = false,
            None => bail!("expected an `.amdhsa_` directive or `.end_amdhsa_kernel`, found `{}`", excerpt(name)),
        }
        cursor.expect_end()
    }
}

fn each_item(cursor: &mut Cursor, mut item: impl FnMut(&mut Cursor) -> Result<(), Invalid>) -> Result<(), Invalid> {
    let mut more = !cursor.is_empty();
    while more {
        item(cursor)?;
        more = cursor.eat(",");
    }
    Ok(())
}

fn skip_rest(cursor: &mut Cursor) -> Result<(), Invalid> {
    cursor.take(cursor.rest().len());
    Ok(())
}

/// The low `size` bytes of a value that fits them, signed or unsigned.
pub(super) fn sized(value: i64, size: usize) -> Result<Vec<u8>, Invalid> {
    ensure!(
        size == 8 || (-1 << (8 * size - 1)..1 << (8 * size)).contains(&value),
        "{value:#x} does not fit {size} bytes"
    );
    Ok(value.to_le_bytes()[..size].to_vec())
}
