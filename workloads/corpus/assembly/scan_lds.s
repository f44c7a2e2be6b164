; Made by `cargo run -p wavesim-corpus --example store` from source 4683827bef5ebfda
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	scan_lds
	.globl	scan_lds
	.p2align	8
	.type	scan_lds,@function
scan_lds:
	s_load_b64 s[2:3], s[0:1], 0x8
	v_mov_b32_e32 v4, 0
	v_lshl_or_b32 v3, s15, 8, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[1:2], 2, v[3:4]
	v_or_b32_e32 v3, 0x80, v3
	v_lshlrev_b64 v[3:4], 2, v[3:4]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v5, vcc_lo, s2, v1
	v_add_co_ci_u32_e64 v6, null, s3, v2, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v7, vcc_lo, s2, v3
	v_add_co_ci_u32_e64 v8, null, s3, v4, vcc_lo
	s_clause 0x1
	global_load_b32 v9, v[5:6], off
	global_load_b32 v7, v[7:8], off
	v_lshlrev_b32_e32 v5, 2, v0
	v_cmp_gt_u32_e32 vcc_lo, 0x80, v0
	s_delay_alu instid0(VALU_DEP_2)
	v_lshl_add_u32 v6, v0, 2, v5
	s_waitcnt vmcnt(0)
	ds_store_2addr_stride64_b32 v5, v9, v7 offset1:2
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s2, vcc_lo
	s_cbranch_execz .LBB0_2
	ds_load_2addr_b32 v[7:8], v6 offset1:1
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v7, v8, v7
	ds_store_b32 v6, v7 offset:4
.LBB0_2:
	s_or_b32 exec_lo, exec_lo, s2
	v_lshl_add_u32 v11, v0, 1, 2
	v_cmp_gt_u32_e64 s2, 64, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v7, 1, v11
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v7, 2, v7
	s_and_saveexec_b32 s3, s2
	s_cbranch_execz .LBB0_4
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v8, -12, v7
	v_add_nc_u32_e32 v9, -4, v7
	ds_load_b32 v8, v8
	ds_load_b32 v10, v9
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v8, v10, v8
	ds_store_b32 v9, v8
.LBB0_4:
	s_or_b32 exec_lo, exec_lo, s3
	v_lshlrev_b32_e32 v8, 2, v11
	v_cmp_gt_u32_e64 s3, 32, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v8, 2, v8
	s_and_saveexec_b32 s4, s3
	s_cbranch_execz .LBB0_6
	s_delay_alu instid0(VALU_DEP_1)
	v_subrev_nc_u32_e32 v9, 20, v8
	v_add_nc_u32_e32 v10, -4, v8
	ds_load_b32 v9, v9
	ds_load_b32 v12, v10
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v9, v12, v9
	ds_store_b32 v10, v9
.LBB0_6:
	s_or_b32 exec_lo, exec_lo, s4
	v_lshlrev_b32_e32 v9, 3, v11
	v_cmp_gt_u32_e64 s4, 16, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v9, 2, v9
	s_and_saveexec_b32 s5, s4
	s_cbranch_execz .LBB0_8
	s_delay_alu instid0(VALU_DEP_1)
	v_subrev_nc_u32_e32 v10, 36, v9
	v_add_nc_u32_e32 v12, -4, v9
	ds_load_b32 v10, v10
	ds_load_b32 v13, v12
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v10, v13, v10
	ds_store_b32 v12, v10
.LBB0_8:
	s_or_b32 exec_lo, exec_lo, s5
	v_lshlrev_b32_e32 v10, 4, v11
	v_cmp_gt_u32_e64 s5, 8, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v10, 2, v10
	s_and_saveexec_b32 s6, s5
	s_cbranch_execz .LBB0_10
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v12, 0xffffffbc, v10
	v_add_nc_u32_e32 v13, -4, v10
	ds_load_b32 v12, v12
	ds_load_b32 v14, v13
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v12, v14, v12
	ds_store_b32 v13, v12
.LBB0_10:
	s_or_b32 exec_lo, exec_lo, s6
	v_lshlrev_b32_e32 v12, 5, v11
	v_cmp_gt_u32_e64 s6, 4, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v12, 2, v12
	s_and_saveexec_b32 s7, s6
	s_cbranch_execz .LBB0_12
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v13, 0xffffff7c, v12
	v_add_nc_u32_e32 v14, -4, v12
	ds_load_b32 v13, v13
	ds_load_b32 v15, v14
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v13, v15, v13
	ds_store_b32 v14, v13
.LBB0_12:
	s_or_b32 exec_lo, exec_lo, s7
	v_lshlrev_b32_e32 v11, 6, v11
	v_cmp_gt_u32_e64 s7, 2, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_lshlrev_b32_e32 v11, 2, v11
	s_and_saveexec_b32 s8, s7
	s_cbranch_execz .LBB0_14
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v13, 0xfffffefc, v11
	v_add_nc_u32_e32 v14, -4, v11
	ds_load_b32 v13, v13
	ds_load_b32 v15, v14
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v13, v15, v13
	ds_store_b32 v14, v13
.LBB0_14:
	s_or_b32 exec_lo, exec_lo, s8
	v_cmp_eq_u32_e64 s8, 0, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s9, s8
	s_cbranch_execz .LBB0_16
	v_mov_b32_e32 v0, 0
	ds_load_2addr_b32 v[13:14], v0 offset0:127 offset1:255
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v13, v14, v13
	ds_store_b32 v0, v13 offset:1020
