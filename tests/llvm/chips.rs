//! Each chip's occupancy and hazards against llc, and how llc is told the chip.

use std::fmt::Write;
use std::process::Command;

use wavesim_isa::{Module, Target};
use wavesim_sim::timing::{Footprint, ModelChoice, occupancy};
use wavesim_testkit::{pipe, tool};

use crate::common::Folder;
use crate::with_kernel;

fn llc(target: &Target, lanes: u32, flags: &str, input: &str) -> Option<String> {
    let mut llc = Command::new(tool("llc-22")?);
    llc.args(
        format!("-mtriple=amdgcn-amd-amdhsa -mcpu={target} -mattr=+wavefrontsize{lanes} {flags}").split_whitespace(),
    );
    Some(String::from_utf8(pipe(&mut llc, input.as_bytes())).unwrap())
}

#[test]
fn occupancy_is_llcs_on_every_chip() {
    // Both sides of every boundary between allocation granules.
    let counts: Vec<u32> = (1..=256).filter(|count| [8, 12].iter().any(|granule| count % granule < 2)).collect();
    let mut ir = "attributes #0 = { \"amdgpu-flat-work-group-size\"=\"32,32\" }\n".to_owned();
    for count in &counts {
        let clobber = format!("call void asm sideeffect \"\", \"~{{v{}}}\"()", count - 1);
        writeln!(ir, "define amdgpu_kernel void @k{count}() #0 {{\n  {clobber}\n  ret void\n}}").unwrap();
    }
    for (target, lanes) in Target::ALL.iter().flat_map(|target| [(target, 32), (target, 64)]) {
        let Some(assembly) = llc(target, lanes, "", &ir) else { return };
        let theirs = assembly.lines().filter_map(|line| line.strip_prefix("; Occupancy: ")?.parse().ok());
        let module = Module::load("k.s", assembly.as_bytes(), Default::default()).unwrap();
        let ours = counts.iter().map(|count| {
            let program = module.program(Some(&format!("k{count}"))).unwrap();
            let footprint = Footprint::of(&program, &Default::default());
            let fitting = occupancy(&ModelChoice::default().for_target(&program.target), &footprint);
            assert_eq!(program.target.occupancy_step(*count, program.wave_size), fitting.vgpr_ceiling);
            fitting.waves_per_simd
        });
        assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<u32>>(), "{target} in wave{lanes}");
    }
}

/// Each rule, with the wave size and the MIR that break it on a chip that has the hazard.
const HAZARDS: [(&str, u32, &str); 5] = [
    (
        "trans-use",
        32,
        "$vgpr1 = V_RCP_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_U32_e32 $vgpr1, $vgpr1, implicit $exec",
    ),
    (
        "cmpx-permlane",
        32,
        "V_CMPX_EQ_U32_nosdst_e32 0, $vgpr0, implicit-def $exec, implicit $exec
        $vgpr1 = V_PERMLANE64_B32 $vgpr2, implicit $exec",
    ),
    (
        "wmma-chain",
        64,
        "early-clobber $vgpr16_vgpr17_vgpr18_vgpr19 = V_WMMA_I32_16X16X16_IU8_threeaddr_w64 8, $vgpr0_vgpr1_vgpr2_vgpr3, \
            8, $vgpr4_vgpr5_vgpr6_vgpr7, 8, 0, 0, 0, 0, implicit $exec
        early-clobber $vgpr20_vgpr21_vgpr22_vgpr23 = V_WMMA_I32_16X16X16_IU8_threeaddr_w64 8, \
            $vgpr16_vgpr17_vgpr18_vgpr19, 8, $vgpr4_vgpr5_vgpr6_vgpr7, 8, 0, 0, 0, 0, implicit $exec",
    ),
    (
        "partial-forwarding",
        64,
        "$vgpr0 = V_MOV_B32_e32 0, implicit $exec
        $exec = S_MOV_B64 -1
        $vgpr1 = V_MOV_B32_e32 0, implicit $exec
        $vgpr2 = V_ADD_U32_e32 $vgpr0, $vgpr1, implicit $exec",
    ),
    (
        "mask-write",
        64,
        "$vgpr1 = V_CNDMASK_B32_e64 0, $vgpr1, 0, $vgpr2, $sgpr2_sgpr3, implicit $exec
        $sgpr2_sgpr3 = S_MOV_B64 0
        $vgpr3 = V_MOV_B32_e32 $sgpr2, implicit $exec",
    ),
];

