//! Holds the checks against LLVM's own passes, on random code with branches and loops.
//!
//! What a pass has repaired must be clean, and what it had to repair must have been reported.

use std::fmt::Write;
use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavesim_isa::{LoadOptions, Module, WaveSize};
use wavesim_sim::check::{CheckOptions, Finding, Rule, check_static};

const FUNCTIONS: usize = 400;

/// MIR in which each `V`, `S` and `M` after a `$` becomes a random VGPR, SGPR and mask.
struct Menu {
    pass: &'static str,
    wave_size: WaveSize,
    longest_block: usize,
    instructions: &'static [&'static str],
}

const MOVE: &str = "$V = V_MOV_B32_e32 0, implicit $exec";
const FILLER: &str = "$vgpr20 = V_MOV_B32_e32 0, implicit $exec";
const ADD: &str = "$V = V_ADD_U32_e32 $V, $V, implicit $exec";
const GLOBAL_LOAD: &str = "$V = GLOBAL_LOAD_DWORD $vgpr30_vgpr31, 0, 0, implicit $exec";

fn function(menu: &Menu, number: usize, random: &mut ChaCha8Rng) -> String {
    let mut mir = format!("---\nname: f{number}\nmachineFunctionInfo: {{ isEntryFunction: true }}\nbody: |\n");
    let blocks = random.random_range(1..=3);
    // llc can hang if a loop starts at the entry block.
    mir += "  bb.0:\n";
    for block in 1..=blocks {
        writeln!(mir, "  bb.{block}:").unwrap();
        for _ in 0..random.random_range(1..=menu.longest_block) {
            let mut parts = menu.instructions[random.random_range(0..menu.instructions.len())].split('$');
            write!(mir, "    {}", parts.next().unwrap()).unwrap();
            for part in parts {
                let (vgpr, sgpr) = (random.random_range(0..5), random.random_range(8..12));
                match part.split_at(1) {
                    ("V", rest) => write!(mir, "$vgpr{vgpr}{rest}"),
                    ("S", rest) => write!(mir, "$sgpr{sgpr}{rest}"),
                    ("M", rest) => write!(mir, "${}{rest}", ["sgpr8_sgpr9", "sgpr10_sgpr11", "vcc"][vgpr % 3]),
                    _ => write!(mir, "${part}"),
                }
                .unwrap();
            }
            mir.push('\n');
        }
        if block < blocks {
            writeln!(mir, "    S_CBRANCH_SCC1 %bb.{}, implicit undef $scc", random.random_range(1..=blocks)).unwrap();
        }
    }
    mir + "    S_ENDPGM 0\n...\n"
}

/// The assembly of each function, with code generation resumed as `start` says.
fn assemble(menu: &Menu, mir: &str, start: &str) -> Option<Vec<String>> {
    let mut llc = Command::new(wavesim_testkit::tool("llc-22")?);
    llc.args(["-mtriple=amdgcn", "-mcpu=gfx1100", "-x=mir", "-O0", &format!("-{start}={}", menu.pass)]);
    llc.arg(format!("-mattr=+wavefrontsize{}", menu.wave_size.lanes()));
    let text = String::from_utf8(wavesim_testkit::pipe(&mut llc, mir.as_bytes())).unwrap();
    let bodies =
        text.split("; @f").skip(1).map(|text| text.split_once('\n').unwrap().1.split("s_endpgm").next().unwrap());
    Some(bodies.map(str::to_owned).collect())
}

