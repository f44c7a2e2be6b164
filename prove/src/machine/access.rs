//! Loads, stores and atomics.

use wavesim_isa::{CachePolicy, Class, Family, Flags, Format, Instruction, Modifiers, Opcode, Part, Reg, Type};

use super::{Access, Halt, Scratch, Step};
use crate::Construct;
use crate::term::{Function, Op, Place, Space, Term};

/// Up to four bytes of an access, and the lanes that reach them.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub place: Place,
    /// Where this does not hold, a load gives zero and a store vanishes.
    pub in_bounds: Term,
}

/// An access of `bytes` from `address`, dword by dword.
fn pieces(space: Space, address: Term, bytes: u32) -> Vec<Piece> {
    let piece = |skip: u32| Place { space, address: address.offset(skip.into()), bytes: bytes.min(4) };
    (0..bytes).step_by(4).map(|skip| Piece { place: piece(skip), in_bounds: Term::TRUE }).collect()
}

/// The registers that a load fills or a store empties, narrowed to a half if the opcode names one.
fn data_registers(instruction: &Instruction) -> Option<Reg> {
    let info = instruction.opcode.info();
    let part = match info.dst.or(info.src.first().copied())? {
        Type::Lo16 => Part::Lo,
        Type::Hi16 => Part::Hi,
        _ => Part::Whole,
    };
    Some(Reg { part, ..instruction.dst.vgpr().or(instruction.src[Instruction::DATA].vgpr())? })
}

impl Step<'_, '_> {
    pub(super) fn access(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (opcode, class) = (instruction.opcode, instruction.opcode.class());
        if class == Class::ScalarLoad {
            return self.scalar_load(instruction);
        }
        // A volatile or atomic load or store goes past the caches.
        let CachePolicy { glc, dlc, .. } = instruction.mods.cache;
        let is_ordered = glc || dlc && class.writes_memory() || self.machine.every_access_is_event;
        let is_plain = !matches!(class, Class::LdsAtomic | Class::VmemAtomic)
            && !matches!(opcode.family(), Family::Formatted(_))
            && (!is_ordered || opcode.format() == Format::Scratch);
        let Some(reg) = data_registers(instruction).filter(|_| is_plain) else {
            return self.access_as_event(instruction);
        };
        if opcode.has(Flags::TWO_ADDRESSES) {
            return self.two_accesses(instruction, reg);
        }
        let bytes = opcode.narrow_bytes().unwrap_or(4 * u32::from(reg.dwords));
        let pieces = match opcode.has(Flags::DESCRIPTOR) {
            true => self.buffer_pieces(instruction, bytes),
            false => {
                self.address(instruction, instruction.imm.into()).map(|(space, address)| pieces(space, address, bytes))
            }
        };
        let pieces = pieces.or_else(|| self.opaque_pieces(instruction, bytes));
        let Some(pieces) = pieces else { return self.access_as_event(instruction) };
        self.state.pending.issue(instruction, pieces.iter().any(|piece| self.is_shared(piece.place)));
        self.transfer(instruction, reg, &pieces)
    }

    /// The space and the address of an LDS, global, flat or scratch access.
    fn address(&self, instruction: &Instruction, offset: i64) -> Option<(Space, Term)> {
        let (opcode, base) = (instruction.opcode, instruction.src[Instruction::BASE]);
        let (space, base) = match opcode.format() {
            Format::Ds if opcode.has(Flags::READS_M0) => {
                (Space::Lds, self.state.scalar(Reg::M0, 32).slice(0, 16).extended(32))
            }
            Format::Ds => (Space::Lds, Term::constant(32, 0)),
            Format::Scratch => (Space::Private, self.scalar_operand(base, Type::B32)),
            Format::Global => (Space::Global, self.scalar_operand(base, Type::B64)),
            Format::Flat => (Space::Flat, Term::constant(64, 0)),
            _ => return None,
        };
        let per_lane = match instruction.src[Instruction::ADDRESS].vgpr() {
            _ if opcode.has(Flags::NO_ADDRESS) => Term::constant(2, 0).join(Term::lane()),
            Some(reg) => self.state.vgprs(reg, self.guard),
            None => Term::constant(32, 0),
        };
        Some((space, (base + per_lane.extended(base.width())).offset(offset as u64)))
    }

