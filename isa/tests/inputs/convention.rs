//! The default calling convention, against the code that llc writes for it.

use wavesim_isa::{CallingConvention, ImplicitInput, Instruction, Opcode, Reg, RegSet, Wait, WaveSize};

use crate::{instructions, llvm, program};

const CONVENTION: CallingConvention = CallingConvention::DEFAULT;

fn llc(ir: &str, flags: &[&str]) -> Option<String> {
    let args = [&["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "in.ll", "-o", "out"], flags].concat();
    Some(String::from_utf8(llvm::run("llc-22", &args, &[("in.ll", ir.as_bytes())])?).unwrap())
}

fn compiled(ir: &str) -> Option<Vec<Instruction>> {
    Some(instructions(&program(llc(ir, &[])?)))
}

/// The SGPRs and VGPRs on the first line of MIR that starts with `start`.
fn registers_on_line(mir: &str, start: &str) -> RegSet {
    let line = mir.lines().find(|line| line.trim_start().starts_with(start)).unwrap();
    let register = |word: &str| match word.split_once("gpr")? {
        ("s", number) => Some(Reg::scalar(number.parse().ok()?, 1)),
        (_, number) => Some(Reg::vector(number.parse().ok()?, 1)),
    };
    line.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(register).collect()
}

#[test]
fn arguments_results_and_implicit_inputs() {
    // The function uses more arguments of each kind than fit in registers, and no implicit input.
    let ir = r#"
        define <32 x i32> @f(<32 x i32> inreg %a, <32 x i32> %b) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr"
            "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y"
            "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z"
            "amdgpu-no-lds-kernel-id" {
          %sum = add <32 x i32> %a, %b
          ret <32 x i32> %sum
        }"#;
    let Some(mir) = llc(ir, &["-stop-after=finalize-isel"]) else { return };
    assert_eq!(registers_on_line(&mir, "liveins: $"), CONVENTION.arguments);
    assert_eq!(registers_on_line(&mir, "SI_RETURN"), CONVENTION.results);

    let mir = llc("declare void @g()\ndefine void @f() { call void @g() ret void }", &["-stop-after=finalize-isel"]);
    let mir = mir.unwrap();
    let only = |reg: Reg| RegSet::from_iter([reg]);
    assert_eq!(registers_on_line(&mir, "stackPtrOffsetReg:"), only(CONVENTION.stack_pointer));
    assert_eq!(registers_on_line(&mir, "frameOffsetReg:"), only(CONVENTION.frame_pointer));
    assert!(mir.contains(&format!("@g, {}, ", CONVENTION.register_mask)));
    for &(input, reg) in CONVENTION.implicit_inputs {
        let key = match input {
            ImplicitInput::DispatchPtr => "dispatchPtr",
            ImplicitInput::QueuePtr => "queuePtr",
            ImplicitInput::ImplicitArgPtr => "implicitArgPtr",
            ImplicitInput::DispatchId => "dispatchID",
            ImplicitInput::WorkgroupIdX => "workGroupIDX",
            ImplicitInput::WorkgroupIdY => "workGroupIDY",
            ImplicitInput::WorkgroupIdZ => "workGroupIDZ",
            ImplicitInput::LdsKernelId => "LDSKernelId",
            ImplicitInput::WorkitemIds => "workItemIDX",
        };
        assert_eq!(registers_on_line(&mir, key), only(reg), "{input:?}");
    }
    assert_eq!(registers_on_line(&mir, "liveins: $"), CONVENTION.implicit_inputs.iter().map(|&(_, reg)| reg).collect());
}

#[test]
fn llc_saves_exactly_the_callee_saved_registers() {
    let stack = RegSet::from_iter([CONVENTION.stack_pointer, CONVENTION.frame_pointer]);
    let sgprs = RegSet::from_iter([Reg::scalar(0, Reg::SGPR_COUNT)]) - stack;
    let vgprs = RegSet { vector: RegSet::ALL.vector, ..RegSet::default() };
    // llc saves an SGPR in a lane of a VGPR, and a VGPR on the stack.
    let ways = [(sgprs, Opcode::v_writelane_b32, 0), (vgprs, Opcode::scratch_store_b32, Instruction::DATA)];
    for (file, save, source) in ways {
        let clobbers = file.iter().map(|reg| format!("~{{{reg}}}")).collect::<Vec<_>>().join(",");
        let ir = format!(r#"define void @f() {{ call void asm sideeffect "", "{clobbers}"() ret void }}"#);
        let Some(code) = compiled(&ir) else { return };
        let saved: RegSet = code.iter().filter(|op| op.opcode == save).filter_map(|op| op.src[source].reg()).collect();
        assert_eq!(saved, file & CONVENTION.callee_saved);
        assert_eq!(file - saved, file & CONVENTION.clobbered());
    }
}

#[test]
fn the_waits_and_the_stack_of_a_function() {
    // A flat load counts on both counters, and nothing but the return needs its result.
    let ir = "define i32 @f(ptr %p, ptr %q) { store i32 1, ptr %q %x = load i32, ptr %p ret i32 %x }";
    let Some(code) = compiled(ir) else { return };
    let counts = |wait: Wait| (wait.vmcnt, wait.lgkmcnt, wait.vscnt);
    let end = code.iter().position(|op| CONVENTION.is_return(op)).unwrap();
    assert_eq!(code[0].wait().map(counts), Some(counts(CONVENTION.entry_wait)));
    assert_eq!(code[end - 1].wait().map(counts), Some(counts(CONVENTION.return_wait)));

    // This frame holds one register, so its size is the alignment.
    let code = compiled("define void @f() { call void @f() ret void }").unwrap();
    let moves_stack = |op: &&Instruction| op.writes(WaveSize::Wave32).touches(CONVENTION.stack_pointer);
    let growth = code.iter().find(moves_stack).unwrap().to_string();
    assert_eq!(growth, format!("s_add_i32 {0}, {0}, {1}", CONVENTION.stack_pointer, CONVENTION.stack_alignment));
}
