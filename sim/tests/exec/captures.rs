//! Results against those captured on a gfx1100, which AMD's rocjitsu (MIT licence) publishes in its tests.

use wavesim_sim::exec::{ExecOptions, Host};
use wavesim_sim::{Launch, Preset};

use crate::{first_wave, keeping_state, run_with, with};

#[test]
fn single_instructions_give_the_captured_bits() {
    let hex = |word: &str| u32::from_str_radix(word.trim(), 16).unwrap();
    let (mut tried, mut wrong) = (0, Vec::new());
    for group in include_str!("captures.txt").split("\n\n").skip(1) {
        let (instructions, cases): (Vec<&str>, Vec<&str>) = group.lines().partition(|line| line.starts_with("v_"));
        for case in cases {
            let (inputs, wanted) = case.split_once(':').unwrap();
            let inputs: Vec<u32> = inputs.split(' ').map(hex).collect();
            let vgprs = (2..).zip(&inputs[1..]).map(|(vgpr, &value)| Preset::Vector(vgpr, vec![value]));
            let launch = with(vgprs.chain([Preset::Mode(inputs[0])]));
            for (instruction, host) in
                instructions.iter().flat_map(|text| Host::available().into_iter().map(move |host| (text, host)))
            {
                let text = format!("v_mov_b32 v1, v4\n{instruction}");
                let got = first_wave(run_with(&text, &launch, &ExecOptions { host, ..keeping_state() })).vgpr(1, 0);
                tried += 1;
                if got != hex(wanted) {
                    wrong.push(format!("{instruction} on {host:?} gave {got:x} for {case}"));
                }
            }
        }
    }
    assert!(tried > 300 && wrong.is_empty(), "of {tried}:\n{}", wrong.join("\n"));
}

/// The FNV-1a hash of the results for all 65,536 operands, in order.
fn digest_of_f16(opcode: &str, mode: u32) -> u64 {
    let step = |n| format!("v_add_nc_u32 v{n}, {}, v0\n{opcode} v{n}.l, v{n}.l\n", 1024 * (n - 1));
    let launch = Launch { block: [1024, 1, 1], ..with([Preset::Mode(mode)]) };
    let waves = run_with(&(1..=64).map(step).collect::<String>(), &launch, &keeping_state()).first_group.unwrap().waves;
    let results = (0..1 << 16).map(|operand| waves[operand % 1024 / 32].vgpr(1 + (operand / 1024) as u8, operand % 32));
    results.fold(0xcbf2_9ce4_8422_2325, |hash, result| (hash ^ u64::from(result)).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn the_f16_logarithm_and_exponential_give_the_captured_digests() {
    // Without and with FP16_OVFL; within each, without and with IEEE.
    let log = [
        [0x7ec126a2efb7cc29, 0x7b139780c1becc29, 0xf5160d9ac46aec29, 0x3999dfce791d6c29],
        [0x1a7dc0df37544143, 0xab561022e31ba143, 0x07029e1e69dff32b, 0xab21f15c2191eb2b],
    ];
    let exp = [
        [0xc64da58f553026d8, 0xa9b68cfe7b8372d8, 0x689733bef391b6d8, 0xbdc5546b38d182d8],
        [0x590d5c6485394589, 0x7a49d8175530c589, 0x610235de125ed589, 0x36d64dcb7d64d589],
    ];
    for denormals in 0..4 {
        for (column, bits) in [0, 1 << 9, 1 << 23, 1 << 23 | 1 << 9].into_iter().enumerate() {
            let mode = (denormals as u32) << 6 | bits;
            // Denormals matter only as operands of the one, and only as results of the other.
            assert_eq!(digest_of_f16("v_log_f16", mode), log[denormals % 2][column], "log, MODE {mode:#x}");
            assert_eq!(digest_of_f16("v_exp_f16", mode), exp[denormals / 2][column], "exp, MODE {mode:#x}");
        }
    }
}
