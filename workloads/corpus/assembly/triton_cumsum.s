; Made by producers/triton_kernels.py. It needs 16 bytes of dynamic LDS.
	.amdgcn_target "amdgpu11.00-amd-amdhsa-unknown-gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl	triton_cumsum                   ; -- Begin function triton_cumsum
	.p2align	8
	.type	triton_cumsum,@function
triton_cumsum:                          ; @triton_cumsum
; %bb.0:
	s_load_b128 s[4:7], s[0:1], 0x0
	v_lshrrev_b32_e32 v5, 5, v0
	v_and_b32_e32 v6, 31, v0
	s_lshl_b32 s1, s15, 11
	s_mov_b32 s3, 0x31027000
	s_mov_b32 s2, 0x7ffffffe
	v_readfirstlane_b32 s0, v5
	v_lshlrev_b32_e32 v0, 4, v6
	v_sub_nc_u32_e64 v7, v6, 1 clamp
	v_lshlrev_b32_e32 v9, 2, v6
	v_cmp_eq_u32_e32 vcc_lo, 0, v6
	s_lshl_b32 s0, s0, 9
	s_delay_alu instid0(SALU_CYCLE_1)
	v_or3_b32 v4, s0, v0, s1
	v_lshlrev_b32_e32 v7, 2, v7
	v_add_nc_u32_e32 v10, -8, v9
	s_waitcnt lgkmcnt(0)
	s_and_b32 s1, s7, 0xffff
	s_mov_b32 s0, s6
	buffer_load_b128 v[0:3], v4, s[0:3], 0 offen
	v_cmp_gt_u32_e64 s0, 2, v6
	s_mov_b32 s1, exec_lo
	v_cndmask_b32_e64 v10, v10, v9, s0
	v_cmp_lt_u32_e64 s0, 1, v6
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v1, v0, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v2, v1, v2
	v_add_nc_u32_e32 v3, v2, v3
	ds_bpermute_b32 v8, v7, v3
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v8, v8, 0, vcc_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v3, v3, v8
	ds_bpermute_b32 v8, v10, v3
	v_add_nc_u32_e32 v10, -16, v9
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v8, 0, v8, s0
	v_cmp_gt_u32_e64 s0, 4, v6
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v3, v3, v8
	v_cndmask_b32_e64 v10, v10, v9, s0
	v_cmp_lt_u32_e64 s0, 3, v6
	ds_bpermute_b32 v8, v10, v3
	v_subrev_nc_u32_e32 v10, 32, v9
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v8, 0, v8, s0
	v_cmp_gt_u32_e64 s0, 8, v6
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v3, v3, v8
	v_cndmask_b32_e64 v10, v10, v9, s0
	v_cmp_lt_u32_e64 s0, 7, v6
	ds_bpermute_b32 v8, v10, v3
	v_subrev_nc_u32_e32 v10, 64, v9
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v8, 0, v8, s0
	v_cmp_gt_u32_e64 s0, 16, v6
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v3, v3, v8
	v_cndmask_b32_e64 v9, v10, v9, s0
	v_cmp_lt_u32_e64 s0, 15, v6
	ds_bpermute_b32 v8, v9, v3
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v8, 0, v8, s0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v3, v3, v8
	v_cmpx_eq_u32_e32 31, v6
; %bb.1:
	v_lshl_add_u32 v8, v5, 2, 0
	ds_store_b32 v8, v3
; %bb.2:
	s_or_b32 exec_lo, exec_lo, s1
	v_mov_b32_e32 v8, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_cmp_lt_u32_e64 s0, 1, v5
	ds_load_b96 v[8:10], v8
	s_and_b32 s5, s5, 0xffff
	s_mov_b32 s6, s2
	s_mov_b32 s7, s3
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v9, v9, v8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v8, v8, v9, s0
	v_add_nc_u32_e32 v9, v9, v10
	v_cmp_eq_u32_e64 s0, 3, v5
	v_cndmask_b32_e64 v8, v8, v9, s0
	v_cmp_ne_u32_e64 s0, 0, v5
	v_or_b32_e32 v5, v5, v6
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v9, 0, v8, s0
	v_add_nc_u32_e32 v3, v9, v3
	ds_bpermute_b32 v7, v7, v3
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e32 v6, v7, v8, vcc_lo
	v_cmp_ne_u32_e32 vcc_lo, 0, v5
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cndmask_b32_e32 v5, 0, v6, vcc_lo
	v_add_nc_u32_e32 v2, v5, v2
	v_add_nc_u32_e32 v1, v5, v1
	v_add_nc_u32_e32 v0, v5, v0
	buffer_store_b128 v[0:3], v4, s[4:7], 0 offen
	s_endpgm
.Lfunc_end0:
	.size	triton_cumsum, .Lfunc_end0-triton_cumsum
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel triton_cumsum
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 32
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
		.amdhsa_next_free_vgpr 11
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
		.amdhsa_inst_pref_size ((instprefsize(.Lfunc_end0-triton_cumsum)<<4)&1008)>>4
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
                                        ; -- End function
	.set .Ltriton_cumsum.num_vgpr, 11
	.set .Ltriton_cumsum.num_agpr, 0
	.set .Ltriton_cumsum.numbered_sgpr, 16
	.set .Ltriton_cumsum.num_named_barrier, 0
	.set .Ltriton_cumsum.private_seg_size, 0
	.set .Ltriton_cumsum.uses_vcc, 1
	.set .Ltriton_cumsum.uses_flat_scratch, 0
	.set .Ltriton_cumsum.has_dyn_sized_stack, 0
	.set .Ltriton_cumsum.has_recursion, 0
	.set .Ltriton_cumsum.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 576
; TotalNumSgprs: 18
; NumVgprs: 11
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 11
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 15
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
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
      - .address_space:  global
        .offset:         24
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 32
    .max_flat_workgroup_size: 128
    .name:           triton_cumsum
    .private_segment_fixed_size: 0
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         triton_cumsum.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     11
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgpu11.00-amd-amdhsa-unknown-gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