    fn two_accesses(&mut self, instruction: &Instruction, reg: Reg) -> Result<(), Halt> {
        let is_load = instruction.dst.reg().is_some();
        let second = instruction.src[Instruction::DATA1].vgpr().unwrap_or(reg);
        let regs = if is_load {
            [0, 1].map(|n| Reg::vector(reg.first + n * reg.dwords / 2, reg.dwords / 2))
        } else {
            [reg, second]
        };
        // Both addresses are taken first, since a load may overwrite its own address.
        let addresses = instruction.two_offsets().map(|offset| self.address(instruction, offset.into()));
        self.state.pending.issue(instruction, true);
        for (reg, (space, address)) in regs.into_iter().zip(addresses.into_iter().flatten()) {
            self.transfer(instruction, reg, &pieces(space, address, 4 * u32::from(reg.dwords)))?;
        }
        Ok(())
    }

    fn transfer(&mut self, instruction: &Instruction, reg: Reg, pieces: &[Piece]) -> Result<(), Halt> {
        let dword = |n: usize| Reg { first: reg.first + n as u8, dwords: 1, ..reg };
        if instruction.dst.reg().is_none() {
            let stores = pieces.iter().enumerate().map(|(n, piece)| {
                let part = if piece.place.bytes <= 2 && reg.part == Part::Whole { Part::Lo } else { reg.part };
                let value = self.state.vgprs(Reg { part, ..dword(n) }, self.guard).slice(0, 8 * piece.place.bytes);
                [self.guard & piece.in_bounds, piece.place.address, value]
            });
            return self.store(pieces[0].place.space, &stores.collect::<Vec<_>>());
        }
        for (n, piece) in pieces.iter().enumerate() {
            let loaded = self.load(piece.place, self.guard & piece.in_bounds)?;
            let value =
                if instruction.opcode.has(Flags::SIGNED) { loaded.sign_extended(32) } else { loaded.extended(32) };
            self.write_vgprs(dword(n), piece.in_bounds.select(value, Term::constant(32, 0)), self.exec);
        }
        Ok(())
    }

    /// Whether another wave may store to the place, or load what this one stores.
    fn is_shared(&self, place: Place) -> bool {
        place.space != Space::Private && !self.is_constant(place)
    }

    fn load(&mut self, place: Place, guard: Term) -> Result<Term, Halt> {
        if let Some(value) = self.known_contents(place)? {
            return Ok(value);
        }
        self.touch(place, guard);
        Ok(match (place.space, self.machine.scratch) {
            (Space::Private, Scratch::Slots) => self.load_slots(place, guard)?,
            (Space::Private, Scratch::Memory) => self.machine.private_memory.load(place).assuming(guard),
            _ if self.is_constant(place) => self.machine.inputs.memory.load(place),
            _ => self.machine.memory.load(place),
        })
    }

    /// Stores pieces, each a guard, an address and a value.
    fn store(&mut self, space: Space, pieces: &[[Term; 3]]) -> Result<(), Halt> {
        for &[guard, address, value] in pieces {
            let place = Place { space, address, bytes: value.width() / 8 };
            self.refuse_store_to_constant(place)?;
            self.touch(place, guard);
            if (space, self.machine.scratch) == (Space::Private, Scratch::Slots) {
                self.store_slots(place, value)?;
            }
        }
        match (space, self.machine.scratch) {
            (Space::Private, Scratch::Slots) => {}
            (Space::Private, Scratch::Memory) => {
                self.machine.private_memory = self.machine.private_memory.store(space, pieces)
            }
            _ => self.machine.memory = self.machine.memory.store(space, pieces),
        }
        Ok(())
    }

    fn touch(&mut self, place: Place, guard: Term) {
        if matches!(place.space, Space::Global | Space::Flat) && guard != Term::FALSE {
            self.machine.accesses.push(Access { place, guard, statement: self.statement });
        }
    }

