; Made by `cargo run -p wavesim-corpus --example store` from source efd2af5d71806530
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	dequantize_fp4
	.globl	dequantize_fp4
	.p2align	8
	.type	dequantize_fp4,@function
dequantize_fp4:
	s_load_b128 s[4:7], s[0:1], 0x8
	v_lshl_or_b32 v2, s15, 6, v0
	v_mov_b16_e32 v3.h, 0
	s_getpc_b64 s[2:3]
	s_add_u32 s2, s2, MAGNITUDES@rel32@lo+4
	s_addc_u32 s3, s3, MAGNITUDES@rel32@hi+12
	s_load_b64 s[0:1], s[0:1], 0x0
	v_lshrrev_b32_e32 v4, 2, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_and_b32_e32 v4, 0x3ffffffc, v4
	s_waitcnt lgkmcnt(0)
	global_load_d16_u8 v1, v2, s[4:5]
	s_waitcnt vmcnt(0)
	v_and_b16 v3.l, v1.l, 7
	v_lshrrev_b16 v0.l, 4, v1.l
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_lshlrev_b32_e32 v5, 2, v3
	v_and_b16 v3.l, v0.l, 7
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v0, 2, v3
	v_bfe_i32 v3, v1, 0, 8
	s_clause 0x1
	global_load_b32 v5, v5, s[2:3]
	global_load_b32 v6, v0, s[2:3]
	v_and_b16 v0.l, v1.l, 8
	v_mov_b16_e32 v1.l, v3.l
	v_mov_b32_e32 v3, 0
	global_load_b32 v4, v4, s[6:7]
	v_cmp_eq_u16_e32 vcc_lo, 0, v0.l
	s_waitcnt vmcnt(0)
	v_cndmask_b32_e64 v7, -v4, v4, vcc_lo
	v_cmp_gt_i16_e32 vcc_lo, 0, v1.l
	v_lshlrev_b64 v[0:1], 2, v[2:3]
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_fma_mixlo_f16 v2, v5, v7, 0
	v_cndmask_b32_e64 v4, v4, -v4, vcc_lo
	v_add_co_u32 v0, vcc_lo, s0, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_co_ci_u32_e64 v1, null, s1, v1, vcc_lo
	v_fma_mixhi_f16 v2, v4, v6, 0
	global_store_b32 v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel dequantize_fp4
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 24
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
		.amdhsa_next_free_vgpr 8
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
		.amdhsa_inst_pref_size 3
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
	.size	dequantize_fp4, .Lfunc_end0-dequantize_fp4

	.set dequantize_fp4.num_vgpr, 8
	.set dequantize_fp4.num_agpr, 0
	.set dequantize_fp4.numbered_sgpr, 16
	.set dequantize_fp4.num_named_barrier, 0
	.set dequantize_fp4.private_seg_size, 0
	.set dequantize_fp4.uses_vcc, 1
	.set dequantize_fp4.uses_flat_scratch, 0
	.set dequantize_fp4.has_dyn_sized_stack, 0
	.set dequantize_fp4.has_recursion, 0
	.set dequantize_fp4.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.type	MAGNITUDES,@object
	.section	.rodata.cst32,"aM",@progbits,32
	.p2align	2, 0x0
MAGNITUDES:
	.long	0x00000000
	.long	0x3f000000
	.long	0x3f800000
	.long	0x3fc00000
	.long	0x40000000
	.long	0x40400000
	.long	0x40800000
	.long	0x40c00000
	.size	MAGNITUDES, 32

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
        .type_name:      'half2*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           codes
        .offset:         8
        .size:           8
        .type_name:      'uchar*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           scales
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 24
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           dequantize_fp4
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         dequantize_fp4.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
