//! Rows of `v_fmac_f32`, which run in batches, held against the scalar path.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::Reg;
use wavesim_sim::exec::{ExecOptions, Host};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::any_word;

use crate::{first_wave, keeping_state, lanes, run_with, sgprs, with};

/// Few, so that one instruction's sum is often the next one's factor.
const VGPRS: u8 = 16;

/// Up to more than two batches.
fn any_row(rng: &mut ChaCha8Rng, may_pair: bool) -> String {
    let length = rng.next_u32() % 41;
    let instruction = |_| {
        let [sum, a, b, kind] = [(); 4].map(|()| rng.next_u32() % u32::from(VGPRS));
        if may_pair && kind < 6 {
            format!("v_dual_fmac_f32 v{sum}, v{a}, v{b} :: v_dual_fmac_f32 v{}, v{}, v{}\n", sum ^ 1, a ^ 1, b ^ 2)
        } else {
            format!("v_fmac_f32 v{sum}, v{a}, v{b}\n")
        }
    };
    (0..length).map(instruction).collect()
}

fn any_operand(rng: &mut ChaCha8Rng) -> u32 {
    match rng.next_u32() % 100 {
        0 => 0xff80_0001 | rng.next_u32(),
        1..4 => any_word(rng),
        _ => (rng.next_u32() as i32 as f32 / 8e9).to_bits(),
    }
}

#[test]
fn batches_give_what_single_instructions_give() {
    let (mut nans, mut numbers) = (0, 0);
    for seed in 0..200 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let width = if seed % 2 == 0 { 32 } else { 64 };
        // The loop leads into the middle of the row.
        let (before, after) = (any_row(rng, width == 32), any_row(rng, width == 32));
        let text = format!("s_mov_b32 s0, 1\n{before}.Lagain:\n{after}s_sub_u32 s0, s0, 1\ns_cbranch_scc0 .Lagain");
        let mut presets: Vec<Preset> =
            (0..VGPRS).map(|vgpr| Preset::Vector(vgpr, (0..width).map(|_| any_operand(rng)).collect())).collect();
        if seed % 4 >= 2 {
            presets.push(sgprs(Reg::EXEC, rng.next_u64() >> (64 - width)));
        }
        let launch = Launch { block: [width, 1, 1], ..with(presets) };
        let state = |host| -> Vec<u32> {
            let wave = first_wave(run_with(&text, &launch, &ExecOptions { host, ..keeping_state() }));
            (0..VGPRS).flat_map(|vgpr| lanes(&wave, vgpr, width as usize)).collect()
        };
        let reference = state(Host::SCALAR);
        for host in Host::available() {
            assert!(state(host) == reference, "{host:?} differs with seed {seed}:\n{text}");
        }
        nans += reference.iter().filter(|&&bits| f32::from_bits(bits).is_nan()).count();
        numbers += reference.iter().filter(|&&bits| f32::from_bits(bits).is_finite()).count();
    }
    assert!(nans > 1000 && numbers > 1000, "the inputs gave {nans} NaNs and {numbers} numbers");
}