fn findings(menu: &Menu, text: &str) -> Vec<Finding> {
    let module = Module::load("oracle.s", text.as_bytes(), LoadOptions::for_wave_size(menu.wave_size));
    let program = module.and_then(|module| module.program(None)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    check_static(&program, &CheckOptions { off: vec![Rule::StrongWait], ..CheckOptions::default() })
}

/// `must_be_repaired` says whether LLVM's change to this code was needed, and not just cautious.
fn agree(menu: &Menu, must_be_repaired: impl Fn(&str) -> bool) {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let mir: String = (0..FUNCTIONS).map(|number| function(menu, number, &mut random)).collect();
    let (Some(raw), Some(repaired)) = (assemble(menu, &mir, "start-after"), assemble(menu, &mir, "start-before"))
    else {
        return;
    };
    assert_eq!((raw.len(), repaired.len()), (FUNCTIONS, FUNCTIONS));
    let mut broken = 0;
    for (raw, repaired) in raw.iter().zip(&repaired) {
        let left = findings(menu, repaired);
        assert!(!left.iter().any(Finding::is_error), "false alarm on\n{repaired}\n{left:#?}");
        let reported = !findings(menu, raw).is_empty();
        assert!(reported || raw == repaired || !must_be_repaired(raw), "missed in\n{raw}\nwhich became\n{repaired}");
        broken += usize::from(reported);
    }
    assert!((FUNCTIONS / 20..FUNCTIONS * 19 / 20).contains(&broken), "{broken} broken: the sample is one-sided");
}

#[test]
fn waits() {
    let instructions = &[
        ADD,
        GLOBAL_LOAD,
        GLOBAL_LOAD,
        "$V = DS_READ_B32_gfx9 $V, 0, 0, implicit $exec",
        "$V = FLAT_LOAD_DWORD $vgpr30_vgpr31, 0, 0, implicit $exec, implicit $flat_scr",
        "$S = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0",
        "$V = V_MOV_B32_e32 $S, implicit $exec",
        "DS_WRITE_B32_gfx9 $vgpr30, $V, 0, 0, implicit $exec",
        "GLOBAL_STORE_DWORD $vgpr30_vgpr31, $V, 0, 0, implicit $exec",
    ];
    let menu = Menu { pass: "si-insert-waitcnts", wave_size: WaveSize::Wave32, longest_block: 4, instructions };
    // LLVM also waits between two LDS loads of one register.
    agree(&menu, |code| !code.contains("ds_load"));
}

#[test]
fn transcendental_use() {
    let instructions = &[
        ADD,
        FILLER,
        FILLER,
        FILLER,
        FILLER,
        FILLER,
        "$V = V_RCP_F32_e32 $vgpr21, implicit $mode, implicit $exec",
        "$V = V_EXP_F32_e32 $V, implicit $mode, implicit $exec",
        "S_NOP 0",
        "GLOBAL_STORE_DWORD $vgpr30_vgpr31, $V, 0, 0, implicit $exec",
    ];
    agree(&Menu { pass: "post-RA-hazard-rec", wave_size: WaveSize::Wave32, longest_block: 10, instructions }, |_| true);
}

#[test]
fn partial_forwarding() {
    let instructions = &[
        ADD,
        MOVE,
        MOVE,
        FILLER,
        FILLER,
        "$exec = S_MOV_B64 -1",
        "$V = V_ADD3_U32_e64 $V, $V, $V, implicit $exec",
        "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $V, $vgpr2_vgpr3, implicit $exec",
    ];
    agree(&Menu { pass: "post-RA-hazard-rec", wave_size: WaveSize::Wave64, longest_block: 10, instructions }, |_| true);
}

#[test]
fn mask_write() {
    let instructions = &[
        "$V = V_CNDMASK_B32_e64 0, $V, 0, $V, $M, implicit $exec",
        "$V, $M = V_ADDC_U32_e64 0, $V, $M, 0, implicit $exec",
        "$M = V_CMP_EQ_U32_e64 0, $V, implicit $exec",
        "$M = S_MOV_B64 $M",
        "$S = S_MOV_B32 0",
        "$S = V_READFIRSTLANE_B32 $V, implicit $exec",
        "$V = V_MOV_B32_e32 $S, implicit $exec",
        "$S = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0\n    S_WAITCNT 0",
    ];
    // LLVM waits whether or not a reader follows.
    agree(&Menu { pass: "post-RA-hazard-rec", wave_size: WaveSize::Wave64, longest_block: 5, instructions }, |_| false);
}
