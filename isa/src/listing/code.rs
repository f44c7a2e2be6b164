//! The code of a listing.

use std::collections::BTreeMap;
use std::fmt;

use super::Listing;
use crate::encoding::{CODE_END, NOP};
use crate::unit::Unit;
use crate::{Dword, Instruction, Opcode, Operand, Reg, Statement, WaveSize};

/// Where the comment with the address and the words starts.
const COMMENT_COLUMN: usize = 63;

/// One line of a listing: an instruction, or up to four bytes that do not decode.
pub struct Item {
    pub address: u32,
    size: u32,
    pub instruction: Option<Instruction>,
}

impl Item {
    pub fn of(unit: &Unit, statement: &Statement) -> Option<Item> {
        let Statement { address, size, instruction, .. } = *statement;
        (Some(address) != unit.exit).then_some(Item { address, size: size.into(), instruction: Some(instruction) })
    }

    /// All of a unit's code, in order.
    pub fn sweep(unit: &Unit) -> Vec<Item> {
        let mut items = Vec::new();
        for range in &unit.code {
            let (mut address, end) = (range.start, range.end.min(unit.code_end()));
            while address < end {
                let starts_function =
                    |at: u32| unit.function_at(at).is_some_and(|function| function.extent.start == at);
                let decoded = unit.decode_at(address, wave_at(unit, address)).ok();
                let decoded = decoded
                    .filter(|&(_, size)| !(4..size as u32).step_by(4).any(|into| starts_function(address + into)));
                let size = decoded.map_or((end - address).min(4), |(_, size)| size as u32);
                items.push(Item { address, size, instruction: decoded.map(|(instruction, _)| instruction) });
                address += size;
            }
        }
        items
    }

    pub fn end(&self) -> u32 {
        self.address + self.size
    }

    fn bytes<'a>(&self, unit: &'a Unit) -> &'a [u8] {
        &unit.image.bytes[self.address as usize..self.end() as usize]
    }

    fn words<'a>(&self, unit: &'a Unit) -> impl Iterator<Item = u32> + use<'a> {
        self.bytes(unit).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
    }

    /// The instruction, if its text gives its bytes back, but for those that hardware ignores.
    fn faithful(&self, unit: &Unit) -> Option<Instruction> {
        let wave = wave_at(unit, self.address);
        self.instruction.filter(|instruction| {
            Instruction::parse(&instruction.to_string(), wave).is_ok_and(|parsed| parsed.means_the_same(instruction))
        })
    }

    fn as_data(&self, unit: &Unit) -> String {
        match self.size {
            4.. => {
                format!(".long {}", self.words(unit).map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(", "))
            }
            _ => format!(".byte {}", hex_bytes(self.bytes(unit))),
        }
    }

    pub fn with_encoding(&self, unit: &Unit) -> String {
        let text = self.faithful(unit).map_or_else(|| self.as_data(unit), |instruction| instruction.to_string());
        format!("\t{text:COMMENT_COLUMN$} ; encoding: [{}]\n", hex_bytes(self.bytes(unit)))
    }
}

impl Instruction {
    /// Equality, but for the upper half of a literal that is read as 16 bits.
    fn means_the_same(&self, other: &Instruction) -> bool {
        let narrowed = |instruction: &Instruction| {
            let mut narrowed = *instruction;
            for (index, ty) in instruction.opcode.info().src.iter().enumerate() {
                let reads_low = ty.picks_half() && instruction.mods.op_sel >> index & 1 == 0;
                if let (Operand::Literal(Dword(bits)), true) = (narrowed.src[index], reads_low) {
                    narrowed.src[index] = Operand::Literal(Dword(bits & 0xffff));
                }
            }
            narrowed
        };
        narrowed(self) == narrowed(other)
    }
}

fn hex_bytes(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(",")
}

/// The wave size of the kernel at or before the address, or else that of the first kernel.
fn wave_at(unit: &Unit, address: u32) -> WaveSize {
    let before = unit.kernels.partition_point(|kernel| kernel.entry <= address);
    unit.kernels.get(before.saturating_sub(1)).map_or_else(WaveSize::default, |kernel| kernel.wave_size)
}

/// A literal that is the low or the high dword of the distance from an `s_getpc_b64` to `target`.
pub struct Distance {
    pub target: u32,
    /// The address that `s_getpc_b64` gave.
    origin: u32,
    half: &'static str,
}

