//! Findings in words.

use wavesim_compare::inputs::Inputs;
use wavesim_isa::{CallingConvention, File};
use wavesim_sim::check::{
    AccessKind, Accessor, Breach, Cache, Clash, Counter, Doubt, Effect, Finding, Gap, LocalSpace, NeededWait,
    Preserved, Rule, Sink, Slack, UnsetPlace,
};

const DRAIN: &str = "put `s_waitcnt_depctr depctr_va_vdst(0)` before this instruction";

/// What is wrong, in one line that names no place. A warning ends with the reason for the doubt.
pub fn message(finding: &Finding) -> String {
    let breach = match finding.more_pairs {
        0 => describe(&finding.breach),
        1 => format!("{}; one more pair of instructions conflicts for the same cause", describe(&finding.breach)),
        more => format!("{}; {more} more pairs of instructions conflict for the same cause", describe(&finding.breach)),
    };
    finding.doubt.map_or_else(|| breach.clone(), |doubt| format!("{breach} ({})", reason(doubt)))
}

/// The buffer that a race or a stale read is about, and the offset in it.
pub fn argument<'a>(finding: &Finding, inputs: &'a Inputs) -> Option<(&'a str, i64)> {
    let address = match finding.breach {
        Breach::Race { address, later, .. } if !later.is_in_lds() => address,
        Breach::StaleCache { address, .. } => address,
        _ => return None,
    };
    inputs.buffer_at(address).map(|buffer| (&*buffer.label, address.wrapping_sub(buffer.address) as i64))
}

/// What would put it right. Advice has no cure, since nothing is wrong.
pub fn cure(finding: &Finding) -> Option<String> {
    Some(match &finding.breach {
        Breach::PendingLoad { needed, .. } | Breach::PendingAtBarrier { needed } => wait_before(*needed),
        Breach::PendingAtDealloc { vscnt } => {
            format!("put `s_waitcnt_vscnt null, {vscnt}` before the s_nop, or drop the message")
        }
        Breach::DeallocNotLast => "move the message and its s_nop to just before s_endpgm".into(),
        Breach::DeallocWithoutNop => "put `s_nop 0` before this instruction".into(),
        Breach::TransUse { .. } => format!("{DRAIN}; s_delay_alu and s_nop do not help"),
        Breach::PartialForwarding { .. } => DRAIN.into(),
        Breach::MaskWrite { counter, .. } => {
            format!("put `s_waitcnt_depctr depctr_{}(0)` after the write", counter.name())
        }
        Breach::CmpxPermlane { .. } => "put a VALU instruction, such as `v_mov_b32 v0, v0`, between them".into(),
        Breach::WmmaChain { .. } => "put `v_nop` before this instruction".into(),
        Breach::Vopd(_) => "issue the two halves separately".into(),
        Breach::ScalarOperands { .. } => "move one of them to a VGPR first".into(),
        Breach::Clause { .. } => "shorten or remove the s_clause".into(),
        Breach::MadOverlap { .. } => "give the result registers of its own".into(),
        Breach::RegisterRange { vgpr, .. } => {
            format!("raise .amdhsa_next_free_vgpr to at least {}", u32::from(vgpr.first) + 1)
        }
        Breach::NegativeScratchRegister { .. } => "add the parts in one register, and use that alone".into(),
        Breach::NegativeScalarOffset => "add the offset to the base address first".into(),
        Breach::ScratchSwizzle { .. } => "add the offsets in a VGPR, and use that alone".into(),
        Breach::OutOfRange { space, .. } => {
            let option = if *space == LocalSpace::Lds { "--lds" } else { "--scratch" };
            format!("correct the address, or allocate more in the descriptor or with {option}")
        }
        Breach::Race { later, gap: Gap::Unordered, .. } if later.is_in_lds() => {
            "put `s_waitcnt lgkmcnt(0)` and `s_barrier` between the two".into()
        }
        Breach::Race { gap: Gap::Unordered, .. } => {
            "give each its own bytes, or order them by barrier or atomic".into()
        }
        Breach::Race { earlier, gap: Gap::PendingAtBarrier, .. } => {
            format!("put `{}` before the s_barrier", wait_for_all(earlier.counter))
        }
        Breach::Race { earlier, gap: Gap::PendingAtRelease, .. } => {
            format!("put `{}` before the other wave's signal", wait_for_all(earlier.counter))
        }
        Breach::StaleCache { cache: Cache::Scalar, .. } => {
            "use a vector load, or put `s_dcache_inv` between the synchronisation and this load".into()
        }
        Breach::StaleCache { is_poll: true, .. } => "give the load `glc`".into(),
        Breach::StaleCache { cache, .. } => {
            let invalidation = if *cache == Cache::L0 { "buffer_gl0_inv" } else { "buffer_gl1_inv" };
            format!("put `{invalidation}` after the barrier, or after the wait for the flag or atomic")
        }
        Breach::StoreBuffering => "put `s_waitcnt_vscnt null, 0` before this instruction".into(),
        Breach::UnsetData { .. } => "write it first, in every lane that uses it".into(),
        Breach::ScratchNotEnabled => "set .amdhsa_enable_private_segment to 1".into(),
        Breach::WorkItemIdNotEnabled { axis } => format!("raise .amdhsa_system_vgpr_workitem_id to {axis}"),
        Breach::ArgumentsOverrun { .. } => {
            "correct the offset, or raise .amdhsa_kernarg_size and .kernarg_segment_size".into()
        }
        Breach::NotRestored(Preserved::InactiveLanes(_)) => {
            "save them at the entry and restore them before the return, with those lanes switched on".into()
        }
        Breach::NotRestored(_) => "save it at the entry, and restore it before the return".into(),
        Breach::ArgumentBeforeWait { .. } => "start the function with `s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)`".into(),
        Breach::PendingAtReturn { needed, .. } => wait_before(*needed),
        Breach::StrongWait { .. } => return None,
    })
}

