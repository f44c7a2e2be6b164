//! Random fragments that use only a few registers, so that moving an instruction usually conflicts with another.

use wavesim_isa::{Reg, WaveSize};
use wavesim_transforms::Pass;

use crate::support::{assert_same, edited, fragment_in, hash, launch};

/// `$a` to `$c` are VGPRs, `$p` and `$q` pairs that start at `$a` and `$b`, `$A` is `$a`'s successor,
/// `$h` and `$k` are halves, and `$s` and `$t` are SGPRs.
const STEPS: &[&str] = &[
    "global_load_b32 $a, v0, s[0:1] offset:128",
    "global_load_b32 $a, v0, s[2:3]",
    "global_load_b64 $p, v0, s[0:1]",
    "global_load_d16_hi_b16 $a, v0, s[0:1]",
    "global_load_d16_b16 $a, v0, s[2:3]",
    "v_and_b32 $a, 0xfc, $b\n global_load_b32 $c, $a, s[0:1]",
    "v_add_nc_u32 $a, 64, v0\n global_load_b32 $a, $a, s[0:1]",
    "v_add_co_u32 $a, $vcc, s0, v0\n v_add_co_ci_u32 $A, null, s1, 0, $vcc\n global_load_b32 $c, $p, off",
    "v_mov_b32 $A, s1\n v_mov_b32 $a, v0\n global_load_b64 $q, $p, off",
    "s_add_u32 s4, s0, 256\n s_addc_u32 s5, s1, 0\n global_load_b32 $a, v0, s[4:5]",
    "s_load_b32 $s, s[0:1], 0x400",
    "ds_load_b32 $a, v0 offset:256",
    "ds_load_u16_d16_hi $a, v0",
    "v_and_b32 $c, 0xf8, $b\n ds_load_2addr_b32 $p, $c offset0:1 offset1:7",
    "ds_store_2addr_b32 v0, $a, $b offset0:64 offset1:128",
    "global_store_b32 v0, $a, s[2:3]",
    "v_add_nc_u32 $a, $b, $c",
    "v_and_b32 $a, $s, $c",
    "v_mov_b32 $a, $b",
    "v_mul_f32 $a, $b, $c",
    "v_fmac_f32 $a, $b, $c",
    "v_xor_b32 $a, $b, $c",
    "v_xad_u32 $a, $a, $b, $c",
    "v_lshlrev_b64 $p, 3, $q",
    "v_rcp_f32 $a, $b",
    "v_mov_b16 $h, $k",
    "v_add_nc_u16 $h, $h, $k",
    "v_swap_b32 $a, $b",
    "v_mov_b32_dpp $a, $b row_shr:1",
    "v_permlanex16_b32 $a, $b, s8, s9 op_sel:[1,0]",
    "v_readlane_b32 $s, $a, 5",
    "v_writelane_b32 $a, $s, 9",
    "v_cmp_lt_u32 $vcc, $a, $b",
    "v_cndmask_b32 $a, $b, $c, $vcc",
    "s_add_u32 $s, $s, $t",
    "s_cselect_b32 $s, $t, 7",
];

struct Generator {
    state: u64,
    wave: WaveSize,
    text: String,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.state += 1;
        hash(self.state) as usize % bound
    }

    fn emit(&mut self, template: &str) {
        let [a, b, c] = [(); 3].map(|()| 1 + self.below(6));
        let [h, k] = [a, b].map(|vgpr| format!("v{vgpr}.{}", ["l", "h"][self.below(2)]));
        let [s, t] = [(); 2].map(|()| format!("s{}", 8 + self.below(3)));
        let wide = self.wave == WaveSize::Wave64;
        let [vcc, exec, bits] = if wide { ["vcc", "exec", "b64"] } else { ["vcc_lo", "exec_lo", "b32"] };
        let mut line = template.replace("$vcc", vcc).replace("$exec", exec).replace("$w", bits);
        let (p, q) = (format!("v[{a}:{}]", a + 1), format!("v[{b}:{}]", b + 1));
        let [a, next, b, c] = [a, a + 1, b, c].map(|vgpr| format!("v{vgpr}"));
        for (name, value) in
            ["$a", "$A", "$b", "$c", "$p", "$q", "$h", "$k", "$s", "$t"].iter().zip([a, next, b, c, p, q, h, k, s, t])
        {
            line = line.replace(name, &value);
        }
        self.text += &(line + "\n");
    }

    fn body(&mut self, depth: usize) {
        for _ in 0..4 + self.below(16) {
            let (label, saved) = (format!(".L{}", self.state), 12 + 2 * depth);
            let mask =
                if self.wave == WaveSize::Wave64 { format!("s[{saved}:{}]", saved + 1) } else { format!("s{saved}") };
            match self.below(if depth < 2 { 24 } else { 22 }) {
                22 => {
                    self.emit(&format!("s_mov_$w {mask}, $exec\n v_cmpx_lt_u32 $a, $b\n s_cbranch_execz {label}"));
                    self.body(depth + 1);
                    self.emit(&format!("{label}:\n s_or_$w $exec, $exec, {mask}"));
                }
                23 => {
                    self.emit(&format!("s_mov_b32 s{saved}, 2\n{label}:"));
                    self.body(depth + 1);
                    self.emit(&format!("s_sub_u32 s{saved}, s{saved}, 1\n s_cbranch_scc0 {label}"));
                }
                _ => {
                    let step = STEPS[self.below(STEPS.len())];
                    self.emit(step);
                }
            }
        }
    }
}

#[test]
fn passes_keep_the_results_of_random_fragments() {
    let seeds = if std::env::var_os("WAVESIM_EXHAUSTIVE").is_some() { 3000 } else { 120 };
    let waves = [WaveSize::Wave32, WaveSize::Wave32, WaveSize::Wave64].map(|wave| (wave, launch(wave)));
    let mut hoisted = 0;
    for (seed, (wave, launch)) in (0..seeds).zip(waves.iter().cycle()) {
        let mut generator = Generator { state: seed << 20, wave: *wave, text: format!("; seed {seed}\n") };
        generator.body(0);
        generator.body(0);
        let raw = fragment_in(*wave, &generator.text);
        let results: Vec<Reg> = (1..8).filter(|_| generator.below(3) > 0).map(|index| Reg::vector(index, 1)).collect();
        let results = [results, vec![Reg::scalar(8, 1)]].concat();
        let results: Vec<Reg> = results.into_iter().filter(|reg| generator.text.contains(&reg.to_string())).collect();
        let complete = edited(&raw, |function| {
            function.insert_waits();
            function.fix_hazards();
        });
        assert_same(&raw, &complete, launch, &results);
        for passes in
            ["split-ds2", "schedule", "overlap-loads", "schedule:vopd-guard=off,overlap-loads,split-ds2,tighten-waits"]
        {
            let after = edited(&complete.program, |function| {
                function.live_out.clone_from(&results);
                for pass in Pass::parse_list(passes).unwrap() {
                    let report = function.run(&pass).unwrap();
                    hoisted += report.remarks.iter().filter(|remark| remark.message.contains(", into ")).count();
                }
            });
            assert_same(&complete.program, &after, launch, &results);
        }
    }
    assert!(hoisted as u64 > seeds / 2, "only {hoisted} loads were renamed, so little was tested");
}
