; Made by `cargo run -p wavesim-corpus --example store` from source d55b05e31b4607be
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	interpreter
	.globl	interpreter
	.p2align	8
	.type	interpreter,@function
interpreter:
	s_load_b128 s[0:3], s[0:1], 0x0
	v_lshlrev_b32_e32 v1, 4, v0
	v_mov_b32_e32 v3, 0
	s_mov_b32 s4, 0
	s_delay_alu instid0(VALU_DEP_2)
	v_lshl_or_b32 v2, s15, 10, v1
	v_mov_b32_e32 v1, 1
	s_branch .LBB0_4
.LBB0_1:
	s_or_b32 exec_lo, exec_lo, s8
.LBB0_2:
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b32 exec_lo, exec_lo, s7
	v_mov_b32_e32 v7, v3
	s_or_b32 s5, s5, exec_lo
.LBB0_3:
	s_or_b32 exec_lo, exec_lo, s6
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(SALU_CYCLE_1)
	v_cmp_lt_u32_e32 vcc_lo, 14, v7
	s_xor_b32 s5, s5, -1
	v_add_nc_u32_e32 v3, 1, v7
	s_or_b32 s5, s5, vcc_lo
	s_and_b32 s5, exec_lo, s5
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_or_b32 s4, s5, s4
	s_and_not1_b32 exec_lo, exec_lo, s4
	s_cbranch_execz .LBB0_30
.LBB0_4:
	s_delay_alu instid0(VALU_DEP_2)
	v_or_b32_e32 v4, v3, v2
	s_mov_b32 s6, exec_lo
	s_waitcnt lgkmcnt(0)
	global_load_d16_u8 v5, v4, s[2:3]
	s_waitcnt vmcnt(0)
	v_and_b32_e32 v6, 7, v5
	v_bfe_u32 v4, v5, 3, 5
	s_delay_alu instid0(VALU_DEP_2)
	v_cmpx_lt_i32_e32 3, v6
	s_xor_b32 s6, exec_lo, s6
	s_cbranch_execz .LBB0_18
	s_mov_b32 s7, exec_lo
	v_cmpx_lt_i32_e32 5, v6
	s_xor_b32 s7, exec_lo, s7
	s_cbranch_execz .LBB0_11
	s_mov_b32 s8, exec_lo
	v_cmpx_lt_i32_e32 6, v6
	s_xor_b32 s8, exec_lo, s8
	v_and_b16 v4.l, 0xff, v5.l
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_lt_u16_e64 s5, 63, v4.l
	s_and_not1_saveexec_b32 s8, s8
	v_sub_nc_u32_e32 v1, 0, v1
	s_delay_alu instid0(VALU_DEP_2)
	s_or_b32 s5, s5, exec_lo
	s_or_b32 exec_lo, exec_lo, s8
.LBB0_11:
	s_and_not1_saveexec_b32 s7, s7
	s_cbranch_execz .LBB0_17
	s_mov_b32 s8, exec_lo
	v_cmpx_lt_i32_e32 4, v6
	s_xor_b32 s8, exec_lo, s8
	v_lshrrev_b32_e32 v4, 31, v1
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v3, v4, v3
	s_and_not1_saveexec_b32 s8, s8
	v_lshlrev_b32_e32 v4, 4, v4
	s_delay_alu instid0(VALU_DEP_1)
	v_xor_b32_e32 v1, v4, v1
	s_or_b32 exec_lo, exec_lo, s8
	s_delay_alu instid0(SALU_CYCLE_1)
	s_or_b32 s5, s5, exec_lo
.LBB0_17:
	s_or_b32 exec_lo, exec_lo, s7
	v_mov_b32_e32 v7, v3
