//! What `llvm-objdump` prints around the code: headers, tables, sections of data and relocations.
//!
//! The assembler itself reads the listed instructions and symbols, since it places branches by their addresses.

use super::{Paste, is_instruction, pattern};
use crate::{Error, symbol};

pub(super) fn read(paste: &mut Paste) -> Result<(), Error> {
    let has = |text| paste.original.contains(text);
    if !["file format elf", "Disassembly of section ", "SYMBOL TABLE:", "R_AMDGPU_"].into_iter().any(has) {
        return Ok(());
    }
    let (mut in_table, mut in_data, mut last_instruction) = (false, false, None);
    for at in paste.all() {
        let line = paste.lines[at].trim().to_owned();
        if let Some(section) = line.strip_prefix("Disassembly of section ") {
            let data =
                pattern!(r"^\.(?:rodata|data|bss|note|debug|comment|\w*tab|dyn|hash|gnu|got|rel|llvm|AMDGPU|eh_)");
            (in_table, in_data) = (false, data.is_match(section));
        } else if pattern!(r"^[^;#/].*file format elf64-amdgpu$|^/.*:\s+file format elf64-amdgpu$|^SYMBOL TABLE:$")
            .is_match(&line)
        {
            (in_table, in_data) = (true, false);
        } else if is_instruction(&line) || line.ends_with(">:") || line.starts_with(".long") {
            (in_table, last_instruction) = (false, Some(at));
        }
        let relocation =
            || pattern!(r"^[[:xdigit:]]+:\s+R_AMDGPU_(\w+)\s+(.+?)([+-]0x[[:xdigit:]]+)?$").captures(&line);
        if in_table || in_data {
            paste.blank([at]);
        } else if let Some(found) = relocation() {
            let addend = found.get(3).map_or("", |addend| addend.as_str());
            let operand = specifier(&found[1]).map(|specifier| format!("{}{specifier}{addend}", symbol(&found[2])));
            let patched = last_instruction
                .zip(operand)
                .and_then(|(before, operand)| Some((before, with_relocated_operand(&paste.lines[before], &operand)?)));
            let (before, text) = patched.ok_or_else(|| {
                paste.refuse(at, "this relocation of an llvm-objdump listing cannot be applied; give the object itself")
            })?;
            paste.set(before, text);
            paste.blank([at]);
        }
    }
    Ok(())
}

/// How assembly asks for a relocation of this type.
fn specifier(relocation: &str) -> Option<&'static str> {
    Some(match relocation {
        "REL32_LO" => "@rel32@lo",
        "REL32_HI" => "@rel32@hi",
        "GOTPCREL32_LO" => "@gotpcrel32@lo",
        "GOTPCREL32_HI" => "@gotpcrel32@hi",
        "ABS32_LO" | "ABS32" => "@abs32@lo",
        "ABS32_HI" => "@abs32@hi",
        "REL16" => "",
        _ => return None,
    })
}

/// The listing shows zero where the linker will write. If two operands are zero, it is not clear which is meant.
fn with_relocated_operand(line: &str, operand: &str) -> Option<String> {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    let (mnemonic, operands) = code.trim().split_once(' ')?;
    let mut operands: Vec<_> = operands.split(',').map(str::trim).collect();
    let spelt = |zero| (0..operands.len()).filter(|&index| operands[index] == zero).collect::<Vec<_>>();
    let [index] = ["lit(0x0)", "0x0", "0"].into_iter().map(spelt).find(|found| !found.is_empty())?[..] else {
        return None;
    };
    operands[index] = operand;
    Some(format!("{mnemonic} {} {comment}", operands.join(", ")))
}
