; Made by producers/triton_kernels.py. It needs 4096 bytes of dynamic LDS.
	.amdgcn_target "amdgpu11.00-amd-amdhsa-unknown-gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl	triton_matmul                   ; -- Begin function triton_matmul
	.p2align	8
	.type	triton_matmul,@function
triton_matmul:                          ; @triton_matmul
; %bb.0:
	s_clause 0x1
	s_load_b32 s13, s[0:1], 0x18
	s_load_b128 s[4:7], s[0:1], 0x0
	v_readfirstlane_b32 s3, v0
	v_and_b32_e32 v1, 31, v0
	s_lshl_b32 s17, s14, 5
	s_lshl_b32 s12, s15, 5
	s_load_b64 s[0:1], s[0:1], 0x10
	s_and_b32 s16, s3, 64
	s_and_b32 s15, s3, 32
	v_and_or_b32 v8, 0x60, s3, v1
	s_mov_b32 s11, 0x31027000
	s_mov_b32 s10, 0x7ffffffe
	s_mov_b32 s3, s11
	s_mov_b32 s2, s10
	v_lshrrev_b32_e32 v21, 2, v8
	v_lshlrev_b32_e32 v8, 4, v8
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v15, 0, v8
	s_waitcnt lgkmcnt(0)
	s_cmp_gt_i32 s13, 0
	s_mul_i32 s14, s13, s17
	s_cselect_b32 vcc_lo, -1, 0
	v_lshlrev_b32_e32 v7, 3, v0
	s_mov_b64 s[8:9], s[6:7]
	s_and_b32 s1, s1, 0xffff
	s_and_b32 s9, s9, 0xffff
	s_sub_i32 s6, s13, 32
	v_and_b32_e32 v9, 24, v7
	s_cmp_lt_i32 s6, 1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[1:2], null, v21, s13, v[9:10]
	v_add_lshl_u32 v2, v1, s14, 1
	v_add_lshl_u32 v1, v1, s12, 1
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_dual_cndmask_b32 v3, 0x80000000, v2 :: v_dual_cndmask_b32 v10, 0x80000000, v1
	v_and_b32_e32 v12, 48, v7
	buffer_load_b128 v[3:6], v3, s[8:11], 0 offen
	buffer_load_b128 v[16:19], v10, s[0:3], 0 offen
	v_lshlrev_b32_e32 v10, 1, v0
	v_and_b32_e32 v11, 48, v10
	v_and_b32_e32 v10, 15, v0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_xor_b32_e32 v14, v8, v11
	v_lshlrev_b32_e32 v11, 6, v10
	v_lshlrev_b32_e32 v13, 1, v10
	s_delay_alu instid0(VALU_DEP_3)
	v_add_nc_u32_e32 v14, 0, v14
	s_waitcnt vmcnt(1)
	ds_store_b128 v14, v[3:6]
	s_waitcnt vmcnt(0)
	ds_store_b128 v15, v[16:19] offset:2048
	s_cbranch_scc1 .LBB0_4
