//! The pieces that instructions are lowered to, and the loop that runs them.

use std::any::Any;

use super::vector::Wiring;
use super::wave::Wave;

/// Does the steps that it is given: its own, and any after it that differ only in their wiring.
pub(super) trait Body: Fn(&mut Wave, &[Step]) + Any {}

impl<F: Fn(&mut Wave, &[Step]) + Any> Body for F {}

/// A piece of an instruction, bound to its operands.
pub(crate) struct Step {
    body: Box<dyn Body>,
    pub(super) wiring: Wiring,
    /// How many steps one call does, from this one on.
    batch: u32,
}

impl Step {
    /// A step that holds its operands itself.
    pub(super) fn new(body: impl Fn(&mut Wave) + 'static) -> Step {
        Step::wired(Box::new(for_each_step(body)), Wiring::default())
    }

    pub(super) fn wired(body: Box<dyn Body>, wiring: Wiring) -> Step {
        Step { body, wiring, batch: 1 }
    }

    /// Closures of one type do the same unless they have captured something.
    fn shares_body(&self, other: &Step) -> bool {
        let [own, others] = [self, other].map(|step| (&*step.body as &dyn Any).type_id());
        size_of_val(&*self.body) == 0 && own == others
    }
}

pub(super) fn for_each_step<F: Fn(&mut Wave) + 'static>(body: F) -> impl Body {
    #[inline(always)]
    move |wave: &mut Wave, steps: &[Step]| {
        // A closure that has captured something is never batched, and so needs no loop.
        for _ in 0..if size_of::<F>() == 0 { steps.len() } else { 1 } {
            body(wave);
        }
    }
}

/// Lets neighbours with one body share a call. No run may end before the last of `steps`.
pub(super) fn batch(steps: &mut [Step]) {
    for next in (1..steps.len()).rev() {
        if steps[next].shares_body(&steps[next - 1]) {
            steps[next - 1].batch = steps[next].batch + 1;
        }
    }
}

const SITES: usize = 128;
const LONG_BATCH: u32 = 3;

/// Runs `steps` from the one at `next`, which must exist.
#[inline(always)]
pub(super) fn run(steps: &[Step], mut next: usize, wave: &mut Wave) {
    // Such a batch is mostly of the kernel's commonest opcode, so one place can call them all.
    if steps[next].batch >= LONG_BATCH && next + steps[next].batch as usize == steps.len() {
        return (steps[next].body)(wave, &steps[next..]);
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
            next = $at + step.batch as usize;
            (step.body)(wave, &steps[$at..next]);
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
