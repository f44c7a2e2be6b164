use crate::support::{assert_code, checked, cycles_recovered, fragment, transform};

#[test]
fn each_use_waits_for_its_own_load() {
    let before = fragment(
        "s_load_b32 s8, s[0:1], 0x0
         global_load_b32 v1, v0, s[0:1]
         global_load_b32 v2, v0, s[2:3]
         s_waitcnt vmcnt(0) lgkmcnt(0)
         v_mov_b32 v3, 0
         v_mov_b32 v4, v1
         v_add_nc_u32 v5, s8, v2",
    );
    assert_code(
        &checked(&before, "tighten-waits"),
        "s_load_b32 s8, s[0:1], 0x0
         global_load_b32 v1, v0, s[0:1]
         global_load_b32 v2, v0, s[2:3]
         v_mov_b32_e32 v3, 0
         s_waitcnt vmcnt(1)
         v_mov_b32_e32 v4, v1
         s_waitcnt vmcnt(0) lgkmcnt(0)
         v_add_nc_u32_e32 v5, s8, v2",
    );
}

#[test]
fn a_prefetch_is_waited_for_on_the_next_trip() {
    let before = fragment(&format!(
        "s_mov_b32 s4, 7
         .Ltrip:
         v_add_nc_u32 v5, v5, v2
         v_add_nc_u32 v0, 0x80, v0
         global_load_b32 v2, v0, s[0:1]
         s_waitcnt vmcnt(0)
         {}
         s_sub_u32 s4, s4, 1
         s_cbranch_scc0 .Ltrip",
        "v_lshl_add_u32 v5, v5, 3, v5\n".repeat(10)
    ));
    assert!(cycles_recovered(&before, &checked(&before, "tighten-waits")) > 7 * 30);
}

#[test]
fn waits_that_order_memory_stay() {
    let kept = [
        "ds_store_b32 v0, v1\n s_waitcnt lgkmcnt(0)\n s_barrier\n s_endpgm",
        "global_load_b32 v1, v0, s[0:1]\n s_waitcnt vmcnt(0)\n s_barrier\n s_endpgm",
        "global_load_b32 v1, v0, s[0:1] glc\n s_waitcnt vmcnt(0)\n global_load_b32 v2, v0, s[2:3]\n s_endpgm",
        "global_store_b32 v0, v1, s[0:1]\n s_waitcnt_vscnt null, 0x0\n global_store_b32 v0, v1, s[2:3]\n s_endpgm",
        "ds_store_b32 v0, v1\n s_waitcnt lgkmcnt(0)\n global_store_b32 v0, v1, s[2:3]\n s_endpgm",
        "s_load_b32 s8, s[0:1], 0x4\n s_waitcnt lgkmcnt(0)\n global_store_b32 v0, v1, s[0:1]\n s_endpgm",
        "ds_load_b32 v2, v0\n s_waitcnt lgkmcnt(0)\n global_atomic_add_u32 v0, v1, s[2:3]\n s_endpgm",
        // These waits are for the code before the fragment and after it.
        "s_waitcnt vmcnt(0)\n v_mov_b32_e32 v1, v2",
        "global_load_b32 v1, v0, s[0:1]\n s_waitcnt vmcnt(0)",
    ];
    for text in kept {
        for pass in ["tighten-waits", "schedule", "overlap-loads"] {
            assert_code(&transform(&fragment(text), pass), text);
        }
    }
}

#[test]
fn a_load_that_crossed_a_barrier_still_does() {
    let text = "global_load_b32 v1, v0, s[0:1]
                global_load_b32 v2, v0, s[2:3]
                s_waitcnt vmcnt(1)
                s_barrier
                s_waitcnt vmcnt(0)
                v_mov_b32_e32 v3, v2";
    assert_code(&checked(&fragment(text), "tighten-waits"), text);
}

