//! The modifiers that follow the operands: `offset:16`, `glc`, `row_shr:1`.

use std::fmt;
use std::sync::LazyLock;

use super::operand::strip_prefix;
use super::{Cursor, Scope, swizzle};
use crate::error::{bail, ensure, excerpt, invalid};
use crate::{Dpp, Dword, Flags, Format, Instruction, Invalid, Modifiers, Opcode, Type};

/// A modifier without a value: its name, the formats that take it, and where it is kept.
type Switch = (&'static str, &'static [Format], fn(&mut Modifiers) -> &mut bool);

const BUFFERS: &[Format] = &[Format::Mubuf, Format::Mtbuf];
const CACHED: &[Format] =
    &[Format::Smem, Format::Flat, Format::Global, Format::Scratch, Format::Mubuf, Format::Mtbuf, Format::Mimg];
const VECTOR: &[Format] = &[Format::Vop1, Format::Vop2, Format::Vopc, Format::Vop3, Format::Vop3p, Format::Vinterp];

/// The modifiers that are a bare word, such as `glc`, in the order in which they are printed.
const SWITCHES: [Switch; 13] = [
    ("unorm", &[Format::Mimg], |mods| &mut mods.image.unorm),
    ("glc", CACHED, |mods| &mut mods.cache.glc),
    ("slc", CACHED.split_at(1).1, |mods| &mut mods.cache.slc),
    ("dlc", CACHED, |mods| &mut mods.cache.dlc),
    ("r128", &[Format::Mimg], |mods| &mut mods.image.r128),
    ("a16", &[Format::Mimg], |mods| &mut mods.image.a16),
    ("tfe", &[Format::Mubuf, Format::Mimg], |mods| &mut mods.tfe),
    ("lwe", &[Format::Mimg], |mods| &mut mods.image.lwe),
    ("d16", &[Format::Mimg], |mods| &mut mods.image.d16),
    ("gds", &[Format::Ds], |mods| &mut mods.gds),
    ("clamp", VECTOR, |mods| &mut mods.clamp),
    // These two are printed before the offset.
    ("idxen", BUFFERS, |mods| &mut mods.idxen),
    ("offen", BUFFERS, |mods| &mut mods.offen),
];

/// A DPP control: its name, its first code, and the range of the number that is added to that.
type RowControl = (&'static str, u16, Option<(i64, i64)>);

const ROW_CONTROLS: [RowControl; 7] = [
    ("row_shl", 0x100, Some((1, 15))),
    ("row_shr", 0x110, Some((1, 15))),
    ("row_ror", 0x120, Some((1, 15))),
    ("row_mirror", 0x140, None),
    ("row_half_mirror", 0x141, None),
    ("row_share", 0x150, Some((0, 15))),
    ("row_xmask", 0x160, Some((0, 15))),
];

/// The formats of a typed buffer access by number, without their `BUF_FMT_`.
static BUFFER_FORMATS: LazyLock<Vec<String>> = LazyLock::new(|| {
    const KINDS: [&str; 7] = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "FLOAT"];
    let (fixed, wide, float) = (&KINDS[..6], &KINDS[4..], &KINDS[6..]);
    #[rustfmt::skip]
    let layouts: [(&str, &[&str]); 14] = [
        ("8", fixed), ("16", &KINDS), ("8_8", fixed), ("32", wide), ("16_16", &KINDS), ("10_11_11", float),
        ("11_11_10", float), ("10_10_10_2", &["UNORM", "SNORM", "UINT", "SINT"]), ("2_10_10_10", fixed),
        ("8_8_8_8", fixed), ("32_32", wide), ("16_16_16_16", &KINDS), ("32_32_32", wide), ("32_32_32_32", wide),
    ];
    let names = layouts.iter().flat_map(|(layout, kinds)| kinds.iter().map(move |kind| format!("{layout}_{kind}")));
    std::iter::once("INVALID".to_owned()).chain(names).collect()
});

pub(super) const DEFAULT_BUFFER_FORMAT: u8 = 1;

/// Whether a modifier, rather than an operand, comes next.
pub(super) fn comes_next(mut ahead: Cursor) -> bool {
    let word = ahead.word();
    let is = |name: &str| name.eq_ignore_ascii_case(strip_prefix(word, "no").unwrap_or(word));
    let bare = || {
        SWITCHES.iter().any(|switch| is(switch.0))
            || ["row_mirror", "row_half_mirror", "done", "row_en"].into_iter().any(is)
    };
    word.len() > 1 && (ahead.at(":") && !ahead.at("::") || bare())
}

