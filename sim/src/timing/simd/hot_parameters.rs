//! The parameters of the model that most instructions need, already widened to the types that they are used in.

use crate::timing::cycle::Cycle;
use crate::timing::model::Parameters;
use crate::timing::op::{Kind, Op, Port};

/// Each SIMD has a copy, so that one base register of the host reaches all that a cycle needs.
#[derive(Clone, Copy)]
pub(in crate::timing) struct HotParameters {
    pub(super) immediate_gap: Cycle,
    pub(super) fetch_bandwidth: i64,
    pub(super) fetch_buffer: i64,
    pub(super) valu: ValuParameters,
    pub(super) memory: MemoryParameters,
}

#[derive(Clone, Copy)]
pub(super) struct ValuParameters {
    pub vector_lead: Cycle,
    pub read_gap: Cycle,
    pub forwarding: Cycle,
    pub queue_refill: Cycle,
    pub delay_slack: Cycle,
    pub to_memory: Cycle,
    /// A result is not forwarded to any instruction that issues more than this long after its execution.
    pub settles_in: Cycle,
    pub queue: u32,
    pub long_queue: u32,
    pub read_ahead: u32,
    pub scalar_latency: u16,
    pub mask_latency: u16,
    pub cache_delay: i16,
    pub has_trans: bool,
}

#[derive(Clone, Copy)]
pub(super) struct MemoryParameters {
    pub queue: usize,
    pub queue_refill: Cycle,
    pub to_valu: Cycle,
    pub bank_stage: Cycle,
    pub data_stage: Cycle,
}

impl HotParameters {
    pub fn new(ops: &[Op], model: &Parameters) -> HotParameters {
        let reach =
            ops.iter().filter(|op| matches!(op.kind, Kind::Valu)).map(|op| op.timing.reach()).max().unwrap_or(0);
        let Parameters { valu, memory, .. } = model;
        HotParameters {
            immediate_gap: model.simd.immediate_gap.into(),
            fetch_bandwidth: model.fetch.bandwidth.into(),
            fetch_buffer: model.fetch.buffer.into(),
            valu: ValuParameters {
                vector_lead: valu.vector_lead.into(),
                read_gap: valu.read_gap.into(),
                forwarding: valu.forwarding.into(),
                queue_refill: valu.queue_refill.into(),
                delay_slack: valu.delay_slack.into(),
                to_memory: valu.to_memory.into(),
                settles_in: (u32::from(reach) + valu.forwarding).saturating_sub(valu.vector_lead).max(1).into(),
                queue: valu.queue,
                long_queue: valu.long_queue,
                read_ahead: valu.read_ahead,
                scalar_latency: valu.scalar_latency as u16,
                mask_latency: valu.mask_latency as u16,
                cache_delay: valu.cache_delay as i16,
                has_trans: ops.iter().any(|op| op.port == Port::Trans),
            },
            memory: MemoryParameters {
                queue: memory.queue as usize,
                queue_refill: memory.queue_refill.into(),
                to_valu: memory.to_valu.into(),
                bank_stage: memory.bank_stage.into(),
                data_stage: memory.data_stage.into(),
            },
        }
    }
}
