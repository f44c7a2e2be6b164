; Made by `cargo run -p wavesim-corpus --example store` from source 28f46aff782533a8
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.protected	indirect_calls
	.globl	indirect_calls
	.p2align	8
	.type	indirect_calls,@function
indirect_calls:
	v_mov_b32_e32 v31, v0
	s_mov_b64 s[36:37], s[2:3]
	s_mov_b64 s[38:39], s[0:1]
	s_load_b128 s[0:3], s[4:5], 0x0
	s_mov_b32 s50, s13
	v_dual_mov_b32 v1, 0 :: v_dual_and_b32 v0, 0x3ff, v31
	s_mov_b32 s33, s15
	s_mov_b32 s51, s14
	s_mov_b64 s[34:35], s[6:7]
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_lshl_or_b32 v0, s50, 6, v0
	s_mov_b32 s52, exec_lo
	s_mov_b32 s32, 0
	v_lshlrev_b64 v[0:1], 2, v[0:1]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v2, vcc_lo, s2, v0
	v_add_co_ci_u32_e64 v3, null, s3, v1, vcc_lo
	v_add_co_u32 v40, vcc_lo, s0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v41, null, s1, v1, vcc_lo
	global_load_b32 v2, v[2:3], off
	s_getpc_b64 s[2:3]
	s_add_u32 s2, s2, _ZL11ACTIVATIONS@rel32@lo+4
	s_addc_u32 s3, s3, _ZL11ACTIVATIONS@rel32@hi+12
	s_add_u32 s48, s4, 16
	s_addc_u32 s49, s5, 0
	s_waitcnt vmcnt(0)
	v_mul_hi_u32 v3, 0xaaaaaaab, v2
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshrrev_b32_e32 v3, 1, v3
	v_lshl_add_u32 v3, v3, 1, v3
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_sub_nc_u32_e32 v2, v2, v3
	v_lshlrev_b32_e32 v2, 3, v2
	global_load_b64 v[2:3], v2, s[2:3]
	global_load_b32 v0, v[40:41], off
.LBB0_1:
	s_waitcnt vmcnt(1)
	v_readfirstlane_b32 s0, v2
	v_readfirstlane_b32 s1, v3
	s_mov_b32 s53, exec_lo
	v_cmpx_eq_u64_e64 s[0:1], v[2:3]
	s_mov_b64 s[4:5], s[38:39]
	s_mov_b64 s[6:7], s[36:37]
	s_mov_b64 s[8:9], s[48:49]
	s_mov_b64 s[10:11], s[34:35]
	s_mov_b32 s12, s50
	s_mov_b32 s13, s51
	s_mov_b32 s14, s33
	s_swappc_b64 s[30:31], s[0:1]
	v_mov_b32_e32 v1, v0
	s_xor_b32 exec_lo, exec_lo, s53
	s_cbranch_execnz .LBB0_1
	s_mov_b32 exec_lo, s52
	global_store_b32 v[40:41], v1, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel indirect_calls
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 272
		.amdhsa_user_sgpr_count 13
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 1
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr max(totalnumvgprs(indirect_calls.num_agpr, indirect_calls.num_vgpr), 1, 0)
		.amdhsa_next_free_sgpr max(indirect_calls.numbered_sgpr+2, 1, 0)-2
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
	.size	indirect_calls, .Lfunc_end0-indirect_calls

	.set indirect_calls.num_vgpr, max(42, amdgpu.max_num_vgpr)
	.set indirect_calls.num_agpr, max(0, amdgpu.max_num_agpr)
	.set indirect_calls.numbered_sgpr, max(54, amdgpu.max_num_sgpr)
	.set indirect_calls.num_named_barrier, max(0, amdgpu.max_num_named_barrier)
	.set indirect_calls.private_seg_size, 0
	.set indirect_calls.uses_vcc, 1
	.set indirect_calls.uses_flat_scratch, 1
	.set indirect_calls.has_dyn_sized_stack, 1
	.set indirect_calls.has_recursion, 1
	.set indirect_calls.has_indirect_call, 1
	.p2align	2
	.type	_ZL4reluf,@function