/// What a race or a stale read did when it was made to happen.
pub fn witness(finding: &Finding) -> Option<String> {
    let run = if finding.rule == Rule::StaleCache { "with the stale value" } else { "in the other order" };
    Some(match finding.effect? {
        Effect::None => format!("{run}, these inputs give the same outputs"),
        Effect::Fault => format!("{run}, the kernel faults"),
        Effect::Memory { address, usual, provoked } => {
            format!("{run}, the output at {address:#x} is {provoked:#010x} in place of {usual:#010x}")
        }
        Effect::RegistersOrLds => format!("{run}, other values are left in the registers or in LDS"),
    })
}

/// The part that the finding's other instruction plays, to print beside it.
pub fn role_of_other(finding: &Finding) -> &'static str {
    match finding.breach {
        Breach::PendingLoad { .. } => "the load",
        Breach::PendingAtBarrier { .. } => "the access",
        Breach::PendingAtDealloc { .. } | Breach::StoreBuffering => "the store",
        Breach::NotRestored(_) => "writes it",
        Breach::PendingAtReturn { .. } => "not waited for",
        Breach::DeallocNotLast => "follows it",
        Breach::TransUse { .. } => "the transcendental",
        Breach::PartialForwarding { .. } => "the write before EXEC changed",
        Breach::MaskWrite { .. } => "overwrites the mask",
        Breach::CmpxPermlane { .. } => "writes EXEC",
        Breach::WmmaChain { .. } => "the previous WMMA",
        Breach::Clause { .. } => "may not be in a clause",
        Breach::Race { gap: Gap::PendingAtBarrier, .. } => "not waited for before the barrier",
        Breach::Race { .. } => "the other wave's access",
        Breach::StaleCache { .. } => "the write",
        Breach::UnsetData { .. } => "reads it unset",
        _ => "the other instruction",
    }
}

