//! Candidates that go where the trials do not: to overlapping buffers, the far end of a huge grid, and so on.
//!
//! The trials keep to the inputs that a kernel is likely to be meant for, so that nearly all of them run cleanly and
//! quickly. A variation takes one of them and makes a few things unusual. Many variations are then set aside, which
//! costs little.

use wavesim_isa::{File, Reg};

use super::dials::Dial;
use super::freedom::WIDEST_ACCESS;
use super::overrides::initial_lane;
use super::params::Random;
use super::plan::Plan;
use super::pointers::Pointing;
use super::usage::Uses;
use super::values::Inputs;
use crate::spec::{Candidate, Input};

/// The most variations of one kind that are listed. The random ones reach the rest.
const MOST_OF_A_KIND: usize = 12;
/// This is just too large for a 24-bit multiply.
const LARGE: u64 = (1 << 24) + 3;

pub(crate) struct Variations<'a> {
    plan: &'a Plan,
    /// The inputs of trial 0.
    typical: &'a Inputs,
    pub dials: Vec<Dial>,
    pointers: Vec<Pointing>,
    /// The positions of two pointers that may overlap, where the first is stored through.
    sharers: Vec<[usize; 2]>,
    /// The axes along which the workgroup's id is free, and read.
    axes: Vec<usize>,
}

impl<'a> Variations<'a> {
    pub fn new(plan: &'a Plan, typical: &'a Inputs) -> Self {
        let pointers = plan.pointings(typical);
        let pairs = (0..pointers.len()).flat_map(|first| (0..pointers.len()).map(move |second| [first, second]));
        let may_share = |&[first, second]: &[usize; 2]| {
            let (a, b) = (&pointers[first], &pointers[second]);
            a.is_written
                && (!b.is_written || first < second)
                && a.is_in_lds == b.is_in_lds
                && a.pointer.may_overlap(&b.pointer)
        };
        let mut sharers: Vec<[usize; 2]> = pairs.filter(may_share).collect();
        // Working in place is the commonest overlap.
        sharers.sort_by_key(|&[_, second]| pointers[second].is_written);
        let axes = (0..3).filter(|&axis| plan.dial_of_group(axis).is_some()).collect();
        Self { plan, typical, dials: plan.dials(), pointers, sharers, axes }
    }

    /// The variations that are always worth trying. The kinds take turns, so any start of the list has some of each.
    pub fn listed(&self) -> Vec<Candidate> {
        let kinds = [
            self.sharers.iter().map(|&pair| self.overlap(Candidate::default(), pair, 0)).collect(),
            self.far_groups(),
            self.other_blocks(),
            self.partial_execs(),
            self.shared_addresses(),
            self.edge_scalars(),
            self.large_sizes(),
            self.moved_pointers(),
        ];
        let turns = (0..MOST_OF_A_KIND).flat_map(|turn| kinds.iter().filter_map(move |kind: &Vec<_>| kind.get(turn)));
        turns.filter(|candidate| !candidate.overrides.is_empty()).cloned().collect()
    }

    /// Makes one more thing unusual about a candidate.
    pub fn vary(&self, candidate: Candidate, random: &mut Random) -> Candidate {
        let freedom = &self.plan.freedom;
        match random.below(12) {
            0..=2 if !self.axes.is_empty() => {
                let (axis, is_near_top) = (random.pick(&self.axes), random.below(4) == 0);
                let last = self.last_group(axis);
                let distance = random.magnitude(u64::from(last.max(1).ilog2()) + 1).min(last);
                let moved = self.in_group(candidate, axis, if is_near_top { last - distance } else { distance });
                if random.below(2) == 0 {
                    self.with_open_guards(moved, random.pick(&[1 << 31, 1 << 32]) - 1)
                } else {
                    moved
                }
            }
            3 if self.plan.is_kernel && !self.pointers.is_empty() => {
                let bytes = random.magnitude(16);
                self.with_pointers(candidate, |at| below_4_gib(at, bytes + 1))
            }
            4 if !self.sharers.is_empty() => {
                self.overlap(candidate, random.pick(&self.sharers), random.below(9) as i64 - 4)
            }
            5 if freedom.most_items.is_some() => {
                let mut room = u64::from(freedom.most_items.unwrap_or(1));
                let axes = if self.plan.free_shape { 3 } else { 1 };
                (0..3).rev().fold(candidate, |candidate, axis| {
                    let size =
                        if axis >= axes { 1 } else { 1 + random.below(if axis == 0 { room } else { room.min(8) }) };
                    room /= size;
                    candidate.with(Input::Block(axis), size)
                })
            }
            5 if freedom.exec => {
                candidate.with(Input::Exec, random.bits() & random.bits() & self.plan.wave_size.all_lanes())
            }
            6 if freedom.grid && random.below(2) == 0 => {
                candidate.with(Input::LaterGroups(0), random.magnitude(self.last_group(0).max(2).ilog2().into()))
            }
            _ if self.dials.is_empty() => candidate,
            _ => {
                let dial = &self.dials[random.below(self.dials.len() as u64) as usize];
                dial.set(candidate, dial.draw(random))
            }
        }
    }

