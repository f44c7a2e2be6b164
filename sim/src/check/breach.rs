//! The evidence of a finding: what exactly was wrong, as values. `reports` turns it into words.

use std::ops::Range;

use wavesim_isa::{DualViolation, Opcode, Reg};

use super::rule::Rule;

/// One way of breaking a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breach {
    /// `operand` is touched while a load into `loaded` may be pending.
    PendingLoad {
        clash: Clash,
        operand: Reg,
        loaded: Reg,
        is_scalar_load: bool,
        needed: NeededWait,
    },
    /// The static check found an LDS access that may be pending at a barrier.
    PendingAtBarrier {
        needed: NeededWait,
    },
    /// A scratch store may be pending when the VGPRs are released. A wait for this `vscnt` would cover it.
    PendingAtDealloc {
        vscnt: u8,
    },
    DeallocNotLast,
    DeallocWithoutNop,
    /// `between` VALU instructions lie between a transcendental and the use of its `result`, where `needed` should.
    TransUse {
        result: Reg,
        between: u8,
        needed: u8,
    },
    /// The registers were written just before and just after a change of EXEC.
    PartialForwarding {
        before_exec: Reg,
        after_exec: Reg,
    },
    /// The write over a lane mask is outstanding on `counter`.
    MaskWrite {
        mask: Reg,
        counter: Counter,
    },
    CmpxPermlane {
        permlane: Opcode,
    },
    /// `matrix` is `'A'` or `'B'`, and overlaps the previous WMMA's `result`.
    WmmaChain {
        matrix: char,
        result: Reg,
    },
    Vopd(DualViolation),
    ScalarOperands {
        count: u32,
        limit: u32,
    },
    Clause {
        length: usize,
        intruder: Opcode,
    },
    MadOverlap {
        result: Reg,
        factor: Reg,
    },
    RegisterRange {
        vgpr: Reg,
        declared: u32,
    },
    NegativeScratchRegister {
        lane: usize,
    },
    NegativeScalarOffset,
    ScratchSwizzle {
        lane: usize,
        base: Reg,
    },
    OutOfRange {
        lane: usize,
        access: AccessKind,
        space: LocalSpace,
        address: u64,
        allocated: u32,
    },
    /// Two accesses to `address` may be performed in either order, and one of them changes it.
    Race {
        address: u64,
        later: Accessor,
        earlier: Accessor,
        gap: Gap,
        /// The later wave's workgroup has invalidated a cache since the earlier access, so it expects other waves' data.
        is_acquired: bool,
    },
    /// The write is complete, and `cache` may still give the reader what was there before. A poll may then never end.
    StaleCache {
        address: u64,
        cache: Cache,
        reader: Accessor,
        writer: Accessor,
        is_poll: bool,
    },
    /// Two waves each store and then read what the other stores, and this load may overtake its own wave's store.
    StoreBuffering,
    /// `source` is absent if the value could not be traced.
    UnsetData {
        sink: Sink,
        lane: Option<u32>,
        source: Option<UnsetPlace>,
    },
    ScratchNotEnabled,
    /// `axis` is 1 for y and 2 for z.
    WorkItemIdNotEnabled {
        axis: u8,
    },
    /// These bytes of the arguments are read, and only `declared` exist.
    ArgumentsOverrun {
        bytes: Range<u64>,
        declared: u64,
    },
    /// A function returns with this not as it was at the entry.
    NotRestored(Preserved),
    ArgumentBeforeWait {
        argument: Reg,
    },
    /// `loaded` is absent for an LDS access that has no result.
    PendingAtReturn {
        loaded: Option<Reg>,
        needed: NeededWait,
    },
    /// `stall_cycles` are those spent at the wait in a timed run. They bound what the weaker counts would win, since
    /// those may stall too, and so may a later wait.
    StrongWait {
        slacks: Vec<Slack>,
        stall_cycles: Option<u64>,
    },
}

/// How an instruction meets a register that a pending load will fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clash {
    Read,
    Overwritten,
    /// It uses the other half of the VGPR that a 16-bit load fills.
    OtherHalf,
}

/// Something that a function must leave as it found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preserved {
    /// A callee-saved register, which may be the stack pointer or half of the return address.
    Register(Reg),
    /// The lanes of a VGPR that were inactive at the entry.
    InactiveLanes(Reg),
    Exec,
    Mode,
}

/// The weakest `s_waitcnt` that would cure a breach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeededWait {
    pub vmcnt: Option<u8>,
    pub lgkmcnt: Option<u8>,
}

/// A memory counter, or a field of `s_waitcnt_depctr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    Vmcnt,
    Vscnt,
    Lgkmcnt,
    Dscnt,
    Kmcnt,
    VaVdst,
    VaSdst,
    VaVcc,
    SaSdst,
}

/// How much weaker one count of a wait could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slack {
    pub counter: Counter,
    pub count: u8,
    /// Absent if nothing needs this counter here.
    pub weakest: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Load,
    Store,
    Atomic,
}

