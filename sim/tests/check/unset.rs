use wavesim_isa::Reg;
use wavesim_sim::check::{Breach, Sink, UnsetPlace};

use crate::example::{Example, check};

const STORE: &str = "global_store_b32 v1, v20, s[4:5]";

fn stored(lane: u32, source: UnsetPlace) -> Breach {
    Breach::UnsetData { sink: Sink::StoredValue, lane: Some(lane), source: Some(source) }
}

fn vgpr(index: u8) -> UnsetPlace {
    UnsetPlace::Register(Reg::vector(index, 1))
}

/// The evidence of the only finding, and the instruction that it names as the first reader.
fn story(example: &Example) -> (Breach, &str) {
    let [finding] = &example.run()[..] else { panic!("not one finding") };
    (finding.breach.clone(), finding.other.map_or("", |other| example.source(other)))
}

#[test]
fn an_unset_value_is_traced_through_scratch_and_lds() {
    let example = check(&format!(
        "v_add_nc_u32 v21, v30, v0
        scratch_store_b32 off, v21, off offset:8
        scratch_load_b32 v22, off, off offset:8
        s_waitcnt vmcnt(0)
        ds_store_b32 v1, v22
        ds_load_b32 v20, v1
        s_waitcnt lgkmcnt(0)
        {STORE} ; error: unset-data"
    ));
    assert_eq!(story(&example), (stored(0, vgpr(30)), "v_add_nc_u32 v21, v30, v0"));
}

#[test]
fn unset_memory_is_named() {
    for (load, place) in [
        ("ds_load_b32 v20, v1 offset:16", UnsetPlace::Lds(16)),
        ("scratch_load_b32 v20, off, off offset:4", UnsetPlace::Scratch(4)),
    ] {
        let example = check(&format!("{load}\n s_waitcnt 0\n {STORE} ; error: unset-data"));
        assert_eq!(story(&example), (stored(0, place), load));
    }
}

#[test]
fn lanes_are_told_apart() {
    let half_set = "s_mov_b32 exec_lo, 0xffff\n v_mov_b32 v20, 0\n s_mov_b32 exec_lo, -1";
    let example = check(&format!("{half_set}\n {STORE} ; error: unset-data"));
    assert_eq!(story(&example).0, stored(16, vgpr(20)));
    check(&format!(
        "{half_set}\n scratch_store_b32 off, v20, off\n s_mov_b32 s6, 0xffff\n v_cndmask_b32 v20, 0, v20, s6\n {STORE}"
    ));
    check(&format!(
        "{half_set}\n v_mov_b32 v20, v20 row_mirror\n v_readlane_b32 s6, v20, 3\n v_mov_b32 v20, s6\n {STORE}"
    ));
}

#[test]
fn bits_are_told_apart() {
    let half_set = "v_mov_b16 v20.l, 5";
    for discard in ["v_and_b32 v20, 0xffff, v20", "v_lshlrev_b32 v20, 16, v20", "v_perm_b32 v20, v20, v20, 0x01000100"]
    {
        check(&format!("{half_set}\n {discard} ; cure\n {STORE} ; error: unset-data"));
    }
    check(&format!("{half_set}\n global_store_b16 v1, v20, s[4:5]"));
    check("v_and_b32 v20, 0xffffff00, v20\n global_store_b8 v1, v20, s[4:5]");
    for bit in [0, 13, 31] {
        check(&format!("v_bfe_u32 v20, v20, {bit}, 1\n {STORE} ; error: unset-data"));
    }
}

#[test]
fn branches_addresses_and_masks_count() {
    let branch = check("s_cmp_eq_u32 s20, 0\n s_cbranch_scc1 end ; error: unset-data\n s_nop 0\n end:");
    let source = Some(UnsetPlace::Register(Reg::scalar(20, 1)));
    assert_eq!(story(&branch), (Breach::UnsetData { sink: Sink::Branch, lane: None, source }, "s_cmp_eq_u32 s20, 0"));
    check("v_and_b32 v20, 60, v20\n ds_load_b32 v4, v20 ; error: unset-data");
    check("global_load_b32 v4, v[20:21], off ; error: unset-data ; faults");
    check("v_cmpx_eq_u32 0, v20\n global_store_b32 v1, v0, s[4:5] ; error: unset-data");
}

#[test]
fn a_workgroup_that_takes_its_own_path_is_examined() {
    let mut example = Example::new(&format!("s_cmp_eq_u32 s2, 37\n s_cbranch_scc0 end\n {STORE}\n end:"));
    example.launch.groups = [100, 1, 1];
    assert_eq!(example.run().iter().map(|finding| example.source(finding.at)).collect::<Vec<_>>(), [STORE]);
}

#[test]
fn an_address_out_of_range_is_a_doubt_if_made_up_inputs_led_to_it() {
    check("scratch_store_b32 off, v0, off offset:60\n ds_store_b32 v1, v0 offset:896");
    check("scratch_store_b32 off, v0, off offset:4000 ; error: out-of-range");
    let mut example = check(
        "global_load_b32 v4, v1, s[4:5]
        s_waitcnt vmcnt(0)
        ds_load_b32 v5, v4 offset:2048 ; warning: out-of-range",
    );
    example.options.real_inputs = true;
    assert!(example.run()[0].is_error());
}
