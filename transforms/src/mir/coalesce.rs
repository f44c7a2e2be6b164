//! The `coalesce` pass: gives both sides of a copy the same register, so that the copy can be deleted.
//!
//! Two registers can be joined, with the narrower as a subregister of the wider, if they hold the same value wherever a
//! lane is live in both. Undefined lanes never interfere. Copies to and from physical registers are left to the
//! allocator's hints.

use std::cmp::Reverse;

use wavesim_isa::{File, Remark};
use wavesim_llvm::mir::{Function, Inst, Pseudo, RegClass, RegOperand, Register, Span, VReg};

use super::allocate::Allocation;
use super::interval_map::IntervalMap;
use super::intervals::{Intervals, Slot};
use super::shared_half::{self, Sharer, keeping_pays};
use super::unit::{each_lane, virtual_registers};
use super::values::{LaneCopy, Origin, Undefined, Values};
use super::{allocate, build, flags, ssa};

use crate::SharedHalf;

/// Leaves SSA form and joins copies, and returns a summary and remarks. For `shared-half=auto` both choices are tried,
/// and `cost` says how each would be allocated.
pub fn run(
    function: &mut Function,
    choice: SharedHalf,
    cost: impl Fn(&Function) -> Allocation,
) -> (String, Vec<Remark>) {
    ssa::leave(function);
    let unjoined = (choice == SharedHalf::Auto).then(|| function.clone());
    let mut outcome = join_copies(function, choice != SharedHalf::Merge);
    if let Some(mut merged) = unjoined.filter(|_| !outcome.shared.is_empty()) {
        let other = join_copies(&mut merged, false);
        if !keeping_pays(cost(function), cost(&merged), function) {
            (*function, outcome) = (merged, other);
        }
    }
    let Outcome { copies, joined, kept, shared } = outcome;
    let mut summary = format!("{joined} of {copies} copies joined");
    if !shared.is_empty() {
        summary += &format!("; shared halves {}: {}", if kept { "kept" } else { "merged" }, shared.len());
    }
    (summary, shared)
}

struct Outcome {
    copies: usize,
    joined: usize,
    /// Whether the copies of shared halves were kept.
    kept: bool,
    /// A remark for each copy of a shared half.
    shared: Vec<Remark>,
}

fn join_copies(function: &mut Function, keep_shared: bool) -> Outcome {
    let intervals = Intervals::of(function);
    let mut values = Values::new(function, &intervals);
    let mut groups = Groups::new(function, &mut values);
    let copies = copies_by_importance(function, &values.undefined);
    let mut shared = Vec::new();
    for &(inst, copy) in &copies {
        let Some(join) = groups.plan(copy) else { continue };
        if let Some(lines) = groups.rival_loads(join) {
            let (first, second) = (lines[0].min(lines[1]), lines[0].max(lines[1]));
            let message = match keep_shared {
                true => {
                    format!("kept the copy of a shared half, so the loads at lines {first} and {second} can overlap")
                }
                false => {
                    format!("joined a shared half, so the loads at lines {first} and {second} now fill one register")
                }
            };
            shared.push(Remark { line: Some(inst.line), message });
            if keep_shared {
                continue;
            }
        }
        groups.join(join);
    }
    let copies = copies.len();
    let joined = rename(function, &groups, &values.undefined);
    flags::clear_undef_writes(function);
    flags::refresh(function);
    flags::define_on_every_path(function);
    Outcome { copies, joined, kept: keep_shared, shared }
}

/// The copies that could be joined, with those in the deepest loops first, because an early join can prevent a later
/// one.
fn copies_by_importance<'a>(function: &'a Function, undefined: &Undefined) -> Vec<(&'a Inst, LaneCopy)> {
    let depths = allocate::loop_depths(function);
    let mut blocks: Vec<usize> = (0..function.blocks.len()).collect();
    blocks.sort_by_key(|&index| Reverse(depths[index]));
    let insts = blocks.into_iter().flat_map(|index| &function.blocks[index].code);
    let real = insts.filter(|inst| !undefined.contains(Slot::before(inst)));
    real.filter_map(|inst| Some((inst, LaneCopy::of(function, inst)?))).collect()
}

/// Registers that have been joined. The widest is the leader, and the others become subregisters of it.
struct Group {
    class: RegClass,
    /// The value that each lane of the leader holds over time.
    lanes: Vec<IntervalMap<Origin>>,
    /// Each member, with the lane of the leader at which it starts.
    members: Vec<(VReg, u8)>,
    sharers: Vec<Sharer>,
}

/// A planned join, in which the group led by `inner` becomes part of the one led by `outer`, from lane `offset`.
#[derive(Clone, Copy)]
struct Join {
    outer: VReg,
    inner: VReg,
    offset: u8,
}

struct Groups {
    /// Indexed by the leader's register. The entries of other members are empty.
    groups: Vec<Group>,
    /// For each register, its leader and its first lane there.
    homes: Vec<(VReg, u8)>,
}

impl Groups {
    fn new(function: &Function, values: &mut Values) -> Groups {
        let intervals = values.intervals;
        let mut alone = |vreg: VReg| {
            let class = function.class(vreg).clone();
            let mut lanes = vec![IntervalMap::default(); class.width.into()];
            for subrange in &intervals[vreg].subranges {
                for (lane, segment) in
                    each_lane(subrange.lanes).flat_map(|lane| subrange.range.0.iter().map(move |s| (lane, s)))
                {
                    if !values.undefined.contains(segment.value) {
                        lanes[usize::from(lane)].insert(
                            segment.start,
                            segment.end,
                            values.origin(vreg, lane, segment.value),
                        );
                    }
                }
            }
            Group { class, lanes, members: vec![(vreg, 0)], sharers: Vec::new() }
        };
        let mut groups: Vec<Group> = virtual_registers(function).map(&mut alone).collect();
        for (vreg, sharer) in shared_half::find(function, values) {
            groups[vreg.index()].sharers.push(sharer);
        }
        Groups { groups, homes: virtual_registers(function).map(|vreg| (vreg, 0)).collect() }
    }