    fn scalar_load(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let Some(dst) = instruction.dst.reg() else { return self.unsupported(Construct::Instruction) };
        if instruction.opcode.has(Flags::DESCRIPTOR) || instruction.mods.cache.glc {
            return self.access_as_event(instruction);
        }
        // The hardware drops the low two bits of each part before it adds them.
        let aligned = |part: Term| part & Term::constant(part.width(), !3);
        let base = aligned(self.scalar_operand(instruction.src[Instruction::BASE], Type::B64));
        let offset = aligned(self.scalar_operand(instruction.src[Instruction::SOFFSET], Type::B32)).extended(64);
        let pieces = pieces(
            Space::Global,
            (base + offset).offset(i64::from(instruction.imm & !3) as u64),
            4 * u32::from(dst.dwords),
        );
        self.state.pending.issue(instruction, self.is_shared(pieces[0].place));
        for (piece, code) in pieces.iter().zip(dst.indices()).filter(|_| !dst.is_null()) {
            let mut value = self.load(piece.place, self.path.seen_by_lane())?;
            // The scalar cache does not see stores, so after one that may hit it, this is not what a vector load gives.
            if matches!(value.op(), Op::Load(_)) && value.arg(0) != self.machine.inputs.memory {
                value = Term::apply(Function::new(Opcode::s_load_b32, Modifiers::default(), 0), 32, &[value]);
            }
            self.state.set_scalar(code as u8, value);
        }
        Ok(())
    }

    /// Takes an access as a whole: the other program must make the same one, with the same operands, at the same point.
    fn access_as_event(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let (opcode, src) = (instruction.opcode, instruction.src);
        let is_counter = matches!(opcode, Opcode::ds_append | Opcode::ds_consume);
        let is_simple = !opcode.has(Flags::TWO_ADDRESSES) && !is_counter;
        let (mut operands, immediate, rest) = match self
            .address(instruction, instruction.imm.into())
            .filter(|_| is_simple)
        {
            Some((space, address)) => {
                let place = Place { space, address, bytes: 1 };
                if opcode.class().writes_memory() {
                    self.refuse_store_to_constant(place)?;
                }
                self.touch(place, self.guard);
                (vec![address], 0, &src[Instruction::DATA..=Instruction::DATA1])
            }
            None => {
                (Vec::from_iter(is_counter.then(|| self.state.scalar(Reg::M0, 32))), instruction.imm as u32, &src[..])
            }
        };
        let data = data_registers(instruction).filter(|_| opcode.narrow_bytes().is_some());
        for &operand in rest {
            match data
                .filter(|_| operand.vgpr().is_some() && operand == src[Instruction::DATA] && rest.len() < src.len())
            {
                Some(reg) => {
                    operands.push(self.state.vgprs(reg, self.guard).slice(0, 8 * opcode.narrow_bytes().unwrap_or(2)))
                }
                None => operands.extend(self.dwords(operand)),
            }
        }
        let is_scalar = opcode.class() == Class::ScalarLoad;
        let guard = if is_scalar { self.path.seen_by_lane() } else { self.guard };
        let mods = Modifiers { cache: CachePolicy { slc: false, ..instruction.mods.cache }, ..instruction.mods };
        self.event(Function::new(opcode, mods, immediate), guard, &operands);
        self.state.pending.issue(instruction, true);
        let Some(dst) = instruction.dst.reg().filter(|reg| !reg.is_null() && guard != Term::FALSE) else {
            return Ok(());
        };
        for n in 0..dst.dwords {
            let (value, reg) = (self.machine.memory.returned(n), Reg::vector(dst.first + n, 1));
            match data_registers(instruction).map(|reg| reg.part) {
                _ if is_scalar => self.state.set_scalar(reg.first, value.in_lane(Term::constant(32, 0))),
                // Which halves a formatted load of 16-bit components keeps depends on its format.
                _ if opcode.has(Flags::D16) => return self.unsupported(Construct::Instruction),
                part => self.write_vgprs(Reg { part: part.unwrap_or(Part::Whole), ..reg }, value, self.exec),
            }
        }
        Ok(())
    }
}
