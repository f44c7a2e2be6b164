; Made by `cargo run -p wavesim-corpus --example store` from source dec9fc259f52dc71
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	fft
	.globl	fft
	.p2align	8
	.type	fft,@function
fft:
	s_load_b64 s[2:3], s[0:1], 0x0
	v_cmp_gt_u32_e32 vcc_lo, 0x80, v0
	s_lshl_b32 s6, s15, 7
	s_and_saveexec_b32 s7, vcc_lo
	s_cbranch_execz .LBB0_3
	s_load_b64 s[4:5], s[0:1], 0x8
	v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, v0
	s_mov_b32 s1, 0
	.p2align	6
.LBB0_2:
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v1, s6, v3
	v_add_nc_u32_e32 v6, 64, v3
	v_lshlrev_b64 v[4:5], 3, v[1:2]
	v_bfrev_b32_e32 v1, v3
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_lshrrev_b32_e32 v1, 22, v1
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v4, s0, s4, v4
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v5, null, s5, v5, s0
	v_cmp_lt_u32_e64 s0, 63, v3
	v_mov_b32_e32 v3, v6
	global_load_b64 v[4:5], v[4:5], off
	s_or_b32 s1, s0, s1
	s_waitcnt vmcnt(0)
	ds_store_b64 v1, v[4:5]
	s_and_not1_b32 exec_lo, exec_lo, s1
	s_cbranch_execnz .LBB0_2
.LBB0_3:
	s_or_b32 exec_lo, exec_lo, s7
	v_lshlrev_b32_e32 v1, 1, v0
	s_mov_b32 s0, 1
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB0_4:
	s_add_i32 s1, s0, -1
	v_cvt_f32_u32_e32 v2, s0
	v_and_b32_e32 v3, s1, v0
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	v_rcp_iflag_f32_e32 v6, v2
	v_sub_nc_u32_e32 v2, v1, v3
	v_cvt_f32_ubyte0_e32 v3, v3
	s_lshl_b32 s1, s0, 1
	s_cmp_gt_u32 s0, 63
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dual_mul_f32 v8, -0.5, v3 :: v_dual_lshlrev_b32 v7, 3, v2
	v_lshl_add_u32 v9, s0, 3, v7
	s_mov_b32 s0, s1
	ds_load_b64 v[2:3], v7
	ds_load_b64 v[4:5], v9
	v_mul_f32_e32 v6, v6, v8
	s_delay_alu instid0(VALU_DEP_1)
	v_cos_f32_e32 v8, v6
	v_sin_f32_e32 v6, v6
	s_waitcnt lgkmcnt(0)
	s_waitcnt_depctr depctr_va_vdst(0)
	v_mul_f32_e32 v10, v8, v5
	v_mul_f32_e64 v11, v5, -v6
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_fmac_f32_e32 v10, v4, v6
	v_fmac_f32_e32 v11, v4, v8
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_add_f32 v5, v3, v10 :: v_dual_add_f32 v4, v2, v11
	v_dual_sub_f32 v3, v3, v10 :: v_dual_sub_f32 v2, v2, v11
	ds_store_b64 v7, v[4:5]
	ds_store_b64 v9, v[2:3]
	s_cbranch_scc0 .LBB0_4
	s_set_inst_prefetch_distance 0x2
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_and_saveexec_b32 s0, vcc_lo
	s_cbranch_execz .LBB0_8
	v_dual_mov_b32 v2, 0 :: v_dual_lshlrev_b32 v3, 3, v0
	s_mov_b32 s1, 0
	.p2align	6
.LBB0_7:
	ds_load_b64 v[4:5], v3
	v_add_nc_u32_e32 v8, 64, v0
	v_add_nc_u32_e32 v1, s6, v0
	v_cmp_lt_u32_e32 vcc_lo, 63, v0
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_dual_mov_b32 v0, v8 :: v_dual_add_nc_u32 v3, 0x200, v3
	v_lshlrev_b64 v[6:7], 3, v[1:2]
	s_or_b32 s1, vcc_lo, s1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v6, s0, s2, v6
	v_add_co_ci_u32_e64 v7, null, s3, v7, s0
	s_waitcnt lgkmcnt(0)
	global_store_b64 v[6:7], v[4:5], off
	s_and_not1_b32 exec_lo, exec_lo, s1
	s_cbranch_execnz .LBB0_7
.LBB0_8:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel fft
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
		.amdhsa_next_free_vgpr 12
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
	.size	fft, .Lfunc_end0-fft

	.set fft.num_vgpr, 12
	.set fft.num_agpr, 0
	.set fft.numbered_sgpr, 16
	.set fft.num_named_barrier, 0
	.set fft.private_seg_size, 0
	.set fft.uses_vcc, 1
	.set fft.uses_flat_scratch, 0
	.set fft.has_dyn_sized_stack, 0
	.set fft.has_recursion, 0
	.set fft.has_indirect_call, 0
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
        .type_name:      'float2*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           x
        .offset:         8
        .size:           8
        .type_name:      'float2*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 1024
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           fft
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         fft.kd
    .uses_dynamic_stack: false
    .vgpr_count:     12
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
