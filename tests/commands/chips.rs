//! Chips other than gfx1100, and their models.

use wavesim_isa::Target;

use crate::common::Folder;
use crate::{bare_kernel, lines, pair};

fn for_chip(chip: &str, text: &str) -> String {
    format!(".amdgcn_target \"amdgcn-amd-amdhsa--{chip}\"\n{text}")
}

const TRANS_USE: &str = "v_rcp_f32 v1, v0 / v_add_f32 v2, v1, v1";

#[test]
fn each_chip_runs_on_a_model_that_says_how_much_was_measured() {
    let copy = bare_kernel(
        "s_load_b64 s[4:5], s[0:1] / s_waitcnt 0 / v_lshl_add_u32 v0, s2, 7, 0 / \
                            global_load_b32 v1, v0, s[4:5] / s_waitcnt 0 / global_store_b32 v0, v1, s[4:5]",
    );
    for target in Target::ALL {
        let folder = Folder::new().with("k.s", for_chip(target.chip, &copy));
        let result = folder.run("run k.s --groups 40 --json").expect(0).json();
        let origins = &result["timing"]["model_origins"];
        let is_measured = target.chip == "gfx1100";
        assert_eq!(result["chip"], target.chip);
        assert_eq!((origins["measured"].is_u64(), origins["borrowed"].is_null()), (is_measured, is_measured));
        assert_eq!(result["notes"].to_string().contains("0 were measured on gfx"), !is_measured, "{target}");

        let folder =
            Folder::with(folder, "m.ron", Folder::new().run(&format!("model --chip {target}")).expect(0).stdout);
        assert_eq!(folder.run("run k.s --groups 40 --json --model m.ron").expect(0).json(), result);
    }
}

#[test]
fn an_apu_without_an_infinity_cache_goes_from_l2_to_dram() {
    let folder = Folder::new().with("a.s", lines("global_load_b32 v1, v[2:3], off / s_waitcnt 0"));
    let levels = |chip: &str| {
        let result = folder.run(&format!("run a.s --chip {chip} --json")).expect(0).json();
        let used = result["timing"]["levels"].as_array().unwrap().iter().filter(|level| level["requests"] != 0);
        used.map(|level| level["level"].as_str().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert!(levels("gfx1151").ends_with("l2 mall dram"), "{}", levels("gfx1151"));
    assert!(levels("gfx1150").ends_with("l2 dram"));
}

#[test]
fn the_smaller_register_file_holds_fewer_waves() {
    let folder = Folder::new().with("a.s", "v_mov_b32 v119, 0").with("l.ron", "(chip: \"gfx1102\")");
    let waves = |options: &str| folder.run(&format!("run a.s --json {options}")).expect(0).json()["occupancy"].clone();
    assert_eq!([waves(""), waves("--launch l.ron"), waves("--chip gfx1102 --functional")], [12, 8, 8]);
    folder.run("run a.s --chip gfx1102 --model w7900").expect(0).says("timed on the Radeon PRO W7900, a gfx1100");
    folder.run("run a.s --chip gfx1201").expect(2).says("not one of the chips that are simulated: gfx1100,");
}

#[test]
fn a_changed_register_file_reaches_the_passes() {
    // The second load can start early only in a new register, and v63 is the last that 1024 VGPRs give to 16 waves.
    let fills: String = (2..64).map(|vgpr| format!("v_mov_b32 v{vgpr}, 0 / ")).collect();
    let load =
        |offset| format!("global_load_b32 v1, v0, s[0:1] offset:{offset} / s_waitcnt vmcnt(0) / v_add_f32 v2, v2, v1");
    let folder = Folder::new().with("a.s", lines(&format!("{fills}{} / {}", load(0), load(512))));
    let stored = folder.run("model --set simd.vgprs=1024 --set simd.vgpr_granule=16").expect(0).stdout;
    let folder = folder.with("m.ron", stored.replace("    chip: \"gfx1100\",\n", ""));
    let small = "--set simd.vgprs=1024 --set simd.vgpr_granule=16";
    for (options, vgprs) in [("", 65), (small, 64), ("--model m.ron", 64), ("--chip gfx1102", 64)] {
        let result = folder.run(&format!("run a.s --passes overlap-loads --json {options}")).expect(0).json();
        assert_eq!(result["vgprs"], vgprs, "{options}");
        let written = folder.run(&format!("transform a.s --passes overlap-loads {options}")).expect(0).stdout;
        assert_eq!(written.contains("v64"), vgprs > 64, "{options}");
    }
}

#[test]
fn only_rdna3_has_the_hazards_of_transcendentals_and_wide_multiplies() {
    let folder = pair(TRANS_USE, "v_mad_u64_u32 v[0:1], null, v0, v2, v[4:5]");
    folder.run("check a.s").expect(1).says("trans-use");
    folder.run("check b.s").says("mad-overlap");
    for file in ["a.s", "b.s"] {
        let result = folder.run(&format!("run {file} --chip gfx1151 --json")).expect(0).json();
        assert_eq!(result["findings"], serde_json::json!([]));
    }
}

#[test]
fn a_side_that_names_no_chip_is_for_the_others() {
    let before = format!("v_add_f32 v0, s0, s1 / {TRANS_USE} / s_mov_b32 s2, 0");
    let after = format!("s_add_f32 s2, s0, s1 / v_mov_b32 v0, s2 / {TRANS_USE} / s_mov_b32 s2, 0");
    let result = pair(&before, &after).run("compare a.s b.s --json").expect(0).json();
    assert_eq!((&result["verdict"], &result["before"]["chip"]), (&"equal".into(), &"gfx1151".into()));
    pair(&before, &after.replace("s_add", "s_sub")).run("compare a.s b.s").expect(1).says("differs");
}

#[test]
fn scalar_floats_are_given_float_inputs() {
    let inputs = |code: &str| pair(code, "").run("run a.s --json").expect(0).json()["inputs"].clone();
    let scalar = inputs("s_floor_f32 s1, s0 / s_floor_f16 s3, s2");
    let vector = inputs("v_floor_f32 v1, s0 / v_floor_f16 v3, s2");
    assert_eq!((&scalar[0], &scalar[1]), (&vector[0], &vector[1]));
    assert!(scalar[0]["value"].as_str().unwrap().starts_with("f32:"), "{scalar}");
}

#[test]
fn filecheck_lines_are_for_the_chip_of_their_run() {
    let run =
        |chip: &str, prefix: &str| format!("; RUN: llc -mcpu={chip} < %s | FileCheck -check-prefix={prefix} %s\n");
    let checks = |prefix: &str| format!("; {prefix}: v_rcp_f32 v1, v0\n; {prefix}-NEXT: v_add_f32 v2, v1, v1\n");
    let test = [run("gfx1100", "GFX11"), run("gfx1150", "GFX1150"), checks("GFX11"), checks("GFX1150")].concat();
    let folder = Folder::new().with("t.ll", test);
    folder.run("check t.ll").expect(1).says("trans-use");
    assert_eq!(folder.run("run t.ll --check-prefix GFX1150 --json").expect(0).json()["chip"], "gfx1150");
}
