//! Notices when the order of the waves may show in the result.
//!
//! It cannot, if no wave sees what another stores, unless a barrier lies between the two, and no two store different
//! values to one place. Any order then gives the values of any other, so the timing model need not dictate one.
//! The tests here are quick and err on the side of "may show".

mod lds;
mod owners;

use std::ops::Range;

use wavesim_isa::{Class, Program};

use super::code::Grain;
use super::wave::Remarks;
use super::{ExecOptions, Executor, untimed};
use crate::Launch;
pub(super) use lds::LdsPhase;
pub(super) use owners::Owners;

/// What a machine must look out for.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// The buffers that are worked on in place. In any other it is enough that loads and stores keep apart.
    in_place: Vec<Range<u64>>,
}

impl Watch {
    /// `None` if the order may show in the first two workgroups, or they fault. If not, it seldom does in the others.
    pub fn plan(program: &Program, launch: &Launch, options: &ExecOptions) -> Option<Watch> {
        let is_atomic = |class| matches!(class, Class::LdsAtomic | Class::VmemAtomic);
        if program.code.iter().any(|statement| is_atomic(statement.instruction.opcode.class())) {
            return None;
        }
        let try_out = |watch: &Watch| {
            let mut machine = Executor::new(program, launch, options, None);
            machine.watch_order(watch.clone());
            let first_groups = 0..launch.group_count().min(2);
            (!machine.groups_interact && untimed::run_groups(&mut machine, first_groups).is_ok()).then_some(machine)
        };
        let first = try_out(&Watch::default())?;
        let watch = Watch { in_place: first.memory.reused().collect() };
        let waves = launch.group_count().saturating_mul(launch.waves_per_group(program).into());
        let machine = match watch.in_place.is_empty() {
            true => first,
            false => try_out(&watch).filter(|_| waves <= Owners::MOST_WAVES)?,
        };
        (!machine.order_may_show()).then_some(watch)
    }
}

impl Executor<'_> {
    /// From now on, [`order_may_show`](Self::order_may_show) can tell. No workgroup may have started.
    pub(crate) fn watch_order(&mut self, watch: Watch) {
        self.grain = Grain::Straight;
        self.watches_lds = self.launch.waves_per_group(self.program) > 1 && self.lds.allocated() > 0;
        self.owners = (!watch.in_place.is_empty()).then(|| Owners::new(watch.in_place));
    }

    pub(crate) fn watches_order(&self) -> bool {
        self.grain == Grain::Straight
    }

    /// In what has been executed, but for LDS accesses since a workgroup's last barrier.
    pub(crate) fn order_may_show(&self) -> bool {
        let is_followed = |buffer| self.owners.as_ref().is_some_and(|owners| owners.follows(&buffer));
        self.remarks.intersects(Remarks::LDS_ORDER_MAY_SHOW | Remarks::READ_CLOCK)
            || self.owners.as_ref().is_some_and(|owners| owners.order_may_show)
            || !self.memory.reused().all(is_followed)
    }
}
