//! Moves inputs until the operands of an instruction are where they might show a difference.
//!
//! The distance of the operands from their aim is a function of any one input, which a run evaluates. Steering tries a
//! few values of that input until the distance changes its sign, and then closes in on the change. Floats are taken in
//! the order of their values and counted in units in the last place, so they are steered as integers are. If one input
//! cannot get there, it is left where it came nearest, and the next is tried. Behind a hash the distance says nothing,
//! so the steps of the hash are [undone](super::invert) instead.

use wavesim_isa::{File, Instruction, RegSet};
use wavesim_sim::Launch;
use wavesim_sim::exec::{self, KERNARG_SEGMENT, Observer};

use super::focus::Focus;
use super::operands::{Aim, Instance, OperandObserver, Value, Watch};
use super::trace::{Sources, Trace};
use super::{Search, invert};
use crate::error::Result;
use crate::inputs::{Dial, Inputs};
use crate::spec::{Candidate, Element, Input};
use crate::work;

/// Each round starts from another input, and picks other lanes and other trips of a loop.
const ROUNDS_PER_EFFORT: u32 = 12;
const GOALS_PER_ROUND: usize = 5;
const DIALS_PER_GOAL: usize = 6;
/// An input is given up if this many of its values in a row leave the operands as they were.
const MOST_IDLE_PROBES: usize = 5;
/// How many values are tried at some distance from a boundary, on either side of it.
const SAMPLES_AROUND: usize = 6;

/// An aim for one instance of an operation.
struct Goal {
    side: usize,
    instance: Instance,
    op: Instruction,
    aim: Aim,
    is_in_focus: bool,
    dials: Vec<Dial>,
    intermediates: Vec<Watch>,
}

impl Goal {
    fn operands(&self) -> Vec<Watch> {
        self.aim.slots().into_iter().map(|slot| Watch { instance: self.instance, op: self.op, slot }).collect()
    }
}

/// A value of the input that is being moved, by its [rank](Element::rank), and the gap that it gives.
#[derive(Clone, Copy)]
struct Point {
    rank: i128,
    gap: i128,
}

impl Search<'_, '_> {
    pub(super) fn steer(&mut self, focus: &Focus, effort: u32) -> Result<()> {
        let mut used = Vec::new();
        for round in 0..ROUNDS_PER_EFFORT.saturating_mul(effort) {
            if self.is_over() {
                break;
            }
            // Inputs that reached new code come first, and the latest of them before the others.
            let trials = self.trials.worth_checking.iter().flatten().map(|&trial| Candidate::of_trial(trial));
            let mut reaching = trials.chain(self.trials.candidates_worth_checking.iter().cloned());
            let unused = reaching.rfind(|start| !used.contains(start)).filter(|_| round % 2 == 1);
            let start = unused.unwrap_or_else(|| Candidate::of_trial(if round % 4 == 0 { 0 } else { round }));
            for goal in self.goals(focus, &start)? {
                self.pursue(&goal, start.clone())?;
            }
            used.push(start);
        }
        Ok(())
    }

