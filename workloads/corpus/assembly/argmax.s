; Made by `cargo run -p wavesim-corpus --example store` from source 75ccc37d6321317d
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	argmax
	.globl	argmax
	.p2align	8
	.type	argmax,@function
argmax:
	s_clause 0x1
	s_load_b32 s4, s[0:1], 0x10
	s_load_b64 s[2:3], s[0:1], 0x0
	v_lshl_or_b32 v1, s15, 6, v0
	v_dual_mov_b32 v4, 0 :: v_dual_and_b32 v3, 31, v0
	v_mov_b32_e32 v5, 0xff800000
	s_mov_b32 s5, exec_lo
	s_delay_alu instid0(VALU_DEP_3)
	v_lshrrev_b32_e32 v2, 5, v1
	s_waitcnt lgkmcnt(0)
	v_cmpx_gt_u32_e64 s4, v3
	s_cbranch_execz .LBB0_4
	s_load_b64 s[0:1], s[0:1], 0x8
	v_mul_lo_u32 v6, s4, v2
	v_dual_mov_b32 v5, 0xff800000 :: v_dual_mov_b32 v4, 0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v7, v3
	s_mov_b32 s6, 0
	.p2align	6
.LBB0_2:
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_e32 v0, v6, v7
	v_lshlrev_b64 v[8:9], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v8, vcc_lo, s0, v8
	v_add_co_ci_u32_e64 v9, null, s1, v9, vcc_lo
	global_load_b32 v0, v[8:9], off
	s_waitcnt vmcnt(0)
	v_cmp_gt_f32_e32 vcc_lo, v0, v5
	v_dual_cndmask_b32 v5, v5, v0 :: v_dual_cndmask_b32 v4, v4, v7
	v_add_nc_u32_e32 v7, 32, v7
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_cmp_le_u32_e32 vcc_lo, s4, v7
	s_or_b32 s6, vcc_lo, s6
	s_and_not1_b32 exec_lo, exec_lo, s6
	s_cbranch_execnz .LBB0_2
	s_or_b32 exec_lo, exec_lo, s6
.LBB0_4:
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	s_or_b32 exec_lo, exec_lo, s5
	v_lshlrev_b32_e32 v0, 2, v3
	s_mov_b32 s4, exec_lo
	v_xor_b32_e32 v1, 64, v0
	ds_bpermute_b32 v6, v1, v5
	ds_bpermute_b32 v1, v1, v4
	s_waitcnt lgkmcnt(1)
	v_cmp_lt_f32_e64 s1, v5, v6
	v_cmpx_nlt_f32_e32 v5, v6
	s_cbranch_execz .LBB0_6
	v_cmp_eq_f32_e32 vcc_lo, v5, v6
	s_waitcnt lgkmcnt(0)
	v_cmp_lt_u32_e64 s0, v1, v4
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s0, s0, exec_lo
	s_or_b32 s1, s1, s0
.LBB0_6:
	s_or_b32 exec_lo, exec_lo, s4
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_8
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v5, v6 :: v_dual_mov_b32 v4, v1
.LBB0_8:
	s_or_b32 exec_lo, exec_lo, s0
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v1, 32, v0
	s_mov_b32 s4, exec_lo
	ds_bpermute_b32 v6, v1, v5
	ds_bpermute_b32 v1, v1, v4
	s_waitcnt lgkmcnt(1)
	v_cmp_lt_f32_e64 s1, v5, v6
	v_cmpx_nlt_f32_e32 v5, v6
	s_cbranch_execz .LBB0_10
	v_cmp_eq_f32_e32 vcc_lo, v5, v6
	s_waitcnt lgkmcnt(0)
	v_cmp_lt_u32_e64 s0, v1, v4
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s0, s0, exec_lo
	s_or_b32 s1, s1, s0
