//! The operands and modifiers that only images, exports and interpolation have.

use std::fmt;

use super::Cursor;
use super::modifiers::Reader;
use super::operand::{Value, Written, strip_prefix};
use crate::error::{bail, ensure, excerpt, invalid};
use crate::image::DIMENSIONS;
use crate::{File, Format, Instruction, Invalid, Opcode};

/// Export targets: a name, its first number, and how many there are if they are numbered.
const TARGETS: [(&str, i32, Option<i32>); 5] =
    [("mrt", 0, Some(8)), ("mrtz", 8, None), ("pos", 12, Some(5)), ("prim", 20, None), ("dual_src_blend", 21, Some(2))];
const EXPORT_SWITCHES: [(&str, i32); 2] = [("done", 1 << 7), ("row_en", 1 << 9)];
const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];

pub(super) fn export_target(number: i32) -> String {
    let named = TARGETS.iter().find_map(|&(name, first, count)| match count {
        Some(count) => (first..first + count).contains(&number).then(|| format!("{name}{}", number - first)),
        None => (first == number).then(|| name.to_owned()),
    });
    named.unwrap_or_else(|| format!("invalid_target_{number}"))
}

pub(super) fn parse_export_target(cursor: &mut Cursor) -> Result<i32, Invalid> {
    let word = cursor.word();
    let number = (0..64).find(|&number| export_target(number).eq_ignore_ascii_case(word));
    number.ok_or_else(|| invalid!("gfx11 has no export target `{}`", excerpt(word)))
}

/// `attr3.y`, as the low byte of `imm`.
pub(super) fn parse_attribute(cursor: &mut Cursor) -> Result<i32, Invalid> {
    let attribute = cursor.attempt(|ahead| {
        let (number, channel) = strip_prefix(ahead.word(), "attr")?.split_once('.')?;
        let channel = CHANNELS.iter().position(|name| name.eq_ignore_ascii_case(channel))?;
        Some(number.parse::<i32>().ok().filter(|number| (0..64).contains(number))? << 2 | channel as i32)
    });
    attribute.ok_or_else(|| cursor.unexpected("an attribute such as `attr0.x`"))
}

/// Completes an image instruction from its modifiers, and leaves `address` as one operand.
pub(super) fn prepare_image(instruction: &mut Instruction, address: &mut Written) -> Result<(), Invalid> {
    if instruction.is_ray_intersection() {
        let control = &mut instruction.mods.image;
        (control.dmask, control.unorm, control.r128) = (15, true, true);
    }
    let Value::List(regs) = &address.value else { return Ok(()) };
    instruction.mods.image.scattered = regs.len() > 1;
    let spans = instruction.address_spans();
    let fits =
        regs.iter().map(|reg| reg.dwords).eq(spans.iter().copied()) && regs.iter().all(|reg| reg.file == File::Vector);
    ensure!(fits, "with this `dim`, the address is VGPRs in groups of {spans:?}");
    instruction.imm = regs[1..].iter().rev().fold(0, |imm, reg| imm << 8 | i32::from(reg.first));
    address.value = Value::Named(regs[0].into());
    Ok(())
}

impl Reader<'_, '_> {
    pub fn graphics(&mut self, instruction: &mut Instruction) -> Result<bool, Invalid> {
        match (self.name, instruction.opcode.format()) {
            ("wait_exp", Format::Vinterp) => instruction.imm = self.number(0, 7)? as i32,
            ("wait_vdst", Format::Ldsdir) => instruction.imm |= (self.number(0, 15)? as i32) << 8,
            ("dmask", Format::Mimg) => instruction.mods.image.dmask = self.number(0, 15)? as u8,
            ("dim", Format::Mimg) => {
                self.cursor.expect(":")?;
                let word = self.cursor.word();
                let name = strip_prefix(word, "SQ_RSRC_IMG_").unwrap_or(word);
                let Some(dim) = DIMENSIONS.iter().position(|dim| dim.0.eq_ignore_ascii_case(name)) else {
                    bail!("unknown image dimension `{}`", excerpt(word));
                };
                instruction.mods.image.dim = dim as u8;
            }
            (name, Format::Exp) => match EXPORT_SWITCHES.iter().find(|switch| switch.0 == name) {
                Some((_, bit)) => instruction.imm |= bit,
                None => return Ok(false),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Prints all that follows the register operands.
pub(super) fn print_modifiers(instruction: &Instruction, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (imm, control) = (instruction.imm, instruction.mods.image);
    match instruction.opcode.format() {
        Format::Mimg if instruction.is_ray_intersection() => f.write_str(if control.a16 { " a16" } else { "" }),
        Format::Mimg => {
            if control.dmask != 0 {
                write!(f, " dmask:{:#x}", control.dmask)?;
            }
            write!(f, " dim:SQ_RSRC_IMG_{}", DIMENSIONS[usize::from(control.dim & 7)].0)?;
            super::modifiers::print(instruction, f)
        }
        Format::Vinterp => super::modifiers::print(instruction, f).and_then(|()| write!(f, " wait_exp:{imm}")),
        Format::Ldsdir => {
            if instruction.opcode == Opcode::lds_param_load {
                write!(f, ", attr{}.{}", imm >> 2 & 63, CHANNELS[imm as usize & 3])?;
            }
            write!(f, " wait_vdst:{}", imm >> 8)
        }
        _ => EXPORT_SWITCHES.iter().filter(|(_, bit)| imm & bit != 0).try_for_each(|(name, _)| write!(f, " {name}")),
    }
}