/// Reads modifiers into `instruction`, up to the end or a `::`. `mods.op_sel` gets the whole field.
pub(super) fn parse(instruction: &mut Instruction, cursor: &mut Cursor, scope: &dyn Scope) -> Result<(), Invalid> {
    let mut seen = Vec::new();
    while !cursor.is_empty() && !cursor.at("::") {
        ensure!(comes_next(*cursor), "{}", cursor.unexpected("a modifier or the end of the line"));
        let name = cursor.word().to_ascii_lowercase();
        ensure!(!seen.contains(&name), "`{name}` is given twice");
        let mut reader = Reader { name: &name, cursor, scope };
        let known = reader.switch(instruction)
            || reader.memory(instruction)?
            || reader.alu(instruction)?
            || reader.dpp(instruction)?
            || reader.graphics(instruction)?;
        ensure!(known, "`{}` takes no `{}` on gfx11", instruction.opcode.name(), excerpt(&name));
        seen.push(name);
        cursor.eat(",");
    }
    Ok(())
}

/// Reads one modifier. Each method says whether the name was one that it knows.
pub(super) struct Reader<'r, 'a> {
    pub name: &'r str,
    pub cursor: &'r mut Cursor<'a>,
    scope: &'r dyn Scope,
}

impl Reader<'_, '_> {
    pub fn number(&mut self, least: i64, most: i64) -> Result<i64, Invalid> {
        self.cursor.expect(":")?;
        self.cursor.constant_in(self.scope, self.name, least..=most)
    }

    /// Packs `:[a,b,...]`, `width` bits each, and counts the entries.
    fn list(&mut self, width: usize, least: usize, most: usize) -> Result<(u32, usize), Invalid> {
        self.cursor.expect(":").and_then(|()| self.cursor.expect("["))?;
        let (mut packed, mut count) = (0, 0);
        while count == 0 || self.cursor.eat(",") {
            ensure!(count < most, "`{}` takes at most {most} entries here", self.name);
            packed |=
                (self.cursor.constant_in(self.scope, "an entry", 0..=(1 << width) - 1)? as u32) << (width * count);
            count += 1;
        }
        ensure!(count >= least, "`{}` takes {least} entries", self.name);
        self.cursor.expect("]").map(|()| (packed, count))
    }

    fn switch(&mut self, instruction: &mut Instruction) -> bool {
        let (name, on) = self.name.strip_prefix("no").map_or((self.name, true), |name| (name, false));
        let format = instruction.opcode.format();
        let found = SWITCHES.iter().find(|switch| switch.0 == name && switch.1.contains(&format));
        found.map(|(_, _, place)| *place(&mut instruction.mods) = on).is_some()
    }

