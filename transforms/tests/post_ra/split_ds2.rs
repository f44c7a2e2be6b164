use wavesim_isa::{Program, Reg, WaveSize};
use wavesim_sim::check::Rule;
use wavesim_sim::exec::Writeback;
use wavesim_sim::{Launch, Preset};

use crate::support::{assert_code, assert_same, checked, fragment, launch, run, transform};

fn size(program: &Program) -> (usize, u32) {
    (program.code.len(), program.code.iter().map(|statement| u32::from(statement.size)).sum())
}

/// Lane N has the address `base + 16 N`.
fn launch_with_address(vgpr: u8, base: u32) -> Launch {
    let mut launch = launch(WaveSize::Wave32);
    launch.presets.push(Preset::Vector(vgpr, (0..32).map(|lane| base.wrapping_add(16 * lane)).collect()));
    launch
}

/// Each form with its offsets, and an address that keeps both accesses inside LDS.
fn forms() -> Vec<(String, u8, String, u32)> {
    let mut forms = Vec::new();
    for (width, dwords) in [("b32", 1), ("b64", 2)] {
        forms.push((format!("2addr_{width}"), dwords, "offset0:2 offset1:255".to_owned(), 0));
        forms.push((format!("2addr_stride64_{width}"), dwords, "offset0:9 offset1:1".to_owned(), 0));
    }
    for offsets in ["offset0:120 offset1:130", "offset0:130 offset1:120", "offset0:128 offset1:200"] {
        forms.push(("2addr_stride64_b64".to_owned(), 2, offsets.to_owned(), 50_000u32.wrapping_neg()));
    }
    forms
}

#[test]
fn the_address_may_be_anywhere_in_or_around_the_result() {
    for (form, dwords, offsets, base) in forms() {
        for address in 6..8 + 2 * dwords + 2 {
            let last = 8 + 2 * dwords - 1;
            let before = fragment(&format!(
                "ds_load_{form} v[8:{last}], v{address} {offsets}
                 s_wait_dscnt 0
                 ds_store_b{} v0, v[8:{last}]",
                64 * u32::from(dwords)
            ));
            let mut launch = launch_with_address(address, base);
            launch.presets.push(Preset::Vector(0, (0..32).map(|lane| 16 * lane).collect()));
            let results: Vec<_> = (8..=last).chain([address]).map(|index| Reg::vector(index, 1)).collect();
            let [repaired, faulty] = ["split-ds2", "split-ds2:order=low-first"].map(|pass| transform(&before, pass));
            assert_same(&before, &repaired, &launch, &results);
            assert!(!repaired.assembly.contains("2addr") && repaired.assembly.contains("s_wait_dscnt 0"));
            assert_eq!(size(&repaired.program), size(&faulty.program), "{form} v{address} {offsets}");
            if (8..8 + dwords).contains(&address) {
                let findings = run(&faulty.program, &launch, Writeback::Late).findings;
                assert!(findings.iter().any(|finding| finding.rule == Rule::MissingWait), "{}", faulty.assembly);
            } else {
                assert_same(&before, &faulty, &launch, &results);
            }
        }
    }
}

#[test]
fn a_store_may_store_its_own_address() {
    for (form, dwords, offsets, base) in forms() {
        for address in 7..8 + 2 * dwords {
            let [first, second] = [8, 8 + dwords].map(|first| Reg::vector(first, dwords));
            let before = fragment(&format!("ds_store_{form} v{address}, {first}, {second} {offsets}"));
            let after = transform(&before, "split-ds2");
            assert_same(&before, &after, &launch_with_address(address, base), &[Reg::vector(address, 1)]);
            assert!(!after.assembly.contains("2addr"));
        }
    }
}

#[test]
fn a_count_grows_by_the_operations_that_it_lets_pass() {
    let before = fragment(
        "ds_load_2addr_b32 v[2:3], v0 offset1:1
         ds_load_b32 v4, v0
         ds_load_2addr_b32 v[6:7], v0 offset0:2 offset1:3
         s_waitcnt vmcnt(5) lgkmcnt(2)
         v_mov_b32 v8, v3
         s_wait_dscnt 1
         v_mov_b32 v9, v4
         s_waitcnt lgkmcnt(0)",
    );
    let after = checked(&before, "split-ds2");
    assert_code(
        &after,
        "ds_load_b32 v2, v0
         ds_load_b32 v3, v0 offset:4
         ds_load_b32 v4, v0
         ds_load_b32 v6, v0 offset:8
         ds_load_b32 v7, v0 offset:12
         s_waitcnt vmcnt(5) lgkmcnt(3)
         v_mov_b32_e32 v8, v3
         s_wait_dscnt 0x2
         v_mov_b32_e32 v9, v4
         s_waitcnt lgkmcnt(0)",
    );
    assert_eq!(after.reports[0].summary, "2 instructions split, 2 wait counts raised");
}

#[test]
fn a_count_after_a_join_suits_both_paths() {
    let arms = |other: &str| {
        let text = format!(
            "ds_load_b32 v1, v0
             s_cmp_eq_u32 s8, s8
             s_cbranch_scc1 3
             ds_load_2addr_b32 v[2:3], v0 offset1:1
             s_branch 2
             {other}
             s_waitcnt lgkmcnt(1)
             v_mov_b32 v4, v1"
        );
        checked(&fragment(&text), "split-ds2").assembly
    };
    assert!(arms("ds_load_b32 v2, v0").contains("lgkmcnt(1)"));
    assert!(arms("ds_load_2addr_b32 v[2:3], v0 offset1:2").contains("lgkmcnt(2)"));
}

#[test]
fn clauses_and_delays_still_cover_the_same_instructions() {
    let before = fragment(
        "v_mov_b32 v8, 1
         s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
         v_mov_b32 v9, v8
         s_clause 1
         ds_load_2addr_b32 v[2:3], v0 offset1:1
         ds_load_b32 v4, v0
         v_mov_b32 v10, v9",
    );
    let after = checked(&before, "split-ds2").assembly;
    assert!(after.contains("s_clause 0x2") && after.contains("instskip(SKIP_4)"), "{after}");
}
