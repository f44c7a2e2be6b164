//! Register allocation, with interference tracked for each 16-bit lane.
//!
//! The allocator is greedy. A virtual register goes where a copy to or from it would disappear, if that place is free,
//! and otherwise to the lowest place where each of its lanes is free for as long as it is live. Two orders of
//! assignment are tried, and the one that needs fewer VGPRs wins.
//!
//! Live ranges are never split. If registers are left over, those with the lowest spill weight are spilled at every
//! definition and use, and allocation starts again.

use std::cmp::Reverse;

use wavesim_isa::{File, Opcode, Reg};
use wavesim_llvm::mir::{Error, Field, Function, Inst, Pseudo, RegClass, RegOperand, Register, VReg};

use super::dependences::is_half_load;
use super::frame::{CONVENTION, Frame};
use super::interval_map::IntervalMap;
use super::intervals::{Intervals, Slot};
use super::spill::Spiller;
use super::unit::{Unit, each_lane, virtual_registers};
use super::values::Undefined;

/// What an allocation costs: the VGPRs that it uses, and the virtual registers that it spilled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocation {
    pub vgprs: u32,
    pub spills: usize,
}

/// Replaces every virtual register by a physical one.
pub fn run(function: &mut Function, frame: &mut Frame, vgpr_limit: u32) -> Result<Allocation, Error> {
    let mut spiller = Spiller::new(function);
    loop {
        function.renumber();
        let allocator = Allocator::new(function, frame, &spiller, vgpr_limit);
        let attempts = [Order::Width, Order::Start].map(|order| allocator.solve(order));
        let complete = attempts.into_iter().filter(|attempt| attempt.unplaced.is_empty());
        if let Some(best) = complete.min_by_key(|attempt| attempt.vgprs) {
            assign(function, &best.places);
            return Ok(Allocation { vgprs: best.vgprs, spills: spiller.count() });
        }
        let by_weight = allocator.solve(Order::SpillWeight);
        if by_weight.unplaced.is_empty() {
            assign(function, &by_weight.places);
            return Ok(Allocation { vgprs: by_weight.vgprs, spills: spiller.count() });
        }
        if let Some(&stuck) = by_weight.unplaced.iter().find(|&&vreg| !spiller.may_spill(vreg)) {
            let user = function.insts().find(|inst| inst.regs().any(|reg| reg.register.virt() == Some(stuck)));
            return Err(function
                .invalid(user.map_or(0, |inst| inst.line), "there are not enough registers for this instruction"));
        }
        spiller.spill(function, frame, &by_weight.unplaced)?;
    }
}

/// The alignment of a class in 16-bit lanes. An SGPR pair starts at an even register, and a wider tuple at a multiple
/// of four.
pub fn alignment(class: &RegClass) -> u8 {
    match (class.file, class.width) {
        (File::Vector, 1) => 1,
        (File::Vector, _) | (_, 2) => 2,
        (_, 4) => 4,
        _ => 8,
    }
}

/// Estimates each block's loop depth as the number of backward branches that span it. That is exact if the blocks of
/// each loop are contiguous.
pub fn loop_depths(function: &Function) -> Vec<u32> {
    let mut changes = vec![0i32; function.blocks.len() + 1];
    for (index, block) in function.blocks.iter().enumerate() {
        for header in block.successors().filter(|&header| header <= index) {
            changes[header] += 1;
            changes[index + 1] -= 1;
        }
    }
    let running = changes.iter().scan(0, |depth, change| {
        *depth += change;
        Some(*depth as u32)
    });
    running.collect()
}

/// What decides which register is placed first.
#[derive(Clone, Copy)]
enum Order {
    /// The widest first, so that tuples are not blocked by scattered single registers.
    Width,
    /// In the order in which they become live, as in linear scan.
    Start,
    /// The most expensive to spill first, so that the cheapest are left over.
    SpillWeight,
}

/// A preferred place for a register.
#[derive(Clone, Copy)]
enum Hint {
    /// Its first lane should be this lane of the register file.
    At(i32),
    /// Its first lane should be this many lanes after the first lane of another virtual register.
    Beside(VReg, i32),
}

/// What one virtual register needs from the allocator.
#[derive(Default)]
struct Demand {
    /// Each is a lane of the register, and the start and end of a range in which that lane is occupied.
    segments: Vec<(u8, Slot, Slot)>,
    hints: Vec<Hint>,
    /// The number of operands that name it, weighted by loop depth.
    uses: u64,
}

/// When each lane is occupied, for the scalar register file and then the vector one.
type Files = [Vec<IntervalMap<()>>; 2];

