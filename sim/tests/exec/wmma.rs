//! WMMA, held against captures from a gfx1100 (AMD's rocjitsu, MIT licence) and against chains of dot products.

use half::{bf16, f16};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_sim::exec::{ExecOptions, Host};
use wavesim_sim::{Launch, Preset};
use wavesim_testkit::samples::any_word;

use crate::{each, first_wave, keeping_state, lanes, run, run_with, with};

/// Each matrix row by row. Those of 16-bit elements use the low half of each word.
struct Matrices {
    a: Vec<u32>,
    b: Vec<u32>,
    c: Vec<u32>,
}

impl Matrices {
    /// The word of A or B that holds k = `2 * step` and the next.
    fn a_pair(&self, row: u32, step: u32) -> u32 {
        let at = (16 * row + 2 * step) as usize;
        self.a[at] | self.a[at + 1] << 16
    }

    fn b_pair(&self, step: u32, column: u32) -> u32 {
        let at = (32 * step + column) as usize;
        self.b[at] | self.b[at + 16] << 16
    }

    fn multiply(&self, sum: &str, factors: &str, size: u32, host: Host) -> Vec<u32> {
        let registers = 256 / size;
        let a = (0..8).map(|step| Preset::Vector(8 + step as u8, each(16, |row| self.a_pair(row, step))));
        let b = (0..8).map(|step| Preset::Vector(16 + step as u8, each(16, |column| self.b_pair(step, column))));
        let c = (24..).zip(self.c.chunks(size as usize)).map(|(vgpr, rows)| Preset::Vector(vgpr, rows.to_vec()));
        let launch = Launch { block: [size, 1, 1], ..with(a.chain(b).chain(c)) };
        let d = format!("v[24:{}]", 23 + registers);
        let text = format!("v_wmma_{sum}_16x16x16_{factors} {d}, v[8:15], v[16:23], {d}");
        let wave = first_wave(run_with(&text, &launch, &ExecOptions { host, ..keeping_state() }));
        (0..registers).flat_map(|register| lanes(&wave, 24 + register as u8, size as usize)).collect()
    }

    /// One work-item for each element.
    fn multiply_by_dots(&self, sum: &str, factors: &str) -> Vec<u32> {
        let a = (0..8).map(|step| Preset::Vector(8 + step as u8, each(256, |n| self.a_pair(n / 16, step))));
        let b = (0..8).map(|step| Preset::Vector(16 + step as u8, each(256, |n| self.b_pair(step, n % 16))));
        let launch = Launch { block: [256, 1, 1], ..with(a.chain(b).chain([Preset::Vector(1, self.c.clone())])) };
        let d = if sum == "f32" { "v1" } else { "v1.l" };
        let text: String = (8..16).map(|a| format!("v_dot2_{sum}_{factors} {d}, v{a}, v{}, {d}\n", a + 8)).collect();
        let waves = run_with(&text, &launch, &keeping_state()).first_group.unwrap().waves;
        waves.iter().flat_map(|wave| lanes(wave, 1, 32)).collect()
    }
}

fn encode(format: &str, value: f32) -> u32 {
    match format {
        "f16" => f16::from_f32(value).to_bits().into(),
        "bf16" => bf16::from_f32(value).to_bits().into(),
        _ => value.to_bits(),
    }
}

#[test]
fn small_integers_give_the_captured_sums_in_both_wave_sizes() {
    // The first two rows. Few are whole numbers, because of the card's way of negating a term.
    let captured = [
        0xbfffffc0, 0xc277fffe, 0xc1a00002, 0xc2c20000, 0xc217ffff, 0x42f60000, 0xc2f80000, 0x42580000, 0x42340000,
        0xc2a60000, 0x42aa0000, 0xc2bc0000, 0xc2ce0000, 0x41bffffd, 0xc2100000, 0x42940001, 0x41efffff, 0x42a20000,
        0x42800001, 0x42c40000, 0xc3160000, 0xc23fffff, 0x42d20000, 0xc3380000, 0x42140001, 0x419fffff, 0xc3160000,
        0x433e0000, 0x403ffff8, 0xc2400000, 0xc0dffffc, 0xc2960000,
    ];
    let matrix =
        |format, step, values: u32| each(256, |n| encode(format, (n * step % values) as f32 - (values / 2) as f32));
    for (factors, size) in [("f16", 32), ("f16", 64), ("bf16", 32), ("bf16", 64)] {
        let matrices = Matrices { a: matrix(factors, 7, 17), b: matrix(factors, 11, 17), c: matrix("f32", 13, 129) };
        assert_eq!(matrices.multiply("f32", factors, size, Host::default())[..32], captured, "{factors}, wave{size}");
    }
}

