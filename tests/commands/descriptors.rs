//! A descriptor that contradicts its code.

use crate::common::Folder;
use crate::{bare_kernel, expect_edit, kernel};

/// The rules of the errors from a run, and from the static check.
fn errors(text: &str) -> [Vec<String>; 2] {
    let folder = Folder::new().with("k.s", text);
    let run = folder.run("check k.s --json").json();
    let examined = folder.run("check --static k.s --json").json()["kernels"][0].take();
    [run, examined].map(|report| {
        let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
        errors.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    })
}

fn with(directives: &str, text: &str) -> String {
    text.replace(".end_amdhsa_kernel", &format!("{directives}\n.end_amdhsa_kernel"))
}

fn sized(bytes: u32, text: &str) -> String {
    text.replace("kernarg_size 64", &format!("kernarg_size {bytes}"))
}

const NONE: [&str; 0] = [];
const STORE_S6: &str = "s_waitcnt 0 / v_mov_b32 v1, s6 / global_store_b8 v0, v1, s[4:5]";

#[test]
fn scratch_must_be_enabled() {
    let spill = with(".amdhsa_private_segment_fixed_size 4", &bare_kernel("scratch_store_b32 off, v0, off"));
    assert_eq!(errors(&spill), [["descriptor"], ["descriptor"]]);
    assert_eq!(errors(&with(".amdhsa_enable_private_segment 1", &spill)), [NONE, NONE]);

    let flat = "s_mov_b64 s[4:5], src_private_base / v_mov_b32 v2, 0 / v_mov_b32 v3, s5 / flat_store_b32 v[2:3], v0";
    assert_eq!(errors(&with(".amdhsa_private_segment_fixed_size 4", &bare_kernel(flat)))[0], ["descriptor"]);
}

#[test]
fn a_spill_past_the_scratch_size_is_an_error_whatever_the_launch() {
    let directives = ".amdhsa_private_segment_fixed_size 4\n.amdhsa_enable_private_segment 1";
    assert_eq!(errors(&with(directives, &bare_kernel("scratch_store_b32 off, v0, off offset:4")))[0], ["out-of-range"]);
}

#[test]
fn arguments_must_lie_within_the_kernarg_size() {
    let apart = bare_kernel(&format!("s_load_b64 s[4:5], s[0:1], 0 / s_load_b32 s6, s[0:1], 8 / {STORE_S6}"));
    assert_eq!(errors(&sized(8, &apart)), [["descriptor"], ["descriptor"]]);
    // A size of zero is no size at all, and the last argument may be narrower than a dword.
    for bytes in [0, 9, 12] {
        assert_eq!(errors(&sized(bytes, &apart)), [NONE, NONE]);
    }
    let by_vector = "s_load_b64 s[4:5], s[0:1], 0 / v_mov_b32 v1, 0 / global_load_b32 v1, v1, s[0:1] offset:8 / \
                     s_waitcnt 0 / global_store_b8 v0, v1, s[4:5]";
    expect_edit("hazard", &bare_kernel(by_vector), "kernarg_size 64", "kernarg_size 8");

    let in_metadata = kernel("out:* n:4", &format!("s_load_b128 s[4:7], s[0:1], 0 / {STORE_S6}"))
        .replace("    .args:", "    .kernarg_segment_size: 8\n    .args:");
    assert_eq!(errors(&in_metadata), [["descriptor"], ["descriptor"]]);
}

#[test]
fn a_load_may_be_wider_than_the_arguments_if_the_rest_is_not_used() {
    let wide = bare_kernel(&format!("s_load_b128 s[4:7], s[0:1], 0 / {STORE_S6}"));
    assert_eq!(errors(&sized(12, &wide)), [NONE, NONE]);
    assert_eq!(errors(&sized(8, &wide))[0], ["descriptor"]);
}

#[test]
fn a_work_item_id_must_be_enabled() {
    let reads_y = bare_kernel("v_bfe_u32 v1, v0, 10, 10");
    assert_eq!(errors(&reads_y), [["descriptor"], ["descriptor"]]);
    assert_eq!(errors(&with(".amdhsa_system_vgpr_workitem_id 1", &reads_y)), [NONE, NONE]);
    assert_eq!(errors(&bare_kernel("v_lshlrev_b32 v0, 8, v0 / v_bfe_u32 v1, v0, 10, 10")), [NONE, NONE]);
}
