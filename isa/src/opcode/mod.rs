//! Opcodes, and what the table says about each.

use crate::WaveSize;

/// Expands the table into the `Opcode` enum and one `OpcodeInfo` for each variant.
macro_rules! opcodes {
    ($($format:ident($requires:expr) {
        $($code:literal $name:ident($($src:ident),*) $(-> $dst:ident)?: $class:ident
            $(, $family:ident $(($($detail:tt)*))?)?
            $([$($flag:ident)*])?;)*
    })*) => {
        /// An operation, whatever its encoding. Variants are spelt as in assembly.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Opcode { $($($name,)*)* }

        pub(super) static ROWS: &[OpcodeInfo] = &[$($(OpcodeInfo {
            opcode: Opcode::$name,
            name: stringify!($name),
            format: Format::$format,
            code: $code,
            src: &[$(Type::$src),*],
            dst: [$(Some(Type::$dst),)? None][0],
            class: Class::$class,
            family: [$(Family::$family $(($($detail)*))?,)? Family::None][0],
            flags: Flags::empty()$($(.union(Flags::$flag))*)?,
            requires: $requires,
        },)*)*];
    };
}

mod aliases;
mod family;
mod forms;
mod table;
pub use family::{Family, Relation, Update};
pub use table::Opcode;

/// One row of the opcode table.
#[derive(Debug)]
pub struct OpcodeInfo {
    pub opcode: Opcode,
    pub name: &'static str,
    pub format: Format,
    /// The opcode's number within its format.
    pub code: u16,
    pub src: &'static [Type],
    pub dst: Option<Type>,
    pub class: Class,
    pub family: Family,
    pub flags: Flags,
    /// What a chip needs in order to have this opcode.
    pub requires: Feature,
}

impl Opcode {
    pub fn info(self) -> &'static OpcodeInfo {
        &table::ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn class(self) -> Class {
        self.info().class
    }

    pub fn format(self) -> Format {
        self.info().format
    }

    /// Whether the opcode has any of `flags`.
    pub fn has(self, flags: Flags) -> bool {
        self.info().flags.intersects(flags)
    }

    /// Whether it is one of the waits of gfx12, which assembly text may use on any chip.
    pub fn is_split_wait(self) -> bool {
        self.info().requires == Feature::SPLIT_WAITS
    }

    pub fn all() -> impl Iterator<Item = Opcode> {
        table::ROWS.iter().map(|row| row.opcode)
    }

    /// The opcode with this mnemonic, given without `_e32`, `_e64` or `_dpp`.
    pub fn from_name(name: &str) -> Option<Opcode> {
        use std::{collections::HashMap, sync::LazyLock};
        static BY_NAME: LazyLock<HashMap<&str, Opcode>> =
            LazyLock::new(|| Opcode::all().map(|op| (op.name(), op)).collect());
        BY_NAME.get(name).copied()
    }

    /// The opcode with this number in its native format.
    pub(crate) fn from_code(format: Format, code: u32) -> Option<Opcode> {
        static BY_CODE: [[Option<Opcode>; 1024]; Format::Exp as usize + 1] = {
            let mut by_code = [[None; 1024]; Format::Exp as usize + 1];
            let mut at = 0;
            while at < table::ROWS.len() {
                let row = &table::ROWS[at];
                by_code[row.format as usize][row.code as usize] = Some(row.opcode);
                at += 1;
            }
            by_code
        };
        *BY_CODE[format as usize].get(code as usize)?
    }
}

/// An opcode's native encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    /// Exists only as half of a dual-issue pair.
    Vopd,
    Ds,
    Flat,
    Global,
    Scratch,
    Mubuf,
    Mtbuf,
    Vinterp,
    Ldsdir,
    Mimg,
    Exp,
}

/// What an operand holds. It decides the register count and the meaning of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    B16,
    B32,
    B64,
    /// As `B64`, but a literal is sign-extended.
    I64,
    B96,
    B128,
    B256,
    B512,
    F16,
    Bf16,
    F32,
    F64,
    PkB16,
    PkF16,
    PkBf16,
    /// An f16 in an SGPR, for which llvm-mc encodes a constant as if the operand had 32 bits.
    WordF16,
    /// An f32 or an f16, as `op_sel_hi` says (`v_fma_mix*`).
    Mixed,
    /// The low half of a VGPR, fixed by the opcode.
    Lo16,
    /// The high half of a VGPR, fixed by the opcode.
    Hi16,
    /// A bit for each lane, in scalar registers.
    Mask,
    /// The C or D matrix of a WMMA.
    Acc,
}

impl Type {
    /// How many registers an operand of this type spans.
    pub fn dwords(self, wave: WaveSize) -> u8 {
        match self {
            Type::B64 | Type::I64 | Type::F64 => 2,
            Type::B96 => 3,
            Type::B128 => 4,
            Type::B256 => 8,
            Type::B512 => 16,
            Type::Mask => wave.halves() as u8,
            Type::Acc => 8 / wave.halves() as u8,
            _ => 1,
        }
    }

    pub fn is_16_bit(self) -> bool {
        matches!(self, Type::B16 | Type::F16 | Type::Bf16 | Type::Lo16 | Type::Hi16)
    }

    /// Whether the instruction, rather than the opcode, says which half of a VGPR is meant.
    pub(crate) fn picks_half(self) -> bool {
        matches!(self, Type::B16 | Type::F16 | Type::Bf16)
    }

    pub fn is_float(self) -> bool {
        use Type::*;
        matches!(self, F16 | Bf16 | F32 | F64 | PkF16 | PkBf16 | WordF16 | Mixed)
    }
}

