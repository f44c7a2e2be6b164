; Made by `cargo run -p wavesim-corpus --example store` from source c64438e881fdb3a6
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	gemm_wmma_int8
	.globl	gemm_wmma_int8
	.p2align	8
	.type	gemm_wmma_int8,@function
gemm_wmma_int8:
	s_load_b32 s8, s[0:1], 0x18
	v_lshrrev_b32_e32 v1, 1, v0
	s_mov_b32 s2, exec_lo
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_and_b32_e32 v12, 16, v1
	s_waitcnt lgkmcnt(0)
	v_cmpx_gt_u32_e64 s8, v12
	s_cbranch_execz .LBB0_6
	v_lshrrev_b32_e32 v1, 4, v0
	s_lshl_b32 s9, s15, 4
	s_clause 0x1
	s_load_b64 s[2:3], s[0:1], 0x0
	s_load_b128 s[4:7], s[0:1], 0x8
	v_and_b32_e32 v13, 15, v0
	s_lshr_b32 s1, s8, 4
	v_and_or_b32 v1, v1, 1, s9
	v_mov_b32_e32 v9, 0
	s_cmp_lg_u32 s1, 0
	s_mov_b32 s10, 0
	s_delay_alu instid0(VALU_DEP_2)
	v_or_b32_e32 v0, 2, v1
	v_or_b32_e32 v2, 4, v1
	v_or_b32_e32 v3, 6, v1
	v_or_b32_e32 v4, 8, v1
	v_mul_lo_u32 v14, v1, s8
	v_mul_lo_u32 v15, v0, s8
	v_mul_lo_u32 v16, v2, s8
	v_mul_lo_u32 v17, v3, s8
	v_mul_lo_u32 v18, v4, s8
	v_or_b32_e32 v0, 10, v1
	v_or_b32_e32 v2, 12, v1
	v_or_b32_e32 v1, 14, v1
	v_add_nc_u32_e32 v3, v12, v13
	v_or_b32_e32 v4, s9, v13
	v_mul_lo_u32 v19, v0, s8
	v_mul_lo_u32 v20, v2, s8
	v_mul_lo_u32 v21, v1, s8
	v_mul_lo_u32 v22, s1, v3
	v_mul_lo_u32 v23, s1, v4
	s_cselect_b32 s9, -1, 0
	s_lshl_b32 s11, s1, 5
	s_branch .LBB0_3
.LBB0_2:
	v_or_b32_e32 v28, v12, v13
	v_add_nc_u32_e32 v12, 32, v12
	v_add_nc_u32_e32 v22, s11, v22
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v8, v28, v14
	v_lshlrev_b64 v[10:11], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v15
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_lshlrev_b64 v[24:25], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v16
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v10, vcc_lo, s2, v10
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_co_ci_u32_e64 v11, null, s3, v11, vcc_lo
	v_lshlrev_b64 v[26:27], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v17
	v_add_co_u32 v24, vcc_lo, s2, v24
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v25, null, s3, v25, vcc_lo
	global_store_b32 v[10:11], v0, off
	v_lshlrev_b64 v[10:11], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v18
	global_store_b32 v[24:25], v1, off
	v_add_co_u32 v0, vcc_lo, s2, v26
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s3, v27, vcc_lo
	v_lshlrev_b64 v[24:25], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v19
	v_add_co_u32 v10, vcc_lo, s2, v10
	v_add_co_ci_u32_e64 v11, null, s3, v11, vcc_lo
	s_delay_alu instid0(VALU_DEP_3)
	v_lshlrev_b64 v[26:27], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v20
	s_clause 0x1
	global_store_b32 v[0:1], v2, off
	global_store_b32 v[10:11], v3, off
	v_add_co_u32 v24, vcc_lo, s2, v24
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v25, null, s3, v25, vcc_lo
	v_lshlrev_b64 v[0:1], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v21
	v_add_co_u32 v2, vcc_lo, s2, v26
	v_add_co_ci_u32_e64 v3, null, s3, v27, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[10:11], 2, v[8:9]
	v_add_co_u32 v0, vcc_lo, s2, v0
	v_add_co_ci_u32_e64 v1, null, s3, v1, vcc_lo
	v_cmp_le_u32_e32 vcc_lo, s8, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v10, s0, s2, v10
	v_add_co_ci_u32_e64 v11, null, s3, v11, s0
	s_or_b32 s10, vcc_lo, s10
	s_clause 0x3
	global_store_b32 v[24:25], v4, off
	global_store_b32 v[2:3], v5, off
	global_store_b32 v[0:1], v6, off
	global_store_b32 v[10:11], v7, off
	s_and_not1_b32 exec_lo, exec_lo, s10
	s_cbranch_execz .LBB0_6
