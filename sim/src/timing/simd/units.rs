//! The state that the waves of one SIMD share: its issue ports, its queues and its ALUs.

use super::context::{Context, Environment};
use super::hot_parameters::HotParameters;
use super::ready::{Ready, Slots};
use super::salu::Salu;
use super::valu::Valu;
use crate::exec::Host;
use crate::timing::cycle::{Cycle, LONG_AGO};
use crate::timing::op::Port;

/// The number of recent memory instructions whose start is remembered. It bounds the size of the memory queue.
pub(super) const MEMORY_HISTORY: usize = 16;

/// The field order is fixed, so that what every cycle needs lies in the first cache lines.
#[repr(C)]
pub(super) struct Units<'a> {
    /// The index of the SIMD on the chip.
    pub index: u32,
    pub resident: Slots,
    pub at_barrier: Slots,
    /// Of the waves that want the scalar port, those that want it for a load.
    pub loading: Slots,
    /// For each port, the waves that another wave's `s_clause` locks out.
    pub locked_out: [Slots; Port::COUNT],
    /// When the VALU and the transcendental unit can next issue, if their queue has room.
    pub free: [Cycle; Port::OF_THE_VALU],
    pub last_issue: [Cycle; Port::COUNT],
    /// When the queue of vector memory and LDS instructions has room.
    pub memory_room: Cycle,
    /// When the next instruction in that queue can read its VGPRs.
    pub memory_free: Cycle,
    pub memory_issued: usize,
    /// When each of the latest instructions starts to read its VGPRs. This is a ring, indexed by `memory_issued`.
    pub memory_starts: [Cycle; MEMORY_HISTORY],
    pub params: HotParameters,
    pub ready: Ready,
    pub salu: Salu,
    pub valu: Valu<'a>,
}

impl Units<'_> {
    pub fn new(index: u32, params: HotParameters, host: Host) -> Self {
        Self {
            index,
            resident: 0,
            at_barrier: 0,
            loading: 0,
            ready: Ready::new(),
            last_issue: [LONG_AGO; _],
            free: [LONG_AGO; _],
            locked_out: [0; _],
            valu: Valu::new(params.valu, host),
            params,
            salu: Salu::new(),
            memory_starts: [LONG_AGO; _],
            memory_issued: 0,
            memory_room: LONG_AGO,
            memory_free: LONG_AGO,
        }
    }

    /// The first cycle in which a port can take an instruction.
    #[inline(always)]
    pub fn open<E: Environment>(&self, port: Port, context: &Context<'_, E>) -> Cycle {
        let model = &context.model;
        let free = |port: Port| self.free[port as usize];
        match port {
            Port::Valu => free(Port::Valu).max(self.valu.open(port)),
            Port::LongValu | Port::Trans => free(Port::Valu).max(free(Port::Trans)).max(self.valu.open(port)),
            Port::Scalar => self.salu.open(model),
            Port::Vmem => self.memory_room.max(context.env.path_open(self.index)),
            Port::Lds => self.memory_room,
            Port::Branch | Port::Free => LONG_AGO,
        }
    }
}
