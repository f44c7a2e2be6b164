//! The operands of MIR.

use wavesim_isa::Reg;

use super::{Register, Span, VReg};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RegFlags: u8 {
        const DEF = 1;
        const IMPLICIT = 1 << 1;
        /// On a use, the value does not matter. On the definition of a subregister, the register's other lanes hold no
        /// value.
        const UNDEF = 1 << 2;
        const DEAD = 1 << 3;
        const KILLED = 1 << 4;
        /// The result may be written before all sources have been read, so it cannot share a register with them.
        const EARLY_CLOBBER = 1 << 5;
        const RENAMABLE = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegOperand {
    pub register: Register,
    /// The subregister index. Only a virtual register can have one.
    pub sub: Option<Span>,
    pub flags: RegFlags,
}

impl RegOperand {
    pub fn is_def(&self) -> bool {
        self.flags.contains(RegFlags::DEF)
    }

    pub fn is_implicit(&self) -> bool {
        self.flags.contains(RegFlags::IMPLICIT)
    }

    pub fn is_undef(&self) -> bool {
        self.flags.contains(RegFlags::UNDEF)
    }

    /// Whether it is a source whose value matters.
    pub fn is_read(&self) -> bool {
        !self.flags.intersects(RegFlags::DEF | RegFlags::UNDEF)
    }

    /// The same register with exactly these flags.
    pub fn with(self, flags: RegFlags) -> RegOperand {
        RegOperand { flags, ..self }
    }

    pub fn as_def(self) -> RegOperand {
        self.with(RegFlags::DEF)
    }

    /// The same register as an explicit source. A source that was `undef` stays so.
    pub fn as_use(self) -> RegOperand {
        self.with(if self.is_def() { RegFlags::empty() } else { self.flags & RegFlags::UNDEF })
    }

    /// Whether both operands name the same register and subregister, whatever their flags.
    pub fn same_place(&self, other: &RegOperand) -> bool {
        (self.register, self.sub) == (other.register, other.sub)
    }
}

impl From<Register> for RegOperand {
    fn from(register: Register) -> Self {
        RegOperand { register, sub: None, flags: RegFlags::empty() }
    }
}

impl From<VReg> for RegOperand {
    fn from(vreg: VReg) -> Self {
        Register::Virtual(vreg).into()
    }
}

impl From<Reg> for RegOperand {
    fn from(reg: Reg) -> Self {
        Register::Physical(reg).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(RegOperand),
    Imm(i64),
    /// An index into [`Function::blocks`](super::Function::blocks).
    Block(usize),
    /// A subregister index as an operand of its own, such as `%subreg.sub0`.
    SubIndex(Span),
    /// The address of the stack object with this id.
    Stack(u32),
    /// A symbol, a register mask or a string, as it was written.
    Other(String),
}

/// An operand such as `target-flags(amdgpu-rel32-lo) @table + 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub offset: i64,
    pub part: SymbolPart,
    /// Whether the operand refers to the symbol's entry in the global offset table, and not to the symbol itself.
    pub indirect: bool,
}

/// Which part of a symbol's address an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolPart {
    Whole,
    /// The low 32 bits of the PC-relative offset.
    Low,
    /// The high 32 bits of the PC-relative offset.
    High,
}

impl Operand {
    pub fn symbol(&self) -> Option<Symbol<'_>> {
        let Operand::Other(text) = self else { return None };
        let (flags, rest) = text.split_once('@')?;
        let part = match flags.trim_end() {
            "" => SymbolPart::Whole,
            flags if flags.ends_with("rel32-lo)") => SymbolPart::Low,
            flags if flags.ends_with("rel32-hi)") => SymbolPart::High,
            _ => return None,
        };
        let (name, offset) = crate::text::split_outside(rest, " ").unwrap_or((rest, "0"));
        let offset = offset.replace(' ', "").parse::<i32>().ok()?.into();
        Some(Symbol { name: name.trim_matches('"'), offset, part, indirect: flags.contains("gotpcrel") })
    }

    pub fn reg(&self) -> Option<&RegOperand> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    pub fn reg_mut(&mut self) -> Option<&mut RegOperand> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    pub fn imm(&self) -> Option<i64> {
        if let Operand::Imm(value) = self { Some(*value) } else { None }
    }

    pub fn block(&self) -> Option<usize> {
        if let Operand::Block(index) = self { Some(*index) } else { None }
    }
}

impl From<RegOperand> for Operand {
    fn from(reg: RegOperand) -> Self {
        Operand::Reg(reg)
    }
}
