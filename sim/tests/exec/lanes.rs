//! EXEC, halves, dual issue, wave64 and moves between lanes.

use wavesim_isa::Reg;
use wavesim_sim::{Launch, Preset};

use crate::{each, lanes, run, sgprs, wave64, with};

#[test]
fn inactive_lanes_keep_their_value_and_compare_false() {
    let wave = run("v_mov_b32 v1, 7\nv_cmp_ge_u32 vcc, v0, v0", &wave64(with([sgprs(Reg::EXEC, 0xf0 << 32 | 3)])));
    assert_eq!(lanes(&wave, 1, 64), each(64, |lane| if matches!(lane, 0..2 | 36..40) { 7 } else { 0 }));
    assert_eq!(wave.vcc(), 0xf0 << 32 | 3);
}

#[test]
fn both_passes_of_a_wave64_see_the_old_scalars() {
    let wave = run("v_cmp_gt_u32_e64 s[2:3], s2, v0", &wave64(with([sgprs(2, 40)])));
    assert_eq!([wave.scalar(2), wave.scalar(3)], [u32::MAX, 0xff]);
}

#[test]
fn the_halves_of_a_dual_pair_read_before_either_writes() {
    let launch = with([Preset::Vector(1, vec![100])]);
    let wave = run("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", &launch);
    assert_eq!((wave.vgpr(0, 5), wave.vgpr(1, 5)), (100, 5));
    let wave = run("v_dual_mov_b32 v1, 9 :: v_dual_add_nc_u32 v2, 1, v1", &launch);
    assert_eq!((wave.vgpr(1, 5), wave.vgpr(2, 5)), (9, 101));
}

#[test]
fn a_16_bit_result_keeps_the_other_half() {
    let launch = with([Preset::Vector(1, vec![0x1111_2222]), Preset::Vector(2, vec![0x3333_4444])]);
    assert_eq!(run("v_add_nc_u16 v1.h, v2.l, v2.h", &launch).vgpr(1, 0), 0x7777_2222);
    assert_eq!(run("v_swap_b16 v1.l, v2.h", &launch).vgpr(2, 0), 0x2222_4444);
    assert_eq!(run("v_pk_sub_u16 v1, v2, v1 op_sel:[1,0] op_sel_hi:[0,0]", &launch).vgpr(1, 0), 0x2222_1111);
}

#[test]
fn dpp_moves_within_rows() {
    let moved = |control: &str| {
        lanes(&run(&format!("v_mov_b32 v1, 99\nv_mov_b32_dpp v1, v0 {control}"), &wave64(Launch::default())), 1, 64)
    };
    assert_eq!(moved("row_shr:3"), each(64, |lane| if lane % 16 < 3 { 99 } else { lane - 3 }));
    assert_eq!(moved("row_shl:3 bound_ctrl:1"), each(64, |lane| if lane % 16 > 12 { 0 } else { lane + 3 }));
    assert_eq!(moved("row_ror:1"), each(64, |lane| lane / 16 * 16 + (lane + 15) % 16));
    assert_eq!(
        moved("row_xmask:5 row_mask:0x9"),
        each(64, |lane| if (16..48).contains(&lane) { 99 } else { lane ^ 5 })
    );
    assert_eq!(moved("quad_perm:[3,2,1,0] bank_mask:0x1"), each(64, |lane| if lane % 16 < 4 { lane ^ 3 } else { 99 }));
    assert_eq!(moved("dpp8:[7,6,5,4,3,2,1,0]"), each(64, |lane| lane ^ 7));
}