    /// The goals nearest to the change, among the instructions that run on an input and depend on it.
    fn goals(&mut self, focus: &Focus, start: &Candidate) -> Result<Vec<Goal>> {
        let Ok(inputs) = self.trials.experiment.inputs_for(start)? else { return Ok(Vec::new()) };
        let mut traces = self.trials.programs.map(Trace::new);
        let mut ranked = Vec::new();
        for side in (0..2).filter(|&side| !focus.statements[side].is_empty()) {
            self.observe(side, &inputs, &mut traces[side]);
            for instance in traces[side].instances(&mut self.random) {
                let distance = focus.distance(side, instance.at).unwrap_or(usize::MAX);
                for op in self.trials.programs[side].code[instance.at].instruction.operations() {
                    let top_bits = if distance == 0 { Aim::top_bits(&op) } else { Vec::new() };
                    for aim in Aim::boundaries(&op).into_iter().chain(top_bits) {
                        // The order is blurred, so that over the rounds more distant goals get their turn too.
                        let weight = 2 * distance as u64 + u64::from(matches!(aim, Aim::TopBit(_)));
                        let rank = (weight * (1 + self.random.below(8)), self.random.bits());
                        ranked.push((rank, side, instance, op, aim));
                    }
                }
            }
        }
        ranked.sort_by_key(|&(rank, ..)| rank);
        let with_dials = ranked.into_iter().take(16 * GOALS_PER_ROUND).map(|(_, side, instance, op, aim)| {
            let registers: RegSet = aim.slots().into_iter().filter_map(|slot| op.src[slot].reg()).collect();
            let sources = traces[side].sources(instance, registers);
            let dials = self.dials_behind(side, instance, &sources, &inputs);
            let is_in_focus = focus.distance(side, instance.at) == Some(0);
            Goal { side, instance, op, aim, is_in_focus, dials, intermediates: sources.intermediates }
        });
        Ok(with_dials.filter(|goal| !goal.dials.is_empty()).take(GOALS_PER_ROUND).collect())
    }

    fn dials_behind(&self, side: usize, instance: Instance, sources: &Sources, inputs: &Inputs) -> Vec<Dial> {
        let (plan, program) = (&self.trials.experiment.plan, self.trials.programs[side]);
        let known = |input: Input| self.variations.dials.iter().find(|dial| dial.input == input).cloned();
        let mut found: Vec<Dial> = Vec::new();
        let mut elements = 0;
        for &address in &sources.addresses {
            if KERNARG_SEGMENT.contains(&address) {
                let word = (address - KERNARG_SEGMENT.start) as u32;
                found.extend((word..word + 4).filter_map(|offset| known(Input::Kernarg(offset))));
            } else if let Some([element, all]) = plan.dials_at(inputs, address) {
                elements += 1;
                found.extend([all].into_iter().chain((elements <= 2).then_some(element)));
            }
        }
        let item = instance.wave * program.wave_size.lanes() as u32 + instance.lane as u32;
        for reg in sources.registers.iter() {
            found.extend(match (reg.file, program.descriptor()) {
                (File::Vector, _) => {
                    known(Input::Vector(reg.first)).map(|dial| dial.moved_to(Input::Lane(reg.first, item)))
                }
                (File::Scalar, None) => known(Input::Scalar(reg.first)),
                (File::Scalar, Some(descriptor)) => {
                    let mut ids =
                        (0..3).filter(|&axis| descriptor.workgroup_id[axis]).zip(descriptor.user_sgpr_count..);
                    ids.find(|&(_, sgpr)| sgpr == reg.first).and_then(|(axis, _)| plan.dial_of_group(axis))
                }
            });
        }
        let buffers = self.variations.dials.iter().filter(|dial| matches!(dial.input, Input::Buffer(_)));
        found.extend(buffers.filter(|_| sources.is_incomplete).cloned());
        let mut distinct = Vec::new();
        for dial in found {
            if !distinct.contains(&dial) {
                distinct.push(dial);
            }
        }
        distinct
    }

    fn pursue(&mut self, goal: &Goal, start: Candidate) -> Result<()> {
        let mut dials = goal.dials.clone();
        dials.rotate_left(self.random.below(goal.dials.len() as u64) as usize);
        dials.truncate(DIALS_PER_GOAL);
        if goal.is_in_focus {
            // A NaN and an infinity are no boundary that the operands could be moved towards.
            let floats = dials.iter().filter(|dial| dial.element.is_float());
            let special = |dial: &Dial| {
                [f64::NAN, f64::INFINITY, f64::NEG_INFINITY]
                    .map(|value| dial.set(start.clone(), dial.element.encode(value)))
            };
            self.try_all(floats.flat_map(special).collect())?;
        }
        let (mut nearest, mut is_reached) = (start.clone(), false);
        // An input that is outweighed by another has its effect only once that other has been moved.
        for dial in dials.iter().cycle().take(if dials.len() > 1 { 2 * dials.len() } else { 1 }) {
            if self.is_over() || is_reached {
                break;
            }
            (nearest, is_reached) = self.turn(goal, dial, nearest)?;
        }
        if !is_reached && nearest != start {
            self.try_all(vec![nearest])?;
        }
        if !is_reached && goal.is_in_focus && matches!(goal.aim, Aim::Meet(_)) {
            let is_word = |dial: &&Dial| !dial.element.is_float() && dial.element.bytes() <= 4 && !dial.counts_trips();
            for dial in dials.iter().filter(is_word).take(2) {
                let found = self.undo_mixing(goal, dial, &start)?;
                self.on_boundary.extend(found.clone());
                self.try_all(found.into_iter().collect())?;
            }
        }
        Ok(())
    }

