//! Changes that are wrong only on unusual inputs, and the options that repeat such an input or rule it out.

use crate::common::Folder;
use crate::{kernel, pair};

const ARGUMENTS: &str = "out:* in:* n:4";
/// Leaves `out` in s[4:5], `in` in s[6:7], `n` in s8, and the work-item's offset in v1.
const START: &str =
    "s_load_b128 s[4:7], s[0:1], 0 / s_load_b32 s8, s[0:1], 16 / v_lshlrev_b32 v1, 2, v0 / s_waitcnt lgkmcnt(0)";

/// Two kernels that store what `before` and `after` leave in v2.
fn kernels(before: &str, after: &str) -> Folder {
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
