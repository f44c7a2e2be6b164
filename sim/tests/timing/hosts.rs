//! The fast paths through memory and the VGPR banks give the same values and cycles as the scalar host, which has none.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{Reg, WaveSize};
use wavesim_sim::exec::{self, Host};
use wavesim_sim::memory::Contents;
use wavesim_sim::{Fill, Preset, simulate};

use crate::Bench;

/// It straddles 4 GiB, where the low half of an address wraps.
const DATA: u64 = (8 << 32) - 8192;
const DATA_BYTES: u64 = 40_000;

/// v1 is an offset, and v[2:3] the same as an address.
const ACCESSES: [&str; 26] = [
    "global_load_d16_hi_b16 v8, v1, s[2:3] offset:1",
    "global_load_i8 v9, v[2:3], off",
    "ds_load_u16_d16 v10, v1 offset:6",
    "scratch_store_b128 off, v[8:11], off offset:8",
    "scratch_load_b64 v[9:10], off, s4",
    "scratch_load_b96 v[8:10], off, off offset:12",
    "scratch_store_b32 v7, v11, off offset:20",
    "s_xor_b32 exec_lo, exec_lo, 0xff00",
    "global_load_b32 v8, v1, s[2:3] offset:-4",
    "global_load_b32 v2, v[2:3], off",
    "global_load_b64 v[8:9], v[2:3], off offset:130",
    "global_load_b96 v[8:10], v1, s[2:3]",
    "global_load_b128 v[8:11], v[2:3], off",
    "global_store_b32 v1, v9, s[2:3] offset:8",
    "global_store_b32 v[2:3], v8, off",
    "global_store_b16 v1, v10, s[2:3]",
    "ds_load_b32 v8, v1 offset:12",
    "ds_load_b64 v[8:9], v1",
    "ds_load_b128 v[8:11], v1 offset:16",
    "ds_load_2addr_b32 v[8:9], v1 offset0:2 offset1:3",
    "ds_load_2addr_b32 v[9:10], v1 offset0:9 offset1:1",
    "ds_load_2addr_b64 v[8:11], v1 offset0:1 offset1:2",
    "ds_store_b32 v1, v8 offset:4",
    "ds_add_rtn_u32 v9, v1, v8",
    "ds_cmpstore_rtn_b32 v10, v1, v8, v9",
    "v_fmac_f32 v11, v8, v9",
];

fn offsets(random: &mut ChaCha8Rng) -> Vec<u32> {
    let (start, stride) = (4 * random.random_range(1..2200), *[0, 4, 4, 8, 16, 132, 260].choose(random).unwrap());
    let shape = random.random_range(0..6);
    let mut place = |lane: u32| match shape {
        0 => lane / 8,
        1 => lane % 16,
        2 => 63 - lane,
        3 => random.random_range(0..64),
        _ => lane,
    };
    (0..64).map(|lane| start + stride * place(lane)).collect()
}

#[test]
fn every_host_gives_the_same_values_and_cycles() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut faults = 0;
    for trial in 0..600 {
        let accesses: Vec<_> = (0..4).map(|_| *ACCESSES.choose(random).unwrap()).collect();
        let address = "v_add_co_u32 v2, vcc, s2, v1\nv_add_co_ci_u32 v3, null, s3, v7, vcc\n";
        let wave = if trial % 2 == 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
        let address = if wave == WaveSize::Wave32 { address.replace("vcc", "vcc_lo") } else { address.to_owned() };
        // The lanes move as a whole, and then to another layout.
        let text = format!(
            "v_mov_b32 v7, 0\ns_mov_b32 s4, 5\nagain:\n{address}{}\nv_add_nc_u32 v1, {}, v1\nv_swap_b32 v1, v4\n\
             v_swap_b32 v4, v5\ns_sub_u32 s4, s4, 1\ns_cbranch_scc0 again",
            accesses.join(&format!("\ns_waitcnt 0\n{address}")),
            [4, 64, 100, 4000, 30_000][random.random_range(0..5)],
        );
        let mut bench = Bench::sized(&text, wave).lds(20_000);
        let (first, launch) = (offsets(random), &mut bench.launch);
        let layouts = [(1, first.clone()), (5, first), (4, offsets(random))];
        launch.presets.extend(layouts.map(|(vgpr, offsets)| Preset::Vector(vgpr, offsets)));
        launch.presets.push(Preset::Scalar(Reg::scalar(2, 2), DATA));
        (launch.fill, launch.scratch_bytes) = (Fill::Garbage(trial), [20, 32][trial as usize / 2 % 2]);
        let noise: Vec<u8> = (0..DATA_BYTES - 5000).map(|_| random.random()).collect();
        launch.memory.map("data", DATA, DATA_BYTES, Contents::Bytes(noise.into())).unwrap();

        let result = |host| {
            let exec = exec::ExecOptions { host, keep_first_group: true, ..Default::default() };
            let options = wavesim_sim::SimOptions { exec, timing: Some(Default::default()), checks: None };
            let outcome = simulate(&bench.program, &bench.launch, &options);
            let (execution, mut data) = (outcome.execution, vec![0; DATA_BYTES as usize]);
            execution.memory.read(DATA, &mut data);
            let state = execution.first_group.map(|group| {
                let vgprs: Vec<_> = (0..12 * 64).map(|n| group.waves[0].vgpr((n / 64) as u8, n % 64)).collect();
                (vgprs, group.lds, group.scratch)
            });
            let timing = outcome.timing.map(|timing| {
                (timing.statements, timing.levels.iter().map(|level| (level.requests, level.hits)).collect::<Vec<_>>())
            });
            (execution.fault, execution.memory.written(), data, state, timing)
        };
        let reference = result(Host::SCALAR);
        faults += usize::from(reference.0.is_some());
        for host in Host::available() {
            assert!(result(host) == reference, "{host:?} differs in trial {trial}:\n{text}");
        }
    }
    assert!((10..300).contains(&faults), "{faults} trials ran off the buffer");
}