.LBB0_16:
	s_or_b32 exec_lo, exec_lo, s9
	s_and_saveexec_b32 s9, s8
	v_mov_b32_e32 v0, 0
	ds_store_b32 v0, v0 offset:1020
	s_or_b32 exec_lo, exec_lo, s9
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s9, s8
	s_cbranch_execz .LBB0_20
	v_mov_b32_e32 v0, 0
	ds_load_2addr_b32 v[13:14], v0 offset0:127 offset1:255
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v13, v14, v13
	ds_store_2addr_b32 v0, v14, v13 offset0:127 offset1:255
.LBB0_20:
	s_or_b32 exec_lo, exec_lo, s9
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s8, s7
	s_cbranch_execz .LBB0_22
	v_add_nc_u32_e32 v0, 0xfffffefc, v11
	v_add_nc_u32_e32 v11, -4, v11
	ds_load_b32 v13, v0
	ds_load_b32 v14, v11
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v13, v14, v13
	ds_store_b32 v0, v14
	ds_store_b32 v11, v13
.LBB0_22:
	s_or_b32 exec_lo, exec_lo, s8
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s7, s6
	s_cbranch_execz .LBB0_24
	v_add_nc_u32_e32 v0, 0xffffff7c, v12
	v_add_nc_u32_e32 v11, -4, v12
	ds_load_b32 v12, v0
	ds_load_b32 v13, v11
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v12, v13, v12
	ds_store_b32 v0, v13
	ds_store_b32 v11, v12
.LBB0_24:
	s_or_b32 exec_lo, exec_lo, s7
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s6, s5
	s_cbranch_execz .LBB0_26
	v_add_nc_u32_e32 v0, 0xffffffbc, v10
	v_add_nc_u32_e32 v10, -4, v10
	ds_load_b32 v11, v0
	ds_load_b32 v12, v10
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v11, v12, v11
	ds_store_b32 v0, v12
	ds_store_b32 v10, v11
.LBB0_26:
	s_or_b32 exec_lo, exec_lo, s6
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s5, s4
	s_cbranch_execz .LBB0_28
	v_subrev_nc_u32_e32 v0, 36, v9
	v_add_nc_u32_e32 v9, -4, v9
	ds_load_b32 v10, v0
	ds_load_b32 v11, v9
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v10, v11, v10
	ds_store_b32 v0, v11
	ds_store_b32 v9, v10
.LBB0_28:
	s_or_b32 exec_lo, exec_lo, s5
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s4, s3
	s_cbranch_execz .LBB0_30
	v_subrev_nc_u32_e32 v0, 20, v8
	v_add_nc_u32_e32 v8, -4, v8
	ds_load_b32 v9, v0
	ds_load_b32 v10, v8
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v9, v10, v9
	ds_store_b32 v0, v10
	ds_store_b32 v8, v9
.LBB0_30:
	s_or_b32 exec_lo, exec_lo, s4
	s_load_b64 s[0:1], s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s3, s2
	s_cbranch_execz .LBB0_32
	v_add_nc_u32_e32 v0, -12, v7
	v_add_nc_u32_e32 v7, -4, v7
	ds_load_b32 v8, v0
	ds_load_b32 v9, v7
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v8, v9, v8
	ds_store_b32 v0, v9
	ds_store_b32 v7, v8
.LBB0_32:
	s_or_b32 exec_lo, exec_lo, s3
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s2, vcc_lo
	s_cbranch_execz .LBB0_34
	ds_load_2addr_b32 v[7:8], v6 offset1:1
	s_waitcnt lgkmcnt(0)
	v_add_nc_u32_e32 v0, v8, v7
	ds_store_2addr_b32 v6, v8, v0 offset1:1
.LBB0_34:
	s_or_b32 exec_lo, exec_lo, s2
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	ds_load_2addr_stride64_b32 v[5:6], v5 offset1:2
	v_add_co_u32 v0, vcc_lo, s0, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s1, v2, vcc_lo
	v_add_co_u32 v2, vcc_lo, s0, v3
	v_add_co_ci_u32_e64 v3, null, s1, v4, vcc_lo
	s_waitcnt lgkmcnt(0)
	s_clause 0x1
	global_store_b32 v[0:1], v5, off
	global_store_b32 v[2:3], v6, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel scan_lds
		.amdhsa_group_segment_fixed_size 1024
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
		.amdhsa_next_free_vgpr 16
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
	.size	scan_lds, .Lfunc_end0-scan_lds

	.set scan_lds.num_vgpr, 16
	.set scan_lds.num_agpr, 0
	.set scan_lds.numbered_sgpr, 16
	.set scan_lds.num_named_barrier, 0
	.set scan_lds.private_seg_size, 0
	.set scan_lds.uses_vcc, 1
	.set scan_lds.uses_flat_scratch, 0
	.set scan_lds.has_dyn_sized_stack, 0
	.set scan_lds.has_recursion, 0
	.set scan_lds.has_indirect_call, 0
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
        .name:           out
        .offset:         0
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           x
        .offset:         8
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 1024
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 128
    .name:           scan_lds
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         scan_lds.kd
    .uses_dynamic_stack: false
    .vgpr_count:     16
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