#[test]
fn elements_of_16_bits_are_the_captured_ones() {
    // A row of A, a column of B, an element of C, and that of D.
    for (format, row, column, c, d) in [
        (
            "f16",
            [0xcc95380b, 0xbea9ca7c, 0x33672c0b, 0xaa37b997, 0x50152f82, 0x4edccaf3, 0x2e10aff1, 0xc5202600],
            [0x28e149f0, 0x2d502ca3, 0x34cac7f0, 0xb7b62b3f, 0x2717d278, 0xbc5d3471, 0x4a403eab, 0xd53e5702],
            0x39a9,
            0x5e3c,
        ),
        (
            "f16",
            [0x1d4cb873, 0x2a009275, 0xab1405ad, 0xae25ab60, 0x29729206, 0x885c04af, 0x99ed8671, 0x9b0a0ee1],
            [0x1aa183e8, 0x02580334, 0x01872e4c, 0x919a0376, 0x98cc80d3, 0xb26f191d, 0x8afe0055, 0x82400711],
            0x83e6,
            0x80aa,
        ),
        (
            "bf16",
            [0xc1923f01, 0xbfd5c14f, 0x3e6c3d81, 0xbd46bf32, 0x42023df0, 0x41dbc15e, 0x3dc2bdfe, 0xc0a43cc0],
            [0x3d1c413e, 0x3daa3d94, 0x3e99c0fe, 0xbef63d67, 0x3ce2c24f, 0xbf8b3e8e, 0x41483fd5, 0xc2a742e0],
            0x3f35,
            0x43c6,
        ),
    ] {
        let words = (8..).zip(row.into_iter().chain(column).chain([c]));
        let launch = with(words.map(|(vgpr, word)| Preset::Vector(vgpr, vec![word])));
        let text = format!("v_wmma_{format}_16x16x16_{format} v[24:31], v[8:15], v[16:23], v[24:31]");
        assert_eq!(run(&text, &launch).vgpr(24, 0), d, "{format}");
    }
}

#[test]
fn a_float_element_is_a_chain_of_dot_products() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for (sum, factors) in [("f32", "f16"), ("f32", "bf16"), ("f16", "f16"), ("bf16", "bf16")] {
        for trial in 0..60 {
            // Most trials are finite throughout, and lie on either side of the limits of the shorter way.
            let (middle, spread) = ([0, -8, 7, -36, 36, -60][trial % 6], [1, 3, 8][trial / 6 % 3]);
            let (wild, zeros) = (if trial >= 48 { 3 } else { 0 }, [5, 85][trial / 18 % 2]);
            let mut matrix = |format: &str, middle: i32| -> Vec<u32> {
                let element = |_| {
                    let power = middle + (rng.next_u32() % spread) as i32;
                    let power = if format == "f16" { power.clamp(-22, 14) } else { power };
                    let value = rng.next_u32() as i32 as f32 / 2e9;
                    match rng.next_u32() % 100 {
                        dice if dice < wild => any_word(rng) >> if format == "f32" { 0 } else { 16 },
                        dice if dice < zeros => encode(format, value * 0.0),
                        _ => encode(format, (1.0 + value.abs()).copysign(value) * 2f32.powi(power)),
                    }
                };
                (0..256).map(element).collect()
            };
            let matrices =
                Matrices { a: matrix(factors, middle), b: matrix(factors, middle), c: matrix(sum, 2 * middle) };
            let wanted = matrices.multiply_by_dots(sum, factors);
            for host in Host::available() {
                assert!(
                    matrices.multiply(sum, factors, 32, host) == wanted,
                    "{sum} of {factors}, trial {trial}, {host:?}"
                );
            }
        }
    }
}

/// The first element of D, where every word of each of A, B and C is the same.
fn uniform(opcode: &str, modifiers: &str, [a, b, c]: [u32; 3], mode: u32) -> u32 {
    let presets = (0..24).map(|vgpr| Preset::Vector(8 + vgpr, vec![[a, b, c][usize::from(vgpr / 8)]]));
    let last = if opcode.ends_with("iu8") { 3 } else { 7 };
    let text = format!("{opcode} v[24:31], v[8:{}], v[16:{}], v[24:31] {modifiers}", 8 + last, 16 + last);
    run(&text, &with(presets.chain([Preset::Mode(mode)]))).vgpr(24, 0)
}

#[test]
fn a_16_bit_sum_is_narrowed_after_every_step() {
    assert_eq!(uniform("v_wmma_bf16_16x16x16_bf16", "", [0x3f00_3f00, 0x3f80_3f80, 0x4380], 0x3f0), 0x4380);
    let halves = |modifiers, words, mode| uniform("v_wmma_f16_16x16x16_f16", modifiers, words, mode);
    assert_eq!(halves("", [0x7bff_7bff, 0x3c00_3c00, 0], 0x3f0), 0x7c00);
    assert_eq!(halves("", [0x7bff_7bff, 0x3c00_3c00, 0], 0x3f0 | 1 << 23), 0x7bff);
    // These are captured.
    let words = [0x4000_3c00, 0x4400_4200, 0xc500_c500];
    assert_eq!(halves("op_sel:[0,0,1]", words, 0x3f0), 0x5530_c500);
    assert_eq!(halves("neg_lo:[1,0,0]", words, 0x3f0), 0xc500_5060);
    assert_eq!(halves("neg_lo:[0,0,1] neg_hi:[1,0,1]", words, 0x3f0), 0xc500_d1a0);
}

#[test]
fn an_integer_sum_saturates_after_every_two_bytes() {
    // The products are 100, 100, -100, -100, and so on.
    let words = [0x9c9c_6464, 0x0101_0101, i32::MAX as u32];
    assert_eq!(uniform("v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0] clamp", words, 0x3f0), i32::MAX as u32 - 200);
    assert_eq!(uniform("v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]", words, 0x3f0), i32::MAX as u32);
}
