//! Computes live intervals, one range at a time, by walking back from each use to the definitions that reach it.

use wavesim_llvm::mir::{Function, Lanes, Pseudo, RegFlags, RegOperand};

use super::{Interval, Intervals, Range, Segment, Slot, Subrange};
use crate::mir::unit::Unit;

impl Intervals {
    /// Computes the intervals of a function, whose slot indexes must be in ascending order.
    pub fn of(function: &Function) -> Intervals {
        Solver::new(function).intervals(Solver::interval)
    }

    /// Computes only the subranges, and leaves the main ranges empty. While subregister definitions lack their `undef`
    /// flags, the main ranges would extend through most of the function and be slow to compute.
    pub fn subranges_of(function: &Function) -> Intervals {
        Solver::new(function).intervals(|solver, unit, mentions| Interval {
            main: Range::default(),
            subranges: solver.subranges(unit, mentions),
        })
    }
}

/// One operand's effect on one unit.
#[derive(Clone, Copy)]
struct Mention {
    block: usize,
    slot: Slot,
    lanes: Lanes,
    flags: RegFlags,
    /// Whether the operand names only part of the register.
    partial: bool,
}

impl Mention {
    fn is_def(&self) -> bool {
        self.flags.contains(RegFlags::DEF)
    }

    /// Whether this is an `undef` definition of a subregister, which kills the register's other lanes.
    fn kills_other_lanes(&self) -> bool {
        self.partial && self.flags.contains(RegFlags::DEF | RegFlags::UNDEF)
    }

    fn event(&self, effect: Effect) -> Event {
        Event { block: self.block, slot: self.slot, effect }
    }

    fn own_event(&self) -> Event {
        self.event(if self.is_def() { Effect::Write } else { Effect::Read })
    }
}

/// The operands that name each unit, in program order, with an instruction's uses before its definitions. A PHI's use
/// counts at the end of the predecessor that it comes from.
fn mentions(function: &Function) -> Vec<Vec<Mention>> {
    let mut all = vec![Vec::new(); Unit::count(function)];
    let mut add = |reg: &RegOperand, block, slot| {
        for (unit, lanes) in Unit::named_by(function, reg) {
            let partial = reg.sub.is_some() || (reg.register.physical().is_some() && lanes != 0b11);
            all[unit.index()].push(Mention { block, slot, lanes, flags: reg.flags, partial });
        }
    };
    for (index, block) in function.blocks.iter().enumerate() {
        for inst in &block.code {
            for (at, operand) in inst.operands.iter().enumerate() {
                let Some(reg) = operand.reg().filter(|reg| reg.is_def() || reg.is_read()) else { continue };
                let early = |reg: &RegOperand| reg.flags.contains(RegFlags::EARLY_CLOBBER);
                let tied_early = || inst.ties().any(|(source, def)| source == at && early(&inst.reg(def)));
                match inst.operands.get(at + 1).and_then(|next| next.block()).filter(|_| inst.is(Pseudo::Phi)) {
                    Some(from) => add(reg, from, Slot(function.end_slot(from))),
                    None if early(reg) || tied_early() => add(reg, index, Slot::early(inst)),
                    None => add(reg, index, Slot::register(inst)),
                }
            }
        }
    }
    for mentions in &mut all {
        mentions.sort_by_key(|mention| (mention.block, mention.slot.index(), mention.is_def()));
    }
    all
}

/// Splits a register's lanes into the fewest subranges such that no operand names only part of one.
fn partition(mentions: &[Mention]) -> Vec<Lanes> {
    let mut groups = vec![mentions.iter().fold(0, |all, mention| all | mention.lanes)];
    for mention in mentions {
        for at in 0..groups.len() {
            let (inside, outside) = (groups[at] & mention.lanes, groups[at] & !mention.lanes);
            if inside != 0 && outside != 0 {
                groups[at] = inside;
                groups.push(outside);
            }
        }
    }
    groups.sort_by_key(|lanes| lanes.trailing_zeros());
    groups
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Read,
    Write,
    /// An `undef` definition of other lanes of the register kills the value in these lanes.
    Kill,
}

