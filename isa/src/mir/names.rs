//! From LLVM's opcode names to the rows of the opcode table.
//!
//! LLVM keeps the mnemonics of older chips, followed by words that name a variant. Most are renamed
//! by rule; the rest are in [`RENAMED`].

use super::Pseudo;
use crate::Opcode;

bitflags::bitflags! {
    /// What the words after the mnemonic say.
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
    Some((Opcode::from_name(&mnemonic(&stem.to_ascii_lowercase(), all))?, all))
}

fn mnemonic(old: &str, variant: Variant) -> String {
    if let Some((_, new)) = RENAMED.iter().find(|(known, _)| *known == old) {
        return (*new).to_owned();
    }
    let memory = |kind: &str| old.split_once(kind).filter(|(unit, _)| *unit != "ds");
    if let Some((unit, operation)) = memory("_atomic_") {
        return format!("{unit}_atomic_{}", atomic(operation));
    }
    for kind in ["_load_", "_store_"] {
        if let Some((unit, data)) = memory(kind) {
            return format!("{unit}{kind}{}", transfer(data));
        }
    }
    let new = RESPELT.iter().fold(old.to_owned(), |name, (old, new)| name.replacen(old, new, 1));
    // A true16 LDS load writes one half, as the d16 form does.
    if new.starts_with("ds_load") && variant.contains(Variant::TRUE16) { new + "_d16" } else { new }
}

/// `smin_x2` is `min_i64`.
fn atomic(operation: &str) -> String {
    let (operation, bits) = operation.strip_suffix("_x2").map_or((operation, 32), |narrow| (narrow, 64));
    match operation {
        "swap" | "cmpswap" | "and" | "or" | "xor" => format!("{operation}_b{bits}"),
        "add" | "sub" | "csub" | "inc" | "dec" => format!("{operation}_u{bits}"),
        "smin" | "smax" => format!("{}_i{bits}", &operation[1..]),
        "umin" | "umax" => format!("{}_u{bits}", &operation[1..]),
        "fmin" | "fmax" | "fcmpswap" => format!("{}_f{bits}", &operation[1..]),
        _ => operation.to_owned(),
    }
}

/// `ubyte_d16_hi` is `d16_hi_u8`, and `format_d16_xy` is `d16_format_xy`.
fn transfer(data: &str) -> String {
    let (size, rest) = data.split_once('_').unwrap_or((data, ""));
    let size = match size {
        "format" => {
            return data.replace("format_d16_hi", "d16_hi_format").replace("format_d16", "d16_format");
        }
        "byte" => "b8",
        "ubyte" => "u8",
        "sbyte" => "i8",
        "short" => "b16",
        "ushort" => "u16",
        "sshort" => "i16",
        "dword" => "b32",
        "dwordx2" => "b64",
        "dwordx3" => "b96",
        "dwordx4" => "b128",
        "dwordx8" => "b256",
        "dwordx16" => "b512",
        _ => return String::new(),
    };
    if rest.is_empty() { size.to_owned() } else { format!("{rest}_{size}") }
}

/// Parts of names that were respelt, tried in this order.
const RESPELT: [(&str, &str); 17] = [
    ("ds_read2", "ds_load_2addr"),
    ("ds_write2", "ds_store_2addr"),
    ("ds_wrxchg2", "ds_storexchg_2addr"),
    ("ds_read", "ds_load"),
    ("ds_write", "ds_store"),
    ("ds_wrxchg", "ds_storexchg"),
    ("addrst64", "addr_stride64"),
    ("_andn1_", "_and_not0_"),
    ("_andn2_", "_and_not1_"),
    ("_orn1_", "_or_not0_"),
    ("_orn2_", "_or_not1_"),
    ("_ff1_", "_ctz_"),
    ("_tru_", "_t_"),
    ("_legacy_", "_dx9_zero_"),
    ("_pknorm_", "_pk_norm_"),
    ("_pkrtz_", "_pk_rtz_"),
    ("_dot2c_", "_dot2acc_"),
];

