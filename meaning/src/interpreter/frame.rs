//! One call of a function by some lanes of a wave.

use std::rc::Rc;

use smallvec::smallvec;
use wavesim_llvm::ir::{BlockId, Instruction, LocalId};

use super::schedule::{Schedule, Step};
use crate::operations::Liberties;
use crate::value::{Scalar, Value};

/// The lanes of a mask, in order.
pub(crate) fn lanes_of(mask: u64) -> impl Iterator<Item = usize> + Clone {
    (0..64 - mask.leading_zeros() as usize).filter(move |lane| mask >> lane & 1 == 1)
}

/// A value in each lane. One that is the same in all is held, and computed, once.
#[derive(Clone, Debug)]
pub(crate) enum Lanes {
    Uniform(Rc<Value>),
    /// It reaches as far as the highest lane that has a value.
    Varying(Rc<Vec<Value>>),
}

impl Lanes {
    pub fn uniform(value: Value) -> Lanes {
        Lanes::Uniform(value.into())
    }

    pub fn try_from_fn<E>(mask: u64, mut value: impl FnMut(usize) -> Result<Value, E>) -> Result<Lanes, E> {
        let count = 64 - mask.leading_zeros() as usize;
        if mask.is_power_of_two() {
            return value(count - 1).map(Lanes::uniform);
        }
        let mut values = Vec::with_capacity(count);
        for lane in 0..count {
            values.push(if mask >> lane & 1 == 1 { value(lane)? } else { Value::new() });
        }
        let mut active = lanes_of(mask).map(|lane| &values[lane]);
        Ok(match active.next().filter(|&first| active.all(|other| other == first)) {
            Some(shared) => Lanes::uniform(shared.clone()),
            None => Lanes::Varying(values.into()),
        })
    }

    pub fn get(&self, lane: usize) -> &Value {
        match self {
            Lanes::Uniform(value) => value,
            Lanes::Varying(values) => &values[lane],
        }
    }
}

pub(super) struct Frame<'m> {
    pub schedule: Rc<Schedule<'m>>,
    pub liberties: Liberties,
    /// The lanes that run the current block.
    pub active: u64,
    /// The position of the calling frame in its wave, and the call.
    pub caller: Option<(usize, &'m Instruction)>,
    /// The objects that die when the function returns.
    pub allocas: Vec<usize>,
    pub block: BlockId,
    /// The instructions of the block that have yet to run.
    pub rest: &'m [Instruction],
    /// For each lane, the block that it ran before this one.
    pub previous: [BlockId; 64],
    /// Each local value, and the lanes in which it has been computed.
    values: Vec<Option<(Lanes, u64)>>,
    /// The lanes that wait to run each block.
    waiting: Vec<u64>,
    next_step: usize,
}

impl<'m> Frame<'m> {
    pub fn new(schedule: Rc<Schedule<'m>>, liberties: Liberties, lanes: u64) -> Self {
        let mut waiting = vec![0; schedule.body.blocks.len()];
        waiting[0] = lanes;
        Frame {
            liberties: liberties.within(schedule.function),
            active: lanes,
            caller: None,
            allocas: Vec::new(),
            block: BlockId(0),
            rest: &[],
            previous: [BlockId(0); 64],
            values: vec![None; schedule.body.names.len()],
            waiting,
            next_step: 0,
            schedule,
        }
    }

    /// A local value, if every lane of `mask` has computed it.
    pub fn get(&self, id: LocalId, mask: u64) -> Option<Lanes> {
        self.values.get(id.0)?.as_ref().filter(|(_, known)| mask & !known == 0).map(|(lanes, _)| lanes.clone())
    }

    /// Sets a value in the lanes of `mask`. The others keep theirs, since a lane that has left a loop still needs it.
    pub fn set(&mut self, id: LocalId, mask: u64, new: Lanes) {
        self.values[id.0] = Some(match self.values[id.0].take() {
            Some((old, known)) if known & !mask != 0 => {
                let mut values = match old {
                    Lanes::Uniform(value) => vec![(*value).clone(); 64 - known.leading_zeros() as usize],
                    Lanes::Varying(values) => Rc::unwrap_or_clone(values),
                };
                values.resize(64 - (known | mask).leading_zeros() as usize, smallvec![Scalar::Poison]);
                lanes_of(mask).for_each(|lane| values[lane].clone_from(new.get(lane)));
                (Lanes::Varying(values.into()), known | mask)
            }
            _ => (new, mask),
        });
    }

    pub fn branch(&mut self, lane: usize, target: BlockId) {
        self.waiting[target.0] |= 1 << lane;
        self.previous[lane] = self.block;
    }

    /// Moves on to the next block at which lanes wait. Returns false once all have returned.
    pub fn enter_next_block(&mut self) -> bool {
        let steps = &self.schedule.steps;
        while let Some(&step) = steps.get(self.next_step) {
            self.next_step += 1;
            let is_awaited = |step: &Step| matches!(step, Step::Block(block) if self.waiting[block.0] != 0);
            match step {
                Step::Block(block) if is_awaited(&step) => {
                    (self.block, self.active) = (block, std::mem::take(&mut self.waiting[block.0]));
                    self.rest = &self.schedule.body.blocks[block.0].instructions;
                    return true;
                }
                Step::Repeat(start) if steps[start..self.next_step].iter().any(is_awaited) => self.next_step = start,
                _ => {}
            }
        }
        false
    }
}