struct Allocator<'a> {
    function: &'a Function,
    spiller: &'a Spiller,
    demands: Vec<Demand>,
    /// The lanes that physical registers, calls and the stack occupy before anything is assigned.
    taken: Files,
    vgpr_limit: u32,
    /// One more than the highest physical VGPR that the function already uses.
    physical_vgprs: u32,
}

struct Solution {
    /// The first lane of each virtual register in its file.
    places: Vec<Option<u16>>,
    unplaced: Vec<VReg>,
    vgprs: u32,
}

impl<'a> Allocator<'a> {
    fn new(function: &'a Function, frame: &Frame, spiller: &'a Spiller, vgpr_limit: u32) -> Self {
        let demands = virtual_registers(function).map(|_| Demand::default()).collect();
        let taken = [vec![IntervalMap::default(); 256], vec![IntervalMap::default(); 512]];
        let mut allocator = Allocator { function, spiller, demands, taken, vgpr_limit, physical_vgprs: 0 };
        let intervals = Intervals::of(function);
        allocator.add_intervals(&intervals);
        let always = (Slot(0), Slot(u32::MAX));
        for &holder in spiller.lane_holders() {
            allocator.demands[holder.index()].segments = vec![(0, always.0, always.1), (1, always.0, always.1)];
        }
        frame.reserved().for_each(|reg| allocator.take(reg, always));
        for (block, depth) in function.blocks.iter().zip(loop_depths(function)) {
            block.code.iter().for_each(|inst| allocator.add_instruction(inst, &intervals, 1 << (3 * depth.min(8))));
        }
        allocator
    }

    fn take(&mut self, reg: Reg, (start, end): (Slot, Slot)) {
        let lanes = 2 * reg.indices().start..2 * reg.indices().end;
        self.taken[reg.file as usize][lanes].iter_mut().for_each(|lane| lane.insert(start, end, ()));
    }

