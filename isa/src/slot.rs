//! What each operand of an instruction may be. The encoder, parser and printer all ask here.

use std::fmt;

use crate::{Class, File, Flags, Format, Instruction, Opcode, Operand, Part, Reg, Type, WaveSize};

/// An operand's place in an [`Instruction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Dst,
    CarryOut,
    Src(usize),
}

pub(crate) const ADDRESS: Role = Role::Src(Instruction::ADDRESS);
pub(crate) const DATA: Role = Role::Src(Instruction::DATA);
pub(crate) const DATA1: Role = Role::Src(Instruction::DATA1);
pub(crate) const SOFFSET: Role = Role::Src(Instruction::SOFFSET);
pub(crate) const BASE: Role = Role::Src(Instruction::BASE);

impl Role {
    pub const ALL: [Role; 6] = [Role::Dst, Role::CarryOut, Role::Src(0), Role::Src(1), Role::Src(2), Role::Src(3)];

    /// Its bit in the `op_sel` field.
    pub fn op_sel_bit(self) -> u8 {
        match self {
            Role::Src(index) => 1 << index,
            Role::Dst | Role::CarryOut => 1 << 3,
        }
    }
}

bitflags::bitflags! {
    /// The kinds of operand that a slot can take.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Kinds: u8 {
        const VGPR = 1;
        const SGPR = 1 << 1;
        /// VCC, implied by a short encoding.
        const VCC = 1 << 2;
        const INLINE = 1 << 3;
        const LITERAL = 1 << 4;
        const OFF = 1 << 5;
        const SCALAR = Self::SGPR.bits() | Self::INLINE.bits() | Self::LITERAL.bits();
        const ANY = Self::SCALAR.bits() | Self::VGPR.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub ty: Type,
    pub dwords: u8,
    pub kinds: Kinds,
}

impl Slot {
    pub fn untyped(dwords: u8, kinds: Kinds) -> Self {
        Slot { ty: Type::B32, dwords, kinds }
    }

    /// Whether the operand is of a kind that fits, whatever its width.
    pub fn admits(self, operand: Operand) -> bool {
        self.kinds.intersects(match operand {
            Operand::None => Kinds::OFF,
            Operand::Reg(Reg { file: File::Vector, .. }) => Kinds::VGPR,
            Operand::Reg(Reg { first: Reg::VCC, .. }) => Kinds::SGPR | Kinds::VCC,
            Operand::Reg(_) => Kinds::SGPR,
            Operand::Int(_) | Operand::Float(_) | Operand::Special(_) => Kinds::INLINE,
            Operand::Literal(_) => Kinds::LITERAL,
        })
    }

    /// The part of a VGPR that is meant where no high half is asked for.
    pub fn default_part(self) -> Part {
        match self.ty {
            Type::Hi16 => Part::Hi,
            ty if ty.is_16_bit() => Part::Lo,
            _ => Part::Whole,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registers = |one: &str, many: &str| match self.dwords {
            1 => one.to_owned(),
            count => format!("{count} {many}"),
        };
        let constant = if self.kinds.contains(Kinds::LITERAL) { "a constant" } else { "an inline constant" };
        let choices = [
            (Kinds::VGPR, registers("a VGPR", "VGPRs")),
            (Kinds::SGPR, registers("an SGPR", "SGPRs")),
            (Kinds::VCC, format!("`{}`", Reg::scalar(Reg::VCC, self.dwords))),
            (Kinds::INLINE | Kinds::LITERAL, constant.to_owned()),
            (Kinds::OFF, "`off`".to_owned()),
        ];
        let choices = choices.into_iter().filter(|choice| self.kinds.intersects(choice.0));
        f.write_str(&choices.map(|choice| choice.1).collect::<Vec<_>>().join(" or "))
    }
}

impl Instruction {
    /// The format that this instruction is encoded in.
    pub fn encoding(&self) -> Format {
        match self {
            Instruction { dual: Some(_), .. } => Format::Vopd,
            Instruction { promoted: true, .. } => Format::Vop3,
            _ => self.opcode.format(),
        }
    }

