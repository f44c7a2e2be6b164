; Made by `cargo run -p wavesim-corpus --example store` from source 792713b947b50d2d
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	stencil3d
	.globl	stencil3d
	.p2align	8
	.type	stencil3d,@function
stencil3d:
	v_lshrrev_b32_e32 v1, 14, v0
	v_lshrrev_b32_e32 v2, 7, v0
	v_and_b32_e32 v0, 0x3ff, v0
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x0
	s_load_b32 s0, s[0:1], 0x10
	v_and_b32_e32 v1, 0xffc0, v1
	v_and_b32_e32 v2, 0x1ff8, v2
	v_lshl_or_b32 v0, s13, 2, v0
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_lshl_or_b32 v1, s15, 8, v1
	v_lshl_or_b32 v2, s14, 5, v2
	s_delay_alu instid0(VALU_DEP_3)
	v_add_nc_u32_e32 v5, -1, v0
	v_add_nc_u32_e32 v7, 1, v0
	v_and_b32_e32 v0, 7, v0
	v_and_b32_e32 v3, 0x1c0, v1
	v_and_b32_e32 v4, 56, v2
	v_add_nc_u32_e32 v6, 56, v2
	v_add_nc_u32_e32 v2, 8, v2
	v_add_nc_u32_e32 v9, 0x1c0, v1
	v_add_nc_u32_e32 v1, 64, v1
	v_or_b32_e32 v8, v3, v4
	v_and_b32_e32 v6, 56, v6
	v_and_b32_e32 v2, 56, v2
	v_and_b32_e32 v9, 0x1c0, v9
	v_and_b32_e32 v1, 0x1c0, v1
	v_and_or_b32 v5, v5, 7, v8
	v_and_or_b32 v7, v7, 7, v8
	v_or3_b32 v6, v3, v6, v0
	v_or3_b32 v2, v3, v2, v0
	v_or3_b32 v1, v4, v1, v0
	v_lshlrev_b32_e32 v5, 2, v5
	v_lshlrev_b32_e32 v7, 2, v7
	v_lshlrev_b32_e32 v6, 2, v6
	v_lshlrev_b32_e32 v2, 2, v2
	s_waitcnt lgkmcnt(0)
	s_clause 0x2
	global_load_b32 v3, v5, s[6:7]
	global_load_b32 v5, v7, s[6:7]
	global_load_b32 v6, v6, s[6:7]
	v_or3_b32 v7, v4, v9, v0
	v_or_b32_e32 v0, v8, v0
	v_lshlrev_b32_e32 v1, 2, v1
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_lshlrev_b32_e32 v7, 2, v7
	v_lshlrev_b32_e32 v0, 2, v0
	s_clause 0x3
	global_load_b32 v2, v2, s[6:7]
	global_load_b32 v4, v7, s[6:7]
	global_load_b32 v1, v1, s[6:7]
	global_load_b32 v7, v0, s[6:7]
	s_waitcnt vmcnt(5)
	v_add_f32_e32 v3, v3, v5
	s_waitcnt vmcnt(4)
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_f32_e32 v3, v3, v6
	s_waitcnt vmcnt(3)
	v_add_f32_e32 v2, v3, v2
	s_waitcnt vmcnt(2)
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_f32_e32 v2, v2, v4
	s_waitcnt vmcnt(1)
	v_add_f32_e32 v1, v2, v1
	s_waitcnt vmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmamk_f32 v1, v7, 0xc0c00000, v1
	v_fmac_f32_e32 v7, s0, v1
	global_store_b32 v0, v7, s[4:5]
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel stencil3d
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 20
		.amdhsa_user_sgpr_count 13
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
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr 10
		.amdhsa_next_free_sgpr 16
		.amdhsa_reserve_vcc 0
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
	.size	stencil3d, .Lfunc_end0-stencil3d

	.set stencil3d.num_vgpr, 10
	.set stencil3d.num_agpr, 0
	.set stencil3d.numbered_sgpr, 16
	.set stencil3d.num_named_barrier, 0
	.set stencil3d.private_seg_size, 0
	.set stencil3d.uses_vcc, 0
	.set stencil3d.uses_flat_scratch, 0
	.set stencil3d.has_dyn_sized_stack, 0
	.set stencil3d.has_recursion, 0
	.set stencil3d.has_indirect_call, 0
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
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           heat
        .offset:         8
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .name:           rate
        .offset:         16
        .size:           4
        .type_name:      float
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           stencil3d
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 4
      - 4
      - 4
    .sgpr_count:     16
    .sgpr_spill_count: 0
    .symbol:         stencil3d.kd
    .uses_dynamic_stack: false
    .vgpr_count:     10
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
