//! Changes that are wrong only on unusual inputs, and the options that repeat such an input or rule it out.

use crate::common::Folder;
use crate::{kernel, pair};

const ARGUMENTS: &str = "out:* in:* n:4";
/// Leaves `out` in s[4:5], `in` in s[6:7], `n` in s8, and the work-item's offset in v1.
const START: &str =
    "s_load_b128 s[4:7], s[0:1], 0 / s_load_b32 s8, s[0:1], 16 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0)";

/// Two kernels that store what `before` and `after` leave in v2.
pub fn kernels(before: &str, after: &str) -> Folder {
    let [before, after] =
        [before, after].map(|body| kernel(ARGUMENTS, &format!("{START} / {body} / global_store_b32 v1, v2, s[4:5]")));
    pair(&before, &after)
}

#[test]
fn repeat_runs_one_exact_input() {
    let folder = kernels("v_mov_b32 v2, s2", "v_and_b32 v2, s2, 7");
    folder.run("compare a.s b.s --repeat trial=1,first-group.x=7").expect(0).says("on 1 trial (");
    folder.run("compare a.s b.s --repeat trial=1,first-group.x=8").expect(1).says("when the workgroup's id is 8");
    folder.run("compare a.s b.s --first-group 8").expect(1);
    folder.run("compare a.s b.s --first-group 4 --groups 4").expect(0);
}

#[test]
fn an_input_that_the_launch_forbids_is_refused() {
    let folder = kernels("v_mov_b32 v2, s8", "v_add_nc_u32 v2, s8, 0");
    for (options, cause) in [
        ("--arg n=u32:5 --repeat kernarg@16=u32:6", "argument 2 (n) is fixed"),
        ("--groups 2 --repeat first-group.x=1", "the grid is fixed"),
        ("--repeat block.x=65", "does not allow that size"),
        ("--repeat first-group.x=0x4000000", "the grid is too large"),
        ("--repeat kernarg@0=u64:0x1002", "is a multiple of 4"),
        ("--restrict --repeat kernarg@0=u64:0x1000,kernarg@8=u64:0x1000", "may not overlap"),
        ("--repeat kernarg@18=u32:1", "no explicit argument is there"),
        ("--repeat v0=1", "no register is a chosen input"),
        ("--repeat kernarg@16=6", "takes a scalar such as u32:1024"),
        ("--repeat trial=0", "counted from 1"),
        ("--repeat blocks.x=1", "`blocks.x` is not an input"),
        ("--align 3", "a power of two"),
        ("--first-group 0xffffffff", "leaves no room"),
    ] {
        folder.run(&format!("compare a.s b.s {options}")).expect(2).says(cause);
    }
    folder.run("compare a.s b.s --repeat kernarg@0=u64:0x1000,kernarg@8=u64:0x1000,global@0x1004=f32:1.5").expect(0);
}

/// Asserts that the sides differ only on an input of this kind, which the report can both repeat and rule out.
#[track_caller]
fn needs(folder: &Folder, kind: &str) {
    let difference = differs(folder);
    let needs = difference["needs"].as_array().unwrap();
    let need = needs.iter().find(|need| need["kind"] == kind).unwrap_or_else(|| panic!("{difference:#}"));
    folder.run(&format!("compare a.s b.s {}", need["ruled_out_by"].as_str().unwrap())).expect(0);
}

/// Returns the difference, having checked that its options repeat it.
#[track_caller]
pub fn differs(folder: &Folder) -> serde_json::Value {
    let difference = folder.run("compare a.s b.s --json").expect(1).json()["difference"].take();
    let options: Vec<&str> = difference["repeat"].as_array().unwrap().iter().filter_map(|word| word.as_str()).collect();
    let again = folder.run(&format!("compare a.s b.s --json {}", options.join(" "))).expect(1).json();
    let fields = difference.as_object().unwrap().iter().filter(|(name, _)| *name != "repeat");
    fields.for_each(|(name, value)| assert_eq!(&again["difference"][name], value, "{name}"));
    difference
}

#[test]
fn buffers_overlap() {
    let load = "global_load_b32 v2, v1, s[6:7] / s_waitcnt vmcnt(0)";
    let store = "global_store_b32 v1, v0, s[4:5]";
    needs(&kernels(&format!("{store} / {load}"), &format!("{load} / {store}")), "overlap");
}

#[test]
fn pointers_have_their_least_alignment() {
    let by_bytes = "v_mov_b32 v3, 0 / global_load_u8 v2, v3, s[6:7] / s_waitcnt vmcnt(0)";
    let by_words = "s_load_b32 s9, s[6:7], 0 / s_waitcnt lgkmcnt(0) / v_and_b32 v2, 0xff, s9";
    needs(&kernels(by_bytes, by_words), "misaligned");
    // A scalar load in BEFORE shows that the pointer is aligned.
    kernels(by_words, by_bytes).run("compare a.s b.s").expect(0);
}

#[test]
fn workgroups_lie_anywhere_in_the_grid() {
    let own_place = "v_lshl_or_b32 v1, s2, 8, v1";
    let folder =
        kernels(&format!("{own_place} / v_mov_b32 v2, s2"), &format!("{own_place} / v_and_b32 v2, 0xffff, s2"));
    needs(&folder, "grid");
    // The input is made small: no lesser power of two shows it.
    assert_eq!(differs(&folder)["first_group"][0], 0x1_0000);
}

#[test]
fn workgroups_have_every_allowed_size() {
    needs(&kernels("s_bcnt1_i32_b32 s9, exec_lo / v_mov_b32 v2, s9", "v_mov_b32 v2, 32"), "block");
}

#[test]
fn strides_are_large() {
    let gather = |multiply| {
        format!("{multiply} v3, s8, v0 / v_lshlrev_b32 v3, 2, v3 / global_load_b32 v2, v3, s[6:7] / s_waitcnt vmcnt(0)")
    };
    needs(&kernels(&gather("v_mul_lo_u32"), &gather("v_mul_u32_u24")), "huge");
}

#[test]
fn lanes_are_inactive_or_share_an_address() {
    needs(&pair("v_readfirstlane_b32 s0, v0", "v_readlane_b32 s0, v0, 0"), "partial-exec");
    let not_atomic = "ds_load_b32 v2, v0 / s_waitcnt lgkmcnt(0) / v_add_nc_u32 v2, v2, v1 / ds_store_b32 v0, v2";
    needs(&pair("ds_add_u32 v0, v1", not_atomic), "shared-address");
}

#[test]
fn a_store_of_the_same_value_to_other_bytes_is_a_difference() {
    let rewrite = "global_load_b32 v3, v1, s[6:7] / s_waitcnt vmcnt(0) / global_store_b32 v1, v3, s[6:7]";
    let folder = kernels("v_mov_b32 v2, 1", &format!("{rewrite} / v_mov_b32 v2, 1"));
    assert_eq!(differs(&folder)["stray_store"], true);
    folder.run("compare a.s b.s").expect(1).says("AFTER stores to 256 bytes that BEFORE never writes");
    folder.run("compare b.s a.s").expect(0);
}

#[test]
fn a_load_beyond_all_that_before_touches_is_a_warning() {
    let load = |ahead| {
        format!("global_load_b32 v3, v1, s[6:7] offset:{ahead} / global_load_b32 v2, v1, s[6:7] / s_waitcnt vmcnt(0)")
    };
    let folder = kernels(&load(0), &load(64));
    folder.run("compare a.s b.s").expect(0).says("AFTER loads beyond all that BEFORE touches in argument 1 (in)");
    assert!(folder.run("compare b.s a.s --json").expect(0).json()["stray_load"].is_null());
}