; %bb.1:                                ; %.lr.ph
	buffer_load_b128 v[54:57], v2, s[8:11], 0 offen offset:64
	s_lshl_b32 s7, s13, 6
	v_add_nc_u32_e32 v16, s15, v13
	v_add_nc_u32_e32 v1, s7, v1
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	buffer_load_b128 v[58:61], v1, s[0:3], 0 offen
	s_lshl_b32 s2, s16, 4
	v_mov_b32_e32 v1, 0
	v_or3_b32 v2, s2, v11, v12
	s_cmp_lt_u32 s6, 33
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_mov_b32_e32 v6, v1
	v_xor_b32_e32 v3, 16, v2
	v_xor_b32_e32 v4, 32, v2
	v_xor_b32_e32 v5, 48, v2
	v_dual_mov_b32 v2, v1 :: v_dual_add_nc_u32 v17, 0, v2
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mov_b32 v3, v1 :: v_dual_add_nc_u32 v18, 0, v3
	v_dual_mov_b32 v4, v1 :: v_dual_add_nc_u32 v19, 0, v4
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_mov_b32 v5, v1 :: v_dual_add_nc_u32 v20, 0, v5
	ds_load_u16_d16 v22, v16 offset:2048
	ds_load_u16_d16 v23, v16 offset:2176
	ds_load_u16_d16 v24, v16 offset:2304
	ds_load_u16_d16 v25, v16 offset:2432
	ds_load_u16_d16 v26, v16 offset:2560
	ds_load_u16_d16 v27, v16 offset:2688
	ds_load_u16_d16 v28, v16 offset:2816
	ds_load_u16_d16 v29, v16 offset:2944
	ds_load_u16_d16 v30, v16 offset:3072
	ds_load_u16_d16 v31, v16 offset:3200
	ds_load_u16_d16 v32, v16 offset:3328
	ds_load_u16_d16 v33, v16 offset:3456
	ds_load_u16_d16 v34, v16 offset:3584
	ds_load_u16_d16 v35, v16 offset:3712
	ds_load_u16_d16 v36, v16 offset:3840
	ds_load_u16_d16 v37, v16 offset:3968
	ds_load_b128 v[38:41], v17
	ds_load_b128 v[42:45], v18
	ds_load_b128 v[46:49], v19
	ds_load_b128 v[50:53], v20
	v_mov_b32_e32 v7, v1
	v_mov_b32_e32 v8, v1
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v22, v16 offset:2112
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v23, v16 offset:2240
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v24, v16 offset:2368
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v25, v16 offset:2496
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v26, v16 offset:2624
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v27, v16 offset:2752
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v28, v16 offset:2880
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v29, v16 offset:3008
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v30, v16 offset:3136
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v31, v16 offset:3264
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v32, v16 offset:3392
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v33, v16 offset:3520
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v34, v16 offset:3648
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v35, v16 offset:3776
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v36, v16 offset:3904
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v37, v16 offset:4032
	s_waitcnt lgkmcnt(8)
	v_wmma_f32_16x16x16_f16 v[1:8], v[22:29], v[38:45], v[1:8]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1)
	v_wmma_f32_16x16x16_f16 v[1:8], v[30:37], v[46:53], v[1:8]
	s_waitcnt vmcnt(0)
	s_barrier
	buffer_gl0_inv
	ds_store_b128 v14, v[54:57]
	ds_store_b128 v15, v[58:61] offset:2048
	s_cbranch_scc1 .LBB0_5
