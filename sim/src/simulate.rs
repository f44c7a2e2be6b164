//! Runs one dispatch with the parts that are switched on.

use wavesim_isa::Program;

use crate::check::{self, Checker, Finding, Rule};
use crate::exec::{self, Execution, Executor, Observer, Watch};
use crate::timing::{self, Timing};
use crate::{FaultKind, Launch};

#[derive(Clone, Debug, Default)]
pub struct SimOptions {
    pub exec: exec::ExecOptions,
    pub timing: Option<timing::TimingOptions>,
    pub checks: Option<check::CheckOptions>,
}

#[derive(Debug)]
pub struct Outcome {
    /// Values, and the fault if there was one.
    pub execution: Execution,
    /// Absent if it was not asked for, or after a fault.
    pub timing: Option<Timing>,
    /// Those made before a fault are kept.
    pub findings: Vec<Finding>,
}

pub fn simulate(program: &Program, launch: &Launch, options: &SimOptions) -> Outcome {
    plan_rehearsal(program, launch, options)
        .and_then(|watch| attempt(program, launch, options, Some(watch)))
        .or_else(|| attempt(program, launch, options, None))
        .expect("only a rehearsal fails")
}

/// `None` unless one is allowed, and likely to succeed.
fn plan_rehearsal(program: &Program, launch: &Launch, options: &SimOptions) -> Option<Watch> {
    // The check for races on global memory needs every access as a run of its own.
    let follows_races = options.checks.as_ref().is_some_and(|checks| checks.is_on(Rule::GlobalRace));
    let is_stepwise = options.checks.is_some() && program.indexes_registers();
    let is_allowed = !follows_races
        && !is_stepwise
        && timing::may_rehearse(program, launch, &options.exec, options.timing.as_ref()?);
    is_allowed.then(|| Watch::plan(program, launch, &options.exec))?
}

/// `None` after a fault in a rehearsal, which may be the rehearsal's own, and comes at the wrong time if not.
fn attempt(program: &Program, launch: &Launch, options: &SimOptions, rehearsal: Option<Watch>) -> Option<Outcome> {
    let mut checker = options.checks.as_ref().map(|checks| Checker::new(program, launch, checks));
    let observer = checker.as_mut().map(|checker| checker as &mut dyn Observer);
    let (execution, timing) = match &options.timing {
        None => (exec::execute(program, launch, &options.exec, observer), None),
        Some(timing) => {
            let mut machine = Executor::new(program, launch, &options.exec, observer);
            if let Some(watch) = rehearsal {
                machine.watch_order(watch);
            }
            match timing::time(program, launch, timing, &mut machine) {
                Ok(timing) => (machine.finish(None), Some(timing)),
                Err(fault) if machine.watches_order() && fault.kind != FaultKind::Cancelled => return None,
                Err(fault) => (machine.finish(Some(fault)), None),
            }
        }
    };
    let findings = checker.map_or_else(Vec::new, |checker| checker.finish(&execution, timing.as_ref()));
    Some(Outcome { execution, timing, findings })
}

#[cfg(test)]
mod tests {
    use wavesim_isa::Reg;

    use super::*;
    use crate::Preset;
    use crate::memory::Contents;

    const INPUT: u64 = 1 << 32;
    const OUTPUT: u64 = 2 << 32;

    /// Forty workgroups of two waves. v1 is four times the work-item's index in its workgroup, and v2 in the grid; v3
    /// is what the input has there. Only the last few workgroups run `late`, so a look at the first ones cannot tell.
    fn grid(always: &str, late: &str) -> (Program, Launch, SimOptions) {
        let text = format!(
            "kernel:
                v_lshlrev_b32 v1, 2, v0
                v_lshl_add_u32 v2, s2, 8, v1
                global_load_b32 v3, v2, s[4:5]
                s_waitcnt vmcnt(0)
                {}
                s_cmp_lt_u32 s2, 36
                s_cbranch_scc1 .Lstore
                {}
            .Lstore:
                s_waitcnt 0
                global_store_b32 v2, v3, s[6:7]
                s_endpgm
            .amdhsa_kernel kernel
                .amdhsa_user_sgpr_count 2
                .amdhsa_wavefront_size32 1
                .amdhsa_group_segment_fixed_size 2048
                .amdhsa_next_free_vgpr 8
                .amdhsa_next_free_sgpr 16
            .end_amdhsa_kernel",
            always.replace("; ", "\n"),
            late.replace("; ", "\n")
        );
        let presets = vec![Preset::Scalar(Reg::scalar(4, 2), INPUT), Preset::Scalar(Reg::scalar(6, 2), OUTPUT)];
        let mut launch = Launch { groups: [40, 1, 1], block: [64, 1, 1], presets, ..Launch::default() };
        let counting: Vec<u8> = (1..=4096u32).flat_map(u32::to_le_bytes).collect();
        launch.memory.map("input", INPUT, 1 << 14, Contents::Bytes(counting.into())).unwrap();
        launch.memory.map("output", OUTPUT, 1 << 14, Contents::Zero).unwrap();
        let timing = Some(timing::TimingOptions { timeline: 4, ..Default::default() });
        let options = SimOptions { timing, checks: Some(check::CheckOptions::default()), ..SimOptions::default() };
        (Program::from_text("kernel.s", &text).unwrap(), launch, options)
    }

