; Made by `cargo run -p wavesim-corpus --example store` from source b5502c9f9eff04d6
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	gemm_wmma
	.globl	gemm_wmma
	.p2align	8
	.type	gemm_wmma,@function
gemm_wmma:
	s_load_b32 s8, s[0:1], 0x18
	v_lshrrev_b32_e32 v1, 1, v0
	s_mov_b32 s2, exec_lo
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_and_b32_e32 v10, 16, v1
	s_waitcnt lgkmcnt(0)
	v_cmpx_gt_u32_e64 s8, v10
	s_cbranch_execz .LBB0_5
	v_lshrrev_b32_e32 v1, 4, v0
	s_lshl_b32 s9, s15, 4
	s_clause 0x1
	s_load_b64 s[2:3], s[0:1], 0x0
	s_load_b128 s[4:7], s[0:1], 0x8
	v_and_b32_e32 v11, 15, v0
	v_mov_b32_e32 v9, 0
	v_and_or_b32 v1, v1, 1, s9
	s_lshl_b32 s1, s8, 4
	s_mul_i32 s10, s8, 3
	v_add_nc_u32_e32 v21, v10, v11
	s_lshl_b32 s11, s8, 2
	v_or_b32_e32 v0, 2, v1
	v_mul_lo_u32 v12, v1, s8
	v_or_b32_e32 v2, 4, v1
	v_or_b32_e32 v3, 6, v1
	v_or_b32_e32 v4, 8, v1
	v_or_b32_e32 v5, 10, v1
	v_or_b32_e32 v6, 12, v1
	v_mul_lo_u32 v13, v0, s8
	v_or_b32_e32 v0, 14, v1
	v_or_b32_e32 v1, s9, v11
	v_mul_lo_u32 v14, v2, s8
	v_mul_lo_u32 v15, v3, s8
	v_mul_lo_u32 v16, v4, s8
	v_mul_lo_u32 v17, v5, s8
	v_mul_lo_u32 v18, v6, s8
	v_mul_lo_u32 v19, v0, s8
	v_mul_lo_u32 v20, s8, v1
	s_lshl_b32 s9, s8, 1
	s_mul_i32 s12, s8, 5
	s_mul_i32 s13, s8, 6
	s_mul_i32 s14, s8, 7
	s_lshl_b32 s15, s8, 3
	s_mul_i32 s16, s8, 9
	s_mul_i32 s17, s8, 10
	s_mul_i32 s18, s8, 11
	s_mul_i32 s19, s8, 12
	s_mul_i32 s20, s8, 13
	s_mul_i32 s21, s8, 14
	s_mul_i32 s22, s8, 15
	s_mov_b32 s23, 0
.LBB0_2:
	v_mov_b32_e32 v8, v21
	v_mov_b32_e32 v0, v9
	v_mov_b32_e32 v1, v9
	v_mov_b32_e32 v2, v9
	v_mov_b32_e32 v3, v9
	v_mov_b32_e32 v4, v9
	v_mov_b32_e32 v5, v9
	v_mov_b32_e32 v6, v9
	v_mov_b32_e32 v7, v9
	s_mov_b32 s0, 0