    /// Makes two integers equal, where they come from an input by way of multiplications, shifts and exclusive ors.
    fn undo_mixing(&mut self, goal: &Goal, dial: &Dial, start: &Candidate) -> Result<Option<Candidate>> {
        let watches = [goal.operands(), goal.intermediates.clone()].concat();
        let mut samples = Vec::new();
        while samples.len() < invert::SAMPLES && !self.is_over() {
            let candidate = dial.set(start.clone(), self.random.bits());
            let values = self.watch(goal.side, &watches, &candidate)?;
            let [Some((element, a)), Some((_, b)), ..] = values[..] else { return Ok(None) };
            if element.is_float() || element.bytes() > 4 {
                return Ok(None);
            }
            let between = values.iter().map(|value| value.map_or(0, |(_, bits)| bits));
            let chain = [a ^ b].into_iter().chain(between).chain([candidate.overrides[&dial.input].value]);
            samples.push(chain.map(|bits| bits as u32).collect());
        }
        Ok(invert::input_for(0, &samples).map(|value| dial.set(start.clone(), value.into())))
    }

    /// Moves one input. Returns the candidate that came nearest to the aim, and whether it is exactly there.
    fn turn(&mut self, goal: &Goal, dial: &Dial, start: Candidate) -> Result<(Candidate, bool)> {
        let element = dial.element;
        let at = |rank: i128| dial.set(start.clone(), element.of_rank(rank));
        let Ok(inputs) = self.trials.experiment.inputs_for(&start)? else { return Ok((start, false)) };
        let Some(start_gap) = self.gap(goal, &start)? else { return Ok((start, false)) };
        // A whole buffer has no one value to start from.
        let present = start.overrides.get(&dial.input).copied().or_else(|| inputs.read(dial.input, element.bytes()));
        let mut points: Vec<Point> =
            present.map(|bits| Point { rank: element.rank(bits.value), gap: start_gap }).into_iter().collect();
        let first_guesses = points.iter().flat_map(|point| [point.rank - point.gap, point.rank + point.gap]);
        let probes: Vec<i128> =
            first_guesses.chain(spread(element)).filter(|rank| element.ranks().contains(rank)).collect();
        let mut bracket = None;
        for rank in probes {
            let is_idle = points.len() >= MOST_IDLE_PROBES && points.iter().all(|point| point.gap == start_gap);
            if bracket.is_some() || is_idle || self.is_over() || points.last().is_some_and(|point| point.gap == 0) {
                break;
            }
            let Some(gap) = self.gap(goal, &at(rank))? else { continue };
            let opposite = points.iter().filter(|point| point.gap.signum() != gap.signum());
            bracket = opposite.min_by_key(|point| point.rank.abs_diff(rank)).map(|&other| [other, Point { rank, gap }]);
            points.push(Point { rank, gap });
        }
        if let Some(bracket) = bracket {
            points = self.close_in(goal, bracket, &at)?.into();
        }
        let Some(&best) = points.iter().min_by_key(|point| point.gap.abs()) else { return Ok((start, false)) };
        if bracket.is_some() || best.gap == 0 {
            let mut ranks = vec![best.rank, best.rank - 1, best.rank + 1];
            for turn in 0..SAMPLES_AROUND {
                // For a float, these distances reach from a few units in the last place to a few binades.
                let width = 8 * element.bytes() as u64;
                let distance = i128::from(if turn < 2 {
                    self.random.below(1 << (width * 2 / 3))
                } else {
                    self.random.magnitude(width - 4)
                });
                ranks.push(best.rank + if turn % 2 == 0 { distance } else { -distance });
            }
            self.try_all(ranks.into_iter().filter(|rank| element.ranks().contains(rank)).map(at).collect())?;
            self.on_boundary.push(at(best.rank));
        }
        Ok(if best.gap.abs() <= start_gap.abs() { (at(best.rank), best.gap == 0) } else { (start, false) })
    }

