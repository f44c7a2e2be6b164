//! The cache bits, waits and invalidations that fences, atomics and volatile accesses need, which LLVM adds in
//! `SIMemoryLegalizer`.
//!
//! The sequences are those of LLVM's memory model for gfx11 (AMDGPUUsage, "Memory Model GFX10-GFX11"). A fence that
//! names one address space is treated as covering all of them, which is correct but may be slower.

use wavesim_isa::{CachePolicy, Class, Format, Instruction, Opcode, Reg, Wait};
use wavesim_llvm::ir::{Ordering, Scope};
use wavesim_llvm::mir::{Function, Inst, KernelInfo};

/// The instructions to put around one memory access, and the cache bits to set on it.
#[derive(Default)]
pub struct Sequence {
    pub before: Vec<Instruction>,
    pub cache: CachePolicy,
    pub after: Vec<Instruction>,
}

/// Which of a wave's accesses must have finished.
#[derive(Clone, Copy)]
struct Drain {
    loads: bool,
    stores: bool,
    lds: bool,
}

impl Drain {
    const ALL: Drain = Drain { loads: true, stores: true, lds: true };

    fn waits(self) -> Vec<Instruction> {
        let counts = Wait { vmcnt: self.loads.then_some(0), lgkmcnt: self.lds.then_some(0), ..Wait::default() };
        let most = Instruction { imm: counts.waitcnt_imm(), ..Instruction::new(Opcode::s_waitcnt) };
        let mut stores = Instruction::new(Opcode::s_waitcnt_vscnt);
        stores.src[0] = Reg::scalar(Reg::NULL, 1).into();
        (self.loads || self.lds).then_some(most).into_iter().chain(self.stores.then_some(stores)).collect()
    }
}

/// Whether the waves in `scope` may use different L0 caches. In WGP mode a workgroup spans two CUs, and each CU has its
/// own.
fn spans_caches(function: &Function, scope: Scope) -> bool {
    scope == Scope::Device || function.kernel.as_ref().is_none_or(|kernel| kernel.descriptor.wgp_mode)
}

/// The cache invalidations that an acquire at this scope needs.
fn invalidations(function: &Function, scope: Scope) -> impl Iterator<Item = Instruction> {
    let levels =
        [(scope == Scope::Device, Opcode::buffer_gl1_inv), (spans_caches(function, scope), Opcode::buffer_gl0_inv)];
    levels.into_iter().filter(|(needed, _)| *needed).map(|(_, opcode)| Instruction::new(opcode))
}

/// The instructions that an `ATOMIC_FENCE` expands to.
pub fn fence(function: &Function, inst: &Inst) -> Vec<Instruction> {
    let [ordering, scope] = [0, 1].map(|at| inst.operands[at].imm().unwrap_or(0));
    let named = |kernel: &KernelInfo| kernel.fence_scopes.get(usize::try_from(scope.checked_sub(2)?).ok()?).copied();
    let scope =
        if scope == 0 { Scope::Wave } else { function.kernel.as_ref().and_then(named).unwrap_or(Scope::Device) };
    if scope == Scope::Wave {
        return Vec::new();
    }
    let acquires = Ordering::from_number(ordering).is_none_or(Ordering::acquires);
    Drain::ALL.waits().into_iter().chain(invalidations(function, scope).filter(|_| acquires)).collect()
}

/// What the memory model adds to an instruction, according to its memory operands.
pub fn around_access(function: &Function, inst: &Inst) -> Sequence {
    let mut sequence = Sequence::default();
    let Some(opcode) = inst.opcode().filter(|opcode| opcode.class().is_vmem() || opcode.class().is_lds()) else {
        return sequence;
    };
    let (vmem, loads) = (opcode.class().is_vmem(), matches!(opcode.class(), Class::VmemLoad | Class::LdsLoad));
    let stores = matches!(opcode.class(), Class::VmemStore | Class::LdsStore);
    let returns = inst.defs().next().is_some();
    let itself =
        Drain { loads: vmem && returns, stores: vmem && !returns, lds: !vmem || opcode.format() == Format::Flat };
    let atomic = inst.memory.iter().filter_map(|access| access.atomic).max();
    if let Some((ordering, scope)) = atomic.filter(|&(_, scope)| scope != Scope::Wave) {
        let scope = if vmem { scope } else { Scope::Workgroup };
        sequence.cache.glc = vmem && loads && spans_caches(function, scope);
        if ordering.releases() && (!loads || ordering == Ordering::Sequential) {
            sequence.before = Drain::ALL.waits();
        }
        if ordering.acquires() && !stores {
            sequence.after = itself.waits().into_iter().chain(invalidations(function, scope)).collect();
        }
    }
    let plain = vmem && (loads || stores) && atomic.is_none();
    if plain && inst.memory.iter().any(|access| access.volatile) {
        sequence.cache = CachePolicy { glc: loads, slc: false, dlc: true };
        sequence.after = Drain { lds: false, ..itself }.waits();
    } else if plain && !inst.memory.is_empty() && inst.memory.iter().all(|access| access.nontemporal) {
        sequence.cache = CachePolicy { glc: stores, slc: true, dlc: true };
    }
    sequence
}
