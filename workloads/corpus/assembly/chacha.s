; Made by `cargo run -p wavesim-corpus --example store` from source fafccb1d4b59171c
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	chacha
	.globl	chacha
	.p2align	8
	.type	chacha,@function
chacha:
	s_load_b128 s[8:11], s[0:1], 0x0
	v_lshl_or_b32 v0, s15, 6, v0
	v_dual_mov_b32 v10, 0 :: v_dual_mov_b32 v11, 0x6b206574
	v_dual_mov_b32 v16, 0x79622d32 :: v_dual_mov_b32 v13, 0
	s_delay_alu instid0(VALU_DEP_3)
	v_dual_mov_b32 v17, 0x3320646e :: v_dual_mov_b32 v12, v0
	v_mov_b32_e32 v19, 0
	s_waitcnt lgkmcnt(0)
	s_load_b256 s[0:7], s[10:11], 0x0
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v9, 0x61707865 :: v_dual_mov_b32 v2, s0
	v_dual_mov_b32 v4, s1 :: v_dual_mov_b32 v1, s2
	v_dual_mov_b32 v8, s3 :: v_dual_mov_b32 v3, s4
	v_dual_mov_b32 v5, s5 :: v_dual_mov_b32 v6, s6
	v_dual_mov_b32 v7, s7 :: v_dual_mov_b32 v14, s0
	v_dual_mov_b32 v20, s1 :: v_dual_mov_b32 v23, s2
	v_dual_mov_b32 v24, s3 :: v_dual_mov_b32 v15, s4
	v_dual_mov_b32 v21, s5 :: v_dual_mov_b32 v18, s6
	v_mov_b32_e32 v22, s7
	s_mov_b32 s0, -2
