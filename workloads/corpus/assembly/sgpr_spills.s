; Made by `cargo run -p wavesim-corpus --example store` from source a0bff1ff36dbb4ba
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	sgpr_spills
	.globl	sgpr_spills
	.p2align	8
	.type	sgpr_spills,@function
sgpr_spills:
	s_clause 0x1
	s_load_b64 s[2:3], s[0:1], 0x0
	s_load_b32 s17, s[0:1], 0x10
	v_mov_b32_e32 v1, 0
	v_lshl_or_b32 v0, s15, 6, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v0, vcc_lo, s2, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s3, v1, vcc_lo
	s_cmp_eq_u32 s17, 0
	global_load_b32 v2, v[0:1], off
	s_cbranch_scc1 .LBB0_3
	s_load_b64 s[18:19], s[0:1], 0x8
	s_waitcnt lgkmcnt(0)
	s_load_b512 s[0:15], s[18:19], 0x0
	s_waitcnt lgkmcnt(0)
	s_mov_b32 s16, s1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	v_writelane_b32 v8, s16, 0
	v_writelane_b32 v8, s17, 1
	s_mov_b32 s16, s3
	v_writelane_b32 v8, s16, 2
	v_writelane_b32 v8, s17, 3
	s_mov_b32 s16, s5
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	v_writelane_b32 v8, s16, 4
	v_writelane_b32 v8, s17, 5
	s_mov_b32 s16, s7
	v_writelane_b32 v8, s16, 6
	v_writelane_b32 v8, s17, 7
	s_mov_b32 s16, s9
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	v_writelane_b32 v8, s16, 8
	v_writelane_b32 v8, s17, 9
	s_mov_b32 s16, s11
	v_writelane_b32 v8, s16, 10
	v_writelane_b32 v8, s17, 11
	s_mov_b32 s16, s13
	s_delay_alu instid0(SALU_CYCLE_1)
	v_writelane_b32 v8, s16, 12
	v_writelane_b32 v8, s17, 13
	v_writelane_b32 v8, s0, 14
	v_writelane_b32 v8, s1, 15
	v_writelane_b32 v8, s2, 16
	v_writelane_b32 v8, s3, 17
	v_writelane_b32 v8, s4, 18
	v_writelane_b32 v8, s5, 19
	v_writelane_b32 v8, s6, 20
	v_writelane_b32 v8, s7, 21
	v_writelane_b32 v8, s8, 22
	v_writelane_b32 v8, s9, 23
	v_writelane_b32 v8, s10, 24
	v_writelane_b32 v8, s11, 25
	v_writelane_b32 v8, s12, 26
	v_writelane_b32 v8, s13, 27
	v_writelane_b32 v8, s14, 28
	v_writelane_b32 v8, s15, 29
	s_mov_b32 s0, s15
	s_delay_alu instid0(SALU_CYCLE_1)
	v_writelane_b32 v8, s0, 30
	v_writelane_b32 v8, s1, 31
	s_load_b512 s[0:15], s[18:19], 0x40
	s_waitcnt lgkmcnt(0)
	s_mov_b32 s16, s1
	s_mov_b32 s22, s5
	v_writelane_b32 v7, s16, 0
	s_mov_b32 s24, s7
	s_mov_b32 s26, s9
	s_mov_b32 vcc_lo, s11
	v_writelane_b32 v7, s17, 1
	s_mov_b32 s16, s3
	s_delay_alu instid0(SALU_CYCLE_1)
	v_writelane_b32 v7, s16, 2
	v_writelane_b32 v7, s17, 3
	s_mov_b32 s16, s13
	v_writelane_b32 v7, s0, 4
	s_mov_b32 s18, s15
	v_writelane_b32 v7, s1, 5
	v_writelane_b32 v7, s2, 6
	v_writelane_b32 v7, s3, 7
	v_writelane_b32 v7, s4, 8
	v_writelane_b32 v7, s5, 9
	v_writelane_b32 v7, s6, 10
	v_writelane_b32 v7, s7, 11
	v_writelane_b32 v7, s8, 12
	v_writelane_b32 v7, s9, 13
	v_writelane_b32 v7, s10, 14
	v_writelane_b32 v7, s11, 15
	v_writelane_b32 v7, s12, 16
	v_writelane_b32 v7, s13, 17
	v_writelane_b32 v7, s14, 18
	v_writelane_b32 v7, s15, 19