    fn add_intervals(&mut self, intervals: &Intervals) {
        let undefined = Undefined::find(self.function, intervals);
        for unit in Unit::all(self.function) {
            for subrange in &intervals[unit].subranges {
                for segment in &subrange.range.0 {
                    let lanes = each_lane(subrange.lanes).map(|lane| (lane, segment.start, segment.end));
                    match unit.register() {
                        Register::Virtual(_) if undefined.contains(segment.value) => {}
                        Register::Virtual(vreg) => self.demands[vreg.index()].segments.extend(lanes),
                        Register::Physical(reg) => {
                            self.take(reg, (segment.start, segment.end));
                            let vgprs = if reg.file == File::Vector { reg.indices().end as u32 } else { 0 };
                            self.physical_vgprs = self.physical_vgprs.max(vgprs);
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    fn add_instruction(&mut self, inst: &Inst, intervals: &Intervals, weight: u64) {
        let function = self.function;
        inst.regs().filter_map(|reg| reg.register.virt()).for_each(|vreg| self.demands[vreg.index()].uses += weight);
        let field = |field| Some(*inst.operands[inst.form()?.position(field)?].reg()?);
        match (inst.pseudo(), inst.opcode()) {
            (Some(Pseudo::Copy), _) => self.prefer_together(inst.reg(0), inst.reg(1)),
            (Some(Pseudo::Call), _) => {
                CONVENTION.clobbered().iter().for_each(|reg| self.take(reg, (Slot::register(inst), Slot::dead(inst))));
            }
            // These opcodes have a 32-bit encoding, which can be dual-issued, if the addend is the destination or the
            // mask is VCC.
            (_, Some(Opcode::v_fma_f32)) => {
                field(Field::Src(2)).into_iter().for_each(|addend| self.prefer_together(inst.reg(0), addend))
            }
            (_, Some(Opcode::v_cndmask_b32 | Opcode::v_add_co_ci_u32 | Opcode::v_sub_co_ci_u32)) => {
                field(Field::Src(2))
                    .into_iter()
                    .for_each(|mask| self.prefer_together(mask, Reg::vcc(function.wave_size).into()));
            }
            _ => {}
        }
        // Reserve the other half of a 16-bit load's VGPR too, because any value there would have to wait for the load.
        let lone_half = inst.defs().find_map(|def| def.register.virt()).filter(|&vreg| function.class(vreg).width == 1);
        if let Some(vreg) = lone_half.filter(|_| is_half_load(function, inst)) {
            let loaded = intervals[vreg].main.at(Slot::register(inst));
            self.demands[vreg.index()].segments.extend(loaded.map(|segment| (1, segment.start, segment.end)));
        }
    }

    fn prefer_together(&mut self, a: RegOperand, b: RegOperand) {
        let function = self.function;
        for (own, other) in [(a, b), (b, a)] {
            let Some(vreg) = own.register.virt().filter(|_| function.file(&a) == function.file(&b)) else { continue };
            let shift = i32::from(function.span(&other).first) - i32::from(function.span(&own).first);
            self.demands[vreg.index()].hints.extend(match other.register {
                Register::Virtual(other) => Some(Hint::Beside(other, shift)),
                Register::Physical(reg) => Some(Hint::At(i32::from(reg.first_lane()) + shift)),
                _ => None,
            });
        }
    }

    fn solve(&self, order: Order) -> Solution {
        let mut waiting: Vec<VReg> =
            virtual_registers(self.function).filter(|vreg| self.demands[vreg.index()].uses > 0).collect();
        waiting.sort_by_cached_key(|&vreg| self.priority(vreg, order));
        let mut files = self.taken.clone();
        let mut solution =
            Solution { places: vec![None; self.demands.len()], unplaced: Vec::new(), vgprs: self.physical_vgprs };
        for vreg in waiting {
            let (class, segments) = (self.function.class(vreg), &self.demands[vreg.index()].segments);
            let file = &mut files[class.file as usize];
            // For a 16-bit register, lane 1 stands for the other half of its VGPR, whichever half the register gets.
            let lane = |place: u16, lane: u8| {
                usize::from(if class.width == 1 { place ^ u16::from(lane) } else { place + u16::from(lane) })
            };
            let free =
                |&place: &u16| segments.iter().all(|&(at, start, end)| file[lane(place, at)].is_free(start, end));
            let Some(place) = self.candidates(vreg, &solution).find(free) else {
                solution.unplaced.push(vreg);
                continue;
            };
            segments.iter().for_each(|&(at, start, end)| file[lane(place, at)].insert(start, end, ()));
            solution.places[vreg.index()] = Some(place);
            if class.file == File::Vector {
                solution.vgprs = solution.vgprs.max(u32::from(place + u16::from(class.width)).div_ceil(2));
            }
        }
        solution
    }

    /// The sort key of a register. Lower keys are assigned first.
    fn priority(&self, vreg: VReg, order: Order) -> (bool, Reverse<u64>, Option<Slot>) {
        let (demand, class) = (&self.demands[vreg.index()], self.function.class(vreg));
        let length: u64 = demand.segments.iter().map(|&(_, start, end)| u64::from(end.0 - start.0)).sum();
        let weight = match order {
            _ if class.is_low() => u64::MAX,
            Order::Width => class.width.max(2).into(),
            Order::Start => 0,
            Order::SpillWeight => (demand.uses << 16) * u64::from(class.width) / (length + 1),
        };
        let waits = matches!(order, Order::SpillWeight) && self.spiller.may_spill(vreg);
        (waits, Reverse(weight), demand.segments.iter().map(|&(_, start, _)| start).min())
    }

    /// The places that a register may have, best first.
    fn candidates(&self, vreg: VReg, solution: &Solution) -> impl Iterator<Item = u16> {
        let class = self.function.class(vreg);
        let dwords = match class.file {
            File::Scalar => Reg::SGPR_COUNT.into(),
            File::Vector => self.vgpr_limit.min(if class.is_low() { 128 } else { 256 }) as u16,
        };
        let (width, step) = (u16::from(class.width), u16::from(alignment(class)));
        let is_mask = class.file == File::Scalar && usize::from(width) == 2 * self.function.wave_size.halves();
        let allowed = move |&place: &u16| {
            place % step == 0 && (place + width <= 2 * dwords || (is_mask && place == 2 * u16::from(Reg::VCC)))
        };
        let hinted = self.demands[vreg.index()].hints.iter().filter_map(|&hint| match hint {
            Hint::At(lane) => u16::try_from(lane).ok(),
            Hint::Beside(other, shift) => u16::try_from(i32::from(solution.places[other.index()]?) + shift).ok(),
        });
        hinted.chain((0..2 * dwords).step_by(step.into())).filter(allowed)
    }
}

/// Rewrites every virtual register operand to the physical register that it was given.
fn assign(function: &mut Function, places: &[Option<u16>]) {
    let undefined = Undefined::find(function, &Intervals::of(function));
    // Undefined values were given no space, so an instruction that defines one would overwrite another register.
    let writes_nothing = |inst: &Inst| undefined.contains(Slot::before(inst));
    function.blocks.iter_mut().for_each(|block| block.code.retain(|inst| !writes_nothing(inst)));
    super::build::rewrite(function, |function, mut inst, code| {
        for reg in inst.regs_mut() {
            if let Some(vreg) = reg.register.virt() {
                let span = function.span(reg);
                let first = places[vreg.index()].unwrap_or(0) + u16::from(span.first);
                *reg = RegOperand::from(Reg::from_lanes(function.file(reg), first, span.count)).with(reg.flags);
            }
        }
        code.push(inst);
    });
}
