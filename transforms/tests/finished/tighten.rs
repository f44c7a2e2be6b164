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
        // These are for the code before the fragment, and after it.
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