/// The address spaces whose size the launch fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalSpace {
    Lds,
    Scratch,
}

/// One party to a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// Absent in LDS, which only one workgroup can reach.
    pub group: Option<u64>,
    pub wave: usize,
    pub access: AccessKind,
    /// A wait on this counter proves the access complete.
    pub counter: Counter,
}

impl Accessor {
    pub fn is_in_lds(self) -> bool {
        self.group.is_none()
    }
}

/// What is missing between the two accesses of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No barrier, flag or atomic lies between them.
    Unordered,
    /// A barrier does, and the earlier access was not waited for at it.
    PendingAtBarrier,
    /// A flag or an atomic does, and the earlier access was not waited for before it.
    PendingAtRelease,
}

/// A cache that does not see the writes of waves that do not share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cache {
    /// One for each CU.
    L0,
    /// One for each shader array.
    Gl1,
    /// One for each WGP. No vector store goes through it.
    Scalar,
}

/// What happened when the dispatch was run with the order, or the stale value, that a finding allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    Fault,
    /// The first dword of global memory that ended up different.
    Memory {
        address: u64,
        usual: u32,
        provoked: u32,
    },
    /// Code that is not a kernel left other values in its registers or in LDS.
    RegistersOrLds,
}

/// What an unset value decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    StoredValue,
    Address,
    /// Which lanes make an access.
    Lanes,
    Branch,
}

/// Where an unset value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnsetPlace {
    Register(Reg),
    Scc,
    Lds(u64),
    Scratch(u64),
}

/// Why a breach is only a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// Inputs that wavesim chose may have steered the access.
    MadeUpInputs,
    /// Neither the user nor the kernel gave the size of the workgroup.
    GuessedBlock,
    /// The user did not give the number of workgroups, and the kernel may be meant for one.
    GuessedGrid,
    /// The static check does not know which memory a flat access goes to.
    FlatAddressUnknown,
    /// In this run the flat access went to the memory whose counter was waited for.
    FlatAddressElsewhere,
    NoLaneActive,
    /// The path is taken only when EXEC is zero.
    OnlyWithoutLanes,
    /// The static check does not know which register an indexed move means.
    IndexUnknown,
    /// The static check has no addresses, so it cannot tell whether another wave touches the same bytes.
    AddressesUnknown,
    /// The load may be polling a flag, which makes it an atomic access and no race.
    MayBePolling,
    /// The accesses may be relaxed atomic ones, which are plain instructions and may race.
    MayBeRelaxed,
    /// The accesses look like those to a flag, and the other order changed no output.
    NoEffectShown,
    /// A call or a return lies within the hazard's window.
    AcrossCall,
    /// LLVM's hazard recogniser looks only at the latest write of each operand, and would not count this one.
    LlvmDisagrees,
    /// Mesa takes a VALU read of another SGPR to end the hazard.
    MesaDisagrees,
    /// A later write or memory instruction may have waited for the write.
    MayHaveBeenWaitedFor,
    /// The VGPR is past the descriptor's count, but within the block that the count is rounded up to.
    WithinLastBlock,
    /// Breaking the rule is not known to change a result.
    NoKnownEffect,
    /// The hardware fault is real, and its exact trigger is not public.
    TriggerUnknown,
    /// No signature gives the convention, and the register is callee-saved in the default one but not in `amdgpu_gfx`.
    ConventionUnknown,
    /// Setting MODE for the caller may be the function's purpose, as with `llvm.set.rounding`.
    ModeMayBeMeant,
    /// Both sides of a comparison lack the wait at a function's entry.
    NeitherSideWaits,
    /// The sides are two builds of one IR, which leaves the value undefined.
    UndefinedInIr,
}

impl Doubt {
    /// Whether the doubt goes away once the launch is known to be one that the kernel is meant for.
    pub fn is_about_launch(self) -> bool {
        matches!(self, Doubt::MadeUpInputs | Doubt::GuessedBlock | Doubt::GuessedGrid)
    }
}

impl Counter {
    /// As assembly spells it.
    pub fn name(self) -> &'static str {
        match self {
            Counter::Vmcnt => "vmcnt",
            Counter::Vscnt => "vscnt",
            Counter::Lgkmcnt => "lgkmcnt",
            Counter::Dscnt => "dscnt",
            Counter::Kmcnt => "kmcnt",
            Counter::VaVdst => "va_vdst",
            Counter::VaSdst => "va_sdst",
            Counter::VaVcc => "va_vcc",
            Counter::SaSdst => "sa_sdst",
        }
    }
}