; %bb.2:                                ; %.peel.next
	v_or_b32_e32 v23, 64, v21
	v_add_nc_u32_e32 v24, s17, v21
	s_mov_b32 s17, 32
	s_mov_b32 s2, s10
	s_mov_b32 s3, s11
	v_mad_u64_u32 v[21:22], null, s13, v23, s[12:13]
	v_mad_u64_u32 v[22:23], null, s13, v24, v[9:10]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_add_lshl_u32 v9, v21, v9, 1
	v_lshl_add_u32 v21, v22, 1, 0x80
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	buffer_load_b128 v[54:57], v21, s[8:11], 0 offen
	v_add_nc_u32_e32 v21, 64, v21
	s_add_i32 s17, s17, 32
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_lt_i32 s17, s6
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_barrier
	buffer_gl0_inv
	buffer_load_b128 v[58:61], v9, s[0:3], 0 offen
	ds_load_u16_d16 v22, v16 offset:2048
	ds_load_u16_d16 v23, v16 offset:2176
	ds_load_u16_d16 v24, v16 offset:2304
	ds_load_u16_d16 v25, v16 offset:2432
	ds_load_u16_d16 v26, v16 offset:2560
	ds_load_u16_d16 v27, v16 offset:2688
	ds_load_u16_d16 v28, v16 offset:2816
	ds_load_u16_d16 v29, v16 offset:2944
	ds_load_u16_d16 v30, v16 offset:3072
	ds_load_u16_d16 v31, v16 offset:3200
	ds_load_u16_d16 v32, v16 offset:3328
	ds_load_u16_d16 v33, v16 offset:3456
	ds_load_u16_d16 v34, v16 offset:3584
	ds_load_u16_d16 v35, v16 offset:3712
	ds_load_u16_d16 v36, v16 offset:3840
	ds_load_u16_d16 v37, v16 offset:3968
	ds_load_b128 v[38:41], v17
	ds_load_b128 v[42:45], v18
	ds_load_b128 v[46:49], v19
	ds_load_b128 v[50:53], v20
	v_add_nc_u32_e32 v9, s7, v9
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v22, v16 offset:2112
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v23, v16 offset:2240
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v24, v16 offset:2368
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v25, v16 offset:2496
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v26, v16 offset:2624
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v27, v16 offset:2752
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v28, v16 offset:2880
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v29, v16 offset:3008
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v30, v16 offset:3136
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v31, v16 offset:3264
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v32, v16 offset:3392
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v33, v16 offset:3520
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v34, v16 offset:3648
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v35, v16 offset:3776
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v36, v16 offset:3904
	s_waitcnt lgkmcnt(19)
	ds_load_u16_d16_hi v37, v16 offset:4032
	s_waitcnt lgkmcnt(8)
	v_wmma_f32_16x16x16_f16 v[1:8], v[22:29], v[38:45], v[1:8]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1)
	v_wmma_f32_16x16x16_f16 v[1:8], v[30:37], v[46:53], v[1:8]
	s_waitcnt vmcnt(0)
	s_barrier
	buffer_gl0_inv
	ds_store_b128 v14, v[54:57]
	ds_store_b128 v15, v[58:61] offset:2048
	s_cbranch_scc1 .LBB0_3
	s_branch .LBB0_5
.LBB0_4:
	v_mov_b32_e32 v1, 0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v2, v1
	v_mov_b32_e32 v3, v1
	v_mov_b32_e32 v4, v1
	v_mov_b32_e32 v5, v1
	v_mov_b32_e32 v6, v1
	v_mov_b32_e32 v7, v1
	v_mov_b32_e32 v8, v1
.LBB0_5:                                ; %._crit_edge
	s_add_i32 s0, s13, 31
	s_waitcnt lgkmcnt(0)
	s_cmp_lt_i32 s0, 32
	s_barrier
	buffer_gl0_inv
	s_cbranch_scc1 .LBB0_7
; %bb.6:
	v_add3_u32 v9, 0, s15, v13
	s_lshl_b32 s0, s16, 4
	ds_load_u16_d16 v20, v9 offset:2944
	ds_load_u16_d16 v19, v9 offset:2816
	ds_load_u16_d16 v18, v9 offset:2688
	ds_load_u16_d16 v17, v9 offset:2560
	ds_load_u16_d16 v16, v9 offset:2432
	ds_load_u16_d16 v15, v9 offset:2304
	ds_load_u16_d16 v14, v9 offset:2176
	ds_load_u16_d16 v13, v9 offset:2048
	ds_load_u16_d16 v28, v9 offset:3968
	ds_load_u16_d16 v27, v9 offset:3840
	ds_load_u16_d16 v26, v9 offset:3712
	ds_load_u16_d16 v25, v9 offset:3584
	ds_load_u16_d16 v24, v9 offset:3456
	ds_load_u16_d16 v23, v9 offset:3328
	ds_load_u16_d16 v22, v9 offset:3200
	ds_load_u16_d16 v21, v9 offset:3072
	v_or3_b32 v11, s0, v11, v12
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v20, v9 offset:3008
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v19, v9 offset:2880
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v18, v9 offset:2752
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v17, v9 offset:2624
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v16, v9 offset:2496
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v15, v9 offset:2368
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v14, v9 offset:2240
	s_waitcnt lgkmcnt(15)
	ds_load_u16_d16_hi v13, v9 offset:2112
	v_xad_u32 v12, v11, 16, 0
	v_add_nc_u32_e32 v29, 0, v11
	v_xad_u32 v37, v11, 48, 0
	v_xad_u32 v11, v11, 32, 0
	ds_load_b128 v[33:36], v12
	ds_load_b128 v[29:32], v29
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v28, v9 offset:4032
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v27, v9 offset:3904
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v26, v9 offset:3776
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v25, v9 offset:3648
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v24, v9 offset:3520
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v23, v9 offset:3392
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v22, v9 offset:3264
	s_waitcnt lgkmcnt(17)
	ds_load_u16_d16_hi v21, v9 offset:3136
	ds_load_b128 v[41:44], v37
	ds_load_b128 v[37:40], v11
	s_waitcnt lgkmcnt(10)
	v_wmma_f32_16x16x16_f16 v[1:8], v[13:20], v[29:36], v[1:8]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_1)
	v_wmma_f32_16x16x16_f16 v[1:8], v[21:28], v[37:44], v[1:8]
