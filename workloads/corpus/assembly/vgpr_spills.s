; Made by `cargo run -p wavesim-corpus --example store` from source a9c17f42874b96e5
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	vgpr_spills
	.globl	vgpr_spills
	.p2align	8
	.type	vgpr_spills,@function
vgpr_spills:
	s_load_b64 s[2:3], s[0:1], 0x0
	v_dual_mov_b32 v1, 0 :: v_dual_lshlrev_b32 v0, 5, v0
	s_load_b32 s0, s[0:1], 0x8
	s_mov_b32 s1, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshl_or_b32 v0, s15, 11, v0
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v4, vcc_lo, s2, v0
	v_add_co_ci_u32_e64 v5, null, s3, v1, vcc_lo
	s_cmp_eq_u32 s0, 0
	global_load_b128 v[0:3], v[4:5], off
	s_waitcnt vmcnt(0)
	scratch_store_b128 off, v[0:3], off offset:96
	s_clause 0x2
	global_load_b128 v[16:19], v[4:5], off offset:16
	global_load_b128 v[0:3], v[4:5], off offset:32
	global_load_b128 v[6:9], v[4:5], off offset:48
	s_waitcnt vmcnt(0)
	scratch_store_b128 off, v[6:9], off
	s_clause 0x2
	global_load_b128 v[20:23], v[4:5], off offset:64
	global_load_b128 v[12:15], v[4:5], off offset:80
	global_load_b128 v[8:11], v[4:5], off offset:96
	s_waitcnt vmcnt(0)
	s_clause 0x1
	scratch_store_b128 off, v[8:11], off offset:80
	scratch_store_b64 off, v[4:5], off offset:112
	global_load_b128 v[8:11], v[4:5], off offset:112
	s_waitcnt vmcnt(0)
	s_clause 0x2
	scratch_store_b128 off, v[8:11], off offset:64
	scratch_store_b128 off, v[20:23], off offset:16
	scratch_store_b128 off, v[16:19], off offset:32
	s_cbranch_scc1 .LBB0_4
	v_dual_mov_b32 v23, v15 :: v_dual_mov_b32 v22, v14
	scratch_load_b128 v[8:11], off, off offset:64
	v_dual_mov_b32 v21, v13 :: v_dual_mov_b32 v20, v12
	s_clause 0x1
	scratch_load_b128 v[12:15], off, off offset:80
	scratch_load_b128 v[16:19], off, off offset:96
	scratch_store_b128 off, v[0:3], off offset:48
.LBB0_2:
	s_clause 0x1
	scratch_load_b128 v[0:3], off, off offset:32
	scratch_load_b128 v[4:7], off, off offset:48
	s_waitcnt vmcnt(2)
	v_xad_u32 v16, v17, s1, v16
	v_xad_u32 v17, v18, s1, v17
	v_xad_u32 v18, v19, s1, v18
	s_waitcnt vmcnt(1)
	v_xad_u32 v19, v0, s1, v19
	v_xad_u32 v0, v1, s1, v0
	v_xad_u32 v1, v2, s1, v1
	v_xad_u32 v2, v3, s1, v2
	s_waitcnt vmcnt(0)
	v_xad_u32 v3, v4, s1, v3
	v_xad_u32 v4, v5, s1, v4
	v_xad_u32 v5, v6, s1, v5
	v_xad_u32 v6, v7, s1, v6
	scratch_store_b128 off, v[0:3], off offset:32
	scratch_load_b128 v[0:3], off, off
	s_waitcnt vmcnt(0)
	v_xad_u32 v7, v0, s1, v7
	v_xad_u32 v0, v1, s1, v0
	v_xad_u32 v1, v2, s1, v1
	v_xad_u32 v2, v3, s1, v2
	scratch_store_b128 off, v[4:7], off offset:48
	scratch_load_b128 v[4:7], off, off offset:16
	s_waitcnt vmcnt(0)
	v_xad_u32 v3, v4, s1, v3
	v_xad_u32 v4, v5, s1, v4
	v_xad_u32 v5, v6, s1, v5
	v_xad_u32 v6, v7, s1, v6
	v_xad_u32 v7, v20, s1, v7
	v_xad_u32 v20, v21, s1, v20
	v_xad_u32 v21, v22, s1, v21
	v_xad_u32 v22, v23, s1, v22
	v_xad_u32 v23, v12, s1, v23
	v_xad_u32 v12, v13, s1, v12
	v_xad_u32 v13, v14, s1, v13
	v_xad_u32 v14, v15, s1, v14
	v_xad_u32 v15, v8, s1, v15
	v_xad_u32 v8, v9, s1, v8
	v_xad_u32 v9, v10, s1, v9
	v_xad_u32 v10, v11, s1, v10
	v_xad_u32 v11, v16, s1, v11
	s_add_i32 s1, s1, 1
	s_clause 0x1
	scratch_store_b128 off, v[0:3], off
	scratch_store_b128 off, v[4:7], off offset:16
	s_cmp_lg_u32 s0, s1
	s_cbranch_scc1 .LBB0_2
	s_clause 0x1
	scratch_load_b128 v[4:7], off, off
	scratch_load_b128 v[0:3], off, off offset:48
	s_clause 0x2
	scratch_store_b128 off, v[16:19], off offset:96
	scratch_store_b128 off, v[12:15], off offset:80
	scratch_store_b128 off, v[8:11], off offset:64
	v_dual_mov_b32 v12, v20 :: v_dual_mov_b32 v13, v21
	v_dual_mov_b32 v14, v22 :: v_dual_mov_b32 v15, v23
	s_branch .LBB0_5