_ZL4reluf:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_max_f32_e32 v0, v0, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_max_f32_e32 v0, 0, v0
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	_ZL4reluf, .Lfunc_end1-_ZL4reluf

	.set .L_ZL4reluf.num_vgpr, 1
	.set .L_ZL4reluf.num_agpr, 0
	.set .L_ZL4reluf.numbered_sgpr, 32
	.set .L_ZL4reluf.num_named_barrier, 0
	.set .L_ZL4reluf.private_seg_size, 0
	.set .L_ZL4reluf.uses_vcc, 0
	.set .L_ZL4reluf.uses_flat_scratch, 0
	.set .L_ZL4reluf.has_dyn_sized_stack, 0
	.set .L_ZL4reluf.has_recursion, 0
	.set .L_ZL4reluf.has_indirect_call, 0
	.p2align	2
	.type	_ZL6squaref,@function
_ZL6squaref:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mul_f32_e32 v0, v0, v0
	s_setpc_b64 s[30:31]
.Lfunc_end2:
	.size	_ZL6squaref, .Lfunc_end2-_ZL6squaref

	.set .L_ZL6squaref.num_vgpr, 1
	.set .L_ZL6squaref.num_agpr, 0
	.set .L_ZL6squaref.numbered_sgpr, 32
	.set .L_ZL6squaref.num_named_barrier, 0
	.set .L_ZL6squaref.private_seg_size, 0
	.set .L_ZL6squaref.uses_vcc, 0
	.set .L_ZL6squaref.uses_flat_scratch, 0
	.set .L_ZL6squaref.has_dyn_sized_stack, 0
	.set .L_ZL6squaref.has_recursion, 0
	.set .L_ZL6squaref.has_indirect_call, 0
	.p2align	2
	.type	_ZL8softsignf,@function
_ZL8softsignf:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_add_f32_e64 v1, |v0|, 1.0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_scale_f32 v2, null, v1, v1, v0
	v_rcp_f32_e32 v3, v2
	s_waitcnt_depctr depctr_va_vdst(0)
	v_fma_f32 v4, -v2, v3, 1.0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v3, v4, v3
	v_div_scale_f32 v4, vcc_lo, v0, v1, v0
	v_mul_f32_e32 v5, v4, v3
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v6, -v2, v5, v4
	v_fmac_f32_e32 v5, v6, v3
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v2, -v2, v5, v4
	v_div_fmas_f32 v2, v2, v3, v5
	s_delay_alu instid0(VALU_DEP_1)
	v_div_fixup_f32 v0, v2, v1, v0
	s_setpc_b64 s[30:31]
.Lfunc_end3:
	.size	_ZL8softsignf, .Lfunc_end3-_ZL8softsignf

	.set .L_ZL8softsignf.num_vgpr, 7
	.set .L_ZL8softsignf.num_agpr, 0
	.set .L_ZL8softsignf.numbered_sgpr, 32
	.set .L_ZL8softsignf.num_named_barrier, 0
	.set .L_ZL8softsignf.private_seg_size, 0
	.set .L_ZL8softsignf.uses_vcc, 1
	.set .L_ZL8softsignf.uses_flat_scratch, 0
	.set .L_ZL8softsignf.has_dyn_sized_stack, 0
	.set .L_ZL8softsignf.has_recursion, 0
	.set .L_ZL8softsignf.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 7
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.type	_ZL11ACTIVATIONS,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	4, 0x0
_ZL11ACTIVATIONS:
	.quad	_ZL4reluf
	.quad	_ZL6squaref
	.quad	_ZL8softsignf
	.size	_ZL11ACTIVATIONS, 24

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
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         20
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         28
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         30
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         32
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         34
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         36
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         38
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         80
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         96
        .size:           8
        .value_kind:     hidden_hostcall_buffer
      - .offset:         104
        .size:           8
        .value_kind:     hidden_multigrid_sync_arg
      - .offset:         112
        .size:           8
        .value_kind:     hidden_heap_v1
      - .offset:         120
        .size:           8
        .value_kind:     hidden_default_queue
      - .offset:         128
        .size:           8
        .value_kind:     hidden_completion_action
      - .offset:         216
        .size:           8
        .value_kind:     hidden_queue_ptr
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 272
    .max_flat_workgroup_size: 64
    .name:           indirect_calls
    .private_segment_fixed_size: 0
    .sgpr_count:     56
    .sgpr_spill_count: 0
    .symbol:         indirect_calls.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: true
    .vgpr_count:     42
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
