//! Delays the register writes of loads, for [`Writeback::Timed`](super::Writeback) and `Late`.
//!
//! A load executes as usual. Its result is then taken out of the registers and the old contents put
//! back, until the model's time or a wait lands it. Early writeback never comes here.

use wavesim_isa::{Class, CounterLimits, File, Format, Instruction, Part, Reg};

use super::events::Access;
use super::wave::{Diagnostics, Wave, lanes_of};

/// Lanes land this many at a time.
const LANE_GROUP: usize = 8;

#[derive(Clone)]
struct InFlight {
    reg: Reg,
    /// The loaded data, by dword and then by lane.
    values: Vec<u32>,
    lanes: u64,
    landed: u64,
    /// The load's sequence number on `vmcnt`, and below on the LDS counter. It is 0 for a counter that the load is not
    /// in.
    vm_ticket: u64,
    ds_ticket: u64,
    /// The cycles in which the first and the last group of lanes return, once timing has said so.
    returns: Option<(u64, u64)>,
}

/// The loads of one wave that have not landed, oldest first.
#[derive(Clone, Default)]
pub(super) struct PendingLoads {
    loads: Vec<InFlight>,
    vm_issued: u64,
    vm_done: u64,
    ds_issued: u64,
    ds_done: u64,
}

fn lane_count(reg: Reg, wave: &Wave) -> usize {
    if reg.file == File::Scalar { 1 } else { wave.layout.size.lanes() }
}

/// The present contents of a load's destination.
pub(super) fn contents(instruction: &Instruction, wave: &Wave) -> Vec<u32> {
    let Some(reg) = instruction.dst.reg().filter(|reg| !reg.is_null()) else { return Vec::new() };
    let places = reg.indices().flat_map(|index| (0..lane_count(reg, wave)).map(move |lane| (index as u8, lane)));
    places
        .map(|(index, lane)| if reg.file == File::Scalar { wave.scalar(index) } else { wave.vgpr(index, lane) })
        .collect()
}

fn write(reg: Reg, values: &[u32], lanes: u64, wave: &mut Wave) {
    let bits = match reg.part {
        Part::Whole => u32::MAX,
        Part::Lo => 0xffff,
        Part::Hi => 0xffff_0000,
    };
    for (index, values) in reg.indices().map(|index| index as u8).zip(values.chunks(lane_count(reg, wave))) {
        for lane in lanes_of(lanes) {
            match reg.file {
                File::Scalar => wave.set_scalar(index, values[lane]),
                File::Vector => wave.set_vgpr(index, lane, wave.vgpr(index, lane) & !bits | values[lane] & bits),
            }
        }
    }
}

impl PendingLoads {
    pub fn is_empty(&self) -> bool {
        self.loads.is_empty()
    }

    /// Takes back what a memory instruction has just written. `old` is from [`contents`].
    pub fn defer(
        &mut self,
        instruction: &Instruction,
        old: &[u32],
        access: &Access,
        limits: CounterLimits,
        wave: &mut Wave,
    ) {
        let (class, is_flat) = (instruction.opcode.class(), instruction.opcode.format() == Format::Flat);
        let dst = instruction.dst.reg().filter(|reg| !reg.is_null());
        self.vm_issued += u64::from(class.is_vmem() && dst.is_some());
        self.ds_issued += u64::from(class.is_lds() || is_flat);
        if let Some(reg) = dst {
            let lanes = if class == Class::ScalarLoad { 1 } else { wave.exec() };
            let through_lds = class.is_lds() || access.lds != 0;
            let through_vm = class.is_vmem() && (!through_lds || access.lds != lanes);
            self.loads.push(InFlight {
                reg,
                values: contents(instruction, wave),
                lanes,
                landed: 0,
                vm_ticket: if through_vm { self.vm_issued } else { 0 },
                ds_ticket: if through_lds { self.ds_issued } else { 0 },
                returns: None,
            });
            write(reg, old, lanes, wave);
        }
        // A full counter holds back issue, so older operations have completed.
        let [loads, lds, scalar] = [limits.loads, limits.lds, limits.scalar].map(u64::from);
        let overflowing = self.loads.len() as u64 > loads + lds + scalar;
        self.complete(Some(loads), Some(lds), overflowing, wave);
    }

    pub fn latest_returns(&mut self, first: u64, last: u64) {
        if let Some(load) = self.loads.last_mut() {
            load.returns.get_or_insert((first, last.max(first)));
        }
    }

    /// Lands what must have landed before `instruction` issues in cycle `now`, or by the time it ends if it is a wait.
    pub fn before(&mut self, instruction: &Instruction, now: u64, wave: &mut Wave) {
        let groups = wave.layout.size.lanes() / LANE_GROUP;
        self.land(wave, |load| {
            let Some((first, last)) = load.returns else { return 0 };
            let due = |group: &usize| first + (last - first) * *group as u64 / (groups as u64 - 1) <= now;
            (0..groups).filter(due).map(|group| ((1 << LANE_GROUP) - 1) << (group * LANE_GROUP)).sum()
        });
        if instruction.opcode.class() == Class::End {
            self.complete(Some(0), Some(0), true, wave);
        } else if let Some(wait) = instruction.wait() {
            let ds = wait.lgkmcnt.into_iter().chain(wait.dscnt).min();
            let scalar = wait.lgkmcnt == Some(0) || wait.kmcnt == Some(0);
            self.complete(wait.vmcnt.map(u64::from), ds.map(u64::from), scalar, wave);
        }
        let reads = |load: &InFlight| instruction.read_regs(wave.layout.size).any(|reg| reg.overlaps(load.reg));
        if self.loads.iter().any(|load| load.landed != 0 && reads(load)) {
            wave.diagnostics |= Diagnostics::TORN_READ;
        }
    }

    /// Lands the loads that are complete once at most this many remain on each counter.
    fn complete(&mut self, vm: Option<u64>, ds: Option<u64>, scalar: bool, wave: &mut Wave) {
        self.vm_done = self.vm_done.max(vm.map_or(0, |left| self.vm_issued.saturating_sub(left)));
        self.ds_done = self.ds_done.max(ds.map_or(0, |left| self.ds_issued.saturating_sub(left)));
        let (vm_done, ds_done) = (self.vm_done, self.ds_done);
        self.land(wave, |load| {
            let complete = match load.reg.file {
                File::Scalar => scalar,
                File::Vector => load.vm_ticket <= vm_done && load.ds_ticket <= ds_done,
            };
            if complete { u64::MAX } else { 0 }
        });
    }

    /// Writes the lanes that `due` selects for each load. A lane does not overtake the same lane of an older load on
    /// the same counter.
    fn land(&mut self, wave: &mut Wave, due: impl Fn(&InFlight) -> u64) {
        let mut behind = [0; 4];
        self.loads.retain_mut(|load| {
            let order = usize::from(load.vm_ticket != 0) + 2 * usize::from(load.ds_ticket != 0);
            let now = due(load) & load.lanes & !load.landed & if order == 0 { u64::MAX } else { !behind[order] };
            write(load.reg, &load.values, now, wave);
            load.landed |= now;
            behind[order] |= load.lanes & !load.landed;
            load.landed != load.lanes
        });
    }
}