impl Breach {
    pub fn rule(&self) -> Rule {
        match self {
            Breach::PendingLoad { clash: Clash::Read, .. } => Rule::MissingWait,
            Breach::PendingLoad { clash: Clash::Overwritten, .. } => Rule::OverwrittenLoad,
            Breach::PendingLoad { clash: Clash::OtherHalf, .. } => Rule::D16OtherHalf,
            Breach::PendingAtBarrier { .. } => Rule::BarrierWait,
            Breach::PendingAtDealloc { .. } => Rule::DeallocScratch,
            Breach::DeallocNotLast => Rule::DeallocNotLast,
            Breach::DeallocWithoutNop => Rule::DeallocNop,
            Breach::TransUse { .. } => Rule::TransUse,
            Breach::PartialForwarding { .. } => Rule::PartialForwarding,
            Breach::MaskWrite { .. } => Rule::MaskWrite,
            Breach::CmpxPermlane { .. } => Rule::CmpxPermlane,
            Breach::WmmaChain { .. } => Rule::WmmaChain,
            Breach::Vopd(_) => Rule::Vopd,
            Breach::ScalarOperands { .. } => Rule::ScalarOperands,
            Breach::Clause { .. } => Rule::Clause,
            Breach::MadOverlap { .. } => Rule::MadOverlap,
            Breach::RegisterRange { .. } => Rule::RegisterRange,
            Breach::NegativeScratchRegister { .. } | Breach::NegativeScalarOffset => Rule::NegativeOffset,
            Breach::ScratchSwizzle { .. } => Rule::ScratchSwizzle,
            Breach::OutOfRange { .. } => Rule::OutOfRange,
            Breach::Race { later, .. } if !later.is_in_lds() => Rule::GlobalRace,
            Breach::Race { gap: Gap::PendingAtBarrier, .. } => Rule::BarrierWait,
            Breach::Race { .. } => Rule::LdsRace,
            Breach::StaleCache { .. } => Rule::StaleCache,
            Breach::StoreBuffering => Rule::StoreBuffering,
            Breach::UnsetData { .. } => Rule::UnsetData,
            Breach::ScratchNotEnabled | Breach::WorkItemIdNotEnabled { .. } | Breach::ArgumentsOverrun { .. } => {
                Rule::Descriptor
            }
            Breach::NotRestored(_) => Rule::NotRestored,
            Breach::ArgumentBeforeWait { .. } => Rule::EntryWait,
            Breach::PendingAtReturn { .. } => Rule::ReturnWait,
            Breach::StrongWait { .. } => Rule::StrongWait,
        }
    }

    /// Whether inputs or a launch that the kernel was never meant for are enough to cause it. Where half of a release
    /// and acquire is there, the waves are meant to share the data, and the other half is missing on any inputs.
    pub fn depends_on_inputs(&self) -> bool {
        match self {
            Breach::Race { gap: Gap::Unordered, .. } => true,
            Breach::Race { later, is_acquired, .. } => !later.is_in_lds() && !is_acquired,
            Breach::StaleCache { cache, is_poll, .. } => *cache == Cache::Scalar && !is_poll,
            _ => matches!(self.rule(), Rule::UnsetData | Rule::OutOfRange | Rule::NegativeOffset),
        }
    }

    /// The register that the breach is about, if there is one.
    pub fn register(&self) -> Option<Reg> {
        match *self {
            Breach::PendingLoad { operand: reg, .. }
            | Breach::TransUse { result: reg, .. }
            | Breach::PartialForwarding { before_exec: reg, .. }
            | Breach::MaskWrite { mask: reg, .. }
            | Breach::WmmaChain { result: reg, .. }
            | Breach::MadOverlap { factor: reg, .. }
            | Breach::RegisterRange { vgpr: reg, .. }
            | Breach::ScratchSwizzle { base: reg, .. }
            | Breach::NotRestored(Preserved::Register(reg) | Preserved::InactiveLanes(reg))
            | Breach::ArgumentBeforeWait { argument: reg, .. }
            | Breach::PendingAtReturn { loaded: Some(reg), .. }
            | Breach::UnsetData { source: Some(UnsetPlace::Register(reg)), .. } => Some(reg),
            _ => None,
        }
    }

    /// The counter on which a wait is missing or too strong, if there is one.
    pub fn counter(&self) -> Option<Counter> {
        Some(match self {
            Breach::PendingLoad { needed: NeededWait { vmcnt: Some(_), .. }, .. } => Counter::Vmcnt,
            Breach::PendingLoad { .. } | Breach::PendingAtBarrier { .. } => Counter::Lgkmcnt,
            Breach::Race { earlier, gap: Gap::PendingAtBarrier | Gap::PendingAtRelease, .. } => earlier.counter,
            Breach::PendingAtDealloc { .. } | Breach::StoreBuffering => Counter::Vscnt,
            Breach::TransUse { .. } | Breach::PartialForwarding { .. } => Counter::VaVdst,
            Breach::MaskWrite { counter, .. } => *counter,
            Breach::StrongWait { slacks, .. } => slacks.first()?.counter,
            _ => return None,
        })
    }
}