.LBB0_7:                                ; %._crit_edge._crit_edge
	s_lshr_b32 s0, s16, 2
	v_lshrrev_b32_e32 v0, 4, v0
	v_or_b32_e32 v9, s0, v10
	s_lshr_b32 s0, s15, 1
	s_and_b32 s5, s5, 0xffff
	s_mov_b32 s7, 0x31027000
	v_and_or_b32 v0, v0, 1, s0
	v_mul_lo_u32 v9, v9, s13
	s_mov_b32 s6, 0x7ffffffe
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add3_u32 v9, s14, s12, v9
	v_add_lshl_u32 v0, v9, v0, 2
	s_clause 0x7
	buffer_store_b32 v1, v0, s[4:7], 0 offen
	buffer_store_b32 v2, v0, s[4:7], 0 offen offset:8
	buffer_store_b32 v3, v0, s[4:7], 0 offen offset:16
	buffer_store_b32 v4, v0, s[4:7], 0 offen offset:24
	buffer_store_b32 v5, v0, s[4:7], 0 offen offset:32
	buffer_store_b32 v6, v0, s[4:7], 0 offen offset:40
	buffer_store_b32 v7, v0, s[4:7], 0 offen offset:48
	buffer_store_b32 v8, v0, s[4:7], 0 offen offset:56
	s_endpgm
.Lfunc_end0:
	.size	triton_matmul, .Lfunc_end0-triton_matmul
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel triton_matmul
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 48
		.amdhsa_user_sgpr_count 14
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
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 62
		.amdhsa_next_free_sgpr 18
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
		.amdhsa_inst_pref_size ((instprefsize(.Lfunc_end0-triton_matmul)<<4)&1008)>>4
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
                                        ; -- End function
	.set .Ltriton_matmul.num_vgpr, 62
	.set .Ltriton_matmul.num_agpr, 0
	.set .Ltriton_matmul.numbered_sgpr, 18
	.set .Ltriton_matmul.num_named_barrier, 0
	.set .Ltriton_matmul.private_seg_size, 0
	.set .Ltriton_matmul.uses_vcc, 1
	.set .Ltriton_matmul.uses_flat_scratch, 0
	.set .Ltriton_matmul.has_dyn_sized_stack, 0
	.set .Ltriton_matmul.has_recursion, 0
	.set .Ltriton_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2004
; TotalNumSgprs: 20
; NumVgprs: 62
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 7
; NumSGPRsForWavesPerEU: 20
; NumVGPRsForWavesPerEU: 62
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 14
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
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
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
      - .offset:         24
        .size:           4
        .value_kind:     by_value
      - .address_space:  global
        .offset:         32
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .offset:         40
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 128
    .name:           triton_matmul
    .private_segment_fixed_size: 0
    .sgpr_count:     20
    .sgpr_spill_count: 0
    .symbol:         triton_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     62
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgpu11.00-amd-amdhsa-unknown-gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