.LBB0_18:
	s_and_not1_saveexec_b32 s6, s6
	s_cbranch_execz .LBB0_3
	s_mov_b32 s7, exec_lo
	v_cmpx_lt_i32_e32 1, v6
	s_xor_b32 s7, exec_lo, s7
	s_cbranch_execz .LBB0_25
	s_mov_b32 s8, exec_lo
	v_cmpx_lt_i32_e32 2, v6
	s_xor_b32 s8, exec_lo, s8
	s_cbranch_execz .LBB0_22
	v_add_nc_u32_e32 v5, 1, v4
	v_not_b32_e32 v4, v4
	v_sub_nc_u32_e32 v7, 0, v1
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cvt_f32_ubyte0_e32 v6, v5
	v_max_i32_e32 v7, v7, v1
	v_ashrrev_i32_e32 v1, 31, v1
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_rcp_iflag_f32_e32 v6, v6
	s_waitcnt_depctr depctr_va_vdst(0)
	v_mul_f32_e32 v6, 0x4f7ffffe, v6
	v_cvt_u32_f32_e32 v6, v6
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_lo_u32 v4, v4, v6
	v_mul_hi_u32 v4, v6, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v4, v6, v4
	v_mul_hi_u32 v4, v7, v4
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_lo_u32 v6, v4, v5
	v_sub_nc_u32_e32 v6, v7, v6
	v_add_nc_u32_e32 v7, 1, v4
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_sub_nc_u32_e32 v8, v6, v5
	v_cmp_ge_u32_e32 vcc_lo, v6, v5
	v_cndmask_b32_e32 v4, v4, v7, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v6, v6, v8, vcc_lo
	v_add_nc_u32_e32 v7, 1, v4
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cmp_ge_u32_e32 vcc_lo, v6, v5
	v_cndmask_b32_e32 v4, v4, v7, vcc_lo
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_xor_b32_e32 v4, v4, v1
	v_sub_nc_u32_e32 v1, v4, v1
.LBB0_22:
	s_and_not1_saveexec_b32 s8, s8
	s_cbranch_execz .LBB0_24
	v_and_b32_e32 v4, 0xff, v5
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshrrev_b32_e32 v5, 3, v4
	v_mul_lo_u16 v4.l, 0x56, v5.l
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshrrev_b16 v4.l, 8, v4.l
	v_mul_lo_u16 v4.l, v4.l, 3
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_sub_nc_u16 v4.l, v5.l, v4.l
	v_add_nc_u16 v4.l, v4.l, 1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v4, 0xff, v4
	v_mul_lo_u32 v1, v1, v4
.LBB0_24:
	s_or_b32 exec_lo, exec_lo, s8
.LBB0_25:
	s_and_not1_saveexec_b32 s7, s7
	s_cbranch_execz .LBB0_2
	s_mov_b32 s8, exec_lo
	v_cmpx_ne_u32_e32 1, v6
	s_xor_b32 s8, exec_lo, s8
	s_delay_alu instid0(VALU_DEP_2)
	v_add_nc_u32_e32 v1, v4, v1
	s_and_not1_saveexec_b32 s8, s8
	s_cbranch_execz .LBB0_1
	s_delay_alu instid0(VALU_DEP_1)
	v_mad_i32_i24 v1, v4, -5, v1
	s_branch .LBB0_1
.LBB0_30:
	s_or_b32 exec_lo, exec_lo, s4
	v_lshl_or_b32 v2, s15, 6, v0
	v_mov_b32_e32 v3, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[2:3], 2, v[2:3]
	v_add_co_u32 v2, vcc_lo, s0, v2
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v3, null, s1, v3, vcc_lo
	global_store_b32 v[2:3], v1, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel interpreter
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
		.amdhsa_next_free_vgpr 9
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
		.amdhsa_inst_pref_size 6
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
	.size	interpreter, .Lfunc_end0-interpreter

	.set interpreter.num_vgpr, 9
	.set interpreter.num_agpr, 0
	.set interpreter.numbered_sgpr, 16
	.set interpreter.num_named_barrier, 0
	.set interpreter.private_seg_size, 0
	.set interpreter.uses_vcc, 1
	.set interpreter.uses_flat_scratch, 0
	.set interpreter.has_dyn_sized_stack, 0
	.set interpreter.has_recursion, 0
	.set interpreter.has_indirect_call, 0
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
        .type_name:      'int*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           code
        .offset:         8
        .size:           8
        .type_name:      'uchar*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           interpreter
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         interpreter.kd
    .uses_dynamic_stack: false
    .vgpr_count:     9
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
