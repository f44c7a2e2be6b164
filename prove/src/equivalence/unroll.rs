//! Follows each loop for a few trips, and sets aside the inputs on which it makes more.

use super::{Coverage, Pair};
use crate::machine::{Halt, Machine, Region};
use crate::term::Term;

impl Pair<'_> {
    pub(super) fn unroll(&mut self, trips: u32) -> Result<Coverage, Halt> {
        let mut is_beyond = Term::FALSE;
        for (side, machine) in self.machines.iter_mut().enumerate() {
            is_beyond = is_beyond | unroll(machine, &mut Region::new(None, self.inputs.start(side)), trips)?;
        }
        let is_beyond = is_beyond.seen_by_lane();
        if self.judge.holds(!is_beyond, Term::TRUE) {
            return Ok(Coverage::All);
        }
        // A claim about no input at all would be true, and misleading.
        if self.judge.difference(Term::FALSE, !is_beyond, Term::TRUE).is_none() {
            return Ok(Coverage::Nothing);
        }
        self.judge.assume(!is_beyond);
        Ok(Coverage::Part)
    }
}

/// Executes a region to its end, and returns the condition on which some loop in it makes more than `most` trips. A trip
/// that follows for certain from the one before is not counted.
pub fn unroll(machine: &mut Machine<'_>, region: &mut Region, most: u32) -> Result<Term, Halt> {
    let mut is_beyond = Term::FALSE;
    while let Some((id, entry)) = region.advance(machine)? {
        let (mut next, mut trips) = (Some(entry), 1);
        while let Some(state) = next.take() {
            let path = state.path;
            let mut body = Region::new(Some(id), state);
            let inner = unroll(machine, &mut body, most)?;
            is_beyond = is_beyond | inner;
            for (node, state) in body.exits {
                region.deliver(machine, node, state)?;
            }
            let Some(back) = body.back else { break };
            trips += u32::from(back.path != path & !inner);
            if trips > most { is_beyond = is_beyond | back.path } else { next = Some(back) }
        }
    }
    Ok(is_beyond)
}