#[test]
fn dpp_moves_the_second_source_of_an_integer_subrev() {
    let launch = with([Preset::Vector(2, each(32, |lane| 100 * lane)), sgprs(Reg::VCC, 0)]);
    for control in ["quad_perm:[1,0,3,2]", "dpp8:[1,0,3,2,5,4,7,6]"] {
        let result = |text: &str| lanes(&run(&format!("{text} {control}"), &launch), 1, 32);
        for text in [
            "v_subrev_nc_u32_dpp v1, v0, v2",
            "v_subrev_nc_u32_e64_dpp v1, v0, v2",
            "v_subrev_co_u32_e64_dpp v1, s0, v0, v2",
            "v_subrev_co_ci_u32_dpp v1, vcc_lo, v0, v2, vcc_lo",
            "v_subrev_co_ci_u32_e64_dpp v1, s0, v0, v2, vcc_lo",
            "v_sub_nc_u32_dpp v1, v2, v0",
        ] {
            assert_eq!(result(text), each(32, |lane| (100 * (lane ^ 1)).wrapping_sub(lane)), "{text} {control}");
        }
        // Denormals subtract as integers do. Lane 0 would go below zero.
        assert_eq!(
            result("v_subrev_f32_dpp v1, v0, v2")[1..],
            each(32, |lane| (100 * lane).wrapping_sub(lane ^ 1))[1..]
        );
        assert_eq!(result("v_lshlrev_b32_dpp v1, v0, v2"), each(32, |lane| (100 * lane) << (lane ^ 1)));
    }
}

#[test]
fn an_inactive_source_is_missing_unless_it_is_fetched() {
    let lane_one = |text: &str| {
        run(text, &with([Preset::Vector(1, vec![99]), Preset::Vector(2, vec![7]), sgprs(Reg::EXEC, 2)])).vgpr(1, 1)
    };
    assert_eq!(lane_one("v_mov_b32_dpp v1, v2 row_shr:1"), 99);
    assert_eq!(lane_one("v_mov_b32_dpp v1, v2 row_shr:1 bound_ctrl:1"), 0);
    assert_eq!(lane_one("v_mov_b32_dpp v1, v2 row_shr:1 fi:1"), 7);
    assert_eq!(lane_one("v_permlane16_b32 v1, v2, 0, 0"), 99);
    assert_eq!(lane_one("v_permlane16_b32 v1, v2, 0, 0 op_sel:[0,1]"), 0);
    assert_eq!(lane_one("v_permlane16_b32 v1, v2, 0, 0 op_sel:[1,0]"), 7);
    assert_eq!(lane_one("ds_bpermute_b32 v1, v3, v2"), 0);
}

#[test]
fn permutes_reach_across_rows_and_halves() {
    let launch = wave64(with([sgprs(0, 0x0123_4567_89ab_cdef), Preset::Vector(2, each(64, |lane| 4 * (lane + 1)))]));
    let moved = |text: &str| lanes(&run(text, &launch), 1, 64);
    assert_eq!(moved("v_permlanex16_b32 v1, v0, s0, s1"), each(64, |lane| lane ^ 31));
    assert_eq!(moved("v_permlane64_b32 v1, v0"), each(64, |lane| lane ^ 32));
    assert_eq!(moved("ds_bpermute_b32 v1, v2, v0"), each(64, |lane| lane / 32 * 32 + (lane + 1) % 32));
    assert_eq!(moved("ds_permute_b32 v1, v2, v0"), each(64, |lane| lane / 32 * 32 + (lane + 31) % 32));
    assert_eq!(moved("ds_swizzle_b32 v1, v0 offset:0x401f"), each(64, |lane| lane ^ 16));
    assert_eq!(moved("v_mbcnt_lo_u32_b32 v1, -1, 0\nv_mbcnt_hi_u32_b32 v1, -1, v1"), each(64, |lane| lane));
    assert_eq!(
        moved("v_readlane_b32 s4, v0, 45\nv_writelane_b32 v1, s4, 33"),
        each(64, |lane| 45 * u32::from(lane == 33))
    );
    assert_eq!(moved("s_mov_b32 m0, 5\nv_movreld_b32 v4, v0\nv_movrels_b32 v1, v4"), each(64, |lane| lane));
}

#[test]
fn a_dot_product_picks_the_halves_of_its_factors() {
    let launch = with([Preset::Vector(2, vec![0x0403_0201]), Preset::Vector(3, vec![0x0101_0101])]);
    // The assembler has no spelling for this `op_sel_hi`, which takes the low half of v2 twice.
    assert_eq!(run(".long 0xcc174001, 0x12020702", &launch).vgpr(1, 0), 6);
    assert_eq!(run("v_dot4_u32_u8 v1, v2, v3, 0", &launch).vgpr(1, 0), 10);
}