fn describe(breach: &Breach) -> String {
    match breach {
        &Breach::PendingLoad { clash, operand, loaded, is_scalar_load, .. } => {
            let target = if loaded == operand { "it".to_owned() } else { loaded.to_string() };
            let (verb, why) = match clash {
                Clash::Read => ("read", ""),
                Clash::Overwritten => ("overwritten", ""),
                Clash::OtherHalf => ("used", ": a 16-bit load may rewrite the whole register"),
            };
            let why = if is_scalar_load {
                ": scalar loads finish in any order, so only a wait for 0 covers one"
            } else {
                why
            };
            format!("{operand} is {verb} while a load into {target} may be pending{why}")
        }
        Breach::PendingAtBarrier { .. } => {
            "an LDS access may still be pending, and s_barrier does not wait for it".into()
        }
        Breach::PendingAtDealloc { .. } => {
            "MSG_DEALLOC_VGPRS also frees the wave's scratch, and a store to it may be pending".into()
        }
        Breach::DeallocNotLast => "only s_endpgm may follow MSG_DEALLOC_VGPRS".into(),
        Breach::DeallocWithoutNop => "MSG_DEALLOC_VGPRS does not directly follow an s_nop".into(),
        Breach::TransUse { result, between, needed } => format!(
            "{result} is read too soon after a transcendental wrote it: {between} of the {needed} VALU instructions \
             needed lie between"
        ),
        Breach::PartialForwarding { before_exec, after_exec } => format!(
            "{before_exec} was written just before a change of EXEC and {after_exec} just after it, and both are read \
             too soon"
        ),
        Breach::MaskWrite { mask, .. } => {
            format!("{mask} was read as a lane mask, then overwritten, and is read again with no wait between")
        }
        Breach::CmpxPermlane { permlane } => {
            format!("{} follows a v_cmpx with no VALU instruction between", permlane.name())
        }
        Breach::WmmaChain { matrix, result } => {
            format!("matrix {matrix} overlaps {result}, the previous WMMA's result, with no VALU instruction between")
        }
        Breach::Vopd(violation) => violation.to_string(),
        Breach::ScalarOperands { count, limit } => {
            format!("the instruction reads {count} scalar values, and the limit is {limit}")
        }
        Breach::Clause { length, intruder } => {
            format!("the clause of {length} instructions takes in {}", intruder.name())
        }
        Breach::MadOverlap { result, factor } => format!("the result {result} overlaps the factor {factor}"),
        Breach::RegisterRange { vgpr, declared } => {
            format!("{vgpr} is beyond the {declared} VGPRs that the descriptor asks for")
        }
        Breach::NegativeScratchRegister { lane } => {
            format!("in lane {lane}, a register of the scratch address is negative")
        }
        Breach::NegativeScalarOffset => "the offset of a scalar load, with its SGPR if it has one, is negative".into(),
        Breach::ScratchSwizzle { lane, base } => {
            format!("in lane {lane}, adding the VGPR offset to {base} and the immediate carries out of bit 1")
        }
        &Breach::OutOfRange { lane, access, space, address, allocated } => {
            let space = if space == LocalSpace::Lds { "LDS" } else { "scratch" };
            format!(
                "lane {lane} {} {space} address {address:#x}, and only {allocated} bytes are allocated",
                verb(access)
            )
        }
        &Breach::Race { address, later, earlier, gap, .. } => {
            let space = if later.is_in_lds() { "LDS address" } else { "address" };
            let access = format!("{} {} {space} {address:#x}", wave(later), verb(later.access));
            let other = format!("{}'s {}", wave(earlier), noun(earlier.access));
            match gap {
                Gap::Unordered => format!("{access}, and nothing orders that with {other} there"),
                Gap::PendingAtBarrier => {
                    format!("{access} while {other} there may be pending: s_barrier does not wait for it")
                }
                Gap::PendingAtRelease => {
                    format!("{access} while {other} there may be pending: it was not waited for before the signal")
                }
            }
        }
        &Breach::StaleCache { address, cache, reader, writer, is_poll } => {
            let cache = match cache {
                Cache::L0 => "its CU's L0 cache",
                Cache::Gl1 => "its shader array's GL1 cache",
                Cache::Scalar => "the scalar cache",
            };
            let (reader, write) = (wave(reader), format!("{}'s {}", wave(writer), noun(writer.access)));
            match is_poll {
                true => format!("{reader} polls address {address:#x} through {cache}, and may never see {write} there"),
                false => format!("{reader} reads address {address:#x} through {cache}, which may not have {write} yet"),
            }
        }
        Breach::StoreBuffering => "this load may be performed before the wave's own store, while another wave stores \
                                   here and reads there: both may see the old value"
            .into(),
        &Breach::UnsetData { sink, lane, source } => {
            format!("{} depends on {} never written", decided(sink, lane), unset_source(source))
        }
        Breach::ScratchNotEnabled => "scratch is accessed, and the descriptor does not enable it".into(),
        Breach::WorkItemIdNotEnabled { axis } => {
            let name = if *axis == 1 { "y" } else { "z" };
            format!("the work-item id in {name} is read from v0, and the descriptor leaves it zero")
        }
        Breach::ArgumentsOverrun { bytes, declared } => format!(
            "bytes {} to {} of the arguments are read, and the kernel declares {declared}",
            bytes.start,
            bytes.end - 1
        ),
        &Breach::NotRestored(what) => format!("the function returns without restoring {}", preserved(what)),
        Breach::ArgumentBeforeWait { argument, .. } => {
            format!("{argument} is read before the function has waited, and its caller may still be loading it")
        }
        Breach::PendingAtReturn { loaded, .. } => {
            let what = loaded.map_or_else(|| "an LDS access".into(), |reg| format!("a load into {reg}"));
            format!("the function returns while {what} may be pending, and its caller will not wait")
        }
        Breach::StrongWait { slacks, .. } => slacks.iter().map(weaker).collect::<Vec<_>>().join(", and "),
    }
}

fn preserved(what: Preserved) -> String {
    let CallingConvention { stack_pointer, return_address, .. } = CallingConvention::DEFAULT;
    match what {
        Preserved::Register(reg) if reg == stack_pointer => format!("the stack pointer, {reg}"),
        Preserved::Register(reg) if reg.overlaps(return_address) => format!("{reg}, which holds the return address"),
        Preserved::Register(reg) => format!("{reg}, which is callee-saved"),
        Preserved::InactiveLanes(reg) => format!("the inactive lanes of {reg}"),
        Preserved::Exec => "EXEC".into(),
        Preserved::Mode => "MODE".into(),
    }
}