.LBB0_3:
	v_dual_mov_b32 v25, v9 :: v_dual_add_nc_u32 v24, s9, v8
	v_dual_mov_b32 v27, v9 :: v_dual_add_nc_u32 v26, s11, v8
	v_lshlrev_b64 v[22:23], 1, v[8:9]
	v_dual_mov_b32 v29, v9 :: v_dual_add_nc_u32 v28, s13, v8
	s_delay_alu instid0(VALU_DEP_4)
	v_lshlrev_b64 v[24:25], 1, v[24:25]
	v_dual_mov_b32 v31, v9 :: v_dual_add_nc_u32 v30, s15, v8
	v_lshlrev_b64 v[26:27], 1, v[26:27]
	v_dual_mov_b32 v33, v9 :: v_dual_add_nc_u32 v32, s17, v8
	v_lshlrev_b64 v[28:29], 1, v[28:29]
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v22, vcc_lo, s6, v22
	v_dual_mov_b32 v35, v9 :: v_dual_add_nc_u32 v34, s19, v8
	v_lshlrev_b64 v[30:31], 1, v[30:31]
	v_add_co_ci_u32_e64 v23, null, s7, v23, vcc_lo
	v_add_co_u32 v24, vcc_lo, s6, v24
	v_dual_mov_b32 v37, v9 :: v_dual_add_nc_u32 v36, s21, v8
	v_lshlrev_b64 v[32:33], 1, v[32:33]
	v_add_co_ci_u32_e64 v25, null, s7, v25, vcc_lo
	v_add_co_u32 v26, vcc_lo, s6, v26
	v_lshlrev_b64 v[34:35], 1, v[34:35]
	v_add_co_ci_u32_e64 v27, null, s7, v27, vcc_lo
	v_add_co_u32 v28, vcc_lo, s6, v28
	v_lshlrev_b64 v[36:37], 1, v[36:37]
	v_add_co_ci_u32_e64 v29, null, s7, v29, vcc_lo
	v_add_co_u32 v30, vcc_lo, s6, v30
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v31, null, s7, v31, vcc_lo
	v_add_co_u32 v32, vcc_lo, s6, v32
	v_add_co_ci_u32_e64 v33, null, s7, v33, vcc_lo
	v_add_co_u32 v34, vcc_lo, s6, v34
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v35, null, s7, v35, vcc_lo
	v_add_co_u32 v36, vcc_lo, s6, v36
	v_add_co_ci_u32_e64 v37, null, s7, v37, vcc_lo
	s_clause 0x7
	global_load_d16_b16 v22, v[22:23], off
	global_load_d16_b16 v23, v[24:25], off
	global_load_d16_b16 v24, v[26:27], off
	global_load_d16_b16 v25, v[28:29], off
	global_load_d16_b16 v26, v[30:31], off
	global_load_d16_b16 v27, v[32:33], off
	global_load_d16_b16 v28, v[34:35], off
	global_load_d16_b16 v29, v[36:37], off
	v_dual_mov_b32 v31, v9 :: v_dual_add_nc_u32 v30, s8, v8
	v_dual_mov_b32 v33, v9 :: v_dual_add_nc_u32 v32, s10, v8
	v_dual_mov_b32 v35, v9 :: v_dual_add_nc_u32 v34, s12, v8
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_lshlrev_b64 v[30:31], 1, v[30:31]
	v_dual_mov_b32 v37, v9 :: v_dual_add_nc_u32 v36, s14, v8
	v_lshlrev_b64 v[32:33], 1, v[32:33]
	v_dual_mov_b32 v39, v9 :: v_dual_add_nc_u32 v38, s16, v8
	v_lshlrev_b64 v[34:35], 1, v[34:35]
	v_dual_mov_b32 v41, v9 :: v_dual_add_nc_u32 v40, s18, v8
	v_dual_mov_b32 v47, v9 :: v_dual_add_nc_u32 v46, s0, v20
	v_lshlrev_b64 v[36:37], 1, v[36:37]
	v_add_co_u32 v48, vcc_lo, s6, v30
	v_dual_mov_b32 v43, v9 :: v_dual_add_nc_u32 v42, s20, v8
	v_lshlrev_b64 v[38:39], 1, v[38:39]
	v_add_co_ci_u32_e64 v49, null, s7, v31, vcc_lo
	v_add_co_u32 v50, vcc_lo, s6, v32
	v_dual_mov_b32 v45, v9 :: v_dual_add_nc_u32 v44, s22, v8
	v_lshlrev_b64 v[40:41], 1, v[40:41]
	v_add_co_ci_u32_e64 v51, null, s7, v33, vcc_lo
	v_add_co_u32 v52, vcc_lo, s6, v34
	v_lshrrev_b32_e32 v46, 4, v46
	v_lshlrev_b64 v[42:43], 1, v[42:43]
	v_add_co_ci_u32_e64 v53, null, s7, v35, vcc_lo
	v_add_co_u32 v54, vcc_lo, s6, v36
	v_lshlrev_b64 v[44:45], 1, v[44:45]
	v_add_co_ci_u32_e64 v55, null, s7, v37, vcc_lo
	v_add_co_u32 v38, vcc_lo, s6, v38
	v_lshlrev_b64 v[46:47], 5, v[46:47]
	v_add_co_ci_u32_e64 v39, null, s7, v39, vcc_lo
	v_add_co_u32 v40, vcc_lo, s6, v40
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v41, null, s7, v41, vcc_lo
	v_add_co_u32 v42, vcc_lo, s6, v42
	v_add_co_ci_u32_e64 v43, null, s7, v43, vcc_lo
	v_add_co_u32 v44, vcc_lo, s6, v44
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v45, null, s7, v45, vcc_lo
	v_add_co_u32 v30, vcc_lo, s4, v46
	v_add_co_ci_u32_e64 v31, null, s5, v47, vcc_lo
	v_add_nc_u32_e32 v8, s1, v8
	s_add_i32 s0, s0, 16
	s_clause 0x1
	global_load_b128 v[34:37], v[30:31], off offset:16
	global_load_b128 v[30:33], v[30:31], off
	s_clause 0x7
	global_load_d16_hi_b16 v22, v[48:49], off
	global_load_d16_hi_b16 v23, v[50:51], off
	global_load_d16_hi_b16 v24, v[52:53], off
	global_load_d16_hi_b16 v25, v[54:55], off
	global_load_d16_hi_b16 v26, v[38:39], off
	global_load_d16_hi_b16 v27, v[40:41], off
	global_load_d16_hi_b16 v28, v[42:43], off
	global_load_d16_hi_b16 v29, v[44:45], off
	s_cmp_ge_u32 s0, s8
	s_waitcnt vmcnt(0)
	v_wmma_f32_16x16x16_f16 v[0:7], v[30:37], v[22:29], v[0:7]
	s_cbranch_scc0 .LBB0_3
	v_or_b32_e32 v28, v10, v11
	v_add_nc_u32_e32 v10, 32, v10
	v_add_nc_u32_e32 v21, 32, v21
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v8, v28, v12
	v_lshlrev_b64 v[22:23], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v13
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_lshlrev_b64 v[24:25], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v14
	v_add_co_u32 v22, vcc_lo, s2, v22
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_co_ci_u32_e64 v23, null, s3, v23, vcc_lo
	v_lshlrev_b64 v[26:27], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v15
	v_add_co_u32 v24, vcc_lo, s2, v24
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v25, null, s3, v25, vcc_lo
	global_store_b32 v[22:23], v0, off
	v_lshlrev_b64 v[22:23], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v16
	global_store_b32 v[24:25], v1, off
	v_add_co_u32 v0, vcc_lo, s2, v26
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s3, v27, vcc_lo
	v_lshlrev_b64 v[24:25], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v17
	v_add_co_u32 v22, vcc_lo, s2, v22
	v_add_co_ci_u32_e64 v23, null, s3, v23, vcc_lo
	s_delay_alu instid0(VALU_DEP_3)
	v_lshlrev_b64 v[26:27], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v18
	s_clause 0x1
	global_store_b32 v[0:1], v2, off
	global_store_b32 v[22:23], v3, off
	v_add_co_u32 v24, vcc_lo, s2, v24
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v25, null, s3, v25, vcc_lo
	v_lshlrev_b64 v[0:1], 2, v[8:9]
	v_add_nc_u32_e32 v8, v28, v19
	v_add_co_u32 v2, vcc_lo, s2, v26
	v_add_co_ci_u32_e64 v3, null, s3, v27, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[22:23], 2, v[8:9]
	v_add_co_u32 v0, vcc_lo, s2, v0
	v_add_co_ci_u32_e64 v1, null, s3, v1, vcc_lo
	v_cmp_le_u32_e32 vcc_lo, s8, v10
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v22, s0, s2, v22
	v_add_co_ci_u32_e64 v23, null, s3, v23, s0
	s_or_b32 s23, vcc_lo, s23
	s_clause 0x3
	global_store_b32 v[24:25], v4, off
	global_store_b32 v[2:3], v5, off
	global_store_b32 v[0:1], v6, off
	global_store_b32 v[22:23], v7, off
	s_and_not1_b32 exec_lo, exec_lo, s23
	s_cbranch_execnz .LBB0_2
.LBB0_5:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel gemm_wmma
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
		.amdhsa_next_free_vgpr 56
		.amdhsa_next_free_sgpr 24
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
		.amdhsa_inst_pref_size 12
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
	.size	gemm_wmma, .Lfunc_end0-gemm_wmma

	.set gemm_wmma.num_vgpr, 56
	.set gemm_wmma.num_agpr, 0
	.set gemm_wmma.numbered_sgpr, 24
	.set gemm_wmma.num_named_barrier, 0
	.set gemm_wmma.private_seg_size, 0
	.set gemm_wmma.uses_vcc, 1
	.set gemm_wmma.uses_flat_scratch, 0
	.set gemm_wmma.has_dyn_sized_stack, 0
	.set gemm_wmma.has_recursion, 0
	.set gemm_wmma.has_indirect_call, 0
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
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           a
        .offset:         8
        .size:           8
        .type_name:      'half16*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           b
        .offset:         16
        .size:           8
        .type_name:      'half*'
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
    .name:           gemm_wmma
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     26
    .sgpr_spill_count: 0
    .symbol:         gemm_wmma.kd
    .uses_dynamic_stack: false
    .vgpr_count:     56
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
