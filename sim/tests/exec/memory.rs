//! Addressing, bounds, formats, atomics and the choice of writeback.

use wavesim_isa::Reg;
use wavesim_sim::exec::{ExecOptions, Execution, Host, Writeback};
use wavesim_sim::memory::Contents;
use wavesim_sim::{FaultKind, Fill, Launch, Preset};

use crate::{each, first_wave, keeping_state, lanes, run, run_with, sgprs, wave64, with};

const BUFFER: u64 = 0x1_0000_0f00;

/// s[0:1] points at 3,000 dwords that hold 1000, 1001, ...; v1 is four times the lane.
fn counting() -> Launch {
    let bytes: Vec<u8> = (1000..4000u32).flat_map(u32::to_le_bytes).collect();
    let mut launch = with([sgprs(0, BUFFER), Preset::Vector(1, each(64, |lane| 4 * lane))]);
    launch.memory.map("the buffer", BUFFER, 12_000, Contents::Bytes(bytes.into())).unwrap();
    Launch { dynamic_lds_bytes: 1024, scratch_bytes: 64, ..launch }
}

/// The same, with a descriptor in s[4:7] that picks the channels x, y, z, w.
fn described(stride_and_swizzle: u64, records: u64, word3: u64) -> Launch {
    let mut launch = counting();
    launch.presets.extend([sgprs(4, BUFFER | stride_and_swizzle << 48), sgprs(6, records | (word3 | 0xfac) << 32)]);
    launch
}

fn dwords(execution: &Execution, count: usize) -> Vec<u32> {
    let mut bytes = vec![0; 4 * count];
    execution.memory.read(BUFFER, &mut bytes);
    bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect()
}

const FORMAT_32_UINT: u64 = 20 << 12;

#[test]
fn each_bounds_mode_checks_what_it_should() {
    let inside = |mode: u64, stride, records, operands: &str| {
        let launch = described(stride, records, mode << 28 | FORMAT_32_UINT);
        let loaded = lanes(&run(&format!("buffer_load_b32 v2, {operands}"), &launch), 2, 32);
        loaded.iter().filter(|&&value| value != 0).count()
    };
    assert_eq!(inside(0, 8, 5, "v0, s[4:7], 0 idxen offset:4"), 5);
    assert_eq!(inside(0, 8, 5, "v0, s[4:7], 0 idxen offset:8"), 0);
    assert_eq!(inside(1, 8, 5, "v0, s[4:7], 0 idxen offset:8"), 5);
    assert_eq!(inside(2, 8, 5, "v0, s[4:7], 0 idxen"), 32);
    assert_eq!(inside(2, 8, 0, "v0, s[4:7], 0 idxen"), 0);
    assert_eq!(inside(3, 0, 42, "v1, s[4:7], 0 offen"), 10);
    assert_eq!(inside(3, 0, 42, "v1, s[4:7], 8 offen offset:4"), 7);
}

#[test]
fn a_wide_buffer_load_is_checked_dword_by_dword() {
    let wave = run("buffer_load_b128 v[1:4], v1, s[4:7], 0 offen", &described(0, 16, 3 << 28 | FORMAT_32_UINT));
    assert_eq!([1, 2, 3, 4].map(|vgpr| wave.vgpr(vgpr, 2)), [1002, 1003, 0, 0]);
}

#[test]
fn a_swizzled_buffer_interleaves_its_records() {
    // Records of 8 bytes, in groups of 16, interleaved by dwords.
    let wave =
        run("buffer_load_b64 v[2:3], v0, s[4:7], 0 idxen", &described(8 | 1 << 14, 32, 1 << 21 | FORMAT_32_UINT));
    assert_eq!(lanes(&wave, 2, 32), each(32, |lane| 1000 + lane / 16 * 32 + lane % 16));
    assert_eq!(lanes(&wave, 3, 32), each(32, |lane| 1016 + lane / 16 * 32 + lane % 16));
}

#[test]
fn formats_convert_on_the_way_in_and_out() {
    // 1000 is the bytes 232, 3, 0, 0; format 14 is two unorm bytes.
    let launch = described(0, 64, 3 << 28 | 14 << 12);
    let wave = run("buffer_load_format_xyzw v[4:7], off, s[4:7], 0", &launch);
    assert_eq!([4, 5, 6, 7].map(|vgpr| f32::from_bits(wave.vgpr(vgpr, 0))), [232.0 / 255.0, 3.0 / 255.0, 0.0, 1.0]);
    let wave = run("tbuffer_load_d16_format_xy v4, off, s[4:7], 0 format:[BUF_FMT_8_8_SINT]", &launch);
    assert_eq!(wave.vgpr(4, 0), 0x0003_ffe8);
    let store = "v_mov_b32 v4, 0.5\nv_mov_b32 v5, 4.0\nbuffer_store_format_xy v[4:5], off, s[4:7], 0";
    assert_eq!(dwords(&run_with(store, &launch, &ExecOptions::default()), 1), [0xff80]);
}