    /// Narrows two points with gaps of opposite signs, until they are neighbours or one has no gap.
    fn close_in(&mut self, goal: &Goal, mut ends: [Point; 2], at: &dyn Fn(i128) -> Candidate) -> Result<[Point; 2]> {
        // Interpolation is quick where the gap is nearly linear. Where it gains little, the next step halves instead.
        let mut interpolates = true;
        while ends[0].rank.abs_diff(ends[1].rank) > 1 && ends.iter().all(|end| end.gap != 0) && !self.is_over() {
            let [a, b] = ends;
            let share = if interpolates { a.gap as f64 / (a.gap - b.gap) as f64 } else { 0.5 };
            let rank = a.rank + ((b.rank - a.rank) as f64 * share).round() as i128;
            let rank = rank.clamp(a.rank.min(b.rank) + 1, a.rank.max(b.rank) - 1);
            let Some(gap) = self.gap(goal, &at(rank))? else { break };
            let replaced = &mut ends[usize::from(gap.signum() != a.gap.signum())];
            interpolates = !interpolates || gap.abs() < replaced.gap.abs() / 4;
            *replaced = Point { rank, gap };
        }
        Ok(ends)
    }

    fn gap(&mut self, goal: &Goal, candidate: &Candidate) -> Result<Option<i128>> {
        Ok(goal.aim.gap(&self.watch(goal.side, &goal.operands(), candidate)?))
    }

    fn watch(&mut self, side: usize, watches: &[Watch], candidate: &Candidate) -> Result<Vec<Option<Value>>> {
        let mut observer = OperandObserver::new(watches);
        match self.trials.experiment.inputs_for(candidate)? {
            Ok(inputs) => self.observe(side, &inputs, &mut observer),
            Err(_) => self.work += work::SETUP_WORK,
        }
        Ok(observer.values)
    }

    /// Runs the first workgroup of one side.
    fn observe(&mut self, side: usize, inputs: &Inputs, observer: &mut dyn Observer) {
        let (experiment, program) = (self.trials.experiment, self.trials.programs[side]);
        let launch = experiment.launch(side, &inputs.launch).into_owned();
        let later_groups = [0, 1, 2].map(|axis| launch.later_groups[axis] + launch.groups[axis] - 1);
        let launch = Launch { groups: [1; 3], later_groups, ..launch };
        let options = exec::ExecOptions { budget: self.trials.budget, ..experiment.untimed_options() };
        let execution = exec::execute(program, &launch, &options, Some(observer));
        self.work += work::of_run(program, &execution) + work::STEPWISE_WORK * execution.instructions;
    }
}

/// The ranks of a few values from all over a type's range, the likelier ones first.
fn spread(element: Element) -> Vec<i128> {
    if element.is_float() {
        let magnitudes = [1.0, 1e3, 1e-3, 1e18, 1e-18].into_iter().flat_map(|value| [value, -value]);
        let ranks = [0.0].into_iter().chain(magnitudes).map(|value| element.rank(element.encode(value)));
        return ranks.chain([*element.ranks().end() - 1, *element.ranks().start() + 1]).collect();
    }
    let most = *element.ranks().end();
    vec![0, 1 << 10, most / 2, 1, most, 1 << 20, 1 << 5, 1 << 24, 1 << 15, 1 << 26, 1 << 33]
}