#[test]
fn a_wait_does_not_sink_into_a_loop() {
    let text = "s_load_b32 s8, s[0:1], 0x4
                s_mov_b32 s4, 3
                s_waitcnt lgkmcnt(0)
                .LBB1:
                v_add_nc_u32_e32 v1, s8, v1
                s_sub_u32 s4, s4, 1
                s_cbranch_scc0 .LBB1";
    assert_code(&checked(&fragment(text), "tighten-waits"), text);
}

const PASSES: [&str; 3] = ["tighten-waits", "schedule", "overlap-loads"];

/// Asserts that after each pass, a line with each of these pieces comes in this order.
#[track_caller]
fn assert_order(text: &str, pieces: &[&str]) {
    for pass in PASSES {
        let assembly = transform(&fragment(text), pass).assembly;
        let mut lines = assembly.lines();
        assert!(pieces.iter().all(|piece| lines.any(|line| line.contains(piece))), "{pass}: {pieces:?} in\n{assembly}");
    }
}

fn kernel(body: &str, wgp_mode: u8) -> String {
    format!(
        "k:\n{body}\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_wavefront_size32 1\n\
         .amdhsa_workgroup_processor_mode {wgp_mode}\n.amdhsa_next_free_vgpr 16\n.amdhsa_next_free_sgpr 16\n\
         .end_amdhsa_kernel\n"
    )
}

#[test]
fn the_wait_of_a_release_store_stays_between_the_load_and_the_store() {
    let loads = [
        ("global_load_b32 v1, v0, s[0:1]", "vmcnt(0)", "v1"),
        ("buffer_load_b32 v1, v0, s[4:7], 0 offen", "vmcnt(0)", "v1"),
        ("ds_load_b32 v1, v0", "lgkmcnt(0)", "v1"),
        ("s_load_b32 s8, s[0:1], 0x4", "lgkmcnt(0)", "s8"),
    ];
    let stores = [
        "global_store_b32 v2, v3, s[2:3]",
        "buffer_store_b32 v3, v2, s[4:7], 0 offen",
        "flat_store_b32 v[4:5], v3",
        "ds_store_b32 v2, v3",
    ];
    for (load, count, result) in loads {
        for store in stores {
            for between in ["", "s_cbranch_scc1 .Lnext\n v_mov_b32 v7, 0\n .Lnext:"] {
                let body = format!("{load}\n s_waitcnt {count}\n {between}\n {store}\n v_mov_b32 v6, {result}");
                assert_order(&kernel(&body, 1), &[load, count, store]);
                assert_order(&body, &[load, count, store]);
            }
        }
    }
}

#[test]
fn a_wait_sinks_past_a_store_to_scratch() {
    let body =
        "global_load_b32 v1, v0, s[0:1]\n s_waitcnt vmcnt(0)\n scratch_store_b32 off, v3, off\n v_mov_b32 v6, v1";
    let assembly = transform(&fragment(&kernel(body, 1)), "tighten-waits").assembly;
    assert!(assembly.find("scratch_store").unwrap() < assembly.find("vmcnt(0)").unwrap(), "{assembly}");
}

#[test]
fn in_cu_mode_the_wait_of_an_acquire_load_stays() {
    let (lds, global) = ("ds_load_b32 v1, v0", "global_load_b32 v2, v0, s[0:1]");
    for (flag, count, data) in [(lds, "lgkmcnt(0)", global), (global, "vmcnt(0)", lds)] {
        let body = format!("{flag}\n s_waitcnt {count}\n {data}\n s_waitcnt 0\n v_add_nc_u32 v3, v1, v2");
        assert_order(&kernel(&body, 0), &[flag, count, data]);
    }
}

#[test]
fn a_fragment_keeps_a_counter_that_is_meant_for_earlier_code() {
    let body = "ds_load_b32 v1, v0\n s_waitcnt vmcnt(0) lgkmcnt(0)\n global_store_b32 v0, v1, s[0:1]";
    assert_order(body, &["vmcnt(0)", "global_store"]);
}