.LBB0_3:
	v_mov_b32_e32 v7, v9
	v_mov_b32_e32 v6, v9
	v_mov_b32_e32 v5, v9
	v_mov_b32_e32 v4, v9
	v_mov_b32_e32 v3, v9
	v_mov_b32_e32 v2, v9
	v_mov_b32_e32 v1, v9
	v_mov_b32_e32 v0, v9
	s_and_not1_b32 vcc_lo, exec_lo, s9
	s_cbranch_vccnz .LBB0_2
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v8, v23
	v_mov_b32_e32 v10, v22
	s_mov_b32 s0, s1
	s_delay_alu instid0(VALU_DEP_3)
	v_mov_b32_e32 v1, v0
	v_mov_b32_e32 v2, v0
	v_mov_b32_e32 v3, v0
	v_mov_b32_e32 v4, v0
	v_mov_b32_e32 v5, v0
	v_mov_b32_e32 v6, v0
	v_mov_b32_e32 v7, v0
	.p2align	6
.LBB0_5:
	v_mov_b32_e32 v11, v9
	v_lshlrev_b64 v[24:25], 4, v[8:9]
	v_add_nc_u32_e32 v8, 1, v8
	s_add_i32 s0, s0, -1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	s_cmp_eq_u32 s0, 0
	v_lshlrev_b64 v[26:27], 4, v[10:11]
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v24, vcc_lo, s4, v24
	v_add_co_ci_u32_e64 v25, null, s5, v25, vcc_lo
	v_add_nc_u32_e32 v10, 1, v10
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v28, vcc_lo, s6, v26
	v_add_co_ci_u32_e64 v29, null, s7, v27, vcc_lo
	global_load_b128 v[24:27], v[24:25], off
	global_load_b128 v[28:31], v[28:29], off
	s_waitcnt vmcnt(0)
	v_wmma_i32_16x16x16_iu8 v[0:7], v[24:27], v[28:31], v[0:7] neg_lo:[1,0,0]
	s_cbranch_scc0 .LBB0_5
	s_branch .LBB0_2
.LBB0_6:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel gemm_wmma_int8
		.amdhsa_group_segment_fixed_size 0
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
		.amdhsa_next_free_vgpr 32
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
		.amdhsa_inst_pref_size 7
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
	.size	gemm_wmma_int8, .Lfunc_end0-gemm_wmma_int8

	.set gemm_wmma_int8.num_vgpr, 32
	.set gemm_wmma_int8.num_agpr, 0
	.set gemm_wmma_int8.numbered_sgpr, 16
	.set gemm_wmma_int8.num_named_barrier, 0
	.set gemm_wmma_int8.private_seg_size, 0
	.set gemm_wmma_int8.uses_vcc, 1
	.set gemm_wmma_int8.uses_flat_scratch, 0
	.set gemm_wmma_int8.has_dyn_sized_stack, 0
	.set gemm_wmma_int8.has_recursion, 0
	.set gemm_wmma_int8.has_indirect_call, 0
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
      - .actual_access:  write_only
        .address_space:  global
        .is_restrict:    true
        .name:           c
        .offset:         0
        .size:           8
        .type_name:      'int*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           a
        .offset:         8
        .size:           8
        .type_name:      'int4*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           b
        .offset:         16
        .size:           8
        .type_name:      'int4*'
        .value_kind:     global_buffer
      - .name:           n
        .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           gemm_wmma_int8
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         gemm_wmma_int8.kd
    .uses_dynamic_stack: false
    .vgpr_count:     32
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
