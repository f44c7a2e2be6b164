//! The normal forms and the circuits keep the values that the same operations give on numbers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::WaveSize;
use wavesim_prove::solver::Judge;
use wavesim_prove::term::{Bits, Term, with_terms};
use wavesim_sim::meaning::Dword;
use wavesim_testkit::samples::any_word;

use crate::evaluation::Evaluation;

/// A random chain of operations. The seed alone decides which, so numbers and terms go through the same.
fn expression<W: Dword>(seed: u64, inputs: [W; 3]) -> W {
    let (rng, mut words) = (&mut ChaCha8Rng::seed_from_u64(seed), Vec::from(inputs));
    for _ in 0..2 + seed % 12 {
        let [a, b, c, d] = [(); 4].map(|()| {
            let (dice, bits) = (rng.next_u32() % 12, rng.next_u32() % 32);
            match dice {
                0 => W::of(bits.into()),
                1 => W::of((1 << bits) - 1),
                2 => W::of(u64::MAX << bits),
                3 => W::of(1 << bits),
                4..8 => words[words.len() - 1 - bits as usize % 2],
                _ => words[bits as usize % words.len()],
            }
        });
        let count = W::of((rng.next_u32() % 32).into());
        words.push(match rng.next_u32() % 24 {
            0..3 => a.plus(b),
            3 => a.minus(b),
            4 => a.times(b),
            5 | 6 => a & b,
            7 => a | b,
            8 => a ^ b,
            9 => !a,
            10 => a.shift_left(count),
            11 => a.shift_right(count),
            12 => a.shift_right_signed(count),
            13 => a.shift_left(b) ^ c.shift_right_signed(d),
            14 => W::select(a.below(b), c, d),
            15 => W::select(a.less(b) | c.equals(d), a, c),
            16 => W::select(a.equals(b) ^ c.is_negative(), W::of(1), W::of(0)),
            17 => a.high_product(b, seed.is_multiple_of(2)),
            18 => a.min_signed(b).max_unsigned(c),
            19 => a.zeros_above().plus(b.zeros_below()),
            20 => a.reversed().ones().plus(b.reversed()),
            21 => W::select(a.add_with_carry(b, c.below(d)).1, a, b),
            _ => c.add_with_carry(d, a.add_with_carry(b, false.into()).1).0,
        });
    }
    words[words.len() - 1]
}

#[test]
fn normal_forms_keep_the_values() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let inputs: Vec<[u32; 3]> = (0..64).map(|_| [(); 3].map(|()| any_word(rng))).collect();
    with_terms(WaveSize::Wave64, u64::MAX, || {
        let (variables, mut evaluation) = ([(); 3].map(|()| Term::per_lane(32)), Evaluation::default());
        (0..3).for_each(|n| evaluation.assign(variables[n], |lane| inputs[lane][n].into()));
        for seed in 0..5000 {
            let expected: Vec<u64> = inputs.iter().map(|&inputs| expression(seed, inputs).into()).collect();
            assert_eq!(evaluation.value(expression(seed, variables.map(Bits::<32>)).0), expected, "seed {seed}");
        }
    });
}

#[test]
fn circuits_have_the_one_right_value() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    with_terms(WaveSize::Wave32, u64::MAX / 2, || {
        for seed in 0..150 {
            let (variables, inputs) = ([(); 3].map(|()| Term::per_lane(32)), [(); 3].map(|()| any_word(rng)));
            let is_at = |n: usize| variables[n].equals(Term::constant(32, inputs[n].into()));
            let (term, given) = (expression(seed, variables.map(Bits::<32>)).0, is_at(0) & is_at(1) & is_at(2));
            let [right, wrong] = [0, 1 << (seed % 32)].map(|flip| u64::from(expression(seed, inputs)) ^ flip);
            let mut judge = Judge::with_solver(None);
            assert!(judge.difference(term, Term::constant(32, right), given).is_none(), "seed {seed}");
            assert!(judge.difference(term, Term::constant(32, wrong), given).is_some(), "seed {seed}");
        }
    });
}
