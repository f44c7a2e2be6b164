//! Random programs, and small changes to them, of which some keep the results and some do not.
//!
//! v0 to v4 and s4 to s7 hold data. s[0:1] points to a buffer, and v8 is the lane's own offset in that and in LDS.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// The bytes that the programs can reach, in the buffer and in LDS.
pub const MEMORY_BYTES: u32 = 2048;
/// The bytes from one lane's offset to the next.
pub const STRIDE: u32 = 16;

/// In these, `V` stands for any VGPR of data, `S` for such an SGPR, `K` for a constant and `X` for any of the three.
/// `O` is an offset within a lane's own bytes, and `R` a relation.
const OPERATIONS: &[&str] = &[
    "v_add_nc_u32 V, X, V",
    "v_sub_nc_u32 V, X, V",
    "v_and_b32 V, X, V",
    "v_or_b32 V, X, V",
    "v_xor_b32 V, X, V",
    "v_mov_b32 V, X",
    "v_lshlrev_b32 V, X, V",
    "v_lshrrev_b32 V, X, V",
    "v_ashrrev_i32 V, X, V",
    "v_mul_lo_u32 V, X, V",
    "v_mul_u32_u24 V, X, V",
    "v_min_u32 V, X, V",
    "v_max_i32 V, X, V",
    "v_bfe_u32 V, V, 2, 5",
    "v_add3_u32 V, X, V, V",
    "v_lshl_add_u32 V, V, 2, X",
    "v_add_nc_u16 V, V, V",
    "v_add_f32 V, X, V",
    "v_sub_f32 V, X, V",
    "v_mul_f32 V, X, V",
    "v_fma_f32 V, -V, V, X",
    "v_cvt_f32_u32 V, V",
    "v_cmp_R_u32 vcc_lo, X, V; v_cndmask_b32 V, V, V, vcc_lo",
    "v_cmp_R_f32 vcc_lo, X, V; v_cndmask_b32 V, V, V, vcc_lo",
    "v_cmp_R_i32 S, X, V",
    "v_cndmask_b32 V, V, V, S",
    "v_add_co_u32 V, vcc_lo, X, V; v_add_co_ci_u32 V, vcc_lo, V, V, vcc_lo",
    "s_add_u32 S, S, K; s_addc_u32 S, S, S",
    "s_and_b32 S, S, S",
    "s_xor_b32 S, S, exec_lo",
    "s_lshl_b32 S, S, K",
    "s_bcnt1_i32_b32 S, S",
    "s_cmp_R_i32 S, K; s_cselect_b32 S, S, K",
    "v_readfirstlane_b32 S, V",
    "v_readlane_b32 S, V, 3",
    "v_writelane_b32 V, S, 3",
    "v_mov_b32_dpp V, V row_shr:1",
    "ds_swizzle_b32 V, V offset:1055",
    "global_store_b32 v8, V, s[0:1] offset:O",
    "global_store_b16 v8, V, s[0:1] offset:O",
    "global_store_b64 v8, v[1:2], s[0:1] offset:O",
    "global_load_b32 V, v8, s[0:1] offset:O",
    "global_load_i8 V, v8, s[0:1] offset:O",
    "ds_store_b32 v8, V offset:O",
    "ds_load_b32 V, v8 offset:O",
    "v_and_b32 v9, 60, V; ds_store_b32 v9, V offset:O",
    "v_and_b32 v9, 60, V; ds_load_b32 V, v9 offset:O",
    "v_and_b32 v9, 60, V; global_load_b32 V, v9, s[0:1] offset:O",
    "ds_add_rtn_u32 V, v8, V offset:O",
    "scratch_store_b32 off, V, off offset:O",
    "scratch_load_b32 V, off, off offset:O",
    "v_and_b32 v9, 12, V; scratch_store_b32 v9, V, off",
];

/// `B` is a block, `L` a label, `M` an SGPR for a mask or a count, and `C` a VGPR for a count.
const CONTROL: &[&str] = &[
    "v_cmp_R_u32 vcc_lo, X, V; s_and_saveexec_b32 M, vcc_lo; s_cbranch_execz L; B; L:; s_or_b32 exec_lo, exec_lo, M",
    "v_cmp_R_i32 vcc_lo, X, V; s_and_saveexec_b32 M, vcc_lo; B; s_xor_b32 exec_lo, exec_lo, M; B; s_mov_b32 exec_lo, M",
    "s_cmp_R_u32 S, K; s_cbranch_scc1 L; B; L:",
    "v_cmp_R_u32 vcc_lo, X, V; s_cbranch_vccz L; B; L:",
    "s_and_b32 M, S, 7; L:; B; s_sub_u32 M, M, 1; s_cbranch_scc0 L",
    "v_and_b32 C, 7, V; s_mov_b32 M, exec_lo; L:; B; v_add_nc_u32 C, -1, C; v_cmpx_le_i32 0, C; s_cbranch_execnz L; \
     s_mov_b32 exec_lo, M",
];

