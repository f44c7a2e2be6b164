; Made by `cargo run -p wavesim-corpus --example store` from source b2f567afb262642c
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	flat_pointers
	.globl	flat_pointers
	.p2align	8
	.type	flat_pointers,@function
flat_pointers:
	s_getpc_b64 s[2:3]
	s_add_u32 s2, s2, .L__const.flat_pointers.own@rel32@lo+4
	s_addc_u32 s3, s3, .L__const.flat_pointers.own@rel32@hi+12
	v_lshlrev_b32_e32 v2, 2, v0
	s_load_b128 s[4:7], s[2:3], 0x0
	v_add_nc_u32_e32 v1, 0x3e8, v0
	s_load_b128 s[0:3], s[0:1], 0x0
	s_waitcnt lgkmcnt(0)
	v_dual_mov_b32 v3, s4 :: v_dual_mov_b32 v6, s7
	v_dual_mov_b32 v5, s6 :: v_dual_mov_b32 v4, s5
	s_mov_b32 s4, exec_lo
	ds_store_b32 v2, v1
	v_mul_u32_u24_e32 v1, 0x5556, v0
	scratch_store_b128 off, v[3:6], off
	v_mul_lo_u16 v1.l, v1.h, 3
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_sub_nc_u16 v1.l, v0.l, v1.l
	v_cmpx_lt_i16_e32 0, v1.l
	s_xor_b32 s4, exec_lo, s4
	s_cbranch_execz .LBB0_4
	s_mov_b64 s[6:7], src_shared_base
	s_mov_b32 s5, exec_lo
	v_mov_b32_e32 v3, s7
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v4, v3
	v_mov_b32_e32 v3, v2
	v_cmpx_ne_u16_e32 1, v1.l
	s_mov_b64 s[6:7], src_private_base
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dual_mov_b32 v4, s7 :: v_dual_and_b32 v1, 3, v0
	v_lshl_or_b32 v3, v1, 2, 0
	s_or_b32 exec_lo, exec_lo, s5
.LBB0_4:
	s_or_saveexec_b32 s4, s4
	v_lshl_or_b32 v5, s15, 6, v0
	s_xor_b32 exec_lo, exec_lo, s4
	v_mov_b32_e32 v6, 0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b64 v[3:4], 2, v[5:6]
	v_add_co_u32 v3, vcc_lo, s2, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v4, null, s3, v4, vcc_lo
	s_or_b32 exec_lo, exec_lo, s4
	flat_load_b32 v7, v[3:4]
	v_mov_b32_e32 v6, 0
	v_and_b32_e32 v8, 3, v0
	v_xor_b32_e32 v2, 0xfc, v2
	s_delay_alu instid0(VALU_DEP_2)
	v_lshl_or_b32 v8, v8, 2, 0
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_add_nc_u32_e32 v7, 7, v7
	v_lshlrev_b64 v[0:1], 2, v[5:6]
	flat_store_b32 v[3:4], v7
	v_add_co_u32 v5, vcc_lo, s2, v0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v6, null, s3, v1, vcc_lo
	v_add_co_u32 v0, vcc_lo, s0, v0
	v_add_co_ci_u32_e64 v1, null, s1, v1, vcc_lo
	s_waitcnt lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	s_barrier
	buffer_gl0_inv
	global_load_b32 v3, v[5:6], off
	scratch_load_b32 v4, v8, off
	ds_load_b32 v2, v2
	s_waitcnt vmcnt(0) lgkmcnt(0)
	v_add3_u32 v2, v2, v3, v4
	global_store_b32 v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel flat_pointers
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_private_segment_fixed_size 32
		.amdhsa_kernarg_size 16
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
	.size	flat_pointers, .Lfunc_end0-flat_pointers

	.set flat_pointers.num_vgpr, 9
	.set flat_pointers.num_agpr, 0
	.set flat_pointers.numbered_sgpr, 16
	.set flat_pointers.num_named_barrier, 0
	.set flat_pointers.private_seg_size, 32
	.set flat_pointers.uses_vcc, 1
	.set flat_pointers.uses_flat_scratch, 0
	.set flat_pointers.has_dyn_sized_stack, 0
	.set flat_pointers.has_recursion, 0
	.set flat_pointers.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.type	.L__const.flat_pointers.own,@object
	.section	.rodata.cst16,"aM",@progbits,16
	.p2align	4, 0x0
.L__const.flat_pointers.own:
	.long	10
	.long	20
	.long	30
	.long	40
	.size	.L__const.flat_pointers.own, 16

	.type	__hip_cuid_,@object
	.section	.bss,"aw",@nobits
	.globl	__hip_cuid_
__hip_cuid_:
	.byte	0
	.size	__hip_cuid_, 1

	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 256
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .max_flat_workgroup_size: 64
    .name:           flat_pointers
    .private_segment_fixed_size: 32
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         flat_pointers.kd
    .uniform_work_group_size: 1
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