#[derive(Clone, Copy)]
struct Event {
    block: usize,
    slot: Slot,
    effect: Effect,
}

/// The value that a range has at some point.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    None,
    /// The value that is defined at this slot.
    At(Slot),
    /// Whatever is live into this block.
    Into(usize),
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    live_in: bool,
    live_out: bool,
    /// The value that the block's last definition leaves, if it has a definition.
    written: Option<Value>,
    /// The live-in value, once it is known to be the same on all incoming edges.
    same_as: Option<Value>,
}

/// Finds one range at a time, in time proportional to the blocks that it is live in.
struct Solver<'a> {
    function: &'a Function,
    predecessors: Vec<Vec<usize>>,
    /// For each block, the first block in layout order that can be reached from it.
    earliest_reached: Vec<usize>,
    /// No definition of the current range reaches a block before this one, so the search stops here.
    first_with_value: usize,
    states: Vec<BlockState>,
}

fn earliest_reached(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut earliest = vec![usize::MAX; predecessors.len()];
    for target in 0..predecessors.len() {
        let mut stack = vec![target];
        while let Some(block) = stack.pop() {
            if earliest[block] == usize::MAX {
                earliest[block] = target;
                stack.extend(&predecessors[block]);
            }
        }
    }
    earliest
}

impl<'a> Solver<'a> {
    fn new(function: &'a Function) -> Self {
        let states = vec![BlockState::default(); function.blocks.len()];
        let predecessors = function.predecessors();
        Solver {
            function,
            earliest_reached: earliest_reached(&predecessors),
            predecessors,
            first_with_value: 0,
            states,
        }
    }

    fn intervals(mut self, solve: impl Fn(&mut Self, Unit, &[Mention]) -> Interval) -> Intervals {
        let function = self.function;
        let mentions = mentions(function);
        let interval = |unit: Unit| match &mentions[unit.index()][..] {
            [] => Interval::default(),
            mentions => solve(&mut self, unit, mentions),
        };
        Intervals(Unit::all(function).map(interval).collect())
    }

    fn interval(&mut self, unit: Unit, mentions: &[Mention]) -> Interval {
        let subranges = self.subranges(unit, mentions);
        if let [only] = &subranges[..] {
            return Interval { main: only.range.clone(), subranges };
        }
        // For the register as a whole, writing a part reads the rest.
        let whole = |mention: &Mention| {
            let keeps_rest = mention.is_def() && mention.partial && !mention.kills_other_lanes();
            keeps_rest.then(|| mention.event(Effect::Read)).into_iter().chain([mention.own_event()])
        };
        let events: Vec<Event> = mentions.iter().flat_map(whole).collect();
        Interval { main: self.range(unit, &events), subranges }
    }

    fn subranges(&mut self, unit: Unit, mentions: &[Mention]) -> Vec<Subrange> {
        let subrange = |lanes: Lanes| {
            let effect = |mention: &Mention| match mention.lanes & lanes {
                0 => mention.kills_other_lanes().then(|| mention.event(Effect::Kill)),
                _ => Some(mention.own_event()),
            };
            let events: Vec<Event> = mentions.iter().filter_map(effect).collect();
            Subrange { lanes, range: self.range(unit, &events) }
        };
        partition(mentions).into_iter().map(subrange).collect()
    }