#[test]
fn flat_lanes_pick_their_own_space() {
    let text = "
        v_mov_b32 v2, 5
        ds_store_b32 v1, v2
        scratch_store_b32 off, v0, off offset:8
        s_mov_b64 s[2:3], src_shared_base
        s_mov_b64 s[4:5], src_private_base
        v_mov_b32 v2, s0
        v_mov_b32 v3, s1
        v_writelane_b32 v2, 0, 1
        v_writelane_b32 v3, s3, 1
        v_writelane_b32 v2, 0, 40
        v_writelane_b32 v3, s5, 40
        flat_load_b32 v2, v[2:3] offset:8";
    let wanted = each(64, |lane| match lane {
        1 => 5,
        40 => 40,
        _ => 1002,
    });
    assert_eq!(lanes(&run(text, &wave64(counting())), 2, 64), wanted);
}

#[test]
fn unaligned_accesses_cross_pages() {
    let text = "global_load_b32 v2, v1, s[0:1] offset:4034\nglobal_store_b32 v1, v0, s[0:1] offset:4034";
    let execution = run_with(text, &counting(), &keeping_state());
    assert_eq!(execution.memory.written(), std::slice::from_ref(&(BUFFER + 4034..BUFFER + 4034 + 128)));
    assert_eq!(dwords(&execution, 1040)[1009..], each(31, |n| (n + 1) << 16));
    assert_eq!(lanes(&first_wave(execution), 2, 32), each(32, |lane| (2009 + lane) << 16));
}

#[test]
fn narrow_loads_extend_and_keep_the_other_half() {
    let loaded =
        |opcode: &str| run(&format!("v_mov_b32 v2, 0x11112222\n{opcode} v2, v1, s[0:1]"), &counting()).vgpr(2, 0);
    assert_eq!(loaded("global_load_i8"), 0xffff_ffe8);
    assert_eq!(loaded("global_load_u16"), 1000);
    assert_eq!(loaded("global_load_d16_i8"), 0x1111_ffe8);
    assert_eq!(loaded("global_load_d16_hi_u8"), 0x00e8_2222);
}

#[test]
fn lanes_of_an_atomic_take_turns() {
    let execution = run_with("global_atomic_add_u32 v2, v3, v0, s[0:1] glc", &counting(), &keeping_state());
    assert_eq!(dwords(&execution, 1), [1000 + (0..32).sum::<u32>()]);
    assert_eq!(lanes(&first_wave(execution), 2, 32), each(32, |lane| 1000 + (0..lane).sum::<u32>()));
    let swap = "v_mov_b32 v2, 7\nv_mov_b32 v3, 1001\nglobal_atomic_cmpswap_b32 v1, v[2:3], s[0:1]";
    assert_eq!(dwords(&run_with(swap, &counting(), &ExecOptions::default()), 3), [1000, 7, 1002]);
}

#[test]
fn lds_beyond_the_allocation_reads_zero_and_says_so() {
    let text = "ds_store_b32 v1, v0 offset:1000\nds_load_b32 v2, v1 offset:1000";
    let execution = run_with(text, &counting(), &keeping_state());
    assert!(execution.notes[0].contains("--lds"));
    assert_eq!(lanes(&first_wave(execution), 2, 32), each(32, |lane| if lane < 6 { lane } else { 0 }));
}

#[test]
fn a_bad_address_names_the_lane_and_the_buffer() {
    let mut launch = counting();
    launch.presets.push(Preset::Vector(1, each(32, |lane| 11_900 + 4 * lane)));
    let fault = run_with("s_nop 0\nglobal_load_b32 v2, v1, s[0:1]", &launch, &ExecOptions::default()).fault.unwrap();
    assert_eq!((fault.kind, fault.at), (FaultKind::Memory, 1));
    assert!(
        fault.message.starts_with("lane 25 loads") && fault.message.contains("offset 12000 in the buffer"),
        "{fault}"
    );
}