#[test]
fn checker_and_passes_see_a_hazard_exactly_where_llc_cures_one() {
    let mut cured_by_llc = 0;
    for (target, (rule, lanes, body)) in Target::ALL.iter().flat_map(|target| HAZARDS.map(|hazard| (target, hazard))) {
        let header = "---\nname: f\nmachineFunctionInfo: { isEntryFunction: true }\nbody: |\n  bb.0:";
        let mir = format!("{header}\n        {body}\n        S_ENDPGM 0\n...\n");
        let resumed = |start: &str| {
            let assembly = llc(target, lanes, &format!("-x=mir -O0 -start-{start}=post-RA-hazard-rec"), &mir)?;
            let code = assembly
                .lines()
                .filter(|line| ["\tv_", "\ts_", "\t.amdgcn_target"].iter().any(|start| line.starts_with(start)));
            Some(code.map(|line| format!("{line}\n")).collect::<String>())
        };
        let (Some(raw), Some(cured)) = (resumed("after"), resumed("before")) else { return };
        let is_hazard = raw != cured;
        cured_by_llc += usize::from(is_hazard);

        let folder = Folder::new().with("raw.s", &raw).with("cured.s", &cured);
        let check = |file: &str| folder.run(&format!("check --static {file} --wave-size {lanes}"));
        let found = check("raw.s").expect(is_hazard.into());
        assert_eq!(format!("{}{}", found.stdout, found.stderr).contains(rule), is_hazard, "{rule} on {target}");
        check("cured.s").expect(0);
        folder.run(&format!("transform raw.s --passes tighten-waits --wave-size {lanes} -o ours.s")).expect(0);
        check("ours.s").expect(0);
        let length =
            |text: &str| text.lines().filter(|line| line.starts_with("\tv_") || line.starts_with("\ts_")).count();
        let ours = String::from_utf8(folder.read("ours.s")).unwrap();
        assert_eq!(length(&ours), length(&cured), "{rule} on {target}:\n{ours}");
    }
    assert_eq!(cured_by_llc, 5 * 5 + 4 * 4);
}

/// Uniform float arithmetic, which RDNA3.5 does on the scalar ALU, and a transcendental whose result is used at once.
const SCALED: &str = "define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b, half %h) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %p
  %square = fmul half %h, %h
  %wide = fpext half %square to float
  %fused = call float @llvm.fma.f32(float %a, float %b, float %a)
  %sum = fadd float %fused, %wide
  %whole = call float @llvm.floor.f32(float %sum)
  %less = fcmp olt float %a, %b
  %scaled = call float @llvm.fma.f32(float %whole, float 3.0, float %a)
  %factor = select i1 %less, float %scaled, float %b
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  %y = fmul float %r, %factor
  store float %y, ptr addrspace(1) %p
  ret void
}
";

#[test]
fn one_kernel_is_compared_across_chips() {
    let Some(folder) = with_kernel(SCALED) else { return };
    let result = folder.run("compare kernel.ll --after-flags=-mcpu=gfx1151 --json").expect(0).json();
    assert_eq!((&result["before"]["chip"], &result["after"]["chip"]), (&"gfx1100".into(), &"gfx1151".into()));
    assert_eq!(result["verdict"], "equal");
    let said = folder.run("compare kernel.ll --after-flags=-mcpu=gfx1151").expect(0);
    said.says("on the RX 7900 XTX, then the Radeon 8060S").says("BEFORE is for gfx1100 and AFTER for gfx1151");
}

#[test]
fn our_back_end_finishes_mir_with_scalar_floats() {
    let Some(folder) = with_kernel(SCALED) else { return };
    folder.run("transform kernel.ll --chip gfx1151 --passes coalesce -o kernel.mir").expect(0);
    let ours = folder.run("transform kernel.mir --passes schedule").expect(0).stdout;
    assert!(ours.contains("--gfx1151") && ours.contains("s_fmac_f32") && !ours.contains("depctr"), "{ours}");
    assert_eq!(folder.run("compare kernel.ll kernel.mir --json").expect(0).json()["verdict"], "equal");
    folder.run("run kernel.mir --chip gfx1100").expect(2).says("gfx1100 has no `s_");
}

#[test]
fn the_flags_outrank_the_option_and_that_the_ir() {
    let with_attribute = SCALED.replace("half %h) {", "half %h) \"target-cpu\"=\"gfx1152\" {");
    let Some(folder) = with_kernel(with_attribute) else { return };
    let folder = folder.with("test.ll", format!("; RUN: llc -mcpu=gfx1150 < %s\n{SCALED}"));
    for (arguments, chip) in [
        ("test.ll", "gfx1150"),
        ("kernel.ll", "gfx1152"),
        ("kernel.ll --chip gfx1102", "gfx1102"),
        ("kernel.ll --chip gfx1102 --flags=-mcpu=gfx1153", "gfx1153"),
    ] {
        assert_eq!(folder.run(&format!("run {arguments} --json")).expect(0).json()["chip"], chip, "{arguments}");
    }
}