.LBB0_1:
	v_add_nc_u32_e32 v17, v17, v20
	v_add_nc_u32_e32 v16, v16, v23
	v_add_nc_u32_e32 v11, v11, v24
	v_add_nc_u32_e32 v9, v9, v14
	s_add_i32 s0, s0, 2
	v_xor_b32_e32 v10, v17, v10
	v_xor_b32_e32 v13, v16, v13
	v_xor_b32_e32 v19, v11, v19
	v_xor_b32_e32 v12, v9, v12
	s_cmp_lt_u32 s0, 6
	v_alignbit_b32 v10, v10, v10, 16
	v_alignbit_b32 v13, v13, v13, 16
	v_alignbit_b32 v19, v19, v19, 16
	v_alignbit_b32 v12, v12, v12, 16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v21, v10, v21
	v_add_nc_u32_e32 v18, v13, v18
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v22, v19, v22
	v_add_nc_u32_e32 v15, v12, v15
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v20, v21, v20
	v_xor_b32_e32 v23, v18, v23
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v24, v22, v24
	v_xor_b32_e32 v14, v15, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v20, v20, v20, 20
	v_alignbit_b32 v23, v23, v23, 20
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v24, v24, v24, 20
	v_alignbit_b32 v14, v14, v14, 20
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v17, v20, v17
	v_add_nc_u32_e32 v16, v23, v16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v11, v24, v11
	v_add_nc_u32_e32 v9, v14, v9
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v10, v17, v10
	v_xor_b32_e32 v13, v16, v13
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v19, v11, v19
	v_xor_b32_e32 v12, v9, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v10, v10, v10, 24
	v_alignbit_b32 v13, v13, v13, 24
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v19, v19, v19, 24
	v_alignbit_b32 v12, v12, v12, 24
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v21, v10, v21
	v_add_nc_u32_e32 v18, v13, v18
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v22, v19, v22
	v_add_nc_u32_e32 v15, v12, v15
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v20, v21, v20
	v_xor_b32_e32 v23, v18, v23
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v24, v22, v24
	v_xor_b32_e32 v14, v15, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v20, v20, v20, 25
	v_alignbit_b32 v23, v23, v23, 25
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v24, v24, v24, 25
	v_alignbit_b32 v14, v14, v14, 25
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v9, v20, v9
	v_add_nc_u32_e32 v17, v23, v17
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v16, v24, v16
	v_add_nc_u32_e32 v11, v14, v11
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v19, v9, v19
	v_xor_b32_e32 v12, v17, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v10, v16, v10
	v_xor_b32_e32 v13, v11, v13
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v19, v19, v19, 16
	v_alignbit_b32 v12, v12, v12, 16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v10, v10, v10, 16
	v_alignbit_b32 v13, v13, v13, 16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v18, v19, v18
	v_add_nc_u32_e32 v22, v12, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v15, v10, v15
	v_add_nc_u32_e32 v21, v13, v21
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v20, v18, v20
	v_xor_b32_e32 v23, v22, v23
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v24, v15, v24
	v_xor_b32_e32 v14, v21, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v20, v20, v20, 20
	v_alignbit_b32 v23, v23, v23, 20
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v24, v24, v24, 20
	v_alignbit_b32 v14, v14, v14, 20
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v9, v20, v9
	v_add_nc_u32_e32 v17, v23, v17
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v16, v24, v16
	v_add_nc_u32_e32 v11, v14, v11
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v19, v9, v19
	v_xor_b32_e32 v12, v17, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v10, v16, v10
	v_xor_b32_e32 v13, v11, v13
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v19, v19, v19, 24
	v_alignbit_b32 v12, v12, v12, 24
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v10, v10, v10, 24
	v_alignbit_b32 v13, v13, v13, 24
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v18, v19, v18
	v_add_nc_u32_e32 v22, v12, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_nc_u32_e32 v15, v10, v15
	v_add_nc_u32_e32 v21, v13, v21
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v20, v18, v20
	v_xor_b32_e32 v23, v22, v23
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_xor_b32_e32 v24, v15, v24
	v_xor_b32_e32 v14, v21, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v20, v20, v20, 25
	v_alignbit_b32 v23, v23, v23, 25
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_alignbit_b32 v24, v24, v24, 25
	v_alignbit_b32 v14, v14, v14, 25
	s_cbranch_scc1 .LBB0_1
	v_add_nc_u32_e32 v26, 0x79622d32, v16
	v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v30, v23, v1
	v_add_nc_u32_e32 v29, v20, v4
	v_add_nc_u32_e32 v5, v21, v5
	v_add_nc_u32_e32 v16, v12, v0
	v_add_nc_u32_e32 v25, 0x3320646e, v17
	v_lshlrev_b64 v[20:21], 6, v[0:1]
	v_add_nc_u32_e32 v6, v18, v6
	v_add_nc_u32_e32 v19, 0, v19
	v_add_nc_u32_e32 v18, 0, v13
	v_add_nc_u32_e32 v17, 0, v10
	v_add_nc_u32_e32 v7, v22, v7
	v_add_co_u32 v0, vcc_lo, s8, v20
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s9, v21, vcc_lo
	v_add_nc_u32_e32 v4, v15, v3
	v_add_nc_u32_e32 v31, v24, v8
	v_add_nc_u32_e32 v28, v14, v2
	v_add_nc_u32_e32 v27, 0x6b206574, v11
	v_add_nc_u32_e32 v24, 0x61707865, v9
	s_clause 0x3
	global_store_b128 v[0:1], v[16:19], off offset:48
	global_store_b128 v[0:1], v[4:7], off offset:32
	global_store_b128 v[0:1], v[28:31], off offset:16
	global_store_b128 v[0:1], v[24:27], off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel chacha
		.amdhsa_group_segment_fixed_size 0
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
		.amdhsa_inst_pref_size 8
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
	.size	chacha, .Lfunc_end0-chacha

	.set chacha.num_vgpr, 32
	.set chacha.num_agpr, 0
	.set chacha.numbered_sgpr, 16
	.set chacha.num_named_barrier, 0
	.set chacha.private_seg_size, 0
	.set chacha.uses_vcc, 1
	.set chacha.uses_flat_scratch, 0
	.set chacha.has_dyn_sized_stack, 0
	.set chacha.has_recursion, 0
	.set chacha.has_indirect_call, 0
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
        .name:           stream
        .offset:         0
        .size:           8
        .type_name:      'uint16*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           key
        .offset:         8
        .size:           8
        .type_name:      'uint8*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           chacha
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         chacha.kd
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
