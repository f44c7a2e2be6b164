//! Finds the PC-relative addresses that a program computes and the data that they lead to, so that both can be moved.
//!
//! Code computes an address by adding a 64-bit constant to the result of `s_getpc_b64`. In data, any aligned 64-bit
//! value that points into the image is taken to be a pointer. An image does not say where an object ends, so each is
//! taken to run from its symbol to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wavesim_isa::{Class, Descriptor, Error, Image, Opcode, Operand, Program, Reg, Type};

use super::{Address, Data};

const LARGEST_ALIGNMENT: u32 = 256;

/// An address that code computes.
pub(super) struct Reference {
    /// The statements that add the low and the high half of the distance.
    pub adds: [usize; 2],
    /// The address, as an offset into the image.
    pub offset: u32,
}

/// Finds every address that the code computes. Fails on a use of the PC that it cannot follow.
pub(super) fn references(program: &Program) -> Result<Vec<Reference>, Error> {
    refuse_absolute_addresses(program)?;
    let getpcs = (0..program.code.len()).filter(|&at| program.code[at].instruction.opcode == Opcode::s_getpc_b64);
    let follow = |at| {
        reference(program, at).ok_or_else(|| Error {
            place: program.place(at),
            message: "code cannot be moved around this `s_getpc_b64`: it must be followed by an `s_add_u32` and an \
                      `s_addc_u32` of constants, which give an address in the same file"
                .to_owned(),
        })
    };
    getpcs.map(follow).collect()
}

/// Refuses code with `@abs32` operands. They have to be found in the source text, because once assembled they look like
/// any other literal.
fn refuse_absolute_addresses(program: &Program) -> Result<(), Error> {
    let Some(text) = program.source.text.as_ref().filter(|text| text.contains("@abs32")) else { return Ok(()) };
    let lines: Vec<_> = text.lines().collect();
    let is_absolute = |line: u32| lines.get(line as usize - 1).is_some_and(|text| text.contains("@abs32"));
    let Some(at) = program.code.iter().position(|statement| statement.line.is_some_and(is_absolute)) else {
        return Ok(());
    };
    Err(Error {
        place: program.place(at),
        message: "a pass cannot keep an absolute address right; use `@rel32`".to_owned(),
    })
}

/// Matches the `s_add_u32` and `s_addc_u32` that follow the `s_getpc_b64` at `getpc`.
fn reference(program: &Program, getpc: usize) -> Option<Reference> {
    let pc = program.code[getpc].instruction.dst.reg()?;
    let is_filler = |at: usize| matches!(program.code[at].instruction.opcode.class(), Class::Wait | Class::Control);
    let mut rest =
        std::iter::successors(program.following(getpc), |&at| program.following(at)).filter(|&at| !is_filler(at));
    let mut add = |opcode, half: u8| {
        let at = rest.next()?;
        let instruction = &program.code[at].instruction;
        let half = Operand::from(Reg::scalar(pc.first + half, 1));
        let constant = match instruction.src {
            [reg, constant, ..] | [constant, reg, ..] if reg == half => constant.constant(Type::B32)?,
            _ => return None,
        };
        (instruction.opcode == opcode).then_some((at, constant))
    };
    let (low_add, low) = add(Opcode::s_add_u32, 0)?;
    let (high_add, high) = add(Opcode::s_addc_u32, 1)?;
    let offset = u64::from(program.code[getpc].address + 4).wrapping_add(high << 32 | low);
    (offset <= program.image.bytes.len() as u64)
        .then_some(Reference { adds: [low_add, high_add], offset: offset as u32 })
}

/// Everything that the program's addresses lead to, directly or through data.
#[derive(Default)]
pub(super) struct Reachable {
    /// The statements whose address is taken.
    pub code: BTreeSet<usize>,
    /// The end of each object, by its start.
    objects: BTreeMap<u32, u32>,
    /// The sorted start offsets. An object's position here is its number.
    starts: Vec<u32>,
}

impl Reachable {
    pub fn from(program: &Program, references: &[Reference]) -> Self {
        let mut reached = Self::default();
        let mut work: Vec<u32> = references.iter().map(|reference| reference.offset).collect();
        let borders = if work.is_empty() { BTreeSet::new() } else { borders(program) };
        while let Some(offset) = work.pop() {
            if let Some(statement) = program.index_at(offset) {
                reached.code.insert(statement);
                continue;
            }
            let start = borders.range(..=offset).next_back().copied().unwrap_or(0);
            let end = borders.range(offset + 1..).next().copied().unwrap_or(program.image.bytes.len() as u32);
            if reached.objects.insert(start, end).is_none() {
                work.extend(pointers(&program.image, start..end).map(|(_, offset)| offset));
            }
        }
        reached.starts = reached.objects.keys().copied().collect();
        reached
    }

    /// Converts an offset in the image to a symbolic address. `places` gives the block and position of each statement.
    pub fn address(&self, program: &Program, offset: u32, places: &[(usize, usize)]) -> Address {
        if let Some(statement) = program.index_at(offset) {
            return Address::Block(places[statement].0);
        }
        let object = self.starts.partition_point(|&start| start <= offset) - 1;
        Address::Data { object, offset: i64::from(offset - self.starts[object]) }
    }

    /// Copies the objects out of the image. `address` converts the offsets that their pointers hold.
    pub fn data(&self, program: &Program, address: impl Fn(u32) -> Address) -> Vec<Data> {
        let image = &program.image;
        let symbols: BTreeMap<u32, &String> = image.symbols.iter().map(|(name, offset)| (*offset, name)).collect();
        let object = |(&start, &end): (&u32, &u32)| Data {
            symbol: symbols.get(&start).filter(|name| !name.ends_with(".kd")).map(|&name| name.clone()),
            bytes: image.bytes[start as usize..end as usize].to_vec(),
            align: 1 << (start | LARGEST_ALIGNMENT).trailing_zeros(),
            writable: image.writable.iter().any(|range| range.contains(&start)),
            pointers: pointers(image, start..end).map(|(at, to)| ((at - start) as usize, address(to))).collect(),
        };
        self.objects.iter().map(object).collect()
    }
}

/// The offsets at which one object ends and another starts.
fn borders(program: &Program) -> BTreeSet<u32> {
    let image = &program.image;
    let symbols = image.symbols.iter().flat_map(|(name, offset)| {
        [*offset, if name.ends_with(".kd") { offset.saturating_add(Descriptor::BYTES) } else { *offset }]
    });
    let writable = image.writable.iter().flat_map(|range| [range.start, range.end]);
    let last_statements = (0..program.code.len()).filter(|&at| program.following(at).is_none());
    let code_ends = last_statements.map(|at| program.code[at].address + u32::from(program.code[at].size));
    symbols.chain(writable).chain(code_ends).filter(|&offset| offset as usize <= image.bytes.len()).collect()
}

/// The pointers in `range`, each as its own offset and the offset that it points to.
fn pointers(image: &Image, range: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    (range.start.next_multiple_of(8)..range.end.saturating_sub(7)).step_by(8).filter_map(|at| {
        let value = u64::from_le_bytes(*image.bytes[at as usize..].first_chunk()?);
        let offset = value.checked_sub(Image::BASE).filter(|&offset| offset <= image.bytes.len() as u64)?;
        Some((at, offset as u32))
    })
}
