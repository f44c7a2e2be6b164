//! Calling conventions, as data.
//!
//! The back end writes prologues from these values, and the checker and the code reader follow calls by them. The
//! facts are those of LLVM 22, and the tests hold them against llc.

use crate::instruction::Instruction;
use crate::opcode::Opcode;
use crate::operand::{File, Reg};
use crate::registers::RegSet;
use crate::signature::Convention;
use crate::sync::Wait;

/// What a caller and a callee expect of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallingConvention {
    /// The name of the register mask that a call has in MIR.
    pub register_mask: &'static str,
    /// The SGPR pair in which a call leaves the address to return to.
    pub return_address: Reg,
    /// The SGPR that holds the top of the stack, as a byte offset in each work-item's scratch. The stack grows upward.
    pub stack_pointer: Reg,
    /// The SGPR that holds the start of the frame, in a function that moves the stack pointer.
    pub frame_pointer: Reg,
    /// The alignment of the stack pointer at a call, in bytes.
    pub stack_alignment: u32,
    /// The registers that arguments fill, from the lowest up. An `inreg` argument takes the SGPRs that no implicit
    /// input needs, and then VGPRs like any other. Arguments that do not fit go on the stack.
    pub arguments: RegSet,
    /// The registers that results fill, from the lowest up.
    pub results: RegSet,
    /// What a callee receives beside its arguments, unless an `amdgpu-no-*` attribute says that it has no use for it.
    pub implicit_inputs: &'static [(ImplicitInput, Reg)],
    /// The registers that a callee must restore. It must also restore the inactive lanes of every other VGPR.
    pub callee_saved: RegSet,
    /// The wait that a callee starts with, so that a caller may leave loads outstanding across a call.
    pub entry_wait: Wait,
    /// What a callee has waited for when it returns.
    pub return_wait: Wait,
}

/// A value that a kernel gets from its launch, and passes on to the functions that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImplicitInput {
    DispatchPtr,
    QueuePtr,
    /// The address of the hidden kernel arguments.
    ImplicitArgPtr,
    DispatchId,
    WorkgroupIdX,
    WorkgroupIdY,
    WorkgroupIdZ,
    /// The number of the kernel, by which a function finds its variables in LDS.
    LdsKernelId,
    /// The work-item's X, Y and Z, packed in ten bits each.
    WorkitemIds,
}

/// Stores may stay outstanding across calls and returns, because no register depends on them.
const ALL_BUT_STORES: Wait = Wait { vscnt: None, ..Wait::ALL };

impl CallingConvention {
    /// The convention of a function that names none, which LLVM calls `ccc`.
    #[rustfmt::skip]
    pub const DEFAULT: CallingConvention = CallingConvention {
        register_mask: "csr_amdgpu",
        return_address: Reg::scalar(30, 2),
        stack_pointer: Reg::scalar(32, 1),
        frame_pointer: Reg::scalar(33, 1),
        stack_alignment: 16,
        arguments: set(&[s(0, 29), v(0, 30)]),
        results: set(&[v(0, 31)]),
        implicit_inputs: &[
            (ImplicitInput::DispatchPtr, s(4, 5)),
            (ImplicitInput::QueuePtr, s(6, 7)),
            (ImplicitInput::ImplicitArgPtr, s(8, 9)),
            (ImplicitInput::DispatchId, s(10, 11)),
            (ImplicitInput::WorkgroupIdX, s(12, 12)),
            (ImplicitInput::WorkgroupIdY, s(13, 13)),
            (ImplicitInput::WorkgroupIdZ, s(14, 14)),
            (ImplicitInput::LdsKernelId, s(15, 15)),
            (ImplicitInput::WorkitemIds, v(31, 31)),
        ],
        callee_saved: set(&[
            s(30, 39), s(48, 55), s(64, 71), s(80, 87), s(96, 105),
            v(40, 47), v(56, 63), v(72, 79), v(88, 95), v(104, 111), v(120, 127), v(136, 143),
            v(152, 159), v(168, 175), v(184, 191), v(200, 207), v(216, 223), v(232, 239), v(248, 255),
        ]),
        entry_wait: ALL_BUT_STORES,
        return_wait: ALL_BUT_STORES,
    };

    /// `amdgpu_gfx`, the convention of the functions that shaders call. It saves other SGPRs than the default one.
    #[rustfmt::skip]
    pub const GFX: CallingConvention = CallingConvention {
        register_mask: "csr_amdgpu_si_gfx",
        arguments: set(&[s(4, 29), v(0, 31)]),
        results: set(&[v(0, 135)]),
        implicit_inputs: &[],
        callee_saved: RegSet { scalar: set(&[s(4, 33), s(64, 105)]).scalar, ..Self::DEFAULT.callee_saved },
        ..Self::DEFAULT
    };

    /// The convention that a function of this family follows.
    pub fn of(convention: Convention) -> &'static CallingConvention {
        if convention == Convention::Gfx { &Self::GFX } else { &Self::DEFAULT }
    }

    /// The registers that a call may overwrite: SCC, VCC, M0, and each SGPR and VGPR that is not callee-saved.
    pub fn clobbered(&self) -> RegSet {
        let scalars = set(&[Reg::scalar(0, Reg::SGPR_COUNT), Reg::scalar(Reg::VCC, 2), Reg::scalar(Reg::M0, 1)]);
        RegSet { scalar: scalars.scalar, ..RegSet::ALL } - self.callee_saved
    }

    /// The registers that hold nothing at either end of a function, so that a prologue or an epilogue may use them.
    pub fn temporaries(&self) -> RegSet {
        self.clobbered() - self.arguments - self.results - self.implicit_inputs.iter().map(|&(_, reg)| reg).collect()
    }

    /// Whether an instruction jumps to the return address.
    pub fn is_return(&self, instruction: &Instruction) -> bool {
        instruction.opcode == Opcode::s_setpc_b64 && instruction.src[0] == self.return_address.into()
    }
}

/// `s[first:last]`.
const fn s(first: u8, last: u8) -> Reg {
    Reg::scalar(first, last - first + 1)
}

/// `v[first:last]`.
const fn v(first: u8, last: u8) -> Reg {
    Reg::vector(first, last - first + 1)
}

/// Collects registers in a constant, where iterators cannot be used.
const fn set(mut regs: &[Reg]) -> RegSet {
    let mut set = RegSet { vector: [0; 4], scalar: [0; 2], scc: false };
    while let [reg, rest @ ..] = regs {
        let mut index = reg.first as usize;
        while index < reg.first as usize + reg.dwords as usize {
            match reg.file {
                File::Scalar => set.scalar[index / 64] |= 1 << (index % 64),
                File::Vector => set.vector[index / 64] |= 1 << (index % 64),
            }
            index += 1;
        }
        regs = rest;
    }
    set
}