    /// Whether it is in one of the vector encodings that have no room for modifiers.
    pub(crate) fn is_short(&self) -> bool {
        matches!(self.encoding(), Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vopd)
    }

    /// The `op_sel` field: `mods.op_sel` with the bits of the VGPR halves.
    pub(crate) fn full_op_sel(&self) -> u8 {
        let high = |&role: &Role| {
            self.operand(role).vgpr().is_some_and(|reg| reg.part == Part::Hi)
                && self.slot(role, WaveSize::Wave32).is_some_and(|slot| slot.ty.picks_half())
        };
        Role::ALL.into_iter().filter(high).fold(self.mods.op_sel, |bits, role| bits | role.op_sel_bit())
    }

    /// Moves the bits of `mods.op_sel` that pick a half of a VGPR into their operands.
    pub(crate) fn absorb_op_sel(&mut self) {
        for role in Role::ALL {
            if self.mods.op_sel & role.op_sel_bit() != 0
                && self.slot(role, WaveSize::Wave32).is_some_and(|slot| slot.ty.picks_half())
                && let Some(reg) = self.operand(role).vgpr()
            {
                *self.operand_mut(role) = Reg { part: Part::Hi, ..reg }.into();
                self.mods.op_sel &= !role.op_sel_bit();
            }
        }
    }

    pub(crate) fn operand(&self, role: Role) -> Operand {
        match role {
            Role::Dst => self.dst,
            Role::CarryOut => self.carry_out,
            Role::Src(index) => self.src[index],
        }
    }

    pub(crate) fn operand_mut(&mut self, role: Role) -> &mut Operand {
        match role {
            Role::Dst => &mut self.dst,
            Role::CarryOut => &mut self.carry_out,
            Role::Src(index) => &mut self.src[index],
        }
    }

    /// What the operand in `role` may be, if there is one. Some modifiers have a say in that.
    pub(crate) fn slot(&self, role: Role, wave: WaveSize) -> Option<Slot> {
        use Format::*;
        let (ty, kinds) = match self.opcode.format() {
            Sop1 | Sop2 | Sopc | Sopk | Sopp => self.scalar_slot(role)?,
            Vop1 | Vop2 | Vopc | Vop3 | Vop3p | Vopd => self.vector_slot(role)?,
            Vinterp | Ldsdir => (self.listed_type(role)?, Kinds::VGPR),
            Exp => (self.listed_type(role)?, Kinds::VGPR | Kinds::OFF),
            Mimg => return self.image_slot(role),
            Smem => return self.scalar_memory_slot(role),
            Ds | Flat | Global | Scratch | Mubuf | Mtbuf => return self.memory_slot(role),
        };
        Some(Slot { ty, dwords: ty.dwords(wave), kinds })
    }

    fn listed_type(&self, role: Role) -> Option<Type> {
        match role {
            Role::Dst => self.opcode.info().dst,
            Role::CarryOut => self.opcode.has(Flags::CARRY_OUT).then_some(Type::Mask),
            Role::Src(index) => self.opcode.info().src.get(index).copied(),
        }
    }

    fn scalar_slot(&self, role: Role) -> Option<(Type, Kinds)> {
        use Opcode::*;
        let kinds = match self.opcode {
            _ if role == Role::Dst => Kinds::SGPR,
            opcode if opcode.fixed_literal().map(Role::Src) == Some(role) => Kinds::LITERAL,
            s_setpc_b64 | s_rfe_b64 | s_movrels_b32 | s_movrels_b64 => Kinds::SGPR,
            opcode if opcode.format() == Format::Sopk => Kinds::SGPR,
            _ => Kinds::SCALAR,
        };
        Some((self.listed_type(role)?, kinds))
    }