#[test]
fn late_writeback_lands_a_load_at_the_wait_that_covers_it() {
    let text = "
        global_load_b32 v2, v1, s[0:1]
        global_load_b32 v3, v1, s[0:1]
        s_load_b32 s8, s[0:1]
        s_waitcnt vmcnt(1) lgkmcnt(1)
        v_add3_u32 v4, v2, v3, s8";
    let sum = |writeback| {
        let wave = first_wave(run_with(text, &counting(), &ExecOptions { writeback, ..keeping_state() }));
        assert_eq!((wave.vgpr(3, 0), wave.scalar(8)), (1000, 1000));
        wave.vgpr(4, 0)
    };
    assert_eq!((sum(Writeback::Early), sum(Writeback::Late)), (3000, 1000));
}

/// Each workgroup idles for a while, then stores the dword at `source` from its own, plus one.
fn chain(source: i32) -> String {
    format!(
        "kernel:
            s_mov_b32 s4, 3000
        .Lidle:
            s_sub_u32 s4, s4, 1
            s_cbranch_scc0 .Lidle
            v_lshlrev_b32_e64 v1, 2, s2
            global_load_b32 v2, v1, s[0:1] offset:{}
            s_waitcnt vmcnt(0)
            v_add_nc_u32 v2, 1, v2
            global_store_b32 v1, v2, s[0:1] offset:4
            s_endpgm
        .amdhsa_kernel kernel
            .amdhsa_user_sgpr_count 2
            .amdhsa_wavefront_size32 1
            .amdhsa_next_free_vgpr 3
            .amdhsa_next_free_sgpr 5
        .end_amdhsa_kernel",
        4 + 4 * source
    )
}

#[test]
fn a_parallel_grid_gives_the_serial_result_even_if_workgroups_depend_on_each_other() {
    let mut launch = Launch { groups: [400, 1, 1], ..counting() };
    launch.presets.push(Preset::Scalar(Reg::scalar(Reg::EXEC, 1), 1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (source, step) in [(0, 1002), (-1, 1001), (1, 1003)] {
        let execution = pool.install(|| run_with(&chain(source), &launch, &ExecOptions::default()));
        assert_eq!(dwords(&execution, 401)[1..], each(400, |group| group + step), "reading at {source}");
        assert_eq!(execution.instructions, 400 * (2 * 3001 + 7));
    }
    launch.presets.push(sgprs(0, BUFFER + 10_800));
    let fault = pool.install(|| run_with(&chain(0), &launch, &ExecOptions::default())).fault.unwrap();
    assert!(fault.message.contains("offset 12000"), "{fault}");
}

#[test]
fn lds_gives_the_same_on_every_host_whatever_the_pattern_of_addresses() {
    // The second trip moves every address, and the third changes the pattern.
    let text = "
        s_mov_b32 s2, 2
    .Ltrip:
        ds_store_2addr_b32 v2, v0, v1 offset0:9 offset1:100
        ds_load_b128 v[4:7], v2 offset:24
        ds_load_2addr_b64 v[8:11], v2 offset0:50 offset1:1
        v_add3_u32 v0, v0, v7, v8
        v_add3_u32 v1, v1, v4, v11
        v_lshl_add_u32 v2, v2, s3, 8
        s_add_u32 s3, s3, s4
        s_mov_b32 s4, 0
        s_sub_u32 s2, s2, 1
        s_cbranch_scc0 .Ltrip";
    let patterns: [fn(u32) -> u32; 6] = [
        |_| 8,
        |lane| lane / 8 * 16,
        |lane| lane % 16 * 4,
        |lane| 4 * lane,
        |lane| 252 - 4 * lane,
        |lane| 900 - lane * lane % 40 * 12,
    ];
    for (pattern, size) in patterns.into_iter().flat_map(|pattern| [(pattern, 32), (pattern, 64)]) {
        let mut launch = Launch { block: [size, 1, 1], fill: Fill::Garbage(1), ..counting() };
        launch.presets.extend([Preset::Vector(2, each(64, pattern)), sgprs(2, 0), sgprs(4, 1)]);
        let state = |host| {
            let group = run_with(text, &launch, &ExecOptions { host, ..keeping_state() }).first_group.unwrap();
            ((0..12).map(|vgpr| lanes(&group.waves[0], vgpr, 64)).collect::<Vec<_>>(), group.lds)
        };
        assert!(
            Host::available().into_iter().all(|host| state(host) == state(Host::SCALAR)),
            "{:?}",
            each(size, pattern)
        );
    }
}