.LBB0_4:
	scratch_load_b128 v[4:7], off, off
.LBB0_5:
	s_waitcnt vmcnt(0)
	v_dual_mov_b32 v19, v3 :: v_dual_mov_b32 v18, v2
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_mov_b32 v23, v15 :: v_dual_mov_b32 v22, v14
	v_dual_mov_b32 v17, v1 :: v_dual_mov_b32 v16, v0
	v_dual_mov_b32 v21, v13 :: v_dual_mov_b32 v20, v12
	s_clause 0x2
	scratch_load_b64 v[0:1], off, off offset:112
	scratch_load_b128 v[12:15], off, off offset:96
	scratch_load_b128 v[8:11], off, off offset:80
	s_waitcnt vmcnt(1)
	global_store_b128 v[0:1], v[12:15], off
	v_dual_mov_b32 v13, v1 :: v_dual_mov_b32 v12, v0
	scratch_load_b128 v[0:3], off, off offset:32
	s_waitcnt vmcnt(0)
	s_clause 0x2
	global_store_b128 v[12:13], v[0:3], off offset:16
	global_store_b128 v[12:13], v[16:19], off offset:32
	global_store_b128 v[12:13], v[4:7], off offset:48
	scratch_load_b128 v[0:3], off, off offset:16
	s_waitcnt vmcnt(0)
	s_clause 0x2
	global_store_b128 v[12:13], v[0:3], off offset:64
	global_store_b128 v[12:13], v[20:23], off offset:80
	global_store_b128 v[12:13], v[8:11], off offset:96
	scratch_load_b128 v[0:3], off, off offset:64
	s_waitcnt vmcnt(0)
	global_store_b128 v[12:13], v[0:3], off offset:112
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel vgpr_spills
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 124
		.amdhsa_kernarg_size 12
		.amdhsa_user_sgpr_count 15
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 24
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
	.size	vgpr_spills, .Lfunc_end0-vgpr_spills

	.set vgpr_spills.num_vgpr, 24
	.set vgpr_spills.num_agpr, 0
	.set vgpr_spills.numbered_sgpr, 16
	.set vgpr_spills.num_named_barrier, 0
	.set vgpr_spills.private_seg_size, 124
	.set vgpr_spills.uses_vcc, 1
	.set vgpr_spills.uses_flat_scratch, 1
	.set vgpr_spills.has_dyn_sized_stack, 0
	.set vgpr_spills.has_recursion, 0
	.set vgpr_spills.has_indirect_call, 0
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
        .name:           x
        .offset:         0
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .name:           rounds
        .offset:         8
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 12
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           vgpr_spills
    .private_segment_fixed_size: 124
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         vgpr_spills.kd
    .uses_dynamic_stack: false
    .vgpr_count:     24
    .vgpr_spill_count: 58
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