    fn vector_slot(&self, role: Role) -> Option<(Type, Kinds)> {
        use Opcode::*;
        let (ty, opcode) = (self.listed_type(role)?, self.opcode);
        let kinds = match role {
            _ if ty == Type::Mask && self.is_short() => Kinds::VCC,
            _ if ty == Type::Mask => Kinds::SGPR,
            Role::Dst if opcode.has(Flags::SCALAR_DST) => Kinds::SGPR,
            Role::Dst | Role::CarryOut => Kinds::VGPR,
            Role::Src(index) if opcode.fixed_literal() == Some(index) => Kinds::LITERAL,
            Role::Src(0) if opcode.has(Flags::VGPR_SRC0) || self.dpp.is_some() => Kinds::VGPR,
            Role::Src(1..) if self.is_short() => Kinds::VGPR,
            Role::Src(1) if matches!(opcode, v_readlane_b32 | v_writelane_b32) => Kinds::SGPR | Kinds::INLINE,
            _ if matches!(opcode, v_writelane_b32 | v_permlane16_b32 | v_permlanex16_b32) => Kinds::SCALAR,
            _ if ty == Type::Acc => Kinds::VGPR | Kinds::INLINE,
            _ if ty == Type::B128 || opcode.class() == Class::Wmma => Kinds::VGPR,
            _ if self.dpp.is_some() => Kinds::ANY - Kinds::LITERAL,
            _ => Kinds::ANY,
        };
        Some((ty, kinds))
    }

    fn scalar_memory_slot(&self, role: Role) -> Option<Slot> {
        let probes = matches!(self.opcode, Opcode::s_atc_probe | Opcode::s_atc_probe_buffer);
        match role {
            _ if self.opcode.class() == Class::CacheControl && !probes => None,
            Role::Dst => Some(Slot::untyped(self.opcode.info().dst?.dwords(WaveSize::Wave32), Kinds::SGPR)),
            BASE => Some(Slot::untyped(if self.opcode.has(Flags::DESCRIPTOR) { 4 } else { 2 }, Kinds::SGPR)),
            SOFFSET => Some(Slot::untyped(1, Kinds::SGPR | Kinds::OFF)),
            _ => None,
        }
    }

    fn memory_slot(&self, role: Role) -> Option<Slot> {
        let (info, mods) = (self.opcode.info(), self.mods);
        let buffer = self.opcode.has(Flags::DESCRIPTOR);
        let data = |ty: Type| Slot { ty, dwords: ty.dwords(WaveSize::Wave32), kinds: Kinds::VGPR };
        Some(match (role, info.format) {
            _ if info.class == Class::CacheControl => return None,
            (Role::Dst, _) if info.class == Class::VmemAtomic && !mods.cache.glc => return None,
            // With `tfe`, one more register receives a status.
            (Role::Dst, _) if mods.tfe => Slot::untyped(data(info.dst?).dwords + 1, Kinds::VGPR),
            (Role::Dst, _) => data(info.dst?),
            (DATA, _) => data(*info.src.first()?),
            (DATA1, Format::Ds) => data(*info.src.get(1)?),
            (ADDRESS, _) if self.opcode.has(Flags::NO_ADDRESS) => return None,
            (ADDRESS, Format::Ds) => Slot::untyped(1, Kinds::VGPR),
            (ADDRESS, Format::Scratch) => Slot::untyped(1, Kinds::VGPR | Kinds::OFF),
            (ADDRESS, Format::Global) if self.operand(BASE) != Operand::None => Slot::untyped(1, Kinds::VGPR),
            (ADDRESS, Format::Flat | Format::Global) => Slot::untyped(2, Kinds::VGPR),
            (ADDRESS, _) => match u8::from(mods.idxen) + u8::from(mods.offen) {
                0 => Slot::untyped(0, Kinds::OFF),
                dwords => Slot::untyped(dwords, Kinds::VGPR),
            },
            (BASE, Format::Global) => Slot::untyped(2, Kinds::SGPR | Kinds::OFF),
            (BASE, Format::Scratch) => Slot::untyped(1, Kinds::SGPR | Kinds::OFF),
            (BASE, _) if buffer => Slot::untyped(4, Kinds::SGPR),
            (SOFFSET, _) if buffer => Slot::untyped(1, Kinds::SGPR | Kinds::INLINE),
            _ => return None,
        })
    }
}
