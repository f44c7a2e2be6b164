//! The pieces that instructions are lowered to, and the loop that runs them.

use super::wave::Wave;

pub(super) type Body = Box<dyn Fn(&mut Wave)>;

/// A piece of an instruction, bound to its operands.
pub(crate) struct Step {
    body: Body,
    /// The number of steps that the body performs, counting this one. It is more than 1 only for a batch.
    batch: usize,
}

impl Step {
    pub(super) fn new(body: impl Fn(&mut Wave) + 'static) -> Step {
        Step::boxed(Box::new(body))
    }

    pub(super) fn boxed(body: Body) -> Step {
        Step { body, batch: 1 }
    }

    /// Marks a step whose body also does the work of the steps after it, `batch` in all. No run may end inside a batch.
    pub(super) fn of_batch(self, batch: usize) -> Step {
        Step { batch, ..self }
    }
}

/// The number of distinct call sites in [`run_page`].
const SITES: usize = 128;

/// Runs `steps` from the one at `next`, which must exist.
#[inline(always)]
pub(super) fn run(steps: &[Step], mut next: usize, wave: &mut Wave) {
    // A run that is one batch needs no call site of its own, since all batches share their code and so predict well.
    if steps[next].batch > 1 && next + steps[next].batch == steps.len() {
        return (steps[next].body)(wave);
    }
    while next < steps.len() {
        let page = next / SITES * SITES;
        next = page + run_page(&steps[page..], next - page, wave);
    }
}

/// Runs the steps from `next` to the end of the first [`SITES`], and returns the index of the step that follows.
///
/// The loop is unrolled so that each step has its own indirect call. In a virtual machine the processor may predict
/// such a call only by its last target, and would mispredict a single call site nearly every time.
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
