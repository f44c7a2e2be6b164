//! The parameters of the model that most instructions need, already widened to the types that they are used in.

use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;
use crate::timing::op::{Kind, Op};

/// Each SIMD has a copy, so that one base register of the host reaches all that a cycle needs.
#[derive(Clone, Copy)]
pub(in crate::timing) struct HotParameters {
    pub(super) immediate_gap: Cycle,
    pub(super) fetch_refill: Cycle,
    pub(super) valu: ValuParameters,
    pub(super) memory: MemoryParameters,
}

#[derive(Clone, Copy)]
pub(super) struct ValuParameters {
    pub vector_lead: Cycle,
    pub forwarding: Cycle,
    pub cache_reuse: Cycle,
    /// From the end of the operand stages to the entry of the instruction that this makes room for.
    pub queue_refill: Cycle,
    pub scalar_release: Cycle,
    pub sgpr_read: Cycle,
    pub to_memory: Cycle,
    /// A result is not forwarded to any instruction that issues more than this long after its execution.
    pub settles_in: Cycle,
    /// The three parts of the model's `valu.queue`.
    pub skid: u32,
    pub queue: u32,
    pub operand_stages: u32,
    /// The last two together, and all three.
    pub past_entry: u32,
    pub depth: u32,
    pub scalar_results: u32,
    pub scalar_latency: Cycle,
    pub mask_latency: Cycle,
    pub has_trans: bool,
}

#[derive(Clone, Copy)]
pub(super) struct MemoryParameters {
    pub queue: usize,
    pub queue_refill: Cycle,
    pub to_valu: Cycle,
    /// From the start of a memory instruction to the VALU read that its first VGPR displaces.
    pub bank_stage: Cycle,
}

impl HotParameters {
    pub fn new(ops: &[Op], model: &Parameters) -> HotParameters {
        let reach =
            ops.iter().filter(|op| matches!(op.kind, Kind::Valu)).map(|op| op.timing.reach()).max().unwrap_or(0);
        let Parameters { valu, memory, .. } = model;
        let skid = valu.skid.min(valu.queue);
        let operand_stages = valu.operand_stages.min((valu.queue - skid).saturating_sub(1));
        let queue = (valu.queue - skid - operand_stages).max(1);
        HotParameters {
            immediate_gap: model.simd.immediate_gap.into(),
            fetch_refill: model.fetch.refill.into(),
            valu: ValuParameters {
                vector_lead: valu.vector_lead.into(),
                forwarding: valu.forwarding.into(),
                cache_reuse: valu.cache_reuse.into(),
                queue_refill: Cycle::from(valu.queue_refill) - Cycle::from(skid),
                scalar_release: valu.scalar_release.into(),
                sgpr_read: valu.sgpr_read.into(),
                to_memory: valu.to_memory.into(),
                settles_in: (u32::from(reach) + valu.forwarding).saturating_sub(valu.vector_lead).max(1).into(),
                skid,
                queue,
                operand_stages,
                past_entry: queue + operand_stages,
                depth: skid + queue + operand_stages,
                scalar_results: valu.scalar_results,
                scalar_latency: valu.scalar_latency.into(),
                mask_latency: valu.mask_latency.into(),
                has_trans: ops.iter().any(|op| op.transcendental),
            },
            memory: MemoryParameters {
                queue: memory.queue as usize,
                queue_refill: memory.queue_refill.into(),
                to_valu: memory.to_valu.into(),
                bank_stage: Cycle::from(memory.bank_stage) - Cycle::from(memory.lead),
            },
        }
    }
}
