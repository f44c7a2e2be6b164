; Made by producers/tinygrad_kernels.py, for (1, 1, 1) workgroups of (32, 1, 1).
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 6
	.text
	.globl	r_32_2_2_2_2_2_2_2
	.p2align	8
	.type	r_32_2_2_2_2_2_2_2,@function
r_32_2_2_2_2_2_2_2:
	s_load_b64 s[4:5], s[0:1], 0x10
	v_and_b32_e32 v89, 15, v0
	s_load_b128 s[0:3], s[0:1], 0x0
	v_lshlrev_b32_e32 v0, 1, v0
	s_delay_alu instid0(VALU_DEP_2)
	v_lshlrev_b32_e32 v57, 1, v89
	s_waitcnt lgkmcnt(0)
	s_clause 0x1f
	global_load_d16_b16 v2, v57, s[4:5] offset:128
	global_load_d16_b16 v3, v57, s[4:5] offset:256
	global_load_d16_b16 v4, v57, s[4:5] offset:384
	global_load_d16_b16 v5, v57, s[4:5] offset:512
	global_load_d16_b16 v6, v57, s[4:5] offset:640
	global_load_d16_b16 v7, v57, s[4:5] offset:768
	global_load_d16_b16 v1, v57, s[4:5]
	global_load_d16_b16 v9, v57, s[4:5] offset:32
	global_load_d16_b16 v14, v57, s[4:5] offset:672
	global_load_d16_b16 v15, v57, s[4:5] offset:800
	global_load_d16_b16 v8, v57, s[4:5] offset:896
	global_load_d16_b16 v20, v57, s[4:5] offset:1440
	global_load_d16_b16 v29, v57, s[4:5] offset:1536
	global_load_d16_b16 v21, v57, s[4:5] offset:1568
	global_load_d16_b16 v30, v57, s[4:5] offset:1664
	global_load_d16_b16 v10, v57, s[4:5] offset:160
	global_load_d16_b16 v11, v57, s[4:5] offset:288
	global_load_d16_b16 v12, v57, s[4:5] offset:416
	global_load_d16_b16 v13, v57, s[4:5] offset:544
	global_load_d16_b16 v16, v57, s[4:5] offset:928
	global_load_d16_b16 v25, v57, s[4:5] offset:1024
	global_load_d16_b16 v17, v57, s[4:5] offset:1056
	global_load_d16_b16 v26, v57, s[4:5] offset:1152
	global_load_d16_b16 v18, v57, s[4:5] offset:1184
	global_load_d16_b16 v27, v57, s[4:5] offset:1280
	global_load_d16_b16 v19, v57, s[4:5] offset:1312
	global_load_d16_b16 v28, v57, s[4:5] offset:1408
	global_load_d16_b16 v22, v57, s[4:5] offset:1696
	global_load_d16_b16 v31, v57, s[4:5] offset:1792
	global_load_d16_b16 v23, v57, s[4:5] offset:1824
	global_load_d16_b16 v32, v57, s[4:5] offset:1920
	global_load_d16_b16 v24, v57, s[4:5] offset:1952
	s_clause 0x6
	global_load_d16_hi_b16 v1, v57, s[4:5] offset:64
	global_load_d16_hi_b16 v9, v57, s[4:5] offset:96
	global_load_d16_hi_b16 v2, v57, s[4:5] offset:192
	global_load_d16_hi_b16 v14, v57, s[4:5] offset:736
	global_load_d16_hi_b16 v7, v57, s[4:5] offset:832
	global_load_d16_hi_b16 v15, v57, s[4:5] offset:864
	global_load_d16_hi_b16 v8, v57, s[4:5] offset:960
	v_lshlrev_b32_e32 v61, 6, v89
	s_clause 0x3
	global_load_d16_hi_b16 v20, v57, s[4:5] offset:1504
	global_load_d16_hi_b16 v29, v57, s[4:5] offset:1600
	global_load_d16_hi_b16 v21, v57, s[4:5] offset:1632
	global_load_d16_hi_b16 v30, v57, s[4:5] offset:1728
	s_clause 0x5
	global_load_b128 v[33:36], v61, s[2:3]
	global_load_b128 v[37:40], v61, s[2:3] offset:16
	global_load_b128 v[41:44], v61, s[2:3] offset:1024
	global_load_b128 v[45:48], v61, s[2:3] offset:1040
	global_load_b128 v[49:52], v61, s[2:3] offset:32
	global_load_b128 v[53:56], v61, s[2:3] offset:48
	s_clause 0x14
	global_load_d16_hi_b16 v10, v57, s[4:5] offset:224
	global_load_d16_hi_b16 v3, v57, s[4:5] offset:320
	global_load_d16_hi_b16 v11, v57, s[4:5] offset:352
	global_load_d16_hi_b16 v4, v57, s[4:5] offset:448
	global_load_d16_hi_b16 v12, v57, s[4:5] offset:480
	global_load_d16_hi_b16 v5, v57, s[4:5] offset:576
	global_load_d16_hi_b16 v13, v57, s[4:5] offset:608
	global_load_d16_hi_b16 v6, v57, s[4:5] offset:704
	global_load_d16_hi_b16 v16, v57, s[4:5] offset:992
	global_load_d16_hi_b16 v25, v57, s[4:5] offset:1088
	global_load_d16_hi_b16 v17, v57, s[4:5] offset:1120
	global_load_d16_hi_b16 v26, v57, s[4:5] offset:1216
	global_load_d16_hi_b16 v18, v57, s[4:5] offset:1248
	global_load_d16_hi_b16 v27, v57, s[4:5] offset:1344
	global_load_d16_hi_b16 v19, v57, s[4:5] offset:1376
	global_load_d16_hi_b16 v28, v57, s[4:5] offset:1472
	global_load_d16_hi_b16 v22, v57, s[4:5] offset:1760
	global_load_d16_hi_b16 v31, v57, s[4:5] offset:1856
	global_load_d16_hi_b16 v23, v57, s[4:5] offset:1888
	global_load_d16_hi_b16 v32, v57, s[4:5] offset:1984
	global_load_d16_hi_b16 v24, v57, s[4:5] offset:2016
	s_clause 0x1
	global_load_b128 v[57:60], v61, s[2:3] offset:1056
	global_load_b128 v[61:64], v61, s[2:3] offset:1072
	s_mov_b32 s4, 0
	s_delay_alu instid0(SALU_CYCLE_1)
	s_mov_b32 s11, s4
	s_mov_b32 s8, s4
	s_mov_b32 s5, s4
	s_mov_b32 s6, s4
	s_mov_b32 s7, s4
	s_mov_b32 s9, s4
	s_mov_b32 s10, s4
	v_dual_mov_b32 v72, s11 :: v_dual_mov_b32 v69, s8
	v_dual_mov_b32 v71, s10 :: v_dual_mov_b32 v66, s5
	v_mov_b32_e32 v70, s9
	v_dual_mov_b32 v68, s7 :: v_dual_mov_b32 v65, s4
	v_and_or_b32 v0, v0, 32, v89
	v_mov_b32_e32 v67, s6
	s_waitcnt vmcnt(15)
	s_delay_alu instid0(VALU_DEP_1)
	v_wmma_f32_16x16x16_f16 v[73:80], v[41:48], v[1:8], v[65:72]
	s_waitcnt vmcnt(14)
	v_wmma_f32_16x16x16_f16 v[81:88], v[41:48], v[9:16], v[65:72]
	v_wmma_f32_16x16x16_f16 v[41:48], v[33:40], v[9:16], v[65:72]
	v_lshlrev_b32_e32 v16, 1, v0
	v_wmma_f32_16x16x16_f16 v[65:72], v[33:40], v[1:8], v[65:72]
	s_waitcnt vmcnt(3)
	s_delay_alu instid0(VALU_DEP_1)
	v_wmma_f32_16x16x16_f16 v[65:72], v[49:56], v[25:32], v[65:72]
	s_waitcnt vmcnt(2)
	v_wmma_f32_16x16x16_f16 v[41:48], v[49:56], v[17:24], v[41:48]
	s_waitcnt vmcnt(0)
	v_wmma_f32_16x16x16_f16 v[81:88], v[57:64], v[17:24], v[81:88]
	v_wmma_f32_16x16x16_f16 v[73:80], v[57:64], v[25:32], v[73:80]
	v_cvt_f16_f32_e32 v8.l, v69
	v_cvt_f16_f32_e32 v8.h, v45
	v_cvt_f16_f32_e32 v9.l, v70
	v_cvt_f16_f32_e32 v9.h, v46
	v_cvt_f16_f32_e32 v10.l, v71
	v_cvt_f16_f32_e32 v0.l, v65
	v_cvt_f16_f32_e32 v0.h, v41
	v_cvt_f16_f32_e32 v1.l, v66
	v_cvt_f16_f32_e32 v1.h, v42
	v_cvt_f16_f32_e32 v2.l, v67
	v_cvt_f16_f32_e32 v2.h, v43
	v_cvt_f16_f32_e32 v3.l, v68
	v_cvt_f16_f32_e32 v3.h, v44
	v_cvt_f16_f32_e32 v4.l, v73
	v_cvt_f16_f32_e32 v4.h, v81
	v_cvt_f16_f32_e32 v5.l, v74
	v_cvt_f16_f32_e32 v5.h, v82
	v_cvt_f16_f32_e32 v6.l, v75
	v_cvt_f16_f32_e32 v6.h, v83
	v_cvt_f16_f32_e32 v7.l, v76
	v_cvt_f16_f32_e32 v7.h, v84
	v_cvt_f16_f32_e32 v10.h, v47
	v_cvt_f16_f32_e32 v11.l, v72
	v_cvt_f16_f32_e32 v11.h, v48
	v_cvt_f16_f32_e32 v12.l, v77
	v_cvt_f16_f32_e32 v12.h, v85
	v_cvt_f16_f32_e32 v13.l, v78
	v_cvt_f16_f32_e32 v13.h, v86
	v_cvt_f16_f32_e32 v14.l, v79
	v_cvt_f16_f32_e32 v14.h, v87
	v_cvt_f16_f32_e32 v15.l, v80
	v_cvt_f16_f32_e32 v15.h, v88
	s_clause 0x1f
	global_store_b16 v16, v8, s[0:1] offset:512
	global_store_d16_hi_b16 v16, v8, s[0:1] offset:544
	global_store_b16 v16, v9, s[0:1] offset:640
	global_store_d16_hi_b16 v16, v9, s[0:1] offset:672
	global_store_b16 v16, v10, s[0:1] offset:768
	global_store_d16_hi_b16 v16, v10, s[0:1] offset:800
	global_store_b16 v16, v11, s[0:1] offset:896
	global_store_d16_hi_b16 v16, v11, s[0:1] offset:928
	global_store_b16 v16, v4, s[0:1] offset:1024
	global_store_d16_hi_b16 v16, v4, s[0:1] offset:1056
	global_store_b16 v16, v5, s[0:1] offset:1152
	global_store_d16_hi_b16 v16, v5, s[0:1] offset:1184
	global_store_b16 v16, v6, s[0:1] offset:1280
	global_store_d16_hi_b16 v16, v6, s[0:1] offset:1312
	global_store_b16 v16, v7, s[0:1] offset:1408
	global_store_d16_hi_b16 v16, v7, s[0:1] offset:1440
	global_store_b16 v16, v12, s[0:1] offset:1536
	global_store_d16_hi_b16 v16, v12, s[0:1] offset:1568
	global_store_b16 v16, v13, s[0:1] offset:1664
	global_store_d16_hi_b16 v16, v13, s[0:1] offset:1696
	global_store_b16 v16, v14, s[0:1] offset:1792
	global_store_d16_hi_b16 v16, v14, s[0:1] offset:1824
	global_store_b16 v16, v15, s[0:1] offset:1920
	global_store_d16_hi_b16 v16, v15, s[0:1] offset:1952
	global_store_d16_hi_b16 v16, v0, s[0:1] offset:32
	global_store_b16 v16, v1, s[0:1] offset:128
	global_store_d16_hi_b16 v16, v1, s[0:1] offset:160
	global_store_b16 v16, v2, s[0:1] offset:256
	global_store_d16_hi_b16 v16, v2, s[0:1] offset:288
	global_store_b16 v16, v3, s[0:1] offset:384
	global_store_d16_hi_b16 v16, v3, s[0:1] offset:416
	global_store_b16 v16, v0, s[0:1]
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel r_32_2_2_2_2_2_2_2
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
		.amdhsa_next_free_vgpr 90
		.amdhsa_next_free_sgpr 12
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 0
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 10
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
	.size	r_32_2_2_2_2_2_2_2, .Lfunc_end0-r_32_2_2_2_2_2_2_2

	.set r_32_2_2_2_2_2_2_2.num_vgpr, 90
	.set r_32_2_2_2_2_2_2_2.num_agpr, 0
	.set r_32_2_2_2_2_2_2_2.numbered_sgpr, 12
	.set r_32_2_2_2_2_2_2_2.num_named_barrier, 0
	.set r_32_2_2_2_2_2_2_2.private_seg_size, 0
	.set r_32_2_2_2_2_2_2_2.uses_vcc, 0
	.set r_32_2_2_2_2_2_2_2.uses_flat_scratch, 0
	.set r_32_2_2_2_2_2_2_2.has_dyn_sized_stack, 0
	.set r_32_2_2_2_2_2_2_2.has_recursion, 0
	.set r_32_2_2_2_2_2_2_2.has_indirect_call, 0
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .actual_access:  write_only
        .address_space:  generic
        .name:           data0
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  generic
        .name:           data1
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  generic
        .name:           data2
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 24
    .max_flat_workgroup_size: 32
    .name:           r_32_2_2_2_2_2_2_2
    .private_segment_fixed_size: 0
    .sgpr_count:     12
    .sgpr_spill_count: 0
    .symbol:         r_32_2_2_2_2_2_2_2.kd
    .uses_dynamic_stack: false
    .vgpr_count:     90
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 0
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
