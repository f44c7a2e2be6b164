//! MIR as people write and paste it.

use crate::Folder;

const HEAD: &str = "--- |
  define amdgpu_kernel void @k() #0 { ret void }
  attributes #0 = { \"target-features\"=\"+wavefrontsize32\" }
...
---
name: k
tracksRegLiveness: true
frameInfo:
  maxAlignment: 4
body: |
  bb.0:
    liveins: $vgpr4, $vgpr5, $sgpr20_sgpr21_sgpr22_sgpr23
";
const USE: &str = "    $vgpr7 = V_XOR_B32_e32 9, $vgpr5, implicit $exec\n";
const END: &str = "    S_NOP 0, implicit $vgpr4, implicit $vgpr7\n    S_ENDPGM 0\n...\n";

fn load(vgpr: u8) -> String {
    format!(
        "    $vgpr{vgpr} = BUFFER_LOAD_DWORD_OFFEN $vgpr{vgpr}, $sgpr20_sgpr21_sgpr22_sgpr23, 0, 0, 0, 0, \
         implicit $exec :: (load (s32), addrspace 8)\n"
    )
}

fn serial() -> String {
    [HEAD, &load(5), USE, &load(4), END].concat()
}

#[test]
fn physical_registers_keep_their_order_in_either_back_end() {
    let folder = Folder::new().with("a.mir", serial()).with("b.mir", [HEAD, &load(5), &load(4), USE, END].concat());
    let recovered = |line: &str| folder.run(line).expect(0).json()["cycles_recovered"].as_i64().unwrap();
    assert!(recovered("compare a.mir b.mir --json") > 50);
    assert!(recovered("compare a.mir --passes schedule --json") > 50);
    if wavesim_testkit::tool("llc-22").is_some() {
        assert!(recovered("compare a.mir b.mir --after-flags=-O3 --json") > 50);
        assert!(recovered("compare a.mir --after-flags=-run-pass=postmisched --json") > 50);
        assert_eq!(recovered("compare a.mir --after-flags=-O3 --json"), 0);
    }
}

#[test]
fn llc_takes_mir_that_lost_its_indentation() {
    let Some(_) = wavesim_testkit::tool("llc-22") else { return };
    for margin in ["", "    "] {
        let flat: String = serial().lines().map(|line| format!("{margin}{}\n", line.trim())).collect();
        Folder::new().with("a.mir", flat).run("compare a.mir --before-flags=-O3 --after-flags=-O2").expect(0);
    }
}

#[test]
fn an_excerpt_is_named_as_one() {
    let flags = std::iter::once("").chain(wavesim_testkit::tool("llc-22").map(|_| "--flags=-O3"));
    for flags in flags {
        for gap in ["...\n", "    ...\n", "    [...]\n", "    S_CBRANCH_EXECZ %bb.7, implicit $exec\n"] {
            let folder = Folder::new().with("a.mir", [HEAD, &load(5), gap, USE, END].concat());
            folder.run(&format!("run a.mir {flags}")).expect(2).says("is an excerpt").says("a.mir:14");
        }
    }
}
