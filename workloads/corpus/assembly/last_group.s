; Made by `cargo run -p wavesim-corpus --example store` from source 3fa6e04124946fdc
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	last_group
	.globl	last_group
	.p2align	8
	.type	last_group,@function
last_group:
	v_cmp_eq_u32_e32 vcc_lo, 0, v0
	s_mov_b32 s8, s15
	s_mov_b32 s3, 0
	s_and_saveexec_b32 s2, vcc_lo
	v_mov_b32_e32 v1, 0
	ds_store_b32 v1, v1
	s_or_b32 exec_lo, exec_lo, s2
	s_load_b64 s[4:5], s[0:1], 0x10
	v_lshl_or_b32 v0, s8, 6, v0
	v_mov_b32_e32 v1, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_mov_b32 s9, exec_lo
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v0, s2, s4, v0
	v_add_co_ci_u32_e64 v1, null, s5, v1, s2
	s_load_b128 s[4:7], s[0:1], 0x0
	global_load_b32 v0, v[0:1], off
.LBB0_3:
	s_ctz_i32_b32 s2, s9
	s_waitcnt vmcnt(0)
	v_readlane_b32 s10, v0, s2
	s_lshl_b32 s2, 1, s2
	s_add_i32 s3, s3, s10
	s_and_not1_b32 s9, s9, s2
	s_cbranch_scc1 .LBB0_3
	v_mbcnt_lo_u32_b32 v0, exec_lo, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_cmp_eq_u32_e64 s2, 0, v0
	s_and_saveexec_b32 s9, s2
	s_xor_b32 s2, exec_lo, s9
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s3
	ds_add_u32 v0, v1
	s_or_b32 exec_lo, exec_lo, s2
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s2, vcc_lo
	s_cbranch_execz .LBB0_15
	v_mov_b32_e32 v0, 0
	s_mov_b32 s2, exec_lo
	s_mov_b32 s9, 0
	v_mbcnt_lo_u32_b32 v1, s2, 0
	s_lshl_b64 s[8:9], s[8:9], 2
	ds_load_b32 v2, v0
	s_add_u32 s8, s6, s8
	s_addc_u32 s9, s7, s9
	s_mov_b32 s3, exec_lo
	s_waitcnt lgkmcnt(0)
	global_store_b32 v0, v2, s[8:9]
	v_cmpx_eq_u32_e32 0, v1
	s_cbranch_execz .LBB0_9
	s_bcnt1_i32_b32 s2, s2
	s_getpc_b64 s[8:9]
	s_add_u32 s8, s8, finished@rel32@lo+4
	s_addc_u32 s9, s9, finished@rel32@hi+12
	v_mov_b32_e32 v2, s2
	s_waitcnt_vscnt null, 0x0
	global_atomic_add_u32 v2, v0, v2, s[8:9] glc
	s_waitcnt vmcnt(0)
	buffer_gl1_inv
	buffer_gl0_inv
.LBB0_9:
	s_or_b32 exec_lo, exec_lo, s3
	s_load_b32 s0, s[0:1], 0x18
	v_readfirstlane_b32 s1, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add3_u32 v0, s1, v1, 1
	s_waitcnt lgkmcnt(0)
	v_cmp_le_u32_e32 vcc_lo, s0, v0
	s_and_b32 exec_lo, exec_lo, vcc_lo
	s_cbranch_execz .LBB0_15
	s_cmp_eq_u32 s0, 0
	s_cbranch_scc1 .LBB0_13
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v0, 0
.LBB0_12:
	global_load_b32 v2, v1, s[6:7]
	s_add_i32 s0, s0, -1
	s_add_u32 s6, s6, 4
	s_addc_u32 s7, s7, 0
	s_cmp_eq_u32 s0, 0
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v0, v2, v0
	s_cbranch_scc0 .LBB0_12
	s_branch .LBB0_14
.LBB0_13:
	v_mov_b32_e32 v0, 0
.LBB0_14:
	v_mov_b32_e32 v1, 0
	global_store_b32 v1, v0, s[4:5]
.LBB0_15:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel last_group
		.amdhsa_group_segment_fixed_size 4
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_count 15
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 3
		.amdhsa_next_free_sgpr 16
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
		.amdhsa_inst_pref_size 4
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	last_group, .Lfunc_end0-last_group

	.set last_group.num_vgpr, 3
	.set last_group.num_agpr, 0
	.set last_group.numbered_sgpr, 16
	.set last_group.num_named_barrier, 0
	.set last_group.private_seg_size, 0
	.set last_group.uses_vcc, 1
	.set last_group.uses_flat_scratch, 0
	.set last_group.has_dyn_sized_stack, 0
	.set last_group.has_recursion, 0
	.set last_group.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.protected	finished
	.type	finished,@object
	.section	.bss,"aw",@nobits
	.globl	finished
	.p2align	2, 0x0
finished:
	.long	0
	.size	finished, 4

	.type	__hip_cuid_,@object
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
      - .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
      - .offset:         24
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 4
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .max_flat_workgroup_size: 64
    .name:           last_group
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         last_group.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     3
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
