//! The pieces that instructions are lowered to, and the loop that runs them.

use super::wave::Wave;

pub(super) type Body = Box<dyn Fn(&mut Wave)>;

/// A piece of an instruction, bound to its operands.
pub(crate) struct Step {
    body: Body,
    /// How many steps the body does, from this one on.
    batch: usize,
}

impl Step {
    pub(super) fn new(body: impl Fn(&mut Wave) + 'static) -> Step {
        Step::boxed(Box::new(body))
    }

    pub(super) fn boxed(body: Body) -> Step {
        Step { body, batch: 1 }
    }

    /// For one that also does the steps after it, `batch` in all. No run may end before the last of them.
    pub(super) fn of_batch(self, batch: usize) -> Step {
        Step { batch, ..self }
    }
}

const SITES: usize = 128;

/// Runs `steps` from the one at `next`, which must exist.
#[inline(always)]
pub(super) fn run(steps: &[Step], mut next: usize, wave: &mut Wave) {
    // All batches have the same code, so one place can call them.
    if steps[next].batch > 1 && next + steps[next].batch == steps.len() {
        return (steps[next].body)(wave);
    }
    while next < steps.len() {
        let page = next / SITES * SITES;
        next = page + run_page(&steps[page..], next - page, wave);
    }
}

/// Runs those of the first [`SITES`] steps that are not before `next`, and returns the one that follows.
///
/// Each is called from a place of its own. In a virtual machine the processor may predict an indirect call only by
/// where it went last time, and would get a loop over the steps wrong nearly always.
#[inline(never)]
fn run_page(steps: &[Step], mut next: usize, wave: &mut Wave) -> usize {
    macro_rules! sites {
        ($at:expr;) => {
            let step = &steps[$at];
            next = $at + step.batch;
            (step.body)(wave);
            if next == steps.len() {
                return next;
            }
        };
        ($at:expr; $half:literal $($rest:literal)*) => {
            if next < $at + $half {
                sites!($at; $($rest)*);
            }
            if next < $at + 2 * $half {
                sites!($at + $half; $($rest)*);
            }
        };
    }
    sites!(0; 64 32 16 8 4 2 1);
    next
}
