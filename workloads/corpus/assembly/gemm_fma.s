; Made by `cargo run -p wavesim-corpus --example store` from source 2e14c626bebcd812
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	gemm_fma
	.globl	gemm_fma
	.p2align	8
	.type	gemm_fma,@function
gemm_fma:
	s_clause 0x1
	s_load_b32 s7, s[0:1], 0x18
	s_load_b64 s[4:5], s[0:1], 0x0
	v_and_b32_e32 v4, 0x3ff, v0
	s_lshl_b32 s6, s14, 4
	s_mov_b32 s8, 0
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s7, 0
	s_cbranch_scc1 .LBB0_3
	v_bfe_u32 v0, v0, 10, 10
	s_load_b128 s[0:3], s[0:1], 0x8
	v_lshlrev_b32_e32 v2, 2, v4
	s_lshl_b32 s9, s7, 4
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_dual_mov_b32 v6, 0 :: v_dual_lshlrev_b32 v7, 6, v0
	v_lshl_or_b32 v1, s15, 4, v0
	v_mul_lo_u32 v3, v0, s7
	v_mul_lo_u32 v5, s7, v1
	v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v8, 0x400, v2
	v_add_nc_u32_e32 v9, v7, v2
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add3_u32 v2, v4, v3, s6
	v_add_nc_u32_e32 v10, v4, v5
.LBB0_2:
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_dual_mov_b32 v3, v1 :: v_dual_add_nc_u32 v0, s8, v10
	s_add_i32 s8, s8, 16
	s_cmp_lt_u32 s8, s7
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_lshlrev_b64 v[11:12], 2, v[0:1]
	v_lshlrev_b64 v[13:14], 2, v[2:3]
	v_add_nc_u32_e32 v2, s9, v2
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v11, vcc_lo, s0, v11
	v_add_co_ci_u32_e64 v12, null, s1, v12, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v13, vcc_lo, s2, v13
	v_add_co_ci_u32_e64 v14, null, s3, v14, vcc_lo
	global_load_b32 v0, v[11:12], off
	global_load_b32 v3, v[13:14], off
	s_waitcnt vmcnt(0)
	ds_store_2addr_stride64_b32 v9, v0, v3 offset1:4
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	ds_load_2addr_b32 v[11:12], v8 offset1:16
	ds_load_2addr_b32 v[13:14], v8 offset0:32 offset1:48
	ds_load_2addr_b32 v[15:16], v8 offset0:64 offset1:80
	ds_load_2addr_b32 v[17:18], v7 offset1:1
	ds_load_2addr_b32 v[19:20], v7 offset0:2 offset1:3
	ds_load_2addr_b32 v[21:22], v7 offset0:4 offset1:5
	ds_load_2addr_b32 v[23:24], v7 offset0:6 offset1:7
	ds_load_2addr_b32 v[25:26], v8 offset0:96 offset1:112
	ds_load_2addr_b32 v[27:28], v8 offset0:128 offset1:144
	ds_load_2addr_b32 v[29:30], v8 offset0:160 offset1:176
	ds_load_2addr_b32 v[31:32], v8 offset0:192 offset1:208
	ds_load_2addr_b32 v[33:34], v7 offset0:8 offset1:9
	ds_load_2addr_b32 v[35:36], v7 offset0:10 offset1:11
	ds_load_2addr_b32 v[37:38], v7 offset0:12 offset1:13
	ds_load_2addr_b32 v[39:40], v7 offset0:14 offset1:15
	ds_load_2addr_b32 v[41:42], v8 offset0:224 offset1:240
	s_waitcnt lgkmcnt(12)
	v_fmac_f32_e32 v6, v17, v11
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v18, v12
	s_waitcnt lgkmcnt(11)
	v_fmac_f32_e32 v6, v19, v13
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v20, v14
	s_waitcnt lgkmcnt(10)
	v_fmac_f32_e32 v6, v21, v15
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v22, v16
	s_waitcnt lgkmcnt(8)
	v_fmac_f32_e32 v6, v23, v25
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v24, v26
	s_waitcnt lgkmcnt(4)
	v_fmac_f32_e32 v6, v33, v27
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v34, v28
	s_waitcnt lgkmcnt(3)
	v_fmac_f32_e32 v6, v35, v29
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v36, v30
	s_waitcnt lgkmcnt(2)
	v_fmac_f32_e32 v6, v37, v31
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v6, v38, v32
	s_waitcnt lgkmcnt(0)
	v_fmac_f32_e32 v6, v39, v41
	s_delay_alu instid0(VALU_DEP_1)
	v_fmac_f32_e32 v6, v40, v42
	s_barrier
	buffer_gl0_inv
	s_cbranch_scc1 .LBB0_2
	s_branch .LBB0_4
.LBB0_3:
	v_dual_mov_b32 v5, 0 :: v_dual_mov_b32 v6, 0
.LBB0_4:
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add3_u32 v0, s6, v4, v5
	v_mov_b32_e32 v1, 0
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v0, vcc_lo, s4, v0
	v_add_co_ci_u32_e64 v1, null, s5, v1, vcc_lo
	global_store_b32 v[0:1], v6, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel gemm_fma
		.amdhsa_group_segment_fixed_size 2048
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_count 14
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 1
		.amdhsa_next_free_vgpr 43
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
		.amdhsa_inst_pref_size 5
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
	.size	gemm_fma, .Lfunc_end0-gemm_fma

	.set gemm_fma.num_vgpr, 43
	.set gemm_fma.num_agpr, 0
	.set gemm_fma.numbered_sgpr, 16
	.set gemm_fma.num_named_barrier, 0
	.set gemm_fma.private_seg_size, 0
	.set gemm_fma.uses_vcc, 1
	.set gemm_fma.uses_flat_scratch, 0
	.set gemm_fma.has_dyn_sized_stack, 0
	.set gemm_fma.has_recursion, 0
	.set gemm_fma.has_indirect_call, 0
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
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           b
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .name:           n
        .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 2048
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           gemm_fma
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 16
      - 16
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         gemm_fma.kd
    .uses_dynamic_stack: false
    .vgpr_count:     43
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