const RENAMED: [(&str, &str); 20] = [
    ("s_flbit_i32", "s_cls_i32"),
    ("s_flbit_i32_i64", "s_cls_i32_i64"),
    ("s_flbit_i32_b32", "s_clz_i32_u32"),
    ("s_flbit_i32_b64", "s_clz_i32_u64"),
    ("s_inst_prefetch", "s_set_inst_prefetch_distance"),
    ("v_add_u32", "v_add_nc_u32"),
    ("v_sub_u32", "v_sub_nc_u32"),
    ("v_subrev_u32", "v_subrev_nc_u32"),
    ("v_add_i32", "v_add_nc_i32"),
    ("v_sub_i32", "v_sub_nc_i32"),
    ("v_add_i16", "v_add_nc_i16"),
    ("v_sub_i16", "v_sub_nc_i16"),
    ("v_addc_u32", "v_add_co_ci_u32"),
    ("v_subb_u32", "v_sub_co_ci_u32"),
    ("v_subbrev_u32", "v_subrev_co_ci_u32"),
    ("v_cvt_flr_i32_f32", "v_cvt_floor_i32_f32"),
    ("v_cvt_rpi_i32_f32", "v_cvt_nearest_i32_f32"),
    ("v_ffbh_i32", "v_cls_i32"),
    ("v_ffbh_u32", "v_clz_i32_u32"),
    ("v_ffbl_b32", "v_ctz_i32_b32"),
];

/// Pseudo-instructions that are one real instruction with the same operands.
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

pub(super) fn pseudo(name: &str) -> Option<Pseudo> {
    let vector_spill = |suffix| {
        let bits = name.strip_prefix("SI_SPILL_")?.strip_suffix(suffix)?;
        bits.trim_start_matches('A').strip_prefix('V')?.parse::<u16>().ok()
    };
    Some(match name {
        "COPY" | "S_INVERSE_BALLOT_U32" | "S_INVERSE_BALLOT_U64" => Pseudo::Copy,
        "PHI" => Pseudo::Phi,
        "REG_SEQUENCE" => Pseudo::RegSequence,
        "INSERT_SUBREG" => Pseudo::InsertSubreg,
        "EXTRACT_SUBREG" => Pseudo::ExtractSubreg,
        "SUBREG_TO_REG" => Pseudo::SubregToReg,
        "IMPLICIT_DEF" | "INIT_UNDEF" => Pseudo::ImplicitDef,
        "KILL"
        | "FAKE_USE"
        | "LIFETIME_START"
        | "LIFETIME_END"
        | "SI_MASKED_UNREACHABLE"
        | "IGLP_OPT"
        | "SCHED_GROUP_BARRIER"
        | "S_WAITCNT_lds_direct"
        | "ADJCALLSTACKUP"
        | "ADJCALLSTACKDOWN" => Pseudo::Marker,
        "WAVE_BARRIER" | "SCHED_BARRIER" | "MEMBARRIER" => Pseudo::Boundary,
        "SI_IF" => Pseudo::If,
        "SI_ELSE" => Pseudo::Else,
        "SI_IF_BREAK" => Pseudo::IfBreak,
        "SI_LOOP" => Pseudo::Loop,
        "SI_END_CF" => Pseudo::EndCf,
        "SI_RETURN" | "SI_RETURN_TO_EPILOG" | "S_SETPC_B64_return" => Pseudo::Return,
        "SI_CALL" => Pseudo::Call,
        "SI_PC_ADD_REL_OFFSET" => Pseudo::Address,
        "ATOMIC_FENCE" => Pseudo::Fence,
        "V_MOV_B64_PSEUDO" | "S_MOV_B64_IMM_PSEUDO" | "AV_MOV_B64_IMM_PSEUDO" => Pseudo::Move64,
        _ if name.get(1..).is_some_and(|rest| rest.starts_with("_INDIRECT_REG_WRITE_MOVREL_B32_V")) => {
            Pseudo::IndexedWrite
        }
        _ if vector_spill("_SAVE").is_some() => Pseudo::Spill,
        _ if vector_spill("_RESTORE").is_some() => Pseudo::Reload,
        _ => return None,
    })
}
