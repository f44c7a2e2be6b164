; Made by `cargo run -p wavesim-corpus --example store` from source 1c0792f8584ad9b4
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.p2align	2
	.type	_ZL10partitionsii,@function
_ZL10partitionsii:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s0, s33
	s_mov_b32 s33, s32
	s_or_saveexec_b32 s1, -1
	scratch_store_b32 off, v43, s33 offset:12
	s_mov_b32 exec_lo, s1
	v_writelane_b32 v43, s0, 6
	s_clause 0x2
	scratch_store_b32 off, v40, s33 offset:8
	scratch_store_b32 off, v41, s33 offset:4
	scratch_store_b32 off, v42, s33
	v_mov_b32_e32 v40, 1
	s_add_i32 s32, s32, 32
	v_writelane_b32 v43, s30, 0
	v_writelane_b32 v43, s31, 1
	v_writelane_b32 v43, s34, 2
	s_mov_b32 s34, exec_lo
	v_writelane_b32 v43, s35, 3
	v_writelane_b32 v43, s36, 4
	v_writelane_b32 v43, s37, 5
	v_cmpx_ne_u32_e32 0, v0
	s_cbranch_execz .LBB0_6
	v_min_i32_e32 v42, v1, v0
	v_mov_b32_e32 v40, 0
	s_mov_b32 s35, exec_lo
	s_delay_alu instid0(VALU_DEP_2)
	v_cmpx_lt_i32_e32 0, v42
	s_cbranch_execz .LBB0_5
	v_dual_mov_b32 v40, 0 :: v_dual_add_nc_u32 v41, -1, v0
	s_mov_b32 s37, 0
	s_mov_b32 s36, 0
.LBB0_3:
	s_add_i32 s37, s37, 1
	s_delay_alu instid0(VALU_DEP_1) | instid1(SALU_CYCLE_1)
	v_dual_mov_b32 v0, v41 :: v_dual_mov_b32 v1, s37
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, _ZL10partitionsii@rel32@lo+4
	s_addc_u32 s1, s1, _ZL10partitionsii@rel32@hi+12
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_4) | instid1(SALU_CYCLE_1)
	s_swappc_b64 s[30:31], s[0:1]
	v_cmp_eq_u32_e32 vcc_lo, s37, v42
	v_add_nc_u32_e32 v40, v0, v40
	v_add_nc_u32_e32 v41, -1, v41
	s_or_b32 s36, vcc_lo, s36
	s_and_not1_b32 exec_lo, exec_lo, s36
	s_cbranch_execnz .LBB0_3
	s_or_b32 exec_lo, exec_lo, s36
.LBB0_5:
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b32 exec_lo, exec_lo, s35
.LBB0_6:
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b32 exec_lo, exec_lo, s34
	v_mov_b32_e32 v0, v40
	s_clause 0x2
	scratch_load_b32 v42, off, s33
	scratch_load_b32 v41, off, s33 offset:4
	scratch_load_b32 v40, off, s33 offset:8
	v_readlane_b32 s37, v43, 5
	v_readlane_b32 s36, v43, 4
	v_readlane_b32 s35, v43, 3
	v_readlane_b32 s34, v43, 2
	v_readlane_b32 s31, v43, 1
	v_readlane_b32 s30, v43, 0
	s_mov_b32 s32, s33
	v_readlane_b32 s0, v43, 6
	s_or_saveexec_b32 s1, -1
	scratch_load_b32 v43, off, s33 offset:12
	s_mov_b32 exec_lo, s1
	s_mov_b32 s33, s0
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	_ZL10partitionsii, .Lfunc_end0-_ZL10partitionsii

	.set .L_ZL10partitionsii.num_vgpr, 44
	.set .L_ZL10partitionsii.num_agpr, 0
	.set .L_ZL10partitionsii.numbered_sgpr, 38
	.set .L_ZL10partitionsii.num_named_barrier, 0
	.set .L_ZL10partitionsii.private_seg_size, 32
	.set .L_ZL10partitionsii.uses_vcc, 1
	.set .L_ZL10partitionsii.uses_flat_scratch, 1
	.set .L_ZL10partitionsii.has_dyn_sized_stack, 0
	.set .L_ZL10partitionsii.has_recursion, 1
	.set .L_ZL10partitionsii.has_indirect_call, 0
	.protected	recursion
	.globl	recursion
	.p2align	8
	.type	recursion,@function
recursion:
	s_load_b64 s[48:49], s[0:1], 0x0
	v_mov_b32_e32 v40, v0
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, _ZL10partitionsii@rel32@lo+4
	s_addc_u32 s1, s1, _ZL10partitionsii@rel32@hi+12
	s_mov_b32 s32, 0
	s_mov_b32 s38, s15
	v_lshrrev_b32_e32 v1, 3, v40
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v1, 1, v1
	v_and_b32_e32 v0, 7, v40
	s_swappc_b64 s[30:31], s[0:1]
	v_lshl_or_b32 v1, s38, 6, v40
	v_mov_b32_e32 v2, 0
	v_lshlrev_b64 v[1:2], 2, v[1:2]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v1, vcc_lo, s48, v1
	v_add_co_ci_u32_e64 v2, null, s49, v2, vcc_lo
	global_store_b32 v[1:2], v0, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel recursion
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 32
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_count 15
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 1
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 44
		.amdhsa_next_free_sgpr 50
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 1
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end1:
	.size	recursion, .Lfunc_end1-recursion

	.set recursion.num_vgpr, max(41, .L_ZL10partitionsii.num_vgpr)
	.set recursion.num_agpr, max(0, .L_ZL10partitionsii.num_agpr)
	.set recursion.numbered_sgpr, max(50, .L_ZL10partitionsii.numbered_sgpr)
	.set recursion.num_named_barrier, max(0, .L_ZL10partitionsii.num_named_barrier)
	.set recursion.private_seg_size, 0+max(.L_ZL10partitionsii.private_seg_size)
	.set recursion.uses_vcc, or(1, .L_ZL10partitionsii.uses_vcc)
	.set recursion.uses_flat_scratch, or(0, .L_ZL10partitionsii.uses_flat_scratch)
	.set recursion.has_dyn_sized_stack, or(0, .L_ZL10partitionsii.has_dyn_sized_stack)
	.set recursion.has_recursion, or(1, .L_ZL10partitionsii.has_recursion)
	.set recursion.has_indirect_call, or(0, .L_ZL10partitionsii.has_indirect_call)
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 44
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 38
	.set amdgpu.max_num_named_barrier, 0
	.text
	.type	__hip_cuid_,@object
	.section	.bss,"aw",@nobits
	.globl	__hip_cuid_
__hip_cuid_:
	.byte	0
	.size	__hip_cuid_, 1

	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 8
    .max_flat_workgroup_size: 64
    .name:           recursion
    .private_segment_fixed_size: 32
    .sgpr_count:     52
    .sgpr_spill_count: 0
    .symbol:         recursion.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: true
    .vgpr_count:     44
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
