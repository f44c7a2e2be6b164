//! The memory that comes with a program: its arguments, its constants and its globals.
//!
//! The data of two builds lie at different addresses, since their code differs in size. So each object is given an
//! address of its own, which the two share only if they have the same bytes in it.

use std::ops::Range;

use wavesim_isa::{Class, Image, Opcode, Operand, Program};
use wavesim_sim::exec::{KERNARG, PACKET};

use super::{Halt, Step};
use crate::Construct;
use crate::term::{Place, Space, Term};

/// Object `n` lies in the middle of the `n`th window of 4 GiB from here.
const OBJECTS: u64 = 0x7f00_0000_0000;
const DESCRIPTOR_BYTES: u32 = 64;
/// How far an index may lead from the start of the arguments.
const KERNARG_REACH: u64 = 1 << 24;

pub(super) struct Object {
    /// What must be the same for two sides to share the object. It is `None` if they never do.
    identity: Option<Identity>,
    is_writable: bool,
    /// Where each side has it in its image.
    starts: [Option<u32>; 2],
}

#[derive(PartialEq)]
struct Identity {
    /// Only a writable object is told apart by its name.
    name: Option<String>,
    alignment: u32,
    /// Its bytes, and those of the next object, since a pointer may be biased to lie before what it is used for.
    contents: [Vec<u8>; 2],
}

/// The name and the bytes of symbol `n`, without the descriptor of a kernel.
fn extent(image: &Image, n: usize) -> Option<(&str, Range<u32>)> {
    let (name, start) = image.symbols.get(n)?;
    let end = image.symbols[n..]
        .iter()
        .map(|symbol| symbol.1)
        .find(|other| other > start)
        .unwrap_or(image.bytes.len() as u32);
    let start = if name.ends_with(".kd") { start + DESCRIPTOR_BYTES } else { *start };
    Some((name, start.min(end)..end))
}

fn has_image_address(bytes: &[u8]) -> bool {
    bytes.windows(4).any(|word| word == ((Image::BASE >> 32) as u32).to_le_bytes())
}

fn object_at(program: &Program, side: usize, offset: u32) -> Object {
    let image = &program.image;
    let after = image.symbols.partition_point(|symbol| symbol.1 <= offset);
    let own = after.checked_sub(1).and_then(|n| extent(image, n)).filter(|(_, range)| range.contains(&offset));
    let next = extent(image, after).filter(|(_, range)| program.index_at(range.start).is_none());
    let contents = [&own, &next].map(|object| {
        let bytes =
            object.as_ref().map_or(&[][..], |(_, range)| &image.bytes[range.start as usize..range.end as usize]);
        bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec()
    });
    let is_writable = image.writable.iter().any(|range| range.contains(&offset));
    let mut starts = [None; 2];
    starts[side] = Some(own.as_ref().map_or(offset, |(_, range)| range.start));
    let identity = own.filter(|_| !contents.iter().any(|bytes| has_image_address(bytes))).map(|(name, range)| {
        Identity { name: is_writable.then(|| name.to_owned()), alignment: range.start % 16, contents }
    });
    Object { identity, is_writable, starts }
}

fn address_of(number: usize, start: u32) -> u64 {
    OBJECTS + ((number as u64) << 32) + (1 << 31) + u64::from(start % 16)
}

impl Step<'_, '_> {
    /// A value for `s_getpc_b64`, such that the additions which follow it give the address of the object that they name.
    pub(super) fn program_counter(&self) -> Result<Term, Halt> {
        let (program, side) = (self.machine.program, self.machine.side);
        let own = &program.code[self.statement];
        let counter = Image::BASE + u64::from(own.address) + u64::from(own.size);
        let Some(target) = self.displacement().map(|by| counter.wrapping_add(by)) else {
            return self.unsupported(Construct::Instruction);
        };
        let offset = target.checked_sub(Image::BASE).filter(|&offset| offset < program.image.bytes.len() as u64);
        let Some(offset) = offset.map(|offset| offset as u32).filter(|&offset| program.index_at(offset).is_none())
        else {
            return Ok(Term::constant(64, counter));
        };
        let (object, mut objects) = (object_at(program, side, offset), self.machine.inputs.objects.borrow_mut());
        let start = object.starts[side].unwrap_or(offset);
        let is_same = |other: &Object| match other.starts[side] {
            Some(other) => other == start,
            None => object.identity.is_some() && other.identity == object.identity,
        };
        let number = objects.iter().position(is_same).unwrap_or_else(|| {
            objects.push(object);
            objects.len() - 1
        });
        objects[number].starts[side] = Some(start);
        let moved = address_of(number, start) + u64::from(offset - start);
        Ok(Term::constant(64, moved.wrapping_sub(target).wrapping_add(counter)))
    }