    fn last_group(&self, axis: usize) -> u64 {
        u64::from(self.plan.most_groups(axis, self.plan.block[axis])).saturating_sub(1)
    }

    fn in_group(&self, candidate: Candidate, axis: usize, id: u64) -> Candidate {
        candidate.with(Input::FirstGroup(axis), id.min(self.last_group(axis))).with(Input::Groups(axis), 1)
    }

    /// Raises each bound such as the `n` of `i < n`, so that a distant workgroup still has work.
    fn with_open_guards(&self, candidate: Candidate, bound: u64) -> Candidate {
        let is_guard = |dial: &&Dial| dial.is_scalar() && dial.uses.contains(Uses::GUARD) && !dial.counts_trips();
        let guards = self.dials.iter().filter(is_guard).filter(|dial| !dial.element.is_float());
        guards.fold(candidate, |candidate, dial| dial.set(candidate, bound))
    }

    fn far_groups(&self) -> Vec<Candidate> {
        let everywhere =
            |id: u64| self.axes.iter().fold(Candidate::default(), |all, &axis| self.in_group(all, axis, id));
        let along_first = |id: u64| self.axes.first().map(|&axis| self.in_group(Candidate::default(), axis, id));
        let middle = self.axes.first().map_or(0, |&axis| self.last_group(axis) / 2);
        let far = [
            Some(everywhere(0x2ad)),
            along_first(middle),
            Some(everywhere(13)),
            along_first(0x1_5555),
            along_first(u64::MAX),
        ];
        let far = far.into_iter().flatten().filter(|_| !self.axes.is_empty());
        let mut all: Vec<Candidate> =
            far.flat_map(|it| [self.with_open_guards(it.clone(), i32::MAX as u64), it]).collect();
        all.dedup();
        all
    }

    fn other_blocks(&self) -> Vec<Candidate> {
        let Some(most) = self.plan.freedom.most_items else { return Vec::new() };
        let lanes = self.plan.wave_size.lanes() as u32;
        let rows = [most / 2, lanes + 1, 1, most - 1, lanes].map(|size| [size, 1, 1]);
        let others = [[5, 3, 2], [1, most, 1]].into_iter().filter(|_| self.plan.free_shape);
        let blocks = rows.into_iter().chain(others).filter(|block| (1..=most).contains(&block.iter().product()));
        // The size of a workgroup mostly matters as the distance from one to the next.
        let several = self.axes.iter().fold(Candidate::default(), |all, &axis| all.with(Input::Groups(axis), 2));
        let shaped = |block: [u32; 3]| {
            (0..3).fold(several.clone(), |all, axis| all.with(Input::Block(axis), block[axis].into()))
        };
        blocks.filter(|block| *block != self.plan.block).map(shaped).collect()
    }

    fn partial_execs(&self) -> Vec<Candidate> {
        let (all, lanes) = (self.plan.wave_size.all_lanes(), self.plan.wave_size.lanes());
        let masks = [!1, 0x5a3c_96e1_b4d2_78c6, 1 << (lanes - 1), all >> (lanes / 2), all << (lanes / 2), 1];
        let masks = masks.into_iter().filter(|_| self.plan.freedom.exec);
        masks.map(|mask| Candidate::default().with(Input::Exec, mask & all)).collect()
    }

