//! The pseudo-instructions that the back end knows.

/// An instruction that the back end has to lower or remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pseudo {
    Copy,
    Phi,
    RegSequence,
    InsertSubreg,
    ExtractSubreg,
    SubregToReg,
    ImplicitDef,
    /// `KILL` and its like, which emit no code but may keep registers alive.
    Marker,
    /// A scheduling barrier such as `WAVE_BARRIER`, which emits no code.
    Boundary,
    /// `SI_IF`. This and the next four are structured control flow, which becomes operations on EXEC.
    If,
    Else,
    IfBreak,
    Loop,
    EndCf,
    Call,
    Return,
    /// `SI_PC_ADD_REL_OFFSET`, which computes the address of a symbol.
    Address,
    Fence,
    /// A 64-bit move that may take two instructions.
    Move64,
    /// `*_INDIRECT_REG_WRITE_MOVREL_*`, which replaces the element of a tuple that M0 selects.
    IndexedWrite,
    /// `SI_SPILL_V*_SAVE`, which stores VGPRs to a stack object.
    Spill,
    /// `SI_SPILL_V*_RESTORE`, which loads them again.
    Reload,
}

impl Pseudo {
    pub(super) fn from_name(name: &str) -> Option<Pseudo> {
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
}
