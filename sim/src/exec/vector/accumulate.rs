//! `v_fmac_f32` on plain VGPRs as a step of its own. It is nearly all of a matrix multiply's arithmetic.

use std::ops::Range;

use wavesim_isa::{Instruction, Modifiers, Opcode, Type};

use super::Lowering;
use super::ports::{Target, with_canonical_nans};
use crate::exec::host::Host;
use crate::exec::step::Step;
use crate::exec::wave::Wave;

/// A batch holds its products itself, which saves the host a look-up.
const LARGEST_BATCH: usize = 16;

/// One step: the product of two of the wave's rows is added to a third.
#[derive(Clone, Copy, Default)]
pub(super) struct Product {
    factors: [u16; 2],
    sum: Target,
}

impl Lowering {
    /// `None` if the instruction needs the general way, which the reference host always takes.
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
        self.steps.push(accumulate(self.host, [product]));
        Some(())
    }

    /// Lets neighbours among these steps share a call. No run may end before the last of them.
    pub fn batch_accumulations(&mut self, steps: &Range<u32>) {
        let place = |step: u32| self.products.partition_point(|&(at, _)| at < step as usize);
        for neighbours in self.products[place(steps.start)..place(steps.end)].chunk_by(|a, b| a.0 + 1 == b.0) {
            // A jump can lead to any of them.
            for (nth, &(at, _)) in neighbours.iter().enumerate() {
                self.steps[at] = accumulate(self.host, neighbours[nth..].iter().map(|&(_, product)| product));
            }
        }
    }
}

/// Does as many of the products as a batch holds.
fn accumulate(host: Host, products: impl IntoIterator<Item = Product>) -> Step {
    let mut batch = [Product::default(); LARGEST_BATCH];
    let len = batch.iter_mut().zip(products).map(|(place, product)| *place = product).count();
    let step = host.step(
        #[inline(always)]
        move |wave| {
            let (rows, mut nans) = (&mut wave.rows[..], [0u32; 16]);
            for &Product { factors: [a, b], sum } in &batch[..len] {
                let (a, b, c) = (&rows[usize::from(a)], &rows[usize::from(b)], &rows[usize::from(sum.row)]);
                let mut sums = [0.0; 32];
                for lane in 0..32 {
                    sums[lane] = f32::from_bits(a[lane]).mul_add(f32::from_bits(b[lane]), f32::from_bits(c[lane]));
                }
                for lane in 0..16 {
                    nans[lane] |= u32::from(sums[lane].is_nan() | sums[lane + 16].is_nan()).wrapping_neg();
                }
                sum.write(rows, &wave.scalars, &bytemuck::cast(sums));
            }
            // Which NaN a product is given does not change what it makes, so this can wait until the end.
            if nans.iter().fold(0, |any, nan| any | nan) != 0 {
                make_nans_canonical(&batch[..len], wave);
            }
        },
    );
    step.of_batch(len)
}

#[cold]
#[inline(never)]
fn make_nans_canonical(batch: &[Product], wave: &mut Wave) {
    for Product { sum, .. } in batch {
        let sums = with_canonical_nans(bytemuck::cast(wave.rows[usize::from(sum.row)]));
        sum.write(&mut wave.rows, &wave.scalars, &sums);
    }
}