    /// Gives all the lanes the address that the first has. That is fair only for loads and atomics.
    fn shared_addresses(&self) -> Vec<Candidate> {
        let is_address = |reg: &Reg| reg.file == File::Vector && self.plan.is_address(reg.first);
        let shared = self.plan.chosen_registers().into_iter().filter(is_address).filter_map(|reg| {
            let address = initial_lane(&self.typical.launch, reg.first, 0)?;
            Some(Candidate::default().with(Input::Vector(reg.first), address.into()))
        });
        shared.collect()
    }

    /// A buffer has every edge value somewhere in one trial, but a scalar has only one value in each.
    fn edge_scalars(&self) -> Vec<Candidate> {
        let edge = |dial: &Dial, turn: usize| {
            let top = 1 << (8 * dial.element.bytes() - 1);
            match dial.element.is_float() {
                true => [f64::NAN, -0.0, f64::INFINITY].map(|value| dial.element.encode(value))[turn],
                false => [top, u64::MAX, top - 1][turn],
            }
        };
        let scalars = || self.dials.iter().filter(|dial| dial.is_scalar() && !dial.uses.intersects(Uses::STRUCTURE));
        let turns = (0..3).flat_map(|turn| scalars().map(move |dial| dial.set(Candidate::default(), edge(dial, turn))));
        turns.collect()
    }

    /// Makes one stride or index large, in a workgroup whose id multiplies it to beyond 32 bits.
    fn large_sizes(&self) -> Vec<Candidate> {
        let sizes = || self.dials.iter().filter(|dial| dial.uses.intersects(Uses::ADDRESS) && !dial.counts_trips());
        let later = self.axes.iter().fold(Candidate::default(), |all, &axis| self.in_group(all, axis, 5));
        let values = [LARGE, i32::MAX as u64].into_iter();
        values
            .flat_map(|value| sizes().map(move |dial| (dial, value)))
            .map(|(dial, value)| dial.set(later.clone(), value))
            .collect()
    }

    /// Gives pointers their least alignment, or puts them where an offset carries into their high word.
    fn moved_pointers(&self) -> Vec<Candidate> {
        if !self.plan.is_kernel || self.pointers.is_empty() {
            return Vec::new();
        }
        let later = self.axes.iter().fold(Candidate::default(), |all, &axis| self.in_group(all, axis, 17));
        let misaligned = |steps: u64| {
            self.with_pointers(Candidate::default(), |at| {
                at.address + steps * u64::from(at.pointer.align) % u64::from(WIDEST_ACCESS)
            })
        };
        let straddling = |start: &Candidate, bytes: u64| self.with_pointers(start.clone(), |at| below_4_gib(at, bytes));
        let first = Candidate::default();
        vec![
            misaligned(1),
            straddling(&later, 16),
            misaligned(2),
            straddling(&first, 1),
            straddling(&first, 256),
            straddling(&first, 2048),
        ]
    }

    fn with_pointers(&self, candidate: Candidate, address: impl Fn(&Pointing) -> u64) -> Candidate {
        let moved = self.pointers.iter().map(|at| (at, address(at))).filter(|(at, address)| *address != at.address);
        moved.fold(candidate, |candidate, (at, address)| at.point(candidate, address))
    }

    /// Points the first of a pair to the buffer of the second, this many elements on.
    fn overlap(&self, candidate: Candidate, pair: [usize; 2], elements: i64) -> Candidate {
        let [moved, staying] = pair.map(|position| &self.pointers[position]);
        let step = moved.pointer.align.max(if self.plan.is_kernel { 1 } else { 4 });
        let address = staying.address.wrapping_add_signed(elements * i64::from(step));
        let candidate = moved.point(staying.point(candidate, staying.address), address);
        // Each lane of a function has pointers of its own, and only those of the first were moved.
        if self.plan.freedom.exec { candidate.with(Input::Exec, 1) } else { candidate }
    }
}

/// An aligned address in a pointer's buffer, at least this many bytes below a multiple of 4 GiB.
fn below_4_gib(at: &Pointing, bytes: u64) -> u64 {
    (at.address >> 32 << 32).wrapping_sub(bytes.next_multiple_of(at.pointer.align.into()))
}