.LBB0_10:
	s_or_b32 exec_lo, exec_lo, s4
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_12
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v5, v6 :: v_dual_mov_b32 v4, v1
.LBB0_12:
	s_or_b32 exec_lo, exec_lo, s0
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v1, 16, v0
	s_mov_b32 s4, exec_lo
	ds_bpermute_b32 v6, v1, v5
	ds_bpermute_b32 v1, v1, v4
	s_waitcnt lgkmcnt(1)
	v_cmp_lt_f32_e64 s1, v5, v6
	v_cmpx_nlt_f32_e32 v5, v6
	s_cbranch_execz .LBB0_14
	v_cmp_eq_f32_e32 vcc_lo, v5, v6
	s_waitcnt lgkmcnt(0)
	v_cmp_lt_u32_e64 s0, v1, v4
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s0, s0, exec_lo
	s_or_b32 s1, s1, s0
.LBB0_14:
	s_or_b32 exec_lo, exec_lo, s4
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_16
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v5, v6 :: v_dual_mov_b32 v4, v1
.LBB0_16:
	s_or_b32 exec_lo, exec_lo, s0
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v1, 8, v0
	s_mov_b32 s4, exec_lo
	ds_bpermute_b32 v6, v1, v5
	ds_bpermute_b32 v1, v1, v4
	s_waitcnt lgkmcnt(1)
	v_cmp_lt_f32_e64 s1, v5, v6
	v_cmpx_nlt_f32_e32 v5, v6
	s_cbranch_execz .LBB0_18
	v_cmp_eq_f32_e32 vcc_lo, v5, v6
	s_waitcnt lgkmcnt(0)
	v_cmp_lt_u32_e64 s0, v1, v4
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s0, s0, exec_lo
	s_or_b32 s1, s1, s0
.LBB0_18:
	s_or_b32 exec_lo, exec_lo, s4
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_20
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v5, v6 :: v_dual_mov_b32 v4, v1
.LBB0_20:
	s_or_b32 exec_lo, exec_lo, s0
	v_xor_b32_e32 v0, 4, v0
	s_mov_b32 s4, exec_lo
	s_waitcnt lgkmcnt(0)
	ds_bpermute_b32 v1, v0, v5
	ds_bpermute_b32 v0, v0, v4
	s_waitcnt lgkmcnt(1)
	v_cmp_lt_f32_e64 s1, v5, v1
	v_cmpx_nlt_f32_e32 v5, v1
	s_cbranch_execz .LBB0_22
	v_cmp_eq_f32_e32 vcc_lo, v5, v1
	s_waitcnt lgkmcnt(0)
	v_cmp_lt_u32_e64 s0, v0, v4
	s_and_not1_b32 s1, s1, exec_lo
	s_and_b32 s0, vcc_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_and_b32 s0, s0, exec_lo
	s_or_b32 s1, s1, s0
.LBB0_22:
	s_or_b32 exec_lo, exec_lo, s4
	s_and_saveexec_b32 s0, s1
	s_cbranch_execz .LBB0_24
	s_waitcnt lgkmcnt(0)
	v_mov_b32_e32 v4, v0
.LBB0_24:
	s_or_b32 exec_lo, exec_lo, s0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_mov_b32 s0, exec_lo
	v_cmpx_eq_u32_e32 0, v3
	s_cbranch_execz .LBB0_26
	s_waitcnt lgkmcnt(0)
	v_lshlrev_b32_e32 v0, 2, v2
	global_store_b32 v0, v4, s[2:3]
.LBB0_26:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel argmax
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 20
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
		.amdhsa_next_free_vgpr 10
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
		.amdhsa_inst_pref_size 7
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
	.size	argmax, .Lfunc_end0-argmax

	.set argmax.num_vgpr, 10
	.set argmax.num_agpr, 0
	.set argmax.numbered_sgpr, 16
	.set argmax.num_named_barrier, 0
	.set argmax.private_seg_size, 0
	.set argmax.uses_vcc, 1
	.set argmax.uses_flat_scratch, 0
	.set argmax.has_dyn_sized_stack, 0
	.set argmax.has_recursion, 0
	.set argmax.has_indirect_call, 0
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
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .name:           columns
        .offset:         16
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 64
    .name:           argmax
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         argmax.kd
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