/// The kind of work, as timing and hazards see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Salu,
    SaluMul,
    SaluFloat,
    Branch,
    /// `s_nop`, `s_clause`, `s_delay_alu`, mode changes and the like: no unit executes them.
    Control,
    Wait,
    Barrier,
    Message,
    End,
    ScalarLoad,
    CacheControl,
    Valu,
    /// Shifts and bit-field extracts of up to 32 bits.
    ValuShift,
    /// 64-bit shifts and integer compares.
    Valu64,
    /// Quarter-rate integer multiplies.
    ValuMul,
    Trans,
    Double,
    TransDouble,
    Wmma,
    LdsLoad,
    LdsStore,
    LdsAtomic,
    /// Goes through the LDS crossbar without touching its memory.
    LdsPermute,
    VmemLoad,
    VmemStore,
    VmemAtomic,
    /// Images, exports, interpolation, GDS and subvector loops: decoded and printed, never executed.
    Graphics,
}

impl Class {
    pub fn is_valu(self) -> bool {
        use Class::*;
        matches!(self, Valu | ValuShift | Valu64 | ValuMul | Trans | Double | TransDouble | Wmma)
    }

    pub fn is_salu(self) -> bool {
        matches!(self, Class::Salu | Class::SaluMul | Class::SaluFloat)
    }

    pub fn is_transcendental(self) -> bool {
        matches!(self, Class::Trans | Class::TransDouble)
    }

    pub fn is_lds(self) -> bool {
        matches!(self, Class::LdsLoad | Class::LdsStore | Class::LdsAtomic | Class::LdsPermute)
    }

    /// Whether it is a global, flat, scratch or buffer access.
    pub fn is_vmem(self) -> bool {
        matches!(self, Class::VmemLoad | Class::VmemStore | Class::VmemAtomic)
    }

    /// Whether it is a store or an atomic.
    pub fn writes_memory(self) -> bool {
        matches!(self, Class::LdsStore | Class::LdsAtomic | Class::VmemStore | Class::VmemAtomic)
    }

    pub fn is_memory(self) -> bool {
        self.is_lds() || self.is_vmem() || self == Class::ScalarLoad
    }
}

bitflags::bitflags! {
    /// What an opcode does beyond its listed operands.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u32 {
        const READS_SCC = 1;
        const WRITES_SCC = 1 << 1;
        const READS_VCC = 1 << 2;
        const READS_M0 = 1 << 3;
        /// A scalar instruction that reads EXEC unasked. Vector instructions always do.
        const READS_EXEC = 1 << 4;
        const WRITES_EXEC = 1 << 5;
        /// Accumulates into the destination, or keeps some of it.
        const READS_DST = 1 << 6;
        const WRITES_SRC0 = 1 << 7;
        /// Has a second, lane-mask destination.
        const CARRY_OUT = 1 << 8;
        /// A vector instruction whose destination is a plain SGPR.
        const SCALAR_DST = 1 << 9;
        /// M0 is added to a register number, so the registers touched are not known statically.
        const RELATIVE = 1 << 10;
        /// A VOP1 or VOP2 opcode that has no VOP3 form.
        const SHORT_ONLY = 1 << 11;
        /// Its scalar base is a 128-bit buffer descriptor.
        const DESCRIPTOR = 1 << 12;
        /// A memory instruction that has no address VGPR.
        const NO_ADDRESS = 1 << 13;
        const TWO_ADDRESSES = 1 << 14;
        const STRIDE64 = 1 << 15;
        /// An integer operation that takes `clamp`.
        const INTEGER_CLAMP = 1 << 16;
        /// Has no DPP form, though its operands are narrow enough for one.
        const NO_DPP = 1 << 17;
        /// `src[0]` must be a VGPR.
        const VGPR_SRC0 = 1 << 18;
        /// It takes its integers as signed, in a way that shows: it orders, converts, widens or sign-extends them.
        const SIGNED = 1 << 19;
        /// The 16-bit constant of this SOPK opcode is extended with zeros, and not with its sign.
        const UNSIGNED_IMM = 1 << 20;
        /// A VOP2 opcode whose first two sources can change places.
        const COMMUTES = 1 << 21;
        /// Both halves of the dual-issue ALU can execute it, so a wave64 needs only one pass.
        const ONE_PASS = 1 << 22;
        /// Each component of this formatted access takes 16 bits of a VGPR.
        const D16 = 1 << 23;
        // The rest say what the address of an image instruction holds besides its coordinates.
        /// A mip level, a level of detail, or a limit on it.
        const LOD = 1 << 24;
        const LOD_BIAS = 1 << 25;
        const GRADIENTS = 1 << 26;
        /// The gradients are packed two to a dword.
        const D16_GRADIENTS = 1 << 27;
        const TEXEL_OFFSET = 1 << 28;
        const DEPTH_COMPARE = 1 << 29;
    }
}

bitflags::bitflags! {
    /// The parts of the instruction set that not every chip has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Feature: u8 {
        /// Floating-point arithmetic, conversions and compares on the scalar ALU.
        const SALU_FLOAT = 1;
        /// The second source of a DPP instruction may be an SGPR or an inline constant.
        const DPP_SCALAR_SRC1 = 1 << 1;
        /// The waits of gfx12, which has a counter for each kind of memory operation. Assembly text may use them on
        /// any chip, so that a report from gfx12 can be tried as it stands; they then wait on the counters it has.
        const SPLIT_WAITS = 1 << 2;
    }
}
