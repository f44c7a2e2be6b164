; Made by producers/tinygrad_kernels.py, for (4, 1, 1) workgroups of (16, 1, 1).
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	r_4_16_16
	.p2align	8
	.type	r_4_16_16,@function
r_4_16_16:
	v_lshlrev_b32_e32 v1, 4, v0
	s_load_b64 s[2:3], s[0:1], 0x8
	s_mov_b32 s18, s15
	s_delay_alu instid0(VALU_DEP_1) | instid1(SALU_CYCLE_1)
	v_lshl_or_b32 v1, s18, 8, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_ashrrev_i32_e32 v2, 31, v1
	v_lshlrev_b64 v[1:2], 2, v[1:2]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v13, vcc_lo, s2, v1
	v_add_co_ci_u32_e64 v14, null, s3, v2, vcc_lo
	s_clause 0x3
	global_load_b128 v[1:4], v[13:14], off offset:48
	global_load_b128 v[5:8], v[13:14], off offset:32
	global_load_b128 v[9:12], v[13:14], off offset:16
	global_load_b128 v[13:16], v[13:14], off
	s_waitcnt vmcnt(3)
	v_dual_mul_f32 v1, 0x3fb8aa3b, v1 :: v_dual_mul_f32 v4, 0x3fb8aa3b, v4
	s_waitcnt vmcnt(1)
	v_dual_mul_f32 v9, 0x3fb8aa3b, v9 :: v_dual_mul_f32 v12, 0x3fb8aa3b, v12
	s_waitcnt vmcnt(0)
	v_dual_mul_f32 v13, 0x3fb8aa3b, v13 :: v_dual_mul_f32 v16, 0x3fb8aa3b, v16
	v_dual_mul_f32 v14, 0x3fb8aa3b, v14 :: v_dual_mul_f32 v15, 0x3fb8aa3b, v15
	v_mul_f32_e32 v10, 0x3fb8aa3b, v10
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_cmp_gt_f32_e32 vcc_lo, 0xc2fc0000, v13
	v_cmp_gt_f32_e64 s4, 0xc2fc0000, v16
	s_delay_alu instid0(VALU_DEP_4)
	v_cmp_gt_f32_e64 s2, 0xc2fc0000, v14
	v_cmp_gt_f32_e64 s3, 0xc2fc0000, v15
	v_cmp_gt_f32_e64 s6, 0xc2fc0000, v10
	v_cndmask_b32_e64 v17, 0, 0x42800000, vcc_lo
	v_cndmask_b32_e64 v20, 0, 0x42800000, s4
	v_cndmask_b32_e64 v18, 0, 0x42800000, s2
	v_mul_f32_e32 v3, 0x3fb8aa3b, v3
	v_cndmask_b32_e64 v19, 0, 0x42800000, s3
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_add_f32 v13, v13, v17 :: v_dual_add_f32 v16, v16, v20
	v_add_f32_e32 v14, v14, v18
	v_cmp_gt_f32_e64 s5, 0xc2fc0000, v9
	v_cndmask_b32_e64 v22, 0, 0x42800000, s6
	v_add_f32_e32 v15, v15, v19
	v_exp_f32_e32 v13, v13
	v_exp_f32_e32 v14, v14
	v_dual_mul_f32 v11, 0x3fb8aa3b, v11 :: v_dual_mul_f32 v6, 0x3fb8aa3b, v6
	v_dual_mul_f32 v5, 0x3fb8aa3b, v5 :: v_dual_mul_f32 v8, 0x3fb8aa3b, v8
	v_cndmask_b32_e64 v21, 0, 0x42800000, s5
	v_cmp_gt_f32_e64 s8, 0xc2fc0000, v12
	v_cndmask_b32_e64 v19, 0, 0xffffffc0, vcc_lo
	v_cndmask_b32_e64 v20, 0, 0xffffffc0, s2
	v_add_f32_e32 v10, v10, v22
	v_exp_f32_e32 v15, v15
	v_dual_mul_f32 v7, 0x3fb8aa3b, v7 :: v_dual_mul_f32 v2, 0x3fb8aa3b, v2
	v_cmp_gt_f32_e64 s7, 0xc2fc0000, v11
	v_cndmask_b32_e64 v24, 0, 0x42800000, s8
	v_cmp_gt_f32_e64 s12, 0xc2fc0000, v8
	v_cndmask_b32_e64 v31, 0, 0xffffffc0, s3
	v_add_f32_e32 v9, v9, v21
	v_exp_f32_e32 v16, v16
	v_ldexp_f32 v13, v13, v19
	v_ldexp_f32 v14, v14, v20
	v_cndmask_b32_e64 v23, 0, 0x42800000, s7
	v_cmp_gt_f32_e64 s10, 0xc2fc0000, v6
	v_cndmask_b32_e64 v28, 0, 0x42800000, s12
	v_cmp_gt_f32_e64 s14, 0xc2fc0000, v2
	v_cndmask_b32_e64 v19, 0, 0xffffffc0, s4
	v_ldexp_f32 v15, v15, v31
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_add_f32 v13, v13, v14 :: v_dual_add_f32 v8, v8, v28
	v_add_f32_e32 v12, v12, v24
	v_exp_f32_e32 v9, v9
	v_cmp_gt_f32_e64 s9, 0xc2fc0000, v5
	v_cndmask_b32_e64 v26, 0, 0x42800000, s10
	v_cndmask_b32_e64 v30, 0, 0x42800000, s14
	v_cmp_gt_f32_e64 s16, 0xc2fc0000, v4
	v_cndmask_b32_e64 v14, 0, 0xffffffc0, s5
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_add_f32 v11, v11, v23 :: v_dual_add_f32 v6, v6, v26
	v_exp_f32_e32 v10, v10
	v_ldexp_f32 v16, v16, v19
	v_dual_add_f32 v13, v13, v15 :: v_dual_add_f32 v2, v2, v30
	v_cndmask_b32_e64 v25, 0, 0x42800000, s9
	v_cndmask_b32_e64 v18, 0, 0x42800000, s16
	v_cndmask_b32_e64 v15, 0, 0xffffffc0, s6
	v_exp_f32_e32 v11, v11
	v_ldexp_f32 v9, v9, v14
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_add_f32 v13, v13, v16 :: v_dual_add_f32 v4, v4, v18
	v_cmp_gt_f32_e64 s11, 0xc2fc0000, v7
	v_cndmask_b32_e64 v14, 0, 0xffffffc0, s7
	v_add_f32_e32 v5, v5, v25
	v_exp_f32_e32 v12, v12
	v_ldexp_f32 v10, v10, v15
	v_add_f32_e32 v9, v13, v9
	v_cndmask_b32_e64 v27, 0, 0x42800000, s11
	v_cndmask_b32_e64 v13, 0, 0xffffffc0, s8
	v_exp_f32_e32 v5, v5
	v_ldexp_f32 v11, v11, v14
	v_add_f32_e32 v9, v9, v10
	v_cmp_gt_f32_e64 s13, 0xc2fc0000, v1
	v_cndmask_b32_e64 v10, 0, 0xffffffc0, s9
	v_add_f32_e32 v7, v7, v27
	v_exp_f32_e32 v6, v6
	v_ldexp_f32 v12, v12, v13
	v_add_f32_e32 v9, v9, v11
	v_cndmask_b32_e64 v29, 0, 0x42800000, s13
	v_cndmask_b32_e64 v11, 0, 0xffffffc0, s10
	v_exp_f32_e32 v7, v7
	v_ldexp_f32 v5, v5, v10
	v_add_f32_e32 v9, v9, v12
	v_cmp_gt_f32_e64 s15, 0xc2fc0000, v3
	v_cndmask_b32_e64 v10, 0, 0xffffffc0, s11
	v_add_f32_e32 v1, v1, v29
	v_exp_f32_e32 v8, v8
	v_ldexp_f32 v6, v6, v11
	v_add_f32_e32 v5, v9, v5
	v_cndmask_b32_e64 v17, 0, 0x42800000, s15
	v_cndmask_b32_e64 v9, 0, 0xffffffc0, s12
	v_exp_f32_e32 v1, v1
	v_ldexp_f32 v7, v7, v10
	v_add_f32_e32 v5, v5, v6
	v_cndmask_b32_e64 v6, 0, 0xffffffc0, s13
	v_add_f32_e32 v3, v3, v17
	v_exp_f32_e32 v2, v2
	v_ldexp_f32 v8, v8, v9
	v_add_f32_e32 v5, v5, v7
	v_cndmask_b32_e64 v7, 0, 0xffffffc0, s14
	v_exp_f32_e32 v3, v3
	v_ldexp_f32 v1, v1, v6
	v_cndmask_b32_e64 v6, 0, 0xffffffc0, s15
	v_add_f32_e32 v5, v5, v8
	v_exp_f32_e32 v4, v4
	s_mov_b32 s2, exec_lo
	v_ldexp_f32 v2, v2, v7
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(TRANS32_DEP_2)
	v_add_f32_e32 v1, v5, v1
	v_cndmask_b32_e64 v5, 0, 0xffffffc0, s16
	v_ldexp_f32 v3, v3, v6
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_2)
	v_add_f32_e32 v1, v1, v2
	s_waitcnt_depctr depctr_va_vdst(0)
	v_ldexp_f32 v2, v4, v5
	v_add_f32_e32 v1, v1, v3
	v_lshlrev_b32_e32 v3, 2, v0
	v_add_f32_e32 v1, v1, v2
	ds_store_b32 v3, v1
	s_waitcnt lgkmcnt(0)
	v_cmpx_eq_u32_e32 0, v0
	s_cbranch_execz .LBB0_2
	v_mov_b32_e32 v8, 0
	s_load_b64 s[0:1], s[0:1], 0x0
	s_ashr_i32 s19, s18, 31
	ds_load_b128 v[0:3], v8
	ds_load_b128 v[4:7], v8 offset:16
	s_lshl_b64 s[2:3], s[18:19], 2
	s_waitcnt lgkmcnt(0)
	s_add_u32 s0, s0, s2
	s_addc_u32 s1, s1, s3
	v_add_f32_e32 v0, v0, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v2
	v_add_f32_e32 v9, v0, v3
	ds_load_b128 v[0:3], v8 offset:32
	v_add_f32_e32 v4, v9, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v4, v4, v5
	v_add_f32_e32 v4, v4, v6
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_f32_e32 v9, v4, v7
	ds_load_b128 v[4:7], v8 offset:48
	s_waitcnt lgkmcnt(1)
	v_add_f32_e32 v0, v9, v0
	v_add_f32_e32 v0, v0, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v2
	v_add_f32_e32 v0, v0, v3
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v4
	v_add_f32_e32 v0, v0, v5
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_f32_e32 v0, v0, v6
	v_add_f32_e32 v0, v0, v7
	global_store_b32 v8, v0, s[0:1]
.LBB0_2:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel r_4_16_16
		.amdhsa_group_segment_fixed_size 64
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 16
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
		.amdhsa_next_free_sgpr 20
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 0
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 11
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
	.size	r_4_16_16, .Lfunc_end0-r_4_16_16

	.set r_4_16_16.num_vgpr, 32
	.set r_4_16_16.num_agpr, 0
	.set r_4_16_16.numbered_sgpr, 20
	.set r_4_16_16.num_named_barrier, 0
	.set r_4_16_16.private_seg_size, 0
	.set r_4_16_16.uses_vcc, 1
	.set r_4_16_16.uses_flat_scratch, 0
	.set r_4_16_16.has_dyn_sized_stack, 0
	.set r_4_16_16.has_recursion, 0
	.set r_4_16_16.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .actual_access:  write_only
        .address_space:  generic
        .name:           data0
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  generic
        .name:           data1
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 64
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .max_flat_workgroup_size: 16
    .name:           r_4_16_16
    .private_segment_fixed_size: 0
    .sgpr_count:     22
    .sgpr_spill_count: 0
    .symbol:         r_4_16_16.kd
    .uses_dynamic_stack: false
    .vgpr_count:     32
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 0
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
