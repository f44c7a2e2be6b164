; Made by `cargo run -p wavesim-corpus --example store` from source 13603efe1d15df8b
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	crc32
	.globl	crc32
	.p2align	8
	.type	crc32,@function
crc32:
	v_bfe_i32 v1, v0, 0, 1
	v_lshrrev_b32_e32 v2, 1, v0
	v_bfe_i32 v3, v0, 1, 1
	v_bfe_i32 v4, v0, 2, 1
	v_bfe_i32 v5, v0, 3, 1
	v_and_b32_e32 v1, 0xedb88320, v1
	s_clause 0x1
	s_load_b64 s[2:3], s[0:1], 0x0
	s_load_b32 s6, s[0:1], 0x10
	v_bfe_i32 v6, v0, 5, 1
	v_and_b32_e32 v4, 0x76dc419, v4
	v_and_b32_e32 v5, 0xedb8832, v5
	v_xor_b32_e32 v1, v1, v2
	v_and_b32_e32 v2, 0xedb88320, v3
	v_and_b32_e32 v6, 0x3b6e20c8, v6
	s_mov_b32 s5, 0
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_lshrrev_b32_e32 v3, 1, v1
	v_bfe_i32 v1, v1, 5, 1
	v_xor_b32_e32 v2, v2, v3
	v_bfe_i32 v3, v0, 4, 1
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_and_b32_e32 v1, 0x76dc4190, v1
	v_lshrrev_b32_e32 v7, 6, v2
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_2)
	v_and_b32_e32 v3, 0x1db71064, v3
	v_bfe_i32 v2, v2, 5, 1
	s_waitcnt lgkmcnt(0)
	s_cmp_eq_u32 s6, 0
	v_xor3_b32 v4, v4, v7, v5
	v_and_b32_e32 v2, 0xedb88320, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_xor3_b32 v3, v3, v4, v6
	v_lshlrev_b32_e32 v4, 2, v0
	v_lshl_or_b32 v0, s15, 8, v0
	v_xor3_b32 v1, v1, v3, v2
	ds_store_b32 v4, v1
	s_waitcnt lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	s_cbranch_scc1 .LBB0_5
	s_load_b64 s[0:1], s[0:1], 0x8
	v_mul_lo_u32 v1, s6, v0
	v_mov_b32_e32 v2, -1
	s_and_b32 s4, s6, 7
	s_cmp_lt_u32 s6, 8
	s_cbranch_scc1 .LBB0_6
	s_and_b32 s5, s6, -8
	s_mov_b32 s6, 0
.LBB0_3:
	s_delay_alu instid0(VALU_DEP_2) | instid1(SALU_CYCLE_1)
	v_add_nc_u32_e32 v7, s6, v1
	s_add_i32 s6, s6, 8
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_lg_u32 s5, s6
	s_waitcnt lgkmcnt(0)
	global_load_d16_u8 v3, v7, s[0:1]
	v_add_nc_u32_e32 v4, 1, v7
	v_add_nc_u32_e32 v5, 3, v7
	v_add_nc_u32_e32 v6, 5, v7
	global_load_d16_hi_u8 v3, v4, s[0:1]
	v_add_nc_u32_e32 v4, 2, v7
	s_clause 0x1
	global_load_d16_u8 v4, v4, s[0:1]
	global_load_d16_hi_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 4, v7
	s_clause 0x1
	global_load_d16_u8 v5, v5, s[0:1]
	global_load_d16_hi_u8 v5, v6, s[0:1]
	v_add_nc_u32_e32 v6, 6, v7
	v_add_nc_u32_e32 v7, 7, v7
	s_clause 0x1
	global_load_d16_u8 v6, v6, s[0:1]
	global_load_d16_hi_u8 v6, v7, s[0:1]
	s_waitcnt vmcnt(6)
	v_xor_b16 v3.l, v3.l, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v7, 0xff, v3
	v_lshlrev_b32_e32 v7, 2, v7
	ds_load_b32 v7, v7
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v7, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v3.h, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_waitcnt vmcnt(4)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v4.l, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v4.h, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_waitcnt vmcnt(2)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v5.l, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v5.h, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_waitcnt vmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v6.l, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b16 v3.l, v6.h, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_and_b32_e32 v3, 0xff, v3
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_cbranch_scc1 .LBB0_3
	s_cmp_lg_u32 s4, 0
	s_cselect_b32 s6, -1, 0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_b32 vcc_lo, exec_lo, s6
	s_cbranch_vccnz .LBB0_7
	s_branch .LBB0_9
.LBB0_5:
	v_mov_b32_e32 v2, 0
	s_branch .LBB0_10
.LBB0_6:
	s_cbranch_execz .LBB0_9
.LBB0_7:
	s_delay_alu instid0(VALU_DEP_2)
	v_add_nc_u32_e32 v1, s5, v1
.LBB0_8:
	s_waitcnt lgkmcnt(0)
	global_load_d16_u8 v3, v1, s[0:1]
	v_add_nc_u32_e32 v1, 1, v1
	s_add_i32 s4, s4, -1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_3) | instid1(VALU_DEP_2)
	s_cmp_lg_u32 s4, 0
	s_waitcnt vmcnt(0)
	v_xor_b16 v3.l, v3.l, v2.l
	v_lshrrev_b32_e32 v2, 8, v2
	v_and_b32_e32 v3, 0xff, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v3, 2, v3
	ds_load_b32 v3, v3
	s_waitcnt lgkmcnt(0)
	v_xor_b32_e32 v2, v3, v2
	s_cbranch_scc1 .LBB0_8
.LBB0_9:
	s_delay_alu instid0(VALU_DEP_1)
	v_not_b32_e32 v2, v2
.LBB0_10:
	v_mov_b32_e32 v1, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	v_add_co_u32 v0, vcc_lo, s2, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v1, null, s3, v1, vcc_lo
	global_store_b32 v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel crc32
		.amdhsa_group_segment_fixed_size 1024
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
	.size	crc32, .Lfunc_end0-crc32

	.set crc32.num_vgpr, 8
	.set crc32.num_agpr, 0
	.set crc32.numbered_sgpr, 16
	.set crc32.num_named_barrier, 0
	.set crc32.private_seg_size, 0
	.set crc32.uses_vcc, 1
	.set crc32.uses_flat_scratch, 0
	.set crc32.has_dyn_sized_stack, 0
	.set crc32.has_recursion, 0
	.set crc32.has_indirect_call, 0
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
        .name:           bytes
        .offset:         8
        .size:           8
        .type_name:      'uchar*'
        .value_kind:     global_buffer
      - .name:           length
        .offset:         16
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 1024
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           crc32
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         crc32.kd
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