    fn range(&mut self, unit: Unit, events: &[Event]) -> Range {
        // A physical register has a value at the entry; a virtual one has none.
        let set_at_entry = unit.register().virt().is_none();
        let mut live_in = Vec::new();
        for events in events.chunk_by(|a, b| a.block == b.block) {
            let state = &mut self.states[events[0].block];
            let last = events.iter().rfind(|event| event.effect != Effect::Read);
            state.written =
                last.map(|last| if last.effect == Effect::Write { Value::At(last.slot) } else { Value::None });
            state.live_in = events[0].effect == Effect::Read;
            live_in.extend(state.live_in.then_some(events[0].block));
        }
        let writes = events.iter().filter(|event| event.effect == Effect::Write);
        let reached = writes.map(|write| self.earliest_reached[write.block]).chain(set_at_entry.then_some(0));
        self.first_with_value = reached.min().unwrap_or(usize::MAX);
        self.extend_to_writes(&mut live_in);
        self.drop_needless_merges(&live_in, set_at_entry);

        let mut blocks: Vec<usize> = live_in.into_iter().chain(events.iter().map(|event| event.block)).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let (mut range, mut rest) = (Range::default(), events);
        for &block in &blocks {
            let (own, later) = rest.split_at(rest.partition_point(|event| event.block == block));
            self.add_segments(block, own, &mut range);
            rest = later;
        }
        blocks.iter().for_each(|&block| self.states[block] = BlockState::default());
        range
    }

    /// Marks the range as live on every path from the blocks in `live_in` back to a definition, and adds the blocks on
    /// the way.
    fn extend_to_writes(&mut self, live_in: &mut Vec<usize>) {
        let mut next = 0;
        while let Some(&block) = live_in.get(next) {
            for &predecessor in self.predecessors[block].iter().filter(|&&from| from >= self.first_with_value) {
                let state = &mut self.states[predecessor];
                state.live_out = true;
                if state.written.is_none() && !std::mem::replace(&mut state.live_in, true) {
                    live_in.push(predecessor);
                }
            }
            next += 1;
        }
        live_in.sort_unstable();
    }

    fn resolve(&self, mut value: Value) -> Value {
        while let Value::Into(block) = value {
            let Some(same) = self.states[block].same_as else { break };
            value = same;
        }
        value
    }

    /// Removes trivial PHI values. Every live-in value starts as a PHI, and one whose inputs all agree is replaced by
    /// that input.
    fn drop_needless_merges(&mut self, live_in: &[usize], set_at_entry: bool) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in live_in {
                let is_entry = block == 0 || self.predecessors[block].is_empty();
                if self.states[block].same_as.is_some() || (is_entry && set_at_entry) {
                    continue;
                }
                let out = |&from: &usize| match from < self.first_with_value {
                    true => Value::None,
                    false => self.resolve(self.states[from].written.unwrap_or(Value::Into(from))),
                };
                let inputs = self.predecessors[block].iter().map(out).chain(is_entry.then_some(Value::None));
                let mut inputs = inputs.filter(|&value| value != Value::Into(block));
                let first = inputs.next().unwrap_or(Value::None);
                if inputs.all(|value| value == first) {
                    self.states[block].same_as = Some(first);
                    changed = true;
                }
            }
        }
    }

    fn add_segments(&self, block: usize, events: &[Event], range: &mut Range) {
        let (state, start_of) = (self.states[block], |block: usize| Slot(self.function.blocks[block].slot));
        let incoming = match self.resolve(Value::Into(block)) {
            Value::At(slot) if state.live_in => Some(slot),
            Value::Into(merge) if state.live_in => Some(start_of(merge)),
            _ => None,
        };
        let mut open = incoming.map(|value| Segment { start: start_of(block), end: start_of(block), value });
        for event in events {
            match &mut open {
                Some(segment) if event.effect == Effect::Read => segment.end = segment.end.max(event.slot),
                // One instruction may write a register through two operands.
                Some(segment) if segment.start.index() == event.slot.index() && !segment.start.is_block_start() => {}
                _ => {
                    open.take()
                        .into_iter()
                        .for_each(|segment| range.push(Segment { end: segment.end.min(event.slot), ..segment }));
                    let dead = Slot(event.slot.index() + 3);
                    open = (event.effect == Effect::Write).then_some(Segment {
                        start: event.slot,
                        end: dead,
                        value: event.slot,
                    });
                }
            }
        }
        if let Some(segment) = open {
            range.push(Segment {
                end: if state.live_out { Slot(self.function.end_slot(block)) } else { segment.end },
                ..segment
            });
        }
    }
}
