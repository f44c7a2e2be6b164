//! Maps LLVM's opcode names to rows of the opcode table.
//!
//! An LLVM name is the mnemonic of an older chip, followed by suffixes that select a variant, as in
//! `GLOBAL_LOAD_DWORD_SADDR`. The assembler accepts most of the old mnemonics as aliases, and the rest are in
//! [`RENAMED`].

use wavesim_isa::{Class, Opcode, Type};

bitflags::bitflags! {
    /// The meaning of the suffixes of an opcode's name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Variant: u32 {
        const E32 = 1;
        const E64 = 1 << 1;
        const DPP = 1 << 2;
        const TRUE16 = 1 << 3;
        const FAKE16 = 1 << 4;
        const SADDR = 1 << 5;
        const VADDR = 1 << 6;
        const NO_ADDRESS = 1 << 7;
        const OFFEN = 1 << 8;
        const IDXEN = 1 << 9;
        const RETURNS = 1 << 10;
        const SOFFSET = 1 << 11;
        const IMMEDIATE = 1 << 12;
        const TERMINATOR = 1 << 13;
        const SOFT = 1 << 14;
        const TWO_ADDRESS = 1 << 15;
        const EARLY_CLOBBER = 1 << 16;
    }
}

fn variant(word: &str) -> Option<Variant> {
    Some(match word {
        "e32" => Variant::E32,
        "e64" => Variant::E64,
        "dpp" => Variant::DPP,
        "t16" => Variant::TRUE16,
        "fake16" => Variant::FAKE16,
        "SADDR" => Variant::SADDR,
        "SVS" => Variant::SADDR | Variant::VADDR,
        "ST" | "OFFSET" => Variant::NO_ADDRESS,
        "OFFEN" => Variant::OFFEN,
        "IDXEN" => Variant::IDXEN,
        "BOTHEN" => Variant::OFFEN | Variant::IDXEN,
        "RTN" => Variant::RETURNS,
        "SGPR" => Variant::SOFFSET,
        "IMM" => Variant::IMMEDIATE,
        "term" => Variant::TERMINATOR,
        "soft" => Variant::SOFT,
        "twoaddr" => Variant::TWO_ADDRESS,
        "threeaddr" | "ec" => Variant::EARLY_CLOBBER,
        "gfx9" | "gfx11" | "nosdst" | "exact" | "w32" | "w64" | "TIED" | "mode" | "const" | "sideeffects"
        | "pseudo" => Variant::empty(),
        _ => return None,
    })
}

/// The row and the variant that a name such as `GLOBAL_LOAD_DWORD_SADDR` means.
pub(super) fn resolve(name: &str) -> Option<(Opcode, Variant)> {
    if name == "S_TTRACEDATA_IMM" {
        return Some((Opcode::s_ttracedata_imm, Variant::empty()));
    }
    let (mut stem, mut all) = (name, Variant::empty());
    while let Some((rest, found)) = stem.rsplit_once('_').and_then(|(rest, word)| Some((rest, variant(word)?))) {
        (stem, all) = (rest, all | found);
    }
    if stem.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let stem = stem.to_ascii_lowercase();
    let renamed = RENAMED.iter().find(|(old, _)| *old == stem).map(|&(_, opcode)| opcode);
    // The assembler's aliases for these two lead to opcodes with other operands than they have in MIR.
    let alias = || Opcode::from_alias(&stem).filter(|_| !matches!(&*stem, "v_dot4_i32_i8" | "v_dot8_i32_i4"));
    let opcode = renamed.or_else(|| Opcode::from_name(&stem)).or_else(alias)?;
    // A true16 LDS load writes one half, as the d16 form does.
    if opcode.class() == Class::LdsLoad && all.contains(Variant::TRUE16) {
        return Some((opcode.on_half(Type::Lo16)?, all));
    }
    Some((opcode, all))
}

/// The mnemonics that LLVM uses internally, and that the assembler does not accept as aliases.
const RENAMED: [(&str, Opcode); 5] = [
    ("v_add_i16", Opcode::v_add_nc_i16),
    ("v_sub_i16", Opcode::v_sub_nc_i16),
    ("v_addc_u32", Opcode::v_add_co_ci_u32),
    ("v_subb_u32", Opcode::v_sub_co_ci_u32),
    ("v_subbrev_u32", Opcode::v_subrev_co_ci_u32),
];

/// Replaces a pseudo-instruction by the machine instruction that it expands to, if that has the same operands.
pub(super) fn alias(name: &str) -> &str {
    match name {
        "SI_WATERFALL_LOOP" => "S_CBRANCH_EXECNZ",
        "SI_SPILL_S32_TO_VGPR" => "V_WRITELANE_B32",
        "SI_RESTORE_S32_FROM_VGPR" => "V_READLANE_B32",
        "AV_MOV_B32_IMM_PSEUDO" => "V_MOV_B32_e32",
        "V_FMA_MIX_F16_t16" => "V_FMA_MIXLO_F16_t16",
        _ => name,
    }
}