    fn essentials(outcome: Outcome) -> impl PartialEq + std::fmt::Debug {
        let mut memory = vec![0; 2 << 14];
        outcome.execution.memory.read(INPUT, &mut memory[..1 << 14]);
        outcome.execution.memory.read(OUTPUT, &mut memory[1 << 14..]);
        let timing = outcome.timing.map(|timing| (timing.cycles, timing.statements, timing.timeline));
        let findings: Vec<_> = outcome.findings.iter().map(|found| (found.rule, found.at, found.count)).collect();
        (timing, findings, outcome.execution.counts, outcome.execution.fault, memory)
    }

    fn is_rehearsed(always: &str, late: &str) -> bool {
        let (program, launch, options) = grid(always, late);
        let as_issued = attempt(&program, &launch, &options, None).unwrap();
        assert!(essentials(simulate(&program, &launch, &options)) == essentials(as_issued), "{late}");
        let watch = plan_rehearsal(&program, &launch, &options);
        watch.is_some() && attempt(&program, &launch, &options, watch).is_some()
    }

    const BARRIER: &str = "s_waitcnt 0; s_barrier";

    #[test]
    fn waves_that_keep_apart_are_rehearsed() {
        for late in [
            "s_nop 0",
            "v_mov_b32 v4, 0x3000; global_store_b32 v4, v4, s[6:7]",
            &format!("ds_store_b32 v1, v3; {BARRIER}; v_xor_b32 v4, 128, v1; ds_load_b32 v3, v4"),
            &format!("ds_store_b32 v1, v3; {BARRIER}; ds_store_b32 v1, v0 offset:256; ds_load_b32 v3, v1; {BARRIER}"),
            "s_mov_b32 exec_lo, 0; ds_store_b32 v4, v3; global_load_b32 v3, v2, s[6:7]; s_mov_b32 exec_lo, -1",
            "s_movk_i32 s8, 700; .Lmore: ds_load_b32 v4, v1; s_sub_u32 s8, s8, 1; s_cbranch_scc0 .Lmore",
        ] {
            assert!(is_rehearsed("", late), "{late}");
        }
    }

    /// Loads what the wave will store to, and stores it once already.
    const IN_PLACE: &str =
        "global_load_b32 v4, v2, s[6:7]; s_waitcnt 0; v_add_nc_u32 v3, v3, v4; global_store_b32 v2, v2, s[6:7]";

    #[test]
    fn work_in_place_is_rehearsed_while_each_wave_keeps_to_its_own_bytes() {
        for late in [
            "s_nop 0",
            "global_load_b32 v3, v2, s[6:7]",
            "v_xor_b32 v4, 124, v2; global_load_b32 v3, v4, s[6:7]",
            "v_add_nc_u32 v4, 0x2800, v1; global_load_b32 v3, v4, s[6:7]",
            "global_load_b32 v3, v1, s[4:5]",
        ] {
            assert!(is_rehearsed(IN_PLACE, late), "{late}");
        }
        // Each lane's first dword is its own, and its second another wave's.
        let swizzled = "s_mov_b32 s12, s6; s_or_b32 s13, s7, 0x40000000; s_mov_b32 s14, -1; s_mov_b32 s15, 0x20414000; \
                        v_readfirstlane_b32 s8, v2; buffer_load_b64 v[3:4], off, s[12:15], s8; v_mov_b32 v3, v4";
        for late in [
            "global_load_b32 v3, v1, s[6:7]",
            "v_xor_b32 v4, 128, v2; global_load_b32 v3, v4, s[6:7]",
            "global_load_b32 v3, v2, s[6:7] offset:1",
            "global_load_b64 v[3:4], v2, s[6:7]",
            "s_load_b32 s8, s[6:7]; s_waitcnt 0; v_mov_b32 v3, s8",
            "v_add_nc_u32 v4, 0x2800, v1; global_store_b32 v4, v3, s[6:7]",
            "v_add_nc_u32 v4, 0x2800, v1; global_load_b32 v3, v4, s[6:7]; s_cmp_eq_u32 s2, 39; s_cbranch_scc0 .Lstore; \
             global_store_b32 v4, v2, s[6:7]",
            "v_add_co_u32 v4, vcc_lo, s6, v1; v_mov_b32 v5, s7; flat_load_b32 v3, v[4:5]",
            "global_store_b32 v1, v3, s[4:5]",
            swizzled,
        ] {
            assert!(!is_rehearsed(IN_PLACE, late), "{late}");
        }
    }

    #[test]
    fn a_rehearsal_is_given_up_once_the_order_may_show() {
        for late in [
            "global_load_b32 v3, v1, s[6:7]",
            "s_load_b32 s8, s[6:7]; s_waitcnt 0; v_mov_b32 v3, s8",
            "global_store_b32 v1, v3, s[4:5]",
            "global_store_b32 v1, v3, s[6:7]",
            "v_lshlrev_b32 v4, 1, v1; global_store_b8 v4, v3, s[6:7] offset:1",
            "global_atomic_add_u32 v1, v3, s[6:7]",
            "ds_store_b32 v4, v3",
            "ds_store_b32 v1, v3 offset:2",
            "ds_store_2addr_b32 v1, v3, v0 offset1:32",
            "ds_store_b32 v1, v3; v_xor_b32 v4, 128, v1; ds_load_b32 v3, v4",
            "s_mov_b32 exec_lo, 1; ds_load_b32 v3, v1 offset:128; ds_store_b32 v1, v1",
            "s_mov_b64 s[8:9], src_shared_base; v_mov_b32 v5, s9; flat_store_b32 v[4:5], v3",
            "s_getreg_b32 s8, hwreg(HW_REG_SHADER_CYCLES); v_mov_b32 v3, s8",
            "global_load_b32 v3, v[4:5], off",
        ] {
            assert!(!is_rehearsed("", late), "{late}");
        }
    }
}