/// Finds `s_getpc_b64`, then `s_add_u32` and `s_addc_u32` of literals to its two registers.
pub fn distances(items: &[Item]) -> BTreeMap<u32, Distance> {
    /// The pattern is `s_getpc_b64` and two adds. Waits and delays may come between the three.
    const WINDOW: usize = 8;
    let mut found = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        let Some(Instruction { opcode: Opcode::s_getpc_b64, dst: Operand::Reg(pair), .. }) = item.instruction else {
            continue;
        };
        let addition = |opcode, dword| {
            let register = Operand::Reg(Reg::scalar(pair.first + dword, 1));
            let later =
                items[index + 1..].iter().take(WINDOW).filter_map(|item| Some((item.address, item.instruction?)));
            let (address, first_write) = later.into_iter().find(|(_, instruction)| instruction.dst == register)?;
            match first_write.src {
                [source, Operand::Literal(Dword(bits)), ..] => {
                    (first_write.opcode == opcode && source == register).then_some((address, bits))
                }
                _ => None,
            }
        };
        let Some(((low_at, low), (high_at, high))) =
            addition(Opcode::s_add_u32, 0).zip(addition(Opcode::s_addc_u32, 1))
        else {
            continue;
        };
        let distance = (u64::from(high) << 32 | u64::from(low)) as i64;
        if let Ok(target) = u32::try_from(distance.saturating_add(item.end().into())) {
            found.extend(
                [(low_at, "lo"), (high_at, "hi")].map(|(at, half)| (at, Distance { target, origin: item.end(), half })),
            );
        }
    }
    found
}

impl Listing<'_> {
    pub(super) fn write_code(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\t.text\n")?;
        let (mut rest, mut origin) = (&self.items[..], None);
        while let Some(item) = rest.first() {
            self.write_label(item.address, f)?;
            let here = self.unit.origin_at(item.address);
            if let Some(line) = here.as_ref().filter(|_| here != origin) {
                writeln!(f, "; {}:{}", line.file.name.escape_debug(), line.line)?;
            }
            origin = here;
            let count = self.padding_length(rest);
            match item.words(self.unit).next() {
                Some(word) if count > 1 => writeln!(f, "\t.fill {count}, 4, {word:#010x}")?,
                _ => self.write_item(item, f)?,
            }
            let last = &rest[count - 1];
            rest = &rest[count..];
            if rest.is_empty() && !super::data::holds(self.unit, last.end()) {
                self.write_label(last.end(), f)?;
            }
            self.write_size(last, f)?;
        }
        Ok(())
    }

    fn write_label(&self, address: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(label) = self.label(address) else { return Ok(()) };
        if let Some(function) = self.unit.function_at(address).filter(|function| function.extent.start == address) {
            if function.is_kernel {
                writeln!(f, "\t.protected {label}\n\t.globl {label}\n\t.p2align 8")?;
            }
            writeln!(f, "\t.type {label},@function")?;
        }
        writeln!(f, "{label}:")
    }

    fn write_size(&self, last: &Item, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ended =
            self.unit.function_at(last.address).filter(|function| function.sized && function.extent.end == last.end());
        let label = ended.and_then(|function| self.label(function.extent.start));
        label.map_or(Ok(()), |label| writeln!(f, "\t.size {label}, .-{label}"))
    }

    /// How many items one line stands for: more than one for a run of padding outside functions.
    fn padding_length(&self, items: &[Item]) -> usize {
        let word = items[0].words(self.unit).next();
        let is_padding = |item: &Item| match item.words(self.unit).next() {
            other if other != word => false,
            Some(NOP) => self.unit.function_at(item.address).is_none() && !self.unit.functions.is_empty(),
            other => matches!(other, Some(CODE_END | 0)),
        };
        let further = items[1..].iter().take_while(|item| is_padding(item) && !self.labels.contains_key(&item.address));
        if is_padding(&items[0]) { 1 + further.count() } else { 1 }
    }

    fn write_item(&self, item: &Item, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(instruction) = item.faithful(self.unit) else {
            let meaning =
                item.instruction.map_or("not an instruction".to_owned(), |instruction| instruction.to_string());
            return writeln!(f, "\t{:COMMENT_COLUMN$} ; {:06x}: {meaning}", item.as_data(self.unit), item.address);
        };
        let text = match self.symbolic_operand(item.address, &instruction) {
            Some(symbol) => instruction.display_with(&symbol).to_string(),
            None => instruction.to_string(),
        };
        write!(f, "\t{text:COMMENT_COLUMN$} ; {:06x}:", item.address)?;
        item.words(self.unit).try_for_each(|word| write!(f, " {word:08x}"))?;
        f.write_str("\n")
    }

    fn symbolic_operand(&self, address: u32, instruction: &Instruction) -> Option<String> {
        if let Some(target) = instruction.branch_target(address) {
            return self.label(target).map(String::from);
        }
        let Distance { target, origin, half } = *self.distances.get(&address)?;
        // A relocation is relative to its own literal, which lies this far past the origin.
        Some(format!("{}@rel32@{half}+{}", self.label(target)?, address + 4 - origin))
    }
}