fn reason(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::MadeUpInputs => "it depends on the inputs, which were made up",
        Doubt::GuessedBlock => "the size of the workgroup was a guess: see --block",
        Doubt::GuessedGrid => "the number of workgroups was a guess: see --groups",
        Doubt::FlatAddressUnknown => "it depends on where the flat address points",
        Doubt::FlatAddressElsewhere => "harmless for the flat addresses of this run",
        Doubt::NoLaneActive => "no lane was active in this run",
        Doubt::OnlyWithoutLanes => "only on a path for EXEC = 0",
        Doubt::IndexUnknown => "M0 decides which register is meant",
        Doubt::AddressesUnknown => "it matters if another wave then touches the same bytes",
        Doubt::MayBePolling => "unless the load is polling a flag",
        Doubt::MayBeRelaxed => "unless the accesses are relaxed atomic ones, which may race",
        Doubt::NoEffectShown => "they may be relaxed atomic accesses, and the other order changes no output",
        Doubt::AcrossCall => "a call or return lies between, which may take long enough",
        Doubt::LlvmDisagrees => "LLVM does not count it: it sees only the latest write of an operand",
        Doubt::MesaDisagrees => "Mesa takes the VALU read of another SGPR before the write to end the hazard",
        Doubt::MayHaveBeenWaitedFor => "a later write or memory instruction may have waited for it",
        Doubt::WithinLastBlock => "the descriptor's encoding rounds the count up past it",
        Doubt::ConventionUnknown => "unless it is an amdgpu_gfx function",
        Doubt::NeitherSideWaits => "neither side waits, so the listing may have left the wait out",
        Doubt::UndefinedInIr => "the IR leaves values undefined, and so is the likely cause",
        Doubt::ModeMayBeMeant => "unless it is meant to set MODE for its caller",
        Doubt::NoKnownEffect => "a clause is not known to change any result",
        Doubt::TriggerUnknown => "LLVM avoids this for a hardware fault, whose exact trigger is not public",
    }
}

fn wait_before(NeededWait { vmcnt, lgkmcnt }: NeededWait) -> String {
    let field = |name: &str, count: Option<u8>| count.map_or_else(String::new, |count| format!(" {name}({count})"));
    format!("put `s_waitcnt{}{}` before this instruction", field("vmcnt", vmcnt), field("lgkmcnt", lgkmcnt))
}

fn wait_for_all(counter: Counter) -> String {
    match counter {
        Counter::Vscnt => "s_waitcnt_vscnt null, 0".into(),
        _ => format!("s_waitcnt {}(0)", counter.name()),
    }
}

fn weaker(&Slack { counter, count, weakest }: &Slack) -> String {
    let counter = counter.name();
    match weakest {
        Some(weakest) => format!("{counter}({count}) could be {counter}({weakest})"),
        None => format!("{counter}({count}) is not needed here"),
    }
}

fn wave(Accessor { group, wave, .. }: Accessor) -> String {
    group.map_or_else(|| format!("wave {wave}"), |group| format!("wave {wave} of workgroup {group}"))
}

fn verb(access: AccessKind) -> &'static str {
    match access {
        AccessKind::Load => "reads",
        AccessKind::Store => "writes",
        AccessKind::Atomic => "updates",
    }
}

fn noun(access: AccessKind) -> &'static str {
    match access {
        AccessKind::Load => "load",
        AccessKind::Store => "store",
        AccessKind::Atomic => "atomic",
    }
}

fn decided(sink: Sink, lane: Option<u32>) -> String {
    let lane = lane.map(|lane| format!("lane {lane}"));
    match (sink, lane) {
        (Sink::Branch, _) => "the branch".into(),
        (Sink::Address, None) => "the address".into(),
        (Sink::Address, Some(lane)) => format!("the address of {lane}"),
        (Sink::StoredValue, lane) => format!("the value that {} stores", lane.as_deref().unwrap_or("a lane")),
        (Sink::Lanes, lane) => format!("whether {} stores", lane.as_deref().unwrap_or("a lane")),
    }
}

fn unset_source(source: Option<UnsetPlace>) -> String {
    match source {
        Some(UnsetPlace::Register(reg)) if reg.file == File::Vector => format!("bits of {reg} that were"),
        Some(UnsetPlace::Register(reg)) => format!("{reg}, which was"),
        Some(UnsetPlace::Scc) => "SCC, which was".into(),
        Some(UnsetPlace::Lds(address)) => format!("LDS at {address:#x}, which was"),
        Some(UnsetPlace::Scratch(address)) => format!("scratch at {address:#x}, which was"),
        None => "a value that was".into(),
    }
}