    /// The join that would remove the copy, if it is needed and possible.
    fn plan(&self, copy: LaneCopy) -> Option<Join> {
        let place = |(vreg, lane): (VReg, u8)| (self.homes[vreg.index()].0, self.homes[vreg.index()].1 + lane);
        let size = |(leader, _): (VReg, u8)| {
            (self.groups[leader.index()].class.width, self.groups[leader.index()].members.len())
        };
        let (to, from) = (place(copy.to), place(copy.from));
        let (outer, inner) = if size(to) >= size(from) { (to, from) } else { (from, to) };
        let join = Join { outer: outer.0, inner: inner.0, offset: outer.1.checked_sub(inner.1)? };
        let (outer, inner) = (&self.groups[join.outer.index()], &self.groups[join.inner.index()]);
        let lanes = || inner.lanes.iter().zip(&outer.lanes[join.offset.into()..]);
        let possible = join.outer != join.inner
            && common_class(&outer.class, &inner.class, join.offset).is_some()
            && lanes().all(|(a, b)| agree(a, b));
        possible.then_some(join)
    }

    /// The lines of two loads that the join would send to one register.
    fn rival_loads(&self, join: Join) -> Option<[u32; 2]> {
        let (outer, inner) = (&self.groups[join.outer.index()].sharers, &self.groups[join.inner.index()].sharers);
        inner.iter().find_map(|a| outer.iter().rfind(|b| a.rivals(b)).map(|b| [a.load_line, b.load_line]))
    }

    fn join(&mut self, Join { outer: leader, inner, offset }: Join) {
        let Ok([outer, inner]) = self.groups.get_disjoint_mut([leader.index(), inner.index()]) else { return };
        outer.class = common_class(&outer.class, &inner.class, offset).unwrap_or_else(|| outer.class.clone());
        for (mut small, large) in inner.lanes.drain(..).zip(&mut outer.lanes[offset.into()..]) {
            if small.len() > large.len() {
                std::mem::swap(&mut small, large);
            }
            small.iter().for_each(|(start, end, value)| large.insert(start, end, value));
        }
        for (member, first) in inner.members.drain(..) {
            self.homes[member.index()] = (leader, offset + first);
            outer.members.push((member, offset + first));
        }
        outer.sharers.append(&mut inner.sharers);
    }

    /// Whether a lane that the operand names holds a real value just after `inst`.
    fn holds_value(&self, leader: VReg, span: Span, inst: &Inst) -> bool {
        let lanes = &self.groups[leader.index()].lanes[span.first.into()..span.end().into()];
        lanes.iter().any(|lane| !lane.is_free(Slot::register(inst), Slot::dead(inst)))
    }
}

/// Whether two lanes hold the same value wherever both are live.
fn agree(a: &IntervalMap<Origin>, b: &IntervalMap<Origin>) -> bool {
    let (small, large) = if a.len() < b.len() { (a, b) } else { (b, a) };
    small.iter().all(|(start, end, value)| large.overlapping(start, end).all(|(.., other)| other == value))
}

/// The class of `outer` once `inner` lies in it from lane `offset`, if there is one.
fn common_class(outer: &RegClass, inner: &RegClass, offset: u8) -> Option<RegClass> {
    if offset + inner.width > outer.width || !offset.is_multiple_of(allocate::alignment(inner)) {
        return None;
    }
    match (outer.is_low() || inner.is_low(), outer.width) {
        _ if outer.name == inner.name => Some(outer.clone()),
        (false, width) => Some(RegClass::plain(outer.file, width)),
        (true, 1 | 2) => {
            Some(RegClass { name: RegClass::plain(File::Vector, outer.width).name + "_lo128", ..outer.clone() })
        }
        (true, _) => None,
    }
}

/// Rewrites every operand to its group's leader. Returns how many copies that removes.
fn rename(function: &mut Function, groups: &Groups, undefined: &Undefined) -> usize {
    let mut removed = 0;
    build::rewrite(function, |function, mut inst, code| {
        if inst.is(Pseudo::Copy) && undefined.contains(Slot::before(&inst)) {
            inst = Inst { slot: inst.slot, ..build::implicit_def(inst.reg(0), inst.line) };
        }
        for reg in inst.regs_mut() {
            if let Some((leader, first)) = reg.register.virt().map(|vreg| groups.homes[vreg.index()]) {
                let span = Span { first, count: 0 }.compose(function.span(reg));
                *reg = function.part(RegOperand { register: Register::Virtual(leader), sub: None, ..*reg }, span);
            }
        }
        let result = inst.operands.first().and_then(|operand| operand.reg()).filter(|reg| reg.is_def());
        let leader = result.and_then(|reg| Some((reg.register.virt()?, function.span(reg))));
        match (inst.pseudo(), leader) {
            (Some(Pseudo::Copy), Some(_)) if inst.reg(0).same_place(&inst.reg(1)) => removed += 1,
            // This `IMPLICIT_DEF` is dropped, because it would kill the value that another member keeps in these lanes.
            (Some(Pseudo::ImplicitDef), Some((leader, span))) if groups.holds_value(leader, span, &inst) => {}
            _ => code.push(inst),
        }
    });
    for (register, group) in function.registers.iter_mut().zip(&groups.groups) {
        register.class = group.class.clone();
    }
    removed
}