/// Each opcode or operand of a row may stand in for another.
const LOOKALIKES: &[&[&str]] = &[
    &["v0", "v1", "v2", "v3", "v4"],
    &["s4", "s5", "s6", "s7"],
    &["0", "1", "2", "3", "7", "15", "31", "-1"],
    &["offset:0", "offset:4", "offset:8", "offset:16"],
    &["v_add_nc_u32", "v_or_b32", "v_xor_b32", "v_and_b32", "v_sub_nc_u32"],
    &["v_mul_lo_u32", "v_mul_u32_u24", "v_mul_i32_i24"],
    &["v_lshrrev_b32", "v_ashrrev_i32"],
    &["v_min_u32", "v_min_i32", "v_max_i32", "v_max_u32"],
    &["v_add_f32", "v_sub_f32", "v_subrev_f32"],
    &["v_cvt_f32_u32", "v_cvt_f32_i32", "v_cvt_f32_ubyte0"],
    &["v_bfe_u32", "v_bfe_i32"],
    &["v_cmp_lt_u32", "v_cmp_le_u32", "v_cmp_lt_i32", "v_cmp_ne_u32"],
    &["v_cmp_lt_f32", "v_cmp_nge_f32", "v_cmp_le_f32"],
    &["s_cbranch_execz", "s_cbranch_vccz"],
    &["s_or_b32", "s_xor_b32", "s_and_b32"],
    &["global_load_i8", "global_load_u8", "global_load_b32"],
];

/// Leaves 10 bits of input in each lane and one in the wave, so that all inputs can be tried.
pub const NARROWING: &str = "v_and_b32 v0, 15, v0\nv_bfe_i32 v1, v1, 0, 4\nv_and_b32 v2, 3, v2\nv_mov_b32 v3, 5\n\
    v_mov_b32 v4, -1\ns_and_b32 s4, s4, 1\ns_mov_b32 s5, 3\ns_mov_b32 s6, 0\ns_mov_b32 s7, -2\n";

pub fn program(rng: &mut ChaCha8Rng) -> Vec<String> {
    let mut lines = Vec::new();
    block(rng, 0, &mut lines);
    lines
}

fn block(rng: &mut ChaCha8Rng, depth: u32, lines: &mut Vec<String>) {
    for _ in 0..rng.random_range(1..=[8, 4, 2][depth as usize]) {
        let is_control = depth < 2 && rng.random_ratio(1, 5);
        let label = format!("label{}_{depth}", lines.len());
        for line in [OPERATIONS, CONTROL][usize::from(is_control)].choose(rng).unwrap().split("; ") {
            if line == "B" {
                block(rng, depth + 1, lines);
                continue;
            }
            let filled = line.chars().map(|letter| match letter {
                'V' | 'S' | 'K' | 'O' => pick(rng, "VSKO".find(letter).unwrap()).replace("offset:", ""),
                'X' => {
                    let kind = rng.random_range(0..3);
                    pick(rng, kind).into()
                }
                'R' => ["lt", "le", "eq", "gt"].choose(rng).unwrap().to_string(),
                'L' => label.clone(),
                'M' => format!("s{}", 10 + depth),
                'C' => format!("v{}", 10 + depth),
                other => other.into(),
            });
            lines.push(filled.collect());
        }
    }
}

fn pick(rng: &mut ChaCha8Rng, row: usize) -> &'static str {
    LOOKALIKES[row].choose(rng).unwrap()
}

/// The program with one change. The result need not assemble.
pub fn mutant(lines: &[String], rng: &mut ChaCha8Rng) -> Vec<String> {
    let (mut lines, at) = (lines.to_vec(), rng.random_range(0..lines.len()));
    let mut words: Vec<String> = lines[at].split(' ').map(|word| word.trim_end_matches(',').to_owned()).collect();
    let count = words.len();
    let joined = |words: &[String]| format!("{} {}", words[0], words[1..].join(", ")).replace(", offset", " offset");
    match rng.random_range(0..10) {
        0..3 => lines.swap(at, at.saturating_sub(1)),
        3 => drop(lines.remove(at)),
        4 => lines.insert(rng.random_range(at..=lines.len()), lines[at].clone()),
        5 if count > 3 => {
            words.swap(2, 3);
            lines[at] = joined(&words);
        }
        _ => {
            let word = &mut words[rng.random_range(0..count)];
            if let Some(row) = LOOKALIKES.iter().position(|row| row.contains(&word.as_str())) {
                *word = pick(rng, row).into();
                lines[at] = joined(&words);
            }
        }
    }
    lines
}
