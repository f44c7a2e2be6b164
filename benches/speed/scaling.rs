//! How time and memory grow with ten times the program, and ten times the grid.

use std::path::Path;

use crate::cost::{Cost, cost, wavesim};

/// Each has about ten instructions.
const PIECES: usize = 1000;

#[derive(Clone, Copy, Debug)]
enum Shape {
    OneBlock,
    /// A branch can skip each piece.
    Branches,
    /// Each piece is a loop. In assembly, so is each hundred of them.
    Loops,
}

const SHAPES: [Shape; 3] = [Shape::OneBlock, Shape::Branches, Shape::Loops];

fn assembly(shape: Shape, pieces: usize) -> String {
    let piece = |n: usize| {
        let body = format!(
            "global_load_b32 v1, v0, s[0:1] offset:{offset}
             ds_load_2addr_b32 v[2:3], v0 offset1:1
             s_waitcnt vmcnt(0) lgkmcnt(0)
             v_add_f32 v4, v1, v2
             v_mul_f32 v5, v3, v3
             global_load_b32 v1, v0, s[2:3] offset:{offset}
             s_waitcnt vmcnt(0)
             v_fmac_f32 v4, v1, v5
             v_add_f32 v6, v6, v4
             s_cmp_lt_u32 s4, 0\n",
            offset = 4 * (n % 512)
        );
        match shape {
            Shape::OneBlock => body,
            Shape::Branches => format!("s_cbranch_scc1 .L{n}\n{body}.L{n}:\n"),
            Shape::Loops if n % 100 == 99 => format!("{body}s_cbranch_scc1 .L{}\n", n - 99),
            Shape::Loops => format!(".L{n}:\n{body}s_cbranch_scc1 .L{n}\n"),
        }
    };
    let pieces: String = (0..pieces).map(piece).collect();
    format!("s_cmp_lt_u32 s4, 0\n{pieces}global_store_b32 v0, v6, s[2:3]\ns_endpgm\n")
}

/// In SSA form, with a sum that passes through every piece.
fn mir(shape: Shape, pieces: usize) -> String {
    let piece = |n: usize| {
        let (next, offset) = (n + 1, 4 * (n % 512));
        let body = |sum: &str, result: &str| {
            format!(
                "%a{n}:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %base, %at, {offset}, 0
                 %b{n}:vgpr_32 = V_XOR_B32_e64 %a{n}, %{sum}
                 %pair{n}:vreg_64 = REG_SEQUENCE %a{n}, %subreg.sub0, %b{n}, %subreg.sub1
                 %c{n}:vgpr_32 = COPY %pair{n}.sub1
                 %pad{n}:vgpr_16 = IMPLICIT_DEF
                 %d{n}:vgpr_32 = REG_SEQUENCE %c{n}.lo16, %subreg.lo16, %pad{n}, %subreg.hi16
                 %e{n}:vgpr_32 = V_AND_B32_e64 255, %d{n}
                 %{result}:vgpr_32 = V_OR_B32_e64 %e{n}, %c{n}\n"
            )
        };
        let (before, first, second) = (2 * n, 2 * n + 1, 2 * n + 2);
        let (sum, next_sum) = (format!("sum{n}"), format!("sum{next}"));
        match shape {
            Shape::OneBlock => body(&sum, &next_sum),
            Shape::Branches => format!(
                "S_CMP_LT_U32 %limit, 0\nS_CBRANCH_SCC1 %bb.{second}\nbb.{first}:\n{}bb.{second}:
                 %{next_sum}:vgpr_32 = PHI %{sum}, %bb.{before}, %new{n}, %bb.{first}\n",
                body(&sum, &format!("new{n}"))
            ),
            Shape::Loops => format!(
                "bb.{first}:\n%old{n}:vgpr_32 = PHI %{sum}, %bb.{before}, %{next_sum}, %bb.{first}
                 {}S_CMP_LT_U32 %limit, 0\nS_CBRANCH_SCC1 %bb.{first}\nbb.{second}:\n",
                body(&format!("old{n}"), &next_sum)
            ),
        }
    };
    format!(
        "bb.0:
         %base:sreg_64 = COPY $sgpr0_sgpr1
         %limit:sreg_32 = COPY $sgpr4
         %at:vgpr_32 = COPY $vgpr0
         %sum0:vgpr_32 = COPY $vgpr1
         {}GLOBAL_STORE_DWORD_SADDR %at, %sum{pieces}, %base, 0, 0
         S_ENDPGM 0\n",
        (0..pieces).map(piece).collect::<String>()
    )
}

fn growth([small, large]: [Cost; 2]) -> String {
    format!("{:5.1} ({:5.2} s, {:4} MiB)", large.cpu / small.cpu, large.cpu, large.mebibytes)
}

fn longer_programs(folder: &Path, file: &str, text: fn(Shape, usize) -> String, jobs: &[&str]) {
    for job in jobs {
        let row = SHAPES.map(|shape| {
            growth([PIECES, 10 * PIECES].map(|pieces| {
                std::fs::write(folder.join(file), text(shape, pieces)).expect("the folder is writable");
                cost(wavesim(folder).args(job.split(' ')).arg(file), 3)
            }))
        });
        println!("{}  {job} {file}", row.join("  "));
    }
}

/// `compare` of two programs in which a quarter of the lines differ.
fn longer_pairs(folder: &Path) {
    let row = SHAPES.map(|shape| {
        growth([PIECES, 10 * PIECES].map(|pieces| {
            let before = assembly(shape, pieces);
            let swaps = [("v4, v1, v2", "v4, v2, v1"), ("v4, v1, v5", "v4, v5, v1"), ("v6, v6, v4", "v6, v4, v6")];
            let after = swaps.iter().fold(before.clone(), |text, (old, new)| text.replace(old, new));
            for (file, text) in [("before.s", before), ("after.s", after)] {
                std::fs::write(folder.join(file), text).expect("the folder is writable");
            }
            cost(wavesim(folder).args(["compare", "before.s", "after.s", "--block", "32"]), 1)
        }))
    });
    println!("{}  compare", row.join("  "));
}

fn larger_grids(folder: &Path) {
    std::fs::write(folder.join("k.s"), assembly(Shape::Loops, 20)).expect("the folder is writable");
    for flags in [&["--functional"][..], &["--no-check"], &[]] {
        let run = ["run", "k.s", "--threads", "1", "--block", "256", "--groups"];
        let spent = ["2000", "20000"].map(|groups| cost(wavesim(folder).args(run).arg(groups).args(flags), 3));
        println!("{}  run {}", growth(spent), flags.concat());
    }
}

pub fn measure(folder: &Path) {
    println!("\nten times the program takes this many times as long, as {SHAPES:?}");
    let jobs = [
        "asm",
        "run --functional --block 32",
        "run --block 32",
        "check --static",
        "transform --effort 0 --passes split-ds2",
        "transform --effort 0 --passes schedule",
        "transform --effort 0 --passes overlap-loads",
        "transform --effort 0 --passes tighten-waits",
    ];
    longer_programs(folder, "k.s", assembly, &jobs);
    longer_pairs(folder);
    let jobs = [
        "transform --effort 0 --emit mir --passes dead-lanes",
        "transform --effort 0 --emit mir --passes coalesce",
        "transform --effort 0",
    ];
    longer_programs(folder, "k.mir", mir, &jobs);
    println!("\nten times the grid");
    larger_grids(folder);
}