.LBB0_2:
	v_readlane_b32 s20, v8, 0
	v_readlane_b32 s0, v8, 14
	v_readlane_b32 s21, v8, 1
	v_readlane_b32 s2, v8, 16
	v_readlane_b32 s3, v8, 17
	v_readlane_b32 s1, v8, 15
	v_readlane_b32 s4, v8, 18
	s_waitcnt vmcnt(0)
	v_mad_u64_u32 v[3:4], null, s0, v2, s[20:21]
	v_readlane_b32 s0, v8, 2
	v_readlane_b32 s1, v8, 3
	v_readlane_b32 s5, v8, 19
	v_readlane_b32 s6, v8, 20
	v_readlane_b32 s7, v8, 21
	v_readlane_b32 s8, v8, 22
	v_mad_u64_u32 v[4:5], null, v3, v2, s[2:3]
	v_readlane_b32 s9, v8, 23
	v_readlane_b32 s10, v8, 24
	v_readlane_b32 s11, v8, 25
	v_readlane_b32 s12, v8, 26
	v_readlane_b32 s13, v8, 27
	v_readlane_b32 s14, v8, 28
	v_mad_u64_u32 v[5:6], null, v4, v2, s[0:1]
	v_readlane_b32 s0, v8, 4
	v_readlane_b32 s1, v8, 5
	v_readlane_b32 s15, v8, 29
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[3:4], null, v5, v2, s[4:5]
	v_mad_u64_u32 v[4:5], null, v3, v2, s[0:1]
	v_readlane_b32 s0, v8, 6
	v_readlane_b32 s1, v8, 7
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[5:6], null, v4, v2, s[6:7]
	v_mad_u64_u32 v[3:4], null, v5, v2, s[0:1]
	v_readlane_b32 s0, v8, 8
	v_readlane_b32 s1, v8, 9
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[4:5], null, v3, v2, s[8:9]
	v_mad_u64_u32 v[5:6], null, v4, v2, s[0:1]
	v_readlane_b32 s0, v8, 10
	v_readlane_b32 s1, v8, 11
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[3:4], null, v5, v2, s[10:11]
	v_mad_u64_u32 v[4:5], null, v3, v2, s[0:1]
	v_readlane_b32 s0, v8, 12
	v_readlane_b32 s1, v8, 13
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[5:6], null, v4, v2, s[12:13]
	v_mad_u64_u32 v[3:4], null, v5, v2, s[0:1]
	v_readlane_b32 s0, v8, 30
	v_readlane_b32 s1, v8, 31
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[4:5], null, v3, v2, s[14:15]
	v_mad_u64_u32 v[5:6], null, v4, v2, s[0:1]
	v_readlane_b32 s0, v7, 4
	v_readlane_b32 s1, v7, 5
	v_readlane_b32 s2, v7, 6
	v_readlane_b32 s3, v7, 7
	v_readlane_b32 s4, v7, 8
	v_readlane_b32 s5, v7, 9
	v_mad_u64_u32 v[3:4], null, v5, v2, s[0:1]
	v_readlane_b32 s0, v7, 0
	v_readlane_b32 s1, v7, 1
	v_readlane_b32 s6, v7, 10
	v_readlane_b32 s7, v7, 11
	v_readlane_b32 s8, v7, 12
	v_readlane_b32 s9, v7, 13
	v_mad_u64_u32 v[4:5], null, v3, v2, s[0:1]
	v_readlane_b32 s0, v7, 2
	v_readlane_b32 s1, v7, 3
	v_readlane_b32 s10, v7, 14
	v_readlane_b32 s11, v7, 15
	v_readlane_b32 s12, v7, 16
	v_readlane_b32 s13, v7, 17
	v_mad_u64_u32 v[5:6], null, v4, v2, s[2:3]
	v_readlane_b32 s14, v7, 18
	v_readlane_b32 s15, v7, 19
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[3:4], null, v5, v2, s[0:1]
	v_mad_u64_u32 v[4:5], null, v3, v2, s[4:5]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[5:6], null, v4, v2, s[22:23]
	v_mad_u64_u32 v[3:4], null, v5, v2, s[6:7]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[4:5], null, v3, v2, s[24:25]
	v_mad_u64_u32 v[5:6], null, v4, v2, s[8:9]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[3:4], null, v5, v2, s[26:27]
	v_mad_u64_u32 v[4:5], null, v3, v2, s[10:11]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[5:6], null, v4, v2, vcc
	v_mad_u64_u32 v[3:4], null, v5, v2, s[12:13]
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
	v_mad_u64_u32 v[4:5], null, v3, v2, s[16:17]
	s_add_i32 s17, s17, -1
	s_cmp_lg_u32 s17, 0
	v_mad_u64_u32 v[5:6], null, v4, v2, s[14:15]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[3:4], null, v5, v2, s[18:19]
	v_or_b32_e32 v2, 1, v3
	s_cbranch_scc1 .LBB0_2
.LBB0_3:
	s_waitcnt vmcnt(0)
	global_store_b32 v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel sgpr_spills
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
		.amdhsa_next_free_vgpr 9
		.amdhsa_next_free_sgpr 28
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
	.size	sgpr_spills, .Lfunc_end0-sgpr_spills

	.set sgpr_spills.num_vgpr, 9
	.set sgpr_spills.num_agpr, 0
	.set sgpr_spills.numbered_sgpr, 28
	.set sgpr_spills.num_named_barrier, 0
	.set sgpr_spills.private_seg_size, 0
	.set sgpr_spills.uses_vcc, 1
	.set sgpr_spills.uses_flat_scratch, 0
	.set sgpr_spills.has_dyn_sized_stack, 0
	.set sgpr_spills.has_recursion, 0
	.set sgpr_spills.has_indirect_call, 0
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
        .is_restrict:    true
        .name:           x
        .offset:         0
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  constant
        .is_const:       true
        .is_restrict:    true
        .name:           coefficients
        .offset:         8
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .name:           rounds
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
    .name:           sgpr_spills
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     30
    .sgpr_spill_count: 52
    .symbol:         sgpr_spills.kd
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