    fn memory(&mut self, instruction: &mut Instruction) -> Result<bool, Invalid> {
        let opcode = instruction.opcode;
        let two_addresses = opcode.has(Flags::TWO_ADDRESSES);
        let has_offset = opcode.format() == Format::Ds || CACHED[..6].contains(&opcode.format());
        let swizzles = |ahead: &mut Cursor| (ahead.eat(":") && ahead.eat_call("swizzle")).then_some(());
        match self.name {
            "offset" if opcode == Opcode::ds_swizzle_b32 && self.cursor.attempt(swizzles).is_some() => {
                instruction.imm = swizzle::parse(self.cursor, self.scope)? as i32;
            }
            "offset" if has_offset && !two_addresses => instruction.imm = self.number(-0x10_0000, 0xf_ffff)? as i32,
            "offset0" if two_addresses => instruction.imm |= self.number(0, 255)? as i32,
            "offset1" if two_addresses => instruction.imm |= (self.number(0, 255)? as i32) << 8,
            "format" if opcode.format() == Format::Mtbuf => instruction.mods.format = self.buffer_format()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A number, `[BUF_FMT_32_FLOAT]`, or the older `[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]`.
    fn buffer_format(&mut self) -> Result<u8, Invalid> {
        if self.cursor.attempt(|ahead| (ahead.eat(":") && ahead.eat("[")).then_some(())).is_none() {
            return Ok(self.number(0, 127)? as u8);
        }
        let first = self.cursor.word();
        let words = [first, if self.cursor.eat(",") { self.cursor.word() } else { "" }];
        self.cursor.expect("]")?;
        let part = |prefix| words.iter().find_map(|word| strip_prefix(word, prefix));
        let name = match (part("BUF_FMT_"), part("BUF_DATA_FORMAT_"), part("BUF_NUM_FORMAT_")) {
            (Some(name), ..) => name.to_owned(),
            (None, None, None) => first.to_owned(),
            (None, layout, kind) => format!("{}_{}", layout.unwrap_or("8"), kind.unwrap_or("UNORM")),
        };
        let number = BUFFER_FORMATS.iter().position(|known| known.eq_ignore_ascii_case(&name));
        number.map(|number| number as u8).ok_or_else(|| invalid!("gfx11 has no buffer format `{}`", excerpt(&name)))
    }

    fn alu(&mut self, instruction: &mut Instruction) -> Result<bool, Invalid> {
        let (opcode, mods) = (instruction.opcode, &mut instruction.mods);
        let (bits, packed) = (opcode.op_sel_bits(), opcode.format() == Format::Vop3p);
        match self.name {
            _ if !VECTOR.contains(&opcode.format()) => return Ok(false),
            "mul" | "div" => {
                mods.omod = match (self.name, self.number(1, 4)?) {
                    (_, 1) => 0,
                    ("mul", 2) => 1,
                    ("mul", 4) => 2,
                    ("div", 2) => 3,
                    _ => bail!("the output modifiers are `mul:2`, `mul:4` and `div:2`"),
                };
            }
            "op_sel" if !bits.is_empty() => {
                let (entries, _) = self.list(1, 1, 4)?;
                ensure!(entries >> bits.len() == 0, "`op_sel` takes at most {} entries here", bits.len());
                mods.op_sel = bits.iter().enumerate().map(|(at, bit)| (entries as u8 >> at & 1) << bit).sum();
            }
            "op_sel_hi" if packed && !bits.is_empty() => {
                mods.op_sel_hi = self.list(1, 1, 3)?.0 as u8 | opcode.default_op_sel_hi() & (7 << bits.len());
            }
            "neg_lo" if packed => mods.neg = self.list(1, 1, 3)?.0 as u8,
            "neg_hi" if packed => mods.abs = self.list(1, 1, 3)?.0 as u8,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn dpp(&mut self, instruction: &mut Instruction) -> Result<bool, Invalid> {
        let row = |control| Dpp::Row { control, row_mask: 15, bank_mask: 15, bound_ctrl: false, fetch_inactive: false };
        match (self.name, &mut instruction.dpp) {
            _ if !instruction.opcode.class().is_valu() => return Ok(false),
            ("dpp8", dpp @ None) => {
                *dpp = Some(Dpp::Eight { selectors: Dword(self.list(3, 8, 8)?.0), fetch_inactive: false })
            }
            ("quad_perm", dpp @ None) => *dpp = Some(row(self.list(2, 4, 4)?.0 as u16)),
            ("row_mask", Some(Dpp::Row { row_mask: mask, .. }))
            | ("bank_mask", Some(Dpp::Row { bank_mask: mask, .. })) => {
                *mask = self.number(0, 15)? as u8;
            }
            ("bound_ctrl", Some(Dpp::Row { bound_ctrl: flag, .. }))
            | ("fi", Some(Dpp::Row { fetch_inactive: flag, .. } | Dpp::Eight { fetch_inactive: flag, .. })) => {
                *flag = self.number(0, 1)? == 1;
            }
            ("row_mask" | "bank_mask" | "bound_ctrl" | "fi", _) => {
                bail!("`{}` must follow a DPP control such as `row_shr:1`", self.name)
            }
            (name, dpp) => {
                let Some(&(_, first, range)) = ROW_CONTROLS.iter().find(|control| control.0 == name) else {
                    return Ok(false);
                };
                ensure!(dpp.is_none(), "an instruction takes one DPP control");
                *dpp = Some(row(first + range.map_or(Ok(0), |(least, most)| self.number(least, most))? as u16));
            }
        }
        Ok(true)
    }
}

pub(super) fn print(instruction: &Instruction, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut mods = instruction.mods;
    let (late, early) = SWITCHES.split_at(SWITCHES.len() - 2);
    let mut switches = |switches: &[Switch], f: &mut fmt::Formatter<'_>| {
        switches.iter().filter(|(_, _, place)| *place(&mut mods)).try_for_each(|(name, ..)| write!(f, " {name}"))
    };
    if instruction.opcode.format() == Format::Mtbuf {
        match (instruction.mods.format, BUFFER_FORMATS.get(usize::from(instruction.mods.format))) {
            (DEFAULT_BUFFER_FORMAT, _) => {}
            (_, Some(name)) => write!(f, " format:[BUF_FMT_{name}]")?,
            (number, None) => write!(f, " format:{number}")?,
        }
    }
    switches(early, f)?;
    print_offsets(instruction, f)?;
    print_selects(instruction, f)?;
    switches(late, f)?;
    f.write_str(["", " mul:2", " mul:4", " div:2"][usize::from(instruction.mods.omod & 3)])?;
    instruction.dpp.map_or(Ok(()), |dpp| print_dpp(dpp, f))
}

fn print_offsets(instruction: &Instruction, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (opcode, imm) = (instruction.opcode, instruction.imm);
    if imm == 0 || !(opcode.format() == Format::Ds || opcode.class().is_vmem()) {
        Ok(())
    } else if opcode.has(Flags::TWO_ADDRESSES) {
        let offsets = [imm & 0xff, imm >> 8].into_iter().enumerate().filter(|(_, offset)| *offset != 0);
        offsets.into_iter().try_for_each(|(at, offset)| write!(f, " offset{at}:{offset}"))
    } else if opcode == Opcode::ds_swizzle_b32 {
        f.write_str(" offset:").and_then(|()| swizzle::print(imm, f))
    } else {
        write!(f, " offset:{imm}")
    }
}

fn print_list(name: &str, entries: impl Iterator<Item = u32>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, " {name}:")?;
    entries.enumerate().try_for_each(|(at, entry)| write!(f, "{}{entry}", if at == 0 { '[' } else { ',' }))?;
    f.write_str("]")
}

/// `op_sel` and the other lists that have a bit for each operand.
fn print_selects(instruction: &Instruction, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (opcode, mods) = (instruction.opcode, instruction.mods);
    if instruction.is_short() || !opcode.class().is_valu() {
        return Ok(());
    }
    let mut select = |name: &str, bits: &[u8], mask: u8, default: u8| match bits
        .iter()
        .any(|bit| (mask ^ default) >> bit & 1 != 0)
    {
        true => print_list(name, bits.iter().map(|bit| u32::from(mask >> bit & 1)), f),
        false => Ok(()),
    };
    let op_sel = instruction.full_op_sel();
    // The accumulator of `v_fmac_f16` is listed as a source too.
    let op_sel = if opcode == Opcode::v_fmac_f16 { op_sel & !4 | op_sel >> 1 & 4 } else { op_sel };
    // A compare lists its result, except with DPP.
    let lists_mask = opcode.info().dst == Some(Type::Mask) && instruction.dpp.is_none() && op_sel & 3 != 0;
    let bits = if lists_mask && !opcode.op_sel_bits().is_empty() { &[0, 1, 7] } else { opcode.op_sel_bits() };
    select("op_sel", bits, op_sel, 0)?;
    if opcode.format() == Format::Vop3p {
        let sources = &[0, 1, 2][..opcode.info().src.len()];
        select("op_sel_hi", bits, mods.op_sel_hi, opcode.default_op_sel_hi())?;
        if !opcode.is_mixed() {
            select("neg_lo", sources, mods.neg, 0)?;
            select("neg_hi", sources, mods.abs, 0)?;
        }
    }
    Ok(())
}

fn print_dpp(dpp: Dpp, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (Dpp::Row { fetch_inactive, .. } | Dpp::Eight { fetch_inactive, .. }) = dpp;
    match dpp {
        Dpp::Eight { selectors, .. } => print_list("dpp8", (0..8).map(|lane| selectors.0 >> (3 * lane) & 7), f)?,
        Dpp::Row { control, row_mask, bank_mask, bound_ctrl, .. } => {
            match ROW_CONTROLS.iter().rfind(|entry| entry.1 <= control) {
                Some((name, first, Some(_))) => write!(f, " {name}:{}", control - first)?,
                Some((name, ..)) => write!(f, " {name}")?,
                None => print_list("quad_perm", (0..4).map(|lane| u32::from(control >> (2 * lane) & 3)), f)?,
            }
            write!(
                f,
                " row_mask:{row_mask:#x} bank_mask:{bank_mask:#x}{}",
                if bound_ctrl { " bound_ctrl:1" } else { "" }
            )?;
        }
    }
    f.write_str(if fetch_inactive { " fi:1" } else { "" })
}
