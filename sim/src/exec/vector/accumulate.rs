//! A fast path for `v_fmac_f32` on plain VGPRs, which is nearly all of a matrix multiply's arithmetic.

use std::ops::Range;

use wavesim_isa::{Instruction, Modifiers, Opcode, Type};

use super::lowering::{Lowering, Product};
use super::ports::with_nans_of;
use crate::exec::host::Host;
use crate::exec::math::nan;
use crate::exec::step::Step;

/// The products of a batch are stored in its closure, which saves the host a load.
const LARGEST_BATCH: usize = 16;

impl Lowering {
    /// Lowers a plain `v_fmac_f32`. Returns `None` if the instruction needs the general path, which [`Host::SCALAR`]
    /// always takes.
    pub(super) fn accumulation(&mut self, instruction: &Instruction) -> Option<()> {
        let mode = self.mode;
        let is_plain = instruction.opcode == Opcode::v_fmac_f32
            && instruction.mods == Modifiers::default()
            && instruction.dpp.is_none()
            && !self.canonical_nans
            && mode.rounds_as_host(Type::F32)
            && !mode.flushes_inputs(Type::F32)
            && !mode.flushes_outputs(Type::F32);
        let sum = instruction.dst.vgpr().filter(|_| is_plain && self.host != Host::SCALAR)?;
        let factors = [instruction.src[0].vgpr()?, instruction.src[1].vgpr()?];
        let product = Product {
            factors: factors.map(|factor| self.register_target(factor, 0).row),
            sum: self.register_target(sum, 0),
        };
        self.products.push((self.steps.len(), product));
        self.steps.push(accumulate(self.host, self.mode.ieee(), [product]));
        Some(())
    }

    /// Merges consecutive products among these steps into batches, each of which is one call. No run may end before the
    /// last of `steps`.
    pub fn batch_accumulations(&mut self, steps: &Range<u32>) {
        let place = |step: u32| self.products.partition_point(|&(at, _)| at < step as usize);
        for neighbours in self.products[place(steps.start)..place(steps.end)].chunk_by(|a, b| a.0 + 1 == b.0) {
            // A branch can enter at any of them, so each gets a batch that starts there.
            for (nth, &(at, _)) in neighbours.iter().enumerate() {
                self.steps[at] =
                    accumulate(self.host, self.mode.ieee(), neighbours[nth..].iter().map(|&(_, product)| product));
            }
        }
    }
}

/// Makes a step for as many of the products as a batch holds.
fn accumulate(host: Host, ieee: bool, products: impl IntoIterator<Item = Product>) -> Step {
    let mut batch = [Product::default(); LARGEST_BATCH];
    let len = batch.iter_mut().zip(products).map(|(place, product)| *place = product).count();
    let step = host.step(
        #[inline(always)]
        move |wave| {
            let rows = &mut wave.rows[..];
            for &Product { factors: [a, b], sum } in &batch[..len] {
                let floats = |row: u16| -> &[f32; 32] { bytemuck::cast_ref(&rows[usize::from(row)].0) };
                let (a, b, c) = (floats(a), floats(b), floats(sum.row));
                let [sums, _] = with_nans_of(
                    #[inline(always)]
                    |lane| a[lane].mul_add(b[lane], c[lane]),
                    #[inline(always)]
                    |lane| nan::of_fma(a[lane], b[lane], c[lane], ieee),
                );
                sum.write(rows, &wave.scalars, &sums);
            }
        },
    );
    step.of_batch(len)
}
