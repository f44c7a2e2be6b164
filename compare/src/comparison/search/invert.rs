//! Finds the input for which a chain of mixing steps gives a wanted word, from samples of the chain alone.
//!
//! Hashes and random number generators alternate between two kinds of step. Multiplying by a constant and adding one
//! are affine in the integers modulo 2³². Shifts, rotations, masks and exclusive ors are affine in the bits. Either
//! kind can be recognised and solved from a few dozen samples, with no knowledge of the instructions. So the chain is
//! undone one stretch at a time, from its result back to its input.

/// A map that is affine in 32 bits is fixed by 33 samples. The others show whether it is such a map.
pub(super) const SAMPLES: usize = 48;

/// Each sample has the result, then the words that went into it from the latest to the earliest, and last the input.
pub(super) fn input_for(mut wanted: u32, samples: &[Vec<u32>]) -> Option<u32> {
    let (first, others) = samples.split_first()?;
    let mut known = 0;
    while known + 1 < first.len() {
        (known, wanted) = (known + 1..first.len()).rev().find_map(|earlier| {
            let changes = |minus: fn(u32, u32) -> u32| -> Vec<Change> {
                let change = |sample: &Vec<u32>, at: usize| minus(sample[at], first[at]);
                others.iter().map(|it| Change { cause: change(it, earlier), effect: change(it, known) }).collect()
            };
            let in_bits = solve_in_bits(&changes(|a, b| a ^ b), wanted ^ first[known]);
            let value = in_bits.map(|cause| cause ^ first[earlier]).or_else(|| {
                let cause = solve_in_integers(&changes(u32::wrapping_sub), wanted.wrapping_sub(first[known]))?;
                Some(cause.wrapping_add(first[earlier]))
            });
            Some((earlier, value?))
        })?;
    }
    Some(wanted)
}

/// How two words of one sample differ from those of the first.
#[derive(Clone, Copy)]
struct Change {
    cause: u32,
    effect: u32,
}

/// The cause of an effect, if effects are linear in the bits of their causes.
fn solve_in_bits(changes: &[Change], effect: u32) -> Option<u32> {
    let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    // Where causes cancel each other, so must their effects.
    let by_cause = echelon(changes.iter().map(|change| join(change.cause, change.effect)));
    if by_cause.iter().any(|row| row >> 32 == 0) {
        return None;
    }
    let by_effect = echelon(changes.iter().map(|change| join(change.effect, change.cause)));
    reduced(join(effect, 0), &by_effect).try_into().ok()
}

/// Gaussian elimination over bits: rows that span the same space, no two of which have the same highest bit.
fn echelon(rows: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut basis = Vec::new();
    for row in rows {
        let rest = reduced(row, &basis);
        basis.extend((rest != 0).then_some(rest));
    }
    basis
}

/// Clears the highest bit of each row of a basis.
fn reduced(row: u64, basis: &[u64]) -> u64 {
    basis.iter().fold(row, |row, other| row.min(row ^ other))
}

/// The cause of an effect, if effects are in proportion to their causes.
fn solve_in_integers(changes: &[Change], effect: u32) -> Option<u32> {
    let unit = changes.iter().filter(|change| change.effect != 0).min_by_key(|change| change.cause.trailing_zeros())?;
    let is_in_proportion = |it: &Change| it.effect.wrapping_mul(unit.cause) == it.cause.wrapping_mul(unit.effect);
    let zeros = unit.effect.trailing_zeros();
    let is_solvable = unit.cause != 0 && changes.iter().all(is_in_proportion) && effect.trailing_zeros() >= zeros;
    // An odd number to the power of 2³⁰ is 1, so one factor less is its inverse.
    let inverse = (unit.effect >> zeros).wrapping_pow((1 << 30) - 1);
    is_solvable.then(|| (effect >> zeros).wrapping_mul(inverse).wrapping_mul(unit.cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::Random;

    /// Returns the result that the input found for `wanted` really gives.
    fn result_of_solving(steps: &[fn(u32) -> u32], wanted: u32) -> Option<u32> {
        let chain = |input: u32| {
            let mut words = vec![input];
            steps.iter().for_each(|step| words.insert(0, step(words[0])));
            words
        };
        let mut random = Random::new(1);
        let samples: Vec<_> = (0..SAMPLES).map(|_| chain(random.bits() as u32)).collect();
        input_for(wanted, &samples).map(|input| chain(input)[0])
    }

    #[test]
    fn undoes_a_hash() {
        let steps: [fn(u32) -> u32; 6] = [
            |x| x ^ x >> 16,
            |x| x.wrapping_mul(0x85eb_ca6b).wrapping_add(7),
            |x| x ^ x.rotate_left(13) ^ x.rotate_left(22),
            |x| x.wrapping_mul(0xc2b2_ae35),
            |x| !x.swap_bytes(),
            |x| x >> 2,
        ];
        for wanted in [0, 1, 0x1234_5678, 0x3fff_ffff] {
            assert_eq!(result_of_solving(&steps, wanted), Some(wanted));
        }
        assert_eq!(result_of_solving(&steps, 0x4000_0000), None);
    }

    #[test]
    fn gives_up_on_other_steps() {
        assert_eq!(result_of_solving(&[|x| x.wrapping_mul(12)], 0x1_0004), Some(0x1_0004));
        assert_eq!(result_of_solving(&[|x| x.wrapping_mul(12)], 6), None);
        assert_eq!(result_of_solving(&[|x| x.wrapping_mul(x >> 7)], 12345), None);
    }
}