    /// What the two instructions after an `s_getpc_b64` add to it, if they are the usual ones.
    fn displacement(&self) -> Option<u64> {
        let code = self.machine.program.code[self.statement..].iter().map(|statement| &statement.instruction);
        let mut code = code.filter(|op| !matches!(op.opcode.class(), Class::Wait | Class::Control));
        let first = code.next()?.dst.reg()?.first;
        let [low, high] = [(Opcode::s_add_u32, first), (Opcode::s_addc_u32, first + 1)].map(|(opcode, register)| {
            let is_own = |operand: Operand| operand.reg().is_some_and(|reg| reg.first == register);
            let addition = code.next().filter(|op| op.opcode == opcode && is_own(op.dst) && is_own(op.src[0]))?;
            addition.src[1].constant(wavesim_isa::Type::B32)
        });
        Some(high? << 32 | low?)
    }

    /// The object that an address is an offset from, and whether that can be written.
    fn object(&self, address: u64) -> Option<(usize, bool)> {
        let number = (address.checked_sub(OBJECTS)? >> 32) as usize;
        Some((number, self.machine.inputs.objects.borrow().get(number)?.is_writable))
    }

    /// Whether nothing stores to a place while the program runs.
    pub(super) fn is_constant(&self, place: Place) -> bool {
        let fixed = || place.address.constant_part();
        matches!(place.space, Space::Global | Space::Flat)
            && match place.address.pointer() {
                Some(pointer) => pointer.is_constant,
                None => {
                    (KERNARG..KERNARG + KERNARG_REACH).contains(&fixed())
                        || self.object(fixed()).is_some_and(|(_, is_writable)| !is_writable)
                }
            }
    }

    pub(super) fn refuse_store_to_constant(&self, place: Place) -> Result<(), Halt> {
        if self.is_constant(place) { self.unsupported(Construct::StoreToConstant) } else { Ok(()) }
    }

    /// What a constant address holds, if it is among the arguments or the constants.
    pub(super) fn known_contents(&self, place: Place) -> Result<Option<Term>, Halt> {
        let (inputs, side) = (self.machine.inputs, self.machine.side);
        let Some(address) = place.address.value().filter(|_| matches!(place.space, Space::Global | Space::Flat)) else {
            return Ok(None);
        };
        for (start, dwords) in [(KERNARG, &inputs.kernarg[side]), (PACKET, &inputs.packet[side])] {
            let offset = address.wrapping_sub(start);
            if offset.saturating_add(place.bytes.into()) <= 4 * dwords.len() as u64 {
                let (index, low) = (offset as usize / 4, 8 * (offset as u32 % 4));
                let words =
                    if low + 8 * place.bytes > 32 { dwords[index].join(dwords[index + 1]) } else { dwords[index] };
                return Ok(Some(words.slice(low, 8 * place.bytes)));
            }
        }
        let Some((number, false)) = self.object(address) else { return Ok(None) };
        let start = inputs.objects.borrow()[number].starts[side];
        let offset =
            start.map(|start| address.wrapping_sub(address_of(number, start)).wrapping_add(start.into()) as usize);
        match offset.and_then(|offset| self.machine.program.image.bytes.get(offset..)?.get(..place.bytes as usize)) {
            // A pointer into the image is not one of the addresses that objects have here.
            Some(bytes) if has_image_address(bytes) => self.unsupported(Construct::PointerInData),
            Some(bytes) => Ok(Some(Term::concat(bytes.iter().map(|&byte| Term::constant(8, byte.into()))))),
            None => Ok(None),
        }
    }
}
